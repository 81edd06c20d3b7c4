//! The limits on Tiled maps.

use std::io::Write;

use base64::Engine;
use serde_json::json;

use super::{Limit, limit};
use crate::bad_input::capped::{CHECK, declaring, numbered, png};
use crate::common::Scratch;

const MIB: usize = 1 << 20;
const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="t.png"/></tileset>"#;

fn map(inside: &str) -> String {
    format!(r#"<map width="1" height="1" tilewidth="1" tileheight="1" infinite="1">{inside}</map>"#)
}

/// A game with so many tilemaps, and so many placements, of one map.
fn using([tilemaps, placements]: [usize; 2], inside: &str) -> Scratch {
    let entry = json!({ "file": "m.tmx" });
    let scratch = declaring(json!({ "tilemaps": numbered(tilemaps, |_| entry.clone()),
        "objects": { "A": {} }, "scene": vec![entry; placements] }));
    scratch.write("game/m.tmx", map(inside));
    scratch.write("game/t.png", png(1, 1));
    scratch
}

fn shown(inside: &str) -> Scratch {
    using([1, 0], inside)
}

fn padded(text: &str, bytes: usize) -> String {
    format!("{text}{}", " ".repeat(bytes - text.len()))
}

/// A map and its templates, which have these sizes.
fn with_templates(sizes: impl Fn(usize) -> Vec<usize>, count: usize) -> Scratch {
    let objects = String::from_iter((0..count).map(|at| format!(r#"<object template="{at}"/>"#)));
    let scratch = shown(&format!("<objectgroup>{objects}</objectgroup>"));
    for (at, size) in sizes(scratch.read("game/m.tmx").len()).into_iter().enumerate() {
        scratch.write(&format!("game/{at}"), padded("<template><object/></template>", size));
    }
    scratch
}

/// One layer, with a cell at each end.
fn far_apart([x, y]: [i64; 2]) -> Scratch {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>"#);
    shown(&format!(
        r#"{TILESET}<layer><data encoding="csv">{}{}</data></layer>"#,
        chunk(1, 1),
        chunk(x, y)
    ))
}

fn packed_layer(side: usize, compression: &str, packed: &[u8]) -> Scratch {
    let data = base64::engine::general_purpose::STANDARD.encode(packed);
    shown(&format!(
        r#"<layer width="{side}" height="{side}"><data encoding="base64" compression="{compression}">{data}</data></layer>"#
    ))
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Files of a game's maps", 10_000, "10,000 files", |count| {
            with_templates(|_| vec![40; count - 1], count - 1)
        }),
        limit("Files of a game's maps", 128 * MIB, "bytes in their files", |bytes| {
            with_templates(|map| vec![32 * MIB, 32 * MIB, 32 * MIB, bytes - 96 * MIB - map], 4)
        })
        .slow(),
        limit("XML tags in a game's maps", 4_000_000, "XML tags", |count| {
            shown(&format!("<editorsettings>{}</editorsettings>", "<a/>".repeat(count - 2)))
        })
        .slow(),
        limit("Nesting of XML tags", 64, "nest more than 64", |depth| {
            shown(&["<group>", "</group>"].map(|tag| tag.repeat(depth - 1)).concat())
        }),
        limit("Layers of a map", 1000, "1,000 layers", |count| shown(&"<group/>".repeat(count))),
        limit("Layers of a map", 1000, "1,000 tilesets", |count| shown(&TILESET.repeat(count))),
        limit("Layers of a game's maps", 100, "100,000 layers", |count| {
            using([count - 1, 1], &"<group/>".repeat(1000))
        }),
        limit("Cells of a game's maps", 32_000_000, "cells in all", |count| {
            far_apart([count as i64, 1])
        }),
        limit("Tiles in a game's Tiled tilesets", 1000, "tiles in their tilesets", |rows| {
            let scratch = shown(TILESET);
            scratch.write("game/t.png", png(1000, rows));
            scratch
        })
        .slow_to_accept(),
        limit("A side of a map's cell", 4096, "from 1 to 4,096", |side| {
            let scratch = shown("");
            scratch.edit("game/m.tmx", r#"tilewidth="1""#, &format!(r#"tilewidth="{side}""#));
            scratch
        }),
        limit("Objects of a game's maps", 500, "500,000 objects", |count| {
            using(
                [0, count],
                &format!("<objectgroup>{}</objectgroup>", r#"<object type="A"/>"#.repeat(1000)),
            )
        })
        .slow(),
        limit("Objects of a game's maps", 64, "XML in their objects", |count| {
            let object = padded(r#"<object type="A">"#, MIB - "</object>".len());
            using([0, count], &format!("<objectgroup>{object}</object></objectgroup>"))
        }),
    ]
}

#[test]
fn a_map_that_would_unpack_to_gigabytes_is_refused_at_once() {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&vec![0; 8 * MIB]).unwrap();
    // A header with a window of this many bits, and then blocks that each repeat a byte 128 Ki times.
    let zstd = |bits: u8| {
        [&[0x28, 0xB5, 0x2F, 0xFD, 0, (bits - 10) << 3], &[2, 0, 0x10, 0].repeat(80_000)[..]]
            .concat()
    };
    let entities = String::from_iter(
        (1..12).map(|at| format!(r#"<!ENTITY e{at} "{}">"#, format!("&e{};", at - 1).repeat(10))),
    );
    let laughs = shown("");
    laughs.write(
        "game/m.tmx",
        format!(r#"<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]>{}"#, map("&e11;")),
    );
    for (scratch, refusal) in [
        (packed_layer(2, "zlib", &zlib.finish().unwrap()), "more than its 2 by 2"),
        (packed_layer(2, "zstd", &zstd(20)), "more than its 2 by 2"),
        (packed_layer(2, "zstd", &zstd(31)), "cannot be unpacked"),
        (packed_layer(2_000_000_000, "zstd", &zstd(20)), "cells in all"),
        (far_apart([i32::MIN.into(), i32::MAX.into()]), "cells in all"),
        (laughs, "this file is damaged"),
    ] {
        let ran = scratch.capped(CHECK).says(refusal);
        assert_ne!(ran.status, 0);
    }
}
