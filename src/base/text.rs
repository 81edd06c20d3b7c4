//! Texts. A short one needs no allocation, and a long one finds any character in constant time.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};

use arrayvec::ArrayString;

use super::Shared;

#[derive(Clone)]
pub enum Text {
    Short(ArrayString<16>),
    Long(Shared<LongText>),
}

#[derive(Clone, Default)]
pub struct LongText {
    string: String,
    characters: usize,
    /// The byte offset of every `STRIDE`th character. It stays empty while the text is ASCII.
    offsets: Vec<u32>,
}

const STRIDE: usize = 32;

impl LongText {
    fn push_str(&mut self, more: &str) {
        let was_ascii = self.characters == self.string.len();
        if was_ascii && more.is_ascii() {
            self.characters += more.len();
        } else {
            if was_ascii {
                self.offsets.extend((0..self.characters as u32).step_by(STRIDE));
            }
            for (offset, _) in more.char_indices() {
                let is_marked = self.characters.is_multiple_of(STRIDE);
                self.offsets.extend(is_marked.then_some((self.string.len() + offset) as u32));
                self.characters += 1;
            }
        }
        self.string.push_str(more);
    }
}

impl Text {
    #[inline]
    pub fn characters(&self) -> usize {
        match self {
            Self::Short(text) => text.chars().count(),
            Self::Long(text) => text.characters,
        }
    }

    /// What is left from the character at `position` on.
    #[inline]
    pub fn characters_from(&self, position: usize) -> &str {
        let (near, further) = match self {
            Self::Long(text) if text.offsets.is_empty() => {
                return text.string.get(position..).unwrap_or_default();
            }
            Self::Long(text) => {
                let offset = text.offsets.get(position / STRIDE);
                (offset.map_or("", |&at| &text.string[at as usize..]), position % STRIDE)
            }
            Self::Short(text) => (&**text, position),
        };
        near.char_indices().nth(further).map_or("", |(at, _)| &near[at..])
    }

    /// The characters at these positions.
    pub fn slice(&self, positions: Range<usize>) -> &str {
        let rest = self.characters_from(positions.start);
        &rest[..rest.len() - self.characters_from(positions.end).len()]
    }

    /// The bytes that it has on the heap, if it has any and shares them.
    pub fn shared_bytes(&self) -> u64 {
        if matches!(self, Self::Long(text) if !text.is_unique()) { self.len() as u64 } else { 0 }
    }

    /// A text that is shared is copied first.
    #[inline]
    pub fn push_str(&mut self, more: &str) {
        match self {
            Self::Short(text) if more.len() <= text.remaining_capacity() => text.push_str(more),
            _ => self.push_long(more),
        }
    }

    fn push_long(&mut self, more: &str) {
        match self {
            Self::Short(text) => {
                let string = String::with_capacity(text.len() + more.len());
                let mut long = LongText { string, ..LongText::default() };
                [text, more].into_iter().for_each(|part| long.push_str(part));
                *self = Self::Long(Shared::new(long));
            }
            Self::Long(text) => Shared::make_mut(text).push_str(more),
        }
    }
}

impl Default for Text {
    #[inline]
    fn default() -> Self {
        Self::Short(ArrayString::new())
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Short(text) => text,
            Self::Long(text) => &text.string,
        }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        let mut text = Self::default();
        text.push_str(string);
        text
    }
}

impl From<char> for Text {
    #[inline]
    fn from(character: char) -> Self {
        let mut text = ArrayString::new();
        text.push(character);
        Self::Short(text)
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self::from(&*string)
    }
}

impl From<Cow<'_, str>> for Text {
    fn from(string: Cow<str>) -> Self {
        Self::from(&*string)
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn eq(&self, other: &Self) -> bool {
        /// A call of `memcmp` would cost more than comparing both ends, which cover up to twice `N` bytes.
        #[inline(always)]
        fn have_same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
            a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
        }
        let (Self::Short(a), Self::Short(b)) = (self, other) else { return **self == **other };
        let (a, b) = (a.as_bytes(), b.as_bytes());
        match a.len() {
            length if length != b.len() => false,
            8.. => have_same_ends::<8>(a, b),
            4.. => have_same_ends::<4>(a, b),
            2.. => have_same_ends::<2>(a, b),
            _ => a.first() == b.first(),
        }
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(out)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_equal_only_if_each_byte_is() {
        for length in 0..20 {
            let (plain, text) = ("a".repeat(length), |it: &str| Text::from(it));
            assert!(text(&plain) == text(&plain) && text(&plain) != text(&"a".repeat(length + 1)));
            for at in 0..length {
                assert_ne!(text(&plain), text(&format!("{}b{}", &plain[..at], &plain[at + 1..])));
            }
        }
    }

    #[test]
    fn characters_are_found_however_a_text_was_built() {
        let (mut text, mut plain) = (Text::default(), String::new());
        for piece in ["ab", &"x".repeat(70), "é", "", &"日本a".repeat(30), "z"] {
            text.push_str(piece);
            plain.push_str(piece);
            let count = plain.chars().count();
            assert_eq!(text.characters(), count);
            for at in 0..count + 40 {
                assert_eq!(text.characters_from(at), String::from_iter(plain.chars().skip(at)));
            }
        }
    }
}
