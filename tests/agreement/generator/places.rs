//! Variables, and the parts of them that can be read and set.

use super::super::case::PROPERTIES;
use super::declarations::{FIELDS, PLACEMENTS, item_type};
use super::{Builder, Scope, Type};

/// A Per Instance or Shared Variable of an object.
pub fn member(owner: &str, field: &str) -> String {
    field.strip_prefix('@').map_or(format!("{owner}.{field}"), |name| format!("@{owner}.{name}"))
}

impl Builder<'_> {
    pub(super) fn place(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
        is_set: bool,
    ) -> String {
        let list =
            self.dice.pick_if(&self.declared.globals, |(_, list)| item_type(list) == Some(ty));
        // The evaluator knows only upright squares and circles.
        let is_property = |&(name, other): &(&str, Type)| {
            other == ty && !(is_set && ["active", "size", "collider", "rotation"].contains(&name))
        };
        let sort =
            if self.dice.percent(35) { self.declared.favourite_place } else { self.dice.below(20) };
        match sort {
            0..9 if let Some((name, _)) = self.dice.pick_if(&self.variables, |it| it.1 == ty) => {
                name
            }
            9..12
                if depth > 0
                    && let Some((field, _)) = self.dice.pick_if(FIELDS, |it| it.1 == ty) =>
            {
                // `@` takes a plain variable as its object.
                let owner = if field.starts_with('@') {
                    if self.outputs.is_some() { "self" } else { "$leader" }.into()
                } else {
                    self.owner(scope, depth - 1)
                };
                member(&owner, field)
            }
            9..12 if depth > 0 && ty == "any" => member("$leader", "mixed"),
            12 | 13 if depth > 0 && ty == "number" && self.dice.percent(35) => {
                format!(
                    "$board[{}][{}]",
                    self.index(scope, depth - 1),
                    self.index(scope, depth - 1)
                )
            }
            12..15 if depth > 0 && ty == "list<number>" => {
                format!("$board[{}]", self.index(scope, depth - 1))
            }
            12 | 13
                if depth > 0
                    && let Some((_, list)) = list =>
            {
                let list = self.place(scope, list, depth - 1, is_set);
                format!("{list}[{}]", self.index(scope, depth - 1))
            }
            14 if depth > 0
                && let Some((property, _)) = self.dice.pick_if(&PROPERTIES, is_property) =>
            {
                format!("{}.transform.{property}", self.owner(scope, depth - 1))
            }
            15 if depth > 0 && ty == "number" => {
                let vector = match self.dice.percent(50) {
                    true => format!("{}.transform.position", self.owner(scope, depth - 1)),
                    false => self.place(scope, "vector", depth - 1, is_set),
                };
                format!("{vector}.{}", self.dice.pick(&['x', 'y']))
            }
            16..19
                if depth > 0
                    && let Some(part) = self.part(scope, ty, depth - 1, is_set) =>
            {
                part
            }
            0..8 if ty == "any" => member("$leader", "mixed"),
            _ => format!(
                "${}",
                self.dice.pick_if(&self.declared.globals, |it| it.1 == ty).unwrap().0
            ),
        }
    }

    /// A local, an input or a variable of `self`.
    pub(super) fn near_number(&mut self) -> String {
        self.dice.pick_if(&self.variables, |it| it.1 == "number").unwrap().0
    }

    /// An object, written so that `.name` can follow.
    pub(super) fn owner(&mut self, scope: &mut Scope, depth: usize) -> String {
        match self.dice.below(6) {
            0 | 1 => format!("placed('{}')", self.dice.pick(&PLACEMENTS)),
            2 if let Some((output, _)) =
                self.dice.pick_if(&scope.outputs, |it| it.1 == "object") =>
            {
                output
            }
            // A component may name only those variables of `self` that it declares.
            3 if self.outputs.is_some() => "self".into(),
            _ => self.place(scope, "object", depth, false),
        }
    }

    /// Mostly 0 or 1, which most lists have.
    pub(super) fn index(&mut self, scope: &mut Scope, depth: usize) -> String {
        match self.dice.below(4) {
            _ if self.dares() => self.expression(scope, "number", depth).text,
            0 => "random(0, 1)".into(),
            1 => format!("{} ? 1 : 0", self.operand(scope, "boolean", depth)),
            _ => self.dice.below(2).to_string(),
        }
    }

    pub(super) fn row(&mut self, scope: &mut Scope) -> String {
        match self.dice.below(4) {
            _ if self.dares() && self.dice.percent(30) => "text('n', 'ew')".into(),
            0 => self.dice.pick(&["'top'", "'low'", "dataCount('Stock') - 1"]).into(),
            _ => self.index(scope, 1),
        }
    }
}
