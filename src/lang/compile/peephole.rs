//! Puts quicker ops in the place of some, once a subgraph has been assembled. No op moves, so no target changes.

use crate::base::Scalar::{Boolean, Number};
use crate::lang::program::{Op, Path, Slot};

pub fn optimise(ops: &mut [Op]) {
    for at in 0..ops.len() {
        let op = specialised(ops[at]);
        ops[at] = ops.get(at + 1).and_then(|&next| fused(op, specialised(next))).unwrap_or(op);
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

/// The op that a quicker one stands for, when its common case does not apply.
pub fn general(op: Op) -> Op {
    let load = |to, sort, list, index| Op::LoadItem { to, sort, path: Path::item(list, index) };
    let store =
        |from, sort, list, index| Op::StoreItem { from, sort, path: Path::item(list, index) };
    match op {
        Op::LoadNumberItem { to, index, list } => load(to, Number, list, index),
        Op::LoadBooleanItem { to, index, list } | Op::JumpItemTrue { to, index, list, .. } => {
            load(to, Boolean, list, index)
        }
        Op::StoreNumberItem { from, index, list } => store(from, Number, list, index),
        Op::StoreBooleanItem { from, index, list } => store(from, Boolean, list, index),
        Op::CompareItem { to, path, .. } => Op::LoadBoxedItem { to, path },
        _ => op,
    }
}

/// One op that can do the work of two. The second stays, for the jumps that lead to it and for the uncommon cases.
fn fused(op: Op, next: Op) -> Option<Op> {
    use Op::{AgainIfAtMost, AgainIfLess};
    let small =
        |number: f64| Some(number as i16).filter(|&it| f64::from(it).to_bits() == number.to_bits());
    Some(match (op, next) {
        (
            Op::Add { to, a: old, b: step },
            AgainIfLess { a, b, work, target } | AgainIfAtMost { a, b, work, target },
        ) if old == to => Op::AddAndAgain { to, step, a, b, work, target },
        (
            Op::AddNumber { to, a: old, number },
            AgainIfLess { a, b, work, target } | AgainIfAtMost { a, b, work, target },
        ) if old == to => Op::CountAndAgain { to, step: small(number)?, a, b, work, target },
        (Op::AddNumber { to: sum, a, number }, Op::LoadNumberItem { to, index, list })
            if index == sum =>
        {
            Op::AddAndIndexList { sum, a, step: small(number)?, to, list }
        }
        (Op::AddNumber { to: sum, a, number }, Op::LoadTable { to, row, table, column })
            if row == sum =>
        {
            let (table, column) = (table.try_into().ok()?, column.try_into().ok()?);
            Op::AddAndIndexTable { sum, a, step: small(number)?, to, table, column }
        }
        (Op::LoadBooleanItem { to, index, list }, Op::JumpTrue { a, when, target }) if a == to => {
            Op::JumpItemTrue { to, index, list, when, target }
        }
        (Op::LoadBoxedItem { to, path }, Op::JumpBoxedEqual { sides, drops, .. }) => {
            let item = Slot::Frame(to);
            let side = (0..2).find(|&side| sides[side] == item && drops[side])?;
            let is_only_use = path.list != item && sides[1 - side] != item;
            is_only_use.then_some(Op::CompareItem { to, other: side == 0, path })?
        }
        _ => return None,
    })
}
