//! A step costs what happens in it: the same small game, with and without a crowd that does nothing.

use serde_json::{Value, json};
use wireplay::{Input, Play};

use crate::games::{self, drift, in_rows, maker};
use crate::measure::timed;

const CROWD: u32 = 100_000;
const LISTENERS: u32 = 100;
const STEPS: u32 = 50;
const RUNS: usize = 15;

/// Each sort of idler: its name, its transform and its nodes.
fn idlers() -> [(&'static str, Value, Value); 7] {
    let hover = json!({ "over": { "type": "on_pointer", "when": "entered" } });
    [
        ("objects", json!({}), json!({})),
        (
            "sleeping flows",
            json!({}),
            json!({
                "start": { "type": "on_start", "next": "sleep" },
                "sleep": { "type": "wait", "seconds": 3600 }
            }),
        ),
        (
            "waiting timers",
            json!({}),
            json!({
                "start": { "type": "on_start", "next": "wind" },
                "wind": { "type": "start_timer", "timer": "alarm", "seconds": 3600 },
                "ring": { "type": "on_timer", "timer": "alarm" }
            }),
        ),
        (
            "colliders",
            json!({ "size": [16, 16], "collider": "box" }),
            json!({ "meet": { "type": "on_overlap" } }),
        ),
        ("pointer triggers", json!({ "size": [16, 16] }), hover.clone()),
        ("pointer triggers on text", json!({ "text": "Go" }), hover),
        (
            "literal properties",
            json!({ "size": [16, 16], "shape": "ellipse", "color": "#F80", "text": "Idle" }),
            json!({}),
        ),
    ]
}

/// In each step `listeners` objects hear a broadcast from one that moves, and has a collider, a pointer
/// trigger and a property that follows an expression. It turns one more listener off or on. The pointer is still.
fn play(listeners: u32, idlers: u32, transform: &Value, nodes: &Value) -> Play {
    let game = json!({
        "objects": {
            "Main": {
                "components": ["MakeListener", "MakeIdler", "Call", "Drift"],
                "transform": {
                    "position": [-100, -100], "velocity": [-1, 0], "size": [16, 16], "collider": "box",
                    "opacity": { "expr": "step() % 2" }
                }
            },
            "Listener": { "components": ["Listen"] },
            "Idler": { "components": ["Idle"], "transform": transform }
        },
        "scene": [{ "object": "Main" }, { "object": "Listener", "name": "Blinker" }]
    });
    let call = json!({ "component": "Call", "nodes": {
        "tick": { "type": "on_step", "next": "call" },
        "call": { "type": "broadcast", "event": "news", "next": "blink" },
        "blink": { "type": "set_variable", "variable": "placed('Blinker').transform.active", "value": { "expr": "step() % 2 == 0" } },
        "meet": { "type": "on_overlap" },
        "over": { "type": "on_pointer", "when": "entered" }
    } });
    let listen = json!({ "component": "Listen", "instance": { "heard": 0 }, "nodes": {
        "hear": { "type": "on_event", "event": "news", "next": "count" },
        "count": { "type": "set_variable", "variable": "self.heard", "op": "+=", "value": 1 }
    } });
    let idle = json!({ "component": "Idle", "nodes": nodes });
    let makers = [maker("Listener", listeners, json!({})), maker("Idler", idlers, in_rows())];
    let files = games::files(game, [call, listen, idle, drift()].into_iter().chain(makers));
    let mut play = games::load(&files).start(1);
    play.queue(Input::PointerMove([400.0, 400.0]));
    games::run(&mut play, 2);
    play
}

/// Prints the time of a step of each play. Taking turns spreads a busy machine's noise over both.
fn compare(name: &str, mut plays: [Play; 2]) {
    let mut least = [f64::MAX; 2];
    for _ in 0..RUNS {
        for (play, least) in plays.iter_mut().zip(&mut least) {
            *least = least.min(timed(|| games::run(play, STEPS)).0);
        }
    }
    let [without, with] = least.map(|seconds| seconds * 1e6 / f64::from(STEPS));
    println!("{name:32} {without:>9.2} µs {with:>9.2} µs {:>8.2}", with / without);
}

pub fn report() {
    let heading = format!("A step, and {CROWD} idle");
    println!("{heading:32} {:>12} {:>12} {:>8}", "without", "with", "ratio");
    for (name, transform, nodes) in idlers() {
        compare(name, [0, CROWD].map(|idlers| play(LISTENERS, idlers, &transform, &nodes)));
    }
    let among_crowd = |listeners| play(listeners, CROWD, &json!({}), &json!({}));
    compare("ten times the listeners", [10 * LISTENERS, 100 * LISTENERS].map(among_crowd));
}
