//! Quick fixes, renames and formatting.

use serde_json::{Value, json};

use super::editor::*;

impl Editor {
    /// Takes a fix of a file's first problem, and gives the path of the file that it changed.
    #[track_caller]
    fn fix(&mut self, path: &str, text: &str, title: &str) -> String {
        let place = self.set(path, text);
        let found = self.diagnostics(path);
        let more = json!({ "range": found[0]["range"], "context": { "diagnostics": [] } });
        let actions = self.ask("codeAction", place, more);
        let Some(action) = items(&actions).iter().find(|action| action["title"] == title) else {
            panic!("{title:?} is not among {:?} for {found}", each(&actions, "title"));
        };
        self.apply(&action["edit"]).remove(0)
    }

    fn rename(&mut self, path: &str, piece: &str, new: &str) -> Value {
        let mut params = self.place(path, piece);
        params["newName"] = new.into();
        self.client.request("textDocument/rename", params)
    }
}

#[test]
fn the_checkers_suggestions_are_quick_fixes() {
    let mut editor = Editor::new();
    for (path, right, wrong, meant) in [
        (MAIN, "coins: $score", "coins: $scroe", "score"),
        (MAIN, "coins: $score", "coins: score", "$score"),
        (MAIN, "\"repeat\"", "\"repaet\"", "repeat"),
        (MAIN, "\"times\"", "\"time\"", "times"),
        (MAIN, "\"next\": \"add\"", "\"next\": \"ad\"", "add"),
        (MAIN, "loop.index", "lop.index", "loop"),
        (MAIN, "loop.index", "loop.indx", "index"),
        (MAIN, "loop.index", "loop", "index"),
        (MAIN, "'Prices'", "'Price'", "Prices"),
        (MAIN, "among: self.speed", "among: self.sped", "speed"),
        (MAIN, "{ \"expr\": \"@self.goal\" }", "\"@self.goal\"", "{ \"expr\": \"@self.goal\" }"),
        (GAME, "list<Item>", "list<Itme>", "Item"),
        (GAME, "tables/prices.csv", "tables/price.csv", "tables/prices.csv"),
        (SCRIPT, "$score > 0", "$score <> 0", "!="),
    ] {
        editor.fix(path, &edited(path, right, wrong), &format!("Change to `{meant}`"));
        assert_eq!(editor.text(path).replace("!=", ">"), original(path), "{wrong}");
    }
}

#[test]
fn a_fix_declares_what_is_missing_with_the_type_that_its_use_suggests() {
    let mut editor = Editor::new();
    let game_variable = "Declare `lives` under `variables` in game.json";
    for (node, title, declared) in [
        (
            r#""type": "branch", "condition": { "expr": "$lives" }"#,
            game_variable,
            "\"lives\": false",
        ),
        (
            r#""type": "branch", "condition": { "expr": "$lives > 0" }"#,
            game_variable,
            "\"lives\": 0",
        ),
        (
            r#""type": "set_variable", "variable": "$lives", "value": "many""#,
            game_variable,
            "\"lives\": \"\"",
        ),
        (
            r#""type": "log", "value": { "expr": "placed($lives)" }"#,
            game_variable,
            "\"lives\": \"\"",
        ),
        (
            r#""type": "set_variable", "variable": "self.home", "value": { "expr": "vec(1, 2)" }"#,
            "Declare `home` under `instance` in components/main.json",
            "\"home\": { \"type\": \"vector\" }",
        ),
        (
            r#""type": "log", "value": { "expr": "@self.best" }"#,
            "Declare `best` under `shared` in components/main.json",
            "\"best\": 0",
        ),
        (
            r#""type": "log", "value": { "expr": "total" }"#,
            "Declare `total` under `locals` in components/main.json",
            "\"total\": 0",
        ),
        (
            r#""type": "broadcast", "event": "hit", "args": { "by": { "expr": "self" } }"#,
            "Declare the event `hit`",
            "\"hit\": { \"by\": \"object\" }",
        ),
        (
            r#""type": "broadcast", "event": "scored", "args": { "why": "luck" }"#,
            "Declare the value `why` of the event `scored`",
            "\"why\": \"text\"",
        ),
        (
            r#""type": "log", "value": { "from": "pinged.delay" }"#,
            "Declare the value `delay` of the event `ping`",
            "\"ping\": { \"delay\": \"number\" }",
        ),
        (
            r#""type": "log", "value": 1, "next": "later""#,
            "Add the node `later`",
            r#""later": { "type": "log""#,
        ),
        (
            r#""type": "call", "function": "Pay Out""#,
            "Create functions/pay-out.json",
            r#""function": "Pay Out""#,
        ),
        (
            r#""type": "set_state", "state": "Paused""#,
            "Declare the state `Paused`",
            "\"Over\", \"Paused\"]",
        ),
    ] {
        editor.set(GAME, &format!("// Kept.\n{}", original(GAME)).replace('\n', "\r\n"));
        let text = edited(
            MAIN,
            r#""type": "log", "value": { "expr": "data('Prices', 'sword', 'gold')" }"#,
            node,
        );
        let path = editor.fix(MAIN, &text, title);
        assert!(editor.text(&path).contains(declared), "{}", editor.text(&path));
        assert!(
            editor.text(GAME).starts_with("// Kept.")
                && editor.text(GAME).split_inclusive('\n').all(|line| line.ends_with("\r\n"))
        );
        editor.set(MAIN, &editor.text(MAIN));
        assert!(items(&editor.diagnostics(MAIN)).iter().all(|it| it["severity"] != 1), "{node}");
    }
}

#[test]
fn a_fix_allows_a_warning_where_that_silences_it() {
    let mut editor = Editor::with(json!({}));
    for (path, text, title) in [
        (
            MAIN,
            edited(MAIN, "\"buy\": {", r#""loose": { "type": "log", "value": 1 }, "buy": {"#),
            "Allow `unused_node` at this node",
        ),
        (
            MAIN,
            edited(MAIN, "\"speed\": 2", "\"speed\": 2, \"idle\": 0"),
            "Allow `unused_variable` in this file",
        ),
        (SCRIPT, edited(SCRIPT, "\"scored\"", "\"nothing\""), "Allow `unheard` in this file"),
        (PRICES, "name,gold,remark\nsword,9,sharp\n".into(), "Allow `stray_cells` in game.json"),
    ] {
        editor.fix(path, &text, title);
        editor.set(path, &editor.text(path));
        assert_eq!(editor.diagnostics(path), json!([]), "{title}");
    }
    assert!(editor.text(GAME).contains(r#"["unused_variable", "stray_cells"]"#));
}

#[test]
fn a_rename_changes_what_the_command_would() {
    for (path, piece, arguments) in [
        (MAIN, "coins: $sc¦ore", ["variable", "$score", "$points"]),
        (MAIN, "Split¦Coins", ["function", "Split Coins", "Share Out"]),
        (MAIN, "'sw¦ord'", ["row", "sword", "it's, \"sharp\""]),
        (SCRIPT, "\"sco¦red\"", ["event", "scored", "won 🎮"]),
        (MAIN, "\"lo¦op\"", ["node", "loop", "again"]),
    ] {
        let mut editor = Editor::new();
        let prepared = editor.ask("prepareRename", editor.place(path, piece), json!({}));
        assert_eq!(prepared["placeholder"], arguments[1].trim_start_matches('$'));
        let edit = editor.rename(path, piece, arguments[2])["result"].take();
        assert!(!editor.apply(&edit).is_empty());
        let on_disk = |path: &str| editor.scratch.read(&format!("{ROOT}/{path}"));
        assert!(
            FILES.iter().all(|(path, text)| on_disk(path) == *text),
            "the server writes nothing"
        );
        editor.scratch.run(&[&["rename", ROOT][..], &arguments].concat()).exits(0);
        FILES.iter().for_each(|(path, _)| assert_eq!(editor.text(path), on_disk(path)));
    }
}

#[test]
fn a_rename_goes_by_the_buffers_and_refuses_what_the_command_would() {
    let mut editor = Editor::with(json!({}));
    let mut refusal = |piece, new| editor.rename(MAIN, piece, new)["error"]["message"].to_string();
    assert!(refusal("$sc¦ore", "pack").contains("the name is taken by the game variable `$pack`"));
    assert!(refusal("$sc¦ore", "two words").contains("cannot be the name of a variable"));
    assert!(refusal("on_¦start", "x").contains("no name here"));
    editor.set(SPLIT, &edited(SPLIT, "coins / among", "self.transform.depth + $zz"));
    assert_eq!(editor.ask("prepareRename", editor.place(SPLIT, "de¦pth"), json!({})), Value::Null);
    assert!(
        editor.rename(MAIN, "$sc¦ore", "points")["error"]["message"]
            .to_string()
            .contains("Fix the errors first")
    );

    editor.set(SPLIT, &edited(SPLIT, "coins / among", "$score"));
    editor.write("tests/play.trace", "");
    let edit = editor.rename(MAIN, "$sc¦ore", "points")["result"].take();
    assert_eq!(editor.apply(&edit), [MAIN, SPLIT, GAME, SCRIPT]);
    assert_eq!(editor.text(SPLIT), edited(SPLIT, "coins / among", "$points"));
    editor.client.notification("window/showMessage", |it| {
        it["message"].to_string().contains("test --update")
    });
}

#[test]
fn formatting_gives_the_commands_layout_and_keeps_line_endings() {
    let mut editor = Editor::new();
    editor.scratch.run(&["fmt", ROOT]).exits(0);
    let (standard, options) =
        (editor.text(MAIN), json!({ "options": { "tabSize": 8, "insertSpaces": false } }));
    for (mark, ending) in [("", "\n"), ("\u{FEFF}", "\r\n"), ("", "\r")] {
        let text = mark.to_string() + &original(MAIN).replace("  ", "\t").replace('\n', ending);
        let place = editor.set(MAIN, &text);
        let edits = editor.ask("formatting", place, options.clone());
        assert_eq!(
            applied(&text, items(&edits)),
            mark.to_string() + &standard.replace('\n', ending)
        );
    }
    for (text, edits) in [(&*standard, json!([])), ("{ \"half", Value::Null)] {
        let place = editor.set(MAIN, text);
        assert_eq!(editor.ask("formatting", place, options.clone()), edits);
    }
}

#[test]
fn a_scripts_calls_and_invariants_complete_resolve_and_rename() {
    let mut editor = Editor::new();
    let script = r#"{ "format": 1, "always": ["$score >= 0"], "script": [
        { "call": "Split Coins", "args": { "among": 2, "coins": 7 }, "on": "Hero", "expect": "rest == 1" }] }"#;
    for (old, typed, first) in [
        ("$score >= 0", "$¦", "$is_over"),
        ("Split Coins", "¦", "Split Coins"),
        ("coins", "¦", "coins"),
        ("Hero", "¦", "Hero"),
        ("rest == 1", "1 == ¦", "each"),
    ] {
        let place = editor.set(SCRIPT, &script.replace(old, typed));
        assert_eq!(editor.ask("completion", place, json!({}))["items"][0]["label"], first);
    }
    editor.set(SCRIPT, script);
    for (piece, path, new) in [
        ("$sc¦ore", GAME, "points"),
        ("Split C¦oins", SPLIT, "Share"),
        ("am¦ong", SPLIT, "by"),
        ("He¦ro", GAME, "Me"),
        ("re¦st", SPLIT, "left"),
    ] {
        let found = editor.ask("definition", editor.place(SCRIPT, piece), json!({}));
        assert_eq!(editor.path_of(&found[0]["uri"]), path);
        let edit = editor.rename(SCRIPT, piece, new)["result"].take();
        editor.apply(&edit);
    }
    let renamed = r#"{ "format": 1, "always": ["$points >= 0"], "script": [
        { "call": "Share", "args": { "by": 2, "coins": 7 }, "on": "Me", "expect": "left == 1" }] }"#;
    assert_eq!(editor.text(SCRIPT), renamed);
}

#[test]
fn a_misspelt_transform_is_told_from_a_missing_variable() {
    let mut editor = Editor::new();
    let with = |word: &str| edited(MAIN, "self.speed", &format!("self.{word}.depth"));
    editor.fix(MAIN, &with("tranfsorm"), "Change to `transform`");
    assert_eq!(editor.text(MAIN), with("transform"));
}
