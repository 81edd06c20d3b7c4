//! The inner loop, which runs every op of a flow.

use std::hint::cold_path;

use super::dispatch::{Audience, Then};
use super::listeners::Listener;
use super::places::{self, at_member, at_path};
use super::{CallFrame, Machine, grid_ops, memory, window};
use crate::base::arithmetic::{Operator, remainder, remainder_by_whole, whole_index, wrap_int16};
use crate::base::vectors::{minus, plus};
use crate::base::{Bank, Budget, Outcome, Scalar, TableId, Text, Value};
use crate::lang::frame::{Frame, REGISTERS, Reader};
use crate::lang::program::{Op, Program, Slot};
use crate::lang::registry::mismatch;
use crate::world::{Member, Status};

impl Machine {
    /// Runs the flow at the cursor until it ends, waits or starts a dispatch.
    ///
    /// It is one long `match`, because each call out of it would cost more than most ops.
    #[inline(never)]
    #[expect(unused_assignments, reason = "a call finds its registers anew in any case")]
    pub(super) fn run_ops(&mut self, program: &Program) -> Outcome {
        let ops = &program.ops[..];
        // The ops to come. Walking a slice takes fewer instructions and registers than an index.
        let mut ahead = ops[self.stack.cursor.op..].iter();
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
                places::boxed_mut($slot, &mut world!(), &mut self.stack).0
            };
        }
        macro_rules! set_boxed {
            ($slot:expr, $value:expr) => {
                if let Some(place) = boxed_mut!($slot) {
                    place.set($value)
                }
            };
        }
        /// A value that is made right in its place is quicker than one that is cloned and then moved.
        macro_rules! copy_boxed {
            ($slot:expr, $from:expr) => {
                match *$from {
                    Value::Number(number) => set_boxed!($slot, Value::Number(number)),
                    Value::Text(Text::Short(text)) => {
                        set_boxed!($slot, Value::Text(Text::Short(text)))
                    }
                    Value::List(ref list) => {
                        let list = list.clone();
                        set_boxed!($slot, Value::List(list))
                    }
                    ref other => {
                        let value = other.clone();
                        set_boxed!($slot, value)
                    }
                }
            };
        }
        macro_rules! owner {
            ($owner:expr) => {
                places::owner($owner, &self.stack, registers)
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
        /// Runs a method of the machine, which may move the registers.
        macro_rules! with_machine {
            ($outcome:expr) => {{
                self.stack.cursor.op = next!();
                let result = $outcome?;
                registers = window(&mut self.scalars, self.stack.cursor.base);
                result
            }};
        }
        macro_rules! spend {
            ($work:expr) => {{
                world!().budget.work -= i64::from($work);
                if world!().budget.work < self.samples.floor {
                    with_machine!(self.sample_or_stop(program));
                }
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
            let Some(op) = ahead.next() else { break Ok(()) };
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
                    program.subgraphs[program.subgraph_of(next!() - 1)]
                        .assert_temporaries_are_empty(&self.stack.boxed);
                    self.stack.boxed.truncate(self.stack.boxed.len() - boxed as usize)
                }
                Op::CopyBoxed { to, from, moves: true } => {
                    let value = boxed_mut!(from).map(std::mem::take).unwrap_or_default();
                    set_boxed!(to, value)
                }
                Op::CopyBoxed { to, from, .. } => {
                    copy_boxed!(to, boxed!(from).unwrap_or(&Value::None))
                }
                Op::Unbox { to, sort, from } => match (sort, boxed!(from)) {
                    (Scalar::Number, Some(&Value::Number(number))) => r!(to) = number,
                    (Scalar::Boolean, Some(&Value::Boolean(boolean))) => {
                        r!(to) = u8::from(boolean).into()
                    }
                    (_, other) => {
                        break Err(mismatch(
                            sort.value(0.0).ty().into(),
                            other.unwrap_or(&Value::None),
                        ));
                    }
                },
                Op::Drop { at } => {
                    if let Some(register) = self.stack.boxed.iter_mut().nth_back(at as usize) {
                        register.set(Value::None)
                    }
                }

                Op::FindRow { to, name, table } => {
                    let (row, rows) =
                        (boxed!(name).unwrap_or(&Value::None), &world!().tables[table as usize]);
                    let found = row.as_text().and_then(|name| rows.row_named(name)).map_or_else(
                        || rows.row(row, world!().catalog.tables.name(TableId(table))),
                        Ok,
                    );
                    spend!((row.weight() / Budget::BYTES_PER_WORK) as u32);
                    match found {
                        Ok(row) => r!(to) = f64::from(row as u32),
                        Err(fault) => break Err(fault),
                    }
                }
                Op::LoadTable { to, row, table, column } => r!(to) = *cell!(table, column, row),
                Op::StoreTable { from, row, table, column } => {
                    *cell!(table, column, row) = r!(from)
                }
                Op::LoadItem { to, bank, ref path } => {
                    let item = places::item(boxed!(path.list), path, registers);
                    match item.and_then(|(list, position)| list.scalar(position)) {
                        Some(item) => r!(to) = item,
                        None => with_machine!(self.load_register(
                            program,
                            &at_path(path, program),
                            bank,
                            to
                        )),
                    }
                }
                Op::LoadPairItem { to, ref path } => {
                    let item = places::item(boxed!(path.list), path, registers);
                    match item.and_then(|(list, position)| list.vectors()?.get(position)) {
                        Some(&item) => set_pair!(to, item),
                        None => with_machine!(self.load_register(
                            program,
                            &at_path(path, program),
                            Bank::Vector,
                            to
                        )),
                    }
                }
                Op::LoadBoxedItem { to, ref path } => {
                    let item = places::item(boxed!(path.list), path, registers);
                    match item.and_then(|(list, position)| list.values()?.get(position)) {
                        Some(item) => copy_boxed!(Slot::Frame(to), item),
                        None => with_machine!(self.load_register(
                            program,
                            &at_path(path, program),
                            Bank::Boxed,
                            to
                        )),
                    }
                }
                Op::StoreItem { from, sort, ref path } => {
                    let item = places::item_mut(boxed_mut!(path.list), path, registers);
                    if !item
                        .is_some_and(|(list, position)| list.set_scalar(sort, position, r!(from)))
                    {
                        with_machine!(self.store_item(program, path, sort, from))
                    }
                }
                Op::StorePairItem { from, ref path } => {
                    let item = places::item_mut(boxed_mut!(path.list), path, registers);
                    match item.and_then(|(list, position)| list.vector_mut(position)) {
                        Some(item) => *item = pair_at!(from),
                        None => with_machine!(self.store_register(
                            program,
                            &at_path(path, program),
                            Bank::Vector,
                            from
                        )),
                    }
                }
                Op::Append { from, bank, list } => {
                    let (words, budget) = (words!(from, bank), &world!().budget);
                    if budget.bytes > budget.limits.bytes {
                        with_machine!(self.recount_if_due());
                    }
                    if let Err(fault) =
                        places::append(list, bank, words, &mut world!(), &mut self.stack)
                    {
                        break Err(fault);
                    }
                    spend!(0);
                }
                Op::LoadLength { to, ref path } => {
                    let length = match places::length(boxed!(path.list), path, registers) {
                        Some(length) => length,
                        None => with_machine!(self.length(program, path)),
                    };
                    r!(to) = f64::from(length as u32)
                }
                Op::LoadPart { to, bank: Bank::Boxed, ref path } => {
                    match places::part(boxed!(path.list), path, registers) {
                        Some(part) => copy_boxed!(Slot::Frame(to), part),
                        None => with_machine!(self.load_register(
                            program,
                            &at_path(path, program),
                            Bank::Boxed,
                            to
                        )),
                    }
                }
                Op::LoadPart { to, ref path, .. }
                    if let Some(word) = places::field_word(boxed!(path.list), path, registers) =>
                {
                    r!(to) = word
                }
                Op::LoadPart { to, bank, ref path } => {
                    match places::words(boxed!(path.list), path, registers) {
                        Some(words) if bank == Bank::Vector => set_pair!(to, words),
                        Some([word, _]) => r!(to) = word,
                        None => with_machine!(self.load_register(
                            program,
                            &at_path(path, program),
                            bank,
                            to
                        )),
                    }
                }
                Op::StorePart { from, bank, ref path } => {
                    if places::set_words(
                        boxed_mut!(path.list),
                        path,
                        registers,
                        bank,
                        pair_at!(from),
                    )
                    .is_none()
                    {
                        with_machine!(self.store_register(
                            program,
                            &at_path(path, program),
                            bank,
                            from
                        ))
                    }
                }
                Op::LoadEntry { to, bank, place } => {
                    let from = &program.places[place as usize];
                    match places::entry_words(
                        Reader::new(&world!(), registers, &self.stack),
                        &from.place,
                    ) {
                        Some(words) if bank == Bank::Vector => set_pair!(to, words),
                        Some([word, _]) => r!(to) = word,
                        None => with_machine!(self.load_register(program, from, bank, to)),
                    }
                }
                Op::StoreEntry { from, bank, place } => {
                    let (to, words) = (&program.places[place as usize], words!(from, bank));
                    let frame = Frame {
                        world: &mut world!(),
                        registers: &mut *registers,
                        stack: &mut self.stack,
                    };
                    if places::set_entry_words(frame, &to.place, bank, words).is_none() {
                        with_machine!(self.store_register(program, to, bank, from))
                    }
                }
                Op::LoadField { to, bank, owner, field } => {
                    match places::field(owner!(owner), field, &mut world!()) {
                        Some(&mut [x, y, ..]) if bank == Bank::Vector => set_pair!(to, [x, y]),
                        Some(&mut [scalar, ..]) => r!(to) = scalar,
                        _ => with_machine!(self.load_register(
                            program,
                            &at_member(owner, Member::Field(field)),
                            bank,
                            to
                        )),
                    }
                }
                Op::StoreField { from, bank, owner, field } => {
                    match places::field(owner!(owner), field, &mut world!()) {
                        Some([x, y, ..]) if bank == Bank::Vector => [*x, *y] = pair_at!(from),
                        Some([scalar, ..]) => *scalar = r!(from),
                        _ => with_machine!(self.store_register(
                            program,
                            &at_member(owner, Member::Field(field)),
                            bank,
                            from
                        )),
                    }
                }
                Op::LoadProperty { to, owner, property } => {
                    match places::object(owner!(owner), &world!())
                        .map(|it| (it, it.transform.numbers(property)))
                    {
                        Some((_, &[x, y])) => set_pair!(to, [x, y]),
                        Some((_, &[number])) => r!(to) = number,
                        Some((object, _)) => r!(to) = object.transform.get(property).to_scalar(),
                        None => {
                            let from = &at_member(owner, Member::Property(property));
                            with_machine!(self.load_register(
                                program,
                                from,
                                property.ty().bank(),
                                to
                            ))
                        }
                    }
                }
                Op::StoreProperty { from, owner, property } => {
                    let id = owner!(owner).filter(|&id| world!().objects.get(id).is_some());
                    match id.map(|id| world!().objects.transform_mut(id).numbers_mut(property)) {
                        Some([x, y]) => [*x, *y] = pair_at!(from),
                        Some([number]) => *number = r!(from),
                        _ => {
                            let to = &at_member(owner, Member::Property(property));
                            with_machine!(self.store_register(
                                program,
                                to,
                                property.ty().bank(),
                                from
                            ))
                        }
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
                Op::JumpBoxedEqual { sides, drops, when, target } => {
                    let (a, b) = (boxed!(sides[0]), boxed!(sides[1]));
                    let (is_equal, bytes) = match (a, b) {
                        (Some(Value::Text(a)), Some(Value::Text(b))) => {
                            (a == b, a.len().min(b.len()) as u64)
                        }
                        _ => (a == b, a.map_or(0, Value::weight).min(b.map_or(0, Value::weight))),
                    };
                    for side in [0, 1].into_iter().filter(|&side| drops[side]) {
                        set_boxed!(sides[side], Value::None);
                    }
                    spend!((bytes / Budget::BYTES_PER_WORK) as u32);
                    jump_if!(is_equal, when, target)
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
                Op::Again { work, target } => {
                    spend!(work);
                    go_to!(target);
                }
                Op::Spend { work } => spend!(work),

                Op::Call { frame, result, work, target } => {
                    begin_call!(work);
                    let base = self.stack.cursor.base + usize::from(frame);
                    if self.scalars.len() <= base + REGISTERS {
                        self.stack.cursor.op = next!();
                        self.reserve_scalars(base)?;
                    }
                    self.calls.push(CallFrame { return_to: next!() as u32, frame, result });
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
                        self.memos.returns.push(next!());
                        go_to!(target);
                    }
                }
                Op::SkipProbe { target } => {
                    let muted =
                        self.tracer.as_ref().and_then(|tracer| tracer.muted_probes(world!().step));
                    jump_if!(
                        muted.is_none_or(|muted| muted.get(next!()) == Some(&true)),
                        true,
                        target
                    )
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
                    go_to!(self.stack.cursor.op);
                }
            }
        };
        self.stack.cursor.op = next!();
        outcome
    }

    #[cold]
    fn sample_or_stop(&mut self, program: &Program) -> Outcome {
        self.sample(program);
        self.state.world.budget.spend(0)
    }

    #[inline(never)]
    fn after_native(&mut self, program: &Program, frame: u16) -> Outcome<Then> {
        let then =
            self.stack.request.take().map_or(Ok(Then::GoOn), |it| self.fulfil(program, it, frame));
        self.sample(program);
        then
    }
}
