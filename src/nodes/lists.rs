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
    ]
}

fn append(call: &mut Call) -> Outcome<Value> {
    let (Value::List(mut list), item) = (call.take(0), call.take(1)) else {
        return fail!("expected a list");
    };
    List::push(&mut list, item, &mut call.world.budget)?;
    Ok(Value::List(list))
}
