//! Sounds. A game never learns how they went, so it plays the same with no sound device.

use super::declarations::SOUNDS;
use crate::base::{Outcome, SymbolKind, Text, Type, Value};
use crate::content::sound::{Command, Cue, Sound, Wave};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{self, Call, Example, Node, Port};
use crate::world::{Catalog, Effect, no_such};

/// Keeps a runaway loop from queuing millions.
const WORK: u64 = 1000;

fn sounding(name: &'static str, help: &'static str, run: registry::Native, keys: &str) -> Node {
    let nodes = format!(
        r#""sound": {{ "type": "{name}", {keys}, "next": "say" }}
        "say": {{ "type": "log", "value": "The flow goes on at once" }}"#
    );
    Node::action(name, help, Native(run))
        .effect()
        .example(Example::flow(&nodes, "The flow goes on at once").declaring(SOUNDS))
}

pub fn nodes() -> Vec<Node> {
    let sound = |help| Port::data("sound", Type::Text, help).naming(SymbolKind::Sound);
    let volume = || {
        Port::data("volume", Type::Number, "From 0, silent, to 1, as it is. It is 1 if left out.")
            .optional()
    };
    vec![
        sounding(
            "play_sound",
            "Plays a sound, over any that are playing.",
            play_sound,
            r#""sound": "Jump", "volume": 0.5"#,
        )
        .input(sound("One of `sounds` in game.json."))
        .input(volume())
        .input(
            Port::data(
                "pitch",
                Type::Number,
                "Multiplies its speed: 2 is an octave higher. It is 1 if left out.",
            )
            .optional(),
        )
        .input(
            Port::data(
                "loop",
                Type::Boolean,
                "If true, it plays until it is stopped. One that is looping already goes on.",
            )
            .optional(),
        ),
        sounding("beep", "Plays one note.", beep, r#""hertz": 440, "seconds": 0.1"#)
            .input(Port::data("hertz", Type::Number, "Its pitch."))
            .input(Port::data("seconds", Type::Number, "Its length."))
            .input(Port::choice("wave", &Wave::NAMES, "What it sounds like."))
            .input(volume())
            .doubting(|inputs| {
                (inputs[0]? <= 0.0).then_some([
                    "a `beep` of 0 hertz or less is silent",
                    "give it a pitch, such as 440",
                ])
            }),
        sounding("stop_sound", "Stops a sound.", stop_sound, r#""sound": "Jump""#)
            .input(sound("The sound; all, if left out.").optional()),
        sounding(
            "set_volume",
            "Sets how loud a sound is, now and whenever it plays.",
            set_volume,
            r#""volume": 0"#,
        )
        .input(Port::data("volume", Type::Number, "From 0, silent, to 1, as it is."))
        .input(sound("The sound; the whole game, if left out.").optional()),
    ]
}

fn named(catalog: &Catalog, name: &Value) -> Outcome<Option<(Text, Sound)>> {
    let Some(name) = name.as_text() else { return Ok(None) };
    let sound =
        catalog.sounds.get(name).ok_or_else(|| no_such("sound", name, catalog.sounds.names()))?;
    Ok(Some((name.clone(), sound.clone())))
}

fn cue(call: &mut Call, command: Command) -> Outcome<Value> {
    call.world.budget.spend(WORK)?;
    call.world.effects.push(Effect::Sound(Cue(command)));
    Ok(Value::None)
}

fn or_one(call: &Call, input: usize) -> f64 {
    if call.is_given(input) { call.number(input) } else { 1.0 }
}

fn play_sound(call: &mut Call) -> Outcome<Value> {
    let Some((name, sound)) = named(&call.world.catalog, &call.inputs[0])? else {
        return Ok(Value::None);
    };
    cue(
        call,
        Command::Play {
            name: Some(name),
            sound,
            volume: or_one(call, 1),
            pitch: or_one(call, 2),
            is_looping: call.boolean(3),
        },
    )
}

fn beep(call: &mut Call) -> Outcome<Value> {
    let sound = Sound::Notes {
        wave: Wave::ALL[call.number(2) as usize],
        notes: [[call.number(0), call.number(1)]].into(),
    };
    cue(
        call,
        Command::Play { name: None, sound, volume: or_one(call, 3), pitch: 1.0, is_looping: false },
    )
}

fn stop_sound(call: &mut Call) -> Outcome<Value> {
    let name = named(&call.world.catalog, &call.inputs[0])?.map(|(name, _)| name);
    cue(call, Command::Stop(name))
}

fn set_volume(call: &mut Call) -> Outcome<Value> {
    let name = named(&call.world.catalog, &call.inputs[1])?.map(|(name, _)| name);
    cue(call, Command::SetVolume(name, call.number(0)))
}
