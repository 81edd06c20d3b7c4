//! Writes a trace as JSON Lines, for other programs.

use serde::Serialize;

use super::{Line, Sort};
use crate::base::Sources;

#[derive(Serialize)]
struct Record<'a> {
    step: u64,
    depth: usize,
    kind: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    object: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    graph: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    node: &'a str,
    #[serde(rename = "type", skip_serializing_if = "str::is_empty")]
    ty: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

#[derive(Serialize)]
struct Change<'a> {
    name: &'a str,
    from: &'a str,
    to: &'a str,
}

pub fn write_json_lines(lines: &[Line], sources: &Sources) -> String {
    let mut out = String::new();
    for line in lines {
        let (kind, node, ty) = match &line.sort {
            Sort::Cause => ("cause", "", ""),
            Sort::Flow => ("flow", "", ""),
            Sort::Node { id, ty, .. } => ("node", &**id, *ty),
            Sort::Error { id, .. } => ("error", &**id, ""),
            Sort::Cut => ("cut", "", ""),
        };
        let place = line
            .span()
            .filter(|span| sources.has(*span))
            .map(|span| (sources.file(span.file), span.start as usize));
        let record = Record {
            step: line.step,
            depth: line.depth,
            kind,
            object: &line.object,
            graph: &line.graph,
            node,
            ty,
            detail: &line.detail,
            change: line.change.as_deref().map(|[name, from, to]| Change { name, from, to }),
            file: place.map(|(file, _)| &*file.path),
            line: place.map(|(file, offset)| file.line_at(offset).0),
        };
        out.extend(serde_json::to_string(&record).map(|record| record + "\n"));
    }
    out
}
