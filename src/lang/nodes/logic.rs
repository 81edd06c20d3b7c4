//! Comparing and choosing.

use super::declarations::SCORE;
use crate::base::Type;
use crate::base::arithmetic::Comparison;
use crate::lang::registry::{Example, Intrinsic, Node, Port, PortType};

pub fn comparison() -> Port {
    Port::choice(
        "compare",
        &Comparison::SYMBOLS,
        "How the sides are compared. Only numbers are ordered.",
    )
}

pub fn nodes() -> Vec<Node> {
    let side = |name, help| Port::data(name, Type::Boolean, help);
    vec![
        Node::data("compare", "Whether a comparison holds.", Type::Boolean, Intrinsic::Compare)
            .input(Port::data("a", PortType::Inferred, "The left side."))
            .input(comparison())
            .input(Port::data("b", PortType::Inferred, "The right side."))
            .example(Example::expression("compare($score, '<', 10)", "true").declaring(SCORE)),
        Node::data("and", "Whether both sides are true.", Type::Boolean, Intrinsic::And)
            .input(side("a", "The first side."))
            .input(side("b", "The second side, which is read only if the first is true."))
            .example(Example::expression("and($score > 0, $score < 3)", "false").declaring(SCORE)),
        Node::data("or", "Whether either side is true.", Type::Boolean, Intrinsic::Or)
            .input(side("a", "The first side."))
            .input(side("b", "The second side, which is read only if the first is false."))
            .example(Example::expression("or($score < 0, $score == 3)", "true").declaring(SCORE)),
        Node::data("not", "The opposite of a boolean.", Type::Boolean, Intrinsic::Not)
            .input(side("value", "The boolean."))
            .example(Example::expression("not($score == 0)", "true").declaring(SCORE)),
        Node::data(
            "choose",
            "One of two values, as `condition ? a : b`. The other is not read.",
            PortType::Inferred,
            Intrinsic::Choose,
        )
        .input(side("condition", "Which to give."))
        .input(Port::data("a", PortType::Inferred, "The value if the condition is true."))
        .input(Port::data("b", PortType::Inferred, "The value if it is false."))
        .example(
            Example::expression("choose($score == 1, 'point', 'points')", "points")
                .declaring(SCORE),
        ),
    ]
}
