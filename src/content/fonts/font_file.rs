//! A TrueType or OpenType font. Glyphs are read as they are drawn, so a large font loads at once.

use std::sync::{Arc, Mutex, PoisonError};

use harfrust::{Direction, Script, ShapePlan};
use read_fonts::model::glyph::GlyphSourceOrder;
use read_fonts::model::glyph::outline::{DrawMemory, DrawOptions};
use read_fonts::model::{Blob, Font};
use read_fonts::types::{GlyphId, Tag};
use read_fonts::{FileRef, FontRef, TableProvider};
use rustc_hash::FxHashMap;

use super::outline::{Flatness, Flattener, Outline};
use crate::base::words::{count, grouped};

pub struct FontFile {
    pub(super) font: Font,
    pub(super) units_per_em: f32,
    flatness: Flatness,
    /// For a pixel font: the side of its pixels, in its units.
    pub pixel: Option<f32>,
    outlines: Mutex<Outlines>,
    plans: Mutex<Vec<Arc<ShapePlan>>>,
}

/// Those that have been drawn lately, with `None` for one that is damaged.
#[derive(Default)]
struct Outlines {
    by_glyph: FxHashMap<u16, Option<Arc<Outline>>>,
    edges: usize,
}

impl FontFile {
    /// Reads the font at `index` in a file. A variable font is set to `weight`.
    pub fn parse(bytes: Arc<Vec<u8>>, index: u32, weight: f32) -> Result<Self, String> {
        let has_colour = check_tables(&directory(&bytes, index)?)?;
        let mut font =
            Font::new(Blob::Shared(bytes), index).ok_or_else(|| damaged("it cannot be read"))?;
        if !font.axes().is_empty() {
            font = font.instance_builder().variations([("wght", weight)]).build();
        }
        if !font.charmap().has_unicode() {
            return Err("it has no map from Unicode characters to its glyphs".into());
        }
        let flatness = Flatness { area: f32::from(font.units_per_em()) / 100.0, parts: 2 };
        let mut file = Self::new(font, flatness);
        let sample = file.sample();
        // A colour font keeps its pictures apart, and has no outlines or empty ones.
        if has_colour && !sample.as_ref().is_ok_and(|it| 4 * it.inked.len() > it.glyphs) {
            return Err("it is a colour or bitmap font, and text is drawn from plain outlines; \
                        use a font of outlines, such as Noto Emoji for emoji"
                .into());
        }
        let inked = sample?.inked;
        let mut pixels = Vec::from_iter(inked.iter().flatten().copied());
        pixels.sort_by(f32::total_cmp);
        file.pixel = pixels.get(pixels.len() / 4).copied();
        file.pixel.take_if(|_| 4 * pixels.len() < 3 * inked.len());
        Ok(file)
    }

    pub(super) fn built_in(bytes: &'static [u8]) -> Self {
        let font = Font::new(bytes, 0).expect("a built-in font is valid");
        // The screenshots that games keep in their tests depend on these figures.
        let flatness = Flatness { area: 6.0 * (f32::from(font.units_per_em()) / 160.0), parts: 1 };
        Self::new(font, flatness)
    }

    fn new(font: Font, flatness: Flatness) -> Self {
        let (units_per_em, (outlines, plans)) = (font.units_per_em().into(), Default::default());
        Self { font, units_per_em, flatness, pixel: None, outlines, plans }
    }

    /// Reads the first glyphs, which are all that most fonts have.
    fn sample(&self) -> Result<Sample, String> {
        const MOST_GLYPHS: u32 = 512;
        let glyphs = self.font.num_glyphs().min(MOST_GLYPHS) as u16;
        let mut inked = Vec::new();
        for glyph in 0..glyphs {
            let outline = self.read_outline(glyph)?;
            // Glyph 0 is a box, even in a font whose letters are not.
            inked.extend((glyph > 0 && !outline.edges.is_empty()).then_some(outline.pixel));
        }
        Ok(Sample { glyphs: glyphs.into(), inked })
    }

    /// The pixels to one of the font's units, at a size of text.
    pub fn scale(&self, size: f32) -> f32 {
        size / self.units_per_em
    }

    pub(super) fn glyph(&self, character: char) -> u16 {
        self.font.charmap().map_unicode(character).map_or(0, |glyph| glyph.to_u32() as u16)
    }

    pub(super) fn advance(&self, glyph: u16) -> f32 {
        self.font.glyph_metrics().h_advance(GlyphId::from(glyph))
    }

    /// Gives nothing if the glyph is damaged.
    pub fn outline(&self, glyph: u16) -> Option<Arc<Outline>> {
        /// 8 MB, or some 3,000 Chinese characters.
        const MOST_EDGES: usize = 500_000;
        let mut known = self.outlines.lock().unwrap_or_else(PoisonError::into_inner);
        if known.edges > MOST_EDGES {
            *known = Outlines::default();
        }
        let Outlines { by_glyph, edges } = &mut *known;
        let read = || {
            let outline = self.read_outline(glyph).ok()?;
            *edges += outline.edges.len();
            Some(Arc::new(outline))
        };
        by_glyph.entry(glyph).or_insert_with(read).clone()
    }

    fn read_outline(&self, glyph: u16) -> Result<Outline, String> {
        let outlines = self.font.outline_glyphs_with(GlyphSourceOrder::BASE_OUTLINES);
        let mut flattener = Flattener::new(self.flatness);
        let drawn = outlines
            .get(glyph.into())
            .and_then(|it| it.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut flattener).ok());
        drawn.ok_or_else(|| damaged(&format!("glyph {glyph} cannot be read")))?;
        flattener.finish().ok_or_else(|| {
            let most = grouped(Outline::MOST_SIDES as u64);
            format!("the outline of glyph {glyph} has more than {most} sides")
        })
    }

    /// Making a plan takes far longer than shaping a line with it.
    pub(super) fn plan(&self, script: Script, direction: Direction) -> Arc<ShapePlan> {
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let fits =
            |it: &&Arc<ShapePlan>| (it.script(), it.direction()) == (Some(script), direction);
        plans.iter().find(fits).cloned().unwrap_or_else(|| {
            let plan = Arc::new(ShapePlan::new(&self.font, direction, Some(script), None, &[]));
            plans.push(Arc::clone(&plan));
            plan
        })
    }
}

struct Sample {
    glyphs: usize,
    /// For each glyph that draws something, its [`Outline::pixel`].
    inked: Vec<Option<f32>>,
}

fn damaged(cause: &str) -> String {
    format!("the font is damaged: {cause}")
}

fn directory(bytes: &[u8], index: u32) -> Result<FontRef<'_>, String> {
    if bytes.starts_with(b"wOF") {
        return Err("it is a WOFF web font; use the TTF or OTF file of the font, \
                    or convert it with a tool such as fontTools or FontForge"
            .into());
    }
    let fonts = match FileRef::new(bytes).map_err(|_| "it is not a TTF or OTF font")? {
        FileRef::Collection(collection) => collection.len(),
        FileRef::Font(_) => 1,
    };
    if index >= fonts {
        let fonts = count(fonts as usize, "font");
        return Err(format!("it holds {fonts}, and `index` counts from 0"));
    }
    FontRef::from_index(bytes, index).map_err(|_| damaged("it is cut short"))
}

/// The shaper passes over a table that it cannot read, which would give wrong text in silence.
/// Tells whether the font has glyphs that are pictures.
fn check_tables(font: &FontRef) -> Result<bool, String> {
    let records = font.table_directory().table_records();
    let end = |offset: u32, length: u32| u64::from(offset) + u64::from(length);
    if records.iter().any(|it| end(it.offset(), it.length()) > font.data().len() as u64) {
        return Err(damaged("it is cut short"));
    }
    let has = |tag: &[u8; 4]| records.iter().any(|it| it.tag() == Tag::new(tag) && it.length() > 0);
    let tables = [
        ("head", font.head().is_ok_and(|head| (16..=16_384).contains(&head.units_per_em()))),
        ("maxp", font.maxp().is_ok_and(|maxp| maxp.num_glyphs() > 0)),
        ("hhea", font.hhea().is_ok()),
        ("hmtx", font.hmtx().is_ok()),
        ("cmap", font.cmap().is_ok()),
        ("GSUB", !has(b"GSUB") || font.gsub().is_ok()),
        ("GPOS", !has(b"GPOS") || font.gpos().is_ok()),
    ];
    match tables.into_iter().find(|(_, is_sound)| !is_sound) {
        Some((name, _)) => Err(damaged(&format!("its `{name}` table cannot be read"))),
        None => Ok([b"COLR", b"CBDT", b"EBDT", b"sbix", b"SVG "].into_iter().any(has)),
    }
}
