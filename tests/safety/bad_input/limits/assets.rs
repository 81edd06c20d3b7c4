//! Pictures and sounds.

#[path = "../../../common/animated.rs"]
mod animated;

use serde_json::json;

use super::{Limit, limit};
use crate::bad_input::capped::{declaring, numbered, png, wav, with_script};
use crate::common::{Scratch, repository};
use animated::{GROUP, INDEXED, LAYER, Layer, aseprite, cel, gif, tag};

const MIB: usize = 1 << 20;

/// The same file under many names, each of which counts.
fn with_links(scratch: Scratch, folder: &str, count: usize, file: &[u8]) -> Scratch {
    let path = |at: usize| format!("game/{folder}/{at}.file");
    scratch.write(&path(0), file);
    (1..count).for_each(|at| {
        std::fs::hard_link(scratch.path(&path(0)), scratch.path(&path(at))).unwrap()
    });
    scratch
}

fn with_pictures(count: usize, file: &[u8]) -> Scratch {
    let sprites = numbered(count, |at| json!({ "picture": format!("assets/{at}.file") }));
    with_links(declaring(json!({ "sprites": sprites })), "assets", count, file)
}

fn with_sounds(count: usize, file: &[u8]) -> Scratch {
    let sounds = numbered(count, |at| json!({ "file": format!("assets/{at}.file") }));
    with_links(declaring(json!({ "sounds": sounds })), "assets", count, file)
}

fn padded(mut file: Vec<u8>, bytes: usize) -> Vec<u8> {
    file.resize(bytes, 0);
    file
}

/// Stereo silence at 96 kHz, which takes two bytes for each 512 frames.
fn silent_ogg(frames: usize) -> Vec<u8> {
    use ogg::PacketWriteEndInfo::{EndPage, EndStream, NormalPacket};
    const LONG_SILENT_BLOCK: u8 = 0b1110;
    let model = std::fs::File::open(repository().join("tests/fixtures/sounds/fifth.ogg"));
    let (mut model, mut file) =
        (ogg::PacketReader::new(model.unwrap()), ogg::PacketWriter::new(Vec::new()));
    let mut headers = [(); 3].map(|()| model.read_packet_expected().unwrap().data);
    headers[0][12..16].copy_from_slice(&96_000u32.to_le_bytes());
    headers.into_iter().for_each(|header| file.write_packet(header, 1, EndPage, 0).unwrap());
    // The first block gives no sound.
    for blocks_left in (0..=frames.div_ceil(512)).rev() {
        let end = if blocks_left == 0 { EndStream } else { NormalPacket };
        file.write_packet(vec![LONG_SILENT_BLOCK], 1, end, frames as u64).unwrap();
    }
    file.into_inner()
}

/// Silence at 8 kHz, in packets of 576 frames.
fn silent_mp3(packets: usize) -> Vec<u8> {
    padded(vec![0xff, 0xe3, 0x18, 0xc0], 72).repeat(packets)
}

/// Mono silence at 1 kHz, in packets of 1,000 frames.
fn silent_flac(seconds: usize) -> Vec<u8> {
    let checksum = |bytes: &[u8], polynomial: u16| {
        let bit = |sum: u16, _| sum << 1 ^ ((sum >> 15) * polynomial);
        bytes
            .iter()
            .fold(0, |sum, &byte| (0..8).fold(sum ^ u16::from(byte) << 8, bit))
            .to_be_bytes()
    };
    let mut file = b"fLaC\x80\0\0\x22\x03\xe8\x03\xe8\0\0\0\0\0\0\0\x3e\x80\xf0".to_vec();
    file.resize(42, 0);
    for number in (0..seconds as u32).filter_map(char::from_u32) {
        let mut packet = [b"\xff\xf8\x70\0", number.to_string().as_bytes(), b"\x03\xe7"].concat();
        packet.extend([checksum(&packet, 0x0700)[0], 0, 0, 0]);
        file.extend([&packet[..], &checksum(&packet, 0x8005)].concat());
    }
    file
}

fn empty_aseprite(size: [u16; 2], frames: usize) -> Vec<u8> {
    aseprite(size, INDEXED, &vec![(100, Vec::new()); frames])
}

/// A game that fails, with the cause, if its script gives it a picture that it cannot have.
fn choosing(count: usize, file: &[u8]) -> Scratch {
    let nodes = json!({ "failed": { "type": "on_picture_failed", "next": "keep" },
        "keep": { "type": "set_variable", "variable": "$cause", "value": { "from": "failed.reason" } } });
    let scratch = Scratch::with_game(json!({ "variables": { "cause": "" } }), nodes);
    let pictures = (0..count).map(|at| json!({ "picture": format!("{at}.file") }));
    let commands = pictures.chain([json!({ "steps": 1 }), json!({ "expect": "$cause == ''" })]);
    with_links(with_script(scratch, commands.collect()), "tests", count, file)
}

const PLAY: &[&str] = &["game", "--headless", "--script", "game/tests/t.json"];

pub fn limits() -> Vec<Limit> {
    vec![
        limit("One picture's file", 25 * MIB, "limit of 25 M", |bytes| {
            with_pictures(1, &padded(png(1, 1), bytes))
        }),
        limit("A side of a game's picture", 8192, "8192 at most", |side| {
            with_pictures(1, &png(side, 1))
        }),
        limit("A game's pictures", 10_000, "at most 10,000 pictures", |count| {
            with_pictures(count, &png(1, 1))
        })
        .slow(),
        limit("A game's pictures", 128, "512 MB in all, once decoded", |count| {
            with_pictures(count, &png(1024, 1024))
        }),
        limit("A game's pictures", 2, "512 MB in all, once decoded", |count| {
            with_pictures(count, &png(8192, 8192))
        })
        .slow(),
        limit("A game's pictures", 64, "1,024 MB in all, as files", |count| {
            with_pictures(count, &padded(png(1, 1), 16 * MIB))
        })
        .slow(),
        limit("Columns of a sprite", 4096, "from 1 to 4096", |cuts| {
            let sprites =
                json!({ "S": { "picture": "assets/0.file", "columns": cuts, "rows": cuts } });
            with_links(declaring(json!({ "sprites": sprites })), "assets", 1, &png(1, 1))
        }),
        limit("A side of a game's picture", 8192, "8192 at most", |side| {
            let (mut file, picture) = (Vec::new(), image::GrayImage::new(side as u32, 1));
            picture
                .write_to(&mut std::io::Cursor::new(&mut file), image::ImageFormat::Bmp)
                .unwrap();
            with_pictures(1, &file)
        }),
        limit("One picture's file", 25 * MIB, "limit of 25 M", |bytes| {
            with_pictures(1, &padded(empty_aseprite([1, 1], 1), bytes))
        }),
        limit("Frames of a GIF", 4096, "the limit is 4,096 frames", |frames| {
            with_pictures(1, &gif([1, 1], &vec![(5, 0, 0); frames]))
        }),
        limit("Frames of a GIF", 4096, "the limit is 4,096 frames", |frames| {
            with_pictures(1, &empty_aseprite([1, 1], frames))
        }),
        limit("Frames of a GIF", 4, "a sheet of 8192 by 8192", |frames| {
            with_pictures(1, &empty_aseprite([4096, 4096], frames))
        }),
        limit("Frames of a GIF", 4, "a sheet of 8192 by 8192", |frames| {
            with_pictures(1, &gif([4096, 4096], &vec![(5, 0, 0); frames]))
        })
        .slow_to_accept(),
        limit("What the layers", 256, "more than 256 million pixels", |frames| {
            let first = vec![LAYER.chunk(), cel(0).pixels([1000, 1000], &vec![0; 4_000_000])];
            let rest = vec![(100, vec![cel(0).linked(0)]); frames - 1];
            with_pictures(
                1,
                &aseprite([1, 1], animated::RGBA, &[vec![(100, first)], rest].concat()),
            )
        })
        .slow(),
        limit("Groups around", 64, "nested more than 64 deep", |depth| {
            let groups = (0..=depth as u16).map(|depth| Layer { depth, ..GROUP }.chunk());
            with_pictures(1, &aseprite([1, 1], INDEXED, &[(100, groups.collect())]))
        }),
        limit("Frames in all the animations", 249, "at most 250,000 frames in all", |tags| {
            let tags = (0..tags).map(|at| tag(&at.to_string(), [0, 999], 0, 0)).collect();
            let frames = [vec![(100, tags)], vec![(100, Vec::new()); 999]].concat();
            with_pictures(1, &aseprite([1, 1], INDEXED, &frames))
        }),
        limit("A picture that the player chooses", 16_384, "16384 a side", |side| {
            choosing(1, &png(side, 1))
        })
        .by(PLAY),
        limit("A picture that the player chooses", 11_000, "110 million", |rows| {
            choosing(1, &png(10_000, rows))
        })
        .by(PLAY)
        .slow(),
        limit("Pictures that one script names", 100, "at most 100 pictures", |count| {
            choosing(count, &png(1, 1))
        }),
        limit("Pictures that one script names", 63, "of 1024 MB", |count| {
            choosing(count, &padded(png(1, 1), 16 * MIB))
        })
        .slow(),
        limit("One sound's file", 25 * MIB, "larger than 25 M", |bytes| {
            with_sounds(1, &padded(wav(8000, 1, 2), bytes))
        }),
        limit("One sound's file", 600_000, "10 minutes", |frames| {
            with_sounds(1, &wav(1000, 1, frames))
        }),
        limit("One sound's file", 600, "10 minutes", |seconds| {
            with_sounds(1, &silent_flac(seconds))
        }),
        limit("One sound's file", 600, "10 minutes", |seconds| {
            with_sounds(1, &silent_mp3((seconds * 8000).div_ceil(576) + 2))
        }),
        limit("One sound's file", 25 * MIB, "larger than 25 M", |bytes| {
            with_sounds(1, &padded(silent_mp3(9), bytes))
        })
        .slow_to_accept(),
        limit("One sound's file", 384_000, "the sample rate", |rate| {
            with_sounds(1, &wav(rate, 1, 2))
        }),
        limit("One sound's file", 32, "not 1 to 32", |channels| {
            with_sounds(1, &wav(8000, channels, 2))
        }),
        limit(
            "What an Ogg file",
            (16 * MIB + 256 * 40_000) / 4,
            "for a file of this size",
            |frames| with_sounds(1, &padded(silent_ogg(frames), 40_000)),
        )
        .slow(),
        limit("What an Ogg file", 600 * 48_000, "longer than 300 seconds", |frames| {
            with_sounds(1, &padded(silent_ogg(frames), MIB))
        })
        .slow(),
        limit("A game's sounds", 10_000, "at most 10,000 sounds", |count| {
            with_sounds(count, &wav(8000, 1, 2))
        })
        .slow(),
        limit("A game's sounds", 1024, "512 MB in all, once decoded", |count| {
            with_sounds(count, &wav(8000, 1, MIB / 4))
        }),
        limit(
            "A game's sounds",
            512 * MIB / (600_000 / 8 + 8192),
            "512 MB in all, once decoded",
            |count| with_sounds(count, &silent_flac(600)),
        ),
        limit("A game's sounds", 64, "1,024 MB in all, as files", |count| {
            with_sounds(count, &padded(wav(8000, 1, 2), 16 * MIB))
        })
        .slow(),
    ]
}
