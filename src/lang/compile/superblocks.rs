//! Which vertices the work of a superblock is for, so that a profile can share it out.

use petgraph::graph::NodeIndex;

use super::work::Work;
use crate::lang::check::{Exit, Graph, Operation};

/// Where a superblock begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Superblock {
    /// At a trigger in any of its modes, or where a function or a visit starts.
    Entry(NodeIndex),
    /// At each pass of a loop.
    Pass(NodeIndex),
    /// At a vertex that is shared, or at a `wait_until` that looks again.
    At(NodeIndex),
}

impl Superblock {
    pub fn head(self) -> NodeIndex {
        let (Self::Entry(head) | Self::Pass(head) | Self::At(head)) = self;
        head
    }
}

pub struct Superblocks<'a> {
    graph: &'a Graph,
    work: Work,
}

impl<'a> Superblocks<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, work: Work::new(graph) }
    }

    /// The vertices of a superblock that has begun `starts` times, each with its weight times how
    /// often it ran. `runs` gives that for a flow node. Beginning weighs 1, for the head.
    pub fn members(
        &self,
        superblock: Superblock,
        starts: u64,
        runs: impl Fn(NodeIndex) -> u64,
    ) -> Vec<(NodeIndex, u128)> {
        let (graph, work, head) = (self.graph, &self.work, superblock.head());
        let mut members = vec![(head, u128::from(starts.max(1)))];
        let led_to = |node: NodeIndex, is_body: bool| {
            let is_loop = graph.operation(node).is_loop();
            let exits = graph.exits(node).into_iter();
            exits
                .filter(move |&(exit, to)| {
                    (is_loop && exit != Exit::Next) == is_body && !work.is_shared(to)
                })
                .map(|(_, to)| (to, runs(to)))
        };
        let read_by = |reader: NodeIndex, times: u64| {
            let inputs = graph.inputs(reader).into_iter();
            inputs.filter(|&input| !work.is_shared(input)).map(move |input| (input, times))
        };
        let mut pending: Vec<(NodeIndex, u64)> = match (superblock, graph.operation(head)) {
            (Superblock::Entry(_), _) => led_to(head, false).collect(),
            (Superblock::Pass(_), Operation::While) => {
                led_to(head, true).chain(read_by(head, starts)).collect()
            }
            (Superblock::Pass(_), _) => led_to(head, true).collect(),
            (Superblock::At(_), _) if work.is_shared(head) => vec![(head, starts)],
            (Superblock::At(_), Operation::WaitUntil) => read_by(head, starts).collect(),
            // The rest of a pass that is too heavy for one op.
            (Superblock::At(_), _) => led_to(head, true).collect(),
        };
        while let Some((vertex, times)) = pending.pop() {
            members.push((vertex, u128::from(work.own(vertex)) * u128::from(times)));
            pending.extend(read_by(vertex, times));
            pending.extend(led_to(vertex, false));
        }
        members
    }
}
