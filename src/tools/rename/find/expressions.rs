//! The names in expressions.

use super::{Finder, Written};
use crate::base::{Id, Span, Type, Value};
use crate::lang::check::expression::{self, Form, Path, Root, Step, Term, TermId};
use crate::lang::registry::PortType;
use crate::tools::rename::symbol::{Mention, Sort, Spelling, Symbol};
use crate::world::Property;

impl<'a> Finder<'a> {
    /// The expression `text`, which is the JSON string at `span`.
    pub(super) fn expression(&mut self, text: &'a str, span: Span) {
        let Ok(parsed) = expression::parse(text) else { return self.found.unreadable.push(span) };
        let written = self.string(text, span);
        for term in &parsed.terms {
            match &term.form {
                Form::Path(path) => self.path(path, &parsed.terms, &written),
                Form::Call(name, inputs) => self.call(&name.text, inputs, &parsed.terms, &written),
                _ => self.found.texts.extend(text_literal(term, &written)),
            }
        }
    }

    fn call(&mut self, function: &str, inputs: &[TermId], terms: &[Term], written: &Written) {
        let Some(node) = self.registry.get(function) else { return };
        let mut table = None;
        for (port, &input) in node.inputs.iter().zip(inputs) {
            if let PortType::Name(of) = port.ty {
                let span = written.locator.span(&terms[input].range);
                self.names_in_port(of, possible_texts(input, terms, written), span, &mut table);
            }
        }
    }

    /// What is known of the object that a path starts from: `self`, or `placed('Its Name')`.
    fn holder(&self, root: &Root, terms: &[Term]) -> Option<Symbol> {
        match root {
            Root::Name(word) if word.text == "self" => self.this.clone(),
            Root::Term(term)
                if let Form::Call(function, inputs) = &terms[*term].form
                    && function.text == "placed" =>
            {
                let Form::Literal(Value::Text(name)) = &terms[*inputs.first()?].form else {
                    return None;
                };
                let placement =
                    &self.catalog.scene[self.catalog.placement_names.get(name)?.index()];
                Some(Sort::Kind.named(self.catalog.kinds.name(placement.kind)))
            }
            _ => None,
        }
    }

    /// Binds each name as the checker does, except that it takes every `.x` for a variable.
    fn path(&mut self, path: &Path, terms: &[Term], written: &Written) {
        if let Some(Step::Field(first)) = path.steps.first() {
            self.hold(written.locator.span(&first.range), self.holder(&path.root, terms));
        }
        let field = |step: &Step| match step {
            Step::Field(word) => Some(written.part(word.range.clone())),
            Step::Item(..) => None,
        };
        let mut steps = path.steps.iter().map(field).peekable();
        match &path.root {
            Root::Global(word) => {
                let name = written.part(word.range.start + 1..word.range.end);
                self.add(Sort::Global.named(&word.text), &name);
            }
            Root::Name(word) if word.text == "local" => return,
            Root::Name(word) => {
                let name = written.part(word.range.clone());
                match self.scope.as_ref().and_then(|scope| scope.symbol(&word.text)) {
                    Some(node) if node.sort == Sort::Node => {
                        self.output(&name, steps.next().flatten().as_ref())
                    }
                    Some(variable) => self.add(variable, &name),
                    None => {}
                }
            }
            Root::Term(_) => {}
        }
        let catalog = self.catalog;
        let is_declared = |name: &str| catalog.fields.find(name).is_some();
        let mut wants_shared = path.is_shared;
        while let Some(step) = steps.next() {
            let Some(step) = step else { continue };
            let name = &*step.name;
            let is_field_of_it = |next: &Option<Mention>| {
                next.as_ref().is_some_and(|next| is_declared(&format!("{name}.{}", next.name)))
            };
            if name == "transform" {
                let property = steps.next().flatten().and_then(|step| Property::named(&step.name));
                if property.is_none_or(|property| property.ty() != Type::Object) {
                    return;
                }
            } else if wants_shared && is_declared(&format!("@{name}")) {
                wants_shared = false;
                self.add(Sort::Shared.named(name), &step);
            } else if is_declared(name) {
                self.add(Sort::Instance.named(name), &step);
            } else if let Some(Some(field)) = steps.next_if(is_field_of_it) {
                self.structure_field([step, field]);
            }
        }
    }
}

/// The texts that a term can give, if it is a text or chooses among texts.
pub fn possible_texts(term: TermId, terms: &[Term], written: &Written) -> Option<Vec<Mention>> {
    let (mut texts, mut rest) = (Vec::new(), vec![term]);
    while let Some(term) = rest.pop() {
        match terms[term].form {
            Form::Choose([_, a, b]) => rest.extend([a, b]),
            _ => texts.push(text_literal(&terms[term], written)?),
        }
    }
    Some(texts)
}

fn text_literal(term: &Term, written: &Written) -> Option<Mention> {
    let Form::Literal(Value::Text(text)) = &term.form else { return None };
    Some(Mention {
        name: text.clone(),
        span: written.locator.span(&(term.range.start + 1..term.range.end - 1)),
        spelling: Spelling::Quoted(written.text[term.range.clone()].chars().next()?),
    })
}
