//! The crop, rotation and mirroring that a container asks for. AVIF says to ignore EXIF's.

use image::metadata::Orientation::*;
use image::{DynamicImage, RgbaImage, imageops};

use super::container::Item;
use super::{DecodeError, Reader};

/// Applies the first transform of each kind, in the order that the format prescribes.
pub fn apply(item: &Item, mut picture: RgbaImage) -> Result<RgbaImage, DecodeError> {
    if let Some(aperture) = item.properties_of_kind(b"clap").next() {
        picture = crop(picture, aperture)?;
    }
    let setting = |kind| item.properties_of_kind(kind).next()?.first().map(|&it| usize::from(it));
    let turn = setting(b"irot").map(|it| [NoTransforms, Rotate270, Rotate180, Rotate90][it % 4]);
    let flip = setting(b"imir").map(|axis| [FlipVertical, FlipHorizontal][axis % 2]);
    let mut picture = DynamicImage::from(picture);
    turn.into_iter().chain(flip).for_each(|orientation| picture.apply_orientation(orientation));
    Ok(picture.into_rgba8())
}

/// An aperture that does not fit is ignored: the whole picture is more use than none.
fn crop(picture: RgbaImage, aperture: &[u8]) -> Result<RgbaImage, DecodeError> {
    let mut aperture = Reader::new(aperture);
    // Each is a fraction, whose denominator may be 0.
    let mut read = |factor: i64| -> Result<Option<i64>, DecodeError> {
        let numerator = i64::from(i32::from_be_bytes(aperture.array()?));
        Ok((numerator * factor).checked_div(aperture.big_endian(4)?.into()))
    };
    let (width, height, shift_x, shift_y) = (read(1)?, read(1)?, read(2)?, read(2)?);
    let spans = (span(picture.width(), width, shift_x), span(picture.height(), height, shift_y));
    let (Some((left, width)), Some((top, height))) = spans else {
        return Ok(picture);
    };
    Ok(imageops::crop_imm(&picture, left, top, width, height).to_image())
}

/// The start and length of a span whose centre is `shift` half pixels from the centre of `side`.
fn span(side: u32, length: Option<i64>, shift: Option<i64>) -> Option<(u32, u32)> {
    let (side, length) = (i64::from(side), length?);
    let start = (side - length + shift?).div_euclid(2);
    (start >= 0 && length > 0 && start + length <= side).then_some((start as u32, length as u32))
}
