//! Ids, types, values, arithmetic and diagnostics: what every other module stands on.
//!
//! It never knows what a game, a graph or a node is.

pub mod arithmetic;
mod cells;
mod color;
mod decoded;
mod deque;
mod diagnostic;
mod fault;
mod flipbook;
mod ids;
mod items;
mod key;
mod limits;
mod list;
mod map;
pub mod parallel;
mod parts;
mod picture;
mod report;
mod room;
mod sections;
mod shared;
mod source;
mod structure;
mod symbol;
mod symbol_index;
mod text;
pub mod tiles;
mod type_names;
mod types;
mod value;
pub mod vectors;
pub mod words;

pub use cells::{DIRECTIONS, Datum, GridCell, GridCopy, element_numbered};
pub use color::Color;
pub use decoded::InUse;
pub use diagnostic::{Diagnostic, Diagnostics, Lint, Place};
pub(crate) use fault::fail;
pub use fault::{Fault, Outcome};
pub use flipbook::{Flipbook, Tag};
pub use ids::*;
pub use key::{Device, Key};
pub use limits::{Budget, Limits};
pub use list::List;
pub use map::Map;
pub use picture::{Picture, Region, Sprite};
pub use report::{Problem, Report};
pub use room::Room;
pub(crate) use sections::sections;
pub use shared::{Counted, Shared};
pub use source::{FileId, Sources, Span};
pub use structure::{Record, Structure, StructureField};
pub use symbol::{Namespace, Symbol, SymbolKind};
pub use symbol_index::{Access, Ambiguity, Spelling, SymbolIndex, Use};
pub use text::Text;
pub use type_names::TypeMistake;
pub use types::{Bank, Fit, Literal, Scalar, Type};
pub use value::Value;

/// The web player shows no warnings, keeps no trace and has no tools, so it leaves out their code.
pub const IS_WEB_PLAYER: bool = cfg!(all(target_arch = "wasm32", feature = "window"));

/// Steps in one second of game time.
pub const STEPS_PER_SECOND: u32 = 60;
