//! Fields and their edits, with no window.

mod keeping;
mod sheets;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::*;
use crate::content::format::Files;
use crate::tools::edit::Edit;
use crate::tools::shipped::shipped_games;

const GAME: &str = r##"{
  "format": 1,
  "name": "Test",
  "variables": {
    "score": 0, // Points.
    "best": { "type": "number", "saved": true }, // Kept.
    "names": ["a"],
    "bag": { "type": "map<text, list<Item>>" }
  },
  "structures": { "Item": { "count": 1, "tint": { "type": "color" } }, "health": { "now": 3 } },
  "states": ["Playing", "Over"],
  "inputs": { "jump": ["Space"] },
  "sounds": { "Beep": { "notes": [[440, 0.1]] } },
  "tables": {
    "Prices": { "columns": { "gold": "number", "sold": "kind" }, "rows": [{ "name": "axe", "gold": 5 }, { "gold": 7 }] }
  },
  "objects": {
    "Hero": { "components": ["Main"], "instance": { "speed": 4 }, "transform": { "size": [8, 8] } },
    "Coin": { "contents": [{ "object": "Hero" }] }
  },
  "scene": [{ "object": "Hero", "name": "Ann" }, { "object": "Coin" }]
}
"##;

const MAIN: &str = r#"{ "format": 1, "component": "Main", "uses": ["health"], "shared": { "made": 0 },
  "instance": { "speed": 2, "route": [1, 2], "held": { "type": "Item", "value": { "count": 9 } } },
  "nodes": { "go": { "type": "on_start", "next": "say" },
    "say": { "type": "log", "value": { "expr": "$score + data('Prices', 'axe', 'gold')" } } } }"#;

struct Page {
    workspace: Workspace,
    analysis: Analysis,
}

impl Page {
    fn of(files: &[(&str, &[u8])]) -> Self {
        let mut folder = Files::default();
        files.iter().for_each(|(path, bytes)| _ = folder.insert(path, bytes.to_vec()));
        Self::open(folder)
    }

    fn open(folder: Files) -> Self {
        let workspace = Workspace::open(Arc::new(folder)).unwrap();
        Self { analysis: Analysis::of(&workspace.draft()), workspace }
    }

    fn new() -> Self {
        Self::of(&[(GAME_FILE, GAME.as_bytes()), ("components/main.json", MAIN.as_bytes())])
    }

    fn form(&self) -> Form {
        Form::new(&self.workspace, &self.analysis).unwrap()
    }

    fn apply(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        self.workspace.apply(edits)?;
        self.analysis = Analysis::of(&self.workspace.draft());
        Ok(())
    }

    fn read<R>(&self, at: &str, read: impl FnOnce(&Field, &Form) -> R) -> R {
        let form = self.form();
        read(form.field(&keys(at)).unwrap_or_else(|| panic!("no {at}")), &form)
    }

    fn change(&mut self, at: &str, change: impl FnOnce(&Field, &Form) -> Vec<Edit>) {
        self.apply(self.read(at, change)).unwrap();
    }

    fn enter(&mut self, at: &str, typed: &str) -> Result<(), String> {
        self.apply(self.read(at, |field, form| field.enter(typed, form, &self.analysis))?)
    }

    fn rename(&mut self, at: &str, new: &str) -> Result<(), String> {
        self.apply(self.read(at, |field, _| field.rename(new, &self.analysis))?)
    }

    fn reshape(&mut self, at: &str, shape: usize) -> Value {
        self.change(at, |field, form| field.reshape(&field.shapes()[shape], form));
        self.json(at)
    }

    fn json(&self, at: &str) -> Value {
        lookup(&self.workspace.json(GAME_FILE).unwrap(), &keys(at)).clone()
    }

    fn errors(&self) -> Vec<String> {
        let errors = self.analysis.problems().iter().filter(|it| it.is_error());
        errors.map(|it| it.message().into()).collect()
    }
}

fn keys(at: &str) -> Vec<String> {
    at.split('/').filter(|key| !key.is_empty()).map(String::from).collect()
}

fn all_fields<'f>(fields: &'f [Field], form: &Form) -> Vec<&'f Field> {
    fields.iter().flat_map(|it| [it].into_iter().chain(all_fields(it.parts(form), form))).collect()
}

#[test]
fn every_value_of_the_shipped_games_has_a_shape_of_its_own() {
    for game in shipped_games().take(2) {
        let form = Page::open(game).form();
        let fields = all_fields(form.sections(), &form);
        assert!(fields.len() > 100);
        for field in fields {
            assert!(*field.shape() != Shape::Json && field.role != Role::Stray, "{:?}", field.at);
        }
    }
}

#[test]
fn every_hint_names_something() {
    let text = crate::tools::schema::game().to_string();
    let nouns = text.split("\"x-names\":\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert!(nouns.clone().count() > 10);
    nouns.for_each(|noun| assert!(SymbolKind::with_noun(noun).is_some(), "{noun}"));
}

#[test]
fn the_defaults_that_are_shown_are_those_that_the_game_gets() {
    let game = json!({ "format": 1, "name": "Test", "screen": {}, "limits": {}, "particles": { "Dust": {} },
        "timelines": { "Bob": { "keys": [{ "step": 9 }] } }, "sounds": { "Beep": { "notes": [[440, 0.1]] } },
        "tilesets": { "Land": { "size": [8, 8], "legend": { "#": {} } } }, "objects": { "Hero": {} } });
    let mut page = Page::of(&[(GAME_FILE, game.to_string().as_bytes())]);
    let described = |page: &Page| {
        let Catalog { screen, limits, numbers, particles, timelines, tilesets, kinds, .. } =
            &*page.analysis.catalog;
        let transform = &kinds.get("Hero").unwrap().transform;
        let properties =
            Vec::from_iter(crate::world::Property::ALL.iter().map(|it| transform.get(*it)));
        format!("{:?}", (screen, limits, numbers, particles, timelines, tilesets, properties))
    };
    let (before, form) = (described(&page), page.form());
    let fields = all_fields(form.sections(), &form)
        .into_iter()
        .filter(|it| it.value.is_none() && it.at[0] != "grid");
    let edits = Vec::from_iter(fields.filter_map(|it| Some(it.edit(it.shown()?.clone()))));
    assert!(edits.len() > 60);
    page.apply(edits).unwrap();
    assert_eq!((page.errors(), described(&page)), (vec![], before));
}

#[test]
fn a_default_is_left_out_and_a_placement_has_those_of_its_kind() {
    let mut page = Page::new();
    let shown = |page: &Page, at| page.read(at, |field, _| (field.text(), field.is_written));
    assert_eq!(shown(&page, "scene/0/instance/speed"), ("4".into(), false));
    assert_eq!(shown(&page, "scene/0/instance/health.now"), ("3".into(), false));
    assert_eq!(shown(&page, "scene/0/transform/size"), ("[8, 8]".into(), false));
    page.enter("scene/0/transform/size", "0, 0").unwrap();
    assert_eq!(page.json("scene/0/transform"), json!({ "size": [0, 0] }));
    page.enter("scene/0/transform/size", "8, 8.0").unwrap();
    assert_eq!(page.workspace.text(GAME_FILE), Some(GAME));
    page.enter("objects/Hero/instance/speed", "2").unwrap();
    assert_eq!(page.json("objects/Hero/instance"), Value::Null);
}

#[test]
fn a_change_inside_what_is_left_out_writes_the_rest_too() {
    let mut page = Page::new();
    page.enter("objects/Hero/instance/route/1", "5").unwrap();
    page.enter("objects/Hero/instance/held/tint", "f80").unwrap();
    let instance = json!({ "speed": 4, "route": [1, 5], "held": { "count": 9, "tint": "#f80" } });
    assert_eq!((page.json("objects/Hero/instance"), page.errors()), (instance, vec![]));
    page.change("grid/edges", |field, form| field.set(Some(json!("wrap")), form));
    assert_eq!(page.json("grid"), json!({ "size": [64, 64], "edges": "wrap" }));
}

#[test]
fn a_value_changes_shape_and_keeps_what_it_can() {
    let mut page = Page::new();
    assert_eq!(page.reshape("objects/Hero/transform/size", 2), json!({ "expr": "vec(8, 8)" }));
    assert_eq!(page.reshape("objects/Hero/transform/color", 1), json!({ "expr": "'#FFFFFF'" }));
    assert_eq!(page.reshape("inputs/jump", 1), json!({ "keys": ["Space"] }));
    assert_eq!(page.errors(), [""; 0]);
    assert_eq!(page.reshape("inputs/jump", 0), json!(["Space"]));
    assert_eq!(page.reshape("objects/Hero/transform/color", 0), Value::Null);
    assert_eq!(page.reshape("scene/0", 1), json!({ "file": "", "name": "Ann" }));
    page.enter("objects/Hero/transform/depth", "=$score").unwrap();
    assert_eq!(page.json("objects/Hero/transform/depth"), json!({ "expr": "$score" }));
    page.enter("objects/Hero/transform/depth", "3").unwrap();
    assert_eq!(page.json("objects/Hero/transform/depth"), 3);
    assert_eq!(
        page.enter("objects/Hero/transform/depth", "3m").unwrap_err(),
        "`3m` is not a number."
    );
    page.enter("objects/Hero/transform/text", r"a\nb\\n").unwrap();
    assert_eq!(page.json("objects/Hero/transform/text"), "a\nb\\n");
}

#[test]
fn a_variable_takes_its_long_form_when_it_must() {
    let mut page = Page::new();
    page.change("variables/score/saved", |field, form| field.set(Some(true.into()), form));
    page.change("variables/names/value/0", Field::delete);
    page.change("variables/best", |field, _| field.retype("text"));
    page.change("variables/bag/value", |field, form| {
        field.new_entry(form).unwrap().named("é").unwrap().0
    });
    page.change("variables/bag/value/é", |field, form| field.push(None, form).0);
    page.enter("variables/bag/value/é/0/count", "2").unwrap();
    let variables = json!({
        "score": { "type": "number", "value": 0, "saved": true },
        "best": { "type": "text", "saved": true },
        "names": { "type": "list<text>" },
        "bag": { "type": "map<text, list<Item>>", "value": { "é": [{ "count": 2 }] } }
    });
    assert_eq!((page.json("variables"), page.errors()), (variables, vec![]));
}

#[test]
fn a_new_entry_of_each_section_has_no_error() {
    for section in [
        "variables",
        "structures",
        "events",
        "states",
        "contexts",
        "inputs",
        "timelines",
        "particles",
        "sounds",
        "tables",
        "objects",
    ] {
        let mut page = Page::new();
        page.change(section, |field, form| {
            field.new_entry(form).unwrap().named("Fresh").unwrap().0
        });
        assert!(page.json(section).to_string().contains("Fresh"));
        assert_eq!(page.errors(), [""; 0], "{section}");
        assert!(
            page.read(section, |field, form| field
                .new_entry(form)
                .unwrap()
                .named("Fresh")
                .is_err())
        );
    }
}

#[test]
fn a_rename_reaches_every_use_and_with_errors_only_an_unused_name_changes() {
    let mut page = Page::new();
    page.rename("objects/Hero", "Knight").unwrap();
    page.rename("tables/Prices/columns/gold", "cost").unwrap();
    page.enter("tables/Prices/rows/0/name", "saw").unwrap();
    assert_eq!(
        (page.json("scene/0/object"), page.json("tables/Prices/rows/1")),
        (json!("Knight"), json!({ "cost": 7 }))
    );
    assert!(page.workspace.text("components/main.json").unwrap().contains("'saw', 'cost'"));

    page.apply(vec![Edit::set(GAME_FILE, &["scene", "1", "object"], json!("Gone"))]).unwrap();
    assert!(page.rename("variables/score", "points").unwrap_err().contains("Fix the errors first"));
    assert!(page.rename("variables/best", "most").is_err());
    assert!(page.rename("variables/names", "score").unwrap_err().contains("in use"));
    page.rename("variables/names", "words").unwrap();
    assert_eq!(page.json("variables/words"), json!(["a"]));
}

#[test]
fn an_entry_moves_with_its_comment_and_is_duplicated_beside_itself() {
    let mut page = Page::new();
    page.change("variables/score", |field, _| field.move_to(3));
    let text = page.workspace.text(GAME_FILE).unwrap();
    assert!(
        text.contains("true }, // Kept.\n    \"names\"")
            && text.contains(">>\" },\n    \"score\": 0 // Points.\n"),
        "{text}"
    );
    page.change("variables/score", |field, _| field.move_to(0));
    assert_eq!(page.workspace.text(GAME_FILE), Some(GAME));
    for at in ["scene/0", "states/0", "objects/Hero"] {
        page.change(at, |field, form| field.duplicate(form).unwrap().0);
    }
    assert_eq!(
        (page.json("scene/1/name"), page.json("states")),
        (json!("Ann2"), json!(["Playing", "Playing2", "Over"]))
    );
    assert_eq!((page.json("objects/Hero2"), page.errors()), (page.json("objects/Hero"), vec![]));
}

#[test]
fn a_kind_takes_its_placements_with_it_and_a_column_its_cells() {
    let mut page = Page::new();
    page.change("objects/Hero", Field::delete);
    page.change("tables/Prices/columns/gold", Field::delete);
    assert_eq!(
        (page.json("scene"), page.json("objects/Coin/contents")),
        (json!([{ "object": "Coin" }]), json!([]))
    );
    assert_eq!(page.json("tables/Prices/rows"), json!([{ "name": "axe" }, {}]));
}

#[test]
fn an_error_is_at_its_field_and_a_wrong_value_can_be_mended_there() {
    let wrong = GAME.replace(r#""gold": 7"#, r#""gold": "7", "odd": 1"#).replace("[8, 8]", "true");
    let mut page =
        Page::of(&[(GAME_FILE, wrong.as_bytes()), ("components/main.json", MAIN.as_bytes())]);
    for at in
        ["tables/Prices/rows/1/gold", "tables/Prices/rows/1/odd", "objects/Hero/transform/size"]
    {
        assert_eq!(page.form().problems(&keys(at), false).count(), 1, "{at}");
    }
    page.enter("tables/Prices/rows/1/gold", "7").unwrap();
    page.enter("objects/Hero/transform/size", "8, 8").unwrap();
    page.change("tables/Prices/rows/1/odd", Field::delete);
    assert_eq!(page.workspace.text(GAME_FILE), Some(GAME));
}

#[test]
fn random_changes_never_fail_and_undo_restores_the_bytes() {
    let commented = GAME.replace("],\n", "], /* A */ // B\n").replace('\n', "\r\n");
    for (seed, text) in (0..).zip([
        GAME,
        &commented,
        "{}",
        r#"{ "tables": [], "objects": { "A": 1 }, "scene": [null] }"#,
    ]) {
        let mut page =
            Page::of(&[(GAME_FILE, text.as_bytes()), ("components/main.json", MAIN.as_bytes())]);
        let mut random = Random::seed_from_u64(seed);
        for step in 0..60 {
            let form = page.form();
            let mut field = form.sections().choose(&mut random).unwrap();
            while let Some(part) =
                field.parts(&form).choose(&mut random).filter(|_| random.random_bool(0.75))
            {
                field = part;
            }
            let is_listed = matches!(field.role, Role::Entry { .. } | Role::Item { .. });
            let typed = ["1", "", "=2", "#FFF", "3, 4", "é\"", "[1"].choose(&mut random).unwrap();
            let edits = match random.random_range(0..6) {
                0 if is_listed => field.move_to(random.random_range(0..3)),
                1 if let Some((edits, _)) = field.duplicate(&form) => edits,
                2 if field.role != Role::Required && field.value.is_some() => field.delete(&form),
                3 => field.reshape(field.shapes().choose(&mut random).unwrap(), &form),
                _ if let Some(entry) = field.new_entry(&form) => {
                    entry.named(&format!("n{step}")).unwrap().0
                }
                _ if let Shape::List(_) = field.shape() => field.push(None, &form).0,
                _ => field.read(typed).map_or(Vec::new(), |value| field.set(value, &form)),
            };
            let context = format!("{edits:?}");
            page.apply(edits).unwrap_or_else(|error| panic!("{error}: {context}"));
        }
        assert!(std::iter::from_fn(|| page.workspace.undo()).count() > 10);
        assert_eq!(page.workspace.text(GAME_FILE), Some(text));
    }
}
