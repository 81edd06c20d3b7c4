//! Encodings, line endings, and files that are not JSON.

use super::*;

fn sides() -> [String; 3] {
    let (one, other) = (("1.0", "2"), (": 6", ": \"é🎲\""));
    [&[one][..], &[other], &[one, other]].map(|edits| edited(GRAPH, edits))
}

#[test]
fn a_change_of_line_endings_or_encoding_on_one_side_is_kept() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let [one, other, both] = sides();
    for saved in ways {
        assert_eq!(run([GRAPH.into(), saved(&one), other.clone().into()], &[]).0, saved(&both));
        assert_eq!(run([GRAPH.into(), other.clone().into(), saved(&one)], &[]).0, saved(&both));
        assert_eq!(run([GRAPH, &one, &other].map(saved), &[]).0, saved(&both));
    }
    let conflict = [GRAPH, &one, &GRAPH.replace("1.0", "3")];
    assert_eq!(run(conflict.map(ways[0]), &[]).0, ways[0](&merged(conflict, 1)));
}

#[test]
fn a_file_on_one_line_stays_so_unless_it_has_a_conflict() {
    let [one, other, both] = sides().map(|text| json(&text).to_string());
    let base = json(GRAPH).to_string();
    assert_merges(&base, [&one, &other], &both);
    assert_conflicts(&base, &[("1.0", "2")], &[("1.0", "3")], &[["\"min\":2,", "\"min\":3,"]]);
}

#[test]
fn a_side_that_is_not_json_merges_by_lines() {
    assert_keeps_both(GRAPH, &[("\"format\": 1,", "\"format\": ,")], &[(": 6", ": 8")]);
    let (bytes, ran) = run(["a\nb\nc", "a\nsame\nours", "a\nsame\ntheirs"], &[]);
    ran.exits(1).says("ours was merged by lines").says("ours:3: both sides changed these lines");
    assert_eq!(bytes, b"a\nsame\n<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs\n");

    let files: [&[u8]; 3] = [b"caf\xE9\n-\n1\n", b"caf\xE9s\n-\n1\n", b"caf\xE9\n-\n\xA32\n"];
    assert_eq!(run(files, &[]).0, b"caf\xE9s\n-\n\xA32\n");
}

#[test]
fn repeated_keys_and_deep_nesting_lose_nothing() {
    assert_keeps_both(r#"{ "a": 1, "a": 2, "b": 3 }"#, &[("1", "4")], &[("2", "5")]);
    for depth in [62, 5000] {
        let deep = format!(
            "{}{{\n\"a\": 1,\n\"b\": 2,\n\"c\": 3\n}}{}",
            "[".repeat(depth),
            "]".repeat(depth)
        );
        assert_keeps_both(&deep, &[("1", "4")], &[("3", "5")]);
    }
}

#[test]
fn what_cannot_be_merged_is_refused_and_left() {
    let (bytes, ran) = run([&b"\0a"[..], b"\0b", b"\0c"], &[]);
    ran.exits(2).says("is not text").says("without their changes");
    assert_eq!(bytes, b"\0b");
    run(["{}", "{}", &" ".repeat((32 << 20) + 1)], &[]).1.exits(2).says("larger than 32 MB");
    run(["{}"; 3], &["--marker-size=0"]).1.exits(2);
    Scratch::new().run(&["merge", "a", "b", "c"]).exits(2).says("cannot read a");
}
