//! Waits, timers and cooldowns, each counted down in every step.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::Evaluator;
use super::flows::Exit;
use super::reading::Failure;
use super::world::Countdown;

pub type Flow = Pin<Box<dyn Future<Output = Result<(), Exit>>>>;

#[derive(Clone, PartialEq)]
pub enum What {
    /// Of a trigger, by its graph and its id.
    Flow(usize, String),
    Timer(String),
}

pub struct Sleeper {
    pub owner: usize,
    pub what: What,
    turn: u64,
    countdown: Countdown,
    period: Option<f64>,
    flow: Option<Flow>,
}

impl Evaluator {
    pub fn countdown(&self, seconds: f64, least: f64) -> Countdown {
        Countdown {
            left: (seconds * 60.0 - 1e-6).ceil().max(least),
            started_in: self.world.borrow().step,
        }
    }

    pub fn new_turn(&self) -> u64 {
        self.turns.replace(self.turns.get() + 1)
    }

    pub async fn sleep(&self, countdown: Countdown, turn: u64) {
        self.asked_wait.set(Some((countdown, turn)));
        let mut has_slept = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_slept, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Runs a flow until it ends or waits.
    pub fn resume(&self, owner: usize, what: What, mut flow: Flow) {
        match flow.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Err(Exit::Failure(Failure(graph, node)))) => {
                *self.sight.borrow_mut().errors.entry((graph, node)).or_default() += 1;
            }
            Poll::Ready(_) => {}
            Poll::Pending if self.world.borrow().objects[owner].destroyed_in.is_some() => {
                self.note("wait of a destroyed object")
            }
            Poll::Pending => {
                let (countdown, turn) = self.asked_wait.take().unwrap();
                self.sleepers.borrow_mut().push(Sleeper {
                    owner,
                    what,
                    turn,
                    countdown,
                    period: None,
                    flow: Some(flow),
                });
            }
        }
    }

    pub fn start_timer(&self, owner: usize, name: &str, countdown: Countdown, repeats: bool) {
        let (what, period) = (What::Timer(name.into()), repeats.then_some(countdown.left));
        self.drop_sleepers(owner, &what);
        self.sleepers.borrow_mut().push(Sleeper {
            owner,
            what,
            turn: self.new_turn(),
            countdown,
            period,
            flow: None,
        });
    }

    pub fn has_sleepers(&self, owner: usize, what: &What) -> bool {
        self.sleepers.borrow().iter().any(|sleeper| sleeper.owner == owner && sleeper.what == *what)
    }

    pub fn drop_sleepers(&self, owner: usize, what: &What) {
        if self.has_sleepers(owner, what) {
            self.note(if let What::Flow(..) = what {
                "waiting flow dropped"
            } else {
                "running timer dropped"
            });
        }
        self.sleepers
            .borrow_mut()
            .retain(|sleeper| sleeper.owner != owner || sleeper.what != *what);
    }

    pub fn count_down_cooldowns(&self, steps: f64) {
        let world = &mut *self.world.borrow_mut();
        let in_play = world.objects.iter_mut().filter(|object| object.is_in_play);
        let cooldowns = in_play.flat_map(|object| object.cooldowns.values_mut());
        cooldowns.filter(|it| it.started_in < world.step).for_each(|it| it.left -= steps);
    }

    pub fn count_down_sleepers(&self) {
        let (world, mut sleepers) = (self.world.borrow(), self.sleepers.borrow_mut());
        let in_play = sleepers.iter_mut().filter(|it| world.objects[it.owner].is_in_play);
        in_play
            .filter(|it| it.countdown.started_in < world.step)
            .for_each(|it| it.countdown.left -= 1.0);
    }

    pub fn wake(self: &Rc<Self>) {
        loop {
            let mut sleepers = self.sleepers.borrow_mut();
            let due = (0..sleepers.len()).filter(|&at| sleepers[at].countdown.left <= 0.0);
            let Some(first) = due.min_by_key(|&at| sleepers[at].turn) else { return };
            let Sleeper { owner, what, turn, mut countdown, period, flow } = sleepers.remove(first);
            if let Some(period) = period {
                countdown.left = period;
                sleepers.push(Sleeper {
                    owner,
                    what: what.clone(),
                    turn,
                    countdown,
                    period: Some(period),
                    flow: None,
                });
                self.note("repeating timer");
            }
            drop(sleepers);
            match &what {
                What::Timer(name) => self.fire(
                    &[owner],
                    "on_timer",
                    &|trigger| trigger["timer"] == **name,
                    &BTreeMap::new(),
                ),
                What::Flow(..) => self.resume(owner, what, flow.unwrap()),
            }
        }
    }
}
