//! Arrays, which are mostly in `game.json`.

use super::*;

const GAME: &str = r#"{
  "variables": { "heights": [1, 1, 1, 1, 1] },
  "tables": {
    "Loot": {
      "rows": [
        { "name": "sword", "cost": 5, "weight": 2 },
        { "name": "bow", "cost": 7, "weight": 1 }
      ]
    }
  },
  "tilemaps": { "Field": { "rows": ["....", "....", "....", "XXXX"] } },
  "objects": { "Hero": { "components": ["Walk", "Jump"] }, "Tree": {} },
  "scene": [
    { "object": "Hero", "name": "Hero" },
    { "object": "Tree", "transform": { "position": [1, 1], "depth": 1 } },
    { "object": "Tree", "transform": { "position": [2, 2], "depth": 2 } }
  ]
}
"#;

/// Checks that each side's text goes in after `place`, the first one first.
#[track_caller]
fn assert_adds(place: &str, [first, second]: [&str; 2]) {
    let with = |new: &str| edited(GAME, &[(place, &format!("{place}{new}"))]);
    assert_merges(GAME, [&with(first), &with(second)], &with(&[first, second].concat()));
}

#[test]
fn what_both_sides_add_to_a_list_stays_in_an_order_that_does_not_depend_on_the_side() {
    assert_adds("\"Jump\"", [", \"Duck\"", ", \"Swim\""]);
    assert_adds("2 } }", [",\n    { \"object\": \"A\" }", ",\n    { \"object\": \"B\" }"]);
    assert_adds(
        "\"weight\": 1 }",
        [",\n        { \"name\": \"a\" }", ",\n        { \"name\": \"b\" }"],
    );
    let tree = |list: &str| edited(GAME, &[("{}", &format!("{{ \"components\": [{list}] }}"))]);
    assert_merges(GAME, [&tree("\"A\""), &tree("\"B\"")], &tree("\"A\", \"B\""));
}

#[test]
fn an_item_that_both_sides_add_is_there_once() {
    let (early, late) =
        (GAME.replace("[\"Walk", "[\"Duck\", \"Walk"), GAME.replace("Jump\"", "Jump\", \"Duck\""));
    assert_merges(GAME, [&early, &late], &early);
    let (end, sides) =
        ("\"weight\": 1 }", [r#"{ "name": "axe" }"#, r#"{ "name": "axe", "cost": 1 }"#]);
    let [ours, theirs] = sides.map(|row| format!("{end},\n        {row}"));
    assert_conflicts(GAME, &[(end, &ours)], &[(end, &theirs)], &[sides]);
}

#[test]
fn an_item_is_followed_when_it_moves_or_changes() {
    let (sword, bow) = (r#""sword", "cost": 5, "weight": 2"#, r#""bow", "cost": 7, "weight": 1"#);
    assert_keeps_both(
        GAME,
        &[(sword, "_"), (bow, sword), ("_", bow)],
        &[("\"cost\": 5", "\"cost\": 6")],
    );
    assert_keeps_both(GAME, &[("sword", "blade")], &[("\"cost\": 5", "\"cost\": 6")]);
    let first =
        "\n    { \"object\": \"Tree\", \"transform\": { \"position\": [1, 1], \"depth\": 1 } },";
    assert_keeps_both(
        GAME,
        &[(first, ""), ("[2, 2]", "[3, 3]")],
        &[("\"depth\": 2", "\"depth\": 4")],
    );
    let changed = first.trim().replace("1, 1", "5, 5");
    assert_conflicts(
        GAME,
        &[(first, ""), ("[2, 2]", "[3, 3]")],
        &[("[1, 1]", "[5, 5]")],
        &[["", &changed]],
    );
    assert_conflicts(GAME, &[("Walk", "Run")], &[("Walk", "Creep")], &[["\"Run\",", "\"Creep\","]]);
}

#[test]
fn a_list_that_both_sides_put_in_another_order_is_a_conflict() {
    let orders = [r#""states": ["B", "A", "C"]"#, r#""states": ["A", "C", "B"]"#];
    let old = r#""states": ["A", "B", "C"]"#;
    assert_conflicts(&format!("{{ {old} }}"), &[(old, orders[0])], &[(old, orders[1])], &[orders]);
}

#[test]
fn a_vector_is_one_value() {
    let sides = ["\"position\": [9, 2],", "\"position\": [2, 9],"];
    assert_conflicts(GAME, &[("[2, 2]", "[9, 2]")], &[("[2, 2]", "[2, 9]")], &[sides])
        .says("`scene[].transform.position`");
}

#[test]
fn other_arrays_merge_by_place() {
    assert_keeps_both(GAME, &[("[\"....", "[\"X...")], &[("....\", \"XXXX", "...X\", \"XXXX")]);
    assert_keeps_both(
        GAME,
        &[("[1, 1, 1,", "[1, 2, 1,")],
        &[("1, 1] },\n  \"t", "3, 1] },\n  \"t")],
    );
    let script =
        "{ \"script\": [\n  { \"key\": \"A\" },\n  { \"steps\": 1 },\n  { \"key\": \"B\" }\n] }";
    assert_keeps_both(script, &[("[", "[\n  { \"steps\": 9 },")], &[("\"B\"", "\"C\"")]);
    let [ours, theirs] =
        ["B\" },\n  { \"key\": \"X", "B\" },\n  { \"key\": \"Y"].map(|new| [("B", new)]);
    assert_conflicts(script, &ours, &theirs, &[["{ \"key\": \"X\" }", "{ \"key\": \"Y\" }"]]);
}
