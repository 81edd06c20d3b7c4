//! The real window under Xvfb, the web export in Chromium, and the language server in Neovim. They
//! are ignored unless asked for.

mod browser;
#[path = "../common/mod.rs"]
mod common;
mod neovim;
mod window;
