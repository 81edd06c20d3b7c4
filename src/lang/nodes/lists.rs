//! Lists. To a graph, each node gives a new list. An update makes it from the old one, if nothing else needs that.

use std::cmp::Ordering;
use std::ops::Range;

use crate::base::vectors::Vector;
use crate::base::words::count;
use crate::base::{Budget, List, Outcome, Value, fail};
use crate::lang::registry::{
    Any, Collection, Inferred, Intrinsic, Item, Items, ListOf, OwnedItems, PortType, Primitive,
    Rest, nodes,
};

nodes! {
    /// A list of its inputs, as `[a, b]`.
    operator list(
        /// One item of the list.
        items: Rest,
    ) -> Inferred { Intrinsic::List }
    .any_number_of(PortType::Inferred, 0)
    aliases "array, make array"
    example Example::expression("list(1, 2, 3)", "[1, 2, 3]");

    /// The numbers from `start` up to, but not including, `end`.
    /// It costs by the length of the list.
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
    /// It costs by the length of the list.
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
    title "{list}[{index}]"
    aliases "get item, array get, element at, index"
    example Example::expression("item([10, 20, 30], 1)", "20");

    /// A list of copies of one value.
    /// It costs by the length of the list.
    data filled(
        budget,
        /// How many items it has. It is rounded down.
        count: f64,
        /// What each item is.
        value: Item,
    ) -> Items { positions(count, budget)?.map(|_| value.clone()).collect() }
    aliases "fill array, resize"
    example Example::expression("filled(3, 0)", "[0, 0, 0]");

    /// The total of a list of numbers, which is 0 for an empty list.
    /// It costs by the length of the list.
    data sum(
        budget,
        /// The numbers to add up.
        list: ListOf<f64>,
    ) -> f64 {
        budget.go_through(list.weight())?;
        list.iter().fold(0.0, |sum, item| sum + item.to_scalar())
    }
    .numeric()
    aliases "total"
    example Example::expression("sum([1, 2, 3])", "6");

    /// How many items a list has, or how many keys a map.
    data length(
        /// The list or the map to count.
        list: Collection,
    ) -> f64 { list as f64 }
    .primitive(Primitive::Length).numeric()
    aliases "count, size, len, array length"
    example Example::expression("length([10, 20, 30])", "3");

    /// Whether a list has an item.
    /// It costs by the number of items that it passes.
    data contains(
        budget,
        /// The list to search.
        list: Items,
        /// The value to look for.
        item: Item,
    ) -> bool { find(list, &item, budget)?.is_some() }
    aliases "includes, has, in array"
    example Example::expression("contains([10, 20], 20)", "true");

    /// The index of the first item of a list that equals a value, or -1.
    /// It costs by the number of items that it passes.
    data find(
        budget,
        /// The list to search.
        list: Items,
        /// The value to look for.
        item: Item,
    ) -> f64 { find(list, &item, budget)?.map_or(-1.0, |at| at as f64) }
    .numeric()
    aliases "index of, search"
    example Example::expression("find([10, 20], 20)", "1");

    /// A new list, with one more item at its end.
    update append(
        room,
        /// The list to start from.
        list: Items,
        /// The item to add.
        item: Item,
    ) -> Items { list.insert(list.len(), item, room)? }
    .appending()
    aliases "push, push back, add to list, add item, array add"
    example Example::expression("append([1, 2], 3)", "[1, 2, 3]");

    /// A new list, with one more item at its start.
    update prepend(
        room,
        /// The list to start from.
        list: Items,
        /// The item to add.
        item: Item,
    ) -> Items { list.insert(0, item, room)? }
    .splicing()
    aliases "push front, unshift"
    example Example::expression("prepend([1, 2], 0)", "[0, 1, 2]");

    /// A new list, with one more item at an index.
    /// It costs by the distance to the nearer end of the list.
    update insert(
        room,
        /// The list to start from.
        list: Items,
        /// The index that the item is to have: from 0 to the list's length.
        index: f64,
        /// The item to add.
        item: Item,
    ) -> Items { list.insert(list.gap(index)?, item, room)? }
    .splicing()
    example Example::expression("insert([1, 3], 1, 2)", "[1, 2, 3]");

    /// A new list, without the item at an index.
    /// It costs by the distance to the nearer end of the list.
    update remove(
        room,
        /// The list to start from.
        list: Items,
        /// The position of the item to leave out, from 0.
        index: f64,
    ) -> Items { list.remove(list.position(index)?, room.budget)? }
    .splicing()
    aliases "remove at, remove index, delete item, delete, erase, pop"
    example Example::expression("remove([1, 2, 3], 0)", "[2, 3]");

    /// A new list, with the items of one list and then those of another.
    /// It costs by the length of the second.
    update concat(
        room,
        /// The list whose items come first.
        list: Items,
        /// The list whose items follow.
        other: OwnedItems,
    ) -> Items { list.extend(&other, room)? }
    .splicing()
    aliases "concatenate, append array, merge"
    example Example::expression("concat([1], [2, 3])", "[1, 2, 3]");

    /// A part of a list, as a new list.
    /// It costs at most by the length of the part.
    update slice(
        room,
        /// The list to take a part of.
        list: Items,
        /// The index that the part starts at. A negative index counts from the end.
        start: f64,
        /// The index that it stops before, counted in the same way. If left out, it goes to the end.
        end: Option<f64>,
    ) -> Items { list.keep(part(start, end, list.len()), room.budget)? }
    .splicing()
    aliases "subarray, sublist"
    example Example::expression("slice([10, 20, 30], 0, -1)", "[10, 20]");

    /// A new list, with the items in the opposite order.
    /// It costs by the length of the list.
    update reverse(
        room,
        /// The list to reverse.
        list: Items,
    ) -> Items { list.rearrange((0..list.len()).rev(), room.budget)? }
    example Example::expression("reverse([1, 2, 3])", "[3, 2, 1]");

    /// A new list, from least to greatest. Texts are ordered by their characters' codes, and equal items keep their
    /// order.
    /// It costs a little more than in proportion to the length of the list.
    update sort(
        room,
        /// The list to sort.
        list: Items,
        /// A number or a text for each item, to sort it by. If left out, the items themselves are compared.
        keys: Option<ListOf<Any>>,
    ) -> Items {
        let order = sorted(list.len(), keys.as_ref().unwrap_or(list), room.budget)?;
        list.rearrange(order.into_iter(), room.budget)?
    }
    aliases "order by"
    example Example::expression("sort([30, 4, 100])", "[4, 30, 100]");

    /// A new list, with the items in a random order.
    /// It costs by the length of the list.
    data shuffle(
        world,
        /// The list to shuffle.
        list: OwnedItems,
    ) -> Items {
        world.budget.spend(list.len() as u64 / 2)?;
        let mut order = Vec::from_iter(0..list.len());
        world.rng.shuffle(&mut order);
        list.picked(order.into_iter())
    }
    .random()
    aliases "randomize"
    example Example::expression("shuffle([1, 2, 3])", "[2, 3, 1]");
}

/// The part of `length` things that lies between two indexes.
pub fn part(start: f64, end: Option<f64>, length: usize) -> Range<usize> {
    let bound = |index: f64| {
        let (index, length) = (index as i64, length as i64);
        (if index < 0 { length + index } else { index }).clamp(0, length) as usize
    };
    let end = end.map_or(length, bound);
    bound(start).min(end)..end
}

fn find(list: &List, wanted: &Value, budget: &mut Budget) -> Outcome<Option<usize>> {
    let found = list.find(wanted);
    let passed = found.map_or(list.len(), |at| at + 1) as u64;
    budget.go_through(list.weight().min(passed * (List::ITEM_BYTES + wanted.weight())))?;
    Ok(found)
}

/// The positions of `length` items, in the order of their keys.
fn sorted(length: usize, keys: &List, budget: &mut Budget) -> Outcome<Vec<usize>> {
    let rounds = u64::from(length.max(1).ilog2() + 1);
    budget.go_through(2 * rounds * keys.weight())?;
    if keys.len() != length {
        return fail!("{} cannot be sorted by {}", count(length, "item"), count(keys.len(), "key"));
    }
    let are_texts = keys.iter().next().is_some_and(|first| first.as_text().is_some());
    let fits = |key: &Value| {
        if are_texts { key.as_text().is_some() } else { matches!(key, Value::Number(_)) }
    };
    if let Some(odd) = keys.iter().find(|key| !fits(key)) {
        return fail!(
            "only numbers, or only texts, can be sorted, and here is {}",
            odd.described()
        );
    }
    // `NaN` comes after every number.
    let numbers =
        |a: &f64, b: &f64| a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    Ok(match are_texts {
        true => order_by(keys.boxed_items().map(Value::as_text), Ord::cmp),
        false => order_by(keys.iter().map(|key| key.to_scalar()), numbers),
    })
}

fn order_by<T>(keys: impl Iterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<usize> {
    let mut keyed = Vec::from_iter(keys.enumerate());
    keyed.sort_by(|a, b| compare(&a.1, &b.1));
    keyed.into_iter().map(|(position, _)| position).collect()
}

/// The indexes of a list of so many items, which is refused before it is made if it would pass a limit.
fn positions(count: f64, budget: &mut Budget) -> Outcome<impl Iterator<Item = f64> + use<>> {
    let count = count as u32;
    budget.allow_items(count as usize)?;
    budget.spend(u64::from(count) / 2)?;
    Ok((0..count).map(f64::from))
}
