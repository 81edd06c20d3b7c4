//! Where each key and value of a JSON text is written.

use std::ops::Range;

/// Deeper than this, serde_json would not read the text either.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Array,
    Object,
}

/// A value, with its key if it is in an object.
pub struct Item {
    pub name: String,
    /// The key in its quotes. In an array it is empty, and lies where the value starts.
    pub key: Range<usize>,
    pub value: Range<usize>,
    pub shape: Shape,
    pub items: Vec<Item>,
}

impl Item {
    /// Finds the parts of a text that is known to be strict JSON.
    pub fn read(strict: &str) -> Option<Self> {
        Reader { text: strict, at: 0 }.item(false, 0)
    }

    /// Of a repeated key the last counts, as it does in a `serde_json::Value`.
    pub fn index_of(&self, step: &str) -> Option<usize> {
        match self.shape {
            Shape::Array => step.parse().ok().filter(|&index| index < self.items.len()),
            _ => self.items.iter().rposition(|item| item.name == step),
        }
    }

    pub fn find(&self, at: &[&str]) -> Option<&Item> {
        at.iter().try_fold(self, |item, step| item.items.get(item.index_of(step)?))
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl Reader<'_> {
    fn item(&mut self, has_key: bool, depth: usize) -> Option<Item> {
        self.next_byte().filter(|_| depth <= MAX_DEPTH)?;
        let key = if has_key { self.scalar()? } else { self.at..self.at };
        let name = if has_key {
            serde_json::from_str(self.text.get(key.clone())?).ok()?
        } else {
            "".into()
        };
        let shape = match self.next_byte()? {
            b'{' => Shape::Object,
            b'[' => Shape::Array,
            _ => {
                let value = self.scalar()?;
                return Some(Item { name, key, value, shape: Shape::Scalar, items: Vec::new() });
            }
        };
        let (start, mut items) = (self.at, Vec::new());
        self.at += 1;
        while !matches!(self.next_byte()?, b'}' | b']') {
            items.push(self.item(shape == Shape::Object, depth + 1)?);
        }
        self.at += 1;
        Some(Item { name, key, value: start..self.at, shape, items })
    }

    /// Moves on to the next key, value or bracket.
    fn next_byte(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' | b',' | b':' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn scalar(&mut self) -> Option<Range<usize>> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        self.at += 1;
        if bytes.get(start) == Some(&b'"') {
            while *bytes.get(self.at)? != b'"' {
                self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
            }
            self.at += 1;
        } else {
            while !b" \t\r\n,]}".contains(bytes.get(self.at)?) {
                self.at += 1;
            }
        }
        Some(start..self.at)
    }
}
