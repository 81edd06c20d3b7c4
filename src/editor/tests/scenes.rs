//! The Scenes page.

use super::*;
use crate::editor::scenes::Scenes;

const GAME: &str = r##"{
  "format": 1,
  "name": "Rooms",
  "screen": { "size": [160, 120] },
  "tilesets": { "Land": { "size": [8, 8], "legend": { "#": { "color": "#fff" } } } },
  "tilemaps": { "Floor": { "tileset": "Land", "rows": [".##."] } },
  "objects": {
    "Coin": { "transform": { "size": [16, 16], "shape": "rectangle" } },
    "Cave": {
      "transform": { "size": [160, 120], "tilemap": "Floor" },
      "contents": [
        { "object": "Coin", "transform": { "position": [40, 40] } },
        { "object": "Coin", "transform": { "position": [80, 40] } },
        { "object": "Coin", "name": "Led", "transform": { "position": { "expr": "vec(120, 96)" } } }
      ]
    }
  },
  "map": { "locations": [{ "object": "Cave", "name": "West" }] }
}
"##;

impl Harness {
    fn with_rooms() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(GAME_FILE), GAME).unwrap();
        let mut app = Self::open(folder);
        app.click_text("Scenes");
        app
    }

    fn scenes(&self) -> Option<&Scenes> {
        (&*self.editor.pages[self.editor.files.page?] as &dyn std::any::Any).downcast_ref()
    }

    fn in_world(&self, x: f64, y: f64) -> Pos2 {
        self.scenes().unwrap().on_screen([x, y])
    }

    fn drag_in_world(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        self.drag(self.in_world(x, y), self.in_world(to_x, to_y));
    }

    fn double_click_in_world(&mut self, x: f64, y: f64) {
        let (pos, button, modifiers) =
            (self.in_world(x, y), PointerButton::Primary, Modifiers::NONE);
        let turns = [true, false, true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
        self.send([Event::PointerMoved(pos)].into_iter().chain(turns));
    }

    /// Of the cave's contents.
    fn transforms(&self) -> Vec<Value> {
        let contents = self.json(GAME_FILE)["objects"]["Cave"]["contents"].take();
        contents.as_array().unwrap().iter().map(|entry| entry["transform"].clone()).collect()
    }

    fn undo_to_the_start(&mut self, steps: usize) {
        for _ in 0..steps {
            assert!(self.workspace().can_undo());
            self.key(Modifiers::COMMAND, Key::Z);
            assert!(self.scenes().is_some());
        }
        assert_eq!(
            (self.workspace().text(GAME_FILE), self.workspace().can_undo()),
            (Some(GAME), false)
        );
    }
}

#[test]
fn an_object_is_dragged_resized_and_turned_with_one_undo_step_for_each() {
    let mut app = Harness::with_rooms();
    app.drag_in_world([40.0, 40.0], [41.0, 73.0]);
    assert_eq!(app.transforms()[0], json!({ "position": [40, 72] }));
    app.drag(app.in_world(48.0, 80.0) + vec2(3.0, 3.0), app.in_world(65.0, 79.0) + vec2(3.0, 3.0));
    assert_eq!(app.transforms()[0], json!({ "position": [48, 72], "size": [32, 16] }));
    app.drag(app.in_world(48.0, 64.0) - vec2(0.0, 21.0), app.in_world(90.0, 73.0));
    assert_eq!(app.transforms()[0]["rotation"], 90);
    app.undo_to_the_start(3);
}

#[test]
fn a_box_selects_several_which_are_nudged_copied_and_deleted() {
    let mut app = Harness::with_rooms();
    app.drag_in_world([20.0, 20.0], [100.0, 60.0]);
    app.key(Modifiers::NONE, Key::ArrowRight);
    app.key(Modifiers::SHIFT, Key::ArrowDown);
    app.key(Modifiers::NONE, Key::PageUp);
    assert_eq!(app.transforms()[1], json!({ "position": [81, 48], "depth": 1 }));
    app.send([Event::Copy, Event::PointerMoved(app.in_world(16.0, 96.0))]);
    app.send([Event::Paste(app.clipboard.clone())]);
    assert_eq!(app.transforms()[4]["position"], json!([56, 96]));
    app.key(Modifiers::COMMAND, Key::D);
    assert_eq!(app.transforms()[6]["position"], json!([64, 104]));
    app.key(Modifiers::NONE, Key::Delete);
    assert_eq!(app.transforms().len(), 5);
    app.undo_to_the_start(6);
}

#[test]
fn a_kind_is_placed_by_dragging_it_or_by_clicks() {
    let mut app = Harness::with_rooms();
    let in_palette = app.texts.iter().rfind(|(text, _)| text == "Coin").unwrap().1;
    app.drag(in_palette, app.in_world(25.0, 87.0));
    app.click(in_palette);
    app.click(app.in_world(64.0, 88.0));
    app.click(app.in_world(96.0, 88.0));
    app.key(Modifiers::NONE, Key::Escape);
    app.click(app.in_world(140.0, 20.0));
    assert_eq!(app.transforms()[3..], [24, 64, 96].map(|x| json!({ "position": [x, 88] })));
    app.undo_to_the_start(3);
}

#[test]
fn a_drag_does_not_replace_an_expression() {
    let mut app = Harness::with_rooms();
    app.drag_in_world([120.0, 96.0], [60.0, 96.0]);
    assert!(app.editor.notices.last().is_some_and(|it| it.contains("follows an expression")));
    assert!(!app.workspace().can_undo());
}

#[test]
fn a_room_is_added_on_the_map_moved_made_the_start_and_opened() {
    let mut app = Harness::with_rooms();
    app.click_text("The map");
    app.click(app.in_world(200.0, 60.0));
    app.enter("West");
    assert!(!app.workspace().can_undo(), "the name is taken");
    app.enter("Hall");
    assert_eq!(app.json(GAME_FILE)["objects"]["Hall"]["transform"]["tilemap"], "Hall");
    app.click_text("The map");
    app.drag_in_world([240.0, 60.0], [81.0, 181.0]);
    app.click_text("Actions");
    app.click_text("Start the game here");
    let hall = json!({ "object": "Hall", "name": "Hall", "transform": { "position": [0, 120] } });
    assert_eq!(app.json(GAME_FILE)["map"]["locations"][0], hall);
    app.double_click_in_world(80.0, 60.0);
    assert!(app.texts.iter().any(|(text, _)| text == "LedCoin"));
    app.undo_to_the_start(3);
}

#[test]
fn a_double_click_on_the_tiles_leaves_for_their_tilemap() {
    let mut app = Harness::with_rooms();
    app.double_click_in_world(12.0, 4.0);
    assert_eq!(app.editor.pages[app.editor.files.page.unwrap()].title(), "Assets");
    assert!(app.texts.iter().any(|(text, _)| text == "Floor"));
}

#[test]
fn objects_can_be_moved_while_the_game_has_errors() {
    let mut app = Harness::with_rooms();
    app.run(Command::edit(crate::tools::edit::Edit::set(GAME_FILE, &["objects", "Coin"], None)));
    app.send([]);
    app.drag_in_world([80.0, 40.0], [96.0, 64.0]);
    assert_eq!(app.transforms()[1], json!({ "position": [96, 64] }));
}

#[test]
fn a_hidden_object_cannot_be_picked_and_stays_hidden_when_another_is_deleted() {
    let mut app = Harness::with_rooms();
    app.click(app.in_world(80.0, 40.0));
    app.key(Modifiers::NONE, Key::H);
    assert!(!app.workspace().can_undo());
    app.click(app.in_world(40.0, 40.0));
    app.key(Modifiers::NONE, Key::Delete);
    app.drag_in_world([80.0, 40.0], [96.0, 64.0]);
    assert_eq!(app.transforms()[0], json!({ "position": [80, 40] }));
    assert!(app.texts.iter().any(|(text, _)| text.starts_with("1 object hidden")));
    app.key(Modifiers::SHIFT, Key::H);
    app.drag_in_world([80.0, 40.0], [96.0, 64.0]);
    assert_eq!(app.transforms()[0], json!({ "position": [96, 64] }));
}

#[test]
fn the_painter_knows_what_lies_round_a_tilemap_and_leads_back_there() {
    use crate::tools::stage::{Layout, Stage};

    let mut app = Harness::with_rooms();
    let layout = Layout::read(app.workspace(), &app.editor.project.analysis).unwrap();
    let (stage, _) = Stage::around(layout.into(), "Floor", None).unwrap();
    let seen = Vec::from_iter(stage.items.iter().map(|item| item.transform.visible));
    assert_eq!(seen, [false, true, true, true]);
    app.click_text("Paint tiles");
    assert!(app.scenes().is_none());
    app.click_text("Place objects");
    assert!(app.scenes().is_some());
}

#[test]
fn the_form_of_a_placement_does_not_offer_to_make_it_a_file() {
    let mut app = Harness::with_rooms();
    app.click(app.in_world(80.0, 40.0));
    let has = |wanted: &str| app.texts.iter().any(|(text, _)| text == wanted);
    assert!(has("position") && !has("With file"));
}

#[test]
fn the_objects_of_a_tiled_map_are_placed_once() {
    let mut app = Harness::with_rooms();
    let tiled = json!({ "file": "cave.tmx" });
    let edit = crate::tools::edit::Edit::set(GAME_FILE, &["tilemaps", "Floor"], tiled.clone());
    app.run(Command::edit(edit));
    app.send([]);
    app.click_text("Tiled objects");
    assert_eq!(app.json(GAME_FILE)["objects"]["Cave"]["contents"][3], tiled);
    assert!(!app.texts.iter().any(|(text, _)| text == "Tiled objects"));
}
