//! `wireplay fmt`.

use std::fs;

use crate::common::{Scratch, repository};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const MAIN: &str = "game/components/main.json";

/// Formats one file, and checks that a second time changes nothing.
#[track_caller]
fn formatted(contents: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new();
    scratch.write("file.json", contents);
    scratch.run(&["fmt", "file.json"]).exits(0);
    scratch.run(&["fmt", "--check", "file.json"]).exits(0);
    scratch.read("file.json")
}

fn node_order(nodes: Value) -> String {
    let text = formatted(json!({ "format": 1, "component": "Main", "nodes": nodes }).to_string());
    let graph: Value = serde_json::from_str(&text).unwrap();
    graph["nodes"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

fn small_game() -> Scratch {
    Scratch::with_game(
        json!({}),
        json!({
            "say": { "value": "hello", "type": "log" },
            "start": { "next": "say", "type": "on_start" }
        }),
    )
}

#[test]
fn a_graph_has_fixed_keys_and_its_declarations_in_the_authors_order() {
    let long = "word ".repeat(24);
    let text = formatted(format!(
        r#"{{"layout":{{"say":[9,9],"in":[0,0]}},"nodes":{{
        "say":{{"note":"n","next":"end","value":{{"expr":"'{long}'"}},"type":"log"}},
        "end":{{"values":{{"z":1.50,"a":"\u00e9\/"}},"type":"return"}},"in":{{"next":"say","type":"flow_in"}}}},
        "locals":{{"n":{{"value":12345678901234567890,"type":"number"}},"m":-0.0}},
        "outputs":{{"z":"number","a":"text"}},"inputs":{{"y":"number","x":"number"}},"function":"F","format":1}}"#
    ));
    let expected = format!(
        r#"{{
  "format": 1,
  "function": "F",
  "inputs": {{ "y": "number", "x": "number" }},
  "outputs": {{ "z": "number", "a": "text" }},
  "locals": {{ "n": {{ "type": "number", "value": 12345678901234567890 }}, "m": -0.0 }},
  "nodes": {{
    "in": {{ "type": "flow_in", "next": "say" }},
    "say": {{
      "type": "log",
      "value": {{ "expr": "'{long}'" }},
      "next": "end",
      "note": "n"
    }},
    "end": {{ "type": "return", "values": {{ "z": 1.50, "a": "\u00e9\/" }} }}
  }},
  "layout": {{
    "in": [0, 0],
    "say": [9, 9]
  }}
}}
"#
    );
    assert_eq!(text, expected);
}

#[test]
fn games_and_scripts_have_a_line_for_each_row_placement_and_command() {
    let game = r#"{"scene":[{"transform":{"text":"a","position":[1,2]},"name":"B","object":"A"}],"objects":{},
        "tables":{"T":{"rows":[{"a":1,"z":2,"name":"r"}],"columns":{"z":"number","a":"number"}}},
        "events":{"e":{"z":"text","a":"text"}},"name":"G","format":1}"#;
    let expected = r#"{
  "format": 1,
  "name": "G",
  "events": { "e": { "z": "text", "a": "text" } },
  "tables": {
    "T": {
      "columns": { "z": "number", "a": "number" },
      "rows": [
        { "name": "r", "z": 2, "a": 1 }
      ]
    }
  },
  "objects": {},
  "scene": [
    { "object": "A", "name": "B", "transform": { "position": [1, 2], "text": "a" } }
  ]
}
"#;
    assert_eq!(formatted(game), expected);

    let script = r#"{"script":[{"note":"n","within":9,"until":"true"},{"value":1,"set":"$a"}],
        "seed":18446744073709551615,"format":1}"#;
    let expected = r#"{
  "format": 1,
  "seed": 18446744073709551615,
  "script": [
    { "until": "true", "within": 9, "note": "n" },
    { "set": "$a", "value": 1 }
  ]
}
"#;
    assert_eq!(formatted(script), expected);
}

#[test]
fn lines_hold_120_characters() {
    let with_text = |length| {
        let node = json!({ "type": "log", "value": "é".repeat(length) });
        formatted(json!({ "format": 1, "nodes": { "a": node, "b": {} } }).to_string())
    };
    assert_eq!(with_text(80).lines().map(|line| line.chars().count()).max(), Some(120));
    assert!(with_text(81).contains("\"a\": {\n"));

    let game = json!({ "format": 1, "variables": { "map": Vec::from_iter(100..200) } });
    let text = formatted(game.to_string());
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), game);
    assert_eq!(text.lines().count(), 12, "{text}");
    assert!(text.lines().all(|line| line.len() <= 120));
}

#[test]
fn nodes_follow_their_flows() {
    let order = node_order(json!({
        "a_loose_end": { "type": "log", "value": 1 },
        "a_spare": { "type": "value", "value": 1 },
        "a_tick": { "type": "on_step", "next": "tail" },
        "after": { "type": "log", "value": { "from": "sum" }, "next": "tail" },
        "join": { "type": "log", "value": 1 },
        "key_a": { "type": "on_key", "key": "A", "mode": "B", "modes": { "B": "m1", "A": "m2" } },
        "key_b": { "type": "on_key", "key": "A", "order": -1 },
        "loose": { "type": "log", "value": 1, "next": "a_loose_end" },
        "m1": { "type": "sequence", "steps": ["s2", "s1"] },
        "m2": { "type": "log", "value": 1 },
        "no": { "type": "log", "value": 1, "next": "join" },
        "part": { "type": "value", "value": 1 },
        "s1": { "type": "log", "value": 1 },
        "s2": { "type": "log", "value": 1 },
        "start": { "type": "on_start", "next": "test" },
        "sum": { "type": "math", "a": { "expr": "part.value * 2" }, "op": "+", "b": 1 },
        "tail": { "type": "log", "value": 1 },
        "test": { "type": "if", "a": { "from": "sum" }, "b": 1, "next": "after", "false": "no", "true": "yes" },
        "yes": { "type": "log", "value": 1, "next": "join" }
    }));
    assert_eq!(
        order,
        "start test sum part yes no join after key_b key_a m2 m1 s2 s1 a_tick tail loose a_loose_end a_spare"
    );
}

#[test]
fn a_graph_with_mistakes_is_still_put_in_order() {
    let order = node_order(json!({
        "a": { "type": "log", "value": { "from": "d" }, "next": "b" },
        "b": { "type": "lgo", "value": { "expr": "1 +" }, "next": "a" },
        "c": { "type": "not", "value": { "from": "d" } },
        "d": { "type": "nto", "value": { "from": "c" } },
        "e": 7,
        "f": { "type": "log", "next": "f", "colour": "missing" },
        "start": { "type": "on_strat", "next": "b" }
    }));
    assert_eq!(order, "start b a d c f e");
}

#[test]
fn a_long_flow_needs_no_deep_stack() {
    let link = |n: u32| (format!("n{n}"), json!({ "type": "log", "next": format!("n{}", n + 1) }));
    let order = node_order(Value::Object((0..10_000).rev().map(link).collect()));
    assert!(order.split(' ').eq((0..10_000).map(|n| format!("n{n}"))));
}

#[test]
fn comments_move_with_what_they_were_beside() {
    let text = formatted(
        r#"// header
{ "nodes": { // opening
        // about say
        "say": { "value": /* inner */ "// text", "type": "log" }, // beside say
        /* about
           start */
        "start": { "type": "on_start", "next": "say" } /* one */, /* two */
        // "old": {}
    },
    "uses": [ /* nothing */ ], /* the name */ "component": "Main", "format": 1, } // end
// footer"#,
    );
    let expected = r#"// header
{
  "format": 1,
  /* the name */
  "component": "Main",
  "uses": [
    /* nothing */
  ],
  "nodes": { // opening
    /* about
           start */
    "start": { "type": "on_start", "next": "say" }, /* one */ /* two */
    // about say
    "say": {
      "type": "log",
      /* inner */
      "value": "// text"
    } // beside say
    // "old": {}
  }
} // end
// footer
"#;
    assert_eq!(text, expected);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let tidy = "{\n  \"format\": 1,\n  /* a\n  b */\n  \"name\": \"Café\" // c\n}\n";
    let messy = "{\r\n\t/* a\r\n  b */\r\n\t\"name\": \"Café\", // c\r\n\t\"format\": 1,\r\n}";
    let utf16: Vec<u8> =
        format!("\u{feff}{messy}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(formatted(messy), tidy);
    assert_eq!(formatted(format!("\u{feff}{tidy}")), tidy);
    assert_eq!(formatted(utf16), tidy);

    let checked_out = tidy.replace('\n', "\r\n");
    assert_eq!(formatted(&checked_out), checked_out);
}

#[test]
fn check_names_files_and_only_changed_files_are_written() {
    let scratch = small_game();
    scratch.write("game/tests/deep/a.json", r#"{"format":1,"script":[]}"#);
    let others = ["game/components/.main.json", "game/tests/a.trace", "game/assets/data.json"];
    others.iter().for_each(|path| scratch.write(path, "{ not ours"));
    let before = scratch.read(MAIN);
    scratch
        .run(&["fmt", "game", "--check"])
        .exits(1)
        .says("main.json")
        .says("a.json")
        .says("3 of 3");
    assert_eq!(scratch.read(MAIN), before);

    scratch.run(&["fmt", "game"]).exits(0).says("main.json");
    let modified = || fs::metadata(scratch.path(MAIN)).unwrap().modified().unwrap();
    let first = modified();
    assert_eq!(scratch.run(&["fmt", "game"]).exits(0).stdout, "");
    assert_eq!(modified(), first);
    assert!(others.iter().all(|path| scratch.read(path) == "{ not ours"));
}

#[test]
fn a_file_that_cannot_be_read_is_reported_and_left() {
    let deep = format!("{{ \"format\": 1, \"nodes\": {}{} }}", "[".repeat(999), "]".repeat(999));
    for (broken, message) in [
        ("{ \"format\": 1\n \"nodes\": {} }", "main.json:2:2"),
        (r#"{ "format": 1, "nodes": { "a": { "next": "b", "next": "c" } } }"#, "is repeated"),
        (r#"{ "format": 2, "nodes": {} }"#, "newer"),
        (&deep, "nests"),
    ] {
        let scratch = small_game();
        scratch.write(MAIN, broken);
        scratch.run(&["fmt", "game", "--check"]).exits(2).says(message);
        scratch.run(&["fmt", "game"]).exits(2).says(message).says("game.json");
        assert_eq!(scratch.read(MAIN), broken);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let scratch = small_game();
    let before = scratch.read(MAIN);
    let mut permissions = fs::metadata(scratch.path(MAIN)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path(MAIN), permissions).unwrap();
    scratch.run(&["fmt", "game"]).exits(2).says("read-only");
    assert_eq!(scratch.read(MAIN), before);
}

#[test]
fn the_game_is_found_from_the_current_folder() {
    let scratch = small_game();
    scratch.run(&["fmt"]).exits(2).says("no game.json");
    scratch.run(&["fmt", "picture-puzzle"]).exits(2).says("built in");
    assert_ne!(scratch.run(&["fmt", "picture-puzzle", "--check"]).status, 2);
    assert!(
        scratch
            .command(&["fmt"])
            .current_dir(scratch.path("game"))
            .output()
            .unwrap()
            .status
            .success()
    );
    scratch.run(&["fmt", "game", "--check"]).exits(0);

    scratch.write("graphs/other/game.json", r#"{"format":1}"#);
    scratch.run(&["fmt", "--check"]).exits(1).says("other");
}

/// Writes JSON with its keys shuffled, odd spacing, trailing commas and numbered comments.
struct Scrambler {
    random: Xoshiro256PlusPlus,
    comment_chance: f64,
    comments: usize,
    out: String,
}

impl Scrambler {
    /// The keys inside these keep the author's order.
    const ORDERED: &str = "variables structures events contexts sprites tables objects columns \
                           shared instance inputs outputs locals args values modes frames";

    fn gap(&mut self) {
        loop {
            self.out += ["", " ", "\n", "\t", "\r\n\r\n"].choose(&mut self.random).unwrap();
            if !self.random.random_bool(self.comment_chance) {
                return;
            }
            let forms = ["// # \"/*\n", "/* # */", "/* // #,\r\n } */"];
            let form = forms.choose(&mut self.random).unwrap();
            self.out += &form.replace('#', &format!("<{}>", self.comments));
            self.comments += 1;
        }
    }

    fn token(&mut self, token: &str) {
        self.gap();
        self.out += token;
        self.gap();
    }

    fn value(&mut self, value: &Value, may_shuffle: bool) {
        let (brackets, mut entries): (_, Vec<_>) = match value {
            Value::Array(items) => ("[]", items.iter().map(|item| (None, item)).collect()),
            Value::Object(map) => ("{}", map.iter().map(|(key, item)| (Some(key), item)).collect()),
            scalar => return self.token(&scalar.to_string()),
        };
        if may_shuffle && value.is_object() {
            entries.shuffle(&mut self.random);
        }
        self.token(&brackets[..1]);
        while let Some((key, item)) = (!entries.is_empty()).then(|| entries.remove(0)) {
            if let Some(key) = key {
                self.token(&json!(key).to_string());
                self.token(":");
            }
            let is_ordered = key.is_some_and(|key| Self::ORDERED.split(' ').any(|it| it == key));
            let holds_ordered = key.is_some_and(|key| key == "structures" || key == "events");
            if holds_ordered {
                self.token(&item.to_string())
            } else {
                self.value(item, !is_ordered)
            }
            if !entries.is_empty() || self.random.random_bool(0.3) {
                self.token(",");
            }
        }
        self.token(&brackets[1..]);
    }
}

#[test]
fn any_spelling_of_a_game_gets_one_layout_and_plays_the_same() {
    let scratch = Scratch::new();
    scratch.copy("graphs/picture-puzzle", "game");
    let mut paths = vec![String::from("game/game.json")];
    for folder in ["components", "functions"] {
        let files = fs::read_dir(repository().join("graphs/picture-puzzle").join(folder)).unwrap();
        paths.extend(
            files.map(|file| format!("game/{folder}/{}", file.unwrap().file_name().display())),
        );
    }
    paths.sort();
    scratch.write(
        "play.json",
        r#"{ "format": 1, "script": [{ "key": "N" }, { "key": "A" }, { "steps": 40 }] }"#,
    );
    let trace = || {
        scratch
            .run(&["game", "--headless", "--script", "play.json", "--trace", "out.trace"])
            .exits(0);
        scratch.read("out.trace")
    };
    let played = trace();
    scratch.run(&["fmt", "game"]).exits(0);
    let tidy: Vec<String> = paths.iter().map(|path| scratch.read(path)).collect();

    for (seed, comment_chance) in [(1, 0.0), (2, 0.02), (3, 0.3)] {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut scrambler = Scrambler { random, comment_chance, comments: 0, out: String::new() };
        let mut comments = Vec::new();
        for (path, tidy) in paths.iter().zip(&tidy) {
            scrambler.value(&serde_json::from_str(tidy).unwrap(), true);
            scratch.write(path, std::mem::take(&mut scrambler.out));
            comments.push(std::mem::take(&mut scrambler.comments));
        }
        scratch.run(&["fmt", "game"]).exits(0);
        scratch.run(&["fmt", "game", "--check"]).exits(0);
        for ((path, tidy), count) in paths.iter().zip(&tidy).zip(comments) {
            let text = scratch.read(path);
            assert!(count > 0 || text == *tidy, "seed {seed}, {path}:\n{text}");
            let numbers = text.split('<').filter_map(|rest| rest.split_once('>')?.0.parse().ok());
            let mut kept: Vec<usize> = numbers.collect();
            kept.sort_unstable();
            assert_eq!(kept, Vec::from_iter(0..count), "seed {seed}, {path}");
            assert_eq!(strict_json(&text), strict_json(tidy), "seed {seed}, {path}");
        }
        assert!(trace() == played, "seed {seed} plays differently");
    }
}

/// The JSON without its comments and spacing, keys in order. Fails on a trailing comma.
fn strict_json(text: &str) -> String {
    let mut scanner = jsonc_parser::Scanner::new(text, &Default::default());
    let mut json = String::new();
    while scanner.scan().unwrap().is_some() {
        let token = &text[scanner.token_start()..scanner.token_end()];
        json += if token.starts_with('/') { "" } else { token };
    }
    serde_json::from_str::<Value>(&json).unwrap().to_string()
}

#[test]
fn a_file_that_is_named_twice_is_formatted_once() {
    let scratch = small_game();
    let ran = scratch.run(&["fmt", "game", MAIN, &format!("./{MAIN}")]).exits(0);
    assert_eq!(ran.stdout.matches("main.json").count(), 1, "{}", ran.stdout);
    scratch.run(&["fmt", "--check", "game"]).exits(0);
}
