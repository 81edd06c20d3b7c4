//! The real window under Xvfb, and the web export in Chromium. They are ignored unless asked for.

mod browser;
#[path = "../common/mod.rs"]
mod common;
mod window;
