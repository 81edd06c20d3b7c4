//! The grid of cells, and what elements and components can do to it.

mod colors;
mod copies;
mod noise;
mod paint;
mod sweep;
mod turns;

use std::sync::Arc;

pub use copies::renumbering;
pub use paint::Stroke;
pub use sweep::Sweep;
pub use turns::{Turn, Turns, turned};

use super::Rng;
use crate::base::arithmetic::round_half_up;
use crate::base::{Color, DIRECTIONS, Datum, GraphId, GridCell, GridCopy, Text, Value};

/// What game.json says of the grid. A game with none has one of no cells.
#[derive(Clone, Debug, Default)]
pub struct GridShape {
    pub size: [u32; 2],
    pub wraps: bool,
    /// What is read where there is no cell.
    pub outside: GridCell,
    pub has_smooth_fade: bool,
    /// The names of the elements, by number.
    pub names: Arc<[Text]>,
    pub start: Option<Arc<GridCopy>>,
}

#[derive(Debug)]
pub struct Element {
    pub colors: [Color; 2],
    pub about: Text,
    pub is_hidden: bool,
    pub graph: GraphId,
}

/// The column and the row of a cell that the grid has.
pub type Spot = [u32; 2];

/// For each element, whether it is one of some.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementSet([bool; GridCell::ELEMENTS]);

#[derive(Clone, Debug)]
pub struct Grid {
    pub shape: GridShape,
    /// Rows from the top.
    pub cells: Vec<GridCell>,
    /// The number of the frame that is running, or else of the last.
    pub frame: u64,
    pub is_paused: bool,
    /// Whether the next frame is to run even if the grid is paused.
    pub is_stepping: bool,
    /// Where directions start from. Outside a visit it is the top left cell, with no turn.
    pub me: Spot,
    pub turn: Turn,
}

impl GridShape {
    /// Every graphics card takes a texture of this size.
    pub const LONGEST_SIDE: u32 = 4096;

    pub fn cell_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }
}

impl ElementSet {
    /// The members of an element, or of a list of them.
    pub fn of(group: &Value) -> Self {
        let mut set = [false; GridCell::ELEMENTS];
        let mut add = |member: &Value| set[member.to_scalar() as u8 as usize] = true;
        match group {
            Value::List(list) => list.iter().for_each(|member| add(&member)),
            one => add(one),
        }
        Self(set)
    }

    #[inline(always)]
    pub fn has(&self, cell: GridCell) -> bool {
        self.0[usize::from(cell.element())]
    }
}

impl Grid {
    pub fn new(shape: &GridShape) -> Self {
        let mut grid = Self {
            shape: shape.clone(),
            cells: vec![GridCell::default(); shape.cell_count()],
            frame: 0,
            is_paused: false,
            is_stepping: false,
            me: [0; 2],
            turn: Turn::default(),
        };
        shape.start.iter().for_each(|start| _ = grid.restore(start));
        grid
    }

    #[inline(always)]
    pub fn index(&self, [x, y]: Spot) -> usize {
        y as usize * self.shape.size[0] as usize + x as usize
    }

    pub fn bytes(&self) -> u64 {
        self.cells.len() as u64 * GridCell::BYTES
    }

    /// The cell that lies `offset` from `from`, with no turn applied.
    #[inline(always)]
    pub fn beside(&self, from: Spot, offset: [i32; 2]) -> Option<Spot> {
        let [mut x, mut y] = [0, 1].map(|axis| from[axis].wrapping_add_signed(offset[axis]));
        if x >= self.shape.size[0] || y >= self.shape.size[1] {
            // Returning this as it is would send both cases through memory, and stall the common one.
            [x, y] = self.beyond_edge([x, y].map(|along| f64::from(along as i32)))?;
        }
        Some([x, y])
    }

    #[cold]
    fn beyond_edge(&self, position: [f64; 2]) -> Option<Spot> {
        let wrapped = [0, 1].map(|axis| position[axis].rem_euclid(self.shape.size[axis].into()));
        self.spot_at(wrapped).filter(|_| self.shape.wraps)
    }

    /// The cell at a position of whole numbers, if that is on the grid.
    pub fn spot_at(&self, position: [f64; 2]) -> Option<Spot> {
        let is_inside = |axis: usize| (0.0..self.shape.size[axis].into()).contains(&position[axis]);
        (is_inside(0) && is_inside(1)).then(|| position.map(|along| along as u32))
    }

    /// Where a vector leads from `me` once it is rounded and turned, even if that is off the grid.
    pub fn position_of(&self, vector: [f64; 2]) -> [f64; 2] {
        let offset = self.turn.apply(vector.map(round_half_up));
        [0, 1].map(|axis| f64::from(self.me[axis]) + offset[axis])
    }

    /// The cell that a vector addresses.
    pub fn aim(&self, vector: [f64; 2]) -> Option<Spot> {
        let position = self.position_of(vector);
        self.spot_at(position).or_else(|| self.beyond_edge(position))
    }

    #[inline(always)]
    pub fn read(&self, at: Option<Spot>) -> GridCell {
        at.map_or(self.shape.outside, |at| self.cells[self.index(at)])
    }

    /// How many of the eight cells around one are of these elements.
    #[inline]
    pub fn count_around(&self, at: Option<Spot>, elements: &ElementSet) -> u8 {
        let [width, height] = self.shape.size;
        if let Some([x, y]) = at.filter(|&[x, y]| x > 0 && y > 0 && x + 1 < width && y + 1 < height)
        {
            let row = |y: u32| {
                self.cells[self.index([x - 1, y])..][..3]
                    .iter()
                    .map(|&cell| u8::from(elements.has(cell)))
                    .sum::<u8>()
            };
            return row(y - 1) + row(y) + row(y + 1) - u8::from(elements.has(self.read(at)));
        }
        let neighbor = |offset| self.read(at.and_then(|at| self.beside(at, offset)));
        DIRECTIONS[1..].iter().map(|&(_, offset)| u8::from(elements.has(neighbor(offset)))).sum()
    }

    #[inline(always)]
    pub fn exchange(&mut self, a: Option<Spot>, b: Option<Spot>) {
        if let (Some(a), Some(b)) = (a, b) {
            let (a, b) = (self.index(a), self.index(b));
            self.cells.swap(a, b);
        }
    }

    /// Exchanges `me` with another cell, and goes along with it.
    #[inline(always)]
    pub fn swap_me(&mut self, with: Option<Spot>) {
        self.exchange(Some(self.me), with);
        self.me = with.unwrap_or(self.me);
    }

    #[inline]
    pub fn duplicate(&mut self, from: Option<Spot>, to: Option<Spot>) {
        if let (Some(from), Some(to)) = (from, to) {
            let (from, to) = (self.index(from), self.index(to));
            self.cells[to] = self.cells[from];
        }
    }

    /// Makes a cell a new one of `element`, unless it is that already and `keeps_same`.
    #[inline]
    pub fn change(&mut self, at: Option<Spot>, element: u8, keeps_same: bool, rng: &mut Rng) {
        let Some(at) = at else { return };
        let index = self.index(at);
        if !(keeps_same && self.cells[index].element() == element) {
            let fade = match self.shape.has_smooth_fade {
                true => noise::fade(at, self.frame),
                false => rng.below(usize::from(GridCell::MOST) + 1) as u8,
            };
            self.cells[index] = GridCell([element, fade, 0, 0]);
        }
    }

    /// Sets one datum of a cell to `number`, or to that much more if `adds`.
    #[inline]
    pub fn write(&mut self, at: Option<Spot>, datum: Datum, number: f64, adds: bool) {
        let Some(index) = at.map(|at| self.index(at)) else { return };
        let kept = &mut self.cells[index].0[datum as usize];
        *kept =
            datum.stored(if adds { f64::from(*kept) + number } else { number }).unwrap_or(*kept);
    }

    /// Whether the frame's number is a multiple of `frames`. None is of 0.
    #[inline]
    pub fn is_frame_of(&self, frames: f64) -> bool {
        frames != 0.0 && crate::base::arithmetic::remainder(self.frame as f64, frames) == 0.0
    }

    /// Starts the next frame, if one is due in this step.
    pub fn begin_frame(&mut self) -> bool {
        let is_due =
            (std::mem::take(&mut self.is_stepping) || !self.is_paused) && !self.cells.is_empty();
        self.frame += u64::from(is_due);
        is_due
    }
}
