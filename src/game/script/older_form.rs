//! The recordings of the first release, in which `steps` has a checksum of the whole world after each step:
//! `5be0cd19 1f83d9ab*9`. They are checked as they always were, until a [`Renewal`](super::renewal::Renewal) carries them over.

use super::drift;
use crate::base::words::count;
use crate::base::{Diagnostic, Diagnostics, Span};
use crate::content::format::CommandEntry;
use crate::world::World;

#[derive(Debug)]
pub struct OlderForm {
    /// Each checksum, after how many of the steps it last holds.
    runs: Box<[(u64, u32)]>,
    written: Span,
    pub note: Option<Box<str>>,
}

impl OlderForm {
    pub fn read(entry: &CommandEntry, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (steps, written, mut so_far) = (entry.steps?, entry.checksums.as_ref()?, 0_u64);
        let run = |word: &str| {
            let (checksum, steps) = word.split_once('*').unwrap_or((word, "1"));
            so_far = so_far.saturating_add(steps.parse().ok()?);
            Some((so_far, u32::from_str_radix(checksum, 16).ok()?))
        };
        let runs: Option<_> = written.split_whitespace().map(run).collect();
        let Some(runs) = runs.filter(|_| so_far == steps) else {
            let steps = count(steps as usize, "step");
            diagnostics
                .error(
                    written.span,
                    format!("these checksums are damaged, or are not for exactly {steps}"),
                )
                .help("to change a recording's steps, remove their `checksums`");
            return None;
        };
        Some(Self { runs, written: written.span, note: entry.note.as_deref().map(Box::from) })
    }

    pub fn steps(&self) -> u64 {
        self.runs.last().map_or(0, |(steps, _)| *steps)
    }

    /// Checks the world after so many of its steps.
    pub fn check(&self, steps: u64, world: &World) -> Result<(), Diagnostic> {
        let (_, checksum) = self.runs[self.runs.partition_point(|(last, _)| *last < steps)];
        if checksum == world.checksum() {
            return Ok(());
        }
        let mut diagnostic = drift::at_step(world.step, self.written, &[]);
        diagnostic.note(
            "this recording is in an older form, which also checks looks and cannot tell what differs",
        );
        Err(drift::with_advice(diagnostic, world.step))
    }
}
