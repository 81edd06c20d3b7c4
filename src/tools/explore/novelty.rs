//! Tells whether a state has something that no earlier one had: a value, a combination of values, or a place.
//!
//! A variable's first few dozen values each count. After that only a new order of magnitude does, so a timer or a
//! score soon stops being news.

use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::{LeadId, Reason};
use crate::base::arithmetic::mix;
use crate::base::{Id, KindId, Value};
use crate::lang::vm::State;
use crate::world::{Object, World};

/// How many values of a variable count. It is also how many objects of a kind, items of a list and rows of a
/// table are looked at, which keeps a look at a large world short.
const MOST: usize = 64;
/// A variable with so few values, that changes at most once in so many looks, marks how far the player has got. The
/// rarer its change, the more a situation with it is explored.
const FEW_VALUES: usize = 8;
const SELDOM: f64 = 500.0;
const MOST_COMBINATIONS: usize = 20_000;
const MOST_SITUATIONS: usize = 4000;
/// Places are squares, of which so many fit across the screen.
const PLACES_ACROSS: f64 = 24.0;

/// Something new about a state.
pub struct News {
    pub lead: LeadId,
    pub weight: f64,
    /// Whether it is likely to be progress, so that its lead should be followed at once.
    pub is_headway: bool,
}

/// One part of one variable, hashed exactly and roughly.
struct Atom {
    variable: u64,
    exact: u64,
    rough: u64,
}

#[derive(Default)]
struct Variable {
    /// The hash of all its parts, at first and when last seen.
    first: u64,
    last: u64,
    /// How many different hashes it has had, and how many different parts.
    values: usize,
    parts: usize,
    changes: u64,
}

#[derive(Default)]
pub struct Novelty {
    steered: Vec<KindId>,
    variables: FxHashMap<u64, Variable>,
    seen: FxHashSet<u64>,
    most_seen: usize,
    combinations: usize,
    situations: FxHashSet<u64>,
    looks: u64,
    /// Whether the last state that was looked at was of another play.
    pub has_jumped: bool,
    atoms: Vec<Atom>,
}

impl Novelty {
    /// It takes about a quarter of `memory` bytes, with the leads that it opens.
    pub fn new(steered: Vec<KindId>, memory: u64) -> Self {
        Self { steered, most_seen: (memory / 1024) as usize, ..Self::default() }
    }

    fn is_new(&mut self, hash: u64) -> bool {
        self.seen.len() < self.most_seen && self.seen.insert(hash)
    }

    pub fn look(&mut self, state: &State) -> Vec<News> {
        let (mut atoms, mut news) = (std::mem::take(&mut self.atoms), Vec::new());
        atoms.clear();
        gather(state, &mut atoms);
        self.looks += 1;
        let (mut combination, mut situation, mut weight) = (0u64, 0u64, 100.0);
        for parts in atoms.chunk_by(|a, b| a.variable == b.variable) {
            let key = parts[0].variable;
            let hash = parts.iter().fold(key, |sum, part| sum.wrapping_add(part.exact));
            let known = self.variables.get(&key);
            if known.is_none_or(|variable| variable.last != hash) {
                news.extend(self.change(key, hash, parts));
            }
            let Some(variable) = self.variables.get(&key).filter(|it| it.first != hash) else {
                continue;
            };
            if variable.values <= MOST {
                combination = combination.wrapping_add(hash);
            }
            let rarity = self.looks as f64 / (variable.changes + 1) as f64;
            if variable.values <= FEW_VALUES && rarity > SELDOM {
                (situation, weight) = (situation.wrapping_add(hash), weight + rarity);
            }
        }
        (self.atoms, self.has_jumped) = (atoms, false);
        if self.combinations < MOST_COMBINATIONS && self.is_new(mix(1, combination)) {
            self.combinations += 1;
            news.push(News { lead: (Reason::Combination, 0), weight: 1.0, is_headway: false });
        }
        if self.situations.len() < MOST_SITUATIONS && self.situations.insert(situation) {
            news.push(News { lead: (Reason::Situation, situation), weight, is_headway: false });
        }
        self.places(&state.world, situation, weight, &mut news);
        news
    }

    fn change(&mut self, key: u64, hash: u64, parts: &[Atom]) -> Option<News> {
        let known = self.variables.remove(&key);
        let is_first = known.is_none();
        let mut variable = known.unwrap_or(Variable { first: hash, ..Variable::default() });
        (variable.last, variable.changes) = (hash, variable.changes + u64::from(!self.has_jumped));
        if variable.values <= MOST && self.is_new(mix(3, hash)) {
            variable.values += 1;
        }
        let (most, mut is_new) = (MOST + 4 * parts.len().min(MOST), false);
        for part in parts {
            if variable.parts < most && self.is_new(part.exact) {
                (variable.parts, is_new) = (variable.parts + 1, true);
            }
            is_new |= self.is_new(part.rough);
        }
        let is_headway = variable.parts < most;
        self.variables.insert(key, variable);
        let weight = if is_headway { 1.0 } else { 0.25 };
        (is_new && !is_first).then_some(News { lead: (Reason::Value, key), weight, is_headway })
    }

    /// Where the player's objects are is news again in each situation, since a key or a switch may open new ways.
    fn places(&mut self, world: &World, situation: u64, weight: f64, news: &mut Vec<News>) {
        let side = f64::from(world.catalog.screen.size[0]) / PLACES_ACROSS;
        let is_known = self.situations.contains(&situation);
        for (kind, _) in world.catalog.kinds.iter() {
            let is_steered = self.steered.contains(&kind);
            if !is_steered && world.objects.of_kind(kind).len() > 1 {
                continue;
            }
            for object in living(world, kind).filter(|object| object.is_in_play()).take(2) {
                // What has flown far off the map is no longer in a new place.
                let square = |along: f64| ((along / side).floor() as i64).clamp(-1000, 1000) as u64;
                let [x, y] = object.transform.position.map(square);
                let key = mix(4, kind.0.into());
                let place = mix(mix(key, id_of(world.scenes.location)), mix(x, y));
                if self.is_new(place) && !self.is_new(key) {
                    let weight = if is_steered { 1.0 } else { 0.25 };
                    news.push(News { lead: (Reason::Value, key), weight, is_headway: is_steered });
                }
                if is_steered && is_known && self.is_new(mix(situation, place)) {
                    let lead = (Reason::Situation, situation);
                    news.push(News { lead, weight, is_headway: false });
                }
            }
        }
    }
}

fn id_of(id: Option<impl Id>) -> u64 {
    id.map_or(0, |id| id.index() as u64 + 1)
}

fn living(world: &World, kind: KindId) -> impl Iterator<Item = &Object> {
    let ids = world.objects.of_kind(kind).iter().take(2 * MOST);
    ids.filter(|&&id| world.objects.exists(id)).take(MOST).map(|&id| &world.objects[id])
}

/// Lists the atoms of a state, with those of each variable together.
fn gather(state: &State, atoms: &mut Vec<Atom>) {
    let world = &state.world;
    let World { catalog, scenes, objects, .. } = world;
    let mut add = |variable: [u64; 3], part: u64, value: &Value| {
        let variable = variable.into_iter().fold(0, mix);
        split(variable, mix(variable, part), value, 0, atoms);
    };
    let number = |number: u64| Value::Number(number as f64);
    let settings = [
        world.state.0.into(),
        world.contexts,
        id_of(scenes.scene),
        id_of(scenes.location),
        scenes.is_paused.into(),
        world.capture.claims.len() as u64,
    ];
    (0..).zip(settings).for_each(|(at, setting)| add([0, at, 0], 0, &number(setting)));
    for (id, slot) in catalog.globals.iter() {
        match &*world.globals.borrow(slot.bank(), slot.offset as usize) {
            Value::Structure(record) => {
                (0..).zip(record.values()).for_each(|(at, it)| add([1, id.0.into(), at], 0, it))
            }
            value => add([1, id.0.into(), 0], 0, value),
        }
    }
    for (id, kind) in catalog.kinds.iter() {
        let ids = objects.of_kind(id);
        let count = if ids.len() <= 2 * MOST { living(world, id).count() } else { ids.len() };
        add([2, id.0.into(), 0], 0, &number(count as u64));
        for (field, slot) in kind.fields.iter().filter(|_| count > 0) {
            let variable = [3, id.0.into(), field.0.into()];
            if slot.is_global {
                add(variable, 0, &world.globals.borrow(slot.bank(), slot.offset as usize));
                continue;
            }
            for (at, object) in (0..).zip(living(world, id)) {
                add(variable, at, &objects.variables.borrow(slot.bank(), object.position_of(slot)));
            }
        }
    }
    for ((id, shape), table) in catalog.tables.iter().zip(&world.tables) {
        add([4, id.0.into(), 0], 0, &number(table.rows() as u64));
        for (column, ty) in shape.columns.iter() {
            for row in 0..table.rows().min(MOST) {
                add([5, id.0.into(), column.0.into()], row as u64, &table.get(column, ty, row));
            }
        }
    }
    // Several flows may wait at one node, and their registers are then parts of the same variables.
    let mut flows = Vec::from_iter(state.waiting_flows().take(MOST));
    flows.sort_by_key(|&(op, ..)| op);
    for flows in flows.chunk_by(|a, b| a.0 == b.0) {
        let (op, scalars, boxed) = flows[0];
        for at in 0..scalars.len().min(16) {
            let scalars = flows.iter().filter_map(|flow| flow.1.get(at));
            scalars.for_each(|&it| add([6, op as u64, at as u64], 0, &Value::Number(it)));
        }
        for at in 0..boxed.len().min(8) {
            let values = flows.iter().filter_map(|flow| flow.2.get(at));
            values.for_each(|it| add([7, op as u64, at as u64], 0, it));
        }
    }
}

fn split(variable: u64, part: u64, value: &Value, depth: u32, atoms: &mut Vec<Atom>) {
    let (exact, rough) = hashes(value);
    atoms.push(Atom { variable, exact: mix(part, exact), rough: mix(variable, !rough) });
    let most = [MOST, 8, 0][depth as usize];
    let mut inner =
        |key: u64, value: &Value| split(variable, mix(part, key), value, depth + 1, atoms);
    match value {
        Value::List(list) => (0..).zip(list.iter().take(most)).for_each(|(at, it)| inner(at, &it)),
        Value::Structure(record) => {
            (0..).zip(record.values().iter().take(most)).for_each(|(at, it)| inner(at, it))
        }
        // The order that a map keeps its entries in differs from run to run.
        Value::Map(map) if map.len() <= most => {
            map.sorted(most).into_iter().for_each(|(key, it)| inner(hashes(key).0, it))
        }
        _ => {}
    }
}

/// An exact hash and a rough one, without what a value holds.
fn hashes(value: &Value) -> (u64, u64) {
    let exact = |number: f64| if number.is_nan() { 1 } else { (number + 0.0).to_bits() };
    // The sign, the exponent and one more bit.
    let rough = |number: f64| match number.abs() {
        1.0.. => exact(number.clamp(-1e9, 1e9)) >> 51,
        _ => u64::from(number < 0.0),
    };
    let length = |length: usize| if length <= 32 { length as u64 } else { rough(length as f64) };
    match *value {
        Value::Number(number) => (exact(number), rough(number)),
        Value::Vector([x, y]) => (mix(exact(x), exact(y)), 0),
        Value::Text(ref text) => {
            let last = text.bytes().rev().take(MOST).map(u64::from);
            (last.fold(text.len() as u64, mix), length(text.len()))
        }
        Value::List(ref list) => (list.len() as u64, length(list.len())),
        Value::Map(ref map) => (map.len() as u64, length(map.len())),
        Value::None => (0, 1),
        _ => (exact(value.to_scalar()).wrapping_add(1), 0),
    }
}
