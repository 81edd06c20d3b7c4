//! Plays in the real window, each test on an X display of its own. They need Xvfb, xdotool and
//! ImageMagick, so they are ignored unless asked for: `cargo test --test frontends window:: -- --ignored`.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod editor;
mod fullscreen;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::Scratch;
use image::RgbImage;
use serde_json::json;

const GOLD: [u8; 3] = [255, 215, 0];
const CHOOSER: &str = "Choose a picture";
const BANNER: [u8; 3] = [255, 107, 107];

/// Ends its process when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Window<'a> {
    scratch: &'a Scratch,
    game: Process,
    display: String,
    id: String,
    _server: Process,
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

impl<'a> Window<'a> {
    fn start(scratch: &'a Scratch, arguments: &[&str]) -> Self {
        Self::launch(scratch, scratch.command(arguments), 1)
    }

    /// On a display with `scale` pixels to a point, which it says as desktops do.
    fn launch(scratch: &'a Scratch, mut game: Command, scale: u32) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            &format!("{}x{}x24", 1500 * scale, 900 * scale),
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Process(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        scratch.write("resources", format!("Xft.dpi: {}\n", 96 * scale));
        game.env("XENVIRONMENT", scratch.path("resources")).env("LC_ALL", "C.UTF-8");
        // With no desktop portal and no zenity, the chooser is our own.
        game.env("DISPLAY", &display).env("PATH", "").env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        game.env("XDG_DATA_HOME", scratch.path("data"))
            .env("ALSA_CONFIG_PATH", scratch.path("alsa.conf"));
        game.stdout(File::create(scratch.path("stdout")).unwrap())
            .stderr(File::create(scratch.path("stderr")).unwrap());
        Self {
            scratch,
            game: Process(game.spawn().unwrap()),
            display,
            id: String::new(),
            _server: server,
        }
    }

    fn open(scratch: &'a Scratch, title: &str, arguments: &[&str]) -> Self {
        Self::start(scratch, arguments).titled(title)
    }

    fn titled(mut self, title: &str) -> Self {
        self.id = self.focus(title);
        self
    }

    /// The id of the window with this title, or an empty text.
    fn find(&self, title: &str) -> String {
        self.tool("xdotool", &["search", "--onlyvisible", "--name", &format!("^{title}$")])
    }

    fn focus(&self, title: &str) -> String {
        eventually("the window opens", || !self.find(title).is_empty());
        let id = self.find(title);
        self.drive(&format!("windowfocus --sync {id}"));
        id
    }

    fn tool(&self, name: &str, arguments: &[&str]) -> String {
        let output = Command::new(name)
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tool is installed");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Runs xdotool commands. The window is at the display's top left corner.
    fn drive(&self, commands: &str) {
        self.tool("xdotool", &commands.split(' ').collect::<Vec<_>>());
    }

    fn picture(&self) -> RgbImage {
        let path = self.scratch.path("window.png");
        self.tool("import", &["-window", "root", "-quality", "10", path.to_str().unwrap()]);
        image::open(path).unwrap().into_rgb8()
    }

    #[track_caller]
    fn wait_for_pixel(&self, [x, y]: [u32; 2], color: [u8; 3]) {
        let is_near = |found: [u8; 3]| {
            found.iter().zip(color).all(|(found, wanted)| found.abs_diff(wanted) <= 6)
        };
        eventually(&format!("the pixel at {x}, {y} is {color:?}"), || {
            is_near(self.picture().get_pixel(x, y).0)
        });
    }

    #[track_caller]
    fn wait_for(&self, file: &str, text: &str) {
        eventually(&format!("{file} has {text:?}"), || {
            fs::read_to_string(self.scratch.path(file)).is_ok_and(|found| found.contains(text))
        });
    }

    fn status(&mut self) -> i32 {
        eventually("the window closes", || self.game.0.try_wait().unwrap().is_some());
        self.game.0.wait().unwrap().code().unwrap()
    }
}

fn puzzle<'a>(scratch: &'a Scratch, more: &[&str]) -> Window<'a> {
    let arguments = [&["--trace", "trace", "--trace-level", "changes"], more].concat();
    let window = Window::open(scratch, "Picture Puzzle", &arguments);
    window.wait_for_pixel([41, 115], [58, 65, 80]);
    window
}

#[test]
#[ignore = "needs a display"]
fn the_puzzle_plays_by_pointer_and_keys_at_any_size() {
    let scratch = Scratch::new();
    let window = puzzle(&scratch, &[]);
    window.drive("mousemove 75 115 click 1");
    window.wait_for_pixel([41, 115], GOLD);
    window.drive("key 2");
    window.wait_for("trace", "$moves 0 -> 1");
    window.wait_for("trace", "slideEnded");
    // The drag leaves the window and comes back, which is no release.
    window.drive("mousemove 75 605 mousedown 1 sleep 0.2 mousemove 1200 400 sleep 0.2 mousemove 145 605 sleep 0.2 mousemove 565 605 mouseup 1");
    window.wait_for("trace", "$slideTo 1 -> 63");
    window.wait_for("trace", "$moves 1 -> 2");

    // At half the size in a wide window, the game's corner is at 460, 0.
    window.drive(&format!(
        "windowsize --sync {} 1400 360 sleep 1 mousemove {} 181 click 1",
        window.id,
        460 + 669 / 2
    ));
    window.wait_for("trace", "$gridSize 8 -> 3");
    window.drive("key 5");
    window.wait_for_pixel([460 + 160, 135], GOLD);
    let root = window.tool("xdotool", &["search", "--maxdepth", "0", "--name", ""]);
    window.drive(&format!("windowfocus {root}"));
    window.wait_for("trace", "$selectedSlot 4 -> -1");
}

#[test]
#[ignore = "needs a display"]
fn an_upload_comes_through_the_chooser_and_into_a_recording() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/pictures/sideways.jpg", "photo.jpg");
    let mut window = puzzle(&scratch, &["--record", "play.json"]);
    window.drive("mousemove 891 275 click 1");
    window.focus(CHOOSER);
    window.wait_for("trace", "focus lost");
    window.drive("key Down key Return");
    window.wait_for("trace", "Your picture is ready.");
    // The preview's top left quarter is green only if the photo is upright and its sides are cut off.
    window.wait_for_pixel([655, 95], [0, 200, 0]);
    window.game.0.kill().unwrap();
    window.game.0.wait().unwrap();
    scratch
        .run(&["--headless", "--script", "play.json", "--trace", "-"])
        .exits(0)
        .says("Your picture is ready.");
}

#[test]
#[ignore = "needs a display"]
fn an_exported_game_has_the_chooser_which_is_cancelled_and_ends_with_the_game() {
    let scratch = Scratch::with_game(
        json!({ "name": "Album" }),
        json!({
            "key": { "type": "on_key", "key": "C", "next": "ask" },
            "ask": { "type": "choose_picture" },
            "got": { "type": "on_picture_loaded", "next": "say" },
            "say": { "type": "log", "value": "chosen" }
        }),
    );
    scratch.copy("tests/fixtures/pictures/sideways.jpg", "trips/sea.jpg");
    scratch.run(&["export", "game", "--out", "album"]).exits(0);
    let mut album = Command::new(scratch.path("album"));
    album.current_dir(scratch.path(""));
    let mut window = Window::launch(&scratch, album, 1).titled("Album");
    let ask = |window: &Window| {
        window.focus("Album");
        eventually("the chooser opens", || {
            window.drive("key c");
            !window.find(CHOOSER).is_empty()
        });
        window.focus(CHOOSER);
    };
    let wait_for_closing =
        |window: &Window| eventually("the chooser closes", || window.find(CHOOSER).is_empty());
    ask(&window);
    window.drive("key Escape");
    wait_for_closing(&window);
    ask(&window);
    window.drive("type trips/sea.jpg");
    window.drive("key Return");
    window.wait_for("stdout", "chosen");
    ask(&window);
    window.game.0.kill().unwrap();
    wait_for_closing(&window);
    assert_eq!((scratch.read("stdout"), scratch.read("stderr")), ("chosen\n".into(), "".into()));
}

#[test]
#[ignore = "needs a display"]
fn a_killed_recording_replays_to_the_same_trace_headless_and_in_a_window() {
    let scratch = Scratch::new();
    let mut window = puzzle(&scratch, &["--record", "play.json"]);
    window.drive("key n mousemove 75 115 click 1 mousemove 285 325 click 1 sleep 0.5 key a");
    window.wait_for("trace", "$comparisons 2 -> 3");
    window.drive("key Escape sleep 1");
    window.wait_for("trace", "key Escape pressed");
    window.game.0.kill().unwrap();
    window.game.0.wait().unwrap();

    let flags = ["--script", "play.json", "--trace-level", "changes", "--trace"];
    scratch.run(&[&flags[..], &["headless", "--headless"]].concat()).exits(0);
    assert_eq!(scratch.read("headless"), scratch.read("trace"));
    assert_eq!(
        Window::start(&scratch, &[&flags[..], &["watched", "--steps", "0"]].concat()).status(),
        0
    );
    assert_eq!(scratch.read("watched"), scratch.read("trace"));
}

fn counter() -> Scratch {
    Scratch::with_game(
        json!({ "variables": { "count": 0, "one": 1, "unused": 0 }, "screen": { "size": [640, 480] } }),
        json!({
            "tick": { "type": "on_step", "next": "count" },
            "count": { "type": "set_variable", "variable": "$count", "op": "+=", "value": { "expr": "1 / $one" }, "next": "say" },
            "say": { "type": "log", "value": { "expr": "text('old ', $count == step())" } },
            "start": { "type": "on_start", "next": "hello" },
            "hello": { "type": "log", "value": "started" }
        }),
    )
}

#[test]
#[ignore = "needs a display"]
fn saves_are_picked_up_with_the_state_kept_and_a_broken_one_shows_a_banner() {
    const MAIN: &str = "game/components/main.json";
    let scratch = counter();
    let window = Window::open(&scratch, "Test", &["game", "--record", "game/tests/play.json"]);
    window.wait_for("game/tests/play.json", "\"steps\": 6");
    eventually("half a second has passed", || scratch.read("stdout").lines().count() > 30);
    assert!(!scratch.read("stderr").contains("reloaded"), "the recording itself caused a reload");
    scratch.edit(MAIN, "'old '", "'in place '");
    window.wait_for("stdout", "in place true");
    window.wait_for("stderr", "the recording game/tests/play.json ends at step");

    scratch.edit(MAIN, "$count ==", "$cuont ==");
    window.wait_for("stderr", "did you mean `count`?");
    window.wait_for_pixel([320, 10], BANNER);
    scratch.write(
        "game/components/.main.json.tmp",
        scratch.read(MAIN).replace("$cuont", "$count").replace("in place", "renamed"),
    );
    fs::rename(scratch.path("game/components/.main.json.tmp"), scratch.path(MAIN)).unwrap();
    window.wait_for("stdout", "renamed true");
    window.wait_for_pixel([320, 10], [0, 0, 0]);
    assert!(!scratch.read("stdout").contains("false"), "a step was lost");

    scratch.edit("game/game.json", "\"one\": 1", "\"one\": 0");
    window.wait_for_pixel([320, 10], BANNER);
    window.drive("sleep 0.3 key F5");
    window.wait_for("stderr", "restarted");
    window.wait_for("stderr", " times");
    eventually("it starts again", || scratch.read("stdout").matches("started").count() == 2);
}

#[test]
#[ignore = "needs a display"]
fn a_saved_picture_and_a_saved_table_show_at_once() {
    let scratch = Scratch::with_game(
        json!({
            "sprites": { "Dot": { "picture": "assets/dot.png" } },
            "tables": { "Words": { "columns": { "word": "text" }, "file": "tables/words.csv" } },
            "scene": [{ "object": "Main", "transform": { "sprite": "Dot", "position": [480, 360], "size": [99, 99] } }]
        }),
        json!({ "tick": { "type": "on_step", "next": "say" }, "say": { "type": "log", "value": { "expr": "data('Words', 0, 'word')" } } }),
    );
    let paint = |color| {
        RgbImage::from_pixel(2, 2, image::Rgb(color))
            .save(scratch.path("game/assets/dot.png"))
            .unwrap()
    };
    scratch.write("game/assets/dot.png", "");
    scratch.write("game/tables/words.csv", "word\nbefore\n");
    paint([200, 0, 0]);
    let window = Window::open(&scratch, "Test", &["game"]);
    window.wait_for_pixel([480, 360], [200, 0, 0]);
    paint([0, 0, 200]);
    window.wait_for_pixel([480, 360], [0, 0, 200]);
    scratch.edit("game/tables/words.csv", "before", "after");
    window.wait_for("stdout", "after");
}

#[test]
#[ignore = "needs a display"]
fn steps_closes_the_window_with_the_status_of_a_headless_run() {
    let scratch = counter();
    assert_eq!(Window::start(&scratch, &["game", "--steps", "30"]).status(), 0);
    assert_eq!(
        scratch.read("stdout"),
        scratch.run(&["game", "--headless", "--steps", "30"]).exits(0).stdout
    );
    scratch.edit("game/game.json", "\"one\": 1", "\"one\": 0");
    assert_eq!(Window::start(&scratch, &["game", "--steps", "30"]).status(), 1);
    assert_eq!(scratch.read("stderr").matches("division by zero").count(), 1);
    assert!(scratch.read("stderr").contains("happened 30 times"));
}

#[test]
#[ignore = "needs a display"]
fn sand_is_painted_without_gaps_and_its_scene_is_there_in_the_next_window() {
    let is_wall = |window: &Window, x: u32| {
        let (picture, beside) = (window.picture(), 60);
        picture.get_pixel(x, 100).0[2] > picture.get_pixel(x, beside).0[2] + 60
    };
    let scratch = Scratch::new();
    let arguments = ["sand", "--trace", "trace", "--trace-level", "events"];
    let window = Window::open(&scratch, "Sand", &arguments);
    window.drive(
        "key c mousemove 830 90 click 1 mousemove 60 100 mousedown 1 mousemove 560 100 mouseup 1",
    );
    window.drive("mousemove 320 500 key s");
    eventually("the stroke shows", || [60, 200, 333, 560].iter().all(|&x| is_wall(&window, x)));
    eventually("the scene is saved", || {
        let games = fs::read_dir(scratch.path("data/wireplay")).into_iter().flatten().flatten();
        games.into_iter().any(|game| game.path().join("scene.json").exists())
    });
    drop(window);
    let window = Window::open(&scratch, "Sand", &arguments);
    window.drive("key o");
    eventually("the scene is back", || [60, 200, 333, 560].iter().all(|&x| is_wall(&window, x)));
}

#[test]
#[ignore = "needs a display"]
fn kaleidoscope_is_sharp_and_saves_its_pattern() {
    let scratch = Scratch::new();
    let arguments =
        ["kaleidoscope", "--saves", "saves", "--trace", "trace", "--trace-level", "changes"];
    let window = Window::open(&scratch, "Kaleidoscope", &arguments);
    eventually("the question is answered", || {
        window.drive("key x");
        scratch.path("trace").exists() && scratch.read("trace").contains("$patternsDrawn 0 -> 1")
    });
    let picture = window.picture();
    let is_sharp = |(x, y): (u32, u32)| picture[(x, y)] == picture[(x - x % 5, y - y % 5)];
    assert!((0..800).flat_map(|x| (0..600).map(move |y| (x, y))).all(is_sharp));
    window.drive("key s");
    window.wait_for("stderr", "-1.png");
    let saved = fs::read_dir(scratch.path("saves/pictures")).unwrap().next().unwrap().unwrap();
    assert_eq!(image::image_dimensions(saved.path()).unwrap(), (159, 119));
}

#[test]
#[ignore = "needs a display"]
fn the_wheel_turns_an_object_a_beep_reaches_the_device_and_a_graph_quits() {
    let bar = json!({ "position": [200, 200], "size": [200, 20], "shape": "rectangle", "color": "#FFD700" });
    let scratch = Scratch::with_game(
        json!({ "name": "Dial", "scene": [{ "object": "Main", "transform": bar }] }),
        json!({
            "wheel": { "type": "on_wheel", "next": "turn" },
            "turn": { "type": "set_rotation", "rotation": { "expr": "45 * wheel.notches.y" }, "next": "tone" },
            "tone": { "type": "beep", "hertz": 400, "seconds": 0.25 },
            "press": { "type": "on_key", "key": "Q", "next": "leave" },
            "leave": { "type": "quit_game" }
        }),
    );
    let device = format!(
        "type file; slave.pcm {{ type null }}; file {:?}; format raw",
        scratch.path("sound.raw")
    );
    scratch.write("alsa.conf", format!("pcm.!default {{ {device} }}"));
    let mut window = Window::open(&scratch, "Dial", &["game"]);
    window.wait_for_pixel([290, 200], GOLD);
    window.drive("mousemove 50 50 click 5");
    window.wait_for_pixel([260, 260], GOLD);
    // A second of 16-bit stereo.
    eventually("the beep has played", || {
        fs::metadata(scratch.path("sound.raw")).is_ok_and(|file| file.len() > 192_000)
    });
    let frames = fs::read(scratch.path("sound.raw")).unwrap();
    let left: Vec<i16> = frames
        .as_chunks::<4>()
        .0
        .iter()
        .map(|frame| i16::from_le_bytes([frame[0], frame[1]]))
        .collect();
    assert!(left.windows(2).filter(|pair| pair[0] > 0 && pair[1] <= 0).count().abs_diff(100) <= 1);
    window.drive("key q");
    assert_eq!(window.status(), 0);
}

#[test]
#[ignore = "needs a display"]
fn saves_go_by_id_and_those_kept_under_the_name_are_still_found() {
    let game = json!({ "id": "mine", "former_id": "Test", "variables": { "plays": { "type": "number", "saved": true } } });
    let scratch = Scratch::with_game(
        game,
        json!({
            "start": { "type": "on_start", "next": "count" },
            "count": { "type": "set_variable", "variable": "$plays", "op": "+=", "value": 1, "next": "say" },
            "say": { "type": "log", "value": { "expr": "$plays" } },
            "key": { "type": "on_key", "key": "S", "next": "count" }
        }),
    );
    // Where the first release kept the saves of a game with this name.
    let (old, save) =
        ("data/wireplay/test.de9c9b27/plays.json", r#"{"format":1,"name":"plays","value":7}"#);
    scratch.write(old, save);
    let mut window = Window::open(&scratch, "Test", &["game"]);
    window.wait_for("stdout", "8");
    window.drive("key super+s key s sleep 0.2");
    window.wait_for("stdout", "9");
    window.tool("sh", &["-c", &format!("kill -s INT {}", window.game.0.id())]);
    assert_eq!(window.status(), 0);

    scratch.edit("game/game.json", r#""name": "Test""#, r#""name": "Retitled""#);
    fs::rename(scratch.path("game"), scratch.path("moved")).unwrap();
    assert_eq!(Window::start(&scratch, &["moved", "--steps", "1"]).status(), 0);
    assert_eq!((scratch.read("stdout"), scratch.read(old)), ("10\n".into(), save.into()));
}
