//! Draws the cels of a frame onto one picture, as Aseprite does.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image;
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};
use flate2::{Decompress, FlushDecompress, Status};
use image::RgbaImage;

use super::super::DecodeError::{self, Damaged, Unsupported};
use super::super::flipbook::Unpacked;
use super::document::{Document, Frame, Layer, Palette};

pub struct Flattener<'a> {
    document: &'a Document<'a>,
    unpacked: Unpacked,
}

impl<'a> Flattener<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, unpacked: Unpacked::default() }
    }

    pub fn flatten(&mut self, frame: &Frame) -> Result<RgbaImage, DecodeError> {
        let [width, height] = self.document.flipbook.frame_size;
        let mut cels = Vec::from_iter(frame.cels.values());
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        // The frame's own picture, and then one for each of the groups that are open.
        let (mut pictures, mut open) = (vec![RgbaImage::new(width, height)], Vec::new());
        for cel in cels {
            let layer = self.document.layers.get(usize::from(cel.layer_index)).ok_or(Damaged)?;
            if !layer.is_shown {
                continue;
            }
            while !layer.groups.starts_with(&open) {
                self.close_group(&mut pictures, &mut open)?;
            }
            for &group in &layer.groups[open.len()..] {
                self.unpacked.add(u64::from(width * height))?;
                pictures.push(RgbaImage::new(width, height));
                open.push(group);
            }
            let mut palette = frame.palette;
            if !layer.is_background {
                palette[usize::from(self.document.header.transparent_index)] = [0; 4];
            }
            let pixels = self.pixels(cel, layer, &palette)?;
            let opacity = ((u32::from(cel.opacity) * u32::from(layer.opacity) + 127) / 255) as u8;
            self.blend(
                &mut pictures[open.len()],
                &pixels,
                (cel.x, cel.y),
                layer.blend_mode,
                opacity,
            )?;
        }
        while !open.is_empty() {
            self.close_group(&mut pictures, &mut open)?;
        }
        Ok(pictures.swap_remove(0))
    }

    fn close_group(
        &self,
        pictures: &mut Vec<RgbaImage>,
        open: &mut Vec<u16>,
    ) -> Result<(), DecodeError> {
        let (picture, group) = pictures.pop().zip(open.pop()).expect("a group is open");
        let group = &self.document.layers[usize::from(group)];
        self.blend(&mut pictures[open.len()], &picture, (0, 0), group.blend_mode, group.opacity)
    }

    fn pixels(
        &mut self,
        cel: &CelChunk,
        layer: &Layer,
        palette: &Palette,
    ) -> Result<RgbaImage, DecodeError> {
        let linked =
            |frame: u16| self.document.frames.get(usize::from(frame))?.cels.get(&cel.layer_index);
        let content = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                &linked(frame_position).ok_or(Damaged)?.content
            }
            ref own => own,
        };
        match *content {
            CelContent::Image(Image { width, height, data, compressed }) => {
                self.colors([width.into(), height.into()], data, compressed, palette)
            }
            CelContent::CompressedTilemap { .. } => self.tilemap(content, layer, palette),
            CelContent::LinkedCel { .. } => Err(Damaged),
            CelContent::Unknown { .. } => Err(Unsupported("this kind of Aseprite cel")),
        }
    }

    fn colors(
        &mut self,
        size: [u32; 2],
        data: &[u8],
        is_packed: bool,
        palette: &Palette,
    ) -> Result<RgbaImage, DecodeError> {
        let depth = self.document.header.color_depth;
        let mut unpack = |bytes_each| self.unpack(size, bytes_each, data, is_packed);
        let rgba = match depth {
            ColorDepth::Indexed => {
                unpack(1)?.iter().flat_map(|&index| palette[usize::from(index)]).collect()
            }
            ColorDepth::Grayscale => unpack(2)?
                .as_chunks()
                .0
                .iter()
                .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
                .collect(),
            _ => unpack(4)?,
        };
        RgbaImage::from_raw(size[0], size[1], rgba).ok_or(Damaged)
    }

    fn unpack(
        &mut self,
        [width, height]: [u32; 2],
        bytes_each: usize,
        data: &[u8],
        is_packed: bool,
    ) -> Result<Vec<u8>, DecodeError> {
        let pixels = u64::from(width) * u64::from(height);
        // Empty rows and packed data that holds nothing take time too, and every frame can link to them.
        self.unpacked.add(pixels.max(height.into()).max(data.len() as u64 / 8))?;
        let length = pixels as usize * bytes_each;
        if !is_packed {
            return data.get(..length).map(Vec::from).ok_or(Damaged);
        }
        let mut bytes = Vec::with_capacity(length);
        match Decompress::new(true).decompress_vec(data, &mut bytes, FlushDecompress::Finish) {
            Ok(Status::StreamEnd) if bytes.len() == length => Ok(bytes),
            _ => Err(Damaged),
        }
    }

    fn tilemap(
        &mut self,
        cel: &CelContent,
        layer: &Layer,
        palette: &Palette,
    ) -> Result<RgbaImage, DecodeError> {
        // The crate has the names of the two flips the wrong way round.
        let &CelContent::CompressedTilemap {
            width: columns,
            height: rows,
            bits_per_tile: 32,
            bitmask_tile_id: id,
            bitmask_y_flip: flips_x,
            bitmask_x_flip: flips_y,
            bitmask_diagonal_flip: transposes,
            data,
        } = cel
        else {
            return Err(Unsupported("this kind of Aseprite tilemap"));
        };
        let tileset =
            layer.tileset.and_then(|id| self.document.tilesets.get(&id)).ok_or(Damaged)?;
        let tiles = tileset
            .tiles
            .as_ref()
            .ok_or(Unsupported("a tilemap layer with an external tileset"))?;
        let [columns, rows, width, height] =
            [columns, rows, tileset.width, tileset.height].map(u32::from);
        let strip = [width, height.checked_mul(tileset.number_of_tiles).ok_or(Damaged)?];
        let (strip, cells) = (
            self.colors(strip, tiles.data, true, palette)?,
            self.unpack([columns, rows], 4, data, true)?,
        );
        let [across, down] = [columns * width, rows * height];
        if across.max(down) > u16::MAX.into() {
            return Err(Damaged);
        }
        self.unpacked.add(u64::from(across.max(1) * down))?;
        Ok(RgbaImage::from_fn(across, down, |x, y| {
            let cell = u32::from_le_bytes(
                cells.as_chunks().0[(y / height * columns + x / width) as usize],
            );
            let x = if cell & flips_x == 0 { x % width } else { width - 1 - x % width };
            let y = if cell & flips_y == 0 { y % height } else { height - 1 - y % height };
            let (x, y) = if cell & transposes == 0 { (x, y) } else { (y, x) };
            let is_inside = cell & id < tileset.number_of_tiles && x < width && y < height;
            if is_inside { strip[(x, (cell & id) * height + y)] } else { [0; 4].into() }
        }))
    }

    /// The crate offers its blend modes only for whole files, so this makes a file of one cel.
    fn blend(
        &self,
        onto: &mut RgbaImage,
        pixels: &RgbaImage,
        origin: (i16, i16),
        blend_mode: BlendMode,
        opacity: u8,
    ) -> Result<(), DecodeError> {
        if let BlendMode::Unknown(_) = blend_mode {
            return Err(Unsupported("this Aseprite blend mode"));
        }
        let header = Header { color_depth: ColorDepth::Rgba, ..self.document.header };
        let size @ (width, height) = (pixels.width() as u16, pixels.height() as u16);
        let cels = vec![FrameCel { origin, size, layer_index: 0, image_index: 0 }];
        let (name, layer_type) = (String::new(), LayerType::Normal);
        let file = AsepriteFile {
            file: File {
                header,
                palette: None,
                layers: vec![],
                frames: vec![],
                tags: vec![],
                slices: vec![],
            },
            layers: vec![loader::Layer { name, opacity, blend_mode, visible: true, layer_type }],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels }],
            tags: vec![],
            images: vec![Image { width, height, data: pixels, compressed: false }],
        };
        file.render_frame(0, onto, &LayerSelection::All).map_err(|_| Damaged)
    }
}
