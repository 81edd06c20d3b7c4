//! Adding files, and making one asset from another.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;
use crate::game::Game;
use crate::platform::files::{DiskFolder, save_changes};
use crate::tools::edit::{Import, NewAsset, change_frames};

pub(super) fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// An empty game in `game/`, with room beside it for other files.
struct Desk {
    folder: tempfile::TempDir,
    workspace: Workspace,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let game = folder.path().join("game");
        fs::create_dir(&game).unwrap();
        fs::write(game.join("game.json"), r#"{ "format": 1, "name": "G" }"#).unwrap();
        Self { workspace: Workspace::open(Arc::new(DiskFolder::new(&game))).unwrap(), folder }
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn copy(&self, from: &str, to: &str) -> PathBuf {
        self.write(to, fs::read(fixture(from)).unwrap())
    }

    fn add(&mut self, files: &[PathBuf]) -> Result<(), String> {
        let game = self.folder.path().join("game");
        let imports = files.iter().map(|file| Import::read(file, &game).map(Edit::Import));
        self.workspace.apply(imports.collect::<Result<_, _>>()?)
    }

    fn json(&self) -> Arc<Value> {
        self.workspace.json("game.json").unwrap()
    }

    fn load(&self) -> Game {
        Game::from_folder(&self.workspace.draft()).unwrap()
    }

    fn unsaved(&self) -> Vec<String> {
        self.workspace.changes().into_iter().map(|change| change.path).collect()
    }

    fn save(&mut self) -> Result<(), String> {
        let saved = save_changes(&self.folder.path().join("game"), &self.workspace.changes());
        saved.map(|()| self.workspace.mark_saved()).map_err(|it| it.cause)
    }
}

#[test]
fn files_get_free_names_and_are_written_only_by_saving() {
    let mut desk = Desk::new();
    let other = desk.write("game/assets/My-Hero.png", "another file");
    let files = [
        desk.copy("pictures/alpha.png", "a/my hero.PNG"),
        desk.copy("pictures/grey.png", "b/my_hero.png"),
        desk.copy("fonts/latin.ttf", "no ending"),
        desk.copy("pictures/grey.png", "game/art/Own.png"),
        fixture("format-1-additions/sheets/assets/hero.aseprite"),
        desk.copy("format-1/game/assets/tick.wav", "chime.wav"),
    ];
    desk.add(&files).unwrap();
    let sprites = json!({
        "My hero": { "picture": "assets/my-hero-2.png" },
        "My hero 2": { "picture": "assets/my-hero-3.png" },
        "Own": { "picture": "art/Own.png" },
        "Hero": { "picture": "assets/hero.aseprite" },
    });
    assert_eq!(desk.json()["sprites"], sprites);
    assert_eq!(desk.json()["fonts"], json!({ "No ending": { "file": "assets/no-ending.bin" } }));
    assert_eq!(desk.json()["sounds"], json!({ "Chime": { "file": "assets/chime.wav" } }));
    desk.load();

    let on_disk = || fs::read_dir(other.parent().unwrap()).unwrap().count();
    assert_eq!(on_disk(), 1);
    desk.save().unwrap();
    assert_eq!(
        fs::read(other.with_file_name("my-hero-3.png")).unwrap(),
        fs::read(&files[1]).unwrap()
    );
    assert!(on_disk() == 6 && desk.workspace.refresh().is_empty());
    desk.workspace.undo();
    desk.save().unwrap();
    assert!(on_disk() == 1 && files[3].exists() && !desk.workspace.can_undo());
}

#[test]
fn a_file_that_takes_the_name_before_saving_is_not_written_over() {
    let mut desk = Desk::new();
    desk.add(&[fixture("pictures/grey.png")]).unwrap();
    let other = desk.write("game/assets/grey.png", "another file");
    assert!(desk.save().unwrap_err().contains("has changed on disk"));
    desk.workspace.refresh();
    assert_eq!(desk.workspace.conflicts(), ["assets/grey.png"]);
    assert_eq!(fs::read(other).unwrap(), b"another file");
}

#[test]
fn a_tiled_map_brings_the_files_that_it_names_and_shares_those_that_are_there() {
    let mut desk = Desk::new();
    let source = |name: &str| format!("format-1-additions/tiled/assets/{name}");
    let [.., picture] = ["tiles.tsx", "ball.tx", "tiles.png"]
        .map(|name| desk.copy(&source(name), &format!("work/sets/{name}")));
    let text = fs::read_to_string(fixture(&source("level.tmx"))).unwrap();
    let text =
        text.replace("\"tiles.", "\"../sets/tiles.").replace("\"ball.tx", "\"../sets/ball.tx");
    let maps = ["one", "two"].map(|name| desk.write(&format!("work/maps/{name}.tmx"), &text));
    desk.add(&maps).unwrap();
    let paths = "assets/maps/one.tmx assets/maps/two.tmx assets/sets/ball.tx assets/sets/tiles.png \
                 assets/sets/tiles.tsx game.json";
    assert_eq!(desk.unsaved(), strings(paths));

    fs::write(&picture, [fs::read(&picture).unwrap(), vec![0]].concat()).unwrap();
    desk.add(&maps[..1]).unwrap();
    assert_eq!(desk.json()["tilemaps"]["One 2"], json!({ "file": "assets/one-2/maps/one.tmx" }));
    desk.load();
    fs::remove_file(picture).unwrap();
    assert!(desk.add(&maps[..1]).unwrap_err().contains("sets/tiles.png`: there is no such file"));
}

#[test]
fn a_file_that_would_not_load_is_refused_with_the_cause() {
    let mut desk = Desk::new();
    let cut = &fs::read(fixture("pictures/alpha.png")).unwrap()[..60];
    let large = desk.write("large.png", "");
    fs::File::options().write(true).open(&large).unwrap().set_len(26 << 20).unwrap();
    for (file, cause) in [
        (
            desk.write("cut.png", cut),
            "`cut.png` was not added: the picture is damaged or incomplete",
        ),
        (large, "larger than the limit of 25 MB"),
        (desk.write("notes.txt", "Hi"), "not a picture, a sound, a font or a Tiled map"),
        (desk.write("tune.mid", "MThd...."), "MIDI"),
        (desk.write("map.tmj", "{}"), "use Save As"),
        (fixture("fonts/colour.ttf"), "colour or bitmap font"),
        (fixture("fonts"), "it is a folder"),
        (fixture("gone.wav"), "no such file"),
    ] {
        let refusal = desk.add(&[file]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!desk.workspace.is_unsaved());
}

#[test]
fn a_sprite_gives_a_tilemap_of_the_screens_size_and_both_go_into_the_game() {
    let mut desk = Desk::new();
    let mut pixels = image::RgbaImage::from_pixel(300, 100, image::Rgba([9; 4]));
    (100..200).for_each(|x| (0..100).for_each(|y| pixels.put_pixel(x, y, image::Rgba([0; 4]))));
    let file = desk.write("land.png", "");
    pixels.save(&file).unwrap();
    desk.add(&[file]).unwrap();
    desk.workspace
        .apply(vec![Edit::set("game.json", &["sprites", "Land", "columns"], json!(3))])
        .unwrap();
    let game = desk.load();
    let (catalog, sprite) = (game.catalog(), game.catalog().sprites[0].as_deref());
    desk.workspace.apply(NewAsset::tilemap_of(&desk.json(), sprite, catalog.screen).edits).unwrap();
    for (section, name) in [("tilemaps", "Level"), ("sprites", "Land"), ("sprites", "Land")] {
        desk.workspace.apply(NewAsset::kind(&desk.json(), catalog, section, name).0.edits).unwrap();
    }
    let json = desk.json();
    assert_eq!(
        json["tilesets"]["Land"]["legend"],
        json!({ "#": { "frame": 0 }, "=": { "frame": 2 } })
    );
    assert_eq!(json["tilemaps"]["Level"]["rows"], json!(vec![".........."; 8]));
    assert_eq!(
        json["scene"][2],
        json!({ "object": "Land 2", "transform": { "position": [480, 360] } })
    );
    assert_eq!(desk.load().catalog().scene.len(), 3);
}

#[test]
fn in_a_game_with_locations_a_tilemap_becomes_one_more() {
    let mut desk = Desk::new();
    let game = json!({ "format": 1, "name": "Rooms",
        "screen": { "size": [16, 16] },
        "tilesets": { "Rock": { "size": [8, 8], "legend": { "#": { "color": "#fff" } } } },
        "tilemaps": { "Cave": { "tileset": "Rock", "rows": ["##", "##"] } },
        "objects": { "Cave": { "transform": { "tilemap": "Cave" } } },
        "map": { "locations": [
            { "object": "Cave", "name": "East", "transform": { "position": [16, 16] } },
            { "object": "Cave", "name": "West" } ] } });
    let sections = game.as_object().unwrap().iter();
    let edits = sections.map(|(key, value)| Edit::set("game.json", &[key], value.clone()));
    let workspace = &mut desk.workspace;
    workspace.apply(edits.collect()).unwrap();
    let before = Game::from_folder(&workspace.draft()).unwrap();
    let json = workspace.json("game.json").unwrap();
    workspace.apply(NewAsset::kind(&json, before.catalog(), "tilemaps", "Cave").0.edits).unwrap();
    let after = Game::from_folder(&workspace.draft()).unwrap();
    let catalog = after.catalog();
    let mut areas =
        Vec::from_iter(catalog.locations.iter().flat_map(|&it| catalog.location_area(it)));
    let new = areas.pop().unwrap();
    assert_eq!(areas.len(), before.catalog().locations.len());
    assert!(areas.iter().all(|old| !old.overlaps(new)));
    assert!(areas.iter().any(|old| (old.x + old.width, old.y) == (new.x, new.y)));
}

#[test]
fn a_frame_keeps_its_own_steps() {
    let mut desk = Desk::new();
    let entry = json!({ "frames": [0, 1, 2], "steps": [10, 11, 12] });
    desk.workspace.apply(vec![Edit::set("game.json", &["animations", "A"], entry)]).unwrap();
    let edits = change_frames(&desk.json(), "A", |frames| {
        frames.swap_remove(0);
        frames.push((json!(7), None));
    });
    desk.workspace.apply(edits).unwrap();
    assert_eq!(
        desk.json()["animations"]["A"],
        json!({ "frames": [2, 1, 7], "steps": [12, 11, 11] })
    );
}
