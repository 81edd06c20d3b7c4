//! Values and objects as words.

use std::fmt::Write;

use super::{Spot, Variable, World};
use crate::base::words::{printable, push_number, shortened};
use crate::base::{ObjectId, Value};

impl World {
    /// The words for a node's target in a trace, such as " on Hero". There are none for the flow's own object.
    pub fn show_target(&self, word: &str, target: &Value, this: Option<ObjectId>) -> String {
        let is_own = target.as_object().is_some_and(|object| Some(object) == this);
        if is_own { String::new() } else { format!(" {word} {}", self.show(target)) }
    }

    /// A placement's name, or else the kind and which one of its kind the object is.
    pub fn object_name(&self, id: ObjectId) -> String {
        if let Some(name) = self.placement(id).and_then(|placement| placement.name.as_ref()) {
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
        match value {
            Value::None => out.push_str("none"),
            Value::Number(number) => push_number(out, *number),
            Value::Boolean(boolean) => out.push_str(if *boolean { "true" } else { "false" }),
            Value::Text(text) => out.push_str(text),
            Value::Object(object) => out.push_str(&self.object_name(*object)),
            Value::Kind(kind) => out.push_str(self.catalog.kinds.name(*kind)),
            Value::Color(color) => out.push_str(&color.to_string()),
            Value::Sprite(sprite) => out.push_str(&sprite.name),
            Value::Element(element) => out.push_str(&self.catalog.element_name(*element)),
            Value::Grid(copy) => _ = write!(out, "grid({} by {})", copy.size[0], copy.size[1]),
            Value::Tilemap(tilemap) => out.push_str(&tilemap.name),
            Value::Canvas(canvas) => {
                _ = write!(out, "canvas({} by {})", canvas.width, canvas.height)
            }
            Value::Vector([x, y]) => {
                out.push_str("vec(");
                push_number(out, *x);
                out.push_str(", ");
                push_number(out, *y);
                out.push(')');
            }
            Value::List(list) => {
                print_items(list, out, most, |item, out| self.print(item, out, most))
            }
        }
    }

    /// A value as traces and messages show it: on one short line, with text in quotes.
    pub fn show(&self, value: &Value) -> String {
        let mut shown = String::new();
        self.show_into(value, &mut shown);
        shown
    }

    /// A cell as traces show it.
    pub fn show_cell(&self, at: Option<Spot>) -> String {
        let name = self.catalog.element_name(self.grid.read(at).element());
        at.map_or(format!("{name} outside"), |[x, y]| format!("{name} at [{x}, {y}]"))
    }

    /// An event with its values, which are in order of name.
    pub fn show_event(&self, event: &str, values: &[Value]) -> String {
        let declared = self.catalog.events.get(event).into_iter().flatten().zip(values);
        let pairs: Vec<String> =
            declared.map(|((name, _), value)| format!("{name}: {}", self.show(value))).collect();
        if pairs.is_empty() { event.into() } else { format!("{event}({})", pairs.join(", ")) }
    }

    fn show_into(&self, value: &Value, out: &mut String) {
        const MOST: usize = 120;
        match value {
            Value::Text(text) => {
                let escaped = shortened(text, MOST).replace('\\', "\\\\").replace('"', "\\\"");
                let _ = write!(out, "\"{}\"", printable(&escaped));
            }
            Value::List(list) => {
                print_items(list, out, MOST, |item, out| self.show_into(item, out))
            }
            _ => self.print(value, out, usize::MAX),
        }
    }
}

fn print_items(
    items: &[Value],
    out: &mut String,
    most: usize,
    print: impl Fn(&Value, &mut String),
) {
    out.push('[');
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            out.push_str(", ");
        }
        if out.len() > most {
            let _ = write!(out, "… {} more", items.len() - position);
            break;
        }
        print(item, out);
    }
    out.push(']');
}
