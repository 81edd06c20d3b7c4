//! Plays a case on the real interpreter, and looks at it as the evaluator looks at itself.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Case, PROPERTIES, Sight};
use crate::base::{Id, Value};
use crate::world::{Property, Variable, World};
use crate::{Effect, Files, Game, Input, Key, Play};

/// Each graph's file is named by its position.
pub fn files_of(case: &Case) -> Files {
    let mut files = Files::new();
    files.insert("game.json", serde_json::to_vec_pretty(&case.game).unwrap());
    for (at, graph) in case.graphs.iter().enumerate() {
        let folder = if graph["function"].is_null() { "components" } else { "functions" };
        files.insert(&format!("{folder}/{at}.json"), serde_json::to_vec_pretty(graph).unwrap());
    }
    files
}

#[track_caller]
pub fn load(files: &Files) -> Game {
    Game::load(files).unwrap_or_else(|report| panic!("{report}"))
}

/// For each step from 1.
pub fn inputs_of(case: &Case) -> Vec<Vec<Input>> {
    let mut held = BTreeSet::new();
    let mut toggle = |name: &String| {
        let key = Key::named(name).unwrap();
        if held.remove(name) || !held.insert(name.clone()) {
            Input::KeyUp(key)
        } else {
            Input::KeyDown(key)
        }
    };
    case.keys.iter().map(|keys| keys.iter().map(&mut toggle).collect()).collect()
}

pub fn step(play: &mut Play, inputs: &[Input]) {
    inputs.iter().for_each(|input| play.queue(input.clone()));
    play.step();
}

pub fn take_log(play: &mut Play) -> Vec<String> {
    let logs = play
        .take_effects()
        .into_iter()
        .filter_map(|effect| if let Effect::Log(lines) = effect { Some(lines) } else { None });
    String::from_iter(logs).lines().map(String::from).collect()
}

pub fn sight(play: &mut Play) -> Sight {
    let mut errors = BTreeMap::new();
    for (problem, times) in play.errors() {
        let graph =
            problem.path.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap();
        *errors.entry((graph, problem.node.clone().unwrap())).or_default() += times;
    }
    Sight { log: take_log(play), errors, variables: variables(play.world()) }
}

fn variables(world: &World) -> BTreeMap<String, String> {
    let catalog = &world.catalog;
    let state = catalog.states.names().nth(world.state.index()).unwrap_or_default();
    let mut printed = BTreeMap::from([("state".into(), state.into())]);
    let mut add = |name: String, value: Value| {
        world.printer().print(&value, printed.entry(name).or_default(), usize::MAX)
    };
    for (id, _) in catalog.globals.iter() {
        add(format!("${}", catalog.globals.name(id)), world.read(Variable::Global(id)).unwrap());
    }
    let is_used =
        |property: &&Property| PROPERTIES.iter().any(|(name, _)| *name == property.name());
    let properties: Vec<&Property> = Property::ALL.iter().filter(is_used).collect();
    // The engine keeps modes and gates in variables of its own.
    let is_declared = |&&(field, _): &&(_, _)| {
        !catalog.is_mode(field) && catalog.fields.name(field).matches('@').count() < 2
    };
    for id in world.objects.in_order() {
        let (name, object) = (world.printer().object_name(id), world.objects.get(id).unwrap());
        for &(field, _) in catalog.kinds[object.kind].fields.iter().filter(is_declared) {
            add(
                format!("{name}.{}", catalog.fields.name(field)),
                world.read(Variable::Field(id, field)).unwrap(),
            );
        }
        for &property in &properties {
            add(format!("{name}.transform.{}", property.name()), object.transform.get(*property));
        }
    }
    for (id, table) in catalog.tables.iter() {
        for row in 0..world.tables[id.index()].rows() {
            for (column, _) in table.columns.iter() {
                let name =
                    format!("{}[{row}].{}", catalog.tables.name(id), table.columns.name(column));
                add(name, world.cell(id, row, column));
            }
        }
    }
    printed
}

/// The first way in which a play of the game differs from what is expected of it.
pub fn difference(game: &Game, case: &Case, expected: &[Sight]) -> Option<String> {
    let (inputs, mut started) = (inputs_of(case), None);
    for (at, expected) in expected.iter().enumerate() {
        let play = started.get_or_insert_with(|| game.start(case.seed));
        if at > 0 {
            step(play, &inputs[at - 1]);
        }
        let found = sight(play);
        let (what, engine, evaluator) = if found.errors != expected.errors {
            let messages: Vec<_> = play.errors().map(|(problem, _)| problem.message()).collect();
            ("errors", format!("{:?} {messages:?}", found.errors), format!("{:?}", expected.errors))
        } else if found.log != expected.log {
            ("log", format!("{:?}", found.log), format!("{:?}", expected.log))
        } else if found.variables != expected.variables {
            let only = |a: &Sight, b: &Sight| {
                let differing = a
                    .variables
                    .iter()
                    .filter(|(name, value)| b.variables.get(*name) != Some(value));
                format!("{:?}", Vec::from_iter(differing))
            };
            ("variables", only(&found, expected), only(expected, &found))
        } else {
            continue;
        };
        return Some(format!(
            "step {at}, {what}:\n  engine:    {engine}\n  evaluator: {evaluator}"
        ));
    }
    None
}
