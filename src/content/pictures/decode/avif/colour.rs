//! Turns the planes of a decoded frame into 8-bit RGBA, in fixed point (ITU-T H.273).

use image::RgbaImage;
use re_rav1d::pixel::YUVRange;
use re_rav1d::{Picture, PixelLayout, PlanarImageComponent as Component, Plane};

use super::DecodeError;
use super::container::Item;

const FRACTION_BITS: u32 = 16;
const ONE: i64 = 1 << FRACTION_BITS;

/// Samples are read 16 times too large, which keeps the fractions of interpolated chroma.
const SAMPLE_SCALE: i64 = 16;

/// How a frame's three planes stand for red, green and blue.
#[derive(Clone, Copy)]
pub struct Encoding {
    matrix_code: u16,
    full_range: bool,
}

impl Encoding {
    /// What the container says, which overrides what the frame says.
    pub fn declared_by(item: &Item) -> Option<Self> {
        item.properties_of_kind(b"colr").find_map(|body| match *body.strip_prefix(b"nclx")? {
            [_, _, _, _, high, low, flags, ..] => Some(Self {
                matrix_code: u16::from_be_bytes([high, low]),
                full_range: flags & 0x80 != 0,
            }),
            _ => None,
        })
    }

    pub fn of_frame(frame: &Picture) -> Self {
        Self {
            matrix_code: frame.matrix_coefficients() as u16,
            full_range: frame.color_range() == YUVRange::Full,
        }
    }
}

/// Paints a frame, opaque, with its top-left corner at `corner`. Any overhang is cut off.
pub fn paint_colour(
    frame: &Picture,
    encoding: Encoding,
    picture: &mut RgbaImage,
    corner: (u32, u32),
) -> Result<(), DecodeError> {
    let luma_range = Range::of_luma(frame, encoding.full_range);
    let mut luma = Samples::of(frame, Component::Y);
    if frame.pixel_layout() == PixelLayout::I400 {
        for (y, row) in rows_under(frame, picture, corner) {
            for (pixel, &sample) in row.iter_mut().zip(luma.row(y)) {
                let grey = to_byte(luma_range.normalise(sample));
                *pixel = [grey, grey, grey, u8::MAX];
            }
        }
        return Ok(());
    }
    let matrix = Matrix::from_code(encoding.matrix_code)?;
    let chroma_range = match matrix {
        Matrix::Identity => luma_range,
        _ => Range::of_chroma(frame, encoding.full_range),
    };
    let (mut blue, mut red) = (Samples::of(frame, Component::U), Samples::of(frame, Component::V));
    for (y, row) in rows_under(frame, picture, corner) {
        let (luma, blue, red) = (luma.row(y), blue.row(y), red.row(y));
        for (x, pixel) in row.iter_mut().enumerate() {
            let [red, green, blue] = matrix.to_rgb(
                luma_range.normalise(luma[x]),
                chroma_range.normalise(blue[x]),
                chroma_range.normalise(red[x]),
            );
            *pixel = [to_byte(red), to_byte(green), to_byte(blue), u8::MAX];
        }
    }
    Ok(())
}

pub fn paint_alpha(frame: &Picture, picture: &mut RgbaImage, corner: (u32, u32)) {
    let range = Range::of_luma(frame, Encoding::of_frame(frame).full_range);
    let mut samples = Samples::of(frame, Component::Y);
    for (y, row) in rows_under(frame, picture, corner) {
        for ([.., alpha], &sample) in row.iter_mut().zip(samples.row(y)) {
            *alpha = to_byte(range.normalise(sample));
        }
    }
}

pub fn unpremultiply(picture: &mut RgbaImage) {
    for [colour @ .., alpha] in picture.as_chunks_mut::<4>().0 {
        let alpha = u32::from(*alpha).max(1);
        for channel in colour {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
}

/// The part of each row of `picture` that the frame covers, with the frame's row number.
fn rows_under<'a>(
    frame: &Picture,
    picture: &'a mut RgbaImage,
    (left, top): (u32, u32),
) -> impl Iterator<Item = (usize, &'a mut [[u8; 4]])> {
    let width = picture.width() as usize;
    let columns = left as usize..width.min((left + frame.width()) as usize);
    let rows = picture.as_chunks_mut().0.chunks_exact_mut(width);
    rows.skip(top as usize)
        .take(frame.height() as usize)
        .map(move |row| &mut row[columns.clone()])
        .enumerate()
}

fn to_byte(level: i64) -> u8 {
    ((level + ONE / 2) >> FRACTION_BITS).clamp(0, 255) as u8
}

/// Maps samples to fixed-point levels, of which 255 span black to white.
#[derive(Clone, Copy)]
struct Range {
    zero: i64,
    gain: i64,
}

impl Range {
    fn of_luma(frame: &Picture, full_range: bool) -> Self {
        let step = 1 << (frame.bit_depth() - 8);
        if full_range { Self::new(0, 256 * step - 1) } else { Self::new(16 * step, 219 * step) }
    }

    fn of_chroma(frame: &Picture, full_range: bool) -> Self {
        let step = 1 << (frame.bit_depth() - 8);
        Self::new(128 * step, if full_range { 256 * step - 1 } else { 224 * step })
    }

    fn new(zero: i64, span: i64) -> Self {
        Self { zero: zero * SAMPLE_SCALE, gain: 255 * ONE * ONE / (span * SAMPLE_SCALE) }
    }

    fn normalise(self, sample: u16) -> i64 {
        ((i64::from(sample) - self.zero) * self.gain) >> FRACTION_BITS
    }
}

#[derive(Clone, Copy)]
enum Matrix {
    Identity,
    YCgCo,
    YCbCr { red_per_cr: i64, green_per_cb: i64, green_per_cr: i64, blue_per_cb: i64 },
}

impl Matrix {
    fn from_code(code: u16) -> Result<Self, DecodeError> {
        match code {
            0 => Ok(Self::Identity),
            1 => Ok(Self::from_luma_shares(2126, 722)), // BT.709
            2 | 5 | 6 => Ok(Self::from_luma_shares(2990, 1140)), // BT.601, the default
            4 => Ok(Self::from_luma_shares(3000, 1100)), // FCC
            7 => Ok(Self::from_luma_shares(2120, 870)), // SMPTE 240
            8 => Ok(Self::YCgCo),
            9 => Ok(Self::from_luma_shares(2627, 593)), // BT.2020
            _ => Err(DecodeError::Unsupported("the colour matrix of this AVIF")),
        }
    }

    /// Takes how much red and blue add to brightness, in ten-thousandths.
    fn from_luma_shares(red: i64, blue: i64) -> Self {
        const WHOLE: i64 = 10_000;
        let green = WHOLE - red - blue;
        let red_per_cr = 2 * ONE * (WHOLE - red) / WHOLE;
        let blue_per_cb = 2 * ONE * (WHOLE - blue) / WHOLE;
        Self::YCbCr {
            red_per_cr,
            green_per_cb: -blue_per_cb * blue / green,
            green_per_cr: -red_per_cr * red / green,
            blue_per_cb,
        }
    }

    fn to_rgb(self, y: i64, u: i64, v: i64) -> [i64; 3] {
        match self {
            Self::Identity => [v, y, u],
            Self::YCgCo => [y - u + v, y + u, y - u - v],
            Self::YCbCr { red_per_cr, green_per_cb, green_per_cr, blue_per_cb } => [
                y + ((red_per_cr * v) >> FRACTION_BITS),
                y + ((green_per_cb * u + green_per_cr * v) >> FRACTION_BITS),
                y + ((blue_per_cb * u) >> FRACTION_BITS),
            ],
        }
    }
}

/// One plane, read a row at a time at the frame's full size.
struct Samples {
    plane: Plane,
    stride: usize,
    two_bytes_each: bool,
    across: Axis,
    down: Axis,
    blended_row: Vec<u16>,
    full_row: Vec<u16>,
}

impl Samples {
    fn of(frame: &Picture, component: Component) -> Self {
        let (half_width, half_height) = match (component, frame.pixel_layout()) {
            (Component::U | Component::V, PixelLayout::I420) => (true, true),
            (Component::U | Component::V, PixelLayout::I422) => (true, false),
            _ => (false, false),
        };
        let across = Axis::new(frame.width(), half_width);
        Self {
            plane: frame.plane(component),
            stride: frame.stride(component) as usize,
            two_bytes_each: frame.bit_depth() > 8,
            across,
            down: Axis::new(frame.height(), half_height),
            blended_row: vec![0; across.samples],
            full_row: vec![0; frame.width() as usize],
        }
    }

    /// Blends 3:1 down and then across, which multiplies by [`SAMPLE_SCALE`].
    fn row(&mut self, y: usize) -> &[u16] {
        let [near, far] = self.down.nearest(y).map(|y| &self.plane[y * self.stride..]);
        let read = |row: &[u8], x: usize| match self.two_bytes_each {
            true => u16::from_ne_bytes([row[2 * x], row[2 * x + 1]]),
            false => u16::from(row[x]),
        };
        for (x, blended) in self.blended_row.iter_mut().enumerate() {
            *blended = 3 * read(near, x) + read(far, x);
        }
        for (x, sample) in self.full_row.iter_mut().enumerate() {
            let [near, far] = self.across.nearest(x);
            *sample = 3 * self.blended_row[near] + self.blended_row[far];
        }
        &self.full_row
    }
}

#[derive(Clone, Copy)]
struct Axis {
    samples: usize,
    halved: bool,
}

impl Axis {
    fn new(pixels: u32, halved: bool) -> Self {
        Self { samples: (if halved { pixels.div_ceil(2) } else { pixels }) as usize, halved }
    }

    /// The sample nearest to a pixel, then the next nearest.
    fn nearest(self, pixel: usize) -> [usize; 2] {
        let near = pixel / 2;
        match (self.halved, pixel % 2) {
            (false, _) => [pixel, pixel],
            (true, 0) => [near, near.saturating_sub(1)],
            (true, _) => [near, (near + 1).min(self.samples - 1)],
        }
    }
}
