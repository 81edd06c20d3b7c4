//! The layers, cels and tags of an Aseprite file, with the pixels still packed.

use std::collections::BTreeMap;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::color_profile::{ColorProfile, parse_color_profile};
use aseprite_loader::binary::chunks::layer::{LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::errors::ParseResult;
use aseprite_loader::binary::header::{Header, parse_header};

use super::super::reader::Reader;
use super::super::{DecodeError, Profile, flipbook};
use crate::base::{Flipbook, Tag};

const HEADER_BYTES: usize = 128;
const FRAME_MAGIC: u32 = 0xf1fa;
const DEEPEST_GROUP: usize = 64;

// Kinds of chunk.
const OLD_PALETTE: u32 = 0x0004;
const SIX_BIT_PALETTE: u32 = 0x0011;
const LAYER: u32 = 0x2004;
const CEL: u32 = 0x2005;
const COLOR_PROFILE: u32 = 0x2007;
const TAGS: u32 = 0x2018;
const PALETTE: u32 = 0x2019;
const USER_DATA: u32 = 0x2020;
const SLICE: u32 = 0x2022;
const TILESET: u32 = 0x2023;

// Flags of the header, of a layer and of user data.
const HAS_LAYER_OPACITY: u32 = 1;
const COMPOSITES_GROUPS: u32 = 2;
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const TEXT_OR_PROPERTIES: u32 = 5;

pub type Palette = [[u8; 4]; 256];

pub struct Document<'a> {
    pub header: Header,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    pub profile: Option<Profile>,
    pub flipbook: Flipbook,
    /// The layers whose children may come next, outermost first.
    open_groups: Vec<u16>,
    palette: Palette,
    has_new_palette: bool,
}

pub struct Layer {
    /// Its groups are visible too.
    pub is_shown: bool,
    pub is_background: bool,
    pub blend_mode: BlendMode,
    pub opacity: u8,
    pub tileset: Option<u32>,
    /// The groups around it that are flattened before they are blended, outermost first.
    pub groups: Vec<u16>,
}

pub struct Frame<'a> {
    /// By layer.
    pub cels: BTreeMap<u16, CelChunk<'a>>,
    pub palette: Palette,
}

impl<'a> Document<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let header = parsed(parse_header(bytes))?;
        let frame_size = [header.width, header.height].map(u32::from);
        let mut document = Self {
            header,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            profile: None,
            flipbook: Flipbook { frame_size, ..Flipbook::default() },
            open_groups: Vec::new(),
            palette: [[0, 0, 0, 255]; 256],
            has_new_palette: false,
        };
        if header.pixel_width != header.pixel_height
            && header.pixel_width.min(header.pixel_height) > 0
        {
            document.leave_unused("a pixel aspect ratio");
        }
        let mut file = Reader::new(&bytes[HEADER_BYTES..]);
        for _ in 0..header.frames {
            document.read_frame(sized(&mut file)?)?;
        }
        flipbook::check_tags(&document.flipbook).map(|()| document)
    }

    fn read_frame(&mut self, mut frame: Reader<'a>) -> Result<(), DecodeError> {
        if frame.little_endian(2)? != FRAME_MAGIC {
            return Err(DecodeError::Damaged);
        }
        let (old_count, milliseconds) = (frame.little_endian(2)?, frame.little_endian(2)?);
        frame.take(2)?;
        let count = Some(frame.little_endian(4)?).filter(|&count| count > 0).unwrap_or(old_count);
        let mut cels = BTreeMap::new();
        for _ in 0..count {
            let mut chunk = sized(&mut frame)?;
            match chunk.little_endian(2)? {
                CEL => {
                    let cel = parsed(parse_cel_chunk(chunk.rest()))?;
                    cels.insert(cel.layer_index, cel);
                }
                kind => self.read_chunk(kind, chunk)?,
            }
        }
        self.frames.push(Frame { cels, palette: self.palette });
        self.flipbook.milliseconds.push(if milliseconds == 0 { 100 } else { milliseconds });
        Ok(())
    }

    fn read_chunk(&mut self, kind: u32, mut chunk: Reader<'a>) -> Result<(), DecodeError> {
        let bytes = chunk.rest();
        match kind {
            LAYER => self.read_layer(bytes)?,
            PALETTE => self.read_palette(chunk)?,
            OLD_PALETTE if !self.has_new_palette => self.read_old_palette(bytes, |level| level)?,
            SIX_BIT_PALETTE if !self.has_new_palette => {
                self.read_old_palette(bytes, |level| level << 2 | level >> 4)?
            }
            TAGS => {
                self.flipbook.tags.extend(parsed(parse_tags_chunk(bytes))?.tags.iter().map(tag))
            }
            TILESET => {
                let tileset = parsed(parse_tileset_chunk(bytes))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            COLOR_PROFILE if self.profile.is_none() => {
                if let ColorProfile::EmbeddedICC(icc) = parsed(parse_color_profile(bytes))?.profile
                {
                    self.profile = Profile::from_icc(icc);
                }
            }
            SLICE => self.leave_unused("slices"),
            USER_DATA if chunk.little_endian(4)? & TEXT_OR_PROPERTIES != 0 => {
                self.leave_unused("user data")
            }
            _ => {}
        }
        Ok(())
    }

    fn read_layer(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let layer = parsed(parse_layer_chunk(bytes))?;
        let (flags, depth) = (layer.flags.bits(), usize::from(layer.child_level));
        if depth > DEEPEST_GROUP {
            return Err(DecodeError::PastLimit(format!(
                "its groups are nested more than {DEEPEST_GROUP} deep"
            )));
        }
        if depth > self.open_groups.len() || self.layers.len() > u16::MAX.into() {
            return Err(DecodeError::Damaged);
        }
        self.open_groups.truncate(depth);
        let is_in_shown_group =
            self.open_groups.last().is_none_or(|&group| self.layers[usize::from(group)].is_shown);
        let has = |flag| self.header.flags & flag != 0;
        self.layers.push(Layer {
            is_shown: is_in_shown_group && flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_background: flags & BACKGROUND != 0,
            blend_mode: layer.blend_mode,
            opacity: if has(HAS_LAYER_OPACITY) { layer.opacity } else { u8::MAX },
            tileset: layer.tileset_index,
            groups: if has(COMPOSITES_GROUPS) { self.open_groups.clone() } else { Vec::new() },
        });
        if layer.layer_type == LayerType::Group {
            self.open_groups.push((self.layers.len() - 1) as u16);
        }
        Ok(())
    }

    /// The crate refuses a palette of more than 256 colours, and one that changes only some.
    fn read_palette(&mut self, mut chunk: Reader) -> Result<(), DecodeError> {
        let (_size, first, last) =
            (chunk.take(4)?, chunk.little_endian(4)?, chunk.little_endian(4)?);
        chunk.take(8)?;
        for index in first..=last.min(255) {
            let has_name = chunk.little_endian(2)? & 1 != 0;
            self.palette[index as usize] = chunk.array()?;
            let length = if has_name { chunk.little_endian(2)? } else { 0 };
            chunk.take(length)?;
        }
        self.has_new_palette = true;
        Ok(())
    }

    fn read_old_palette(&mut self, bytes: &[u8], widen: fn(u8) -> u8) -> Result<(), DecodeError> {
        let mut entries = self.palette.iter_mut();
        for packet in parsed(parse_old_palette_chunk(bytes))?.packets {
            let rest = entries.by_ref().skip(packet.entries_to_skip.into());
            for (color, entry) in packet.colors.iter().zip(rest) {
                *entry = [widen(color.red), widen(color.green), widen(color.blue), u8::MAX];
            }
        }
        Ok(())
    }

    fn leave_unused(&mut self, feature: &'static str) {
        if !self.flipbook.unused.contains(&feature) {
            self.flipbook.unused.push(feature);
        }
    }
}

fn tag(tag: &tags::Tag) -> Tag {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    Tag {
        name: tag.name.into(),
        first: (*tag.frames.start()).into(),
        last: (*tag.frames.end()).into(),
        is_reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
        is_ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
        repeats: tag.animation_repeat.into(),
    }
}

/// A frame or a chunk, whose length counts its own four bytes.
fn sized<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>, DecodeError> {
    let length = reader.little_endian(4)?.checked_sub(4).ok_or(DecodeError::Damaged)?;
    reader.take(length).map(Reader::new)
}

fn parsed<T>(result: ParseResult<T>) -> Result<T, DecodeError> {
    result.map(|(_, value)| value).map_err(|_| DecodeError::Damaged)
}
