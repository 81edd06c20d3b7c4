//! Counts the notches of a wheel. A touchpad sends dozens of small movements for what a wheel sends in one.

use std::time::Duration;

/// The size of a notch in miniquad's events: pixels on the web, and each system's own unit elsewhere.
const NOTCH: f32 = match () {
    _ if cfg!(target_arch = "wasm32") => 50.0,
    _ if cfg!(windows) => 120.0,
    _ if cfg!(target_os = "macos") => 10.0,
    _ => 1.0,
};
/// A movement after this long a rest is a notch however small, as a wheel's is when it turns slowly.
const REST: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Default)]
pub struct Wheel {
    uncounted: [f32; 2],
    last_moved: Option<Duration>,
}

impl Wheel {
    /// Takes a movement in miniquad's units.
    pub fn turn(&mut self, [x, y]: [f32; 2], now: Duration) -> Option<[f64; 2]> {
        // miniquad's movements are to the left and upward, but on Windows to the right.
        self.turn_by([if cfg!(windows) { x } else { -x } / NOTCH, -y / NOTCH], now)
    }

    /// Gives the whole notches to the right and downward, at most one each way, if there are any.
    pub fn turn_by(&mut self, moved: [f32; 2], now: Duration) -> Option<[f64; 2]> {
        let last_moved = self.last_moved.replace(now);
        if last_moved.is_none_or(|last| now.saturating_sub(last) > REST) {
            self.uncounted = moved.map(sign);
        }
        let notches = [0, 1].map(|axis| {
            let sum = self.uncounted[axis] + moved[axis];
            let notch = if sum.abs() >= 1.0 { sign(sum) } else { 0.0 };
            self.uncounted[axis] = if notch == 0.0 { sum } else { 0.0 };
            f64::from(notch)
        });
        Some(notches).filter(|notches| *notches != [0.0; 2])
    }
}

fn sign(along: f32) -> f32 {
    f32::from(i8::from(along > 0.0) - i8::from(along < 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_movements_add_up_but_the_first_counts_at_once() {
        let mut wheel = Wheel::default();
        let turns = [(0, 0.1), (9, 0.4), (18, 0.4), (27, 0.4), (36, 3.0), (45, -1.0), (900, -0.1)];
        let notches = turns.map(|(time, size)| {
            wheel
                .turn([0.0, -size * NOTCH], Duration::from_millis(time))
                .map_or(0.0, |[_, down]| down)
        });
        assert_eq!(notches, [1.0, 0.0, 0.0, 1.0, 1.0, -1.0, -1.0]);
    }
}
