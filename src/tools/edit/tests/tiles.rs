//! Painting and resizing tilemaps.

use serde_json::json;

use super::*;
use crate::base::tiles::Bounds;
use crate::tools::edit::{Cell, TileRows, remove_tile};

pub(super) const TILED_GAME: &str = r##"{
  "format": 1,
  "name": "G",
  "tilesets": { "Set": { "size": [8, 8], "legend": { "#": { "color": "#FFF" }, "é": { "color": "#F00" } } } },
  "tilemaps": {
    "Map": {
      "tileset": "Set",
      "rows": [
        "\u0023 ..", // The roof.
        // The floor.
        ".#..",
        "..##" // The cellar.
      ]
    }
  }
}
"##;

fn game(text: &str) -> Workspace {
    let disk = Arc::new(Disk::default());
    disk.write("game.json", text);
    Workspace::open(disk).unwrap()
}

fn rows(workspace: &Workspace) -> Value {
    workspace.json("game.json").unwrap()["tilemaps"]["Map"]["rows"].clone()
}

fn paint(cells: &[Cell], tile: char) -> Vec<Edit> {
    vec![Edit::Paint { tilemap: "Map".into(), cells: cells.into(), tile }]
}

fn resize(first: Cell, size: [u32; 2]) -> Vec<Edit> {
    vec![Edit::ResizeTilemap { tilemap: "Map".into(), bounds: Bounds { first, size } }]
}

#[test]
fn a_stroke_changes_only_the_rows_that_it_changes() {
    let mut workspace = game(TILED_GAME);
    workspace.apply(paint(&[[1, 0], [9, 0], [0, -1]], '.')).unwrap();
    assert!(!workspace.can_undo());
    workspace.apply(paint(&[[0, 1], [3, 1], [0, 2]], 'é')).unwrap();
    let expected = TILED_GAME.replace(".#..", "é#.é").replace("..##", "é.##");
    assert_eq!(workspace.text("game.json").unwrap(), expected);
}

#[test]
fn lines_have_no_gaps_and_a_fill_stops_at_corners() {
    let map = TileRows::of(&game(TILED_GAME).json("game.json").unwrap(), "Map");
    assert_eq!(map.line([-3, -2], [3, 2]), [[0, 0], [1, 1], [2, 1], [3, 2]]);
    assert_eq!(map.line([3, 0], [1, 0]), [[3, 0], [2, 0], [1, 0]]);
    assert_eq!(map.rectangle([[9, 1], [3, -4]]), [[3, 0], [3, 1]]);
    let mut filled = map.flood([3, 0]);
    filled.sort();
    assert_eq!(filled, [[1, 0], [2, 0], [2, 1], [3, 0], [3, 1]]);
    assert!(map.flood([4, 0]).is_empty());
}

#[test]
fn a_map_grows_and_shrinks_at_any_side_and_its_rows_keep_their_comments() {
    let mut workspace = game(&TILED_GAME.replace('\n', "\r\n"));
    workspace.apply(resize([-1, -2], [4, 6])).unwrap();
    let expected = r##"[
        "....",
        "....",
        ".# .", // The roof.
        // The floor.
        "..#.",
        "...#", // The cellar.
        "...."
      ]"##;
    assert!(workspace.text("game.json").unwrap().contains(&expected.replace('\n', "\r\n")));
    workspace.apply(resize([2, 3], [3, 1])).unwrap();
    assert_eq!(rows(&workspace), json!(["#.."]));
    assert!(workspace.apply(resize([0, 0], [2049, 1])).unwrap_err().contains("2,048"));
}

#[test]
fn a_map_with_errors_is_painted_and_mended() {
    let mut workspace =
        game(r#"{ "tilemaps": { "Map": { "rows": ["ab", 7, "abc"] }, "T": { "file": "a" } } }"#);
    workspace.apply(paint(&[[1, 1]], '#')).unwrap();
    assert_eq!(rows(&workspace), json!(["ab", ".#.", "abc"]));
    workspace.apply(resize([0, 0], [3, 3])).unwrap();
    assert_eq!(rows(&workspace), json!(["ab.", ".#.", "abc"]));
    let tiled = Edit::Paint { tilemap: "T".into(), cells: vec![[0, 0]], tile: '#' };
    assert!(workspace.apply(vec![tiled]).unwrap_err().contains("typed as rows"));
    let mut workspace = game(r#"{ "tilemaps": { "Map": {} } }"#);
    workspace.apply(resize([0, 0], [2, 1])).unwrap();
    assert_eq!(rows(&workspace), json!([".."]));
}

#[test]
fn a_tile_that_is_removed_is_erased_from_the_maps() {
    let mut workspace = game(TILED_GAME);
    workspace.apply(remove_tile(&workspace.json("game.json").unwrap(), "Set", '#')).unwrap();
    assert_eq!(rows(&workspace), json!([". ..", "....", "...."]));
    crate::game::Game::from_folder(&workspace.draft()).unwrap();
}
