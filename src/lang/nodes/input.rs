//! Player input: keys, the pointer, the wheel, focus and input contexts.

use super::examples::{CONTEXTS, hearing, watching};
use crate::base::vectors::Vector;
use crate::base::{ContextId, Device, Id, Key, Text};
use crate::content::format::Button;
use crate::lang::registry::{Object, PointerEvent, Signal, Target, choices, nodes};

pub struct IsPressed;
/// Whether it is pressed, or nothing for "repeated".
struct KeyEvent;
struct IsAnywhere;
/// Nothing for "any".
struct Devices;

choices! {
    IsPressed as bool: ["pressed", "released"] => [true, false];
    KeyEvent as Option<bool>: ["pressed", "released", "repeated"] => [Some(true), Some(false), None];
    IsAnywhere as bool: ["self", "anywhere"] => [false, true];
    Devices as Option<Device>: ["keyboard", "gamepad", "pointer", "any"]
        => [Some(Device::Keyboard), Some(Device::Gamepad), Some(Device::Pointer), None];
    PointerEvent as PointerEvent: PointerEvent::NAMES => PointerEvent::ALL;
    Button as Button: Button::NAMES => Button::ALL;
}

nodes! {
    /// Fires when a key is pressed, released or held.
    trigger on_key(
        /// The key: `A`, `1`, `Space`, `Enter`, `Escape`, `Left`, `PadSouth`, … The window keeps `F5` for restarting.
        key: Key,
        /// What the key must do. It is `repeated` again and again once it has been held for a while.
        when: KeyEvent,
        /// For `repeated`: the seconds from the press until it first fires.
        delay: f64 = 0.5,
        /// For `repeated`: the seconds between later firings.
        interval: f64 = 0.03,
        /// It fires only while this input context is on.
        context: Option<ContextId>,
    ) { when.map_or(Signal::KeyRepeat(key), |is_pressed| Signal::Key { key, is_pressed }) }
    title "When {key} is {when}"
    aliases "key pressed, key down, key up, key released, get key down, when key pressed, keyboard, \
             button, press"
    example hearing("jump", r#""type": "on_key", "key": "Space""#, r#"{ "key": "Space" }"#, "Jump").saying("Jump");

    /// Fires when any key is pressed or released, just before that key's `on_key`.
    trigger on_any_key(
        /// Whether it fires as a key goes down or as it comes up.
        when: IsPressed,
        /// It fires only while this input context is on.
        context: Option<ContextId>,
        /// Whose keys it hears. A gamepad's include the directions of its sticks.
        device: Devices,
    ) outputs {
        /// The key's name, as `on_key` and `bind_input` take it.
        key: Text,
    } { Signal::AnyKey { device, is_pressed: when } }
    title "When any key is {when}"
    aliases "press any key, keyboard"
    example hearing("any", r#""type": "on_any_key""#, r#"{ "key": "Q" }"#, "Q").logging("any.key");

    /// Whether a key is down.
    data key_held(
        world,
        /// The key: `A`, `1`, `Space`, `Enter`, `Shift`, `Left`, …
        key: Key,
    ) -> bool { world.is_key_held(key) }
    title "Is {key} held?"
    aliases "is key pressed, is key down, get key, key down, key pressed, keyboard"
    example watching(r#""type": "key_held", "key": "Space""#, r#"{ "key": "Space" }"#, "true\nfalse");

    /// The direction that the held arrow keys point in. Opposite keys cancel out.
    data arrow_keys(world) -> Vector {
        let [left, right, up, down] = Key::ARROWS.map(|key| f64::from(world.is_key_held(key)));
        [right - left, down - up]
    }
    aliases "get vector, movement, direction, wasd, dpad"
    example watching(r#""type": "arrow_keys""#, r#"{ "key_down": "Right" }, { "key": "Up" }"#, "vec(1, -1)\nvec(1, 0)");

    /// Whether the player's last press was on a gamepad, for showing the right hints.
    data gamepad_in_use(world) -> bool { world.keyboard.is_gamepad_in_use }
    aliases "controller, joypad, joystick"
    example watching(r#""type": "gamepad_in_use""#, r#"{ "key": "PadSouth" }, { "key": "Z" }"#, "true\ntrue\nfalse\nfalse");

    /// Fires when the player types text.
    trigger on_text(
        /// It fires only while this input context is on.
        context: Option<ContextId>,
    ) outputs {
        /// The characters that were typed.
        text: Text,
    } { Signal::Text }
    title "When text is typed"
    aliases "text input, typing"
    example hearing("typed", r#""type": "on_text""#, r#"{ "type": "hi" }, { "steps": 1 }"#, "hi").logging("typed.text");

    /// Fires when the mouse or a finger does something.
    trigger on_pointer(
        /// What the pointer must do. A click is a press and a release on the same object.
        when: PointerEvent,
        /// With `self`, it fires only while the pointer is on this object. The pointer is on the topmost visible
        /// object that has such a trigger.
        on: IsAnywhere,
        /// The button to listen for. A touch counts as the left one.
        button: Button,
        /// It fires only while this input context is on.
        context: Option<ContextId>,
    ) outputs {
        /// Where the pointer is, in game pixels.
        position: Vector,
        /// The object that the pointer is on, or has just left.
        object: Object,
    } { Signal::pointer(when, button) }
    title "When pointer is {when}"
    aliases "click, clicked, mouse, mouse down, mouse up, mouse button, tap, touch, when this \
             sprite clicked, hover, mouse enter, drag, button"
    example hearing(
        "tap",
        r#""type": "on_pointer", "when": "clicked""#,
        r#"{ "click": [110, 90] }, { "click": [500, 500] }"#,
        "Hero at vec(110, 90)",
    ).logging("text(tap.object, ' at ', tap.position)");

    /// Where the pointer is, in game pixels. It is `[-1, -1]` until the pointer has come into the game.
    data pointer_position(world) -> Vector { world.pointer.position.unwrap_or([-1.0; 2]) }
    aliases "mouse position, mouse x, mouse y, cursor, mouse, touch position"
    example watching(r#""type": "pointer_position""#, r#"{ "pointer_move": [40, 60] }, { "steps": 1 }"#, "vec(40, 60)");

    /// Whether a button of the pointer is down.
    data pointer_held(
        world,
        /// The button to ask about. A touch counts as the left one.
        button: Button,
    ) -> bool { world.capture.claims.is_empty() && world.pointer.pressed_on[button as usize].is_some() }
    aliases "mouse down, get mouse button, is mouse button pressed, mouse"
    example watching(r#""type": "pointer_held""#, r#"{ "click": [40, 60] }"#, "true\nfalse");

    /// Fires when a press is cut off and will have no release.
    trigger on_pointer_cancel() { Signal::PointerCancel }
    title "When a press is cut off"
    example hearing(
        "cut",
        r#""type": "on_pointer_cancel""#,
        r#"{ "pointer_down": "Hero" }, { "pointer_cancel": true }, { "steps": 1 }"#,
        "Put it back",
    ).saying("Put it back");

    /// Fires when the mouse wheel is turned.
    trigger on_wheel(
        /// It fires only while this input context is on.
        context: Option<ContextId>,
    ) outputs {
        /// How many notches it has turned, to the right and downward.
        notches: Vector,
    } { Signal::Wheel }
    title "When the wheel turns"
    aliases "scroll, mouse wheel"
    example hearing("turn", r#""type": "on_wheel""#, r#"{ "wheel": [0, -1] }, { "steps": 1 }"#, "-1")
        .logging("turn.notches.y");

    /// Fires when the window loses focus, after the held keys have been released.
    trigger on_focus_lost() { Signal::FocusLost }
    title "When focus is lost"
    aliases "blur, application focus"
    example hearing("away", r#""type": "on_focus_lost""#, r#"{ "focus": false }, { "steps": 1 }"#, "Paused")
        .saying("Paused");

    /// Gives one object all keys, text and pointer input, until it is destroyed or gives them back.
    action capture_input(
        world,
        /// True takes the player's input, and false gives it back.
        active: bool = true,
        /// The object that alone hears the player's input.
        target: Target,
    ) {
        world.budget.spend(world.capture.claims.len() as u64 / 4)?;
        world.capture.claims.retain(|&claimant| Some(claimant) != target);
        world.capture.claims.extend(target.filter(|_| active));
    }
    aliases "grab focus, modal, set input mode"
    example Example::flow(
        r#""make": { "type": "create_object", "object": "Coin", "next": "take" }
        "take": { "type": "capture_input", "target": { "from": "make" }, "next": "say" }
        "jump": { "type": "on_key", "key": "Space", "next": "never" }
        "never": { "type": "log", "value": "Jump" }"#,
        "Muted",
    ).saying("Muted").played(r#"{ "key": "Space" }"#);

    /// Turns an input context on or off, starting with the player's next input.
    action set_context(
        world,
        /// One of `contexts` in game.json.
        context: ContextId,
        /// True turns it on, and false turns it off.
        active: bool = true,
    ) { world.contexts = world.contexts & !(1 << context.index()) | u64::from(active) << context.index() }
    title "Set context {context} to {active}"
    aliases "input mapping context, action map, enable input, disable input"
    example Example::graph(
        r#""close": { "type": "on_key", "key": "Escape", "context": "Menu", "next": "leave" }
        "leave": { "type": "set_context", "context": "Menu", "active": false, "next": "say" }"#,
        "Closed",
    ).saying("Closed").declaring(CONTEXTS).played(r#"{ "key": "Escape" }, { "key": "Escape" }"#);

    /// Whether an input context is on.
    data context_active(
        world,
        /// One of `contexts` in game.json.
        context: ContextId,
    ) -> bool { world.contexts >> context.index() & 1 == 1 }
    example Example::expression("context_active('Menu')", "true").declaring(CONTEXTS);
}
