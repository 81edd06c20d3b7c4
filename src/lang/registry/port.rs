//! The inputs of a node.

use crate::base::{Outcome, SymbolKind, Type, Value};
use crate::world::Catalog;

#[derive(Clone, Debug)]
pub struct Port {
    pub name: &'static str,
    pub sort: Sort,
    pub ty: PortType,
    pub fallback: Fallback,
    pub help: &'static str,
    /// Refuses, at load, a literal that has the right type and could still never work.
    pub check: Option<Check>,
    /// What its text is the name of. Literals are then checked, completed and renamed as such.
    pub names: Option<SymbolKind>,
    /// For a trigger's parameter: it fires only if its first output is this, or an object of this kind.
    pub is_filter: bool,
}

pub type Check = fn(&Catalog, &Value) -> Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A literal, a wire or an expression.
    Data,
    /// A wire or an expression.
    PortOnly,
    /// A literal.
    Parameter,
    /// Data inputs by name. Which names there are depends on the node's other ports.
    Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PortType {
    Is(Type),
    /// Any one type, the same in all of the node's ports that say `Item` or `Items`.
    Item,
    Items,
    /// A map, whose values are the node's `Item`; and a key of that map, and a list of such keys.
    Entries,
    Key,
    Keys,
    /// A list or a map.
    Collection,
    /// A vector that addresses a cell of the grid.
    Spot,
    /// An element, or a list of them.
    Group,
    /// A number or a vector. As an output, it is a vector if any such input is.
    Measure,
    /// A type that the node works out from its other ports.
    Inferred,
    /// One of these words. The node is given its position.
    Choice(&'static [&'static str]),
    Name(NameOf),
}

/// What a port names. A node is given the id of a state or a context, and of a key, a table or a
/// column whose name is a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameOf {
    Variable,
    Function,
    Event,
    Timer,
    Structure,
    Trigger,
    Gate,
    Mode,
    Key,
    State,
    /// An array of states.
    States,
    Context,
    /// A literal here is looked up at load, and stands for the node.
    Placement,
    Table,
    Column,
    /// A row's name, or its index.
    Row,
    /// The `value` of a cell, which has the type of its column.
    Cell,
}

/// What a port holds when a file leaves it out.
#[derive(Clone, Debug)]
pub enum Fallback {
    Required,
    Literal(Value),
    /// The object that the flow runs on.
    This,
    /// The node is given `none`; a node that takes any number of inputs is given one fewer.
    Nothing,
}

impl From<Type> for PortType {
    fn from(ty: Type) -> Self {
        PortType::Is(ty)
    }
}

impl From<NameOf> for PortType {
    fn from(name: NameOf) -> Self {
        PortType::Name(name)
    }
}

impl Port {
    #[inline(never)]
    fn new(name: &'static str, sort: Sort, ty: PortType, help: &'static str) -> Self {
        let fallback = Fallback::Required;
        Self { name, sort, ty, fallback, help, check: None, names: None, is_filter: false }
    }

    pub fn data(name: &'static str, ty: impl Into<PortType>, help: &'static str) -> Self {
        Self::new(name, Sort::Data, ty.into(), help)
    }

    pub fn parameter(name: &'static str, ty: impl Into<PortType>, help: &'static str) -> Self {
        Self::new(name, Sort::Parameter, ty.into(), help)
    }

    /// A parameter that is one of `choices`, and the first if left out.
    pub fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::parameter(name, PortType::Choice(choices), help).or(Value::text(choices[0]))
    }

    pub fn values(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Sort::Values, PortType::Inferred, help).optional()
    }

    /// Makes it the object that the flow runs on, if it is left out.
    pub fn or_self(self) -> Self {
        Self { fallback: Fallback::This, ..self }
    }

    /// For a port that the checker treats in a way of its own, though its node reads a plain value.
    pub fn of_type(self, ty: impl Into<PortType>) -> Self {
        Self { ty: ty.into(), ..self }
    }

    /// Makes it take no literal.
    pub fn wired(self) -> Self {
        Self { sort: Sort::PortOnly, ..self }
    }

    pub fn or(self, literal: impl Into<Value>) -> Self {
        Self { fallback: Fallback::Literal(literal.into()), ..self }
    }

    pub fn checked(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    /// For a port of type text, which gives its node the name and not an id.
    pub fn naming(self, kind: SymbolKind) -> Self {
        Self { names: Some(kind), ..self }
    }

    /// What a text in this port is the name of.
    pub fn symbol_kind(&self) -> Option<SymbolKind> {
        let PortType::Name(of) = self.ty else { return self.names };
        Some(match of {
            NameOf::Function => SymbolKind::Function,
            NameOf::Event => SymbolKind::Event,
            NameOf::Timer => SymbolKind::Timer,
            NameOf::Structure => SymbolKind::Structure,
            NameOf::Trigger | NameOf::Gate => SymbolKind::Node,
            NameOf::Mode => SymbolKind::Mode,
            NameOf::State | NameOf::States => SymbolKind::State,
            NameOf::Context => SymbolKind::Context,
            NameOf::Placement => SymbolKind::Placement,
            NameOf::Table => SymbolKind::Table,
            NameOf::Column => SymbolKind::Column,
            NameOf::Row => SymbolKind::Row,
            NameOf::Variable | NameOf::Key | NameOf::Cell => return None,
        })
    }

    /// Whether a literal of the right type can work in this port.
    pub fn accepts(&self, catalog: &Catalog, literal: &Value) -> Outcome {
        self.names.map_or(Ok(()), |kind| catalog.check_name(kind, literal))?;
        self.check.map_or(Ok(()), |check| check(catalog, literal))
    }

    pub fn filter(self) -> Self {
        Self { is_filter: true, ..self }
    }

    pub fn optional(self) -> Self {
        Self { fallback: Fallback::Nothing, ..self }
    }

    pub fn required(self) -> Self {
        Self { fallback: Fallback::Required, ..self }
    }

    pub fn is_required(&self) -> bool {
        matches!(self.fallback, Fallback::Required)
    }
}
