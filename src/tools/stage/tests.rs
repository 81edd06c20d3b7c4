use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::content::format::{Files, GAME_FILE};
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Edit, Workspace};
use crate::tools::shipped::shipped_games;

const GAME: &str = r##"{
  "format": 1,
  "name": "Rooms",
  "screen": { "size": [160, 120] },
  "variables": { "score": 7 },
  "tilesets": { "Land": { "size": [8, 8], "legend": { "#": { "color": "#fff" } } } },
  "tilemaps": { "Cave": { "tileset": "Land", "rows": [".##.", "#..#"] } },
  "objects": {
    "Box": { "transform": { "size": [10, 6], "shape": "rectangle", "depth": 1 } },
    "Rules": {},
    "Hero": {
      "transform": { "size": [8, 8], "shape": "rectangle", "origin": [0.5, 1] },
      "contents": [{ "object": "Box", "name": "Sword", "transform": { "position": [6, 0] } }]
    },
    "Cave": {
      "transform": { "size": [160, 100], "tilemap": "Cave" },
      "markers": { "door": [16, 40] },
      "contents": [
        // Stays
        { "object": "Box", "name": "Crate", "transform": { "position": [40, 50 /* Low */] } },
        { "file": "assets/cave.tmx" }
      ]
    },
    "Playing": {
      "contents": [{ "object": "Box", "name": "Score", "transform": { "scrolls": false, "position": { "expr": "vec($score, 9)" } } }]
    },
    "Title": {}
  },
  "scene": [
    { "object": "Rules", "name": "Rules" },
    { "object": "Box", "transform": { "parent": "Rules", "offset": [3, 4] } }
  ],
  "scenes": [{ "object": "Title", "name": "Title" }, { "object": "Playing", "name": "Playing", "window": [0, 20, 160, 100] }],
  "map": {
    "locations": [{ "object": "Cave", "name": "West" }, { "object": "Cave", "name": "East", "transform": { "position": [160, 0] } }],
    "contents": [{ "object": "Hero", "name": "Player", "transform": { "position": [260, 80], "player": true, "rotation": 90, "scale": [2, 2] } }]
  }
}
"##;
const TILED: &str = r#"<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8">
<objectgroup name="Things"><object id="1" name="Rock" type="Box" x="100" y="10" width="20" height="20"/></objectgroup></map>"#;
const EAST: Subject = Subject::Location(1);

struct Bench {
    workspace: Workspace,
    analysis: Analysis,
}

impl Bench {
    fn new(game: &str) -> Self {
        let mut files = Files::default();
        files.insert(GAME_FILE, game.as_bytes());
        files.insert("assets/cave.tmx", TILED.as_bytes());
        Self::of(Workspace::open(Arc::new(files)).unwrap())
    }

    fn of(workspace: Workspace) -> Self {
        Self { analysis: Analysis::of(&workspace.draft()), workspace }
    }

    fn layout(&self) -> Rc<Layout> {
        Rc::new(Layout::read(&self.workspace, &self.analysis).unwrap())
    }

    fn stage(&self, subject: Subject) -> Stage {
        Stage::new(self.layout(), subject, self.analysis.game.as_ref())
    }

    fn apply(&mut self, edits: Vec<Edit>) -> Value {
        self.workspace.apply(edits).unwrap();
        self.analysis = Analysis::of(&self.workspace.draft());
        Value::clone(&self.workspace.json(GAME_FILE).unwrap())
    }

    /// The same, for edits that must leave no error.
    fn commit(&mut self, edits: Vec<Edit>) -> Value {
        let json = self.apply(edits);
        assert!(self.analysis.game.is_some(), "{:#?}", self.analysis.problems());
        json
    }
}

fn named(stage: &Stage, name: &str) -> usize {
    let is_it = |item: &Item| item.role != Role::Scenery && item.entry.title() == name;
    stage.items.iter().position(is_it).unwrap()
}

fn select(stage: &Stage, names: &[&str]) -> Selection {
    names.iter().map(|name| stage.items[named(stage, name)].entry.address.clone()).collect()
}

fn position(stage: &Stage, name: &str) -> Vector {
    stage.items[named(stage, name)].transform.position
}

fn subjects(layout: &Layout) -> Vec<Subject> {
    let kinds = layout.catalog.kinds.names().map(|kind| layout.subject_for(kind));
    let places = layout.places().map(|(subject, _)| subject);
    Vec::from_iter(BTreeSet::from_iter(kinds.chain(places).chain([Subject::Always, Subject::Map])))
}

#[test]
fn each_object_is_where_the_game_makes_it() {
    let shipped = shipped_games().map(|it| Bench::of(Workspace::open(Arc::new(it)).unwrap()));
    let mut compared = 0;
    for bench in shipped.chain([Bench::new(GAME)]) {
        let layout = bench.layout();
        for stage in subjects(&layout).into_iter().map(|it| Stage::new(layout.clone(), it, None)) {
            for (item, placed) in stage.items.iter().filter_map(|it| Some((it, it.placed?))) {
                let (real, own) = (&layout.catalog.scene[placed], &item.transform);
                let corner = if own.scrolls { [0.0; 2] } else { stage.corner_of(item, false) };
                assert_eq!(**layout.catalog.kinds.name(real.kind), *item.entry.kind);
                assert_eq!(
                    crate::base::vectors::minus(own.position, corner),
                    real.transform.position
                );
                assert_eq!(own.scaled_size([0.0; 2]), real.transform.scaled_size([0.0; 2]));
                assert_eq!(
                    (own.world_rotation(), own.frame),
                    (real.transform.world_rotation(), real.transform.frame)
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn the_screen_lies_where_the_camera_starts_and_expressions_are_worked_out() {
    let bench = Bench::new(GAME);
    let (east, playing) = (bench.stage(EAST), bench.stage(Subject::Scene(1)));
    assert_eq!(east.screen, Some(Region { x: 160.0, y: -20.0, width: 160.0, height: 120.0 }));
    assert_eq!(east.window, Some(Region { x: 160.0, y: 0.0, width: 160.0, height: 100.0 }));
    assert_eq!((position(&east, "door"), position(&east, "Rock")), ([176.0, 40.0], [270.0, 20.0]));
    assert_eq!(position(&playing, "Score"), [7.0, 9.0 - 20.0]);
}

#[test]
fn a_move_changes_only_the_numbers() {
    let mut bench = Bench::new(GAME);
    let stage = bench.stage(EAST);
    let changes = stage.moved(&select(&stage, &["Crate", "door"]), [5.0, -2.0]).unwrap();
    assert_eq!(position(&stage.changed(&changes), "Crate"), [205.0, 48.0]);
    bench.commit(stage.edits(&changes));
    let moved = GAME.replace("[40, 50 /*", "[45, 48 /*").replace("[16, 40]", "[21, 38]");
    assert_eq!(bench.workspace.text(GAME_FILE), Some(&*moved));
}

#[test]
fn a_child_moves_in_its_parents_terms_and_not_twice() {
    let mut bench = Bench::new(GAME);
    let stage = bench.stage(EAST);
    assert_eq!(stage.moved(&select(&stage, &["Player", "Sword"]), [4.0, 0.0]).unwrap().len(), 1);
    let changes = stage.moved(&select(&stage, &["Sword", "Box"]), [4.0, 0.0]).unwrap();
    let json = bench.commit(stage.edits(&changes));
    assert_eq!(json["objects"]["Hero"]["contents"][0]["transform"], json!({ "position": [6, -2] }));
    assert_eq!(json["scene"][1]["transform"], json!({ "parent": "Rules", "offset": [7, 4] }));
    assert_eq!(position(&bench.stage(EAST), "Sword"), [264.0, 92.0]);
}

#[test]
fn an_expression_and_a_tiled_object_are_not_overwritten() {
    let bench = Bench::new(GAME);
    let (playing, east) = (bench.stage(Subject::Scene(1)), bench.stage(EAST));
    let refusal = playing.moved(&select(&playing, &["Score"]), [1.0, 0.0]).unwrap_err();
    assert!(refusal.contains("position of `Score` follows an expression"), "{refusal}");
    assert!(playing.resized(named(&playing, "Score"), [1.0, 1.0], [50.0; 2], None, false).is_err());
    let rock = select(&east, &["Rock"]);
    for refusal in
        [east.moved(&rock, [1.0; 2]).err(), east.delete(&rock).err(), east.copy(&rock).err()]
    {
        assert!(refusal.unwrap().contains("assets/cave.tmx. Edit it in Tiled"));
    }
}

#[test]
fn resizing_keeps_the_opposite_corner_however_an_object_is_turned() {
    let stage = Bench::new(GAME).stage(EAST);
    for at in ["Crate", "Player", "Sword"].map(|name| named(&stage, name)) {
        let old = stage.items[at].outline;
        let changes = stage.resized(at, [1.0, -1.0], old.point([3.0, -3.0]), None, false).unwrap();
        let new = stage.changed(&changes).items[at].outline;
        assert_eq!(
            (new.size, new.point([-1.0, 1.0])),
            (old.size.map(|it| 2.0 * it), old.point([-1.0, 1.0]))
        );
    }
}

#[test]
fn edges_snap_to_the_grid_and_turns_to_their_step() {
    let stage = Bench::new(GAME).stage(EAST);
    let ((corner, step), at) = (stage.natural_grid(), named(&stage, "Crate"));
    let snap = Some(Snap { corner, step, reach: 0.0 });
    // Its right edge goes from 205 to 208, and its bottom from 53 to 56.
    assert_eq!(stage.snapped(at, [2.6, 2.6], snap, &Selection::new()), [3.0, 3.0]);
    assert_eq!(stage.snapped(at, [1.4, 1.6], None, &Selection::new()), [1.0, 2.0]);
    let turned = stage.turned(at, [[200.0, 0.0], [250.0, 52.0]], 15.0).unwrap();
    assert_eq!(stage.changed(&turned).items[at].transform.rotation, 90.0);
}

#[test]
fn small_things_are_picked_before_backdrops_and_children_are_listed_under_parents() {
    let stage = Bench::new(GAME).stage(EAST);
    let title = |at: usize| stage.items[at].entry.title();
    let picked = |point, selection| {
        Vec::from_iter(stage.pick(point, 1.0, &selection).into_iter().map(title))
    };
    assert_eq!(picked([200.0, 50.0], Selection::new()), ["Crate", "East"]);
    assert_eq!(picked([260.0, 99.0], Selection::new()), ["Player", "East"]);
    assert_eq!(picked([260.0, 99.0], select(&stage, &["Sword"])), ["Sword", "East"]);
    assert_eq!(picked([0.0, 0.0], Selection::new()), ["Rules"]);
    let area = Region { x: 170.0, y: 30.0, width: 60.0, height: 40.0 };
    assert_eq!(stage.enclosed(area), select(&stage, &["Crate", "door"]));
    let rows = Vec::from_iter(stage.tree().into_iter().map(|(at, level)| (title(at), level)));
    let expected = [
        ("Rock", 0),
        ("Crate", 0),
        ("Player", 0),
        ("Sword", 1),
        ("Rules", 0),
        ("Box", 1),
        ("door", 0),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn depth_is_left_to_the_kind_once_it_is_the_same() {
    let mut bench = Bench::new(GAME);
    let mut restack = |how| {
        let stage = bench.stage(EAST);
        let changes = stage.restacked(&select(&stage, &["Crate"]), how).unwrap();
        bench.commit(stage.edits(&changes))["objects"]["Cave"]["contents"][0]["transform"]["depth"]
            .clone()
    };
    let depths =
        [Restack::Front, Restack::Front, Restack::Backward, Restack::Back].map(&mut restack);
    assert_eq!(depths, [json!(2), json!(2), Value::Null, json!(-1)]);
}

#[test]
fn copies_get_unused_names_and_a_transfer_stays_in_place() {
    let mut bench = Bench::new(GAME);
    let stage = bench.stage(EAST);
    let text = stage.copy(&select(&stage, &["Crate", "Player"])).unwrap().unwrap();
    bench.commit(stage.paste(&text, Some([210.0, 20.0]), None).unwrap().0);
    let stage = bench.stage(EAST);
    assert_eq!(
        (position(&stage, "Crate 2"), position(&stage, "Player")),
        ([210.0, 20.0], [270.0, 50.0])
    );
    let json = bench.commit(stage.transfer(&select(&stage, &["Crate 2"]), &List::Map).unwrap().0);
    assert_eq!(json["map"]["contents"][1]["transform"], json!({ "position": [210, 20] }));
    for text in
        ["", "[]", "{ \"nodes\": {} }", "[{ \"object\": \"Nothing\" }]", "{ \"object\": \"Cave\" }"]
    {
        assert!(stage.paste(text, None, None).is_err(), "{text}");
    }
    let refusal = bench.stage(Subject::Kind("Box".into())).check_kind("Hero").unwrap_err();
    assert_eq!(refusal, "That would make `Box` contain itself");
}

#[test]
fn a_location_takes_along_the_maps_objects_and_meets_its_neighbour() {
    let mut bench = Bench::new(GAME);
    let map = bench.stage(Subject::Map);
    let (east, snap) = (select(&map, &["East"]), Snap { corner: [0.0; 2], step: 8.0, reach: 6.0 });
    let by = map.snapped(named(&map, "East"), [-157.0, 103.0], Some(snap), &east);
    let json = bench.commit(map.edits(&map.moved(&east, by).unwrap()));
    assert_eq!(json["map"]["locations"][1]["transform"]["position"], json!([0, 100]));
    assert_eq!(json["map"]["contents"][0]["transform"]["position"], json!([100, 180]));
}

#[test]
fn a_new_room_has_its_own_kind_and_tilemap_which_are_renamed_and_deleted_with_it() {
    let mut bench = Bench::new(GAME);
    let (area, beside) = bench.stage(Subject::Map).vacancy([400.0, 30.0]).unwrap();
    assert_eq!((area, beside), (bench.layout().room_beside(0), Some(1)));
    let new = NewPlace { name: "Hall".into(), area: Some(area), template: Template::Setup(1) };
    assert!(bench.layout().add_place(&NewPlace { name: "Player".into(), ..new.clone() }).is_err());
    let json = bench.commit(bench.layout().add_place(&new).unwrap());
    let entry = json!({ "object": "Hall", "name": "Hall", "transform": { "position": [320, 0] } });
    assert_eq!(json["map"]["locations"][2], entry);
    assert_eq!(json["objects"]["Hall"]["markers"], json!({ "door": [16, 40] }));
    assert_eq!(json["tilemaps"]["Hall"]["rows"], json!(vec![".".repeat(20); 13]));

    let layout = bench.layout();
    let json = bench
        .commit(layout.rename(&layout.list(&List::Locations)[2], "Den", &bench.analysis).unwrap());
    assert_eq!(json["objects"]["Den"]["transform"]["tilemap"], "Den");
    let json =
        bench.commit(bench.layout().delete_places(&List::Locations, &[1, 2], &bench.analysis));
    let mut expected = Value::clone(&Bench::new(GAME).layout().json);
    expected["map"]["locations"].as_array_mut().unwrap().pop();
    assert_eq!(json, expected);
}

#[test]
fn scenes_and_locations_can_be_added_to_an_empty_game_in_either_order() {
    for are_locations in [[true, false, true], [false, true, false]] {
        let mut bench = Bench::new(r#"{ "format": 1, "name": "Empty" }"#);
        for (name, is_location) in ["A", "B", "C"].into_iter().zip(are_locations) {
            let area = is_location.then(|| bench.layout().room_beside(0));
            let new = NewPlace { name: name.into(), area, template: Template::Nothing };
            bench.commit(bench.layout().add_place(&new).unwrap());
        }
        assert_eq!(bench.layout().places().count(), 3);
    }
}

#[test]
fn a_copy_of_a_scene_renames_its_objects_and_a_shared_tilemap_can_be_split() {
    let mut bench = Bench::new(GAME);
    let new = NewPlace { name: "Paused".into(), area: None, template: Template::Copy(1) };
    let json = bench.commit(bench.layout().add_place(&new).unwrap());
    assert_eq!(json["objects"]["Paused"]["contents"][0]["name"], "Paused Score");
    assert_eq!(bench.commit(vec![List::Scenes.make_first(2)])["scenes"][0]["name"], "Paused");

    let layout = bench.layout();
    let east = Some(&*layout.list(&List::Locations)[1]);
    let json = bench
        .commit(layout.add_tilemap(east, None, layout.first_area(), &bench.analysis).unwrap().0);
    assert_eq!(json["map"]["locations"][1]["transform"]["tilemap"], "East");
    assert_eq!(json["tilemaps"]["East"], json["tilemaps"]["Cave"]);
}

#[test]
fn the_player_goes_along_to_the_location_that_the_game_starts_in() {
    let mut bench = Bench::new(&GAME.replace("[260, 80]", "[100, 80]"));
    let json = bench.commit(bench.layout().start_in(&List::Locations, 1));
    assert_eq!(json["map"]["locations"][0]["name"], "East");
    assert_eq!(json["map"]["contents"][0]["transform"]["position"], json!([260, 80]));
}

#[test]
fn many_objects_are_changed_in_one_edit_that_keeps_their_comments() {
    let game = |xs: std::ops::Range<u32>, y: u32| {
        let line = |x| {
            format!(
                r#"    {{ "object": "A", "transform": {{ "position": [{x}, {y}] }} }}, // At {x}."#
            )
        };
        let lines = Vec::from_iter(xs.map(line)).join("\n");
        format!("{{\n  \"objects\": {{ \"A\": {{}} }},\n  \"scene\": [\n{lines}\n  ]\n}}\n")
    };
    let mut bench = Bench::new(&game(0..300, 5));
    let first = |count| Selection::from_iter((0..count).map(|at| Address::Entry(List::Always, at)));
    let stage = bench.stage(Subject::Always);
    let edits = stage.edits(&stage.moved(&first(300), [0.0, 2.0]).unwrap());
    assert_eq!(edits.len(), 1);
    bench.apply(edits);
    assert_eq!(bench.workspace.text(GAME_FILE), Some(&*game(0..300, 7)));
    bench.apply(bench.stage(Subject::Always).delete(&first(200)).unwrap());
    assert_eq!(bench.workspace.text(GAME_FILE), Some(&*game(200..300, 7)));
    let json =
        bench.apply(bench.stage(Subject::Always).duplicate(&first(100), [0.0; 2]).unwrap().0);
    assert_eq!(json["scene"][199], json["scene"][99]);
    assert_eq!(bench.workspace.text(GAME_FILE).unwrap().matches("// At").count(), 100);
}

/// The edits of some gesture, or why it is refused.
fn gesture(bench: &Bench, stage: &Stage, random: &mut Random) -> Result<Vec<Edit>, String> {
    let [from, to] = [(); 2].map(|()| [(); 2].map(|()| random.random_range(-50.0..350.0)));
    let some = stage.items.iter().filter(|_| random.random_bool(0.3));
    let selection: Selection = some.map(|item| item.entry.address.clone()).collect();
    let (layout, at) = (&stage.layout, selection.first().and_then(|it| stage.find(it)));
    let changes = match (random.random_range(0..11), at) {
        (0, Some(at)) => stage.resized(at, [1.0, -1.0], to, None, from[0] > 0.0)?,
        (1, Some(at)) => stage.turned(at, [from, to], 1.0)?,
        (2, _) => stage.restacked(&selection, Restack::Front)?,
        (3, _) => return stage.delete(&selection),
        (4, _) => return Ok(stage.duplicate(&selection, from)?.0),
        (5, _) => {
            return Ok(stage
                .paste(&stage.copy(&selection)?.unwrap_or_default(), Some(to), None)?
                .0);
        }
        (6, _) => return Ok(stage.transfer(&selection, &stage.lists().pop().ok_or("")?)?.0),
        (7, _) => {
            let (with_new, at) = stage.with_new(&stage.own_list()?, "Hero");
            return Ok(with_new.placed(at, to)?.0);
        }
        (8, _) => {
            let template =
                *[Template::Setup(0), Template::Copy(1), Template::Kind(0)].choose(random).unwrap();
            let area = (from[0] > 100.0).then(|| layout.room_beside(0));
            return layout.add_place(&NewPlace {
                name: layout.free_place_name("New"),
                area,
                template,
            });
        }
        (9, _) => return Ok(layout.delete_places(&List::Locations, &[1], &bench.analysis)),
        _ => stage.moved(&selection, from)?,
    };
    stage.changed(&changes);
    Ok(stage.edits(&changes))
}

#[test]
fn random_gestures_are_undone_to_the_byte_even_in_a_game_with_errors() {
    let texts = [
        GAME.into(),
        GAME.replace('\n', "\r\n").replace("\"Rules\": {},", "").replace("[6, 0]", "\"far\""),
        GAME.replace("\"Box\", \"name\": \"Sword\"", "\"Hero\"")
            .replace("\"scene\": [", "\"scene\": [7, [],"),
        GAME.replace(
            "\"name\": \"Rules\" }",
            "\"name\": \"Rules\", \"transform\": { \"parent\": \"Rules\" } }",
        ),
        GAME.replace("{ \"position\": [160, 0] }", "3")
            .replace("[10, 6]", "[1e300, -0]")
            .replace("cave.tmx", "no"),
        r#"{ "scene": 5, "scenes": [null], "map": [], "objects": { "Hero": 1 } }"#.into(),
        "{}".into(),
    ];
    let mut made = 0;
    for (seed, text) in (0..).zip(texts) {
        let (mut bench, mut random) = (Bench::new(&text), Random::seed_from_u64(seed));
        for _ in 0..40 {
            let stage = bench.stage(subjects(&bench.layout()).choose(&mut random).unwrap().clone());
            stage.world.view().drawing_of(stage.extent());
            let edits =
                gesture(&bench, &stage, &mut random).and_then(|it| bench.workspace.apply(it));
            bench.analysis = Analysis::of(&bench.workspace.draft());
            made += usize::from(edits.is_ok());
        }
        while bench.workspace.undo().is_some() {}
        assert_eq!(bench.workspace.text(GAME_FILE), Some(&*text));
    }
    assert!(made > 150, "{made}");
}
