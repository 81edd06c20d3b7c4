//! The Tests page, coverage, export, the start screen, and the way from a problem to its place.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::*;
use crate::editor::mode::Mode;
use crate::editor::start::StartScreen;
use crate::editor::testing::{Status, TestAction};
use crate::game::Game;
use crate::tools::edit::Edit;

const COUNT: &str = "tests/count.json";
const TRACE: &str = "tests/count.trace";
const THREE_STEPS: &str = r#"{ "steps": 3 }"#;

impl Harness {
    /// On the Tests page, with one script, which has been run and is selected.
    fn with_test(commands: &str) -> Self {
        let mut app = Self::new();
        fs::create_dir(app.folder.path().join("tests")).unwrap();
        app.write_script(commands);
        app.click_text("Tests");
        app.click_text("Run all tests");
        app.wait_for_tests();
        app.key(Modifiers::NONE, Key::ArrowDown);
        app
    }

    /// The same, with its snapshots accepted.
    fn with_passing_test(commands: &str) -> Self {
        let mut app = Self::with_test(commands);
        app.click_text("Accept");
        app.wait_for_tests();
        assert_eq!(app.test_status(), Status::Passed);
        app
    }

    fn write_script(&self, commands: &str) {
        let text = format!("{{ \"format\": 1, \"script\": [\n{commands}] }}");
        fs::write(self.folder.path().join(COUNT), text).unwrap();
    }

    fn wait_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "{:?}", self.texts);
            std::thread::sleep(Duration::from_millis(5));
            self.send([]);
        }
        self.send([]);
    }

    fn wait_for_tests(&mut self) {
        self.wait_until(|app| app.editor.tests().suite.progress().is_none());
    }

    fn run_tests(&mut self) {
        self.key(Modifiers::COMMAND, Key::T);
        self.wait_for_tests();
    }

    fn test_status(&mut self) -> Status {
        self.editor.tests().suite.status(COUNT)
    }

    fn has_words(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    #[track_caller]
    fn assert_words(&self, words: &str) {
        assert!(self.has_words(words), "no {words:?} in {:?}", self.texts);
    }

    fn set_json(&mut self, path: &str, at: &[&str], value: Value) {
        self.run(Command::edit(Edit::set(path, at, Some(value))));
        self.send([]);
    }

    fn test_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path().join("tests")).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn open_test(&mut self) -> u64 {
        self.click_text("Open");
        self.wait_until(|app| app.editor.session.is_idle());
        self.editor.session.debugger.as_ref().unwrap().step()
    }
}

#[test]
fn an_unsaved_edit_makes_a_result_out_of_date_and_then_gives_a_diff_to_accept() {
    let mut app = Harness::with_passing_test(THREE_STEPS);
    app.assert_words("Ran on the saved files");
    app.set_json(MAIN, &["nodes", "add", "value"], json!(5));
    app.assert_words("Out of date: the game has changed");
    app.run_tests();
    app.assert_words("Ran with your unsaved edits");
    let has_line =
        |sign, end| app.texts.iter().any(|it| it.0.starts_with(sign) && it.0.ends_with(end));
    assert!(has_line('-', "0 -> 1") && has_line('+', "0 -> 5"), "{:?}", app.texts);
    assert!(!app.on_disk(TRACE).contains("0 -> 5"));
    app.click_text("Accept");
    app.wait_for_tests();
    assert!(app.on_disk(TRACE).contains("0 -> 5") && app.test_status() == Status::Passed);
    app.save();
    app.assert_words("Ran on the saved files");
}

#[test]
fn a_snapshot_that_changed_on_disk_is_not_written_over() {
    let mut app = Harness::with_test(THREE_STEPS);
    fs::write(app.folder.path().join(TRACE), "theirs").unwrap();
    app.run(Command::Test(TestAction::Accept(COUNT.into())));
    assert!(app.editor.notices.last().unwrap().starts_with("Nothing was accepted"));
    app.send([]);
    app.assert_words("Out of date: the test's files have changed");
    assert_eq!(app.on_disk(TRACE), "theirs");
}

#[test]
fn a_failure_shows_its_place_cannot_be_accepted_and_opens_at_its_step() {
    let mut app = Harness::with_passing_test(THREE_STEPS);
    app.write_script("{ \"steps\": 2 },\n{ \"expect\": \"$score == 99\" }, { \"steps\": 9 }");
    app.run_tests();
    app.assert_words("tests/count.json:3");
    let snapshot = app.on_disk(TRACE);
    app.click_text("Accept");
    assert_eq!((app.test_status(), app.on_disk(TRACE)), (Status::Failed, snapshot));
    assert_eq!(app.open_test(), 2);
    app.click_text("Back to free play");
    let debugger = app.editor.session.debugger.as_ref().unwrap();
    assert!(debugger.is_running() && !debugger.is_in_script());
}

#[test]
fn open_stops_where_an_unsaved_edit_changes_the_trace_and_free_play_is_of_the_saved_game() {
    let mut app = Harness::with_passing_test(r#"{ "steps": 6 }"#);
    app.set_json(MAIN, &["nodes", "add", "value"], json!({ "expr": "max(1, $score - 1)" }));
    assert_eq!(app.open_test(), 4);
    assert_eq!(app.graph().selected_card().unwrap().1.id, "add");
    app.click_text("Back to free play");
    let played = app.editor.session.debugger.as_ref().unwrap().latest().catalog();
    assert!(!std::sync::Arc::ptr_eq(played, &app.editor.project.analysis.catalog));
}

#[test]
fn a_screenshot_that_differs_is_shown_and_opened_at_its_step() {
    let mut app = Harness::with_test(r#"{ "steps": 2 }"#);
    app.set_json(GAME_FILE, &["screen"], json!({ "size": [16, 16], "background": "#000000" }));
    app.write_script(r#"{ "steps": 2 }, { "screenshot": "end" }, { "steps": 2 }"#);
    app.run_tests();
    app.click_text("Accept");
    app.wait_for_tests();
    app.set_json(GAME_FILE, &["screen", "background"], json!("#FF0000"));
    app.run_tests();
    ["What differs", "differs in 256 pixels"].iter().for_each(|words| app.assert_words(words));
    assert_eq!(app.open_test(), 2);
    app.assert_words("The snapshot of the screenshot end differs");
}

#[test]
fn a_long_test_can_be_stopped() {
    let mut app = Harness::with_test(THREE_STEPS);
    app.write_script(r#"{ "trace": false }, { "until": "$score < 0", "within": 1000000 }"#);
    app.click_text("Run");
    app.assert_words("0 of 1 done");
    app.click_text("Stop");
    assert!(app.editor.tests().suite.progress().is_none());
    app.assert_words("Out of date");
}

#[test]
fn a_test_is_recorded_renamed_and_deleted() {
    let mut app = Harness::new();
    app.click_text("Tests");
    app.click_text("Record the first test");
    app.click_text("Finish and save");
    app.enter("First Go");
    app.wait_until(|app| app.has_words("✔ passed"));
    assert!(matches!(app.editor.session.mode, Mode::Free));
    app.click_text("Rename");
    app.enter("count");
    app.wait_for_tests();
    assert_eq!(app.test_files(), ["count.json", "count.trace"]);
    assert_eq!(app.test_status(), Status::Passed);
    app.click_text("Delete");
    app.key(Modifiers::NONE, Key::Enter);
    assert_eq!(app.test_files().len(), 2, "Enter does not confirm");
    app.click_text("Delete files");
    assert!(app.test_files().is_empty() && app.has_words("no tests yet"));
}

#[test]
fn coverage_marks_the_nodes_and_branches_that_no_test_ran() {
    let mut app = Harness::with_test(THREE_STEPS);
    let test = json!({ "type": "branch", "condition": { "expr": "$score > 50" }, "true": "add" });
    app.set_json(MAIN, &["nodes", "test"], test);
    app.set_json(MAIN, &["nodes", "tick", "next"], json!("test"));
    app.run_tests();
    app.click_text("Summary and coverage");
    app.click_text("Main");
    app.run(Command::FitView);
    app.send([]);
    app.assert_words("Tests ran 2/5 nodes, 1/2 branches");
    let count = |words| app.texts.iter().filter(|(text, _)| text == words).count();
    assert_eq!([count("never ran"), count("never true")], [3, 1]);
}

#[test]
fn a_run_error_leads_to_its_node() {
    let mut app = Harness::with_test(THREE_STEPS);
    app.set_json(MAIN, &["nodes", "add", "value"], json!({ "expr": "1 / ($score - 2)" }));
    app.set_json(GAME_FILE, &["variables", "score"], json!(2));
    app.run_tests();
    app.click_text("components/main.json:7, in add");
    assert!(app.editor.files.page.is_none());
    assert_eq!(app.graph().selected_card().unwrap().1.id, "add");
}

#[test]
fn a_game_with_errors_is_neither_tested_nor_exported_and_says_where_they_are() {
    let mut app = Harness::with_test(THREE_STEPS);
    app.set_json(MAIN, &["nodes", "add", "variable"], json!("$gone"));
    app.run_tests();
    app.assert_words("components/main.json:7, in add");
    app.key(Modifiers::COMMAND, Key::E);
    app.assert_words("cannot be exported: components/main.json:7");
}

#[test]
fn an_export_leaves_a_file_that_is_not_an_export() {
    let mut app = Harness::new();
    let other = tempfile::NamedTempFile::new().unwrap();
    fs::write(&other, "mine").unwrap();
    app.click_text("Export");
    app.click_text(if cfg!(windows) { "test.exe" } else { "test.run" });
    app.key(Modifiers::COMMAND, Key::A);
    app.enter(other.path().to_str().unwrap());
    app.wait_until(|app| app.has_words("is not an earlier export"));
    assert_eq!(fs::read_to_string(other).unwrap(), "mine");
}

#[test]
fn a_problem_starts_with_its_place_and_leads_to_its_part_of_the_game_file() {
    let mut app = Harness::new();
    app.set_json(GAME_FILE, &["scene", "0", "object"], json!("Nobody"));
    app.editor.reports.open = Some(panels::ReportTab::Problems);
    app.send([]);
    app.assert_words("errorgame.json:3");
    let project = &app.editor.project;
    let error = project.analysis.problems().iter().find(|it| it.is_error()).unwrap();
    let command = problems::reveal(error, &project.analysis.sources, project);
    assert!(matches!(command, Some(Command::Show(at)) if at == ["scene", "0", "object"]));
}

/// Clicks a text of the start screen, and gives the game that this chooses.
fn click_on_start_screen(mut screen: StartScreen, text: &str) -> Option<PathBuf> {
    let context = Context::default();
    style::install(&context);
    let mut frame = |events| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(900.0, 580.0)));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let mut output = context.run_ui(input, |ui| screen.show(ui));
        output.textures_delta.clear();
        output.shapes.into_iter().find_map(|clipped| match clipped.shape {
            egui::Shape::Text(it) if it.galley.text().starts_with(text) => Some(it.pos),
            _ => None,
        })
    };
    let pos = frame(vec![]).unwrap() + vec2(4.0, 4.0);
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    for pressed in [true, false] {
        frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
    }
    screen.chosen
}

#[test]
fn the_start_screen_makes_a_clean_game_in_a_free_folder_and_offers_it_later() {
    let parent = tempfile::tempdir().unwrap();
    let parent = parent.path().canonicalize().unwrap();
    fs::write(parent.join("my-game"), "in the way").unwrap();
    let made = click_on_start_screen(StartScreen::new(&parent, vec![]), "Create").unwrap();
    assert_eq!(made, parent.join("my-game-2"));
    let game = Game::open(&made).unwrap();
    assert!(game.name() == "My Game" && game.warnings().problems().is_empty());

    let recent = RecentGames(Some(parent.join("data/recent.json")));
    [&made, &parent.join("gone"), &made].iter().for_each(|game| recent.add(game));
    assert_eq!(recent.read(), [made.clone(), parent.join("gone")]);
    let screen = StartScreen::new(&parent, recent.read());
    assert_eq!(click_on_start_screen(screen, &format!("My Game{}", made.display())), Some(made));
}

#[test]
fn the_stored_list_of_recent_games_is_read() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1-additions");
    let games = RecentGames(Some(fixtures.join("recent-games.json"))).read();
    assert_eq!(games, ["/games/pong", "/games/My Maze"].map(PathBuf::from));
}
