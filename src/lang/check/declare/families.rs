//! Checks the parents and children that game.json writes, and puts each placed child on its parent.

use super::Context;
use super::layout::Placed;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Id, KindId, Shared};
use crate::content::format::{Named, ObjectEntry, PlacementEntry, Spanned};
use crate::world::{Catalog, Placement, Role};

/// How many levels of `contents` an object may have.
const DEEPEST: u32 = 64;

/// What is known of a kind's contents.
#[derive(Clone, Copy)]
enum Measure {
    Unknown,
    InProgress,
    Levels(u32),
    /// An error has been reported.
    Faulty,
}

struct Measurer<'a, 'c> {
    entries: &'c [&'a (Spanned<String>, ObjectEntry)],
    measures: Vec<Measure>,
    is_too_deep: bool,
    catalog: &'c mut Catalog,
    diagnostics: &'c mut Diagnostics,
}

/// Gives each kind its place among all `contents`, and its number of descendants. A faulty one has none.
pub fn measure(catalog: &mut Catalog, context: &mut Context) {
    let entries = context.game.objects.sorted();
    let mut first = 0;
    for (index, (_, entry)) in entries.iter().enumerate() {
        catalog.kinds[KindId::from_index(index)].contents = first..first + entry.contents.len();
        first += entry.contents.len();
    }
    let (measures, diagnostics) =
        (vec![Measure::Unknown; entries.len()], &mut *context.diagnostics);
    let mut measurer =
        Measurer { entries: &entries, measures, is_too_deep: false, catalog, diagnostics };
    (0..entries.len()).for_each(|index| _ = measurer.levels(KindId::from_index(index), 0));
}

impl Measurer<'_, '_> {
    fn levels(&mut self, kind: KindId, depth: u32) -> Option<u32> {
        if let Measure::Unknown = self.measures[kind.index()] {
            self.measures[kind.index()] = Measure::InProgress;
            self.measures[kind.index()] =
                self.count(kind, depth).map_or(Measure::Faulty, Measure::Levels);
        }
        if let Measure::Levels(levels) = self.measures[kind.index()] { Some(levels) } else { None }
    }

    fn count(&mut self, kind: KindId, depth: u32) -> Option<u32> {
        let (mut levels, mut descendants) = (0, 0u64);
        for PlacementEntry { object, .. } in &self.entries[kind.index()].1.contents {
            let Some(inner) = self.catalog.kinds.find(object) else { continue };
            if let Measure::InProgress = self.measures[inner.index()] {
                let error = self
                    .diagnostics
                    .error(object.span, format!("{} contains itself", quoted(object)));
                if inner != kind {
                    error.note(format!(
                        "it does so by way of {}",
                        quoted(self.catalog.kinds.name(kind))
                    ));
                }
                return None;
            }
            levels =
                levels.max(1 + if depth < DEEPEST { self.levels(inner, depth + 1)? } else { 0 });
            if depth + levels > DEEPEST {
                if !std::mem::replace(&mut self.is_too_deep, true) {
                    self.diagnostics
                        .error(object.span, format!("`contents` nest more than {DEEPEST} deep"));
                }
                return None;
            }
            descendants =
                descendants.saturating_add(self.catalog.kinds[inner].descendants).saturating_add(1);
        }
        self.catalog.kinds[kind].descendants = descendants;
        Some(levels)
    }
}

/// Where a property is written, if it is.
pub fn written<'a, T>(transform: &'a Named<T>, property: &str) -> Option<&'a Spanned<String>> {
    transform.keys().find(|key| key.as_str() == property)
}

/// Gives each placed child its position and its scope, after its parent's.
pub fn attach(placements: &[Placed], catalog: &mut Catalog, diagnostics: &mut Diagnostics) {
    let scene = &mut catalog.scene;
    // The walk that has come to each, counting from 1.
    let mut walks = vec![0; scene.len()];
    for first in 0..scene.len() {
        let (mut line, mut at) = (Vec::new(), first);
        while walks[at] == 0
            && let Some(parent) = scene[at].transform.parent()
        {
            (walks[at], catalog.has_children) = (first + 1, true);
            line.push((at, parent.slot as usize));
            at = parent.slot as usize;
        }
        if walks[at] == first + 1 {
            let entry = placements[at].entry;
            let span = written(&entry.transform.0, "parent").unwrap_or(&entry.object).span;
            let name = quoted(scene[at].name.as_deref().unwrap_or(&entry.object));
            diagnostics.error_once(span, format!("{name} is its own ancestor"));
        }
        for (child, parent) in line.into_iter().rev() {
            let (parent, parent_scope) = (scene[parent].transform.clone(), scene[parent].scope);
            let Placement { transform, scope, role, .. } = &mut scene[child];
            let (transform, keys) =
                (Shared::make_mut(transform), &placements[child].entry.transform.0);
            let is_placed_in_world = placements[child].container.is_none()
                && written(keys, "position").is_some()
                && written(keys, "offset").is_none();
            if is_placed_in_world {
                transform.anchoring_mut().offset = parent.offset_of(transform);
            }
            transform.inherit(&parent);
            if *role == Role::Plain {
                *scope = parent_scope;
            }
        }
    }
}
