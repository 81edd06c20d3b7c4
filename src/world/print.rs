//! Values and objects as words.

use std::fmt::Write;

use super::{Catalog, Objects, Variable, value_types};
use crate::base::words::{printable, push_number, shortened};
use crate::base::{List, Map, ObjectId, Record, Value};

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub catalog: &'a Catalog,
    pub objects: &'a Objects,
}

impl Printer<'_> {
    /// The words for a node's target in a trace, such as " on Hero". There are none for the flow's own object.
    pub fn show_target(&self, word: &str, target: &Value, this: Option<ObjectId>) -> String {
        let is_own = target.as_object().is_some_and(|object| Some(object) == this);
        if is_own { String::new() } else { format!(" {word} {}", self.show(target)) }
    }

    /// A placement's name, or else the kind and which one of its kind the object is.
    pub fn object_name(&self, id: ObjectId) -> String {
        if let Some(name) = self.catalog.placement(id).and_then(|placement| placement.name.as_ref())
        {
            return name.to_string();
        }
        let Some(kind) = self.objects.kind_of(id) else { return "a destroyed object".into() };
        let kind = self.catalog.kinds.name(kind);
        match self.objects.get(id) {
            Some(object) => format!("{kind}#{}", object.serial_in_kind + 1),
            None => format!("a destroyed {kind}"),
        }
    }

    /// The oldest object that [`Self::object_name`] calls this.
    pub fn object_named(&self, name: &str) -> Option<ObjectId> {
        self.objects.in_order().into_iter().find(|&id| self.object_name(id) == name)
    }

    /// A variable as a graph running on `this` would write it.
    pub fn variable_name(&self, variable: Variable, this: Option<ObjectId>) -> String {
        let owner = |id| if Some(id) == this { "self".into() } else { self.object_name(id) };
        match variable {
            Variable::Global(id) => format!("${}", self.catalog.globals.name(id)),
            Variable::Transform(id, property) => {
                format!("{}.transform.{}", owner(id), property.name())
            }
            Variable::Field(id, field) => match self.catalog.fields.name(field).strip_prefix('@') {
                Some(name) => format!("@{}.{name}", owner(id)),
                None => format!("{}.{}", owner(id), self.catalog.fields.name(field)),
            },
        }
    }

    /// Adds a value to `out` as `log` and `text` write it, giving up once `out` is past `most` bytes.
    pub fn print(&self, value: &Value, out: &mut String, most: usize) {
        value_types::print(value, &mut Printing { printer: *self, out, most, quotes_text: false });
    }

    /// A value as traces and messages show it: on one short line, with text in quotes.
    pub fn show(&self, value: &Value) -> String {
        let mut shown = String::new();
        value_types::print(
            value,
            &mut Printing { printer: *self, out: &mut shown, most: 120, quotes_text: true },
        );
        shown
    }

    /// A key as it stands after a variable, such as `['gel']`.
    pub fn show_key(&self, key: &Value) -> String {
        match key {
            Value::Text(text) => {
                format!(
                    "['{}']",
                    printable(&shortened(text, 120).replace('\\', "\\\\").replace('\'', "\\'"))
                )
            }
            other => format!("[{}]", self.show(other)),
        }
    }

    /// An event with its values, which are in order of name.
    pub fn show_event(&self, event: &str, values: &[Value]) -> String {
        let names = self.catalog.events.get(event).into_iter().flatten().map(|(name, _)| &**name);
        let pairs = self.show_named(names, values);
        if pairs.is_empty() { event.into() } else { format!("{event}({pairs})") }
    }

    /// Such as `amount: 2, label: "gel"`.
    pub fn show_named<'n>(&self, names: impl Iterator<Item = &'n str>, values: &[Value]) -> String {
        let pair = |(name, value)| format!("{name}: {}", self.show(value));
        Vec::from_iter(names.zip(values).map(pair)).join(", ")
    }
}

/// A text that values are being added to.
pub struct Printing<'a> {
    pub printer: Printer<'a>,
    pub out: &'a mut String,
    /// The length past which a list, or a text in quotes, is cut short.
    most: usize,
    quotes_text: bool,
}

impl Printing<'_> {
    pub fn add(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub fn text(&mut self, text: &str) {
        if !self.quotes_text {
            return self.add(text);
        }
        let escaped = shortened(text, self.most).replace('\\', "\\\\").replace('"', "\\\"");
        _ = write!(self.out, "\"{}\"", printable(&escaped));
    }

    pub fn vector(&mut self, [x, y]: [f64; 2]) {
        self.add("vec(");
        push_number(self.out, x);
        self.add(", ");
        push_number(self.out, y);
        self.add(")");
    }

    pub fn items(&mut self, items: &List) {
        self.sequence(["[", "]"], items.iter(), items.len(), |this, item| {
            value_types::print(&item, this)
        });
    }

    pub fn entries(&mut self, map: &Map) {
        // An entry takes at least four bytes, so no more than these can be shown.
        let shown = map.sorted(self.most.saturating_sub(self.out.len()) / 4 + 2);
        self.sequence(["{", "}"], shown, map.len(), |this, (key, value)| {
            value_types::print(key, this);
            this.add(": ");
            value_types::print(value, this);
        });
    }

    pub fn fields(&mut self, record: &Record) {
        self.add(&record.structure().name);
        self.sequence(
            ["{", "}"],
            record.fields(),
            record.values().len(),
            |this, (field, value)| {
                this.out.extend([&field.name, ": "]);
                value_types::print(value, this);
            },
        );
    }

    fn sequence<T>(
        &mut self,
        [opening, closing]: [&str; 2],
        parts: impl IntoIterator<Item = T>,
        count: usize,
        print: fn(&mut Self, T),
    ) {
        self.add(opening);
        for (position, part) in parts.into_iter().enumerate() {
            self.add(if position > 0 { ", " } else { "" });
            if self.out.len() > self.most {
                _ = write!(self.out, "… {} more", count - position);
                break;
            }
            print(self, part);
        }
        self.add(closing);
    }
}
