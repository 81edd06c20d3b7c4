//! Events, the modes of triggers, and the game's state.

use crate::base::{Type, Value};
use crate::registry::Behaviour::Native;
use crate::registry::{Intrinsic, NameOf, Node, Port, Signal};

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
        ),
        Node::trigger(
            "on_event",
            "Fires when the object is sent an event. The event's values are its outputs.",
            [event()],
            |given| Signal::Event(given.text("event")),
        ),
        Node::action(
            "send_event",
            "Sends an event to one object, whose triggers run before `next` does.",
            Intrinsic::SendEvent,
        )
        .input(event())
        .input(Port::target("The object that hears it."))
        .input(args()),
        Node::action(
            "broadcast",
            "Sends an event to every object, the sender too, in the order they were made.",
            Intrinsic::Broadcast,
        )
        .input(event())
        .input(args()),
        Node::action(
            "set_mode",
            "Chooses which of its `modes` a trigger follows on this object from now on.",
            Intrinsic::SetMode,
        )
        .input(trigger())
        .input(Port::parameter("mode", NameOf::Mode, "One of that trigger's `modes`.")),
        Node::action(
            "stop_flows",
            "Drops the waiting flows that a trigger started on this object.",
            Intrinsic::StopFlows,
        )
        .input(trigger()),
        Node::trigger(
            "on_state_changed",
            "Fires as soon as the game's state becomes another.",
            [],
            |_| Signal::StateChanged,
        ),
        Node::action(
            "set_state",
            "Puts the game in a state. If that is a change, `on_state_changed` fires everywhere.",
            Intrinsic::SetState,
        )
        .input(Port::parameter("state", NameOf::State, "One of `states` in game.json.")),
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
        ),
    ]
}
