//! What must hold of a machine between two steps, however its flows ended. It is a child of `vm`.

use std::collections::BTreeSet;

use super::Machine;
use super::schedule::Group;
use crate::base::{Bank, Id, Scalar, SignalId, Type};
use crate::lang::program::Program;
use crate::world::{Presence, Status, Store};

/// How far the timer_wheel is read.
const STEPS_AHEAD: u64 = 8;

macro_rules! require {
    ($holds:expr) => {
        if !$holds {
            return Err(format!("unsound: not `{}`", stringify!($holds)));
        }
    };
}

impl Machine {
    pub(crate) fn check_soundness(&self, program: &Program) -> Result<(), String> {
        self.check_stacks()?;
        self.check_listeners(program)?;
        self.check_schedule(program)?;
        self.check_variables()
    }

    fn check_stacks(&self) -> Result<(), String> {
        require!(self.calls.is_empty());
        require!(self.dispatches.is_empty());
        require!(self.stack.boxed.is_empty());
        require!(self.arguments.is_empty());
        require!(self.memos.returns.is_empty());
        require!(self.memos.values.iter().all(Option::is_none));
        require!(self.visits.current.is_none());
        Ok(())
    }

    /// Those who listen are those who would, if the lists were made anew from the objects.
    fn check_listeners(&self, program: &Program) -> Result<(), String> {
        let world = &self.state.world;
        let mut fresh = Machine::new(world.clone(), program);
        fresh.state.relist(program);
        let listening = |machine: &Machine, signal| -> Vec<_> {
            let all = machine.state.listeners.of(signal).iter().map(|it| (it.object, it.handler));
            all.filter(|(object, _)| world.objects.exists(*object)).collect()
        };
        for signal in (0..program.signals.len()).map(SignalId::from_index) {
            require!(listening(self, signal) == listening(&fresh, signal));
        }
        Ok(())
    }

    fn check_schedule(&self, program: &Program) -> Result<(), String> {
        let (world, schedule) = (&self.state.world, &self.state.schedule);
        let turns: BTreeSet<u64> = schedule.sleepers().map(|sleeper| sleeper.turn).collect();
        let mut timer_wheel = schedule.timer_wheel.clone();
        let pages =
            Vec::from_iter((1..=STEPS_AHEAD).map(|ahead| timer_wheel.take(world.step + ahead)));
        require!(turns.len() == schedule.len());
        require!(schedule.len() as u64 <= world.budget.limits.waits);
        for sleeper in schedule.sleepers() {
            require!(world.objects.exists(sleeper.owner));
            require!(schedule.has(sleeper.owner, sleeper.group));
            let owner = &world.objects.slots[sleeper.owner.slot as usize];
            if owner.presence == Presence::Running && !world.scenes.has_quit {
                require!(sleeper.due > owner.time(world.step));
                let page = pages.get((sleeper.due - owner.time(world.step) - 1) as usize);
                require!(
                    page.is_none_or(|page| page.iter().any(|(turn, _)| *turn == sleeper.turn))
                );
            }
            if let Group::Flows(handler) = sleeper.group {
                let handlers = &program.kind_handlers[owner.kind.index()];
                require!(handlers.iter().any(|(_, known)| *known == handler));
                require!(sleeper.frames.op < program.ops.len());
            }
        }
        Ok(())
    }

    fn check_variables(&self) -> Result<(), String> {
        let world = &self.state.world;
        let (catalog, objects, limits) = (&world.catalog, &world.objects, world.budget.limits);
        let holds = |store: &Store, ty: &Type, at: usize| match ty.bank() {
            Bank::Scalar(Scalar::Boolean) => [0.0, 1.0].contains(&store.scalars[at]),
            Bank::Scalar(Scalar::Number) => at < store.scalars.len(),
            Bank::Scalar(_) => store.scalars[at].fract() == 0.0,
            Bank::Vector => at + 1 < store.scalars.len(),
            Bank::Boxed => {
                let value = &store.values[at];
                ty.holds(value)
                    && value.items().count() as u64 <= limits.items
                    && value.as_text().is_none_or(|text| text.len() as u64 <= limits.text)
            }
        };
        for (_, global) in catalog.globals.iter() {
            require!(holds(&world.globals, &global.ty, global.offset as usize));
        }
        require!(objects.slots.iter().all(|object| object.status != Status::Destroyed));
        require!(objects.iter().count() as u64 == objects.alive());
        require!(objects.alive() <= limits.objects);
        for object in objects.iter() {
            for (_, field) in &catalog.kinds[object.kind].fields {
                let (store, base) = match field.is_global {
                    true => (&world.globals, 0),
                    false => (&objects.variables, object.base(field.bank())),
                };
                require!(holds(store, &field.ty, base + field.offset as usize));
            }
        }
        for ((_, shape), table) in catalog.tables.iter().zip(&world.tables) {
            require!(table.rows() as u64 <= limits.items);
            for ((_, ty), column) in shape.columns.iter().zip(&table.columns) {
                require!(column.len(ty.bank()) == table.rows() * ty.bank().width());
                require!((0..table.rows()).all(|row| holds(column, ty, row)));
            }
        }
        Ok(())
    }
}
