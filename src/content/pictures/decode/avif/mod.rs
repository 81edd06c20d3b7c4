//! AVIF files: one AV1 frame or a grid of them, with an optional second set for alpha.

mod av1;
mod colour;
mod container;
mod transform;

use std::collections::BTreeMap;

use image::RgbaImage;
use re_rav1d::Picture;

use super::reader::Reader;
use super::{DecodeError, MAX_FILE_BYTES, MAX_PIXELS, Profile, Stored, check_dimensions};
use colour::Encoding;
pub use container::without_metadata;
use container::{Container, Item};

/// Each tile costs a decoder's set-up. Cameras write a few hundred at most.
const MAX_TILES: usize = 4096;

const ALPHA_URN: &[u8] = b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha";

pub fn decode(bytes: &[u8]) -> Result<Stored, DecodeError> {
    let container = Container::parse(bytes)?;
    let primary = container.item(container.primary_id)?;
    let colour_tiles = Tiles::of(&container, primary)?;
    let (width, height) = colour_tiles.picture_size;
    let mut picture = RgbaImage::new(width, height);

    let declared = Encoding::declared_by(primary).or(Encoding::declared_by(colour_tiles.items[0]));
    colour_tiles.decode_each(|frame, corner| {
        let encoding = declared.unwrap_or_else(|| Encoding::of_frame(frame));
        colour::paint_colour(frame, encoding, &mut picture, corner)
    })?;

    if let Some((alpha_tiles, is_premultiplied)) = find_alpha(&container, primary, &colour_tiles)? {
        if alpha_tiles.picture_size != colour_tiles.picture_size {
            return Err(DecodeError::Unsupported("AVIF with scaled transparency"));
        }
        alpha_tiles.decode_each(|frame, corner| {
            colour::paint_alpha(frame, &mut picture, corner);
            Ok(())
        })?;
        if is_premultiplied {
            colour::unpremultiply(&mut picture);
        }
    }
    let profile = profile_of(primary).or_else(|| profile_of(colour_tiles.items[0]));
    Ok((transform::apply(primary, picture)?, profile))
}

/// An ICC profile overrides the code points.
fn profile_of(item: &Item) -> Option<Profile> {
    let colours = || item.properties_of_kind(b"colr").filter_map(<[u8]>::split_first_chunk);
    match colours().find(|(sort, _)| matches!(*sort, b"prof" | b"rICC")) {
        Some((_, icc)) => Profile::from_icc(icc),
        None => {
            let mut codes = Reader::new(colours().find(|(sort, _)| *sort == b"nclx")?.1);
            let mut code = || codes.array().map(u16::from_be_bytes).ok();
            Profile::from_codes(code()?, code()?)
        }
    }
}

/// The alpha of the whole picture, or else that of each of a grid's tiles, and whether colours are
/// multiplied by it.
fn find_alpha<'a>(
    container: &'a Container,
    primary: &Item,
    colour: &Tiles,
) -> Result<Option<(Tiles<'a>, bool)>, DecodeError> {
    let is_alpha = |(_, item): &(u32, &Item)| {
        item.properties_of_kind(b"auxC")
            .any(|body| body.get(4..).is_some_and(|urn| urn.starts_with(ALPHA_URN)))
    };
    let mut alphas = BTreeMap::new();
    for (id, item) in container.items().filter(is_alpha) {
        item.references(b"auxl").for_each(|owner| _ = alphas.entry(owner).or_insert((id, item)));
    }
    if let Some(&(id, alpha)) = alphas.get(&container.primary_id) {
        return Ok(Some((
            Tiles::of(container, alpha)?,
            primary.references(b"prem").any(|it| it == id),
        )));
    }
    let items =
        Vec::from_iter(primary.references(b"dimg").filter_map(|tile| Some(alphas.get(&tile)?.1)));
    if items.is_empty() {
        return Ok(None);
    }
    if items.len() < colour.items.len() {
        return Err(DecodeError::Unsupported("an AVIF grid with transparency in only some tiles"));
    }
    check_bytes(&items)?;
    let Tiles { columns, tile_size, picture_size, .. } = *colour;
    let is_premultiplied =
        [primary, colour.items[0]].iter().any(|it| it.references(b"prem").next().is_some());
    Ok(Some((Tiles { items, columns, tile_size, picture_size }, is_premultiplied)))
}

/// Tiles may share bytes, so the file's limit does not bound the work.
fn check_bytes(tiles: &[&Item]) -> Result<(), DecodeError> {
    let bytes: u64 = tiles.iter().map(|item| item.data_length()).sum();
    if bytes > MAX_FILE_BYTES as u64 { Err(DecodeError::Damaged) } else { Ok(()) }
}

/// The frames that make up a picture, row by row. A plain picture is a single tile.
struct Tiles<'a> {
    items: Vec<&'a Item<'a>>,
    columns: u32,
    tile_size: (u32, u32),
    picture_size: (u32, u32),
}

impl<'a> Tiles<'a> {
    fn of(container: &'a Container, item: &'a Item) -> Result<Self, DecodeError> {
        match &item.kind {
            b"av01" => {
                let size = declared_size(item)?;
                Ok(Self { items: vec![item], columns: 1, tile_size: size, picture_size: size })
            }
            b"grid" => Self::of_grid(container, item),
            _ => Err(DecodeError::Unsupported("AVIF made of overlaid or derived pictures")),
        }
    }

    fn of_grid(container: &'a Container, grid: &Item) -> Result<Self, DecodeError> {
        let description = grid.data()?;
        let mut description = Reader::new(&description);
        let [_version, flags, last_row, last_column] = description.array()?;
        let (columns, rows) = (u32::from(last_column) + 1, u32::from(last_row) + 1);
        let side_bytes = if flags & 1 == 0 { 2 } else { 4 };
        let width = description.big_endian(side_bytes)?;
        let height = description.big_endian(side_bytes)?;
        check_dimensions(width, height)?;

        let items: Vec<_> =
            grid.references(b"dimg").map(|id| container.item(id)).collect::<Result<_, _>>()?;
        if items.len() != (columns * rows) as usize {
            return Err(DecodeError::Damaged);
        }
        if items.len() > MAX_TILES {
            return Err(DecodeError::Unsupported("an AVIF grid of more than 4096 tiles"));
        }
        let (tile_width, tile_height) = declared_size(items[0])?;
        let covers = width.div_ceil(tile_width) == columns && height.div_ceil(tile_height) == rows;
        // Tiles may overhang, so the picture's limits do not bound the work.
        let pixels = u64::from(tile_width * tile_height) * items.len() as u64;
        check_bytes(&items)?;
        if !covers || pixels > 2 * MAX_PIXELS {
            return Err(DecodeError::Damaged);
        }
        Ok(Self {
            items,
            columns,
            tile_size: (tile_width, tile_height),
            picture_size: (width, height),
        })
    }

    /// Hands each frame to `paint` with the position of its top-left corner.
    fn decode_each(
        &self,
        mut paint: impl FnMut(&Picture, (u32, u32)) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        let (width, height) = self.tile_size;
        for (index, item) in (0..).zip(&self.items) {
            let frame = av1::decode_frame(item.data()?, width, height)?;
            paint(&frame, (index % self.columns * width, index / self.columns * height))?;
        }
        Ok(())
    }
}

fn declared_size(item: &Item) -> Result<(u32, u32), DecodeError> {
    let extents = item.properties_of_kind(b"ispe").next().ok_or(DecodeError::Damaged)?;
    let mut extents = Reader::new(extents);
    let _version_and_flags = extents.take(4)?;
    let (width, height) = (extents.big_endian(4)?, extents.big_endian(4)?);
    check_dimensions(width, height)?;
    Ok((width, height))
}
