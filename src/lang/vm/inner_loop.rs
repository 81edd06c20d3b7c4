//! The inner loop: scalar ops, calls, and one trigger after another, with all state in registers.

use std::hint::cold_path;

use super::dispatch::Audience;
use super::listeners::Listener;
use super::{CallFrame, Cursor, Machine, State, grid_ops, quick};
use crate::base::FieldId;
use crate::base::arithmetic::{Operator, remainder, remainder_by_whole, whole_index, wrap_int16};
use crate::lang::program::{Boxed, Home, Op, Parts, Program, REGISTERS};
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
    /// The next visit cannot begin.
    NoWorkToStart,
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
    /// One long `match`, because each call out of it would cost more than the op itself. An arm
    /// that does call out is marked cold, so that only it pays for saving the loop's registers.
    #[inline(never)]
    pub(super) fn run_ops(&mut self, program: &Program) -> Stop {
        let most_calls = self.most_calls();
        let probes =
            self.tracer.as_ref().and_then(|tracer| tracer.muted_probes(self.state.world.step));
        let State {
            world: World { catalog, globals: all_globals, objects, tables, budget, grid, rng, .. },
            listeners,
            ..
        } = &mut self.state;
        let (ops, scalars, calls) = (&program.ops[..], &mut self.scalars[..], &mut self.calls);
        let (globals, variables) =
            (&mut all_globals.scalars[..], &mut objects.variables.scalars[..]);
        let Cursor { op: first, mut base, mut own, .. } = self.cursor;
        // The ops to come. Walking a slice takes fewer instructions and registers than an index.
        let mut ahead = ops[first..].iter();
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
        macro_rules! next {
            () => {
                ops.len() - ahead.len()
            };
        }
        macro_rules! go_to {
            ($target:expr) => {
                ahead = ops[$target as usize..].iter()
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $when:expr, $target:expr) => {
                if ($holds) == $when {
                    // Keeps this a branch. A conditional move would stall the next fetch.
                    cold_path();
                    go_to!($target);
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
        macro_rules! boxed {
            ($place:expr) => {{
                let Boxed { home, at } = $place;
                match home {
                    Home::Frame => self.boxed.iter_mut().nth_back(at.into()),
                    Home::Global => all_globals.values.get_mut(usize::from(at)),
                    Home::Own => self.cursor.this.and_then(|this| {
                        let first = objects.slots.get(this.slot as usize)?.values;
                        objects.variables.values.get_mut(first as usize + usize::from(at))
                    }),
                }
            }};
        }
        macro_rules! object {
            ($owner:expr) => {
                quick::object(quick::owner($owner, self.cursor.this, registers), &objects.slots)
            };
        }
        macro_rules! change {
            ($from:expr, $parts:expr, $operator:expr) => {
                quick::Change {
                    values: [r!($from[0]), r!($from[1])],
                    parts: $parts,
                    operator: $operator,
                    numbers: catalog.numbers,
                }
            };
        }
        macro_rules! quickly {
            ($to:expr, $value:expr) => {
                if let Some(value) = $value {
                    r!($to) = value;
                    ahead.next();
                }
            };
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
            let Some(op) = ahead.next() else { break Stop::End };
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
                Op::LoadTable { to, row, table, column } => r!(to) = *cell!(table, column, row),
                Op::StoreTable { from, row, table, column } => {
                    *cell!(table, column, row) = r!(from)
                }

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

                Op::Jump { target } => go_to!(target),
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
                Op::JumpOwnEqual { at, number, when, target } => {
                    jump_if!(variables[own + usize::from(at)] == number, when, target)
                }
                Op::JumpOwnLess { at, number, when, target } => {
                    jump_if!(variables[own + usize::from(at)] < number, when, target)
                }
                Op::JumpOwnAtMost { at, number, when, target } => {
                    jump_if!(variables[own + usize::from(at)] <= number, when, target)
                }
                Op::JumpOwnGreater { at, number, when, target } => {
                    jump_if!(variables[own + usize::from(at)] > number, when, target)
                }
                Op::JumpOwnAtLeast { at, number, when, target } => {
                    jump_if!(variables[own + usize::from(at)] >= number, when, target)
                }
                Op::Link { to, target } => r!(to) = f64::from_bits(target.into()),
                Op::JumpToLink { link, subgraph } => {
                    go_to!(subgraph as usize + r!(link).to_bits() as usize)
                }
                Op::Pass { passes, index, work, target, exit } => {
                    let (begun, limit) = (r!(passes), r!(passes.wrapping_add(1)));
                    if begun + 1.0 <= limit {
                        spend!(work);
                        (r!(index), r!(passes)) = (begun, begun + 1.0);
                        go_to!(target);
                    } else {
                        go_to!(exit);
                    }
                }
                Op::Spend { work } => spend!(work),

                Op::Call { frame, result, work, target } => {
                    spend!(work);
                    if calls.len() >= most_calls {
                        break Stop::TooDeep;
                    }
                    calls.push(CallFrame { return_to: next!() as u32, frame, result });
                    base += usize::from(frame);
                    go_to!(target);
                    enter_frame!();
                }
                Op::Return => {
                    let Some(caller) = calls.pop() else { break Stop::End };
                    base -= usize::from(caller.frame);
                    go_to!(caller.return_to);
                    enter_frame!();
                }
                Op::ReturnScalar { from } => {
                    let (value, Some(caller)) = (r!(from), calls.pop()) else { break Stop::End };
                    base -= usize::from(caller.frame);
                    go_to!(caller.return_to);
                    enter_frame!();
                    r!(caller.result) = value;
                }
                // Going straight on to the next listener saves leaving the loop for each object.
                Op::End => {
                    let Some(&Listener { object, handler, entry: Some(entry), .. }) =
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
                    (own, self.cursor.this) = (found.scalars as usize, Some(object));
                    go_to!(entry.op);
                }
                Op::EndVisit => {
                    cold_path();
                    let begun = runs_visits_in_turn.then(|| self.visits.next(grid, rng, work_left));
                    let Some(Some((op, work))) = begun else { break Stop::End };
                    work_left = work;
                    go_to!(op);
                    if work_left < 0 {
                        ahead.next();
                        break Stop::NoWorkToStart;
                    }
                }
                Op::Receive { to, position } => {
                    r!(to) =
                        quick::scalar(&self.arguments[dispatch.arguments.start + position as usize])
                }

                Op::LoadItem { to, index, list } => {
                    quickly!(to, boxed!(list).and_then(|list| quick::item(list, r!(index))))
                }
                Op::LoadLength { to, list } => {
                    let list = boxed!(list).filter(|_| !quick::is_count_due(budget));
                    quickly!(to, list.map(|list| list.items().len() as f64))
                }
                Op::StoreItem { from, scalar, index, list } => {
                    cold_path();
                    let store = |list| quick::set_item(list, r!(index), scalar, r!(from), budget);
                    if boxed!(list).and_then(store).is_some() {
                        ahead.next();
                    }
                }
                Op::LoadInnerItem { to, indexes: [outer, inner], list } => {
                    let row =
                        boxed!(list).and_then(|list| list.items().get(whole_index(r!(outer))?));
                    quickly!(to, row.and_then(|row| quick::item(row, r!(inner))))
                }
                Op::ChangeItem { from, indexes: [outer, inner], is_inner, list, operator } => {
                    cold_path();
                    let change = change!([from; 2], Parts::X, operator);
                    let indexes = &[r!(outer), r!(inner)][..1 + usize::from(is_inner)];
                    if boxed!(list)
                        .and_then(|it| quick::change_item(it, indexes, change, budget))
                        .is_some()
                    {
                        ahead.next();
                    }
                }
                Op::AppendItem { from, scalar, list } => {
                    cold_path();
                    let append = |list| quick::append(list, scalar, r!(from), budget);
                    if boxed!(list).filter(|_| work_left >= 0).and_then(append).is_some() {
                        ahead.next();
                    }
                }
                Op::LoadField { to, owner, field } => {
                    cold_path();
                    let at =
                        object!(owner).and_then(|it| quick::field(it, FieldId(field), catalog));
                    quickly!(to, at.map(|at| variables[at]))
                }
                Op::StoreField { from, owner, field, adds } => {
                    cold_path();
                    if let Some(at) =
                        object!(owner).and_then(|it| quick::field(it, FieldId(field), catalog))
                    {
                        variables[at] = if adds { variables[at] + r!(from) } else { r!(from) };
                        ahead.next();
                    }
                }
                Op::LoadProperty { to, owner, property, axis, actions } => {
                    cold_path();
                    if let Some(object) = object!(owner) {
                        r!(to) = quick::property(object, property, axis);
                        ahead.nth(usize::from(actions) - 1);
                    }
                }
                Op::LoadPropertyParts { to, owner, property } => {
                    cold_path();
                    if let Some(parts) =
                        object!(owner).and_then(|it| quick::property_parts(it, property))
                    {
                        [r!(to), r!(to.wrapping_add(1))] = parts;
                        ahead.next();
                    }
                }
                Op::StoreProperty { from, owner, property, parts, operator } => {
                    cold_path();
                    let (change, slots, touched) =
                        (change!(from, parts, operator), &mut objects.slots, &mut objects.touched);
                    let store = |id| quick::change_property(id, property, change, slots, touched);
                    if quick::owner(owner, self.cursor.this, registers).and_then(store).is_some() {
                        ahead.next();
                    }
                }
                Op::StoreVector { from, vector, parts, operator } => {
                    cold_path();
                    let change = change!(from, parts, operator);
                    if boxed!(vector).and_then(|it| quick::change_vector(it, change)).is_some() {
                        ahead.next();
                    }
                }
                Op::LoadVector { to, vector } => {
                    [r!(to), r!(to.wrapping_add(1))] = quick::vector(boxed!(vector))
                }
                Op::LoadAxis { to, vector, axis } => {
                    r!(to) = quick::vector(boxed!(vector))[usize::from(axis & 1)]
                }
                Op::Open { boxed, action } => {
                    cold_path();
                    if quick::open(&mut self.boxed, boxed as usize, Self::MOST_BOXED).is_none() {
                        break Stop::Act(action);
                    }
                }
                Op::Close { boxed } => {
                    cold_path();
                    #[cfg(test)]
                    program.subgraphs[program.subgraph_of(next!() - 1)]
                        .assert_temporaries_are_empty(&self.boxed);
                    quick::close(&mut self.boxed, boxed as usize)
                }
                Op::Calculate { to, formula, a, b, c } => {
                    cold_path();
                    quickly!(to, quick::calculate(formula, r!(a), r!(b), r!(c), budget))
                }
                Op::Random { to, min, max } => {
                    cold_path();
                    quickly!(to, quick::random(r!(min), r!(max), rng, budget))
                }

                Op::JumpCellIs { at, group, when, target } => {
                    let cell = grid.read(grid_ops::aim(grid, &program.grid, at));
                    jump_if!(program.grid.groups[usize::from(group)].has(cell), when, target)
                }
                Op::SwapMe { with } => grid.swap_me(grid_ops::aim(grid, &program.grid, with)),
                Op::RandomTurn { turns, saved } => {
                    r!(saved) = grid.turn.0.into();
                    grid.turn = turns.members()[rng.below(turns.members().len())];
                }
                Op::Grid(ref op) => {
                    cold_path();
                    grid_ops::run(op, registers, grid, rng, &program.grid)
                }
                Op::Defer { target } => break Stop::Defer(target),

                Op::Evaluate { memo, target } => break Stop::Evaluate { memo, target },
                Op::SkipProbe { target } => jump_if!(
                    probes.is_none_or(|muted| muted.get(next!()) == Some(&true)),
                    true,
                    target
                ),
                Op::Act { action } => break Stop::Act(action),
            }
        };
        budget.work = work_left;
        (self.cursor.op, self.cursor.base, self.cursor.own) = (next!(), base, own);
        stop
    }
}
