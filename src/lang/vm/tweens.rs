//! Starts a tween.

use super::Machine;
use crate::base::arithmetic::steps_in;
use crate::base::{Limits, Outcome, Value, fail};
use crate::lang::frame::{Source, Step, Target};
use crate::world::{Easing, Tween, Watched};

impl Machine {
    pub(super) fn tween(
        &mut self,
        target: &Target,
        to: &Source,
        seconds: &Source,
        easing: Easing,
    ) -> Outcome {
        let target = self.inspect().reader().resolve(target)?;
        self.recount_if_due()?;
        let Some(variable) = self.inspect().reader().variable(&target)? else { return Ok(()) };
        let (to, seconds) = (self.frame().take(to), self.frame().take(seconds).to_scalar());
        let axis = if let [Step::Axis(axis)] = target.place.steps[..] { Some(axis) } else { None };
        let inputs = |_: &Machine| vec![("to", to.clone()), ("seconds", seconds.into())];
        self.watch(|it, machine| it.at_write(machine, Some(Watched::Variable(variable)), inputs));
        self.observe(|it| it.trace_tween(variable, axis, &to, seconds));
        let world = &mut self.state.world;
        let starter = self.stack.cursor.this.and_then(|this| world.objects.get(this));
        let is_pausable = starter.is_none_or(|starter| starter.transform.is_pausable());
        let pairs = match (world.read(variable)?, axis, to) {
            (Value::Vector(from), None, Value::Vector(to)) => {
                [0, 1].map(|axis| Some((Some(axis), from[axis].into(), to[axis].into())))
            }
            (Value::Vector(from), Some(axis), to @ Value::Number(_)) => {
                [Some((Some(axis), from[axis].into(), to)), None]
            }
            (from @ Value::Number(_), None, to @ Value::Number(_))
            | (from @ Value::Color(_), None, to @ Value::Color(_)) => {
                [Some((None, from, to)), None]
            }
            (from, _, to) => {
                return fail!("a tween cannot go from {} to {}", from.described(), to.described());
            }
        };
        for (axis, from, to) in pairs.into_iter().flatten() {
            let tween =
                Tween { from, to, easing, steps: steps_in(seconds), steps_done: 0, is_pausable };
            world.tweens.0.remove(&(variable, axis));
            let most = world.budget.limits.waits;
            if tween.has_ended() {
                world.set_tweened(variable, axis, tween.to)?;
            } else if world.tweens.0.len() as u64 >= most {
                return Err(Limits::passed("waits", "a game has at most", most, "tweens running"));
            } else if variable.owner().is_none_or(|owner| world.objects.exists(owner)) {
                world.budget.allocate(Tween::BYTES)?;
                world.tweens.0.insert((variable, axis), tween);
            }
        }
        Ok(())
    }
}
