//! The text that an object shows, ready to be laid out.

use super::{Catalog, Transform, no_such};
use crate::base::Outcome;
use crate::content::fonts::{Font, TextBlock};

impl Catalog {
    pub fn font(&self, name: &str) -> Outcome<Font> {
        self.fonts.get(name).cloned().ok_or_else(|| no_such("font", name, self.fonts.names()))
    }
}

impl Transform {
    pub(super) const LARGEST_TEXT: f64 = 512.0;

    pub fn text_block(&self) -> Option<TextBlock> {
        let size = (self.text_size * self.even_scale()).min(Self::LARGEST_TEXT) as f32;
        (size > 0.0 && !self.text.is_empty()).then(|| TextBlock {
            text: self.text.clone(),
            font: self.font.clone(),
            size,
            align: self.align,
            width: self.area().width as f32,
        })
    }
}
