//! What the quick ops do. Each gives `None`, having changed nothing, to leave the case to its action.

use crate::base::arithmetic::whole_index;
use crate::base::{Budget, FieldId, Formula, List, ObjectId, Scalar, Value};
use crate::program::{Owner, REGISTERS};
use crate::world::{Catalog, Generator, Object, Property};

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
    let Value::List(list) = list else { return None };
    List::set_scalar(
        list,
        whole_index(index).filter(|_| !is_count_due(budget))?,
        sort,
        item,
        budget,
    )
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
pub fn random(min: f64, max: f64, generator: &mut Generator, budget: &Budget) -> Option<f64> {
    let (min, max) = (min.ceil(), max.floor());
    let is_plain = min <= max && min > -1e18 && max < 1e18 && !is_count_due(budget);
    is_plain.then(|| generator.whole(min, max))
}

#[inline(always)]
pub fn object<'a>(
    owner: Owner,
    this: Option<ObjectId>,
    registers: &[f64; REGISTERS],
    slots: &'a [Object],
) -> Option<&'a Object> {
    let id = match owner {
        Owner::This => this,
        Owner::In(register) => ObjectId::from_scalar(registers[usize::from(register)]),
    }?;
    slots.get(id.slot as usize).filter(|object| object.generation == id.generation)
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
    match object.transform.get(property) {
        Value::Vector(vector) => vector[usize::from(axis & 1)],
        other => scalar(&other),
    }
}
