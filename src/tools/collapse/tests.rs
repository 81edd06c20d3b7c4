//! Collapses seeded selections, and compares plays of the game before and after.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::content::format::{Files, Folder, script_paths};
use crate::game::script::{Progress, Runner, coverage};
use crate::lang::vm::trace::{Runs, Tracer};
use crate::tools::shipped::shipped_games;
use crate::{Game, Play, Script, TraceOptions};

const MAIN: &str = "components/main.json";
const SCRIPT: &str = "tests/play.json";
const GAME: &str = r#"{ "format": 1, "name": "G", "variables": { "n": 0 },
  "objects": { "O": { "components": ["Main"] }, "P": { "components": ["Other"] } }, "scene": [{ "object": "O" }] }"#;
const OTHER: &str =
    r#"{ "format": 1, "component": "Other", "instance": { "way": 0 }, "nodes": {} }"#;
/// Every way in which a flow or a value can cross the edge of a selection.
const TRICKY: &str = r#"{ "format": 1, "component": "Main",
  "instance": { "count": 0, "way": { "type": "vector" } }, "locals": { "total": 1, "seen": [0], "own": 5 },
  "nodes": {
    "tick": { "type": "on_step", "next": "grow" },
    "grow": { "type": "set_variable", "variable": "own", "op": "+=", "value": { "from": "twice" }, "next": "tell" }, // Beside.
    "twice": { "type": "math", "a": { "from": "n" }, "op": "*", "b": 2.0 /* Within. */ },
    "n": { "type": "get_variable", "variable": "$n" },
    "tell": { "type": "log", "value": { "expr": "own" }, "next": "loop" },
    "loop": { "type": "repeat", "times": 3, "body": "bump", "next": "paint" },
    "bump": { "type": "set_variable", "variable": "$n", "op": "+=", "value": { "expr": "local.index" }, "next": "odd" },
    "odd": { "type": "branch", "condition": { "expr": "loop.index != 1" }, "true": "keep", "false": "add", "next": "say" },
    "keep": { "type": "store_value", "value": { "from": "mix" }, "next": "add" },
    "mix": { "type": "math", "a": { "from": "dice" }, "op": "+", "b": { "from": "square" } },
    "square": { "type": "math", "a": { "from": "dice" }, "op": "*", "b": { "from": "dice" } },
    "dice": { "type": "random", "min": 1, "max": 99 },
    "add": { "type": "set_variable", "variable": "total", "op": "+=", "value": { "from": "twice" }, "next": "note" },
    "note": { "type": "set_variable", "variable": "seen", "value": { "expr": "append(seen, total)" } },
    "say": { "type": "log", "value": { "expr": "text(keep.value, seen, self.count)" }, "next": "enough" },
    "enough": { "type": "branch", "condition": { "from": "safe" }, "true": "stop" },
    "safe": { "type": "and", "a": { "expr": "loop.index > 0" }, "b": { "from": "risky" } },
    "risky": { "type": "not", "value": { "expr": "$n / loop.index % 5 < 3" } },
    "stop": { "type": "break" },
    "paint": { "type": "set_variable", "variable": "self.transform.opacity", "value": { "from": "half" }, "next": "turn" },
    "half": { "type": "value", "value": 0.5 },
    "turn": { "type": "set_variable", "variable": "self.way", "value": [1, 2], "next": "until" },
    "until": { "type": "while", "condition": { "from": "low" }, "body": "count", "next": "pick" },
    "low": { "type": "not", "value": { "expr": "self.count >= $n + until.index % 2" } },
    "count": { "type": "set_variable", "variable": "self.count", "op": "+=", "value": 1 },
    "pick": { "type": "branch", "condition": { "expr": "chance(0.5)" }, "true": "nap", "false": "last", "next": "end" },
    "nap": { "type": "wait", "seconds": 0.02, "next": "last" },
    "last": { "type": "log", "value": { "expr": "text(total, ' ', loop.index, ' ', self.way, ' ', dice.value)" } },
    "end": { "type": "log", "value": { "from": "twice" } }
  }
}"#;

fn tricky() -> Files {
    let mut files = Files::new();
    let script = r#"{ "format": 1, "script": [{ "steps": 12 }] }"#;
    for (path, text) in
        [("game.json", GAME), (MAIN, TRICKY), ("components/other.json", OTHER), (SCRIPT, script)]
    {
        files.insert(path, text.as_bytes());
    }
    files
}

fn collapsed(
    workspace: &mut Workspace,
    analysis: &Analysis,
    path: &str,
    ids: &[String],
    name: &str,
) -> Result<(), String> {
    let collapse = Selection::new(workspace, analysis, path, ids)?.collapse(name)?;
    workspace.apply(collapse.edits)
}

/// Each step's state, effects and count of run errors; and the path and id of each node that ran.
fn play(
    game: &Game,
    files: &dyn Folder,
    script: &str,
    steps: u64,
) -> (Vec<String>, Vec<(String, String)>) {
    let script = Script::in_folder(game, files, script).unwrap();
    let mut tracer = Tracer::new(TraceOptions { steps: Some(0..=0), ..TraceOptions::default() });
    tracer.runs = Some(Runs::default());
    let mut play = Play::new(game, script.seed(), Default::default(), Some(tracer));
    let (mut runner, mut seen) = (Runner::new(script), Vec::new());
    while play.steps() < steps && runner.advance(&mut play).is_ok_and(|it| it != Progress::Finished)
    {
        let errors: u64 = play.errors().map(|(_, times)| times).sum();
        seen.push(format!("{} {:?} {errors}", play.checksum(), play.take_effects()));
    }
    let mut ran = Vec::new();
    for graph in coverage(game.program(true), &play.take_runs()) {
        let nodes = graph.nodes.into_iter().filter(|node| node.runs > 0);
        ran.extend(nodes.map(|node| (graph.path.clone(), node.id)));
    }
    (seen, ran)
}

/// A node, and up to seven that are wired to it or to one another.
fn grown(analysis: &Analysis, path: &str, first: &str, random: &mut Random) -> Vec<String> {
    let diagram = analysis.diagram(path).unwrap();
    let mut cards = BTreeSet::from_iter(diagram.cards.iter().position(|card| card.id == first));
    for _ in 0..random.random_range(0..8) {
        let ends = diagram.wires.iter().map(|wire| [wire.from.card, wire.to.card]);
        let crossing = Vec::from_iter(ends.filter(|[a, b]| cards.contains(a) != cards.contains(b)));
        cards.extend(crossing.choose(random).into_iter().flatten());
    }
    cards.into_iter().map(|card| diagram.cards[card].id.clone()).collect()
}

/// In each round, collapses `depth` selections of nodes that run, one after another, and then compares the plays.
fn compare_plays(files: Files, rounds: u64, depth: usize, steps: u64) {
    let scale = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let scripts = script_paths(&files).unwrap();
    let mut workspace = Workspace::open(Arc::new(files)).unwrap();
    let original = Arc::new(Analysis::of(&workspace.draft()));
    for seed in 0..rounds * scale {
        let (mut random, mut done, mut analysis) =
            (Random::seed_from_u64(seed), Vec::new(), original.clone());
        let script = scripts.choose(&mut random).unwrap();
        let played = |analysis: &Analysis, workspace: &Workspace| {
            play(analysis.game.as_ref().unwrap(), &workspace.draft(), script, steps * scale.min(10))
        };
        let (before, ran) = played(&analysis, &workspace);
        for _ in 0..40 * depth {
            let (path, first) = ran.choose(&mut random).unwrap();
            let (ids, name) =
                (grown(&analysis, path, first, &mut random), format!("Part {}", done.len()));
            if done.len() == depth {
                break;
            } else if collapsed(&mut workspace, &analysis, path, &ids, &name).is_ok() {
                analysis = Analysis::of(&workspace.draft()).into();
                done.push((path, ids));
            }
        }
        assert_eq!(done.len(), depth, "seed {seed}");
        assert!(before == played(&analysis, &workspace).0, "seed {seed}, {script}: {done:?}");
        while workspace.undo().is_some() {}
        assert!(!workspace.is_unsaved());
    }
}

#[test]
fn a_tricky_graph_plays_the_same_after_any_collapse() {
    compare_plays(tricky(), 8, 2, 12);
}

#[test]
fn the_shipped_games_play_the_same_after_any_collapse() {
    for game in shipped_games() {
        let steps = if game.list("elements").unwrap_or_default().is_empty() { 60 } else { 2 };
        compare_plays(game, 1, 1, steps);
    }
}

/// The caller and the Function, or the reason for refusing. It checks that the game plays the same.
fn try_on_tricky(ids: &str) -> Result<(Value, Value, String), String> {
    let mut workspace = Workspace::open(Arc::new(tricky())).unwrap();
    let (analysis, ids) =
        (Analysis::of(&workspace.draft()), Vec::from_iter(ids.split(' ').map(String::from)));
    collapsed(&mut workspace, &analysis, MAIN, &ids, "Part")?;
    let [before, after] = [analysis, Analysis::of(&workspace.draft())]
        .map(|it| play(&it.game.unwrap(), &workspace.draft(), SCRIPT, 12).0);
    assert_eq!(before, after);
    let [caller, function] =
        [MAIN, "functions/part.json"].map(|it| Value::clone(&workspace.json(it).unwrap()));
    Ok((caller, function, workspace.text("functions/part.json").unwrap().into()))
}

#[test]
fn wires_and_locals_become_inputs_and_outputs() {
    let (caller, function, text) = try_on_tricky("grow twice tell").unwrap();
    let call = json!({ "type": "call", "function": "Part", "args": { "n": { "from": "n" } }, "next": "loop" });
    assert_eq!(
        (&caller["nodes"]["part"], &caller["nodes"]["tick"]["next"]),
        (&call, &json!("part"))
    );
    assert_eq!((&function["locals"], caller["locals"].get("own")), (&json!({ "own": 5 }), None));
    assert!(text.contains("// Beside.") && text.contains("2.0 /* Within. */"), "{text}");

    let (caller, function, _) = try_on_tricky("add note").unwrap();
    let both = json!({ "seen": "list<number>", "total": "number" });
    assert_eq!((&function["outputs"], &function["inputs"]["total"]), (&both, &both["total"]));
    assert_eq!(caller["nodes"]["setTotal"]["value"], json!({ "from": "part.total" }));

    let (caller, ..) = try_on_tricky("keep").unwrap();
    assert_eq!(caller["nodes"]["say"]["value"]["expr"], "text(part.keep, seen, self.count)");
    let (caller, ..) = try_on_tricky("bump odd").unwrap();
    assert_eq!(caller["nodes"]["afterPart"]["cases"], json!({ "keep": "keep", "add": "add" }));
}

#[test]
fn data_that_is_read_late_goes_along_and_data_alone_is_evaluated() {
    for (selected, brought) in [("until count", "low"), ("paint", "half"), ("safe", "risky")] {
        let (caller, function, _) = try_on_tricky(selected).unwrap();
        assert!(caller["nodes"].get(brought).is_none() && function["nodes"].get(brought).is_some());
    }
    assert_eq!(try_on_tricky("twice").unwrap().0["nodes"]["part"]["type"], "evaluate");
}

#[test]
fn what_would_change_the_game_is_refused_with_the_reason() {
    let refusals = [
        ("tick grow", "`tick` starts the flow"),
        ("keep add", "comes in at both `keep` and `add`"),
        ("loop", "leaves for `bump` and then comes back to `loop`"),
        ("odd keep add note say", "`keep.value` may keep its value"),
        ("enough stop", "`break` can be reached outside a loop"),
        ("turn", "`way`, which has another type"),
        ("square", "`dice` is also read outside"),
        ("half low", "separate results"),
    ];
    for (ids, reason) in refusals {
        let refusal = try_on_tricky(ids).unwrap_err();
        assert!(refusal.contains(reason), "{ids}: {refusal}");
    }
}
