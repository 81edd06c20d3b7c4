//! Turns real time into steps, 60 a second at any frame rate.

use std::time::{Duration, Instant};

use crate::base::STEPS_PER_SECOND;

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// Time that the game is further behind than this is given up, so that a stall causes no rush.
const MOST_BEHIND: Duration = Duration::from_millis(500);
/// The longest that one frame may spend on steps. Slow steps then slow the game, not the window.
const MOST_STEPPING: Duration = Duration::from_millis(100);

pub struct Clock {
    next_step: Instant,
    frame_start: Instant,
}

impl Clock {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { next_step: now, frame_start: now }
    }

    /// Starts a frame. Nothing changes between steps, so there is no use in drawing sooner.
    pub fn wait_for_step(&mut self) {
        std::thread::sleep(self.next_step.saturating_duration_since(Instant::now()));
        self.start_frame(Instant::now());
    }

    fn start_frame(&mut self, now: Instant) {
        self.frame_start = now;
        if now.saturating_duration_since(self.next_step) > MOST_BEHIND {
            self.next_step = now;
        }
    }

    /// Whether another step belongs in this frame.
    pub fn take_step(&mut self) -> bool {
        self.take_step_at(Instant::now())
    }

    fn take_step_at(&mut self, now: Instant) -> bool {
        if now - self.frame_start > MOST_STEPPING {
            self.next_step = now;
            return false;
        }
        let is_due = self.next_step <= self.frame_start;
        if is_due {
            self.next_step += STEP;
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
    fn slow_steps_do_not_pile_up() {
        let frames = steps_by_frame(Duration::from_millis(5), Duration::from_millis(40));
        assert_eq!(frames.iter().max(), Some(&3));
    }
}
