//! The editor in its real window.

use serde_json::{Value, json};

use super::{CHOOSER, Window, eventually};
use crate::common::Scratch;

const TRIGGER_TITLE: [u8; 3] = [0x1F, 0x44, 0x87];
const STOP_RING: [u8; 3] = [0xFF, 0xC8, 0x4A];
const GREEN: [u8; 3] = [0, 160, 0];
/// The middle of the game's view.
const GAME: [u32; 2] = [1245, 180];

/// A game that is one green rectangle.
fn lawn(nodes: Value) -> Scratch {
    let transform = json!({ "position": [480, 360], "size": [960, 720], "shape": "rectangle", "color": "#00A000" });
    let objects = json!({ "Main": { "components": ["Main"], "transform": transform } });
    Scratch::with_game(
        json!({ "name": "Lawn", "objects": objects, "variables": { "count": 0 } }),
        nodes,
    )
}

fn edit<'a>(scratch: &'a Scratch, more: &[&str]) -> Window<'a> {
    Window::open(scratch, "Lawn - wireplay editor", &[&["edit", "game"], more].concat())
}

impl Window<'_> {
    /// The rightmost pixel of a colour on the canvas, above the minimap.
    fn rightmost(&self, color: [u8; 3]) -> [u32; 2] {
        let mut found = None;
        eventually(&format!("the canvas has {color:?}"), || {
            let picture = self.picture();
            let canvas = (270..1040).flat_map(|x| (120..640).map(move |y| [x, y]));
            found = canvas.rev().find(|&[x, y]| picture.get_pixel(x, y).0 == color);
            found.is_some()
        });
        found.unwrap()
    }

    fn wait_for_title(&self, title: &str) {
        eventually(title, || self.tool("xdotool", &["getwindowname", &self.id]) == title);
    }
}

#[test]
#[ignore = "needs a display"]
fn a_node_that_is_added_wired_and_saved_changes_the_running_game() {
    let scratch = lawn(json!({ "tick": { "type": "on_step" } }));
    let mut window = edit(&scratch, &[]);
    window.wait_for_pixel(GAME, GREEN);
    let [x, y] = window.rightmost(TRIGGER_TITLE);
    window.drive("mousemove 800 500 key shift+a type set_color");
    window.drive("key Return");
    window.wait_for_title("* Lawn - wireplay editor");
    window.drive(&format!(
        "mousemove {x} {} mousedown 1 mousemove 780 480 mousemove 850 510 mouseup 1",
        y - 24
    ));
    window.drive("mousemove 900 578 click 1 type #FF0000");
    window.drive("key Return key ctrl+s");
    window.wait_for_pixel(GAME, [255, 0, 0]);
    window.wait_for_title("Lawn - wireplay editor");
    window.wait_for("game/components/main.json", r#""setColor""#);
    scratch.run(&["check", "game"]).exits(0);

    window.drive("key ctrl+z");
    window.wait_for_title("* Lawn - wireplay editor");
    window.drive("key ctrl+q key Return");
    assert_eq!(window.status(), 0);
    assert!(
        !std::fs::read_to_string(scratch.path("game/components/main.json"))
            .unwrap()
            .contains("#FF0000")
    );
}

#[test]
#[ignore = "needs a display"]
fn a_script_opens_on_the_timeline_and_is_rewound_and_saved_as_a_test() {
    let scratch = lawn(json!({
        "press": { "type": "on_key", "key": "Space", "next": "paint" },
        "paint": { "type": "set_color", "color": "#0000FF" },
    }));
    let script = json!([{ "steps": 300 }, { "key": "Space" }, { "steps": 300 }, { "expect": "$count == 1" }]);
    scratch.write_json("play.json", &json!({ "format": 1, "script": script }));
    let window = edit(&scratch, &["--script", "play.json"]);
    window.wait_for_pixel(GAME, [0, 0, 255]);
    window.drive("mousemove 1300 843 mousedown 1 mousemove 800 843 mousemove 400 843 mouseup 1");
    window.wait_for_pixel(GAME, GREEN);
    window.drive("key F11");
    window.rightmost(STOP_RING);
    window.drive("key F7");
    window.wait_for_pixel(GAME, [0, 0, 255]);
    window.drive("mousemove 1380 818 click 1 type mine");
    window.drive("key Return");
    window.wait_for("game/tests/mine.trace", "#0000FF");
    scratch.run(&["test", "game"]).exits(0).says("1 passed");
}

#[test]
#[ignore = "needs a display"]
fn unsaved_work_outlasts_a_kill() {
    let scratch = lawn(json!({ "tick": { "type": "on_step" } }));
    let window = edit(&scratch, &[]);
    window.wait_for_pixel(GAME, GREEN);
    window.drive("mousemove 800 500 key shift+a type set_color");
    window.drive("key Return");
    eventually("there is a backup", || {
        let files = std::fs::read_dir(scratch.path("data/wireplay/editor_backups"));
        files.into_iter().flatten().flatten().any(|it| it.path().extension().unwrap() == "json")
    });
    drop(window);

    let window = edit(&scratch, &[]);
    window.drive("sleep 1 key Return");
    window.wait_for_title("* Lawn - wireplay editor");
    window.drive("key ctrl+s");
    window.wait_for("game/components/main.json", r#""setColor""#);
}

/// Paints the lawn with the colour of each input.
fn responsive_lawn() -> Scratch {
    let paint = |color: &str| json!({ "type": "set_color", "color": color });
    lawn(json!({
        "press": { "type": "on_pointer", "next": "aim" },
        "aim": { "type": "branch", "true": "red", "condition": { "expr": "distance(pointer_position(), vec(480, 360)) < 40" } },
        "red": paint("#FF0000"),
        "key": { "type": "on_key", "key": "C", "next": "blue" },
        "blue": paint("#0000FF"),
        "wheel": { "type": "on_wheel", "next": "down" },
        "down": { "type": "branch", "true": "white", "condition": { "expr": "wheel.notches.y == 1" } },
        "white": paint("#FFFFFF"),
        "choose": { "type": "on_key", "key": "O", "next": "ask" },
        "ask": { "type": "choose_picture" },
        "got": { "type": "on_picture_loaded", "next": "yellow" },
        "yellow": paint("#FFFF00"),
    }))
}

#[test]
#[ignore = "needs a display"]
fn at_200_percent_all_is_twice_the_size_and_the_game_gets_its_pointer_keys_and_wheel() {
    let scratch = responsive_lawn();
    let window = Window::launch(&scratch, scratch.command(&["edit", "game"]), 2)
        .titled("Lawn - wireplay editor");
    let [x, y] = GAME.map(|along| 2 * along);
    window.wait_for_pixel([x, y], GREEN);
    assert!(window.tool("xdotool", &["getwindowgeometry", &window.id]).contains("2880x1720"));
    window.drive(&format!("mousemove {x} {y} click 1"));
    window.wait_for_pixel([x, y], [255, 0, 0]);
    // On the canvas, this key would open a dialog, which dims the game.
    window.drive("key c");
    window.wait_for_pixel([x, y], [0, 0, 255]);
    window.drive("click 5");
    window.wait_for_pixel([x, y], [255; 3]);
}

#[test]
#[ignore = "needs a display"]
fn the_game_gets_a_picture_that_is_dropped_or_chosen() {
    let scratch = responsive_lawn();
    scratch.copy("tests/fixtures/pictures/sideways.jpg", "photo.jpg");
    let window = edit(&scratch, &[]);
    window.wait_for_pixel(GAME, GREEN);
    window.drop_file(&scratch.path("photo.jpg"));
    window.wait_for_title("* Lawn - wireplay editor");
    window.drive("mousemove 1245 180");
    window.drop_file(&scratch.path("photo.jpg"));
    window.wait_for_pixel(GAME, [255, 255, 0]);
    window.drive("mousemove 1245 180 click 1 key c key o");
    window.wait_for_pixel(GAME, [0, 0, 255]);
    window.focus(CHOOSER);
    window.drive("type photo");
    window.drive("key Return");
    window.wait_for_pixel(GAME, [255, 255, 0]);
}

#[test]
#[ignore = "needs a display"]
fn a_german_keyboard_types_accents_and_altgr_and_undoes_and_the_close_button_asks() {
    let scratch = lawn(json!({ "tick": { "type": "on_step" } }));
    let mut window = edit(&scratch, &[]);
    window.wait_for_pixel(GAME, GREEN);
    // The layout can be changed only once a key has been sent.
    window.drive("key shift");
    window.tool("setxkbmap", &["de"]);
    // Keys by their places: the dead acute and E, and then AltGr with Q and with 8.
    window.drive(
        "mousemove 800 500 key c sleep 0.5 key 21 26 keydown 108 key 24 17 keyup 108 key Return",
    );
    window.wait_for_title("* Lawn - wireplay editor");
    // Z is where an American keyboard has Y.
    window.drive("keydown 37 key 29 keyup 37");
    window.wait_for_title("Lawn - wireplay editor");
    window.drive("key ctrl+shift+z");
    window.wait_for_title("* Lawn - wireplay editor");
    window.click_close_button();
    eventually("the question dims the game", || {
        window.picture().get_pixel(GAME[0], GAME[1]).0[1] < 130
    });
    window.drive("key Return");
    assert_eq!(window.status(), 0);
    window.wait_for("game/components/main.json", "\"é@[\"");
}

#[test]
#[ignore = "needs a display"]
fn a_signal_closes_the_editor_with_its_work_backed_up_even_when_it_is_hidden() {
    let scratch = lawn(json!({ "tick": { "type": "on_step" } }));
    let mut window = edit(&scratch, &[]);
    window.wait_for_pixel(GAME, GREEN);
    window.drive("mousemove 800 500 key shift+a type set_color");
    window.drive("key Return");
    window.wait_for_title("* Lawn - wireplay editor");
    window.drive(&format!("windowunmap --sync {}", window.id));
    window.tool("sh", &["-c", &format!("kill -s TERM {}", window.game.0.id())]);
    assert_eq!(window.status(), 0);
    window.wait_for("stderr", "will offer to restore the unsaved work");
}
