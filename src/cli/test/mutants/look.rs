//! Tells that a screenshot would be the same as an earlier one, without the cost of drawing it.

use std::sync::Arc;

use crate::base::Picture;
use crate::world::{Drawing, Figure};

/// All that a screenshot is drawn from.
pub struct Look {
    /// Everything but pixels.
    figures: String,
    pictures: Vec<Arc<Picture>>,
    cells: Option<Vec<u8>>,
}

impl Look {
    pub fn of(drawing: Drawing) -> Self {
        // To share a canvas would change the work that the game counts when it next paints on it.
        let kept = |picture: &Arc<Picture>| match picture.is_canvas {
            true => Arc::new(Picture::clone(picture)),
            false => Arc::clone(picture),
        };
        let (figures, pictures) = (format!("{drawing:?}"), pictures(&drawing).map(kept).collect());
        Self { figures, pictures, cells: drawing.cells.map(|cells| cells.rgba) }
    }

    pub fn is_that_of(&self, drawing: &Drawing) -> bool {
        let is_same =
            |(old, new): (_, &Arc<Picture>)| Arc::ptr_eq(old, new) || old.rgba == new.rgba;
        self.figures == format!("{drawing:?}")
            && self.pictures.iter().zip(pictures(drawing)).all(is_same)
            && self.cells.as_ref() == drawing.cells.as_ref().map(|cells| &cells.rgba)
    }
}

fn pictures<'a>(drawing: &Drawing<'a>) -> impl Iterator<Item = &'a Arc<Picture>> {
    drawing.figures.iter().filter_map(|figure| match *figure {
        Figure::Sprite { picture, .. } => Some(picture),
        _ => None,
    })
}
