//! Maps, structures and cases in the panels.

use super::*;
use crate::lang::vm::watch::Instance;

const GAME: &str = r#"{ "format": 1, "name": "Test", "structures": { "Item": { "count": 1 } },
  "variables": { "bag": { "type": "map<text, Item>" }, "many": { "type": "list<number>" } },
  "objects": { "Hero": { "components": ["Main"] } }, "scene": [{ "object": "Hero" }] }"#;

const GRAPH: &str = r#"{ "format": 1, "component": "Main", "locals": { "spare": 0 }, "nodes": {
  "begin": { "type": "on_start", "next": "fill" },
  "fill": { "type": "set_variable", "variable": "$many", "value": { "expr": "filled(10000, 7)" }, "next": "put" },
  "put": { "type": "set_variable", "variable": "$bag", "value": { "expr": "{'gel': Item{count: 25}, 'axe': Item{}}" }, "next": "which" },
  "which": { "type": "switch", "value": { "expr": "length($bag)" }, "cases": { "2": "drop" } },
  "drop": { "type": "set_variable", "variable": "$bag", "value": { "expr": "remove_key($bag, 'axe')" }, "next": "once" },
  "once": { "type": "do_once" } } }"#;

fn app() -> Harness {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("components")).unwrap();
    fs::write(folder.path().join(GAME_FILE), GAME).unwrap();
    fs::write(folder.path().join(MAIN), GRAPH).unwrap();
    Harness::open(folder)
}

impl Harness {
    pub(super) fn has_text(&self, start: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.starts_with(start))
    }

    /// The canvas may have the same text, further left.
    pub(super) fn click_rightmost(&mut self, text: &str) {
        let found = self.texts.iter().filter(|(shown, _)| shown == text).map(|(_, at)| *at);
        let found = found.max_by(|a, b| a.x.total_cmp(&b.x));
        let found = found.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.texts));
        // A tooltip takes a frame to find its place, and may lie under the pointer until then.
        self.send([Event::PointerMoved(found)]);
        self.click(found);
    }
}

#[test]
fn a_map_unfolds_and_tells_who_removed_a_key() {
    let mut app = app();
    app.click_rightmost("$bag");
    app.click_rightmost("['gel']");
    assert!(app.has_text("count") && app.has_text("25"));
    app.click_text("Who? Type a key, even a removed one");
    app.enter("axe");
    app.send([]);
    assert!(
        app.has_text("This node removed $bag['axe'], which was Item{count: 1}"),
        "{:?}",
        app.texts
    );
}

#[test]
fn a_long_list_unfolds_a_page_at_a_time() {
    let mut app = app();
    app.click_rightmost("$many");
    // egui paints a number apart from the words around it.
    let shown = String::from_iter(app.texts.iter().map(|(text, _)| text.as_str()));
    assert!(
        shown.contains("From 0 of 10000") && app.has_text("[0]") && !app.has_text("[30]"),
        "{:?}",
        app.texts
    );
}

#[test]
fn cases_are_added_and_renamed_in_the_details() {
    let mut app = app();
    let title = app.title_of("which");
    app.click(title);
    app.click_text("Add a case");
    app.enter("3");
    assert_eq!(app.json(MAIN)["nodes"]["which"]["cases"], json!({ "2": "drop", "3": null }));
    let column = app.texts.iter().find(|(text, _)| text == "Add a case").unwrap().1;
    let twos = app.texts.iter().filter(|(text, _)| text == "2").map(|(_, at)| *at);
    app.click(twos.min_by(|a, b| a.distance(column).total_cmp(&b.distance(column))).unwrap());
    app.key(Modifiers::COMMAND, Key::A);
    app.enter("two");
    assert_eq!(app.json(MAIN)["nodes"]["which"]["cases"], json!({ "two": "drop", "3": null }));
}

#[test]
fn a_component_gains_a_stream_and_a_map() {
    let mut app = app();
    app.click_text("The game's stream");
    app.enter("sparks");
    assert_eq!(app.json(MAIN)["random"], "sparks");
    app.click_text("number");
    app.click_text("map<…>");
    app.click_text("map<text, …>");
    app.click_rightmost("text");
    assert_eq!(app.json(MAIN)["locals"]["spare"], json!({ "type": "map<text, text>" }));
}

#[test]
fn a_structure_gains_a_field_and_another_is_renamed() {
    let mut app = app();
    app.run(Command::show(&["structures"]));
    app.send([]);
    app.click_text("+ Add field");
    app.enter("price");
    app.click_text("count");
    app.key(Modifiers::COMMAND, Key::A);
    app.enter("amount");
    assert_eq!(app.json(GAME_FILE)["structures"], json!({ "Item": { "amount": 1, "price": 0 } }));
    assert!(app.json(MAIN).to_string().contains("Item{amount: 25}"));
}

#[test]
fn a_gate_shows_its_state_in_words() {
    let mut app = app();
    let hero = app.editor.session.debugger.as_ref().unwrap().world().objects.in_order()[0];
    app.run(Command::SelectInstance(Some(Instance::Object(hero)), true));
    app.send([]);
    assert!(app.has_text("gate once") && app.has_text("first has run 1 time"));
    assert!(!app.has_text("do_once@"));
}
