//! Adding, copying and deleting the objects of a stage.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::{Address, Item, Selection, Snap, Stage, Subject};
use crate::base::Value;
use crate::base::vectors::{Vector, minus, plus};
use crate::base::words::quoted;
use crate::content::format::GAME_FILE;
use crate::content::format::json::parse_value;
use crate::tools::edit::{Edit, List, coalesced, unused_name};
use crate::tools::literals::{literal_json, one_line};

/// The edits, and what to select once they are made.
type Added = Result<(Vec<Edit>, Selection), String>;

fn position(entry: &Json) -> Option<Vector> {
    serde_json::from_value(entry["transform"]["position"].clone()).ok()
}

/// Only an entry that has a position of its own moves.
fn shift(entry: &mut Json, by: Vector) {
    if let Some(old) = position(entry) {
        let new = plus(old, by).map(|along| (along * 100.0).round() / 100.0);
        entry["transform"]["position"] = literal_json(&Value::Vector(new));
    }
}

impl Stage {
    /// The list that new objects go in.
    pub fn own_list(&self) -> Result<List, String> {
        self.lists().into_iter().next().ok_or_else(|| "There is no such kind".into())
    }

    /// Refuses a kind that would come to contain itself, or a scene or a location inside another.
    pub fn check_kind(&self, kind: &str) -> Result<(), String> {
        if !self.layout.has_kind(kind) {
            return Err(format!("The game has no kind called {}", quoted(kind)));
        }
        let Some(own) = self.subject_item().map(|item| &item.entry.kind) else { return Ok(()) };
        let (mut pending, mut seen) = (vec![kind], Vec::new());
        while let Some(next) = pending.pop() {
            if next == own {
                return Err(format!("That would make {} contain itself", quoted(own)));
            }
            if !seen.contains(&next) {
                seen.push(next);
                let contents = self.layout.list(&List::Contents(next.into()));
                pending.extend(contents.iter().map(|entry| entry.kind.as_str()));
            }
        }
        Ok(())
    }

    /// Writes the item that [`Stage::with_new`] has added, once it has gone this way.
    pub fn placed(&self, at: usize, by: Vector) -> Added {
        let (item, mut entry) = (&self.items[at], json!({ "object": self.items[at].entry.kind }));
        // A kind whose position follows an expression goes where that says.
        if self.moved(&[item.entry.address.clone()].into(), by).is_ok() {
            let (property, to) = self.position_after(item, by);
            entry["transform"][property.name()] = literal_json(&Value::Vector(to));
        }
        self.check_kind(&item.entry.kind)?;
        Ok(self.appended(&self.own_list()?, vec![entry], true))
    }

    fn appended(&self, list: &List, mut new: Vec<Json>, renames: bool) -> (Vec<Edit>, Selection) {
        let old = self.layout.list(list);
        // The names in a location, and those of children, need to differ only from each other.
        let is_global = match list {
            List::Contents(kind) => matches!(self.layout.subject_for(kind), Subject::Scene(_)),
            _ => true,
        };
        let mut names = BTreeSet::from_iter(old.iter().filter_map(|entry| entry.name.clone()));
        for name in new.iter_mut().filter_map(|entry| entry.get_mut("name")).filter(|_| renames) {
            let free = unused_name(name.as_str().unwrap_or_default(), |name| {
                let is_known = self.layout.catalog.placement_names.find(name).is_some();
                names.contains(name) || (is_global && is_known)
            });
            *name = free.clone().into();
            names.insert(free);
        }
        let first = list.entries(&self.layout.json).len();
        let selection = (first..first + new.len()).map(|at| Address::Entry(list.clone(), at));
        let selection = selection.collect();
        (list.append(&self.layout.json, new), selection)
    }

    /// The selected objects, which leaves out markers and locations.
    fn objects(&self, selection: &Selection) -> Result<Vec<&Item>, String> {
        let mut items = self.selected(selection);
        items.retain(|item| !item.is_marker() && !item.is_location());
        items.iter().try_for_each(|item| self.check(item, &[]))?;
        Ok(items)
    }

    /// An item's entry as it would be written in another list of this stage, to stay where it is.
    fn carried(&self, item: &Item, list: &List) -> Json {
        let mut entry = self.layout.written(&item.entry.address).clone();
        let corner = match (list, &self.subject, self.subject_item()) {
            (List::Contents(_), Subject::Location(_), Some(place)) => place.transform.position,
            _ => [0.0; 2],
        };
        if item.transform.scrolls && item.container.is_none() && entry.is_object() {
            let by = minus(self.corner_of(item, true), corner);
            if entry["transform"].get("position").is_none() && by != [0.0; 2] {
                let position = self.layout.inherited(&item.entry).position;
                let is_free = item.parent.is_none() && item.entry.follows.is_empty();
                if is_free && (entry["transform"].is_object() || entry["transform"].is_null()) {
                    entry["transform"]["position"] = json!(position);
                }
            }
            shift(&mut entry, by);
        }
        entry
    }

    /// The entries as JSON, one to a line.
    pub fn copy(&self, selection: &Selection) -> Result<Option<String>, String> {
        let (items, list) = (self.objects(selection)?, self.own_list()?);
        let lines = Vec::from_iter(items.iter().map(|item| one_line(&self.carried(item, &list))));
        Ok((!lines.is_empty()).then(|| format!("[\n  {}\n]\n", lines.join(",\n  "))))
    }

    /// With a point, the first of them goes there. Otherwise they keep their positions.
    pub fn paste(&self, text: &str, at: Option<Vector>, snap: Option<Snap>) -> Added {
        let mut entries = match parse_value(text) {
            Some(Json::Array(entries)) => entries,
            other => Vec::from_iter(other),
        };
        let kinds: Option<Vec<&str>> = entries.iter().map(|it| it["object"].as_str()).collect();
        let kinds = kinds.filter(|it| !it.is_empty()).ok_or("The clipboard holds no objects")?;
        kinds.iter().try_for_each(|kind| self.check_kind(kind))?;
        let list = self.own_list()?;
        let lead = entries.iter().find_map(|it| Some((it, position(it)?))).zip(at);
        let by = lead.map_or([0.0; 2], |((entry, from), at)| {
            let (stage, new) = self.with_new(&list, entry["object"].as_str().unwrap_or_default());
            let by = minus(at, stage.items[new].transform.position);
            let by = stage.snapped(new, by, snap, &Selection::new());
            minus(stage.position_after(&stage.items[new], by).1, from)
        });
        entries.iter_mut().for_each(|entry| shift(entry, by));
        Ok(self.appended(&list, entries, true))
    }

    /// Each copy goes in the same list as its original.
    pub fn duplicate(&self, selection: &Selection, by: Vector) -> Added {
        let (items, mut edits, mut copies) =
            (self.objects(selection)?, Vec::new(), Selection::new());
        let list_of = |item: &&Item| match &item.entry.address {
            Address::Entry(list, _) => Some(list.clone()),
            _ => None,
        };
        for list in BTreeSet::from_iter(items.iter().filter_map(list_of)) {
            let copy = |item: &&Item| {
                let mut entry = self.layout.written(&item.entry.address).clone();
                shift(&mut entry, by);
                entry
            };
            let own = items.iter().filter(|item| list_of(item).as_ref() == Some(&list));
            let (more, selection) = self.appended(&list, own.map(copy).collect(), true);
            edits.extend(more);
            copies.extend(selection);
        }
        Ok((edits, copies))
    }

    /// Moves objects to another of the stage's lists, and leaves them where they are seen.
    pub fn transfer(&self, selection: &Selection, list: &List) -> Added {
        let mut items = self.objects(selection)?;
        items.retain(|it| !matches!(&it.entry.address, Address::Entry(own, _) if own == list));
        if items.is_empty() {
            return Ok((Vec::new(), selection.clone()));
        }
        let entries = items.iter().map(|item| self.carried(item, list)).collect();
        let (mut edits, moved) = self.appended(list, entries, false);
        edits.extend(self.delete(&items.iter().map(|it| it.entry.address.clone()).collect())?);
        Ok((edits, moved))
    }

    /// Leaves locations alone, since [`Layout::delete_places`](super::Layout::delete_places) does more for them.
    pub fn delete(&self, selection: &Selection) -> Result<Vec<Edit>, String> {
        let mut items = self.selected(selection);
        items.retain(|item| !item.is_location());
        // The last goes first, so that the indexes of the others hold.
        items.sort_by(|a, b| b.entry.address.cmp(&a.entry.address));
        let mut edits = Vec::new();
        for item in items {
            self.check(item, &[])?;
            edits.extend(match &item.entry.address {
                Address::Entry(list, at) => Some(list.set(*at, &[], None)),
                Address::Marker(kind, name) => {
                    Some(Edit::set(GAME_FILE, &["objects", kind, "markers", name], None))
                }
                Address::Tiled(..) | Address::Kind(_) => None,
            });
        }
        Ok(coalesced(&self.layout.json, edits))
    }

    /// Gives the subject's kind a marker at a point.
    pub fn add_marker(&self, name: &str, at: Vector) -> Added {
        let owner = self.subject_item().ok_or("Only a scene, a location or a kind has markers")?;
        let kind = &owner.entry.kind;
        if name.is_empty() {
            return Err("The marker needs a name".into());
        }
        if self.layout.json["objects"][kind]["markers"].get(name).is_some() {
            return Err(format!("{} already has a marker called {}", quoted(kind), quoted(name)));
        }
        let point = Value::Vector(minus(at, owner.transform.position).map(f64::round));
        let edit = Edit::set(GAME_FILE, &["objects", kind, "markers", name], literal_json(&point));
        Ok((vec![edit], [Address::Marker(kind.clone(), name.into())].into()))
    }
}
