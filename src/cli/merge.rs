//! `wireplay merge`.

use std::path::{Path, PathBuf};

use super::{Ending, Refusal, terminal};
use crate::base::words::{listed, printable};
use crate::content::format::MAX_FILE_BYTES;
use crate::platform::files::{Rewrite, read_limited, write_if_unchanged};
use crate::tools::merge::{Conflicts, Versions, merge_by_keys, merge_by_lines};
use crate::tools::templates::git_config;

/// Merges two versions of a JSON file by node, port and key, as git's merge driver
///
/// The result is written to OURS, with its comments and layout. If the two sides disagree about a
/// value, it gets conflict markers and the exit status is 1. Files that are not JSON are merged by lines.
#[derive(clap::Args)]
#[command(after_help = concat!("To have git use it:\n  ", git_config!(), "\n  echo '*.json merge=wireplay' >> .gitattributes"))]
pub struct Arguments {
    /// The version that both sides come from; an empty file if there is none
    base: PathBuf,
    /// Our version, which is replaced by the result
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// The length of conflict markers
    #[arg(long, value_name = "N", default_value_t = Conflicts::USUAL_MARKER as u8, value_parser = clap::value_parser!(u8).range(1..))]
    marker_size: u8,
    /// What messages call the file [default: OURS]
    #[arg(long)]
    path: Option<PathBuf>,
}

pub fn merge(arguments: &Arguments) -> Result<Ending, Refusal> {
    let Arguments { base, ours, theirs, marker_size, path } = arguments;
    let shown = printable(&path.as_ref().unwrap_or(ours).to_string_lossy()).into_owned();
    let refusal = |cause: &str| {
        let help = "the file is still our version, without their changes";
        Refusal::with_help(format!("cannot merge {shown}: {cause}"), help)
    };
    let contents = Versions { base: Some(read(base)?), ours: read(ours)?, theirs: read(theirs)? };
    let too_large = format!("larger than {} MB", MAX_FILE_BYTES >> 20);
    if contents.iter().any(|bytes| bytes.len() > MAX_FILE_BYTES) {
        return Err(refusal(&format!("a version of it is {too_large}")));
    }

    let (files, marker_size) = (contents.as_ref().map(Vec::as_slice), usize::from(*marker_size));
    let by_keys = merge_by_keys(files, Conflicts::Marked(marker_size));
    let is_json = by_keys.is_some();
    let merged = by_keys.or_else(|| merge_by_lines(files, marker_size));
    let merged = merged.ok_or_else(|| refusal("a version of it is not text"))?;
    if merged.contents.len() > MAX_FILE_BYTES {
        return Err(refusal(&format!("the result would be {too_large}")));
    }
    if merged.contents != contents.ours {
        let file = Rewrite { path: ours.clone(), old: Some(contents.ours), new: merged.contents };
        write_if_unchanged(&[file]).remove(0)?;
    }

    if !is_json {
        terminal::warning(&format!("{shown} was merged by lines: a version is not JSON"), None);
    }
    if !merged.moved_by_both.is_empty() {
        let ids = listed(merged.moved_by_both.iter().map(String::as_str));
        terminal::tell(&format!(
            "note: {shown}: both sides placed {ids} in `layout`; ours is kept"
        ));
    }
    let mut throttle = terminal::Throttle::default();
    for conflict in &merged.conflicts {
        throttle.line(&format!("conflict: {shown}:{}: {}", conflict.line, conflict.cause));
    }
    throttle.end();
    Ok(if merged.conflicts.is_empty() { Ending::Passed } else { Ending::Failed })
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_limited(path, MAX_FILE_BYTES)
        .map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}
