//! How the items of a list are stored.

use std::borrow::Cow;

use super::deque::Deque;
use super::vectors::Vector;
use super::{Scalar, Value};

/// Items of one unboxed type are a flat array.
#[derive(Clone, Debug)]
// A tag of its own is quicker to test than one that is packed into a deque.
#[repr(u8)]
pub enum Items {
    Scalars(Scalar, Deque<f64>),
    Booleans(Deque<bool>),
    Vectors(Deque<Vector>),
    Values(Deque<Value>),
    /// Only their number, in the stand-in for a list.
    Absent(Deque<()>),
}

/// Runs the same code on the items, whichever way they are stored.
macro_rules! with_items {
    ($items:expr, |$deque:ident| $body:expr) => {
        match $items {
            Items::Scalars(_, $deque) => $body,
            Items::Booleans($deque) => $body,
            Items::Vectors($deque) => $body,
            Items::Values($deque) => $body,
            Items::Absent($deque) => $body,
        }
    };
}

pub(super) use with_items;

impl Default for Items {
    fn default() -> Self {
        Self::Values(Deque::default())
    }
}

impl Items {
    #[inline]
    pub fn len(&self) -> usize {
        with_items!(self, |deque| deque.len())
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<Cow<'_, Value>> {
        Some(match self {
            Self::Scalars(sort, deque) => Cow::Owned(sort.value(*deque.get(position)?)),
            Self::Booleans(deque) => Cow::Owned(Value::Boolean(*deque.get(position)?)),
            Self::Vectors(deque) => Cow::Owned(Value::Vector(*deque.get(position)?)),
            Self::Values(deque) => Cow::Borrowed(deque.get(position)?),
            Self::Absent(_) => return None,
        })
    }

    /// Makes sure that `item` can be stored. An empty list takes on the layout of its first item.
    #[inline]
    pub fn admit(&mut self, item: &Value) {
        match (&*self, item) {
            (Self::Scalars(sort, _), _) if sort.holds(item) => {}
            (Self::Booleans(_), Value::Boolean(_)) | (Self::Vectors(_), Value::Vector(_)) => {}
            (Self::Values(deque), _) if !deque.is_empty() => {}
            (Self::Absent(_), _) => {}
            _ => self.lay_out_for(item),
        }
    }

    #[cold]
    fn lay_out_for(&mut self, item: &Value) {
        *self = match (self.len(), item) {
            (0, Value::Boolean(_)) => Self::Booleans(Deque::default()),
            (0, Value::Vector(_)) => Self::Vectors(Deque::default()),
            (0, _) if let Some(sort) = Scalar::of(item) => Self::Scalars(sort, Deque::default()),
            _ if let Self::Values(_) = self => return,
            (length, _) => Self::Values(
                (0..length).filter_map(|at| self.get(at)).map(Cow::into_owned).collect(),
            ),
        };
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        match self {
            Self::Scalars(sort, deque) if sort.holds(&item) => deque.push(item.to_scalar()),
            Self::Booleans(deque) if let Value::Boolean(item) = item => deque.push(item),
            _ => return self.insert(self.len(), item),
        }
        // It holds no allocation, and this spares a call to find that out.
        std::mem::forget(item)
    }

    #[inline(never)]
    pub fn insert(&mut self, position: usize, item: Value) {
        self.admit(&item);
        match self {
            Self::Values(deque) => deque.insert(position, item),
            Self::Scalars(_, deque) => deque.insert(position, item.to_scalar()),
            Self::Booleans(deque) => deque.insert(position, item.to_scalar() != 0.0),
            Self::Vectors(deque) => deque.insert(position, item.to_vector()),
            Self::Absent(deque) => deque.push(()),
        }
    }

    pub fn set(&mut self, position: usize, item: Value) {
        self.admit(&item);
        match self {
            Self::Values(deque) => deque[position] = item,
            Self::Scalars(_, deque) => deque[position] = item.to_scalar(),
            Self::Booleans(deque) => deque[position] = item.to_scalar() != 0.0,
            Self::Vectors(deque) => deque[position] = item.to_vector(),
            Self::Absent(_) => {}
        }
    }

    /// The items at these positions, stored in the same way.
    pub fn picked(&self, positions: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Scalars(sort, deque) => {
                Self::Scalars(*sort, positions.map(|at| deque[at]).collect())
            }
            Self::Booleans(deque) => Self::Booleans(positions.map(|at| deque[at]).collect()),
            Self::Vectors(deque) => Self::Vectors(positions.map(|at| deque[at]).collect()),
            Self::Values(deque) => Self::Values(positions.map(|at| deque[at].clone()).collect()),
            Self::Absent(_) => Self::Absent(positions.map(drop).collect()),
        }
    }
}
