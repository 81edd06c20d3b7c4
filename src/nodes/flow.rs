//! Branches, loops and functions.

use super::logic::comparison;
use crate::base::Type;
use crate::registry::{Intrinsic, NameOf, Node, Port, PortType};

const BODY: &str = "The node that starts each pass.";
const INDEX: &str = "The number of the pass, from 0. After the loop it is the last pass's.";

pub fn nodes() -> Vec<Node> {
    vec![
        Node::action(
            "if",
            "Compares two values, and runs one side or the other before `next`.",
            Intrinsic::If,
        )
        .input(Port::wired("a", PortType::Inferred, "The left side."))
        .input(comparison())
        .input(Port::data("b", PortType::Inferred, "The right side."))
        .flow("true", "The node that runs if the comparison holds.")
        .flow("false", "The node that runs if it does not."),
        Node::action(
            "branch",
            "Runs one side or the other by a condition, and then `next`.",
            Intrinsic::Branch,
        )
        .input(Port::wired("condition", Type::Boolean, "Which side to run."))
        .flow("true", "The node that runs if the condition is true.")
        .flow("false", "The node that runs if it is false."),
        Node::action(
            "sequence",
            "Runs several flows in turn, each to its end, and then `next`.",
            Intrinsic::Sequence,
        )
        .flow_array("steps", "The node that starts each flow."),
        Node::action(
            "repeat",
            "Runs its body a number of times, and then `next`.",
            Intrinsic::Repeat,
        )
        .input(Port::data("times", Type::Number, "How often; read once, and rounded down."))
        .flow("body", BODY)
        .output("index", Type::Number, INDEX),
        Node::action(
            "while",
            "Runs its body for as long as a condition holds, and then `next`.",
            Intrinsic::While,
        )
        .input(Port::data("condition", Type::Boolean, "Read afresh before each pass."))
        .flow("body", BODY)
        .output("index", Type::Number, INDEX),
        Node::action(
            "for_each",
            "Runs its body for each item of a list, and then `next`.",
            Intrinsic::ForEach,
        )
        .input(Port::data(
            "list",
            PortType::Items,
            "Read once, so later changes to it are not seen.",
        ))
        .flow("body", BODY)
        .output("index", Type::Number, INDEX)
        .output("item", PortType::Item, "The item of this pass."),
        Node::last_action(
            "break",
            "Leaves the innermost loop for that loop's `next`.",
            Intrinsic::Break,
        ),
        Node::flow_in(
            "flow_in",
            "Starts a function. The function's inputs are read by name, like locals.",
        ),
        Node::action(
            "call",
            "Runs a function on this object. The function's outputs are this node's.",
            Intrinsic::Call,
        )
        .input(Port::parameter("function", NameOf::Function, "The function's name."))
        .input(Port::values("args", "A value for each of the function's inputs.")),
        Node::last_action("return", "Ends a function, even from inside a loop.", Intrinsic::Return)
            .input(Port::values(
                "values",
                "The function's outputs. Any that is left out is empty.",
            )),
    ]
}
