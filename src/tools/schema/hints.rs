//! Our own keywords in the schema of `game.json`, which validators ignore. They tell the editor's forms and the
//! language server what JSON Schema has no words for.
//!
//! Those tools also read `default`, and the first of `examples` as a value to start from.

use serde_json::{Value, json};

use crate::base::{Limits, SymbolKind, Type};
use crate::content::fonts::Font;
use crate::content::format::Folder;
use crate::world::Property;

/// The noun of the [`SymbolKind`] that a text names. It holds for the texts at any depth of the value.
pub const NAMES: &str = "x-names";
/// A text is a colour. It holds for a list's items too.
pub const COLOR: &str = "x-color";
/// A text may run to several lines.
pub const PROSE: &str = "x-prose";
/// A text is a path: the folder to look in, and then the endings that it may have.
pub const FILES: &str = "x-files";
/// What each number of a short array stands for, if not x and y. It holds for a list's items too.
pub const PARTS: &str = "x-parts";
/// What one item or entry is called.
pub const NOUN: &str = "x-noun";
/// The keys are declared elsewhere: as a table's `columns`, or as components' `instance` or `shared` variables.
pub const KEYS: &str = "x-keys";
/// A form shows this key only if it is written, or on request.
pub const RARE: &str = "x-rare";

/// The files that a value of [`FILES`] allows.
pub fn files(hint: &Value, folder: &dyn Folder) -> Vec<String> {
    let mut words = hint.as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut paths = words.next().and_then(|name| folder.list(name).ok()).unwrap_or_default();
    paths.retain(|path| words.clone().any(|ending| path.to_lowercase().ends_with(ending)));
    paths
}

/// Adds those that the types of the format cannot know.
pub(super) fn add(definitions: &mut Value) {
    let Limits { work, visit, depth, text, items, objects, waits, bytes } = Limits::DEFAULT;
    let limits = json!({
        "work": work, "visit": visit, "depth": depth, "text": text,
        "items": items, "objects": objects, "waits": waits, "bytes": bytes
    });
    for (name, most) in limits.as_object().into_iter().flatten() {
        definitions["LimitsEntry"]["properties"][name]["default"] = most.clone();
    }
    definitions["FontEntry"]["properties"]["file"]["examples"] = json!(Font::NAMES);
    definitions["SoundEntry"]["examples"] = json!([{ "notes": [[440, 0.1]] }]);
}

pub(super) fn add_to_property(schema: &mut Value, property: Property) {
    use Property::*;
    let ty = property.ty();
    if let Some(kind) = property.symbol_kind().or(SymbolKind::of_type(&ty)) {
        schema[NAMES] = kind.noun().into();
    }
    if ty == Type::Color {
        schema[COLOR] = true.into();
    }
    if matches!(property, Size | Hitbox) {
        schema[PARTS] = json!(["width", "height"]);
    }
    let is_common = matches!(property, Position | Size | Depth | Color | Shape | Sprite | Text)
        || matches!(property, Animation | Blocked | Collider | Solid);
    if !is_common {
        schema[RARE] = true.into();
    }
}
