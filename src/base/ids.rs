//! Small numbers that stand for names once a game has loaded.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Text;

/// A position in one of a game's lists of named things.
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A game variable.
    GlobalId,
    /// The name of a variable of objects, shared or per instance.
    FieldId,
    /// An entry of `objects`.
    KindId,
    /// An object that `game.json` places.
    PlacementId,
    /// A component or a function.
    GraphId,
    /// A local, or an input of a function.
    LocalId,
    TableId,
    /// A column of one table.
    ColumnId,
    StateId,
    /// An input context.
    ContextId,
    /// Something that triggers can listen for.
    SignalId,
    /// One trigger of one graph.
    HandlerId,
}

impl Id for usize {
    fn from_index(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

/// A reference to an object. A slot is reused only under a new generation, so a reference never
/// comes to mean another object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    pub slot: u32,
    pub generation: u32,
}

impl ObjectId {
    const SLOT_BITS: u32 = 24;
    /// The slot after these is for [`Self::gone`].
    pub const SLOTS: usize = (1 << Self::SLOT_BITS) - 1;
    /// Keeps [`Self::to_scalar`] exact.
    pub const LAST_GENERATION: u32 = (1 << (52 - Self::SLOT_BITS)) - 1;

    /// Until so many objects have been made, each one's generation is how many came before it. So references keep the
    /// order of age, even those to objects that are gone. The generations after these are for reusing slots.
    pub const AGES: u32 = Self::LAST_GENERATION / 2;

    /// The scene's objects are made first and in order, so they are known before the game runs.
    pub fn placed(placement: PlacementId) -> Self {
        Self { slot: placement.0, generation: 0 }
    }

    /// Stands for one of the objects that no slot remembers, since a reload left them behind.
    pub fn gone(which: u32) -> Self {
        Self { slot: Self::SLOTS as u32, generation: which % Self::LAST_GENERATION }
    }

    /// The reference as a whole number from 1, which leaves 0 for `none`.
    pub fn to_scalar(self) -> f64 {
        ((i64::from(self.generation) << Self::SLOT_BITS | i64::from(self.slot)) + 1) as f64
    }

    #[inline]
    pub fn from_scalar(scalar: f64) -> Option<Self> {
        // A signed cast is the quicker, and every reference fits one.
        let bits = u64::try_from((scalar as i64).wrapping_sub(1)).ok()?;
        let slot = (bits & ((1 << Self::SLOT_BITS) - 1)) as u32;
        Some(Self { slot, generation: (bits >> Self::SLOT_BITS) as u32 })
    }
}

/// Named things, found by name while loading and by id while running.
#[derive(Clone, Debug)]
pub struct Names<I, T> {
    entries: IndexMap<Text, T, FxBuildHasher>,
    id: PhantomData<I>,
}

impl<I, T> Default for Names<I, T> {
    fn default() -> Self {
        Self { entries: IndexMap::default(), id: PhantomData }
    }
}

impl<I: Id, T> Names<I, T> {
    /// Adds a name. One that is already there keeps its id and its item.
    pub fn add(&mut self, name: &str, item: T) -> I {
        self.find(name)
            .unwrap_or_else(|| I::from_index(self.entries.insert_full(name.into(), item).0))
    }

    pub fn find(&self, name: &str) -> Option<I> {
        self.entries.get_index_of(name).map(I::from_index)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries.get(name)
    }

    pub fn name(&self, id: I) -> &Text {
        self.entries.get_index(id.index()).expect("an id comes from its own list").0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|name| &**name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.entries.values().enumerate().map(|(index, item)| (I::from_index(index), item))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

/// The names of a [`Names`], whatever its ids and items are.
pub trait NameList {
    fn position(&self, name: &str) -> Option<usize>;
    fn all(&self) -> Box<dyn Iterator<Item = &str> + '_>;
}

impl<I: Id, T> NameList for Names<I, T> {
    fn position(&self, name: &str) -> Option<usize> {
        self.entries.get_index_of(name)
    }

    fn all(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(self.names())
    }
}

impl<I: Id, T> Index<I> for Names<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Names<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.entries[id.index()]
    }
}
