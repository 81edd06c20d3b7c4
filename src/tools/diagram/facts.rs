//! What editing needs to know of a diagram, beyond what is drawn.

use serde_json::Value;

use super::{Diagram, InputRow};
use crate::base::Type;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// In the order of the diagram's.
    pub(super) cards: Vec<CardFacts>,
    /// A function's inputs, and then the locals.
    pub(super) locals: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct CardFacts {
    /// In the order of the card's rows.
    pub inputs: Vec<InputFacts>,
    /// Whether its output is a number or a vector, as its inputs come to be.
    pub gives_measure: bool,
    /// The cards that its exits lead to.
    pub followers: Vec<usize>,
    /// The data nodes that read its outputs.
    pub data_readers: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct InputFacts {
    /// A wire must fit one of these. A generic port takes more than the type that it shows.
    pub wires: Vec<Type>,
    /// What is typed is read as the first of these that it can be.
    pub literals: Vec<Type>,
    /// Whether its text names a variable.
    pub is_variable: bool,
    /// Why it cannot be left out, if it cannot.
    pub if_left_out: Option<String>,
    /// What the file has in it.
    pub written: Option<Value>,
}

impl Diagram {
    pub(super) fn input(&self, card: usize, row: usize) -> Option<(&InputRow, &InputFacts)> {
        let facts = self.facts.cards.get(card)?.inputs.get(row)?;
        Some((self.cards.get(card)?.inputs.get(row)?, facts))
    }
}
