//! Maps. Like lists, they are copied on write and know their own size, and a change that fails leaves them as they were.
//!
//! Keys are hashed with a secret seed, so a game cannot choose keys that collide. Nothing that a game can see depends on
//! that seed, or on the order of insertion.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::SharedSeed;
use foldhash::fast::SeedableRandomState;
use indexmap::{Equivalent, IndexMap};

use super::{Budget, Counted, Outcome, Room, Shared, Type, Value, fail};

static SEED: OnceLock<SharedSeed> = OnceLock::new();

#[derive(Clone, Debug, Default)]
pub struct Map(Shared<Contents>);

#[derive(Debug)]
struct Contents {
    entries: IndexMap<Key, Value, SeedableRandomState>,
    /// The weights of the keys and the values together.
    inner_weight: u64,
    /// The deepest nesting that a value has ever had.
    inner_depth: u32,
    /// The position that was found last. A key that is read is often set or read again, which then needs no hash.
    latest: AtomicUsize,
}

impl Clone for Contents {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), latest: AtomicUsize::new(0), ..*self }
    }
}

/// It has no NaN in it, so it equals itself.
#[derive(Clone, Debug, PartialEq)]
struct Key(Value);

impl Eq for Key {}

/// A key to look for.
struct Wanted<'a>(&'a Value);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Wanted(&self.0).hash(state);
    }
}

impl Hash for Wanted<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Value::Text(text) => state.write(text.as_bytes()),
            // Adding 0 turns -0 into 0.
            other => other.to_vector().iter().for_each(|it| state.write_u64((it + 0.0).to_bits())),
        }
    }
}

impl Equivalent<Key> for Wanted<'_> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn equivalent(&self, key: &Key) -> bool {
        match (self.0, &key.0) {
            (Value::Text(a), Value::Text(b)) => *a == *b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (a, b) => a == b,
        }
    }
}

impl Default for Contents {
    #[expect(clippy::disallowed_types, reason = "it is only a source of secret bits")]
    fn default() -> Self {
        let seed =
            SEED.get_or_init(|| SharedSeed::from_u64(std::hash::RandomState::new().hash_one(0)));
        let entries = IndexMap::with_hasher(SeedableRandomState::with_seed(0, seed));
        Self { entries, inner_weight: 0, inner_depth: 0, latest: AtomicUsize::new(0) }
    }
}

impl Map {
    /// What a map counts as, and each entry in it.
    pub const BYTES: u64 = 96;
    pub const ENTRY_BYTES: u64 = 64;

    /// The standard library has no secret bits in a browser, so the web player brings some before it makes any map.
    #[cfg(all(target_arch = "wasm32", feature = "window"))]
    pub fn seed_hashes(secret: u64) {
        _ = SEED.set(SharedSeed::from_u64(secret));
    }

    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    /// The bytes of a copy that shares nothing.
    pub fn weight(&self) -> u64 {
        Self::ENTRY_BYTES * self.len() as u64 + self.0.inner_weight
    }

    pub fn depth(&self) -> u32 {
        self.0.inner_depth + 1
    }

    /// It refuses what can be no key of this map.
    #[inline]
    pub fn get(&self, key: &Value) -> Outcome<Option<&Value>> {
        Ok(self.position(key)?.map(|at| &self.0.entries[at]))
    }

    fn position(&self, key: &Value) -> Outcome<Option<usize>> {
        self.find(key).map_or_else(|| self.check_key(key).map(|()| None), |found| Ok(Some(found)))
    }

    /// The position of a key, which holds until an entry is removed.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn find(&self, key: &Value) -> Option<usize> {
        let (Contents { entries, latest, .. }, wanted) = (&*self.0, Wanted(key));
        let guess = latest.load(Relaxed);
        if entries.get_index(guess).is_some_and(|(known, _)| wanted.equivalent(known)) {
            return Some(guess);
        }
        entries.get_index_of(&wanted).inspect(|&found| latest.store(found, Relaxed))
    }

    #[inline]
    pub fn value(&self, position: usize) -> Option<&Value> {
        Some(self.0.entries.get_index(position)?.1)
    }

    /// A value to change, if nothing else holds the map. Its weight must stay as it is.
    #[inline]
    pub fn value_mut(&mut self, position: usize) -> Option<&mut Value> {
        Some(Shared::get_mut(&mut self.0)?.entries.get_index_mut(position)?.1)
    }

    /// The checker cannot know the keys of a map that is in an `any`.
    fn check_key(&self, key: &Value) -> Outcome {
        let is_reference =
            |it: &Value| matches!(it, Value::Object(_) | Value::Kind(_) | Value::None);
        let is_alike = |other: &Value| {
            std::mem::discriminant(key) == std::mem::discriminant(other)
                || ([key, other].contains(&&Value::None)
                    && is_reference(key)
                    && is_reference(other))
        };
        match self.iter().take(2).map(|(other, _)| other).find(|other| !is_alike(other)) {
            Some(other) => {
                fail!("expected {} as a key, found {}", other.described(), key.described())
            }
            None if !key.ty().is_key() => fail!("{} cannot be the key of a map", key.described()),
            None if key.to_vector().iter().any(|it| it.is_nan()) => {
                fail!("a key cannot have NaN in it")
            }
            None => Ok(()),
        }
    }

    /// In no meaningful order.
    pub fn iter(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.0.entries.iter().map(|(key, value)| (&key.0, value))
    }

    /// The entries with the `most` lowest keys, in ascending order.
    pub fn sorted(&self, most: usize) -> Vec<(&Value, &Value)> {
        let mut entries = Vec::from_iter(self.iter());
        let order = |a: &(&Value, &Value), b: &(&Value, &Value)| compare_keys(a.0, b.0);
        if most < entries.len() {
            entries.select_nth_unstable_by(most, order);
            entries.truncate(most);
        }
        entries.sort_unstable_by(order);
        entries
    }

    /// The types of its keys and of its values.
    pub fn types(&self) -> [Type; 2] {
        let join = |[keys, values]: [Type; 2], (key, value): (&Value, &Value)| {
            [keys.join(&key.ty()), values.join(&value.ty())]
        };
        self.iter().fold([Type::Unknown, Type::Unknown], join)
    }

    /// A later entry replaces an earlier one with the same key.
    pub fn of(entries: impl IntoIterator<Item = (Value, Value)>) -> Outcome<Self> {
        let mut map = Self::default();
        for (key, value) in entries {
            let position = map.position(&key)?;
            Shared::make_mut(&mut map.0).set(position, key, value);
        }
        Ok(map)
    }

    /// Counts a map that has been made while a game runs, and refuses it if it exceeds a limit.
    pub fn counted(self, budget: &mut Budget) -> Outcome<Value> {
        budget.allow_entries(self.len())?;
        Room::new(budget).allow(self.weight(), self.depth())?;
        budget.allocate(Self::BYTES + Self::ENTRY_BYTES * self.len() as u64)?;
        Ok(Value::Map(self))
    }

    /// A copy in which `replace` has put an equal value in the place of each.
    pub fn copied(&self, replace: impl FnMut(&mut Value)) -> Self {
        let mut contents = Contents::clone(&self.0);
        contents.entries.values_mut().for_each(replace);
        Self(Shared::new(contents))
    }

    /// The contents to change, after paying to copy them if they are shared.
    #[inline]
    fn unshared(&mut self, budget: &mut Budget) -> Outcome<&mut Contents> {
        if !self.0.is_unique() {
            budget.allocate(Self::BYTES + Self::ENTRY_BYTES * self.len() as u64)?;
        }
        Ok(Shared::make_mut(&mut self.0))
    }

    /// Lets `change` work on one value in place. For a missing key it starts from `empty`.
    pub fn change(
        &mut self,
        key: &Value,
        empty: impl FnOnce() -> Value,
        mut room: Room,
        change: impl FnOnce(&mut Value, Room) -> Outcome,
    ) -> Outcome {
        room.budget.go_through(key.weight())?;
        let weight = self.weight();
        let Some(position) = self.position(key)? else {
            let (mut value, weight) = (empty(), weight + Self::ENTRY_BYTES + key.weight());
            room.budget.allow_entries(self.len() + 1)?;
            room.budget.allocate(Self::ENTRY_BYTES)?;
            change(&mut value, room.inside(weight))?;
            room.inside(weight).allow(value.weight(), value.depth())?;
            self.unshared(room.budget)?.set(None, key.clone(), value);
            return Ok(());
        };
        let contents = self.unshared(room.budget)?;
        let value = &mut contents.entries[position];
        let before = value.weight();
        let outcome = change(value, room.inside(weight - before));
        contents.inner_weight = contents.inner_weight - before + value.weight();
        contents.inner_depth = contents.inner_depth.max(value.depth());
        outcome
    }

    pub fn remove(&mut self, key: &Value, budget: &mut Budget) -> Outcome {
        budget.go_through(key.weight())?;
        let Some(position) = self.position(key)? else { return Ok(()) };
        let Contents { entries, inner_weight, .. } = self.unshared(budget)?;
        if let Some((key, value)) = entries.swap_remove_index(position) {
            *inner_weight -= key.0.weight() + value.weight();
        }
        // Spare room is not counted, and a copy would take time by it.
        if entries.capacity() > 16 + 4 * entries.len() {
            entries.shrink_to(2 * entries.len());
        }
        Ok(())
    }
}

impl Contents {
    /// `position` is that of the key, if the map has it.
    fn set(&mut self, position: Option<usize>, key: Value, value: Value) {
        self.inner_weight += value.weight();
        self.inner_depth = self.inner_depth.max(value.depth());
        if let Some(position) = position {
            self.inner_weight -= std::mem::replace(&mut self.entries[position], value).weight();
            return;
        }
        self.inner_weight += key.weight();
        let key = match key {
            Value::Number(number) => Value::Number(number + 0.0),
            Value::Vector(vector) => Value::Vector(vector.map(|it| it + 0.0)),
            other => other,
        };
        self.entries.insert(Key(key), value);
    }
}

/// A reference to an object holds its age in the high bits, and `none` is 0.
fn compare_keys(a: &Value, b: &Value) -> Ordering {
    if let (Value::Text(a), Value::Text(b)) = (a, b) {
        return a.cmp(b);
    }
    let ([ax, ay], [bx, by]) = (a.to_vector(), b.to_vector());
    ay.total_cmp(&by).then(ax.total_cmp(&bx))
}

impl Counted for Map {
    fn address(&self) -> usize {
        self.0.address()
    }

    fn holders(&self) -> usize {
        self.0.holders()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.0.entries == other.0.entries
    }
}
