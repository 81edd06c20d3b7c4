//! Values on their way into an input, and fitting them to its type.

use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::Builder;
use crate::base::{Fit, Span, Type, Value};
use crate::lang::check::literal;
use crate::lang::check::model::{Operation, Vertex, Wire};
use crate::lang::registry::Node;

#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    pub span: Span,
    pub(super) origin: Origin,
}

/// Literals become vertices last, because the input that they reach decides what their text names.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    Literal(Value),
    /// `condition ? a : b`.
    Choice(NodeIndex, Box<[Operand; 2]>),
    /// A list of which not every item is a literal.
    List(Vec<Operand>),
    /// Each key, and then its value.
    Map(Vec<Operand>),
    /// A node that gives one item of its first input, a list which has literals in it.
    ItemOf(Arc<Node>, Vec<Operand>),
    Vertex(NodeIndex),
    /// It has drawn an error already.
    Invalid,
}

impl Operand {
    pub fn literal(value: Value, span: Span) -> Self {
        Self { ty: value.ty(), span, origin: Origin::Literal(value) }
    }

    pub fn invalid(span: Span) -> Self {
        Self { ty: Type::Unknown, span, origin: Origin::Invalid }
    }

    pub fn is_invalid(&self) -> bool {
        self.ty == Type::Unknown
    }

    pub fn vertex(&self) -> Option<NodeIndex> {
        if let Origin::Vertex(vertex) = self.origin { Some(vertex) } else { None }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let Origin::Literal(value) = &self.origin { Some(value) } else { None }
    }

    /// Whether it has a literal in it that may yet turn out to be a name.
    pub(super) fn is_open(&self) -> bool {
        match &self.origin {
            Origin::Literal(value) => matches!(value, Value::Text(_) | Value::List(_)),
            Origin::Choice(_, sides) => sides.iter().any(Operand::is_open),
            Origin::List(items) | Origin::Map(items) => items.iter().any(Operand::is_open),
            Origin::ItemOf(..) => true,
            Origin::Vertex(_) | Origin::Invalid => false,
        }
    }
}

impl Builder<'_, '_> {
    /// Adds a data vertex that reads `inputs`.
    pub fn vertex(
        &mut self,
        operation: Operation,
        ty: Type,
        inputs: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let inputs: Vec<NodeIndex> = inputs.into_iter().map(|input| self.settle(input)).collect();
        let vertex = Vertex { operation, ty: ty.clone(), place: self.place.at(span), node: None };
        let vertex = self.graph.model.add_node(vertex);
        self.connect(inputs, vertex);
        Operand { ty, span, origin: Origin::Vertex(vertex) }
    }

    pub(super) fn connect(&mut self, inputs: Vec<NodeIndex>, reader: NodeIndex) {
        for (position, input) in (0..).zip(inputs) {
            self.graph.model.add_edge(input, reader, Wire::Data(position));
        }
    }

    /// An operand for a vertex that exists already.
    pub(super) fn wired(&self, vertex: NodeIndex, span: Span) -> Operand {
        Operand { ty: self.graph.model[vertex].ty.clone(), span, origin: Origin::Vertex(vertex) }
    }

    /// The vertex that gives an operand's value, added now if it has none yet.
    pub(super) fn settle(&mut self, Operand { ty, span, origin }: Operand) -> NodeIndex {
        let (operation, inputs) = match origin {
            Origin::Vertex(vertex) => return vertex,
            Origin::Literal(value) => (Operation::Constant(value), Vec::new()),
            Origin::Invalid => (Operation::Invalid, Vec::new()),
            Origin::List(items) => (Operation::List, items),
            Origin::Map(parts) => self.settled_map(parts),
            Origin::ItemOf(node, inputs) => (Operation::Native(node), inputs),
            Origin::Choice(condition, sides) => (
                Operation::Choose,
                [self.wired(condition, span)].into_iter().chain(*sides).collect(),
            ),
        };
        let settled = self.vertex(operation, ty, inputs, span);
        self.settle(settled)
    }

    /// The value of a literal, or of a wire from a node that holds only a literal.
    pub(super) fn constant<'o>(&'o self, operand: &'o Operand) -> Option<&'o Value> {
        operand.as_literal().or_else(|| self.graph.constant(operand.vertex()?))
    }

    /// Fits an operand to an input of type `expected`, or reports that it cannot be.
    pub fn convert(&mut self, operand: Operand, expected: &Type) -> Operand {
        if matches!(expected, Type::Any | Type::Unknown) {
            return operand;
        }
        let (span, is_open) = (operand.span, operand.is_open());
        let origin = match (operand.origin, expected) {
            (Origin::Literal(value), _) => {
                let (place, errors) = (self.place.at(span), self.diagnostics.error_count());
                let catalog = self.scope.catalog;
                let resolved =
                    literal::resolve(&value, expected, catalog, &place, self.diagnostics);
                let Some(resolved) = resolved else {
                    if self.diagnostics.error_count() > errors {
                        self.advise_on_text(&value, expected, span);
                    }
                    return Operand::invalid(span);
                };
                Origin::Literal(resolved)
            }
            (Origin::Choice(condition, sides), _) => {
                Origin::Choice(condition, Box::new(sides.map(|side| self.convert(side, expected))))
            }
            (Origin::List(items), Type::List(item))
                if is_open || operand.ty.fit(expected) != Fit::Always =>
            {
                Origin::List(items.into_iter().map(|operand| self.convert(operand, item)).collect())
            }
            (Origin::Map(parts), Type::Map(types)) => {
                let parts = parts.into_iter().zip(types.iter().cycle());
                Origin::Map(parts.map(|(part, ty)| self.convert(part, ty)).collect())
            }
            (Origin::ItemOf(node, mut inputs), _) => {
                inputs[0] = self.convert(inputs[0].clone(), &expected.clone().list());
                Origin::ItemOf(node, inputs)
            }
            (origin, _) => return self.convert_computed(Operand { origin, ..operand }, expected),
        };
        Operand { ty: expected.clone(), span, origin }
    }

    /// Betters the help for a text that did not fit, from where it stands and what it names.
    fn advise_on_text(&mut self, value: &Value, expected: &Type, span: Span) {
        let (Value::Text(text), Type::Number | Type::Boolean) = (value, expected) else { return };
        let help = if !self.scope.sources.text(span).starts_with('"') {
            "what is in quotes is text, and nothing converts by itself".into()
        } else if self.drafts.nodes.find(text).is_some() {
            format!("to read that node, write `{{ \"from\": \"{text}\" }}`")
        } else {
            return;
        };
        if let Some(error) = self.diagnostics.last_mut() {
            error.help(help);
        }
    }

    fn convert_computed(&mut self, operand: Operand, expected: &Type) -> Operand {
        let span = operand.span;
        match operand.ty.fit(expected) {
            // `none` is boxed until it is known which sort of reference it stands for.
            Fit::Always if operand.ty != Type::None => operand,
            Fit::Always | Fit::Checked => {
                self.vertex(Operation::Check, expected.clone(), vec![operand], span)
            }
            Fit::Never => {
                let (wanted, found) = (expected.described(), operand.ty.described());
                self.error(span, format!("expected {wanted}, found {found}")).help =
                    conversion(&operand.ty, expected).map(String::from);
                Operand::invalid(span)
            }
        }
    }
}

/// Help on how to turn a value of one type into another.
fn conversion(from: &Type, to: &Type) -> Option<&'static str> {
    Some(match (from, to) {
        (_, Type::Text) => "`text(…)` turns any value into text",
        (Type::Number, Type::Boolean) => "compare it, as in `… != 0`",
        (Type::Boolean, Type::Number) => "choose a number, as in `… ? 1 : 0`",
        (Type::Object, Type::Boolean) => "`exists(…)` tells whether an object is there",
        (Type::Text, Type::Object) => "`placed(…)` finds a placement by a computed name",
        (Type::Element, Type::Number) => "`element_number(…)` gives its number",
        (Type::Number, Type::Element) => "`element(…)` gives the element with that number",
        (Type::Map(_), Type::List(_)) => "`map_keys(…)` and `map_values(…)` give lists",
        (Type::Map(_), Type::Structure(_)) => {
            "write the structure's name first, as in `Item{count: 2}`"
        }
        (Type::List(_), Type::Vector) => "make a vector with `vec(x, y)`",
        _ => return None,
    })
}
