//! The JSON Schemas that text editors check and complete a game's files with.
//!
//! `schemars` gives the outline of each file. The parts that are read by hand, such as nodes, are
//! then filled in from the same definitions that the checker uses.
//!
//! It never knows any particular game.

pub mod hints;
mod links;
mod nodes;
mod snippets;
mod values;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub use links::{linked_files, with_link, with_own_schemas};

use crate::base::Type;
use crate::content::format::{CommandEntry, GameFile, GraphFile, GraphKind, ScriptFile};
use crate::lang::registry::Registry;

#[derive(Clone, Copy, Debug)]
pub enum FileKind {
    Game,
    Graph,
    Script,
}

impl FileKind {
    pub const ALL: [FileKind; 3] = [FileKind::Game, FileKind::Graph, FileKind::Script];

    pub fn schema_name(self) -> &'static str {
        match self {
            FileKind::Game => "game.schema.json",
            FileKind::Graph => "graph.schema.json",
            FileKind::Script => "script.schema.json",
        }
    }

    /// The text of the schema's file.
    pub fn schema(self, registry: &Registry) -> String {
        let mut schema = match self {
            FileKind::Game => game(),
            FileKind::Graph => graph(registry),
            FileKind::Script => script(),
        };
        snippets::add(&mut schema);
        format!("{schema:#}\n")
    }
}

pub fn game() -> Value {
    let mut schema = outline::<GameFile>("wireplay game");
    define(&mut schema, "Declaration", values::declaration());
    define(&mut schema, "TypeName", values::type_name());
    define(&mut schema, "KeyName", values::key_name());
    define(&mut schema, "TransformEntry", values::transform());
    define(&mut schema, "CellEntry", values::cell());
    hints::add(&mut schema["definitions"]);
    schema
}

fn graph(registry: &Registry) -> Value {
    let mut schema = outline::<GraphFile>("wireplay graph");
    schema["oneOf"] = one_key_of(GraphKind::KEYS);
    schema["dependencies"] = json!({ "element": ["colors"] });
    schema["properties"]["colors"]["items"] = values::literal(&Type::Color);
    define(&mut schema, "Declaration", values::declaration());
    define(&mut schema, "TypeName", values::type_name());
    define(&mut schema, "KeyName", values::key_name());
    define(&mut schema, "Computed", nodes::computed());
    define(&mut schema, "NodeEntry", nodes::any_node(registry));
    for node in registry.iter() {
        define(&mut schema, &nodes::definition_name(node), nodes::one_node(node));
    }
    schema
}

fn script() -> Value {
    let mut schema = outline::<ScriptFile>("wireplay script");
    define(&mut schema, "KeyName", values::key_name());
    define(&mut schema, "PointerPosition", values::pointer_position());
    define(&mut schema, "CellEntry", values::cell());
    let blank: CommandEntry = serde_json::from_str("{}").expect("every key is optional");
    let command = &mut schema["definitions"]["CommandEntry"];
    command["oneOf"] = one_key_of(blank.verbs().map(|(verb, _)| verb));
    // Beside `call`, an `expect` is no command of its own.
    let expect = blank.verbs().iter().position(|(verb, _)| *verb == "expect").unwrap_or_default();
    command["oneOf"][expect]["not"] = json!({ "required": ["call"] });
    command["dependencies"] =
        json!({ "until": ["within"], "set": ["value"], "recorded": ["checksums"] });
    schema
}

/// Draft 7 is the newest that editors support in full.
fn outline<T: JsonSchema>(title: &str) -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(tidy));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["title"] = title.into();
    // With these, VS Code accepts in a `.json` file what wireplay does.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema
}

/// Takes out what is true of the Rust types but not of the files: an optional key is left out and
/// never `null`, and validators know no `uint64`.
fn tidy(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.shift_remove("format");
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|ty| ty != "null");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
    }
    if let Some(Value::String(help)) = schema.get_mut("description") {
        *help = help.replace('\n', " ");
    }
}

fn define(schema: &mut Value, name: &str, definition: Value) {
    schema["definitions"][name] = definition;
}

fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn one_key_of<'a>(keys: impl IntoIterator<Item = &'a str>) -> Value {
    keys.into_iter().map(|key| json!({ "required": [key] })).collect()
}

/// Draft 7 ignores whatever stands beside a `$ref`, so one is wrapped first.
fn described(schema: Value, help: &str) -> Value {
    let mut schema = if schema["$ref"].is_null() { schema } else { json!({ "allOf": [schema] }) };
    schema["description"] = help.into();
    schema
}
