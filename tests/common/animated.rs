//! Makes Aseprite and GIF files.

#![allow(dead_code, reason = "each test file uses only some of these")]

use std::io::Write;

pub type Chunk = (u16, Vec<u8>);

pub const RGBA: u16 = 32;
pub const GREY: u16 = 16;
pub const INDEXED: u16 = 8;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn double_words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    [double_words(&[contents.len() as u32 + 4]), contents].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Each frame is its milliseconds and its chunks. Groups have their own opacity, and index 0 is clear.
pub fn aseprite([width, height]: [u16; 2], depth: u16, frames: &[(u16, Vec<Chunk>)]) -> Vec<u8> {
    let mut file = words(&[0xa5e0, frames.len() as u16, width, height, depth, 3]);
    file.resize(124, 0);
    for (milliseconds, chunks) in frames {
        let head = words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]);
        let chunks = chunks.iter().flat_map(|(kind, bytes)| sized(&[&words(&[*kind]), bytes]));
        file.extend(sized(&[&head, &Vec::from_iter(chunks)]));
    }
    sized(&[&file])
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    pub kind: u16,
    pub depth: u16,
    pub blend_mode: u16,
    pub opacity: u8,
}

pub const LAYER: Layer = Layer { flags: 1, kind: 0, depth: 0, blend_mode: 0, opacity: 255 };
pub const GROUP: Layer = Layer { kind: 1, ..LAYER };
pub const TILEMAP: Layer = Layer { kind: 2, ..LAYER };

impl Layer {
    pub fn chunk(self) -> Chunk {
        let head = words(&[self.flags, self.kind, self.depth, 0, 0, self.blend_mode]);
        (0x2004, [head, vec![self.opacity, 0, 0, 0], string("private layer"), vec![0; 4]].concat())
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub x: i16,
    pub opacity: u8,
    pub z_index: i16,
}

pub fn cel(layer: u16) -> Cel {
    Cel { layer, x: 0, opacity: 255, z_index: 0 }
}

impl Cel {
    pub fn pixels(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.chunk(2, [words(&size), zlib(pixels)].concat())
    }

    pub fn linked(self, frame: u16) -> Chunk {
        self.chunk(1, words(&[frame]))
    }

    /// One row.
    pub fn tiles(self, tiles: &[u32]) -> Chunk {
        let masks = double_words(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        let head = words(&[tiles.len() as u16, 1, 32]);
        self.chunk(3, [head, masks, vec![0; 10], zlib(&double_words(tiles))].concat())
    }

    fn chunk(self, kind: u16, contents: Vec<u8>) -> Chunk {
        let (place, order) =
            (words(&[self.layer, self.x as u16, 0]), words(&[kind, self.z_index as u16]));
        (0x2005, [place, vec![self.opacity], order, vec![0; 5], contents].concat())
    }
}

/// The direction counts forward, reverse, ping-pong and ping-pong reverse from 0.
pub fn tag(name: &str, frames: [u16; 2], direction: u8, repeats: u16) -> Chunk {
    let head = words(&[1, 0, 0, 0, 0, frames[0], frames[1]]);
    (0x2018, [head, vec![direction], words(&[repeats]), vec![0; 10], string(name)].concat())
}

pub fn palette(colors: &[[u8; 4]]) -> Chunk {
    let head = double_words(&[colors.len() as u32, 0, colors.len() as u32 - 1, 0, 0]);
    (
        0x2019,
        head.into_iter()
            .chain(colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()))
            .collect(),
    )
}

pub fn tileset(count: u32, size: [u16; 2], pixels: &[u8]) -> Chunk {
    let (head, pixels) = ([double_words(&[0, 6, count]), words(&size)].concat(), zlib(pixels));
    (0x2023, [head, vec![0; 16], string(""), double_words(&[pixels.len() as u32]), pixels].concat())
}

pub fn user_data(text: &str) -> Chunk {
    (0x2020, [double_words(&[1]), string(text)].concat())
}

/// Each frame is its hundredths of a second, and where it adds a pixel of red, green or blue to the top row.
pub fn gif(size: [u16; 2], frames: &[(u16, u16, u8)]) -> Vec<u8> {
    let palette = [255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0];
    let mut file =
        [b"GIF89a", &words(&size)[..], &[0x81, 0, 0], &palette, b"\x21\xfe\x07private\0"].concat();
    for &(delay, x, color) in frames {
        let control = [&b"\x21\xf9\x04\x04"[..], &words(&[delay, 0])].concat();
        // The codes, of three bits each, are clear, the colour and end.
        let codes = words(&[4 | u16::from(color) << 3 | 5 << 6]);
        file.extend(
            [control, vec![0x2c], words(&[x, 0, 1, 1]), vec![0, 2, 2], codes, vec![0]].concat(),
        );
    }
    [file, vec![0x3b]].concat()
}
