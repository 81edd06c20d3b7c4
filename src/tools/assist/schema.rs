//! What the JSON Schemas say of a place in a file: its keys, its words and their help.

use std::sync::LazyLock;

use serde_json::Value;

use crate::content::format::json::entries;
use crate::tools::schema::FileKind;

static SCHEMAS: LazyLock<[Value; 3]> = LazyLock::new(|| {
    let registry = crate::lang::nodes::offered();
    FileKind::ALL.map(|kind| serde_json::from_str(&kind.schema(&registry)).unwrap_or_default())
});

/// Makes the schemas now, so that the first completion does not have to.
pub fn prepare_schemas() {
    LazyLock::force(&SCHEMAS);
}

/// Every schema that a value may have to meet, with references and alternatives spread out.
pub struct Forms {
    root: &'static Value,
    forms: Vec<&'static Value>,
}

impl Forms {
    pub fn at(kind: FileKind, steps: &[&str]) -> Self {
        let root = &SCHEMAS[kind as usize];
        steps.iter().fold(Self::spread(root, vec![root]), |forms, step| forms.below(step))
    }

    pub fn defined(kind: FileKind, name: &str) -> Self {
        let root = &SCHEMAS[kind as usize];
        Self::spread(root, vec![&root["definitions"][name]])
    }

    fn spread(root: &'static Value, mut waiting: Vec<&'static Value>) -> Self {
        let mut forms = Vec::new();
        waiting.reverse();
        while let Some(form) = waiting.pop() {
            let lists =
                ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| form[key].as_array());
            waiting.extend(lists.flatten().rev());
            waiting
                .extend(form["$ref"].as_str().and_then(|to| root.pointer(to.strip_prefix('#')?)));
            forms.push(form);
        }
        Self { root, forms }
    }

    pub fn below(&self, step: &str) -> Self {
        let child = |form: &&'static Value| {
            let item = form.get("items").filter(|_| step.is_empty());
            item.or(form["properties"].get(step)).or(form.get("additionalProperties"))
        };
        Self::spread(self.root, self.forms.iter().filter_map(child).collect())
    }

    /// What each form has under a keyword.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'static Value> {
        self.forms.iter().filter_map(move |form| form.get(keyword))
    }

    pub fn help(&self) -> &'static str {
        self.all("description").find_map(Value::as_str).unwrap_or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.all("properties").flat_map(entries).map(|(key, _)| key.as_str())
    }

    /// The JSON type of its first form that has one. A list of words is of strings.
    pub fn usual_type(&self) -> Option<&'static str> {
        self.forms.iter().find_map(|form| {
            let words = form["enum"][0].is_string().then_some("string");
            form["type"].as_str().or(form["type"][0].as_str()).or(words)
        })
    }

    /// The literals that it names, each with its help.
    pub fn literals(&self) -> Vec<(Value, &'static str)> {
        let help = |form: &'static Value| form["description"].as_str().unwrap_or_default();
        let constants =
            self.forms.iter().filter_map(|&form| Some((form.get("const")?, help(form))));
        let listed = self.all("enum").filter_map(Value::as_array).flatten().map(|it| (it, ""));
        let booleans = [true, false].into_iter().filter(|_| self.usual_type() == Some("boolean"));
        let literals = constants.chain(listed).map(|(literal, help)| (literal.clone(), help));
        literals.chain(booleans.map(|it| (it.into(), ""))).collect()
    }

    /// Whether it is the definition with this name.
    pub fn is(&self, name: &str) -> bool {
        self.all("$ref").filter_map(Value::as_str).any(|to| to.rsplit('/').next() == Some(name))
    }
}
