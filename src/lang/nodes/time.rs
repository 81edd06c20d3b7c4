//! Steps, waits, timers and cooldowns.

use super::examples::{SCORE, doing, hearing};
use crate::base::arithmetic::steps_in;
use crate::base::{ObjectId, Text, Value};
use crate::lang::registry::{Intrinsic, Needs, Request, Signal, Target, Timer, nodes};
use crate::world::Cooldowns;
use crate::world::World;

nodes! {
    /// Fires in each step from step 1, 60 times a second, after player input and timers.
    trigger on_step(
        /// It fires only in the steps whose number is a multiple of this.
        every: f64 = 1.0,
    ) { Signal::Step }
    .with_default("overlap", "skip")
    title "Every {every!} steps", "On each step"
    aliases "tick, update, process, physics process, fixed update, forever, every frame, each \
             frame, game loop, always, delta time"
    example hearing("tick", r#""type": "on_step", "every": 30"#, r#"{ "steps": 60 }"#, "30\n60").logging("step()");

    /// Fires last in each step from step 1, after the world has moved.
    trigger on_end_step() { Signal::EndStep }
    .with_default("overlap", "skip")
    title "After each step"
    aliases "late update, post update, end of frame"
    example Example::graph(
        r#""late": { "type": "on_end_step", "next": "second" }
        "second": { "type": "log", "value": "Second" }
        "tick": { "type": "on_step", "next": "first" }
        "first": { "type": "log", "value": "First" }"#,
        "First\nSecond",
    ).played(r#"{ "steps": 1 }"#);

    /// The number of the step that is running.
    data step(world) -> f64 { world.step as f64 }
    aliases "frame count, time, clock, elapsed, ticks, now"
    example Example::expression("step()", "0");

    /// Delays the whole flow, with its loops and calls.
    control wait(
        /// How long to wait. It is rounded up to whole steps, and is at least one step.
        seconds: f64,
    ) { Intrinsic::Wait }
    title "Wait {seconds} s"
    aliases "delay, sleep, wait for seconds, await, yield, coroutine, pause"
    example doing("pause", r#""type": "wait", "seconds": 0.5"#, "30").logging("step()").played(r#"{ "steps": 60 }"#);

    /// Goes on at once if a condition holds. Otherwise it waits, and tests it again in each later step.
    control wait_until(
        /// The condition to wait for, which is read again at each test.
        condition: bool,
    ) { Intrinsic::WaitUntil }
    title "Wait until {condition}"
    aliases "await, yield"
    example doing("watch", r#""type": "wait_until", "condition": { "expr": "$score >= 10" }"#, "6")
        .logging("step()").declaring(SCORE).played(r#"{ "steps": 5 }, { "set": "$score", "value": 10 }, { "steps": 5 }"#);

    /// Fires when one of this object's timers runs out.
    trigger on_timer(
        /// The name of the timer to listen for.
        timer: Timer,
    ) { Signal::Timer(timer.clone()) }
    title "When timer {timer} ends"
    aliases "timeout, alarm, interval"
    example Example::flow(
        r#""wind": { "type": "start_timer", "timer": "alarm", "seconds": 1 }
        "ring": { "type": "on_timer", "timer": "alarm", "next": "say" }"#,
        "Wake up",
    ).saying("Wake up").played(r#"{ "steps": 60 }"#);

    /// Starts a timer, or restarts one that is running.
    request start_timer(
        /// The timer's name. An object has one timer of each name.
        timer: Timer,
        /// How long until it fires. It takes at least one step.
        seconds: f64,
        /// If true, it goes on firing at that interval.
        repeat: bool = false,
        /// The object that has the timer.
        target: Target,
    ) { target.map(|owner| Request::StartTimer { owner, timer, steps: steps_in(seconds).max(1), repeats: repeat }) }
    .needing(Needs::Object).weighing(76).worded(start_in_words)
    title "Start timer {timer}"
    aliases "set timer, create timer, invoke repeating, countdown, alarm, schedule, interval, \
             retriggerable delay, reset timer"
    example Example::flow(
        r#""wind": { "type": "start_timer", "timer": "beat", "seconds": 0.5, "repeat": true }
        "beat": { "type": "on_timer", "timer": "beat", "next": "say" }"#,
        "30\n60\n90",
    ).logging("step()").played(r#"{ "steps": 90 }"#);

    /// Stops a timer, if it is running.
    request stop_timer(
        /// The name that the timer was started with.
        timer: Timer,
        /// The object that has the timer.
        target: Target,
    ) { target.map(|owner| Request::StopTimer { owner, timer }) }
    .needing(Needs::Object).weighing(20)
    .worded(|world, this, inputs| format!("{}{}", timer_name(inputs), world.printer().show_target("on", &inputs[1], this)))
    title "Stop timer {timer}"
    aliases "clear timer, cancel invoke, cancel"
    example Example::flow(
        r#""wind": { "type": "start_timer", "timer": "beat", "seconds": 0.5, "repeat": true }
        "beat": { "type": "on_timer", "timer": "beat", "next": "say" }
        "say": { "type": "log", "value": { "expr": "step()" }, "next": "enough" }
        "enough": { "type": "stop_timer", "timer": "beat" }"#,
        "30",
    ).played(r#"{ "steps": 90 }"#);

    /// Starts a cooldown, which is then not ready for a while.
    action start_cooldown(
        world,
        /// The cooldown's name. An object has one cooldown of each name.
        key: Text,
        /// How long until it is ready. With 0 it is ready at once.
        seconds: f64,
        /// The object that has the cooldown.
        target: Target,
    ) { target.map_or(Ok(()), |owner| Cooldowns::start(world, owner, key, steps_in(seconds)))? }
    title "Start cooldown {key}"
    aliases "throttle, rate limit, fire rate, debounce"
    example Example::flow(
        r#""rest": { "type": "start_cooldown", "key": "fire", "seconds": 0.5, "next": "watch" }
        "watch": { "type": "wait_until", "condition": { "expr": "cooldown_ready('fire')" }, "next": "say" }"#,
        "30",
    ).logging("step()").played(r#"{ "steps": 60 }"#);

    /// Whether a cooldown has run out, or was never started.
    data cooldown_ready(
        world,
        /// The name that the cooldown was started with.
        key: Text,
        /// The object that has the cooldown.
        target: Target,
    ) -> bool { target.is_none_or(|owner| Cooldowns::is_ready(world, owner, key)) }
    title "Is {key} ready?"
    aliases "throttle, rate limit"
    example Example::expression("cooldown_ready('fire')", "true");
}

fn timer_name(inputs: &[Value]) -> &str {
    inputs[0].as_text().map_or("", |name| name)
}

fn start_in_words(world: &World, this: Option<ObjectId>, inputs: &[Value]) -> String {
    let [_, seconds, repeats, target] = inputs else { return String::new() };
    let when = if *repeats == Value::Boolean(true) { "every" } else { "in" };
    format!(
        "{} {when} {} s{}",
        timer_name(inputs),
        world.show(seconds),
        world.printer().show_target("on", target, this)
    )
}
