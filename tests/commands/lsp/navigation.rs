//! Hover, definitions, references, outlines, symbols and colours.

use serde_json::{Value, json};

use super::editor::*;

impl Editor {
    /// Each as `path:line name`, with lines from 1.
    fn shown(&self, locations: &Value) -> Vec<String> {
        let show = |location: &Value| {
            let (path, range) = (self.path_of(&location["uri"]), &location["range"]);
            format!(
                "{path}:{} {}",
                range["start"]["line"].as_u64().unwrap() + 1,
                self.marked(&path, range)
            )
        };
        items(locations).iter().map(show).collect()
    }

    #[track_caller]
    fn definitions(&mut self, path: &str, piece: &str) -> Vec<String> {
        let found = self.ask("definition", self.place(path, piece), json!({}));
        self.shown(&found)
    }
}

#[test]
fn hover_gives_types_help_and_examples() {
    let mut editor = Editor::new();
    for (path, piece, expected) in [
        (
            MAIN,
            "\"rep¦eat\"",
            &["- `times` (number; literal, wire, expr; required): ", "Example"][..],
        ),
        (MAIN, "\"ti¦mes\"", &["times: number"]),
        (MAIN, "\"bo¦dy\"", &["The node that"]),
        (MAIN, "\"next\": \"lo¦op\"", &["node loop: repeat -> index: number"]),
        (MAIN, "loop.in¦dex", &["loop.index: number"]),
        (
            MAIN,
            "coins: ¦$score",
            &["game variable $score: number", "\"score\": 0", "Declared in game.json."],
        ),
        (MAIN, "self.sp¦eed", &["self.speed: number"]),
        (
            MAIN,
            "Split¦Coins",
            &[
                "function Split Coins(among: number, coins: number) -> each",
                r"Shares \*coins\* out.",
            ],
        ),
        (MAIN, "da¦ta(", &["`data`", "Example"]),
        (
            MAIN,
            "\"sco¦red\"",
            &["\"points\": \"number\"", "Sent in 2 places, and heard in 1 place."],
        ),
        (SPLIT, "coins / am¦ong", &["input among: number"]),
        (GAME, "\"sta¦tes\"", &["It starts in the first."]),
        (GAME, "unused_¦variable", &["nothing reads or sets"]),
        (SCRIPT, "\"exp¦ect\"", &["unless this expression is true"]),
    ] {
        let hover = editor.ask("hover", editor.place(path, piece), json!({}));
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(expected.iter().all(|part| text.contains(part)), "{piece}: {text}");
        assert!(
            piece.replace(CURSOR, "").contains(&editor.marked(path, &hover["range"])),
            "{piece}"
        );
    }
    assert_eq!(editor.ask("hover", editor.place(MAIN, " ¦ \"start\""), json!({})), Value::Null);

    let mut plain = Editor::with(json!({}));
    let hover = plain.ask("hover", plain.place(MAIN, "Split¦Coins"), json!({}));
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(
        hover["contents"]["value"].as_str().unwrap().ends_with("number\n\nShares *coins* out.\n")
    );
}

#[test]
fn a_definition_is_found_along_wires_and_from_any_name() {
    let mut editor = Editor::new();
    for (path, piece, expected) in [
        (MAIN, "\"body\": ¦\"send\"", "components/main.json:9 send"),
        (MAIN, "lo¦op.index", "components/main.json:8 loop"),
        (MAIN, "loop.in¦dex", "components/main.json:8 loop"),
        (MAIN, "heard.poi¦nts", "game.json:11 points"),
        (MAIN, "coins: $score¦", "game.json:7 score"),
        (MAIN, "@self.go¦al", "components/main.json:4 goal"),
        (MAIN, "Split¦Coins", "functions/split.json:3 Split Coins"),
        (MAIN, "am¦ong:", "functions/split.json:5 among"),
        (MAIN, ".re¦st", "functions/split.json:6 rest"),
        (MAIN, "'sw¦ord'", "tables/prices.csv:3 sword"),
        (MAIN, "\"event\": \"pi¦ng\" }", "components/main.json:13 ping"),
        (MAIN, "\"pi¦ng\", \"next\"", "components/main.json:10 ping"),
        (GAME, "[\"Ma¦in\"]", "components/main.json:3 Main"),
        (GAME, "list<It¦em>", "game.json:10 Item"),
        (GAME, "tables/pr¦ices", "tables/prices.csv:1 "),
        (SCRIPT, "$sc¦ore", "game.json:7 score"),
        (PRICES, "go¦ld", "game.json:14 gold"),
    ] {
        assert_eq!(editor.definitions(path, piece), [expected], "{piece}");
    }
    assert_eq!(editor.definitions(MAIN, "on_¦start"), [""; 0]);
}

#[test]
fn definitions_lead_into_and_out_of_files_that_are_half_typed() {
    let mut editor = Editor::new();
    editor.set(GAME, &edited(GAME, "\"is_over\": false,", "is_over false\n    \"half"));
    editor.set(MAIN, &edited(MAIN, "\"on_start\", \"next\": \"loop\" },", "\"on_sta"));
    editor.set(SCRIPT, &edited(SCRIPT, "\"scored\" },", "\"scored }"));
    assert_eq!(editor.definitions(MAIN, "coins: $sc¦ore"), ["game.json:8 score"]);
    assert_eq!(editor.definitions(MAIN, "\"next\": \"b¦uy\""), ["components/main.json:15 buy"]);
    assert_eq!(editor.definitions(SCRIPT, "$sc¦ore"), ["game.json:8 score"]);
    editor.set(SPLIT, &edited(SPLIT, "coins / among", "$score +"));
    assert_eq!(editor.definitions(SPLIT, "$sc¦ore"), ["game.json:8 score"]);
}

#[test]
fn references_are_found_in_graphs_and_scripts() {
    let mut editor = Editor::new();
    let mut references = |path, piece, has_declaration| {
        let context = json!({ "context": { "includeDeclaration": has_declaration } });
        let found = editor.ask("references", editor.place(path, piece), context);
        editor.shown(&found)
    };
    let ends = [
        "components/main.json:9 scored",
        "components/main.json:11 scored",
        "tests/play.json:1 scored",
    ];
    assert_eq!(references(GAME, "\"sco¦red\"", false), ends);
    assert_eq!(
        references(SCRIPT, "\"sco¦red\"", true),
        [&["game.json:11 scored"][..], &ends].concat()
    );
    assert_eq!(references(SPLIT, "Split C¦oins", false), ["components/main.json:14 SplitCoins"]);

    let highlights = editor.ask("documentHighlight", editor.place(MAIN, "$sc¦ore"), json!({}));
    assert_eq!(Vec::from_iter(items(&highlights).iter().map(|it| &it["kind"])), [3, 2]);
}

#[test]
fn the_outline_of_a_graph_goes_by_flow() {
    fn shown(symbols: &Value) -> String {
        let show = |it: &Value| match shown(&it["children"]) {
            children if children.is_empty() => it["name"].as_str().unwrap().into(),
            children => format!("{}({children})", it["name"].as_str().unwrap()),
        };
        Vec::from_iter(items(symbols).iter().map(show)).join(" ")
    }
    let mut editor = Editor::new();
    let place = editor
        .set(MAIN, &edited(MAIN, "\"start\": {", "\"loose\": { \"type\": \"lo\n    \"start\": {"));
    let graph = editor.ask("documentSymbol", place, json!({}));
    assert_eq!(
        shown(&graph),
        "shared(goal) instance(speed) start(loop send ping) heard(add) pinged(say buy) loose"
    );
    assert_eq!(
        (&graph[2]["detail"], editor.marked(MAIN, &graph[2]["selectionRange"])),
        (&json!("on_start"), "start".into())
    );
    let game = shown(&editor.ask("documentSymbol", editor.place(GAME, "{"), json!({})));
    assert!(
        game.starts_with("variables(is_over score pack)") && game.ends_with("scene(Hero)"),
        "{game}"
    );
    assert_eq!(
        shown(&editor.ask("documentSymbol", editor.place(SCRIPT, "{"), json!({}))),
        "send expect"
    );

    let mut plain = Editor::with(json!({}));
    let flat = plain.ask("documentSymbol", plain.place(MAIN, "{"), json!({}));
    assert_eq!((&flat[5]["name"], &flat[5]["containerName"]), (&json!("loop"), &json!("start")));
}

#[test]
fn symbols_are_searched_for_in_every_game_of_the_workspace() {
    let mut editor = Editor::new();
    editor.write(
        "/more/other/game.json",
        r#"{ "format": 1, "name": "B", "variables": { "high_score": 3 } }"#,
    );
    editor.set(GAME, &edited(GAME, "\"is_over\"", "\"scorch\""));
    let mut search = |query| {
        editor.client.request("workspace/symbol", json!({ "query": query }))["result"].take()
    };
    assert_eq!(each(&search("SCOR"), "name"), ["scorch", "score", "scored", "high_score"]);
    assert_eq!(each(&search("spco"), "name"), ["Split Coins"]);
    let found = search("ping");
    assert_eq!(editor.shown(&json!([found[0]["location"]])), ["components/main.json:13 ping"]);
}

#[test]
fn what_is_inside_expressions_is_coloured() {
    let (mut editor, mut second) = (Editor::new(), super::client::Client::start(&[]));
    let offered = second.initialize(&editor.scratch.path(""), json!({}));
    let legend = &offered["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let expression = r#"F(a: \"🎮\") != Item{count: in.x} && self\u002ex ? 1.5 : $score"#;
    let place =
        editor.set(SPLIT, &edited(SPLIT, "coins / among", expression).replace('\n', "\r\n"));
    let tokens = editor.ask("semanticTokens/full", place, json!({}));
    let (mut line, mut start, mut shown) = (0, 0, Vec::new());
    for token in items(&tokens["data"]).chunks(5) {
        let [down, along, length, ty] = [0, 1, 2, 3].map(|at| token[at].as_u64().unwrap());
        (line, start) = (line + down, along + if down == 0 { start } else { 0 });
        let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": start + length } });
        shown.push(format!(
            "{} {}",
            editor.marked(SPLIT, &range),
            legend[ty as usize].as_str().unwrap()
        ));
    }
    assert!(shown.contains(&"!= operator".into()) && shown.contains(&r"\u002e operator".into()));
    shown.retain(|it| !it.ends_with("operator"));
    assert_eq!(
        shown.join(", "),
        r#"F function, a parameter, \"🎮\" string, Item struct, count property, in namespace, x property, self keyword, x property, 1.5 number, $score variable, coins parameter, among parameter"#
    );
}
