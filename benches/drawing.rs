//! The CPU cost of a frame in the real window, beside a plain macroquad loop that draws the same. It
//! needs Linux, Mesa and a display: `xvfb-run -a cargo bench --bench drawing`.
//!
//! A cost is the time that the main thread ran, over the frames that Mesa counted, in a long run less a
//! short one. Software OpenGL sets triangles up on that thread, and fills them on others.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use macroquad::prelude::*;
use serde_json::json;

const BINARY: &str = env!("CARGO_BIN_EXE_wireplay");
const FONT: &[u8] = include_bytes!("../assets/fonts/sans.otf");
/// Small, so that little is filled, but too large for the window to double.
const SCREEN: [u32; 2] = [420, 320];
const SPRITE_SIDE: u32 = 2;
const TEXT_SIZE: u16 = 8;
const SHORT_AND_LONG_STEPS: [u32; 2] = [30, 270];
const RUNS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Scene {
    Sprites,
    TurnedSprites,
    Texts,
}

impl Scene {
    const ALL: [Scene; 3] = [Scene::Sprites, Scene::TurnedSprites, Scene::Texts];

    fn name(self) -> &'static str {
        match self {
            Scene::Sprites => "10,000 sprites",
            Scene::TurnedSprites => "10,000 sprites, turned, at mixed depths",
            Scene::Texts => "1,000 different texts",
        }
    }

    /// In the order they are made.
    fn things(self) -> Vec<Thing> {
        let is_turned = self == Scene::TurnedSprites;
        let thing = |index: u32| Thing {
            position: [10 + 37 * index % 401, 10 + 53 * index % 293].map(|along| along as f32),
            degrees: if is_turned { (1 + index % 359) as f32 } else { 0.0 },
            depth: if is_turned { 7919 * index % 1009 } else { 0 },
            text: (self == Scene::Texts).then(|| index.to_string()),
        };
        (0..if self == Scene::Texts { 1_000 } else { 10_000 }).map(thing).collect()
    }
}

/// A sprite, unless it has a text.
struct Thing {
    position: [f32; 2],
    degrees: f32,
    depth: u32,
    text: Option<String>,
}

fn picture() -> image::RgbaImage {
    image::RgbaImage::from_pixel(SPRITE_SIDE, SPRITE_SIDE, image::Rgba([255, 215, 0, 255]))
}

fn write_game(scene: Scene, folder: &Path) -> io::Result<()> {
    let placement = |Thing { position, degrees, depth, text }| {
        let transform = json!({ "position": position, "rotation": degrees, "depth": depth, "text": text.as_deref().unwrap_or("") });
        json!({ "object": if text.is_some() { "Label" } else { "Dot" }, "transform": transform })
    };
    let game = json!({
        "format": 1,
        "name": "Drawing",
        "screen": { "size": SCREEN, "background": "#000000" },
        "sprites": { "Dot": { "picture": "dot.png" } },
        "objects": {
            "Dot": { "transform": { "sprite": "Dot" } },
            "Label": { "transform": { "text_size": TEXT_SIZE, "align": "left" } }
        },
        "scene": scene.things().into_iter().map(placement).collect::<Vec<_>>()
    });
    picture().save(folder.join("dot.png")).map_err(io::Error::other)?;
    fs::write(folder.join("game.json"), game.to_string())
}

/// Keeps the window's pace, so that both find the processor's caches as cold.
async fn draw_plainly(scene: Scene, steps: u32) {
    let texture = Texture2D::from_rgba8(SPRITE_SIDE as u16, SPRITE_SIDE as u16, &picture());
    let font = load_ttf_font_from_bytes(FONT).expect("the font is valid");
    let mut things = scene.things();
    things.sort_by_key(|thing| thing.depth);
    let start = Instant::now();
    for step in 0..steps {
        let due = start + Duration::from_secs(step.into()) / 60;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        clear_background(BLACK);
        for &Thing { position: [x, y], degrees, ref text, .. } in &things {
            if let Some(text) = text {
                let style =
                    TextParams { font: Some(&font), font_size: TEXT_SIZE, ..Default::default() };
                draw_text_ex(text, x, y, style);
            } else {
                let turn =
                    DrawTextureParams { rotation: degrees.to_radians(), ..Default::default() };
                let half = SPRITE_SIDE as f32 / 2.0;
                draw_texture_ex(&texture, x - half, y - half, WHITE, turn);
            }
        }
        next_frame().await;
    }
    std::process::exit(0);
}

/// The milliseconds that a program's main thread ran, and the frames that it showed.
fn run(mut command: Command) -> io::Result<[f64; 2]> {
    let dump = tempfile::tempdir()?;
    // Mesa's hidden overlay writes a line for each frame, however many steps that had.
    command.env("GALLIUM_HUD", "frametime").env("GALLIUM_HUD_DUMP_DIR", dump.path());
    command.env("GALLIUM_HUD_PERIOD", "0").env("GALLIUM_HUD_VISIBLE", "false");
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    io::copy(&mut child.stdout.take().expect("it is piped"), &mut io::sink())?;
    // A process that has ended keeps its figures until it is waited for.
    let figures = fs::read_to_string(format!("/proc/{}/schedstat", child.id()))?;
    assert!(child.wait()?.success(), "{command:?} failed");
    let nanoseconds: f64 =
        figures.split(' ').next().and_then(|it| it.parse().ok()).expect("a time comes first");
    let frames =
        fs::read_dir(dump.path())?.next().expect("OpenGL is Mesa's, which counts frames")?;
    Ok([nanoseconds / 1e6, fs::read_to_string(frames.path())?.lines().count() as f64])
}

/// In milliseconds. The command's last argument is its number of steps.
fn frame_cost(program: &Path, arguments: &[&str]) -> io::Result<f64> {
    let [short, long] = SHORT_AND_LONG_STEPS.map(|steps| {
        let mut command = Command::new(program);
        command.args(arguments).arg(steps.to_string());
        run(command)
    });
    let ([short_time, short_frames], [long_time, long_frames]) = (short?, long?);
    assert!(long_frames > short_frames, "the machine is too busy to show frames");
    Ok((long_time - short_time) / (long_frames - short_frames))
}

fn compare() -> io::Result<()> {
    println!("{:40} {:>10} {:>10} {:>6}", "a frame of", "wireplay", "macroquad", "ratio");
    for scene in Scene::ALL {
        let game = tempfile::tempdir()?;
        write_game(scene, game.path())?;
        let folder = game.path().to_string_lossy();
        let (mut ours, mut plain) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            ours.push(frame_cost(BINARY.as_ref(), &["run", &folder, "--steps"])?);
            plain.push(frame_cost(&env::current_exe()?, &["plain", scene.name()])?);
        }
        let [ours, plain] = [ours, plain].map(|mut costs| {
            costs.sort_by(f64::total_cmp);
            costs[RUNS / 2]
        });
        println!("{:40} {ours:7.2} ms {plain:7.2} ms {:6.2}", scene.name(), ours / plain);
    }
    Ok(())
}

/// A process can open only one window, so the plain loop is this program run again.
fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [mode, name, steps] if mode == "plain" => {
            let scene = Scene::ALL.into_iter().find(|scene| scene.name() == name).expect("a scene");
            let [window_width, window_height] = SCREEN.map(|side| side as i32);
            let conf = Conf { window_width, window_height, high_dpi: true, ..Conf::default() };
            macroquad::Window::from_config(
                conf,
                draw_plainly(scene, steps.parse().expect("a number")),
            );
            Ok(())
        }
        _ => compare(),
    }
}
