//! Merges comments, which are known by their words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::print::Piece;
use super::syntax::{Comment, Entry, Group, Tail};
use super::{Side, Versions, diff3};

type Comments<'c, 'a> = &'c [Comment<'a>];

fn words<'a>(comments: Comments<'_, 'a>) -> Vec<&'a str> {
    comments.iter().map(|comment| comment.text).collect()
}

/// The side that has every change. A change of white space gives way to one of words.
pub fn newest(versions: Versions<Comments>) -> Option<Side> {
    versions.newest().or_else(|| versions.map(words).newest())
}

pub fn newest_tail(tails: Versions<&Tail>) -> Option<Side> {
    tails.newest().or_else(|| newest(tails.map(|tail| &tail.comments[..])))
}

/// The white space before an entry. It goes with the comments above the entry, if those have changed.
pub fn newest_space<'a>(entries: Versions<&Entry<'a>>) -> &'a str {
    let has_comments = entries.map(|entry| !entry.above.is_empty());
    match has_comments.newest().filter(|_| has_comments.ours != has_comments.theirs) {
        Some(side) => entries[side].space,
        None => entries.map(|entry| entry.space).preferred(),
    }
}

/// Merges the comments above an entry as lines. An `Err` is the two sides of a conflict.
pub fn merged<'c, 'a>(
    versions: Versions<Comments<'c, 'a>>,
) -> Vec<Result<Comments<'c, 'a>, [Comments<'c, 'a>; 2]>> {
    if let Some(side) = newest(versions) {
        return vec![Ok(versions[side])];
    }
    let mut parts = Vec::new();
    for chunk in diff3::chunks(versions.map(words).as_ref().map(Vec::as_slice)) {
        let chunk = diff3::slices(versions, &chunk);
        match newest(chunk) {
            Some(side) => parts.push(Ok(chunk[side])),
            None if chunk.base.is_none_or(<[_]>::is_empty) => {
                parts.extend([Ok(chunk.ours), Ok(chunk.theirs)]);
            }
            None => parts.push(Err([chunk.ours, chunk.theirs])),
        }
    }
    parts
}

/// When both sides add an entry straight under a comment, each entry brings that comment with it.
/// This drops the second copy.
pub fn drop_copies(groups: Versions<&Group>, pieces: &mut Vec<Piece>) {
    fn counts<'a>(comments: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
        let mut counts = FxHashMap::default();
        comments.for_each(|text| *counts.entry(text).or_default() += 1);
        counts
    }
    let written = groups.map(|group| counts(group.comments().map(|comment| comment.text)));
    let wanted = |text: &str| {
        let count = written.as_ref().map(|counts| counts.get(text).copied().unwrap_or(0));
        let sum = (count.ours + count.theirs).saturating_sub(count.base.unwrap_or(0));
        sum.max(count.ours.min(count.theirs))
    };
    let mut present = counts(pieces.iter().filter_map(|piece| match piece {
        Piece::Comment(comment) => Some(comment.text),
        _ => None,
    }));
    // The comments of the last block and of this one.
    let (mut previous, mut block) = (FxHashSet::default(), FxHashSet::default());
    pieces.retain(|piece| {
        let Piece::Comment(Comment { text, .. }) = *piece else {
            if !block.is_empty() {
                previous = std::mem::take(&mut block);
            }
            return true;
        };
        let count = present.entry(text).or_default();
        let is_copy = previous.contains(text) && *count > wanted(text);
        *count -= usize::from(is_copy);
        block.insert(text);
        !is_copy
    });
}
