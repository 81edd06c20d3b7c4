//! The variables that each component gives the objects that list it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Context, declared_variable};
use crate::base::words::quoted;
use crate::base::{FieldId, Names, Span, Type, Value};
use crate::content::format::{Declaration, GraphFile, Json, Named, Spanned};
use crate::lang::check::names::check_variable;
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

pub fn interfaces(
    graphs: &[&GraphFile],
    catalog: &mut Catalog,
    context: &mut Context,
) -> Vec<Interface> {
    let mut structures: Names<usize, Arc<[Field]>> = Names::default();
    for (name, fields) in context.game.structures.sorted() {
        check_variable(name, context.diagnostics);
        if fields.0.is_empty() && context.diagnostics.has_lost_names() {
            context.diagnostics.lose([name.as_str()]);
        }
        structures.add(name, declare(fields, &format!("{}.", name.value), catalog, context));
    }
    let mut interface = |file: &&GraphFile| {
        let Some(component) = &file.component else { return Interface::default() };
        for name in file.instance.keys().filter(|name| structures.find(name).is_some()) {
            let message = format!("{} is the name of a structure already", quoted(name));
            context.diagnostics.error(name.span, message).help("choose another name");
        }
        let mut groups = vec![
            declare(&file.shared, "@", catalog, context),
            declare(&file.instance, "", catalog, context),
            modes(component, file, catalog),
        ];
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

fn declare(
    written: &Named<Declaration>,
    prefix: &str,
    catalog: &mut Catalog,
    context: &mut Context,
) -> Arc<[Field]> {
    let field = |(name, declaration): &(Spanned<String>, Declaration)| {
        check_variable(name, context.diagnostics);
        let (ty, start) = declared_variable(declaration, catalog, context.diagnostics);
        let id = catalog.fields.add(&format!("{prefix}{}", name.value), ty.clone());
        if catalog.fields[id] != ty {
            catalog.fields[id] = Type::Any;
        }
        let Declaration(json) = declaration;
        let written = if let Json::Object(_) = json.value { json.get("value") } else { Some(json) };
        Field { id, ty, start, span: name.span, start_span: written.map(|json| json.span) }
    };
    written.sorted().into_iter().map(field).collect()
}

/// A variable for each trigger with modes, which holds the position of its mode by name.
fn modes(component: &str, file: &GraphFile, catalog: &mut Catalog) -> Arc<[Field]> {
    let field = |(id, node): &(Spanned<String>, crate::content::format::NodeEntry)| {
        let (modes, first) = (node.0.object("modes")?, node.0.text("mode").unwrap_or_default());
        let start = Value::Number(modes.keys().filter(|name| name.as_str() < first).count() as f64);
        let field = catalog.fields.add(&mode_field(component, id), Type::Number);
        Some(Field { id: field, ty: Type::Number, start, span: id.span, start_span: None })
    };
    file.nodes.sorted().into_iter().filter_map(field).collect()
}
