//! The inner loop: scalar ops, calls, and one trigger after another, with all state in registers.

use super::dispatch::Audience;
use super::listeners::Listener;
use super::{CallFrame, Cursor, Machine, State, grid_ops};
use crate::base::arithmetic::{Operator, remainder, remainder_by_whole, whole_index, wrap_int16};
use crate::program::{Op, Program, REGISTERS};
use crate::world::{Status, World};

/// Why the inner loop has stopped. The cursor is just past the op that stopped it.
pub enum Stop {
    End,
    Act(u32),
    Evaluate {
        memo: u32,
        target: u32,
    },
    Defer(u32),
    /// The cursor is at the start of a frame that the scalar stack has no room for.
    NeedsRoom,
    OutOfWork,
    TooDeep,
    ByZero(Operator),
    NoRow {
        table: u32,
        row: f64,
    },
}

fn window(scalars: &mut [f64], base: usize) -> Option<&mut [f64; REGISTERS]> {
    scalars.get_mut(base..)?.first_chunk_mut()
}

impl Machine {
    /// One long `match`, because each call out of it would cost more than the op itself.
    pub(super) fn run_ops(&mut self, program: &Program) -> Stop {
        let most_calls = self.most_calls();
        let probes =
            self.tracer.as_ref().and_then(|tracer| tracer.muted_probes(self.state.world.step));
        let State {
            world: World { globals, objects, tables, budget, grid, generator, .. },
            listeners,
            ..
        } = &mut self.state;
        let (ops, scalars, calls) = (&program.ops[..], &mut self.scalars[..], &mut self.calls);
        let (globals, variables) = (&mut globals.scalars[..], &mut objects.variables.scalars[..]);
        let Cursor { op: mut next, mut base, mut own, .. } = self.cursor;
        let Some(dispatch) = self.dispatches.last_mut() else { return Stop::End };
        let audience: &[Listener] = match dispatch.audience {
            Audience::Everyone(signal) if self.tracer.is_none() => {
                &listeners.of(signal)[..dispatch.end]
            }
            _ => &[],
        };
        let runs_visits_in_turn = self.tracer.as_ref().is_none_or(|tracer| !tracer.watches_visits);
        let mut work_left = budget.work;
        let Some(mut registers) = window(scalars, base) else { return Stop::NeedsRoom };

        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $when:expr, $target:expr) => {
                if ($holds) == $when {
                    // Keeps this a branch. A conditional move would stall the next fetch.
                    std::hint::cold_path();
                    next = $target as usize;
                }
            };
        }
        macro_rules! spend {
            ($work:expr) => {{
                work_left -= i64::from($work);
                if work_left < 0 {
                    break Stop::OutOfWork;
                }
            }};
        }
        macro_rules! cell {
            ($table:expr, $column:expr, $row:expr) => {{
                let (cells, row) =
                    (&mut tables[$table as usize].columns[$column as usize].scalars, r!($row));
                match whole_index(row).and_then(|row| cells.get_mut(row)) {
                    Some(cell) => cell,
                    None => break Stop::NoRow { table: $table, row },
                }
            }};
        }
        macro_rules! enter_frame {
            () => {
                match window(scalars, base) {
                    Some(frame) => registers = frame,
                    None => break Stop::NeedsRoom,
                }
            };
        }

        let stop = loop {
            let op = &ops[next];
            next += 1;
            match *op {
                Op::Load { to, number } => r!(to) = number,
                Op::Move { to, from } => r!(to) = r!(from),
                Op::LoadSelf { to } => {
                    r!(to) = self.cursor.this.map_or(0.0, |this| this.to_scalar())
                }
                Op::LoadGlobal { to, at } => r!(to) = globals[at as usize],
                Op::StoreGlobal { at, from } => globals[at as usize] = r!(from),
                Op::AddToGlobal { at, from } => globals[at as usize] += r!(from),
                Op::AddNumberToGlobal { at, number } => globals[at as usize] += number,
                Op::LoadOwn { to, at } => r!(to) = variables[own + at as usize],
                Op::StoreOwn { at, from } => variables[own + at as usize] = r!(from),
                Op::AddToOwn { at, from } => variables[own + at as usize] += r!(from),
                Op::AddNumberToOwn { at, number } => variables[own + at as usize] += number,
                Op::AddOwnToOwn { at, from_at } => {
                    variables[own + at as usize] += variables[own + from_at as usize]
                }
                Op::LoadCell { to, row, table, column } => r!(to) = *cell!(table, column, row),
                Op::StoreCell { from, row, table, column } => *cell!(table, column, row) = r!(from),

                Op::Add { to, a, b } => r!(to) = r!(a) + r!(b),
                Op::Subtract { to, a, b } => r!(to) = r!(a) - r!(b),
                Op::Multiply { to, a, b } => r!(to) = r!(a) * r!(b),
                Op::Divide { b, .. } if r!(b) == 0.0 => break Stop::ByZero(Operator::Divide),
                Op::Divide { to, a, b } => r!(to) = r!(a) / r!(b),
                Op::Remainder { b, .. } if r!(b) == 0.0 => break Stop::ByZero(Operator::Remainder),
                Op::Remainder { to, a, b } => r!(to) = remainder(r!(a), r!(b)),
                Op::AddNumber { to, a, number } => r!(to) = r!(a) + number,
                Op::SubtractFromNumber { to, a, number } => r!(to) = number - r!(a),
                Op::MultiplyByNumber { to, a, number } => r!(to) = r!(a) * number,
                Op::DivideByNumber { to, a, number } => r!(to) = r!(a) / number,
                Op::RemainderByWhole { to, a, divisor } => {
                    r!(to) = remainder_by_whole(r!(a), divisor)
                }
                Op::WrapInt16 { to } => r!(to) = wrap_int16(r!(to)),

                Op::Jump { target } => next = target as usize,
                Op::JumpEqual { a, b, when, target } => jump_if!(r!(a) == r!(b), when, target),
                Op::JumpLess { a, b, when, target } => jump_if!(r!(a) < r!(b), when, target),
                Op::JumpAtMost { a, b, when, target } => jump_if!(r!(a) <= r!(b), when, target),
                Op::JumpEqualNumber { a, number, when, target } => {
                    jump_if!(r!(a) == number, when, target)
                }
                Op::JumpLessNumber { a, number, when, target } => {
                    jump_if!(r!(a) < number, when, target)
                }
                Op::JumpAtMostNumber { a, number, when, target } => {
                    jump_if!(r!(a) <= number, when, target)
                }
                Op::JumpGreaterNumber { a, number, when, target } => {
                    jump_if!(r!(a) > number, when, target)
                }
                Op::JumpAtLeastNumber { a, number, when, target } => {
                    jump_if!(r!(a) >= number, when, target)
                }
                Op::Link { to, target } => r!(to) = f64::from_bits(target.into()),
                Op::JumpToLink { link, island } => {
                    next = island as usize + r!(link).to_bits() as usize
                }
                Op::Pass { passes, index, work, target, exit } => {
                    let (begun, limit) = (r!(passes), r!(passes.wrapping_add(1)));
                    if begun + 1.0 <= limit {
                        spend!(work);
                        (r!(index), r!(passes), next) = (begun, begun + 1.0, target as usize);
                    } else {
                        next = exit as usize;
                    }
                }
                Op::Spend { work } => spend!(work),

                Op::Call { frame, result, work, target } => {
                    spend!(work);
                    if calls.len() >= most_calls {
                        break Stop::TooDeep;
                    }
                    calls.push(CallFrame { return_to: next as u32, frame, result });
                    (next, base) = (target as usize, base + usize::from(frame));
                    enter_frame!();
                }
                Op::Return => {
                    let Some(caller) = calls.pop() else { break Stop::End };
                    (next, base) = (caller.return_to as usize, base - usize::from(caller.frame));
                    enter_frame!();
                }
                Op::ReturnScalar { from } => {
                    let (value, Some(caller)) = (r!(from), calls.pop()) else { break Stop::End };
                    (next, base) = (caller.return_to as usize, base - usize::from(caller.frame));
                    enter_frame!();
                    r!(caller.result) = value;
                }
                // Going straight on to the next listener saves leaving the loop for each object.
                Op::End => {
                    let Some(&Listener { object, handler, entry: Some(entry) }) =
                        audience.get(dispatch.next)
                    else {
                        break Stop::End;
                    };
                    let found = &objects.slots[object.slot as usize];
                    if found.status != Status::Alive
                        || found.generation != object.generation
                        || work_left < entry.work.into()
                    {
                        break Stop::End;
                    }
                    work_left -= i64::from(entry.work);
                    (dispatch.next, dispatch.handler) = (dispatch.next + 1, handler);
                    (next, own, self.cursor.this) =
                        (entry.op as usize, found.scalars as usize, Some(object));
                }
                Op::EndVisit => {
                    let begun =
                        runs_visits_in_turn.then(|| self.visits.next(grid, generator, work_left));
                    let Some(Some(visit)) = begun else { break Stop::End };
                    (next, work_left) = visit;
                    if work_left < 0 {
                        next += 1;
                        break Stop::OutOfWork;
                    }
                }
                Op::JumpCellIs { at, group, when, target } => {
                    let cell = grid.read(grid_ops::aim(grid, &program.grid, at));
                    jump_if!(program.grid.groups[usize::from(group)].has(cell), when, target)
                }
                Op::SwapMe { with } => grid.swap_me(grid_ops::aim(grid, &program.grid, with)),
                Op::RandomTurn { turns, saved } => {
                    r!(saved) = grid.turn.0.into();
                    grid.turn = turns.members()[generator.below(turns.members().len())];
                }
                Op::Grid(ref op) => grid_ops::run(op, registers, grid, generator, &program.grid),
                Op::Defer { target } => break Stop::Defer(target),

                Op::Evaluate { memo, target } => break Stop::Evaluate { memo, target },
                Op::SkipProbe { target } => jump_if!(
                    probes.is_none_or(|muted| muted.get(next) == Some(&true)),
                    true,
                    target
                ),
                Op::Act { action } => break Stop::Act(action),
            }
        };
        budget.work = work_left;
        (self.cursor.op, self.cursor.base, self.cursor.own) = (next, base, own);
        stop
    }
}
