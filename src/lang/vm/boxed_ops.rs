//! Runs the ops on boxed values.
//!
//! They stay out of the inner loop's `match`, where their calls would push its own variables out of the CPU's registers.

use super::{Machine, places};
use crate::base::{Budget, Outcome, TableId, Text, Value};
use crate::lang::frame::{Stack, Window};
use crate::lang::program::{Path, Program, Slot};
use crate::world::World;

/// A value that is made right in its place is quicker than one that is cloned and then moved.
macro_rules! copy {
    ($from:expr, $to:expr, $world:ident, $stack:ident) => {
        match *$from {
            Value::Number(number) => set($to, Value::Number(number), $world, $stack),
            Value::Text(Text::Short(text)) => {
                set($to, Value::Text(Text::Short(text)), $world, $stack)
            }
            Value::List(ref list) => set($to, Value::List(list.clone()), $world, $stack),
            ref other => set($to, other.clone(), $world, $stack),
        }
    };
}

#[inline(always)]
fn set(slot: Slot, value: Value, world: &mut World, stack: &mut Stack) {
    if let Some((place, _)) = places::boxed_mut(slot, world, stack) {
        place.set(value)
    }
}

#[inline(never)]
pub fn copy(to: Slot, from: Slot, world: &mut World, stack: &mut Stack, program: &Program) {
    copy!(places::boxed(from, world, stack, program).unwrap_or(&Value::None), to, world, stack)
}

#[inline(never)]
pub fn take(to: Slot, from: Slot, world: &mut World, stack: &mut Stack) {
    let value = places::boxed_mut(from, world, stack).map(|(value, _)| std::mem::take(value));
    set(to, value.unwrap_or_default(), world, stack)
}

/// The common case of `LoadBoxedItem`.
#[inline(never)]
pub fn load(
    to: u16,
    path: &Path,
    world: &mut World,
    registers: &Window,
    stack: &mut Stack,
    program: &Program,
) -> Option<()> {
    let part = places::part(places::boxed(path.list, world, stack, program), path, registers)?;
    copy!(part, Slot::Frame(to), world, stack);
    Some(())
}

#[inline(never)]
pub fn close(count: u32, stack: &mut Stack) {
    stack.boxed.truncate(stack.boxed.len() - count as usize)
}

impl Machine {
    #[inline(always)]
    fn slot<'a>(&'a self, slot: Slot, program: &'a Program) -> &'a Value {
        places::boxed(slot, &self.state.world, &self.stack, program).unwrap_or(&Value::None)
    }

    /// Counts the work of reading through so many bytes.
    #[inline(always)]
    fn go_through(&mut self, bytes: u64, program: &Program) -> Outcome {
        let budget = &mut self.state.world.budget;
        budget.work -= (bytes / Budget::BYTES_PER_WORK) as i64;
        if budget.work < self.samples.floor { self.sample_or_stop(program, 0) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn are_equal(
        &mut self,
        program: &Program,
        sides: &[Slot; 2],
        drops: [bool; 2],
    ) -> Outcome<bool> {
        let [a, b] = sides.map(|side| self.slot(side, program));
        let (is_equal, bytes) = (a == b, a.weight().min(b.weight()));
        for side in [0, 1].into_iter().filter(|&side| drops[side]) {
            set(sides[side], Value::None, &mut self.state.world, &mut self.stack);
        }
        self.go_through(bytes, program).map(|()| is_equal)
    }

    #[inline(never)]
    pub(super) fn find_row(&mut self, program: &Program, name: Slot, table: u32) -> Outcome<f64> {
        let (row, world) = (self.slot(name, program), &self.state.world);
        let rows = &world.tables[table as usize];
        let found = row
            .as_text()
            .and_then(|name| rows.row_named(name))
            .map_or_else(|| rows.row(row, world.catalog.tables.name(TableId(table))), Ok);
        self.go_through(row.weight(), program)?;
        found.map(|row| f64::from(row as u32))
    }
}
