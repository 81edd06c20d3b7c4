//! How the items of a list are stored.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::vectors::Vector;
use super::{Scalar, Value};

/// Items of one unboxed type are a flat array. A ring buffer makes both ends cheap to change.
#[derive(Debug)]
// A tag of its own is quicker to test than one that is packed into a ring.
#[repr(u8)]
pub enum Items {
    Scalars(Scalar, VecDeque<f64>),
    Booleans(VecDeque<bool>),
    Vectors(VecDeque<Vector>),
    Values(VecDeque<Value>),
}

/// Runs the same code on the items, whichever way they are stored.
macro_rules! with_items {
    ($items:expr, |$ring:ident| $body:expr) => {
        match $items {
            Items::Scalars(_, $ring) => $body,
            Items::Booleans($ring) => $body,
            Items::Vectors($ring) => $body,
            Items::Values($ring) => $body,
        }
    };
}

pub(super) use with_items;

impl Clone for Items {
    fn clone(&self) -> Self {
        // This is a `memcpy`, which a ring's own `clone` is not.
        fn copy<T: Clone>(ring: &VecDeque<T>) -> VecDeque<T> {
            <[&[T]; 2]>::from(ring.as_slices()).concat().into()
        }
        match self {
            Self::Scalars(sort, ring) => Self::Scalars(*sort, copy(ring)),
            Self::Booleans(ring) => Self::Booleans(copy(ring)),
            Self::Vectors(ring) => Self::Vectors(copy(ring)),
            Self::Values(ring) => Self::Values(copy(ring)),
        }
    }
}

impl Default for Items {
    fn default() -> Self {
        Self::Values(VecDeque::new())
    }
}

impl Items {
    #[inline]
    pub fn len(&self) -> usize {
        with_items!(self, |ring| ring.len())
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<Cow<'_, Value>> {
        Some(match self {
            Self::Scalars(sort, ring) => Cow::Owned(sort.value(*ring.get(position)?)),
            Self::Booleans(ring) => Cow::Owned(Value::Boolean(*ring.get(position)?)),
            Self::Vectors(ring) => Cow::Owned(Value::Vector(*ring.get(position)?)),
            Self::Values(ring) => Cow::Borrowed(ring.get(position)?),
        })
    }

    /// Makes sure that `item` can be stored. An empty list takes on the layout of its first item.
    #[inline]
    pub fn admit(&mut self, item: &Value) {
        match (&*self, item) {
            (Self::Scalars(sort, _), _) if sort.holds(item) => {}
            (Self::Booleans(_), Value::Boolean(_)) | (Self::Vectors(_), Value::Vector(_)) => {}
            (Self::Values(ring), _) if !ring.is_empty() => {}
            _ => self.lay_out_for(item),
        }
    }

    #[cold]
    fn lay_out_for(&mut self, item: &Value) {
        *self = match (self.len(), item) {
            (0, Value::Boolean(_)) => Self::Booleans(VecDeque::new()),
            (0, Value::Vector(_)) => Self::Vectors(VecDeque::new()),
            (0, _) if let Some(sort) = Scalar::of(item) => Self::Scalars(sort, VecDeque::new()),
            _ if let Self::Values(_) = self => return,
            (length, _) => Self::Values(
                (0..length).filter_map(|at| self.get(at)).map(Cow::into_owned).collect(),
            ),
        };
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        match self {
            Self::Scalars(sort, ring) if sort.holds(&item) => ring.push_back(item.to_scalar()),
            Self::Booleans(ring) if let Value::Boolean(item) = item => ring.push_back(item),
            _ => return self.insert(self.len(), item),
        }
        // It holds no allocation, and this spares a call to find that out.
        std::mem::forget(item)
    }

    #[inline(never)]
    pub fn insert(&mut self, position: usize, item: Value) {
        self.admit(&item);
        match self {
            Self::Values(ring) => ring.insert(position, item),
            Self::Scalars(_, ring) => ring.insert(position, item.to_scalar()),
            Self::Booleans(ring) => ring.insert(position, item.to_scalar() != 0.0),
            Self::Vectors(ring) => ring.insert(position, item.to_vector()),
        }
    }

    pub fn set(&mut self, position: usize, item: Value) {
        self.admit(&item);
        match self {
            Self::Values(ring) => ring[position] = item,
            Self::Scalars(_, ring) => ring[position] = item.to_scalar(),
            Self::Booleans(ring) => ring[position] = item.to_scalar() != 0.0,
            Self::Vectors(ring) => ring[position] = item.to_vector(),
        }
    }

    /// The items at these positions, stored in the same way.
    pub fn picked(&self, positions: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Scalars(sort, ring) => {
                Self::Scalars(*sort, positions.map(|at| ring[at]).collect())
            }
            Self::Booleans(ring) => Self::Booleans(positions.map(|at| ring[at]).collect()),
            Self::Vectors(ring) => Self::Vectors(positions.map(|at| ring[at]).collect()),
            Self::Values(ring) => Self::Values(positions.map(|at| ring[at].clone()).collect()),
        }
    }
}
