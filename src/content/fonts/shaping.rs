//! Turns characters into glyphs: it splits a paragraph into runs of one direction and script, and gives
//! each cluster to the first face that has all of it.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use harfrust::unicode::{compose, script};
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use unicode_bidi::data_source::BidiDataSource;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_linebreak::{BreakClass, break_property};

use super::{Face, Font, FontFile, TextBlock};

const MOST_GLYPHS_A_CHARACTER: usize = 32;

/// Lengths are in game pixels.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// Which of the font's faces has it.
    pub face: u8,
    /// 0 stands for a character that the face lacks.
    pub id: u16,
    /// Where its cluster starts in the paragraph. A cluster is never split, as a letter from its accents.
    pub cluster: usize,
    level: Level,
    /// Moves the pen before it, unless it starts a line.
    pub kerning: f32,
    pub advance: f64,
    /// From the pen, rightward and upward.
    pub offset: [f32; 2],
}

impl Glyph {
    /// Puts a line's glyphs in the order that they are seen.
    pub fn left_to_right(glyphs: Vec<Glyph>) -> Vec<Glyph> {
        if glyphs.iter().all(|glyph| glyph.level.is_ltr()) {
            return glyphs;
        }
        let levels = Vec::from_iter(glyphs.iter().map(|glyph| glyph.level));
        ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|at| glyphs[at]).collect()
    }
}

pub struct Paragraph<'a> {
    text: &'a str,
    faces: &'a [Face],
    size: f32,
    runs: Vec<Run>,
    /// Whether a face's rules have run away. That takes long, so the rest is left unshaped.
    has_failed: Cell<bool>,
}

#[derive(Clone)]
struct Run {
    range: Range<usize>,
    level: Level,
    script: Script,
}

impl<'a> Paragraph<'a> {
    pub fn new(text: &'a str, font: &'a Font, size: f32) -> Self {
        let whole = Run { range: 0..text.len(), level: Level::ltr(), script: Script::LATIN };
        // The built-in fonts have no script that is shaped, or read from the right.
        let runs = if font.is_built_in() { vec![whole] } else { runs(text) };
        Self { text, faces: font.faces(), size, runs, has_failed: Cell::new(false) }
    }

    /// The glyphs of a part that is a line by itself, in the order of the text.
    pub fn shape(&self, line: Range<usize>) -> Vec<Glyph> {
        let (glyphs, buffer) = (Vec::with_capacity(line.len()), Buffer::new());
        let runs = &self.runs[self.runs.partition_point(|run| run.range.end <= line.start)..];
        let mut shaper = Shaper { paragraph: self, line: line.clone(), glyphs, buffer };
        for run in runs.iter().take_while(|run| run.range.start < line.end) {
            let range = run.range.start.max(line.start)..run.range.end.min(line.end);
            shaper.add_with_fallbacks(&Run { range, ..*run }, 0);
        }
        shaper.glyphs
    }
}

/// Digits, spaces and punctuation take the script before them or, at the start, the first one.
fn runs(text: &str) -> Vec<Run> {
    let own_script = |character: char| match script(character.into()) {
        Script::COMMON | Script::INHERITED | Script::UNKNOWN => None,
        Script::KATAKANA => Some(Script::HIRAGANA),
        script => Some(script),
    };
    let bidi = (!text.is_ascii())
        .then(|| ParagraphBidiInfo::new_with_data_source(&AsShown, text, None).levels);
    let mut script = text.chars().find_map(own_script).unwrap_or(Script::LATIN);
    let mut runs = Vec::<Run>::new();
    for (at, character) in text.char_indices() {
        let level = bidi.as_ref().map_or(Level::ltr(), |levels| levels[at]);
        let end = at + character.len_utf8();
        script = own_script(character).unwrap_or(script);
        match runs.last_mut() {
            Some(run) if (run.level, run.script) == (level, script) => run.range.end = end,
            _ => runs.push(Run { range: at..end, level, script }),
        }
    }
    runs
}

fn shown(character: char) -> char {
    if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
        ' '
    } else {
        character
    }
}

/// Gives control characters the class of the spaces that they are shown as.
struct AsShown;

impl BidiDataSource for AsShown {
    fn bidi_class(&self, character: char) -> BidiClass {
        bidi_class(shown(character))
    }
}

/// Joiners, marks of direction and variation selectors.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{34F}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E0FFF}')
}

/// Brackets face the other way in text that is read from the right. These are those of the built-in fonts.
fn mirrored(character: char) -> char {
    const PAIRS: [char; 12] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»', '≤', '≥'];
    PAIRS.iter().position(|&it| it == character).map_or(character, |at| PAIRS[at ^ 1])
}

struct Shaper<'a> {
    paragraph: &'a Paragraph<'a>,
    line: Range<usize>,
    glyphs: Vec<Glyph>,
    buffer: Buffer,
}

impl Shaper<'_> {
    /// What no face has is left to the first, which shows a box.
    fn add_with_fallbacks(&mut self, run: &Run, face: usize) {
        let (faces, first) = (self.paragraph.faces.len(), self.glyphs.len());
        self.add(run, face % faces);
        if faces == 1 || face == faces || self.glyphs[first..].iter().all(|it| it.id != 0) {
            return;
        }
        let (tried, mut lacking) = (self.glyphs.split_off(first), None);
        for cluster in tried.chunk_by(|a, b| a.cluster == b.cluster) {
            if cluster.iter().any(|glyph| glyph.id == 0) {
                lacking.get_or_insert(cluster[0].cluster);
                continue;
            }
            if let Some(start) = lacking.take() {
                self.add_with_fallbacks(
                    &Run { range: start..cluster[0].cluster, ..*run },
                    face + 1,
                );
            }
            self.glyphs.extend(cluster);
        }
        if let Some(start) = lacking {
            self.add_with_fallbacks(&Run { range: start..run.range.end, ..*run }, face + 1);
        }
    }

    fn add(&mut self, run: &Run, face: usize) {
        match &self.paragraph.faces[face] {
            Face::File(file)
                if !self.paragraph.has_failed.get() && self.add_shaped(run, face as u8, file) => {}
            _ => self.add_unshaped(run, face as u8),
        }
    }

    /// Gives false if the font's rules fail, or multiply the glyphs as only damaged ones do.
    fn add_shaped(&mut self, run: &Run, face: u8, file: &FontFile) -> bool {
        let (Paragraph { text, size, .. }, buffer) = (self.paragraph, &mut self.buffer);
        let Run { range: Range { start, end }, level, script } = *run;
        let direction =
            if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.clear();
        for (at, character) in text[start..end].char_indices() {
            buffer.push(shown(character).into(), (start + at) as u32);
        }
        buffer.set_pre_context(&text[self.line.start..start]);
        buffer.set_post_context(&text[end..self.line.end]);
        buffer.set_direction(direction);
        buffer.set_script(Some(script));
        let (plan, most) = (file.plan(script, direction), MOST_GLYPHS_A_CHARACTER * buffer.len());
        let options = ShapeOptions::new().plan(Some(&plan));
        let outcome = harfrust::shape(&ShaperFont::new(&file.font), buffer, options);
        if level.is_rtl() {
            buffer.reverse();
        }
        let is_sound = outcome.is_ok()
            && buffer.allocation_successful()
            && buffer.len() <= most
            && buffer.glyph_infos().is_sorted_by_key(|info| info.cluster);
        let scaled =
            |units: i32| f64::from(units) * f64::from(*size) / f64::from(file.units_per_em);
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        self.glyphs.extend(shaped.filter(|_| is_sound).map(|(info, position)| Glyph {
            face,
            id: info.glyph_id as u16,
            cluster: info.cluster as usize,
            level,
            kerning: 0.0,
            advance: scaled(position.x_advance),
            offset: [position.x_offset, position.y_offset].map(|units| scaled(units) as f32),
        }));
        self.paragraph.has_failed.set(!is_sound);
        is_sound
    }

    /// A glyph for each character, after a letter and its accents have been composed into one.
    fn add_unshaped(&mut self, run: &Run, face: u8) {
        let Paragraph { text, faces, size, .. } = *self.paragraph;
        let (source, level) = (&faces[usize::from(face)], run.level);
        let is_mark = |character: char| {
            character >= '\u{300}' && break_property(character.into()) == BreakClass::CombiningMark
        };
        let visible = text[run.range.clone()].char_indices().filter(|it| !is_invisible(it.1));
        let (mut characters, mut last) = (visible.peekable(), None::<(u16, usize)>);
        while let Some((at, mut character)) = characters.next() {
            while let Some(&(_, mark)) = characters.peek().filter(|(_, next)| is_mark(*next))
                && let Some(both) = compose(character.into(), mark.into()).and_then(char::from_u32)
                && source.has(both)
            {
                character = both;
                characters.next();
            }
            let character = if level.is_rtl() { mirrored(character) } else { character };
            let (id, advance) = match source.look_up(shown(character), size) {
                (0, _) if character.is_whitespace() => source.look_up(' ', size),
                found => found,
            };
            let kerning = match (source, last) {
                (Face::Sans(sans), Some((before, _))) => sans.kerning([before, id], size),
                _ => 0.0,
            };
            let advance = advance.into();
            let cluster =
                last.filter(|_| is_mark(character)).map_or(run.range.start + at, |it| it.1);
            self.glyphs.push(Glyph {
                face,
                id,
                cluster,
                level,
                kerning,
                advance,
                offset: [0.0; 2],
            });
            last = Some((id, cluster));
        }
    }
}

impl Face {
    /// Refuses a font whose rules fail on its own first characters.
    pub fn shaped(file: FontFile) -> Result<Self, String> {
        let characters = file.font.charmap().unicodes().filter_map(|it| char::from_u32(it.0));
        let text = String::from_iter(characters.filter(|it| !it.is_whitespace()).take(128));
        let face = Face::File(Arc::new(file));
        let font = Font::own("", vec![face.clone()], None);
        let paragraph = Paragraph::new(&text, &font, 1.0);
        paragraph.shape(0..text.len());
        if paragraph.has_failed.get() {
            return Err(format!(
                "the font is damaged: its rules never end, or make more than {MOST_GLYPHS_A_CHARACTER} glyphs of a character"
            ));
        }
        Ok(face)
    }
}

impl Font {
    /// The characters of a text that it draws as boxes, in order and each once.
    pub fn missing(&self, text: &str) -> Vec<char> {
        let has = |character: char| self.faces().iter().any(|face| face.has(character));
        let mut missing = indexmap::IndexSet::<char, rustc_hash::FxBuildHasher>::default();
        let text = &text[..text.floor_char_boundary(TextBlock::MOST_SHOWN)];
        // Shaping is slower, and can only find ways to draw more.
        for line in text.lines().filter(|line| !line.chars().all(has)) {
            let glyphs = Paragraph::new(line, self, 1.0).shape(0..line.len());
            for glyph in glyphs.iter().filter(|it| it.id == 0) {
                let next = glyphs.get(glyphs.partition_point(|it| it.cluster <= glyph.cluster));
                let cluster = &line[glyph.cluster..next.map_or(line.len(), |it| it.cluster)];
                let blamed = cluster.chars().find(|&it| !has(it) && !is_invisible(it));
                missing.extend(blamed.or(cluster.chars().next()));
            }
        }
        missing.into_iter().collect()
    }
}
