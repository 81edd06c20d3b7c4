//! Collects a subgraph's ops with labels for targets, tidies its jumps, and adds it to the program.

use super::peephole;
use crate::lang::program::{Op, Program, Site};

/// Stands for a target until the code is assembled.
pub type Label = u32;

pub struct Assembler {
    pub ops: Vec<(Op, Site)>,
    /// By label: the position of the op that it is bound to.
    labels: Vec<usize>,
    /// The vertex that new ops belong to.
    pub site: Site,
}

impl Assembler {
    pub fn new(site: Site) -> Self {
        Self { ops: Vec::new(), labels: Vec::new(), site }
    }

    pub fn emit(&mut self, op: Op) {
        self.ops.push((op, self.site));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.ops.len();
    }

    /// A new label, bound to the next op.
    pub fn here(&mut self) -> Label {
        self.labels.push(self.ops.len());
        self.labels.len() as Label - 1
    }

    pub fn position(&self, label: Label) -> usize {
        self.labels[label as usize]
    }

    /// Puts any number of ops in the place of each, which labels follow.
    pub fn rewrite(&mut self, mut replace: impl FnMut(usize, Op, &mut dyn FnMut(Op))) {
        let (mut ops, mut moved_to) = (Vec::with_capacity(self.ops.len()), Vec::new());
        for (at, &(op, site)) in self.ops.iter().enumerate() {
            moved_to.push(ops.len());
            replace(at, op, &mut |op| ops.push((op, site)));
        }
        moved_to.push(ops.len());
        self.labels.iter_mut().for_each(|at| *at = moved_to[*at]);
        self.ops = ops;
    }

    pub fn retain(&mut self, keep: impl Fn(usize, Op) -> bool) {
        self.rewrite(|at, op, put| keep(at, op).then_some(op).into_iter().for_each(put));
    }

    /// Adds the code that can be reached from `entries` to the program, and gives each label's place.
    pub fn assemble(&mut self, entries: Vec<Label>, program: &mut Program) -> Vec<u32> {
        self.shorten_jumps();
        let is_reached = self.reached(entries);
        self.retain(|at, _| is_reached[at]);
        let labels = self.labels.clone();
        self.retain(
            |at, op| !matches!(op, Op::Jump { target } if labels[target as usize] == at + 1),
        );
        let first = program.ops.len() as u32;
        let places: Vec<u32> = self.labels.iter().map(|&at| first + at as u32).collect();
        for (mut op, site) in self.ops.drain(..) {
            op.targets_mut().for_each(|target| *target = places[*target as usize]);
            match &mut op {
                Op::Link { target, .. } => *target -= first,
                Op::JumpToLink { subgraph, .. } => *subgraph = first,
                _ => {}
            }
            program.ops.push(op);
            program.sites.push(site);
        }
        peephole::optimise(&mut program.ops[first as usize..]);
        places
    }

    fn reached(&self, mut open: Vec<Label>) -> Vec<bool> {
        let mut is_reached = vec![false; self.ops.len()];
        while let Some(label) = open.pop() {
            for (at, &(mut op, _)) in self.ops.iter().enumerate().skip(self.position(label)) {
                if std::mem::replace(&mut is_reached[at], true) {
                    break;
                }
                open.extend(op.targets_mut().map(|target| *target));
                if op.always_leaves() {
                    break;
                }
            }
        }
        is_reached
    }

    /// Points each jump past the jumps that it lands on, and puts a copy of an op that always
    /// leaves in place of a jump to it. Most jumps go forward, so working backward shortens chains.
    fn shorten_jumps(&mut self) {
        for at in (0..self.ops.len()).rev() {
            let (mut op, site) = self.ops[at];
            let landing = |label: Label| (self.position(label), self.ops[self.position(label)]);
            for target in op.targets_mut() {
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
                _ => (op, site),
            };
        }
    }
}
