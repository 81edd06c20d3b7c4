//! Whatever a command writes can be read back. At a limit it stops short, and says so.

use serde_json::json;

use crate::bad_input::capped::{declaring, png, with_script};
use crate::common::Scratch;

const MIB: usize = 1 << 20;

/// A component of just so many bytes, with no spaces.
fn component(name: &str, bytes: usize) -> String {
    let with = |about: &str| json!({ "format": 1, "component": name, "about": about, "nodes": {} });
    with(&"a".repeat(bytes - with("").to_string().len())).to_string()
}

#[test]
#[ignore = "is slow in a debug build"]
fn fmt_schema_and_rename_never_take_a_game_past_its_limits() {
    let main = declaring(json!({})).read("game/components/main.json").len();
    for sizes in [&[32 * MIB][..], &[22 * MIB, 22 * MIB, 20 * MIB - main]] {
        let scratch = declaring(json!({}));
        for (name, &bytes) in ["A", "B", "C"].iter().zip(sizes) {
            scratch.write(&format!("game/components/{name}.json"), component(name, bytes));
        }
        let rename = ["rename", "game", "component", "A", &"A".repeat(200)];
        for command in [&["fmt", "game"][..], &["schema", "game"], &rename] {
            assert_ne!(scratch.capped(command).says(" MB").status, 0, "{command:?}");
            scratch.capped(&["check", "game"]).exits(0);
        }
    }
}

fn record_and_replay(scratch: &Scratch, more: &[&str]) {
    let run = |flags: &[&str]| scratch.capped(&[&["game", "--headless"], flags].concat()).exits(0);
    run(&[&["--record", "play.json"], more].concat()).says("the size limit for a script");
    run(&["--script", "play.json"]);
}

#[test]
fn a_recording_ends_before_it_names_too_many_pictures() {
    let choices = (0..101).flat_map(|_| [json!({ "picture": "a.png" }), json!({ "steps": 1 })]);
    let scratch = with_script(declaring(json!({})), choices.collect());
    scratch.write("game/tests/a.png", png(1, 1));
    record_and_replay(&scratch, &["--script", "game/tests/t.json"]);
    assert!(
        scratch.path("play.picture-100.png").exists()
            && !scratch.path("play.picture-101.png").exists()
    );
}

#[test]
#[ignore = "is slow in a debug build"]
fn a_recording_ends_before_it_is_too_long() {
    let keys = vec![json!({ "key": "A" }); 360_000];
    let at_once = [vec![json!({ "type": "" }); 1_450_000], vec![json!({ "steps": 1 })]].concat();
    for commands in [keys, at_once] {
        let scratch = with_script(declaring(json!({})), commands.into());
        record_and_replay(&scratch, &["--script", "game/tests/t.json"]);
    }
}

#[test]
#[ignore = "is slow in a debug build"]
fn a_screenshot_that_could_not_be_compared_is_no_snapshot() {
    use rand::{Rng, SeedableRng};
    let tile = |at: [u32; 2]| json!({ "object": "Noise", "transform": { "position": at } });
    let noise = json!({ "transform": { "sprite": "Noise", "size": [2048, 2048] } });
    let game = json!({
        "screen": { "size": [4096, 4096] },
        "sprites": { "Noise": { "picture": "assets/noise.png" } },
        "objects": { "Noise": noise },
        "scene": [tile([1024, 1024]), tile([3072, 1024]), tile([1024, 3072]), tile([3072, 3072])]
    });
    let scratch = with_script(declaring(game), json!([{ "screenshot": "all" }]));
    let mut picture = image::RgbImage::new(2048, 2048);
    rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1).fill_bytes(&mut picture);
    scratch.write("game/assets/noise.png", "");
    picture.save(scratch.path("game/assets/noise.png")).unwrap();
    scratch.capped(&["test", "game", "--update"]).exits(1).says("it would be over 25 MB");
    assert!(!scratch.path("game/tests/t.all.png").exists());
}
