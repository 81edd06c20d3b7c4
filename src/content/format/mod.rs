//! What a game's files hold, and reading them with every error collected.
//!
//! It never knows which nodes exist, or what a name refers to.

mod compare;
mod encoding;
mod folder;
mod fonts;
mod game;
mod graph;
pub mod json;
pub mod library;
mod media;
mod names;
mod particles;
mod read;
mod script;
pub mod sheet;
mod snapshot;
mod world;

pub use compare::same_logic;
pub use encoding::{Decoded, Encoding, decode as decode_text};
#[cfg(feature = "cli")]
pub use folder::Unprefixed;
#[cfg(test)]
pub use folder::shipped_games;
pub use folder::{Change, Files, Folder, MAX_FILE_BYTES, is_inside, is_litter};
pub use fonts::FontEntry;
pub use game::*;
pub use graph::*;
pub use json::{Json, MAX_WEIGHT, Named, Spanned, parse_json, to_strict_json};
pub use media::*;
pub use names::{LONGEST_NAME, check_length};
pub use particles::{ParticleShape, ParticlesEntry};
#[cfg(feature = "cli")]
pub use read::Room;
pub use read::{
    Documents, is_json, json_paths, read_alone, read_documents, read_file, read_leniently,
    script_paths,
};
pub use script::*;
pub use snapshot::Snapshot;
pub use world::*;

/// The format version that this release reads and writes.
pub const FORMAT: u64 = 1;

/// The `format` key of a file.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Version(#[expect(dead_code, reason = "it is checked before the file is read")] u64);

/// The file that makes a folder a game.
pub const GAME_FILE: &str = "game.json";
/// The one hidden file that wireplay makes, in a new game.
pub const GIT_ATTRIBUTES_FILE: &str = ".gitattributes";
/// Where a game keeps the JSON Schemas that its files link to.
pub const SCHEMA_FOLDER: &str = "schema";
/// The keys of graphs and scripts whose text is an expression.
pub const EXPRESSION_KEYS: [&str; 7] =
    ["expr", "variable", "canvas", "expect", "until", "print", "set"];
/// The keys that are taken for flow outputs in a node of unknown type.
pub const USUAL_FLOWS: [&str; 5] = ["true", "false", "body", "steps", "next"];
