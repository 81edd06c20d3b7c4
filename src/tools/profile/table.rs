//! A profile as aligned text.

use super::{Cost, Measure, Profile, duration, percent};
use crate::base::Sources;
use crate::base::words::{count, grouped, printable, shortened};

const MOST_GRAPHS: usize = 8;
const MOST_NODES: usize = 15;
const LONGEST_NAME: usize = 32;
/// Engine work with a smaller share of both the work and the time gets no row.
const LEAST_CHORE: f64 = 0.001;
const FIGURES: [&str; 5] = ["Runs", "Work", "", "Time", ""];

/// Names on the left, figures on the right of their columns, and then a place.
struct Row {
    names: Vec<String>,
    figures: [String; 5],
    place: String,
}

impl Profile {
    pub fn to_text(&self, sources: &Sources) -> String {
        let steps = self.steps.max(1);
        let summary = format!(
            "Profile of {}: {} units of work in {}; {} units in {} per step",
            count(self.steps as usize, "step"),
            grouped(self.total.work),
            duration(self.total.seconds),
            grouped(self.total.work / steps),
            duration(self.total.seconds / steps as f64),
        );
        let graphs = self.graphs.iter().map(|graph| {
            (graph.cost, self.row(&[&graph.name, graph.kind.key()], Some(graph.runs), graph.cost))
        });
        let chores = self.chores.iter().filter(|(_, cost)| self.rank(*cost) >= LEAST_CHORE);
        let chores = chores.map(|&(name, cost)| (cost, self.row(&[name, "no node"], None, cost)));
        let nodes = self.nodes.iter().map(|node| {
            let row = self.row(&[&node.graph, &node.id, node.ty], Some(node.runs), node.cost);
            (node.cost, Row { place: printable(&sources.locate(node.span)).into(), ..row })
        });
        let mut graph_rows = self.costliest(graphs, MOST_GRAPHS, 2);
        graph_rows.extend(self.costliest(chores, usize::MAX, 2));
        let tables = [
            aligned(&["Graph", "Kind"], "", graph_rows),
            aligned(&["Graph", "Node", "Type"], "Where", self.costliest(nodes, MOST_NODES, 3)),
        ];
        tables.into_iter().flatten().fold(summary, |text, table| format!("{text}\n\n{table}"))
    }

    /// What is costly by either measure comes first.
    fn rank(&self, cost: Cost) -> f64 {
        self.share(cost, Measure::Work).max(self.share(cost, Measure::Time))
    }

    /// The first `most` rows, and one for all the others, which has this many `names`.
    fn costliest(
        &self,
        rows: impl Iterator<Item = (Cost, Row)>,
        most: usize,
        names: usize,
    ) -> Vec<Row> {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by(|a, b| self.rank(b.0).total_cmp(&self.rank(a.0)));
        let (others, mut rest) = (rows.split_off(most.min(rows.len())), Cost::default());
        others.iter().for_each(|(cost, _)| rest += *cost);
        let more = format!("{} more", grouped(others.len() as u64));
        let more = (!others.is_empty()).then(|| self.row(&[&more, "", ""][..names], None, rest));
        rows.into_iter().map(|(_, row)| row).chain(more).collect()
    }

    fn row(&self, names: &[&str], runs: Option<u64>, cost: Cost) -> Row {
        let name = |name: &&str| printable(&shortened(name, LONGEST_NAME)).into_owned();
        let figures = [
            runs.map(grouped).unwrap_or_default(),
            grouped(cost.work),
            percent(self.share(cost, Measure::Work)),
            duration(cost.seconds),
            percent(self.share(cost, Measure::Time)),
        ];
        Row { names: names.iter().map(name).collect(), figures, place: String::new() }
    }
}

/// The rows under their headings, unless there are none.
fn aligned(names: &[&str], place: &str, mut rows: Vec<Row>) -> Option<String> {
    rows.first()?;
    let (names, figures) = (names.iter().map(|&it| it.into()).collect(), FIGURES.map(Into::into));
    rows.insert(0, Row { names, figures, place: place.into() });
    let width = |cell: &dyn Fn(&Row) -> &String| {
        rows.iter().map(|row| cell(row).chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Row| {
        let names = row.names.iter().enumerate();
        let names = names.map(|(at, name)| format!("{name:<0$}  ", width(&|it| &it.names[at])));
        let figures = row.figures.iter().enumerate();
        let figures =
            figures.map(|(at, figure)| format!("{figure:>0$}  ", width(&|it| &it.figures[at])));
        (names.chain(figures).collect::<String>() + &row.place).trim_end().to_string()
    };
    Some(rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}
