//! Keeps pictures and rasterised text on the graphics card for as long as they are drawn.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Patch};
use super::card::Card;
use crate::base::{Picture, Region, Text};
use crate::content::fonts::{Align, TextBlock};
use crate::game::render::{letter, lettered_part};

/// A picture's address, which its entry keeps from being reused, and whether it is sharp. A canvas that is drawn
/// on gets a new address, so only one that has changed is uploaded again.
type PictureKey = (usize, bool);
/// All that decides a text's pixels: the block, the bits of its lengths, the part that is rasterised, and
/// whether it is sharp.
type TextKey = (Text, u64, Align, [u32; 3], [i32; 4], bool);

/// A text's letters and where they lie, unless it has none.
type Lettered<Texture> = Option<(Patch<Texture>, Region)>;

pub struct Textures<C: Card> {
    pictures: Cache<PictureKey, (C::Texture, Weak<Picture>)>,
    /// The picture that was last asked for in this frame, which spares a run of sprites the look-up.
    last_picture: Option<(PictureKey, C::Texture)>,
    texts: Cache<TextKey, Lettered<C::Texture>>,
    /// For smooth texts, and for sharp ones.
    atlases: [Atlas<C>; 2],
    /// Their open pages when texts were last gathered.
    gathered_at: [u64; 2],
    /// The grid of the drawing, which is written over in each frame, with its size.
    pub cells: Option<(C::Texture, [u32; 2])>,
}

impl<C: Card> Textures<C> {
    pub fn new() -> Self {
        let (pictures, last_picture, texts, gathered_at, cells) = Default::default();
        Self {
            pictures,
            last_picture,
            texts,
            atlases: [Atlas::new(), Atlas::new()],
            gathered_at,
            cells,
        }
    }

    pub fn set_cells(&mut self, card: &C, picture: Option<&Picture>) {
        let old = self.cells.take();
        self.cells = picture.map(|picture| match old {
            Some((texture, size))
                if size == picture.size() && size[0].max(size[1]) <= card.largest_texture() =>
            {
                C::update(&texture, [0; 2], size, picture.rgba.to_vec());
                (texture, size)
            }
            _ => (card.texture(picture.size(), &picture.rgba, true), picture.size()),
        });
    }

    #[inline]
    pub fn picture(&mut self, card: &C, picture: &Arc<Picture>, is_sharp: bool) -> &C::Texture {
        let key = (Arc::as_ptr(picture).addr(), is_sharp);
        self.last_picture.take_if(|(last, _)| *last != key);
        let upload =
            || (card.texture(picture.size(), &picture.rgba, is_sharp), Arc::downgrade(picture));
        let look_up = || (key, self.pictures.get(key, upload).0.clone());
        &self.last_picture.get_or_insert_with(look_up).1
    }

    /// The letters that lie in `visible`, and where they are. Both are in pixels from the block's middle.
    pub fn text(
        &mut self,
        card: &C,
        block: &TextBlock,
        scale: f32,
        visible: Region,
        is_sharp: bool,
    ) -> Option<&(Patch<C::Texture>, Region)> {
        let part = lettered_part(block, scale, visible)?;
        let lengths = [block.size, block.width, scale].map(f32::to_bits);
        let key = (Text::clone(&block.text), block.font.id(), block.align, lengths, part, is_sharp);
        let upload = || {
            let lettering = letter(block, scale, visible)?;
            let rgba: Vec<u8> =
                lettering.coverage.iter().flat_map(|&coverage| [255, 255, 255, coverage]).collect();
            let ([x, y], size) =
                (lettering.corner.map(f64::from), lettering.size.map(|side| side as u32));
            let [width, height] = size.map(f64::from);
            let patch = self.atlases[usize::from(is_sharp)].add(card, size, rgba, is_sharp);
            Some((patch, Region { x, y, width, height }))
        };
        self.texts.get(key, upload).as_ref()
    }

    pub fn end_frame(&mut self) {
        self.last_picture = None;
        self.pictures.entries.retain(|_, ((_, picture), _)| picture.strong_count() > 0);
        self.pictures.age(600);
        self.texts.age(2);
        let open = self.atlases.each_ref().map(|atlas| atlas.page);
        if std::mem::replace(&mut self.gathered_at, open) != open {
            self.gather_texts(open);
        }
    }

    /// Forgets the texts that keep a nearly empty page alive, so that they are rasterised again on an open one.
    fn gather_texts(&mut self, open: [u64; 2]) {
        let full_page = |&(.., is_sharp): &TextKey, text: &Lettered<C::Texture>| {
            let (patch, _) = text.as_ref()?;
            let page = patch.page.filter(|page| *page != open[usize::from(is_sharp)])?;
            Some(((page, is_sharp), patch.share()))
        };
        let mut used = FxHashMap::<_, f32>::default();
        for (key, (text, _)) in &self.texts.entries {
            full_page(key, text)
                .into_iter()
                .for_each(|(page, share)| *used.entry(page).or_default() += share);
        }
        self.texts.entries.retain(|key, (text, _)| {
            full_page(key, text).is_none_or(|(page, _)| used[&page] > 0.1)
        });
    }
}

/// Keeps what has been drawn lately.
struct Cache<K, V> {
    /// Each with the frames since it was last used.
    entries: FxHashMap<K, (V, u32)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<K: std::hash::Hash + Eq, V> Cache<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let (value, idle) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *idle = 0;
        value
    }

    fn age(&mut self, most_idle: u32) {
        self.entries.retain(|_, (_, idle)| std::mem::replace(idle, *idle + 1) < most_idle);
    }
}
