//! The text of one JSON file while it is edited. A place in it is a list of keys from the top, in
//! which a number is the index of an array's item.

mod lists;
mod splices;
mod standard;

use serde_json::{Value, json};

pub use standard::with_whole_numbers;

use crate::base::FileId;
use crate::base::words::{quoted, spliced};
use crate::content::format::json::{Item, Json, Spanned, parse_json, parse_value};
use crate::tools::merge::patched;
use splices::{NewEntry, Splice, Style, indentation};
use standard::on_one_line;

pub const TOO_DEEP: &str = "That value is too large, or nested too deeply, to be written.";

pub struct Document {
    text: String,
    root: Spanned<Json>,
    style: Style,
    is_graph: bool,
}

fn below<'a>(at: &[&'a str], step: &'a str) -> Vec<&'a str> {
    [at, &[step]].concat()
}

impl Document {
    /// Gives nothing if `text` does not parse.
    pub fn new(text: &str, is_graph: bool) -> Option<Self> {
        let root = parse_json(text, FileId(0))?;
        Some(Self { style: Style::of(text, Item::new(&root)), text: text.into(), root, is_graph })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has(&self, at: &[&str]) -> bool {
        self.find(at).is_some()
    }

    pub fn get(&self, at: &[&str]) -> Option<Value> {
        Some(self.find(at)?.to_value(&self.text))
    }

    /// Makes any objects that are missing on the way. The index just past an array's end appends.
    pub fn set(&mut self, at: &[&str], value: &Value) -> Result<(), String> {
        let known = (0..at.len()).find(|&depth| !self.has(&at[..=depth])).unwrap_or(at.len());
        let (parent, [key, rest @ ..]) = at.split_at(known) else {
            return self.keeping_layout(at, at.len(), |document| document.change(at, value));
        };
        let value = rest.iter().rev().fold(value.clone(), |inner, key| json!({ *key: inner }));
        let group = self.item(parent)?;
        let (is_array, length) = (group.is_array(), group.children().count());
        let is_object = matches!(group.json.value, Json::Object(_));
        self.keeping_layout(parent, 1, |document| match key.parse::<usize>() {
            _ if is_object => document.insert_key(parent, key, &value, length),
            Ok(index) if is_array && index == length => {
                document.insert(parent, length, None, &value)
            }
            _ => Err(format!(
                "There is no place for {} in {}.",
                quoted(key),
                quoted(&parent.join("."))
            )),
        })
    }

    /// Does nothing if there is no such entry.
    pub fn remove(&mut self, at: &[&str]) -> Result<(), String> {
        let Some((key, parent)) = at.split_last() else {
            return Err("The whole of a file cannot be removed.".into());
        };
        let Some(group) = self.find(parent) else { return Ok(()) };
        let (is_array, Some(index)) = (group.is_array(), group.index_of(key)) else {
            return Ok(());
        };
        self.keeping_layout(parent, 1, |document| match is_array {
            true => document.cut(parent, index),
            false => document.cut_key(parent, key),
        })?;
        match self.is_optional(parent) && self.is_bare_and_empty(parent) {
            true => self.remove(parent),
            false => Ok(()),
        }
    }

    /// The text of an entry, with its key, a comma, and the comments that would go if it were removed.
    pub fn excerpt(&self, at: &[&str]) -> Result<String, String> {
        let item = self.item(at)?;
        let beside = splices::tail(&self.text, item.range().end).beside;
        Ok(format!("{},{beside}\n", &self.text[item.start()..item.range().end]))
    }

    pub fn rename_key(&mut self, at: &[&str], new: &str) -> Result<(), String> {
        let key = self.find(at).and_then(|item| Some(item.key?.span.range()));
        key.map_or(Ok(()), |key| self.splice(vec![(key, Value::from(new).to_string())]))
    }

    /// Gives an item or an entry another index among its neighbours.
    pub fn move_to(&mut self, at: &[&str], to: usize) -> Result<(), String> {
        self.item(at)?;
        let Some((key, parent)) = at.split_last() else { return Ok(()) };
        let group = self.item(parent)?;
        let (from, last) = (group.index_of(key).unwrap_or(0), group.children().count() - 1);
        self.splice(splices::rotation(&self.text, group, from, to.min(last)))
    }

    /// Whether an object means the same when it is left out as when it is empty.
    fn is_optional(&self, at: &[&str]) -> bool {
        match at {
            ["nodes" | "grid" | "map"] => false,
            [_] | ["nodes", _, "args" | "values" | "instance" | "fields"] => true,
            ["nodes", _, "modes" | "cases"] => true,
            ["objects" | "scene", _, "shared" | "instance" | "transform"] => true,
            ["scenes", _, "instance" | "transform"] => true,
            [.., "contents" | "locations", _, "instance" | "transform"] => !self.is_graph,
            _ => false,
        }
    }

    /// An empty object stays if a comment would go with it.
    fn is_bare_and_empty(&self, at: &[&str]) -> bool {
        self.find(at).is_some_and(|item| {
            let written = &self.text
                [item.key.map_or(item.start(), |key| key.span.range().end)..item.range().end];
            written.chars().filter(|c| !c.is_whitespace()).eq(":{}".chars())
                && splices::tail(&self.text, item.range().end).beside.is_empty()
        })
    }

    fn find(&self, at: &[&str]) -> Option<Item<'_>> {
        Item::new(&self.root).find(at)
    }

    fn item(&self, at: &[&str]) -> Result<Item<'_>, String> {
        self.find(at).ok_or_else(|| format!("There is no {}.", quoted(&at.join("."))))
    }

    /// Makes a change inside the value at `at`. What holds it, from `least_depth` down, keeps the
    /// standard layout if it had that: a node that outgrows its line gets a line for each port.
    fn keeping_layout(
        &mut self,
        at: &[&str],
        least_depth: usize,
        change: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let has_line_each = self.is_graph && matches!(at, ["nodes" | "frames" | "layout", ..]);
        let is_standard = |at: &&[&str]| {
            self.laid_out(at).is_some_and(|(item, text)| self.text[item.range()] == text)
        };
        let least_depth = least_depth.max(1 + usize::from(has_line_each));
        let holder = (least_depth..=at.len()).map(|depth| &at[..depth]).find(is_standard);
        change(self)?;
        match holder.and_then(|at| self.laid_out(at)) {
            Some((item, text)) => self.splice(vec![(item.range(), text)]),
            None => Ok(()),
        }
    }

    /// Gives an entry a new value by merging the change into its text, so what stays keeps its
    /// comments and spelling.
    fn change(&mut self, at: &[&str], value: &Value) -> Result<(), String> {
        let item = self.item(at)?;
        let [old, new] = [&item.to_value(&self.text), value]
            .map(|value| self.in_place_of(item, &self.standard_value(at, value)));
        let (written, margin) = (&self.text[item.range()], indentation(&self.text, item.start()));
        // A repeated key can outlast the merge.
        let is_right = |text: &String| {
            parse_value(text).is_some_and(|it| with_whole_numbers(&it) == with_whole_numbers(value))
        };
        let text = patched(written, [&old, &new], margin, &self.style.indent).filter(is_right);
        let text = text.unwrap_or(new).replace("\r\n", "\n").replace('\n', self.style.line_ending);
        self.splice(vec![(item.range(), text)])
    }

    fn replace(&mut self, at: &[&str], value: &Value) -> Result<(), String> {
        let item = self.item(at)?;
        let text = self.in_place_of(item, &self.standard_value(at, value));
        self.splice(vec![(item.range(), text)])
    }

    fn insert_key(
        &mut self,
        at: &[&str],
        key: &str,
        value: &Value,
        wanted: usize,
    ) -> Result<(), String> {
        self.insert(at, self.standard_index(at, key, wanted).unwrap_or(wanted), Some(key), value)
    }

    fn insert(
        &mut self,
        at: &[&str],
        index: usize,
        key: Option<&str>,
        value: &Value,
    ) -> Result<(), String> {
        let group = self.item(at)?;
        if self.is_blank_inside(group) {
            return self
                .replace(at, &key.map_or_else(|| json!([value]), |key| json!({ key: value })));
        }
        let label = key.map_or(String::new(), |key| format!("{}: ", Value::from(key)));
        let lines = label + &self.standard_value(&below(at, key.unwrap_or("0")), value);
        let entry = NewEntry {
            inline: on_one_line(&lines),
            on_its_line: &|indent| self.indented(&lines, indent),
        };
        let splices = splices::insertion(&self.text, &self.style, group, index, &entry);
        self.splice(splices)
    }

    /// Every repeat of the key goes, or an earlier one would take its place.
    fn cut_key(&mut self, at: &[&str], key: &str) -> Result<(), String> {
        while let Some(index) = self.item(at)?.index_of(key) {
            self.cut(at, index)?;
        }
        Ok(())
    }

    fn cut(&mut self, at: &[&str], index: usize) -> Result<(), String> {
        self.splice(splices::removal(&self.text, self.item(at)?, index))?;
        let group = self.item(at)?;
        match self.is_blank_inside(group) {
            true => {
                self.splice(vec![(group.range().start + 1..group.range().end - 1, String::new())])
            }
            false => Ok(()),
        }
    }

    fn is_blank_inside(&self, group: Item) -> bool {
        self.text[group.range().start + 1..group.range().end - 1].trim().is_empty()
    }

    /// `splices` are in order and do not overlap.
    fn splice(&mut self, splices: Vec<Splice>) -> Result<(), String> {
        self.text = spliced(&self.text, splices);
        self.root = parse_json(&self.text, FileId(0)).ok_or(TOO_DEEP)?;
        Ok(())
    }
}
