//! Gates: nodes of a component that remember, for each object, how they have been passed.

use crate::lang::registry::{Gate, Intrinsic, nodes, port_types};

struct GateId;

port_types! { GateId: NameOf::Gate, port Port::parameter; }

nodes! {
    /// Runs `first` the first time that a flow comes to it, and `later` from then on; and then `next`.
    control do_once() exits {
        /// The node that runs the first time.
        first,
        /// The node that runs every other time.
        later,
    } { Intrinsic::Gate(Gate::Counter) }
    aliases "trigger once, one shot, first time"
    example Example::flow(
        r#""loop": { "type": "repeat", "times": 3, "body": "once" }
        "once": { "type": "do_once", "first": "say" }"#,
        "0",
    ).logging("loop.index");

    /// Runs `first` the first few times that a flow comes to it, and `later` from then on; and then `next`.
    control do_n(
        /// How many times `first` runs. It is read each time, and rounded down.
        times: f64,
    ) outputs {
        /// How often `first` has run before.
        index: f64,
    } exits {
        /// The node that runs the first few times.
        first,
        /// The node that runs every other time.
        later,
    } { Intrinsic::Gate(Gate::Counter) }
    title "Do {times} times"
    aliases "counter, limit times"
    example Example::flow(
        r#""loop": { "type": "repeat", "times": 5, "body": "twice" }
        "twice": { "type": "do_n", "times": 2, "first": "say" }"#,
        "0\n1",
    ).logging("twice.index");

    /// Runs `a` and `b` by turns, one each time that a flow comes to it; and then `next`.
    control flip_flop() exits {
        /// The node that runs the first time, the third, and so on.
        a,
        /// The node that runs the second time, the fourth, and so on.
        b,
    } { Intrinsic::Gate(Gate::FlipFlop) }
    aliases "toggle, alternate"
    example Example::flow(
        r#""loop": { "type": "repeat", "times": 3, "body": "turn" }
        "turn": { "type": "flip_flop", "a": "tick", "b": "tock" }
        "tick": { "type": "log", "value": "Tick" }
        "tock": { "type": "log", "value": "Tock" }"#,
        "Tick\nTock\nTick",
    );

    /// Runs `done` once every flow wire into it has been followed, and then starts afresh. No flow is suspended:
    /// each one that comes goes on with `next`.
    control wait_for_all() exits {
        /// The node that runs when the last wire is followed.
        done,
        /// The node that runs while a wire is still missing.
        waiting,
    } { Intrinsic::Gate(Gate::Barrier) }
    aliases "barrier, join flows, sync"
    example Example::flow(
        r#""both": { "type": "wait_for_all", "done": "say" }
        "press": { "type": "on_key", "key": "Space", "next": "both" }"#,
        "Started and pressed",
    ).saying("Started and pressed").played(r#"{ "key": "Space" }, { "steps": 1 }"#);

    /// Makes a gate of this component forget the flows that have come to it, on this object.
    control reset_gate(
        /// The id of a `do_once`, `do_n`, `flip_flop` or `wait_for_all` node.
        gate: GateId,
    ) { Intrinsic::ResetGate }
    title "Reset {gate}"
    example Example::flow(
        r#""steps": { "type": "sequence", "steps": ["once", "once", "reset", "once"] }
        "once": { "type": "do_once", "first": "say" }
        "reset": { "type": "reset_gate", "gate": "once" }"#,
        "Open\nOpen",
    ).saying("Open");
}
