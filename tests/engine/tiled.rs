//! Tiled maps: how they are drawn, what their tiles do, and the objects that they place.

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};
use wireplay::{Effect, Files, Game, Play, Report, Script};

use crate::common::Scratch;

const H: u32 = 1 << 31;
const V: u32 = 1 << 30;
const D: u32 = 1 << 29;
/// Tiles of 2 by 2. Each pixel's red is the code of its letter.
const SHEET: [&str; 2] = ["abEEWWLL", "cdEEWWLL"];
const TILESET: &str = r#"<tileset name="Set" tilewidth="2" tileheight="2">
 <image source="../art/sheet.png"/>
 <tile id="1"><properties><property name="blocks" value="top, left"/></properties></tile>
 <tile id="2"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="3" type="lava"/>
</tileset>"#;

fn png(rows: &[&str]) -> Vec<u8> {
    let pixel = |x, y: u32| image::Rgb([rows[y as usize].as_bytes()[x as usize], 0, 0]);
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel);
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Four tiles in a row.
fn layer(attributes: &str, [a, b, c, d]: [u32; 4]) -> String {
    format!(
        r#"<layer width="4" height="1" {attributes}><data encoding="csv">{a},{b},{c},{d}</data></layer>"#
    )
}

/// What is `inside` starts on line 3.
fn map(attributes: &str, inside: &str) -> String {
    format!(
        r#"<map width="4" height="1" tilewidth="2" tileheight="2" {attributes}>
        <tileset firstgid="1" source="../sets/set.tsx"/>
        {inside}</map>"#
    )
}

/// A game whose object `Ground` shows `maps/m.tmx`, and which places that map's objects.
struct Level {
    game: Value,
    files: Files,
}

impl Level {
    fn new(inside: &str) -> Self {
        let game = json!({ "format": 1, "name": "Test", "screen": { "size": [8, 2], "background": "#2E0000" },
            "allow": ["unused_variable"], "tilemaps": { "Map": { "file": "maps/m.tmx" } },
            "structures": { "Loot": { "count": 1 } },
            "objects": { "Ground": { "components": ["Ground"] }, "Chest": { "components": ["Chest"] } },
            "scene": [{ "object": "Ground", "name": "Ground", "transform": { "tilemap": "Map" } }, { "file": "maps/m.tmx" }] });
        let chest = json!({ "format": 1, "component": "Chest", "allow": ["unused_variable"], "instance": {
            "gold": 0, "open": false, "label": "", "glow": { "type": "color" }, "key": { "type": "object" }, "loot": { "type": "Loot" } },
            "nodes": { "burn": { "type": "on_tile", "tile_type": "lava", "next": "say" }, "say": { "type": "log", "value": { "from": "burn.at" } } } });
        let mut files = Files::new();
        files.insert("sets/set.tsx", TILESET).insert("art/sheet.png", png(&SHEET));
        files.insert("components/chest.json", chest.to_string());
        Self { game, files }
            .with("maps/m.tmx", map("", inside))
            .starting(json!({ "type": "sequence", "steps": [] }))
    }

    fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path, contents);
        self
    }

    fn declaring(mut self, key: &str, value: Value) -> Self {
        self.game[key] = value;
        self
    }

    /// `Ground` runs this node at the start.
    fn starting(self, node: Value) -> Self {
        let nodes = json!({ "start": { "type": "on_start", "next": "it" }, "it": node });
        self.with(
            "components/ground.json",
            json!({ "format": 1, "component": "Ground", "nodes": nodes }).to_string(),
        )
    }

    fn load(&self) -> Result<Game, Report> {
        Game::load(self.files.clone().insert("game.json", self.game.to_string()))
    }

    fn start(&self) -> Playing {
        let game = self.load().unwrap_or_else(|report| panic!("{report}"));
        Playing { play: game.start(0), game }
    }

    /// The errors, or else the warnings about Tiled's files, each as its line, message and help.
    fn problems(&self) -> Vec<String> {
        let report = self.load().map_or_else(|report| report, |game| game.warnings().clone());
        let line = |problem: &wireplay::Problem| {
            let (place, text) = (problem.location(), problem.to_string());
            let help = text.split_once("help: ").map_or("", |(_, help)| help);
            format!("{}: {}; {help}", place.rsplit_once(':').unwrap().0, problem.message())
        };
        report.problems().iter().map(line).collect()
    }

    #[track_caller]
    fn has(&self, expected: &[&str]) {
        let found = self.problems();
        let is_right = found.len() == expected.len()
            && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
        assert!(is_right, "{found:#?}");
    }
}

struct Playing {
    game: Game,
    play: Play,
}

impl Playing {
    fn run(&mut self, commands: Value) -> String {
        let script = json!({ "format": 1, "script": commands }).to_string();
        let script = Script::parse(&self.game, "test", &script);
        script.unwrap_or_else(|report| panic!("{report}")).run(&mut self.play).unwrap();
        assert_eq!(String::from_iter(self.play.errors().map(|(it, _)| it.to_string())), "");
        let lines = |effect| if let Effect::Log(lines) = effect { lines } else { String::new() };
        String::from_iter(self.play.take_effects().into_iter().map(lines)).trim().into()
    }

    fn show(&mut self, expression: &str) -> String {
        self.run(json!([{ "print": expression }]))
    }

    /// The rows of the screen, with a space between them. The background is `.`.
    fn drawn(&self) -> String {
        let screenshot = self.play.screenshot();
        let rows = screenshot.rgba().chunks(4 * screenshot.size()[0] as usize);
        Vec::from_iter(
            rows.map(|row| String::from_iter(row.iter().step_by(4).map(|&red| red as char))),
        )
        .join(" ")
    }
}

fn drawn(inside: &str) -> String {
    Level::new(inside).start().drawn()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let bytes = [1, 0, 3, 1 | H].map(u32::to_le_bytes).concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&bytes).and(zlib.write_all(&bytes)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = [
        ("", bytes),
        ("gzip", gzip.finish().unwrap()),
        ("zlib", zlib.finish().unwrap()),
        ("zstd", zstd),
    ];
    let base64 = packed.map(|(name, packed)| {
        let text = base64::engine::general_purpose::STANDARD.encode(packed);
        format!("<data encoding='base64' compression='{name}'>\r\n {text}\r\n")
    });
    let plain = [
        "<data encoding='csv'>\n1,0,\n3,2147483649\n",
        "<data><tile gid='1'/><tile/><tile gid='3'/><tile gid='2147483649'/>",
    ];
    for data in base64.iter().map(String::as_str).chain(plain) {
        let layer = format!("<layer width='4' height='1'>{data}</data></layer>");
        assert_eq!(drawn(&layer), "ab..WWba cd..WWdc", "{data}");
    }
}

#[test]
fn a_tile_is_flipped_with_the_sides_that_block() {
    assert_eq!(drawn(&layer("", [1, 1 | H, 1 | V, 1 | H | V])), "abbacddc cddcabba");
    assert_eq!(
        drawn(&layer("", [1 | D, 1 | D | H, 1 | D | V, 1 | D | H | V])),
        "accabddb bddbacca"
    );
    let sides =
        "[tile_blocks([0, 0]), tile_blocks([1, 0]), tile_blocks([2, 0]), tile_blocks([3, 0])]";
    let level = Level::new(&layer("", [2, 2 | H, 2 | V, 2 | H | V]));
    assert_eq!(level.start().show(sides), "[5, 9, 6, 10]");
    let level = Level::new(&layer("", [2 | D, 2 | D | H, 2 | D | V, 2 | V]));
    let one_way = level.with("sets/set.tsx", TILESET.replace("top, left", "top"));
    assert_eq!(one_way.start().show(sides), "[4, 8, 4, 2]");
}

#[test]
fn tilesets_are_cut_and_placed_as_they_say() {
    let with = |attributes: &str, inside: &str, gids| {
        let level = Level::new(&format!(
            "<tileset firstgid='10' {attributes}>{inside}</tileset>{}",
            layer("", gids)
        ));
        level.with("maps/p.png", png(&["------", "-pq-rs", "-tu-vw"]))
    };
    let (cut, image) =
        ("tilewidth='2' tileheight='2' margin='1' spacing='1'", "<image source='p.png'/>");
    assert_eq!(with(cut, image, [11, 1, 10, 0]).start().drawn(), "rsabpq.. vwcdtu..");
    let moved = "<tileoffset x='1' y='-1'/><image source='p.png' trans='740000'/>";
    assert_eq!(with(cut, moved, [10, 0, 0, 0]).start().drawn(), "..u..... ........");
    let collection = format!("<tile id='7' x='1' y='2' width='5' height='1'>{image}</tile>");
    let wide = with("", &collection, [17, 17, 0, 0]);
    assert_eq!(wide.start().drawn(), "........ tutu-vw.");
    let scene =
        json!([{ "object": "Ground", "transform": { "tilemap": "Map", "position": [-4, 0] } }]);
    assert_eq!(wide.declaring("scene", scene).start().drawn(), "........ -vw.....");
    let tileset =
        format!("<tileset firstgid='10'>{collection}</tileset>{}", layer("", [17, 17, 0, 0]));
    let reversed = with("", "", [0; 4]).with("maps/m.tmx", map("renderorder='left-up'", &tileset));
    assert_eq!(reversed.start().drawn(), "........ tu-vwvw.");
}

#[test]
fn groups_hide_move_and_fade_their_layers_and_one_can_be_taken_alone() {
    let layers = [
        layer("name='Low'", [3, 0, 0, 0]),
        format!(
            "<group name='Town' offsetx='1'>{}</group>",
            layer("name='Roof' offsetx='2'", [1, 0, 0, 0])
        ),
        format!("<group name='Cave' visible='0'>{}</group>", layer("name='Roof'", [0, 4, 0, 0])),
        format!("<group opacity='0.5'>{}</group>", layer("opacity='0.5'", [0, 0, 0, 3])),
    ];
    let only = |name: &str| {
        Level::new(&layers.concat())
            .declaring("tilemaps", json!({ "Map": { "file": "maps/m.tmx", "layer": name } }))
    };
    assert_eq!(drawn(&layers.concat()), "WW.ab.88 WW.cd.88");
    assert_eq!(only("Town").start().drawn(), "...ab... ...cd...");
    assert_eq!(only("Town").start().show("tile_to_point([1, 0])"), "vec(5, 0)");
    assert_eq!(only("Cave/Roof").start().drawn(), "..LL.... ..LL....");
    only("Roof")
        .has(&["game.json:1: several layers are named `Roof`; write `Town/Roof` or `Cave/Roof`"]);
    only("Lowe").has(&["game.json:1: there is no layer `Lowe`; did you mean `Low`?"]);
}

#[test]
fn parallax_counts_from_its_origin_and_an_image_layer_repeats() {
    let far = layer("parallaxx='0.5'", [0, 3, 0, 0]);
    let level = || Level::new("").with("maps/m.tmx", map("parallaxoriginx='6'", &far));
    let seen =
        |x: f64| level().starting(json!({ "type": "move_camera", "to": [x, 1] })).start().drawn();
    assert_eq!(level().start().drawn(), "..WW.... ..WW....");
    assert_eq!([seen(6.0), seen(2.0)], ["WW...... WW......", "..WW.... ..WW...."]);
    assert_eq!(level().start().show("tile_blocks([1, 0])"), "0");
    let sky =
        Level::new("<imagelayer offsetx='1' repeatx='1'><image source='p.png'/></imagelayer>");
    assert_eq!(sky.with("maps/p.png", png(&["xyz"])).start().drawn(), "zxyzxyzx ........");
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_duration() {
    let frames = "><animation><frame tileid='2' duration='50'/><frame tileid='1' duration='100'/></animation></tile>";
    let tileset = TILESET.replace(r#""lava"/>"#, &format!("'lava'{frames}"));
    let mut playing = Level::new(&layer("", [4, 0, 0, 0])).with("sets/set.tsx", tileset).start();
    let shown = (0..10).map(|_| (playing.drawn().remove(0), playing.play.step()).0);
    assert_eq!(String::from_iter(shown), "WWWEEEEEEW");
}

#[test]
fn the_tile_nodes_read_through_the_layers_and_change_the_front_one() {
    let layers = layer("name='Low'", [4, 3, 0, 0]) + &layer("name='High'", [1, 1, 0, 4]);
    let cell = |x: u32| format!("[tile_at([{x}, 0]), tile_type([{x}, 0]), tile_blocks([{x}, 0])]");
    let after = |node: Value, x| Level::new(&layers).starting(node).start().show(&cell(x));
    let mut playing = Level::new(&layers).start();
    assert_eq!(
        [0, 1, 2, 4].map(|x| playing.show(&cell(x))),
        ["[Set/0, lava, 0]", "[Set/0, , 15]", "[ , , 0]", "[, , 0]"]
    );
    assert_eq!(
        after(json!({ "type": "set_tile", "at": [0, 0], "tile": "." }), 0),
        "[Set/3, lava, 0]"
    );
    assert_eq!(after(json!({ "type": "set_tile", "at": [1, 0], "blocks": 0 }), 1), "[Set/0, , 0]");
    assert_eq!(
        after(json!({ "type": "set_tile", "at": [2, 0], "tile": "lava" }), 2),
        "[Set/3, lava, 0]"
    );
    assert_eq!(
        after(json!({ "type": "set_tile", "at": [3, 0], "tile": "Set/2" }), 3),
        "[Set/2, , 15]"
    );
    assert_eq!(
        after(json!({ "type": "paste_tiles", "brush": "Map", "at": [1, 0] }), 2),
        "[Set/0, , 15]"
    );
}

#[test]
fn an_infinite_map_blocks_and_burns_before_column_0_too() {
    let chunk =
        |x: i32, gids: &str| format!("<chunk x='{x}' y='0' width='2' height='1'>{gids}</chunk>");
    let layers = format!(
        "<layer offsetx='-1'><data encoding='csv'>{}</data></layer><layer><data encoding='csv'>{}{}</data></layer>",
        chunk(-20, "3,0"),
        chunk(-4, "4,0"),
        chunk(2, "0,1")
    );
    let runner = json!({ "object": "Chest", "name": "C", "transform": { "position": [-5, 1], "size": [2, 2], "blocked": true, "velocity": [-120, 0] } });
    let mut level = Level::new("").with("maps/m.tmx", map("infinite='1'", &layers));
    level.game["scene"][1] = runner;
    let mut playing = level.start();
    assert_eq!(playing.drawn(), "......ab ......cd");
    assert_eq!(
        playing.run(json!([{ "steps": 30 }, { "print": "placed('C').transform.position" }])),
        "vec(-4, 0)\nvec(-38, 1)"
    );
}

#[test]
fn a_reload_keeps_the_tiles_that_play_has_changed() {
    let level = Level::new(&layer("name='A'", [1, 1, 0, 0]));
    let level = level.starting(json!({ "type": "set_tile", "at": [0, 0], "tile": "lava" }));
    let mut playing = level.start();
    let inside = format!(
        "<tileset firstgid='9' source='../sets/set.tsx'/>{}{}",
        layer("name='New'", [0, 0, 0, 2]),
        layer("name='A'", [1, 11, 0, 0])
    );
    playing.play.reload(&level.with("maps/m.tmx", map("", &inside)).load().unwrap());
    assert_eq!(playing.drawn(), "LLWW..EE LLWW..EE");
}

#[test]
fn an_object_is_placed_by_its_middle() {
    let objects = "<group offsetx='100'><objectgroup offsety='10'>
        <object name='Box' type='Chest' x='10' y='20' width='8' height='4'/>
        <object name='Turned' class='Chest' x='10' y='20' width='8' height='4' rotation='90'><ellipse/></object>
        <object name='Point' type='Chest' x='1.5' y='2' visible='0'><point/></object>
        <object name='Tile' type='Chest' gid='2147483649' x='10' y='20' height='6'/>
        <object name='Line' type='Chest' x='10' y='20'><polyline points='0,0 -4,2 2,-6'/></object>
        </objectgroup></group>";
    let mut playing = Level::new(objects).start();
    for (name, expected) in [
        ("Box", "[vec(114, 32), vec(8, 4), 0, 1, true]"),
        ("Turned", "[vec(108, 34), vec(8, 4), 90, 1, true]"),
        ("Point", "[vec(101.5, 12), vec(0, 0), 0, 1, false]"),
        ("Tile", "[vec(111, 27), vec(2, 6), 0, -1, true]"),
        ("Line", "[vec(109, 28), vec(6, 8), 0, 1, true]"),
    ] {
        let parts = ["position", "size", "rotation", "scale.x", "visible"]
            .map(|it| format!("placed('{name}').transform.{it}"));
        assert_eq!(playing.show(&format!("[{}]", parts.join(","))), expected);
    }
}

#[test]
fn an_object_whose_kind_has_an_origin_covers_what_it_does_in_tiled() {
    let mut level = Level::new(
        "<objectgroup><object name='Box' type='Chest' x='10' y='20' width='8' height='4'/>
        <object name='Turned' type='Chest' x='10' y='20' width='8' height='4' rotation='90'/>
        <object name='Point' type='Chest' x='1' y='2'><point/></object></objectgroup>",
    );
    level.game["objects"]["Chest"]["transform"] = json!({ "origin": [0.5, 1] });
    let mut playing = level.start();
    let positions = ["Box", "Turned", "Point"]
        .map(|name| playing.show(&format!("placed('{name}').transform.position")));
    assert_eq!(positions, ["vec(14, 24)", "vec(6, 24)", "vec(1, 2)"]);
}

const TEMPLATE: &str = "<template><tileset firstgid='5' source='set.tsx'/>
    <object name='chest' type='Chest' gid='5' width='4' height='4'><properties>
    <property name='gold' type='int' value='5'/><property name='open' type='bool' value='true'/>
    </properties></object></template>";
const CHESTS: &str = "<objectgroup><object id='1' name='A' template='../sets/chest.tx' x='8' y='8'><properties>
    <property name='gold' type='float' value='7.5'/><property name='glow' type='color' value='#80ff0000'/>
    <property name='label'>a &amp;\r\nb</property><property name='key' type='object' value='3'/>
    <property name='loot' type='class'><properties><property name='count' type='int' value='2'/></properties></property>
    </properties></object><object id='2' template='../sets/chest.tx'/><object id='3' template='../sets/chest.tx' x='30'/></objectgroup>";

#[test]
fn properties_come_from_the_object_and_its_template_in_each_location() {
    let mut level = Level::new(CHESTS).with("sets/chest.tx", TEMPLATE);
    let values = "[placed('A').gold, placed('A').open, placed('A').glow, placed('A').label, placed('A').loot, placed('A').key.gold]";
    assert_eq!(level.start().show(values), "[7.5, true, #FF000080, a &\nb, Loot{count: 2}, 5]");
    level.game["objects"]["Room"] =
        json!({ "contents": [{ "file": "maps/m.tmx", "transform": { "position": [0, 1] } }] });
    let room = |name: &str, x: u32| json!({ "object": "Room", "name": name, "transform": { "position": [x, 0] } });
    let mut playing = level
        .declaring("map", json!({ "locations": [room("West", 0), room("East", 100)] }))
        .start();
    let keys = "[placed('West/A').key.transform.position, placed('East/A').key.transform.position]";
    assert_eq!(playing.show(keys), "[vec(32, -1), vec(132, -1)]");
}

#[test]
fn a_mistake_is_reported_once_at_its_line() {
    let template =
        |old: &str, new: &str| Level::new(CHESTS).with("sets/chest.tx", TEMPLATE.replace(old, new));
    template("'Chest'", "'Chets'")
        .has(&["sets/chest.tx:2: there is no kind of object `Chets`; did you mean `Chest`?"]);
    template("'open'", "'opne'").has(&["sets/chest.tx:3: there is no `instance` variable of `Chest` called `opne`; did you mean `open`?"]);
    template("type='int' ", "").has(&["sets/chest.tx:3: expected a number, found text"]);
    let tileset =
        |old: &str, new: &str| Level::new("").with("sets/set.tsx", TILESET.replace(old, new));
    tileset("left", "lefft")
        .has(&["sets/set.tsx:3: there is no side `lefft`; did you mean `left`?"]);
    tileset("../art", "../../art")
        .has(&["sets/set.tsx:2: cannot load `../../art/sheet.png`: a path stays inside"]);
    tileset("../art", "/art")
        .has(&["sets/set.tsx:2: cannot load `/art/sheet.png`: a path stays inside"]);
    tileset("sheet.png", "gone.png").has(&["sets/set.tsx:2: cannot load `art/gone.png`"]);
    tileset("source=", "width='4' source=")
        .has(&["sets/set.tsx:2: this picture was 4 pixels wide and is now 8"]);
    let whole = |text: &str| Level::new("").with("maps/m.tmx", text);
    whole(&map("orientation='isometric'", ""))
        .has(&["maps/m.tmx:1: `isometric` maps are not supported; make"]);
    whole("{}").has(&["game.json:1: cannot load `maps/m.tmx`: it is JSON, and Tiled's JSON files (`.tmj`) are not supported; open"]);
    whole(TILESET).has(&["game.json:1: `maps/m.tmx` is not a Tiled map"]);
    whole("<map>\n<layer>").has(&["maps/m.tmx:2: this file is damaged: it ends inside `layer`"]);
    Level::new(&layer("", [0, 5, 0, 0])).has(&["maps/m.tmx:3: the tileset `Set` has no tile 4"]);
    Level::new(&layer("", [1; 4]).replace("1,1,", ""))
        .has(&["maps/m.tmx:3: this layer's tiles are damaged: it is 4 by 1, but has 2 tiles"]);
    let scene = |entry: Value| Level::new("").declaring("scene", json!([entry]));
    scene(json!({ "file": "maps/m.tmx", "object": "Chest" }))
        .has(&["game.json:1: a placement with a `file` has no other key"]);
    scene(json!({ "name": "A" })).has(&["game.json:1: the key `object` is missing"]);
}

#[test]
fn what_is_not_used_gets_a_warning_that_allow_silences() {
    let inside = format!(
        "<objectgroup><object name='Note'/></objectgroup>\n{}",
        layer("name='Walls' visible='0'", [3; 4])
    );
    let level = Level::new(&inside).with("sets/set.tsx", TILESET.replacen("blocks", "block", 1));
    level.has(&[
        "maps/m.tmx:3: `Note` has no class, so it is not placed",
        "maps/m.tmx:4: `Walls` is hidden, so its tiles do not block",
        "sets/set.tsx:3: the custom property `block` is not used; did you mean `blocks`?",
    ]);
    level
        .declaring("allow", json!(["unused_variable", "classless_object", "unused_feature"]))
        .has(&[]);
}

const STORED: &str = "tests/fixtures/format-1-additions/tiled";

#[test]
fn a_stored_recording_plays_on_its_map_and_notices_a_change() {
    let scratch = Scratch::new();
    scratch.copy(STORED, "game");
    scratch.run(&["test", "game"]).exits(0).says("1 passed");
    scratch.run(&["rename", "game", "object", "Ball", "Marble"]).exits(0);
    assert!(scratch.read("game/assets/ball.tx").contains(r#"type="Marble""#));
    scratch.run(&["test", "game"]).exits(0);
    scratch.edit("game/assets/level.tmx", "2147483649", "1");
    scratch.run(&["test", "game"]).exits(1).says("differs from the recording");
}
