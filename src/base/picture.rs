//! Pictures, and sprites: the parts of them that objects show.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Color, Flipbook, Text};

/// Rows from the top, four bytes a pixel, straight alpha.
#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// Whether a game made it, so that its bytes count among the game's values.
    pub is_canvas: bool,
    /// Its part of a state's checksum, once that has been worked out.
    pub sum: OnceLock<u64>,
    /// For the frames of a GIF or an Aseprite file.
    pub flipbook: Option<Box<Flipbook>>,
    half: OnceLock<Arc<Picture>>,
}

impl Picture {
    /// What it counts as, beside its pixels.
    pub const BYTES: u64 = 72;
    /// Every graphics card takes a texture of this size.
    pub const LONGEST_CANVAS: u32 = 4096;

    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        debug_assert_eq!(rgba.len(), width as usize * height as usize * 4);
        let (sum, half) = Default::default();
        Self { width, height, rgba, is_canvas: false, sum, flipbook: None, half }
    }

    pub fn canvas([width, height]: [u32; 2], color: Color) -> Self {
        Self {
            is_canvas: true,
            ..Self::new(width, height, color.0.repeat(width as usize * height as usize))
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Clear, outside the picture.
    pub fn pixel(&self, [x, y]: [i64; 2]) -> Color {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        if is_inside {
            Color(self.rgba.as_chunks().0[(y * width + x) as usize])
        } else {
            Color::CLEAR
        }
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        (self.sum, self.half) = Default::default();
        self.rgba.as_chunks_mut().0
    }

    /// The picture at half its size, from which it is drawn small without shimmer.
    pub fn half(&self) -> &Arc<Picture> {
        self.half.get_or_init(|| {
            let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (2 * x, 2 * y)));
            Arc::new(Picture::new(
                width,
                height,
                places.flat_map(|(x, y)| self.mean(x, y)).collect(),
            ))
        })
    }

    /// The mean of the two by two pixels from `x`, `y`, in which clear pixels lend no colour.
    fn mean(&self, x: u32, y: u32) -> [u8; 4] {
        let (mut sums, mut alpha) = ([0; 3], 0);
        for (x, y) in [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)] {
            let at = (y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize * 4;
            let weight = u32::from(self.rgba[at + 3]);
            alpha += weight;
            for (sum, &channel) in sums.iter_mut().zip(&self.rgba[at..]) {
                *sum += u32::from(channel) * weight;
            }
        }
        let [red, green, blue] = sums.map(|sum| ((sum + alpha / 2) / alpha.max(1)) as u8);
        [red, green, blue, ((alpha + 2) / 4) as u8]
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.rgba == other.rgba
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Picture({}x{})", self.width, self.height)
    }
}

/// A rectangle, by its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Region {
    pub fn around([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { x: x - width / 2.0, y: y - height / 2.0, width, height }
    }

    pub fn center(self) -> [f64; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// How far it goes from the origin along each axis.
    pub fn reach(self) -> [f64; 2] {
        [self.x.abs().max(self.x + self.width), self.y.abs().max(self.y + self.height)]
    }

    pub fn scaled(self, across: f64, down: f64) -> Self {
        let Self { x, y, width, height } = self;
        Self { x: x * across, y: y * down, width: width * across, height: height * down }
    }

    /// The first pixel whose middle is not before an edge. Edges that differ only by rounding agree on it.
    pub fn first_pixel(edge: f64) -> f64 {
        ((edge * 1024.0).round() / 1024.0 - 0.5).ceil()
    }

    /// The pixels whose middles lie in it.
    pub fn snapped(self) -> Self {
        let [x, y, right, bottom] =
            [self.x, self.y, self.x + self.width, self.y + self.height].map(Self::first_pixel);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// The left and top edges are inside and the others outside, so neighbours share no point.
    pub fn contains(self, [x, y]: [f64; 2]) -> bool {
        x >= self.x && x < self.x + self.width && y >= self.y && y < self.y + self.height
    }

    pub fn intersection(self, other: Region) -> Option<Region> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (
            (self.x + self.width).min(other.x + other.width),
            (self.y + self.height).min(other.y + other.height),
        );
        self.overlaps(other).then_some(Self { x, y, width: right - x, height: bottom - y })
    }

    pub fn overlaps(self, other: Region) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }
}

/// A region of a picture, cut into equal frames that count from 0 in reading order.
#[derive(Clone, Debug)]
pub struct Sprite {
    pub name: Text,
    pub picture: Arc<Picture>,
    pub region: Region,
    pub columns: u32,
    pub rows: u32,
    /// The pixels between two frames.
    pub spacing: f64,
    /// The cells at the end of the last row that are not frames.
    pub blanks: u32,
}

impl Sprite {
    /// What it counts as, beside its picture.
    pub const BYTES: u64 = 64;
    /// The most columns, and the most rows.
    pub const MAX_CUTS: u32 = 4096;

    pub fn whole(name: Text, picture: Arc<Picture>) -> Self {
        let (width, height) = (picture.width.into(), picture.height.into());
        Self {
            name,
            picture,
            region: Region { x: 0.0, y: 0.0, width, height },
            columns: 1,
            rows: 1,
            spacing: 0.0,
            blanks: 0,
        }
    }

    /// A region of the same picture, cut into frames that touch.
    pub fn recut(&self, region: Region, columns: u32, rows: u32) -> Self {
        Self { region, columns, rows, spacing: 0.0, blanks: 0, ..self.clone() }
    }

    pub fn frame_count(&self) -> u32 {
        self.columns * self.rows - self.blanks
    }

    pub fn frame_size(&self) -> [f64; 2] {
        [(self.region.width, self.columns), (self.region.height, self.rows)].map(
            |(length, count)| (length - self.spacing * f64::from(count - 1)) / f64::from(count),
        )
    }

    /// Where a frame lies in the picture, if the sprite has it.
    pub fn frame(&self, frame: f64) -> Option<Region> {
        let frame =
            (frame >= 0.0).then_some(frame as u32).filter(|&frame| frame < self.frame_count())?;
        let [width, height] = self.frame_size();
        let x = self.region.x + f64::from(frame % self.columns) * (width + self.spacing);
        let y = self.region.y + f64::from(frame / self.columns) * (height + self.spacing);
        Some(Region { x, y, width, height })
    }
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.picture, &other.picture)
            && (self.region, self.columns, self.rows) == (other.region, other.columns, other.rows)
            && (self.spacing, self.blanks) == (other.spacing, other.blanks)
    }
}
