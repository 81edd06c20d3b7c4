//! Sprite sheets, and the frames and animations of Aseprite and GIF files.

#[path = "../common/animated.rs"]
mod animated;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::common::{Ran, Scratch};
use animated::*;

const RED: [u8; 4] = [255, 0, 0, 255];

/// A game with the sprite `Hero`, which is this entry with this file as its picture.
fn with_sprite(mut entry: Value, file: &[u8], more: Value) -> Scratch {
    entry["picture"] = "assets/hero".into();
    let mut game = json!({ "sprites": { "Hero": entry } });
    game.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let scratch = Scratch::with_game(game, json!({}));
    scratch.write("game/assets/hero", file);
    scratch
}

fn png(picture: RgbaImage) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn checked(entry: Value, [width, height]: [u32; 2]) -> Ran {
    with_sprite(entry, &png(RgbaImage::new(width, height)), json!({})).run(&["check", "game"])
}

fn play(scratch: &Scratch, commands: Value) -> String {
    scratch.write_json("play.json", &json!({ "format": 1, "script": commands }));
    scratch
        .run(&["game", "--headless", "--script", "play.json", "--screenshot", "s.png"])
        .exits(0)
        .stdout
}

/// The frame that an animation shows in each of its first steps.
fn frames_of(file: &[u8], animations: Value, name: &str, steps: usize) -> String {
    let scene = json!([{ "object": "Main", "name": "Main", "transform": { "animation": name } }]);
    let scratch = with_sprite(json!({}), file, json!({ "animations": animations, "scene": scene }));
    let step = [json!({ "print": "placed('Main').transform.frame" }), json!({ "steps": 1 })];
    play(&scratch, step.into_iter().cycle().take(2 * steps).collect()).replace('\n', "")
}

/// Four frames, of which the first has these chunks.
fn hero(mut chunks: Vec<Chunk>) -> Vec<u8> {
    chunks.extend([LAYER.chunk(), cel(0).pixels([1, 1], &RED)]);
    aseprite([1, 1], RGBA, &[(50, chunks), (50, vec![]), (100, vec![]), (25, vec![])])
}

#[test]
fn margins_and_spacing_are_left_out_of_sprites_and_tiles() {
    // Three by two frames of two by two pixels, each as green as its number, on red.
    let sheet = png(RgbaImage::from_fn(14, 9, |x, y| match [x, y].map(|at| (at + 4) % 5 < 2) {
        [true, true] => Rgba([0, (y / 5 * 3 + x / 5) as u8, 0, 255]),
        _ => Rgba(RED),
    }));
    let more = json!({
        "screen": { "size": [6, 2], "pixel_art": true },
        "tilesets": { "Set": { "sprite": "Hero", "legend": { "a": { "frame": 5 }, "b": { "frame": 1 } } } },
        "tilemaps": { "Map": { "tileset": "Set", "rows": ["ab"] } },
        "scene": [{ "object": "Main", "transform": { "tilemap": "Map" } },
                  { "object": "Main", "transform": { "sprite": "Hero", "frame": 4, "position": [5, 1] } }]
    });
    for entry in [
        json!({ "size": [2, 2], "margin": 1, "spacing": 3 }),
        json!({ "columns": 3, "rows": 2, "margin": 1, "spacing": 3 }),
    ] {
        let scratch = with_sprite(entry, &sheet, more.clone());
        assert_eq!(
            play(&scratch, json!([{ "print": "text(frame_count('Hero'), sprite_size('Hero'))" }])),
            "6vec(2, 2)\n"
        );
        let shot = image::open(scratch.path("s.png")).unwrap().into_rgb8();
        assert_eq!(
            shot.into_raw(),
            [5, 5, 1, 1, 4, 4].map(|green| [0, green, 0]).concat().repeat(2)
        );
    }
}

#[test]
fn a_sheet_that_its_frames_do_not_fill_draws_a_warning_with_what_fits() {
    for (entry, size, help) in [
        (
            json!({ "columns": 4, "rows": 2 }),
            [67, 33],
            r#"`"spacing": 1` fits, with frames of 16 by 16"#,
        ),
        (json!({ "columns": 4 }), [70, 16], r#"`"spacing": 2` fits"#),
        (json!({ "columns": 3, "rows": 2 }), [52, 35], r#"`"margin": 1, "spacing": 1` fits"#),
        (json!({ "size": [16, 16] }), [203, 186], r#"`"spacing": 1` fits"#),
        (json!({ "size": [16, 16] }), [16, 19], "no spacing fits"),
    ] {
        checked(entry, size).exits(0).says("uneven_sheet").says(help);
    }
    for (entry, size) in [
        (json!({ "columns": 4, "rows": 2, "spacing": 1 }), [67, 33]),
        (json!({ "size": [16, 16], "spacing": 1 }), [68, 34]),
        (json!({ "size": [16, 16], "columns": 2, "rows": 1 }), [70, 40]),
    ] {
        checked(entry, size).exits(0).says("no problems");
    }
    let (odd, allow) = (png(RgbaImage::new(3, 1)), json!({ "allow": ["uneven_sheet"] }));
    let allowed = with_sprite(json!({ "columns": 2 }), &odd, allow);
    allowed.run(&["check", "game"]).says("no problems");
    assert_eq!(play(&allowed, json!([{ "print": "sprite_size('Hero')" }])), "vec(1.5, 1)\n");
}

#[test]
fn frames_that_do_not_fit_are_an_error() {
    for entry in [
        json!({ "size": [9, 8] }),
        json!({ "size": [4, 4], "columns": 3 }),
        json!({ "margin": 4 }),
        json!({ "rows": 3, "spacing": 4 }),
    ] {
        checked(entry, [8, 8]).exits(2).says("too small for these frames");
    }
    checked(json!({ "size": [0, 8] }), [8, 8]).exits(2).says("a number from 1 to 8192");
    let cut = with_sprite(json!({ "columns": 2 }), &hero(vec![]), json!({}));
    cut.run(&["check", "game"]).exits(2).says("has frames of its own");
}

#[test]
fn each_frame_may_have_its_own_steps() {
    let blink =
        |steps: Value| json!({ "Blink": { "sprite": "Hero", "frames": [3, 1], "steps": steps } });
    assert_eq!(frames_of(&hero(vec![]), blink(json!([3, 1])), "Blink", 9), "333133313");
    for (steps, error) in [
        (json!([3]), "`steps` has 1 number, but there are 2 frames"),
        (json!([3, 0]), "at least one step"),
        (json!([3, 1.5]), "a whole number"),
        (json!("3"), "found text"),
    ] {
        let scratch = with_sprite(json!({}), &hero(vec![]), json!({ "animations": blink(steps) }));
        scratch.run(&["check", "game"]).exits(2).says(error);
    }
}

#[test]
fn a_tag_plays_with_its_durations_direction_and_repeats() {
    for (direction, repeats, frames) in [
        (0, 0, "000111222222000111222222000"),
        (1, 0, "222222111000222222111000222"),
        (2, 0, "000111222222111000111222222"),
        (3, 0, "222222111000111222222111000"),
        (0, 2, "000111222222000111222222222"),
        (2, 1, "000111222222222222222222222"),
        (2, 2, "000111222222111000000000000"),
    ] {
        let file = hero(vec![tag("walk", [0, 2], direction, repeats)]);
        assert_eq!(frames_of(&file, json!({}), "Hero/walk", frames.len()), frames);
    }
}

#[test]
fn a_whole_file_is_an_animation_that_keeps_time() {
    // The last frame lasts a step and a half.
    assert_eq!(frames_of(&hero(vec![]), json!({}), "Hero", 28), "0001112222223300011122222230");
    assert_eq!(
        frames_of(&gif([1, 1], &[(5, 0, 0), (0, 0, 1)]), json!({}), "Hero", 10),
        "0001111110"
    );
}

#[test]
fn a_declared_animation_replaces_a_tag_and_has_the_durations_of_the_file() {
    let declared = json!({ "Hero/walk": { "sprite": "Hero", "frames": [2, 1] } });
    assert_eq!(
        frames_of(&hero(vec![tag("walk", [0, 0], 0, 0)]), declared, "Hero/walk", 10),
        "2222221112"
    );
}

#[test]
fn frames_that_take_several_rows_are_counted_exactly() {
    let scratch = with_sprite(json!({}), &gif([2000, 1], &[(5, 0, 0); 3]), json!({}));
    assert_eq!(
        play(&scratch, json!([{ "print": "text(frame_count('Hero'), sprite_size('Hero'))" }])),
        "3vec(2000, 1)\n"
    );
}

#[test]
fn what_an_aseprite_file_has_in_vain_draws_a_warning() {
    let file = hero(vec![
        (0x2022, vec![]),
        user_data("note"),
        tag("a", [0, 0], 0, 0),
        tag("a", [1, 1], 0, 0),
    ]);
    let ran = with_sprite(json!({}), &file, json!({})).run(&["check", "game"]).exits(0);
    ran.says("has slices").says("has user data").says("another tag named `a`");
    let allowed = with_sprite(json!({}), &file, json!({ "allow": ["unused_feature"] }));
    allowed.run(&["check", "game"]).says("no problems");
}

#[test]
fn check_and_export_find_damage_deep_in_a_long_sound() {
    let mut file = include_bytes!("../fixtures/sounds/loop-bare.mp3").repeat(100);
    let middle = file.len() / 2;
    file[middle + 4..][..9].fill(0xff);
    let scratch =
        Scratch::with_game(json!({ "sounds": { "Theme": { "file": "theme.mp3" } } }), json!({}));
    scratch.write("game/theme.mp3", file);
    scratch.run(&["game", "--headless", "--steps", "1"]).exits(0);
    for command in [&["check", "game"][..], &["export", "game", "--out", "exported"]] {
        scratch.run(command).exits(2).says("game/game.json:").says("damaged or incomplete at 0:13");
    }
}

#[test]
fn a_stored_game_with_sheets_and_tags_plays_as_it_did_and_so_does_its_export() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/sheets", "game");
    scratch.run(&["test", "game"]).exits(0);
    scratch.run(&["export", "game", "--out", "exported"]).exits(0);
    let mut exported = std::process::Command::new(scratch.path("exported"));
    exported.arg("--headless").arg("--script").arg(scratch.path("game/tests/play.json"));
    Ran::of(&mut exported).exits(0);
    let program = std::fs::read(scratch.path("exported")).unwrap();
    assert_eq!(memchr::memmem::find(&program, b"a note to myself"), None);
}

#[test]
fn renaming_a_sprite_renames_the_animations_of_its_file() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/sheets", "game");
    for (old, new) in [("Hero", "Knight"), ("Fire", "Flame")] {
        scratch.run(&["rename", "game", "sprite", old, new]).exits(0).says("checksums");
    }
    let game = scratch.read("game/game.json");
    assert!(
        game.contains(r#""animation": "Knight/walk""#) && game.contains(r#""animation": "Flame""#)
    );
}
