//! The grid as a whole: its physics over many seeds, its picture, its traces, reloading and renaming.

use crate::common::Scratch;
use serde_json::{Value, json};
use wireplay::{Effect, Game, Play, Script};

const LEGEND: [(char, &str); 4] = [('.', "Air"), ('#', "Wall"), ('s', "Sand"), ('w', "Water")];

fn element(scratch: &Scratch, name: &str, colors: [&str; 2], nodes: Value) {
    let graph = json!({ "format": 1, "element": name, "colors": colors, "nodes": nodes });
    scratch.write_json(&format!("game/elements/{}.json", name.to_lowercase()), &graph);
}

/// A game of falling sand, and of water that wanders at random.
fn sandbox([width, height]: [u32; 2], edges: &str) -> Scratch {
    let view =
        json!({ "position": [width, height], "size": [2 * width, 2 * height], "shape": "grid" });
    let scratch = Scratch::with_game(
        json!({
            "screen": { "size": [2 * width, 2 * height] },
            "grid": { "size": [width, height], "edges": edges, "elements": LEGEND.map(|(_, name)| name) },
            "scene": [{ "object": "Main", "name": "Main", "transform": view }]
        }),
        json!({}),
    );
    element(&scratch, "Air", ["#0000", "#0000"], json!({}));
    element(&scratch, "Wall", ["#FF0000", "#0000FF"], json!({}));
    let test = |at: &str| json!({ "expr": format!("cell_is('{at}', ['Air', 'Water'])") });
    let sand = json!({
        "visit": { "type": "on_visit", "next": "below" },
        "below": { "type": "branch", "condition": test("down"), "true": "fall", "false": "side" },
        "fall": { "type": "swap", "with": "down" },
        "side": { "type": "in_a_random", "transformation": "horizontal_reflection", "body": "slope" },
        "slope": { "type": "branch", "condition": test("SE"), "true": "slide" },
        "slide": { "type": "swap", "with": "SE" }
    });
    element(&scratch, "Sand", ["#E8C878", "#C09848"], sand);
    let water = json!({
        "visit": { "type": "on_visit", "next": "wander" },
        "wander": { "type": "swap", "with": { "expr": "random_neighbor() * random(1, 40)" } }
    });
    element(&scratch, "Water", ["#3070E0", "#3070E0"], water);
    scratch
}

fn open(scratch: &Scratch) -> Game {
    Game::open(scratch.path("game")).unwrap_or_else(|report| panic!("{report}"))
}

fn set_cells(rows: &[impl AsRef<str>]) -> Value {
    let legend: serde_json::Map<_, _> =
        LEGEND.iter().map(|(key, name)| (key.to_string(), json!(name))).collect();
    json!({ "set_cells": { "legend": legend, "rows": Vec::from_iter(rows.iter().map(AsRef::as_ref)) } })
}

/// Runs commands, and gives what they print.
fn run(game: &Game, play: &mut Play, commands: Value) -> String {
    let script =
        Script::parse(game, "script", &json!({ "format": 1, "script": commands }).to_string());
    script.unwrap_or_else(|report| panic!("{report}")).run(play).unwrap();
    assert_eq!(play.errors().len(), 0);
    let logged = |effect| if let Effect::Log(lines) = effect { Some(lines) } else { None };
    play.take_effects().into_iter().filter_map(logged).collect()
}

fn numbers(game: &Game, play: &mut Play, datum: &str) -> Vec<usize> {
    let printed = run(game, play, json!([{ "print_cells": datum }]));
    printed.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn swaps_conserve_matter_and_its_data() {
    for (seed, edges) in (0..8).zip(["walls", "wrap"].into_iter().cycle()) {
        let game = open(&sandbox([37, 35], edges));
        let mut play = game.start(seed);
        let cell = |at: u8| json!({ "type": at % 4, "fade": at, "hue": 100 - at, "extra": at / 2 });
        let key = |at: u64| char::from(b'0' + (at * (seed + 7) % 101 % 40) as u8);
        let legend: serde_json::Map<_, _> =
            (0..40).map(|at| (char::from(b'0' + at).to_string(), cell(at))).collect();
        let rows: Vec<String> =
            (0..35).map(|y| (0..37).map(|x| key(37 * y + x)).collect()).collect();
        run(&game, &mut play, json!([{ "set_cells": { "legend": legend, "rows": rows } }]));
        let cells = |play: &mut Play| {
            let data = ["type", "fade", "hue", "extra"].map(|datum| numbers(&game, play, datum));
            Vec::from_iter((0..37 * 35).map(|at| data.each_ref().map(|datum| datum[at])))
        };
        let mut before = cells(&mut play);
        run(&game, &mut play, json!([{ "steps": 20 }]));
        let mut after = cells(&mut play);
        assert_ne!(before, after);
        before.sort_unstable();
        after.sort_unstable();
        assert_eq!(before, after, "seed {seed}");
    }
}

#[test]
fn a_pile_leans_to_neither_side() {
    const SEEDS: u64 = 24;
    let game = open(&sandbox([41, 40], "walls"));
    let column = vec![format!("{0}sssss{0}", ".".repeat(18)); 40];
    let lean = |seed| {
        let mut play = game.start(seed);
        run(&game, &mut play, json!([set_cells(&column), { "steps": 90 }]));
        let grains =
            numbers(&game, &mut play, "type").into_iter().enumerate().filter(|(_, ty)| *ty == 2);
        let offsets: Vec<f64> = grains.map(|(at, _)| (at % 41) as f64 - 20.0).collect();
        assert!(offsets.iter().any(|offset| offset.abs() > 9.0), "the column has not slumped");
        offsets.iter().sum::<f64>() / offsets.len() as f64
    };
    let leans: Vec<f64> = (0..SEEDS).map(lean).collect();
    let mean = leans.iter().sum::<f64>() / SEEDS as f64;
    assert!(mean.abs() < 0.25, "the piles lean by {mean} cells: {leans:?}");
    assert!(leans.iter().any(|lean| *lean > 0.0) && leans.iter().any(|lean| *lean < 0.0));
}

/// A mover acts again if it lands where the frame has yet to go, so a fair order gives e - 1 cells a frame.
#[test]
fn a_lone_mover_travels_as_far_in_every_direction() {
    for direction in ["left", "right", "up", "down"] {
        let scratch = sandbox([33, 33], "wrap");
        scratch.edit(
            "game/game.json",
            "\"name\": \"Test\"",
            "\"name\": \"Test\", \"variables\": { \"moves\": 0 }",
        );
        let nodes = json!({
            "visit": { "type": "on_visit", "next": "move" },
            "move": { "type": "swap", "with": direction, "next": "count" },
            "count": { "type": "set_variable", "variable": "$moves", "op": "+=", "value": 1 }
        });
        element(&scratch, "Sand", ["#000", "#000"], nodes);
        let game = open(&scratch);
        let printed = run(
            &game,
            &mut game.start(1),
            json!([set_cells(&["s"]), { "steps": 2000 }, { "print": "$moves / 2000" }]),
        );
        let travel: f64 = printed.trim().parse().unwrap();
        assert!((1.64..1.84).contains(&travel), "{travel} cells a frame {direction}");
    }
}

#[test]
fn the_same_seed_gives_the_same_cells_and_the_order_of_visits_lasts() {
    let game = open(&sandbox([6, 4], "wrap"));
    let script = json!([set_cells(&["ssssss", ".w..w.", "......", "######"]), { "steps": 2 }, { "print_cells": "type" }]);
    let [first, again, other] =
        [7, 7, 8].map(|seed| run(&game, &mut game.start(seed), script.clone()));
    assert_eq!(first, again);
    assert_ne!(first, other);
    insta::assert_snapshot!(first);
}

#[test]
fn a_screenshot_shows_colours_turned_by_hue_and_blended_by_fade() {
    let cells = [
        (json!({ "type": "Wall" }), [255, 0, 0]),
        (json!({ "type": "Wall", "fade": 100 }), [0, 0, 255]),
        (json!({ "type": "Wall", "fade": 25 }), [191, 0, 64]),
        (json!({ "type": "Wall", "hue": 50 }), [0, 255, 255]),
        // Red turns to #80FF00 and blue to #FF0080, and then they are blended.
        (json!({ "type": "Wall", "hue": 25, "fade": 50 }), [192, 128, 64]),
        (json!({ "type": "Water", "hue": 100 }), [0x30, 0x70, 0xE0]),
        (json!({ "type": "Water", "hue": 50 }), [0xE0, 0xA0, 0x30]),
        (json!(99), [0, 0, 0]),
        (json!("Air"), [1, 2, 3]),
    ];
    let scratch = sandbox([9, 1], "walls");
    scratch.edit("game/game.json", "\"screen\": {", "\"screen\": { \"background\": \"#010203\",");
    let game = open(&scratch);
    let mut play = game.start(0);
    let legend: serde_json::Map<_, _> =
        (0..).zip(&cells).map(|(at, (cell, _))| (format!("{at}"), cell.clone())).collect();
    run(&game, &mut play, json!([{ "set_cells": { "legend": legend, "rows": ["012345678"] } }]));
    let screenshot = play.screenshot();
    for (at, pixel) in screenshot.rgba().chunks(4).enumerate() {
        assert_eq!(pixel[..3], cells[at % 18 / 2].1, "pixel {at}");
    }
}

#[test]
fn a_trace_sums_a_frame_up_unless_it_asks_for_elements_or_cells() {
    let scratch = sandbox([5, 2], "walls");
    let script = json!([set_cells(&["s..s.", "#..##"]), { "steps": 2 }, { "print_cells": "type" }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": script }));
    let trace = |flags: &[&str]| {
        let ran = scratch.run(
            &[&["game", "--headless", "--script", "play.json", "--trace", "trace"], flags].concat(),
        );
        assert_eq!(ran.exits(0).stdout, "0 0 0 0 0\n1 2 2 1 1\n");
        format!("# {}\n{}", flags.join(" "), scratch.read("trace"))
    };
    let flags: [&[&str]; 5] = [
        &[],
        &["--trace-element", "Sand", "--trace-level", "changes"],
        &["--trace-cell", "0,0", "--trace-level", "values"],
        &["--trace-cell", "0,0", "--trace-element", "Water"],
        &["--trace-graph", "Sand", "--trace-steps", "2"],
    ];
    insta::assert_snapshot!(flags.map(trace).join("\n"));
    scratch
        .run(&["game", "--headless", "--trace", "-", "--trace-element", "Snad"])
        .exits(2)
        .says("did you mean `Sand`?");
    scratch
        .run(&["game", "--headless", "--trace", "-", "--trace-cell", "5,0"])
        .exits(2)
        .says("the grid is 5 by 2");
}

#[test]
fn an_error_in_a_visit_names_its_cell_and_shows_in_every_trace() {
    let scratch = sandbox([3, 1], "walls");
    scratch.edit("game/elements/water.json", "random(1, 40)", "random(2, 1)");
    scratch.write_json(
        "play.json",
        &json!({ "format": 1, "script": [set_cells(&["..w"]), { "steps": 1 }] }),
    );
    let ran = scratch
        .run(&[
            "game",
            "--headless",
            "--script",
            "play.json",
            "--trace",
            "-",
            "--trace-level",
            "events",
        ])
        .exits(1);
    insta::assert_snapshot!(ran.stdout + &ran.stderr.replace('\\', "/"));
}

#[test]
fn coverage_counts_the_nodes_of_elements() {
    let scratch = sandbox([1, 2], "walls");
    scratch.write_json(
        "game/tests/fall.json",
        &json!({ "format": 1, "script": [set_cells(&["s"]), { "steps": 2 }] }),
    );
    let ran = scratch.run(&["test", "game", "--update", "--lcov", "lcov"]).exits(0);
    let lcov = scratch.read("lcov");
    let sand = lcov.split("end_of_record").find(|record| record.contains("sand.json")).unwrap();
    assert!(sand.contains("LF:6") && sand.contains("LH:5"), "{sand}\n{}", ran.stdout);
}

#[test]
fn a_recording_notices_a_cell_that_differs() {
    let scratch = sandbox([3, 3], "walls");
    scratch.write_json(
        "play.json",
        &json!({ "format": 1, "script": [set_cells(&["s"]), { "steps": 4 }] }),
    );
    scratch
        .run(&["game", "--headless", "--script", "play.json", "--record", "again.json"])
        .exits(0);
    scratch.run(&["game", "--headless", "--script", "again.json"]).exits(0);
    scratch.edit("game/elements/sand.json", "\"with\": \"down\"", "\"with\": \"right\"");
    scratch
        .run(&["game", "--headless", "--script", "again.json"])
        .exits(1)
        .says("differs from the recording at step 1");
}

#[test]
fn a_reload_keeps_cells_by_the_names_of_their_elements() {
    let scratch = sandbox([4, 1], "walls");
    scratch.edit("game/game.json", "\"name\": \"Test\"", r#""name": "Test", "variables": { "brush": { "type": "element" }, "kept": { "type": "grid" } }"#);
    let mut game = open(&scratch);
    let mut play = game.start(0);
    let keep = json!({ "set": "$kept", "value": { "expr": "copy_grid()" } });
    run(
        &game,
        &mut play,
        json!([set_cells(&["#s.w"]), { "set": "$brush", "value": "Sand" }, keep]),
    );
    let mut reload = |elements: &[&str], width: u32| {
        let mut file: Value = serde_json::from_str(&scratch.read("game/game.json")).unwrap();
        file["grid"] = json!({ "size": [width, 1], "elements": elements });
        scratch.write_json("game/game.json", &file);
        game = open(&scratch);
        let notes = play.reload(&game);
        let shown = "[cell_element([0, 0]), cell_element([1, 0]), cell_element([3, 0]), $brush]";
        (notes, run(&game, &mut play, json!([{ "print": shown }])))
    };
    element(&scratch, "Acid", ["#0F0", "#0F0"], json!({}));
    assert_eq!(
        reload(&["Air", "Acid", "Sand", "Water", "Wall"], 5),
        (vec![], "[Wall, Sand, Water, Sand]\n".into())
    );
    scratch.edit("game/elements/sand.json", "\"element\": \"Sand\"", "\"element\": \"Grit\"");
    assert_eq!(
        reload(&["Air", "Acid", "Grit", "Water", "Wall"], 5).1,
        "[Wall, Grit, Water, Grit]\n"
    );
    std::fs::remove_file(scratch.path("game/elements/wall.json")).unwrap();
    let (notes, shown) = reload(&["Air", "Acid", "Grit", "Water"], 4);
    assert_eq!(shown, "[Air, Grit, Water, Grit]\n");
    assert_eq!(
        notes,
        [
            "the element `Wall` no longer exists, so its cells were cleared",
            "the grid is now smaller, so the cells outside it were removed"
        ]
    );
}

#[test]
fn a_scene_starts_the_grid_and_a_reload_follows_it_until_play_changes_a_cell() {
    let scratch = sandbox([3, 1], "walls");
    let draw = |bytes: [u8; 8]| {
        image::RgbaImage::from_raw(2, 1, bytes.into())
            .unwrap()
            .save(scratch.path("game/scene.png"))
            .unwrap()
    };
    draw([1, 10, 20, 0, 3, 200, 0, 30]);
    scratch.edit("game/game.json", "\"edges\"", "\"scene\": \"scene.png\", \"edges\"");
    let game = open(&scratch);
    let mut play = game.start(0);
    let data = ["type", "fade", "hue", "extra"].map(|datum| numbers(&game, &mut play, datum));
    assert_eq!(data, [[1, 3, 0], [10, 100, 0], [20, 0, 0], [0, 30, 0]]);
    for (drawn, expected) in [(2, [2, 0, 0]), (3, [1, 0, 0])] {
        draw([drawn, 0, 0, 0, 0, 0, 0, 0]);
        let game = open(&scratch);
        play.reload(&game);
        assert_eq!(numbers(&game, &mut play, "type"), expected);
        run(&game, &mut play, json!([set_cells(&["#"])]));
    }
    scratch.write("game/scene.png", "GIF89a");
    scratch.run(&["check", "game"]).exits(2).says("a scene is a PNG file");
}

#[test]
fn an_element_is_renamed_wherever_its_name_means_it() {
    let scratch = sandbox([1, 2], "walls");
    scratch.edit("game/game.json", "\"edges\"", "\"outside\": { \"type\": \"Water\" }, \"edges\"");
    let script = json!([set_cells(&["w"]), { "expect": "cell_element() == 'Water'" }, { "print": "'Water'" }]);
    scratch.write_json(
        "game/tests/wet.json",
        &json!({ "format": 1, "trace": { "elements": ["Water"] }, "script": script }),
    );
    scratch.run(&["rename", "game", "element", "Water", "Fool's Gold"]).exits(0);
    let files = ["game.json", "elements/sand.json", "elements/water.json", "tests/wet.json"];
    let left = files.map(|file| scratch.read(&format!("game/{file}")).matches("Water").count());
    assert_eq!(left, [0, 0, 0, 1]);
    scratch.run(&["test", "game", "--update"]).exits(0);

    element(&scratch, "Clay", ["#000", "#000"], json!({}));
    element(&scratch, "Dust", ["#000", "#000"], json!({}));
    scratch
        .run(&["rename", "game", "element", "Clay", "Mud"])
        .exits(2)
        .says("would change the numbers of the elements");
}

#[test]
fn the_manuals_game_pours_sand() {
    let manual =
        std::fs::read_to_string(crate::common::repository().join("docs/reference/cells.md"))
            .unwrap()
            .replace("\r\n", "\n");
    let pieces: Vec<&str> =
        manual.split("```json\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let scratch = Scratch::new();
    let paths = [
        "game.json",
        "elements/air.json",
        "elements/sand.json",
        "components/pour.json",
        "tests/fall.json",
    ];
    paths.iter().zip(&pieces).for_each(|(path, text)| scratch.write(&format!("game/{path}"), text));
    scratch.run(&["check", "game", "--deny-warnings"]).exits(0);
    scratch.run(&["test", "game", "--update"]).exits(0);
    assert!(scratch.read("game/tests/fall.trace").contains("fall swap  Air at [11, 148]"));
}

#[test]
fn a_trace_tells_once_a_frame_of_an_error_that_every_cell_has() {
    let scratch = sandbox([4, 1], "walls");
    scratch.edit("game/elements/water.json", "random(1, 40)", "random(2, 1)");
    let commands = json!([set_cells(&["wwww"]), { "steps": 3 }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    let errors = |filter: &[&str]| {
        let arguments = ["game", "--headless", "--script", "play.json", "--trace", "-"];
        scratch.run(&[&arguments, filter].concat()).exits(1).stdout.matches("error").count()
    };
    assert_eq!([errors(&[]), errors(&["--trace-element", "Water"])], [3, 12]);
}
