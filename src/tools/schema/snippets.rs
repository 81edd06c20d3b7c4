//! VS Code's `defaultSnippets`. Each is made from the keys that a schema requires.

use serde_json::{Map, Value, json};

/// A longer list is left to completion, which can be searched.
const MOST_CHOICES: usize = 16;

/// Gives snippets to nodes, and to every other definition that has several forms.
pub fn add(root: &mut Value) {
    let definitions = root["definitions"].as_object().cloned().unwrap_or_default();
    let mut nodes = Vec::new();
    for (name, definition) in &definitions {
        if let Some(ty) = name.strip_prefix("node.") {
            let mut body = Body::new(&definitions);
            let mut node = Map::from_iter([("type".into(), ty.into())]);
            node.extend(body.entries(definition, &names(&definition["required"])));
            nodes.push(snippet(ty, &definition["description"], node.into()));
        } else if let forms @ [_, ..] = &forms(definition, &definitions)[..] {
            root["definitions"][name]["defaultSnippets"] = forms.into();
        }
    }
    if !nodes.is_empty() {
        root["definitions"]["NodeEntry"]["defaultSnippets"] = nodes.into();
    }
}

/// A snippet for each of the sets of keys that an object may require.
fn forms<'s>(schema: &'s Value, definitions: &Map<String, Value>) -> Vec<Value> {
    let choices = items(&schema["oneOf"]).map(|form| names(&form["required"]));
    let mut choices = Vec::from_iter(choices.filter(|keys| !keys.is_empty()));
    if schema["maxProperties"] == 1 {
        let keys = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        choices.extend(keys.map(|key| vec![key.as_str()]));
    }
    let form = |mut keys: Vec<&'s str>| {
        let label = keys[0].to_string();
        keys.extend(names(&schema["dependencies"][&label]));
        let body = Body::new(definitions).entries(schema, &keys);
        snippet(&label, &schema["properties"][&label]["description"], body.into())
    };
    choices.into_iter().map(form).collect()
}

fn snippet(label: &str, help: &Value, body: Value) -> Value {
    json!({ "label": label, "description": help.as_str().unwrap_or_default(), "body": body })
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn names(array: &Value) -> Vec<&str> {
    items(array).filter_map(Value::as_str).collect()
}

struct Body<'a> {
    definitions: &'a Map<String, Value>,
    tab_stops: usize,
}

impl<'a> Body<'a> {
    fn new(definitions: &'a Map<String, Value>) -> Self {
        Self { definitions, tab_stops: 0 }
    }

    fn entries(&mut self, schema: &Value, keys: &[&str]) -> Map<String, Value> {
        keys.iter().map(|&key| (key.into(), self.value(&schema["properties"][key]))).collect()
    }

    /// A value of the first form that `schema` allows. VS Code writes a text that starts with `^`
    /// with no quotes.
    fn value(&mut self, schema: &Value) -> Value {
        let named = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next());
        let forms = items(&schema["allOf"]).chain(items(&schema["anyOf"]));
        let mut inner = named.and_then(|name| self.definitions.get(name)).into_iter().chain(forms);
        // A map or a canvas has no literal, so its port takes an expression.
        if let Some(inner) = inner.find(|inner| inner.is_object() && inner["type"] != "null") {
            return self.value(inner);
        }
        let mut choices = names(&schema["enum"]);
        choices.extend(items(&schema["oneOf"]).filter_map(|choice| choice["const"].as_str()));
        let is_plain = |choice: &&str| !choice.contains([',', '|', '\\', '"']);
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            _ if (1..=MOST_CHOICES).contains(&choices.len()) && choices.iter().all(is_plain) => {
                self.tab_stop("", &format!("|{}|", choices.join(",")))
            }
            Some("number" | "integer") => self.tab_stop("^", ":0"),
            Some("boolean") => self.tab_stop("^", "|true,false|"),
            Some("array") => {
                let count = schema["minItems"].as_u64().unwrap_or(1);
                (0..count).map(|_| self.value(&schema["items"])).collect()
            }
            Some("object") if schema["maxProperties"] == 1 => {
                self.entries(schema, &["expr"]).into()
            }
            Some("object") => self.entries(schema, &names(&schema["required"])).into(),
            _ => self.tab_stop("", ""),
        }
    }

    fn tab_stop(&mut self, prefix: &str, contents: &str) -> Value {
        self.tab_stops += 1;
        format!("{prefix}${{{}{contents}}}", self.tab_stops).into()
    }
}
