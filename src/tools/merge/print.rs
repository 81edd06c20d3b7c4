//! The merged tree, and its text. Whichever side of each conflict is kept, that text is JSON.

use super::syntax::{Comment, Spacing, Tail};
use super::{Conflict, Merged, Side};

#[derive(Clone)]
pub enum Output<'a> {
    /// As one side has it.
    Written(&'a str),
    Group(Box<Group<'a>>),
}

#[derive(Clone)]
pub struct Group<'a> {
    /// Empty for a whole file.
    pub brackets: [&'static str; 2],
    pub opening: Vec<Comment<'a>>,
    pub pieces: Vec<Piece<'a>>,
    pub spacing: Spacing<'a>,
    pub has_trailing_comma: bool,
}

#[derive(Clone)]
pub enum Piece<'a> {
    Comment(Comment<'a>),
    Entry {
        space: &'a str,
        label: &'a str,
        value: Output<'a>,
        tail: Tail<'a>,
    },
    /// Neither side holds another conflict.
    Conflict {
        sides: [Vec<Piece<'a>>; 2],
        cause: String,
    },
}

impl Comment<'_> {
    fn needs_lines(&self) -> bool {
        self.text.starts_with("//") || self.space.contains('\n')
    }
}

impl Group<'_> {
    fn needs_lines(&self) -> bool {
        self.opening.iter().any(Comment::needs_lines) || self.pieces.iter().any(Piece::needs_lines)
    }
}

impl Piece<'_> {
    fn needs_lines(&self) -> bool {
        match self {
            Self::Comment(comment) => comment.needs_lines(),
            Self::Entry { tail, .. } if tail.comments.iter().any(Comment::needs_lines) => true,
            Self::Entry { value: Output::Written(text), .. } => text.contains('\n'),
            Self::Entry { value: Output::Group(group), .. } => {
                !group.spacing.is_one_line || group.needs_lines()
            }
            Self::Conflict { .. } => true,
        }
    }

    /// Whether it holds an entry, whichever side is kept.
    pub fn has_entry(&self) -> bool {
        match self {
            Self::Comment(_) => false,
            Self::Entry { .. } => true,
            Self::Conflict { sides, .. } => {
                sides.iter().all(|side| side.iter().any(Self::has_entry))
            }
        }
    }

    /// Whether it holds an entry on just one side.
    fn is_uncertain(&self) -> bool {
        let Self::Conflict { sides, .. } = self else { return false };
        sides.iter().filter(|side| side.iter().any(Self::has_entry)).count() == 1
    }
}

/// Makes one conflict of all the pieces of a group that may be left with no entry. Otherwise no
/// place for its commas would suit every choice of sides.
pub fn join_if_uncertain(pieces: &mut Vec<Piece>) {
    if pieces.iter().any(Piece::has_entry)
        || pieces.iter().filter(|it| it.is_uncertain()).count() < 2
    {
        return;
    }
    let (mut joined, mut causes) = ([Vec::new(), Vec::new()], Vec::new());
    for piece in pieces.drain(..) {
        match piece {
            Piece::Conflict { sides, cause } => {
                joined.iter_mut().zip(sides).for_each(|(joined, side)| joined.extend(side));
                causes.push(cause);
            }
            comment => joined.iter_mut().for_each(|joined| joined.push(comment.clone())),
        }
    }
    pieces.push(Piece::Conflict { sides: joined, cause: causes.join("; ") });
}

/// Where the commas of some entries go.
#[derive(Clone, Copy, PartialEq)]
enum Commas {
    After,
    Between,
    /// For entries that may be dropped from the end of a group, and must take their commas with them.
    Before,
}

/// How the lines of a group are indented.
#[derive(Clone, Copy)]
struct Margins<'m> {
    /// For a piece that is given a new line.
    inner: &'m str,
    /// That of the line which the group opens on.
    outer: &'m str,
    step: &'m str,
    /// Whether the group was on one line, and every piece now gets a line of its own.
    is_broken: bool,
}

#[derive(Default)]
pub struct Printer {
    out: String,
    marker_size: usize,
    /// Whether nothing more may go on this line, which ends with a `//` comment.
    is_line_full: bool,
    /// Whether the last thing written is a marker, and its line ending.
    is_after_marker: bool,
    /// The offset of each conflict, and its cause.
    conflicts: Vec<(usize, String)>,
}

impl Printer {
    pub fn new(marker_size: usize) -> Self {
        Self { marker_size, ..Self::default() }
    }

    pub fn finish(self) -> Merged<String> {
        let (mut line, mut counted) = (1, 0);
        let conflict = |(at, cause)| {
            line += self.out[std::mem::replace(&mut counted, at)..at].matches('\n').count();
            Conflict { line, cause }
        };
        let conflicts = self.conflicts.into_iter().map(conflict).collect();
        Merged { contents: self.out, conflicts, moved_by_both: Vec::new() }
    }

    pub fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub fn marked(&mut self, cause: &str, mut write: impl FnMut(&mut Self, Side)) {
        let start = self.marker("<", " ours");
        self.conflicts.push((start, cause.into()));
        write(self, Side::Ours);
        self.marker("=", "");
        write(self, Side::Theirs);
        self.marker(">", " theirs");
    }

    /// Gives the offset of its line.
    fn marker(&mut self, sign: &str, label: &str) -> usize {
        if !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push('\n');
        }
        let start = self.out.len();
        self.out.extend([&sign.repeat(self.marker_size), label, "\n"]);
        (self.is_line_full, self.is_after_marker) = (false, true);
        start
    }

    /// Writes white space, or a new line if one is needed. Gives the indentation of a line it starts.
    fn space<'s>(&mut self, space: &'s str, margin: &'s str, is_forced: bool) -> Option<&'s str> {
        let is_after_marker = std::mem::take(&mut self.is_after_marker);
        let needs_line = std::mem::take(&mut self.is_line_full) || is_after_marker || is_forced;
        let (before, after) = match space.split_once('\n') {
            Some(parts) => parts,
            None if needs_line => ("", margin),
            None => {
                self.push(space);
                return None;
            }
        };
        if !is_after_marker {
            self.out.extend([before, "\n"]);
        }
        self.push(after);
        after.rsplit('\n').next()
    }

    /// `outer` is the indentation of the line that it opens on, and `step` one level more.
    pub fn group(&mut self, group: &Group, outer: &str, step: &str) {
        let Group { brackets: [open, close], opening, pieces, spacing, has_trailing_comma } = group;
        let inner = match spacing.between.split_once('\n') {
            Some((_, margin)) => margin.into(),
            None => [outer, if open.is_empty() { "" } else { step }].concat(),
        };
        let is_broken = spacing.is_one_line && group.needs_lines();
        self.push(open);
        opening.iter().for_each(|comment| self.comment(comment, &inner, false));
        let commas = if *has_trailing_comma { Commas::After } else { Commas::Between };
        self.pieces(pieces, commas, Margins { inner: &inner, outer, step, is_broken });
        if !(close.is_empty() && spacing.last.is_empty()) {
            self.space(spacing.last, outer, is_broken);
        }
        self.push(close);
    }

    fn pieces(&mut self, pieces: &[Piece], commas: Commas, margins: Margins) {
        let last = pieces.iter().rposition(Piece::has_entry);
        for (at, piece) in pieces.iter().enumerate() {
            let commas = match (commas, last) {
                (Commas::Between, Some(last)) if at < last => Commas::After,
                (Commas::Between, Some(last)) if at > last => Commas::Before,
                _ => commas,
            };
            match piece {
                Piece::Comment(it) => self.comment(it, margins.inner, margins.is_broken),
                Piece::Entry { space, label, value, tail } => {
                    let margin = self.space(space, margins.inner, margins.is_broken);
                    self.out.extend([if commas == Commas::Before { ", " } else { "" }, label]);
                    match value {
                        Output::Written(text) => self.push(text),
                        Output::Group(group) => {
                            self.group(group, margin.unwrap_or(margins.outer), margins.step);
                        }
                    }
                    self.tail(tail, commas == Commas::After, margins.inner);
                }
                Piece::Conflict { sides, cause } => self.marked(cause, |printer, side| {
                    printer.pieces(&sides[side as usize], commas, margins);
                }),
            }
        }
    }

    fn tail(&mut self, tail: &Tail, has_comma: bool, margin: &str) {
        let (before, space) = tail.comma.unwrap_or_default();
        let (before, after) = tail.comments.split_at(before);
        before.iter().for_each(|comment| self.comment(comment, margin, false));
        if has_comma {
            self.space(space, margin, false);
            self.push(",");
        }
        after.iter().for_each(|comment| self.comment(comment, margin, false));
    }

    fn comment(&mut self, comment: &Comment, margin: &str, starts_line: bool) {
        self.space(comment.space, margin, starts_line);
        self.push(comment.text);
        self.is_line_full = comment.text.starts_with("//");
    }
}
