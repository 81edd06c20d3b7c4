//! A whole game as one text: `game.json`, and then each other file after a line `--- path`.

use serde_json::{Value, json};

use crate::base::Limits;
use crate::content::format::Files;
use crate::content::pictures::png;

const DIVIDER: &str = "\n--- ";

/// Small enough for a game to be stepped hundreds of times a second, whatever it does.
pub const LIMITS: Limits = Limits {
    work: 20_000,
    visit: 2000,
    depth: 40,
    text: 4000,
    items: 500,
    objects: 200,
    waits: 200,
    bytes: 2_000_000,
};

/// The bundle of a game, which gets small limits, a small screen and a small grid.
pub fn bundled(mut game: Value, others: impl IntoIterator<Item = (String, String)>) -> String {
    let Limits { work, visit, depth, text, items, objects, waits, bytes } = LIMITS;
    game["limits"] = json!({ "work": work, "visit": visit, "depth": depth, "text": text,
        "items": items, "objects": objects, "waits": waits, "bytes": bytes });
    game["screen"]["size"] = json!([96, 72]);
    if let Some(size) = game.pointer_mut("/grid/size").filter(|size| size[0].as_u64() > Some(16)) {
        *size = json!([16, 16]);
    }
    let others = others.into_iter().map(|(path, text)| format!("{DIVIDER}{path}\n{text}"));
    std::iter::once(game.to_string()).chain(others).collect()
}

/// The files of a bundle, with a stand-in for each picture and sound that it names.
pub fn unbundled(bundle: &str) -> Files {
    let (mut files, mut parts) = (Files::new(), bundle.split(DIVIDER));
    let game = parts.next().unwrap_or_default();
    for path in game.split('"').filter(|text| text.starts_with("assets/")).take(40) {
        let is_sound = path.ends_with(".wav") || path.ends_with(".ogg");
        files.insert(path, if is_sound { SOUND.into() } else { picture() });
    }
    files.insert("game.json", game);
    for (path, contents) in parts.filter_map(|part| part.split_once('\n')) {
        files.insert(path, contents);
    }
    files
}

/// Four samples at 8 kHz.
const SOUND: &[u8] =
    b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x04\0\0\0\x80\xff\x80\0";

pub fn picture() -> Vec<u8> {
    static FILE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let pixels = Vec::from_iter((0..48 * 48 * 4).map(|byte| (byte % 251) as u8));
        png([48, 48], &pixels)
    });
    FILE.clone()
}
