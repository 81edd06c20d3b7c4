//! The Game and Kinds pages, and keeping a value from the debugger.

use super::*;
use crate::lang::vm::watch::Instance;

impl Harness {
    fn turn_to(&mut self, at: &[&str]) {
        self.run(Command::show(at));
        self.send([]);
    }

    /// Where a text is in the middle of the window.
    fn middle_text(&self, text: &str) -> Pos2 {
        let is_it =
            |(shown, at): &&(String, Pos2)| shown == text && self.editor.canvas.area.contains(*at);
        self.texts.iter().find(is_it).unwrap_or_else(|| panic!("no {text:?} in {:?}", self.texts)).1
    }

    /// The start of the control beside a label.
    fn control_of(&self, label: &str) -> Pos2 {
        pos2(self.editor.canvas.area.left() + 232.0, self.middle_text(label).y)
    }

    /// The nearest such text on the same line as a point.
    fn click_beside(&mut self, point: Pos2, text: &str) {
        let found =
            self.texts.iter().filter(|(shown, at)| shown == text && (at.y - point.y).abs() < 8.0);
        self.click(
            found
                .map(|(_, at)| *at)
                .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
                .unwrap(),
        );
    }
}

#[test]
fn a_named_input_gets_keys_by_pressing_and_by_choosing() {
    let mut app = Harness::new();
    app.click_text("Game");
    app.click_text("Inputs");
    app.click_text("+ Add named input");
    app.enter("jump");
    app.click(app.middle_text("+"));
    app.key(Modifiers::NONE, Key::W);
    app.click(app.middle_text("+"));
    app.click_text("PadSouth");
    assert_eq!(app.json(GAME_FILE)["inputs"], json!({ "jump": ["W", "PadSouth"] }));
    assert_eq!(app.texts.iter().filter(|(text, _)| text == "PadSouth").count(), 1);
    (0..3).for_each(|_| app.key(Modifiers::COMMAND, Key::Z));
    assert_eq!(app.workspace().text(GAME_FILE), Some(FILES[0].1));
}

#[test]
fn a_table_gains_a_row_that_is_dragged_to_the_top_and_a_nested_type() {
    let mut app = Harness::new();
    app.turn_to(&["tables"]);
    app.click_text("+ Add row");
    let (first, second) = (app.middle_text("5"), app.middle_text("1"));
    app.click(pos2(first.x, second.y));
    app.enter("9");
    app.drag(second - vec2(13.0, 0.0), first);
    assert_eq!(
        app.json(GAME_FILE)["tables"]["Prices"]["rows"],
        json!([{ "gold": 9 }, { "gold": 5 }])
    );
    for text in ["number", "map<…>", "map<text, …>", "map<text, list<…>>", "kind"] {
        app.click_text(text);
    }
    assert_eq!(app.json(GAME_FILE)["tables"]["Prices"]["columns"]["gold"], "map<text, list<kind>>");
    assert!(app.has_text("Expected a map<text, list<kind>>, found a number"), "{:?}", app.texts);
}

#[test]
fn a_kind_is_added_given_a_look_and_a_new_component_renamed_and_deleted() {
    let mut app = Harness::new();
    app.click_text("Kinds");
    app.click_text("+");
    app.enter("Coin");
    app.click(app.control_of("shape"));
    app.click_text("ellipse");
    app.click(app.control_of("depth"));
    app.enter("=$score");
    app.click(app.control_of("color") - vec2(5.0, 0.0));
    let inside = app.control_of("color") + vec2(150.0, 150.0);
    app.drag(inside, inside + vec2(30.0, 10.0));
    app.key(Modifiers::NONE, Key::Escape);
    assert!(app.json(GAME_FILE)["objects"]["Coin"]["transform"]["color"].is_string());
    app.key(Modifiers::COMMAND, Key::Z);
    app.click_text("New component");
    app.enter("Spin");
    assert_eq!(app.editor.files.shown_path(), "components/spin.json");
    app.click_text("Kinds");
    app.click(app.middle_text("Coin"));
    app.enter("Gem");
    let gem = json!({ "components": ["Spin"], "transform": { "depth": { "expr": "$score" }, "shape": "ellipse" } });
    assert_eq!(app.json(GAME_FILE)["objects"]["Gem"], gem);
    app.click_beside(app.middle_text("depth"), "×");
    assert_eq!(app.json(GAME_FILE)["objects"]["Gem"]["transform"], json!({ "shape": "ellipse" }));
    app.click_text("Delete");
    assert_eq!(app.json(GAME_FILE)["objects"], json!({ "Hero": { "components": ["Main"] } }));
}

#[test]
fn what_is_being_typed_is_kept_when_another_section_or_page_is_chosen() {
    let mut app = Harness::new();
    for (typed, next) in [("One", "States"), ("Two", "Graphs")] {
        app.turn_to(&[]);
        app.click(app.control_of("name"));
        app.send([Event::Text(typed.into())]);
        app.click_text(next);
        assert_eq!(app.json(GAME_FILE)["name"], typed);
    }
}

#[test]
fn the_pages_show_any_wrong_file() {
    let mut app = Harness::new();
    let wrong = r#"{ "variables": { "a": { "value": 1 }, "b": null }, "states": 1, "odd": [], "inputs": { "a": [1] },
      "tables": { "A": { "columns": { "a": 1 }, "rows": [2, { "b": {} }] }, "B": { "file": "tables/gone.csv" } },
      "objects": { "A": { "components": [1], "instance": 2, "transform": { "size": [1] }, "contents": [{}] }, "B": 3 } }"#;
    for text in [wrong, "{}", ""] {
        fs::write(app.folder.path().join(GAME_FILE), text).unwrap();
        app.editor.project.workspace.refresh();
        app.editor.refresh();
        let parts: [&[&str]; 7] = [
            &[],
            &["variables"],
            &["states"],
            &["inputs"],
            &["tables"],
            &["objects", "A"],
            &["objects", "B"],
        ];
        for at in parts {
            app.turn_to(at);
            assert_eq!(app.has_text("The file does not hold"), text.is_empty());
        }
    }
}

#[test]
fn a_tried_value_is_kept_as_one_edit() {
    let mut app = Harness::new();
    app.key(Modifiers::NONE, Key::F6);
    app.click_text("Tables");
    app.click_rightmost("5");
    app.enter("8");
    app.click_text("Keep");
    assert!(!app.has_text("TRIED"));
    app.key(Modifiers::COMMAND, Key::Z);
    assert!(app.has_text("Prices[0].gold = 8") && !app.workspace().is_unsaved());
    app.click_text("Keep");
    app.save();
    assert_eq!(app.on_disk(GAME_FILE), FILES[0].1.replace('5', "8"));
    assert!(!app.has_text("Not saved"));
}

#[test]
fn who_stays_under_the_pointer_and_the_filter_finds_a_property() {
    let mut app = Harness::new();
    app.key(Modifiers::NONE, Key::F6);
    let score = |app: &Harness| {
        app.texts.iter().rfind(|(text, at)| text == "$score" && at.x > 1100.0).unwrap().1
    };
    let before = score(&app);
    app.click_beside(before, "Who?");
    app.send([]);
    assert!(app.has_text("This node changed $score"));
    assert!((score(&app).y - before.y).abs() < 1.0, "{:?}", app.texts);

    let hero = app.editor.session.debugger.as_ref().unwrap().world().objects.in_order()[0];
    app.run(Command::SelectInstance(Some(Instance::Object(hero)), false));
    app.click_rightmost("Filter");
    app.enter("HITBOX_");
    assert!(app.has_text("hitbox_offset") && !app.has_text("position"));
}

#[test]
fn a_cell_unfolds_in_the_debugger() {
    let mut app = Harness::new();
    let table = json!({ "columns": { "gold": "list<number>" }, "rows": [{ "gold": [41, 42] }] });
    app.run(Command::edit(crate::tools::edit::Edit::set(GAME_FILE, &["tables", "Prices"], table)));
    app.editor.reload_game(Ok(app.editor.project.analysis.game.clone().unwrap()));
    app.click_text("Tables");
    let cell = app.texts.iter().find(|(text, _)| text == "[41, 42]").unwrap().1;
    app.click(cell - vec2(40.0, 0.0));
    assert!(app.has_text("[1]") && app.has_text("42"));
}

#[test]
fn help_shows_code_without_its_backticks() {
    let text = |help| widgets::marked(help, 13.0, style::TEXT).text;
    assert_eq!((text("a `b` c"), text("`a` and one `")), ("a b c".into(), "a and one `".into()));
}
