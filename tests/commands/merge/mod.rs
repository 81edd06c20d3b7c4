//! `wireplay merge`.

mod git;
mod graphs;
mod lists;
mod random;
mod text;

use std::fs;

use serde_json::Value;

use crate::common::{Ran, Scratch};

const GRAPH: &str = r#"{
  "format": 1,
  "component": "Main",
  "nodes": {
    // The start.
    "start": { "type": "on_start", "next": "say" },
    "say": { "type": "log", "value": { "expr": "dice.value" }, "next": "rest" }, // Says.
    "dice": { "type": "random", "min": 1.0, "max": 6 },
    "rest": { "type": "wait", "seconds": 1 }
  }
}
"#;

/// Each is a piece of text that is there once, and what takes its place.
type Edits<'a> = &'a [(&'a str, &'a str)];

#[track_caller]
fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.into(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old:?} should be there once:\n{text}");
        text.replace(old, new)
    })
}

/// What OURS holds afterwards.
fn run(files: [impl AsRef<[u8]>; 3], flags: &[&str]) -> (Vec<u8>, Ran) {
    let (scratch, names) = (Scratch::new(), ["base", "ours", "theirs"]);
    names.iter().zip(files).for_each(|(name, contents)| scratch.write(name, contents));
    let ran = scratch.run(&[&["merge"], &names[..], flags].concat());
    (fs::read(scratch.path("ours")).unwrap(), ran)
}

#[track_caller]
fn merged(files: [&str; 3], status: i32) -> String {
    let (bytes, ran) = run(files, &[]);
    let text = String::from_utf8(bytes).unwrap();
    assert_eq!(ran.status, status, "{text}\n{}", ran.stderr);
    text
}

/// Checks that the merge is clean and is exactly `expected`, in either order.
#[track_caller]
fn assert_merges(base: &str, [one, other]: [&str; 2], expected: &str) {
    assert_eq!(merged([base, one, other], 0), expected);
    assert_eq!(merged([base, other, one], 0), expected);
}

/// The same, where the result is that of making both sides' edits.
#[track_caller]
fn assert_keeps_both(base: &str, one: Edits, other: Edits) {
    let expected = edited(&edited(base, one), other);
    assert_merges(base, [&edited(base, one), &edited(base, other)], &expected);
}

/// The text between conflicts, and the two sides of each.
fn parts(text: &str) -> (Vec<&str>, Vec<[&str; 2]>) {
    let (mut parts, mut sides) = (text.split("<<<<<<< ours\n"), Vec::new());
    let mut between = Vec::from_iter(parts.next());
    for part in parts {
        let (ours, rest) = part.split_once("=======\n").unwrap();
        let (theirs, rest) = rest.split_once(">>>>>>> theirs\n").unwrap();
        sides.push([ours, theirs]);
        between.push(rest);
    }
    (between, sides)
}

/// The text that is left by keeping theirs in the conflicts whose bits are set, and ours in the rest.
fn resolved(text: &str, choices: usize) -> String {
    let (between, sides) = parts(text);
    let kept = sides.iter().enumerate().map(|(at, sides)| sides[choices >> (at % 32) & 1]);
    between.iter().zip(kept.chain([""])).flat_map(|(text, side)| [*text, side]).collect()
}

/// Another parser's reading of JSON, which may have comments but no trailing commas.
#[track_caller]
fn json(text: &str) -> Value {
    let lines = text.lines().map(|line| line.split("//").next().unwrap());
    serde_json::from_str(&Vec::from_iter(lines).join("\n"))
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Checks that the conflicts have just these sides, and that every choice of sides is JSON.
#[track_caller]
fn assert_conflicts(base: &str, ours: Edits, theirs: Edits, expected: &[[&str; 2]]) -> Ran {
    let (bytes, ran) = run([base, &edited(base, ours), &edited(base, theirs)], &[]);
    let text = String::from_utf8(bytes).unwrap();
    let sides = Vec::from_iter(parts(&text).1.iter().map(|sides| sides.map(str::trim)));
    assert_eq!(sides, expected, "{text}");
    (0..1 << sides.len()).for_each(|choices| _ = json(&resolved(&text, choices)));
    ran.exits(1)
}
