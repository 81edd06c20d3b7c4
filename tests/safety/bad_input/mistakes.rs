//! The smallest input of each fault that fuzzing and the like have found.

use serde_json::json;

use crate::bad_input::capped::{CHECK, GRAPH, RUN, declaring, doing, numbered};
use crate::common::Scratch;

#[test]
fn reading_an_unfinished_node_that_no_trigger_reaches_is_an_error() {
    let unfinished = [json!({ "type": "call" }), json!({ "type": "call", "function": "Missing" })];
    let readers = [
        json!({ "type": "log", "value": { "from": "loose.answer" } }),
        json!({ "type": "set_variable", "variable": "loose.answer.x", "value": 1 }),
    ];
    for (loose, reader) in
        unfinished.iter().flat_map(|it| readers.iter().map(move |reader| (it, reader)))
    {
        let nodes =
            json!({ "start": { "type": "on_start", "next": "it" }, "it": reader, "loose": loose });
        Scratch::with_game(json!({}), nodes).capped(RUN).exits(2).says("no trigger reaches");
    }
}

#[test]
fn a_number_that_json_lacks_is_named() {
    for word in ["NaN", "Infinity", "-Infinity", "nan", "-inf"] {
        let scratch = doing(json!({}), json!({ "type": "log", "value": 12345 }));
        scratch.edit(GRAPH, "12345", word);
        scratch.capped(CHECK).exits(2).says(&format!("JSON has no `{word}`"));
    }
}

#[test]
fn after_many_damaged_pictures_the_rest_are_not_decoded() {
    let sprite = |at: usize| json!({ "picture": format!("assets/{}a.png", "./".repeat(at)) });
    let scratch = declaring(json!({ "sprites": numbered(50, sprite) }));
    scratch.write("game/assets/a.png", "damaged");
    scratch.capped(CHECK).exits(2).says("\n16 errors\n");
}

#[test]
fn an_export_is_read_as_a_games_files_are() {
    let (scratch, import) = (Scratch::new(), ["import", "sandspiel", "export.json", "game"]);
    scratch.write("export.json", "\n```json\n[null]\n```");
    scratch.capped(&import).exits(2).says("on line 2, this is a Markdown fence");
    scratch.write("export.json", "// Mine\n[null, null,]");
    scratch.capped(&import).exits(0).says("Imported 2 elements");
}
