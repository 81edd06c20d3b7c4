//! Lists. Each node gives a new list, and leaves the one that it is given as it was.

use std::cmp::Ordering;
use std::ops::Range;

use crate::base::arithmetic::whole_index;
use crate::base::words::{count, number};
use crate::base::{List, Outcome, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Intrinsic, Node, Port, PortType, Shortcut};

fn list() -> Port {
    Port::data("list", PortType::Items, "The list.")
}

fn changed(name: &'static str, help: &'static str, run: crate::lang::registry::Native) -> Node {
    Node::data(name, help, PortType::Items, Native(run)).input(list())
}

/// The two inputs that bound a part of a list or of a text.
pub fn bounds() -> [Port; 2] {
    [
        Port::data(
            "start",
            Type::Number,
            "The index that the part starts at. One below 0 counts from the end.",
        ),
        Port::data(
            "end",
            Type::Number,
            "The index that it stops before, in the same way; the very end if left out.",
        )
        .optional(),
    ]
}

pub fn nodes() -> Vec<Node> {
    let item = |help| Port::data("item", PortType::Item, help);
    let index = |help| Port::data("index", Type::Number, help);
    let [start, end] = bounds();
    vec![
        Node::data("list", "A list of its inputs, as `[a, b]`.", PortType::Inferred, Intrinsic::List)
            .any_number_of(PortType::Inferred, 0, "An item.")
            .gives("list(1, 2, 3)", "[1, 2, 3]"),
        Node::data("range", "The numbers from one up to another, which is left out.", Type::Number.list(), Native(range))
            .input(Port::data("start", Type::Number, "The first."))
            .input(Port::data("end", Type::Number, "The one that it stops before."))
            .input(Port::data("by", Type::Number, "From each to the next. It may be negative, but not 0.").or(1.0))
            .gives("range(10, 0, -3)", "[10, 7, 4, 1]"),
        Node::data("points_in", "The whole points of a rectangle in reading order, such as the tiles of an area.", Type::Vector.list(), Native(points_in))
            .input(Port::data("corner", Type::Vector, "The first, at the top left."))
            .input(Port::data("size", Type::Vector, "How many columns and rows."))
            .gives("points_in([4,0], [1,2])", "[vec(4, 0), vec(4, 1)]"),
        Node::data("item", "One item of a list, as `list[index]`.", PortType::Item, Intrinsic::Item)
            .input(list())
            .input(index("Which item, from 0."))
            .gives("item([10, 20, 30], 1)", "20"),
        Node::data("length", "How many items a list has.", Type::Number, Native(|call| Ok((call.inputs[0].items().len() as f64).into())))
            .with_shortcut(Shortcut::Length)
            .numeric()
            .input(list())
            .gives("length([10, 20, 30])", "3"),
        Node::data("contains", "Whether a list has an item.", Type::Boolean, Native(|call| Ok(find(call)?.is_some().into())))
            .input(list())
            .input(item("What to look for."))
            .gives("contains([10, 20], 20)", "true"),
        Node::data("find", "The index of the first item of a list that equals a value, or -1.", Type::Number, Native(|call| Ok(find(call)?.map_or(-1.0, |at| at as f64).into())))
            .numeric()
            .input(list())
            .input(item("What to look for."))
            .gives("find([10, 20], 20)", "1"),
        changed("append", "A new list, with one more item at its end.", append).appending().input(item("The item to add.")).gives("append([1, 2], 3)", "[1, 2, 3]"),
        changed("prepend", "A new list, with one more item at its start.", |call| with_item(call, 0, 1)).input(item("The item to add.")).gives("prepend([1, 2], 0)", "[0, 1, 2]"),
        changed("insert", "A new list, with one more item at an index.", insert)
            .input(index("The index that the item is to have: from 0 to the list's length."))
            .input(item("The item to add."))
            .gives("insert([1, 3], 1, 2)", "[1, 2, 3]"),
        changed("remove", "A new list, without the item at an index.", remove).input(index("Which item, from 0.")).gives("remove([1, 2, 3], 0)", "[2, 3]"),
        changed("concat", "A new list, with the items of one and then those of another.", concat)
            .input(Port::data("other", PortType::Items, "The list whose items follow."))
            .gives("concat([1], [2, 3])", "[1, 2, 3]"),
        changed("slice", "A part of a list, as a new one.", slice).input(start).input(end).gives("slice([10, 20, 30], 0, -1)", "[10, 20]"),
        changed("reverse", "A new list, with the items the other way round.", |call| made(call, |items| items.reverse())).gives("reverse([1, 2, 3])", "[3, 2, 1]"),
        changed("sort", "A new list, from least to greatest. Texts go by their characters' codes, and equals keep their order.", sort)
            .input(Port::data("keys", Type::Any.list(), "A number or a text for each item, to sort it by. If left out, the items are their own.").optional())
            .gives("sort([30, 4, 100])", "[4, 30, 100]"),
        changed("shuffle", "A new list, with the items in a random order.", shuffle).random().gives("shuffle([1, 2, 3])", "[2, 3, 1]"),
    ]
}

/// The items of the first input, with the work of copying them counted.
fn copied(call: &mut Call) -> Outcome<Vec<Value>> {
    call.world.budget.spend(call.inputs[0].items().len() as u64 / 2)?;
    Ok(call.inputs[0].items().to_vec())
}

fn made(call: &mut Call, change: impl FnOnce(&mut Vec<Value>)) -> Outcome<Value> {
    let mut items = copied(call)?;
    change(&mut items);
    List::counted(items, &mut call.world.budget)
}

fn append(call: &mut Call) -> Outcome<Value> {
    let (Value::List(mut list), item) = (call.take(0), call.take(1)) else {
        return fail!("expected a list");
    };
    List::push(&mut list, item, &mut call.world.budget)?;
    Ok(Value::List(list))
}

fn with_item(call: &mut Call, position: usize, input: usize) -> Outcome<Value> {
    let item = call.take(input);
    made(call, |items| items.insert(position, item))
}

fn insert(call: &mut Call) -> Outcome<Value> {
    let (length, index) = (call.inputs[0].items().len(), call.number(1));
    match whole_index(index).filter(|&position| position <= length) {
        Some(position) => with_item(call, position, 2),
        None => {
            fail!("an item cannot go at {} in a list of {}", number(index), count(length, "item"))
        }
    }
}

fn remove(call: &mut Call) -> Outcome<Value> {
    let Value::List(list) = &call.inputs[0] else { return fail!("expected a list") };
    let position = list.position(call.number(1))?;
    made(call, |items| _ = items.remove(position))
}

fn concat(call: &mut Call) -> Outcome<Value> {
    let other = call.take(1);
    call.world.budget.allow_items(call.inputs[0].items().len() + other.items().len())?;
    made(call, |items| items.extend_from_slice(other.items()))
}

/// The part of `length` things that the second and third inputs bound.
pub fn part(call: &Call, length: usize) -> Range<usize> {
    let bound = |index: f64| {
        ((if index < 0.0 { length as f64 + index } else { index }) as usize).min(length)
    };
    let end = if call.is_given(2) { bound(call.number(2).trunc()) } else { length };
    bound(call.number(1).trunc()).min(end)..end
}

fn slice(call: &mut Call) -> Outcome<Value> {
    let items = call.inputs[0].items();
    List::counted(items[part(call, items.len())].to_vec(), &mut call.world.budget)
}

fn find(call: &mut Call) -> Outcome<Option<usize>> {
    call.world.budget.go_through(call.inputs[0].weight())?;
    Ok(call.inputs[0].items().iter().position(|item| *item == call.inputs[1]))
}

fn sort(call: &mut Call) -> Outcome<Value> {
    let (items, keys) = (call.inputs[0].items(), &call.inputs[usize::from(call.is_given(1))]);
    let rounds = u64::from(items.len().max(1).ilog2() + 1);
    call.world.budget.go_through(2 * rounds * keys.weight())?;
    let keys = keys.items();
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
    List::counted(order.into_iter().map(|at| items[at].clone()).collect(), &mut call.world.budget)
}

/// `NaN` comes after every number.
fn compare(a: &Value, b: &Value) -> Ordering {
    let numbers = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    a.as_text().cmp(&b.as_text()).then_with(|| numbers(a.to_scalar(), b.to_scalar()))
}

fn shuffle(call: &mut Call) -> Outcome<Value> {
    let mut items = copied(call)?;
    call.world.rng.shuffle(&mut items);
    List::counted(items, &mut call.world.budget)
}

/// A list of so many items, which is refused before it is made if it would pass a limit.
fn generated(call: &mut Call, count: f64, item: impl Fn(f64) -> Value) -> Outcome<Value> {
    let (count, budget) = (count as u32, &mut call.world.budget);
    budget.allow_items(count as usize)?;
    budget.spend(u64::from(count) / 2)?;
    List::counted((0..count).map(|position| item(position.into())).collect(), budget)
}

fn range(call: &mut Call) -> Outcome<Value> {
    let [start, end, by] = [0, 1, 2].map(|input| call.number(input));
    if by == 0.0 {
        return fail!("a range cannot go by 0");
    }
    generated(call, ((end - start) / by).ceil(), |position| (start + position * by).into())
}

fn points_in(call: &mut Call) -> Outcome<Value> {
    let ([x, y], [columns, rows]) =
        (call.vector(0), call.vector(1).map(|side| side.floor().max(0.0)));
    generated(call, columns * rows, |position| {
        Value::Vector([x + position % columns, y + (position / columns).floor()])
    })
}
