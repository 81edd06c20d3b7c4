//! The part of `game.json` that names fonts. The doc comments here are the help that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{FONT_FILES, Spanned};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FontEntry {
    /// A TTF, OTF or TTC file inside the game's folder, or a built-in font.
    #[schemars(extend("x-files" = FONT_FILES))]
    pub file: Spanned<String>,
    /// The fonts that are tried in turn for what this one lacks: keys of `fonts`, or built-in fonts.
    #[serde(default)]
    #[schemars(extend("x-names" = "font"))]
    pub fallback: Vec<Spanned<String>>,
    /// Which of the fonts in a TTC file, from 0; the first if left out.
    #[schemars(extend("default" = 0))]
    pub index: Option<u64>,
    /// For a variable font: its weight, from 1 to 1000; 400 if left out.
    #[schemars(extend("examples" = [400]))]
    pub weight: Option<Spanned<u64>>,
    /// From one line to the next, as a multiple of `text_size`; 1.4 if left out.
    #[schemars(extend("default" = 1.4))]
    pub line_height: Option<Spanned<f64>>,
    /// Whether the built-in dialogs use this font.
    pub dialogs: Option<Spanned<bool>>,
    /// With `dialogs`: their `text_size`, which suits the screen if this is left out.
    pub dialog_size: Option<Spanned<f64>>,
}

impl FontEntry {
    pub fn is_for_dialogs(&self) -> bool {
        self.dialogs.as_ref().is_some_and(|it| it.value)
    }
}
