//! Colours.

use std::fmt;

/// Red, green, blue and straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];
    pub const CLEAR: Color = Color([0; 4]);
    pub const BLACK: Color = Color([0, 0, 0, 255]);
    pub const WHITE: Color = Color([255; 4]);

    /// Reads `#RGB`, `#RGBA`, `#RRGGBB` or `#RRGGBBAA`.
    pub fn parse(written: &str) -> Option<Color> {
        let digits = written.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16));
        let digits: Vec<u32> = digits.take(9).collect::<Option<_>>()?;
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut color = Color::BLACK;
        for (channel, digits) in color.0.iter_mut().zip(digits.chunks(width)) {
            *channel = (digits[0] * 16 + digits[width - 1]) as u8;
        }
        Some(color)
    }

    /// The colour `amount` of the way to `other`.
    pub fn mix(self, other: Color, amount: f64) -> Color {
        Color(std::array::from_fn(|channel| {
            let (from, to) = (f64::from(self.0[channel]), f64::from(other.0[channel]));
            (from + (to - from) * amount + 0.5) as u8
        }))
    }

    /// The colour with its HSL hue turned on by `share` of the wheel.
    pub fn hue_turned(self, share: f64) -> Color {
        let [red, green, blue, _] = self.0.map(f64::from);
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let chroma = most - least;
        let sixths = match most {
            _ if chroma == 0.0 => return self,
            _ if most == red => (green - blue) / chroma,
            _ if most == green => (blue - red) / chroma + 2.0,
            _ => (red - green) / chroma + 4.0,
        };
        let [red, green, blue] = [5.0, 3.0, 1.0].map(|start: f64| {
            let along = (start + sixths + 6.0 * share).rem_euclid(6.0);
            (most - chroma * along.min(4.0 - along).clamp(0.0, 1.0) + 0.5) as u8
        });
        Color([red, green, blue, self.0[3]])
    }

    /// This colour laid on another, which shows through as far as this one is clear.
    pub fn over(self, under: Color) -> Color {
        let top = u32::from(self.0[3]) * 255;
        let rest = u32::from(under.0[3]) * u32::from(255 - self.0[3]);
        match self.0[3] {
            0 => under,
            255 => self,
            _ => Color(std::array::from_fn(|channel| match channel {
                3 => (top + rest + 127) / 255,
                _ => {
                    (u32::from(self.0[channel]) * top
                        + u32::from(under.0[channel]) * rest
                        + (top + rest) / 2)
                        / (top + rest)
                }
            } as u8)),
        }
    }

    pub fn tinted(self, tint: Color) -> Color {
        Color(std::array::from_fn(|channel| {
            ((u32::from(self.0[channel]) * u32::from(tint.0[channel]) + 127) / 255) as u8
        }))
    }

    pub fn faded(mut self, opacity: f64) -> Color {
        self.0[3] = (f64::from(self.0[3]) * opacity.min(1.0) + 0.5) as u8;
        self
    }

    pub fn is_clear(self) -> bool {
        self.0[3] == 0
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(out, "#{red:02X}{green:02X}{blue:02X}")?;
        if alpha < 255 { write!(out, "{alpha:02X}") } else { Ok(()) }
    }
}
