//! `wireplay lsp` in headless Neovim, set up with the manual's lines.

use std::path::Path;
use std::process::Command;

use crate::common::{BINARY, Ran, Scratch, repository};

#[test]
#[ignore = "it needs Neovim 0.11 or later"]
fn a_game_is_edited_with_the_manuals_setup() {
    let manual = std::fs::read_to_string(repository().join("docs/guides/text-editors.md")).unwrap();
    let (_, setup) = manual.split_once("```lua\n").unwrap();
    let scratch = Scratch::new();
    scratch.write("init.lua", setup.split_once("```").unwrap().0);
    scratch.write("session.lua", include_str!("session.lua"));
    scratch.run(&["new", "My Game"]).exits(0);

    let path = std::env::var_os("PATH").unwrap();
    let path = [Path::new(BINARY).parent().unwrap().into()]
        .into_iter()
        .chain(std::env::split_paths(&path));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", "session.lua"]);
    neovim.current_dir(scratch.path("")).env("PATH", std::env::join_paths(path).unwrap());
    for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        neovim.env(folder, scratch.path("home"));
    }
    Ran::of(&mut neovim).exits(0).says("The session is over.");

    assert!(
        scratch.read("My Game/game.json").contains(r#""variables": { "points": 0, "lives": 3"#)
    );
    scratch.run(&["check", "My Game"]).exits(0);
    scratch.run(&["fmt", "--check", "My Game"]).exits(0);
}
