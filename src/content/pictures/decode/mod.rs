//! Turns the bytes of a picture file into upright sRGB pixels, and shrinks them.

#[cfg(not(target_arch = "wasm32"))]
mod aseprite;
#[cfg(not(target_arch = "wasm32"))]
mod avif;
mod flipbook;
#[cfg(test)]
mod flipbook_tests;
mod gif;
mod jpeg;
mod png;
mod profile;
mod reader;
mod shrink;
#[cfg(test)]
mod tests;
mod webp;

use std::fmt;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, RgbaImage};

use super::encode::compact_png;
use crate::base::Flipbook;
use profile::Profile;
pub use shrink::shrink_to_fit;

const MEGABYTE: usize = 1024 * 1024;

/// The size of the largest file that [`decode`] accepts.
pub const MAX_FILE_BYTES: usize = 25 * MEGABYTE;

const MAX_SIDE: u32 = 16_384;

/// Leaves room for the photos of a 108-megapixel phone camera.
const MAX_PIXELS: u64 = 110_000_000;

/// Why a file gave no picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DecodeError {
    /// The file is longer than [`MAX_FILE_BYTES`].
    FileTooLarge,
    /// The file does not start like any format that is read.
    UnknownFormat,
    /// The file declares a picture that is empty or too large to hold in memory.
    AbsurdDimensions { width: u32, height: u32 },
    /// The file is past the limit that these words state.
    PastLimit(String),
    /// The file is cut short or contradicts itself.
    Damaged,
    /// The file may be valid, but needs the named feature.
    Unsupported(&'static str),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FileTooLarge => {
                write!(f, "the file is larger than the limit of {} MB", MAX_FILE_BYTES / MEGABYTE)
            }
            // A game can print these words, so stored traces hold them.
            Self::UnknownFormat => write!(f, "the file is not a PNG, JPEG, WebP or AVIF picture"),
            Self::AbsurdDimensions { width, height } => write!(
                f,
                "the picture is {width} x {height} pixels; the limit is 1 to {MAX_SIDE} a side \
                 and {} million in all",
                MAX_PIXELS / 1_000_000
            ),
            Self::PastLimit(limit) => f.write_str(limit),
            Self::Damaged => write!(f, "the picture is damaged or incomplete"),
            Self::Unsupported(feature) => {
                write!(f, "{feature} is not supported; save the picture as a PNG")
            }
        }
    }
}

/// Decodes a picture file at full size, upright and with straight alpha.
///
/// An animation gives its first frame. A large photo takes up to a few seconds.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, DecodeError> {
    let (mut picture, profile) = decode_with_profile(bytes)?;
    profile.iter().for_each(|profile| profile.convert(&mut picture));
    Ok(picture)
}

/// The same for a file whose bytes are not colours, so that its colour profile must not change them.
pub fn decode_as_stored(bytes: &[u8]) -> Result<RgbaImage, DecodeError> {
    decode_with_profile(bytes).map(|(picture, _)| picture)
}

type Stored = (RgbaImage, Option<Profile>);

fn decode_with_profile(bytes: &[u8]) -> Result<Stored, DecodeError> {
    guarded(bytes, decode_by_signature)
}

/// Whether it is a GIF, an Aseprite file, or the PNG that an export makes of one.
pub fn is_flipbook(bytes: &[u8]) -> bool {
    is_gif(bytes) || is_aseprite(bytes) || png::flipbook_chunk(bytes).is_some()
}

/// Decodes all the frames of such a file onto one sheet.
pub fn decode_flipbook(bytes: &[u8]) -> Result<(RgbaImage, Flipbook), DecodeError> {
    guarded(bytes, read_flipbook)
}

fn guarded<T>(bytes: &[u8], decode: fn(&[u8]) -> Result<T, DecodeError>) -> Result<T, DecodeError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(DecodeError::FileTooLarge);
    }
    // A codec's bug on a strange file must not end the game.
    std::panic::catch_unwind(|| decode(bytes)).unwrap_or(Err(DecodeError::Damaged))
}

/// How many pixels a PNG, JPEG, WebP or BMP file says that it has, without decoding them.
pub fn declared_pixels(bytes: &[u8]) -> Option<u64> {
    let size = || Some(open(bytes)?.ok()?.decoder.dimensions());
    let (width, height) = std::panic::catch_unwind(size).ok()??;
    Some(u64::from(width) * u64::from(height))
}

/// A file of which only the header has been read.
struct Opened<'a> {
    decoder: Box<dyn ImageDecoder + 'a>,
    /// EXIF data that the codec would miss.
    exif: Option<&'a [u8]>,
    /// One that overrides the ICC profile.
    profile: Option<Profile>,
}

impl Opened<'_> {
    /// The codec's own `orientation` fails where a program has copied JPEG's prefix into another format.
    fn orientation(&mut self) -> Orientation {
        let exif = self.exif.map(Vec::from).or_else(|| self.decoder.exif_metadata().ok()?);
        let exif = exif.as_deref().map(|exif| exif.strip_prefix(jpeg::EXIF_PREFIX).unwrap_or(exif));
        exif.and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms)
    }
}

/// Gives nothing for a file that does not start like a PNG, JPEG, WebP or BMP.
fn open(bytes: &[u8]) -> Option<Result<Opened<'_>, DecodeError>> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(png::open(bytes)),
        [0xff, 0xd8, 0xff, ..] => Some(jpeg::open(bytes)),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(webp::open(bytes)),
        #[cfg(not(target_arch = "wasm32"))]
        _ if is_bmp(bytes) => Some(open_bmp(bytes)),
        _ => None,
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn open_bmp(bytes: &[u8]) -> Result<Opened<'_>, DecodeError> {
    match image::codecs::bmp::BmpDecoder::new(std::io::Cursor::new(bytes)) {
        Ok(decoder) => Ok(Opened { decoder: Box::new(decoder), exif: None, profile: None }),
        Err(ImageError::Unsupported(_)) => Err(DecodeError::Unsupported("this kind of BMP")),
        Err(_) => Err(DecodeError::Damaged),
    }
}

fn is_bmp(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BM")
}

fn is_gif(bytes: &[u8]) -> bool {
    matches!(bytes, [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..])
}

fn is_aseprite(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0xe0, 0xa5, _, _, _, _, _, _, 8 | 16 | 32, 0, ..])
}

fn read_flipbook(bytes: &[u8]) -> Result<(RgbaImage, Flipbook), DecodeError> {
    match png::flipbook_chunk(bytes) {
        Some(chunk) => flipbook::read_chunk(chunk, read_upright(png::open(bytes)?)?.0),
        None if is_gif(bytes) => gif::decode(bytes),
        #[cfg(not(target_arch = "wasm32"))]
        None => aseprite::decode(bytes),
        #[cfg(target_arch = "wasm32")]
        None => Err(DecodeError::Unsupported("in the web version, Aseprite")),
    }
}

fn decode_by_signature(bytes: &[u8]) -> Result<Stored, DecodeError> {
    match open(bytes) {
        None if is_gif(bytes) => gif::first_frame(bytes),
        _ if is_flipbook(bytes) => Ok((flipbook::first_frame(read_flipbook(bytes)?), None)),
        Some(opened) => read_upright(opened?),
        #[cfg(not(target_arch = "wasm32"))]
        _ if has_avif_brand(bytes) => avif::decode(bytes),
        #[cfg(target_arch = "wasm32")]
        _ if has_avif_brand(bytes) => Err(DecodeError::Unsupported("in the web version, AVIF")),
        _ => Err(DecodeError::UnknownFormat),
    }
}

/// The same picture, without what may be private: EXIF and XMP tags, comments and thumbnails. Only the
/// tag that says which way is up stays, and the colour profile.
///
/// A BMP or an Aseprite file becomes a PNG, which has no layers and which the web player reads.
pub fn without_metadata(bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    #[cfg(not(target_arch = "wasm32"))]
    if has_avif_brand(bytes) {
        return avif::without_metadata(bytes);
    }
    if is_gif(bytes) {
        return gif::without_metadata(bytes);
    } else if is_bmp(bytes) {
        return Ok(compact_png(&decode(bytes)?));
    } else if is_aseprite(bytes) {
        let (sheet, flipbook) = decode_flipbook(bytes)?;
        return Ok(png::with_flipbook(&compact_png(&sheet), &flipbook::chunk(&flipbook)));
    }
    let orientation = open(bytes).ok_or(DecodeError::UnknownFormat)??.orientation();
    // A TIFF header, and a directory of one entry.
    let (before, after) = (b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", [0; 6]);
    let exif = [&before[..], &[orientation.to_exif()], &after].concat();
    let exif = (orientation != Orientation::NoTransforms).then_some(&exif[..]);
    match bytes[0] {
        0x89 => png::without_metadata(bytes, exif),
        0xff => jpeg::without_metadata(bytes, exif),
        _ => webp::without_metadata(bytes, exif),
    }
}

/// HEIC photos and MP4 videos start with the same box, so its list of brands decides.
fn has_avif_brand(bytes: &[u8]) -> bool {
    let ([length, [b'f', b't', b'y', b'p'], brands @ ..], _) = bytes.as_chunks::<4>() else {
        return false;
    };
    let count = (u32::from_be_bytes(*length) as usize / 4).saturating_sub(2);
    brands.iter().take(count).any(|brand| matches!(brand, b"avif" | b"avis"))
}

/// `image::Limits` cannot limit the number of pixels, and its error does not give the size.
fn check_dimensions(width: u32, height: u32) -> Result<(), DecodeError> {
    let pixels = u64::from(width) * u64::from(height);
    if width.max(height) > MAX_SIDE || !(1..=MAX_PIXELS).contains(&pixels) {
        return Err(DecodeError::AbsurdDimensions { width, height });
    }
    Ok(())
}

fn read_upright(mut opened: Opened) -> Result<Stored, DecodeError> {
    let ((width, height), orientation) = (opened.decoder.dimensions(), opened.orientation());
    check_dimensions(width, height)?;
    let profile =
        opened.profile.or_else(|| Profile::from_icc(&opened.decoder.icc_profile().ok()??));
    let mut picture = DynamicImage::from_decoder(opened.decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok((picture.into_rgba8(), profile))
}

/// A codec's own message means nothing to a player.
fn damaged(_: ImageError) -> DecodeError {
    DecodeError::Damaged
}
