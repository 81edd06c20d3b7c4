//! Line endings and indentation. Each is merged as a property of the whole file, so that a side
//! which changes it does not seem to have changed every line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Merged, Versions};
use crate::base::words::spliced;
use crate::content::format::json::{Lexer, TokenKind};

/// Runs a merge on texts whose lines end with `\n` alone.
pub fn with_line_feeds(
    texts: Versions<&str>,
    merge: impl FnOnce(Versions<&str>) -> Option<Merged<String>>,
) -> Option<Merged<String>> {
    let is_crlf = |text: &str| {
        text.contains('\n').then(|| 2 * text.matches("\r\n").count() > text.matches('\n').count())
    };
    let is_crlf = preferred_if_known(texts.map(is_crlf)) == Some(true);
    let plain = texts.map(|text| text.replace("\r\n", "\n"));
    let merged = merge(plain.as_ref().map(String::as_str))?;
    Some(merged.map(|text| if is_crlf { text.replace('\n', "\r\n") } else { text }))
}

/// One level of indentation in the merged file.
pub fn merged_indent(texts: Versions<&str>) -> &str {
    preferred_if_known(texts.map(indent_of)).unwrap_or("  ")
}

/// A text on one line has no style to go by.
fn preferred_if_known<T: Copy + PartialEq>(styles: Versions<Option<T>>) -> Option<T> {
    styles.preferred().or(styles.ours).or(styles.theirs)
}

pub fn reindented<'a>(text: &'a str, new: &str) -> Cow<'a, str> {
    let Some(old) = indent_of(text).filter(|old| *old != new) else { return text.into() };
    let margins = margins(text).map(|margin| {
        let rest = text[margin.clone()].trim_start_matches(old);
        let levels = (margin.len() - rest.len()) / old.len();
        (margin, new.repeat(levels) + rest)
    });
    spliced(text, margins).into()
}

/// The most common step by which a line is indented further than the line before it.
fn indent_of(text: &str) -> Option<&str> {
    /// A longer step lines something up, and would multiply the size of another version.
    const LONGEST: usize = 8;

    let (mut steps, mut previous) = (BTreeMap::<&str, usize>::new(), "");
    for margin in margins(text).map(|margin| &text[margin]) {
        let step = margin.strip_prefix(std::mem::replace(&mut previous, margin));
        if let Some(step) = step.filter(|step| (1..=LONGEST).contains(&step.len())) {
            *steps.entry(step).or_default() += 1;
        }
    }
    steps.into_iter().max_by_key(|(_, count)| *count).map(|(step, _)| step)
}

/// The white space that starts each line but the first, outside comments.
fn margins(text: &str) -> impl Iterator<Item = Range<usize>> {
    let breaks = Lexer::new(text, 0).filter(|(kind, _)| *kind == TokenKind::LineBreak);
    breaks.map(|(_, at)| at.start + text[at.clone()].trim_end_matches([' ', '\t']).len()..at.end)
}
