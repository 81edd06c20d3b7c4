//! What one cell of a tilemap holds.

use crate::base::{Color, Region};

/// The sides of a tile, each of which is the bit of its position.
pub const SIDES: [&str; 4] = ["top", "bottom", "left", "right"];
pub const ALL_SIDES: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// From the highest bits: 24 for its look, and 4 each for its flips and the sides that block.
    bits: u32,
    pub color: Color,
}

/// Tiled's three bits: horizontal, vertical and diagonal, from the highest. The diagonal flip swaps
/// x and y, and is made first. Together they give every quarter turn too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flips(pub u8);

impl Tile {
    pub(super) fn new(look: u32, blocks: u8, color: Color) -> Self {
        Self { bits: look << 8 | u32::from(blocks), color }
    }

    /// The number of its look in its tileset.
    pub(super) fn look(self) -> u32 {
        self.bits >> 8
    }

    pub fn flips(self) -> Flips {
        Flips(self.bits as u8 >> 4)
    }

    pub fn blocks(self) -> u8 {
        self.bits as u8 & ALL_SIDES
    }

    pub fn blocking(self, sides: u8) -> Self {
        Self { bits: self.bits & !u32::from(ALL_SIDES) | u32::from(sides), ..self }
    }

    pub fn with_look_of(self, other: Tile) -> Self {
        Self { bits: other.look() << 8 | self.bits & 0xFF, ..self }
    }

    /// Flips a tile that is fresh from its legend, together with the sides that block.
    pub fn flipped(self, flips: Flips) -> Self {
        let [across, down] = flips.mirrors();
        let pairs = flips.transposed([self.blocks() & 3, self.blocks() >> 2]);
        let swapped =
            |pair: u8, swaps: bool| if swaps { pair >> 1 | (pair & 1) << 1 } else { pair };
        let sides = swapped(pairs[0], down) | swapped(pairs[1], across) << 2;
        Self { bits: self.bits | u32::from(flips.0) << 4, ..self }.blocking(sides)
    }
}

impl Flips {
    pub fn mirrored([across, down]: [bool; 2]) -> Self {
        Self(u8::from(across) << 2 | u8::from(down) << 1)
    }

    /// Whether it is mirrored across, and down.
    pub fn mirrors(self) -> [bool; 2] {
        [self.0 & 4 != 0, self.0 & 2 != 0]
    }

    pub fn is_diagonal(self) -> bool {
        self.0 & 1 != 0
    }

    /// An area with the width and the height that it had before the flip.
    pub fn upright(self, area: Region) -> Region {
        let [width, height] = self.transposed([area.width, area.height]);
        Region { width, height, ..area }
    }

    /// A pair for the two axes, swapped if the flip is diagonal.
    pub fn transposed<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_diagonal() { [y, x] } else { [x, y] }
    }
}
