//! Lists. They are copied on write, and know their own size so that limits cost nothing to check.
//!
//! Each change checks all its limits first, so one that fails leaves the list as it was.

use std::borrow::Cow;
use std::hint::cold_path;
use std::ops::Range;

use super::arithmetic::whole_index;
use super::deque::Deque;
use super::items::{Items, with_items};
use super::vectors::Vector;
use super::words::{count, number};
use super::{Bank, Budget, Counted, Fault, Limits, Outcome, Room, Scalar, Shared, Value, fail};

#[derive(Clone, Debug, Default)]
pub struct List(Shared<Contents>);

#[derive(Clone, Debug, Default)]
struct Contents {
    items: Items,
    /// The weights of the items together.
    item_weight: u64,
    /// The deepest nesting that an item has ever had.
    item_depth: u32,
}

impl List {
    /// Bounds every recursion over values and types.
    pub const MAX_DEPTH: u32 = 32;
    pub const DEPTH_HELP: &str = "a map or a structure counts as a level, as a list does";
    /// What a list counts as, and each value anywhere. Counts are the same on every machine, so no size
    /// comes from `size_of`.
    pub const BYTES: u64 = 40;
    pub const ITEM_BYTES: u64 = 24;

    fn of(items: Items) -> Self {
        let mut contents = Contents { items, ..Contents::default() };
        if let Items::Values(deque) = &contents.items {
            contents.item_weight = deque.iter().map(Value::weight).sum();
            contents.item_depth = deque.iter().map(Value::depth).max().unwrap_or(0);
        }
        Self(Shared::new(contents))
    }

    /// Counts a list that has been made while a game runs, and refuses it if it exceeds a limit.
    pub fn counted(self, budget: &mut Budget) -> Outcome<Value> {
        budget.allow_items(self.len())?;
        Room::new(budget).allow(self.weight(), self.depth())?;
        budget.allocate(Self::BYTES + Self::ITEM_BYTES * self.len() as u64)?;
        Ok(Value::List(self))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes of a copy that shares nothing, which also bounds comparing and printing.
    #[inline]
    pub fn weight(&self) -> u64 {
        Self::ITEM_BYTES * self.len() as u64 + self.0.item_weight
    }

    pub fn depth(&self) -> u32 {
        self.0.item_depth + 1
    }

    /// The position that `index` names, if the list has it.
    #[inline]
    pub fn position(&self, index: f64) -> Outcome<usize> {
        whole_index(index).filter(|&at| at < self.len()).ok_or_else(|| self.no_item(index))
    }

    #[inline]
    pub fn item(&self, index: f64) -> Outcome<Cow<'_, Value>> {
        whole_index(index).and_then(|at| self.0.items.get(at)).ok_or_else(|| self.no_item(index))
    }

    #[cold]
    fn no_item(&self, index: f64) -> Fault {
        let length = count(self.len(), "item");
        Fault::new(format!("there is no item {} in a list of {length}", number(index)))
    }

    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, Value>> {
        (0..self.len()).filter_map(|position| self.0.items.get(position))
    }

    /// The items, unless they are a flat array and so hold no allocation.
    pub fn boxed_items(&self) -> impl Iterator<Item = &Value> {
        self.values().into_iter().flat_map(|values| values.iter())
    }

    /// An item as a register has it, if it is of this sort.
    #[inline(always)]
    pub fn scalar(&self, sort: Scalar, position: usize) -> Option<f64> {
        match &self.0.items {
            Items::Scalars(stored, deque) if *stored == sort => deque.get(position).copied(),
            Items::Booleans(deque) if sort == Scalar::Boolean => {
                deque.get(position).copied().map(Scalar::of_boolean)
            }
            _ => {
                cold_path();
                Some(self.values()?.get(position)?.words(Bank::Scalar(sort))?[0])
            }
        }
    }

    /// An item, if the items are stored in this way.
    #[inline(always)]
    pub fn vector(&self, position: usize) -> Option<Vector> {
        if let Items::Vectors(deque) = &self.0.items { deque.get(position).copied() } else { None }
    }

    #[inline(always)]
    pub fn values(&self) -> Option<&Deque<Value>> {
        if let Items::Values(deque) = &self.0.items { Some(deque) } else { None }
    }

    /// Changes an item, if that needs no other layout and nothing else holds the list.
    #[inline(always)]
    pub fn set_scalar(&mut self, sort: Scalar, position: usize, scalar: f64) -> Option<()> {
        match &mut Shared::get_mut(&mut self.0)?.items {
            Items::Scalars(stored, deque) if *stored == sort => *deque.get_mut(position)? = scalar,
            Items::Booleans(deque) if sort == Scalar::Boolean => {
                *deque.get_mut(position)? = scalar.to_bits() != 0
            }
            other => {
                cold_path();
                let Items::Values(deque) = other else { return None };
                deque.get_mut(position)?.set_words(Bank::Scalar(sort), [scalar; 2])?
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn set_vector(&mut self, position: usize, vector: Vector) -> Option<()> {
        let Items::Vectors(deque) = &mut Shared::get_mut(&mut self.0)?.items else { return None };
        deque.get_mut(position).map(|item| *item = vector)
    }

    /// A boxed item to change on the same terms, whose weight must stay as it is.
    #[inline(always)]
    pub fn value_mut(&mut self, position: usize) -> Option<&mut Value> {
        let Items::Values(deque) = &mut Shared::get_mut(&mut self.0)?.items else { return None };
        deque.get_mut(position)
    }

    pub fn find(&self, wanted: &Value) -> Option<usize> {
        match (&self.0.items, wanted) {
            (Items::Scalars(sort, deque), _) if sort.holds(wanted) => {
                let wanted = wanted.to_scalar();
                deque.iter().position(|item| *item == wanted)
            }
            (Items::Booleans(deque), Value::Boolean(wanted)) => {
                deque.iter().position(|it| it == wanted)
            }
            (Items::Vectors(deque), Value::Vector(wanted)) => {
                deque.iter().position(|it| it == wanted)
            }
            (Items::Values(deque), _) => deque.iter().position(|item| item == wanted),
            _ => None,
        }
    }

    /// A new list of the items at these positions.
    pub fn picked(&self, positions: impl Iterator<Item = usize>) -> Self {
        Self::of(self.0.items.picked(positions))
    }

    /// A list of the same length and weight that holds no item, on which changes can be tried at no cost by its length.
    /// It keeps the weight of the items that it loses.
    pub fn stand_in(&self) -> Self {
        let items = Items::Absent(vec![(); self.len()].into());
        Self(Shared::new(Contents { items, ..*self.0 }))
    }

    /// A copy in which `replace` has put an equal value in the place of each boxed item.
    pub fn copied(&self, replace: impl FnMut(&mut Value)) -> Self {
        let mut contents = Contents::clone(&self.0);
        if let Items::Values(deque) = &mut contents.items {
            deque.iter_mut().for_each(replace);
        }
        Self(Shared::new(contents))
    }

    /// The contents to change, after paying to copy them if they are shared, or else to move so many items.
    #[inline(always)]
    fn unshared(&mut self, moved: usize, budget: &mut Budget) -> Outcome<&mut Contents> {
        if !self.0.is_unique() {
            self.copy(budget)?;
        } else if moved >= 8 {
            budget.spend(moved as u64 / 8)?;
        }
        Ok(Shared::get_mut(&mut self.0).expect("nothing else holds it"))
    }

    /// Makes sure that nothing else holds the list.
    pub fn unshare(&mut self, budget: &mut Budget) -> Outcome {
        self.unshared(0, budget).map(drop)
    }

    #[cold]
    fn copy(&mut self, budget: &mut Budget) -> Outcome {
        budget.spend(self.values().map_or(0, Deque::len) as u64 / 2)?;
        budget.allocate(Self::ITEM_BYTES * self.len() as u64)?;
        self.0 = Shared::new(Contents::clone(&self.0));
        Ok(())
    }

    /// Adds a value that is not boxed, in the form that registers have it, if that needs no copy, no other
    /// layout and no recount, and passes no limit.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn push(&mut self, bank: Bank, words: &[f64], budget: &mut Budget) -> Option<()> {
        #[inline(always)]
        fn push<T: Default>(deque: &mut Deque<T>, item: T, budget: &mut Budget) -> Option<()> {
            let (length, bytes) = (deque.len() as u64 + 1, budget.bytes + List::ITEM_BYTES);
            let Limits { items: most_items, bytes: most_bytes, .. } = budget.limits;
            (length <= most_items && bytes.max(List::ITEM_BYTES * length) <= most_bytes).then(
                || {
                    budget.bytes = bytes;
                    deque.push(item)
                },
            )
        }
        let x = words[0];
        match (&mut Shared::get_mut(&mut self.0)?.items, bank) {
            (Items::Scalars(sort, deque), _) if bank == Bank::Scalar(*sort) => {
                push(deque, x, budget)
            }
            (Items::Booleans(deque), Bank::Scalar(Scalar::Boolean)) => {
                push(deque, x.to_bits() != 0, budget)
            }
            (Items::Vectors(deque), Bank::Vector) => push(deque, [x, words[1]], budget),
            _ => None,
        }
    }

    pub fn insert(&mut self, position: usize, item: Value, room: Room) -> Outcome {
        let (length, weight, depth) = (self.len(), item.weight(), item.depth());
        room.budget.allow_items(length + 1)?;
        room.budget.allocate(Self::ITEM_BYTES)?;
        room.allow(self.weight() + Self::ITEM_BYTES + weight, depth + 1)?;
        let contents = self.unshared(position.min(length - position), room.budget)?;
        contents.item_weight += weight;
        contents.item_depth = contents.item_depth.max(depth);
        contents.items.insert(position, item);
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, position: usize, budget: &mut Budget) -> Outcome {
        let last = self.len() - 1;
        let contents = self.unshared(position.min(last - position), budget)?;
        if let Items::Values(deque) = &contents.items {
            contents.item_weight -= deque[position].weight();
        }
        with_items!(&mut contents.items, |deque| deque.remove(position));
        Ok(())
    }

    pub fn extend(&mut self, other: &List, room: Room) -> Outcome {
        room.budget.allow_items(self.len() + other.len())?;
        room.budget.allocate(Self::ITEM_BYTES * other.len() as u64)?;
        room.allow(self.weight() + other.weight(), other.depth())?;
        let contents = self.unshared(0, room.budget)?;
        contents.item_weight += other.0.item_weight;
        contents.item_depth = contents.item_depth.max(other.0.item_depth);
        match (&mut contents.items, &other.0.items) {
            (Items::Scalars(a, deque), Items::Scalars(b, more)) if a == b => {
                deque.extend_from_slice(more)
            }
            (items, _) => other.iter().for_each(|it| items.push(it.into_owned())),
        }
        Ok(())
    }

    /// Keeps only a part. That costs by what is kept if the list is shared, and else by what is not.
    pub fn keep(&mut self, part: Range<usize>, budget: &mut Budget) -> Outcome {
        let keeps_most = 2 * part.len() > self.len() || matches!(self.0.items, Items::Absent(_));
        let Some(contents) = Shared::get_mut(&mut self.0).filter(|_| keeps_most) else {
            return self.rearrange(part, budget);
        };
        if let Items::Values(deque) = &contents.items {
            let dropped = deque[..part.start].iter().chain(&deque[part.end..]);
            contents.item_weight -= dropped.map(Value::weight).sum::<u64>();
        }
        with_items!(&mut contents.items, |deque| deque.keep(part));
        Ok(())
    }

    /// Keeps the items at these positions, in their order. No position may come twice.
    pub fn rearrange(
        &mut self,
        positions: impl ExactSizeIterator<Item = usize>,
        budget: &mut Budget,
    ) -> Outcome {
        budget.allocate(Self::BYTES + Self::ITEM_BYTES * positions.len() as u64)?;
        *self = self.picked(positions);
        Ok(())
    }

    /// Lets `change` work on one item in place.
    pub fn change_item(
        &mut self,
        position: usize,
        mut room: Room,
        change: impl FnOnce(&mut Value, Room) -> Outcome,
    ) -> Outcome {
        let (weight, contents) = (self.weight(), self.unshared(0, room.budget)?);
        let mut item = match &mut contents.items {
            Items::Values(deque) => std::mem::take(&mut deque[position]),
            flat => flat.get(position).unwrap_or_default().into_owned(),
        };
        let before = item.weight();
        let outcome = change(&mut item, room.inside(weight - before));
        contents.item_weight = contents.item_weight - before + item.weight();
        contents.item_depth = contents.item_depth.max(item.depth());
        contents.items.set(position, item);
        outcome
    }

    /// The position at which an item can be inserted, if `index` names one.
    pub fn gap(&self, index: f64) -> Outcome<usize> {
        whole_index(index).filter(|&at| at <= self.len()).map_or_else(
            || {
                fail!(
                    "an item cannot go at {} in a list of {}",
                    number(index),
                    count(self.len(), "item")
                )
            },
            Ok,
        )
    }
}

impl FromIterator<Value> for List {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let (mut items, mut values) = (Items::default(), values.into_iter());
        if let Some(first) = values.next() {
            items.admit(&first);
            with_items!(&mut items, |deque| deque.reserve_exact(1 + values.size_hint().0));
            items.push(first);
            values.for_each(|item| items.push(item));
        }
        Self::of(items)
    }
}

impl Counted for List {
    fn address(&self) -> usize {
        self.0.address()
    }

    fn holders(&self) -> usize {
        self.0.holders()
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}
