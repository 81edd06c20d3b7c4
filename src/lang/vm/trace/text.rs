//! Writes a trace's lines as indented text.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Line, Sort};
use crate::base::words::printable;

/// Remembers which step's heading was written last.
#[derive(Debug, Default)]
pub struct TraceText {
    step: Option<u64>,
}

impl TraceText {
    /// Longer ids and types push their own line out, and not every line around it.
    const WIDEST_COLUMN: usize = 32;
    /// Keeps deep recursion from taking room by the square of its depth.
    const DEEPEST: usize = 100;

    /// Each line takes one line of text, which depends on no other, and so does each step's heading.
    pub fn write(&mut self, lines: &[Line], out: &mut String) {
        self.write_padded(lines, std::iter::repeat([0; 2]), out);
    }

    /// The same, with the ids and types of neighbouring nodes lined up.
    pub fn write_in_columns(&mut self, lines: &[Line], out: &mut String) {
        self.write_padded(lines, column_widths(lines).into_iter(), out);
    }

    fn write_padded(
        &mut self,
        lines: &[Line],
        widths: impl Iterator<Item = [usize; 2]>,
        out: &mut String,
    ) {
        for (line, [id_width, type_width]) in lines.iter().zip(widths) {
            if self.step.replace(line.step) != Some(line.step) {
                let _ = writeln!(out, "step {}", line.step);
            }
            let text = match &line.sort {
                Sort::Cause | Sort::Cut => line.detail.clone(),
                Sort::Flow if line.graph.is_empty() => line.object.clone(),
                Sort::Flow if line.object.is_empty() => line.graph.to_string(),
                Sort::Flow => format!("{} / {} {}", line.object, line.graph, line.detail),
                Sort::Node { id, ty, .. } => {
                    format!("{id:id_width$} {ty:type_width$}  {}", line.detail)
                }
                Sort::Error { id, .. } if id.is_empty() => format!("error: {}", line.detail),
                Sort::Error { id, .. } => format!("error in {id}: {}", line.detail),
            };
            let indent = 2 * (line.depth.min(Self::DEEPEST) + 1);
            let _ = writeln!(out, "{:indent$}{}", "", printable(text.trim_end()));
        }
    }
}

/// A line of a trace without the spaces that line it up with others, which the first release's snapshots have.
pub fn without_padding(line: &str) -> Cow<'_, str> {
    const NODE_INDENT: &str = "      ";
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let Some((id, rest)) =
        line[indent.len()..].split_once(' ').filter(|_| indent.len() >= NODE_INDENT.len())
    else {
        return line.into();
    };
    let rest = rest.trim_start_matches(' ');
    match rest.split_once("  ").filter(|(ty, _)| !ty.contains(' ')) {
        Some((ty, detail)) => format!("{indent}{id} {ty}  {}", detail.trim_start_matches(' ')),
        None => format!("{indent}{id} {rest}"),
    }
    .into()
}

/// For each line, the widths of the id and type columns among the nodes that stand side by side.
fn column_widths(lines: &[Line]) -> Vec<[usize; 2]> {
    let (mut blocks, mut block_of_line) =
        (Vec::<[usize; 2]>::new(), Vec::with_capacity(lines.len()));
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in lines {
        open.truncate(open.partition_point(|&(depth, _)| depth <= line.depth));
        let block = match open.last() {
            Some(&(depth, block)) if depth == line.depth => block,
            _ => {
                blocks.push([0; 2]);
                open.push_mut((line.depth, blocks.len() - 1)).1
            }
        };
        if let Sort::Node { id, ty, .. } = &line.sort {
            for (widest, width) in blocks[block].iter_mut().zip([id.chars().count(), ty.len()]) {
                *widest = width.min(TraceText::WIDEST_COLUMN).max(*widest);
            }
        }
        block_of_line.push(block);
    }
    block_of_line.into_iter().map(|block| blocks[block]).collect()
}
