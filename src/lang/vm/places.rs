//! Reads and writes places for the ops that name them.
//!
//! Each function that gives an `Option` is an op's common case. With `None` it has changed nothing, and the op goes on
//! to the general `load` or `store`, which copies what is shared and words the errors.

use std::borrow::Cow;

use super::Machine;
use crate::base::arithmetic::whole_index;
use crate::base::vectors::Vector;
use crate::base::{Bank, Budget, FieldId, List, ObjectId, Outcome, Room, Scalar, Value};
use crate::lang::frame::{
    Address, Frame, Home, Place, Reader, Register, Root, Source, Stack, Step, Target, Window,
};
use crate::lang::program::{Owner, Path, Program, Site, Slot};
use crate::lang::registry::{Collection, FromValue, PortType, mismatch};
use crate::world::{Member, Object, World};

#[inline(always)]
pub fn boxed<'a>(
    slot: Slot,
    world: &'a World,
    stack: &'a Stack,
    program: &'a Program,
) -> Option<&'a Value> {
    match slot {
        Slot::Frame(at) => stack.boxed.iter().nth_back(at.into()),
        Slot::Global(at) => world.globals.values.get(usize::from(at)),
        Slot::Own(at) => {
            world.objects.variables.values.get(stack.cursor.own_boxed as usize + usize::from(at))
        }
        Slot::Constant(at) => program.constants.get(usize::from(at)),
    }
}

#[inline(always)]
pub fn boxed_mut<'a>(
    slot: Slot,
    world: &'a mut World,
    stack: &'a mut Stack,
) -> (Option<&'a mut Value>, &'a mut Budget) {
    let World { globals, objects, budget, .. } = world;
    let value = match slot {
        Slot::Frame(at) => stack.boxed.iter_mut().nth_back(at.into()),
        Slot::Global(at) => globals.values.get_mut(usize::from(at)),
        Slot::Own(at) => {
            objects.variables.values.get_mut(stack.cursor.own_boxed as usize + usize::from(at))
        }
        Slot::Constant(_) => None,
    };
    (value, budget)
}

/// The list in which a path ends, and the position in it.
#[inline(always)]
pub fn item<'a>(
    root: Option<&'a Value>,
    path: &Path,
    registers: &Window,
) -> Option<(&'a List, usize)> {
    let Value::List(list) = root? else { return None };
    let (mut list, mut position) = (list, whole_index(registers[usize::from(path.indexes[0])])?);
    for depth in 1..3 {
        if usize::from(path.depth) <= depth {
            break;
        }
        let Value::List(inner) = list.values()?.get(position)? else { return None };
        (list, position) = (inner, whole_index(registers[usize::from(path.indexes[depth])])?);
    }
    Some((list, position))
}

#[inline(always)]
pub fn item_mut<'a>(
    root: Option<&'a mut Value>,
    path: &Path,
    registers: &Window,
) -> Option<(&'a mut List, usize)> {
    let Value::List(list) = root? else { return None };
    let (mut list, mut position) = (list, whole_index(registers[usize::from(path.indexes[0])])?);
    for depth in 1..3 {
        if usize::from(path.depth) <= depth {
            break;
        }
        let Value::List(inner) = list.value_mut(position)? else { return None };
        (list, position) = (inner, whole_index(registers[usize::from(path.indexes[depth])])?);
    }
    Some((list, position))
}

/// The part at a position of a list, a map or a structure, unless that lies in a flat list.
#[inline(always)]
fn child(whole: &Value, position: usize) -> Option<&Value> {
    match whole {
        Value::Structure(record) => record.values().get(position),
        Value::List(list) => list.values()?.get(position),
        Value::Map(map) => map.value(position),
        _ => None,
    }
}

/// The same for a part that is not boxed, as registers have it.
#[inline(always)]
fn child_words(whole: &Value, position: usize) -> Option<Vector> {
    match (whole, child(whole, position)) {
        (_, Some(&Value::Number(number))) => Some([number; 2]),
        (_, Some(&Value::Boolean(boolean))) => Some([u8::from(boolean).into(); 2]),
        (_, Some(other)) => Some(other.to_vector()),
        (Value::List(list), None) => list
            .scalar(position)
            .map(|it| [it; 2])
            .or_else(|| list.vectors()?.get(position).copied()),
        _ => None,
    }
}

/// Sets a part that is not boxed, if nothing on the way to it is shared.
#[inline(always)]
fn set_words_at(root: &mut Value, positions: &[usize], bank: Bank, words: Vector) -> Option<()> {
    let (&last, outer) = positions.split_last()?;
    let whole = outer.iter().try_fold(root, |whole, &position| match whole {
        Value::Structure(record) => record.value_mut(position),
        Value::List(list) => list.value_mut(position),
        Value::Map(map) => map.value_mut(position),
        _ => None,
    });
    let part = match (whole?, bank) {
        (Value::Structure(record), _) => record.value_mut(last)?,
        (Value::Map(map), _) => map.value_mut(last)?,
        (Value::List(list), Bank::Scalar(sort)) => {
            return list.set_scalar(sort, last, words[0]).then_some(());
        }
        (Value::List(list), _) => return list.vector_mut(last).map(|item| *item = words),
        _ => return None,
    };
    match part {
        Value::Number(number) => *number = words[0],
        other => other.set(bank.read(&words, 0)),
    }
    Some(())
}

/// The position that one step of a path names.
#[inline(always)]
fn position(path: &Path, depth: usize, registers: &Window) -> Option<usize> {
    let index = usize::from(*path.indexes.get(depth)?);
    if path.fields >> depth & 1 == 1 { Some(index) } else { whole_index(registers[index]) }
}

/// What the last step of a path is taken into, and the position that this step names.
#[inline(always)]
fn last_step<'a>(
    root: Option<&'a Value>,
    path: &Path,
    registers: &Window,
) -> Option<(&'a Value, usize)> {
    let (mut whole, mut at) = (root?, position(path, 0, registers)?);
    for depth in 1..3 {
        if usize::from(path.depth) <= depth {
            break;
        }
        whole = match whole {
            Value::List(list) => list.values()?.get(at)?,
            Value::Structure(record) if path.fields >> (depth - 1) & 1 == 1 => {
                record.values().get(at)?
            }
            _ => return None,
        };
        at = position(path, depth, registers)?;
    }
    Some((whole, at))
}

#[inline(never)]
pub fn part<'a>(root: Option<&'a Value>, path: &Path, registers: &Window) -> Option<&'a Value> {
    match last_step(root, path, registers)? {
        (Value::List(list), at) => list.values()?.get(at),
        (Value::Structure(record), at) if path.fields >> (path.depth - 1) == 1 => {
            record.values().get(at)
        }
        _ => None,
    }
}

/// A field that is a number or a boolean.
#[inline(always)]
pub fn field_word(root: Option<&Value>, path: &Path, registers: &Window) -> Option<f64> {
    let (Value::Structure(record), at) = last_step(root, path, registers)? else { return None };
    match *record.values().get(at)? {
        Value::Number(number) => Some(number),
        Value::Boolean(boolean) => Some(f64::from_bits(u64::from(boolean) * 1f64.to_bits())),
        _ => None,
    }
}

/// Any part that is not boxed.
#[inline(never)]
pub fn words(root: Option<&Value>, path: &Path, registers: &Window) -> Option<Vector> {
    last_step(root, path, registers).and_then(|(whole, at)| child_words(whole, at))
}

#[inline(never)]
pub fn set_words(
    root: Option<&mut Value>,
    path: &Path,
    registers: &Window,
    bank: Bank,
    words: Vector,
) -> Option<()> {
    let mut positions = [0; 3];
    for (depth, found) in positions.iter_mut().enumerate().take(path.depth.into()) {
        *found = position(path, depth, registers)?;
    }
    set_words_at(root?, &positions[..path.depth.into()], bank, words)
}

/// What the last step of a place with keys is taken into, and the position that each step names.
#[inline(always)]
fn locate<'a>(
    reader: Reader<'a>,
    place: &'a Place,
    positions: &mut [usize; 4],
) -> Option<&'a Value> {
    let mut whole = reader.boxed(place.source());
    for (depth, step) in place.steps.iter().enumerate() {
        if depth > 0 {
            whole = child(whole, positions[depth - 1])?;
        }
        *positions.get_mut(depth)? = match (whole, step) {
            (Value::Map(map), Step::Key(lookup)) => match reader.boxed(&lookup.key) {
                key @ Value::Text(text) if (text.len() as u64) < Budget::BYTES_PER_WORK => {
                    map.find(key)?
                }
                // Hashing a long key is counted work.
                Value::Text(_) => return None,
                _ => map.find(&reader.get(&lookup.key))?,
            },
            (Value::List(_), &Step::Item(index)) => {
                whole_index(reader.registers[usize::from(index)])?
            }
            (Value::Structure(_), &Step::Field(position)) => position,
            _ => return None,
        };
    }
    Some(whole)
}

#[inline(never)]
pub fn entry_words(reader: Reader, place: &Place) -> Option<Vector> {
    let mut positions = [0; 4];
    child_words(locate(reader, place, &mut positions)?, positions[place.steps.len() - 1])
}

#[inline(never)]
pub fn set_entry_words(mut frame: Frame, place: &Place, bank: Bank, words: Vector) -> Option<()> {
    let mut positions = [0; 4];
    locate(frame.reader(), place, &mut positions)?;
    set_words_at(
        frame.boxed(place.source().address()?).0,
        &positions[..place.steps.len()],
        bank,
        words,
    )
}

#[inline(always)]
pub fn length(mut root: Option<&Value>, path: &Path, registers: &Window) -> Option<usize> {
    if path.depth > 0 {
        root = part(root, path, registers);
    }
    if let Value::List(list) = root? { Some(list.len()) } else { None }
}

#[inline(always)]
pub fn append(
    list: Slot,
    bank: Bank,
    words: Vector,
    world: &mut World,
    stack: &mut Stack,
) -> Outcome {
    let (value, budget) = boxed_mut(list, world, stack);
    match value {
        Some(Value::List(list)) => list.push(bank, words, Room::new(budget)),
        other => Err(mismatch(PortType::Items, other.map_or(&Value::None, |it| it))),
    }
}

#[inline(always)]
pub fn owner(owner: Owner, stack: &Stack, registers: &Window) -> Option<ObjectId> {
    match owner {
        Owner::This => stack.cursor.this,
        Owner::In(register) => ObjectId::from_scalar(registers[usize::from(register)]),
    }
}

#[inline(always)]
pub fn object(id: Option<ObjectId>, world: &World) -> Option<&Object> {
    world.objects.get(id?)
}

/// An object's variable that is not boxed, and the scalars after it.
#[inline(always)]
pub fn field(id: Option<ObjectId>, field: FieldId, world: &mut World) -> Option<&mut [f64]> {
    let object = object(id, world)?;
    let slot = world.catalog.kinds[object.kind].slot(field)?;
    let (at, own) = (slot.offset as usize, object.scalars as usize);
    if slot.is_global {
        world.globals.scalars.get_mut(at..)
    } else {
        world.objects.variables.scalars.get_mut(own + at..)
    }
}

pub fn at_path(path: &Path, program: &Program) -> Target {
    let address =
        |home, at: u16| Source::Address(Address { home, bank: Bank::Boxed, at: at.into() });
    let list = match path.list {
        Slot::Frame(at) => address(Home::Frame, at),
        Slot::Global(at) => address(Home::Global, at),
        Slot::Own(at) => address(Home::Own, at),
        Slot::Constant(at) => Source::Constant(program.constants[usize::from(at)].clone()),
    };
    let steps =
        (0..path.depth).zip(path.indexes).map(|(depth, index)| match path.fields >> depth & 1 {
            0 => Step::Item(index),
            _ => Step::Field(index.into()),
        });
    Target::unnamed(Root::Fixed(list), steps)
}

pub fn at_member(owner: Owner, member: Member) -> Target {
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
            let is_length = graph.operation(site.vertex).native().is_some();
            let inward = 0..steps_after + usize::from(is_length);
            let vertex = inward.fold(site.vertex, |vertex, _| graph.inputs(vertex)[0]);
            self.blamed = Some(Site { vertex, ..site });
        }
        Err(fault)
    }

    #[inline]
    pub(super) fn load(&mut self, program: &Program, from: &Target, to: Address) -> Outcome {
        let value = self.read(program, from)?;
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

    #[cold]
    pub(super) fn load_register(
        &mut self,
        program: &Program,
        from: &Target,
        bank: Bank,
        to: Register,
    ) -> Outcome {
        self.load(program, from, Address::register(bank, to.into()))
    }

    #[cold]
    pub(super) fn store_register(
        &mut self,
        program: &Program,
        to: &Target,
        bank: Bank,
        from: Register,
    ) -> Outcome {
        let value = self.inspect().reader().at(Address::register(bank, from.into()));
        self.store(to, value)?;
        self.sample(program);
        Ok(())
    }

    /// Sets an item that is not boxed, where its list is shared or cannot take it as it is.
    #[inline(never)]
    pub(super) fn store_item(
        &mut self,
        program: &Program,
        path: &Path,
        sort: Scalar,
        from: Register,
    ) -> Outcome {
        let (scalar, index) = (self.scalar(from), whole_index(self.scalar(path.indexes[0])));
        let (list, budget) = boxed_mut(path.list, &mut self.state.world, &mut self.stack);
        if let (Some(Value::List(list)), Some(at), 1) = (list, index, path.depth)
            && budget.bytes <= budget.limits.bytes
            && list.scalar(at).is_some()
        {
            list.unshare(budget)?;
            if list.set_scalar(sort, at, scalar) {
                self.sample(program);
                return Ok(());
            }
        }
        self.store_register(program, &at_path(path, program), Bank::Scalar(sort), from)
    }

    #[cold]
    pub(super) fn length(&mut self, program: &Program, path: &Path) -> Outcome<usize> {
        <Collection as FromValue>::read(&self.read(program, &at_path(path, program))?)
    }
}
