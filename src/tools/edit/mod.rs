//! Changing a game's files by operations that touch only what they mean to.
//!
//! A [`Workspace`] holds the files and their history. An [`Edit`] is carried out on a copy of them,
//! as splices in their text, and the copy is kept only if every edit of its batch succeeds.
//!
//! It never knows how a graph is shown.

mod assets;
mod batch;
mod clip;
mod document;
mod draft;
mod entries;
mod frames;
mod graphs;
mod history;
mod ids;
mod import;
mod nodes;
mod operation;
mod placements;
mod reload;
mod renaming;
mod sheets;
#[cfg(test)]
mod tests;
mod tiles;
mod workspace;

pub use crate::tools::mentions::{Brackets, Slot};
pub use assets::{NewAsset, change_frames, free_characters, remove_tile, with_all_frames};
pub use clip::Clip;
pub use document::{Document, with_whole_numbers};
pub use draft::Draft;
pub use frames::members;
pub use graphs::GraphEntry;
pub use ids::{camel_case, numbered};
pub use import::{FILE_SORTS, Import};
pub use nodes::point;
pub use operation::{Edit, Point};
pub use placements::{List, coalesced, unused_name};
pub use reload::Keep;
pub use sheets::{SheetText, sheet_path};
pub use tiles::{Cell, TileRows};
pub use workspace::Workspace;

use crate::content::format::GAME_FILE;
