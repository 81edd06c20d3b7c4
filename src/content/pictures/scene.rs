//! Scenes: PNG files whose red, green, blue and alpha are the four bytes of each cell of a grid.

use image::ImageFormat;

use super::png;
use crate::base::GridCell;

/// The size of a scene, and its cells in rows from the top.
pub fn read_scene(file: &[u8]) -> Result<([u32; 2], Vec<GridCell>), String> {
    // The other formats that are decoded change bytes to save room.
    if image::guess_format(file).ok() != Some(ImageFormat::Png) {
        return Err("a scene is a PNG file, and this is not".into());
    }
    let picture = super::whole(super::decode::decode_as_stored(file))?;
    let cells = picture.rgba.as_chunks().0.iter().map(|&bytes| GridCell::from_bytes(bytes));
    Ok(([picture.width, picture.height], cells.collect()))
}

pub fn write_scene(size: [u32; 2], cells: &[GridCell]) -> Vec<u8> {
    png(size, &Vec::from_iter(cells.iter().flat_map(|cell| cell.0)))
}
