//! What a trace shows.

use std::ops::RangeInclusive;

use crate::base::words::{quoted, suggestion};
use crate::format::TraceLevel;
use crate::graph::Graph;
use crate::world::Catalog;

/// What a trace shows. The calls and events that led to a line are always shown with it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// How much to show.
    pub level: TraceLevel,
    /// Only what runs on the objects with these names or of these kinds; all, if empty.
    pub objects: Vec<String>,
    /// Only what runs in the components and functions with these names; all, if empty.
    pub graphs: Vec<String>,
    /// Only these steps.
    pub steps: Option<RangeInclusive<u64>>,
}

impl TraceOptions {
    pub(super) fn shows_graph(&self, graph: &str) -> bool {
        self.graphs.is_empty() || self.graphs.iter().any(|name| name == graph)
    }
}

/// What is wrong with a filter, and help.
pub type FilterError = (String, Option<String>);

/// Reads `7`, `7..20`, `7..` or `..20`.
pub fn parse_steps(written: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) =
        written.split_once("..").or(written.split_once('-')).unwrap_or((written, written));
    let end = |number: &str, open: u64| {
        if number.trim().is_empty() { Some(open) } else { number.trim().parse().ok() }
    };
    match (end(first, 0), end(last.trim_start_matches('='), u64::MAX)) {
        (Some(first), Some(last))
            if first <= last && !written.trim().is_empty() && !written.starts_with('-') =>
        {
            Ok(first..=last)
        }
        _ => Err("steps are written `7`, `7..20` with both ends, `7..` or `..20`".into()),
    }
}

/// A filter with a misspelt name would make an empty trace, and a test that can never fail.
pub fn check_object_filter(name: &str, catalog: &Catalog) -> Result<(), FilterError> {
    let known = || catalog.placement_names.names().chain(catalog.kinds.names());
    let kind = name
        .rsplit_once('#')
        .filter(|(_, number)| number.parse::<u64>().is_ok())
        .map(|(kind, _)| kind);
    if known().any(|known| known == name)
        || kind.is_some_and(|kind| catalog.kinds.find(kind).is_some())
    {
        return Ok(());
    }
    Err((
        format!("there is no placement or kind of object {} to trace", quoted(name)),
        suggestion(name, known()),
    ))
}

pub fn check_graph_filter(name: &str, graphs: &[Graph]) -> Result<(), FilterError> {
    let known = || graphs.iter().map(|graph| &*graph.name).filter(|name| !name.is_empty());
    if known().any(|known| known == name) {
        return Ok(());
    }
    Err((
        format!("there is no component or function {} to trace", quoted(name)),
        suggestion(name, known()),
    ))
}
