//! The common case of each op that reads or writes a place.
//!
//! A function that gives `None` has changed nothing, and the op goes on to the general case in `access`.

use std::hint::cold_path;

use crate::base::arithmetic::whole_index;
use crate::base::vectors::Vector;
use crate::base::{Bank, Budget, FieldId, List, ObjectId, Value};
use crate::lang::frame::{Frame, Place, Reader, Stack, Step, Window};
use crate::lang::program::{Owner, Path, Program, Slot};
use crate::world::{Object, World};

#[inline(always)]
pub fn boxed<'a>(
    slot: Slot,
    world: &'a World,
    Stack { boxed, cursor, .. }: &'a Stack,
    program: &'a Program,
) -> Option<&'a Value> {
    match slot {
        Slot::Frame(at) => boxed.get(boxed.len().wrapping_sub(1 + usize::from(at))),
        Slot::Global(at) => world.globals.values.get(usize::from(at)),
        Slot::Own(at) => {
            cold_path();
            world.objects.variables.values.get(cursor.own_boxed as usize + usize::from(at))
        }
        Slot::Constant(at) => {
            cold_path();
            program.constants.get(usize::from(at))
        }
    }
}

#[inline(always)]
pub fn boxed_mut<'a>(
    slot: Slot,
    World { globals, objects, budget, .. }: &'a mut World,
    Stack { boxed, cursor, .. }: &'a mut Stack,
) -> Option<(&'a mut Value, &'a mut Budget)> {
    let length = boxed.len();
    let value = match slot {
        Slot::Frame(at) => boxed.get_mut(length.wrapping_sub(1 + usize::from(at))),
        Slot::Global(at) => globals.values.get_mut(usize::from(at)),
        Slot::Own(at) => {
            cold_path();
            objects.variables.values.get_mut(cursor.own_boxed as usize + usize::from(at))
        }
        Slot::Constant(_) => {
            cold_path();
            None
        }
    };
    Some((value?, budget))
}

/// Takes the steps of a path before its last, with `$step`.
macro_rules! holder {
    ($step:ident, $root:ident, $path:ident, $registers:ident) => {{
        let mut whole = $root?;
        if $path.depth > 1 {
            if $path.depth > 2 {
                cold_path();
                whole = $step(whole, $path, 2, $registers)?;
            }
            whole = $step(whole, $path, 1, $registers)?;
        }
        whole
    }};
}

/// Takes one step of a path, counting back from the last, unless that leads into a flat list.
#[inline(always)]
fn step<'a>(whole: &'a Value, path: &Path, nth: usize, registers: &Window) -> Option<&'a Value> {
    let index = usize::from(path.indexes[nth]);
    if path.is_field(nth) {
        let Value::Structure(record) = whole else { return None };
        return record.values().get(index);
    }
    let Value::List(list) = whole else { return None };
    list.values()?.get(whole_index(registers[index])?)
}

/// The same, if `whole` is not shared.
#[inline(always)]
fn step_mut<'a>(
    whole: &'a mut Value,
    path: &Path,
    nth: usize,
    registers: &Window,
) -> Option<&'a mut Value> {
    let index = usize::from(path.indexes[nth]);
    if path.is_field(nth) {
        let Value::Structure(record) = whole else { return None };
        return record.value_mut(index);
    }
    let Value::List(list) = whole else { return None };
    list.value_mut(whole_index(registers[index])?)
}

/// What a path leads to, unless that lies in a flat list.
#[inline(always)]
pub fn part<'a>(root: Option<&'a Value>, path: &Path, registers: &Window) -> Option<&'a Value> {
    step(holder!(step, root, path, registers), path, 0, registers)
}

#[inline(always)]
pub fn part_mut<'a>(
    root: Option<&'a mut Value>,
    path: &Path,
    registers: &Window,
) -> Option<&'a mut Value> {
    step_mut(holder!(step_mut, root, path, registers), path, 0, registers)
}

/// The list in which a path ends, and the position in it.
#[inline(always)]
pub fn item<'a>(
    root: Option<&'a Value>,
    path: &Path,
    registers: &Window,
) -> Option<(&'a List, usize)> {
    let Value::List(list) = holder!(step, root, path, registers) else { return None };
    Some((list, whole_index(registers[usize::from(path.indexes[0])])?))
}

#[inline(always)]
pub fn item_mut<'a>(
    root: Option<&'a mut Value>,
    path: &Path,
    registers: &Window,
) -> Option<(&'a mut List, usize)> {
    let Value::List(list) = holder!(step_mut, root, path, registers) else { return None };
    Some((list, whole_index(registers[usize::from(path.indexes[0])])?))
}

#[inline(always)]
pub fn length(mut root: Option<&Value>, path: &Path, registers: &Window) -> Option<usize> {
    if path.depth > 0 {
        cold_path();
        root = part(root, path, registers);
    }
    if let Value::List(list) = root? { Some(list.len()) } else { None }
}

/// The part at a position, unless that lies in a flat list.
#[inline(always)]
fn child(whole: &Value, position: usize) -> Option<&Value> {
    match whole {
        Value::List(list) => list.values()?.get(position),
        Value::Structure(record) => record.values().get(position),
        Value::Map(map) => map.value(position),
        _ => None,
    }
}

#[inline(always)]
fn child_mut(whole: &mut Value, position: usize) -> Option<&mut Value> {
    match whole {
        Value::List(list) => list.value_mut(position),
        Value::Structure(record) => record.value_mut(position),
        Value::Map(map) => map.value_mut(position),
        _ => None,
    }
}

/// The position that a step names.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn position(reader: Reader, whole: &Value, step: &Step) -> Option<usize> {
    match (whole, step) {
        (Value::Map(map), Step::Key(lookup)) => match reader.boxed(&lookup.key) {
            key @ Value::Text(text) if (text.len() as u64) < Budget::BYTES_PER_WORK => {
                map.find(key)
            }
            // Hashing a long key is counted work.
            Value::Text(_) => None,
            _ => map.find(&reader.get(&lookup.key)),
        },
        (Value::List(_), &Step::Item(index)) => whole_index(reader.registers[usize::from(index)]),
        (Value::Structure(_), &Step::Field(position)) => Some(position),
        _ => None,
    }
}

/// Takes these steps, and notes the position that each names.
#[inline(never)]
fn descend<'a>(
    reader: Reader,
    mut whole: &'a Value,
    steps: &[Step],
    positions: &mut [usize],
) -> Option<&'a Value> {
    for (step, noted) in steps.iter().zip(positions.get_mut(..steps.len())?) {
        *noted = position(reader, whole, step)?;
        whole = child(whole, *noted)?;
    }
    Some(whole)
}

/// What the last step of a place with keys is taken into, and the position in that. It notes the positions before.
#[inline(always)]
fn locate<'a>(
    reader: Reader<'a>,
    place: &'a Place,
    positions: &mut [usize; 3],
) -> Option<(&'a Value, usize)> {
    let (mut whole, (last, outer)) = (reader.boxed(place.source()), place.steps.split_last()?);
    if !outer.is_empty() {
        cold_path();
        whole = descend(reader, whole, outer, positions)?;
    }
    Some((whole, position(reader, whole, last)?))
}

#[inline(never)]
pub fn entry_words(
    world: &World,
    registers: &Window,
    stack: &Stack,
    place: &Place,
    bank: Bank,
) -> Option<Vector> {
    match (locate(Reader::new(world, registers, stack), place, &mut [0; 3])?, bank) {
        ((Value::List(list), at), Bank::Scalar(sort)) => Some([list.scalar(sort, at)?; 2]),
        ((Value::List(list), at), _) => list.vector(at),
        ((whole, at), _) => child(whole, at)?.words(bank),
    }
}

#[inline(never)]
pub fn set_entry_words(mut frame: Frame, place: &Place, bank: Bank, words: Vector) -> Option<()> {
    let mut positions = [0; 3];
    let (_, at) = locate(frame.reader(), place, &mut positions)?;
    let (root, outer) = (frame.boxed(place.source().address()?).0, place.steps.len() - 1);
    match (positions.into_iter().take(outer).try_fold(root, child_mut)?, bank) {
        (Value::List(list), Bank::Scalar(sort)) => list.set_scalar(sort, at, words[0]),
        (Value::List(list), _) => list.set_vector(at, words),
        (whole, _) => child_mut(whole, at)?.set_words(bank, words),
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
