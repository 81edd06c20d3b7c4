//! Lines up three versions of a sequence, as `diff3` does.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Versions;

/// Myers' diff takes quadratic time on shuffled sequences. Past this it finds fewer matches, which
/// can only make a conflict larger.
const LONGEST_DIFF: Duration = Duration::from_secs(2);

/// Cuts the versions into chunks. Each is the same in all three, or holds no item that is.
pub fn chunks<T: Ord + Hash>(items: Versions<&[T]>) -> Vec<Versions<Range<usize>>> {
    let base = items.base.unwrap_or_default();
    let [in_ours, in_theirs] = [items.ours, items.theirs].map(|side| matches(base, side));
    let stable = (0..base.len()).filter_map(|at| Some([at, in_ours[at]?, in_theirs[at]?]));

    let mut cuts = vec![[0; 3]];
    for start in stable {
        // An item that follows straight on from the last stable one extends its chunk.
        match cuts.len() > 1 && cuts.last() == Some(&start) {
            true => _ = cuts.pop(),
            false => cuts.push(start),
        }
        cuts.push(start.map(|at| at + 1));
    }
    cuts.push([base.len(), items.ours.len(), items.theirs.len()]);
    cuts.dedup();
    let chunk = |cuts: &[[usize; 3]]| {
        let [base, ours, theirs] = [0, 1, 2].map(|version| cuts[0][version]..cuts[1][version]);
        Versions { base: Some(base), ours, theirs }
    };
    cuts.windows(2).map(chunk).collect()
}

/// The part of each version that a chunk covers.
pub fn slices<'a, T>(
    items: Versions<&'a [T]>,
    chunk: &Versions<Range<usize>>,
) -> Versions<&'a [T]> {
    Versions {
        base: chunk.base.clone().map(|range| &items.base.unwrap_or_default()[range]),
        ours: &items.ours[chunk.ours.clone()],
        theirs: &items.theirs[chunk.theirs.clone()],
    }
}

/// For each item of `old`, its place in `new`.
fn matches<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    // Leaving out what cannot match makes the diff of a rewritten file quick.
    fn shared<'a, T: Eq + Hash>(own: &'a [T], other: &[T]) -> (Vec<usize>, Vec<&'a T>) {
        let other = FxHashSet::from_iter(other);
        own.iter().enumerate().filter(|(_, item)| other.contains(item)).unzip()
    }
    let [(old_places, old_items), (new_places, new_items)] = [shared(old, new), shared(new, old)];
    let deadline = Some(Instant::now() + LONGEST_DIFF);
    let mut matches = vec![None; old.len()];
    for step in capture_diff_slices_deadline(Algorithm::Myers, &old_items, &new_items, deadline) {
        if let (DiffTag::Equal, from, to) = step.as_tag_tuple() {
            from.zip(to).for_each(|(from, to)| matches[old_places[from]] = Some(new_places[to]));
        }
    }
    matches
}
