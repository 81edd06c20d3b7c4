//! Completion and signature help.

use serde_json::{Value, json};

use super::editor::*;

/// The main graph with more written after its last node.
fn with_node(typed: &str) -> String {
    edited(MAIN, "'gold')\" } }\n", &format!("'gold')\" }} }},\n    {typed}\n"))
}

fn in_expression(typed: &str) -> String {
    with_node(&format!(r#""new": {{ "type": "wait", "seconds": {{ "expr": "{typed}" }} }}"#))
}

impl Editor {
    /// In the order in which they are shown.
    fn completions(&mut self, path: &str, text: &str) -> Value {
        let place = self.set(path, text);
        let mut found = self.ask("completion", place, json!({}))["items"].take();
        found.as_array_mut().unwrap().sort_by_key(|item| item["sortText"].to_string());
        found
    }

    /// The text once one completion has been taken, with its snippet as it was sent.
    #[track_caller]
    fn completed(&mut self, path: &str, text: &str, label: &str) -> String {
        let found = self.completions(path, text);
        let Some(item) = items(&found).iter().find(|item| item["label"] == label) else {
            panic!("{label:?} is not among {:?} in\n{text}", each(&found, "label"));
        };
        let edits = [items(&item["additionalTextEdits"]), &[item["textEdit"].clone()]].concat();
        applied(&self.text(path), &edits)
    }

    /// The first labels are `first`, and none is among `absent`.
    #[track_caller]
    fn offers(&mut self, path: &str, text: &str, first: &[&str], absent: &[&str]) {
        let found = self.completions(path, text);
        let labels = each(&found, "label");
        let is_right = labels.starts_with(first) && !labels.iter().any(|it| absent.contains(it));
        assert!(is_right && (labels.is_empty() || !first.is_empty()), "{labels:?} in\n{text}");
    }
}

#[test]
fn a_frame_is_offered_the_graphs_nodes() {
    let text = r#"{ "format": 1, "component": "Main", "nodes": { "go": { "type": "on_start" } },
      "frames": { "f": { "title": "T", "nodes": ["¦"] } } }"#;
    Editor::new().offers(MAIN, text, &["go"], &[]);
}

#[test]
fn a_completion_fits_what_has_been_typed() {
    let mut editor = Editor::new();
    for (typed, label, expected) in [
        (r#""new": { "type": "wa¦" }"#, "wait", r#""new": { "type": "wait", "seconds": ${1:0} }"#),
        (r#""new": { "type": "wa¦ }"#, "wait", r#""new": { "type": "wait", "seconds": ${1:0} }"#),
        (r#""new": { "type": "wa¦"#, "wait", r#""new": { "type": "wait", "seconds": ${1:0}"#),
        (r#""new": { "type": wa¦ }"#, "wait", r#""new": { "type": "wait", "seconds": ${1:0} }"#),
        (
            r#""new": { "type": "l¦ogg", "value": 1 }"#,
            "log",
            r#""new": { "type": "log", "value": 1 }"#,
        ),
        (
            r#""new": { "type": "lo¦, "value": 1 }"#,
            "log",
            r#""new": { "type": "log", "value": 1 }"#,
        ),
        (
            r#""new": ¦"#,
            "branch",
            r#""new": { "type": "branch", "condition": { "expr": "${1}" } }"#,
        ),
        ("wai¦", "wait", r#""${1:node1}": { "type": "wait", "seconds": ${2:0} }"#),
        (r#""new": { "ty¦ }"#, "type", r#""new": { "type": "${1}" }"#),
        (r#""new": { "type": "log" ¦ }"#, "next", r#""new": { "type": "log", "next": "${1}" }"#),
        (r#""new": { "¦" "type": "log" }"#, "next", r#""new": { "next": "${1}", "type": "log" }"#),
        (
            r#""new": { "type": "log", "nx¦": "say" }"#,
            "next",
            r#""new": { "type": "log", "next": "say" }"#,
        ),
        (
            r#""new": { "note": "🎮", "type": "log", "next": "s¦ }"#,
            "say",
            r#""new": { "note": "🎮", "type": "log", "next": "say" }"#,
        ),
        (
            r#""new": { "type": "log", "value": ¦ }"#,
            "from",
            r#""new": { "type": "log", "value": { "from": "${1}" } }"#,
        ),
        (
            r#""new": { "type": "set_variable", "variable": ¦ }"#,
            "$score",
            r#""new": { "type": "set_variable", "variable": "$score" }"#,
        ),
        (
            r#""new": { "type": "log", "value": { "expr": "1 + $sc¦ } }"#,
            "$score",
            r#""new": { "type": "log", "value": { "expr": "1 + $score } }"#,
        ),
        (
            r#""new": { "type": "on_step", "ov¦" }"#,
            "overlap",
            r#""new": { "type": "on_step", "overlap": "${1|parallel,skip,restart|}" }"#,
        ),
        (
            r#""new": { "type": "call", "function": "¦" }"#,
            "Split Coins",
            r#""new": { "type": "call", "function": "Split Coins", "args": { "among": ${1:0}, "coins": ${2:0} } }"#,
        ),
    ] {
        assert_eq!(
            editor.completed(MAIN, &with_node(typed), label),
            with_node(expected),
            "{typed}"
        );
    }
    for (typed, label, expected) in [
        (
            r#"\"\u00e9\ud83c\udfae\" == $s¦co + 1"#,
            "$score",
            r#"\"\u00e9\ud83c\udfae\" == $score + 1"#,
        ),
        ("cla¦", "clamp", "clamp(${1})"),
        ("cla¦(1)", "clamp", "clamp(1)"),
        ("self.sp¦", "speed", "self.speed"),
        ("placed('H¦", "Hero", "placed('Hero'"),
        (r#"placed(\"H¦x\")"#, "Hero", r#"placed(\"Hero\")"#),
        ("SplitCoins(¦)", "coins", "SplitCoins(coins: )"),
    ] {
        assert_eq!(editor.completed(MAIN, &in_expression(typed), label), in_expression(expected));
    }
}

#[test]
fn an_editor_with_no_snippets_gets_plain_text() {
    let mut editor = Editor::with(json!({}));
    let completed = editor.completed(MAIN, &with_node(r#""new": { "type": "¦" }"#), "wait");
    assert_eq!(completed, with_node(r#""new": { "type": "wait", "seconds": 0 }"#));
    editor.close(MAIN);
    let new = "functions/add-up.json";
    let whole = editor.completed(new, "¦", "function");
    assert!(whole.contains(r#""function": "Add Up""#), "{whole}");
    editor.set(new, &whole);
    assert_eq!(each(&editor.diagnostics(new), "code"), ["unused_function"]);
}

#[test]
fn a_node_is_offered_its_ports_wires_and_names() {
    let mut editor = Editor::new();
    for (node, first, absent) in [
        (
            r#""type": "repeat", "next": "say", "¦""#,
            &["times", "body", "note", "allow"][..],
            &["next", "type"][..],
        ),
        (
            r#""type": "log", "next": "¦""#,
            &["loop", "send", "ping", "add", "say", "buy"],
            &["start", "new"],
        ),
        (r#""type": "sequence", "steps": ["say", "¦"]"#, &["loop"], &["start"]),
        (r#""type": "log", "value": { "¦" }"#, &["expr", "from"], &[]),
        (r#""type": "wait", "seconds": { "from": "¦" }"#, &["loop.index", "heard.points"], &[]),
        (r#""type": "set_variable", "variable": "$score", "op": "¦""#, &["=", "+="], &[]),
        (
            r#""type": "set_variable", "variable": "¦""#,
            &["$is_over", "$pack", "$score"],
            &["clamp", "loop.index"],
        ),
        (r#""type": "play_sound", "sound": "¦""#, &["Jump"], &[]),
        (r#""type": "broadcast", "event": "p¦""#, &["ping", "scored"], &["p"]),
        (r#""type": "broadcast", "event": "scored", "args": { "¦" }"#, &["points"], &[]),
        (r#""type": "create_object", "object": "¦""#, &["Player"], &[]),
        (r#""type": "on_step", "during": ["¦"]"#, &["Playing", "Over"], &[]),
        (
            r#""type": "switch", "value": { "expr": "state()" }, "cases": { "¦" }"#,
            &["Playing", "Over"],
            &[],
        ),
        (r#""type": "log", "allow": ["¦"]"#, &["unused_node"], &[]),
        (r#""type": "set_position", "position": ¦"#, &["[0, 0]"], &[]),
        (
            r#""type": "start_cooldown", "key": "dash" }, "b": { "type": "cooldown_ready", "key": "¦""#,
            &["dash"],
            &[],
        ),
        (r#""type": "log", "note": "¦""#, &[], &[]),
        (r#""type": "log" /* ¦ */"#, &[], &[]),
    ] {
        editor.offers(MAIN, &with_node(&format!("\"new\": {{ {node} }}")), first, absent);
    }
    let types = editor.completions(MAIN, &with_node(r#""new": { "type": "¦" }"#));
    assert!(
        each(&types, "label").contains(&"on_key") && !each(&types, "label").contains(&"flow_in")
    );
    editor.offers(
        MAIN,
        &with_node("\"¦\"").replace("\"next\": \"buy\"", "\"next\": \"later\""),
        &["later"],
        &[],
    );
}

#[test]
fn an_expression_is_offered_what_has_the_right_type_first() {
    let mut editor = Editor::new();
    for (typed, first, absent) in [
        ("¦", &["$score", "@self.goal", "self.speed"][..], &[][..]),
        ("$¦", &["$score", "$is_over", "$pack"], &["self.speed"]),
        ("!$¦", &["$is_over"], &[]),
        ("length($¦", &["$pack"], &[]),
        ("@self.¦", &["goal"], &["speed"]),
        ("placed('Hero').¦", &["speed"], &["goal"]),
        ("loop.¦", &["index"], &[]),
        ("$pack[$score + 1].¦", &["count", "spot"], &[]),
        ("$pack[0].spot.¦", &["x", "y"], &[]),
        ("self.transform.color.¦", &["red"], &[]),
        ("SplitCoins(coins: 1, among: 2).¦", &["each", "rest"], &[]),
        ("SplitCoins(among: 1, ¦", &["coins", "$score"], &["among"]),
        ("Item{¦", &["count", "spot"], &[]),
        ("state() == ¦", &["'Playing'", "'Over'"], &[]),
        ("data('Prices', '¦", &["shield", "sword"], &[]),
        ("data('Prices', 'sword', '¦')", &["gold"], &[]),
        ("text('the sc¦", &[], &[]),
        ("$score ¦", &[], &[]),
        ("1.¦", &[], &[]),
    ] {
        editor.offers(MAIN, &in_expression(typed), first, absent);
    }
    editor.offers(SPLIT, &edited(SPLIT, "coins / among", "¦"), &["among", "coins"], &[]);
}

#[test]
fn the_game_and_its_scripts_are_offered_their_keys_and_names() {
    let mut editor = Editor::new();
    editor.write("assets/hero.png", "");
    editor.write("assets/jump.wav", "");
    for (old, new, first, absent) in [
        ("\"name\": \"Test\",", "\"¦", &["name", "id"][..], &["format"][..]),
        ("\"name\": \"Test\",", "\"numbers\": \"¦\",", &["float", "int16"], &[]),
        ("\"name\": \"Test\",", "\"screen\": { \"pixel_art\": ¦ },", &["true", "false"], &[]),
        ("[\"Main\"]", "[\"¦", &["Main"], &[]),
        ("\"object\": \"Player\"", "\"object\": ¦", &["Player"], &[]),
        ("\"name\": \"Hero\"", "\"instance\": { \"¦\" }", &["speed"], &["goal"]),
        ("[\"Main\"]", "[\"Main\"], \"shared\": { ¦ }", &["goal"], &["speed"]),
        ("\"name\": \"Hero\"", "\"transform\": { \"align\": \"¦\" }", &["left", "center"], &[]),
        (
            "\"name\": \"Hero\"",
            "\"transform\": { \"visible\": { \"expr\": \"$¦\" } }",
            &["$is_over"],
            &[],
        ),
        ("\"notes\": [[440, 0.1]]", "\"file\": \"¦\"", &["assets/jump.wav"], &["assets/hero.png"]),
        ("\"file\": \"tables/prices.csv\"", "\"rows\": [{ \"¦\" }]", &["name", "gold"], &[]),
    ] {
        editor.offers(GAME, &edited(GAME, old, new), first, absent);
    }
    assert_eq!(
        editor.completed(GAME, &edited(GAME, "list<Item>", "li¦"), "list<Item>"),
        original(GAME)
    );
    for (key, blank) in [
        ("size", "[${1:0}, ${2:0}]"),
        ("color", "\"${1:#FFFFFF}\""),
        ("align", "\"${1|left,center,right|}\""),
    ] {
        let with = |entry: &str| {
            edited(GAME, "\"name\": \"Hero\"", &format!("\"transform\": {{ {entry} }}"))
        };
        assert_eq!(editor.completed(GAME, &with("¦"), key), with(&format!("\"{key}\": {blank}")));
    }
    editor.set(GAME, original(GAME));
    editor.offers(
        SPLIT,
        &edited(SPLIT, "\"about\": \"Shares *coins* out.\",", "¦"),
        &["about", "allow", "locals"],
        &["instance"],
    );

    let script = |command: &str| format!("{{ \"format\": 1, \"script\": [{{ {command}");
    for (command, first, absent) in [
        (r#""send": "¦"#, &["ping", "scored"][..], &[][..]),
        (r#""send": "scored", "args": { ¦"#, &["points"], &[]),
        (r#""click": "¦"#, &["Hero"], &[]),
        (r#""key": "¦"#, &["A"], &[]),
        (r#""expect": "¦"#, &["$is_over"], &["self", "self.speed"]),
        (r#""set": "$score", "value": { "expr": "¦"#, &["$score"], &[]),
    ] {
        editor.offers(SCRIPT, &script(command), first, absent);
    }
    assert_eq!(
        editor.completed(SCRIPT, &script("unt¦"), "until"),
        script(r#""until": "${1}", "within": ${2:0}"#)
    );
}

#[test]
fn a_mistake_elsewhere_takes_no_completion_away() {
    let mut editor = Editor::new();
    editor.set(GAME, &edited(GAME, "\"is_over\": false,", "\"lives\": 3 \"half"));
    editor.set(SPLIT, &edited(SPLIT, "\"among\": \"number\" },", "\"among\": \"number\","));
    let unclosed =
        |typed| in_expression(typed).replace("\"next\": \"loop\" },", "\"next\": \"loop\"");
    editor.offers(MAIN, &unclosed("$¦"), &["$half", "$lives", "$score"], &[]);
    editor.offers(MAIN, &unclosed("SplitCoins(coins: 1, among: 2).¦"), &["each", "rest"], &[]);
    let surplus =
        in_expression("loop.¦").replace("\"next\": \"loop\" },", "\"next\": \"loop\" } },");
    editor.offers(MAIN, &surplus, &["index"], &[]);
}

#[test]
fn a_large_game_is_completed_before_its_check_and_fully_after_it() {
    let mut editor = Editor::new();
    for number in 0..201 {
        let graph = json!({ "format": 1, "function": format!("F{number}"), "nodes": { "in": { "type": "flow_in" } } });
        editor.write(&format!("functions/{number}.json"), graph.to_string());
    }
    editor.offers(MAIN, &in_expression("$¦"), &["$score"], &[]);
    editor.diagnostics(MAIN);
    editor.offers(
        MAIN,
        &with_node(r#""new": { "type": "call", "function": "¦"#),
        &["F0", "F1", "F10"],
        &[],
    );
}

#[test]
fn signature_help_follows_the_argument_that_is_typed() {
    let mut editor = Editor::new();
    let split = "SplitCoins(among: number, coins: number) -> each: number, rest: number";
    for (typed, label, active) in [
        (
            "clamp(max(1, 2), ¦",
            "clamp(value: number, min: number, max: number) -> number",
            "min: number",
        ),
        (
            "clamp(1, 2, (3 + [4, ¦",
            "clamp(value: number, min: number, max: number) -> number",
            "max: number",
        ),
        ("text('a, b', 2, 3, 4¦)", "text(a: any, b: any, …) -> text", "…"),
        ("SplitCoins(coins: ¦", split, "coins: number"),
        ("SplitCoins(coins: 1, ¦", split, "among: number"),
        ("Item{spot: ¦}", "Item{count: number, spot: vector}", "spot: vector"),
    ] {
        let place = editor.set(MAIN, &in_expression(typed));
        let help = editor.ask("signatureHelp", place, json!({}));
        let signature = &help["signatures"][0];
        assert_eq!(signature["label"], label);
        let offsets =
            &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"];
        let [start, end] = [0, 1].map(|at| offsets[at].as_u64().unwrap() as usize);
        assert_eq!(String::from_iter(label.chars().take(end).skip(start)), active);
    }
    let place = editor.set(MAIN, &in_expression("clamp(1, 2, 3) + ¦"));
    assert_eq!(editor.ask("signatureHelp", place, json!({})), Value::Null);
}

#[test]
fn an_everyday_word_finds_a_node_and_survives_the_editors_filter() {
    let mut editor = Editor::new();
    for (typed, label, filter) in [
        ("spaw", "create_object", "spaw create_object"),
        ("begin play", "on_start", "begin play on_start"),
        ("remove", "remove", "remove"),
    ] {
        let place = editor.set(MAIN, &with_node(&format!(r#""new": {{ "type": "{typed}¦" }}"#)));
        let found = editor.ask("completion", place, json!({}));
        let first = &found["items"][0];
        assert_eq!([&first["label"], &first["filterText"]], [label, filter]);
        assert_eq!(found["isIncomplete"], true);
    }
}
