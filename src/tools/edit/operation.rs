//! The operations on a game's files.

use serde_json::Value;

use super::{Cell, Clip, Import, Slot};
use crate::base::Symbol;
use crate::base::tiles::Bounds;
use crate::content::format::GraphKind;
use crate::tools::rename::What;

/// A place on the canvas. x grows to the right and y downward. It is written as whole numbers.
pub type Point = [f32; 2];

/// Each `path` is that of a file inside the game's folder.
#[derive(Clone, Debug)]
pub enum Edit {
    /// `at` is the keys from the top of the file, with a number for an array's item. Missing objects
    /// are made, and what is unchanged inside the old value stays as it is written. With no value,
    /// the entry is removed, and so is an optional object that this leaves empty.
    ///
    /// This and `Move` reach the `rows` of a table even if those are in a CSV file.
    Set {
        path: String,
        at: Vec<String>,
        value: Option<Value>,
    },
    /// Gives an array's item or an object's entry the index `to`.
    Move {
        path: String,
        at: Vec<String>,
        to: usize,
    },
    /// Changes the name at `at` in `game.json`, which is a key or else a text, with all uses of its `symbol`.
    /// In a game with errors, it changes only a name that is not `is_used`.
    RenameEntry {
        at: Vec<String>,
        is_key: bool,
        new: String,
        symbol: Option<Symbol>,
        is_used: bool,
    },
    /// An `Item` at the length of its array appends. With no value, the slot is removed, but a mode
    /// or a case stays as `null`.
    SetSlot {
        path: String,
        node: String,
        slot: Slot,
        value: Option<Value>,
    },
    /// Moves nodes and comments.
    Place {
        path: String,
        places: Vec<(String, Point)>,
    },
    /// Nodes and comments, with the wires to them. Expressions that name them stay. A flow that
    /// ran through them is joined up again.
    Delete {
        path: String,
        ids: Vec<String>,
    },
    /// Adds nodes and comments.
    Add {
        path: String,
        clip: Clip,
    },
    /// Puts nodes and comments into the frame with this id, or into none.
    Frame {
        path: String,
        ids: Vec<String>,
        into: Option<String>,
    },
    /// Adds nodes to the graph `to` as they are written in another, with the comments on their lines.
    CopyNodes {
        from: String,
        to: String,
        ids: Vec<String>,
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
    /// Copies a file into `assets/` unless it is in the game already, and adds an entry that names it.
    Import(Import),
    /// Only the rows that this changes are written again.
    Paint {
        tilemap: String,
        cells: Vec<Cell>,
        tile: char,
    },
    /// `bounds` counts from the tilemap's present corner. New cells are empty.
    ResizeTilemap {
        tilemap: String,
        bounds: Bounds,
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
    pub fn set(path: &str, at: &[&str], value: impl Into<Option<Value>>) -> Self {
        let at = at.iter().map(|key| key.to_string()).collect();
        Self::Set { path: path.into(), at, value: value.into() }
    }

    pub fn add_node(path: &str, id: &str, node: Value, at: Point) -> Self {
        Self::Add { path: path.into(), clip: Clip::of_one("nodes", id, node, at) }
    }

    pub fn add_comment(path: &str, id: &str, text: &str, at: Point) -> Self {
        Self::Add { path: path.into(), clip: Clip::of_one("comments", id, text.into(), at) }
    }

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

    pub fn rename(what: What, within: Option<&str>, old: &str, new: &str) -> Self {
        Self::Rename { what, old: old.into(), new: new.into(), within: within.map(Into::into) }
    }
}
