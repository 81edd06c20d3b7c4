//! The input rows of a card.

use serde_json::{Value, json};

use super::expects::{CheckedNode, Expects};
use super::typed::Reader;
use super::{Analysis, Content, InputFacts, InputRow};
use crate::base::{self, Text, Type};
use crate::content::format::json::entries;
use crate::lang::check::Outline;
use crate::lang::registry::{Fallback, Intrinsic, NameOf, Port, PortType, Role, Sort};
use crate::tools::edit::Slot;
use crate::tools::literals;
use crate::tools::literals::as_text;
use crate::world::{Catalog, Property};

/// The parameters that say what a node does, and so are shown even when they are left out.
const CENTRAL: [&str; 4] = ["op", "compare", "when", "on"];
/// The parameters that every trigger has.
const COMMON: [&str; 4] = ["mode", "during", "overlap", "order"];

/// Collects the rows of one node.
pub struct Inputs<'a> {
    pub analysis: &'a Analysis,
    pub outline: &'a Outline,
    pub json: &'a Value,
    pub locals: &'a [String],
    pub rows: Vec<InputRow>,
}

enum LeftOut {
    /// With the error.
    Missing(String),
    Shown(String),
    Folded(String),
}

impl Inputs<'_> {
    pub fn add_ports(&mut self, checked: CheckedNode) {
        let node = checked.node;
        let is_used = |port: &Port| port.is_required() || self.json.get(port.name).is_some();
        let used = node.inputs.iter().rposition(is_used).map_or(0, |last| last + 1);
        let shown = if node.is_variadic { used + 1 } else { node.inputs.len() };
        for (position, port) in node.inputs.iter().enumerate().take(shown) {
            if port.sort == Sort::Values {
                self.add_values(checked, port);
                continue;
            }
            let is_central = CENTRAL.contains(&port.name)
                || (node.role == Role::Trigger && position == 0 && !COMMON.contains(&port.name))
                || (port.name == "mode" && self.json.get("modes").is_some());
            let default = match &port.fallback {
                Fallback::Literal(value) => shown_default(value, checked.catalog),
                Fallback::This => "self".into(),
                Fallback::Required | Fallback::Nothing => String::new(),
            };
            let left_out = if port.is_required() {
                LeftOut::Missing(format!("`{}` needs its input `{}`", node.name, port.name))
            } else if port.sort == Sort::Parameter && !is_central {
                LeftOut::Folded(default)
            } else {
                LeftOut::Shown(default)
            };
            self.add(Slot::key(port.name), port.help, Some(port), checked.expects(port), left_out);
        }
    }

    /// Adds a key that is no port of the node, so that it can be seen and removed.
    pub fn add_stray(&mut self, key: &str) {
        let is_source = |json: &Value| json.get("from").or(json.get("expr")).is_some();
        let json = &self.json[key];
        if is_source(json) || entries(json).next().is_none() {
            return self.add_unknown(Slot::key(key));
        }
        entries(json).for_each(|(name, _)| self.add_unknown(Slot::Entry(key.into(), name.clone())));
    }

    fn add_unknown(&mut self, slot: Slot) {
        self.add(slot, "", None, Expects::only(Type::Any), LeftOut::Shown(String::new()));
    }

    fn add_values(&mut self, checked: CheckedNode, port: &Port) {
        let (catalog, json) = (checked.catalog, self.json);
        let named = |key: &str| json[key].as_str().unwrap_or_default();
        let slot = |name: &str| Slot::Entry(port.name.into(), name.into());
        let intrinsic = checked.node.intrinsic();
        let fields = checked.structure().map_or(&[][..], |structure| &structure.fields);
        let wanted: Vec<(Text, Type)> = match intrinsic {
            Some(Intrinsic::MakeStructure) => {
                fields.iter().map(|field| (field.name.clone(), field.ty.clone())).collect()
            }
            Some(Intrinsic::Call | Intrinsic::Evaluate) => {
                self.analysis.declared.function_inputs(named("function")).unwrap_or_default().into()
            }
            Some(Intrinsic::Return) => self.outline.outputs.clone(),
            Some(Intrinsic::CreateObject) => start_values(named("object"), catalog),
            _ => catalog.events.get(named("event")).cloned().unwrap_or_default(),
        };
        for (position, (name, ty)) in wanted.iter().enumerate() {
            let left_out = match intrinsic {
                Some(Intrinsic::MakeStructure) => {
                    LeftOut::Shown(shown_default(&fields[position].start, catalog))
                }
                Some(Intrinsic::Call | Intrinsic::Evaluate) => {
                    LeftOut::Missing(format!("this call's `args` lack `{name}`"))
                }
                // An object has dozens of these, and a node gives few.
                Some(Intrinsic::CreateObject) if &**name != "transform.position" => {
                    LeftOut::Folded(String::new())
                }
                Some(Intrinsic::CreateObject) => LeftOut::Shown(String::new()),
                _ => LeftOut::Shown(shown_default(&ty.empty(), catalog)),
            };
            let property = name.strip_prefix("transform.").and_then(Property::named);
            let help = property.map_or(port.help, Property::help);
            self.add(slot(name), help, None, Expects::only(ty.clone()), left_out);
        }
        let is_unknown = |name: &str| wanted.iter().all(|(known, _)| **known != *name);
        for (name, _) in entries(&json[port.name]).filter(|(name, _)| is_unknown(name)) {
            self.add_unknown(slot(name));
        }
        if json.get(port.name).is_some_and(|written| !written.is_object()) {
            self.add_unknown(Slot::key(port.name));
        }
    }

    /// A row that is no `port` of its own takes data.
    fn add(
        &mut self,
        slot: Slot,
        help: &str,
        port: Option<&Port>,
        expects: Expects,
        left_out: LeftOut,
    ) {
        let (help, sort) = (help.into(), port.map_or(Sort::Data, |port| port.sort));
        let (label, written) = (slot.label(), slot.read(self.json));
        let facts = InputFacts {
            wires: expects.wires,
            literals: expects.literals,
            is_variable: port.is_some_and(|port| port.ty == PortType::Name(NameOf::Variable)),
            if_left_out: match &left_out {
                LeftOut::Missing(error) => Some(error.clone()),
                _ => None,
            },
            written: written.cloned(),
        };
        let is_folded = written.is_none() && matches!(left_out, LeftOut::Folded(_));
        let content = match (written, left_out) {
            (Some(written), _) => self.content(written, sort, &facts),
            (None, LeftOut::Missing(_)) => Content::Missing,
            (None, LeftOut::Shown(text) | LeftOut::Folded(text)) => Content::Default(text),
        };
        self.rows.push(InputRow {
            slot,
            label,
            help,
            sort,
            ty: expects.shown,
            content,
            is_folded,
            facts,
        });
    }

    /// A `from` is broken until its wire has been found.
    fn content(&self, written: &Value, sort: Sort, facts: &InputFacts) -> Content {
        if let Some(from) = written.get("from") {
            return Content::Broken(as_text(from));
        }
        if let Some(expression) = written.get("expr") {
            return Content::Expression(as_text(expression));
        }
        let is_node = Box::new(|word: &str| self.outline.nodes.contains_key(word));
        Content::Literal(Reader { sort, facts, locals: self.locals, is_node }.show(written))
    }
}

/// What `create_object` can give an object of the kind called `kind`, or of any if none is.
pub fn start_values(kind: &str, catalog: &Catalog) -> Vec<(Text, Type)> {
    let fields: Vec<_> = match catalog.kinds.get(kind) {
        Some(kind) => kind.fields.iter().map(|(id, slot)| (*id, &slot.ty)).collect(),
        None => catalog.fields.iter().filter(|(id, _)| !catalog.members.contains_key(id)).collect(),
    };
    let fields = fields.into_iter().map(|(id, ty)| (catalog.fields.name(id).clone(), ty.clone()));
    let properties =
        Property::ALL.iter().map(|it| (format!("transform.{}", it.name()).into(), it.ty()));
    fields.filter(|(name, _)| Catalog::can_name_field(name)).chain(properties).collect()
}

fn shown_default(value: &base::Value, catalog: &Catalog) -> String {
    match value {
        // Spelling out its fields could take far more room than its declaration does.
        base::Value::Structure(record) => {
            let is_empty = record.weight() < 4096 && *record == record.structure().with([]);
            format!("{}{{{}}}", record.structure().name, if is_empty { "" } else { "…" })
        }
        _ if value.depth() > 1 && value.weight() >= 4096 => "…".into(),
        _ => match literal_json(value, catalog) {
            Value::Null => "none".into(),
            json => as_text(&json),
        },
    }
}

/// A value as a file would write it, or `null` if none can.
pub fn literal_json(value: &base::Value, catalog: &Catalog) -> Value {
    literals::named_literal_json(value, &|value| match value {
        base::Value::Element(element) => json!(*catalog.element_name(*element)),
        base::Value::Kind(kind) => json!(**catalog.kinds.name(*kind)),
        _ => Value::Null,
    })
}
