//! Events, the modes of triggers, and the game's state.

use super::declarations::{SCORED, STATES};
use crate::base::{Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Example, Intrinsic, NameOf, Node, Port, Signal};

pub fn nodes() -> Vec<Node> {
    let event = || Port::parameter("event", NameOf::Event, "The event's name.");
    let args = || {
        Port::values(
            "args",
            "The values that game.json declares for the event. Any that is left out is empty.",
        )
    };
    let trigger =
        || Port::parameter("trigger", NameOf::Trigger, "The id of a trigger in this component.");
    vec![
        Node::trigger(
            "on_start",
            "Fires once for each object: in step 0, or as soon as it is made.",
            [],
            |_| Signal::Start,
        )
        .example(Example::flow(r#""say": { "type": "log", "value": "Here I am" }"#, "Here I am")),
        Node::trigger(
            "on_event",
            "Fires when the object is sent an event. The event's values are its outputs.",
            [event()],
            |given| Signal::Event(given.text("event")),
        )
        .example(Example::graph(r#""scored": { "type": "on_event", "event": "scored", "next": "say" }
                   "say": { "type": "log", "value": { "from": "scored.points" } }"#, "5").declaring(SCORED).played(r#"{ "send": "scored", "args": { "points": 5 } }"#)),
        Node::action(
            "send_event",
            "Sends an event to one object, whose triggers run before `next` does.",
            Intrinsic::SendEvent,
        )
        .input(event())
        .input(Port::target("The object that hears it."))
        .input(args())
        .example(Example::flow(r#""tell": { "type": "send_event", "event": "scored", "target": "Hero", "args": { "points": 2 } }
                   "scored": { "type": "on_event", "event": "scored", "next": "say" }
                   "say": { "type": "log", "value": { "from": "scored.points" } }"#, "2").declaring(SCORED)),
        Node::action(
            "broadcast",
            "Sends an event to every object, the sender too, in the order they were made.",
            Intrinsic::Broadcast,
        )
        .input(event())
        .input(args())
        .example(Example::flow(r#""tell": { "type": "broadcast", "event": "dawn", "next": "done" }
                   "done": { "type": "log", "value": "All have heard" }
                   "dawn": { "type": "on_event", "event": "dawn", "next": "wake" }
                   "wake": { "type": "log", "value": "Good morning" }"#, "Good morning\nAll have heard")),
        Node::action(
            "set_mode",
            "Chooses which of its `modes` a trigger follows on this object from now on.",
            Intrinsic::SetMode,
        )
        .input(trigger())
        .input(Port::parameter("mode", NameOf::Mode, "One of that trigger's `modes`."))
        .example(Example::graph(r#""knock": { "type": "on_key", "key": "K", "mode": "Shut", "modes": { "Shut": "open", "Open": "enter" } }
                   "open": { "type": "set_mode", "trigger": "knock", "mode": "Open", "next": "creak" }
                   "creak": { "type": "log", "value": "Creak" }
                   "enter": { "type": "log", "value": "Come in" }"#, "Creak\nCome in").played(r#"{ "key": "K" }, { "key": "K" }"#)),
        Node::action(
            "stop_flows",
            "Drops the waiting flows that a trigger started on this object.",
            Intrinsic::StopFlows,
        )
        .input(trigger())
        .example(Example::flow(r#""lit": { "type": "log", "value": "Lit", "next": "fuse" }
                   "fuse": { "type": "wait", "seconds": 1, "next": "bang" }
                   "bang": { "type": "log", "value": "Bang" }
                   "cut": { "type": "on_key", "key": "X", "next": "defuse" }
                   "defuse": { "type": "stop_flows", "trigger": "start" }"#, "Lit").played(r#"{ "key": "X" }, { "steps": 120 }"#)),
        Node::trigger(
            "on_state_changed",
            "Fires as soon as the game's state becomes another.",
            [],
            |_| Signal::StateChanged,
        )
        .example(Example::flow(r#""win": { "type": "set_state", "state": "Won" }
                   "changed": { "type": "on_state_changed", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "text('Now ', state())" } }"#, "Now Won").declaring(STATES)),
        Node::action(
            "set_state",
            "Puts the game in a state. If that is a change, `on_state_changed` fires everywhere.",
            Intrinsic::SetState,
        )
        .input(Port::parameter("state", NameOf::State, "One of `states` in game.json."))
        .example(Example::flow(r#""win": { "type": "set_state", "state": "Won", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "state()" } }"#, "Won").declaring(STATES)),
        Node::data(
            "state",
            "The name of the game's state; empty if the game has no `states`.",
            Type::Text,
            Native(|call| {
                let states = &call.world.catalog.states;
                Ok(if states.len() == 0 {
                    Value::text("")
                } else {
                    Value::Text(states.name(call.world.state).clone())
                })
            }),
        )
        .example(Example::expression("state()", "Playing").declaring(STATES)),
    ]
}
