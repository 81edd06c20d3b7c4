//! Plays exported sites in headless Chromium, on loopback. They need Chromium and the web player, so they
//! are ignored unless asked for: `wireplay web-player`, and then `cargo test --test frontends browser:: -- --ignored`.
//!
//! With `WIREPLAY_SHOTS` set to a folder, they leave their screenshots there.

#![cfg(unix)]

mod chromium;
mod input;
mod server;

use std::fs;
use std::process::Command;

use crate::common::{Scratch, repository};
use base64::prelude::{BASE64_STANDARD, Engine};
use chromium::Chromium;
use image::RgbImage;
use serde_json::json;

const FOOTER: u32 = 36;
const STATE: &str = "document.body.dataset.state";

struct Page {
    browser: Chromium,
    host: String,
    /// The page's pixels to one of the game's.
    scale: f64,
    scratch: Scratch,
}

impl Page {
    fn new(scratch: Scratch) -> Self {
        let (browser, host) =
            (Chromium::start(&scratch.path("profile")), server::serve(scratch.path("www")));
        Self { browser, host, scale: 1.0, scratch }
    }

    /// Exports a game below the host's root, and opens it with the game's screen filling the canvas.
    fn open(&mut self, game: &str, size: [u32; 2], scale: f64) {
        self.scratch.run(&["export", game, "--web", &format!("www/some/{game}")]).exits(0);
        let [width, height] = size.map(|side| (f64::from(side) * scale) as u32);
        let metrics = json!({ "width": width, "height": height + FOOTER, "deviceScaleFactor": 1, "mobile": false });
        self.browser.call("Emulation.setDeviceMetricsOverride", metrics);
        self.scale = scale;
        assert_eq!(self.load(&format!("{}/some/{game}/", self.host)), "playing");
    }

    /// Gives the state that the page comes to, or else all that it says.
    fn load(&mut self, address: &str) -> String {
        self.browser.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.browser.call("Page.navigate", json!({ "url": address }));
        self.browser.event("Page.loadEventFired");
        self.browser.wait_for(&format!("{STATE} == 'loading'"), false);
        let said = format!("{STATE} == 'playing' ? 'playing' : cover.innerText");
        self.browser.evaluate(&said).as_str().unwrap().into()
    }

    fn reload(&mut self) -> String {
        let address = self.browser.evaluate("location.href");
        self.load(address.as_str().unwrap())
    }

    fn printed(expression: &str) -> String {
        let script = json!({ "format": 1, "script": [{ "print": expression }] });
        format!("wireplay.run({script}).then(outcome => outcome.printed.trim())")
    }

    /// Waits until an expression of the game that is on the screen prints as this.
    #[track_caller]
    fn sees(&mut self, expression: &str, wanted: &str) {
        self.browser.wait_for(&Self::printed(expression), wanted);
    }

    fn at(&self, point: [u32; 2]) -> [f64; 2] {
        point.map(|along| f64::from(along) * self.scale)
    }

    fn drag(&mut self, from: [u32; 2], to: [u32; 2]) {
        for (what, point) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            self.browser.mouse(what, self.at(point));
        }
    }

    fn click(&mut self, point: [u32; 2]) {
        self.drag(point, point);
    }

    fn screenshot(&mut self, name: &str) -> RgbImage {
        let shot = self.browser.call("Page.captureScreenshot", json!({}));
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        if let Some(folder) = std::env::var_os("WIREPLAY_SHOTS") {
            fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), &png).unwrap();
        }
        image::load_from_memory(&png).unwrap().into_rgb8()
    }

    /// No page has thrown an error, written one to the console, or asked another host for anything.
    fn has_behaved(&self) {
        for event in &self.browser.events {
            let is_outside =
                |address: &str| address.starts_with("http") && !address.starts_with(&self.host);
            let is_wrong = event["method"] == "Runtime.exceptionThrown"
                || event["params"]["type"] == "error"
                || event["params"]["request"]["url"].as_str().is_some_and(is_outside);
            assert!(!is_wrong, "{event}");
        }
    }
}

fn file(path: &str) -> String {
    repository().join(path).display().to_string()
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn the_puzzle_is_played_with_clicks_keys_touches_and_an_upload() {
    let mut page = Page::new(Scratch::new());
    page.open("picture-puzzle", [960, 720], 0.5);
    assert_eq!(page.browser.evaluate("document.title"), "Picture Puzzle");
    page.scratch.run(&["picture-puzzle", "--screenshot", "native.png"]).exits(0);
    let native =
        image::open(page.scratch.path("native.png")).unwrap().thumbnail(120, 90).into_rgb8();
    let shown = image::imageops::crop_imm(&page.screenshot("half"), 0, 0, 480, 360).to_image();
    let shown = image::imageops::thumbnail(&shown, 120, 90);
    let difference: usize =
        native.iter().zip(&*shown).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(
        difference < 3 * native.len(),
        "the picture differs from the native one by {difference}"
    );

    let (first, fourth) = ([75, 115], [285, 115]);
    page.click(first);
    page.sees("$selectedSlot", "0");
    page.click(fourth);
    page.sees("[$moves, data('Board Slots', 0, 'piece')]", "[1, 18]");
    page.browser.key("KeyR", "r");
    page.sees("$moves", "0");
    page.browser.key("Digit2", "2");
    page.sees("$selectedSlot", "1");
    page.browser.key("Escape", "Escape");
    page.sees("$selectedSlot", "-1");

    let (first, fourth) = (page.at(first), page.at(fourth));
    page.browser.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    page.browser.touch("touchStart", &[(1, first)]);
    page.sees("$pressedSlot", "0");
    page.browser.touch("touchCancel", &[]);
    page.sees("[$pressedSlot, $selectedSlot]", "[-1, -1]");
    // A second finger changes nothing.
    page.browser.touch("touchStart", &[(1, first)]);
    page.browser.touch("touchStart", &[(1, first), (2, page.at([145, 185]))]);
    page.browser.touch("touchMove", &[(1, fourth), (2, page.at([145, 185]))]);
    page.browser.touch("touchEnd", &[]);
    page.sees("[$moves, data('Board Slots', 0, 'piece')]", "[1, 18]");

    let upload =
        page.browser.evaluate(&Page::printed("placed('Upload Button').transform.position"));
    let upload: Vec<u32> =
        upload.as_str().unwrap().split(['(', ',', ' ', ')']).flat_map(str::parse).collect();
    let size = "sprite_size(data('Pictures', 'Uploaded', 'preview'))";
    for (path, expression, wanted) in [
        ("graphs/picture-puzzle/tests/upload/gradient.png", size, "vec(24, 24)"),
        (
            "graphs/picture-puzzle/tests/upload/cut-short.png",
            "$message",
            "That picture could not be opened.",
        ),
    ] {
        page.click([upload[0], upload[1]]);
        let chooser = page.browser.event("Page.fileChooserOpened");
        let choice = json!({ "backendNodeId": chooser["backendNodeId"], "files": [file(path)] });
        page.browser.call("DOM.setFileInputFiles", choice);
        page.sees(expression, wanted);
    }
    let files = [file("tests/fixtures/pictures/wide.avif")];
    for what in ["dragEnter", "dragOver", "drop"] {
        let data = json!({ "items": [], "files": files, "dragOperationsMask": 1 });
        page.browser.call(
            "Input.dispatchDragEvent",
            json!({ "type": what, "x": 99, "y": 99, "data": data }),
        );
    }
    page.sees("$message", "Your picture is ready.");
    page.has_behaved();
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn every_game_is_drawn_and_replays_to_the_checksums_that_it_has_natively() {
    let mut page = Page::new(Scratch::new());
    for (game, script) in [
        ("picture-puzzle", "reset-and-shuffle"),
        ("adventure", "chase"),
        ("breakout", "angles"),
        ("kaleidoscope", "controls/arrows"),
        ("platformer", "enemies"),
        ("sand", "interface/pour"),
    ] {
        let script = file(&format!("graphs/{game}/tests/{script}.json"));
        let flags = ["--script", &script, "--record", "play.json", "--screenshot", "native.png"];
        page.scratch.run(&[&[game], &flags[..]].concat()).exits(0);
        let recording = page.scratch.read("play.json");
        let size = image::image_dimensions(page.scratch.path("native.png")).unwrap();
        let is_for_show = std::env::var_os("WIREPLAY_SHOTS").is_some();
        page.open(
            game,
            size.into(),
            if is_for_show { f64::from(1000 / size.0).max(1.0) } else { 0.5 },
        );
        let shot = page.screenshot(game);
        let colors = std::collections::BTreeSet::from_iter(
            shot.pixels().take(shot.len() / 6).map(|it| it.0),
        );
        assert!(colors.len() > 1, "{game} is blank");

        let replay =
            |text: &str| format!("wireplay.replay({}).catch(error => error.message)", json!(text));
        let native = wireplay::Game::open(file(&format!("graphs/{game}"))).unwrap();
        let script = wireplay::Script::parse(&native, "play.json", &recording).unwrap();
        let mut play = script.start();
        script.run(&mut play).unwrap();
        let outcome = page.browser.evaluate(&replay(&recording));
        assert_eq!(outcome["checksum"], format!("{:08x}", play.checksum()), "{game}: {outcome}");
        assert!(outcome["steps"].as_u64() > Some(10), "{game}: {outcome}");
        let last = recording
            .rsplit([' ', '"'])
            .find(|word| word.len() == 6 && word.chars().all(char::is_alphabetic))
            .unwrap();
        let drifted = page.browser.evaluate(&replay(&recording.replace(last, "AAAAAA")));
        assert!(drifted.as_str().unwrap().contains("the replay differs from the recording"));
        println!("{game}: {} steps", outcome["steps"]);
    }
    page.has_behaved();
}

const NAME: &str = "</title><script>alert(1)</script> & \"é\"/{{name}}";

/// A game that keeps what it is given in variables.
fn probe() -> Page {
    let set = |variable: &str, value: &str| json!({ "type": "set_variable", "variable": variable, "value": { "expr": value } });
    let on = |key: &str, next: &str| json!({ "type": "on_key", "key": key, "next": next });
    let variables = json!({ "best": { "type": "number", "value": 0, "saved": true }, "typed": "", "turned": 0 });
    let mut page = Page::new(Scratch::with_game(
        json!({ "name": NAME, "screen": { "size": [320, 240], "background": "#336699" }, "variables": variables }),
        json!({
            "up": on("Up", "raise"), "raise": set("$best", "$best + 1"),
            "text": { "type": "on_text", "next": "keep" }, "keep": set("$typed", "text($typed, text.text)"),
            "wheel": { "type": "on_wheel", "next": "turn" }, "turn": set("$turned", "$turned + wheel.notches.y"),
            "left": on("Left", "beep"), "beep": { "type": "beep", "hertz": 440, "seconds": 0.5 },
            "down": on("Down", "picture"),
            "picture": { "type": "save_picture", "name": "../My Art", "canvas": { "expr": "make_canvas([8, 4], '#F00')" } },
            "end": on("End", "quit"), "quit": { "type": "quit_game" }
        }),
    ));
    page.open("game", [320, 240], 1.0);
    page
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn saves_outlast_the_page_and_none_is_written_over() {
    let mut page = probe();
    let stored = "Object.keys(localStorage).sort().map(key => localStorage[key])";
    let item = |value: u32| json!({ "format": 1, "value": value }).to_string();
    page.browser.key("ArrowUp", "ArrowUp");
    page.browser.wait_for(stored, json!([item(1)]));
    assert_eq!(page.reload(), "playing");
    page.sees("$best", "1");

    let key = page.browser.evaluate("localStorage.key(0)");
    page.browser.evaluate(&format!("localStorage[{key}] = '{{ cut'"));
    assert_eq!(page.reload(), "playing");
    page.sees("$best", "0");
    page.screenshot("damaged-save");
    page.browser.key("ArrowUp", "ArrowUp");
    page.browser.wait_for(stored, json!(["{ cut", item(1)]));

    // As another tab would.
    page.browser.evaluate(&format!("localStorage[{key}] = '{}'", item(9)));
    page.sees("$best", "9");
    page.browser.key("ArrowUp", "ArrowUp");
    page.browser.wait_for(stored, json!(["{ cut", item(10)]));
    page.has_behaved();
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn sand_opens_an_earlier_releases_scene_leaves_shortcuts_alone_and_tells_of_full_storage() {
    const STATUS: &str = "placed('Status').transform.text";
    let mut page = Page::new(Scratch::new());
    page.open("sand", [920, 640], 0.5);
    let save = fs::read(file("tests/fixtures/format-1/sand-saves/scene.json")).unwrap();
    let save: serde_json::Value = serde_json::from_slice(&save).unwrap();
    let item = json!({ "format": 1, "value": save["value"] }).to_string();
    page.browser.evaluate(&format!("localStorage['wireplay/Sand/scene'] = {}", json!(item)));
    assert_eq!(page.reload(), "playing");
    page.browser.key("KeyP", "p");
    page.browser.key("KeyO", "o");
    page.sees(STATUS, "Opened");

    page.browser.key_with(4, "KeyS", "s");
    page.browser.key_with(4, "KeyC", "c");
    page.browser.key_with(2, "KeyS", "s");
    page.browser.key_with(2, "KeyC", "c");
    page.browser.key_with(2, "KeyZ", "z");
    page.browser.key("ControlLeft", "Control");
    page.sees(&format!("[{STATUS}, length($history)]"), "[Undone, 0]");
    assert_eq!(page.browser.evaluate("localStorage.length"), 1);

    let fill = "for (let size = 1 << 22, at = 0; size > 0; )
        try { localStorage['junk' + at++] = 'x'.repeat(size); } catch { size >>= 1; }";
    page.browser.evaluate(fill);
    page.browser.key("KeyS", "s");
    page.sees(STATUS, "Could not save");
    page.screenshot("storage-full");
    page.browser.evaluate("localStorage.removeItem('junk0')");
    page.browser.wait_for("'wireplay/wireplay-sand/scene' in localStorage", true);
    page.has_behaved();
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn text_the_wheel_sound_and_pictures_get_through() {
    let mut page = probe();
    assert_eq!(
        page.browser.evaluate("[document.title, document.scripts.length]"),
        json!([NAME, 3])
    );
    assert_eq!(page.screenshot("probe").get_pixel(9, 9).0, [0x33, 0x66, 0x99]);
    for (code, key) in [("KeyA", "A"), ("Space", " "), ("Slash", "?"), ("Digit2", "é")] {
        page.browser.key(code, key);
    }
    page.sees("$typed", "A ?é");
    for delta in [120, 120, -120, 120] {
        let event = json!({ "type": "mouseWheel", "x": 9, "y": 9, "deltaX": 0, "deltaY": delta });
        page.browser.call("Input.dispatchMouseEvent", event);
        page.sees("true", "true");
    }
    page.sees("$turned", "2");

    // Half a second at 440 Hz rises through zero 220 times.
    page.browser.evaluate(
        "{ const start = AudioBufferSourceNode.prototype.start; let last = 0; window.rises = 0;
           AudioBufferSourceNode.prototype.start = function (when) {
             for (const sample of this.buffer.getChannelData(1)) { rises += last < 0 && sample >= 0; last = sample; }
             start.call(this, when); } }",
    );
    for _ in 0..2 {
        // The first beep opens the device, which may take longer than it lasts.
        page.browser.key("ArrowLeft", "ArrowLeft");
        page.browser.evaluate("new Promise(resolve => setTimeout(resolve, 900))");
    }
    page.browser.wait_for("rises >= 218 && rises <= 442 || rises", true);

    let downloads = page.scratch.path("downloads");
    page.browser.call(
        "Page.setDownloadBehavior",
        json!({ "behavior": "allow", "downloadPath": downloads }),
    );
    page.browser.key("ArrowDown", "ArrowDown");
    while page.browser.event("Page.downloadProgress")["state"] != "completed" {}
    let picture = image::open(downloads.join("my-art.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture.get_pixel(7, 3).0), ((8, 4), [255, 0, 0]));

    page.browser.key("End", "End");
    page.browser.wait_for(STATE, "ended");
    page.has_behaved();
}

#[test]
#[ignore = "needs Chromium and the web player"]
fn a_site_is_small_and_says_why_it_cannot_start() {
    let mut page = Page::new(Scratch::new());
    page.open("breakout", [960, 720], 0.5);
    let site = page.scratch.path("www/some/breakout");
    let names = fs::read_dir(&site).unwrap().map(|entry| entry.unwrap().path());
    let gzipped = |path| Command::new("gzip").arg("-c").arg(path).output().unwrap().stdout.len();
    let size: usize = names.filter(|path| !path.ends_with("game.bin")).map(gzipped).sum();
    println!("the player is {size} bytes gzipped");
    assert!((500_000..2_000_000).contains(&size), "the player is {size} bytes gzipped");

    page.browser.call("Fetch.enable", json!({ "patterns": [{ "urlPattern": "*game.bin*" }] }));
    page.browser.call("Page.reload", json!({}));
    let held = page.browser.event("Fetch.requestPaused");
    page.browser.wait_for(&format!("progress.value > 0.9 && {STATE}"), "loading");
    page.screenshot("loading");
    page.browser.call("Fetch.continueRequest", json!({ "requestId": held["requestId"] }));
    page.browser.wait_for(STATE, "playing");
    page.browser.call("Fetch.disable", json!({}));

    for name in ["game.bin", "player.wasm", "gl.js", "player.js"] {
        let whole = fs::read(site.join(name)).unwrap();
        if !name.ends_with(".js") {
            fs::write(site.join(name), &whole[..whole.len() / 2]).unwrap();
            assert!(page.reload().contains(&format!("{name} is damaged")));
        }
        fs::remove_file(site.join(name)).unwrap();
        assert!(page.reload().contains(&format!("{name} could not be loaded")));
        fs::write(site.join(name), whole).unwrap();
    }
    page.screenshot("failed");
    assert!(
        page.load(&format!("file://{}/index.html", site.display()))
            .contains("only from a web server")
    );
}
