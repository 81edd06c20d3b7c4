//! The names that an expression in a graph can use, and finishing one that is half typed.

use super::{Analysis, Diagram};
use crate::base::Type;
use crate::base::words::continues_identifier;
use crate::content::format::GraphKind;
use crate::lang::check::expression::tokens;
use crate::lang::registry::Role;
use crate::world::Property;

/// The name or the path that ends `typed`, which may be empty.
pub fn last_word(typed: &str) -> &str {
    let is_part = |c: char| continues_identifier(c) || matches!(c, '$' | '@' | '.');
    &typed[typed.trim_end_matches(is_part).len()..]
}

impl Analysis {
    /// What could take the place of the last word of an expression, best first. A function ends in
    /// `(`, or in `()` if it takes nothing.
    pub fn completions(&self, diagram: &Diagram, typed: &str) -> Vec<String> {
        let word = last_word(typed);
        if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) || ends_in_text(typed)
        {
            return Vec::new();
        }
        let mut names = self.variables(diagram, |_| true);
        for card in &diagram.cards {
            names.extend(card.outputs.iter().map(|output| format!("{}.{}", card.id, output.name)));
        }
        for node in self.registry.iter().filter(|node| node.role == Role::Data) {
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
        let others = names.into_iter().filter(|name| name != word);
        let mut found: Vec<_> = others.filter_map(|name| Some((rank(&name)?, name))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, name)| name).collect()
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
            GraphKind::Component => self.declared.fields_of(&diagram.name, catalog),
            GraphKind::Function => catalog.fields.iter().map(|(id, _)| id).collect(),
            GraphKind::Element => return variables,
        };
        for id in fields.into_iter().filter(|&id| !catalog.is_mode(id)) {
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

/// Whether a quote is still open at the end of an expression.
fn ends_in_text(typed: &str) -> bool {
    let last = tokens(typed).last();
    last.is_some_and(|(token, range)| token.is_none() && typed[range].starts_with(['\'', '"']))
}
