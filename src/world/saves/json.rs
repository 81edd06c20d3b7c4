//! Saved values as JSON, for their files and for the scripts that carry them.
//!
//! What JSON has no word for is an object with one key that names its type: `{ "vector": [3, 4] }`.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;

use crate::base::words::{push_number, quoted};
use crate::base::{
    Diagnostic, Diagnostics, GridCell, GridCopy, List, Map, Picture, Problem, Record, Report,
    Sources, Text, Type, Value,
};
use crate::content::format::{FORMAT, Json, MAX_FILE_BYTES, Spanned, Version, read_file};
use crate::content::pictures::{png, read_canvas, read_scene, write_scene};
use crate::world::{Catalog, value_types};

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
    value_types::save(value, &mut encoder);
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
    value_types::save(value, &mut encoder);
    encoder.out
}

/// Enough bytes for a vector of the longest numbers, or for the keys round a name.
pub const SMALL: u64 = 70;

/// A control character is written as `\u0000`.
pub fn text_bytes(text: &str) -> u64 {
    6 * text.len() as u64 + 3
}

pub fn picture_bytes(pixel_bytes: u64) -> u64 {
    4 * pixel_bytes + 1024
}

/// A copy may come from a save, and name elements that the game no longer has. Those keep their names.
pub fn saved_elements<'a>(
    copy: &'a GridCopy,
    catalog: &'a Catalog,
) -> impl Iterator<Item = &'a str> {
    copy.elements.iter().map(|name| {
        &**catalog.elements.find(name).map_or(name, |number| catalog.saved.elements.name(number))
    })
}

pub struct Encoder<'a> {
    pub catalog: &'a Catalog,
    out: String,
}

impl Encoder<'_> {
    pub fn add(&mut self, json: &str) {
        self.out += json;
    }

    pub fn element(&mut self, element: u8) {
        match self.catalog.saved.element(element) {
            Some(name) => self.text(name),
            None => self.number(element.into()),
        }
    }

    pub fn map(&mut self, map: &Map) {
        self.array(map.sorted(map.len()), |this, (key, value)| {
            this.array([key, value], |this, part| value_types::save(part, this))
        });
    }

    /// Its structure's name, and its fields by name.
    pub fn record(&mut self, record: &Record) {
        self.out += "[";
        self.text(&record.structure().saved_as);
        self.out += ",{";
        for (at, (field, value)) in record.fields().enumerate() {
            if self.out.len() > MAX_FILE_BYTES {
                break;
            }
            self.out += if at > 0 { "," } else { "" };
            self.text(&field.saved_as);
            self.out += ":";
            value_types::save(value, self);
        }
        self.out += "}]";
    }

    pub fn canvas(&mut self, canvas: &Picture) {
        self.file(&png(canvas.size(), &canvas.rgba));
    }

    pub fn grid(&mut self, copy: &GridCopy) {
        self.out += "{\"elements\":";
        self.array(saved_elements(copy, self.catalog), Self::text);
        self.out += ",\"scene\":";
        self.file(&write_scene(copy.size, &copy.cells));
        self.out += "}";
    }

    pub fn number(&mut self, number: f64) {
        match number.is_finite() {
            true => push_number(&mut self.out, number),
            false => self.typed("number", |it| it.text(&crate::base::words::number(number))),
        }
    }

    pub fn text(&mut self, text: &str) {
        self.out += &serde_json::to_string(text).unwrap_or_default();
    }

    fn file(&mut self, bytes: &[u8]) {
        self.out += "\"";
        BASE64.encode_string(bytes, &mut self.out);
        self.out += "\"";
    }

    pub fn typed(&mut self, ty: &str, inner: impl FnOnce(&mut Self)) {
        self.out.extend(["{\"", ty, "\":"]);
        inner(self);
        self.out += "}";
    }

    pub fn array<T>(&mut self, items: impl IntoIterator<Item = T>, write: fn(&mut Self, T)) {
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
    /// A kind, an element, a structure or a field that a value has named, and the game no longer has.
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
                let message = match &self.missing {
                    Some(missing) => {
                        format!("it refers to {missing}, which the game no longer has")
                    }
                    None => format!("expected {}, found {}", ty.described(), value.described()),
                };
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
                [(ty, inner)] if matches!(ty.as_str(), "map" | "structure") => {
                    let parts = match &inner.value {
                        _ if depth >= List::MAX_DEPTH => {
                            return Err(wrong("these values are nested too deeply"));
                        }
                        Json::Array(parts) if ty.value == "map" => self.map(parts, depth + 1)?,
                        Json::Array(parts) => self.record(parts, depth + 1)?,
                        _ => None,
                    };
                    let value = parts.ok_or_else(|| {
                        wrong(&format!("this is not a valid saved {}", quoted(ty)))
                    })?;
                    let own_bytes = if let Value::Structure(record) = &value {
                        record.bytes()
                    } else {
                        Map::BYTES
                    };
                    self.room = self
                        .room
                        .checked_sub(own_bytes)
                        .ok_or_else(|| wrong("the saved values are too large"))?;
                    return Ok(value);
                }
                [(ty, inner)] => Type::parse(ty)
                    .and_then(|ty| value_types::load(&ty, inner, self))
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

    fn map(
        &mut self,
        pairs: &[Spanned<Json>],
        depth: u32,
    ) -> Result<Option<Value>, Box<Diagnostic>> {
        let mut entries = Vec::new();
        for pair in pairs {
            let Json::Array(pair) = &pair.value else { return Ok(None) };
            let [key, value] = &pair[..] else { return Ok(None) };
            entries.push((self.nested(key, depth)?, self.nested(value, depth)?));
        }
        Ok(Map::of(entries).ok().map(Value::Map))
    }

    /// A field that the save lacks has its start value, and so has one whose type has changed.
    fn record(
        &mut self,
        parts: &[Spanned<Json>],
        depth: u32,
    ) -> Result<Option<Value>, Box<Diagnostic>> {
        let [name, fields] = parts else { return Ok(None) };
        let Some((name, fields)) = name.as_text().zip(fields.as_object()) else { return Ok(None) };
        let structure = self.catalog.saved.structures.get(name);
        let Some(structure) = self.known("structure", name, structure) else {
            return Ok(Some(Value::None));
        };
        let mut given = Vec::new();
        for (field, json) in fields.iter() {
            let value = self.nested(json, depth)?;
            let is_its = |at: &usize| *structure.fields[*at].saved_as == *field.value;
            let position = structure
                .position(field)
                .filter(is_its)
                .or_else(|| (0..structure.fields.len()).find(is_its));
            let what = if position.is_some() { "former type of the field" } else { "field" };
            let position = position.filter(|&at| structure.fields[at].ty.holds(&value));
            given.extend(
                self.known(what, &format!("{name}.{}", field.value), position)
                    .map(|at| (at, value)),
            );
        }
        Ok(Some(Value::Structure(structure.with(given))))
    }

    pub fn vector(json: &Json) -> Option<Value> {
        let number = |json: &Json| match json {
            Json::Number(number) => Some(*number),
            _ => json.get("number")?.as_text()?.parse().ok(),
        };
        let Json::Array(axes) = json else { return None };
        let [x, y] = &axes[..] else { return None };
        Some(Value::Vector([number(x)?, number(y)?]))
    }

    /// A kind or an element that the game no longer has is read as the empty one.
    pub fn kind(&mut self, json: &Json) -> Option<Value> {
        let name = json.as_text()?;
        let kind = self.catalog.saved.kinds.find(name);
        Some(self.known("kind", name, kind).map_or(Value::None, Value::Kind))
    }

    pub fn element(&mut self, json: &Json) -> Option<Value> {
        if let &Json::Number(number) = json {
            return Some(Value::Element(number as u8));
        }
        let name = json.as_text()?;
        let element = self.catalog.saved.elements.find(name);
        Some(Value::Element(self.known("element", name, element).unwrap_or(0) as u8))
    }

    pub fn canvas(json: &Json) -> Option<Value> {
        Some(Value::Canvas(Arc::new(read_canvas(&BASE64.decode(json.as_text()?).ok()?)?)))
    }

    pub fn grid(&mut self, json: &Json) -> Option<Value> {
        let Json::Array(names) = &json.get("elements")?.value else { return None };
        let names = names.iter().map(|name| name.as_text()).collect::<Option<Vec<_>>>()?;
        let (size, cells) = read_scene(&BASE64.decode(json.get("scene")?.as_text()?).ok()?).ok()?;
        let elements = self.present_elements(&names, &cells);
        Some(Value::Grid(Arc::new(GridCopy::new(size, elements, cells))))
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
