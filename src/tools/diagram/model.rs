//! A graph as a person sees it: cards with rows of ports, and the wires between them.

use serde_json::Value;

use crate::base::Type;
use crate::content::format::GraphKind;
use crate::lang::registry::Sort;
pub use crate::tools::edit::Point;
use crate::tools::edit::Slot;

/// One graph file, whatever errors it has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub name: String,
    pub kind: GraphKind,
    pub about: String,
    /// In the order of the file.
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    pub comments: Vec<Comment>,
    pub frames: Vec<Frame>,
    /// A function's inputs, and then the locals.
    pub locals: Vec<String>,
    pub local_types: Vec<Type>,
}

impl Diagram {
    /// The ids of the nodes and comments in a frame.
    pub fn members(&self, frame: usize) -> impl Iterator<Item = &String> {
        let Frame { cards, comments, .. } = &self.frames[frame];
        let nodes = cards.iter().map(|&card| &self.cards[card].id);
        nodes.chain(comments.iter().map(|&comment| &self.comments[comment].id))
    }

    pub(super) fn input(&self, card: usize, row: usize) -> Option<&InputRow> {
        self.cards.get(card)?.inputs.get(row)
    }
}

/// A node.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub id: String,
    pub type_name: String,
    /// What it does, in a few words.
    pub title: String,
    /// Empty if no node has its type.
    pub family: &'static str,
    pub look: Look,
    pub note: Option<String>,
    /// Its top left corner, if `layout` has it.
    pub position: Option<Point>,
    /// Whether a trigger reaches it.
    pub is_reached: bool,
    /// The first error that names it.
    pub error: Option<String>,
    pub has_flow_input: bool,
    /// `next` first, if it has one.
    pub exits: Vec<ExitRow>,
    pub inputs: Vec<InputRow>,
    pub outputs: Vec<OutputRow>,
    /// Whether its output is a number or a vector, as its inputs come to be.
    pub gives_measure: bool,
    /// The cards that its exits lead to.
    pub followers: Vec<usize>,
    /// The data nodes that read its outputs.
    pub data_readers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Trigger,
    /// Where a function's or an element's flow comes in or goes out.
    Gate,
    Action,
    Data,
    /// No node has its type.
    Unknown,
}

/// A flow output.
#[derive(Clone, Debug, PartialEq)]
pub struct ExitRow {
    pub slot: Slot,
    /// Empty for `next` on a card that has no other exit; a mode's name; a case; a step's number from 1.
    pub label: String,
    pub help: String,
    /// What it names, if no wire can be drawn to that.
    pub broken: Option<String>,
    /// Whether it is not in the file, and only there to be wired: one more step of a sequence.
    pub is_spare: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputRow {
    pub slot: Slot,
    pub label: String,
    pub help: String,
    /// Never `Values`: each entry of those has a row of its own.
    pub sort: Sort,
    /// What it takes; `Any` if that is not known.
    pub ty: Type,
    pub content: Content,
    /// Whether the canvas leaves it out: an optional parameter or a start value that the file leaves out too.
    pub is_folded: bool,
    pub facts: InputFacts,
}

/// What editing needs to know of an input, and drawing does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputFacts {
    /// A wire must fit one of these. A generic port takes more than the type that it shows.
    pub wires: Vec<Type>,
    /// What is typed is read as the first of these that it can be.
    pub(super) literals: Vec<Type>,
    /// Whether its text names a variable.
    pub is_variable: bool,
    /// Why it cannot be left out, if it cannot.
    pub(super) if_left_out: Option<String>,
    /// What the file has in it.
    pub(super) written: Option<Value>,
}

/// What is in an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// One of the diagram's wires ends here.
    Wired,
    /// A `from` that no wire can be drawn for.
    Broken(String),
    Expression(String),
    /// A literal as a field shows it.
    Literal(String),
    /// The file leaves it out, and it stands for this, which may be empty.
    Default(String),
    /// The file leaves it out, and must not.
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputRow {
    pub name: String,
    pub help: String,
    /// `Any` if it is not known.
    pub ty: Type,
}

/// A port of a card. Rows count from 0 in the card's lists, folded ones included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pin {
    FlowIn,
    Exit(usize),
    Input(usize),
    Output(usize),
}

impl Pin {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Output(_))
    }
}

/// One end of a wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct End {
    /// Its position among the diagram's cards.
    pub card: usize,
    pub pin: Pin,
}

/// From an `Exit` to a `FlowIn`, or from an `Output` to an `Input`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    pub from: End,
    pub to: End,
    /// Whether the input is an expression that names the output, and not a `from`.
    pub is_mention: bool,
}

/// Words on the canvas: an entry of the file's `comments`, placed by `layout` as a node is.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub id: String,
    pub text: String,
    pub position: Option<Point>,
}

/// A titled box round some cards and comments. It has at least one card, and shares nothing with another frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub id: String,
    pub title: String,
    /// Positions among the diagram's, in ascending order.
    pub cards: Vec<usize>,
    pub comments: Vec<usize>,
}
