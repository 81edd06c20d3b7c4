//! What is drawn with sorting by y, particles, shake and zoom.

use serde_json::{Value, json};
use wireplay::{Files, Game, Play};

use crate::common::Scratch;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A screen of 40 by 40, with `Main` in its middle and the keys of `extra`.
fn declarations(extra: &Value) -> Value {
    let mut game = json!({ "format": 1, "name": "Test", "screen": { "size": [40, 40], "sort_by_y": true },
        "objects": { "Main": { "components": ["Main"], "transform": { "position": [20, 20] } }, "Thing": {} },
        "scene": [{ "object": "Main" }] });
    game.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    game
}

/// Nodes that run in turn from the start.
fn chain(nodes: &[Value]) -> Value {
    let mut chain = json!({ "n0": { "type": "on_start" } });
    for (at, node) in nodes.iter().enumerate() {
        let id = format!("n{}", at + 1);
        chain[&id] = node.clone();
        chain[format!("n{at}")]["next"] = id.into();
    }
    chain
}

fn load_with(mut files: Files, extra: &Value, nodes: &[Value]) -> Game {
    let main = json!({ "format": 1, "component": "Main", "nodes": chain(nodes) });
    files.insert("game.json", declarations(extra).to_string());
    Game::load(files.insert("components/main.json", main.to_string()))
        .unwrap_or_else(|report| panic!("{report}"))
}

fn load(extra: &Value, nodes: &[Value]) -> Game {
    load_with(Files::new(), extra, nodes)
}

fn after(steps: u32, game: &Game) -> Play {
    let mut play = game.start(0);
    (0..steps).for_each(|_| play.step());
    assert_eq!(play.errors().len(), 0);
    play
}

fn pixel(play: &Play, [x, y]: [usize; 2]) -> [u8; 3] {
    play.screenshot().rgba()[4 * (40 * y + x)..][..3].try_into().unwrap()
}

/// The first and the last column and row that have a colour.
fn extent(play: &Play, color: [u8; 3]) -> Option<[usize; 4]> {
    let picture = play.screenshot();
    let found = picture.rgba().chunks(4).enumerate().filter(|(_, it)| it[..3] == color);
    found
        .map(|(at, _)| [at % 40, at / 40, at % 40, at / 40])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

fn square(color: &str, position: [i32; 2]) -> Value {
    json!({ "object": "Thing", "transform": { "shape": "rectangle", "size": [10, 10], "color": color, "position": position } })
}

fn png(size: [u32; 2], color: impl Fn(u32) -> [u8; 3]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(size[0], size[1], |x, _| image::Rgb(color(x)));
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn dots(node: &str) -> Value {
    json!({ "type": format!("{node}_particles"), "particles": "Dots" })
}

fn style(keys: Value) -> Value {
    let mut style =
        json!({ "color": "#F00", "size": 2, "life": 1, "speed": 0, "spread": 0, "direction": 0 });
    style.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    json!({ "particles": { "Dots": style } })
}

#[test]
fn lower_objects_are_in_front_only_with_the_setting() {
    let mut extra = json!({ "scene": [square("#F00", [20, 22]), square("#00F", [20, 18])] });
    assert_eq!(pixel(&after(0, &load(&extra, &[])), [20, 20]), RED);
    extra["screen"] = json!({ "size": [40, 40] });
    assert_eq!(pixel(&after(0, &load(&extra, &[])), [20, 20]), BLUE);
}

#[test]
fn a_tall_tile_sorts_by_its_foot_and_the_ground_is_behind() {
    let tsx = r#"<tileset firstgid="1" name="Set" tilewidth="10" tileheight="20"><image source="tree.png"/>
        <tile id="0"><properties><property name="tall" type="bool" value="true"/></properties></tile></tileset>"#;
    let tmx = format!(
        r#"<map width="1" height="3" tilewidth="10" tileheight="10">{tsx}
        <layer width="1" height="3"><data encoding="csv">0,1,0</data></layer></map>"#
    );
    let mut files = Files::new();
    files.insert("map.tmx", tmx).insert("tree.png", png([10, 20], |_| GREEN));
    for tilemap in ["Stacked", "Whole", "Tiled"] {
        let seen = |y: i32, at| {
            let extra = json!({
                "sprites": { "Tree": { "picture": "tree.png" } },
                "tilesets": {
                    "Parts": { "size": [10, 10], "legend": { "^": { "color": "#0F0", "tall": 2 },
                        "I": { "color": "#0F0", "tall": true }, "_": { "color": "#00F" } } },
                    "Trees": { "sprite": "Tree", "size": [10, 10], "stretch": false, "legend": { "T": { "frame": 0, "tall": true } } }
                },
                "tilemaps": { "Stacked": { "tileset": "Parts", "rows": ["^", "I", "_"] },
                    "Whole": { "tileset": "Trees", "rows": [".", "T", "."] }, "Tiled": { "file": "map.tmx" } },
                "scene": [square("#F00", [5, y]), { "object": "Thing", "transform": { "tilemap": tilemap } }]
            });
            pixel(&after(0, &load_with(files.clone(), &extra, &[])), [5, at])
        };
        let found = [seen(12, 8), seen(19, 18), seen(19, 22), seen(20, 18)];
        assert_eq!(found, [GREEN, GREEN, RED, RED], "{tilemap}");
    }
}

#[test]
fn particles_fly_fall_slow_down_and_end() {
    let at = |steps, keys| extent(&after(steps, &load(&style(keys), &[dots("emit")])), RED);
    assert_eq!(at(29, json!({ "speed": 20 })), Some([29, 19, 30, 20]));
    assert_eq!(at(29, json!({ "gravity": [0, 80], "offset": [-5, 0] })), Some([14, 29, 15, 30]));
    assert_eq!(at(59, json!({ "speed": 500, "drag": 50 })), Some([29, 19, 30, 20]));
    assert_eq!(at(60, json!({})), None);
    let changing = json!({ "size": [0, 20], "color": ["#00F", "#F00", "#0F0"] });
    assert_eq!(at(29, changing), Some([15, 15, 24, 24]));
}

#[test]
fn a_sprite_goes_through_its_frames() {
    let mut extra = style(json!({ "sprite": "Dot", "color": "#FFF" }));
    extra["sprites"] = json!({ "Dot": { "picture": "dot.png", "columns": 2 } });
    let mut files = Files::new();
    files.insert("dot.png", png([4, 2], |x| if x < 2 { GREEN } else { BLUE }));
    let game = load_with(files, &extra, &[dots("emit")]);
    assert_eq!([20, 40].map(|steps| pixel(&after(steps, &game), [20, 20])), [GREEN, BLUE]);
}

#[test]
fn a_stream_is_mirrored_with_its_object_and_ends_with_it() {
    let extra = style(json!({ "speed": 60, "rate": 60, "life": 0.25 }));
    let (mirror, wait) =
        (json!({ "type": "set_scale", "scale": [-1, 1] }), json!({ "type": "wait", "seconds": 1 }));
    for end in [dots("stop"), json!({ "type": "destroy_object" })] {
        let game = load(&extra, &[mirror.clone(), dots("start"), wait.clone(), end]);
        assert_eq!(extent(&after(50, &game), RED), Some([4, 19, 19, 20]));
        assert_eq!(extent(&after(64, &game), RED), Some([4, 19, 14, 20]));
        assert_eq!(extent(&after(80, &game), RED), None);
    }
}

#[test]
fn particles_hold_still_in_a_pause() {
    let game =
        load(&style(json!({ "speed": 60 })), &[dots("emit"), json!({ "type": "pause_game" })]);
    assert_eq!(extent(&after(100, &game), RED), Some([19, 19, 20, 20]));
}

#[test]
fn the_oldest_particles_make_room_for_new_ones() {
    let left_edge = |count: u32| {
        let more = json!({ "type": "emit_particles", "particles": "Dots", "at": [30, 20], "count": count });
        let game = load(&style(json!({ "count": 1 })), &[dots("emit"), more]);
        extent(&after(0, &game), RED).unwrap()[0]
    };
    assert_eq!([9999, 10_000, u32::MAX].map(left_edge), [19, 29, 29]);
}

#[test]
fn a_reload_restyles_particles_and_keeps_streams() {
    let nodes = [dots("start")];
    let mut play = after(5, &load(&style(json!({})), &nodes));
    let mut tuned = style(json!({ "color": "#0F0" }));
    tuned["particles"]["Ash"] = json!({});
    play.reload(&load(&tuned, &nodes));
    assert_eq!(pixel(&play, [20, 20]), GREEN);
    (0..100).for_each(|_| play.step());
    assert_eq!(pixel(&play, [20, 20]), GREEN);
    play.reload(&load(&json!({}), &[]));
    play.step();
    assert_eq!(extent(&play, GREEN), None);
}

#[test]
fn a_shake_is_seen_in_a_location_that_cannot_scroll_and_dies_down() {
    let extra = json!({ "scene": [{ "object": "Main" }, square("#F00", [20, 20])],
        "map": { "locations": [{ "object": "Thing", "name": "Room" }] } });
    let game = load(&extra, &[json!({ "type": "shake_camera", "strength": 8, "seconds": 0.25 })]);
    let seen = Vec::from_iter((0..16).map(|steps| extent(&after(steps, &game), RED)));
    assert!(seen[..10].windows(2).all(|pair| pair[0] != pair[1]), "{seen:?}");
    assert_eq!(seen[15], Some([15, 15, 24, 24]));
}

#[test]
fn zoom_magnifies_the_world_and_not_the_screen_layer() {
    let mut label = square("#00F", [5, 5]);
    label["transform"]["scrolls"] = false.into();
    for is_pixel_art in [false, true] {
        let extra = json!({ "screen": { "size": [40, 40], "pixel_art": is_pixel_art },
            "scene": [{ "object": "Main" }, square("#F00", [22, 22]), square("#0F0", [-10, 40]), label] });
        let zoomed = |to| after(0, &load(&extra, &[json!({ "type": "zoom_camera", "to": to })]));
        assert_eq!(extent(&zoomed(2.0), RED), Some([14, 14, 33, 33]));
        assert_eq!(extent(&zoomed(2.0), BLUE), Some([0, 0, 9, 9]));
        assert_eq!(extent(&zoomed(0.4), GREEN), Some([6, 26, 9, 29]));
    }
}

#[test]
fn particles_and_shake_move_no_checksum() {
    let recording = |keys, looks: &[Value]| {
        let draw = json!({ "type": "log", "value": { "expr": "random(0, 1000)" } });
        let nodes = chain(&[looks, &[json!({ "type": "wait", "seconds": 0.1 }), draw]].concat());
        let scratch = Scratch::with_game(declarations(&style(keys)), nodes);
        scratch.write_json("play.json", &json!({ "format": 1, "script": [{ "steps": 20 }] }));
        scratch
            .run(&["run", "game", "--headless", "--script", "play.json", "--record", "out.json"])
            .exits(0);
        scratch.read("out.json")
    };
    let (plain, looks) = (
        recording(json!({}), &[]),
        [dots("emit"), dots("start"), json!({ "type": "shake_camera" })],
    );
    assert!(plain.contains("checksums"), "{plain}");
    assert_eq!(recording(json!({ "count": 500, "spread": 360 }), &looks), plain);
}

#[test]
fn an_object_is_drawn_and_sorted_by_its_origin() {
    let mut standing = square("#F00", [20, 22]);
    standing["transform"]["origin"] = json!([0.5, 1]);
    let play = after(0, &load(&json!({ "scene": [standing, square("#00F", [20, 20])] }), &[]));
    assert_eq!((extent(&play, RED), pixel(&play, [20, 20])), (Some([15, 12, 24, 21]), RED));
}

#[test]
fn a_burst_comes_from_an_object_that_has_just_been_destroyed() {
    let mut extra = style(json!({}));
    extra["scene"] = json!([{ "object": "Main" }, { "object": "Thing", "name": "Bat", "transform": { "position": [5, 5] } }]);
    let destroy = json!({ "type": "destroy_object", "target": "Bat" });
    let emit = json!({ "type": "emit_particles", "particles": "Dots", "target": "Bat" });
    assert_eq!(extent(&after(3, &load(&extra, &[destroy, emit])), RED), Some([4, 4, 5, 5]));
}

#[test]
fn streams_beyond_a_thousand_do_not_start() {
    let flows = |others: usize| {
        let mut extra = style(json!({}));
        let hidden = json!({ "object": "Main", "transform": { "visible": false } });
        extra["scene"] = [vec![hidden; others], vec![json!({ "object": "Main" })]].concat().into();
        extent(&after(1, &load(&extra, &[dots("start")])), RED).is_some()
    };
    assert_eq!([999, 1000].map(flows), [true, false]);
}

#[test]
fn a_stored_game_keeps_its_picture_and_its_checksums() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/particles", "game");
    scratch.run(&["test", "game"]).exits(0).says("1 passed");
}

#[test]
fn a_child_sorts_and_hides_with_its_parent() {
    let seen = |y: i32, is_visible: bool| {
        let mut extra = declarations(&json!({ "scene": [square("#00F", [20, 20]),
            { "object": "Hero", "transform": { "position": [0, y], "visible": is_visible } }] }));
        // The child is above the blue square when its parent is below, and the reverse.
        let child = square("#F00", [20, 2 * (20 - y)]);
        extra["objects"]["Hero"] = json!({ "contents": [child] });
        pixel(&after(0, &load(&extra, &[])), [20, 20])
    };
    assert_eq!([seen(22, true), seen(18, true), seen(22, false)], [RED, BLUE, BLUE]);
}
