//! Tweens: variables on their way to a value.

use std::collections::BTreeMap;

use super::{Property, Variable};
use crate::base::{FieldId, ObjectId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Easing {
    Linear,
    In,
    Out,
    InOut,
    Back,
    Bounce,
}

impl Easing {
    pub const ALL: [Easing; 6] =
        [Self::Linear, Self::In, Self::Out, Self::InOut, Self::Back, Self::Bounce];
    pub const NAMES: [&str; 6] = ["linear", "in", "out", "in_out", "back", "bounce"];

    /// How far along the way a tween is when the share `time` of its steps has passed.
    pub fn progress(self, time: f64) -> f64 {
        let cube = |x: f64| x * x * x;
        let left = 1.0 - time;
        match self {
            Self::Linear => time,
            Self::In => cube(time),
            Self::Out => 1.0 - cube(left),
            Self::InOut if time < 0.5 => 4.0 * cube(time),
            Self::InOut => 1.0 - 4.0 * cube(left),
            Self::Back => 1.0 - 2.7 * cube(left) + 1.7 * left * left,
            Self::Bounce => {
                // A dropped ball whose every hop lasts half as long as the one before.
                let clock = time * 2.75;
                let hops = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
                let (peak, reach) =
                    hops.into_iter().find(|hop| clock < hop.0 + hop.1).unwrap_or(hops[3]);
                1.0 - reach * reach + (clock - peak) * (clock - peak)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tween {
    /// Two numbers or two colours.
    pub from: Value,
    pub to: Value,
    pub easing: Easing,
    pub steps: u64,
    pub steps_done: u64,
    /// For a game variable: whether the object that started it is. Any other goes by its owner's clock.
    pub is_pausable: bool,
}

impl Tween {
    pub const BYTES: u64 = 128;

    pub fn current(&self) -> Value {
        let progress = self.easing.progress(self.steps_done as f64 / self.steps as f64);
        match (&self.from, &self.to) {
            (Value::Color(from), Value::Color(to)) => Value::Color(from.mix(*to, progress)),
            (&Value::Number(from), &Value::Number(to)) if !self.has_ended() => {
                Value::Number(from + (to - from) * progress)
            }
            _ => self.to.clone(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.steps_done >= self.steps
    }
}

/// The running tweens, by variable and axis. A vector has one for each axis, so that either can be
/// replaced alone.
#[derive(Clone, Debug, Default)]
pub struct Tweens(pub BTreeMap<(Variable, Option<usize>), Tween>);

impl Tweens {
    /// Ends the tweens of an object's variables where they are.
    pub fn stop(&mut self, owner: ObjectId) {
        if self.0.is_empty() {
            return;
        }
        let (first, last) = (Property::ALL[0], Property::ALL[Property::ALL.len() - 1]);
        for (first, last) in [
            (Variable::Field(owner, FieldId(0)), Variable::Field(owner, FieldId(u32::MAX))),
            (Variable::Transform(owner, first), Variable::Transform(owner, last)),
        ] {
            self.0.extract_if((first, None)..=(last, Some(1)), |_, _| true).for_each(drop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_easing_goes_from_0_to_1_without_a_jump() {
        for easing in Easing::ALL {
            let way: Vec<f64> =
                (0..=1000).map(|at| easing.progress(f64::from(at) / 1000.0)).collect();
            assert!(way[0].abs() < 1e-12 && (way[1000] - 1.0).abs() < 1e-12, "{easing:?}");
            assert!(way.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01), "{easing:?}");
        }
    }
}
