//! Drives the whole interface with made-up events, and no window.

mod assets;
mod canvas;
mod forms;
mod random_use;
mod scenes;
mod testing;
mod unsaved_work;
mod values;

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::content::format::GraphKind;
use crate::platform::files::{Backups, DiskFolder, load_with_reads};
use crate::tools::diagram::{End, Pin};

const MAIN: &str = "components/main.json";
const FILES: [(&str, &str); 3] = [
    (
        GAME_FILE,
        r#"{ "format": 1, "name": "Test", "variables": { "score": 0 },
  "tables": { "Prices": { "columns": { "gold": "number" }, "rows": [{ "gold": 5 }] } },
  "objects": { "Hero": { "components": ["Main"] } }, "scene": [{ "object": "Hero" }] }"#,
    ),
    (
        MAIN,
        r#"{
  "format": 1,
  "component": "Main",
  "nodes": {
    // Counts the steps.
    "tick": { "type": "on_step", "next": "add" },
    "add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": 1 /* each */, "next": "twice" },
    "twice": { "type": "call", "function": "Double", "args": { "amount": { "from": "dice" } } },
    "dice": { "type": "random", "min": 1, "max": 6 },
    "words": { "type": "uppercase", "text": "a" }
  }
}
"#,
    ),
    (
        "functions/double.json",
        r#"{ "format": 1, "function": "Double", "inputs": { "amount": "number" }, "outputs": { "result": "number" },
  "nodes": { "in": { "type": "flow_in", "next": "out" },
             "out": { "type": "return", "values": { "result": { "expr": "amount * 2" } } } } }"#,
    ),
];

struct Harness {
    editor: Editor,
    context: Context,
    folder: tempfile::TempDir,
    time: f64,
    clipboard: String,
    /// The texts of the last frame, each with its middle.
    texts: Vec<(String, Pos2)>,
}

impl Harness {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let disk = DiskFolder::new(folder.path());
        ["components", "functions"]
            .iter()
            .for_each(|it| fs::create_dir(disk.path.join(it)).unwrap());
        FILES.iter().for_each(|(path, text)| disk.replace(path, None, text.as_bytes()).unwrap());
        Self::open(folder)
    }

    fn open(folder: tempfile::TempDir) -> Self {
        let app = Self::open_even_with_errors(folder);
        assert!(app.editor.session.debugger.is_some(), "the game has errors");
        app
    }

    fn open_even_with_errors(folder: tempfile::TempDir) -> Self {
        let disk = DiskFolder::new(folder.path());
        let ((game, reads), mut session) = (load_with_reads(&disk), Session::default());
        game.into_iter().for_each(|game| session.start(game, &disk).unwrap());
        let backups = Backups::new(Some(folder.path().join(".backups")), folder.path());
        let editor = Editor::new(Project::open(disk, reads, backups).unwrap(), session);
        let (context, time, clipboard, texts) = Default::default();
        let mut app = Self { editor, context, folder, time, clipboard, texts };
        style::install(&app.context);
        app.send([]);
        app
    }

    /// Gives each event a frame, and then lets things settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None]) {
            self.time += if event.is_some() { 0.02 } else { 0.4 };
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
            let (time, events) = (Some(self.time), Vec::from_iter(event));
            let input = RawInput { screen_rect, time, events, ..RawInput::default() };
            self.editor.session.debugger.iter_mut().for_each(|debugger| debugger.tick());
            self.editor.session.work();
            let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
            output.textures_delta.clear();
            let text = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
                egui::Shape::Text(it) => {
                    Some((it.galley.text().into(), it.pos + it.galley.size() / 2.0))
                }
                _ => None,
            };
            self.texts = output.shapes.iter().filter_map(text).collect();
            for command in output.platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    self.clipboard = text;
                }
            }
        }
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let modifiers = Modifiers::NONE;
        let turn = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let moves = (from != to).then(|| [from.lerp(to, 0.5), to].map(Event::PointerMoved));
        let press = [Event::PointerMoved(from), turn(from, true)];
        self.send(press.into_iter().chain(moves.into_iter().flatten()).chain([turn(to, false)]));
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, from, to);
    }

    fn click(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    fn click_text(&mut self, text: &str) {
        let found = self.texts.iter().find(|(shown, _)| shown == text);
        self.click(found.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.texts)).1);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        let (physical_key, repeat) = (None, false);
        let event = |pressed| Event::Key { key, physical_key, pressed, repeat, modifiers };
        self.send([true, false].map(event));
    }

    fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn run(&mut self, command: Command) {
        self.editor.run(command, &self.context);
    }

    fn graph(&self) -> &OpenGraph {
        &self.editor.files.graph
    }

    fn workspace(&self) -> &crate::tools::edit::Workspace {
        &self.editor.project.workspace
    }

    fn view(&mut self) -> super::canvas::View {
        self.editor.canvas.view(&mut self.editor.files.graph)
    }

    fn heat(&self) -> Vec<(usize, f64)> {
        self.editor.reports.hot_cards(&self.graph().diagram)
    }

    fn title_of(&mut self, id: &str) -> Pos2 {
        let graph = self.graph();
        let point = graph.geometry.cards[graph.card(id).unwrap()].title.center();
        self.view().to_screen(point)
    }

    fn pin(&mut self, id: &str, pin: Pin) -> Pos2 {
        let graph = self.graph();
        let point = graph.geometry.pin(End { card: graph.card(id).unwrap(), pin });
        self.view().to_screen(point)
    }

    fn row(&self, id: &str, slot: &str) -> usize {
        let card = &self.graph().diagram.cards[self.graph().card(id).unwrap()];
        card.inputs.iter().position(|row| row.slot.to_string() == slot).unwrap()
    }

    fn input(&mut self, id: &str, slot: &str) -> Pos2 {
        self.pin(id, Pin::Input(self.row(id, slot)))
    }

    fn type_in(&mut self, id: &str, slot: &str, text: &str) {
        self.start_typing(id, slot);
        self.enter(text);
    }

    fn start_typing(&mut self, id: &str, slot: &str) {
        let (graph, row) = (self.graph(), self.row(id, slot));
        let fields = &graph.geometry.cards[graph.card(id).unwrap()].fields;
        let (_, area) = *fields.iter().find(|(at, _)| *at == row).unwrap();
        let point = self.view().to_screen(area.center());
        self.click(point);
    }

    fn empty_spot(&self) -> Pos2 {
        self.editor.canvas.area.left_bottom() + vec2(250.0, -140.0)
    }

    fn json(&self, path: &str) -> Value {
        Value::clone(&self.editor.project.workspace.json(path).unwrap())
    }

    fn on_disk(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    fn save(&mut self) {
        self.key(Modifiers::COMMAND, Key::S);
    }
}

#[test]
fn changing_a_value_changes_only_that_and_moving_a_node_only_the_layout() {
    let mut app = Harness::new();
    app.type_in("add", "value", "$score + 2");
    assert_eq!(app.editor.title(), "* Test - wireplay editor");
    app.save();
    let changed = FILES[1].1.replace("1 /* each */", r#"{ "expr": "$score + 2" } /* each */"#);
    assert_eq!(
        (app.on_disk(MAIN), app.editor.title()),
        (changed.clone(), "Test - wireplay editor".into())
    );

    let (tick, dice) = (app.title_of("tick"), app.title_of("dice"));
    app.drag(dice, dice + vec2(0.0, 200.0));
    app.save();
    assert!(app.on_disk(MAIN).starts_with(&format!(
        "{},\n  \"layout\"",
        changed.trim_end().trim_end_matches('}').trim_end()
    )));
    assert_eq!(app.title_of("tick"), tick);
    assert!((app.title_of("dice").y - dice.y - 200.0).abs() < 10.0);
    app.key(Modifiers::COMMAND, Key::Z);
    app.save();
    assert_eq!((app.on_disk(MAIN), app.title_of("dice")), (changed, dice));
}

#[test]
fn a_wire_is_drawn_from_either_end_moved_refused_and_dropped() {
    let mut app = Harness::new();
    let (words, dice) = (app.pin("words", Pin::Output(0)), app.pin("dice", Pin::Output(0)));
    let (value, amount) = (app.input("add", "value"), app.input("twice", "args.amount"));
    app.drag(words, value);
    assert!(!app.workspace().can_undo());
    assert!(app.editor.notices.last().is_some_and(|reason| reason.contains("text")));
    app.drag(amount, value);
    let nodes = &app.json(MAIN)["nodes"];
    assert_eq!(
        (&nodes["add"]["value"], nodes["twice"].get("args")),
        (&json!({ "from": "dice" }), None)
    );
    let amount = app.input("twice", "args.amount");
    app.drag(amount, dice);
    assert_eq!(app.json(MAIN)["nodes"]["twice"]["args"], json!({ "amount": { "from": "dice" } }));
    let entrance = app.pin("twice", Pin::FlowIn);
    app.drag(entrance, app.empty_spot());
    assert_eq!(app.json(MAIN)["nodes"]["add"].get("next"), None);
}

#[test]
fn a_wire_dropped_on_nothing_adds_a_node_there_and_asks_for_what_it_lacks() {
    let mut app = Harness::new();
    let (exit, spot) = (app.pin("twice", Pin::Exit(0)), app.empty_spot());
    app.drag(exit, spot);
    app.enter("branch");
    app.enter("$score > 3");
    let nodes = &app.json(MAIN)["nodes"];
    assert_eq!(nodes["twice"]["next"], "branch");
    assert_eq!(nodes["branch"], json!({ "type": "branch", "condition": { "expr": "$score > 3" } }));
    assert!(app.pin("branch", Pin::FlowIn).distance(spot) < 15.0);
    (0..2).for_each(|_| app.key(Modifiers::COMMAND, Key::Z));
    assert!(!app.workspace().is_unsaved() && !app.workspace().can_undo());
}

#[test]
fn a_box_of_nodes_is_copied_into_the_function_that_a_call_opens() {
    let mut app = Harness::new();
    let (corner, dice) = (app.editor.canvas.area.min + vec2(5.0, 5.0), app.title_of("dice"));
    app.drag(corner, dice);
    assert!(["tick", "add", "dice"].iter().all(|id| app.graph().selection.contains(*id)));
    app.click(app.empty_spot());
    app.click(dice);
    app.send([Event::Copy]);
    let (call, button) = (app.title_of("twice"), PointerButton::Primary);
    let turn =
        |pressed| Event::PointerButton { pos: call, button, pressed, modifiers: Modifiers::NONE };
    app.send([Event::PointerMoved(call), turn(true), turn(false), turn(true), turn(false)]);
    assert_eq!(app.graph().diagram.name, "Double");
    app.send([Event::Paste(app.clipboard.clone())]);
    assert_eq!(app.json(FILES[2].0)["nodes"]["dice"], app.json(MAIN)["nodes"]["dice"]);
}

#[test]
fn a_change_on_disk_is_taken_in_or_merged_or_asked_about_and_closing_asks_too() {
    let mut app = Harness::new();
    let write = |app: &Harness, most: &str| {
        fs::write(app.folder.path().join(MAIN), FILES[1].1.replace('6', most)).unwrap()
    };
    write(&app, "7");
    app.save();
    assert_eq!(app.json(MAIN)["nodes"]["dice"]["max"], 7);
    app.type_in("dice", "min", "2");
    write(&app, "9");
    app.save();
    assert_eq!(
        app.on_disk(MAIN),
        FILES[1].1.replace('6', "9").replace(r#""min": 1"#, r#""min": 2"#)
    );
    app.type_in("dice", "max", "5");
    write(&app, "8");
    app.save();
    assert!(matches!(&app.editor.dialog, Some(Dialog::Conflict(path, _)) if path == MAIN));
    assert_eq!(app.on_disk(MAIN), FILES[1].1.replace('6', "8"));

    let mut app = Harness::new();
    app.type_in("dice", "min", "2");
    app.key(Modifiers::COMMAND, Key::Q);
    app.key(Modifiers::NONE, Key::Escape);
    assert!(!app.editor.is_closing && app.editor.dialog.is_none());
    app.key(Modifiers::COMMAND, Key::Q);
    app.key(Modifiers::NONE, Key::Enter);
    assert!(app.editor.is_closing && app.on_disk(MAIN).contains(r#""min": 2"#));
}

#[test]
fn a_breakpoint_follows_its_node_to_a_new_id_or_the_same() {
    let mut app = Harness::new();
    app.run(Command::ToggleBreakpoint(app.graph().node_name("twice")));
    for id in ["twice", "doubled"] {
        app.run(Command::RenameNode("twice".into(), id.into()));
        let breakpoints = &app.editor.session.debugger.as_ref().unwrap().breakpoints;
        assert_eq!(Vec::from_iter(breakpoints.iter().map(|(node, _)| node.id.as_str())), [id]);
    }
}

#[test]
fn a_refused_id_leaves_the_node_that_has_it_in_its_place() {
    let mut app = Harness::new();
    let before = app.title_of("dice");
    app.run(Command::RenameNode("twice".into(), "dice".into()));
    app.editor.refresh();
    assert_eq!(app.title_of("dice"), before);
}

#[test]
fn a_script_that_no_longer_fits_the_game_is_not_reported_as_a_reload() {
    let mut app = Harness::new();
    let (script, disk) = (app.folder.path().join("play.json"), DiskFolder::new(app.folder.path()));
    fs::write(&script, r#"{ "format": 1, "script": [{ "print": "$gone" }] }"#).unwrap();
    app.editor.session = Session::new(0, Some(script));
    app.editor.reload_game(load_with_reads(&disk).0);
    let notice = app.editor.notices.last().unwrap();
    assert!(notice.contains("has not been reloaded") && notice.contains("gone"), "{notice}");
}

#[test]
fn a_breakpoint_opens_its_graph_and_the_wires_that_fired_are_lit() {
    let mut app = Harness::new();
    let twice = app.title_of("twice");
    app.click(twice);
    app.key(Modifiers::NONE, Key::F9);
    let live = Live::new(&app.graph().diagram, app.editor.session.debugger.as_ref(), Vec::new());
    assert_eq!(live.wires, [1.0; 3]);
    assert!(live.values.contains_key(&End { card: 3, pin: Pin::Output(0) }));
    app.key(Modifiers::NONE, Key::F11);
    assert_eq!(
        (&*app.graph().diagram.name, &app.graph().selected_card().unwrap().1.id),
        ("Double", &"in".to_string())
    );
    app.key(Modifiers::NONE, Key::F8);
    assert_eq!(app.graph().selected_card().unwrap().1.id, "twice");
}

#[test]
fn the_profile_tab_heats_the_cards_and_leads_to_the_nodes() {
    let mut app = Harness::new();
    let steps = |app: &Harness| app.editor.session.debugger.as_ref().unwrap().profiled_steps();
    assert_eq!(steps(&app), 0);
    app.click_text("Profile");
    (0..10).for_each(|_| app.send([]));
    app.key(Modifiers::NONE, Key::F6);
    let heat = app.heat();
    let &(hottest, share) = heat.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(app.graph().diagram.cards[hottest].id, "dice");
    let badge = crate::tools::profile::percent(share);
    assert_eq!(app.texts.iter().filter(|(text, _)| *text == badge).count(), 2, "a row and a card");

    app.click_text("outDoublereturn");
    assert_eq!(app.graph().diagram.name, "Double");
    assert_eq!(app.graph().selected_card().unwrap().1.id, "out");
    app.click_text("Time");
    assert_eq!(app.editor.reports.profile.measure, crate::tools::profile::Measure::Time);
    app.click_text("Reset");
    assert!(steps(&app) == 0 && app.heat().is_empty());

    app.key(Modifiers::NONE, Key::F7);
    app.click_text("Profile");
    app.key(Modifiers::NONE, Key::F7);
    assert!(steps(&app) == 1 && app.heat().is_empty());
}

#[test]
fn no_random_input_panics_and_undo_takes_it_all_back() {
    use Key::*;
    for seed in 0..3 {
        let (mut app, mut random) = (Harness::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        for _ in 0..220 {
            let view = app.view();
            let cards = &app.graph().geometry.cards;
            let pins = cards.iter().flat_map(|card| card.pins.iter().map(|(_, at)| *at));
            let spots: Vec<_> = pins
                .chain(cards.iter().flat_map(|card| [card.area.center(), card.title.center()]))
                .collect();
            let [a, b] =
                [(); 2].map(|()| match spots.get(random.random_range(0..=spots.len() * 3 / 2)) {
                    Some(spot) => view.to_screen(*spot),
                    None => pos2(random.random_range(0.0..1600.0), random.random_range(0.0..780.0)),
                });
            let keys =
                [Delete, Escape, Escape, Enter, Tab, ArrowDown, C, F, F2, F6, F7, F8, F9, F10, F11];
            match random.random_range(0..12) {
                0..3 => app.drag(a, b),
                3..6 => app.click(a),
                6 => app.drag_with(PointerButton::Secondary, a, a),
                7 => app.enter(["log", "=é$", "7", "set", ""][random.random_range(0..5)]),
                8 => app.key(Modifiers::COMMAND, [A, D, Z, Y][random.random_range(0..4)]),
                9 => app.send([Event::Cut, Event::Paste(app.clipboard.clone())]),
                _ => app.key(Modifiers::NONE, keys[random.random_range(0..keys.len())]),
            }
            // An export would be written outside the test's folder.
            app.editor.dialog.take_if(|dialog| matches!(dialog, Dialog::Export));
        }
        let workspace = &mut app.editor.project.workspace;
        assert!(std::iter::from_fn(|| workspace.undo()).count() > 0);
        FILES.iter().for_each(|(path, text)| assert_eq!(workspace.text(path), Some(*text)));
    }
}

#[test]
fn a_note_that_is_still_being_typed_is_not_lost_by_closing() {
    let mut app = Harness::new();
    let dice = app.title_of("dice");
    app.click(dice);
    app.context.memory_mut(|memory| memory.request_focus(Id::unique((MAIN, "dice", "note"))));
    app.send([Event::Text("A die.".into())]);
    app.key(Modifiers::COMMAND, Key::Q);
    assert!(matches!(app.editor.dialog, Some(Dialog::Close)));
    assert_eq!(app.json(MAIN)["nodes"]["dice"]["note"], "A die.");
}

#[test]
fn a_missing_variable_can_be_declared_while_it_is_an_error() {
    let mut app = Harness::new();
    app.type_in("add", "value", "=self.bonus");
    let errors = |app: &Harness| {
        app.editor.project.analysis.problems().iter().filter(|it| it.is_error()).count()
    };
    assert_eq!(errors(&app), 1);
    app.run(panels::NewDeclaration::ask("variable", MAIN, &["instance"], json!(0)));
    app.send([]);
    app.enter("bonus");
    assert_eq!((errors(&app), &app.json(MAIN)["instance"]), (0, &json!({ "bonus": 0 })));
}

#[test]
fn a_prompt_stays_open_with_its_error_until_the_name_is_accepted() {
    let mut app = Harness::new();
    app.run(dialogs::Purpose::RenameGraph(GraphKind::Function, "Double".into()).ask(""));
    app.send([]);
    app.enter("");
    assert!(app.editor.dialog.is_some() && app.editor.notices.last().is_none());
    app.enter("Twice");
    assert!(app.editor.dialog.is_none());
    assert_eq!(app.json(MAIN)["nodes"]["twice"]["function"], "Twice");
}
