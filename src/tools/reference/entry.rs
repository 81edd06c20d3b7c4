//! What the reference says of one node, and of the transform.

use super::page::Page;
use super::{example, literal_json};
use crate::base::Value;
use crate::lang::registry::{Fallback, NameOf, Node, Port, PortType, Role, Sort, Wires};
use crate::tools::literals::one_line;
use crate::world::{Property, Transform};

pub const TRANSFORM: &str = "transform";
pub const TRANSFORM_HELP: &str =
    "Not a node: the properties that say where each object is and how it looks.";

pub fn node(page: &mut Page, node: &Node) {
    page.heading(3, format!("`{}`", node.name));
    let role = match node.role {
        Role::Trigger => "A trigger.".into(),
        Role::Action => "An action.".into(),
        Role::Data if !node.is_callable() => "A data node.".into(),
        Role::Data => format!("A data node; in an expression, `{}`.", usage(node)),
    };
    page.paragraph(format!("{} {role}", node.help));
    let inputs = listed_inputs(node).map(|(name, port)| {
        let choices = match (&port.ty, node.property_set_by(port)) {
            (PortType::Choice(choices), _) => choices,
            (_, property) => property.map_or(&[][..], Property::choices),
        };
        let help = with_choices(port.help, choices);
        vec![code(&name), type_name(&port.ty), sort_name(port.sort).into(), default(port), help]
    });
    page.table(&["Input", "Type", "Takes", "Default", "Meaning"], inputs);
    let outputs =
        node.outputs.iter().map(|output| (output.name, type_name(&output.ty), output.help));
    let flows = node.flows.iter().map(|flow| {
        let ty = match flow.wires {
            Wires::One => "flow",
            Wires::Array => "array of flows",
            Wires::Named => "flows by name",
        };
        (flow.name, ty.into(), flow.help)
    });
    let modes = node.has_modes().then(|| ("modes", "flows by name".into(), Node::MODES_HELP));
    let row = |(name, ty, help): (&str, String, &str)| vec![code(name), ty, help.into()];
    page.table(&["Output", "Type", "Meaning"], outputs.chain(flows).chain(modes).map(row));
    if let Some(shown) = &node.example.map(|example| example()) {
        page.paragraph(if shown.is_element {
            "Example, in an element:"
        } else {
            "Example, in a component of the placement `Hero`:"
        });
        page.code(example::pieces(node, shown));
    }
}

pub fn transform(page: &mut Page) {
    page.heading(2, "The transform");
    page.paragraph(
        "Every object has these properties. Give them start values under `transform` in game.json, \
         where one written as `{ \"expr\": … }` follows that expression. In a graph they are variables, \
         such as `self.transform.position`, for expressions, `set_variable` and `tween`.",
    );
    let row = |&property: &Property| {
        let start = shown(&Transform::default().get(property));
        let help = with_choices(property.help(), property.choices());
        vec![code(property.name()), property.ty().to_string(), start, help]
    };
    page.table(&["Property", "Type", "Default", "Meaning"], Property::ALL.iter().map(row));
}

pub fn code(text: &str) -> String {
    format!("`{text}`")
}

/// The inputs by name. The optional ones of a node that takes any number are listed as one.
fn listed_inputs(node: &Node) -> impl Iterator<Item = (String, &Port)> {
    let first_spare = node.inputs.iter().position(|port| node.is_variadic && !port.is_required());
    let (single, spare) = node.inputs.split_at(first_spare.unwrap_or(node.inputs.len()));
    let spare = spare.first().zip(spare.last());
    let spare = spare.map(|(first, last)| (format!("{} … {}", first.name, last.name), first));
    single.iter().map(|port| (port.name.into(), port)).chain(spare)
}

fn usage(node: &Node) -> String {
    let names = node.inputs.iter().map(|port| port.name);
    let names: Vec<&str> =
        if node.is_variadic { names.take(2).chain(["…"]).collect() } else { names.collect() };
    format!("{}({})", node.name, names.join(", "))
}

fn with_choices(help: &str, choices: &[&str]) -> String {
    match choices {
        [] => help.into(),
        _ => format!("{help} One of {}.", crate::base::words::one_of(choices.iter().copied())),
    }
}

fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Data => "literal, wire, expr",
        Sort::PortOnly => "wire, expr",
        Sort::Parameter => "literal",
        Sort::Values => "inputs by name",
    }
}

pub fn type_name(ty: &PortType) -> String {
    match ty {
        PortType::Is(ty) => return ty.to_string(),
        PortType::Spot => "vector",
        PortType::Group => "element or `list<element>`",
        PortType::Measure => "number or vector",
        PortType::Item => "T",
        PortType::Items => "`list<T>`",
        PortType::Entries => "`map<K, T>`",
        PortType::Key => "K",
        PortType::Keys => "`list<K>`",
        PortType::Collection => "list or map",
        PortType::Inferred | PortType::Name(NameOf::Cell) => "varies",
        PortType::Name(NameOf::States) => "`list<text>`",
        PortType::Name(NameOf::Row) => "text or number",
        PortType::Choice(_) | PortType::Name(_) => "text",
    }
    .into()
}

fn default(port: &Port) -> String {
    match &port.fallback {
        Fallback::Required => "required".into(),
        Fallback::Literal(value) => shown(value),
        Fallback::This => code("self"),
        Fallback::Nothing => "optional".into(),
    }
}

fn shown(value: &Value) -> String {
    code(&one_line(&literal_json(value)))
}
