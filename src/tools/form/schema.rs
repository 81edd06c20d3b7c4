//! From the JSON Schema of `game.json` to shapes.

use std::sync::LazyLock;

use serde_json::Value;

use super::Form;
use super::shape::{Description, Member, Shape, Source};
use crate::base::SymbolKind;
use crate::content::format::json::entries;
use crate::tools::schema::{self, hints};

static GAME: LazyLock<Value> = LazyLock::new(schema::game);

/// A part of the schema, with the parts that it lies in, whose hints may hold for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    /// The innermost last.
    path: Vec<&'static Value>,
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn texts(array: &Value) -> Vec<&str> {
    items(array).filter_map(Value::as_str).collect()
}

impl Schema {
    pub fn root() -> Self {
        Self { path: vec![&GAME] }
    }

    fn own(&self) -> &'static Value {
        self.path[self.path.len() - 1]
    }

    fn inner(&self, part: &'static Value) -> Self {
        Self { path: [&self.path[..], &[part]].concat() }
    }

    fn inherited(&self, hint: &str) -> Option<&'static Value> {
        self.path.iter().rev().find_map(|part| part.get(hint))
    }

    /// There is no `form` while the root is described.
    pub fn describe(&self, at: &[String], form: Option<&Form>) -> Description {
        let mut description = Description::default();
        self.gather(at, form, &mut description);
        description.shapes.dedup();
        if description.shapes == [Shape::Boolean] {
            description.default.get_or_insert(false.into());
        }
        description
    }

    /// Follows references and alternatives. What the outermost says counts.
    fn gather(&self, at: &[String], form: Option<&Form>, found: &mut Description) {
        let own = self.own();
        if found.help.is_empty() {
            found.help = own["description"].as_str().unwrap_or_default().into();
        }
        found.default = found.default.take().or_else(|| own.get("default").cloned());
        found.example = found.example.take().or_else(|| own["examples"].get(0).cloned());
        found.noun = found.noun.or(own[hints::NOUN].as_str());
        found.is_rare |= own[hints::RARE] == true;
        found.is_unique |= own["uniqueItems"] == true;

        let reference = own["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
        let special = match reference.and_then(|to| to.rsplit('/').next()) {
            Some("Declaration") => Some(Shape::Variable),
            Some("TypeName") => Some(Shape::TypeName),
            Some("KeyName") => Some(Shape::Key),
            _ => None,
        };
        let alternatives = ["allOf", "anyOf"].into_iter().flat_map(|key| items(&own[key]));
        let inner = Vec::from_iter(alternatives.chain(reference.and_then(|to| GAME.pointer(to))));
        match special {
            Some(shape) => found.shapes.push(shape),
            None if inner.is_empty() => found.shapes.extend(self.shapes(at, form)),
            None => inner.into_iter().for_each(|it| self.inner(it).gather(at, form, found)),
        }
    }

    fn shapes(&self, at: &[String], form: Option<&Form>) -> Vec<Shape> {
        let own = self.own();
        let word = |it: &'static Value| {
            Some((it.get("const")?.clone(), it["description"].as_str().unwrap_or_default()))
        };
        let listed = items(&own["enum"]).map(|word| (word.clone(), ""));
        let words =
            Vec::from_iter(items(&own["oneOf"]).chain([own]).filter_map(word).chain(listed));
        let length = own["maxItems"].as_u64().filter(|most| own["minItems"] == *most);
        vec![match own["type"].as_str().or(own["type"][0].as_str()) {
            _ if !words.is_empty() => self.name().unwrap_or(Shape::Words(words)),
            Some("boolean") => Shape::Boolean,
            Some("number" | "integer") => Shape::Number,
            Some("string") => self.name().unwrap_or_else(|| self.text()),
            Some("array") if let Some(length) = length => {
                let parts = self.inherited(hints::PARTS).map_or(vec!["x", "y"], texts);
                let padded = parts.into_iter().chain(std::iter::repeat(""));
                Shape::Numbers(padded.take(length as usize).collect())
            }
            Some("array") => Shape::List(Source::Schema(self.inner(&own["items"]))),
            Some("object") => return self.objects(at, form),
            _ => Shape::Json,
        }]
    }

    fn name(&self) -> Option<Shape> {
        let kind = SymbolKind::with_noun(self.inherited(hints::NAMES)?.as_str()?)?;
        let none = self.inherited("default").filter(|it| it.is_null() || **it == "");
        Some(Shape::Name { kind, is_location: false, none: none.cloned() })
    }

    fn text(&self) -> Shape {
        let built_in = texts(&self.own()["examples"]).into_iter().map(String::from).collect();
        match self.inherited(hints::FILES) {
            Some(hint) => Shape::File { hint, built_in },
            None if self.inherited(hints::COLOR).is_some() => Shape::Color,
            None if self.inherited(hints::PROSE).is_some() => Shape::Prose,
            None => Shape::Text,
        }
    }

    /// An object that must have one of several sets of keys has a shape for each.
    fn objects(&self, at: &[String], form: Option<&Form>) -> Vec<Shape> {
        let own = self.own();
        if let Some((keys, form)) = self.inherited(hints::KEYS).and_then(Value::as_str).zip(form) {
            return vec![Shape::Record(form.declared_keys(keys, at))];
        }
        let Some(properties) = own.get("properties") else {
            return vec![Shape::Named(Source::Schema(self.inner(&own["additionalProperties"])))];
        };
        if texts(&own["required"]) == ["expr"] {
            return vec![Shape::Expression];
        }
        let mut sets = Vec::from_iter(items(&own["oneOf"]).map(|it| texts(&it["required"])));
        let exclusive = sets.concat();
        sets.resize(sets.len().max(1), Vec::new());
        let record = |set: &Vec<&str>| {
            let is_allowed = |key: &str| set.contains(&key) || !exclusive.contains(&key);
            let member = |(key, schema): (&String, &'static Value)| Member {
                key: key.clone(),
                source: Source::Schema(self.inner(schema)),
                is_required: set.iter().chain(&texts(&own["required"])).any(|it| it == key),
                default: form.and_then(|form| form.inherited_property(at, key)),
                help: None,
            };
            Shape::Record(
                entries(properties).filter(|(key, _)| is_allowed(key)).map(member).collect(),
            )
        };
        sets.iter().map(record).collect()
    }
}
