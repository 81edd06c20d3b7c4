//! The merge for files that are not JSON.

use super::print::Printer;
use super::{Merged, Side, Versions, diff3};

pub fn merge(texts: Versions<&str>, marker_size: usize) -> Merged<String> {
    let lines = texts.map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let lines = lines.as_ref().map(Vec::as_slice);
    let mut printer = Printer::new(marker_size);
    for chunk in diff3::chunks(lines) {
        let chunk = diff3::slices(lines, &chunk);
        if let Some(side) = chunk.newest() {
            printer.push(&chunk[side].concat());
            continue;
        }
        // The lines that both sides start or end with stay outside the markers.
        let Versions { ours, theirs, .. } = chunk;
        let start = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let [ours_rest, theirs_rest] = [ours, theirs].map(|lines| lines[start..].iter().rev());
        let end = ours_rest.zip(theirs_rest).take_while(|(a, b)| a == b).count();
        let differing = |side: Side| chunk[side][start..chunk[side].len() - end].concat();
        printer.push(&ours[..start].concat());
        printer.marked("both sides changed these lines", |printer, side| {
            printer.push(&differing(side));
        });
        printer.push(&ours[ours.len() - end..].concat());
    }
    printer.finish()
}
