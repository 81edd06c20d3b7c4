//! Collects a subgraph's ops with labels for targets, tidies its jumps, and adds it to the program.

use petgraph::graph::NodeIndex;

use crate::base::GraphId;
use crate::lang::program::{Op, Program, Site};

/// Stands for a target until the code is assembled.
pub type Label = u32;

pub struct Assembler {
    ops: Vec<(Op, NodeIndex)>,
    /// By label: the position of the op that it is bound to.
    labels: Vec<usize>,
    /// The position that a label was last bound to.
    last_bound: usize,
    /// The vertex that new ops belong to.
    pub vertex: NodeIndex,
}

impl Assembler {
    pub fn new(vertex: NodeIndex) -> Self {
        Self { ops: Vec::new(), labels: Vec::new(), last_bound: 0, vertex }
    }

    pub fn emit(&mut self, op: Op) {
        self.ops.push((op, self.vertex));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.last_bound = self.ops.len();
        self.labels[label as usize] = self.last_bound;
    }

    /// The last op, unless the next can also be come to by a jump.
    pub fn last_in_line(&self) -> Option<Op> {
        self.ops.last().filter(|_| self.last_bound < self.ops.len()).map(|(op, _)| *op)
    }

    pub fn insert_before_last(&mut self, op: Op) {
        self.ops.insert(self.ops.len() - 1, (op, self.vertex));
    }

    /// Adds the code to the program without the ops that are `needless`, and gives each label's place.
    pub fn assemble(&mut self, needless: &[Op], graph: GraphId, program: &mut Program) -> Vec<u32> {
        self.retain(|_, op| !needless.contains(&op));
        self.shorten_jumps();
        let labels = self.labels.clone();
        self.retain(
            |at, op| !matches!(op, Op::Jump { target } if labels[target as usize] == at + 1),
        );
        let first = program.ops.len() as u32;
        let places: Vec<u32> = self.labels.iter().map(|&at| first + at as u32).collect();
        for (mut op, vertex) in self.ops.drain(..) {
            op.targets_mut()
                .into_iter()
                .flatten()
                .for_each(|target| *target = places[*target as usize]);
            match &mut op {
                Op::Link { target, .. } => *target -= first,
                Op::JumpToLink { subgraph, .. } => *subgraph = first,
                _ => {}
            }
            program.ops.push(op);
            program.sites.push(Site { graph, vertex });
        }
        places
    }

    fn retain(&mut self, keep: impl Fn(usize, Op) -> bool) {
        let mut moved_to = Vec::with_capacity(self.ops.len() + 1);
        let mut kept = 0;
        self.ops.retain(|&(op, _)| {
            let is_kept = keep(moved_to.len(), op);
            moved_to.push(kept);
            kept += usize::from(is_kept);
            is_kept
        });
        moved_to.push(kept);
        self.labels.iter_mut().for_each(|at| *at = moved_to[*at]);
    }

    /// Points each jump past the jumps that it lands on, and puts a copy of an op that always
    /// leaves in place of a jump to it. Most jumps go forward, so working backward shortens chains.
    fn shorten_jumps(&mut self) {
        for at in (0..self.ops.len()).rev() {
            let (mut op, vertex) = self.ops[at];
            let landing =
                |label: Label| (self.labels[label as usize], self.ops[self.labels[label as usize]]);
            for target in op.targets_mut().into_iter().flatten() {
                if let (_, (Op::Jump { target: onward }, _)) = landing(*target) {
                    *target = onward;
                }
            }
            self.ops[at] = match op {
                Op::Jump { target }
                    if let (place, copy) = landing(target)
                        && place != at + 1
                        && copy.0.always_leaves() =>
                {
                    copy
                }
                _ => (op, vertex),
            };
        }
    }
}
