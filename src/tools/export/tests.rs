use std::fs;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::web_player::WebPlayer;
use super::{Export, site};
use crate::content::bundle;
use crate::content::format::{Files, Folder, TraceLevel, shipped_games, to_strict_json};
use crate::game::Game;
use crate::game::script::{Progress, Runner, Script};
use crate::lang::vm::trace::TraceOptions;
use crate::platform::files::DiskFolder;

fn game_with(component: &str) -> Files {
    let mut files = Files::new();
    files.insert("components/main.json", component).insert(
        "game.json",
        r#"{ "format": 1, "name": "Test", "variables": { "list": [1] },
             "objects": { "Main": { "components": ["Main"] } }, "scene": [{ "object": "Main" }] }"#,
    );
    files
}

/// The trace, the checksum after each step, the effects and the places of the run errors.
fn behaviour(files: &dyn Folder, script: &Value) -> String {
    let game = Game::from_folder(files).unwrap();
    let script = json!({ "format": 1, "script": script }).to_string();
    let mut runner = Runner::new(Script::parse(&game, "script", &script).unwrap());
    let options = TraceOptions { level: TraceLevel::Values, ..TraceOptions::default() };
    let (mut play, mut seen) = (game.start_traced(7, options), String::new());
    while runner.advance(&mut play).unwrap() != Progress::Finished {
        seen += &format!("{}{:08x}\n", play.take_trace(), play.world().checksum());
    }
    seen.extend(play.errors().map(|(error, times)| format!("{} x{times}\n", error.location())));
    seen + &format!("{:?}", play.take_effects())
}

fn text(files: &Files, path: &str) -> String {
    String::from_utf8(files.read(path).unwrap().into()).unwrap()
}

#[test]
fn what_no_trigger_reaches_is_left_out_and_the_rest_stays_in_its_place() {
    let source = game_with(
        r#"{ "$schema": "secret", "format": 1, "component": "Main", "about": "secret",
        "nodes": {
          "secretFirst": { "type": "log", "value": { "expr": "secretData.value + both.value" }, "next": "say" },
          "secretData": { "type": "value", "value": { "from": "secretDeeper" } } /* secret, */ ,
          "secretDeeper": { "type": "value",
                            "value": 2 },
          "both": { "type": "value", "value": 1, "note": "secret" },
          "a": { "note": "secret", "type": "on_step", "order": 2, "next": "say" }, // secret é
          "b": { "type": "on_step", "order": 1, "mode": "On", "modes": { "On": "off", "Off": "fail" } },
          "secretMode": { "type": "set_mode", "trigger": "b", "mode": "On" },
          "off": { "type": "set_mode", "trigger": "b", "mode": "Off" },
          "say": { "type": "log", "value": { "expr": "text(both.value, ' // ', random(1, 9))" } },
          "secretWide": { "type": "log", "value": "é→😀" }, "fail": { "type": "log", "value": { "expr": "$list[5]" } },
          "secretLast": { "type": "log", "value": 0 }
        },
        "frames": { "all": { "title": "secret", "nodes": ["secretLast"] } },
        "comments": { "remark": "secret" }, "layout": { "secretLast": [0, 0] } }"#,
    );
    let export = Export::of(&source).unwrap();
    assert_eq!(export.nodes_left_out, 6);
    assert!(!text(&export.files, "components/main.json").contains("secret"));
    let script = json!([{ "steps": 3 }]);
    let seen = behaviour(&export.files, &script);
    assert!(seen.contains("components/main.json:13:") && seen.contains("1 // "), "{seen}");
    assert_eq!(seen, behaviour(&source, &script));
}

#[test]
fn the_library_stays_when_only_an_unreached_node_calls_it() {
    let source = game_with(
        r#"{ "format": 1, "component": "Main", "nodes": {
          "call": { "type": "call", "function": "builtin:Say", "next": "after" },
          "after": { "type": "log", "value": 1 },
          "start": { "type": "on_start", "next": "count" },
          "count": { "type": "log", "value": { "expr": "length(objects_of('builtin:Bubble'))" } } } }"#,
    );
    let (export, script) = (Export::of(&source).unwrap(), json!([{ "steps": 1 }]));
    assert_eq!(export.nodes_left_out, 1);
    assert_eq!(behaviour(&export.files, &script), behaviour(&source, &script));
}

#[test]
fn an_element_keeps_its_about() {
    let mut source = Files::new();
    source.insert(
        "game.json",
        r#"{ "format": 1, "name": "A", "grid": { "size": [4, 4], "elements": ["Air"] } }"#,
    );
    source.insert("elements/air.json", r##"{ "format": 1, "element": "Air", "about": "Thin.", "colors": ["#000", "#000"], "nodes": {} }"##);
    let script = json!([{ "print": "element_about('Air')" }]);
    assert!(behaviour(&Export::of(&source).unwrap().files, &script).contains("Thin."));
}

fn shipped(name: &str) -> DiskFolder {
    DiskFolder::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs").join(name))
}

/// `WIREPLAY_ROUNDS` sets how many versions of each game are tried.
#[test]
fn games_with_wires_cut_at_random_behave_as_their_exports_do() {
    let rounds = std::env::var("WIREPLAY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let script =
        json!([{ "key": "Enter" }, { "key": "Space" }, { "click": [99, 99] }, { "key": "Z" }]);
    let (mut random, mut left_out) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for name in shipped_games() {
        let whole = Export::of(&shipped(&name)).unwrap();
        let is_needless = |path: &String| path.starts_with("tests/") || path.contains("schema");
        assert!(!whole.files.contents.keys().any(is_needless));
        assert!(behaviour(&whole.files, &script) == behaviour(&shipped(&name), &script), "{name}");
        for _ in 0..rounds {
            let mut source = whole.files.clone();
            for path in whole.files.list("components").unwrap() {
                let written = text(&source, &path);
                let mut graph: Value = serde_json::from_str(&to_strict_json(&written)).unwrap();
                for node in graph["nodes"].as_object_mut().unwrap().values_mut() {
                    if random.random_ratio(1, 12) {
                        node.as_object_mut().unwrap().remove("next");
                    }
                }
                source.insert(&path, format!("{graph:#}"));
            }
            // A cut may leave an output that is read and never made.
            let Ok(_loaded) = Game::load(&source) else { continue };
            let export = Export::of(&source).unwrap();
            left_out += export.nodes_left_out;
            assert!(behaviour(&export.files, &script) == behaviour(&source, &script), "{name}");
        }
    }
    assert!(left_out > 20, "only {left_out} nodes were left out");
}

fn site_of(game: Value, more: &[(&str, &[u8])]) -> Files {
    let mut files = Files::new();
    files.insert("game.json", game.to_string());
    more.iter().for_each(|(path, bytes)| _ = files.insert(path, *bytes));
    let player = WebPlayer { wasm: b"wasm".into(), gl_js: b"js".into() };
    site::files(&Export::of(&files).unwrap(), player).unwrap()
}

fn named(name: &str) -> Files {
    site_of(json!({ "format": 1, "name": name }), &[])
}

#[test]
fn a_name_stays_text_in_the_page() {
    let page = text(&named("</title><b a=\"'&amp;{{bytes}}"), "index.html");
    assert_eq!(page.matches("&lt;/title&gt;&lt;b a=&quot;&apos;&amp;amp;{{bytes}}").count(), 4);
    assert_eq!((page.matches("{{").count(), page.matches("</title>").count()), (4, 1));
}

#[test]
fn a_site_has_the_pixels_of_an_avif_picture_as_a_png() {
    let avif = include_bytes!("../../../tests/fixtures/pictures/alpha.avif");
    let game =
        json!({ "format": 1, "name": "A", "sprites": { "A": { "picture": "assets/a.avif" } } });
    let site = site_of(game, &[("assets/a.avif", avif), ("assets/unused.png", b"")]);
    let files = bundle::unpack(&site.contents["game.bin"]).unwrap().contents;
    assert_eq!(Vec::from_iter(files.keys()), ["assets/a.avif", "game.json"]);
    assert!(files["assets/a.avif"].starts_with(b"\x89PNG"));
    let pixels = |file: &[u8]| crate::content::pictures::game_picture(file).unwrap().rgba.clone();
    assert_eq!(pixels(&files["assets/a.avif"]), pixels(avif));
}

#[test]
fn a_site_has_the_samples_of_a_flac_file_in_packets_that_are_split() {
    let flac = include_bytes!("../../../tests/fixtures/sounds/loop.flac");
    let game = json!({ "format": 1, "name": "A", "sounds": { "A": { "file": "a.flac" } } });
    let files = bundle::unpack(&site_of(game, &[("a.flac", flac)]).contents["game.bin"]).unwrap();
    let (split, decode) = (&files.contents["a.flac"], crate::content::sound::Clip::decode);
    assert!(split.starts_with(b"wireflac") && split.len() < flac.len());
    assert_eq!(decode(split).unwrap(), decode(flac).unwrap());
}

#[test]
fn cells_that_no_table_reads_are_left_out() {
    let table = |column: &str| json!({ "file": "tables/a.csv", "columns": { column: "text" } });
    let game =
        json!({ "format": 1, "name": "A", "tables": { "A": table("cost"), "B": table("size") } });
    let script =
        json!([{ "print": "[dataCount('A'), data('A', 'Axe', 'cost'), data('B', 2, 'size')]" }]);
    let rows = "secret title\r\nname;cost;secrets;size\r\nAxe;5 €;\"secret;\nsecret\";1\r\n;;secret;\r\nBow;7;;\"é;2\"\r\n";
    let in_1252 = encoding_rs::WINDOWS_1252.encode(rows).0.into_owned();
    for file in [rows.into(), in_1252, format!("sep=;\n{rows}").into()] {
        let mut source = Files::new();
        source.insert("game.json", game.to_string()).insert("tables/a.csv", file);
        let export = Export::of(&source).unwrap();
        assert!(!text(&export.files, "tables/a.csv").contains("secret"));
        let seen = behaviour(&export.files, &script);
        assert!(seen.contains("[3, 5 €, é;2]") && seen == behaviour(&source, &script), "{seen}");
    }
}

#[test]
fn a_site_replaces_only_what_an_export_wrote() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("new/site");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    site::write(&folder, &named("First")).unwrap();
    assert!(site::write(scratch.path(), &named("First")).unwrap_err().contains("is not empty"));

    fs::write(folder.join("CNAME"), "mine").unwrap();
    fs::remove_file(folder.join("gl.js")).unwrap();
    site::write(&folder, &named("Second")).unwrap();
    assert!(read("index.html").contains("Second") && read("CNAME") + &read("gl.js") == "minejs");

    let game = fs::read(folder.join("game.bin")).unwrap();
    fs::write(folder.join("index.html"), "edited").unwrap();
    assert!(site::write(&folder, &named("Third")).unwrap_err().contains("index.html has changed"));
    assert!(read("index.html") == "edited" && fs::read(folder.join("game.bin")).unwrap() == game);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 8);
}

#[test]
fn a_web_player_of_another_version_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("cache/player");
    WebPlayer { wasm: b"wasm".into(), gl_js: b"js".into() }.save(&path).unwrap();
    assert_eq!(WebPlayer::open(&path).unwrap().wasm, b"wasm");

    let mut parts = bundle::unpack(&fs::read(&path).unwrap()).unwrap();
    fs::write(&path, bundle::pack(parts.insert("version", "0.0.1+00"))).unwrap();
    let refusal = WebPlayer::open(&path).err().unwrap();
    assert!(refusal.contains("is for wireplay 0.0.1+00, and this is "), "{refusal}");
}
