//! Events, the modes of triggers, and the game's state.

use super::examples::{SCORED, STATES, doing, hearing};
use crate::base::{StateId, Text};
use crate::lang::registry::{Event, Intrinsic, Request, Signal, Target, Values, nodes, port_types};

struct Trigger;
struct Mode;

port_types! {
    Trigger: NameOf::Trigger, port Port::parameter;
    Mode: NameOf::Mode, port Port::parameter;
}

nodes! {
    /// Fires once for each object: in step 0, or as soon as the object is made.
    trigger on_start() { Signal::Start }
    title "At the start"
    aliases "begin play, ready, start, awake, init, green flag, when flag clicked, when green flag \
             clicked, at the beginning of the scene, when I start as a clone, created, constructor, \
             setup"
    example Example::flow(r#""say": { "type": "log", "value": "Here I am" }"#, "Here I am");

    /// Fires when the object is sent an event. The event's values are its outputs.
    trigger on_event(
        /// The name of the event to listen for.
        event: Event,
    ) { Signal::Event(event.clone()) }
    title "When {event}"
    aliases "custom event, when I receive, receive, signal, listen, connect, message, subscribe, \
             bind event, handler"
    example hearing(
        "scored", r#""type": "on_event", "event": "scored""#, r#"{ "send": "scored", "args": { "points": 5 } }"#, "5",
    ).logging("scored.points").declaring(SCORED);

    /// Sends an event to one object, whose triggers run before `next` does.
    control send_event(
        /// The name of the event to send.
        event: Event,
        /// The object that hears it.
        target: Target,
        /// The values that game.json declares for the event. Any that is left out is empty.
        args: Values,
    ) { Intrinsic::SendEvent }
    title "Send {event} to {target!}", "Send {event}"
    aliases "send message, message, signal, call event, notify"
    example Example::flow(
        r#""tell": { "type": "send_event", "event": "scored", "target": "Hero", "args": { "points": 2 } }
        "scored": { "type": "on_event", "event": "scored", "next": "say" }"#,
        "2",
    ).logging("scored.points").declaring(SCORED);

    /// Sends an event to every object, including the sender, in the order they were made.
    /// It costs by the number of triggers that listen for it.
    control broadcast(
        /// The name of the event to send.
        event: Event,
        /// The values that game.json declares for the event. Any that is left out is empty.
        args: Values,
    ) { Intrinsic::Broadcast }
    title "Broadcast {event}"
    aliases "emit signal, emit, signal, event dispatcher, dispatch, publish, message, fire event, \
             raise"
    example Example::flow(
        r#""tell": { "type": "broadcast", "event": "dawn", "next": "done" }
        "done": { "type": "log", "value": "All have heard" }
        "dawn": { "type": "on_event", "event": "dawn", "next": "say" }"#,
        "Good morning\nAll have heard",
    ).saying("Good morning");

    /// Chooses which of its `modes` a trigger follows on this object from now on.
    control set_mode(
        /// The id of a trigger in this component.
        trigger: Trigger,
        /// One of that trigger's `modes`.
        mode: Mode,
    ) { Intrinsic::SetMode }
    title "Set mode to {mode}"
    aliases "state machine, fsm, gate, enable trigger, disable trigger"
    example Example::graph(
        r#""knock": { "type": "on_key", "key": "K", "mode": "Shut", "modes": { "Shut": "open", "Open": "say" } }
        "open": { "type": "set_mode", "trigger": "knock", "mode": "Open", "next": "creak" }
        "creak": { "type": "log", "value": "Creak" }"#,
        "Creak\nCome in",
    ).saying("Come in").played(r#"{ "key": "K" }, { "key": "K" }"#);

    /// Cancels the waiting flows that a trigger started on this object.
    control stop_flows(
        /// The id of a trigger in this component.
        trigger: Trigger,
    ) { Intrinsic::StopFlows }
    title "Stop flows of {trigger}"
    aliases "stop coroutine, stop other scripts, cancel, abort"
    example Example::flow(
        r#""lit": { "type": "log", "value": "Lit", "next": "fuse" }
        "fuse": { "type": "wait", "seconds": 1, "next": "bang" }
        "bang": { "type": "log", "value": "Bang" }
        "cut": { "type": "on_key", "key": "X", "next": "defuse" }
        "defuse": { "type": "stop_flows", "trigger": "start" }"#,
        "Lit",
    ).played(r#"{ "key": "X" }, { "steps": 120 }"#);

    /// Fires as soon as the game's state changes.
    trigger on_state_changed() { Signal::StateChanged }
    title "When the state changes"
    aliases "state machine, transition"
    example Example::flow(
        r#""win": { "type": "set_state", "state": "Won" }
        "changed": { "type": "on_state_changed", "next": "say" }"#,
        "Now Won",
    ).logging("text('Now ', state())").declaring(STATES);

    /// Puts the game in a state. If that is a change, `on_state_changed` fires on every object.
    /// It costs by the number of triggers that listen for it.
    request set_state(
        /// One of `states` in game.json.
        state: StateId,
    ) { Some(Request::SetState(state)) }
    .firing_triggers().worded(|_, _, _| String::new())
    title "Set state to {state}"
    aliases "state machine, game state, fsm, game mode, game over"
    example doing("win", r#""type": "set_state", "state": "Won""#, "Won").logging("state()").declaring(STATES);

    /// The name of the game's state. It is empty if the game has no `states`.
    data state(world) -> Text {
        let states = &world.catalog.states;
        if states.len() == 0 { Text::default() } else { states.name(world.state).clone() }
    }
    aliases "game state, current state"
    example Example::expression("state()", "Playing").declaring(STATES);
}
