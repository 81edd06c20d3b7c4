//! Frames, aligning, collapsing, the uses of names, and the list of graphs.

use super::*;
use crate::tools::draw::Area;
use crate::tools::edit::Edit;

impl Harness {
    fn select_nodes(&mut self, ids: &[&str]) {
        self.run(Command::Select(ids.iter().map(|id| id.to_string()).collect()));
        self.send([]);
    }

    fn card_area(&self, id: &str) -> Area {
        self.graph().geometry.cards[self.graph().card(id).unwrap()].area
    }

    /// A point on the strip that has a frame's title.
    fn frame_title(&mut self, frame: usize) -> Pos2 {
        let [left, top] = self.graph().geometry.frames[frame].min;
        self.view().to_screen([left + 30.0, top + 8.0])
    }

    fn has_label(&self, text: &str) -> bool {
        self.texts.iter().any(|(shown, _)| shown == text)
    }

    fn framed(ids: &[&str]) -> Self {
        let mut app = Self::new();
        app.select_nodes(ids);
        app.key(Modifiers::NONE, Key::G);
        app.enter("Count the steps");
        app
    }
}

#[test]
fn a_frame_is_made_retitled_moved_joined_left_and_removed() {
    let mut app = Harness::framed(&["tick", "add"]);
    let frame = |app: &Harness| app.json(MAIN)["frames"]["countTheSteps"].clone();
    assert_eq!(frame(&app), json!({ "title": "Count the steps", "nodes": ["tick", "add"] }));
    app.key(Modifiers::NONE, Key::F2);
    app.enter("Score");
    assert_eq!(frame(&app)["title"], "Score");

    app.select_nodes(&[]);
    let (before, title) =
        (["tick", "add", "twice"].map(|id| app.card_area(id).min[1]), app.frame_title(0));
    app.drag(title, title - vec2(0.0, 150.0));
    let after = ["tick", "add", "twice"].map(|id| app.card_area(id).min[1]);
    assert!(
        after[0] < before[0]
            && after[1] - before[1] == after[0] - before[0]
            && after[2] == before[2]
    );

    let (words, inside) = (app.title_of("words"), app.frame_title(0) + vec2(0.0, 40.0));
    app.drag(words, inside);
    assert_eq!(frame(&app)["nodes"], json!(["tick", "add", "words"]));
    app.key(Modifiers::SHIFT, Key::G);
    app.run(Command::RenameNode("add".into(), "plus".into()));
    assert_eq!(frame(&app)["nodes"], json!(["tick", "plus"]));
    app.select_nodes(&["tick", "plus"]);
    app.click_text("Remove the frameShift+G");
    assert_eq!(app.json(MAIN).get("frames"), None);
    (0..7).for_each(|_| app.run(Command::Undo));
    assert!(!app.workspace().is_unsaved());
}

#[test]
fn a_frame_is_copied_with_its_nodes_and_goes_with_the_last_of_them() {
    let mut app = Harness::framed(&["tick", "add"]);
    app.send([Event::Copy]);
    app.send([Event::PointerMoved(app.empty_spot()), Event::Paste(app.clipboard.clone())]);
    let copy = json!({ "title": "Count the steps", "nodes": ["tick2", "add2"] });
    assert_eq!(app.json(MAIN)["frames"]["countTheSteps2"], copy);
    for (id, left) in [("tick2", json!(["add2"])), ("add2", Value::Null)] {
        app.select_nodes(&[id]);
        app.key(Modifiers::NONE, Key::Delete);
        assert_eq!(app.json(MAIN)["frames"]["countTheSteps2"]["nodes"], left);
    }
    assert_eq!(app.graph().diagram.frames.len(), 1);
}

#[test]
fn aligned_nodes_share_an_edge_and_spaced_ones_have_equal_gaps() {
    let (mut app, ids) = (Harness::new(), ["tick", "add", "twice"]);
    app.select_nodes(&ids);
    app.click_text("Across");
    let [a, b, c] = ids.map(|id| app.card_area(id));
    assert!(((b.min[0] - a.max[0]) - (c.min[0] - b.max[0])).abs() <= 1.0);
    app.click_text("Right");
    let [a, b, c] = ids.map(|id| app.card_area(id));
    assert!(a.max[0] == b.max[0] && b.max[0] == c.max[0]);
    assert!(!a.overlaps(b) && !b.overlaps(c) && !a.overlaps(c));
}

#[test]
fn collapsing_is_one_step_and_a_refusal_gives_its_reason() {
    let mut app = Harness::new();
    app.select_nodes(&["tick", "add"]);
    app.key(Modifiers::COMMAND, Key::G);
    assert!(app.editor.notices.last().is_some_and(|it| it.contains("starts the flow")));
    app.select_nodes(&["add", "twice"]);
    app.key(Modifiers::NONE, Key::G);
    app.enter("Scoring");
    let place = app.card_area("add").min;
    app.key(Modifiers::COMMAND, Key::G);
    app.enter("Score Step");
    assert_eq!(app.json(MAIN)["nodes"]["tick"]["next"], "scoreStep");
    assert_eq!(app.card_area("scoreStep").min, place);
    assert!(app.workspace().text("functions/score-step.json").unwrap().contains("/* each */"));
    assert_eq!(app.json(MAIN).get("frames"), None);
    app.key(Modifiers::COMMAND, Key::Z);
    assert_eq!((app.workspace().changes().len(), &*app.graph().path), (1, MAIN));
    assert_eq!(app.graph().diagram.frames.len(), 1);
}

#[test]
fn the_uses_of_a_name_are_marked_and_lead_to_their_places() {
    let mut app = Harness::new();
    app.run(Command::edit(Edit::set(MAIN, &["nodes", "dice", "max"], json!({ "expr": "$score" }))));
    app.select_nodes(&["add"]);
    app.click_text("Find uses of$score");
    assert!(["All 3", "Declared 1", "Written 1", "Read 1"].iter().all(|it| app.has_label(it)));
    app.click_text(r#"readMaindice"expr": "$score""#);
    assert!(app.graph().selection.contains("dice"));
    app.click_text(r#"declaredgame.jsonvariables › score"score": 0"#);
    assert!(app.editor.files.page.is_some());

    for (at, name) in [(&["tables", "Prices"][..], "Prices"), (&["scene", "0", "object"], "Hero")] {
        let at = Vec::from_iter(at.iter().map(|key| key.to_string()));
        assert_eq!(&*app.editor.project.analysis.symbol_at(GAME_FILE, &at).unwrap().name, name);
    }
    app.run(Command::find_uses("functions/double.json", &["function"]));
    app.send([]);
    assert!(app.has_label("Called 1"));
}

#[test]
fn a_sender_leads_to_its_listeners_and_back_and_folders_fold() {
    const EAR: &str = "components/parts/ear.json";
    let mut app = Harness::new();
    app.run(Command::Edit(vec![
        Edit::MakeGraph { path: EAR.into(), kind: GraphKind::Component, name: "Ear".into() },
        Edit::set(EAR, &["nodes", "hear"], json!({ "type": "on_event", "event": "ping" })),
        Edit::set(MAIN, &["nodes", "shout"], json!({ "type": "broadcast", "event": "ping" })),
    ]));
    app.select_nodes(&["shout"]);
    app.click_text("⏷parts");
    assert!(!app.has_label("Ear•"));
    app.click_text("Go to listenerEarhear");
    assert!(
        app.graph().path == EAR && app.graph().selection.contains("hear") && app.has_label("Ear•")
    );
    app.click_text("Go to senderMainshout");
    assert!(app.graph().path == MAIN && app.graph().selection.contains("shout"));
}

#[test]
fn the_minimap_gives_way_to_a_node_beneath_it() {
    let mut app = Harness::new();
    let corner = app.editor.canvas.area.max - vec2(100.0, 80.0);
    let (dice, spot) = (app.title_of("dice"), app.empty_spot());
    app.drag_with(PointerButton::Middle, spot, spot + (corner - dice));
    assert!(app.title_of("dice").distance(corner) < 1.0);
    app.click(corner);
    assert!(app.graph().selection.contains("dice"));
}

#[test]
fn a_search_for_an_id_goes_to_that_node_and_not_to_one_that_names_it() {
    let mut app = Harness::new();
    app.key(Modifiers::COMMAND, Key::F);
    app.enter("twice");
    assert_eq!(app.graph().selected_card().unwrap().1.id, "twice");
}
