//! Runs the grid's ops, which stay in the inner loop's frame but out of its `match`.

use crate::lang::frame::Window;
use crate::lang::program::{GridConstants, GridOp, Offset};
use crate::world::{Grid, Rng, Spot, Turn};

/// The cell that a constant vector addresses.
#[inline(always)]
pub fn aim(grid: &Grid, constants: &GridConstants, offset: Offset) -> Option<Spot> {
    let turned = constants.offsets[usize::from(offset)][usize::from(grid.turn.0) % Turn::SLOTS];
    grid.beside(grid.me, turned.map(i32::from))
}

#[inline(never)]
pub fn run(
    op: &GridOp,
    registers: &mut Window,
    grid: &mut Grid,
    rng: &mut Rng,
    constants: &GridConstants,
) {
    let spot = |offset: Offset| aim(grid, constants, offset);
    let group = |group: u16| &constants.groups[usize::from(group)];
    let register = |at: u16| registers[usize::from(at)];
    let (to, result): (_, u8) = match *op {
        GridOp::Is { to, at, group: of } => (to, group(of).has(grid.read(spot(at))).into()),
        GridOp::Read { to, at, datum } => (to, grid.read(spot(at)).0[datum as usize]),
        GridOp::Touching { to, at, group: of } => {
            (to, grid.count_around(spot(at), group(of)).min(1))
        }
        GridOp::CountTouching { to, at, group: of } => (to, grid.count_around(spot(at), group(of))),
        GridOp::SaveTurn { to } => (to, grid.turn.0),
        GridOp::Exchange { a, b } => return grid.exchange(spot(a), spot(b)),
        GridOp::Duplicate { from, to } => return grid.duplicate(spot(from), spot(to)),
        GridOp::Change { at, element, keeps_same } => {
            return grid.change(spot(at), register(element) as u8, keeps_same, rng);
        }
        GridOp::Write { at, datum, from, adds } => {
            return grid.write(spot(at), datum, register(from), adds);
        }
        GridOp::RestoreTurn { from } => return grid.turn = Turn(register(from) as u8),
        GridOp::SetTurn { turns, position } => return grid.turn = turns.member(register(position)),
    };
    registers[usize::from(to)] = result.into();
}
