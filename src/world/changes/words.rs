//! Puts changes into the words that a recording has for them. They are a stored format too.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Fact, History, Part, Tracker};
use crate::base::words::{count, shortened};
use crate::base::{Id, ObjectId, PlacementId, Value};
use crate::world::{Catalog, Member, Variable, World};

/// More objects or rows than this that change alike are told of together.
const MOST_TOLD_APART: usize = 6;
/// The characters in a label.
const LONGEST_LABEL: usize = 200;

/// What has happened to one part of the game, or to several that are alike.
#[derive(Clone, Debug)]
pub struct Change {
    /// How it has ended up.
    pub value: String,
    /// The first step in which it changed, and the last.
    pub steps: RangeInclusive<u64>,
    /// Of all its changes, unless the rest tells them in full.
    pub hash: Option<u64>,
}

impl History {
    fn with(self, other: History) -> History {
        History {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
            count: self.count + other.count,
            hash: self.hash.wrapping_add(other.hash),
        }
    }
}

impl Part {
    fn is_like(&self, other: &Part) -> bool {
        match (self, other) {
            (Part::Cell(a, first, _), Part::Cell(b, second, _)) => (a, first) == (b, second),
            (Part::Object(a, first, one), Part::Object(b, second, another)) => {
                (a, first, one.is_unnamed) == (b, second, another.is_unnamed)
            }
            _ => false,
        }
    }

    /// What it is called by itself, or else with those that are like it.
    fn label(&self, world: &World, is_alone: bool) -> String {
        let (catalog, tables) = (&*world.catalog, &world.catalog.tables);
        let label = match *self {
            Part::Fact(fact) => fact.name().into(),
            Part::Context(id) => format!("context {}", catalog.contexts.name(id)),
            Part::Global(id) => format!("${}", catalog.globals.name(id)),
            Part::Shared(kind, field) => {
                format!("@{}.{}", catalog.kinds.name(kind), &catalog.fields.name(field)[1..])
            }
            Part::Save(ref name) => format!("save {name}"),
            Part::Rows(id) => tables.name(id).to_string(),
            Part::Cell(id, column, serial) => {
                let table = &world.tables[id.index()];
                let row = match table.serials.binary_search(&serial) {
                    _ if !is_alone => String::new(),
                    Ok(row) if let Some(name) = &table.row_names[row] => {
                        world.printer().show_key(&Value::Text(name.clone()))
                    }
                    Ok(row) => format!("[{row}]"),
                    Err(_) => "[removed]".into(),
                };
                format!("{}{row}.{}", tables.name(id), tables[id].columns.name(column))
            }
            Part::Object(kind, member, owner) => {
                let kind = catalog.kinds.name(kind);
                let object = match (is_alone, owner.is_unnamed) {
                    (false, _) => kind.to_string(),
                    (true, true) => format!("{kind}#{}", owner.serial_in_kind + 1),
                    (true, false) => world.printer().object_name(owner.id),
                };
                member.map_or(object.clone(), |it| format!("{object}.{}", it.written(catalog)))
            }
        };
        shortened(&label, LONGEST_LABEL).into()
    }

    /// Its value now, or else words for it and whether those are all that there is to tell.
    fn value(&self, world: &World) -> Result<Value, (String, bool)> {
        let place = |place: Option<PlacementId>| place.map(ObjectId::placed).into();
        let changed = || ("changed".to_string(), false);
        Ok(match *self {
            Part::Fact(Fact::State) => {
                return Err((world.catalog.states.name(world.state).to_string(), true));
            }
            Part::Fact(Fact::Scene) => place(world.scenes.scene),
            Part::Fact(Fact::Location) => place(world.scenes.location),
            Part::Fact(Fact::Paused) => world.scenes.is_paused.into(),
            Part::Fact(Fact::Quit) => world.scenes.has_quit.into(),
            Part::Fact(Fact::GridPaused) => world.grid.is_paused.into(),
            Part::Fact(Fact::Random) => return Err(("drawn".into(), false)),
            Part::Fact(Fact::Grid) => return Err(changed()),
            Part::Context(id) => (world.contexts >> id.0 & 1 == 1).into(),
            Part::Global(id) => world.read(Variable::Global(id)).map_err(|_| changed())?,
            Part::Shared(kind, field) => {
                let slot = world.catalog.kinds[kind].slot(field).ok_or_else(changed)?;
                world.globals.get(slot.bank(), slot.offset as usize)
            }
            Part::Save(ref name) => world.saves.values.get(name).ok_or_else(changed)?.clone(),
            Part::Rows(id) => return Err((count(world.tables[id.index()].rows(), "row"), false)),
            Part::Cell(id, column, serial) => {
                let row = world.tables[id.index()].serials.binary_search(&serial);
                world.cell(id, row.map_err(|_| changed())?, column)
            }
            Part::Object(_, None, owner) => {
                let exists = world.objects.exists(owner.id);
                return Err((if exists { "made" } else { "destroyed" }.into(), true));
            }
            Part::Object(_, Some(member), owner) => {
                world.read(member.of(owner.id)).map_err(|_| changed())?
            }
        })
    }

    /// Words for its value, and whether they tell it in full. A value that has been moving is rounded.
    fn shown(&self, world: &World, history: &History) -> (String, bool) {
        let round = |number: f64| {
            if number.abs() < 1e9 { (number * 100.0).round() / 100.0 } else { number }
        };
        let value = match self.value(world) {
            Ok(Value::Number(number)) if history.count > 1 => round(number).into(),
            Ok(Value::Vector(vector)) if history.count > 1 => Value::Vector(vector.map(round)),
            Ok(value) => value,
            Err(words) => return words,
        };
        let shown = world.show(&value);
        let is_opaque = matches!(value, Value::Grid(_) | Value::Canvas(_) | Value::Tilemap(_));
        let is_whole = !is_opaque && !shown.contains('…');
        (shown, is_whole)
    }
}

/// Words for several parts that are alike.
fn shown_together(parts: &[(&Part, &History)], world: &World) -> String {
    let exists = |(part, _): &&(&Part, _)| matches!(part, Part::Object(.., owner) if world.objects.exists(owner.id));
    match (parts[0].0, parts.iter().filter(exists).count()) {
        (Part::Cell(..), _) => count(parts.len(), "row"),
        (Part::Object(_, Some(_), _), _) => count(parts.len(), "object"),
        (_, 0) => format!("{} destroyed", parts.len()),
        (_, made) if made == parts.len() => format!("{made} made"),
        (_, made) => format!("{made} made and {} destroyed", parts.len() - made),
    }
}

impl Tracker {
    fn sorted(&self) -> Vec<(&Part, &History)> {
        let mut parts = Vec::from_iter(&self.log.histories);
        parts.sort_unstable_by_key(|&(part, _)| part);
        parts
    }

    /// What it has gathered, by labels such as `$score` and `Ball.transform.position`.
    pub fn changes(&self, world: &World) -> IndexMap<String, Change, FxBuildHasher> {
        let mut told = IndexMap::<String, (String, bool, History), FxBuildHasher>::default();
        let mut add = |label, (value, is_whole), history: History| {
            // A placement may have the name of a kind, and an object's number is given out again after a restart.
            let history = told.get(&label).map_or(history, |(.., other)| history.with(*other));
            told.insert(label, (value, is_whole, history));
        };
        for alike in self.sorted().chunk_by(|(a, _), (b, _)| a.is_like(b)) {
            if alike.len() > MOST_TOLD_APART {
                let history = alike[1..].iter().fold(*alike[0].1, |all, (_, one)| all.with(**one));
                add(alike[0].0.label(world, false), (shown_together(alike, world), false), history);
            } else {
                for &(part, history) in alike {
                    add(part.label(world, true), part.shown(world, history), *history);
                }
            }
        }
        let change = |(value, is_whole, History { first, last, count, hash }): (_, bool, _)| {
            Change { value, steps: first..=last, hash: (!is_whole || count > 1).then_some(hash) }
        };
        told.into_iter().map(|(label, told)| (label, change(told))).collect()
    }

    /// The two labels of each part that has changed since a step began: its own, and that of all that are like it.
    pub fn labels_since(&self, step: u64, world: &World) -> Vec<[String; 2]> {
        let parts = self.sorted().into_iter().filter(|(_, history)| history.last >= step);
        parts.map(|(part, _)| [true, false].map(|is_alone| part.label(world, is_alone))).collect()
    }
}

/// A label without its object's number or its row, which other objects and rows can shift.
pub fn class_of(label: &str) -> String {
    if let Some((table, rest)) = label.split_once('[') {
        return table.to_string() + rest.rsplit_once(']').map_or("", |(_, column)| column);
    }
    let numbered = label.rsplit_once('#');
    numbered.map_or(label.into(), |(kind, rest)| {
        kind.to_string() + rest.trim_start_matches(|c: char| c.is_ascii_digit())
    })
}

/// Whether a game has the variable, the object or the table that such a class stands for.
pub fn is_declared(class: &str, catalog: &Catalog) -> bool {
    if let Some(name) = class.strip_prefix('$') {
        return catalog.globals.find(name).is_some();
    } else if let Some(name) = class.strip_prefix("context ") {
        return catalog.contexts.find(name).is_some();
    }
    let (class, prefix) = class.strip_prefix('@').map_or((class, ""), |rest| (rest, "@"));
    let splits = class.match_indices('.').map(|(at, _)| (&class[..at], Some(&class[at + 1..])));
    splits.chain([(class, None)]).any(|(owner, member)| {
        let placed = catalog.placement_names.get(owner).map(|id| catalog.scene[id.index()].kind);
        let in_kind = |kind| {
            let mut members = catalog.kinds[kind].fields.iter().map(|&(id, _)| Member::Field(id));
            member.is_none_or(|name| {
                let name = format!("{prefix}{name}");
                name.starts_with("transform.") || members.any(|it| it.written(catalog) == name)
            })
        };
        let table = catalog.tables.get(owner);
        placed.or(catalog.kinds.find(owner)).is_some_and(in_kind)
            || table.is_some_and(|it| member.is_none_or(|name| it.columns.find(name).is_some()))
    })
}

/// Whether the words for a value are the name of a state, a kind, a placement or a sprite of a game.
pub fn is_name(value: &str, catalog: &Catalog) -> bool {
    let Catalog { states, kinds, placement_names, sprites, .. } = catalog;
    states.find(value).is_some()
        || kinds.find(value).is_some()
        || placement_names.find(value).is_some()
        || sprites.find(value).is_some()
}
