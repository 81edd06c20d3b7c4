//! The commands, run as users run them, and the manual that describes them.

mod check;
#[path = "../common/mod.rs"]
mod common;
mod draw;
mod explore;
mod files;
mod fmt;
mod import;
mod layers;
mod lsp;
mod manual;
mod merge;
mod mutants;
mod new;
mod nodes;
mod profile;
mod recipes;
mod recordings;
mod rename;
#[path = "../common/riddles.rs"]
mod riddles;
mod run;
mod saves;
mod schema;
mod scripts;
mod shipping;
mod test_command;
mod tutorial;
mod values;
