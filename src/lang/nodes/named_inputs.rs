//! Named inputs, which stand for keys that the player can rebind, and the keys as a list.

use super::characters::new_texts;
use super::examples::{INPUTS, doing, hearing, watching};
use super::input::IsPressed;
use crate::base::{ContextId, Device, Key, Outcome, SymbolKind, Text, Value};
use crate::lang::registry::{ListOf, Name, Signal, choices, key_named, nodes};
use crate::world::{Catalog, World, no_such};

/// Nothing for "held", or else whether it has been pressed.
struct KeyChange;

choices! { KeyChange as Option<bool>: ["held", "pressed", "released"] => [None, Some(true), Some(false)]; }

nodes! {
    /// Fires when a named input is pressed or released.
    trigger on_input(
        /// One of `inputs` in game.json.
        input: Name [naming(SymbolKind::NamedInput)],
        /// A named input is pressed when the first of its keys goes down, and released when the last comes up.
        when: IsPressed,
        /// It fires only while this input context is on.
        context: Option<ContextId>,
    ) { Signal::Input { name: input.clone(), is_pressed: when } }
    title "When {input} is {when}"
    aliases "input action, action, action pressed, get button down, button, gamepad, controller"
    example hearing("jump", r#""type": "on_input", "input": "jump""#, r#"{ "key": "Space" }, { "key": "Z" }"#, "Jump\nJump")
        .saying("Jump").declaring(INPUTS);

    /// Whether a named input is held, or was pressed or released in this step.
    data input_is(
        world,
        /// One of `inputs` in game.json.
        input: Name [naming(SymbolKind::NamedInput)],
        /// `held` asks whether it is down now, and the others whether it changed in this step.
        state: KeyChange,
    ) -> bool { is(world, &input, state)? }
    title "Is {input} {state}?"
    aliases "is action pressed, is action just pressed, get button"
    example watching(r#""type": "input_is", "input": "jump", "state": "released""#, r#"{ "key": "Z" }"#, "false\ntrue")
        .declaring(INPUTS);

    /// -1 while one named input is held, 1 while another is, and 0 for neither or both. A stick or a trigger gives a fraction.
    data input_axis(
        world,
        /// The named input that gives -1.
        negative: Name [naming(SymbolKind::NamedInput)],
        /// The named input that gives 1.
        positive: Name [naming(SymbolKind::NamedInput)],
    ) -> f64 { strength(world, &positive)? - strength(world, &negative)? }
    aliases "get axis, axis, horizontal, vertical, joystick, stick, analog"
    example watching(r#""type": "input_axis", "negative": "left", "positive": "right""#, r#"{ "key": "Left" }"#, "-1\n0")
        .declaring(INPUTS);

    /// How far a named input is down: 0 or 1 for a key, and a fraction for a stick or a trigger.
    data input_strength(
        world,
        /// One of `inputs` in game.json.
        input: Name [naming(SymbolKind::NamedInput)],
    ) -> f64 { strength(world, &input)? }
    aliases "get action strength, analog"
    example watching(r#""type": "input_strength", "input": "jump""#, r#"{ "key": "Z" }"#, "1\n0").declaring(INPUTS);

    /// The names of the keys that a named input is bound to.
    data input_keys(
        world,
        /// One of `inputs` in game.json.
        input: Name [naming(SymbolKind::NamedInput)],
    ) -> ListOf<Text> {
        let keys = world.keyboard.bindings[input_named(&world.catalog, &input)?].clone();
        names(world, keys)?
    }
    example Example::expression("input_keys('jump')", "[Space, Z]").declaring(INPUTS);

    /// Binds a named input to other keys.
    action bind_input(
        world,
        /// One of `inputs` in game.json.
        input: Name [naming(SymbolKind::NamedInput)],
        /// The names of its keys from now on.
        keys: ListOf<Text> [checked(|_, names| keys_named(names).map(drop))],
    ) {
        world.budget.spend(8 * keys.len() as u64)?;
        let input = input_named(&world.catalog, &input)?;
        world.keyboard.bindings[input] = Key::distinct(keys_named(&Value::List(keys))?.into_iter());
    }
    title "Bind {input}"
    aliases "rebind, remap, input map, key binding, controls"
    example Example::flow(
        r#""bind": { "type": "bind_input", "input": "jump", "keys": ["Up"] }
        "jump": { "type": "on_input", "input": "jump", "next": "say" }"#,
        "Jump",
    ).saying("Jump").declaring(INPUTS).played(r#"{ "key": "Space" }, { "key": "Up" }"#);

    /// Binds every named input to the keys that game.json gives it. It costs by the number of named inputs.
    action reset_inputs(world) {
        world.budget.spend(8 * world.keyboard.bindings.len() as u64)?;
        world.keyboard.bindings = world.catalog.inputs.iter().map(|(_, keys)| keys.clone()).collect();
    }
    example Example::flow(
        r#""bind": { "type": "bind_input", "input": "jump", "keys": ["Up"], "next": "reset" }
        "reset": { "type": "reset_inputs", "next": "say" }"#,
        "[Space, Z]",
    ).logging("input_keys('jump')").declaring(INPUTS);

    /// Saves the keys that named inputs are bound to now, and later plays start with them.
    /// It costs by the number of named inputs.
    action save_inputs(world) { world.save_bindings()? }
    .effect()
    example doing("keep", r#""type": "save_inputs""#, "true").logging("has_saved_value('builtin:inputs')").declaring(INPUTS);

    /// The names of the keyboard's keys that are held, or were pressed or released in this step, in the order of those events.
    data keys(
        world,
        /// `held` asks which are down now, and the others which changed in this step.
        state: KeyChange,
    ) -> ListOf<Text> {
        let keyboard = &world.keyboard;
        let mut keys: Vec<Key> = match state {
            None => keyboard.held.iter().map(|held| held.key).filter(|&key| world.is_key_held(key)).collect(),
            Some(change) => Key::distinct(keyboard.key_changes.iter().filter(|it| it.1 == change).map(|it| it.0)),
        };
        keys.retain(|key| key.device() == Device::Keyboard);
        names(world, keys)?
    }
    example watching(r#""type": "keys", "state": "pressed""#, r#"{ "key": "Q" }"#, "[Q]\n[]");
}

fn input_named(catalog: &Catalog, name: &str) -> Outcome<usize> {
    catalog.inputs.find(name).ok_or_else(|| no_such("named input", name, catalog.inputs.names()))
}

fn keys_named(names: &Value) -> Outcome<Vec<Key>> {
    names.items().filter_map(|name| name.as_text().map(|name| key_named(name))).collect()
}

fn is(world: &World, name: &str, change: Option<bool>) -> Outcome<bool> {
    let input = input_named(&world.catalog, name)?;
    Ok(match change {
        None => world.capture.claims.is_empty() && world.keyboard.keys_down(input) > 0,
        Some(is_pressed) => world.keyboard.input_changes.contains(&(input, is_pressed)),
    })
}

fn strength(world: &World, name: &str) -> Outcome<f64> {
    let input = input_named(&world.catalog, name)?;
    Ok(if world.capture.claims.is_empty() { world.keyboard.strength(input) } else { 0.0 })
}

fn names(world: &mut World, keys: Vec<Key>) -> Outcome<Vec<Text>> {
    new_texts(&mut world.budget, keys.into_iter().map(|key| Key::NAMES[key.number()]))
}
