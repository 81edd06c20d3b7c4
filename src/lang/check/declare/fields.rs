//! The variables that each component gives the objects that list it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Context, declared_variable};
use crate::base::words::quoted;
use crate::base::{FieldId, Names, Span, Type, Value};
use crate::content::format::{Declaration, GraphFile, Json, NodeEntry, Spanned, check_length};
use crate::lang::check::names::check_variable;
use crate::lang::registry::{Intrinsic, Registry};
use crate::world::Catalog;

#[derive(Clone, Debug)]
pub struct Field {
    pub id: FieldId,
    pub ty: Type,
    pub start: Value,
    pub span: Span,
    /// Where the start value is written, unless it is left empty.
    pub start_span: Option<Span>,
}

/// A component's variables, in groups so that a structure's are not copied for each user.
#[derive(Debug, Default)]
pub struct Interface {
    groups: Vec<Arc<[Field]>>,
    /// The nodes that may be triggers, each of which costs every kind that lists the component.
    pub triggers: usize,
}

impl Interface {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.groups.iter().flat_map(|group| group.iter())
    }

    pub fn field_count(&self) -> usize {
        self.groups.iter().map(|group| group.len()).sum()
    }

    pub fn types(&self) -> FxHashMap<FieldId, Type> {
        self.fields().map(|field| (field.id, field.ty.clone())).collect()
    }
}

/// The name of the variable, which no expression can write, that keeps a trigger's mode.
pub fn mode_field(component: &str, trigger: &str) -> String {
    format!("{component}/{trigger}")
}

/// The same for the state of a node, if its type is that of a gate.
pub fn gate_field(
    component: &str,
    node: &str,
    type_name: &str,
    registry: &Registry,
) -> Option<String> {
    let is_gate = matches!(registry.get(type_name)?.intrinsic()?, Intrinsic::Gate(_));
    is_gate.then(|| format!("{type_name}@{component}@{node}"))
}

pub fn interfaces(
    graphs: &[&GraphFile],
    structures: &Names<usize, Arc<[Field]>>,
    catalog: &mut Catalog,
    context: &mut Context,
) -> Vec<Interface> {
    let mut interface = |file: &&GraphFile| {
        let Some(component) = &file.component else { return Interface::default() };
        for name in file.instance.keys().filter(|name| structures.find(name).is_some()) {
            let message = format!("{} is the name of a structure already", quoted(name));
            context.diagnostics.error(name.span, message).help("choose another name");
        }
        let mut groups = vec![
            declare(&file.shared.sorted(), "@", catalog, context),
            declare(&file.instance.sorted(), "", catalog, context),
            hidden(component, file, context.registry, catalog),
        ];
        if let Some(stream) = &file.random {
            check_length(stream, stream.span, context.diagnostics);
            catalog.streams.add(stream, ());
        }
        let used: BTreeMap<&str, Span> =
            file.uses.iter().map(|name| (name.as_str(), name.span)).collect();
        for (name, span) in used {
            match structures.get(name) {
                Some(fields) => groups.push(Arc::clone(fields)),
                None => {
                    let error =
                        context.diagnostics.unknown(span, "structure", name, structures.names());
                    error.or_help("declare it under `structures` in game.json");
                    context.lacks_components = true;
                }
            }
        }
        let types = file.nodes.iter().filter_map(|(_, node)| node.0.text("type"));
        Interface { groups, triggers: types.filter(|ty| ty.starts_with("on_")).count() }
    };
    graphs.iter().map(&mut interface).collect()
}

/// `prefix` is `@` for Shared Variables, and `name.` for the fields of a structure.
pub fn declare(
    written: &[&(Spanned<String>, Declaration)],
    prefix: &str,
    catalog: &mut Catalog,
    context: &mut Context,
) -> Arc<[Field]> {
    let field = |(name, declaration): &(Spanned<String>, Declaration)| {
        check_variable(name, context.diagnostics);
        let (ty, start) =
            declared_variable(declaration, prefix.ends_with('.'), catalog, context.diagnostics);
        let id = catalog.fields.add(&format!("{prefix}{}", name.value), ty.clone());
        if catalog.fields[id] != ty {
            catalog.fields[id] = Type::Any;
        }
        let Declaration(json) = declaration;
        let written = if let Json::Object(_) = json.value { json.get("value") } else { Some(json) };
        Field { id, ty, start, span: name.span, start_span: written.map(|json| json.span) }
    };
    written.iter().copied().map(field).collect()
}

/// A variable for each gate, and for each trigger with modes, which holds the position of its mode by name.
fn hidden(
    component: &str,
    file: &GraphFile,
    registry: &Registry,
    catalog: &mut Catalog,
) -> Arc<[Field]> {
    let field = |(id, NodeEntry(node)): &(Spanned<String>, NodeEntry)| {
        let (name, start) = match (node.object("modes"), node.text("mode").unwrap_or_default()) {
            (Some(modes), first) => {
                (mode_field(component, id), modes.keys().filter(|it| it.as_str() < first).count())
            }
            _ => (gate_field(component, id, node.text("type")?, registry)?, 0),
        };
        let (field, start) = (catalog.fields.add(&name, Type::Number), Value::Number(start as f64));
        Some(Field { id: field, ty: Type::Number, start, span: id.span, start_span: None })
    };
    file.nodes.sorted().into_iter().filter_map(field).collect()
}
