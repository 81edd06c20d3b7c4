//! Lists.

use crate::base::{List, Outcome, Type, Value, fail};
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Intrinsic, Node, Port, PortType};

pub fn nodes() -> Vec<Node> {
    let list = || Port::data("list", PortType::Items, "The list.");
    vec![
        Node::data(
            "list",
            "A list of its inputs, as `[a, b]`.",
            PortType::Inferred,
            Intrinsic::List,
        )
        .any_number_of(PortType::Inferred, 0, "An item.")
        .gives("list(1, 2, 3)", "[1, 2, 3]"),
        Node::data(
            "item",
            "One item of a list, as `list[index]`.",
            PortType::Item,
            Intrinsic::Item,
        )
        .input(list())
        .input(Port::data("index", Type::Number, "Which item, from 0."))
        .gives("item([10, 20, 30], 1)", "20"),
        Node::data(
            "length",
            "How many items a list has.",
            Type::Number,
            Native(|call| Ok((call.inputs[0].items().len() as f64).into())),
        )
        .numeric()
        .input(list())
        .gives("length([10, 20, 30])", "3"),
        Node::data(
            "append",
            "A new list, with one more item at its end.",
            PortType::Items,
            Native(append),
        )
        .appending()
        .input(list())
        .input(Port::data("item", PortType::Item, "The item to add."))
        .gives("append([1, 2], 3)", "[1, 2, 3]"),
        Node::data("slice", "A part of a list, as a new one.", PortType::Items, Native(slice))
            .input(list())
            .input(Port::data(
                "start",
                Type::Number,
                "The index of its first item. One below 0 counts from the end.",
            ))
            .input(
                Port::data(
                    "end",
                    Type::Number,
                    "The index after its last, in the same way; the list's end if left out.",
                )
                .optional(),
            )
            .gives("slice([10, 20, 30], 0, -1)", "[10, 20]"),
        Node::data(
            "contains",
            "Whether a list has an item.",
            Type::Boolean,
            Native(|call| Ok(find(call)?.is_some().into())),
        )
        .input(list())
        .input(Port::data("item", PortType::Item, "What to look for."))
        .gives("contains([10, 20], 20)", "true"),
    ]
}

fn append(call: &mut Call) -> Outcome<Value> {
    let (Value::List(mut list), item) = (call.take(0), call.take(1)) else {
        return fail!("expected a list");
    };
    List::push(&mut list, item, &mut call.world.budget)?;
    Ok(Value::List(list))
}

fn slice(call: &mut Call) -> Outcome<Value> {
    let items = call.inputs[0].items();
    let bound = |index: f64| {
        let index = index.trunc();
        ((if index < 0.0 { items.len() as f64 + index } else { index }) as usize).min(items.len())
    };
    let end = if call.inputs[2] == Value::None { items.len() } else { bound(call.number(2)) };
    let part = items[bound(call.number(1)).min(end)..end].to_vec();
    List::counted(part, &mut call.world.budget)
}

fn find(call: &mut Call) -> Outcome<Option<usize>> {
    call.world.budget.go_through(call.inputs[0].weight())?;
    Ok(call.inputs[0].items().iter().position(|item| *item == call.inputs[1]))
}
