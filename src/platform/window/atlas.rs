//! Packs small texts into shared textures. macroquad makes a draw call for each change of texture, and
//! keeps about half a megabyte on the graphics card for each call.

use super::card::Card;

/// Every graphics card takes a texture of this size.
const SIDE: u32 = 1024;
/// Between neighbours, so that smoothing does not mix them.
const GAP: u32 = 1;
/// The edges of a whole texture.
pub const WHOLE: [[f32; 2]; 2] = [[0.0, 1.0]; 2];

/// A part of a texture.
#[derive(Clone)]
pub struct Patch<Texture> {
    pub texture: Texture,
    /// Where its edges lie in the texture, across and down.
    pub edges: [[f32; 2]; 2],
    /// The number of its page, unless it has the texture to itself.
    pub page: Option<u64>,
}

impl<Texture> Patch<Texture> {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.edges.iter().map(|[near, far]| far - near).product()
    }
}

/// It holds only the page that is being filled, so a full page is freed with its last patch.
/// Each page is white at its top left corner, which lets plain shapes join its draw call.
pub struct Atlas<C: Card> {
    open: Option<(C::Texture, Shelves)>,
    /// The number of the open page.
    pub page: u64,
}

impl<C: Card> Atlas<C> {
    pub fn new() -> Self {
        Self { open: None, page: 0 }
    }

    pub fn add(
        &mut self,
        card: &C,
        size: [u32; 2],
        rgba: Vec<u8>,
        is_sharp: bool,
    ) -> Patch<C::Texture> {
        if size[0] > SIDE - GAP || size[1] > SIDE / 4 {
            let texture = card.texture(size, &rgba, is_sharp);
            return Patch { texture, edges: WHOLE, page: None };
        }
        loop {
            let (page, shelves) = self.open.get_or_insert_with(|| blank_page(card, is_sharp));
            if let Some(corner) = shelves.place(size) {
                C::update(page, corner, size, rgba);
                let ends = |axis: usize| [corner[axis], corner[axis] + size[axis]];
                let edges = [0, 1].map(|axis| ends(axis).map(|edge| edge as f32 / SIDE as f32));
                return Patch { texture: page.clone(), edges, page: Some(self.page) };
            }
            (self.open, self.page) = (None, self.page + 1);
        }
    }
}

fn blank_page<C: Card>(card: &C, is_sharp: bool) -> (C::Texture, Shelves) {
    let (mut rgba, mut shelves) = (vec![0; (4 * SIDE * SIDE) as usize], Shelves::default());
    rgba[..4].fill(u8::MAX);
    shelves.place([1, 1]);
    (card.texture([SIDE; 2], &rgba, is_sharp), shelves)
}

/// Rows that fill from the left, each with things of about one height.
#[derive(Default)]
struct Shelves(Vec<Shelf>);

struct Shelf {
    top: u32,
    height: u32,
    filled: u32,
}

impl Shelves {
    /// Gives the top left corner, if there is room.
    fn place(&mut self, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        let (width, height) = (width + GAP, (height + GAP).next_multiple_of(8));
        let fits = |shelf: &Shelf| shelf.height == height && shelf.filled + width <= SIDE;
        if !self.0.iter().any(fits) {
            let top = self.0.last().map_or(0, |last| last.top + last.height);
            self.0.extend((top + height <= SIDE).then_some(Shelf { top, height, filled: 0 }));
        }
        let shelf = self.0.iter_mut().find(|shelf| fits(shelf))?;
        shelf.filled += width;
        Some([shelf.filled - width, shelf.top])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_placed_stays_inside_the_page_and_apart() {
        let mut shelves = Shelves::default();
        let sizes = (0..).map(|count| [1 + count * 37 % 300, 1 + count * 11 % 40]);
        let placed = Vec::from_iter(sizes.map_while(|size| Some((shelves.place(size)?, size))));
        for (count, (corner, size)) in placed.iter().enumerate() {
            assert!((0..2).all(|axis| corner[axis] + size[axis] <= SIDE));
            assert!(placed[..count].iter().all(|(other, other_size)| (0..2).any(|axis| {
                corner[axis] > other[axis] + other_size[axis]
                    || other[axis] > corner[axis] + size[axis]
            })));
        }
        let area: u32 = placed.iter().map(|(_, [width, height])| width * height).sum();
        assert!(area > SIDE * SIDE / 2, "only {area} pixels are used");
    }
}
