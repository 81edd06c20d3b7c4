//! The world as a whole: moves and searches on random layouts, how it looks, its sounds, reloading and renaming.

use crate::common::{Scratch, repository};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use wireplay::{Effect, Game, Mixer, Play, Script};

fn open(scratch: &Scratch) -> Game {
    Game::open(scratch.path("game")).unwrap_or_else(|report| panic!("{report}"))
}

/// What the commands and the game print.
fn run(game: &Game, play: &mut Play, commands: Value) -> String {
    let script = json!({ "format": 1, "script": commands }).to_string();
    let script =
        Script::parse(game, "script.json", &script).unwrap_or_else(|report| panic!("{report}"));
    script.run(play).unwrap_or_else(|problem| panic!("{problem}"));
    assert_eq!(play.errors().next().map(|(problem, _)| problem.message()), None);
    let logged = |effect| if let Effect::Log(text) = effect { Some(text) } else { None };
    play.take_effects().into_iter().filter_map(logged).collect()
}

#[test]
fn nothing_gets_into_a_wall_or_out_of_a_closed_room_at_any_speed() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..12 {
        let is_wall = |x, y, roll| x % 11 == 0 || y % 11 == 0 || (roll && (x, y) != (5, 5));
        let row = |y| {
            (0..12)
                .map(|x| if is_wall(x, y, random.random_bool(0.2)) { '#' } else { '.' })
                .collect()
        };
        let rows: Vec<String> = (0..12).map(row).collect();
        let (side, corner) =
            ([8.0, 7.0, 0.3, 0.0][round % 4], if round < 4 { 0.0 } else { 0.1 * round as f64 });
        let reach = f64::max(side / 2.0 - 0.001, 0.0);
        let corners = [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]];
        let is_free = corners.map(|[x, y]| {
            format!("tile_at(point_to_tile(self.transform.position + vec({x}, {y}))) == '.'")
        });
        let scratch = Scratch::with_game(
            json!({
                "tilesets": { "Rock": { "size": [8, 8], "legend": { "#": { "blocks": true } } } },
                "tilemaps": { "Cave": { "tileset": "Rock", "rows": rows } },
                "objects": { "Main": { "components": ["Main"] }, "Cave": {} },
                "scene": [
                    { "object": "Cave", "transform": { "tilemap": "Cave", "position": [corner, corner] } },
                    { "object": "Main", "transform": { "position": [44.0 + corner, 44.0 + corner], "size": [side, side], "blocked": true, "bounce": 1 } }
                ]
            }),
            json!({
                "tick": { "type": "on_step", "next": "go" },
                "go": { "type": "move_object", "by": { "expr": "vec(random(-4, 4), random(-4, 4)) * pick([0.1, 1, 2, 1000, 1e12])" }, "next": "throw" },
                "throw": { "type": "set_velocity", "velocity": { "expr": "from_angle(random(0, 23) * 15, pick([60, 6000, 1e9]))" }, "next": "ifFree" },
                "ifFree": { "type": "branch", "condition": { "expr": is_free.join(" && ") }, "false": "say" },
                "say": { "type": "log", "value": { "expr": "[step(), self.transform.position]" } }
            }),
        );
        let game = open(&scratch);
        let printed = run(&game, &mut game.start(round as u64), json!([{ "steps": 1500 }]));
        assert_eq!(printed.lines().next(), None, "round {round}");
    }
}

#[test]
fn the_index_finds_what_looking_at_every_object_does() {
    let anywhere = "vec(random(-300, 300), random(-300, 300))";
    let size = "vec(pick([0, 3, 16, 17, 90, 700]), pick([1, 16, 40]))";
    let keep = |list: &str, next: &str| json!({ "type": "set_variable", "variable": list, "value": { "expr": format!("append({list}, each.item)") }, "next": next });
    let scratch = Scratch::with_game(
        json!({
            "objects": { "Main": { "components": ["Main"] }, "Thing": {} },
            "variables": { "met": { "type": "list<object>" }, "near": { "type": "list<object>" }, "total": 0 }
        }),
        json!({
            "tick": { "type": "on_step", "next": "make" },
            "make": { "type": "create_object", "object": "Thing", "instance": { "transform.collider": { "expr": "pick(['none', 'box', 'circle'])" }, "transform.size": { "expr": size } }, "next": "move" },
            "move": { "type": "set_position", "target": { "expr": "pick(objects_of())" }, "position": { "expr": anywhere }, "next": "grow" },
            "grow": { "type": "set_size", "target": { "expr": "pick(objects_of())" }, "size": { "expr": size }, "next": "jump" },
            "jump": { "type": "set_position", "position": { "expr": format!("{anywhere} / 4") }, "next": "kill" },
            "kill": { "type": "destroy_object", "target": { "expr": "one_in(2) ? pick(objects_of('Thing')) : none" }, "next": "each" },
            "each": { "type": "for_each", "list": { "expr": "objects_of()" }, "body": "ifMet", "next": "ifSame" },
            "ifMet": { "type": "branch", "condition": { "expr": "each.item.transform.collider != 'none' && overlaps(each.item)" }, "true": "keepMet", "next": "ifNear" },
            "keepMet": keep("$met", "count"),
            "count": { "type": "set_variable", "variable": "$total", "op": "+=", "value": 1 },
            "ifNear": { "type": "branch", "condition": { "expr": "distance(each.item.transform.position, self.transform.position) <= 120" }, "true": "keepNear" },
            "keepNear": keep("$near", "count"),
            "ifSame": { "type": "branch", "condition": { "expr": "overlapping() == $met && length(objects_near(self.transform.position, 120)) == length($near)" }, "false": "say", "next": "clearMet" },
            "say": { "type": "log", "value": { "expr": "[step(), overlapping(), $met]" } },
            "clearMet": { "type": "set_variable", "variable": "$met", "value": [], "next": "clearNear" },
            "clearNear": { "type": "set_variable", "variable": "$near", "value": [] }
        }),
    );
    let game = open(&scratch);
    assert_eq!(
        run(&game, &mut game.start(3), json!([{ "steps": 400 }, { "expect": "$total > 5000" }])),
        ""
    );
}

#[test]
fn the_picture_has_tiles_through_a_window_turned_objects_and_the_screen_layer_on_top() {
    let block = |transform: Value| json!({ "object": "Block", "transform": transform });
    let scratch = Scratch::with_game(
        json!({
            "screen": { "size": [24, 14], "background": "#000", "pixel_art": true },
            "tilesets": { "Rock": { "size": [2, 2], "legend": { "#": { "color": "#F00" } } } },
            "tilemaps": { "Cave": { "tileset": "Rock", "rows": ["##############", "#............#", "#............#", "#............#", "#.#.#.#.#.#.##", "##############"] } },
            "objects": {
                "Main": { "components": ["Main"] },
                "Block": { "transform": { "shape": "rectangle", "color": "#0F0" } },
                "Cave": { "transform": { "tilemap": "Cave" }, "contents": [block(json!({ "position": [20, 5], "size": [6, 2], "rotation": 90, "depth": 9 }))] },
                "Screen": { "contents": [block(json!({ "position": [14, 3], "size": [8, 4], "color": "#00F", "scrolls": false }))] }
            },
            "scenes": [{ "object": "Screen", "name": "Play", "window": [2, 2, 20, 12] }],
            "map": { "locations": [
                { "object": "Cave", "name": "Here", "transform": { "position": [100, 0] } },
                { "object": "Cave", "name": "Away", "transform": { "position": [101, 1] } }
            ] }
        }),
        json!({ "start": { "type": "on_start", "next": "look" }, "look": { "type": "move_camera", "to": [999, 0] } }),
    );
    let screenshot = open(&scratch).start(0).screenshot();
    let letter = |pixel: &[u8]| {
        pixel.iter().position(|&channel| channel == 255).map_or('?', |at| ['r', 'g', 'b', '.'][at])
    };
    let rows =
        screenshot.rgba().chunks(24 * 4).map(|row| row.chunks(4).map(letter).collect::<String>());
    insta::assert_snapshot!(Vec::from_iter(rows).join("\n"));
}

#[test]
fn the_mixer_gives_a_games_sounds_their_pitch_and_length() {
    const RATE: usize = 48_000;
    let sounds = [
        (json!({ "type": "beep", "hertz": 440, "seconds": 0.5, "wave": "sine" }), 220, 0.5),
        (json!({ "type": "play_sound", "sound": "Tune" }), 20 + 120, 0.4),
        (json!({ "type": "play_sound", "sound": "Tune", "pitch": 2 }), 20 + 120, 0.2),
        (json!({ "type": "play_sound", "sound": "Hum" }), 25, 0.25),
    ];
    for (node, cycles, seconds) in sounds {
        let scratch = Scratch::with_game(
            json!({ "sounds": { "Tune": { "notes": [[200, 0.1], [0, 0.1], [600, 0.2]] }, "Hum": { "file": "assets/hum.wav" } } }),
            json!({ "start": { "type": "on_start", "next": "sound" }, "sound": node }),
        );
        // A square wave of 100 hertz: 2,000 bytes at 8,000 a second.
        let header = b"RIFF\xF4\x07\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x40\x1F\0\0\x01\0\x08\0data\xD0\x07\0\0";
        scratch.write(
            "game/assets/hum.wav",
            [&header[..], &[[200; 40], [56; 40]].concat().repeat(25)].concat(),
        );
        let (mut mixer, mut frames) = (Mixer::new(RATE as u32), vec![[0.0; 2]; RATE]);
        for effect in open(&scratch).start(0).take_effects() {
            let Effect::Sound(cue) = effect else { panic!("{effect:?}") };
            mixer.take(cue);
        }
        mixer.fill(&mut frames);
        let falls = frames.windows(2).filter(|pair| pair[0][0] > 0.0 && pair[1][0] <= 0.0).count();
        let length = frames.iter().rposition(|frame| frame[0] != 0.0).unwrap() as f64 / RATE as f64;
        assert!(
            falls.abs_diff(cycles) <= 1 && (length - seconds).abs() < 0.002,
            "{node}: {falls} cycles in {length} s"
        );
    }
}

#[test]
fn a_sound_shows_in_the_briefest_trace_and_a_file_that_is_none_is_refused() {
    let scratch = Scratch::with_game(
        json!({ "sounds": { "Theme": { "file": "assets/theme.ogg" } } }),
        json!({ "start": { "type": "on_start", "next": "music" }, "music": { "type": "play_sound", "sound": "Theme", "loop": true } }),
    );
    scratch.write("game/assets/theme.ogg", "no sound");
    scratch.run(&["check", "game"]).exits(2).says("cannot load `assets/theme.ogg`");
    let fixtures = std::fs::read_dir(repository().join("tests/fixtures/sounds")).unwrap();
    let ogg = fixtures
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "ogg")
        .min();
    std::fs::copy(ogg.unwrap(), scratch.path("game/assets/theme.ogg")).unwrap();
    let ran = scratch.run(&["game", "--headless", "--trace", "-", "--trace-level", "events"]);
    ran.exits(0).says("play_sound").says("\"Theme\", loop: true");
}

fn caves() -> Scratch {
    Scratch::with_game(
        json!({
            "variables": { "exit": { "type": "location", "value": "East" } },
            "inputs": { "go": ["G"] },
            "tilesets": { "Rock": { "size": [8, 8], "legend": { "#": {}, "o": {} } } },
            "tilemaps": { "Cave": { "tileset": "Rock", "rows": ["...#"] } },
            "objects": {
                "Main": { "components": ["Main"], "transform": { "collider": "box", "size": [99, 99] } },
                "Coin": { "transform": { "collider": "box", "size": [4, 4] } },
                "Cave": { "transform": { "tilemap": "Cave" }, "contents": [{ "object": "Coin", "name": "Gold" }] }
            },
            "map": { "locations": [{ "object": "Cave", "name": "West" }, { "object": "Cave", "name": "East", "transform": { "position": [32, 0] } }] }
        }),
        json!({
            "press": { "type": "on_input", "input": "go", "next": "leave" },
            "leave": { "type": "change_location", "location": "East", "next": "dig" },
            "dig": { "type": "set_tile", "at": [0, 0], "tile": "o", "of": { "expr": "$exit" }, "next": "rebind" },
            "rebind": { "type": "bind_input", "input": "go", "keys": ["H"], "next": "rest" },
            "rest": { "type": "wait", "seconds": 0.1, "next": "say" },
            "say": { "type": "log", "value": { "expr": "step()" } },
            "meet": { "type": "on_overlap", "with": "Coin", "next": "tell" },
            "tell": { "type": "log", "value": { "expr": "meet.other == placed_in('Gold') ? placed('East/Gold') : none" } },
            "hold": { "type": "on_key", "key": "P", "next": "pause" },
            "pause": { "type": "pause_game", "paused": { "expr": "!game_paused()" } }
        }),
    )
}

#[test]
fn a_reload_keeps_the_location_the_pause_overlaps_changed_tiles_and_keys() {
    let scratch = caves();
    let game = open(&scratch);
    let mut play = game.start(0);
    assert_eq!(
        run(&game, &mut play, json!([{ "key": "G" }, { "key": "P" }, { "steps": 50 }])),
        "East/Gold\n"
    );
    scratch.edit("game/game.json", "...#", ".#.#");
    scratch.edit(
        "game/game.json",
        "\"locations\": [",
        "\"locations\": [{ \"object\": \"Cave\", \"name\": \"North\" },",
    );
    let game = open(&scratch);
    assert_eq!(play.reload(&game), [""; 0]);
    let look = "[current_location(), tile_at([0, 0]), tile_at([1, 0]), tile_at([0, 0], 'West'), input_keys('go')]";
    let printed = run(
        &game,
        &mut play,
        json!([{ "steps": 46 }, { "print": look }, { "key": "P" }, { "steps": 9 }]),
    );
    assert_eq!(printed, "[East, o, #, ., [H]]\n105\n");
}

#[test]
fn locations_and_the_kinds_in_them_are_renamed() {
    let scratch = caves();
    scratch.run(&["rename", "game", "placement", "East", "Vault"]).exits(0);
    scratch.run(&["rename", "game", "object", "Coin", "Gem"]).exits(0);
    scratch.run(&["rename", "game", "placement", "Gold", "Ruby"]).exits(0);
    let files = scratch.read("game/game.json") + &scratch.read("game/components/main.json");
    assert!(
        !files.contains("East") && !files.contains("Coin") && !files.contains("Gold"),
        "{files}"
    );
    let game = open(&scratch);
    assert_eq!(run(&game, &mut game.start(0), json!([{ "key": "G" }])), "Vault/Ruby\n");
}

#[test]
fn the_platformer_has_whole_numbers_and_no_expressions() {
    let game = repository().join("graphs/platformer");
    let declared = std::fs::read_to_string(game.join("game.json")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&declared).unwrap()["numbers"], "int16");

    let mut paths = vec![game.clone()];
    let mut files = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() && path != game.join("tests") {
            paths.extend(std::fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "json") {
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(!text.contains("\"expr\""), "{} has an expression", path.display());
            files += 1;
        }
    }
    assert!(files > 1, "no graph was read");
}
