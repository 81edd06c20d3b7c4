//! Expands an expression into data vertices.

use std::ops::Range;

use super::{Builder, Operand};
use crate::base::Span;
use crate::graph::expression::{self, Binary, Form, TermId};
use crate::graph::model::Operation;

/// Finds where the bytes of an expression lie in its file, where JSON escapes may lengthen them.
pub(super) struct Locator {
    /// Inside the quotes.
    text: Span,
    /// For each escape: the offset in the expression just after it, and the offset in `text` there.
    escapes: Vec<(usize, usize)>,
}

impl Locator {
    fn new(written: &str, span: Span, decoded: &str) -> Self {
        let text =
            Span { start: (span.start + 1).min(span.end), end: span.end.saturating_sub(1), ..span };
        let mut escapes = Vec::new();
        if written.len() != decoded.len() + 2 {
            let (written, mut at) = (written.as_bytes().get(1..).unwrap_or_default(), 0);
            for (offset, character) in decoded.char_indices() {
                let length = match written.get(at..at + 2) {
                    Some(b"\\u") => 6 * character.len_utf16(),
                    Some([b'\\', _]) => 2,
                    _ => character.len_utf8(),
                };
                at += length;
                if length != character.len_utf8() {
                    escapes.push((offset + character.len_utf8(), at));
                }
            }
        }
        Self { text, escapes }
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        let place = |offset: usize| {
            let escapes = self.escapes.partition_point(|&(after, _)| after <= offset);
            let (decoded, written) =
                escapes.checked_sub(1).map_or((0, 0), |last| self.escapes[last]);
            (self.text.start + (written + offset - decoded) as u32).min(self.text.end)
        };
        Span { start: place(range.start), end: place(range.end), ..self.text }
    }
}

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
        let terms = match self
            .drafts
            .expressions
            .remove(&span)
            .unwrap_or_else(|| expression::parse(text))
        {
            Ok(parsed) => parsed.terms,
            Err(error) => {
                self.error(locator.span(&error.range), error.message).help =
                    error.help.map(String::from);
                return Operand::invalid(span);
            }
        };
        let mut built = Built(Vec::with_capacity(terms.len()));
        for term in terms {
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
