//! A double-ended queue in one piece. An item is quicker to reach than in a ring buffer, since no position wraps.

use std::ops::{Deref, DerefMut, Range};

#[derive(Debug, Default)]
pub struct Deque<T> {
    slots: Vec<T>,
    /// The slots before this one are spare, and hold default values.
    start: u32,
}

impl<T: Default> Deque<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.slots.len() - self.start as usize
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Option<&T> {
        self.slots.get(position.checked_add(self.start as usize)?)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        self.slots.get_mut(position.checked_add(self.start as usize)?)
    }

    pub fn reserve_exact(&mut self, more: usize) {
        self.slots.reserve_exact(more);
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.slots.len() < self.slots.capacity() {
            self.slots.push(item)
        } else {
            self.grow_and_push(item)
        }
    }

    /// With the whole push in here, the inner loop keeps nothing of it in a register across the call.
    #[cold]
    #[inline(never)]
    fn grow_and_push(&mut self, item: T) {
        self.slots.push(item);
    }

    /// Moves the items on the shorter side.
    pub fn insert(&mut self, position: usize, item: T) {
        if 2 * position >= self.len() {
            return self.slots.insert(self.start as usize + position, item);
        }
        if self.start == 0 {
            // Room in proportion to the length keeps the cost of each insertion constant.
            let spare = 1 + self.len() / 4;
            self.slots.resize_with(self.len() + spare, T::default);
            self.slots.rotate_right(spare);
            self.start = spare as u32;
        }
        self.start -= 1;
        self[0] = item;
        self[..=position].rotate_left(1);
    }

    /// Moves the items on the shorter side.
    #[inline]
    pub fn remove(&mut self, position: usize) {
        let length = self.len();
        if position + 1 == length {
            self.slots.pop();
        } else if 2 * position >= length {
            self.slots.remove(self.start as usize + position);
        } else {
            if position > 0 {
                self[..=position].rotate_right(1);
            }
            self.keep(1..length);
        }
    }

    /// Drops the items outside a part, at a cost by their number.
    #[inline]
    pub fn keep(&mut self, part: Range<usize>) {
        self.slots.truncate(self.start as usize + part.end);
        self[..part.start].fill_with(T::default);
        self.start += part.start as u32;
        if self.start as usize > 16 + part.len() / 2 {
            self.slots.drain(..std::mem::take(&mut self.start) as usize);
        }
    }
}

impl<T: Clone> Clone for Deque<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T> Deref for Deque<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.slots[self.start as usize..]
    }
}

impl<T> DerefMut for Deque<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[self.start as usize..]
    }
}

impl<T> From<Vec<T>> for Deque<T> {
    fn from(slots: Vec<T>) -> Self {
        Self { slots, start: 0 }
    }
}

impl<T> FromIterator<T> for Deque<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Clone> Deque<T> {
    pub fn extend_from_slice(&mut self, more: &[T]) {
        self.slots.extend_from_slice(more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::arithmetic::mix;

    #[test]
    fn it_agrees_with_a_vec_and_keeps_little_spare_room() {
        let (mut deque, mut plain) = (Deque::default(), Vec::new());
        for turn in 1..20_000u64 {
            let (dice, length) = (mix(1, turn) as usize, plain.len());
            let at = |ends: usize| [0, ends - 1, (dice >> 16) % ends][(dice >> 8) % 3];
            // It grows and shrinks by turns.
            match dice % 100 + (turn as usize / 1000 % 2) * 30 {
                choice if choice < 65 || length == 0 => {
                    deque.insert(at(length + 1), turn);
                    plain.insert(at(length + 1), turn);
                }
                129 => {
                    deque.keep(length / 8..length - 1);
                    plain = plain[length / 8..length - 1].to_vec();
                }
                _ => {
                    deque.remove(at(length));
                    plain.remove(at(length));
                }
            }
            assert_eq!((&*deque, deque.len(), deque.get(0)), (&*plain, plain.len(), plain.first()));
            assert!(deque.slots[..deque.start as usize].iter().all(|&spare| spare == 0));
            assert!(deque.start < 300 && deque.get(plain.len()).is_none());
        }
    }
}
