//! Finds the wires between a diagram's cards.

use rustc_hash::FxHashMap;

use super::{Content, Diagram, End, Look, OutputRow, Pin, Wire};
use crate::base::Type;
use crate::content::format::wire_source;
use crate::lang::check::expression::{self, Form, Path, Root, Step};
use crate::lang::registry::Sort;

/// Draws a wire for each exit and `from` that names a port, which is then no longer broken.
/// A card that `hides_outputs` gains whichever outputs others read.
pub fn connect(diagram: &mut Diagram, hides_outputs: &[bool]) {
    let cards = diagram.cards.iter().enumerate().map(|(at, card)| (card.id.clone(), at)).collect();
    let mut wiring = Wiring { diagram, cards, hides_outputs };
    for card in 0..hides_outputs.len() {
        (0..wiring.diagram.cards[card].exits.len()).for_each(|row| wiring.exit(card, row));
        (0..wiring.diagram.cards[card].inputs.len()).for_each(|row| wiring.input(card, row));
    }
}

/// Each `name.field` that a path of an expression starts with, which may be a node's output.
pub fn mentions(text: &str) -> Vec<(String, String)> {
    let terms = expression::parse(text).map_or(Vec::new(), |parsed| parsed.terms);
    let mention = |form: Form| match form {
        Form::Path(Path { root: Root::Name(name), steps, .. }) => match steps.into_iter().next()? {
            Step::Field(field) => Some((name.text, field.text)),
            Step::Item(..) => None,
        },
        _ => None,
    };
    terms.into_iter().filter_map(|term| mention(term.form)).collect()
}

struct Wiring<'a> {
    diagram: &'a mut Diagram,
    cards: FxHashMap<String, usize>,
    hides_outputs: &'a [bool],
}

impl Wiring<'_> {
    fn exit(&mut self, card: usize, row: usize) {
        let cards = &mut self.diagram.cards;
        let named = cards[card].exits[row].broken.as_ref().and_then(|id| self.cards.get(id));
        let Some(&next) = named.filter(|&&next| cards[next].has_flow_input) else { return };
        cards[card].exits[row].broken = None;
        cards[card].followers.push(next);
        let (from, to) = (End { card, pin: Pin::Exit(row) }, End { card: next, pin: Pin::FlowIn });
        self.diagram.wires.push(Wire { from, to, is_mention: false });
    }

    fn input(&mut self, card: usize, row: usize) {
        let Some(input) = self.diagram.input(card, row) else { return };
        let to = End { card, pin: Pin::Input(row) };
        let mentioned = match &input.content {
            Content::Broken(from) if input.sort != Sort::Parameter => {
                let from = from.clone();
                let (node, port) = wire_source(&from);
                if let Some(from) = self.output(node, port) {
                    self.diagram.cards[card].inputs[row].content = Content::Wired;
                    self.add_data(Wire { from, to, is_mention: false });
                }
                return;
            }
            Content::Expression(text) => mentions(text),
            Content::Literal(text) if input.facts.is_variable => mentions(text),
            _ => return,
        };
        let mut outputs: Vec<End> =
            mentioned.iter().filter_map(|(node, port)| self.output(node, port)).collect();
        outputs.sort_unstable();
        outputs.dedup();
        outputs.into_iter().for_each(|from| self.add_data(Wire { from, to, is_mention: true }));
    }

    fn output(&mut self, node: &str, port: &str) -> Option<End> {
        let card = *self.cards.get(node)?;
        let outputs = &mut self.diagram.cards[card].outputs;
        let known = outputs.iter().position(|output| output.name == port);
        let row = known.or_else(|| {
            self.hides_outputs[card].then(|| {
                outputs.push(OutputRow { name: port.into(), help: String::new(), ty: Type::Any });
                outputs.len() - 1
            })
        })?;
        Some(End { card, pin: Pin::Output(row) })
    }

    fn add_data(&mut self, wire: Wire) {
        if self.diagram.cards[wire.to.card].look == Look::Data {
            self.diagram.cards[wire.from.card].data_readers.push(wire.to.card);
        }
        self.diagram.wires.push(wire);
    }
}
