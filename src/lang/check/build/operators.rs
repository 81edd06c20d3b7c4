//! The types of the operators, whether written in an expression or as nodes.

use super::operand::Origin;
use super::{Builder, Operand};
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::{Fit, List, Span, Type, Value};
use crate::lang::check::model::Operation;

impl Builder<'_, '_> {
    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        sides: [Operand; 2],
        span: Span,
    ) -> Operand {
        let operation = Operation::Arithmetic(operator);
        let has_vector = sides.iter().any(|side| side.ty == Type::Vector);
        if operator == Operator::Add
            && !has_vector
            && let Some(text) = sides.iter().find(|side| side.ty == Type::Text)
        {
            let is_number = |text: &str| {
                text.trim().parse::<f64>().is_ok()
                    || crate::lang::check::literal::looks_computed(text)
            };
            if !text.as_literal().and_then(Value::as_text).is_some_and(|text| is_number(text)) {
                self.error(text.span, "`+` does not join text").help("write `text(a, b)`");
                return self.vertex(operation, Type::Unknown, sides.into(), span);
            }
        }

        // An `any` may hold a number or a vector, and unless the other side settles which, so may the result.
        let anys = sides.iter().filter(|side| side.ty == Type::Any).count();
        let is_open = !has_vector && (anys == 2 || (anys == 1 && operator.scales()));
        let sides = sides.map(|side| {
            let expected = match side.ty {
                Type::Number | Type::Any if has_vector && operator.scales() => side.ty.clone(),
                Type::Any if is_open => Type::Any,
                _ if has_vector => Type::Vector,
                _ => Type::Number,
            };
            self.convert(side, &expected)
        });
        let ty = match (has_vector, is_open) {
            _ if sides.iter().any(Operand::is_invalid) => Type::Unknown,
            (true, _) => Type::Vector,
            (_, true) => Type::Any,
            _ => Type::Number,
        };
        self.vertex(operation, ty, sides.into(), span)
    }

    pub(super) fn negate(&mut self, value: Operand, span: Span) -> Operand {
        let value = match value.ty {
            Type::Vector | Type::Any => value,
            _ => self.convert(value, &Type::Number),
        };
        self.vertex(Operation::Negate, value.ty.clone(), vec![value], span)
    }

    /// Fits both sides to a comparison.
    pub(super) fn compared_sides(
        &mut self,
        comparison: Comparison,
        [a, b]: [Operand; 2],
    ) -> Vec<Operand> {
        if comparison.orders() {
            let is_unordered = |side: &Operand| {
                side.ty.fit(&Type::Number) == Fit::Never && side.as_literal().is_none()
            };
            let both_text = a.ty == Type::Text && b.ty == Type::Text;
            if both_text || is_unordered(&a) || is_unordered(&b) {
                let side = if both_text || is_unordered(&a) { &a } else { &b };
                let (symbol, found) = (comparison.symbol(), side.ty.described());
                self.error(
                    side.span,
                    format!("`{symbol}` orders only numbers, and this is {found}"),
                );
                return vec![a, b];
            }
            return [a, b].map(|side| self.convert(side, &Type::Number)).to_vec();
        }
        let is_match = a.ty.fit(&b.ty) != Fit::Never || b.ty.fit(&a.ty) != Fit::Never;
        let takes_type = |side: &Operand, other: &Operand| match side.as_literal() {
            Some(Value::None) => other.ty.is_reference(),
            _ => side.is_open() && !is_match && other.as_literal().is_none(),
        };
        if takes_type(&b, &a) {
            let b = self.convert(b, &a.ty);
            return vec![a, b];
        }
        if takes_type(&a, &b) {
            return vec![self.convert(a, &b.ty), b];
        }
        if !is_match {
            let (symbol, first, second) = (comparison.symbol(), a.ty.described(), b.ty.described());
            let message =
                format!("`{symbol}` needs two values of one type, not {first} and {second}");
            self.error(b.span, message);
        }
        vec![a, b]
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        sides: [Operand; 2],
        span: Span,
    ) -> Operand {
        let sides = self.compared_sides(comparison, sides);
        self.vertex(Operation::Compare(comparison), Type::Boolean, sides, span)
    }

    /// `and`, `or` or `not`.
    pub(super) fn logic(
        &mut self,
        operation: Operation,
        sides: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let sides = sides.into_iter().map(|side| self.convert(side, &Type::Boolean)).collect();
        self.vertex(operation, Type::Boolean, sides, span)
    }

    pub(super) fn choose(&mut self, [condition, a, b]: [Operand; 3], span: Span) -> Operand {
        let condition = self.convert(condition, &Type::Boolean);
        let condition = self.settle(condition);
        Operand { ty: a.ty.join(&b.ty), span, origin: Origin::Choice(condition, Box::new([a, b])) }
    }

    pub(super) fn list(&mut self, items: Vec<Operand>, span: Span) -> Operand {
        let ty = items.iter().fold(Type::Unknown, |ty, item| ty.join(&item.ty)).list();
        if !self.allows_depth(&ty, span) {
            return Operand::invalid(span);
        }
        // A field of the type `any` can hold more than its structure's type shows.
        let literal =
            |item: &Operand| item.as_literal().filter(|it| it.depth() < List::MAX_DEPTH).cloned();
        let origin = match items.iter().map(literal).collect() {
            Some(literals) => Origin::Literal(Value::list(literals)),
            None => Origin::List(items),
        };
        Operand { ty, span, origin }
    }

    pub(super) fn allows_depth(&mut self, ty: &Type, span: Span) -> bool {
        let is_allowed = ty.depth() <= List::MAX_DEPTH;
        if !is_allowed {
            self.error(span, format!("lists nest more than {} deep", List::MAX_DEPTH))
                .help(List::DEPTH_HELP);
        }
        is_allowed
    }

    /// The type of the items of an operand that must be a list.
    pub(super) fn item_type(&mut self, list: &Operand) -> Type {
        match list.ty.item() {
            // No item can ever come out of `[]`, so any type would do, but it must be a real one.
            Some(Type::Unknown) if !list.is_invalid() => Type::Any,
            Some(item) => item,
            None => self.convert(list.clone(), &Type::Unknown.list()).ty,
        }
    }

    pub(super) fn item(&mut self, list: Operand, index: Operand, span: Span) -> Operand {
        let ty = self.item_type(&list);
        let index = self.convert(index, &Type::Number);
        self.vertex(Operation::Item, ty, vec![list, index], span)
    }
}
