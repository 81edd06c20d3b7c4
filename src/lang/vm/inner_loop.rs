//! The inner loop, which runs every op of a flow.

use std::hint::{black_box, cold_path};

use super::dispatch::{Audience, Then};
use super::listeners::Listener;
use super::{CallFrame, Machine, boxed_ops, grid_ops, memory, places, window};
use crate::base::Scalar::{Boolean, Number};
use crate::base::arithmetic::{Operator, remainder, remainder_by_whole, whole_index, wrap_int16};
use crate::base::vectors::{minus, plus};
use crate::base::{Bank, Outcome, TableId, Text, Value};
use crate::lang::frame::{Frame, REGISTERS};
use crate::lang::program::{Op, Path, Program};
use crate::world::Status;

impl Machine {
    /// Runs the flow at the cursor until it ends, waits or starts a dispatch.
    ///
    /// It is one long `match`, because each call out of it would cost more than most ops. But a callee that has a loop
    /// must never be inlined here: that loop would take the processor's registers from every op.
    #[inline(never)]
    pub(super) fn run_ops(&mut self, program: &Program) -> Outcome {
        // With a mask for its bounds check, a fetch has no branch, and so each op can end in its own copy of one.
        let mask = program.ops.len().next_power_of_two() - 1;
        let ops = &program.ops[..=mask];
        let mut next = self.stack.cursor.op;
        let mut registers = window(&mut self.scalars, self.stack.cursor.base);

        macro_rules! r {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! pair {
            ($parts:expr) => {
                [r!($parts[0]), r!($parts[1])]
            };
        }
        macro_rules! pair_at {
            ($first:expr) => {
                [r!($first), registers[usize::from($first) + 1]]
            };
        }
        /// Reading two registers at once would stall, if one of them has just been written alone.
        macro_rules! words {
            ($first:expr, $bank:expr) => {
                [r!($first), registers[usize::from($first) + usize::from($bank == Bank::Vector)]]
            };
        }
        macro_rules! set_pair {
            ($to:expr, $value:expr) => {
                [r!($to), registers[usize::from($to) + 1]] = $value
            };
        }
        macro_rules! world {
            () => {
                self.state.world
            };
        }
        macro_rules! global {
            ($at:expr) => {
                world!().globals.scalars[$at as usize]
            };
        }
        macro_rules! own {
            ($at:expr) => {
                world!().objects.variables.scalars[self.stack.cursor.own as usize + $at as usize]
            };
        }
        macro_rules! boxed {
            ($slot:expr) => {
                places::boxed($slot, &world!(), &self.stack, program)
            };
        }
        macro_rules! boxed_mut {
            ($slot:expr) => {
                places::boxed_mut($slot, &mut world!(), &mut self.stack).map(|(value, _)| value)
            };
        }
        macro_rules! owner {
            ($owner:expr) => {
                places::owner($owner, &self.stack, registers)
            };
        }
        macro_rules! go_to {
            ($target:expr) => {
                next = $target as usize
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
        /// For an op that does the work of the jump after it.
        macro_rules! jump_or_skip {
            ($holds:expr, $when:expr, $target:expr) => {
                // Else LLVM would count from this op's own position, and keep that in a register for every op.
                next = if ($holds) == $when { $target as usize } else { black_box(next) + 1 }
            };
        }
        /// Runs a method of the machine, which may move the registers.
        macro_rules! with_machine {
            ($outcome:expr) => {{
                self.stack.cursor.op = next;
                let result = $outcome?;
                go_to!(self.stack.cursor.op);
                registers = window(&mut self.scalars, self.stack.cursor.base);
                result
            }};
        }
        /// What the common case of an op that names a place gives. If nothing, the general case ends the op.
        macro_rules! common {
            ($case:expr) => {{
                let case = $case;
                let Some(found) = case else {
                    with_machine!(self.access(program));
                    continue;
                };
                found
            }};
        }
        /// Follows a path with a function of `places`.
        macro_rules! at {
            ($path:expr, mut $follow:ident) => {
                common!(places::$follow(boxed_mut!($path.list), $path, registers))
            };
            ($path:expr, $follow:ident) => {
                common!(places::$follow(boxed!($path.list), $path, registers))
            };
        }
        macro_rules! load_item {
            ($to:expr, $sort:expr, $path:expr) => {{
                let (list, position) = at!($path, item);
                r!($to) = common!(list.scalar($sort, position))
            }};
        }
        macro_rules! store_item {
            ($from:expr, $sort:expr, $path:expr) => {{
                let (list, position) = at!($path, mut item_mut);
                common!(list.set_scalar($sort, position, r!($from)))
            }};
        }
        /// In any other case, the op that follows decides.
        macro_rules! add_and_again {
            ($to:expr, $step:expr, $a:expr, $b:expr, $work:expr, $target:expr) => {{
                r!($to) += $step;
                if r!($a) < r!($b)
                    && let left = world!().budget.work - i64::from($work)
                    && left >= self.samples.floor
                {
                    world!().budget.work = left;
                    go_to!($target);
                } else {
                    cold_path();
                }
            }};
        }
        /// In any other case, the load that follows runs.
        macro_rules! add_and_load {
            ($sum:expr, $a:expr, $step:expr, $to:expr, $load:expr) => {{
                r!($sum) = r!($a) + f64::from($step);
                if let Some(number) = whole_index(r!($sum)).and_then($load) {
                    r!($to) = number;
                    next = black_box(next) + 1;
                }
            }};
        }
        macro_rules! set_words {
            ($to:expr, $bank:expr, $words:expr) => {
                match $words {
                    words if $bank == Bank::Vector => set_pair!($to, words),
                    [word, _] => r!($to) = word,
                }
            };
        }
        macro_rules! again_if {
            ($holds:expr, $work:expr, $target:expr) => {
                if $holds {
                    spend!($work);
                    go_to!($target);
                }
            };
        }
        /// It comes before the op changes anything, so that the op can start again after a sample.
        macro_rules! spend {
            ($work:expr) => {{
                let work = i64::from($work);
                if world!().budget.work - work < self.samples.floor {
                    with_machine!(self.sample_or_stop(program, work));
                    next -= 1;
                    continue;
                }
                world!().budget.work -= work;
            }};
        }
        macro_rules! begin_call {
            ($work:expr) => {
                spend!($work);
                if self.calls.len() + self.dispatches.len() > world!().budget.limits.depth as usize
                {
                    break Err(self.too_deep());
                }
            };
        }
        macro_rules! end_call {
            () => {{
                let Some(caller) = self.calls.pop() else { break Ok(()) };
                self.stack.cursor.base -= usize::from(caller.frame);
                go_to!(caller.return_to);
                registers = window(&mut self.scalars, self.stack.cursor.base);
                caller
            }};
        }
        macro_rules! cell {
            ($table:expr, $column:expr, $row:expr) => {{
                let (table, row) = (&mut world!().tables[$table as usize], r!($row));
                match whole_index(row)
                    .and_then(|row| table.columns[$column as usize].scalars.get_mut(row))
                {
                    Some(cell) => cell,
                    None => {
                        break Err(table.no_row(row, world!().catalog.tables.name(TableId($table))));
                    }
                }
            }};
        }

        let outcome = loop {
            let op = &ops[next & mask];
            next += 1;
            match *op {
                Op::Load { to, number } => r!(to) = number,
                Op::Move { to, from } => r!(to) = r!(from),
                Op::LoadSelf { to } => {
                    r!(to) = self.stack.cursor.this.map_or(0.0, |this| this.to_scalar())
                }
                Op::LoadGlobal { to, at } => r!(to) = global!(at),
                Op::StoreGlobal { at, from } => global!(at) = r!(from),
                Op::AddToGlobal { at, from } => global!(at) += r!(from),
                Op::AddNumberToGlobal { at, number } => global!(at) += number,
                Op::LoadOwn { to, at } => r!(to) = own!(at),
                Op::StoreOwn { at, from } => own!(at) = r!(from),
                Op::AddToOwn { at, from } => own!(at) += r!(from),
                Op::AddNumberToOwn { at, number } => own!(at) += number,
                Op::AddOwnToOwn { at, from_at } => {
                    let added = own!(from_at);
                    own!(at) += added
                }
                Op::Receive { to, position } => {
                    let first = self.dispatches.last().map_or(0, |it| it.arguments.start);
                    r!(to) = self.arguments[first + position as usize].to_scalar()
                }
                Op::Open { boxed } => {
                    if let Err(fault) = memory::open(&mut self.stack.boxed, boxed as usize) {
                        break Err(fault);
                    }
                }
                Op::Close { boxed } => {
                    #[cfg(test)]
                    program.subgraphs[program.subgraph_of(next - 1)]
                        .assert_temporaries_are_empty(&self.stack.boxed);
                    boxed_ops::close(boxed, &mut self.stack)
                }
                Op::CopyBoxed { to, from, moves: true } => {
                    boxed_ops::take(to, from, &mut world!(), &mut self.stack)
                }
                Op::CopyBoxed { to, from, .. } => {
                    boxed_ops::copy(to, from, &mut world!(), &mut self.stack, program)
                }
                Op::Unbox { to, sort, from } => {
                    r!(to) = common!(boxed!(from).and_then(|it| it.words(Bank::Scalar(sort))))[0]
                }
                Op::Drop { at } => {
                    if let Some(register) = self.stack.boxed.iter_mut().nth_back(at as usize) {
                        register.set(Value::None)
                    }
                }

                Op::FindRow { to, name, table } => {
                    let row = with_machine!(self.find_row(program, name, table));
                    r!(to) = row
                }
                Op::LoadTable { to, row, table, column } => r!(to) = *cell!(table, column, row),
                Op::StoreTable { from, row, table, column } => {
                    *cell!(table, column, row) = r!(from)
                }
                Op::LoadItem { to, sort, ref path } => load_item!(to, sort, path),
                Op::StoreItem { from, sort, ref path } => store_item!(from, sort, path),
                Op::LoadNumberItem { to, index, list } => {
                    load_item!(to, Number, &Path::item(list, index))
                }
                Op::StoreNumberItem { from, index, list } => {
                    store_item!(from, Number, &Path::item(list, index))
                }
                Op::LoadBooleanItem { to, index, list } => {
                    load_item!(to, Boolean, &Path::item(list, index))
                }
                Op::StoreBooleanItem { from, index, list } => {
                    store_item!(from, Boolean, &Path::item(list, index))
                }
                Op::JumpItemTrue { to, index, list, when, target } => {
                    load_item!(to, Boolean, &Path::item(list, index));
                    jump_or_skip!(r!(to).to_bits() != 0, when, target)
                }
                Op::AddAndIndexList { sum, a, step, to, list } => {
                    add_and_load!(sum, a, step, to, |position| match boxed!(list)? {
                        Value::List(list) => list.scalar(Number, position),
                        _ => None,
                    })
                }
                Op::AddAndIndexTable { sum, a, step, to, table, column } => {
                    let columns = &world!().tables[usize::from(table)].columns;
                    let cells = &columns[usize::from(column)].scalars;
                    add_and_load!(sum, a, step, to, |row| cells.get(row).copied())
                }
                Op::LoadPairItem { to, ref path } => {
                    let (list, position) = at!(path, item);
                    set_pair!(to, common!(list.vector(position)))
                }
                Op::StorePairItem { from, ref path } => {
                    let (list, position) = at!(path, mut item_mut);
                    common!(list.set_vector(position, pair_at!(from)))
                }
                Op::CompareItem { other, ref path, .. }
                    if let Op::JumpBoxedEqual { ref sides, when, target, .. } =
                        ops[next & mask]
                        && let Some(Value::Text(a @ Text::Short(_))) =
                            places::part(boxed!(path.list), path, registers)
                        && let Some(Value::Text(b @ Text::Short(_))) =
                            boxed!(sides[usize::from(other)]) =>
                {
                    jump_or_skip!(*a == *b, when, target)
                }
                Op::LoadBoxedItem { to, ref path } | Op::CompareItem { to, ref path, .. } => {
                    let (world, stack) = (&mut world!(), &mut self.stack);
                    common!(boxed_ops::load(to, path, world, registers, stack, program))
                }
                Op::LoadPart { to, bank, ref path } => {
                    set_words!(to, bank, common!(at!(path, part).words(bank)))
                }
                Op::StorePart { from, bank, ref path } => {
                    common!(at!(path, mut part_mut).set_words(bank, words!(from, bank)))
                }
                Op::LoadLength { to, ref path } => r!(to) = f64::from(at!(path, length) as u32),
                Op::Append { from, bank, list } => {
                    common!(match places::boxed_mut(list, &mut world!(), &mut self.stack) {
                        Some((Value::List(list), budget)) =>
                            list.push(bank, &registers[from.into()..], budget),
                        _ => None,
                    })
                }
                Op::LoadEntry { to, bank, place } => {
                    let from = &program.places[place as usize].place;
                    let words = places::entry_words(&world!(), registers, &self.stack, from, bank);
                    set_words!(to, bank, common!(words))
                }
                Op::StoreEntry { from, bank, place } => {
                    let (to, words) = (&program.places[place as usize].place, words!(from, bank));
                    let frame = Frame { world: &mut world!(), registers, stack: &mut self.stack };
                    common!(places::set_entry_words(frame, to, bank, words))
                }
                Op::LoadField { to, bank, owner, field } => {
                    match *common!(places::field(owner!(owner), field, &mut world!())) {
                        [x, y, ..] if bank == Bank::Vector => set_pair!(to, [x, y]),
                        ref scalars => r!(to) = *common!(scalars.first()),
                    }
                }
                Op::StoreField { from, bank, owner, field } => {
                    match common!(places::field(owner!(owner), field, &mut world!())) {
                        [x, y, ..] if bank == Bank::Vector => [*x, *y] = pair_at!(from),
                        scalars => *common!(scalars.first_mut()) = r!(from),
                    }
                }
                Op::LoadProperty { to, owner, property } => {
                    let transform = &common!(places::object(owner!(owner), &world!())).transform;
                    match *transform.numbers(property) {
                        [x, y] => set_pair!(to, [x, y]),
                        [number] => r!(to) = number,
                        _ => r!(to) = transform.get(property).to_scalar(),
                    }
                }
                Op::StoreProperty { from, owner, property } => {
                    let id = common!(owner!(owner).filter(|&id| {
                        world!().objects.get(id).is_some_and(|it| !it.is_attached)
                    }));
                    match world!().objects.transform_mut(id).numbers_mut(property) {
                        [x, y] => [*x, *y] = pair_at!(from),
                        numbers => *common!(numbers.first_mut()) = r!(from),
                    }
                }

                Op::Add { to, a, b } => r!(to) = r!(a) + r!(b),
                Op::Subtract { to, a, b } => r!(to) = r!(a) - r!(b),
                Op::Multiply { to, a, b } => r!(to) = r!(a) * r!(b),
                Op::Divide { b, .. } if r!(b) == 0.0 => break Err(Operator::Divide.by_zero()),
                Op::Divide { to, a, b } => r!(to) = r!(a) / r!(b),
                Op::Remainder { b, .. } if r!(b) == 0.0 => break Err(Operator::Remainder.by_zero()),
                Op::Remainder { to, a, b } => r!(to) = remainder(r!(a), r!(b)),
                Op::AddNumber { to, a, number } => r!(to) = r!(a) + number,
                Op::SubtractFromNumber { to, a, number } => r!(to) = number - r!(a),
                Op::MultiplyByNumber { to, a, number } => r!(to) = r!(a) * number,
                Op::DivideByNumber { to, a, number } => r!(to) = r!(a) / number,
                Op::RemainderByWhole { to, a, divisor } => {
                    r!(to) = remainder_by_whole(r!(a), divisor)
                }
                Op::WrapInt16 { to } => r!(to) = wrap_int16(r!(to)),
                Op::Pair { to, from } => set_pair!(to, pair!(from)),
                Op::AddPairs { to, a, b } => set_pair!(to, plus(pair!(a), pair!(b))),
                Op::SubtractPairs { to, a, b } => set_pair!(to, minus(pair!(a), pair!(b))),
                Op::MultiplyPairs { to, a, b } => {
                    set_pair!(to, [r!(a[0]) * r!(b[0]), r!(a[1]) * r!(b[1])])
                }
                Op::DividePairs { b, operator, .. } if r!(b[0]) == 0.0 || r!(b[1]) == 0.0 => {
                    break Err(operator.by_zero());
                }
                Op::DividePairs { to, a, b, operator: Operator::Divide } => {
                    set_pair!(to, [r!(a[0]) / r!(b[0]), r!(a[1]) / r!(b[1])])
                }
                Op::DividePairs { to, a, b, .. } => {
                    set_pair!(to, [remainder(r!(a[0]), r!(b[0])), remainder(r!(a[1]), r!(b[1]))])
                }

                Op::Jump { target } => go_to!(target),
                Op::JumpTrue { a, when, target } => jump_if!(r!(a).to_bits() != 0, when, target),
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
                    jump_if!(own!(at) == number, when, target)
                }
                Op::JumpOwnLess { at, number, when, target } => {
                    jump_if!(own!(at) < number, when, target)
                }
                Op::JumpOwnAtMost { at, number, when, target } => {
                    jump_if!(own!(at) <= number, when, target)
                }
                Op::JumpOwnGreater { at, number, when, target } => {
                    jump_if!(own!(at) > number, when, target)
                }
                Op::JumpOwnAtLeast { at, number, when, target } => {
                    jump_if!(own!(at) >= number, when, target)
                }
                Op::JumpBoxedEqual { ref sides, drops, when, target } => {
                    // Short texts count no work, and hold nothing that would have to be dropped.
                    if let Some(Value::Text(a @ Text::Short(_))) = boxed!(sides[0])
                        && let Some(Value::Text(b @ Text::Short(_))) = boxed!(sides[1])
                    {
                        jump_if!(*a == *b, when, target)
                    } else {
                        jump_if!(with_machine!(self.are_equal(program, sides, drops)), when, target)
                    }
                }
                Op::Link { to, target } => r!(to) = f64::from_bits(target.into()),
                Op::JumpToLink { link, subgraph } => {
                    go_to!(subgraph as usize + r!(link).to_bits() as usize)
                }
                Op::Pass { passes, index, work, target, exit } => {
                    let [begun, limit] = pair_at!(passes);
                    if begun + 1.0 <= limit {
                        spend!(work);
                        (r!(index), r!(passes)) = (begun, begun + 1.0);
                        go_to!(target);
                    } else {
                        go_to!(exit);
                    }
                }
                Op::Again { work, target } => again_if!(true, work, target),
                Op::AgainIfLess { a, b, work, target } => again_if!(r!(a) < r!(b), work, target),
                Op::AgainIfAtMost { a, b, work, target } => again_if!(r!(a) <= r!(b), work, target),
                Op::AddAndAgain { to, step, a, b, work, target } => {
                    add_and_again!(to, r!(step), a, b, work, target)
                }
                Op::CountAndAgain { to, step, a, b, work, target } => {
                    add_and_again!(to, f64::from(step), a, b, work, target)
                }
                Op::Spend { work } => spend!(work),

                Op::Call { frame, result, work, target } => {
                    begin_call!(work);
                    let base = self.stack.cursor.base + usize::from(frame);
                    if self.scalars.len() <= base + REGISTERS {
                        self.stack.cursor.op = next;
                        self.reserve_scalars(base)?;
                    }
                    self.calls.push(CallFrame { return_to: next as u32, frame, result });
                    self.stack.cursor.base = base;
                    go_to!(target);
                    registers = window(&mut self.scalars, base);
                }
                Op::Enter { work } => {
                    begin_call!(work);
                }
                Op::Return => _ = end_call!(),
                Op::ReturnScalar { from } => {
                    let value = r!(from);
                    let caller = end_call!();
                    r!(caller.result) = value;
                }
                // Going straight on to the next listener saves leaving the loop for each object.
                Op::End => {
                    let Some(dispatch) = self.dispatches.last_mut() else { break Ok(()) };
                    let (Audience::Everyone(signal), true) =
                        (dispatch.audience, dispatch.next < dispatch.end && self.tracer.is_none())
                    else {
                        break Ok(());
                    };
                    let Listener { object, handler, entry: Some(entry), .. } =
                        self.state.listeners.of(signal)[dispatch.next]
                    else {
                        break Ok(());
                    };
                    let (found, left) =
                        (&world!().objects[object], world!().budget.work - i64::from(entry.work));
                    if found.status != Status::Alive
                        || found.generation != object.generation
                        || left < self.samples.floor
                    {
                        break Ok(());
                    }
                    let cursor = &mut self.stack.cursor;
                    (cursor.this, cursor.own, cursor.own_boxed) =
                        (Some(object), found.scalars, found.values);
                    (dispatch.next, dispatch.handler, world!().budget.work) =
                        (dispatch.next + 1, handler, left);
                    go_to!(entry.op);
                }
                Op::EndVisit => {
                    let world = &mut world!();
                    let goes_on = self.tracer.as_ref().is_none_or(|tracer| !tracer.watches_visits);
                    let begun = goes_on.then(|| {
                        self.visits.next(&mut world.grid, &mut world.rng, world.budget.work)
                    });
                    let Some(Some((op, work))) = begun else { break Ok(()) };
                    world.budget.work = work;
                    go_to!(op);
                    if work < 0 {
                        let fault = world.budget.limits.out_of_work();
                        self.stack.cursor.op = op + 1;
                        self.abort_start(program, fault);
                        return Ok(());
                    }
                }

                Op::JumpCellIs { at, group, when, target } => {
                    let grid = &world!().grid;
                    let cell = grid.read(grid_ops::aim(grid, &program.grid, at));
                    jump_if!(program.grid.groups[usize::from(group)].has(cell), when, target)
                }
                Op::SwapMe { with } => {
                    let grid = &mut world!().grid;
                    grid.swap_me(grid_ops::aim(grid, &program.grid, with))
                }
                Op::RandomTurn { turns, saved } => {
                    r!(saved) = world!().grid.turn.0.into();
                    world!().grid.turn = turns.members()[world!().rng.below(turns.members().len())];
                }
                Op::Grid(ref op) => grid_ops::run(
                    op,
                    registers,
                    &mut world!().grid,
                    &mut world!().rng,
                    &program.grid,
                ),
                Op::Defer { target } => {
                    with_machine!(self.defer(program, target).map(|()| self.sample(program)))
                }

                Op::Evaluate { memo, target } => {
                    if self.memos.values.len() < program.memos {
                        self.memos.values.resize(program.memos, None);
                    }
                    if self.memos.get(memo).is_none() {
                        self.memos.returns.push(next);
                        go_to!(target);
                    }
                }
                Op::SkipProbe { target } => {
                    let muted =
                        self.tracer.as_ref().and_then(|tracer| tracer.muted_probes(world!().step));
                    jump_if!(muted.is_none_or(|muted| muted.get(next) == Some(&true)), true, target)
                }
                Op::Native { call } => {
                    let call = &program.natives[call as usize];
                    if world!().budget.bytes > world!().budget.limits.bytes && call.may_allocate {
                        with_machine!(self.recount_if_due());
                    }
                    if let Err(fault) = (call.run)(&mut world!(), registers, &mut self.stack, call)
                    {
                        break Err(fault);
                    }
                    if (self.stack.request.is_some() || world!().budget.work < self.samples.floor)
                        && let Then::Dispatch =
                            with_machine!(self.after_native(program, call.frame))
                    {
                        return Ok(());
                    }
                }
                Op::Act { action } => {
                    if let Then::Dispatch =
                        with_machine!(self.act(program, &program.actions[action as usize]))
                    {
                        return Ok(());
                    }
                }
            }
        };
        self.stack.cursor.op = next;
        outcome
    }
}
