//! Where two figures abut within a pixel, their smoothed edges would let the background through. So those
//! edges are put on whole pixels. All others stay smooth.

use crate::base::Region;
use crate::world::Figure;

/// Edges are told apart to within this part of a pixel.
const PARTS: f64 = 64.0;

/// By axis: a bit for each place where an upright figure starts, and the same for where one ends.
#[derive(Default)]
pub struct Seams([[Vec<u64>; 2]; 2]);

impl Seams {
    pub fn find(
        mut figures: &[Figure],
        size: [f64; 2],
        to_pixels: impl Fn(Region) -> Region,
    ) -> Self {
        let mut seams = size.map(|side| [0; 2].map(|_| vec![0; (side * PARTS) as usize / 64 + 1]));
        while let Some(figure) = figures.split_off_first() {
            let area = match *figure {
                Figure::Shape { area, radii, .. } if has_sides(area, radii) => area,
                Figure::Sprite { area, .. } | Figure::Cells { area, .. } => area,
                Figure::Turned { count, .. } => {
                    figures = &figures[count..];
                    continue;
                }
                _ => continue,
            };
            for (bits, edge) in
                seams.as_flattened_mut().iter_mut().zip(edges(to_pixels(area)).as_flattened())
            {
                let place = (edge * PARTS) as usize;
                bits.get_mut(place / 64).into_iter().for_each(|word| *word |= 1 << (place % 64));
            }
        }
        Self(seams)
    }

    /// The area to draw a shape in, both in pixels. One that is thinner than a pixel never vanishes.
    pub fn close(&self, area: Region, radii: [f64; 2]) -> Region {
        let [[x, right], [y, bottom]] = [0, 1].map(|axis| {
            let own = edges(area)[axis];
            let [start, end] = [0, 1].map(|end| {
                let (opposite, place) = (&self.0[axis][1 - end], (own[end] * PARTS) as usize);
                let is_set = |place: usize| {
                    opposite.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
                };
                let abuts = (place.saturating_sub(1)..=place.saturating_add(1)).any(is_set);
                if abuts { Region::first_pixel(own[end]) } else { own[end] }
            });
            if start < end { [start, end] } else { own }
        });
        let closed = Region { x, y, width: right - x, height: bottom - y };
        if has_sides(area, radii) { closed } else { area }
    }
}

fn has_sides(area: Region, [across, down]: [f64; 2]) -> bool {
    2.0 * across < area.width || 2.0 * down < area.height
}

fn edges(Region { x, y, width, height }: Region) -> [[f64; 2]; 2] {
    [[x, x + width], [y, y + height]]
}
