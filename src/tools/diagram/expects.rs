//! What type a port expects, which may depend on what the node's other ports hold.

use std::sync::Arc;

use serde_json::Value;

use crate::base::{Fit, Structure, Type};
use crate::lang::check::NodeOutline;
use crate::lang::registry::{Behaviour, Intrinsic, NameOf, Node, Port, PortType, Sort};
use crate::world::Catalog;

pub struct Expects {
    pub shown: Type,
    pub wires: Vec<Type>,
    pub literals: Vec<Type>,
}

impl Expects {
    pub fn only(ty: Type) -> Self {
        Self::one_of(vec![known(&ty)], &Type::Unknown)
    }

    /// Shows the one of `types` that the port holds now, or else the first.
    fn one_of(types: Vec<Type>, held: &Type) -> Self {
        let shown = types.iter().find(|ty| *ty == held).unwrap_or(&types[0]).clone();
        Self { shown, wires: types.clone(), literals: types }
    }

    fn measure(held: &Type) -> Self {
        // A literal vector is a list until its place makes it one.
        let held = if let Type::List(_) = held { &Type::Vector } else { held };
        Self::one_of(vec![Type::Number, Type::Vector], held)
    }

    /// Takes any of `types`, and shows the list or the map that the port holds now.
    fn holder(types: Vec<Type>, held: &Type) -> Self {
        let fits = |ty| matches!(held, Type::List(_) | Type::Map(_)) && held.fit(ty) != Fit::Never;
        let shown = if types.iter().any(fits) { known(held) } else { types[0].clone() };
        Self { shown, wires: types.clone(), literals: types }
    }

    fn anything(held: &Type) -> Self {
        Self { shown: known(held), ..Self::only(Type::Any) }
    }
}

/// A type as a port shows it: what the checker could not work out may be anything.
pub fn known(ty: &Type) -> Type {
    match ty {
        Type::Unknown | Type::None => Type::Any,
        Type::List(item) => known(item).list(),
        Type::Map(types) => Type::map(known(&types[0]), known(&types[1])),
        ty => ty.clone(),
    }
}

/// A node of a known type, as the file has it and the checker has found it.
#[derive(Clone, Copy)]
pub struct CheckedNode<'a> {
    pub node: &'a Node,
    pub json: &'a Value,
    pub outline: &'a NodeOutline,
    pub catalog: &'a Catalog,
}

impl CheckedNode<'_> {
    pub fn expects(&self, port: &Port) -> Expects {
        let held = self.held(port.name);
        match &port.ty {
            PortType::Is(ty) => Expects::only(ty.clone()),
            PortType::Spot => Expects::only(Type::Vector),
            PortType::Group => Expects::one_of(vec![Type::Element, Type::Element.list()], &held),
            PortType::Measure => Expects::measure(&held),
            PortType::Entries => Expects::holder(vec![any_map()], &held),
            PortType::Key => match self.held("map").entry().map(|[key, _]| known(&key)) {
                None | Some(Type::Any) => {
                    Expects { wires: Type::KEYS.into(), ..Expects::anything(&held) }
                }
                Some(key) => Expects::only(key),
            },
            PortType::Collection => Expects::holder(vec![Type::Any.list(), any_map()], &held),
            PortType::Items => Expects::holder(vec![Type::Any.list()], &held),
            PortType::Keys => {
                let wires = Type::KEYS.map(Type::list).into();
                Expects { wires, ..Expects::holder(vec![Type::Any.list()], &held) }
            }
            PortType::Item => {
                let item = match self.held("map") {
                    Type::Map(types) => known(&types[1]),
                    _ => known(&self.held("list").item().unwrap_or(Type::Any)),
                };
                Expects { wires: vec![Type::Any], ..Expects::only(item) }
            }
            PortType::Inferred => self.inferred(port, &held),
            PortType::Name(NameOf::States) => Expects::only(Type::Text.list()),
            PortType::Name(NameOf::Cell) => Expects::only(self.cell().unwrap_or(Type::Any)),
            PortType::Name(NameOf::Row) => {
                // The checker has turned a row's name into its index.
                let held = if self.json[port.name].is_string() { Type::Text } else { held };
                Expects::one_of(vec![Type::Number, Type::Text], &held)
            }
            PortType::Name(NameOf::Variable) => {
                let shown = match &self.node.behaviour {
                    Behaviour::Edit(ty, _) => ty.clone(),
                    _ => known(&held),
                };
                Expects { shown, ..Expects::only(Type::Text) }
            }
            PortType::Choice(_) | PortType::Name(_) => Expects::only(Type::Text),
        }
    }

    fn inferred(&self, port: &Port, held: &Type) -> Expects {
        let word = |key: &str| self.json[key].as_str().unwrap_or_default();
        match self.node.intrinsic() {
            Some(Intrinsic::SetVariable) => match (known(&self.held("variable")), word("op")) {
                (Type::Vector, "*=" | "/=") => Expects::measure(held),
                (ty, _) => Expects::only(ty),
            },
            Some(Intrinsic::Tween) => Expects::only(self.held("variable")),
            Some(Intrinsic::SplitStructure) if let Some(structure) = self.structure() => {
                Expects::only(Type::Structure(Arc::clone(structure)))
            }
            Some(Intrinsic::Math) => Expects::measure(held),
            Some(Intrinsic::If | Intrinsic::Compare) if word("compare").starts_with(['<', '>']) => {
                Expects::only(Type::Number)
            }
            // The sides must match, and either may be the first to change.
            Some(Intrinsic::If | Intrinsic::Compare) => {
                let other = if port.name == "a" { "b" } else { "a" };
                match known(&self.held(other)) {
                    ty if ty == Type::Any || port.sort == Sort::PortOnly => Expects::anything(held),
                    _ if !self.json[other].is_object() => Expects::anything(held),
                    ty => Expects { wires: vec![Type::Any], ..Expects::only(ty) },
                }
            }
            _ => Expects::anything(held),
        }
    }

    fn held(&self, port: &str) -> Type {
        let given = self.outline.given.iter().find(|(name, _)| *name == port);
        given.map_or(Type::Unknown, |(_, ty)| ty.clone())
    }

    /// The structure that it makes or splits.
    pub fn structure(&self) -> Option<&Arc<Structure>> {
        self.catalog.structures.get(self.json["structure"].as_str()?)
    }

    fn cell(&self) -> Option<Type> {
        let table = self.catalog.tables.get(self.json["table"].as_str()?)?;
        table.columns.get(self.json["column"].as_str()?).cloned()
    }
}

fn any_map() -> Type {
    Type::map(Type::Any, Type::Any)
}
