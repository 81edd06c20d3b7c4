//! Comparing and choosing.

use crate::base::Type;
use crate::base::arithmetic::Comparison;
use crate::registry::{Intrinsic, Node, Port, PortType};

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
            .input(Port::data("b", PortType::Inferred, "The right side.")),
        Node::data("and", "Whether both sides are true.", Type::Boolean, Intrinsic::And)
            .input(side("a", "The first side."))
            .input(side("b", "The second side, which is read only if the first is true.")),
        Node::data("or", "Whether either side is true.", Type::Boolean, Intrinsic::Or)
            .input(side("a", "The first side."))
            .input(side("b", "The second side, which is read only if the first is false.")),
        Node::data("not", "The opposite of a boolean.", Type::Boolean, Intrinsic::Not)
            .input(side("value", "The boolean.")),
        Node::data(
            "choose",
            "One of two values, as `condition ? a : b`. The other is not read.",
            PortType::Inferred,
            Intrinsic::Choose,
        )
        .input(side("condition", "Which to give."))
        .input(Port::data("a", PortType::Inferred, "The value if the condition is true."))
        .input(Port::data("b", PortType::Inferred, "The value if it is false.")),
    ]
}
