//! What a game declares: the fixed part of its world.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{
    Animation, Element, GridShape, Object, ParticleStyle, Property, Scope, Store, Table, Timeline,
    Transform,
};
use crate::base::arithmetic::Numbers;
use crate::base::tiles::{Tilemap, Tileset};
use crate::base::words::{quoted, suggestion};
use crate::base::{
    Bank, Color, ColumnId, ContextId, Fault, FieldId, GlobalId, GraphId, Id, KindId, Limits, Names,
    Outcome, PlacementId, Shared, Sprite, StateId, TableId, Text, Type, Value,
};
use crate::base::{Key, NameList, ObjectId, Region, Structure, SymbolKind, sections};
use crate::content::fonts::Font;
use crate::content::sound::Sound;

macro_rules! catalog {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        #[derive(Debug, Default)]
        pub struct Catalog {
            pub name: String,
            pub numbers: Numbers,
            pub limits: Limits,
            pub screen: Screen,
            pub globals: Names<GlobalId, Slot>,
            pub start_globals: Store,
            pub saved: SavedNames,
            /// Each name that some object has a variable by (`bonus`, `@goal`, `slotNumber.slot`), with
            /// the type that all its declarations agree on, or else `any`.
            pub fields: Names<FieldId, Type>,
            /// Those that are types.
            pub structures: Names<usize, Arc<Structure>>,
            /// For each of `fields` that stands for a whole structure (`health`), the variables that are its fields.
            pub members: BTreeMap<FieldId, Vec<FieldId>>,
            /// The random streams that components name.
            pub streams: Names<usize, ()>,
            pub kinds: Names<KindId, Kind>,
            /// Every placement, wherever it is written.
            pub scene: Vec<Placement>,
            /// The `contents` of all kinds, from which the children of new objects are made.
            pub contents: Vec<Content>,
            /// Whether game.json gives any object a parent.
            pub has_children: bool,
            /// Those of `scene` that are scenes, and those that are locations, in order.
            pub scenes: Vec<PlacementId>,
            pub locations: Vec<PlacementId>,
            pub placement_names: Names<usize, PlacementId>,
            pub tables: Names<TableId, TableShape>,
            /// The values that each declared event carries, in order of name.
            pub events: Names<usize, Vec<(Text, Type)>>,
            pub states: Names<StateId, ()>,
            /// The markers that any kind has.
            pub markers: Names<usize, ()>,
            $(pub $key: $kept,)*
            pub grid: GridShape,
            /// By number.
            pub elements: Names<usize, Element>,
        }

        impl Catalog {
            /// The names of one kind, if there is a list that a port's text must be in.
            pub fn declared(&self, kind: SymbolKind) -> Option<&dyn NameList> {
                Some(match kind {
                    $(SymbolKind::$kind => &self.$key,)*
                    SymbolKind::Element => &self.elements,
                    SymbolKind::Marker => &self.markers,
                    SymbolKind::State => &self.states,
                    SymbolKind::Table => &self.tables,
                    _ => return None,
                })
            }
        }
    };
}

sections!(catalog);

/// The names that players' saves use. They stay the same when things are renamed.
#[derive(Debug, Default)]
pub struct SavedNames {
    /// What the game's saves are kept under: its `id`, or else its name.
    pub id: String,
    /// What they were once kept under.
    pub former_id: Option<String>,
    /// The game variables that last from play to play.
    pub variables: Names<usize, GlobalId>,
    pub kinds: Names<KindId, ()>,
    /// By number.
    pub elements: Names<usize, ()>,
    pub structures: Names<usize, Arc<Structure>>,
    pub inputs: Names<usize, ()>,
}

impl SavedNames {
    pub fn element(&self, number: u8) -> Option<&str> {
        let number = usize::from(number);
        (number < self.elements.len()).then(|| &**self.elements.name(number))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub size: [u32; 2],
    pub background: Color,
    pub is_pixel_art: bool,
    pub sorts_by_y: bool,
    pub starts_fullscreen: bool,
}

/// Where a variable is kept, in the bank of its type.
#[derive(Clone, Debug)]
pub struct Slot {
    pub ty: Type,
    pub offset: u32,
    /// Whether the offset counts in the world's globals and not in an object's own variables.
    pub is_global: bool,
}

#[derive(Debug, Default)]
pub struct Kind {
    pub components: Vec<GraphId>,
    /// In order of id. A Per Instance Variable has the same offset in every kind that has it with
    /// the same bank, so that one lowering of a component serves them all.
    pub fields: Vec<(FieldId, Slot)>,
    pub start: Store,
    /// How much of `start` is its variables. The rest is the gaps between their offsets.
    pub variable_bytes: u64,
    /// Points from the object's position.
    pub markers: Names<usize, [f64; 2]>,
    pub transform: Shared<Transform>,
    /// The graphs that keep properties of the transform equal to expressions.
    pub follows: Vec<(Property, GraphId)>,
    /// Its part of [`Catalog::contents`].
    pub contents: Range<usize>,
    /// How many objects are made with each of its own.
    pub descendants: u64,
}

/// An entry of a kind's `contents`.
#[derive(Debug)]
pub struct Content {
    /// Its name is as it is written, and its scope means nothing.
    pub placement: Placement,
    /// The variables that refer to another of the same contents, by its position there.
    pub links: Vec<(FieldId, usize)>,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub kind: KindId,
    pub name: Option<Text>,
    pub scope: Scope,
    pub role: Role,
    pub instance: Vec<(FieldId, Value)>,
    pub transform: Shared<Transform>,
    /// The graphs that keep properties of the transform equal to expressions.
    pub follows: Vec<(Property, GraphId)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// With the part of the screen that shows the map, if any does.
    Scene(Option<Region>),
    /// With its part of the map.
    Location(Region),
}

#[derive(Debug, Default)]
pub struct TableShape {
    pub columns: Names<ColumnId, Type>,
    pub start: Table,
    /// Whether a graph may remove rows, so that a row's name does not tell its index.
    pub loses_rows: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            size: [960, 720],
            background: Color::BLACK,
            is_pixel_art: false,
            sorts_by_y: false,
            starts_fullscreen: false,
        }
    }
}

impl Screen {
    pub fn area(self) -> Region {
        Region { x: 0.0, y: 0.0, width: self.size[0].into(), height: self.size[1].into() }
    }
}

impl Slot {
    pub fn bank(&self) -> Bank {
        self.ty.bank()
    }
}

impl Kind {
    #[inline]
    pub fn slot(&self, field: FieldId) -> Option<&Slot> {
        let at = self.fields.binary_search_by_key(&field, |(id, _)| *id).ok()?;
        Some(&self.fields[at].1)
    }
}

impl Catalog {
    /// The most input contexts that a game may have.
    pub const MAX_CONTEXTS: usize = 64;

    /// The names of those `fields` that are Shared Variables if `prefix` is `@`, or else Per Instance.
    pub fn field_names(
        &self,
        fields: impl Iterator<Item = FieldId>,
        prefix: &str,
    ) -> impl Iterator<Item = &str> {
        let names = fields.filter_map(move |id| self.fields.name(id).strip_prefix(prefix));
        names.filter(|name| Self::can_name_field(name))
    }

    /// Whether a file may name this field: `/` and `@` mark the names that the engine makes up.
    pub fn can_name_field(name: &str) -> bool {
        !name.contains(['@', '/'])
    }

    /// The type that a variable has in the objects of a kind, if they have it.
    pub fn field_type<'a>(&'a self, kind: &'a Kind, field: FieldId) -> Option<&'a Type> {
        match self.members.get(&field) {
            Some(members) => members
                .iter()
                .take(1)
                .all(|&it| kind.slot(it).is_some())
                .then(|| &self.fields[field]),
            None => kind.slot(field).map(|slot| &slot.ty),
        }
    }

    /// Whether a field keeps the mode of a trigger, which no expression can name.
    pub fn is_mode(&self, field: FieldId) -> bool {
        self.fields.name(field).contains('/')
    }

    pub fn is_shared(&self, field: FieldId) -> bool {
        self.fields.name(field).starts_with('@')
    }

    /// The entry of the scene that an object is, if it is one.
    pub fn placement(&self, id: ObjectId) -> Option<&Placement> {
        self.scene.get(id.slot as usize).filter(|_| id.generation == 0)
    }

    /// What an object started as: an entry of the scene or of a kind's `contents`, if not merely its kind.
    pub fn source(&self, id: ObjectId, object: &Object) -> Option<&Placement> {
        self.placement(id).or_else(|| self.content(&object.transform))
    }

    pub fn content(&self, transform: &Transform) -> Option<&Placement> {
        Some(&self.contents[transform.anchoring().content? as usize].placement)
    }

    pub fn contents_of(&self, kind: KindId) -> &[Content] {
        &self.contents[self.kinds[kind].contents.clone()]
    }

    /// Visits the entries that an object of a kind gets its descendants from.
    pub fn visit_contents(&self, kind: KindId, visit: &mut dyn FnMut(&Placement)) {
        for Content { placement, .. } in self.contents_of(kind) {
            visit(placement);
            self.visit_contents(placement.kind, visit);
        }
    }

    /// The entries of the scene, and those of kinds' `contents`.
    pub fn all_placements(&self) -> impl Iterator<Item = &Placement> {
        self.scene.iter().chain(self.contents.iter().map(|content| &content.placement))
    }

    pub fn location_area(&self, location: PlacementId) -> Option<Region> {
        if let Role::Location(area) = self.scene[location.index()].role { Some(area) } else { None }
    }

    /// An element's name, or its number if the game has none for that.
    pub fn element_name(&self, element: u8) -> Text {
        self.grid
            .names
            .get(usize::from(element))
            .cloned()
            .unwrap_or_else(|| format!("element {element}").into())
    }

    /// Refuses a text that should be one of the [declared](Self::declared) names of `kind`, and is not.
    pub fn check_name(&self, kind: SymbolKind, value: &Value) -> Outcome {
        let Some((name, known)) = value.as_text().zip(self.declared(kind)) else { return Ok(()) };
        match known.position(name) {
            Some(_) => Ok(()),
            // In a property, an empty text stands for none.
            None if name.is_empty()
                && Property::holds_names_of(kind)
                && kind != SymbolKind::Font =>
            {
                Ok(())
            }
            None => Err(no_such(kind.noun(), name, known.all())),
        }
    }

    /// The table that a port holds: its name, or its id if the name was known at load.
    pub fn table(&self, port: &Value) -> Outcome<TableId> {
        let Value::Text(name) = port else { return Ok(TableId(port.to_scalar() as u32)) };
        self.tables.find(name).ok_or_else(|| no_such("table", name, self.tables.names()))
    }

    /// The column that a port holds, in the same way.
    pub fn column(&self, table: TableId, port: &Value) -> Outcome<ColumnId> {
        let Value::Text(name) = port else { return Ok(ColumnId(port.to_scalar() as u32)) };
        let columns = &self.tables[table].columns;
        columns.find(name).ok_or_else(|| no_such("column", name, columns.names()))
    }
}

/// The run error for a name that was computed while the game ran.
#[cold]
pub fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Fault {
    // A flow may fail again and again, so the search for a near name is kept short.
    let help = suggestion(name, known.take(30));
    Fault::new(format!("there is no {what} {}", quoted(name))).with_help(help)
}
