//! Steps, waits, timers and cooldowns.

use super::declarations::SCORE;
use crate::base::arithmetic::steps_in;
use crate::base::{Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Intrinsic, NameOf, Node, Port, Signal};

pub fn nodes() -> Vec<Node> {
    let every =
        Port::parameter("every", Type::Number, "It fires in the steps whose number this divides.")
            .or(1.0);
    let timer = || Port::parameter("timer", NameOf::Timer, "The timer's name.");
    let key = || Port::data("key", Type::Text, "The cooldown's name.");
    let skip = || Value::text("skip");
    vec![
        Node::trigger(
            "on_step",
            "Fires in each step from 1, 60 times a second, after inputs and timers.",
            [every],
            |_| Signal::Step,
        )
        .with_default("overlap", skip())
        .example(Example::graph(r#""tick": { "type": "on_step", "every": 30, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" } }"#, "30\n60").played(r#"{ "steps": 60 }"#)),
        Node::trigger(
            "on_end_step",
            "Fires last in each step from 1, after the world has moved.",
            [],
            |_| Signal::EndStep,
        )
        .with_default("overlap", skip())
        .example(Example::graph(r#""late": { "type": "on_end_step", "next": "second" }
                   "second": { "type": "log", "value": "Second" }
                   "tick": { "type": "on_step", "next": "first" }
                   "first": { "type": "log", "value": "First" }"#, "First\nSecond").played(r#"{ "steps": 1 }"#)),
        Node::data(
            "step",
            "The number of the step that is running.",
            Type::Number,
            Native(|call| Ok((call.world.step as f64).into())),
        )
        .gives("step()", "0"),
        Node::action("wait", "Delays the whole flow, with its loops and calls.", Intrinsic::Wait)
            .input(Port::data(
                "seconds",
                Type::Number,
                "How long; rounded up to whole steps, and at least one.",
            ))
        .example(Example::flow(r#""pause": { "type": "wait", "seconds": 0.5, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" } }"#, "30").played(r#"{ "steps": 60 }"#)),
        Node::action(
            "wait_until",
            "Goes on at once if a condition holds, and else tests it in each later step.",
            Intrinsic::WaitUntil,
        )
        .input(Port::data("condition", Type::Boolean, "Read afresh at each test."))
        .example(Example::flow(r#""watch": { "type": "wait_until", "condition": { "expr": "$score >= 10" }, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" } }"#, "6").declaring(SCORE).played(r#"{ "steps": 5 }, { "set": "$score", "value": 10 }, { "steps": 5 }"#)),
        Node::trigger(
            "on_timer",
            "Fires when one of this object's timers rings.",
            [timer()],
            |given| Signal::Timer(given.text("timer")),
        )
        .example(Example::flow(r#""wind": { "type": "start_timer", "timer": "alarm", "seconds": 1 }
                   "ring": { "type": "on_timer", "timer": "alarm", "next": "say" }
                   "say": { "type": "log", "value": "Wake up" }"#, "Wake up").played(r#"{ "steps": 60 }"#)),
        Node::action(
            "start_timer",
            "Starts a timer, or starts a running one again.",
            Intrinsic::StartTimer,
        )
        .input(timer())
        .input(Port::data("seconds", Type::Number, "How long until it rings; at least one step."))
        .input(
            Port::data("repeat", Type::Boolean, "Whether it goes on ringing at that interval.")
                .or(false),
        )
        .input(Port::target("The object that has the timer."))
        .example(Example::flow(r#""wind": { "type": "start_timer", "timer": "beat", "seconds": 0.5, "repeat": true }
                   "beat": { "type": "on_timer", "timer": "beat", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" } }"#, "30\n60\n90").played(r#"{ "steps": 90 }"#)),
        Node::action("stop_timer", "Stops a timer, if it is running.", Intrinsic::StopTimer)
            .input(timer())
            .input(Port::target("The object that has the timer."))
        .example(Example::flow(r#""wind": { "type": "start_timer", "timer": "beat", "seconds": 0.5, "repeat": true }
                   "beat": { "type": "on_timer", "timer": "beat", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" }, "next": "enough" }
                   "enough": { "type": "stop_timer", "timer": "beat" }"#, "30").played(r#"{ "steps": 90 }"#)),
        Node::action(
            "start_cooldown",
            "Makes a cooldown not ready for a while.",
            Native(start_cooldown),
        )
        .input(key())
        .input(Port::data("seconds", Type::Number, "How long; 0 makes it ready at once."))
        .input(Port::target("The object that has the cooldown."))
        .example(Example::flow(r#""rest": { "type": "start_cooldown", "key": "fire", "seconds": 0.5, "next": "watch" }
                   "watch": { "type": "wait_until", "condition": { "expr": "cooldown_ready('fire')" }, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "step()" } }"#, "30").played(r#"{ "steps": 60 }"#)),
        Node::data(
            "cooldown_ready",
            "Whether a cooldown has run out, or was never started.",
            Type::Boolean,
            Native(cooldown_ready),
        )
        .input(key())
        .input(Port::target("The object that has the cooldown."))
        .gives("cooldown_ready('fire')", "true"),
    ]
}

fn start_cooldown(call: &mut Call) -> Outcome<Value> {
    let (key, steps) = (call.text(0)?, steps_in(call.number(1)));
    if let Some(owner) = call.living(2) {
        call.world.start_cooldown(owner, key, steps)?;
    }
    Ok(Value::None)
}

fn cooldown_ready(call: &mut Call) -> Outcome<Value> {
    let key = call.text(0)?;
    Ok(call.living(1).is_none_or(|owner| call.world.is_cooldown_ready(owner, key)).into())
}
