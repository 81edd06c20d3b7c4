//! Follows the tutorial step by step.

use std::fs;
use std::process::Command;

use crate::common::{Ran, Scratch, repository};

/// Each block of code: the last thing in backticks before it that is a path in the game, its language and its lines.
fn blocks<'a>(page: &'a str) -> Vec<(&'a str, &'a str, &'a str)> {
    let parts: Vec<&str> = page.split("```").collect();
    let block = |pair: &[&'a str; 2]| {
        let path =
            pair[0].rsplit('`').find(|code| code.starts_with("my-game/")).unwrap_or_default();
        let (language, code) = pair[1].split_once('\n').unwrap();
        (path, language, code)
    };
    parts.as_chunks().0.iter().map(block).collect()
}

/// What would open a window is run without one.
fn run(scratch: &Scratch, line: &str) -> Ran {
    match line.split(' ').collect::<Vec<_>>()[..] {
        ["wireplay", game @ "my-game"] => scratch.run(&[game, "--headless", "--steps", "60"]),
        ["wireplay", "edit", game] => {
            scratch.run(&["draw", game, "Keep Best", "--out", "graph.svg"])
        }
        ["wireplay", ref arguments @ ..] => scratch.run(arguments),
        [program] => {
            Ran::of(Command::new(scratch.path(program)).args(["--headless", "--steps", "60"]))
        }
        _ => panic!("cannot run `{line}`"),
    }
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_step_does_what_the_tutorial_says() {
    let page = fs::read_to_string(repository().join("docs/guides/tutorial.md")).unwrap();
    let (scratch, blocks) = (Scratch::new(), blocks(&page));
    for (position, &(path, language, code)) in blocks.iter().enumerate() {
        match language {
            "json" => scratch.write(path, code),
            "diff" => {
                for change in code.split("\n\n") {
                    let side = |sign| {
                        Vec::from_iter(change.lines().filter_map(|line| line.strip_prefix(sign)))
                            .join("\n")
                    };
                    scratch.edit(path, &side('-'), &side('+'));
                }
            }
            "sh" => {
                let shown = blocks
                    .get(position + 1)
                    .filter(|next| next.1 == "text")
                    .map_or("", |next| next.2);
                let (last, earlier) =
                    code.trim().rsplit_once('\n').map_or((code.trim(), ""), |(a, b)| (b, a));
                earlier.lines().for_each(|line| _ = run(&scratch, line).exits(0));
                let status =
                    if shown.starts_with("error") { 2 } else { shown.contains("FAILED").into() };
                let ran = run(&scratch, last).exits(status);
                let said = words(&(ran.stdout + &ran.stderr));
                shown.lines().for_each(|line| {
                    assert!(said.contains(&words(line)), "`{line}` is not in {said}")
                });
            }
            _ => assert_eq!(language, "text"),
        }
    }
    assert!(scratch.read("my-game/tests/best.trace").contains("$best 1 -> 2"));
    assert!(scratch.path("sparks").is_file());
}
