//! Branches, loops and functions.

use super::declarations::SCORE;
use super::logic::comparison;
use crate::base::Type;
use crate::lang::registry::{Example, Intrinsic, NameOf, Node, Port, PortType};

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
        .flow("false", "The node that runs if it does not.")
        .example(Example::flow(r#""test": { "type": "if", "a": { "expr": "$score" }, "compare": ">=", "b": 10, "true": "won", "false": "more" }
                   "won": { "type": "log", "value": "You won" }
                   "more": { "type": "log", "value": "Keep going" }"#, "Keep going").declaring(SCORE)),
        Node::action(
            "branch",
            "Runs one side or the other by a condition, and then `next`.",
            Intrinsic::Branch,
        )
        .input(Port::wired("condition", Type::Boolean, "Which side to run."))
        .flow("true", "The node that runs if the condition is true.")
        .flow("false", "The node that runs if it is false.")
        .example(Example::flow(r#""test": { "type": "branch", "condition": { "expr": "$score > 0" }, "true": "some", "next": "done" }
                   "some": { "type": "log", "value": "Some points" }
                   "done": { "type": "log", "value": "Done" }"#, "Some points\nDone").declaring(SCORE)),
        Node::action(
            "sequence",
            "Runs several flows in turn, each to its end, and then `next`.",
            Intrinsic::Sequence,
        )
        .flow_array("steps", "The node that starts each flow.")
        .example(Example::flow(r#""both": { "type": "sequence", "steps": ["first", "second"] }
                   "first": { "type": "log", "value": "Ready" }
                   "second": { "type": "log", "value": "Go" }"#, "Ready\nGo")),
        Node::action(
            "repeat",
            "Runs its body a number of times, and then `next`.",
            Intrinsic::Repeat,
        )
        .input(Port::data("times", Type::Number, "How often; read once, and rounded down."))
        .flow("body", BODY)
        .output("index", Type::Number, INDEX)
        .example(Example::flow(r#""loop": { "type": "repeat", "times": 3, "body": "say" }
                   "say": { "type": "log", "value": { "from": "loop.index" } }"#, "0\n1\n2")),
        Node::action(
            "while",
            "Runs its body for as long as a condition holds, and then `next`.",
            Intrinsic::While,
        )
        .input(Port::data("condition", Type::Boolean, "Read afresh before each pass. In it, `index` is that of the pass to come."))
        .flow("body", BODY)
        .output("index", Type::Number, INDEX)
        .example(Example::flow(r#""loop": { "type": "while", "condition": { "expr": "$score < 20" }, "body": "double", "next": "say" }
                   "double": { "type": "set_variable", "variable": "$score", "op": "*=", "value": 2 }
                   "say": { "type": "log", "value": { "expr": "$score" } }"#, "24").declaring(SCORE)),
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
        .output("item", PortType::Item, "The item of this pass.")
        .example(Example::flow(r#""loop": { "type": "for_each", "list": ["red", "green"], "body": "say" }
                   "say": { "type": "log", "value": { "expr": "text(loop.index, ': ', loop.item)" } }"#, "0: red\n1: green")),
        Node::last_action(
            "break",
            "Leaves the innermost loop for that loop's `next`.",
            Intrinsic::Break,
        )
        .example(Example::flow(r#""loop": { "type": "for_each", "list": [4, 9, 16], "body": "test", "next": "say" }
                   "test": { "type": "if", "a": { "from": "loop.item" }, "compare": ">", "b": 5, "true": "found" }
                   "found": { "type": "break" }
                   "say": { "type": "log", "value": { "from": "loop.item" } }"#, "9")),
        Node::entry("flow_in", "Starts a function. The function's inputs are read by name, like locals.", Intrinsic::FlowIn)
        .example(Example::flow(r#""greet": { "type": "call", "function": "Greet", "args": { "name": "Ada" } }"#, "Hello, Ada").calling(r#""function": "Greet", "inputs": { "name": "text" }"#, r#""begin": { "type": "flow_in", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "text('Hello, ', name)" } }"#)),
        Node::action(
            "call",
            "Runs a function on this object. The function's outputs are this node's.",
            Intrinsic::Call,
        )
        .input(Port::parameter("function", NameOf::Function, "The function's name."))
        .input(Port::values("args", "A value for each of the function's inputs."))
        .example(Example::flow(r#""twice": { "type": "call", "function": "Double", "args": { "amount": 21 }, "next": "say" }
                   "say": { "type": "log", "value": { "from": "twice.result" } }"#, "42").calling(r#""function": "Double", "inputs": { "amount": "number" }, "outputs": { "result": "number" }"#, r#""begin": { "type": "flow_in", "next": "give" }
                   "give": { "type": "return", "values": { "result": { "expr": "amount * 2" } } }"#)),
        Node::last_action("return", "Ends a function, even from inside a loop.", Intrinsic::Return)
            .input(Port::values(
                "values",
                "The function's outputs. Any that is left out is empty.",
            ))
        .example(Example::flow(r#""ask": { "type": "call", "function": "Best Score", "next": "say" }
                   "say": { "type": "log", "value": { "from": "ask.points" } }"#, "99").calling(r#""function": "Best Score", "outputs": { "points": "number" }"#, r#""begin": { "type": "flow_in", "next": "give" }
                   "give": { "type": "return", "values": { "points": 99 } }"#)),
    ]
}
