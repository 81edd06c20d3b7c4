//! The cells of a grid, and copies of them.

use std::sync::{Arc, OnceLock};

use super::Text;

/// One byte for each [`Datum`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridCell(pub [u8; 4]);

/// One of the four things that a cell stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Datum {
    /// The number of the cell's element.
    Type,
    /// How far its colour is from its element's first to the second.
    Fade,
    /// How far its colour is turned round the hue wheel.
    Hue,
    /// A number that only its element gives a meaning.
    Extra,
}

impl GridCell {
    pub const BYTES: u64 = 4;
    /// A type is one byte.
    pub const ELEMENTS: usize = 256;
    /// The most that fade, hue and extra can be.
    pub const MOST: u8 = 100;

    #[inline(always)]
    pub fn element(self) -> u8 {
        self.0[0]
    }

    /// A cell from the bytes of a file, which may be out of range.
    pub fn from_bytes([element, fade, hue, extra]: [u8; 4]) -> Self {
        Self([element, fade.min(Self::MOST), hue.min(Self::MOST), extra.min(Self::MOST)])
    }
}

impl Datum {
    pub const ALL: [Datum; 4] = [Datum::Type, Datum::Fade, Datum::Hue, Datum::Extra];
    pub const NAMES: [&str; 4] = ["type", "fade", "hue", "extra"];

    /// What a cell keeps of a number. An infinite hue is no point of the wheel, and is not kept.
    #[inline]
    pub fn stored(self, number: f64) -> Option<u8> {
        let most = f64::from(GridCell::MOST);
        match self {
            Datum::Type => Some(element_numbered(number)),
            Datum::Hue if number.is_infinite() => None,
            Datum::Hue if !(0.0..=most).contains(&number) => Some(number.rem_euclid(most) as u8),
            _ => Some(number.clamp(0.0, most) as u8),
        }
    }
}

/// Cuts a number toward zero and wraps it into a byte.
#[inline]
pub fn element_numbered(number: f64) -> u8 {
    super::arithmetic::wrap_int16(number) as i16 as u8
}

/// The cells of a grid at one moment. It knows its elements by name, so it outlives their numbers.
#[derive(Debug)]
pub struct GridCopy {
    pub size: [u32; 2],
    /// By number.
    pub elements: Arc<[Text]>,
    /// Rows from the top.
    pub cells: Vec<GridCell>,
    /// Its part of a state's checksum, once that has been worked out.
    pub sum: OnceLock<u64>,
}

impl GridCopy {
    pub fn new(size: [u32; 2], elements: Arc<[Text]>, cells: Vec<GridCell>) -> Self {
        Self { size, elements, cells, sum: OnceLock::new() }
    }

    pub fn bytes(&self) -> u64 {
        self.cells.len() as u64 * GridCell::BYTES
    }
}

impl PartialEq for GridCopy {
    fn eq(&self, other: &Self) -> bool {
        (self.size, &self.elements, &self.cells) == (other.size, &other.elements, &other.cells)
    }
}

/// The vectors that have names: no way at all, and then the eight neighbours clockwise.
pub const DIRECTIONS: [(&str, [i32; 2]); 9] = [
    ("me", [0, 0]),
    ("right", [1, 0]),
    ("SE", [1, 1]),
    ("down", [0, 1]),
    ("SW", [-1, 1]),
    ("left", [-1, 0]),
    ("NW", [-1, -1]),
    ("up", [0, -1]),
    ("NE", [1, -1]),
];
