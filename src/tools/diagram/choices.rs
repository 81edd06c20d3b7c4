//! The literals that an input offers: its words, or those of the game's names that fit.

use serde_json::{Value, json};

use super::{Analysis, Card, Diagram};
use crate::base::{self, DIRECTIONS, Key, ObjectId, SymbolKind, Type};
use crate::content::format::library::{PREFIX, REBIND};
use crate::lang::registry::{Behaviour, Intrinsic, NameOf, Port, PortType};
use crate::tools::edit::Slot;
use crate::tools::library;
use crate::world::Property;

#[derive(Default)]
pub struct Choices {
    pub literals: Vec<Value>,
    pub is_closed: bool,
}

impl Choices {
    fn open<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let literals = names.into_iter().map(|name| name.as_ref().into()).collect();
        Self { literals, is_closed: false }
    }

    fn closed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        Self { is_closed: true, ..Self::open(names) }
    }
}

/// The library's own names are no business of a game's.
fn own<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    names.filter(|name| !name.starts_with(PREFIX))
}

impl Analysis {
    pub fn choices(&self, diagram: &Diagram, card: usize, row: usize) -> Choices {
        let Some(input) = diagram.input(card, row) else { return Choices::default() };
        if let Some(property) = self.property_set(diagram, card, row) {
            return self.property_choices(property);
        }
        match self.port(&diagram.cards[card], &input.slot) {
            None if input.label == "input" && word(diagram, card, "function") == REBIND => {
                self.declared_names(SymbolKind::NamedInput)
            }
            Some(Port { ty: PortType::Choice(words), .. }) => Choices::closed(*words),
            Some(port @ Port { ty: PortType::Name(name), .. }) if *name != NameOf::Cell => {
                self.names(port, *name, diagram, card)
            }
            Some(Port { ty: PortType::Spot, .. }) => {
                Choices::open(DIRECTIONS.map(|(name, _)| name))
            }
            Some(Port { ty: PortType::Group, .. }) => Choices::open(self.catalog.elements.names()),
            Some(Port { names: Some(kind), .. }) => self.declared_names(*kind),
            Some(port) if port.check.is_some() => self.checked_names(port),
            _ => input.facts.literals.first().map(|ty| self.literals_of(ty)).unwrap_or_default(),
        }
    }

    pub fn property_choices(&self, property: Property) -> Choices {
        match (property.symbol_kind(), property.choices()) {
            (Some(SymbolKind::Font), _) => self.declared_names(SymbolKind::Font),
            // An empty text stands for none.
            (Some(kind), _) => Choices { is_closed: false, ..self.declared_names(kind) },
            (None, []) => self.literals_of(&property.ty()),
            (None, words) => Choices::closed(words),
        }
    }

    pub(super) fn port(&self, card: &Card, slot: &Slot) -> Option<&Port> {
        let Slot::Key(key) = slot else { return None };
        self.registry.get(&card.type_name)?.inputs.iter().find(|port| port.name == key)
    }

    /// The property of a transform that an input's value goes into.
    pub(super) fn property_set(
        &self,
        diagram: &Diagram,
        card: usize,
        row: usize,
    ) -> Option<Property> {
        let node = self.registry.get(&diagram.cards[card].type_name)?;
        let slot = &diagram.input(card, row)?.slot;
        let path = match slot {
            Slot::Entry(_, name) => name,
            Slot::Key(key)
                if key == "value" && node.intrinsic() == Some(Intrinsic::SetVariable) =>
            {
                word(diagram, card, "variable")
            }
            _ => return node.property_set_by(self.port(&diagram.cards[card], slot)?),
        };
        Property::named(path.rsplit_once("transform.")?.1)
    }

    /// The functions that a game can call, the library's last.
    pub fn functions(&self) -> Vec<String> {
        let built_in = library::functions().into_iter().map(|function| function.name);
        own(self.declared.function_names()).map(String::from).chain(built_in).collect()
    }

    /// Those of the game's own that `evaluate` can run.
    pub(super) fn pure_functions(&self) -> impl Iterator<Item = &str> {
        own(self.declared.function_names()).filter(|name| self.declared.functions.is_pure(name))
    }

    fn names(&self, port: &Port, name: NameOf, diagram: &Diagram, card: usize) -> Choices {
        let catalog = &self.catalog;
        let table = catalog.tables.get(word(diagram, card, "table"));
        let node = |card: &Card| self.registry.get(&card.type_name);
        let intrinsic = |card: &Card| node(card)?.intrinsic();
        match name {
            NameOf::Variable => {
                let node = node(&diagram.cards[card]);
                let fits = |ty: &Type| match node.map(|node| &node.behaviour) {
                    _ if *ty == Type::Any => true,
                    Some(Behaviour::Edit(edited, _)) => ty == edited,
                    Some(Behaviour::Intrinsic(Intrinsic::Tween)) => {
                        matches!(ty, Type::Number | Type::Vector | Type::Color)
                    }
                    _ => true,
                };
                let is_tween = node.and_then(|node| node.intrinsic()) == Some(Intrinsic::Tween);
                let locals_left_out = if is_tween { diagram.locals.len() } else { 0 };
                Choices::open(&self.variables(diagram, fits)[locals_left_out..])
            }
            NameOf::Function if intrinsic(&diagram.cards[card]) == Some(Intrinsic::Evaluate) => {
                Choices::closed(self.pure_functions())
            }
            NameOf::Structure => Choices::closed(own(catalog.structures.names())),
            NameOf::Gate => {
                let is_gate = |card: &&Card| matches!(intrinsic(card), Some(Intrinsic::Gate(_)));
                Choices::closed(diagram.cards.iter().filter(is_gate).map(|card| &card.id))
            }
            NameOf::Function => Choices::closed(self.functions()),
            NameOf::Trigger => {
                let is_trigger = |card: &&Card| node(card).is_some_and(|node| node.has_modes());
                Choices::closed(diagram.cards.iter().filter(is_trigger).map(|card| &card.id))
            }
            NameOf::Mode => {
                let named = diagram.cards.iter().find(|it| it.id == word(diagram, card, "trigger"));
                let exits = named.unwrap_or(&diagram.cards[card]).exits.iter();
                let modes = exits
                    .filter(|exit| matches!(&exit.slot, Slot::Entry(key, _) if key == "modes"));
                Choices::closed(modes.map(|exit| &exit.label))
            }
            NameOf::Key => Choices::closed(Key::NAMES),
            NameOf::States => {
                let literals = catalog.states.names().map(|state| json!([state])).collect();
                Choices { literals, is_closed: false }
            }
            NameOf::Placement => Choices::closed(catalog.placement_names.names()),
            NameOf::Column => {
                table.map(|it| Choices::closed(it.columns.names())).unwrap_or_default()
            }
            NameOf::Row => {
                Choices::open(table.into_iter().flat_map(|it| it.start.row_names.iter().flatten()))
            }
            _ => port.symbol_kind().map(|kind| self.declared_names(kind)).unwrap_or_default(),
        }
    }

    /// Where the game has no list to keep to, as with timers, the names that its files use are offered.
    pub fn declared_names(&self, kind: SymbolKind) -> Choices {
        match self.catalog.declared(kind) {
            Some(names) => Choices::closed(names.all()),
            // A port of plain text takes only a row that is new.
            None if kind == SymbolKind::Row => Choices::default(),
            None => Choices::open(own(self.symbols.names(kind).into_iter())),
        }
    }

    /// The placements that pass a port's check, such as the scenes.
    fn checked_names(&self, port: &Port) -> Choices {
        if port.ty != PortType::Is(Type::Object) {
            return Choices::default();
        }
        let (catalog, names) = (&self.catalog, &self.catalog.placement_names);
        let fits = |id| port.accepts(catalog, &base::Value::Object(ObjectId::placed(id))).is_ok();
        Choices::closed(names.iter().filter(|(_, id)| fits(**id)).map(|(at, _)| names.name(at)))
    }

    pub fn literals_of(&self, ty: &Type) -> Choices {
        let catalog = &self.catalog;
        let placements = &catalog.placement_names;
        let mut choices = match ty {
            Type::Boolean => Choices { literals: vec![json!(true), json!(false)], is_closed: true },
            Type::Object => Choices::closed(placements.names()),
            Type::Location => {
                let locations = placements.iter().filter(|(_, id)| catalog.locations.contains(id));
                Choices::closed(locations.map(|(at, _)| placements.name(at)))
            }
            Type::Kind => Choices::closed(own(catalog.kinds.names())),
            Type::List(_) | Type::Map(_) | Type::Structure(_) => return Choices::default(),
            _ if let Some(kind) = SymbolKind::of_type(ty) => self.declared_names(kind),
            _ => return Choices::default(),
        };
        choices.literals.extend(ty.is_reference().then_some(Value::Null));
        choices
    }
}

/// The text that a card has in one of its ports.
fn word<'a>(diagram: &'a Diagram, card: usize, port: &str) -> &'a str {
    let input = diagram.cards[card].inputs.iter().find(|input| input.slot == Slot::key(port));
    input.and_then(|input| input.facts.written.as_ref()?.as_str()).unwrap_or_default()
}
