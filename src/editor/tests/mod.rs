//! Drives the whole interface with made-up events, and no window.

mod keeping;

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, pos2, vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::platform::files::{Backups, DiskFolder, load_noting};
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

struct Desk {
    editor: Editor,
    context: Context,
    folder: tempfile::TempDir,
    time: f64,
    clipboard: String,
    /// The texts of the last frame, each with its middle.
    texts: Vec<(String, Pos2)>,
}

impl Desk {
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
        let disk = DiskFolder::new(folder.path());
        let ((game, reads), mut session) = (load_noting(&disk), Session::default());
        session.start(game.unwrap(), &disk).unwrap();
        let backups = Backups::new(Some(folder.path().join(".backups")), folder.path());
        let editor = Editor::new(Project::open(disk, reads, backups).unwrap(), session);
        let mut desk = Self {
            editor,
            context: Context::default(),
            folder,
            time: 0.0,
            clipboard: String::new(),
            texts: Vec::new(),
        };
        style::install(&desk.context);
        desk.send([]);
        desk
    }

    /// Gives each event a frame, and then lets things settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None]) {
            self.time += if event.is_some() { 0.02 } else { 0.4 };
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
            let input = RawInput {
                screen_rect,
                time: Some(self.time),
                events: Vec::from_iter(event),
                ..RawInput::default()
            };
            self.editor.session.debugger.iter_mut().for_each(|debugger| debugger.tick());
            self.editor.session.work();
            let output = self.context.run(input, |context| self.editor.show(context));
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
        let turn = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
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
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn title_of(&mut self, id: &str) -> Pos2 {
        let graph = &self.editor.graph;
        let point = graph.geometry.cards[graph.card(id).unwrap()].title.center();
        self.editor.view().to_screen(point)
    }

    fn pin(&mut self, id: &str, pin: Pin) -> Pos2 {
        let graph = &self.editor.graph;
        let point = graph.geometry.pin(End { card: graph.card(id).unwrap(), pin });
        self.editor.view().to_screen(point)
    }

    fn row(&self, id: &str, slot: &str) -> usize {
        let card = &self.editor.graph.diagram.cards[self.editor.graph.card(id).unwrap()];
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
        let (graph, row) = (&self.editor.graph, self.row(id, slot));
        let (_, area) = *graph.geometry.cards[graph.card(id).unwrap()]
            .fields
            .iter()
            .find(|(at, _)| *at == row)
            .unwrap();
        let point = self.editor.view().to_screen(area.center());
        self.click(point);
    }

    fn empty_spot(&self) -> Pos2 {
        self.editor.canvas_area.left_bottom() + vec2(250.0, -140.0)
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
    let mut desk = Desk::new();
    desk.type_in("add", "value", "$score + 2");
    assert_eq!(desk.editor.title(), "* Test - wireplay editor");
    desk.save();
    let changed = FILES[1].1.replace("1 /* each */", r#"{ "expr": "$score + 2" } /* each */"#);
    assert_eq!(
        (desk.on_disk(MAIN), desk.editor.title()),
        (changed.clone(), "Test - wireplay editor".into())
    );

    let (tick, dice) = (desk.title_of("tick"), desk.title_of("dice"));
    desk.drag(dice, dice + vec2(0.0, 200.0));
    desk.save();
    assert!(desk.on_disk(MAIN).starts_with(&format!(
        "{},\n  \"layout\"",
        changed.trim_end().trim_end_matches('}').trim_end()
    )));
    assert_eq!(desk.title_of("tick"), tick);
    assert!((desk.title_of("dice").y - dice.y - 200.0).abs() < 10.0);
    desk.key(Modifiers::COMMAND, Key::Z);
    desk.save();
    assert_eq!((desk.on_disk(MAIN), desk.title_of("dice")), (changed, dice));
}

#[test]
fn a_wire_is_drawn_from_either_end_moved_refused_and_dropped() {
    let mut desk = Desk::new();
    let (words, dice) = (desk.pin("words", Pin::Output(0)), desk.pin("dice", Pin::Output(0)));
    let (value, amount) = (desk.input("add", "value"), desk.input("twice", "args.amount"));
    desk.drag(words, value);
    assert!(!desk.editor.project.workspace.can_undo());
    assert!(desk.editor.notices.last().is_some_and(|reason| reason.contains("text")));
    desk.drag(amount, value);
    let nodes = &desk.json(MAIN)["nodes"];
    assert_eq!(
        (&nodes["add"]["value"], nodes["twice"].get("args")),
        (&json!({ "from": "dice" }), None)
    );
    let amount = desk.input("twice", "args.amount");
    desk.drag(amount, dice);
    assert_eq!(desk.json(MAIN)["nodes"]["twice"]["args"], json!({ "amount": { "from": "dice" } }));
    let entrance = desk.pin("twice", Pin::FlowIn);
    desk.drag(entrance, desk.empty_spot());
    assert_eq!(desk.json(MAIN)["nodes"]["add"].get("next"), None);
}

#[test]
fn a_wire_dropped_on_nothing_adds_a_node_there_and_asks_for_what_it_lacks() {
    let mut desk = Desk::new();
    let (exit, spot) = (desk.pin("twice", Pin::Exit(0)), desk.empty_spot());
    desk.drag(exit, spot);
    desk.enter("branch");
    desk.enter("$score > 3");
    let nodes = &desk.json(MAIN)["nodes"];
    assert_eq!(nodes["twice"]["next"], "branch");
    assert_eq!(nodes["branch"], json!({ "type": "branch", "condition": { "expr": "$score > 3" } }));
    assert!(desk.pin("branch", Pin::FlowIn).distance(spot) < 15.0);
    (0..2).for_each(|_| desk.key(Modifiers::COMMAND, Key::Z));
    assert!(
        !desk.editor.project.workspace.is_unsaved() && !desk.editor.project.workspace.can_undo()
    );
}

#[test]
fn a_box_of_nodes_is_copied_into_the_function_that_a_call_opens() {
    let mut desk = Desk::new();
    let (corner, dice) = (desk.editor.canvas_area.min + vec2(5.0, 5.0), desk.title_of("dice"));
    desk.drag(corner, dice);
    assert!(["tick", "add", "dice"].iter().all(|id| desk.editor.graph.selection.contains(*id)));
    desk.click(desk.empty_spot());
    desk.click(dice);
    desk.send([Event::Copy]);
    let (call, button) = (desk.title_of("twice"), PointerButton::Primary);
    let turn =
        |pressed| Event::PointerButton { pos: call, button, pressed, modifiers: Modifiers::NONE };
    desk.send([Event::PointerMoved(call), turn(true), turn(false), turn(true), turn(false)]);
    assert_eq!(desk.editor.graph.diagram.name, "Double");
    desk.send([Event::Paste(desk.clipboard.clone())]);
    assert_eq!(desk.json(FILES[2].0)["nodes"]["dice"], desk.json(MAIN)["nodes"]["dice"]);
}

#[test]
fn a_change_on_disk_is_taken_in_or_asked_about_and_closing_asks_too() {
    let mut desk = Desk::new();
    let write = |desk: &Desk, most: &str| {
        fs::write(desk.folder.path().join(MAIN), FILES[1].1.replace('6', most)).unwrap()
    };
    write(&desk, "7");
    desk.save();
    assert_eq!(desk.json(MAIN)["nodes"]["dice"]["max"], 7);
    desk.type_in("dice", "min", "2");
    write(&desk, "8");
    desk.save();
    assert!(matches!(&desk.editor.dialog, Some(Dialog::Conflict(path)) if path == MAIN));
    assert_eq!(desk.on_disk(MAIN), FILES[1].1.replace('6', "8"));

    let mut desk = Desk::new();
    desk.type_in("dice", "min", "2");
    desk.key(Modifiers::COMMAND, Key::Q);
    desk.key(Modifiers::NONE, Key::Escape);
    assert!(!desk.editor.is_closing && desk.editor.dialog.is_none());
    desk.key(Modifiers::COMMAND, Key::Q);
    desk.key(Modifiers::NONE, Key::Enter);
    assert!(desk.editor.is_closing && desk.on_disk(MAIN).contains(r#""min": 2"#));
}

#[test]
fn a_breakpoint_follows_its_node_to_a_new_id_or_the_same() {
    let mut desk = Desk::new();
    desk.editor.toggle_breakpoint("twice");
    for id in ["twice", "doubled"] {
        desk.editor.rename_node("twice", id);
        let breakpoints = &desk.editor.session.debugger.as_ref().unwrap().breakpoints;
        assert_eq!(Vec::from_iter(breakpoints.iter().map(|(node, _)| node.id.as_str())), [id]);
    }
}

#[test]
fn a_refused_id_leaves_the_node_that_has_it_in_its_place() {
    let mut desk = Desk::new();
    let before = desk.title_of("dice");
    desk.editor.rename_node("twice", "dice");
    desk.editor.read_back();
    assert_eq!(desk.title_of("dice"), before);
}

#[test]
fn a_script_that_no_longer_fits_the_game_is_not_told_as_a_reload() {
    let mut desk = Desk::new();
    let (script, disk) =
        (desk.folder.path().join("play.json"), DiskFolder::new(desk.folder.path()));
    fs::write(&script, r#"{ "format": 1, "script": [{ "print": "$gone" }] }"#).unwrap();
    desk.editor.session = Session::new(0, Some(script));
    desk.editor.take_game(load_noting(&disk).0);
    let notice = desk.editor.notices.last().unwrap();
    assert!(notice.contains("has not been reloaded") && notice.contains("gone"), "{notice}");
}

#[test]
fn a_breakpoint_opens_its_graph_and_the_wires_that_fired_are_lit() {
    let mut desk = Desk::new();
    let twice = desk.title_of("twice");
    desk.click(twice);
    desk.key(Modifiers::NONE, Key::F9);
    let live = desk.editor.live();
    assert_eq!(live.wires, [1.0; 3]);
    assert!(live.values.contains_key(&End { card: 3, pin: Pin::Output(0) }));
    desk.key(Modifiers::NONE, Key::F11);
    assert_eq!(
        (&*desk.editor.graph.diagram.name, &desk.editor.graph.selected_card().unwrap().1.id),
        ("Double", &"in".to_string())
    );
    desk.key(Modifiers::NONE, Key::F8);
    assert_eq!(desk.editor.graph.selected_card().unwrap().1.id, "twice");
}

#[test]
fn the_profile_tab_heats_the_cards_and_leads_to_the_nodes() {
    let mut desk = Desk::new();
    let steps = |desk: &Desk| desk.editor.session.debugger.as_ref().unwrap().profiled_steps();
    assert_eq!(steps(&desk), 0);
    desk.click_text("Profile");
    (0..10).for_each(|_| desk.send([]));
    desk.key(Modifiers::NONE, Key::F6);
    let heat = desk.editor.heat();
    let &(hottest, share) = heat.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(desk.editor.graph.diagram.cards[hottest].id, "dice");
    let badge = crate::tools::profile::percent(share);
    assert_eq!(desk.texts.iter().filter(|(text, _)| *text == badge).count(), 2, "a row and a card");

    desk.click_text("outDoublereturn");
    assert_eq!(desk.editor.graph.diagram.name, "Double");
    assert_eq!(desk.editor.graph.selected_card().unwrap().1.id, "out");
    desk.click_text("Time");
    assert_eq!(desk.editor.panels.profile.measure, crate::tools::profile::Measure::Time);
    desk.click_text("Reset");
    assert!(steps(&desk) == 0 && desk.editor.heat().is_empty());

    desk.key(Modifiers::NONE, Key::F7);
    desk.click_text("Profile");
    desk.key(Modifiers::NONE, Key::F7);
    assert!(steps(&desk) == 1 && desk.editor.heat().is_empty());
}

#[test]
fn nothing_that_hands_can_do_panics_and_undo_takes_it_all_back() {
    use Key::*;
    for seed in 0..3 {
        let (mut desk, mut random) = (Desk::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        for _ in 0..220 {
            let view = desk.editor.view();
            let cards = &desk.editor.graph.geometry.cards;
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
                0..3 => desk.drag(a, b),
                3..6 => desk.click(a),
                6 => desk.drag_with(PointerButton::Secondary, a, a),
                7 => desk.enter(["log", "=é$", "7", "set", ""][random.random_range(0..5)]),
                8 => desk.key(Modifiers::COMMAND, [A, D, Z, Y][random.random_range(0..4)]),
                9 => desk.send([Event::Cut, Event::Paste(desk.clipboard.clone())]),
                _ => desk.key(Modifiers::NONE, keys[random.random_range(0..keys.len())]),
            }
        }
        let workspace = &mut desk.editor.project.workspace;
        assert!(std::iter::from_fn(|| workspace.undo()).count() > 0);
        FILES.iter().for_each(|(path, text)| assert_eq!(workspace.text(path), Some(*text)));
    }
}

#[test]
fn a_note_that_is_still_being_typed_is_not_lost_by_closing() {
    let mut desk = Desk::new();
    let dice = desk.title_of("dice");
    desk.click(dice);
    desk.context.memory_mut(|memory| memory.request_focus(Id::new((MAIN, "dice", "note"))));
    desk.send([Event::Text("A die.".into())]);
    desk.key(Modifiers::COMMAND, Key::Q);
    assert!(matches!(desk.editor.dialog, Some(Dialog::Close)));
    assert_eq!(desk.json(MAIN)["nodes"]["dice"]["note"], "A die.");
}

#[test]
fn a_missing_variable_can_be_declared_while_it_is_an_error() {
    let mut desk = Desk::new();
    desk.type_in("add", "value", "=self.bonus");
    let errors = |desk: &Desk| {
        desk.editor.project.analysis.problems().iter().filter(|it| it.is_error()).count()
    };
    assert_eq!(errors(&desk), 1);
    let purpose = dialogs::Purpose::Declare {
        what: "variable",
        path: MAIN.into(),
        at: vec!["instance".into()],
        value: json!(0),
    };
    desk.editor.dialog = Some(Dialog::prompt(purpose, ""));
    desk.send([]);
    desk.enter("bonus");
    assert_eq!((errors(&desk), &desk.json(MAIN)["instance"]), (0, &json!({ "bonus": 0 })));
}
