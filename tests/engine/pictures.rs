//! What canvases, pixel art and dialogs look like, and the pictures that a game saves.

use std::collections::BTreeSet;

use crate::common::Scratch;
use image::RgbaImage;
use serde_json::{Value, json};

fn picture(scratch: &Scratch, path: &str) -> RgbaImage {
    image::open(scratch.path(path)).unwrap().into_rgba8()
}

fn screenshot(scratch: &Scratch, commands: Value) -> RgbaImage {
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    scratch.run(&["game", "--headless", "--script", "play.json", "--screenshot", "s.png"]).exits(0);
    picture(scratch, "s.png")
}

/// The dark pixels of a picture, as text.
fn drawn(picture: &RgbaImage) -> String {
    let row = |row: image::buffer::Pixels<_>| {
        row.map(|pixel: &image::Rgba<u8>| if pixel[1] < 128 { '#' } else { '.' })
            .chain(['\n'])
            .collect::<String>()
    };
    picture.rows().map(row).collect()
}

/// A game that shows a red canvas of 4 by 2, paints a pixel on P, and saves it under `name` on S.
fn painter(name: &str) -> Scratch {
    Scratch::with_game(
        json!({
            "screen": { "size": [6, 4], "background": "#FFF", "pixel_art": true },
            "variables": { "sheet": { "type": "canvas" } },
            "scene": [{ "object": "Main", "transform": { "position": [3, 2], "sprite": { "expr": "canvas_sprite($sheet)" } } }]
        }),
        json!({
            "start": { "type": "on_start", "next": "make" },
            "make": { "type": "set_variable", "variable": "$sheet", "value": { "expr": "make_canvas([4, 2], '#F00')" } },
            "paint": { "type": "on_key", "key": "P", "next": "dot" },
            "dot": { "type": "set_pixel", "canvas": "$sheet", "at": [3, 0], "color": "#0000" },
            "press": { "type": "on_key", "key": "S", "next": "save" },
            "save": { "type": "save_picture", "canvas": { "expr": "$sheet" }, "name": name }
        }),
    )
}

#[test]
fn a_sprite_that_follows_a_canvas_shows_what_is_drawn_on_it() {
    let scratch = painter("art");
    assert_eq!(drawn(&screenshot(&scratch, json!([]))), "......\n.####.\n.####.\n......\n");
    let painted = screenshot(&scratch, json!([{ "key": "P" }]));
    assert_eq!(drawn(&painted), "......\n.###..\n.####.\n......\n");
}

#[test]
fn a_saved_picture_takes_a_free_name_in_its_own_folder() {
    let scratch = painter("../art");
    scratch.write("saves/pictures/art-2.png", "the player's own");
    let commands = json!([{ "key": "S" }, { "key": "P" }, { "key": "S" }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    let arguments = ["game", "--headless", "--script", "play.json", "--saves", "saves"];
    scratch.run(&arguments).exits(0).says("art-1.png").says("art-3.png");
    assert_eq!(scratch.read("saves/pictures/art-2.png"), "the player's own");
    let corner = |number| picture(&scratch, &format!("saves/pictures/art-{number}.png"))[(3, 0)].0;
    assert_eq!([corner(1), corner(3)], [[255, 0, 0, 255], [0; 4]]);

    std::fs::remove_dir_all(scratch.path("saves/pictures")).unwrap();
    scratch.write("saves/pictures", "a file");
    scratch.run(&arguments).exits(1).says("cannot save a picture");
}

#[test]
fn pixel_art_has_no_colours_in_between() {
    let ball = json!({ "position": [15.3, 7.6], "size": [27, 13], "shape": "ellipse", "color": "#FFF", "border_width": 1, "border_color": "#000", "text": "Hi.", "text_color": "#000", "font": "builtin:fonts/pixel", "text_size": 10 });
    let scratch = Scratch::with_game(
        json!({
            "screen": { "size": [30, 15], "background": "#FFF", "pixel_art": true },
            "scene": [{ "object": "Main", "transform": ball }]
        }),
        json!({}),
    );
    let picture = screenshot(&scratch, json!([]));
    assert_eq!(picture.pixels().map(|pixel| pixel.0).collect::<BTreeSet<_>>().len(), 2);
    insta::assert_snapshot!(drawn(&picture));
}

#[test]
fn each_dialog_shows_its_words_and_leaves_nothing_behind() {
    let call = |function: &str, args: Value, next: &str| json!({ "type": "call", "function": format!("builtin:{function}"), "args": args, "next": next });
    let scratch = Scratch::with_game(
        json!({ "screen": { "size": [100, 56], "background": "#FFF", "pixel_art": true } }),
        json!({
            "start": { "type": "on_start", "next": "ask" },
            "ask": call("Ask", json!({ "question": "Play?" }), "prompt"),
            "prompt": call("Prompt", json!({ "question": "Name?" }), "say"),
            "say": call("Say", json!({ "speaker": { "expr": "self" }, "message": { "from": "prompt.answer" }, "seconds": 1 }), "end"),
            "end": { "type": "log", "value": "done" }
        }),
    );
    let commands = [
        json!({ "steps": 31 }),
        json!({ "key": "Z" }),
        json!({ "type": "Ada" }),
        json!({ "steps": 1 }),
        json!({ "key": "Enter" }),
        json!({ "steps": 60 }),
    ];
    let [ask, prompt, say, after] =
        [1, 4, 5, 6].map(|count| drawn(&screenshot(&scratch, json!(commands[..count]))));
    assert!(!after.contains('#'));
    let pictures = [ask, prompt, say].concat();
    insta::assert_snapshot!(
        Vec::from_iter(pictures.lines().filter(|row| row.contains('#'))).join("\n")
    );
}

#[test]
fn tiles_and_rectangles_that_abut_show_no_seam_between_pixels() {
    for shift in [0.25, 0.5, 0.1 + 0.2, 0.731] {
        let slab = |x: f64| {
            json!({ "object": "Main", "transform":
            { "shape": "rectangle", "color": "#000", "size": [5.3, 99], "position": [20.65 + x - shift, 0] } })
        };
        let scratch = Scratch::with_game(
            json!({
                "screen": { "size": [26, 16], "background": "#FFF" },
                "tilesets": { "T": { "size": [7, 7], "legend": { "#": { "color": "#000" } } } },
                "tilemaps": { "M": { "tileset": "T", "rows": ["###", "###", "###"] } },
                "scene": [{ "object": "Main", "transform": { "tilemap": "M", "position": [-3.0 - shift, -shift] } }, slab(0.0), slab(5.3)]
            }),
            json!({}),
        );
        let colours =
            BTreeSet::from_iter(screenshot(&scratch, json!([])).pixels().map(|pixel| pixel.0));
        assert_eq!(Vec::from_iter(colours), [[0, 0, 0, 255]], "{shift}");
    }
}
