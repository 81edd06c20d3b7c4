//! Remembers the bounds of recent texts, which culling and hit-testing ask for in every frame.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Align, TextBlock};
use crate::base::Region;

/// The id of a block's font, its alignment, and the bits of its size and width.
type Style = (u64, Align, [u32; 2]);

struct Measured {
    /// A copy, so that a game's own text is neither kept alive nor counted as shared.
    text: Box<str>,
    style: Style,
    bounds: Region,
}

/// Two generations, by hash. When the newer is full the older is dropped, and with it whatever has
/// not been asked for since.
#[derive(Default)]
struct Recent {
    newer: FxHashMap<u64, Measured>,
    older: FxHashMap<u64, Measured>,
    newer_bytes: usize,
}

impl Recent {
    /// Room for some 20,000 labels.
    const GENERATION_BYTES: usize = 2 << 20;

    fn bounds(&mut self, block: &TextBlock, measure: impl FnOnce() -> Region) -> Region {
        let text = block.shown();
        let style = (block.font.id(), block.align, [block.size, block.width].map(f32::to_bits));
        let hash = FxBuildHasher.hash_one((text, style));
        let is_same = |known: &Measured| *known.text == *text && known.style == style;
        if let Some(known) = self.newer.get(&hash).filter(|known| is_same(known)) {
            return known.bounds;
        }
        let known = self.older.remove(&hash).filter(is_same);
        let known =
            known.unwrap_or_else(|| Measured { text: text.into(), style, bounds: measure() });
        if self.newer_bytes > Self::GENERATION_BYTES {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += size_of::<Measured>() + text.len();
        self.newer.entry(hash).insert_entry(known).get().bounds
    }
}

impl TextBlock {
    /// The bounds of its layout, which is not done again for a block that has been measured lately.
    pub fn bounds(&self) -> Region {
        thread_local!(static RECENT: RefCell<Recent> = RefCell::default());
        RECENT.with_borrow_mut(|recent| recent.bounds(self, || self.layout().bounds()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::fonts::Font;

    fn block(text: &str, size: f32) -> TextBlock {
        TextBlock { text: text.into(), font: Font::Pixel, size, align: Align::Left, width: 0.0 }
    }

    #[test]
    fn remembered_bounds_are_those_of_the_layout() {
        for block in [block("a", 8.0), block("a", 80.0), block("ab", 8.0), block("a", 8.0)] {
            assert_eq!(block.bounds(), block.layout().bounds());
        }
    }

    #[test]
    fn a_steady_text_is_measured_once_while_changing_ones_are_forgotten() {
        let (mut recent, mut times) = (Recent::default(), 0);
        let any = Region::around([0.0; 2], [1.0; 2]);
        for score in 0..10_000 {
            recent.bounds(&block(&format!("{score:1000}"), 8.0), || any);
            recent.bounds(&block("Score", 8.0), || {
                times += 1;
                any
            });
        }
        assert_eq!(times, 1);
        assert!(recent.newer.len() + recent.older.len() < 2 * Recent::GENERATION_BYTES / 1000);
    }
}
