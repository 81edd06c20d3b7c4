//! The driver as git runs it, set up as the manual says.

use std::process::Command;

use crate::common::{BINARY, Ran, Scratch, repository};

const FALL: &str = "My Game/components/fall.json";

/// Runs a line of the shell in the game's folder, with a home of its own and wireplay on the path.
fn shell(scratch: &Scratch, line: &str) -> Ran {
    let binaries = std::path::Path::new(BINARY).parent().unwrap().display();
    Ran::of(
        Command::new("sh")
            .args(["-ec", line])
            .current_dir(scratch.path("My Game"))
            .env_clear()
            .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()))
            .env("HOME", scratch.path(""))
            .env("GIT_CONFIG_NOSYSTEM", "1"),
    )
}

#[cfg(unix)]
#[test]
fn git_merges_two_branches_of_a_new_game() {
    let scratch = Scratch::new();
    scratch.run(&["new", "My Game"]).exits(0);
    let manual = std::fs::read_to_string(repository().join("docs/guides/merging.md")).unwrap();
    let config = manual.lines().find(|line| line.starts_with("git config")).unwrap();
    assert!(scratch.read("My Game/.gitattributes").contains(config));
    let git = |line: &str| shell(&scratch, line);
    git(config).exits(0);
    git("git init -q; git config user.name Test; git config user.email test@example.com").exits(0);
    git("git add .; git commit -qm Start; git branch -M main; git branch other").exits(0);
    let commit = |branch: &str, old: &str, new: &str| {
        git(&format!("git checkout -q {branch}")).exits(0);
        scratch.edit(FALL, old, new);
        git("git commit -qam Edit").exits(0);
    };

    let last = r#""destroy_object" }"#;
    for (branch, id) in [("other", "b"), ("main", "a")] {
        let flow = format!(
            "{last},\n    \"{id}\": {{ \"type\": \"on_start\", \"next\": \"{id}2\" }},\n    \
             \"{id}2\": {{ \"type\": \"log\", \"value\": \"from {branch}\" }}"
        );
        commit(branch, last, &flow);
    }
    git("git merge -q --no-edit other").exits(0);
    git("wireplay run . --headless --steps 2").exits(0).says("from main\nfrom other");

    commit("other", "615", "600");
    commit("main", "615", "630");
    git("git merge other")
        .exits(1)
        .says("components/fall.json:28: both sides changed `nodes.ifMissed.b`");
    git("wireplay check .").exits(2).says("unresolved merge conflict");
    scratch.write(FALL, super::resolved(&scratch.read(FALL), 1));
    git("wireplay check .").exits(0);
}
