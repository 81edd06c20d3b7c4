//! Scripts. The doc comments here are the help that a text editor shows.

mod entries;
mod named_input;

pub use named_input::InputEntry;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{CellEntry, Json, Named, Spanned, Version};
use crate::base::{Datum, Key, Lint};

/// A wireplay script: inputs and checks that play a game.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScriptFile {
    /// The JSON Schema that a text editor checks this file with.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    #[serde(rename = "format")]
    pub _format: Version,
    /// What the script shows.
    #[serde(rename = "about")]
    pub _about: Option<String>,
    /// Warnings that are meant, anywhere in this script.
    #[serde(default)]
    pub allow: Vec<Lint>,
    /// The seed of the game's random numbers; 0 if left out.
    pub seed: Option<u64>,
    /// What the script's trace shows, in `wireplay test` and with `--trace`.
    pub trace: Option<TraceEntry>,
    /// The saved values that the game starts with, by name: each as its file holds it, or as
    /// `{ "file": PATH }` to read it from such a file.
    #[serde(default)]
    pub saves: Named<Spanned<Json>>,
    /// Expressions that must be true after every step.
    #[serde(default)]
    pub always: Vec<Spanned<String>>,
    /// The commands, in order.
    #[serde(default)]
    pub script: Vec<Spanned<CommandEntry>>,
}

/// What a trace shows. The calls and events that led to a line are always shown with it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TraceEntry {
    /// How much to show; `nodes` if left out. The snapshot of a recording that has no `trace` at all is a `summary`.
    pub level: Option<TraceLevel>,
    /// Only what runs on the placements with these names, or on objects of these kinds.
    #[serde(default)]
    pub objects: Vec<Spanned<String>>,
    /// Only what runs in the components and functions with these names.
    #[serde(default)]
    pub graphs: Vec<Spanned<String>>,
    /// The visits of these elements. With neither this nor `cells`, visits are left out.
    #[serde(default)]
    pub elements: Vec<Spanned<String>>,
    /// The visits that start at these cells, each `[x, y]`.
    #[serde(default)]
    pub cells: Vec<Spanned<[u64; 2]>>,
    /// Only these steps: `"7"`, `"7..20"` with both ends, `"7.."` or `"..20"`.
    pub steps: Option<Spanned<String>>,
}

/// One command of a script.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandEntry {
    /// A remark for whoever reads the script.
    pub note: Option<String>,
    /// Runs this many steps.
    pub steps: Option<u64>,
    /// In a recording: these steps have just run, such as `"61..120"`, and the game must have done the same in them as it did then.
    pub recorded: Option<Spanned<String>>,
    /// With `recorded`: what changed in those steps.
    pub changes: Option<Spanned<Named<String>>>,
    /// With `recorded`: the checksums of what changed in each step. Older recordings have them with `steps`.
    pub checksums: Option<Spanned<String>>,
    /// Presses a key, steps, releases it and steps again.
    pub key: Option<KeyName>,
    /// Presses a key at the next step.
    pub key_down: Option<KeyName>,
    /// Releases a key at the next step.
    pub key_up: Option<KeyName>,
    /// Tilts this stick of a gamepad at the next step, and leaves it there.
    pub stick: Option<Side>,
    /// Pulls this trigger of a gamepad at the next step, and leaves it there.
    pub trigger: Option<Side>,
    /// With `stick`: `[right, down]`, each from -1 to 1. With `trigger`: a number from 0 to 1.
    pub to: Option<Spanned<Json>>,
    /// At the next step, the game learns that the player has made it fill the screen, or stop doing so.
    pub fullscreen: Option<bool>,
    /// Types this text at the next step.
    #[serde(rename = "type")]
    pub typed: Option<String>,
    /// Presses the pointer, steps, releases it and steps again.
    pub click: Option<PointerPosition>,
    /// Presses the pointer at the next step.
    pub pointer_down: Option<PointerPosition>,
    /// Releases the pointer at the next step.
    pub pointer_up: Option<PointerPosition>,
    /// Moves the pointer at the next step.
    pub pointer_move: Option<PointerPosition>,
    /// With `click`, `pointer_down` or `pointer_up`: which button; the left one if left out.
    pub button: Option<Spanned<Button>>,
    /// Turns the wheel at the next step, by `[right, down]` notches.
    pub wheel: Option<[f64; 2]>,
    /// Cuts a press of the pointer off at the next step, as a system gesture cuts off a touch. `false` does not.
    pub pointer_cancel: Option<bool>,
    /// With `false`, the window loses focus at the next step. A game is not told when it comes back, with `true`.
    pub focus: Option<bool>,
    /// Gives the game this file at the next step, as its chooser or a drop would. The path starts
    /// from the script's folder.
    pub picture: Option<Spanned<String>>,
    /// At the next step, the game hears that the chosen file is no picture, for this reason.
    pub picture_failed: Option<String>,
    /// At the next step, the game takes up these saved values as if another window had saved them.
    /// They are written as in `saves`.
    pub save_changed: Option<Named<Spanned<Json>>>,
    /// At the next step, the game hears that the save with this name could not be written.
    pub save_failed: Option<String>,
    /// Steps until this expression is true, testing before each step.
    pub until: Option<Spanned<String>>,
    /// Prints the value of this expression.
    pub print: Option<Spanned<String>>,
    /// Fills cells of the grid at once, from rows of characters.
    pub set_cells: Option<Spanned<CellsEntry>>,
    /// Prints this of every cell: a line of numbers for each row.
    pub print_cells: Option<Spanned<Datum>>,
    /// With `print_cells`: only the cells of this rectangle, `[x, y, width, height]`.
    pub area: Option<Spanned<[u64; 4]>>,
    /// In `wireplay test`, compares the picture with the one of this name beside the script.
    pub screenshot: Option<Spanned<String>>,
    /// Starts the trace, or stops it with `false`. If the first such command starts it, nothing before that is traced.
    pub trace: Option<bool>,

    /// Sets this variable.
    pub set: Option<Spanned<Json>>,
    /// With `set`: a literal, or `{ "expr": … }`.
    pub value: Option<Spanned<Json>>,
    /// Sends this event at once.
    pub send: Option<Spanned<String>>,
    /// With `send`: the placement that hears it; every object if left out.
    pub target: Option<Spanned<Json>>,
    /// Runs the Function with this name, and steps while it waits.
    pub call: Option<Spanned<String>>,
    /// With `send`: the event's values. With `call`: the Function's inputs.
    pub args: Option<Spanned<Named<Spanned<Json>>>>,
    /// With `call`: the placement that is the Function's `self`.
    pub on: Option<Spanned<Json>>,
    /// With `until` or `call`: the most steps to wait. For a `call` it is 36,000 if left out.
    pub within: Option<Spanned<u64>>,
    /// Stops the script, and fails, unless this expression is true. With `call`, it can name the Function's outputs.
    pub expect: Option<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CellsEntry {
    /// The cell that the first row starts at, `[x, y]`; the top left if left out.
    pub at: Option<[u64; 2]>,
    /// The cell that each character stands for.
    pub legend: Named<CellEntry>,
    /// The rows from the top, with a character for each cell.
    pub rows: Vec<Spanned<String>>,
}

impl CommandEntry {
    /// The keys that name a command, and whether the entry has each.
    pub fn verbs(&self) -> [(&'static str, bool); 30] {
        [
            ("steps", self.steps.is_some()),
            ("recorded", self.recorded.is_some()),
            ("key", self.key.is_some()),
            ("key_down", self.key_down.is_some()),
            ("key_up", self.key_up.is_some()),
            ("stick", self.stick.is_some()),
            ("trigger", self.trigger.is_some()),
            ("fullscreen", self.fullscreen.is_some()),
            ("type", self.typed.is_some()),
            ("click", self.click.is_some()),
            ("pointer_down", self.pointer_down.is_some()),
            ("pointer_up", self.pointer_up.is_some()),
            ("pointer_move", self.pointer_move.is_some()),
            ("wheel", self.wheel.is_some()),
            ("pointer_cancel", self.pointer_cancel.is_some()),
            ("focus", self.focus.is_some()),
            ("picture", self.picture.is_some()),
            ("picture_failed", self.picture_failed.is_some()),
            ("save_changed", self.save_changed.is_some()),
            ("save_failed", self.save_failed.is_some()),
            ("until", self.until.is_some()),
            ("expect", self.expect.is_some() && self.call.is_none()),
            ("print", self.print.is_some()),
            ("set_cells", self.set_cells.is_some()),
            ("print_cells", self.print_cells.is_some()),
            ("screenshot", self.screenshot.is_some()),
            ("trace", self.trace.is_some()),
            ("set", self.set.is_some()),
            ("send", self.send.is_some()),
            ("call", self.call.is_some()),
        ]
    }
}

/// A key: `A`, `1`, `Space`, `Enter`, `Escape`, `Left`, `PadSouth`, `PointerLeft`, …, in any letter case.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct KeyName(pub Spanned<String>);

/// `[x, y]` in game pixels, or the name of a placement.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct PointerPosition(pub Spanned<Json>);

/// A button of the pointer. A touch is the left button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Button {
    /// The main button.
    #[default]
    Left,
    /// The second button.
    Right,
    /// The wheel, pressed.
    Middle,
}

impl Button {
    pub(crate) const ALL: [Button; 3] = [Button::Left, Button::Right, Button::Middle];
    pub(crate) const NAMES: [&str; 3] = ["left", "right", "middle"];

    pub(crate) fn key(self) -> Key {
        Key::of_pointer(self as usize)
    }
}

/// One of a gamepad's two sticks, or of its two triggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

impl Side {
    pub(crate) const ALL: [Side; 2] = [Side::Left, Side::Right];

    pub(crate) fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }

    pub(crate) fn trigger(self) -> Key {
        Key::of_pad(6 + self as usize)
    }

    /// Its stick's left, right, up and down.
    pub(crate) fn directions(self) -> [Key; 4] {
        [16, 17, 18, 19].map(|position| Key::of_pad(position + 4 * self as usize))
    }
}

/// How much a trace shows. From `events` on, each level shows all that those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TraceLevel {
    /// For each stretch of the play, how often each event was sent, and what became of the game's variables.
    Summary,
    /// Inputs, timers and events, who hears them, logged lines and errors.
    Events,
    /// Also every variable and table cell that changes.
    Changes,
    /// Also every flow node that runs, and calls by function name.
    #[default]
    Nodes,
    /// Also the value of every data node.
    Values,
}

impl TraceLevel {
    pub(crate) const ALL: [TraceLevel; 5] =
        [Self::Summary, Self::Events, Self::Changes, Self::Nodes, Self::Values];

    pub(crate) fn name(self) -> &'static str {
        ["summary", "events", "changes", "nodes", "values"][self as usize]
    }
}
