//! The Sand game as a whole. Its own scripts are under its `tests/`.

use std::fs;

use crate::common::{Scratch, repository};
use serde_json::json;
use wireplay::{Game, Script};

/// The text of the elements and of the functions that they share.
fn element_graphs() -> String {
    let folders = ["elements", "functions"]
        .map(|folder| fs::read_dir(repository().join("graphs/sand").join(folder)).unwrap());
    let files = folders
        .into_iter()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    files.collect()
}

#[test]
fn the_elements_use_every_block() {
    let types = "swap copy_cell change_into branch if in_a_random for_each_transformation rotated_by repeat end_of_frame";
    let functions = "cell_is touching count_touching cell_element one_in key_held random_neighbor arrow_keys difference turn_direction random every_n_frames";
    let mut wanted: Vec<String> = types.split(' ').map(|ty| format!("\"type\":\"{ty}\"")).collect();
    wanted.extend(functions.split(' ').map(|function| format!("{function}(")));
    wanted.extend(
        ["rotation", "reflection", "horizontal_reflection", "vertical_reflection"]
            .map(|name| format!("\"transformation\":\"{name}\"")),
    );
    for datum in ["type", "fade", "hue", "extra"] {
        wanted.push(format!("cell_data('{datum}'"));
        wanted.extend(
            ["set", "increase"].map(|verb| format!("\"{verb}_cell_data\",\"data\":\"{datum}\"")),
        );
    }
    wanted.extend(["\"note\"", "!cell_is", ":true", ":false", "['"].map(String::from));
    let text = element_graphs();
    let graphs: String = text.split_whitespace().collect();
    wanted.retain(|part| !graphs.contains(part));
    let directions = ["me", "right", "SE", "down", "SW", "left", "NW", "up", "NE"];
    let is_used = |name: &&str| {
        graphs.contains(&format!("'{name}'")) || graphs.contains(&format!("\"{name}\""))
    };
    wanted.extend(directions.into_iter().filter(|name| !is_used(name)).map(String::from));
    let expressions: String =
        text.split("\"expr\"").skip(1).filter_map(|rest| rest.split('"').nth(1)).collect();
    let operators = [" == ", " > ", " < ", " && ", " || ", " + ", " - ", " * ", " / ", " % "];
    wanted.extend(
        operators.into_iter().filter(|operator| !expressions.contains(operator)).map(String::from),
    );
    assert_eq!(wanted, [""; 0]);
}

#[test]
fn the_scripts_run_every_node() {
    let ran = Scratch::new().run(&["test", "sand", "--coverage"]).exits(0);
    let total = ran.stdout.lines().find_map(|line| line.strip_prefix("total")).unwrap();
    let (run, all) = total.split_whitespace().next().unwrap().split_once('/').unwrap();
    assert_eq!(run, all, "{}", ran.stdout);
}

#[test]
fn the_manuals_new_element_comes_into_the_running_palette_with_the_cells_kept() {
    let scratch = Scratch::new();
    scratch.copy("graphs/sand", "game");
    let run = |game: &Game, play: &mut _, commands| {
        let script =
            Script::parse(game, "script", &json!({ "format": 1, "script": commands }).to_string());
        script.unwrap().run(play).unwrap_or_else(|problem| panic!("{problem}"));
    };
    let game = Game::open(scratch.path("game")).unwrap();
    let mut play = game.start(0);
    run(&game, &mut play, json!([{ "key": "P" }, { "key": "C" }, { "click": [100, 100] }]));

    let manual = fs::read_to_string(repository().join("docs/games/sand.md")).unwrap();
    scratch.write(
        "game/elements/snow.json",
        manual.split("```").nth(3).unwrap().trim_start_matches("json"),
    );
    let game = Game::open(scratch.path("game")).unwrap();
    assert_eq!(play.reload(&game), [""; 0]);
    let commands = json!([
        { "steps": 1 },
        { "click": [700, 376] },
        { "expect": "$brush == 'Snow'" },
        { "click": [300, 100] },
        { "expect": "count_cells('Snow') > 0 && count_cells('Snow') == count_cells('Sand')" }
    ]);
    run(&game, &mut play, commands);
}
