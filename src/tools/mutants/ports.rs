//! The changes to a node's type and to what its inputs hold.

use super::expressions::{self, is_neutral, other_number, replacements};
use super::{Edit, Finder, Subject};
use crate::base::arithmetic::Operator;
use crate::base::words::{number, quoted};
use crate::content::format::{Json, Spanned};
use crate::lang::check::Operation;
use crate::lang::check::expression::Locator;
use crate::lang::registry::{Fallback, NameOf, Port, PortType, Role, Sort};

/// A long literal list is data, and its first items stand for the rest.
const MOST_ITEMS: usize = 4;

impl Finder<'_> {
    pub(super) fn in_ports(&mut self, subject: Subject) {
        let Subject { node, entry, vertex } = subject;
        self.in_word(subject, "type", node.name);
        for port in &node.inputs {
            match (entry.get(port.name), &port.ty) {
                // Most triggers that fire together can do so in any order.
                _ if node.role == Role::Trigger && port.name == "order" => {}
                (written, PortType::Choice(choices)) => {
                    let word = written.and_then(|json| json.as_text()).unwrap_or(choices[0]);
                    self.in_word(subject, port.name, word);
                }
                (Some(json), PortType::Name(NameOf::Variable)) => self.in_expression(subject, json),
                (Some(json), _) if port.sort == Sort::Values => {
                    // A call must give every input a value.
                    let are_optional = self.graph.operation(vertex).callee().is_none();
                    for (name, json) in json.as_object().into_iter().flat_map(|it| it.iter()) {
                        self.in_input(subject, name, json, are_optional);
                    }
                }
                (Some(json), _) => self.in_input(subject, port.name, json, can_drop(port, json)),
                (None, _) => {}
            }
        }
        let has_order = match self.graph.operation(vertex) {
            Operation::Arithmetic(operator) => {
                !matches!(operator, Operator::Add | Operator::Multiply)
            }
            operation => matches!(operation, Operation::Choose),
        };
        if has_order {
            self.swap(subject, ["a", "b"]);
        }
    }

    pub(super) fn swap(&mut self, subject: Subject, keys @ [first, second]: [&'static str; 2]) {
        let [a, b] = keys.map(|key| subject.entry.get(key).map(|json| json.span));
        let [a_text, b_text] = [a, b].map(|span| span.map_or("null", |it| self.sources.text(it)));
        if let Some(span) = a.or(b).filter(|_| a_text != b_text) {
            self.add(subject, span, format!("swap `{first}` and `{second}`"), Edit::Swap(keys));
        }
    }

    fn in_word(&mut self, subject: Subject, key: &'static str, word: &str) {
        let right = subject.entry.get("b").or(subject.entry.get("value")).map(|json| &json.value);
        if matches!(right, Some(&Json::Number(right)) if is_neutral(word, right)) {
            return;
        }
        let written = subject.entry.get(key).map(|json| json.span);
        let span = written.unwrap_or(self.graph.model[subject.vertex].place.span);
        for new in replacements(word) {
            let change = format!("change `{key}` from `{word}` to `{new}`");
            self.add(subject, span, change, Edit::Set(key, new));
        }
    }

    fn in_input(&mut self, subject: Subject, name: &str, json: &Spanned<Json>, can_drop: bool) {
        let name = quoted(name);
        if json.as_object().is_none() {
            return self.in_literal(subject, &name, json);
        }
        if can_drop {
            let what =
                if json.get("from").is_some() { "the wire into" } else { "the expression in" };
            self.add(subject, json.span, format!("drop {what} {name}"), Edit::Remove(json.span));
        }
        json.get("expr").into_iter().for_each(|text| self.in_expression(subject, text));
    }

    fn in_literal(&mut self, subject: Subject, name: &str, json: &Spanned<Json>) {
        let (new, written) = match json.value {
            Json::Number(old) => (Json::Number(other_number(old)), number(other_number(old))),
            Json::Boolean(old) => (Json::Boolean(!old), (!old).to_string()),
            Json::Array(ref items) => {
                for (index, item) in items.iter().enumerate().take(MOST_ITEMS) {
                    self.in_literal(subject, &format!("item {index} of {name}"), item);
                }
                return;
            }
            _ => return,
        };
        let change = format!("change {name} from {} to {written}", self.sources.text(json.span));
        self.add(subject, json.span, change, Edit::Replace(json.span, new));
    }

    fn in_expression(&mut self, subject: Subject, json: &Spanned<Json>) {
        let Some(text) = json.as_text() else { return };
        let locator = Locator::new(self.sources.text(json.span), json.span, text);
        for splice in expressions::changes(text) {
            let (span, change) = (locator.span(&splice.0), expressions::describe(text, &splice));
            self.add(subject, span, change, Edit::Splice(json.span, splice.0, splice.1));
        }
    }
}

/// Whether leaving an input out is allowed, and gives it something else.
fn can_drop(port: &Port, json: &Spanned<Json>) -> bool {
    match port.fallback {
        Fallback::Required => false,
        Fallback::This => {
            json.get("expr").and_then(|it| it.as_text()).map(str::trim) != Some("self")
        }
        Fallback::Literal(_) | Fallback::Nothing => true,
    }
}
