use serde_json::{Value, json};

use super::*;
use crate::base::Key;
use crate::content::format::{Files, TraceLevel};
use crate::game::Play;
use crate::lang::vm::trace::{TraceOptions, Tracer};
use crate::world::Input;

/// With one placement that has these nodes. The keys of `extra` are added to game.json.
fn files(extra: Value, nodes: Value) -> Files {
    let mut game = json!({ "format": 1, "name": "Test", "variables": { "total": 0, "words": "" },
        "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] });
    game.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    let main = json!({ "format": 1, "component": "Main", "nodes": nodes });
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("components/main.json", main.to_string());
    files
}

fn metered(game: &Game, mut tracer: Tracer) -> Play {
    tracer.meters = Some(meters_for(game));
    Play::new(game, 0, Default::default(), Some(tracer))
}

fn profile_of(files: &Files, steps: u64) -> Profile {
    let game = Game::load(files).unwrap();
    let mut play = metered(&game, Tracer::silent());
    (0..steps).for_each(|_| play.step());
    Profile::new(&game, &play.swap_meters(None).unwrap())
}

fn column(profile: &Profile) -> Vec<(&str, u64, u64)> {
    profile.nodes.iter().map(|node| (&*node.id, node.runs, node.cost.work)).collect()
}

fn add(value: &str) -> Value {
    json!({ "type": "set_variable", "variable": "$total", "op": "+=", "value": { "expr": value } })
}

#[test]
fn a_superblock_is_shared_by_weight_among_the_nodes_that_ran() {
    let nodes = json!({
        "tick": { "type": "on_step", "next": "each" },
        "each": { "type": "repeat", "times": 100, "body": "test" },
        "test": { "type": "if", "a": { "from": "each.index" }, "b": -1, "true": "never", "false": "root" },
        "never": add("1"),
        "root": add("sqrt(each.index)"),
    });
    let profile = profile_of(&files(json!({}), nodes), 10);
    // A pass weighs 23, so it counts 2 units, and the trigger counts 1.
    assert_eq!(profile.total.work, 10 * (100 * 2 + 1));
    let expected = [("root", 1000, 1833), ("each", 10, 89), ("test", 1000, 83), ("tick", 10, 5)];
    assert_eq!(column(&profile), expected);
    assert_eq!((profile.steps, profile.graphs[0].runs), (11, 10));
}

#[test]
fn what_a_function_counts_itself_goes_to_the_node_that_it_is_written_in() {
    let long = "x".repeat(8000);
    let nodes = json!({
        "tick": { "type": "on_step", "next": "before" },
        "before": { "type": "set_variable", "variable": "$words", "value": long, "next": "shout" },
        "shout": { "type": "set_variable", "variable": "$words", "value": { "expr": "uppercase($words)" }, "next": "after" },
        "after": add("1"),
    });
    let profile = profile_of(&files(json!({}), nodes), 1);
    let [(id, 1, work), others @ ..] = &column(&profile)[..] else { panic!("{profile:?}") };
    assert!(*id == "shout" && *work > 1000 && others.iter().all(|it| it.2 <= 1), "{profile:?}");
}

#[test]
fn a_runaway_loop_is_charged_with_the_whole_limit() {
    let nodes = json!({
        "start": { "type": "on_start", "next": "forever" },
        "forever": { "type": "while", "condition": { "expr": "$total >= 0" }, "body": "add" },
        "add": add("1"),
    });
    assert_eq!(profile_of(&files(json!({ "limits": { "work": 500 } }), nodes), 0).total.work, 501);
}

#[test]
fn visits_add_up_to_what_the_limit_of_a_frame_counts() {
    let grain = json!({ "format": 1, "element": "Grain", "colors": ["#000000", "#FFFFFF"], "nodes": {
        "visit": { "type": "on_visit", "next": "each" },
        "each": { "type": "repeat", "times": 20, "next": "later" },
        "later": { "type": "end_of_frame", "body": "fall" },
        "fall": { "type": "swap", "with": "down" } } });
    let with_limit = |work: u64| {
        let grid = json!({ "size": [8, 8], "elements": ["Grain"] });
        let mut files = files(json!({ "grid": grid, "limits": { "work": work } }), json!({}));
        files.insert("elements/grain.json", grain.to_string());
        files
    };
    let profile = profile_of(&with_limit(1_000_000), 1);
    assert_eq!((&*profile.graphs[0].name, profile.graphs[0].runs), ("Grain", 64));
    assert_eq!(profile.graphs[0].cost.work, profile.total.work);
    let errors = [profile.total.work, profile.total.work - 1].map(|work| {
        let mut play = Game::load(&with_limit(work)).unwrap().start(0);
        play.step();
        play.errors().len()
    });
    assert_eq!(errors, [0, 1]);
}

#[test]
fn meters_change_nothing_and_add_up_to_what_the_steps_counted() {
    for name in crate::content::format::shipped_games() {
        let game = Game::open(format!("{}/graphs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let options = TraceOptions { level: TraceLevel::Changes, ..TraceOptions::default() };
        let (mut plain, mut traced) = (game.start(0), game.start_traced(0, options.clone()));
        let mut metered = [Tracer::silent(), Tracer::new(options)].map(|it| metered(&game, it));
        let facts = |play: &Play| (play.world().checksum(), play.world().budget.work);
        let (has_grid, mut counted) = (!plain.world().grid.cells.is_empty(), 0);
        for step in 0..if has_grid { 3 } else { 60 } {
            for play in [&mut plain, &mut traced].into_iter().chain(&mut metered) {
                if step == 5 {
                    play.queue(Input::KeyDown(Key::named("Space").unwrap()));
                }
                if step > 0 {
                    play.step();
                }
            }
            assert!(metered.iter().all(|play| facts(play) == facts(&plain)), "{name}, {step}");
            assert_eq!(metered[1].take_trace(), traced.take_trace(), "{name}, {step}");
            let budget = &plain.world().budget;
            counted += budget.limits.work - budget.work as u64;
        }
        let [profile, again] =
            metered.map(|mut play| Profile::new(&game, &play.swap_meters(None).unwrap()));
        assert_eq!(column(&profile), column(&again), "{name}");
        let chores: u64 = profile.chores.iter().map(|(_, cost)| cost.work).sum();
        let graphs: u64 = profile.graphs.iter().map(|graph| graph.cost.work).sum();
        let nodes: u64 = profile.nodes.iter().map(|node| node.cost.work).sum();
        assert_eq!((nodes, graphs + chores), (graphs, profile.total.work), "{name}");
        // A frame of the grid is counted apart from its step.
        assert!(
            if has_grid { profile.total.work > counted } else { profile.total.work == counted },
            "{name}: {counted}, {:?}",
            profile.total
        );
    }
}

#[test]
fn the_calibration_measures_something() {
    let measured = calibration::measure().unwrap();
    assert!(measured.op.is_normal() && measured.timing.is_finite(), "{measured:?}");
}
