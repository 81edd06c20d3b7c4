//! What is done with a fuzzer's bytes, and what must hold afterwards.

use std::fmt::Display;
use std::sync::LazyLock;

use serde_json::json;

use super::bundle::{LIMITS, picture, unbundled};
use crate::base::words::is_unprintable;
use crate::base::{Limits, Report};
use crate::content::format::{Files, Folder, is_json};
use crate::game::save_store::SaveStore;
use crate::game::script::{Progress, Runner, Script};
use crate::game::{Game, Play};
use crate::platform::files::SaveFolder;
use crate::tools::diagram::Analysis;
use crate::tools::draw::Sheet;
use crate::tools::fmt::formatted;
use crate::tools::import::sandspiel::{self, Request};
use crate::world::saves::{encode, file_text};

const MOST_STEPS: usize = 12;
const LONGEST_MESSAGE: usize = 20_000;

/// A game with something of every sort for expressions, scripts and saves to name.
pub static PLAYGROUND: LazyLock<Game> =
    LazyLock::new(|| Game::load(&unbundled(include_str!("playground.txt"))).unwrap());

pub fn expression(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let commands = json!([{ "print": text }, { "set": "$thing", "value": { "expr": text } }]);
    script(json!({ "format": 1, "script": commands }).to_string().as_bytes())
}

pub fn script(bytes: &[u8]) -> bool {
    let Some(script) = read_script(&PLAYGROUND, bytes) else { return false };
    follow(&script, &mut script.start());
    true
}

pub fn graph(bytes: &[u8]) -> bool {
    let files = unbundled(&String::from_utf8_lossy(bytes));
    // Doing all of these for each input would leave time for few inputs.
    let choice = bytes.len() % 8;
    match choice {
        0 => draw_graphs(&files),
        1 => format_files(&files),
        _ => {}
    }
    let Some(game) = accepted(Game::load(&files)) else { return false };
    assert_fit_to_show(game.warnings());
    if !is_quick(&game) {
        return true;
    }
    let script = files.read("script.json").ok().and_then(|script| read_script(&game, &script));
    let mut play = match &script {
        Some(script) if choice < 4 => script.start(),
        _ => game.start(0),
    };
    script.iter().for_each(|script| follow(script, &mut play));
    if choice == 7 {
        play.reload(&game);
    }
    step_and_draw(&mut play);
    true
}

pub fn table(bytes: &[u8]) -> bool {
    // The header chooses the columns, so that a file need not have all of them.
    let text = String::from_utf8_lossy(bytes).replace('\0', "").to_lowercase();
    let types = ["number", "boolean", "text", "color", "vector", "any", "kind", "object"];
    let columns = types.iter().map(|ty| (format!("a_{ty}"), json!(ty)));
    let lists = ["number", "text"].map(|ty| (format!("{ty}s"), json!(format!("list<{ty}>"))));
    let keyed = [("counts", "map<text, number>"), ("an_item", "Item")]
        .map(|(name, ty)| (name.into(), json!(ty)));
    let columns = columns.chain(lists).chain(keyed).filter(|(name, _)| text.contains(name));
    let game = json!({ "format": 1, "name": "Table", "limits": { "items": 40, "text": 300 },
        "structures": { "Item": { "count": 1, "spot": { "type": "vector" } } },
        "objects": { "Coin": {} }, "scene": [{ "object": "Coin", "name": "Prize" }],
        "tables": { "T": { "columns": serde_json::Map::from_iter(columns), "file": "tables/t.csv" } } });
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("tables/t.csv", bytes);
    let Some(game) = accepted(Game::load(&files)) else { return false };
    assert_fit_to_show(game.warnings());
    game.start(0).world().checksum();
    true
}

pub fn map(bytes: &[u8]) -> bool {
    const GAME: &str = include_str!("../../fixtures/format-1-additions/tiled/game.json");
    let mut files =
        unbundled(&format!("{GAME}\n--- assets/level.tmx\n{}", String::from_utf8_lossy(bytes)));
    files.insert(
        "components/roll.json",
        include_str!("../../fixtures/format-1-additions/tiled/components/roll.json"),
    );
    files.insert("assets/tiles.png", picture());
    let Some(game) = accepted(Game::load(&files)) else { return false };
    assert_fit_to_show(game.warnings());
    let mut play = game.start(0);
    step_and_draw(&mut play);
    play.reload(&game);
    true
}

pub fn save(bytes: &[u8]) -> bool {
    thread_local!(static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap());
    let (folder, catalog) = (FOLDER.with(|folder| folder.path().to_owned()), PLAYGROUND.catalog());
    let names = ["best", "names"];
    let name = names.into_iter().find(|name| String::from_utf8_lossy(bytes).contains(name));
    let path = folder.join(name.unwrap_or("kept")).with_extension("json");
    let read = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let (mut store, values) = SaveStore::open(SaveFolder::new(folder.clone()), None, catalog);
        std::fs::remove_file(&path).unwrap();
        store.take_notes().for_each(|note| assert_fit_to_show(&note.line));
        values
    };
    let values = read(bytes);
    let Some((name, value)) = values.first_key_value() else { return false };
    let again = read(file_text(Some(name), value, catalog).unwrap().as_bytes());
    assert_eq!(encode(&again[name], catalog), encode(value, catalog));
    step_and_draw(&mut Play::new(&PLAYGROUND, 0, values, None));
    true
}

pub fn import(bytes: &[u8]) -> bool {
    let export = json!([null, null, String::from_utf8_lossy(bytes)]).to_string();
    // The one variable of the painter's that imported elements read.
    let variables = json!({ "pointerCell": { "type": "vector" } });
    let game = json!({ "format": 1, "variables": variables, "objects": {}, "scene": [],
        "screen": { "size": [8, 8] }, "limits": { "work": LIMITS.work, "visit": LIMITS.visit } });
    let mut painter = Files::new();
    painter.insert("game.json", game.to_string());
    let file = if bytes.starts_with(b"<") { export.as_bytes() } else { bytes };
    let request = Request { file, name: "Imported", size: Some(3), scene: None, painter: &painter };
    let files = match sandspiel::import(&request) {
        Ok(imported) => imported.files,
        Err(errors) => {
            errors.iter().for_each(|error| assert!(error.len() < LONGEST_MESSAGE));
            return false;
        }
    };
    let game = Game::load(&files).unwrap_or_else(|report| panic!("it does not load:\n{report}"));
    let last = game.catalog().elements.len() - 1;
    let cells = json!({ "legend": { "a": last, ".": 0 }, "rows": ["a.a", ".a."] });
    let script = json!({ "format": 1, "script": [{ "set_cells": cells }, { "steps": 2 }] });
    follow(&read_script(&game, script.to_string().as_bytes()).unwrap(), &mut game.start(0));
    true
}

fn read_script(game: &Game, bytes: &[u8]) -> Option<Script> {
    accepted(Script::load(game, "script.json".into(), Ok(bytes.into()), Some(&|_| Ok(picture()))))
}

/// Runs the first steps of a script.
fn follow(script: &Script, play: &mut Play) {
    let mut runner = Runner::new(script.clone());
    for _ in 0..MOST_STEPS {
        match runner.advance(play) {
            Ok(Progress::Finished) => break,
            Ok(_) => {}
            Err(failure) => return assert_fit_to_show(&failure),
        }
    }
    assert_printable(&play.take_trace());
    play.errors().for_each(|(error, _)| assert_fit_to_show(error));
}

fn step_and_draw(play: &mut Play) {
    (0..3).for_each(|_| play.step());
    play.world().checksum();
    play.screenshot();
    play.errors().for_each(|(error, _)| assert_fit_to_show(error));
}

/// A game may ask for limits under which one step takes minutes.
fn is_quick(game: &Game) -> bool {
    let (catalog, sizes) = (game.catalog(), |it: Limits| [it.work, it.objects, it.bytes]);
    catalog.screen.size.iter().all(|side| *side <= 1000)
        && sizes(catalog.limits).iter().zip(sizes(LIMITS)).all(|(own, small)| *own <= 10 * small)
}

fn draw_graphs(files: &Files) {
    let analysis = Analysis::of(files);
    let diagrams = analysis.graphs().take(3).filter_map(|(_, _, path)| analysis.diagram(path).ok());
    diagrams.for_each(|diagram| drop(Sheet::of(&diagram).to_svg()));
}

fn format_files(files: &Files) {
    for (path, contents) in files.contents.iter().filter(|(path, _)| is_json(path)).take(4) {
        if let Ok(once) = formatted(path, contents) {
            assert_eq!(formatted(path, once.as_bytes()).unwrap(), once);
        }
    }
}

fn accepted<T>(result: Result<T, Report>) -> Option<T> {
    result.inspect_err(assert_fit_to_show).ok()
}

fn assert_fit_to_show(message: &impl Display) {
    let message = message.to_string();
    assert!(message.len() < LONGEST_MESSAGE, "a message of {} bytes", message.len());
    assert_printable(&message);
}

fn assert_printable(text: &str) {
    assert!(!text.contains(|c| c != '\n' && is_unprintable(c)), "{text:?}");
}
