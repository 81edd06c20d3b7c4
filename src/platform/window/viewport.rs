//! Where the game's screen lies in the window.

use crate::base::Region;
use crate::world::Screen;

/// In the display's real pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub window: [f64; 2],
    /// The game's screen: as large as fits, in the middle.
    pub area: Region,
    /// Real pixels to a game pixel.
    pub scale: f64,
    /// Whether each game pixel is a sharp square.
    pub is_pixel_art: bool,
}

impl Viewport {
    pub fn fitting(screen: Screen) -> Self {
        let (width, height) = macroquad::miniquad::window::screen_size();
        Self::new(
            [width, height].map(|side| f64::from(side).max(1.0)),
            screen.size,
            screen.is_pixel_art,
        )
    }

    pub fn new(window: [f64; 2], screen: [u32; 2], is_pixel_art: bool) -> Self {
        let [width, height] = screen.map(f64::from);
        let scale = (window[0] / width).min(window[1] / height);
        let scale = if is_pixel_art && scale > 1.0 { scale.floor() } else { scale };
        let Region { x, y, width, height } =
            Region::around(window.map(|side| side / 2.0), [width * scale, height * scale]);
        Self {
            window,
            area: Region { x: x.floor().max(0.0), y: y.floor().max(0.0), width, height },
            scale,
            is_pixel_art,
        }
    }

    pub fn to_window(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.area.x + x * self.scale, self.area.y + y * self.scale]
    }

    pub fn region_to_window(self, region: Region) -> Region {
        let [x, y] = self.to_window([region.x, region.y]);
        Region { x, y, ..region.scaled(self.scale, self.scale) }
    }

    /// To a hundredth of a pixel, which keeps traces readable.
    pub fn to_game(self, [x, y]: [f32; 2]) -> [f64; 2] {
        [f64::from(x) - self.area.x, f64::from(y) - self.area.y]
            .map(|along| (along / self.scale * 100.0).round() / 100.0 + 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixel_art_is_scaled_by_a_whole_number() {
        let viewport = Viewport::new([1001.0, 700.0], [160, 120], true);
        assert_eq!(viewport.area, Region { x: 100.0, y: 50.0, width: 800.0, height: 600.0 });
    }

    #[test]
    fn a_wide_window_has_bars_at_its_sides() {
        let viewport = Viewport::new([1000.0, 360.0], [960, 720], false);
        assert_eq!(viewport.area, Region { x: 260.0, y: 0.0, width: 480.0, height: 360.0 });
        assert_eq!(viewport.to_game([280.0, 40.0]), [40.0, 80.0]);
        assert_eq!(viewport.to_window([40.0, 80.0]), [280.0, 40.0]);
    }
}
