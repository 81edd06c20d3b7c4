//! Turns real time into steps, 60 a second at any frame rate.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::base::STEPS_PER_SECOND;

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// Time that the game is further behind than this is given up, so that a stall causes no rush.
const MOST_BEHIND: Duration = Duration::from_millis(500);
/// The longest that one frame may spend on steps. Slow steps then slow the game, not the window.
const MOST_STEPPING: Duration = Duration::from_millis(100);
/// A browser's frames come a little early or late. With this much leeway, 60 of them a second still get one step each.
const LEEWAY: Duration = Duration::from_millis(4);

pub struct Clock {
    next_step: Duration,
    frame_start: Duration,
    has_stepped: bool,
}

/// The time since some moment before the window opened. It never goes back.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    if cfg!(target_arch = "wasm32") {
        // There is no `Instant` here, and our page gives miniquad a steady clock.
        Duration::from_secs_f64(macroquad::miniquad::date::now())
    } else {
        START.elapsed()
    }
}

impl Clock {
    pub fn new() -> Self {
        let now = now();
        Self { next_step: now, frame_start: now, has_stepped: false }
    }

    /// Starts a frame. Nothing changes between steps, so there is no use in drawing sooner; but a
    /// browser chooses when frames come, and cannot sleep.
    pub fn wait_for_step(&mut self) {
        if !cfg!(target_arch = "wasm32") {
            std::thread::sleep(self.next_step.saturating_sub(now()));
        }
        self.start_frame(now());
    }

    fn start_frame(&mut self, now: Duration) {
        (self.frame_start, self.has_stepped) = (now, false);
        if now.saturating_sub(self.next_step) > MOST_BEHIND {
            self.next_step = now;
        }
    }

    /// Whether another step belongs in this frame.
    pub fn take_step(&mut self) -> bool {
        self.take_step_at(now())
    }

    fn take_step_at(&mut self, now: Duration) -> bool {
        if self.has_stepped && now.saturating_sub(self.frame_start) > MOST_STEPPING {
            self.next_step = now;
            return false;
        }
        let is_due = match self.has_stepped {
            false => self.next_step <= self.frame_start + LEEWAY,
            true => self.next_step + LEEWAY <= self.frame_start,
        };
        if is_due {
            (self.next_step, self.has_stepped) = (self.next_step + STEP, true);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps of each frame in ten seconds of made-up time.
    fn steps_by_frame(drawing: Duration, stepping: Duration) -> Vec<u32> {
        let mut clock = Clock::new();
        let (start, mut frames) = (clock.frame_start, Vec::new());
        let mut now = start;
        while now - start < Duration::from_secs(10) {
            now = now.max(clock.next_step);
            clock.start_frame(now);
            let mut steps = 0;
            while clock.take_step_at(now) {
                (steps, now) = (steps + 1, now + stepping);
            }
            frames.push(steps);
            now += drawing;
        }
        frames
    }

    #[test]
    fn there_are_sixty_steps_a_second_at_any_frame_rate() {
        for frame_ms in [1, 7, 16, 17, 33, 100, 250] {
            let steps: u32 =
                steps_by_frame(Duration::from_millis(frame_ms), Duration::ZERO).iter().sum();
            assert!((585..=602).contains(&steps), "{steps} steps at {frame_ms} ms a frame");
        }
    }

    #[test]
    fn frames_that_come_a_little_early_or_late_have_one_step_each() {
        for phase in 0..17 {
            let mut clock = Clock::new();
            let start = clock.frame_start + Duration::from_millis(phase);
            let steps = (0..100).map(|frame| {
                let now = start + STEP * frame + Duration::from_millis((frame * 7 % 3).into());
                clock.start_frame(now);
                std::iter::from_fn(|| clock.take_step_at(now).then_some(())).count()
            });
            assert_eq!(Vec::from_iter(steps)[5..], [1; 95], "{phase} ms out of phase");
        }
    }

    #[test]
    fn slow_steps_do_not_pile_up() {
        let frames = steps_by_frame(Duration::from_millis(5), Duration::from_millis(40));
        assert_eq!(frames.iter().max(), Some(&3));
    }
}
