//! `wireplay draw`.

use crate::common::Scratch;
use quick_xml::events::Event;
use serde_json::json;

/// The content of each `<text>`. It fails unless the file is well-formed.
fn texts(svg: &str) -> Vec<String> {
    assert!(!svg.contains(|c: char| (c < ' ' && c != '\n') || c == '\u{FFFF}'));
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().unwrap() {
            Event::Eof => return texts,
            Event::Start(tag) if svg[start..].starts_with("<text") => {
                let span = reader.read_to_end(tag.name()).unwrap();
                let parts = svg[span.start as usize..span.end as usize].split('<');
                let words: String = parts.map(|part| part.rsplit('>').next().unwrap()).collect();
                texts.push(quick_xml::escape::unescape(&words).unwrap().into_owned());
            }
            _ => {}
        }
    }
}

fn door() -> Scratch {
    Scratch::with_game(
        json!({}),
        json!({
            "pressed": { "type": "on_key", "key": "Space", "mode": "Shut", "modes": { "Shut": "say", "Stuck": null } },
            "say": { "type": "log", "value": { "from": "roll" } },
            "roll": { "type": "random", "min": 1, "max": { "expr": "2 * 3" } }
        }),
    )
}

#[test]
fn a_graph_with_modes_is_drawn() {
    let scratch = door();
    scratch.run(&["draw", "game", "Main", "--out", "main.svg"]).exits(0).says("Wrote main.svg");
    insta::assert_snapshot!(scratch.read("main.svg"));

    scratch.run(&["draw", "game", "Main", "--out", "main.PNG"]).exits(0);
    let picture = image::open(scratch.path("main.PNG")).unwrap().into_rgb8();
    let size = format!(r#"width="{}" height="{}""#, picture.width() / 2, picture.height() / 2);
    assert!(scratch.read("main.svg").contains(&size));
    assert!(picture.pixels().any(|pixel| pixel.0 == [0x1F, 0x44, 0x87]), "a trigger is blue");
}

#[test]
fn labels_of_a_built_in_game_are_whole() {
    let scratch = Scratch::new();
    scratch.run(&["draw", "picture-puzzle", "Computer Sort", "--out", "sort.svg"]).exits(0);
    let texts = texts(&scratch.read("sort.svg"));
    let wrapped = "= self.computerSortData.swapsBeforePass";
    let labels = ["Computer Sort", "Backward Pass", "set_mode", "ifGoesOnAfterBackward", wrapped];
    for label in labels.into_iter().chain(["When stepRequested", "$rangeEnd -= 1"]) {
        assert!(texts.iter().any(|text| text == label), "{label}");
    }
}

#[test]
fn any_text_is_escaped() {
    let markup = "</text><a b='\"'>&amp; ]]> 日本";
    let scratch = Scratch::with_game(
        json!({}),
        json!({
            "start": { "type": "on_start", "next": "say", "note": "a\u{0}\u{1b}\u{FFFF}\nb" },
            "say": { "type": "log", "value": markup, "note": "long ".repeat(20_000) },
            markup: { "type": markup }
        }),
    );
    scratch.run(&["draw", "game", "Main", "--out", "main.svg"]).exits(0);
    let texts = texts(&scratch.read("main.svg"));
    assert_eq!(texts.iter().filter(|text| text.contains(markup)).count(), 4, "{texts:?}");
    scratch.run(&["draw", "game", "Main", "--out", "main.png"]).exits(0);
}

#[test]
fn a_graph_with_errors_is_drawn_with_warnings() {
    let scratch = door();
    scratch.edit("game/components/main.json", "\"random\"", "\"randon\"");
    let ran = scratch.run(&["draw", "game", "Main", "--out", "main.svg"]).exits(0);
    ran.says("warning: components/main.json:").says("did you mean `random`?");
    assert!(texts(&scratch.read("main.svg")).contains(&"randon".to_string()));
}

#[test]
fn a_path_chooses_between_graphs_of_one_name() {
    let scratch = door();
    let function =
        json!({ "format": 1, "function": "Main", "nodes": { "in": { "type": "flow_in" } } });
    scratch.write_json("game/functions/main.json", &function);
    let ran = scratch.run(&["draw", "game", "Main", "--out", "main.svg"]).exits(2);
    ran.says("`components/main.json` or `functions/main.json`");
    for path in ["functions/main.json", "./game/functions/main.json"] {
        scratch.run(&["draw", "game", path, "--out", "main.svg"]).exits(0);
        assert!(scratch.read("main.svg").contains(">flow_in<"));
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_writes_nothing() {
    let scratch = door();
    let refused = |game, graph, out| scratch.run(&["draw", game, graph, "--out", out]).exits(2);
    refused("game", "Mian", "a.svg").says("there is no graph `Mian`").says("did you mean `Main`?");
    refused("breakout", "Nothing", "a.svg").says("`Build Level`");
    refused("nowhere", "Main", "a.svg").says("there is no game `nowhere`");
    refused("game", "Main", "a.jpg").says("`.svg` or `.png`");
    refused("game", "Main", "no/a.svg").says("cannot write no/a.svg");
    scratch.write("game/assets/hero.png", "mine");
    refused("game", "Main", "game/assets/hero.png").says("among the game's own files");
    assert_eq!(scratch.read("game/assets/hero.png"), "mine");
    scratch.write("game/components/main.json", "{ \"nodes\": ");
    refused("game", "components/main.json", "a.svg");
    assert!(!scratch.path("a.svg").exists());
}
