//! Steps, waits, timers and cooldowns.

use crate::base::arithmetic::steps_in;
use crate::base::{Outcome, Type, Value};
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Intrinsic, NameOf, Node, Port, Signal};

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
        .with_default("overlap", skip()),
        Node::trigger(
            "on_end_step",
            "Fires last in each step from 1, after the world has moved.",
            [],
            |_| Signal::EndStep,
        )
        .with_default("overlap", skip()),
        Node::data(
            "step",
            "The number of the step that is running.",
            Type::Number,
            Native(|call| Ok((call.world.step as f64).into())),
        ),
        Node::action("wait", "Suspends the whole flow, with its loops and calls.", Intrinsic::Wait)
            .input(Port::data(
                "seconds",
                Type::Number,
                "How long; rounded up to whole steps, and at least one.",
            )),
        Node::action(
            "wait_until",
            "Goes on at once if a condition holds, and else tests it in each later step.",
            Intrinsic::WaitUntil,
        )
        .input(Port::data("condition", Type::Boolean, "Read afresh at each test.")),
        Node::trigger(
            "on_timer",
            "Fires when one of this object's timers rings.",
            [timer()],
            |given| Signal::Timer(given.text("timer")),
        ),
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
        .input(Port::target("The object that has the timer.")),
        Node::action("stop_timer", "Stops a timer, if it is running.", Intrinsic::StopTimer)
            .input(timer())
            .input(Port::target("The object that has the timer.")),
        Node::action(
            "start_cooldown",
            "Makes a cooldown not ready for a while.",
            Native(start_cooldown),
        )
        .input(key())
        .input(Port::data("seconds", Type::Number, "How long; 0 makes it ready at once."))
        .input(Port::target("The object that has the cooldown.")),
        Node::data(
            "cooldown_ready",
            "Whether a cooldown has run out, or was never started.",
            Type::Boolean,
            Native(cooldown_ready),
        )
        .input(key())
        .input(Port::target("The object that has the cooldown.")),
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
