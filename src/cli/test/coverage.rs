//! Coverage, for a person and as LCOV.

use std::fmt::Write;

use crate::base::words::{printable, quoted, tidied};
use crate::cli::terminal::{Paint, Throttle};
use crate::game::script::{GraphCoverage, tally};

const LONGEST_NAME: usize = 200;

pub fn table(graphs: &[GraphCoverage]) -> String {
    let width =
        graphs.iter().map(|graph| graph.name.chars().count()).max().unwrap_or(0).clamp(8, 40);
    let row = |name: &str, [nodes_run, nodes, taken, branches]: [usize; 4]| {
        let row = format!(
            "{:width$}  {:>9}  {:>9}",
            tidied(name, LONGEST_NAME),
            format!("{nodes_run}/{nodes}"),
            format!("{taken}/{branches}")
        );
        if (nodes_run, taken) == (nodes, branches) {
            row + "\n"
        } else {
            Paint::Yellow.on(&row) + "\n"
        }
    };
    let mut text = format!("{:width$}  {:>9}  {:>9}\n", "coverage", "nodes", "branches");
    let mut throttle = Throttle::default();
    for graph in graphs {
        text += &row(&graph.name, tally([graph]));
        text.extend(gaps(graph).filter_map(|line| throttle.admit(|| line)));
    }
    text.extend(throttle.rest().map(|rest| format!("    {rest}; `--lcov` writes them all\n")));
    text + &row("total", tally(graphs)) + "\n"
}

/// A line for each node that never ran, and for each branch that a node which ran never took.
fn gaps(graph: &GraphCoverage) -> impl Iterator<Item = String> {
    graph.nodes.iter().flat_map(|node| {
        let place = format!("{}, {}:{}", quoted(&node.id), printable(&graph.path), node.line);
        if node.runs == 0 {
            return vec![format!("    never ran: {place}\n")];
        }
        let untaken = node.branches.iter().filter(|(_, runs)| *runs == 0);
        untaken
            .map(|(branch, _)| {
                format!("    never taken: {} of {place}\n", tidied(branch, LONGEST_NAME))
            })
            .collect()
    })
}

pub fn lcov(graphs: &[GraphCoverage]) -> String {
    let mut text = String::new();
    for graph in graphs {
        let _ = writeln!(text, "TN:\nSF:{}", printable(&graph.path));
        for (block, node) in graph.nodes.iter().enumerate() {
            for (branch, (_, runs)) in node.branches.iter().enumerate() {
                let taken = if node.runs == 0 { "-".into() } else { runs.to_string() };
                let _ = writeln!(text, "BRDA:{},{block},{branch},{taken}", node.line);
            }
        }
        let [.., taken, branches] = tally([graph]);
        let _ = writeln!(text, "BRF:{branches}\nBRH:{taken}");
        // A line with several nodes on it has run only as often as the least of them.
        let lines = graph.nodes.chunk_by(|a, b| a.line == b.line);
        let lines: Vec<(usize, u64)> = lines
            .map(|nodes| (nodes[0].line, nodes.iter().map(|node| node.runs).min().unwrap_or(0)))
            .collect();
        text.extend(lines.iter().map(|(line, runs)| format!("DA:{line},{runs}\n")));
        let hit = lines.iter().filter(|(_, runs)| *runs > 0).count();
        let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
    }
    text
}
