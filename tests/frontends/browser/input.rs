//! Gamepads, through a stand-in for the browser's own, and fullscreen.

use super::*;

const PLUG_IN: &str = "
    window.pad = { connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons: [] };
    window.pads = [null, pad];
    navigator.getGamepads = () => pads;
    true";

fn page() -> Page {
    let game = json!({
        "variables": { "enters": 0 },
        "inputs": { "jump": ["PadSouth"], "left": ["LeftStickLeft"], "gas": ["PadRightTrigger"] }
    });
    let nodes = json!({
        "enter": { "type": "on_key", "key": "Enter", "next": "count" },
        "count": { "type": "set_variable", "variable": "$enters", "op": "+=", "value": 1 }
    });
    let mut page = Page::new(Scratch::with_game(game, nodes));
    page.open("game", [960, 720], 0.5);
    page
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn a_gamepad_is_plugged_in_played_and_unplugged() {
    let mut page = page();
    let state = "[input_is('jump'), fixed(input_strength('left'), 1), input_strength('gas')]";
    page.browser.evaluate(PLUG_IN);
    page.browser.evaluate("pad.buttons[0] = { pressed: true, value: 1 }; pad.axes[0] = -0.1");
    page.sees(state, "[true, 0.0, 0]");
    page.browser.evaluate("pad.buttons[7] = { pressed: true, value: 1 }; pad.axes[0] = -0.6");
    page.sees(state, "[true, 0.5, 1]");
    page.browser.evaluate("pads.length = 0");
    page.sees(state, "[false, 0.0, 0]");
    page.has_behaved();
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn alt_enter_fills_the_screen_and_the_game_learns_when_that_ends() {
    const ALT: u8 = 1;
    let mut page = page();
    page.browser.key_with(ALT, "Enter", "Enter");
    page.browser.wait_for("!!document.fullscreenElement", true);
    page.sees("[is_fullscreen(), $enters]", "[true, 0]");
    page.browser.evaluate("document.exitFullscreen().then(() => true)");
    page.sees("is_fullscreen()", "false");
    page.has_behaved();
}
