//! Measures, cuts and wraps the words of a picture.

use std::sync::LazyLock;

use crate::content::fonts::Font;

/// How a piece of text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub size: f32,
    pub is_bold: bool,
    /// From one line to the next.
    pub line_height: f32,
}

impl Style {
    pub const HEADING: Style = Style { size: 24.0, is_bold: true, line_height: 34.0 };
    pub const PROSE: Style = Style { size: 14.0, is_bold: false, line_height: 20.0 };
    pub const TITLE: Style = Style { size: 14.0, is_bold: true, line_height: 18.0 };
    pub const PLAIN: Style = Style { size: 13.0, is_bold: false, line_height: 16.0 };
    pub const SMALL: Style = Style { size: 12.0, is_bold: false, line_height: 15.0 };
    pub const CAPTION: Style = Style { size: 11.0, is_bold: false, line_height: 14.0 };

    pub fn width(self, text: &str) -> f32 {
        width(text, self.size, self.is_bold)
    }

    pub fn widest(self, lines: &[String]) -> f32 {
        lines.iter().map(|line| self.width(line.trim_end())).fold(0.0, f32::max)
    }

    /// One line, with an ellipsis in place of what does not fit.
    pub fn cut(self, text: &str, room: f32) -> String {
        let end = self.fitting(text, room);
        if end == text.len() {
            return blanked(text);
        }
        blanked(&text[..self.fitting(text, room - self.width("…"))]) + "…"
    }

    /// At least one line. Each keeps the space that it was broken at, so together they are the text.
    pub fn wrap(self, text: &str, room: f32, most_lines: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), text);
        while lines.len() + 1 < most_lines {
            let end = self.line_end(rest, room);
            if end == rest.len() {
                break;
            }
            lines.push(blanked(&rest[..end]));
            rest = &rest[end..];
        }
        lines.push(self.cut(rest.trim_end(), room));
        lines
    }

    fn line_end(self, text: &str, room: f32) -> usize {
        let end = self.fitting(text, room).max(text.ceil_char_boundary(1));
        let fits = &text[..end];
        if let Some(newline) = fits.find('\n') {
            return newline + 1;
        }
        if end == text.len() {
            return end;
        }
        if text[end..].starts_with([' ', '\n']) {
            return end + 1;
        }
        let joint = fits.rfind([' ', '.', ',', '(', '[', '/', '_']).filter(|&joint| joint > 1);
        // A name such as `swapsBeforePass` breaks before a capital.
        let hump = || {
            let mut pairs = text.as_bytes()[..=end].windows(2);
            pairs.rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        };
        outermost_late_space(fits).or(joint).or_else(hump).map_or(end, |last| last + 1)
    }

    /// How many bytes of `text` fit in `room`.
    fn fitting(self, text: &str, room: f32) -> usize {
        // Sums round differently, and text must fit in the room that was measured for it.
        let mut left = room + 0.1;
        let overflow = text.char_indices().find(|&(_, character)| {
            left -= advance(character, self.is_bold) * self.size;
            left < 0.0
        });
        overflow.map_or(text.len(), |(offset, _)| offset)
    }
}

pub fn font(is_bold: bool) -> Font {
    if is_bold { Font::SansBold } else { Font::Sans }
}

pub fn width(text: &str, size: f32, is_bold: bool) -> f32 {
    text.chars().map(|character| advance(character, is_bold)).sum::<f32>() * size
}

/// The last of the spaces in the fewest brackets, which keeps a call on one line if it can be.
/// One near the start would leave a line of little but `=`.
fn outermost_late_space(line: &str) -> Option<usize> {
    let (mut depth, mut best) = (0, None);
    for (offset, byte) in line.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            b' ' if 5 * offset > 2 * line.len() && best.is_none_or(|(least, _)| depth <= least) => {
                best = Some((depth, offset));
            }
            _ => {}
        }
    }
    best.map(|(_, offset)| offset)
}

fn blanked(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A character's width at size 1.
fn advance(character: char, is_bold: bool) -> f32 {
    static ASCII: LazyLock<[[f32; 128]; 2]> = LazyLock::new(|| {
        [false, true]
            .map(|is_bold| std::array::from_fn(|code| look_up(code as u8 as char, is_bold)))
    });
    let known = ASCII[usize::from(is_bold)].get(character as usize);
    known.copied().unwrap_or_else(|| look_up(character, is_bold))
}

fn look_up(character: char, is_bold: bool) -> f32 {
    let shown = if character.is_control() { ' ' } else { character };
    match font(is_bold).faces()[0].look_up(shown, 1.0) {
        // Another font may stand in for what ours lacks, and its letters may be square.
        (0, width) => width.max(1.0),
        (_, width) => width.max(0.1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_fit_and_add_up_to_the_text() {
        let text = "= self.computerSortData.swapsBeforePass + cell_is(vec(-2, -1), 'Ä日本') * 2";
        for room in [30.0, 90.0, 150.0, 900.0] {
            let lines = Style::PLAIN.wrap(text, room, 100);
            assert_eq!(lines.concat(), text);
            assert!(Style::PLAIN.widest(&lines) <= room + 0.2, "{lines:?}");
        }
    }

    #[test]
    fn only_what_passes_the_last_line_is_cut() {
        assert_eq!(Style::PLAIN.wrap("one\ntwo", 200.0, 3), ["one ", "two"]);
        assert_eq!(Style::PLAIN.wrap("", 200.0, 3), [""]);
        let lines = Style::PLAIN.wrap(&"word ".repeat(1000), 100.0, 3);
        assert!(lines.len() == 3 && lines[2].ends_with('…'), "{lines:?}");
    }
}
