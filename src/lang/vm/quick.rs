//! What the quick ops do. Each gives `None`, having changed nothing, to leave the case to its action.

use std::sync::Arc;

use crate::base::arithmetic::{Numbers, Operator, whole_index, wrap_int16};
use crate::base::{Budget, FieldId, Formula, List, ObjectId, Scalar, Value};
use crate::lang::program::{Owner, Parts, REGISTERS};
use crate::world::{Catalog, Object, Property, Rng};

#[inline(always)]
pub fn scalar(value: &Value) -> f64 {
    if let Value::Number(number) = *value { number } else { value.to_scalar() }
}

#[inline(always)]
pub fn item(list: &Value, index: f64) -> Option<f64> {
    let Value::List(list) = list else { return None };
    list.get(whole_index(index)?).map(scalar)
}

/// A native node, or a change to a list, first counts the memory in use if that is due.
#[inline(always)]
pub fn is_count_due(budget: &Budget) -> bool {
    budget.bytes > budget.limits.bytes
}

#[inline(never)]
pub fn set_item(
    list: &mut Value,
    index: f64,
    sort: Scalar,
    item: f64,
    budget: &Budget,
) -> Option<()> {
    match item_mut(list, index, budget)? {
        Value::Number(number) if sort == Scalar::Number => *number = item,
        other => *other = sort.value(item),
    }
    Some(())
}

#[inline(always)]
fn item_mut<'a>(list: &'a mut Value, index: f64, budget: &Budget) -> Option<&'a mut Value> {
    let Value::List(list) = list else { return None };
    List::item_mut(list, whole_index(index).filter(|_| !is_count_due(budget))?, budget)
}

#[inline(never)]
pub fn change_item(
    list: &mut Value,
    indexes: &[f64],
    change: Change,
    budget: &Budget,
) -> Option<()> {
    match indexes.iter().try_fold(list, |list, &index| item_mut(list, index, budget))? {
        Value::Number(number) => change.apply(std::slice::from_mut(number)),
        _ => None,
    }
}

#[inline(never)]
pub fn append(list: &mut Value, sort: Scalar, item: f64, budget: &mut Budget) -> Option<()> {
    let Value::List(list) = list else { return None };
    (!is_count_due(budget)).then(|| List::push_scalar(list, sort, item, budget))?
}

#[inline(never)]
pub fn calculate(formula: Formula, a: f64, b: f64, c: f64, budget: &Budget) -> Option<f64> {
    Some(formula.of(a, b, c)).filter(|answer| answer.is_finite() && !is_count_due(budget))
}

#[inline(never)]
pub fn random(min: f64, max: f64, rng: &mut Rng, budget: &Budget) -> Option<f64> {
    let (min, max) = (min.ceil(), max.floor());
    let is_plain = min <= max && min > -1e18 && max < 1e18 && !is_count_due(budget);
    is_plain.then(|| rng.whole(min, max))
}

#[inline(always)]
pub fn owner(
    owner: Owner,
    this: Option<ObjectId>,
    registers: &[f64; REGISTERS],
) -> Option<ObjectId> {
    match owner {
        Owner::This => this,
        Owner::In(register) => ObjectId::from_scalar(registers[usize::from(register)]),
    }
}

#[inline(always)]
pub fn object(id: Option<ObjectId>, slots: &[Object]) -> Option<&Object> {
    slots
        .get(id?.slot as usize)
        .filter(|object| Some(object.generation) == id.map(|id| id.generation))
}

#[inline(always)]
pub fn vector(value: Option<&mut Value>) -> [f64; 2] {
    if let Some(Value::Vector(vector)) = value { *vector } else { [0.0; 2] }
}

/// A change to a number, or to one or both parts of a vector.
#[derive(Clone, Copy)]
pub struct Change {
    pub values: [f64; 2],
    pub parts: Parts,
    pub operator: Option<Operator>,
    pub numbers: Numbers,
}

impl Change {
    #[inline(always)]
    fn apply(self, old: &mut [f64]) -> Option<()> {
        let new = |old: f64, value: f64| {
            let Some(operator) = self.operator else { return Some(value) };
            let result = operator.on_numbers(old, value).ok()?;
            Some(if self.numbers == Numbers::Int16 { wrap_int16(result) } else { result })
        };
        let [a, b] = self.values;
        match (self.parts, old) {
            (Parts::Both, [x, y]) => (*x, *y) = (new(*x, a)?, new(*y, b)?),
            (Parts::X, [part, ..]) | (Parts::Y, [_, part]) => *part = new(*part, a)?,
            _ => return None,
        }
        Some(())
    }
}

#[inline(never)]
pub fn change_vector(vector: &mut Value, change: Change) -> Option<()> {
    if let Value::Vector(vector) = vector { change.apply(vector) } else { None }
}

#[inline(never)]
pub fn change_property(
    id: ObjectId,
    property: Property,
    change: Change,
    slots: &mut [Object],
    touched: &mut Vec<u32>,
) -> Option<()> {
    let object =
        slots.get_mut(id.slot as usize).filter(|object| object.generation == id.generation)?;
    change.apply(Arc::make_mut(&mut object.transform).numbers_mut(property))?;
    object.touch(id.slot, touched);
    Some(())
}

/// A vector, or a number twice.
#[inline(never)]
pub fn property_parts(object: &Object, property: Property) -> Option<[f64; 2]> {
    let parts = object.transform.numbers(property);
    Some([*parts.first()?, *parts.last()?])
}

/// Where a scalar Per Instance Variable is among those of all objects.
#[inline(never)]
pub fn field(object: &Object, field: FieldId, catalog: &Catalog) -> Option<usize> {
    let slot = catalog.kinds[object.kind].slot(field).filter(|slot| !slot.is_global)?;
    Some((object.scalars + slot.offset) as usize)
}

/// A scalar property, or one axis of a vector.
#[inline(never)]
pub fn property(object: &Object, property: Property, axis: u8) -> f64 {
    match object.transform.numbers(property).get(usize::from(axis)) {
        Some(&number) => number,
        None => object.transform.get(property).to_scalar(),
    }
}

#[inline(never)]
pub fn open(registers: &mut Vec<Value>, count: usize, most: usize) -> Option<()> {
    (registers.len() + count <= most)
        .then(|| registers.resize_with(registers.len() + count, Value::default))
}

#[inline(never)]
pub fn close(registers: &mut Vec<Value>, count: usize) {
    registers.truncate(registers.len() - count)
}
