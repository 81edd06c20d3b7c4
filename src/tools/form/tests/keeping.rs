//! Values that were tried in a running game.

use super::*;
use crate::base::{Id, ObjectId, PlacementId, TableId, Value as Live};
use crate::world::{Property, Variable, Watched, WatchedPart};

/// Keeps a value in one of its homes, and gives whom each of those is for.
fn keep(
    page: &mut Page,
    place: impl FnOnce(&Catalog) -> WatchedPart,
    value: Live,
    home: usize,
) -> Result<Vec<String>, String> {
    let play = page.analysis.game.as_ref().unwrap().start(0);
    let tried =
        Tried::new(&place(&play.world().catalog), &value, play.world(), &page.workspace.draft());
    let homes = tried.homes.as_ref()?;
    assert!(!tried.is_kept(&page.form()));
    page.apply(tried.keep(&homes[home], &page.form())?)?;
    assert!(tried.is_kept(&page.form()) && page.errors().is_empty(), "{:?}", page.errors());
    Ok(homes.iter().map(|home| home.whom.clone()).collect())
}

fn placed(index: usize) -> ObjectId {
    ObjectId::placed(PlacementId::from_index(index))
}

fn field(index: usize, name: &str) -> impl FnOnce(&Catalog) -> WatchedPart {
    move |catalog| {
        Watched::Variable(Variable::Field(placed(index), catalog.fields.find(name).unwrap())).into()
    }
}

fn property(index: usize, property: Property) -> impl FnOnce(&Catalog) -> WatchedPart {
    move |_| Watched::Variable(Variable::Transform(placed(index), property)).into()
}

fn global(name: &str) -> impl FnOnce(&Catalog) -> WatchedPart {
    move |catalog| Watched::Variable(Variable::Global(catalog.globals.find(name).unwrap())).into()
}

#[test]
fn a_variable_a_cell_or_a_part_of_one_becomes_the_start_value() {
    let mut page = Page::new();
    keep(&mut page, global("score"), 12.0.into(), 0).unwrap();
    keep(&mut page, |it| global("names")(it).child(&0.0.into()), Live::text("b"), 0).unwrap();
    keep(&mut page, |it| global("bag")(it).child(&Live::text("gel")), Live::list(vec![]), 0)
        .unwrap();
    let cell = |it: &Catalog| {
        Watched::TableCell(TableId(0), 1, it.tables[TableId(0)].columns.find("sold").unwrap())
            .into()
    };
    let coin = Live::Kind(page.analysis.catalog.kinds.find("Coin").unwrap());
    keep(&mut page, cell, coin, 0).unwrap();
    let kept =
        ["variables/score", "variables/names", "variables/bag/value", "tables/Prices/rows/1/sold"];
    assert_eq!(
        kept.map(|at| page.json(at)),
        [json!(12), json!(["b"]), json!({ "gel": [] }), json!("Coin")]
    );

    let far = |it: &Catalog| global("names")(it).child(&5.0.into());
    assert!(keep(&mut page, far, Live::text("c"), 0).unwrap_err().contains("no place"));
    assert!(keep(&mut page, global("score"), f64::INFINITY.into(), 0).is_err());
}

#[test]
fn an_objects_value_is_kept_for_its_placement_or_its_kind() {
    let mut page = Page::new();
    assert_eq!(keep(&mut page, field(0, "speed"), 5.0.into(), 0).unwrap(), ["Ann", "every Hero"]);
    keep(&mut page, field(0, "health.now"), 1.0.into(), 1).unwrap();
    assert_eq!(keep(&mut page, field(0, "@made"), 2.0.into(), 0).unwrap(), ["every Hero"]);
    keep(&mut page, property(2, Property::Depth), 3.0.into(), 0).unwrap();
    let kept = [
        "scene/0/instance",
        "objects/Hero/instance/health.now",
        "objects/Hero/shared/made",
        "objects/Coin/contents/0/transform/depth",
    ];
    assert_eq!(kept.map(|at| page.json(at)), [json!({ "speed": 5 }), json!(1), json!(2), json!(3)]);
    assert!(keep(&mut page, property(2, Property::Position), Live::Vector([1.0; 2]), 0).is_err());

    page.change("objects/Hero/components/0", Field::delete);
    assert_eq!(
        (page.json("scene/0/instance"), page.json("objects/Hero")),
        (Value::Null, json!({ "transform": { "size": [8, 8] } }))
    );
}

#[test]
fn a_position_in_a_location_counts_from_its_corner() {
    let game = r#"{ "format": 1, "name": "Test", "objects": { "Gem": {}, "Cave": { "contents": [{ "object": "Gem" }] } },
      "map": { "locations": [{ "object": "Cave", "name": "Deep", "transform": { "position": [1000, 0] } }] } }"#;
    let mut page = Page::of(&[(GAME_FILE, game.as_bytes())]);
    keep(&mut page, property(1, Property::Position), Live::Vector([1020.0, 7.0]), 0).unwrap();
    assert_eq!(page.json("objects/Cave/contents/0/transform/position"), json!([20, 7]));
}
