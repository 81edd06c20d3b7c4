//! Runs the program's actions.

use super::Machine;
use super::dispatch::Then;
use super::samples::Spender;
use super::schedule::Group;
use crate::base::arithmetic::steps_in;
use crate::base::{IS_WEB_PLAYER, List, Map, ObjectId, Outcome, Value};
use crate::lang::frame::Frame;
use crate::lang::program::{Action, Program};
use crate::lang::registry::{FromValue, Items, NativeCall};

impl Machine {
    #[inline(never)]
    pub(super) fn act(&mut self, program: &Program, action: &Action) -> Outcome<Then> {
        let op = self.stack.cursor.op;
        let then = self.perform(program, action);
        if self.state.world.budget.work < self.samples.floor && !matches!(action, Action::Probe(_))
        {
            self.samples.note(self.state.world.budget.work, Spender::Node(program.sites[op - 1]));
        }
        then
    }

    fn run_natives(&mut self, calls: &[NativeCall]) -> Outcome {
        let Frame { world, registers, stack } = self.frame();
        calls.iter().try_for_each(|call| (call.run)(world, registers, stack, call))
    }

    /// Runs updates without counting their work or the memory that they take.
    pub(super) fn run_uncounted(&mut self, calls: &[NativeCall]) -> Outcome {
        let budget = &mut self.state.world.budget;
        let counted = budget.clone();
        (budget.work, budget.is_full) = (i64::MAX, false);
        let outcome = self.run_natives(calls);
        self.state.world.budget = counted;
        outcome
    }

    #[inline(always)]
    fn perform(&mut self, program: &Program, action: &Action) -> Outcome<Then> {
        match *action {
            Action::Start(ref starts) => {
                starts.iter().for_each(|(to, it)| self.frame().put(*to, it.clone()))
            }
            Action::Push(ref values) => self.push_arguments(values),
            Action::Pop(ref cells) => {
                for cell in cells.iter().rev() {
                    if let (Some(value), Some(cell)) = (self.arguments.pop(), cell) {
                        self.frame().put(*cell, value);
                    }
                }
            }
            Action::Receive(ref values) => {
                let first = self.dispatches.last().map_or(0, |dispatch| dispatch.arguments.start);
                for &(position, to) in values {
                    let value = self.arguments[first + position].clone();
                    self.frame().put(to, value);
                }
            }

            Action::Copy { ref from, to } => {
                let mut frame = self.frame();
                let value = frame.take(from);
                frame.put(to, value);
            }
            Action::Check { ref from, ref ty, to } => {
                let mut frame = self.frame();
                let value = frame.take(from);
                ty.check(&value, &mut frame.world.budget)?;
                frame.put(to, value);
            }
            Action::Load { ref from, to } => self.load(program, from, to)?,
            Action::Store { ref from, ref to } => {
                let value = self.frame().take(from);
                self.store(to, value)?
            }
            Action::StandIn { ref from, to } => {
                let mut frame = self.frame();
                let stand_in = <Items as FromValue>::read(&frame.take(from))?.stand_in();
                frame.put(to, Value::List(stand_in));
            }
            Action::Commit(ref calls) => {
                // The first may still have to pay for a copy. The rest were paid for when they were tried.
                self.run_natives(&calls[..1])?;
                self.run_uncounted(&calls[1..])?
            }
            Action::Arithmetic { operator, sides: [ref a, ref b], to } => {
                let mut frame = self.frame();
                let result = operator.on_values(&frame.take(a), &frame.take(b))?;
                frame.put(to, frame.world.catalog.numbers.finish(result));
            }
            Action::Equal { sides: [ref a, ref b], to } => {
                let mut frame = self.frame();
                let (a, b) = (frame.take(a), frame.take(b));
                frame.world.budget.go_through(a.weight().min(b.weight()))?;
                frame.put(to, (a == b).into());
            }
            Action::List { ref items, to } => {
                self.recount_if_due()?;
                let mut frame = self.frame();
                let list = List::from_iter(items.iter().map(|item| frame.take(item)));
                let list = list.counted(&mut frame.world.budget)?;
                frame.put(to, list);
            }
            Action::Map { ref parts, to } => {
                self.recount_if_due()?;
                let mut frame = self.frame();
                let entries = parts
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[key, value]| (frame.take(key), frame.take(value)));
                let entries = Vec::from_iter(entries);
                frame.world.budget.go_through(entries.iter().map(|(key, _)| key.weight()).sum())?;
                let map = Map::of(entries)?.counted(&mut frame.world.budget)?;
                frame.put(to, map);
            }
            Action::Record { ref structure, ref fields, to } => {
                self.recount_if_due()?;
                let mut frame = self.frame();
                let record =
                    structure.with(fields.iter().map(|(at, value)| (*at, frame.take(value))));
                let record = record.counted(&mut frame.world.budget)?;
                frame.put(to, record);
            }
            Action::Switch { ref value, ref cases, to } => {
                let mut frame = self.frame();
                let (reader, budget) = frame.split();
                let value = reader.get(value);
                budget.go_through(value.weight())?;
                let position = cases.position(&value, reader.variables.printer());
                frame.registers[usize::from(to)] = position.into();
            }
            Action::Gate { gate, state, ref inputs, to } => {
                let frame = self.frame();
                let inputs = inputs.each_ref().map(|input| frame.reader().get(input).to_scalar());
                let state = &mut frame.world.objects.variables.scalars
                    [(frame.stack.cursor.own + state) as usize];
                frame.registers[usize::from(to)] = gate.pass(state, inputs).into();
            }
            Action::Tween { ref target, ref to, ref seconds, easing } => {
                self.tween(target, to, seconds, easing)?
            }

            Action::Forget => self.memos.forget(),
            Action::SaveMemos => self.memos.save(),
            Action::RestoreMemos => self.memos.restore(),
            Action::Remember { memo, ref value } => {
                let value = self.frame().take(value);
                self.memos.remember(memo, value);
                self.stack.cursor.op = self.memos.returns.pop().unwrap_or_default();
            }
            Action::Recall { memo, to } => {
                let value = self.memos.get(memo).cloned().unwrap_or_default();
                self.frame().put(to, value)
            }
            Action::Probe(_) if IS_WEB_PLAYER => {}
            Action::Probe(ref probe) => self.probe(program, probe),

            Action::Send { signal, target, ref values, frame } => {
                let target = target.map(|at| self.living(ObjectId::from_scalar(self.scalar(at))));
                if target != Some(None) {
                    self.push_arguments(values);
                    return self.fire(program, signal, target.flatten(), values.len(), frame);
                }
                // A value left in its temporary would keep a list shared.
                values.iter().for_each(|value| _ = self.frame().take(value));
            }
            Action::Create { ref kind, ref starts, is_local, to, frame } => {
                return self.create(program, kind, starts, is_local, to, frame);
            }
            Action::Wait { seconds, frame } => {
                let steps = steps_in(self.scalar(seconds)).max(1);
                let turn = self.state.schedule.new_turn();
                return self.suspend(program, steps, turn, frame);
            }
            Action::Poll { turn, frame } => {
                let kept = &mut self.scalars[self.stack.cursor.base + usize::from(turn)];
                if *kept == 0.0 {
                    *kept = self.state.schedule.new_turn() as f64;
                }
                let turn = *kept as u64;
                return self.suspend(program, 1, turn, frame);
            }
            Action::EndFlow => return Ok(Then::Dispatch),
            Action::StopFlows(handler) => {
                if let Some(owner) = self.living(self.stack.cursor.this) {
                    self.state.schedule.drop_group(owner, Group::Flows(handler));
                }
            }
        }
        Ok(Then::GoOn)
    }

    #[inline]
    fn living(&self, object: Option<ObjectId>) -> Option<ObjectId> {
        object.filter(|&it| self.state.world.objects.exists(it))
    }
}
