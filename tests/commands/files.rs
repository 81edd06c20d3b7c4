//! A game's files are read as editors save them.

use crate::common::Scratch;
use serde_json::json;

const GRAPH: &str = r#"{
  "format": 1,
  "component": "Main",
  "nodes": {
    "start": { "type": "on_start", "next": "say" },
    "say": { "type": "log", "value": "é “a”, // b, ]" }
  }
}
"#;
const PRINTED: &str = "é “a”, // b, ]\n";

fn with_graph(graph: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::with_game(json!({}), json!({}));
    scratch.write("game/components/main.json", graph);
    scratch
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The same text in each form that an editor may give it, with every token on its own line still.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace("  ", "\t").into(),
        text.replace('\n', " // it's \"so\" {\n").into(),
        text.replace("1,", "/* é ] */ 1 /**/,").into(),
        text.replace(" }", ", }").replace("\n}", ", /* last */\n}").replace(" , }", "}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}

#[test]
fn every_form_of_a_file_runs_alike() {
    let reordered = r#"{"nodes":{"say":{"value":"é “a”, // b, ]","type":"log"},
        "start":{"next":"say","type":"on_start"}},"component":"Main","format":1.0}"#;
    for file in forms(GRAPH).into_iter().chain([reordered.into()]) {
        let ran = with_graph(&file).run(&["game", "--headless"]);
        assert_eq!(
            (&*ran.stdout, &*ran.stderr),
            (PRINTED, ""),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn an_error_is_on_the_same_line_in_every_form() {
    for file in forms(&GRAPH.replace("log", "lgo")) {
        with_graph(file).run(&["check", "game"]).exits(2).says("main.json:6:").says("`log`");
    }
}

#[test]
fn litter_is_ignored() {
    let scratch = with_graph(GRAPH);
    for folder in ["components", "functions", "tests"] {
        for name in [
            ".main.json.swp",
            "._main.json",
            "main.json~",
            "#main.json#",
            ".#main.json",
            "main.json.orig",
            ".DS_Store",
            ".old/main.json",
            "__MACOSX/main.json",
            "notes.txt",
        ] {
            scratch.write(&format!("game/{folder}/{name}"), b"\0\x05\x16\x07");
        }
    }
    scratch.run(&["check", "game", "--deny-warnings"]).exits(0).says("0 tests");
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let conflict = "<<<<<<< HEAD\n\"about\": \"a\",\n=======\n>>>>>>> theirs\n  \"nodes\"";
    let mut reports = String::new();
    for (name, file) in [
        ("curly quotes", GRAPH.replace("\"Main\"", "“Main”").into_bytes()),
        ("one curly quote at the end of a line", GRAPH.replace("Main\"", "Main”").into()),
        ("one curly quote inside a line", GRAPH.replace("on_start\"", "on_start”").into()),
        (
            "curly quotes in an expression",
            GRAPH.replace("\"é “a”, // b, ]\"", r#"{ "expr": "‘a’" }"#).into(),
        ),
        ("no-break space", GRAPH.replace(": 1", ":\u{A0}1").into()),
        ("merge conflict", GRAPH.replace("  \"nodes\"", conflict).into()),
        ("newer format", GRAPH.replace("1,", "2, \"future\": [],").into()),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(GRAPH).0.into()),
        ("UTF-16 with no mark", utf16(GRAPH, u16::to_le_bytes)),
        ("endless comment", GRAPH.replace("1,", "1, /*").into()),
        ("empty", Vec::new()),
        ("array", b"[]".into()),
    ] {
        let ran = with_graph(file).run(&["check", "game"]).exits(2).says("\n1 error\n");
        reports += &format!("# {name}\n{}\n", ran.stderr);
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn a_file_that_is_cut_off_anywhere_gives_one_error() {
    let game = with_graph("").read("game/game.json");
    for length in 0..GRAPH.trim_end().len() {
        let mut files = wireplay::Files::new();
        files
            .insert("game.json", &*game)
            .insert("components/main.json", &GRAPH.as_bytes()[..length]);
        let report = wireplay::Game::load(&files).unwrap_err();
        assert!(report.to_string().ends_with("\n1 error"), "{report}");
    }
}
