//! The things in a game that have names.

use std::sync::Arc;

use super::{Literal, Text, Type, sections};

macro_rules! symbol_kinds {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        symbol_kinds! {
            @all
            Global "game variable", Instance "Per Instance Variable", Shared "Shared Variable",
            Structure "structure", Field "field", Property "property",
            Local "local", Input "input", Output "output", EventValue "value",
            Function "function", Component "component", Element "element",
            Event "event", Timer "timer", State "state",
            Kind "kind of object", Placement "placement", Marker "marker",
            Node "node", Mode "mode",
            Table "table", Column "column", Row "row",
            Tag "keyframe tag", TileType "tile type",
            $($kind $noun,)*
        }
    };
    (@all $($kind:ident $noun:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum SymbolKind {
            $($kind,)*
        }

        impl SymbolKind {
            #[cfg(feature = "cli")]
            pub fn with_noun(noun: &str) -> Option<Self> {
                [$(SymbolKind::$kind,)*].into_iter().find(|kind| kind.noun() == noun)
            }

            pub fn noun(self) -> &'static str {
                match self { $(SymbolKind::$kind => $noun,)* }
            }
        }
    };
}

sections!(symbol_kinds);

/// One named thing. Two that are equal are the same thing, wherever they are written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// The graph, trigger, event, structure or table that it belongs to, if its name holds only there.
    pub owner: Option<Arc<Symbol>>,
    pub name: Text,
}

/// Where a name is looked up: among the game's sounds, say, or the columns of one table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Namespace {
    pub kind: SymbolKind,
    pub owner: Option<Arc<Symbol>>,
}

impl SymbolKind {
    /// What a text names in a literal of this type.
    pub fn of_type(ty: &Type) -> Option<Self> {
        match ty.literal() {
            Literal::Name(kind) => Some(kind),
            Literal::Array(item) => Self::of_type(&item),
            _ => None,
        }
    }

    /// A symbol whose name holds in the whole game.
    pub fn named(self, name: &str) -> Symbol {
        Namespace::from(self).named(name)
    }

    pub fn of(self, owner: impl Into<Arc<Symbol>>) -> Namespace {
        Namespace { kind: self, owner: Some(owner.into()) }
    }
}

impl From<SymbolKind> for Namespace {
    fn from(kind: SymbolKind) -> Self {
        Self { kind, owner: None }
    }
}

impl Namespace {
    pub fn named(&self, name: &str) -> Symbol {
        Symbol { kind: self.kind, owner: self.owner.clone(), name: name.into() }
    }
}

impl Symbol {
    /// What an expression writes before the name.
    pub fn prefix(&self) -> String {
        match (self.kind, &self.owner) {
            (SymbolKind::Global, _) => "$".into(),
            (SymbolKind::Instance | SymbolKind::Structure, _) => "self.".into(),
            (SymbolKind::Shared, _) => "@self.".into(),
            (SymbolKind::Field, Some(structure)) => format!("self.{}.", structure.name),
            _ => String::new(),
        }
    }

    pub fn written(&self) -> String {
        self.prefix() + &self.name
    }
}
