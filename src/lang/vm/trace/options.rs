//! What a trace shows.

use std::ops::RangeInclusive;

use crate::base::Text;
use crate::base::words::{quoted, suggestion};
use crate::content::format::TraceLevel;
use crate::lang::check::Graph;
use crate::world::Catalog;

/// What a trace shows. The calls and events that led to a line are always shown with it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// How much to show.
    pub level: TraceLevel,
    /// Only what runs on the objects with these names or of these kinds; all, if empty.
    pub objects: Vec<String>,
    /// Only what runs in the graphs with these names; all, if empty.
    pub graphs: Vec<String>,
    /// The visits of the elements with these names. With neither this nor `cells`, visits are left out.
    pub elements: Vec<String>,
    /// The visits that start at these cells of the grid, by column and row.
    pub cells: Vec<[u32; 2]>,
    /// Only these steps.
    pub steps: Option<RangeInclusive<u64>>,
    /// For a trace that a script's `trace` commands start and stop: whether it is stopped now.
    pub(crate) is_paused: Option<bool>,
}

impl TraceOptions {
    pub(super) fn has_filter(&self) -> bool {
        self.names_visits() || !self.objects.is_empty() || !self.graphs.is_empty()
    }

    pub(super) fn names_visits(&self) -> bool {
        !self.elements.is_empty() || !self.cells.is_empty()
    }

    pub(super) fn shows_some_visits(&self, elements: &[Text]) -> bool {
        self.names_visits() || elements.iter().any(|element| self.shows_visit(element, [0; 2]))
    }

    /// An element that `graphs` names is asked for as well.
    pub(super) fn shows_visit(&self, element: &str, origin: [u32; 2]) -> bool {
        let names = if self.names_visits() { &self.elements } else { &self.graphs };
        let is_named = names.iter().any(|name| name == element)
            || (self.elements.is_empty() && !self.cells.is_empty());
        is_named && (self.cells.is_empty() || self.cells.contains(&origin))
    }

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
    Err((format!("there is no graph {} to trace", quoted(name)), suggestion(name, known())))
}

pub fn check_element_filter(name: &str, catalog: &Catalog) -> Result<(), FilterError> {
    match catalog.elements.find(name) {
        Some(_) => Ok(()),
        None => Err((
            format!("there is no element {} to trace", quoted(name)),
            suggestion(name, catalog.elements.names()),
        )),
    }
}

pub fn check_cell_filter([x, y]: [u64; 2], catalog: &Catalog) -> Result<(), FilterError> {
    let [width, height] = catalog.grid.size;
    match x < width.into() && y < height.into() {
        true => Ok(()),
        false => Err((
            format!("there is no cell [{x}, {y}] to trace"),
            Some(format!("the grid is {width} by {height}, and cells count from 0")),
        )),
    }
}
