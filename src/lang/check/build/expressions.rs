//! Expands an expression into data vertices.

use rustc_hash::FxHashMap;

use super::{Builder, Operand};
use crate::base::{Span, Spelling, Value};
use crate::lang::check::expression::{
    self, Argument, Binary, Form, Locator, Path, Root, Step, TermId, Word,
};
use crate::lang::check::model::Operation;

/// The operands of the terms that have been built and not yet used.
#[derive(Default)]
pub(super) struct Built {
    operands: Vec<Option<Operand>>,
    /// By term: the name after it and a `.`, unless a call has taken that for its output.
    pub followers: FxHashMap<TermId, (String, Span)>,
}

/// A value, and the name that stands before it if one does.
pub(super) type Labelled = (Option<(String, Span)>, Operand);

impl Built {
    pub fn take(&mut self, term: TermId) -> Operand {
        self.operands[term].take().unwrap_or_else(|| Operand::invalid(Span::default()))
    }

    fn take_labelled(&mut self, arguments: Vec<Argument>, locator: &Locator) -> Vec<Labelled> {
        let label = |word: Word| (word.text, locator.span(&word.range));
        arguments.into_iter().map(|(name, term)| (name.map(label), self.take(term))).collect()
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
        let mut built = Built::default();
        for term in &terms {
            if let Form::Path(Path { root: Root::Term(root), steps, .. }) = &term.form
                && let [Step::Field(Word { text, range }), ..] = &steps[..]
            {
                built.followers.insert(*root, (text.clone(), locator.span(range)));
            }
        }
        for term in terms {
            if let Form::Literal(Value::Text(literal)) = &term.form {
                let inside = locator.span(&(term.range.start + 1..term.range.end - 1));
                let quote = text.as_bytes()[term.range.start].into();
                self.diagnostics.symbols.text(literal, inside, Spelling::Quoted(quote));
            }
            let operand = self.term(term.form, locator.span(&term.range), &locator, &mut built);
            built.operands.push(Some(operand));
        }
        built.operands.pop().flatten().unwrap_or_else(|| Operand::invalid(span))
    }

    fn term(&mut self, form: Form, span: Span, locator: &Locator, built: &mut Built) -> Operand {
        match form {
            Form::Literal(value) => Operand::literal(value, span),
            Form::List(items) => self.list(built.take_all(&items), span),
            Form::Path(path) => self.path(&path, span, locator, built),
            Form::Map(parts) => self.map(built.take_all(&parts), span),
            Form::Record(name, fields) => self.record(
                (&name.text, locator.span(&name.range)),
                built.take_labelled(fields, locator),
                span,
            ),
            Form::Call(Word { text: name, range }, inputs) => {
                let (inputs, name_span) =
                    (built.take_labelled(inputs, locator), locator.span(&range));
                if self.scope.registry.get(&name).is_none()
                    && self.scope.functions.called(&name).len() > 0
                {
                    let term = built.operands.len();
                    let mut follower = built.followers.remove(&term);
                    let value =
                        self.call_in_expression((&name, name_span), inputs, &mut follower, span);
                    built.followers.extend(follower.map(|follower| (term, follower)));
                    return value;
                }
                let label = inputs.iter().find_map(|(label, _)| label.as_ref());
                if let Some((_, label)) = label.filter(|_| self.scope.registry.get(&name).is_some())
                {
                    let message = format!("`{name}` takes its inputs in order, with no names");
                    return self.refuse(
                        *label,
                        message,
                        format!("`wireplay nodes {name}` shows that order"),
                    );
                }
                self.call(
                    &name,
                    name_span,
                    inputs.into_iter().map(|(_, input)| input).collect(),
                    span,
                )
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
