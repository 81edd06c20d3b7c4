//! The order in which a frame visits every position once. It is part of the format.
//!
//! Shuffling the whole grid would take longer than running it, and miss the cache at every visit. So
//! square tiles are laid over it at a random offset, and shuffled. One shuffled list of the places
//! in a tile serves them all, XORed with a new random mask for each.

use super::{Grid, Spot};
use crate::base::GridCell;
use crate::world::Rng;

const SIDE: u32 = 32;
const PLACES: usize = (SIDE * SIDE) as usize;

#[derive(Debug, Default)]
pub struct Sweep {
    /// The top left corners of the tiles to come, the next last. One left of the grid has wrapped round.
    tiles: Vec<Spot>,
    places: Vec<u16>,
    corner: Spot,
    mask: u16,
    /// How many of `places` this tile has been through.
    done: usize,
}

impl Sweep {
    pub fn begin(&mut self, grid: &Grid, rng: &mut Rng) {
        let [across, down] = grid.shape.size.map(|side| {
            let offset = rng.below(SIDE as usize) as u32;
            (0..(side + offset).div_ceil(SIDE)).map(move |tile| (tile * SIDE).wrapping_sub(offset))
        });
        self.tiles.clear();
        self.tiles.extend(down.flat_map(|y| across.clone().map(move |x| [x, y])));
        rng.shuffle(&mut self.tiles);
        self.places.clear();
        self.places.extend(0..PLACES as u16);
        rng.shuffle(&mut self.places);
        self.done = PLACES;
    }

    pub fn end(&mut self) {
        self.tiles.clear();
        self.done = PLACES;
    }

    /// The next position whose cell `acts`, with that cell.
    #[inline(always)]
    pub fn next(
        &mut self,
        grid: &Grid,
        rng: &mut Rng,
        acts: impl Fn(GridCell) -> bool,
    ) -> Option<(Spot, GridCell)> {
        let [width, height] = grid.shape.size;
        loop {
            for (done, place) in self.places.iter().enumerate().skip(self.done) {
                let place = u32::from(place ^ self.mask);
                let x = self.corner[0].wrapping_add(place % SIDE);
                let y = self.corner[1].wrapping_add(place / SIDE);
                if x < width && y < height {
                    let cell = grid.cells[grid.index([x, y])];
                    if acts(cell) {
                        self.done = done + 1;
                        return Some(([x, y], cell));
                    }
                }
            }
            self.done = PLACES;
            self.next_tile(grid, rng, &acts)?;
        }
    }

    /// Nothing runs in a tile where no cell acts, so none can come to act: it is passed over.
    #[inline(never)]
    fn next_tile(
        &mut self,
        grid: &Grid,
        rng: &mut Rng,
        acts: &impl Fn(GridCell) -> bool,
    ) -> Option<()> {
        loop {
            self.corner = self.tiles.pop()?;
            self.mask = rng.below(PLACES) as u16;
            let [columns, mut rows] = [0, 1].map(|axis| {
                let start = self.corner[axis] as i32;
                start.max(0) as u32..((start + SIDE as i32) as u32).min(grid.shape.size[axis])
            });
            let row = |y| &grid.cells[grid.index([columns.start, y])..][..columns.len()];
            if rows.any(|y| row(y).iter().any(|&cell| acts(cell))) {
                self.done = 0;
                return Some(());
            }
        }
    }
}
