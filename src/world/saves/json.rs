//! Saved values as JSON, for their files and for the scripts that carry them.
//!
//! What JSON has no word for is an object with one key that names its type: `{ "vector": [3, 4] }`.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;

use crate::base::words::{push_number, quoted};
use crate::base::{
    Color, Diagnostic, Diagnostics, GridCell, GridCopy, List, Outcome, Problem, Report, Sources,
    Text, Value, fail,
};
use crate::content::format::{FORMAT, Json, MAX_FILE_BYTES, Spanned, Version, read_file};
use crate::content::pictures::{png, read_canvas, read_scene, write_scene};
use crate::world::Catalog;

/// JSON that is no longer than this leaves room in a file for the format and the name.
pub const ALWAYS_FITS: u64 = MAX_FILE_BYTES as u64 - 1024;

/// What a save's file holds. A browser's item has no `name`, since its key has.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveFile {
    #[serde(rename = "format")]
    _format: Version,
    pub name: Option<String>,
    pub value: Spanned<Json>,
}

impl SaveFile {
    /// Parses a file and hands it to `take`. An error is one line, with its place in the file.
    pub fn read<T>(
        shown: String,
        contents: Result<&[u8], String>,
        take: impl FnOnce(Self) -> Result<T, Box<Diagnostic>>,
    ) -> Result<T, String> {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let file = read_file(shown, contents, &mut sources, &mut diagnostics);
        match file.filter(|_| !diagnostics.has_errors()).map(take) {
            Some(Ok(taken)) => return Ok(taken),
            Some(Err(error)) => _ = diagnostics.push(*error),
            None => {}
        }
        let report = Report::new(diagnostics, &sources);
        Err(report.problems().first().map_or(String::new(), Problem::in_one_line))
    }
}

/// The text of a save's file, unless that would be too long to read back.
pub fn file_text(name: Option<&str>, value: &Value, catalog: &Catalog) -> Result<String, String> {
    let mut encoder = Encoder { catalog, out: format!("{{\"format\":{FORMAT},") };
    if let Some(name) = name {
        encoder.out += "\"name\":";
        encoder.text(name);
        encoder.out += ",";
    }
    encoder.out += "\"value\":";
    encoder.value(value);
    encoder.out += if name.is_some() { "}\n" } else { "}" };
    match encoder.out.len() {
        ..=MAX_FILE_BYTES => Ok(encoder.out),
        _ => Err(format!(
            "this cannot be saved: its file would be larger than {} MB",
            MAX_FILE_BYTES >> 20
        )),
    }
}

/// A value as JSON. One that is too long for a file is cut short somewhere past that length.
pub fn encode(value: &Value, catalog: &Catalog) -> String {
    let mut encoder = Encoder { catalog, out: String::new() };
    encoder.value(value);
    encoder.out
}

/// An upper bound on the length of a value's JSON, which is much quicker to find than the length.
/// Objects, sprites and tilemaps belong to one play, so they fail.
pub fn most_bytes(value: &Value, catalog: &Catalog) -> Outcome<u64> {
    /// Enough for a vector of the longest numbers, or for the keys round a name.
    const SMALL: u64 = 70;
    /// A control character is written as `\u0000`.
    fn text(text: &str) -> u64 {
        6 * text.len() as u64 + 3
    }
    let picture = || 4 * value.weight() + 1024;
    let saved = &catalog.saved;
    Ok(match value {
        Value::Object(_) => {
            return fail!(
                "a scene, a location or an object cannot be saved; save a name or a number instead"
            );
        }
        Value::Sprite(_) | Value::Tilemap(_) => {
            return fail!("{} cannot be saved", value.described());
        }
        Value::None | Value::Number(_) | Value::Boolean(_) | Value::Color(_) => SMALL / 2,
        Value::Vector(_) => SMALL,
        Value::Text(written) => text(written),
        Value::Kind(kind) => SMALL + text(saved.kinds.name(*kind)),
        Value::Element(element) => SMALL + saved.element(*element).map_or(0, text),
        Value::Canvas(_) => picture(),
        Value::Grid(copy) => picture() + saved_elements(copy, catalog).map(text).sum::<u64>(),
        Value::List(items) => {
            3 + items.iter().map(|item| most_bytes(item, catalog)).sum::<Outcome<u64>>()?
        }
    })
}

/// A copy may come from a save, and name elements that the game no longer has. Those keep their names.
fn saved_elements<'a>(copy: &'a GridCopy, catalog: &'a Catalog) -> impl Iterator<Item = &'a str> {
    copy.elements.iter().map(|name| {
        &**catalog.elements.find(name).map_or(name, |number| catalog.saved.elements.name(number))
    })
}

struct Encoder<'a> {
    catalog: &'a Catalog,
    out: String,
}

impl Encoder<'_> {
    fn value(&mut self, value: &Value) {
        let (catalog, saved) = (self.catalog, &self.catalog.saved);
        match value {
            Value::None | Value::Object(_) | Value::Sprite(_) | Value::Tilemap(_) => {
                self.out += "null";
            }
            Value::Number(number) => self.number(*number),
            Value::Boolean(boolean) => self.out += if *boolean { "true" } else { "false" },
            Value::Text(text) => self.text(text),
            Value::List(items) => self.array(items.iter(), Self::value),
            Value::Vector(axes) => self.typed("vector", |it| it.array(*axes, Self::number)),
            Value::Color(color) => self.typed("color", |it| it.text(&color.to_string())),
            Value::Kind(kind) => self.typed("kind", |it| it.text(saved.kinds.name(*kind))),
            &Value::Element(element) => self.typed("element", |it| match saved.element(element) {
                Some(name) => it.text(name),
                None => it.number(element.into()),
            }),
            Value::Canvas(canvas) => {
                self.typed("canvas", |it| it.file(&png(canvas.size(), &canvas.rgba)));
            }
            Value::Grid(copy) => self.typed("grid", |it| {
                it.out += "{\"elements\":";
                it.array(saved_elements(copy, catalog), Self::text);
                it.out += ",\"scene\":";
                it.file(&write_scene(copy.size, &copy.cells));
                it.out += "}";
            }),
        }
    }

    fn number(&mut self, number: f64) {
        match number.is_finite() {
            true => push_number(&mut self.out, number),
            false => self.typed("number", |it| it.text(&crate::base::words::number(number))),
        }
    }

    fn text(&mut self, text: &str) {
        self.out += &serde_json::to_string(text).unwrap_or_default();
    }

    fn file(&mut self, bytes: &[u8]) {
        self.out += "\"";
        BASE64.encode_string(bytes, &mut self.out);
        self.out += "\"";
    }

    fn typed(&mut self, ty: &str, inner: impl FnOnce(&mut Self)) {
        self.out.extend(["{\"", ty, "\":"]);
        inner(self);
        self.out += "}";
    }

    fn array<T>(&mut self, items: impl IntoIterator<Item = T>, write: fn(&mut Self, T)) {
        self.out += "[";
        for (at, item) in items.into_iter().enumerate() {
            if self.out.len() > MAX_FILE_BYTES {
                break;
            }
            self.out += if at > 0 { "," } else { "" };
            write(self, item);
        }
        self.out += "]";
    }
}

/// Reads values, and refuses them once they would take more than `room` bytes.
pub struct Decoder<'a> {
    catalog: &'a Catalog,
    room: u64,
    /// A kind or an element that a value has named, and the game no longer has.
    pub missing: Option<String>,
}

impl<'a> Decoder<'a> {
    pub fn new(catalog: &'a Catalog, room: u64) -> Self {
        Self { catalog, room, missing: None }
    }

    pub fn value(&mut self, json: &Spanned<Json>) -> Result<Value, Box<Diagnostic>> {
        self.nested(json, 0)
    }

    /// The same for the save with this name, which must fit the variable that is saved under it.
    pub fn saved(&mut self, name: &str, json: &Spanned<Json>) -> Result<Value, Box<Diagnostic>> {
        let (value, catalog) = (self.value(json)?, self.catalog);
        match catalog.saved.variables.get(name).map(|&id| &catalog.globals[id].ty) {
            Some(ty) if !ty.holds(&value) => {
                let message = format!("expected {}, found {}", ty.described(), value.described());
                Err(Box::new(Diagnostic::error(json.span, message)))
            }
            _ => Ok(value),
        }
    }

    fn nested(&mut self, json: &Spanned<Json>, depth: u32) -> Result<Value, Box<Diagnostic>> {
        let wrong = |message: &str| Box::new(Diagnostic::error(json.span, message));
        let value = match &json.value {
            Json::Null => Value::None,
            Json::Boolean(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::Number(*number),
            Json::Text(text) => Value::text(text),
            Json::Array(_) if depth >= List::MAX_DEPTH => {
                return Err(wrong("these lists are nested too deeply"));
            }
            Json::Array(items) => {
                let items = items.iter().map(|item| self.nested(item, depth + 1));
                return Ok(Value::list(items.collect::<Result<_, _>>()?));
            }
            Json::Object(entries) => match &entries.0[..] {
                [(ty, inner)] => self
                    .typed(ty, inner)
                    .ok_or_else(|| wrong(&format!("this is not a valid saved {}", quoted(ty))))?,
                _ => {
                    return Err(wrong("expected one key, which names the type of the saved value"));
                }
            },
        };
        let bytes = value.weight() + if depth > 0 { List::ITEM_BYTES } else { 0 };
        self.room =
            self.room.checked_sub(bytes).ok_or_else(|| wrong("the saved values are too large"))?;
        Ok(value)
    }

    /// A kind or an element that the game no longer has is read as the empty one.
    fn typed(&mut self, ty: &str, json: &Json) -> Option<Value> {
        let numeric = |json: &Json| match json {
            Json::Number(number) => Some(*number),
            _ => json.get("number")?.as_text()?.parse().ok(),
        };
        Some(match (ty, json) {
            ("number", Json::Text(written)) => Value::Number(written.parse().ok()?),
            ("vector", Json::Array(axes)) if let [x, y] = &axes[..] => {
                Value::Vector([numeric(x)?, numeric(y)?])
            }
            ("color", Json::Text(written)) => Value::Color(Color::parse(written)?),
            ("kind", Json::Text(name)) => {
                let kind = self.catalog.saved.kinds.find(name);
                self.known("kind", name, kind).map_or(Value::None, Value::Kind)
            }
            ("element", Json::Text(name)) => {
                let element = self.catalog.saved.elements.find(name);
                Value::Element(self.known("element", name, element).unwrap_or(0) as u8)
            }
            ("element", &Json::Number(number)) => Value::Element(number as u8),
            ("canvas", Json::Text(file)) => {
                Value::Canvas(Arc::new(read_canvas(&BASE64.decode(file).ok()?)?))
            }
            ("grid", _) if let Json::Array(names) = &json.get("elements")?.value => {
                let names = names.iter().map(|name| name.as_text()).collect::<Option<Vec<_>>>()?;
                let (size, cells) =
                    read_scene(&BASE64.decode(json.get("scene")?.as_text()?).ok()?).ok()?;
                let elements = self.present_elements(&names, &cells);
                Value::Grid(Arc::new(GridCopy::new(size, elements, cells)))
            }
            _ => return None,
        })
    }

    /// What a saved grid's elements are called now.
    fn present_elements(&mut self, names: &[&str], cells: &[GridCell]) -> Arc<[Text]> {
        let (catalog, mut is_used) = (self.catalog, [false; GridCell::ELEMENTS]);
        cells.iter().for_each(|cell| is_used[usize::from(cell.element())] = true);
        let present = |(&name, is_used): (&&str, bool)| {
            let element = catalog.saved.elements.find(name);
            let element = if is_used { self.known("element", name, element) } else { element };
            element.map_or_else(|| name.into(), |element| catalog.elements.name(element).clone())
        };
        names.iter().zip(is_used).map(present).collect()
    }

    fn known<T>(&mut self, what: &str, name: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.missing.get_or_insert_with(|| format!("the {what} {}", quoted(name)));
        }
        found
    }
}
