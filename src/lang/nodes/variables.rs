//! Variables, kept values and tweens.

use super::declarations::SCORE;
use crate::base::{Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Example, Intrinsic, NameOf, Node, Port, PortType};
use crate::world::Easing;

pub fn nodes() -> Vec<Node> {
    let variable = || {
        let help = "Written as in an expression: `$score`, `self.speed`, `@self.goal`, a local, `$path[i]`.";
        Port::parameter("variable", NameOf::Variable, help)
    };
    let easing = "How the speed changes: not at all, starting slowly (`in`), ending slowly (`out`), both, \
                  overshooting (`back`) or bouncing.";
    vec![
        Node::action("set_variable", "Changes a variable.", Intrinsic::SetVariable)
            .input(variable())
            .input(Port::choice("op", &["=", "+=", "-=", "*=", "/="], "How the value is applied."))
            .input(Port::data("value", PortType::Inferred, "The new value, or the operator's right side."))
        .example(Example::flow(r#""add": { "type": "set_variable", "variable": "$score", "op": "+=", "value": 2, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "$score" } }"#, "5").declaring(SCORE)),
        Node::data("get_variable", "The value of a variable.", PortType::Inferred, Intrinsic::GetVariable).input(variable())
        .example(Example::expression("get_variable($score)", "3").declaring(SCORE)),
        Node::action("store_value", "Reads a value once, and keeps it for the rest of this run.", Intrinsic::StoreValue)
            .input(Port::data("value", PortType::Inferred, "What to keep."))
            .output("value", PortType::Inferred, "What it last kept.")
        .example(Example::flow(r#""before": { "type": "store_value", "value": { "expr": "$score" }, "next": "clear" }
                   "clear": { "type": "set_variable", "variable": "$score", "value": 0, "next": "say" }
                   "say": { "type": "log", "value": { "from": "before" } }"#, "3").declaring(SCORE)),
        Node::data("value", "Gives its input unchanged, so that one value can feed several nodes.", PortType::Inferred, Intrinsic::Value)
            .input(Port::data("value", PortType::Inferred, "Any value."))
        .example(Example::expression("value($score * 2)", "6").declaring(SCORE)),
        Node::action(
            "tween",
            "Animates a number, a vector or a colour toward a value, ending any other tween of it. \
             The flow goes on at once.",
            Intrinsic::Tween,
        )
        .input(Port::parameter("variable", NameOf::Variable, "A variable of the game or of an object, such as `$score` or `self.transform.position.x`."))
            .input(Port::data("to", PortType::Inferred, "The value that it ends on, exactly."))
        .input(Port::data("seconds", Type::Number, "How long it takes; with 0 it is there at once."))
        .input(Port::choice("easing", &Easing::NAMES, easing))
        .example(Example::flow(r#""slide": { "type": "tween", "variable": "self.transform.position", "to": [300, 100], "seconds": 1 }
                   "look": { "type": "on_key", "key": "Space", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "self.transform.position" } }"#, "vec(200, 100)\nvec(300, 100)").played(r#"{ "steps": 30 }, { "key": "Space" }, { "steps": 30 }, { "key": "Space" }"#)),
        Node::action(
            "stop_tweens",
            "Ends the tweens of an object's variables and transform where they are.",
            Native(|call| {
                call.living(0).into_iter().for_each(|owner| call.world.tweens.stop(owner));
                Ok(Value::None)
            }),
        )
        .input(Port::target("The object."))
        .example(Example::flow(r#""fade": { "type": "tween", "variable": "self.transform.opacity", "to": 0, "seconds": 1 }
                   "halt": { "type": "on_key", "key": "Space", "next": "stop" }
                   "stop": { "type": "stop_tweens" }"#, "0.5").played(r#"{ "steps": 30 }, { "key": "Space" }, { "steps": 60 }, { "print": "placed('Hero').transform.opacity" }"#)),
    ]
}
