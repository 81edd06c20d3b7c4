//! The general case of reading and writing a place, which copies what is shared and words the errors.

use std::borrow::Cow;

use super::{Machine, places};
use crate::base::arithmetic::whole_index;
use crate::base::{Bank, Counted, Outcome, Room, Scalar, Value};
use crate::lang::check::Operation;
use crate::lang::compile::peephole::general;
use crate::lang::frame::{Address, Home, Register, Root, Source, Step, Target};
use crate::lang::program::{Op, Owner, Path, Program, Site, Slot};
use crate::lang::registry::{Collection, FromValue, PortType, mismatch};
use crate::world::Member;

fn at_path(path: &Path, program: &Program) -> Target {
    let address =
        |home, at: u16| Source::Address(Address { home, bank: Bank::Boxed, at: at.into() });
    let list = match path.list {
        Slot::Frame(at) => address(Home::Frame, at),
        Slot::Global(at) => address(Home::Global, at),
        Slot::Own(at) => address(Home::Own, at),
        Slot::Constant(at) => Source::Constant(program.constants[usize::from(at)].clone()),
    };
    let steps = (0..usize::from(path.depth)).rev().map(|step| match path.is_field(step) {
        false => Step::Item(path.indexes[step]),
        true => Step::Field(path.indexes[step].into()),
    });
    Target::unnamed(Root::Fixed(list), steps)
}

fn at_member(owner: Owner, member: Member) -> Target {
    let owner = match owner {
        Owner::This => Source::This,
        Owner::In(at) => {
            Source::Address(Address::register(Bank::Scalar(Scalar::Object), at.into()))
        }
    };
    Target::unnamed(Root::Member(owner, member), [])
}

impl Machine {
    #[inline]
    fn read(&mut self, program: &Program, from: &Target) -> Outcome<Value> {
        let mut frame = self.frame();
        let (reader, budget) = frame.split();
        let from = reader.resolve(from)?;
        from.place.keys().try_for_each(|key| budget.go_through(reader.boxed(key).weight()))?;
        let (fault, steps_after) = match reader.read(&from.place) {
            // The whole of a structure that an object uses has just been put together.
            Ok(Cow::Owned(Value::Structure(record))) => return record.counted(budget),
            Ok(value) => return Ok(value.into_owned()),
            Err(failure) => failure,
        };
        // One op reads a whole chain, but each step of that is a vertex with a place in the file.
        let site = self.inspect().site(program);
        let graph = program.graph(site);
        if !graph.is_flow_node(site.vertex) {
            let is_of_the_end =
                matches!(graph.operation(site.vertex), Operation::Native(_) | Operation::Check);
            let inward = 0..steps_after + usize::from(is_of_the_end);
            let vertex = inward.fold(site.vertex, |vertex, _| graph.inputs(vertex)[0]);
            self.blamed = Some(Site { vertex, ..site });
        }
        Err(fault)
    }

    #[inline]
    pub(super) fn load(&mut self, program: &Program, from: &Target, to: Address) -> Outcome {
        let value = self.read(program, from)?;
        // The place may hold an `any`.
        if let Bank::Scalar(sort @ (Scalar::Number | Scalar::Boolean)) = to.bank
            && !sort.holds(&value)
        {
            return Err(mismatch(sort.value(0.0).ty().into(), &value));
        }
        self.frame().put(to, value);
        Ok(())
    }

    #[inline]
    pub(super) fn store(&mut self, to: &Target, value: Value) -> Outcome {
        if !to.place.steps.is_empty() {
            self.recount_if_due()?;
        }
        self.frame().store(to, value)
    }

    /// Runs the op before the cursor, whose common case has not applied.
    #[cold]
    #[inline(never)]
    pub(super) fn access(&mut self, program: &Program) -> Outcome {
        let (at, field, property) =
            (|path| at_path(&path, program), Member::Field, Member::Property);
        let entry = |place: u32| &program.places[place as usize];
        let load = |it: &mut Self, from: &Target, bank, to: Register| {
            it.load(program, from, Address::register(bank, to.into()))
        };
        let read = |it: &Self, bank, from: Register| {
            it.inspect().reader().at(Address::register(bank, from.into()))
        };
        let store = |it: &mut Self, to: &Target, bank, from| {
            it.store(to, read(it, bank, from)).map(|()| it.sample(program))
        };
        match general(program.ops[self.stack.cursor.op - 1]) {
            Op::Unbox { to, sort, from } => {
                let path = Path { list: from, depth: 0, indexes: [0; 3], fields: 0 };
                load(self, &at(path), Bank::Scalar(sort), to)
            }
            Op::LoadItem { to, sort, path } => load(self, &at(path), Bank::Scalar(sort), to),
            Op::LoadPairItem { to, path } => load(self, &at(path), Bank::Vector, to),
            Op::LoadBoxedItem { to, path } => load(self, &at(path), Bank::Boxed, to),
            Op::LoadPart { to, bank, path } => load(self, &at(path), bank, to),
            Op::LoadEntry { to, bank, place } => load(self, entry(place), bank, to),
            Op::LoadField { to, bank, owner, field: id } => {
                load(self, &at_member(owner, field(id)), bank, to)
            }
            Op::LoadProperty { to, owner, property: it } => {
                load(self, &at_member(owner, property(it)), it.ty().bank(), to)
            }
            Op::StoreItem { ref path, sort, .. } if self.unshare(path, sort)? => {
                self.sample(program);
                self.stack.cursor.op -= 1;
                Ok(())
            }
            Op::StoreItem { from, sort, path } => store(self, &at(path), Bank::Scalar(sort), from),
            Op::StorePairItem { from, path } => store(self, &at(path), Bank::Vector, from),
            Op::StorePart { from, bank, path } => store(self, &at(path), bank, from),
            Op::StoreEntry { from, bank, place } => store(self, entry(place), bank, from),
            Op::StoreField { from, bank, owner, field: id } => {
                store(self, &at_member(owner, field(id)), bank, from)
            }
            Op::StoreProperty { from, owner, property: it } => {
                store(self, &at_member(owner, property(it)), it.ty().bank(), from)
            }
            Op::LoadLength { to, path } => {
                let length = <Collection as FromValue>::read(&self.read(program, &at(path))?)?;
                self.frame().registers[usize::from(to)] = length as f64;
                Ok(())
            }
            Op::Append { from, bank, list } => {
                self.append(list, read(self, bank, from)).map(|()| self.sample(program))
            }
            other => unreachable!("{other:?} names no place"),
        }
    }

    /// Copies a list, if its being shared is all that keeps an item from being set. The op can then start again.
    fn unshare(&mut self, path: &Path, sort: Scalar) -> Outcome<bool> {
        let position = whole_index(self.scalar(path.indexes[0])).filter(|_| path.depth == 1);
        match (places::boxed_mut(path.list, &mut self.state.world, &mut self.stack), position) {
            (Some((Value::List(list), budget)), Some(position))
                if list.holders() > 1
                    && list.scalar(sort, position).is_some()
                    && budget.bytes <= budget.limits.bytes =>
            {
                list.unshare(budget).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn append(&mut self, list: Slot, item: Value) -> Outcome {
        self.recount_if_due()?;
        match places::boxed_mut(list, &mut self.state.world, &mut self.stack) {
            Some((Value::List(list), budget)) => list.insert(list.len(), item, Room::new(budget)),
            other => Err(mismatch(PortType::Items, other.map_or(&Value::None, |it| it.0))),
        }
    }
}
