//! The limits on fonts.

use serde_json::json;

use super::{Limit, limit};
use crate::bad_input::capped::{declaring, numbered};
use crate::common::{Scratch, repository};

const MIB: usize = 1 << 20;

fn small_font() -> Vec<u8> {
    std::fs::read(repository().join("tests/fixtures/fonts/pixel.ttf")).unwrap()
}

/// Fonts that have one file, under a name for each. `fallback` gives a font's fallbacks by its number.
fn with_fonts(count: usize, file: &[u8], fallback: fn(usize, &[String]) -> &[String]) -> Scratch {
    let names = Vec::from_iter(numbered(count, |_| json!(0)).as_object().unwrap().keys().cloned());
    let entry =
        |at| json!({ "file": format!("assets/{at}.ttf"), "fallback": fallback(at, &names) });
    let scratch = declaring(json!({ "fonts": numbered(count, entry) }));
    let path = |at: usize| scratch.path(&format!("game/assets/{at}.ttf"));
    scratch.write("game/assets/0.ttf", file);
    (1..count).for_each(|at| std::fs::hard_link(path(0), path(at)).unwrap());
    scratch
}

fn padded(count: usize, bytes: usize) -> Scratch {
    let mut file = small_font();
    file.resize(bytes, 0);
    with_fonts(count, &file, |_, _| &[])
}

/// A font whose first glyph is a saw, and whose other two are empty.
fn saw(sides: usize) -> Scratch {
    const ON_CURVE_WITH_SHORT_STEP_RIGHT: u8 = 0b1_0111;
    const UPWARD: u8 = 0b10_0000;
    let header = [1, 0, 0, sides as u16, 1, sides as u16 - 1, 0];
    let mut glyph = header.map(u16::to_be_bytes).concat();
    glyph.extend((0..sides).map(|at| ON_CURVE_WITH_SHORT_STEP_RIGHT | (UPWARD * (at % 2) as u8)));
    glyph.resize((glyph.len() + 2 * sides).next_multiple_of(2), 1);
    let end = (glyph.len() / 2) as u16;
    let offsets = [0, end, end, end].map(u16::to_be_bytes).concat();
    with_tables([(b"glyf", b"glyf", glyph), (b"loca", b"loca", offsets)])
}

/// A font that turns its one letter into many.
fn multiplying(glyphs: usize) -> Scratch {
    const LETTER: u16 = 2;
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let scripts = [&words(&[1])[..], b"DFLT", &words(&[8, 4, 0, 0, 0xFFFF, 1, 0])].concat();
    let features = [&words(&[1])[..], b"ccmp", &words(&[8, 0, 1, 0])].concat();
    let lookups = words(&[1, 4, 2, 0, 1, 8, 1, 8, 1, 14, 1, 1, LETTER, glyphs as u16]);
    let header = words(&[1, 0, 10, 30, 44]);
    let table = [header, scripts, features, lookups, words(&vec![LETTER; glyphs])].concat();
    with_tables([(b"name", b"GSUB", table)])
}

/// Each table takes the place of the one with the first tag, under the second.
fn with_tables<const N: usize>(tables: [(&[u8; 4], &[u8; 4], Vec<u8>); N]) -> Scratch {
    let mut file = small_font();
    for (old, new, table) in tables {
        let record = file.windows(4).position(|it| it == old).unwrap();
        let [start, length] = [file.len(), table.len()].map(|it| (it as u32).to_be_bytes());
        file[record..][..16].copy_from_slice(&[*new, [0; 4], start, length].concat());
        file.extend(table);
    }
    with_fonts(1, &file, |_, _| &[])
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("A font file", 32 * MIB, "32 MB", |bytes| padded(1, bytes)),
        limit("All font files", 16, "fonts may take 512 MB", |count| padded(count, 32 * MIB))
            .slow(),
        limit("Fonts in a game", 100, "at most 100 fonts", |count| padded(count, 1000)),
        limit("Fallbacks of a font", 15, "at most 15 fallbacks", |count| {
            with_fonts(count + 1, &small_font(), |at, names| {
                names.get(at + 1..at + 2).unwrap_or(&[])
            })
        }),
        limit("Sides of a glyph", 20_000, "more than 20,000 sides", saw),
        limit("Glyphs that shaping", 32, "more than 32 glyphs", multiplying),
    ]
}
