//! Expands an expression into data vertices.

use super::{Builder, Operand};
use crate::base::{Span, Spelling, Value};
use crate::lang::check::expression::{self, Binary, Form, Locator, TermId};
use crate::lang::check::model::Operation;

/// The operands of the terms that have been built and not yet used.
pub(super) struct Built(Vec<Option<Operand>>);

impl Built {
    pub fn take(&mut self, term: TermId) -> Operand {
        self.0[term].take().unwrap_or_else(|| Operand::invalid(Span::default()))
    }

    fn take_all(&mut self, terms: &[TermId]) -> Vec<Operand> {
        terms.iter().map(|&term| self.take(term)).collect()
    }
}

impl Builder<'_, '_> {
    /// Builds the expression `text`, which is the JSON string at `span`.
    pub fn expression(&mut self, text: &str, span: Span) -> Operand {
        let locator = Locator::new(self.scope.sources.text(span), span, text);
        let parsed = self.drafts.expressions.remove(&span);
        let terms = match parsed.unwrap_or_else(|| expression::parse(text)) {
            Ok(parsed) => parsed.terms,
            Err(error) => {
                self.error(locator.span(&error.range), error.message).help =
                    error.help.map(String::from);
                self.diagnostics.symbols.unchecked.push(span);
                return Operand::invalid(span);
            }
        };
        let mut built = Built(Vec::with_capacity(terms.len()));
        for term in terms {
            if let Form::Literal(Value::Text(literal)) = &term.form {
                let inside = locator.span(&(term.range.start + 1..term.range.end - 1));
                let quote = text.as_bytes()[term.range.start].into();
                self.diagnostics.symbols.text(literal, inside, Spelling::Quoted(quote));
            }
            let operand = self.term(term.form, locator.span(&term.range), &locator, &mut built);
            built.0.push(Some(operand));
        }
        built.0.pop().flatten().unwrap_or_else(|| Operand::invalid(span))
    }

    fn term(&mut self, form: Form, span: Span, locator: &Locator, built: &mut Built) -> Operand {
        match form {
            Form::Literal(value) => Operand::literal(value, span),
            Form::List(items) => self.list(built.take_all(&items), span),
            Form::Path(path) => self.path(&path, span, locator, built),
            Form::Call(name, inputs) => {
                self.call(&name.text, locator.span(&name.range), built.take_all(&inputs), span)
            }
            Form::Negate(value) => self.negate(built.take(value), span),
            Form::Not(value) => self.logic(Operation::Not, vec![built.take(value)], span),
            Form::Choose(parts) => self.choose(parts.map(|part| built.take(part)), span),
            Form::Binary(operator, a, b) => {
                let sides = [a, b].map(|side| built.take(side));
                match operator {
                    Binary::Or => self.logic(Operation::Or, sides.into(), span),
                    Binary::And => self.logic(Operation::And, sides.into(), span),
                    Binary::Compare(comparison) => self.compare(comparison, sides, span),
                    Binary::Arithmetic(operator) => self.arithmetic(operator, sides, span),
                }
            }
        }
    }
}
