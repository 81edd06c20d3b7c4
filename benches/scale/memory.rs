//! The memory of a whole process: with a crowd of objects, and over an hour in which they come and go.

use serde_json::{Value, json};

use crate::games::{self, drift, in_rows, maker};
use crate::measure::{answer, in_own_process, peak, resident_data};

const CROWD: u32 = 100_000;
const MINUTE: u32 = 60 * 60;

/// Each sort of crowd: its name, its kind's transform, and what each object is made with.
fn crowds() -> [(&'static str, Value, Value); 3] {
    [
        ("four numbers", json!({}), json!({})),
        ("and a position", json!({}), in_rows()),
        ("and a velocity", json!({ "velocity": [1, 2] }), in_rows()),
    ]
}

pub fn crowd_alone(name: &str) {
    let (_, transform, instance) = crowds().into_iter().find(|crowd| crowd.0 == name).unwrap();
    let game = json!({ "scene": [{ "object": "Main" }], "objects": {
        "Main": { "components": ["MakeBall"] },
        "Ball": { "components": ["Drift"], "transform": transform }
    } });
    let files = games::files(game, [maker("Ball", CROWD, instance), drift()]);
    games::run(&mut games::load(&files).start(1), 10);
    answer(&[peak()]);
}

/// Each step makes two sparks. Each is destroyed within half a second, with all that it has started
/// still running, and they fly ever further out, over new parts of the spatial index.
pub fn hour_alone() {
    let game = json!({ "scene": [{ "object": "Main" }], "objects": {
        "Main": { "components": ["Emit"] },
        "Spark": { "components": ["Burn"], "transform": { "size": [8, 8], "collider": "box", "velocity": [60, 0] } }
    } });
    let emit = json!({ "component": "Emit", "nodes": {
        "tick": { "type": "on_step", "next": "each" },
        "each": { "type": "repeat", "times": 2, "body": "make" },
        "make": { "type": "create_object", "object": "Spark", "instance": {
            "transform.position": { "expr": "vec(step(), random(0, 400))" }
        } }
    } });
    let burn = json!({ "component": "Burn", "nodes": {
        "start": { "type": "on_start", "next": "fuse" },
        "fuse": { "type": "start_timer", "timer": "out", "seconds": { "expr": "random(1, 30) / 60" }, "next": "spare" },
        "spare": { "type": "start_timer", "timer": "never", "seconds": 7200, "next": "fade" },
        "fade": { "type": "tween", "variable": "self.transform.opacity", "to": 0, "seconds": 7200, "next": "rest" },
        "rest": { "type": "start_cooldown", "key": { "expr": "text('key', step())" }, "seconds": 7200, "next": "sleep" },
        "sleep": { "type": "wait", "seconds": 7200 },
        "meet": { "type": "on_overlap" },
        "over": { "type": "on_pointer", "when": "entered" },
        "out": { "type": "on_timer", "timer": "out", "next": "end" },
        "end": { "type": "destroy_object" }
    } });
    let mut play = games::load(&games::files(game, [emit, burn])).start(1);
    play.queue(wireplay::Input::PointerMove([400.0, 400.0]));
    games::run(&mut play, MINUTE);
    let early = resident_data();
    games::run(&mut play, 59 * MINUTE);
    answer(&[early, resident_data()]);
}

pub fn report() {
    println!("{:32} {:>12}", format!("{CROWD} objects with"), "peak");
    for (name, ..) in crowds() {
        let [peak] = in_own_process(&["crowd", name]);
        println!("{name:32} {peak:>9.1} MB");
    }
    let [early, late] = in_own_process(&["hour"]);
    println!("\n{:32} {:>12} {:>12} {:>8}", "Data in memory after", "a minute", "an hour", "ratio");
    println!("{:32} {early:>9.2} MB {late:>9.2} MB {:>8.2}", "making and destroying", late / early);
}
