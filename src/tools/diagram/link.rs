//! Whether a wire may join two ports, and what it writes.

use serde_json::{Value, json};

use super::{Card, Diagram, End, Look, Pin};
use crate::base::words::quoted;
use crate::base::{Fit, Type};
use crate::lang::registry::Sort;
use crate::tools::edit::Slot;

/// A wire as the file has it: `value` goes in this slot of this node.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub node: String,
    pub slot: Slot,
    pub value: Value,
}

/// How well an output suits an input. The best is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Exact,
    Related,
    /// One side is `any`.
    Loose,
}

const NO_PORT: &str = "There is no such port.";

/// What an input holds to read an output. The port `value` goes without saying.
pub fn wire_from(node: &str, port: &str) -> Value {
    match port {
        "value" => json!({ "from": node }),
        _ => json!({ "from": format!("{node}.{port}") }),
    }
}

impl Diagram {
    /// The wire between two ends, given in either order, or why there can be none.
    pub fn link(&self, a: End, b: End) -> Result<Link, String> {
        let (from, to) = if a.pin.is_output() { (a, b) } else { (b, a) };
        let refusal = match (from.pin, to.pin) {
            _ if a.card == b.card => "A node cannot be wired to itself.",
            (Pin::Exit(row), Pin::FlowIn) => return self.flow_link(from.card, row, to.card),
            (Pin::Output(output), Pin::Input(input)) => {
                return self.data_link((from.card, output), (to.card, input));
            }
            (Pin::Exit(_), Pin::Exit(_)) | (Pin::Output(_), Pin::Output(_)) => {
                "Both are outputs, and a wire goes from an output to an input."
            }
            (Pin::FlowIn, Pin::FlowIn) | (Pin::Input(_), Pin::Input(_)) => {
                "Both are inputs, and a wire goes from an output to an input."
            }
            _ => "One is a flow port and the other a data port.",
        };
        Err(refusal.into())
    }

    fn flow_link(&self, from: usize, row: usize, to: usize) -> Result<Link, String> {
        let source = self.cards.get(from).ok_or(NO_PORT)?;
        let exit = source.exits.get(row).ok_or(NO_PORT)?;
        let next = self.cards.get(to).filter(|card| card.has_flow_input).ok_or(NO_PORT)?;
        if self.leads(to, from, |card| &card.followers) {
            return Err("The flow would go round in a cycle. To repeat nodes, use `repeat`, `while` or `for_each`.".into());
        }
        Ok(Link { node: source.id.clone(), slot: exit.slot.clone(), value: json!(next.id) })
    }

    fn data_link(&self, from: (usize, usize), to: (usize, usize)) -> Result<Link, String> {
        let source = self.cards.get(from.0).ok_or(NO_PORT)?;
        let output = source.outputs.get(from.1).ok_or(NO_PORT)?;
        let input = self.input(to.0, to.1).ok_or(NO_PORT)?;
        if input.sort == Sort::Parameter {
            let label = quoted(&input.label);
            return Err(format!("{label} is a parameter, which takes only a literal."));
        }
        if self.matching(from, self, to).is_none() {
            let takes = Vec::from_iter(input.facts.wires.iter().map(Type::described)).join(" or ");
            let (label, gives) = (quoted(&input.label), output.ty.described());
            return Err(format!("{label} takes {takes}, and this is {gives}."));
        }
        self.refuse_data_cycle(from.0, to.0)?;

        let node = self.cards[to.0].id.clone();
        Ok(Link { node, slot: input.slot.clone(), value: wire_from(&source.id, &output.name) })
    }

    /// How an output of this diagram suits an input of `other`, if it can. Each is a card and a row.
    pub(super) fn matching(
        &self,
        from: (usize, usize),
        other: &Diagram,
        to: (usize, usize),
    ) -> Option<Match> {
        let gives = &self.cards.get(from.0)?.outputs.get(from.1)?.ty;
        let input = other.input(to.0, to.1).filter(|row| row.sort != Sort::Parameter)?;
        let matching = |takes: &Type| match gives.fit(takes) {
            Fit::Never => {
                let may_change = self.cards[from.0].gives_measure;
                (may_change && matches!(takes, Type::Number | Type::Vector))
                    .then_some(Match::Related)
            }
            _ if *gives == Type::Any || *takes == Type::Any => Some(Match::Loose),
            _ if gives == takes => Some(Match::Exact),
            _ => Some(Match::Related),
        };
        input.facts.wires.iter().filter_map(matching).min()
    }

    /// A flow node keeps its outputs, so only data nodes can wait on one another.
    pub(super) fn refuse_data_cycle(&self, source: usize, reader: usize) -> Result<(), String> {
        let are_data = [source, reader].iter().all(|&card| self.cards[card].look == Look::Data);
        if are_data && self.leads(reader, source, |card| &card.data_readers) {
            return Err(
                "The value would depend on itself. Keep a value from before in a variable.".into(),
            );
        }
        Ok(())
    }

    fn leads(&self, start: usize, goal: usize, onward: fn(&Card) -> &Vec<usize>) -> bool {
        let cards = &self.cards;
        let (mut is_seen, mut waiting) = (vec![false; cards.len()], vec![start]);
        while let Some(card) = waiting.pop() {
            if card == goal {
                return true;
            }
            if card < cards.len() && !std::mem::replace(&mut is_seen[card], true) {
                waiting.extend(onward(&cards[card]));
            }
        }
        false
    }
}
