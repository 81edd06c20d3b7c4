//! What cells look like.

use crate::base::{Color, GridCell, Picture};
use crate::world::{SceneView, Spot};

impl SceneView<'_> {
    /// An element's two colours with their hue turned by `hue` hundredths of the wheel.
    fn turned_colors(&self, element: u8, hue: u8) -> [Color; 2] {
        let elements = &self.catalog.elements;
        match usize::from(element) < elements.len() {
            true => elements[usize::from(element)]
                .colors
                .map(|color| color.hue_turned(f64::from(hue) / 100.0)),
            false => [Color::BLACK; 2],
        }
    }

    pub fn cell_color(&self, GridCell([element, fade, hue, _]): GridCell) -> Color {
        blend(self.turned_colors(element, hue), fade)
    }

    /// A cell as traces show it.
    pub fn show_cell(&self, at: Option<Spot>) -> String {
        let name = self.catalog.element_name(self.grid.read(at).element());
        at.map_or(format!("{name} outside"), |[x, y]| format!("{name} at [{x}, {y}]"))
    }

    /// The grid, with a pixel for each cell.
    pub fn grid_picture(&self) -> Picture {
        const HUES: usize = GridCell::MOST as usize + 1;
        let mut known = vec![None; GridCell::ELEMENTS * HUES];
        let pixel = |&GridCell([element, fade, hue, _]): &GridCell| {
            let colors = &mut known[usize::from(element) * HUES + usize::from(hue)];
            blend(*colors.get_or_insert_with(|| self.turned_colors(element, hue)), fade).0
        };
        let pixels: Vec<[u8; 4]> = self.grid.cells.iter().map(pixel).collect();
        let [width, height] = self.grid.shape.size;
        Picture::new(width, height, pixels.into_flattened())
    }
}

#[inline]
fn blend([Color(first), Color(second)]: [Color; 2], fade: u8) -> Color {
    let (fade, whole) = (u16::from(fade), u16::from(GridCell::MOST));
    Color(std::array::from_fn(|channel| {
        let sum = u16::from(first[channel]) * (whole - fade) + u16::from(second[channel]) * fade;
        ((sum + whole / 2) / whole) as u8
    }))
}
