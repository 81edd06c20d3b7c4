//! Fullscreen, which needs a window manager: Openbox.

use super::*;

fn is_filled(window: &Window) -> bool {
    window.tool("xdotool", &["getwindowgeometry", &window.id]).contains("1500x900")
}

#[test]
#[ignore = "needs a display"]
fn the_screen_is_filled_by_alt_enter_and_by_a_node_and_that_replays() {
    let scratch = Scratch::with_game(
        json!({ "name": "Wide", "variables": { "wide": false } }),
        json!({
            "key": { "type": "on_key", "key": "F", "next": "switch" },
            "switch": { "type": "set_fullscreen", "active": { "expr": "!is_fullscreen()" } },
            "enter": { "type": "on_key", "key": "Enter", "next": "say" },
            "say": { "type": "log", "value": { "expr": "text('enter ', $wide)" } },
            "tick": { "type": "on_step", "next": "keep" },
            "keep": { "type": "set_variable", "variable": "$wide", "value": { "expr": "is_fullscreen()" } },
            "end": { "type": "on_key", "key": "Q", "next": "quit" },
            "quit": { "type": "quit_game" }
        }),
    );
    let mut window = Window::open(&scratch, "Wide", &["game", "--record", "play.json"]);
    let mut manager = Command::new("openbox");
    manager.env("DISPLAY", &window.display).env("HOME", scratch.path("home")).stderr(Stdio::null());
    let _manager = Process(manager.spawn().expect("Openbox is installed"));
    eventually("the window is managed", || {
        window.drive(&format!("windowactivate {}", window.id));
        window.tool("xdotool", &["getactivewindow"]) == window.id
    });
    for (key, is_on) in [("alt+Return", true), ("f", false), ("f", true), ("alt+Return", false)] {
        window.drive(&format!("key {key}"));
        eventually(&format!("{key} has switched"), || is_filled(&window) == is_on);
    }
    window.drive("key alt+Return");
    eventually("the screen is filled", || is_filled(&window));
    window.drive("sleep 0.5 key Return q");
    assert_eq!(window.status(), 0);
    assert_eq!(scratch.read("stdout"), "enter true\n");
    let replay = scratch.run(&["game", "--headless", "--script", "play.json"]).exits(0);
    assert_eq!(replay.stdout, "enter true\n");
}
