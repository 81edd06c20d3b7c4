//! Lists, which know their own size so that limits cost nothing to check.

use std::ops::Deref;
use std::sync::Arc;

use super::{Budget, Outcome, Scalar, Value, fail};

#[derive(Clone, Debug, Default)]
pub struct List {
    items: Vec<Value>,
    /// The bytes of a copy that shares nothing, which also bounds comparing and printing.
    weight: u64,
    /// The deepest nesting that an item has ever had.
    item_depth: u32,
}

impl List {
    /// Bounds every recursion over values and types.
    pub const MAX_DEPTH: u32 = 32;
    /// What a list counts as, and each value anywhere. Counts are the same on every machine, so no size comes from `size_of`.
    pub const BYTES: u64 = 40;
    pub const ITEM_BYTES: u64 = 24;

    pub fn new(items: Vec<Value>) -> Self {
        let weight = items.iter().map(|item| Self::ITEM_BYTES + item.weight()).sum();
        let item_depth = items.iter().map(depth).max().unwrap_or(0);
        Self { items, weight, item_depth }
    }

    pub fn weight(&self) -> u64 {
        self.weight
    }

    /// Makes a list while a game runs, within its limits.
    pub fn counted(items: Vec<Value>, budget: &mut Budget) -> Outcome<Value> {
        let list = Self::new(items);
        budget.allow_items(list.len())?;
        check_size(list.weight, list.item_depth, budget)?;
        budget.allocate(Self::BYTES + Self::ITEM_BYTES * list.len() as u64)?;
        Ok(Value::List(Arc::new(list)))
    }

    pub fn push(list: &mut Arc<List>, item: Value, budget: &mut Budget) -> Outcome {
        budget.allow_items(list.len() + 1)?;
        budget.allocate(Self::ITEM_BYTES)?;
        let weight = list.weight + Self::ITEM_BYTES + item.weight();
        Self::prepare(list, weight, depth(&item), budget)?.items.push(item);
        Ok(())
    }

    /// Adds a scalar, if the list is not shared and no limit is near.
    #[inline]
    pub fn push_scalar(
        list: &mut Arc<List>,
        sort: Scalar,
        item: f64,
        budget: &mut Budget,
    ) -> Option<()> {
        let (limits, weight) = (&budget.limits, list.weight + Self::ITEM_BYTES);
        if budget.is_full || list.len() as u64 >= limits.items || weight > limits.bytes {
            return None;
        }
        let list = Arc::get_mut(list)?;
        (list.weight, budget.bytes) = (weight, budget.bytes + Self::ITEM_BYTES);
        list.items.push(if sort == Scalar::Number {
            Value::Number(item)
        } else {
            sort.value(item)
        });
        Some(())
    }

    /// An item to change into another of the same weight, on the same terms.
    #[inline]
    pub fn item_mut<'a>(
        list: &'a mut Arc<List>,
        position: usize,
        budget: &Budget,
    ) -> Option<&'a mut Value> {
        Arc::get_mut(list)
            .filter(|list| list.weight <= budget.limits.bytes)?
            .items
            .get_mut(position)
    }

    /// Lets `change` work on one item in place, putting `grown_by` into it `levels_below` lists down.
    pub fn change_item(
        list: &mut Arc<List>,
        position: usize,
        grown_by: &Value,
        levels_below: u32,
        budget: &mut Budget,
        change: impl FnOnce(&mut Value, &mut Budget) -> Outcome,
    ) -> Outcome {
        let (weight, most) = (list.weight, list.weight + grown_by.weight());
        let list = Self::prepare(list, most, levels_below + depth(grown_by), budget)?;
        let item = &mut list.items[position];
        let others = weight - item.weight();
        let outcome = change(item, budget);
        list.weight = others + item.weight();
        outcome
    }

    /// Lets `replace` put an equal value in the place of each item.
    pub fn replace_by_equals(&mut self, replace: impl FnMut(&mut Value)) {
        self.items.iter_mut().for_each(replace);
    }

    /// Makes the list safe to change: within the limits, and shared with nothing.
    fn prepare<'a>(
        list: &'a mut Arc<List>,
        weight: u64,
        item_depth: u32,
        budget: &mut Budget,
    ) -> Outcome<&'a mut List> {
        check_size(weight, item_depth, budget)?;
        if Arc::strong_count(list) > 1 {
            budget.spend(list.len() as u64)?;
            budget.allocate(Self::ITEM_BYTES * list.len() as u64)?;
        }
        let list = Arc::make_mut(list);
        list.weight = weight;
        list.item_depth = list.item_depth.max(item_depth);
        Ok(list)
    }

    /// The position that `index` names, if the list has it.
    pub fn position(&self, index: f64) -> Outcome<usize> {
        match super::arithmetic::whole_index(index) {
            Some(position) if position < self.len() => Ok(position),
            _ => fail!(
                "there is no item {} in a list of {}",
                super::words::number(index),
                super::words::count(self.len(), "item")
            ),
        }
    }
}

fn depth(value: &Value) -> u32 {
    match value {
        Value::List(list) => list.item_depth + 1,
        _ => 0,
    }
}

fn check_size(weight: u64, item_depth: u32, budget: &Budget) -> Outcome {
    if item_depth >= List::MAX_DEPTH {
        return Err(super::Fault::limit(format!("lists nest more than {} deep", List::MAX_DEPTH)));
    }
    budget.allow_bytes(weight)
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}
