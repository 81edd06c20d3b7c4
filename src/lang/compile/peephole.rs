//! Puts quicker ops in the place of some, once a subgraph has been assembled. No op moves, so no target changes.

use crate::base::Scalar::{Boolean, Number};
use crate::lang::program::{Op, Path};

pub fn optimise(ops: &mut [Op]) {
    for at in 0..ops.len() {
        let fused = ops.get(at + 1).and_then(|&next| fused(ops[at], next));
        ops[at] = fused.unwrap_or_else(|| specialised(ops[at]));
    }
}

fn specialised(op: Op) -> Op {
    match op {
        Op::LoadItem { to, sort, path: Path { list, depth: 1, indexes: [index, ..], .. } } => {
            match sort {
                Number => Op::LoadNumberItem { to, index, list },
                Boolean => Op::LoadBooleanItem { to, index, list },
                _ => op,
            }
        }
        Op::StoreItem { from, sort, path: Path { list, depth: 1, indexes: [index, ..], .. } } => {
            match sort {
                Number => Op::StoreNumberItem { from, index, list },
                Boolean => Op::StoreBooleanItem { from, index, list },
                _ => op,
            }
        }
        _ => op,
    }
}

fn fused(op: Op, next: Op) -> Option<Op> {
    let (Op::AgainIfLess { a, b, work, target } | Op::AgainIfAtMost { a, b, work, target }) = next
    else {
        return None;
    };
    match op {
        Op::Add { to, a: old, b: step } if old == to => {
            Some(Op::AddAndAgain { to, step, a, b, work, target })
        }
        Op::AddNumber { to, a: old, number } if old == to => {
            let step = number as i16;
            (f64::from(step).to_bits() == number.to_bits()).then_some(Op::CountAndAgain {
                to,
                step,
                a,
                b,
                work,
                target,
            })
        }
        _ => None,
    }
}
