//! Sounds. A game never learns how they went, so it plays the same with no sound device.

use super::examples::{SOUNDS, doing};
use crate::base::{Outcome, SymbolKind, Text};
use crate::content::sound::{Command, Cue, Sound, Wave};
use crate::lang::registry::{Example, Name, choices, nodes};
use crate::world::{Catalog, Effect, World, no_such};

/// Keeps a runaway loop from queuing millions.
const WORK: u64 = 1000;

choices! { Wave as Wave: Wave::NAMES => Wave::ALL; }

nodes! {
    /// Plays a sound, on top of any that are playing.
    action play_sound(
        world,
        /// One of `sounds` in game.json.
        sound: Name [naming(SymbolKind::Sound)],
        /// From 0, silent, to 1, full volume. It is 1 if left out.
        volume: Option<f64>,
        /// Multiplies its speed: 2 is an octave higher. It is 1 if left out.
        pitch: Option<f64>,
        /// If true, it repeats until it is stopped. A sound that is already looping goes on, and does not restart.
        r#loop: Option<bool>,
    ) {
        let (name, sound) = (Some(sound.clone()), named(&world.catalog, &sound)?.clone());
        let [volume, pitch] = [volume, pitch].map(|it| it.unwrap_or(1.0));
        cue(world, Command::Play { name, sound, volume, pitch, is_looping: r#loop == Some(true) })?;
    }
    .effect()
    title "Play {sound}"
    aliases "audio, music, sfx, play music, play audio, start sound, play one shot, audio source, \
             audio stream player"
    example sounding(r#""type": "play_sound", "sound": "Jump", "volume": 0.5"#);

    /// Plays one note.
    action beep(
        world,
        /// The note's pitch: 440 is the A above middle C.
        hertz: f64,
        /// How long the note lasts.
        seconds: f64,
        /// The shape of the wave, which decides how it sounds.
        wave: Wave,
        /// From 0, silent, to 1, full volume. It is 1 if left out.
        volume: Option<f64>,
    ) {
        let (sound, volume) = (Sound::Notes { wave, notes: [[hertz, seconds]].into() }, volume.unwrap_or(1.0));
        cue(world, Command::Play { name: None, sound, volume, pitch: 1.0, is_looping: false })?;
    }
    .effect()
    .doubting(|inputs| (inputs[0]? <= 0.0).then_some([
        "a `beep` of 0 hertz or less is silent",
        "give it a pitch, such as 440",
    ]))
    title "Beep at {hertz} Hz"
    aliases "tone, play note, synth"
    example sounding(r#""type": "beep", "hertz": 440, "seconds": 0.1"#);

    /// Stops a sound.
    action stop_sound(
        world,
        /// One of `sounds` in game.json. If left out, all sounds stop.
        sound: Option<Name> [naming(SymbolKind::Sound)],
    ) {
        let name = known(&world.catalog, sound.as_ref())?;
        cue(world, Command::Stop(name))?;
    }
    .effect()
    title "Stop {sound}"
    aliases "stop music, stop audio, stop all sounds, silence"
    example sounding(r#""type": "stop_sound", "sound": "Jump""#);

    /// Sets how loud a sound is, now and whenever it plays.
    action set_volume(
        world,
        /// From 0, silent, to 1, full volume.
        volume: f64,
        /// One of `sounds` in game.json. If left out, it sets the volume of the whole game.
        sound: Option<Name> [naming(SymbolKind::Sound)],
    ) {
        let name = known(&world.catalog, sound.as_ref())?;
        cue(world, Command::SetVolume(name, volume))?;
    }
    .effect()
    title "Set volume to {volume}"
    aliases "mute, loudness, gain"
    example sounding(r#""type": "set_volume", "volume": 0"#);
}

fn named<'a>(catalog: &'a Catalog, name: &str) -> Outcome<&'a Sound> {
    catalog.sounds.get(name).ok_or_else(|| no_such("sound", name, catalog.sounds.names()))
}

fn known(catalog: &Catalog, name: Option<&Text>) -> Outcome<Option<Text>> {
    name.map(|name| named(catalog, name).map(|_| name.clone())).transpose()
}

fn cue(world: &mut World, command: Command) -> Outcome {
    world.budget.spend(WORK).map(|()| world.effects.push(Effect::Sound(Cue(command))))
}

fn sounding(keys: &str) -> Example {
    doing("sound", keys, "The flow goes on at once")
        .saying("The flow goes on at once")
        .declaring(SOUNDS)
}
