//! Keeps pictures and rasterised text on the graphics card for as long as they are drawn.

use std::sync::{Arc, Weak};

use macroquad::math::vec2;
use macroquad::texture::Texture2D;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Patch};
use super::card::texture;
use crate::base::{Picture, Region, Text};
use crate::content::fonts::{Align, TextBlock};
use crate::game::render::{letter, lettered_part};

/// A picture's address, which its entry keeps from being reused, and whether it is sharp. A canvas that is drawn
/// on gets a new address, so only one that has changed is uploaded again.
type PictureKey = (usize, bool);
/// All that decides a text's pixels: the block, the bits of its lengths, the part that is rasterised, and
/// whether it is sharp.
type TextKey = (Text, u64, Align, [u32; 3], [i32; 4], bool);

#[derive(Default)]
pub struct Textures {
    pictures: Cache<PictureKey, (Texture2D, Weak<Picture>)>,
    /// The picture that was last asked for in this frame, which spares a run of sprites the look-up.
    last_picture: Option<(PictureKey, Texture2D)>,
    texts: Cache<TextKey, Option<(Patch, Region)>>,
    /// For smooth texts, and for sharp ones.
    atlases: [Atlas; 2],
    /// Their open pages when texts were last gathered.
    gathered_at: [u64; 2],
}

impl Textures {
    #[inline]
    pub fn picture(&mut self, picture: &Arc<Picture>, is_sharp: bool) -> &Texture2D {
        let key = (Arc::as_ptr(picture).addr(), is_sharp);
        self.last_picture.take_if(|(last, _)| *last != key);
        let upload = || (texture(picture.size(), &picture.rgba, is_sharp), Arc::downgrade(picture));
        let look_up = || (key, self.pictures.get(key, upload).0.clone());
        &self.last_picture.get_or_insert_with(look_up).1
    }

    /// The letters that lie in `visible`, and where they are. Both are in pixels from the block's middle.
    pub fn text(
        &mut self,
        block: &TextBlock,
        scale: f32,
        visible: Region,
        is_sharp: bool,
    ) -> Option<&(Patch, Region)> {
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
            let patch = self.atlases[usize::from(is_sharp)].add(size, rgba, is_sharp);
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
        let full_page = |&(.., is_sharp): &TextKey, text: &Option<(Patch, Region)>| {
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

/// A texture with sharp pixels that holds `picture`: the old one, if that has its size.
pub fn refill(old: Option<Texture2D>, picture: &Picture) -> Texture2D {
    let Picture { width, height, ref rgba, .. } = *picture;
    if let Some(old) = old.filter(|old| old.size() == vec2(width as f32, height as f32)) {
        old.update_from_bytes(width, height, rgba);
        return old;
    }
    texture([width, height], rgba, true)
}
