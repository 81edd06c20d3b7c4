//! Where each value of a JSON text starts and ends. One pass finds them all, so that reading never
//! goes through a value again for each array or object that it is in.

use super::text::string_end;

/// A value or a key, by its position among all of them in the text.
#[derive(Clone, Copy)]
pub struct ValueId(u32);

struct Extent {
    start: u32,
    end: u32,
    /// The first value that is not inside this one.
    after: u32,
}

pub struct Extents<'a> {
    pub text: &'a str,
    all: Vec<Extent>,
}

impl<'a> Extents<'a> {
    pub const ROOT: ValueId = ValueId(0);

    /// `text` must be strict JSON with no syntax error.
    pub fn of(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut all: Vec<Extent> = Vec::with_capacity(bytes.len() / 12);
        let mut open = Vec::new();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            match byte {
                ..=b' ' | b',' | b':' => continue,
                b'}' | b']' => {
                    let after = all.len() as u32;
                    if let Some(closed) = open.pop().and_then(|id: usize| all.get_mut(id)) {
                        (closed.end, closed.after) = (at as u32, after);
                    }
                    continue;
                }
                b'{' | b'[' => open.push(all.len()),
                b'"' => at = string_end(bytes, start),
                _ => at += bytes[at..].iter().take_while(|&&byte| continues_word(byte)).count(),
            }
            all.push(Extent { start: start as u32, end: at as u32, after: all.len() as u32 + 1 });
        }
        Self { text, all }
    }

    /// The value as it is written.
    pub fn raw(&self, ValueId(id): ValueId) -> &'a str {
        let Extent { start, end, .. } = self.all[id as usize];
        &self.text[start as usize..end as usize]
    }

    /// How many values and keys there are, and bytes of expressions. Each takes up to a few hundred
    /// bytes while a game loads.
    pub fn weight(&self) -> usize {
        let objects =
            (0..self.all.len() as u32).map(ValueId).filter(|&id| self.raw(id).starts_with('{'));
        self.all.len() + objects.map(|object| self.expression_bytes(object)).sum::<usize>()
    }

    fn expression_bytes(&self, object: ValueId) -> usize {
        let is_alone = self.children(object).nth(2).is_none();
        let may_name_expression = |key: &str| match key.trim_matches('"') {
            // That is a saved picture, and no node, which would have a `type` too.
            "canvas" if is_alone => false,
            key => {
                super::EXPRESSION_KEYS.contains(&key) || (key.len() < 50 && key.contains("\\u00"))
            }
        };
        self.entries(object)
            .filter(|(key, value)| value.starts_with('"') && may_name_expression(key))
            .map(|(_, value)| value.len() - 2)
            .sum()
    }

    /// An object's keys and values, as they are written.
    pub fn entries(&self, object: ValueId) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut children = self.children(object).map(|id| self.raw(id));
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// The items of an array, or an object's keys and values by turns.
    pub fn children(&self, ValueId(id): ValueId) -> impl Iterator<Item = ValueId> {
        let (mut next, end) = (id + 1, self.all[id as usize].after);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(next)?;
            next = self.all[child as usize].after;
            Some(ValueId(child))
        })
    }
}

/// Whether a byte can be in a number, `true`, `false` or `null`.
fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_child_is_found_as_it_is_written() {
        let items = [r#""a\"]\\""#, "-1.5E+3", "[]", r#"{"é}": [null, {}]}"#, "true"];
        for separator in [",", " ,\r\n\t"] {
            let text = format!(" [{}]\n", items.join(separator));
            let extents = Extents::of(&text);
            assert_eq!(extents.raw(Extents::ROOT), text.trim());
            assert!(extents.children(Extents::ROOT).map(|id| extents.raw(id)).eq(items));
        }
    }
}
