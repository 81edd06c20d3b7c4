//! Finds what a game has done in each step: which variables, objects, table cells and so on have changed.
//!
//! Recordings store the hashes of the changes, so the method is part of the format. A hash takes in no name, no look,
//! and nothing that has kept its start value. So it outlives renames, new declarations and a change of art.

mod objects;
mod tables;
mod words;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checksum::{Hasher, of_text};
use super::{Member, Variable, World};
use crate::base::arithmetic::mix;
use crate::base::{
    ColumnId, ContextId, FieldId, GlobalId, GridCell, Id, KindId, TableId, Text, Value,
};
use crate::content::format::library;
use objects::{KnownObjects, Owner};
use tables::KnownTable;
pub use words::{Change, class_of, is_declared, is_name};

/// What may have changed in a step. The rest of the world is not looked at.
#[derive(Clone, Debug, Default)]
pub struct Dirty {
    /// Of the objects that may have been made or destroyed, or whose transforms may have changed.
    pub slots: Vec<u32>,
    pub variables: Vec<Variable>,
    /// Variables of any object.
    pub fields: Vec<FieldId>,
    pub tables: Vec<TableId>,
    pub has_grid: bool,
    pub has_saves: bool,
}

/// Something whose changes are told apart from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Fact(Fact),
    Context(ContextId),
    Global(GlobalId),
    Shared(KindId, FieldId),
    Save(Text),
    /// Which rows a table has.
    Rows(TableId),
    /// With its row's serial.
    Cell(TableId, ColumnId, usize),
    /// With no member, whether the object exists.
    Object(KindId, Option<Member>, Owner),
}

/// What a game has one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fact {
    State,
    Scene,
    Location,
    Paused,
    Quit,
    Random,
    Grid,
    GridPaused,
}

impl Fact {
    fn name(self) -> &'static str {
        match self {
            Fact::State => "state()",
            Fact::Scene => "the scene",
            Fact::Location => "the location",
            Fact::Paused => "game_paused()",
            Fact::Quit => "has quit",
            Fact::Random => "random numbers",
            Fact::Grid => "the grid",
            Fact::GridPaused => "the grid is paused",
        }
    }
}

/// The changes to one part.
#[derive(Clone, Copy, Debug)]
struct History {
    first: u64,
    last: u64,
    count: u64,
    hash: u64,
}

#[derive(Clone, Default)]
struct Log {
    histories: FxHashMap<Part, History>,
    /// The step that is being looked at, or none while the start is.
    step: Option<u64>,
    /// The hashes of that step's changes together, if it has any.
    sum: Option<u64>,
}

impl Log {
    fn add(&mut self, part: Part, hash: u64) {
        let Some(step) = self.step else { return };
        self.sum = Some(self.sum.unwrap_or(0).wrapping_add(hash));
        let new = History { first: step, last: step, count: 0, hash: 0 };
        let history = self.histories.entry(part).or_insert(new);
        (history.last, history.count) = (step, history.count + 1);
        history.hash = history.hash.wrapping_add(mix(step, hash));
    }
}

/// One look at the world.
struct Scan<'a> {
    world: &'a World,
    hasher: Hasher<'a>,
    log: &'a mut Log,
}

impl Scan<'_> {
    /// A value's fingerprint and its hash. Only the fingerprint, which is never stored, tells names apart.
    fn measure(&mut self, value: &Value) -> [u64; 2] {
        let hash = self.hasher.value(value);
        let name = match value {
            Value::Kind(_) | Value::Object(_) => value.to_scalar().to_bits(),
            Value::Sprite(sprite) => of_text(&sprite.name),
            _ => 0,
        };
        [hash ^ name, hash]
    }

    /// Logs a part if its fingerprint is no longer the `known` one. `place` goes into the hash, and has no name in it.
    fn compare(&mut self, known: &mut u64, value: &Value, place: u64, part: impl FnOnce() -> Part) {
        let [fingerprint, hash] = self.measure(value);
        if std::mem::replace(known, fingerprint) != fingerprint {
            self.log.add(part(), mix(place, hash));
        }
    }
}

/// Follows one play from its start, and gathers its changes.
#[derive(Clone, Default)]
pub struct Tracker {
    /// The fingerprints of the parts that belong to no object or table.
    singles: FxHashMap<Part, u64>,
    objects: KnownObjects,
    /// The generations of the objects that have been made and are not tracked, in order.
    untracked: Vec<u32>,
    tables: Vec<KnownTable>,
    cells: Vec<GridCell>,
    log: Log,
}

impl Tracker {
    /// One that knows the world as it was before step 0.
    pub fn new(world: &World) -> Self {
        let mut start = World::new(Arc::clone(&world.catalog), world.streams.seed);
        start.make_scene();
        let tables = vec![KnownTable::default(); start.tables.len()];
        let mut tracker = Self { tables, cells: start.grid.cells.clone(), ..Self::default() };
        tracker.scan(&start, None);
        tracker
    }

    /// Gives a hash of what has changed since the last step, if anything has. With no `dirty`, it looks at everything.
    pub fn add_step(&mut self, world: &World, dirty: Option<&Dirty>) -> Option<u64> {
        self.log.step = Some(world.step);
        self.scan(world, dirty);
        self.log.sum.take()
    }

    /// Starts gathering anew.
    pub fn forget_changes(&mut self) {
        self.log.histories = FxHashMap::default();
    }

    fn scan(&mut self, world: &World, dirty: Option<&Dirty>) {
        let everything;
        let dirty = match dirty {
            Some(dirty) => dirty,
            None => {
                everything = Dirty::everything(world, self.objects.len());
                &everything
            }
        };
        let Self { singles, objects, untracked, tables, cells, log } = self;
        objects.list_untracked(world, &dirty.slots, untracked);
        let scan = &mut Scan { world, hasher: Hasher::of_changes(world, untracked), log };
        scan.facts(singles);
        dirty.slots.iter().for_each(|&slot| objects.scan_slot(slot, scan));
        for &variable in &dirty.variables {
            match variable {
                Variable::Global(id) => {
                    let slot = &world.catalog.globals[id];
                    let value = world.globals.borrow(slot.bank(), slot.offset as usize);
                    scan.single(singles, Part::Global(id), &value, 1)
                }
                Variable::Field(id, field) if !world.catalog.is_shared(field) => {
                    objects.scan_field(id, field, scan)
                }
                Variable::Field(_, field) => scan.field(field, singles, objects),
                Variable::Transform(..) => {}
            }
        }
        dirty.fields.iter().for_each(|&field| scan.field(field, singles, objects));
        dirty.tables.iter().for_each(|&id| tables[id.index()].scan(id, scan));
        if dirty.has_grid {
            scan.grid(cells);
        }
        if dirty.has_saves {
            scan.saves(singles);
        }
    }
}

impl Dirty {
    /// `slots` is how many the world has had at most.
    fn everything(world: &World, slots: usize) -> Self {
        let catalog = &world.catalog;
        Self {
            slots: (0..slots.max(world.objects.slots.len()) as u32).collect(),
            variables: catalog.globals.iter().map(|(id, _)| Variable::Global(id)).collect(),
            fields: catalog.fields.iter().map(|(id, _)| id).collect(),
            tables: catalog.tables.iter().map(|(id, _)| id).collect(),
            has_grid: true,
            has_saves: true,
        }
    }
}

impl Scan<'_> {
    fn single(&mut self, known: &mut FxHashMap<Part, u64>, part: Part, value: &Value, place: u64) {
        self.compare(known.entry(part.clone()).or_default(), value, place, || part);
    }

    /// These are so few that they are looked at in every step.
    fn facts(&mut self, known: &mut FxHashMap<Part, u64>) {
        let World { state, scenes, contexts, grid, rng, catalog, .. } = self.world;
        let place = |place: Option<crate::base::PlacementId>| place.map_or(0, |it| it.0 + 1).into();
        let mut compare = |part: Part, fingerprint: u64, hash: u64| {
            if known.insert(part.clone(), fingerprint).is_some_and(|old| old != fingerprint) {
                self.log.add(part, hash);
            }
        };
        // Which state or place it is depends on the order of declarations, so that is left to its name.
        for (fact, fingerprint, hash) in [
            (Fact::State, state.0.into(), 0),
            (Fact::Scene, place(scenes.scene), 0),
            (Fact::Location, place(scenes.location), 0),
            (Fact::Paused, scenes.is_paused.into(), 0),
            (Fact::Quit, scenes.has_quit.into(), 0),
            (Fact::Random, rng.peek(), rng.peek()),
            (Fact::GridPaused, grid.is_paused.into(), 0),
        ] {
            compare(Part::Fact(fact), fingerprint, mix(16 + fact as u64, hash));
        }
        for (id, _) in catalog.contexts.iter() {
            let is_on = contexts >> id.0 & 1;
            compare(Part::Context(id), is_on, mix(2, is_on));
        }
    }

    /// Looks at a variable of every object that has it.
    fn field(
        &mut self,
        field: FieldId,
        singles: &mut FxHashMap<Part, u64>,
        known: &mut KnownObjects,
    ) {
        let World { catalog, objects, globals, .. } = self.world;
        for (id, kind) in catalog.kinds.iter() {
            match kind.slot(field) {
                _ if catalog.kinds.name(id).starts_with(library::PREFIX) => {}
                Some(slot) if slot.is_global => {
                    let value = globals.borrow(slot.bank(), slot.offset as usize);
                    self.single(singles, Part::Shared(id, field), &value, 3);
                }
                Some(_) => {
                    objects.of_kind(id).iter().for_each(|&it| known.scan_field(it, field, self))
                }
                None => {}
            }
        }
    }

    fn grid(&mut self, known: &mut [GridCell]) {
        const CHUNK: usize = 64;
        let word = |cell: &GridCell| u32::from_le_bytes(cell.0);
        let chunks = known.chunks_mut(CHUNK).zip(self.world.grid.cells.chunks(CHUNK));
        let mut sum = None;
        for (first, (old, new)) in (0..).step_by(CHUNK).zip(chunks) {
            // With no early exit, this compares many cells at once.
            if old.iter().zip(new).fold(0, |bits, (old, new)| bits | word(old) ^ word(new)) != 0 {
                let changed =
                    (first..).zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new);
                let hashes = changed.map(|(place, (_, new))| mix(place, word(new).into()));
                sum = Some(hashes.fold(sum.unwrap_or(0), u64::wrapping_add));
                old.copy_from_slice(new);
            }
        }
        sum.into_iter().for_each(|sum| self.log.add(Part::Fact(Fact::Grid), sum));
    }

    /// Leaves out the saves of variables, which are tracked as variables, and the keys of named inputs.
    fn saves(&mut self, known: &mut FxHashMap<Part, u64>) {
        let World { saves, catalog, .. } = self.world;
        for (name, value) in &saves.values {
            if catalog.saved.variables.find(name).is_none() && !name.starts_with(library::PREFIX) {
                let part = Part::Save(name.clone());
                // Saving an empty value is a change too.
                self.compare(known.entry(part.clone()).or_insert(1), value, of_text(name), || part);
            }
        }
    }
}
