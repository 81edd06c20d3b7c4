//! What game.json declares, and what a script holds.

use serde_json::{Value, json};

use super::{Limit, limit};
use crate::bad_input::capped::{GRAPH, RUN, declaring, doing, numbered, printing, with_script};
use crate::common::Scratch;

const TOO_LONG: &str = "longer than 1,000 bytes";

fn with_grid(size: [usize; 2], elements: usize) -> Scratch {
    let names = Vec::from_iter((0..elements).map(|at| format!("e{at}")));
    let scratch = declaring(json!({ "grid": { "size": size, "elements": names } }));
    for name in names {
        let element =
            json!({ "format": 1, "element": name, "colors": ["#000", "#000"], "nodes": {} });
        scratch.write_json(&format!("game/elements/{name}.json"), &element);
    }
    scratch
}

fn with_tiles(tile: usize, legend: usize, [columns, rows]: [usize; 2]) -> Scratch {
    let legend = ('一'..).take(legend).map(|it| (it.to_string(), json!({ "color": "#888" })));
    declaring(json!({
        "tilesets": { "T": { "size": [tile, tile], "legend": Value::from_iter(legend) } },
        "tilemaps": { "M": { "tileset": "T", "rows": vec!["一".repeat(columns); rows] } } }))
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("A name", 1000, TOO_LONG, |bytes| {
            declaring(json!({ "objects": { "a".repeat(bytes): {} }, "scene": [] }))
        }),
        limit("A name", 1000, TOO_LONG, |bytes| {
            declaring(json!({ "states": ["a".repeat(bytes)] }))
        }),
        limit("A name", 1000, TOO_LONG, |bytes| {
            declaring(json!({ "scene": [{ "object": "Main", "name": "a".repeat(bytes) }] }))
        }),
        limit("A name", 1000, TOO_LONG, |bytes| {
            doing(json!({}), json!({ "type": "broadcast", "event": "a".repeat(bytes) }))
        }),
        limit("A name", 1000, TOO_LONG, |bytes| {
            let (scratch, name) = (declaring(json!({})), "a".repeat(bytes));
            scratch.write_json(
                "game/components/other.json",
                &json!({ "format": 1, "component": name, "nodes": {} }),
            );
            scratch
        }),
        limit("Flow wires into one", 52, "takes at most 52 wires", |count| {
            let nodes = json!({
                "start": { "type": "on_start", "next": "fan" },
                "fan": { "type": "sequence", "steps": vec!["all"; count] },
                "all": { "type": "wait_for_all" }
            });
            Scratch::with_game(json!({}), nodes)
        }),
        limit("Inputs of a function", 100, "at most 100 of these", |count| {
            declaring(json!({ "events": { "e": numbered(count, |_| json!("number")) } }))
        }),
        limit("Parts of all graphs", 98_039, "more than 10,000,000 parts", |sends| {
            // Each has 100 values, a `target` and itself.
            let send =
                |at| json!({ "type": "send_event", "event": "e", "next": format!("k{}", at + 1) });
            let mut nodes = numbered(sends, send);
            nodes[format!("k{sends}")] = json!({ "type": "log", "value": 1 });
            nodes["start"] = json!({ "type": "on_start", "next": "k0" });
            Scratch::with_game(
                json!({ "events": { "e": numbered(100, |_| json!("number")) } }),
                nodes,
            )
        })
        .slow(),
        limit("Input contexts", 64, "at most 64 input contexts", |count| {
            declaring(json!({ "contexts": numbered(count, |_| json!(true)) }))
        }),
        limit("Named inputs", 1024, "at most 1024 named inputs", |count| {
            declaring(json!({ "inputs": numbered(count, |_| json!(["A"])) }))
        }),
        limit("Cells that all tables", 20_000, "20,000,000 cells", |rows| {
            let columns = numbered(1000, |_| json!("number"));
            declaring(
                json!({ "tables": { "T": { "columns": columns, "rows": vec![json!({}); rows] } } }),
            )
        })
        .slow(),
        limit("Variables and triggers", 9988, "more than 10,000,000 variables", |placements| {
            let scratch =
                declaring(json!({ "scene": vec![json!({ "object": "Main" }); placements] }));
            let graph = json!({ "format": 1, "component": "Main", "allow": ["unused_variable"],
                "instance": numbered(1000, |_| json!(0)), "nodes": {} });
            scratch.write_json(GRAPH, &graph);
            scratch
        }),
        limit("A side of the screen", 4096, "from 1 to 4096", |side| {
            declaring(json!({ "screen": { "size": [side, 1] } }))
        })
        .by(&["game", "--headless", "--screenshot", "screen.png"]),
        limit("A side of the screen", 4096, "from 1 to 4096", |side| {
            printing(&format!("make_canvas([1, {side}])"))
        })
        .by(RUN),
        limit("A side of the screen", 4096, "from 1 to 4096", |side| {
            declaring(json!({ "screen": { "size": [side, side] } }))
        })
        .by(&["game", "--headless", "--screenshot", "screen.png"])
        .slow_to_accept(),
        limit("A side of the grid", 4096, "4,096", |side| with_grid([side, 1], 2)).by(RUN),
        limit("A side of the grid", 4096, "4,096", |side| with_grid([side; 2], 2))
            .by(&["game", "--headless", "--steps", "1"])
            .slow_to_accept(),
        limit("Elements", 256, "256 elements", |count| with_grid([1, 1], count)),
        limit("A side of a tilemap", 2048, "from 1 to 2,048 rows", |side| {
            with_tiles(1, 1, [side, 1])
        }),
        limit("A side of a tilemap", 2048, "from 1 to 2,048 rows", |side| {
            with_tiles(1, 1, [1, side])
        }),
        limit("A side of a tile;", 4096, "from 1 to 4096", |side| with_tiles(side, 1, [1, 1])),
        limit("A side of a tile;", 4096, "at most 4096 characters", |count| {
            with_tiles(1, count, [1, 1])
        }),
        limit("A style of particles", 10_000, "from 0 to 10000", |count| {
            let style = json!({ "count": count, "rate": count, "life": 60 });
            let start = json!({ "type": "start_particles", "particles": "P" });
            doing(json!({ "particles": { "P": style } }), start)
        })
        .by(&["game", "--headless", "--steps", "600"]),
        limit("A style of particles", 60, "from 0.01 to 60", |life| {
            declaring(json!({ "particles": { "P": { "life": life } } }))
        }),
        limit("A style of particles", 4096, "from 0 to 4096", |size| {
            declaring(json!({ "particles": { "P": { "size": size } } }))
        }),
        limit("The camera's zoom", 16, "zooms from 0.1 to 16", |zoom| {
            doing(json!({}), json!({ "type": "zoom_camera", "to": zoom }))
        })
        .by(RUN),
        limit("Screenshots in one script", 50, "at most 50 screenshots", |count| {
            let commands = (0..count).map(|at| json!({ "screenshot": at.to_string() }));
            with_script(declaring(json!({})), commands.collect())
        }),
    ]
}
