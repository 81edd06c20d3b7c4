//! Merges values, entry by entry.

use rustc_hash::FxHashSet;

use super::matching::{self, Match};
use super::print::{self, Output, Piece};
use super::rules::{self, ITEM, Wires};
use super::syntax::{Comment, Entry, Group, Spacing, Value, comments_in};
use super::{Side, Versions, comments};
use crate::base::words::quoted;

pub struct Merger<'a> {
    favoured: Option<Side>,
    wires: Wires,
    /// The keys that lead to what is being merged.
    path: Vec<&'a str>,
    /// How many conflicts have been marked.
    marked: usize,
    pub moved_by_both: Vec<String>,
}

impl<'a> Merger<'a> {
    pub fn new(favoured: Option<Side>, wires: Wires) -> Self {
        Self { favoured, wires, path: Vec::new(), marked: 0, moved_by_both: Vec::new() }
    }

    pub fn file(&mut self, roots: Versions<Value<'a>>) -> print::Group<'a> {
        let (files, mut pieces) = (roots.map(Value::file), Vec::new());
        self.both(files.as_ref().map(|file| &file.entries[0]), &mut pieces);
        let spacing = files.as_ref().map(|file| file.spacing).preferred();
        self.close(["", ""], &files, spacing, pieces)
    }

    /// Gives nothing if the values conflict as wholes.
    fn value(&mut self, values: Versions<Value<'a>>) -> Option<Output<'a>> {
        let written = values.map(Value::written);
        if let Some(side) = written.newest() {
            return Some(Output::Written(written[side]));
        }
        if let Some(group) = self.group(values) {
            return Some(Output::Group(Box::new(group)));
        }
        let said = values.map(|it| (it.meaning(), Vec::from_iter(comments_in(it.written()))));
        Some(Output::Written(written[said.newest()?]))
    }

    fn group(&mut self, mut values: Versions<Value<'a>>) -> Option<print::Group<'a>> {
        let brackets = values.ours.brackets().filter(|it| values.theirs.brackets() == Some(*it))?;
        let is_replaced = values.base.take_if(|base| base.brackets() != Some(brackets)).is_some();
        let is_changed_by_both = || values.map(Value::meaning).newest().is_none();
        let is_whole = is_replaced
            || values.iter().any(|value| rules::is_indivisible(*value))
            || (values.base.is_none() && !rules::can_be_joined(&self.path, values.ours));
        if is_whole && is_changed_by_both() {
            return None;
        }

        let mut groups = values.map(Value::group);
        let spacing = shared_spacing(&mut groups);
        let entries = groups.as_ref().map(|group| &group.entries[..]);
        let matches = if !values.ours.item.is_array() {
            matching::by_key(entries)
        } else if rules::is_list(&self.path) {
            matching::by_identity(entries)?
        } else if rules::is_numbers(values.ours) || is_changed_by_both() {
            matching::by_place(entries)
        } else {
            // Only comments are left to merge, and those follow their items.
            matching::by_identity(entries)?
        };
        let mut pieces = Vec::new();
        matches.into_iter().for_each(|found| self.entry(found, &mut pieces));
        Some(self.close(brackets, &groups, spacing, pieces))
    }

    /// Adds the comments at the two ends of a group to its merged entries.
    fn close(
        &mut self,
        brackets: [&'static str; 2],
        groups: &Versions<Group<'a>>,
        mut spacing: Spacing<'a>,
        mut pieces: Vec<Piece<'a>>,
    ) -> print::Group<'a> {
        let groups = groups.as_ref();
        self.comments(groups.map(|group| &group.closing[..]), &mut pieces);
        let opening = self.line_end(groups.map(|group| &group.opening[..]), &mut pieces);
        comments::drop_copies(groups, &mut pieces);
        print::join_if_uncertain(&mut pieces);
        match pieces.first_mut() {
            Some(Piece::Entry { space, .. } | Piece::Comment(Comment { space, .. })) => {
                let has_lines = space.contains('\n') && spacing.first.contains('\n');
                let is_filled =
                    !groups.ours.entries.is_empty() || !groups.theirs.entries.is_empty();
                *space = if has_lines || !is_filled { space } else { spacing.first };
            }
            None if opening.is_empty() => spacing.last = "",
            _ => {}
        }
        let has_trailing_comma = groups.map(Group::has_trailing_comma).preferred();
        print::Group { brackets, opening, pieces, spacing, has_trailing_comma }
    }

    fn entry(&mut self, found: Match<'_, 'a>, out: &mut Vec<Piece<'a>>) {
        let step = |entry: &Entry<'a>| entry.value.item.key.map_or(ITEM, |key| key.as_str());
        match found {
            Match::Both(entries) => {
                self.path.push(step(entries.ours));
                self.both(entries, out);
                self.path.pop();
            }
            Match::One { entry, base: None, .. } => out.extend(as_written(entry)),
            Match::One { side, entry, base: Some(base) } => {
                self.path.push(step(entry));
                self.removed(side, entry, base, out);
                self.path.pop();
            }
            Match::Clash(runs) => {
                let sides = runs.map(|run| run.iter().flat_map(as_written).collect());
                self.conflict(sides, format!("both sides changed {}", self.place()), out);
            }
        }
    }

    fn both(&mut self, entries: Versions<&Entry<'a>>, out: &mut Vec<Piece<'a>>) {
        self.comments(entries.map(|entry| &entry.above[..]), out);
        let marked_before = self.marked;
        let mut value = self.value(entries.map(|entry| entry.value));
        let labels = entries.map(|entry| entry.label);
        let label = labels.newest().or(labels.map(|it| Vec::from_iter(comments_in(it))).newest());
        let tail = comments::newest_tail(entries.map(|entry| &entry.tail));
        let is_clean = value.is_some() && label.is_some() && tail.is_some();
        // Markers cannot nest.
        value.take_if(|_| !is_clean && self.marked > marked_before);

        let space = comments::newest_space(entries);
        let piece = |side: Side, value: Option<Output<'a>>| Piece::Entry {
            space,
            label: labels[label.unwrap_or(side)],
            value: value.unwrap_or(Output::Written(entries[side].value.written())),
            tail: entries[tail.unwrap_or(side)].tail.clone(),
        };
        if is_clean {
            return out.push(piece(Side::Ours, value));
        }
        let cause = match (&value, entries.base) {
            (Some(_), _) => format!("both sides changed a comment on {}", self.place()),
            (None, Some(_)) => format!("both sides changed {}", self.place()),
            (None, None) => format!("both sides added {}", self.place()),
        };
        self.conflict(Side::BOTH.map(|side| vec![piece(side, value.clone())]), cause, out);
    }

    /// For an entry that `keeper` still has, and that the other side has removed.
    fn removed(&mut self, keeper: Side, kept: &Entry<'a>, base: &Entry, out: &mut Vec<Piece<'a>>) {
        // A new comment above it may be a heading for what follows, so it stays in any case.
        let old = FxHashSet::from_iter(base.above.iter().map(|comment| comment.text));
        let is_new = |it: &Piece| matches!(it, Piece::Comment(it) if !old.contains(it.text));
        let (headings, pieces): (Vec<_>, Vec<_>) = as_written(kept).partition(is_new);
        out.extend(headings);

        let old = FxHashSet::from_iter(base.own_comments());
        let is_changed = kept.value.meaning() != base.value.meaning()
            || kept.own_comments().any(|comment| !old.contains(comment));
        let deed = match self.wires.leading_to(&self.path, keeper) {
            Some(port) => format!("wired {} to it", quoted(port)),
            None if is_changed => "changed it".into(),
            None => return,
        };
        let (place, remover) = (self.place(), keeper.other().name());
        let cause = format!("{remover} removed or renamed {place}, and {} {deed}", keeper.name());
        let mut sides = [Vec::new(), Vec::new()];
        sides[keeper as usize] = pieces;
        self.conflict(sides, cause, out);
    }

    fn comments(&mut self, versions: Versions<&[Comment<'a>]>, out: &mut Vec<Piece<'a>>) {
        for part in comments::merged(versions) {
            match part {
                Ok(comments) => out.extend(comment_pieces(comments)),
                Err(sides) => self.comment_conflict(sides, out),
            }
        }
    }

    /// The comments beside an opening bracket. A conflict goes on the lines under it.
    fn line_end(
        &mut self,
        versions: Versions<&[Comment<'a>]>,
        out: &mut Vec<Piece<'a>>,
    ) -> Vec<Comment<'a>> {
        if let Some(side) = comments::newest(versions).or(self.favoured) {
            return versions[side].into();
        }
        let mut conflict = Vec::new();
        self.comment_conflict([versions.ours, versions.theirs], &mut conflict);
        out.splice(..0, conflict);
        Vec::new()
    }

    fn comment_conflict(&mut self, sides: [&[Comment<'a>]; 2], out: &mut Vec<Piece<'a>>) {
        let cause = format!("both sides changed a comment on {}", self.place());
        self.conflict(sides.map(|side| comment_pieces(side).collect()), cause, out);
    }

    fn conflict(
        &mut self,
        mut sides: [Vec<Piece<'a>>; 2],
        cause: String,
        out: &mut Vec<Piece<'a>>,
    ) {
        let mut favoured = self.favoured;
        if favoured.is_none()
            && rules::is_layout(&self.path)
            && sides.iter().flatten().any(Piece::has_entry)
        {
            // The position of a node that is gone goes with it.
            favoured = Some(if sides[1].is_empty() { Side::Theirs } else { Side::Ours });
            if sides.iter().all(|side| !side.is_empty()) {
                self.moved_by_both.extend(self.path.last().map(|id| id.to_string()));
            }
        }
        if let Some(side) = favoured {
            return out.append(&mut sides[side as usize]);
        }
        self.marked += 1;
        out.push(Piece::Conflict { sides, cause });
    }

    fn place(&self) -> String {
        match self.path.is_empty() {
            true => "the file".into(),
            false => quoted(&self.path.join(".").replace(&format!(".{ITEM}"), ITEM)),
        }
    }
}

fn as_written<'a>(entry: &Entry<'a>) -> impl Iterator<Item = Piece<'a>> {
    let Entry { above, space, label, value, tail } = entry;
    let value = Output::Written(value.written());
    comment_pieces(above).chain([Piece::Entry { space, label, value, tail: tail.clone() }])
}

fn comment_pieces<'a>(comments: &[Comment<'a>]) -> impl Iterator<Item = Piece<'a>> {
    comments.iter().copied().map(Piece::Comment)
}

/// The spacing of the merged group. A version that has another shape is given that spacing, so that
/// its entries fit in.
fn shared_spacing<'a>(groups: &mut Versions<Group<'a>>) -> Spacing<'a> {
    let side = groups.as_ref().map(|group| group.spacing).newest_or_ours();
    // An empty group says nothing about where entries go.
    let is_empty = |side: Side| groups[side].entries.is_empty();
    let spacing =
        groups[if is_empty(side) && !is_empty(side.other()) { side.other() } else { side }].spacing;
    for group in groups.base.iter_mut().chain([&mut groups.ours, &mut groups.theirs]) {
        if group.spacing.is_one_line != spacing.is_one_line {
            let plain = group.entries.iter_mut().filter(|entry| entry.above.is_empty());
            plain.for_each(|entry| entry.space = spacing.between);
        }
    }
    spacing
}
