//! The fonts built into the runtime.

use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Sans,
    SansBold,
}

impl Font {
    pub const ALL: [Font; 2] = [Font::Sans, Font::SansBold];
    pub const NAMES: [&str; 2] = ["builtin:fonts/sans.otf", "builtin:fonts/sans-bold.otf"];

    pub fn bytes(self) -> &'static [u8] {
        match self {
            Font::Sans => include_bytes!("../../assets/fonts/sans.otf"),
            Font::SansBold => include_bytes!("../../assets/fonts/sans-bold.otf"),
        }
    }

    pub fn face(self) -> &'static fontdue::Font {
        static FACES: [OnceLock<fontdue::Font>; 2] = [OnceLock::new(), OnceLock::new()];
        FACES[self as usize].get_or_init(|| {
            // Curves are flattened for this size, so it is the largest that looks perfectly round.
            let settings = fontdue::FontSettings { scale: 160.0, ..Default::default() };
            fontdue::Font::from_bytes(self.bytes(), settings).expect("a built-in font is valid")
        })
    }
}
