//! The page of assets, and the tile painter.

use std::path::{Path, PathBuf};

use super::*;

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn game_of(text: &str) -> Harness {
    let folder = tempfile::tempdir().unwrap();
    // Written later, it would be reloaded at some moment, and its errors would move the page.
    fs::write(folder.path().join(GAME_FILE), text).unwrap();
    let mut app = Harness::open_even_with_errors(folder);
    app.click_text("Assets");
    app
}

fn with_files(paths: &[&str]) -> Harness {
    let mut app = game_of(r#"{ "format": 1, "name": "G" }"#);
    app.run(Command::AddFiles(paths.iter().map(|path| fixture(path)).collect()));
    app.send([]);
    app
}

fn has_text(app: &Harness, words: &str) -> bool {
    app.texts.iter().any(|(text, _)| text.contains(words))
}

fn places_of<'a>(app: &'a Harness, text: &'a str) -> impl Iterator<Item = Pos2> {
    let page = app.editor.canvas.area;
    app.texts.iter().filter(move |it| it.0 == text && page.contains(it.1)).map(|it| it.1)
}

/// The number that follows a label.
fn dial_after(app: &Harness, label: &str) -> Pos2 {
    app.texts.iter().skip_while(|(text, _)| text != label).nth(1).unwrap().1
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

#[test]
fn added_files_are_one_step_and_come_back_from_the_backup() {
    let app = with_files(&[
        "graphs/platformer/assets/fox.png",
        "Cargo.toml",
        "tests/fixtures/fonts/latin.ttf",
    ]);
    assert!(has_text(&app, "was not added: it is not a picture"));
    assert!(has_text(&app, "in 1 frame of"));

    let Harness { editor, folder, .. } = app;
    drop(editor);
    let mut app = Harness::open(folder);
    app.click_text("Restore");
    assert!(!app.folder.path().join("assets").exists());
    app.save();
    let saved = fs::read(app.folder.path().join("assets/fox.png")).unwrap();
    assert_eq!(saved, fs::read(fixture("graphs/platformer/assets/fox.png")).unwrap());
    assert_eq!(app.json(GAME_FILE)["fonts"]["Latin"]["file"], "assets/latin.ttf");
    app.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(app.json(GAME_FILE), json!({ "format": 1, "name": "G" }));
}

#[test]
fn a_file_that_would_take_the_game_past_a_limit_is_refused() {
    let font = |number| (format!("F{number}"), json!({ "file": "builtin:fonts/pixel" }));
    let fonts: Value = (0..100).map(font).collect();
    let mut app = game_of(&json!({ "format": 1, "name": "G", "fonts": fonts }).to_string());
    app.run(Command::AddFiles(vec![fixture("tests/fixtures/fonts/latin.ttf")]));
    assert_eq!(app.editor.notices.last(), Some("Nothing was added: a game has at most 100 fonts"));
    assert!(!app.workspace().is_unsaved());
}

#[test]
fn a_sheet_is_cut_while_it_is_seen_and_its_frames_are_clicked_into_an_animation() {
    let mut app = with_files(&["graphs/platformer/assets/fox.png"]);
    app.click(dial_after(&app, "Grid"));
    app.send([Event::Text("8".into())]);
    assert!(has_text(&app, "in 8 frames of") && places_of(&app, "7").count() == 1);
    assert_eq!(app.json(GAME_FILE)["sprites"]["Fox"].get("columns"), None);
    app.key(Modifiers::NONE, Key::Enter);
    assert_eq!(app.json(GAME_FILE)["sprites"]["Fox"]["columns"], 8);

    app.click_text("New animation");
    for frame in ["3", "4", "5"] {
        let on_sheet = places_of(&app, frame).last().unwrap();
        app.click(on_sheet + vec2(10.0, 10.0));
    }
    let frames = |app: &Harness| app.json(GAME_FILE)["animations"]["Fox"]["frames"].clone();
    assert_eq!(frames(&app), json!([3, 4, 5]));
    let [first, second, third] = ["3", "4", "5"].map(|it| places_of(&app, it).next().unwrap());
    app.drag(first, third);
    assert_eq!(frames(&app), json!([4, 5, 3]));
    app.click(second);
    assert_eq!(frames(&app), json!([4, 3]));
}

const LEVEL: &str = r##"{ "format": 1, "name": "G",
  "tilesets": { "Set": { "size": [8, 8], "legend": { "#": { "color": "#FFF" }, "=": { "color": "#F00" } } } },
  "tilemaps": { "Level": { "tileset": "Set", "rows": ["......", "......", "......", "....=?"] } } }"##;

#[test]
fn each_stroke_of_each_tool_is_one_step() {
    let mut app = game_of(LEVEL);
    app.click_text("Level");
    // The unknown tile is marked, and the map is enlarged as far as it is ever fitted.
    let last = places_of(&app, "?").next().unwrap();
    let cell = |x: f32, y: f32| last + 96.0 * vec2(x - 5.0, y - 3.0);
    let rows = |app: &Harness| app.json(GAME_FILE)["tilemaps"]["Level"]["rows"].clone();
    let (start, end) = (cell(0.0, 0.0), cell(9.0, 0.0));
    app.send([
        Event::PointerMoved(start),
        button(start, true),
        Event::PointerMoved(end),
        button(end, false),
    ]);
    assert_eq!(rows(&app), json!(["######", "......", "......", "....=?"]));

    app.key(Modifiers::NONE, Key::R);
    app.drag_with(PointerButton::Secondary, cell(4.0, 3.0), cell(4.0, 3.0));
    app.drag(cell(2.0, 3.0), cell(1.0, 1.0));
    app.click_text("Fill");
    app.click(cell(5.0, 1.0));
    app.click_text("Eraser");
    app.drag(cell(1.0, 0.0), cell(2.0, 1.0));
    assert_eq!(rows(&app), json!(["#.####", ".=.===", ".=====", ".====?"]));

    let escape = Event::Key {
        key: Key::Escape,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    app.send([Event::PointerMoved(start), button(start, true), escape, button(start, false)]);
    app.click_text("Blocks");
    assert_eq!(app.json(GAME_FILE)["tilesets"]["Set"]["legend"]["="]["blocks"], true);
    let handle = cell(-0.5, 1.5) - vec2(10.0, 0.0);
    app.drag(handle, handle + vec2(2.0 * 96.0, 0.0));
    assert_eq!(rows(&app), json!(["####", ".===", "====", "===?"]));
    (0..6).for_each(|_| app.key(Modifiers::COMMAND, Key::Z));
    assert!(app.workspace().text(GAME_FILE) == Some(LEVEL) && has_text(&app, "Brush"));
}

#[test]
fn a_sound_plays_until_it_is_stopped_or_left() {
    let mut app =
        game_of(r#"{ "format": 1, "name": "G", "sounds": { "Hush": { "notes": [[0, 90]] } } }"#);
    for leave in ["Stop", "Graphs"] {
        app.click_text("Play");
        assert!(has_text(&app, "Stop") && has_text(&app, "90.00 seconds"));
        app.click_text(leave);
        app.click_text("Assets");
        assert!(has_text(&app, "Play"));
    }
}

#[test]
fn every_entry_is_shown_whatever_is_wrong_with_it() {
    let entries = json!({
        "Number": 7,
        "Empty": {},
        "Wrong": {
            "picture": "assets/gone.png", "file": 1, "size": "big", "sprite": "Number", "frames": [-1, "a"],
            "notes": [[1e300, 1e300], 3], "tileset": "Wrong", "rows": [1, "x"], "legend": { "ab": 1, "c": [] },
        },
        "Bare": { "tileset": "Empty", "rows": [] },
    });
    let sections = ["sprites", "animations", "sounds", "fonts", "tilesets", "tilemaps"];
    let game: Value = sections.iter().map(|&key| (key, entries.clone())).collect();
    let mut app = game_of(&game.to_string());
    for section in sections {
        for name in ["Number", "Empty", "Wrong", "Bare"] {
            app.run(Command::show(&[section, name]));
            app.send([]);
            assert!(places_of(&app, name).count() > 0, "{section} {name}");
        }
    }
    for (text, shown) in [("{}", "Drop pictures"), ("[1]", "Drop pictures"), ("", "not valid JSON")]
    {
        assert!(has_text(&game_of(text), shown), "{text}");
    }
}

#[test]
fn an_entry_stays_shown_when_it_is_renamed() {
    let mut app =
        with_files(&["graphs/platformer/assets/fox.png", "graphs/platformer/assets/bat.png"]);
    app.click_text("Fox");
    let name_box = places_of(&app, "Fox").next().unwrap();
    app.click(name_box);
    app.enter("Hero");
    assert_eq!(app.json(GAME_FILE)["sprites"]["Hero"]["picture"], "assets/fox.png");
    assert_eq!(places_of(&app, "Hero").count(), 1);
}
