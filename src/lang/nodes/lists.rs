//! Lists. Each node gives a new list, and leaves the one that it is given as it was.

use std::cmp::Ordering;
use std::ops::Range;

use crate::base::arithmetic::whole_index;
use crate::base::vectors::Vector;
use crate::base::words::{count, number};
use crate::base::{Budget, List, Outcome, Value, fail};
use crate::lang::registry::{
    Any, Inferred, Intrinsic, Item, Items, ListOf, OwnedItems, PortType, Rest, Shortcut, nodes,
};

nodes! {
    /// A list of its inputs, as `[a, b]`.
    operator list(
        /// One item of the list.
        items: Rest,
    ) -> Inferred { Intrinsic::List }
    .any_number_of(PortType::Inferred, 0)
    example Example::expression("list(1, 2, 3)", "[1, 2, 3]");

    /// The numbers from `start` up to, but not including, `end`.
    data range(
        world,
        /// The first number of the list.
        start: f64,
        /// The number that it stops before.
        end: f64,
        /// The difference between each number and the next. It may be negative, but not 0.
        by: f64 = 1.0,
    ) -> ListOf<f64> {
        if by == 0.0 {
            return fail!("a range cannot go by 0");
        }
        positions(((end - start) / by).ceil(), &mut world.budget)?.map(|at| start + at * by).collect()
    }
    example Example::expression("range(10, 0, -3)", "[10, 7, 4, 1]");

    /// The whole-numbered points of a rectangle in reading order, such as the tiles of an area.
    data points_in(
        world,
        /// The first point, at the top left.
        corner: Vector,
        /// How many columns and rows there are.
        size: Vector,
    ) -> ListOf<Vector> {
        let [columns, rows] = size.map(|side| side.floor().max(0.0));
        let point = |at: f64| [corner[0] + at % columns, corner[1] + (at / columns).floor()];
        positions(columns * rows, &mut world.budget)?.map(point).collect()
    }
    example Example::expression("points_in([4,0], [1,2])", "[vec(4, 0), vec(4, 1)]");

    /// One item of a list, as `list[index]`.
    operator item(
        /// The list to read.
        list: Items,
        /// The item's position, from 0.
        index: f64,
    ) -> Item { Intrinsic::Item }
    example Example::expression("item([10, 20, 30], 1)", "20");

    /// How many items a list has.
    data length(
        /// The list to count.
        list: Items,
    ) -> f64 { list.len() as f64 }
    .with_shortcut(Shortcut::Length).numeric()
    example Example::expression("length([10, 20, 30])", "3");

    /// Whether a list has an item.
    data contains(
        world,
        /// The list to search.
        list: Items,
        /// The value to look for.
        item: Item,
    ) -> bool { find(list, &item, &mut world.budget)?.is_some() }
    example Example::expression("contains([10, 20], 20)", "true");

    /// The index of the first item of a list that equals a value, or -1.
    data find(
        world,
        /// The list to search.
        list: Items,
        /// The value to look for.
        item: Item,
    ) -> f64 { find(list, &item, &mut world.budget)?.map_or(-1.0, |at| at as f64) }
    .numeric()
    example Example::expression("find([10, 20], 20)", "1");

    /// A new list, with one more item at its end.
    data append(
        world,
        /// The list to start from.
        list: OwnedItems,
        /// The item to add.
        item: Item,
    ) -> OwnedItems {
        let mut list = list;
        List::push(&mut list, item, &mut world.budget)?;
        list
    }
    .appending()
    example Example::expression("append([1, 2], 3)", "[1, 2, 3]");

    /// A new list, with one more item at its start.
    data prepend(
        world,
        /// The list to start from.
        list: Items,
        /// The item to add.
        item: Item,
    ) -> Items { changed(list, &mut world.budget, |items| items.insert(0, item))? }
    example Example::expression("prepend([1, 2], 0)", "[0, 1, 2]");

    /// A new list, with one more item at an index.
    data insert(
        world,
        /// The list to start from.
        list: Items,
        /// The index that the item is to have: from 0 to the list's length.
        index: f64,
        /// The item to add.
        item: Item,
    ) -> Items {
        let Some(position) = whole_index(index).filter(|&position| position <= list.len()) else {
            return fail!("an item cannot go at {} in a list of {}", number(index), count(list.len(), "item"));
        };
        changed(list, &mut world.budget, |items| items.insert(position, item))?
    }
    example Example::expression("insert([1, 3], 1, 2)", "[1, 2, 3]");

    /// A new list, without the item at an index.
    data remove(
        world,
        /// The list to start from.
        list: Items,
        /// The position of the item to leave out, from 0.
        index: f64,
    ) -> Items {
        let position = list.position(index)?;
        changed(list, &mut world.budget, |items| _ = items.remove(position))?
    }
    example Example::expression("remove([1, 2, 3], 0)", "[2, 3]");

    /// A new list, with the items of one list and then those of another.
    data concat(
        world,
        /// The list whose items come first.
        list: Items,
        /// The list whose items follow.
        other: Items,
    ) -> Items {
        world.budget.allow_items(list.len() + other.len())?;
        changed(list, &mut world.budget, |items| items.extend_from_slice(other))?
    }
    example Example::expression("concat([1], [2, 3])", "[1, 2, 3]");

    /// A part of a list, as a new list.
    data slice(
        /// The list to take a part of.
        list: Items,
        /// The index that the part starts at. A negative index counts from the end.
        start: f64,
        /// The index that it stops before, counted in the same way. If left out, it goes to the end.
        end: Option<f64>,
    ) -> Items { list[part(start, end, list.len())].to_vec() }
    example Example::expression("slice([10, 20, 30], 0, -1)", "[10, 20]");

    /// A new list, with the items in the opposite order.
    data reverse(
        world,
        /// The list to reverse.
        list: Items,
    ) -> Items { changed(list, &mut world.budget, |items| items.reverse())? }
    example Example::expression("reverse([1, 2, 3])", "[3, 2, 1]");

    /// A new list, from least to greatest. Texts are ordered by their characters' codes, and equal items keep their
    /// order.
    data sort(
        world,
        /// The list to sort.
        list: Items,
        /// A number or a text for each item, to sort it by. If left out, the items themselves are compared.
        keys: Option<ListOf<Any>>,
    ) -> Items { sorted(list, keys.unwrap_or(list), &mut world.budget)? }
    example Example::expression("sort([30, 4, 100])", "[4, 30, 100]");

    /// A new list, with the items in a random order.
    data shuffle(
        world,
        /// The list to shuffle.
        list: Items,
    ) -> Items { changed(list, &mut world.budget, |items| world.rng.shuffle(items))? }
    .random()
    example Example::expression("shuffle([1, 2, 3])", "[2, 3, 1]");
}

/// Changes a copy of a list's items, and counts the work of copying them.
fn changed(
    list: &List,
    budget: &mut Budget,
    change: impl FnOnce(&mut Vec<Value>),
) -> Outcome<Vec<Value>> {
    budget.spend(list.len() as u64 / 2)?;
    let mut items = list.to_vec();
    change(&mut items);
    Ok(items)
}

/// The part of `length` things that lies between two indexes.
pub fn part(start: f64, end: Option<f64>, length: usize) -> Range<usize> {
    let bound = |index: f64| {
        ((if index < 0.0 { length as f64 + index } else { index }) as usize).min(length)
    };
    let end = end.map_or(length, |end| bound(end.trunc()));
    bound(start.trunc()).min(end)..end
}

fn find(list: &List, wanted: &Value, budget: &mut Budget) -> Outcome<Option<usize>> {
    budget.go_through(list.weight())?;
    Ok(list.iter().position(|item| item == wanted))
}

fn sorted(items: &List, keys: &List, budget: &mut Budget) -> Outcome<Vec<Value>> {
    let rounds = u64::from(items.len().max(1).ilog2() + 1);
    budget.go_through(2 * rounds * keys.weight())?;
    if keys.len() != items.len() {
        return fail!(
            "{} cannot be sorted by {}",
            count(items.len(), "item"),
            count(keys.len(), "key")
        );
    }
    let is_like_first = |key: &&Value| {
        matches!(
            (key, &keys[0]),
            (Value::Number(_), Value::Number(_)) | (Value::Text(_), Value::Text(_))
        )
    };
    if let Some(odd) = keys.iter().find(|key| !is_like_first(key)) {
        return fail!(
            "only numbers, or only texts, can be sorted, and here is {}",
            odd.described()
        );
    }
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by(|&a, &b| compare(&keys[a], &keys[b]));
    Ok(order.into_iter().map(|at| items[at].clone()).collect())
}

/// `NaN` comes after every number.
fn compare(a: &Value, b: &Value) -> Ordering {
    let numbers = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    a.as_text().cmp(&b.as_text()).then_with(|| numbers(a.to_scalar(), b.to_scalar()))
}

/// The indexes of a list of so many items, which is refused before it is made if it would pass a limit.
fn positions(count: f64, budget: &mut Budget) -> Outcome<impl Iterator<Item = f64> + use<>> {
    let count = count as u32;
    budget.allow_items(count as usize)?;
    budget.spend(u64::from(count) / 2)?;
    Ok((0..count).map(f64::from))
}
