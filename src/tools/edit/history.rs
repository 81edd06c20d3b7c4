//! What can be undone and redone, as whole versions of files.

use std::collections::VecDeque;

use super::draft::Version;

const MAX_STEPS: usize = 10_000;
/// Past this the oldest steps are forgotten, but never the newest.
const MAX_BYTES: usize = 64 << 20;

/// Where a version of a file comes from.
#[derive(Clone, Copy, Default)]
pub struct Lineage {
    /// The last revision of the disk that it takes in.
    pub revision: u64,
    /// Whether it was made or chosen in this workspace, and not merely read.
    pub is_own: bool,
}

pub struct Swap {
    pub path: String,
    pub version: Version,
    pub lineage: Lineage,
}

/// The versions that take the place of the present ones, which then make the step back. So no
/// version is dropped on the way, whatever has been reloaded in between. The file that was chiefly
/// changed comes first.
pub type Step = Vec<Swap>;

#[derive(Default)]
pub struct History {
    pub undo: VecDeque<Step>,
    pub redo: Vec<Step>,
}

impl History {
    /// Adds a step to undo, and leaves those to redo as they are.
    pub fn add(&mut self, step: Step) {
        if step.is_empty() {
            return;
        }
        self.undo.push_back(step);
        let size = |step: &Step| step.iter().flat_map(|it| &it.version).map(|it| it.len()).sum();
        let mut bytes: usize = self.undo.iter().map::<usize, _>(size).sum();
        while self.undo.len() > MAX_STEPS || (bytes > MAX_BYTES && self.undo.len() > 1) {
            bytes -= self.undo.pop_front().as_ref().map_or(0, size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_when_there_are_too_many_bytes() {
        let (version, lineage) = (Some(vec![0; MAX_BYTES / 4].into()), Lineage::default());
        let mut history = History::default();
        for _ in 0..9 {
            history.add(vec![Swap { path: "a".into(), version: version.clone(), lineage }]);
        }
        assert_eq!(history.undo.len(), 4);
    }
}
