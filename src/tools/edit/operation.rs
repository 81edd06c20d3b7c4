//! The operations on a game's files.

use serde_json::Value;

use super::{Clip, GAME_FILE, Slot};
use crate::content::format::GraphKind;
use crate::tools::rename::What;

/// A place on the canvas. x grows to the right and y downward. It is written as whole numbers.
pub type Point = [f32; 2];

/// Each `path` is that of a file inside the game's folder.
#[derive(Clone, Debug)]
pub enum Edit {
    /// `at` is the keys from the top of the file, with a number for an array's item. Missing objects
    /// are made, and what is unchanged inside the old value stays as it is written.
    Set {
        path: String,
        at: Vec<String>,
        value: Value,
    },
    /// An optional object that this leaves empty goes too.
    Remove {
        path: String,
        at: Vec<String>,
    },
    /// An `Item` at the length of its array appends.
    SetSlot {
        path: String,
        node: String,
        slot: Slot,
        value: Value,
    },
    /// A mode stays, as `null`.
    ClearSlot {
        path: String,
        node: String,
        slot: Slot,
    },
    AddNode {
        path: String,
        id: String,
        node: Value,
        at: Point,
    },
    AddComment {
        path: String,
        id: String,
        text: String,
        at: Point,
    },
    /// Moves nodes and comments.
    Place {
        path: String,
        places: Vec<(String, Point)>,
    },
    /// Nodes and comments, with the wires to them. Expressions that name them stay.
    Delete {
        path: String,
        ids: Vec<String>,
    },
    Paste {
        path: String,
        clip: Clip,
    },
    MakeGraph {
        path: String,
        kind: GraphKind,
        name: String,
    },
    /// Also takes it out of the lists in `game.json`.
    DeleteGraph {
        path: String,
    },
    /// As `wireplay rename` does, and so only in a game that has no errors.
    Rename {
        what: What,
        old: String,
        new: String,
        within: Option<String>,
    },
    /// Works even in a game that has errors.
    RenameNode {
        path: String,
        old: String,
        new: String,
    },
}

impl Edit {
    pub fn rename_graph(kind: GraphKind, old: &str, new: &str) -> Self {
        let what = match kind {
            GraphKind::Component => What::Component,
            GraphKind::Function => What::Function,
            GraphKind::Element => What::Element,
        };
        Self::rename(what, None, old, new)
    }

    pub fn rename_node(path: &str, old: &str, new: &str) -> Self {
        Self::RenameNode { path: path.into(), old: old.into(), new: new.into() }
    }

    /// `path` declares it, and `old` is as an expression has it: `$score`, `self.bonus`,
    /// `@self.goal` or `total`.
    pub fn rename_variable(path: &str, old: &str, new: &str) -> Self {
        Self::rename(What::Variable, Some(path).filter(|path| *path != GAME_FILE), old, new)
    }

    pub fn rename_input(path: &str, old: &str, new: &str) -> Self {
        Self::rename(What::Input, Some(path), old, new)
    }

    pub fn rename_output(path: &str, old: &str, new: &str) -> Self {
        Self::rename(What::Output, Some(path), old, new)
    }

    pub fn rename_event(old: &str, new: &str) -> Self {
        Self::rename(What::Event, None, old, new)
    }

    pub fn rename_event_value(event: &str, old: &str, new: &str) -> Self {
        Self::rename(What::Input, Some(event), old, new)
    }

    fn rename(what: What, within: Option<&str>, old: &str, new: &str) -> Self {
        Self::Rename { what, old: old.into(), new: new.into(), within: within.map(Into::into) }
    }
}
