//! Diagnostics: of buffers, across files, and from the disk.

use std::fs;

use serde_json::json;

use super::editor::*;

#[test]
fn a_buffer_is_checked_as_it_is_typed() {
    let mut editor = Editor::new();
    editor.set(MAIN, original(MAIN));
    assert_eq!(editor.diagnostics(MAIN), json!([]));
    let wrong = edited(MAIN, "coins: $score", "coins: $scroe");
    for text in [
        wrong.clone(),
        wrong.replace('\n', "\r\n"),
        wrong.replace('\n', "\r"),
        format!("\u{FEFF}{}", wrong.replace('\n', "")),
    ] {
        editor.set(MAIN, &text);
        let found = editor.diagnostics(MAIN);
        assert_eq!(
            each(&found, "message"),
            ["there is no game variable `scroe`\nhelp: did you mean `score`?"]
        );
        assert_eq!(editor.marked(MAIN, &found[0]["range"]), "$scroe");
    }
    editor.client.notifications.clear();
    editor.close(MAIN);
    editor.diagnostics_numbering(MAIN, 0);
    assert_eq!(editor.text(MAIN), original(MAIN));
}

#[test]
fn a_change_to_one_file_marks_others_until_it_is_undone() {
    let mut editor = Editor::new();
    editor.set(GAME, &edited(GAME, "\"score\": 0", "\"points\": 0"));
    let found = editor.diagnostics_numbering(MAIN, 2);
    assert_eq!(editor.marked(MAIN, &found[1]["range"]), "$score");
    editor.set(GAME, original(GAME));
    editor.diagnostics_numbering(MAIN, 0);

    editor.set(
        MAIN,
        &original(MAIN)
            .replace("\"event\": \"scored\", \"next\"", "\"event\": \"ping\", \"next\"")
            .replace("{ \"from\": \"heard.points\" }", "1"),
    );
    let found = editor.diagnostics_numbering(SCRIPT, 1);
    assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("unheard"), &json!(2)));
    editor.set(SCRIPT, &edited(SCRIPT, "$score > 0", "$score +* 0"));
    assert!(
        each(&editor.diagnostics(SCRIPT), "message")
            .iter()
            .any(|it| it.starts_with("expected a value"))
    );
}

#[test]
fn a_file_that_is_not_json_marks_no_other() {
    for (path, old) in
        [(GAME, "\"score\": 0,"), (SPLIT, "\"format\": 1,"), (MAIN, "\"format\": 1,")]
    {
        let mut editor = Editor::new();
        editor.set(path, &edited(path, old, "\"half"));
        assert_eq!(items(&editor.diagnostics(path)).len(), 1);
        for other in [GAME, SPLIT, MAIN, SCRIPT].into_iter().filter(|other| *other != path) {
            editor.set(other, original(other));
            assert_eq!(editor.diagnostics(other), json!([]), "{other}, with {path} broken");
        }
    }
}

#[test]
fn the_errors_of_a_node_that_is_not_wired_yet_are_only_information() {
    let mut editor = Editor::new();
    editor.set(
        MAIN,
        &edited(
            MAIN,
            "\"buy\": {",
            r#""new": { "type": "log", "value": { "expr": "$zz" } }, "buy": {"#,
        ),
    );
    let found = editor.diagnostics(MAIN);
    let seen = items(&found)
        .iter()
        .map(|it| (it["severity"].as_u64().unwrap(), editor.marked(MAIN, &it["range"])));
    assert_eq!(Vec::from_iter(seen), [(2, "\"new\"".into()), (3, "$zz".into())]);
}

#[test]
fn changes_on_disk_are_noticed_whether_or_not_the_editor_tells() {
    let mut editor = Editor::new();
    editor.set(MAIN, original(MAIN));
    editor.diagnostics(MAIN);
    fs::remove_file(editor.scratch.path(&format!("{ROOT}/{SPLIT}"))).unwrap();
    assert!(
        each(&editor.diagnostics_numbering(MAIN, 1), "message")[0]
            .starts_with("there is no function")
    );
    editor.write("functions/new/name.json", original(SPLIT));
    editor.diagnostics_numbering(MAIN, 0);

    editor.write(PRICES, original(PRICES).replace('9', "x"));
    editor.client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": editor.uri(PRICES), "type": 2 }] }),
    );
    let found = editor.diagnostics_numbering(PRICES, 1);
    assert_eq!(editor.marked(PRICES, &found[0]["range"]), "x");

    editor.write("components/old.json", b"{ \"about\": \"caf\xE9\" }");
    assert!(
        each(&editor.diagnostics_numbering("components/old.json", 1), "message")[0]
            .contains("not UTF-8")
    );
    fs::remove_file(editor.scratch.path(&format!("{ROOT}/components/old.json"))).unwrap();
    editor.diagnostics_numbering("components/old.json", 0);
}

#[test]
fn a_file_that_was_never_saved_is_part_of_its_game() {
    let mut editor = Editor::new();
    editor.set(GAME, &edited(GAME, "[\"Main\"]", "[\"Main\", \"Game\"]"));
    assert_eq!(items(&editor.diagnostics(GAME)).len(), 1);
    // Its name does not make `components` a game.
    editor.set("components/game.json", r#"{ "format": 1, "component": "Game", "nodes": {} }"#);
    assert_eq!(editor.diagnostics("components/game.json"), json!([]));
    editor.diagnostics_numbering(GAME, 0);
    assert!(!editor.scratch.path(&format!("{ROOT}/components/game.json")).exists());
}

#[test]
fn each_file_is_checked_in_the_nearest_game() {
    let mut editor = Editor::new();
    let graph = r#"{ "format": 1, "component": "A", "allow": ["unused_component"], "nodes": {
        "start": { "type": "on_start", "next": "say" }, "say": { "type": "log", "value": { "expr": "$lives" } } } }"#;
    for root in ["/other", "levels/inner"] {
        editor.write(
            &format!("{root}/game.json"),
            r#"{ "format": 1, "name": "B", "variables": { "lives": 3 } }"#,
        );
    }
    for (path, errors) in [
        ("/other/components/a.json", 0),
        ("levels/inner/components/a.json", 0),
        ("components/a.json", 1),
    ] {
        editor.set(path, graph);
        assert_eq!(items(&editor.diagnostics(path)).len(), errors, "{path}");
    }
    editor.set("/new/components/a.json", graph);
    editor.set("/new/game.json", r#"{ "format": 1, "name": "Unsaved" }"#);
    editor.diagnostics_numbering("/new/components/a.json", 1);
}

#[cfg(unix)]
#[test]
fn a_game_is_one_game_by_whatever_link_it_is_reached() {
    let mut editor = Editor::new();
    std::os::unix::fs::symlink(ROOT, editor.scratch.path("link")).unwrap();
    editor.set("/link/components/main.json", &original(MAIN).replace("$score", "$points"));
    editor.diagnostics_numbering("/link/components/main.json", 2);
    editor.set(GAME, &edited(GAME, "\"score\": 0", "\"score\": 0, \"points\": 0"));
    editor.diagnostics_numbering("/link/components/main.json", 0);
}

#[test]
fn a_tiled_map_is_marked_and_renamed_in() {
    let mut editor = Editor::new();
    let map = "assets/field.tmx";
    editor.write(
        map,
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <objectgroup name="é"><object id="1" type="Playr" x="0" y="0"/></objectgroup>
</map>"#,
    );
    editor.set(
        GAME,
        &edited(GAME, "\"scene\": [", "\"scene\": [{ \"file\": \"assets/field.tmx\" }, "),
    );
    let found = editor.diagnostics_numbering(map, 1);
    assert!(editor.marked(map, &found[0]["range"]).contains("Playr"));
    editor.set(map, &editor.text(map).replace("Playr", "Player"));
    assert_eq!(editor.diagnostics(map), json!([]));
    let edit =
        editor.ask("rename", editor.place(GAME, "\"Pla¦yer\": {"), json!({ "newName": "Knight" }));
    assert_eq!(editor.apply(&edit), [map, GAME]);
    assert!(editor.text(map).contains("type=\"Knight\" x"));
}
