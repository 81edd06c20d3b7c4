//! What an explorer can do. Each is a command of a script, so a play is written down as it was made.

use serde_json::{Value as Json, json};

use crate::base::{Key, ObjectId, Text};
use crate::content::format::{Button, Side};
use crate::tools::literals::json_number;
use crate::world::{Catalog, ChosenPicture, Input, World};

const PICTURE_FAILURE: &str = "it is not a picture";

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Steps(u32),
    /// These three take steps of their own.
    Key(Key),
    Click(Spot, Button),
    Type(Text),

    KeyDown(Key),
    KeyUp(Key),
    PointerDown(Spot, Button),
    PointerUp(Spot, Button),
    PointerMove(Spot),
    /// In halves of the whole way.
    Stick(Side, [i8; 2]),
    Trigger(Side, i8),
    Wheel([i8; 2]),
    PointerCancel,
    FocusLost,
    Fullscreen(bool),
    Picture,
    PictureFailed,
    SaveFailed(Text),
}

/// A placement is given by its position among the named ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    Middle(u32),
    /// A pixel, with the placement that was aimed at.
    At([i32; 2], Option<u32>),
}

impl Spot {
    /// As a script finds it: a placement that has been destroyed is nowhere.
    fn position(self, world: &World) -> Option<[f64; 2]> {
        let position = match self {
            Spot::At(pixel, _) => pixel.map(f64::from),
            Spot::Middle(name) => {
                let object = ObjectId::placed(world.catalog.placement_names[name as usize]);
                world.view().position_on_screen(object)?
            }
        };
        position.iter().all(|axis| axis.is_finite()).then_some(position)
    }

    fn json(self, catalog: &Catalog) -> Json {
        match self {
            Spot::At(pixel, _) => json!(pixel),
            Spot::Middle(name) => json!(**catalog.placement_names.name(name as usize)),
        }
    }
}

fn half(halves: i8) -> f64 {
    f64::from(halves) / 2.0
}

impl Command {
    pub fn steps(&self) -> u32 {
        match *self {
            Command::Steps(steps) => steps,
            Command::Key(_) | Command::Click(..) => 2,
            Command::Type(_) => 1,
            _ => 0,
        }
    }

    /// The press that a key or a click begins with.
    pub fn press(&self) -> Option<Command> {
        match *self {
            Command::Key(key) => Some(Command::KeyDown(key)),
            Command::Click(spot, button) => Some(Command::PointerDown(spot, button)),
            _ => None,
        }
    }

    pub fn spot_mut(&mut self) -> Option<&mut Spot> {
        use Command::{Click, PointerDown, PointerMove, PointerUp};
        match self {
            Click(spot, _) | PointerDown(spot, _) | PointerUp(spot, _) | PointerMove(spot) => {
                Some(spot)
            }
            _ => None,
        }
    }

    /// What it queues at once. A key or a click gives its press.
    pub fn input(&self, world: &World, picture: &ChosenPicture) -> Option<Input> {
        Some(match *self {
            Command::Steps(_) => return None,
            Command::Key(key) | Command::KeyDown(key) => Input::KeyDown(key),
            Command::KeyUp(key) => Input::KeyUp(key),
            Command::Click(spot, button) | Command::PointerDown(spot, button) => {
                Input::PointerDown(spot.position(world)?, button)
            }
            Command::PointerUp(spot, button) => Input::PointerUp(spot.position(world)?, button),
            Command::PointerMove(spot) => Input::PointerMove(spot.position(world)?),
            Command::Type(ref text) => Input::Text(text.to_string()),
            Command::Stick(side, tilt) => Input::Stick(side, tilt.map(half)),
            Command::Trigger(side, pull) => Input::Trigger(side, half(pull)),
            Command::Wheel(notches) => Input::Wheel(notches.map(f64::from)),
            Command::PointerCancel => Input::PointerCancel,
            Command::FocusLost => Input::FocusLost,
            Command::Fullscreen(is_on) => Input::Fullscreen(is_on),
            Command::Picture => Input::Picture(picture.clone()),
            Command::PictureFailed => Input::Picture(ChosenPicture::failed(PICTURE_FAILURE.into())),
            Command::SaveFailed(ref name) => Input::save_failed(name),
        })
    }

    /// Its entry in a script. That of `Type` leaves out its step. `picture` is the name of the picture's file.
    pub fn json(&self, catalog: &Catalog, picture: &str) -> Json {
        let pointer = |verb: &str, spot: Spot, button| match button {
            Button::Left => json!({ verb: spot.json(catalog) }),
            _ => json!({ verb: spot.json(catalog), "button": Button::NAMES[button as usize] }),
        };
        let fraction = |halves| json_number(half(halves));
        match *self {
            Command::Steps(steps) => json!({ "steps": steps }),
            Command::Key(key) => json!({ "key": key.to_string() }),
            Command::KeyDown(key) => json!({ "key_down": key.to_string() }),
            Command::KeyUp(key) => json!({ "key_up": key.to_string() }),
            Command::Click(spot, button) => pointer("click", spot, button),
            Command::PointerDown(spot, button) => pointer("pointer_down", spot, button),
            Command::PointerUp(spot, button) => pointer("pointer_up", spot, button),
            Command::PointerMove(spot) => pointer("pointer_move", spot, Button::Left),
            Command::Type(ref text) => json!({ "type": **text }),
            Command::Stick(side, tilt) => json!({ "stick": side.name(), "to": tilt.map(fraction) }),
            Command::Trigger(side, pull) => json!({ "trigger": side.name(), "to": fraction(pull) }),
            Command::Wheel(notches) => json!({ "wheel": notches }),
            Command::PointerCancel => json!({ "pointer_cancel": true }),
            Command::FocusLost => json!({ "focus": false }),
            Command::Fullscreen(is_on) => json!({ "fullscreen": is_on }),
            Command::Picture => json!({ "picture": picture }),
            Command::PictureFailed => json!({ "picture_failed": PICTURE_FAILURE }),
            Command::SaveFailed(ref name) => json!({ "save_failed": **name }),
        }
    }
}

pub fn steps_in(commands: &[Command]) -> u64 {
    commands.iter().map(|command| u64::from(command.steps())).sum()
}

/// The same play, with each run of `Steps` as one command.
pub fn merged(commands: impl IntoIterator<Item = Command>) -> Vec<Command> {
    let mut all = Vec::new();
    for command in commands {
        match (all.last_mut(), command) {
            (_, Command::Steps(0)) => {}
            (Some(Command::Steps(sum)), Command::Steps(steps)) if *sum <= u32::MAX - steps => {
                *sum += steps
            }
            (_, command) => all.push(command),
        }
    }
    all
}
