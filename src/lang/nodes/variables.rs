//! Variables, kept values and tweens.

use super::examples::{SCORE, doing};
use crate::lang::registry::{Inferred, Intrinsic, Target, Variable, choices, nodes, port_types};
use crate::world::Easing;

const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];

struct Assignment;

port_types! { Assignment: PortType::Choice(&ASSIGNMENTS), port |name, _, help| Port::choice(name, &ASSIGNMENTS, help); }
choices! { Easing as Easing: Easing::NAMES => Easing::ALL; }

nodes! {
    /// Changes a variable.
    control set_variable(
        /// The variable, written as in an expression: `$score`, `self.speed`, `@self.goal`, a local, `$path[i]`.
        variable: Variable,
        /// Whether the value replaces the variable's, or is added, subtracted, multiplied or divided.
        op: Assignment,
        /// The new value, or the right side of the operator.
        value: Inferred,
    ) { Intrinsic::SetVariable }
    title "{variable} {op} {value}", "Set {variable}"
    aliases "set, assign, change variable, change by, increment, decrement, increase, decrease, \
             var, score, property"
    example doing("add", r#""type": "set_variable", "variable": "$score", "op": "+=", "value": 2"#, "5")
        .logging("$score").declaring(SCORE);

    /// The value of a variable.
    operator get_variable(
        /// The variable, written as in an expression: `$score`, `self.speed`, `@self.goal`, a local, `$path[i]`.
        variable: Variable,
    ) -> Inferred { Intrinsic::GetVariable }
    title "{variable}"
    aliases "get, read variable, var, property"
    example Example::expression("get_variable($score)", "3").declaring(SCORE);

    /// Reads a value once, and keeps it for the rest of this run of the flow.
    control store_value(
        /// The value to keep.
        value: Inferred,
    ) outputs {
        /// The value that it last kept.
        value: Inferred,
    } { Intrinsic::StoreValue }
    title "Store {value}"
    aliases "cache, temporary, local variable, let, remember"
    example Example::flow(
        r#""before": { "type": "store_value", "value": { "expr": "$score" }, "next": "clear" }
        "clear": { "type": "set_variable", "variable": "$score", "value": 0, "next": "say" }"#,
        "3",
    ).logging("before.value").declaring(SCORE);

    /// Gives its input unchanged, so that one value can feed several nodes.
    operator value(
        /// The value to pass on, of any type.
        value: Inferred,
    ) -> Inferred { Intrinsic::Value }
    title "{value}"
    aliases "constant, literal, reroute, make literal, expression"
    example Example::expression("value($score * 2)", "6").declaring(SCORE);

    /// Animates a number, a vector or a colour toward a value, ending any other tween of it. The flow goes on at once.
    control tween(
        /// A variable of the game or of an object, such as `$score` or `self.transform.position.x`.
        variable: Variable,
        /// The value that it ends on, exactly.
        to: Inferred,
        /// How long it takes. With 0 it is there at once.
        seconds: f64,
        /// How the speed changes: not at all, starting slowly (`in`), ending slowly (`out`), both, overshooting
        /// (`back`) or bouncing.
        easing: Easing,
    ) { Intrinsic::Tween }
    title "Tween {variable} to {to}", "Tween {variable}"
    aliases "animate, glide, ease, interpolate, fade, move to, smooth, transition"
    example Example::flow(
        r#""slide": { "type": "tween", "variable": "self.transform.position", "to": [300, 100], "seconds": 1 }
        "look": { "type": "on_key", "key": "Space", "next": "say" }"#,
        "vec(200, 100)\nvec(300, 100)",
    )
    .logging("self.transform.position")
    .played(r#"{ "steps": 30 }, { "key": "Space" }, { "steps": 30 }, { "key": "Space" }"#);

    /// Ends the tweens of an object's variables and transform, and leaves those at their present values.
    action stop_tweens(
        world,
        /// The object whose tweens end.
        target: Target,
    ) { target.into_iter().for_each(|owner| world.tweens.stop(owner)) }
    aliases "kill tween, cancel"
    example Example::flow(
        r#""fade": { "type": "tween", "variable": "self.transform.opacity", "to": 0, "seconds": 1 }
        "halt": { "type": "on_key", "key": "Space", "next": "stop" }
        "stop": { "type": "stop_tweens" }"#,
        "0.5",
    ).played(r#"{ "steps": 30 }, { "key": "Space" }, { "steps": 60 }, { "print": "placed('Hero').transform.opacity" }"#);
}
