//! The crop, rotation and mirroring that a container asks for. AVIF says to ignore EXIF's.

use image::{RgbaImage, imageops};

use super::container::Item;
use super::{DecodeError, Reader};

/// Applies the first transform of each kind, in the order that the format prescribes.
pub fn apply(item: &Item, mut picture: RgbaImage) -> Result<RgbaImage, DecodeError> {
    if let Some(aperture) = item.properties_of_kind(b"clap").next() {
        picture = crop(picture, aperture)?;
    }
    if let Some([quarter_turns_left, ..]) = item.properties_of_kind(b"irot").next() {
        match quarter_turns_left & 3 {
            1 => picture = imageops::rotate270(&picture),
            2 => imageops::rotate180_in_place(&mut picture),
            3 => picture = imageops::rotate90(&picture),
            _ => {}
        }
    }
    if let Some([axis, ..]) = item.properties_of_kind(b"imir").next() {
        match axis & 1 {
            0 => imageops::flip_vertical_in_place(&mut picture),
            _ => imageops::flip_horizontal_in_place(&mut picture),
        }
    }
    Ok(picture)
}

/// An aperture that does not fit is ignored: the whole picture is more use than none.
fn crop(picture: RgbaImage, aperture: &[u8]) -> Result<RgbaImage, DecodeError> {
    let mut aperture = Reader::new(aperture);
    let mut read = || Fraction::read(&mut aperture);
    let (width, height, shift_x, shift_y) = (read()?, read()?, read()?, read()?);
    let spans = (span(picture.width(), width, shift_x), span(picture.height(), height, shift_y));
    let (Some((left, width)), Some((top, height))) = spans else {
        return Ok(picture);
    };
    Ok(imageops::crop_imm(&picture, left, top, width, height).to_image())
}

/// The start and length of a span whose centre is `shift` away from the centre of `side`.
fn span(side: u32, length: Fraction, shift: Fraction) -> Option<(u32, u32)> {
    let side = i64::from(side);
    let length = length.times(1)?;
    let start = (side - length + shift.times(2)?).div_euclid(2);
    (start >= 0 && length > 0 && start + length <= side).then_some((start as u32, length as u32))
}

struct Fraction {
    numerator: i32,
    denominator: u32,
}

impl Fraction {
    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        let numerator = i32::from_be_bytes(reader.array()?);
        Ok(Self { numerator, denominator: reader.big_endian(4)? })
    }

    fn times(&self, factor: i64) -> Option<i64> {
        (i64::from(self.numerator) * factor).checked_div(i64::from(self.denominator))
    }
}
