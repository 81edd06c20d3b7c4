//! What can be undone and redone, as whole versions of files.

use std::collections::VecDeque;

use super::file::Version;

const MAX_STEPS: usize = 10_000;
/// Past this the oldest steps are forgotten, but never the newest.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Swap {
    pub path: String,
    pub before: Version,
    pub after: Version,
}

#[derive(Clone)]
pub struct Step {
    /// The file that was chiefly changed comes first.
    pub swaps: Vec<Swap>,
    /// Whether it took in what another program wrote.
    pub is_reload: bool,
}

impl Step {
    fn bytes(&self) -> usize {
        let versions = self.swaps.iter().flat_map(|swap| [&swap.before, &swap.after]);
        versions.flatten().map(|bytes| bytes.len()).sum()
    }
}

#[derive(Default)]
pub struct History {
    steps: VecDeque<Step>,
    /// How many of the steps are done. The rest have been undone.
    done: usize,
    bytes: usize,
}

impl History {
    pub fn push(&mut self, step: Step) {
        self.bytes -= self.steps.drain(self.done..).map(|step| step.bytes()).sum::<usize>();
        self.bytes += step.bytes();
        self.steps.push_back(step);
        while self.steps.len() > MAX_STEPS || (self.bytes > MAX_BYTES && self.steps.len() > 1) {
            self.bytes -= self.steps.pop_front().map_or(0, |step| step.bytes());
        }
        self.done = self.steps.len();
    }

    pub fn undo(&mut self) -> Option<Step> {
        self.done = self.done.checked_sub(1)?;
        self.steps.get(self.done).cloned()
    }

    pub fn redo(&mut self) -> Option<Step> {
        let step = self.steps.get(self.done)?.clone();
        self.done += 1;
        Some(step)
    }

    pub fn can_undo(&self) -> bool {
        self.done > 0
    }

    pub fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_when_there_are_too_many_bytes() {
        let after = Some(vec![0; MAX_BYTES / 4].into());
        let swaps = vec![Swap { path: "a".into(), before: None, after }];
        let mut history = History::default();
        (0..9).for_each(|_| history.push(Step { swaps: swaps.clone(), is_reload: false }));
        assert_eq!(std::iter::from_fn(|| history.undo()).count(), 4);
    }
}
