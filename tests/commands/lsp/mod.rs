//! `wireplay lsp`, driven over its real protocol.

mod client;
mod completion;
mod diagnostics;
mod editing;
mod editor;
mod navigation;
mod protocol;
mod typing;
