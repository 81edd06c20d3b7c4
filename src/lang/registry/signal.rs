//! What triggers listen for.

use crate::base::{Key, Text, Value};
use crate::content::format::Button;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Start,
    Step,
    EndStep,
    StateChanged,
    Event(Text),
    Timer(Text),
    Key {
        key: Key,
        is_pressed: bool,
    },
    AnyKey {
        /// Nothing stands for every device.
        device: Option<crate::base::Device>,
        is_pressed: bool,
    },
    KeyRepeat(Key),
    Input {
        name: Text,
        is_pressed: bool,
    },
    Wheel,
    Text,
    Pointer(PointerEvent, Button),
    PointerCancel,
    FocusLost,
    PictureLoaded,
    PictureFailed,
    SaveChanged,
    SaveFailed,
    Enter,
    Exit,
    Blocked,
    Crushed,
    Overlap {
        has_begun: bool,
    },
    Tile,
    Keyframe,
    AnimationEnd,
    /// Brings up to date the properties that follow an expression. No node listens for it.
    Follow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PointerEvent {
    Pressed,
    Released,
    Clicked,
    Moved,
    Entered,
    Left,
}

impl PointerEvent {
    pub const ALL: [PointerEvent; 6] =
        [Self::Pressed, Self::Released, Self::Clicked, Self::Moved, Self::Entered, Self::Left];
    pub const NAMES: [&str; 6] = ["pressed", "released", "clicked", "moved", "entered", "left"];
}

impl Signal {
    /// Moving the pointer is the same signal whichever button a trigger names.
    pub fn pointer(event: PointerEvent, button: Button) -> Self {
        use PointerEvent::{Clicked, Pressed, Released};
        let is_of_a_button = matches!(event, Pressed | Released | Clicked);
        Self::Pointer(event, if is_of_a_button { button } else { Button::Left })
    }

    /// Whether all who listen for it are ever wanted at once.
    pub fn reaches_many(&self) -> bool {
        use Signal::{
            AnimationEnd, Blocked, Crushed, Enter, Exit, Keyframe, Overlap, Start, Timer,
        };
        !matches!(
            self,
            Start
                | Timer(_)
                | Enter
                | Exit
                | Blocked
                | Crushed
                | Overlap { .. }
                | Keyframe
                | AnimationEnd
        )
    }
}

/// The checked parameters of one node. One that was left out, or was wrong, is `none`.
#[derive(Debug, Default)]
pub struct Parameters(pub Vec<(&'static str, Value)>);

impl Parameters {
    pub fn get(&self, name: &str) -> &Value {
        self.0.iter().find(|(known, _)| *known == name).map_or(&Value::None, |(_, value)| value)
    }

    /// The position of a choice, or the id of a name.
    pub fn index(&self, name: &str) -> usize {
        self.get(name).to_scalar() as usize
    }
}
