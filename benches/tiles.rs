//! Times a frame on Tiled maps of two sizes, to show that it costs only by what is in view:
//! `cargo bench --bench tiles`.

#[expect(dead_code, reason = "memory is not measured here")]
#[path = "scale/measure.rs"]
mod measure;

use std::hint::black_box;

use measure::{median_pair, timed};
use serde_json::json;
use wireplay::{Files, Game};

const SIDES: [usize; 2] = [40, 1000];
const DRAWINGS: u32 = 10;
/// Too few for the ball to leave the small map.
const STEPS: u32 = 150;
const RUNS: usize = 11;

const TILESET: &str = r#"<tileset firstgid="1" name="All" tilewidth="8" tileheight="8"><image source="tiles.png"/>
    <tile id="0" type="grass"><animation><frame tileid="0" duration="50"/><frame tileid="1" duration="50"/></animation></tile>
    <tile id="2"><properties><property name="blocks" value="true"/></properties></tile></tileset>"#;

/// Three layers: animated ground, a wall in every seventh cell, and clouds with parallax.
fn map(side: usize) -> String {
    let layer = |(gid, every, parallax): (u32, usize, f64)| {
        let gid =
            |at: usize| if (at % side + 3 * (at / side)).is_multiple_of(every) { gid } else { 0 };
        let gids = Vec::from_iter((0..side * side).map(|at| gid(at).to_string())).join(",");
        format!(
            r#"<layer width="{side}" height="{side}" parallaxx="{parallax}"><data encoding="csv">{gids}</data></layer>"#
        )
    };
    let layers = [(1, 1, 1.0), (3, 7, 1.0), (4, 5, 0.5)].map(layer).concat();
    format!(
        r#"<map width="{side}" height="{side}" tilewidth="8" tileheight="8">{TILESET}{layers}</map>"#
    )
}

/// The camera follows a ball that bounces off the walls, and paints each tile that it rolls on.
fn game(side: usize) -> Game {
    let ball = json!({ "position": [164, 164], "size": [4, 4], "velocity": [50, 30], "blocked": true, "bounce": 1 });
    let game = json!({ "format": 1, "name": "Tiles", "screen": { "size": [160, 120] },
        "tilemaps": { "Field": { "file": "field.tmx" } },
        "objects": { "Ground": { "transform": { "tilemap": "Field" } }, "Ball": { "components": ["Roll"], "transform": ball } },
        "scene": [{ "object": "Ground" }, { "object": "Ball" }] });
    let roll = json!({ "format": 1, "component": "Roll", "nodes": {
        "start": { "type": "on_start", "next": "follow" },
        "follow": { "type": "camera_follow" },
        "touch": { "type": "on_tile", "next": "paint" },
        "paint": { "type": "set_tile", "at": { "from": "touch.at" }, "color": "#F80" } } });
    let mut picture = std::io::Cursor::new(Vec::new());
    let tiles = image::RgbaImage::from_pixel(16, 16, image::Rgba([90, 160, 60, 255]));
    tiles.write_to(&mut picture, image::ImageFormat::Png).expect("it is in memory");
    let mut files = Files::new();
    files.insert("game.json", game.to_string()).insert("components/roll.json", roll.to_string());
    files.insert("field.tmx", map(side)).insert("tiles.png", picture.into_inner());
    Game::load(&files).unwrap_or_else(|report| panic!("{report}"))
}

/// The CPU seconds of a step and of drawing. The first step is left out: it copies the map to change it.
fn frame(game: &Game) -> [f64; 2] {
    let mut play = game.start(1);
    play.step();
    let (drawing, ()) = timed(|| (0..DRAWINGS).for_each(|_| _ = black_box(play.screenshot())));
    let (stepping, ()) = timed(|| (0..STEPS).for_each(|_| play.step()));
    assert_eq!(play.errors().len(), 0);
    [stepping / f64::from(STEPS), drawing / f64::from(DRAWINGS)]
}

fn main() {
    let games = SIDES.map(game);
    let runs = Vec::from_iter((0..RUNS).map(|_| games.each_ref().map(frame)));
    let [small, large] = SIDES.map(|side| format!("{side} by {side}"));
    println!("{:8} {small:>14} {large:>14} {:>6}", "", "ratio");
    for (part, name) in ["a step", "drawing"].into_iter().enumerate() {
        let pairs = runs.iter().map(|run| run.map(|seconds| seconds[part]));
        let [small, large] = median_pair(pairs).map(|seconds| seconds * 1e6);
        println!("{name:8} {small:>11.1} µs {large:>11.1} µs {:>6.2}", large / small);
    }
}
