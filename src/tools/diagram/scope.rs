//! The names that an expression in a graph can use, and finishing one that is half typed.

use rustc_hash::FxHashSet;

use super::{Analysis, Diagram};
use crate::base::Type;
use crate::base::words::continues_identifier;
use crate::content::format::GraphKind;
use crate::lang::check::call_name;
use crate::lang::check::expression::tokens;
use crate::lang::registry::{NameOf, Port, PortType, Role};
use crate::tools::edit::Brackets;
use crate::world::{Property, gate_of};

/// The name or the path that ends `typed`, which may be empty.
pub fn last_word(typed: &str) -> &str {
    let is_part = |c: char| continues_identifier(c) || matches!(c, '$' | '@' | '.');
    &typed[typed.trim_end_matches(is_part).len()..]
}

impl Analysis {
    /// What could take the place of the last word of an expression, best first. A function ends in
    /// `(`, or in `()` if it takes nothing; a structure ends in `{`, and a label in `: `.
    pub fn completions(&self, diagram: &Diagram, typed: &str) -> Vec<String> {
        let word = last_word(typed);
        if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) || ends_in_text(typed)
        {
            return Vec::new();
        }
        let mut names = self.labels(&typed[..typed.len() - word.len()]);
        names.extend(self.variables(diagram, |_| true));
        let mut typed_names = self.lasting_variables(diagram);
        for card in &diagram.cards {
            for output in &card.outputs {
                let name = format!("{}.{}", card.id, output.name);
                names.push(name.clone());
                typed_names.push((name, output.ty.clone()));
            }
        }
        typed_names.iter().for_each(|(name, ty)| add_fields(name, ty, word, &mut names));
        for function in self.pure_functions().filter(|name| name.starts_with(char::is_uppercase)) {
            let is_bare = self.declared.function_inputs(function).is_some_and(<[_]>::is_empty);
            names.push(call_name(function) + if is_bare { "()" } else { "(" });
        }
        names.extend(self.catalog.structures.names().map(|name| format!("{name}{{")));
        // An expression has its own way to write the nodes that name a Function or a structure.
        let is_only_node =
            |port: &Port| matches!(port.ty, PortType::Name(NameOf::Function | NameOf::Structure));
        let data_nodes = self.registry.iter().filter(|node| node.role == Role::Data);
        for node in data_nodes.filter(|node| !node.inputs.iter().any(is_only_node)) {
            let opening = if node.inputs.is_empty() { "()" } else { "(" };
            names.extend(self.allows(node, diagram).then(|| format!("{}{opening}", node.name)));
        }
        names.extend(["self", "local.index", "true", "false", "none"].map(String::from));

        let wanted = word.to_lowercase();
        let rank = |name: &str| {
            let name = name.to_lowercase();
            let mut parts = name.match_indices(['$', '@', '.', '_']).map(|(at, _)| &name[at + 1..]);
            [name.starts_with(&wanted), parts.any(|part| part.starts_with(&wanted))]
                .iter()
                .position(|is_match| *is_match)
        };
        let mut seen = FxHashSet::default();
        let others = names.into_iter().filter(|name| name != word && seen.insert(name.clone()));
        let mut found: Vec<_> = others.filter_map(|name| Some((rank(&name)?, name))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, name)| name).collect()
    }

    /// The inputs of a Function or the fields of a structure, if one of them can follow `before`.
    fn labels(&self, before: &str) -> Vec<String> {
        let mut brackets = Brackets::default();
        tokens(before).for_each(|(token, _)| brackets.pass(token));
        let names: Vec<&str> = match brackets.label_owner() {
            Some(("{", name)) => self
                .catalog
                .structures
                .get(name)
                .into_iter()
                .flat_map(|it| it.field_names())
                .collect(),
            Some((_, name)) => {
                let called = self.declared.functions.called(name);
                let inputs = called.filter_map(|it| self.declared.function_inputs(it)).flatten();
                inputs.map(|(name, _)| &**name).collect()
            }
            None => Vec::new(),
        };
        names.into_iter().map(|name| format!("{name}: ")).collect()
    }

    /// The locals, and then the variables of the game and of `self` whose type `fits`, as they are written.
    pub(super) fn variables(&self, diagram: &Diagram, fits: impl Fn(&Type) -> bool) -> Vec<String> {
        let lasting = self.lasting_variables(diagram).into_iter().filter(|(_, ty)| fits(ty));
        diagram.locals.iter().cloned().chain(lasting.map(|(name, _)| name)).collect()
    }

    fn lasting_variables(&self, diagram: &Diagram) -> Vec<(String, Type)> {
        let catalog = &self.catalog;
        let global = |(id, slot): (_, &crate::world::Slot)| {
            (format!("${}", catalog.globals.name(id)), slot.ty.clone())
        };
        let mut variables: Vec<_> = catalog.globals.iter().map(global).collect();
        let fields = match diagram.kind {
            GraphKind::Component => {
                let mut fields = self.declared.fields_of(&diagram.name, catalog);
                let is_used = |members: &[_]| members.first().is_some_and(|it| fields.contains(it));
                let wholes =
                    catalog.members.iter().filter(|(id, it)| is_used(it) && !fields.contains(id));
                fields.extend(Vec::from_iter(wholes.map(|(id, _)| *id)));
                fields
            }
            GraphKind::Function => catalog.fields.iter().map(|(id, _)| id).collect(),
            GraphKind::Element => return variables,
        };
        for id in
            fields.into_iter().filter(|&id| !catalog.is_mode(id) && gate_of(catalog, id).is_none())
        {
            let name = catalog.fields.name(id);
            let written = match name.strip_prefix('@') {
                Some(shared) => format!("@self.{shared}"),
                None => format!("self.{name}"),
            };
            variables.push((written, catalog.fields[id].clone()));
        }
        let property = |it: &Property| (format!("self.transform.{}", it.name()), it.ty());
        variables.extend(Property::ALL.iter().map(property));
        variables
    }
}

/// Adds the fields of each structure that `word` has gone into.
fn add_fields(name: &str, ty: &Type, word: &str, names: &mut Vec<String>) {
    let is_entered = word.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
    let (Type::Structure(structure), true) = (ty, is_entered) else { return };
    for field in &structure.fields {
        let path = format!("{name}.{}", field.name);
        names.push(path.clone());
        add_fields(&path, &field.ty, word, names);
    }
}

/// Whether a quote is still open at the end of an expression.
fn ends_in_text(typed: &str) -> bool {
    let last = tokens(typed).last();
    last.is_some_and(|(token, range)| token.is_none() && typed[range].starts_with(['\'', '"']))
}
