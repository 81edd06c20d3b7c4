//! The game's random numbers. Each way of drawing is part of the format, so that snapshots last.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

use super::checksum::of_text;
use crate::base::Names;
use crate::base::arithmetic::mix;

/// The generators of the streams that components name.
#[derive(Clone, Debug)]
pub struct Streams {
    pub seed: u64,
    pub by_id: Vec<Rng>,
}

impl Streams {
    pub fn new(seed: u64, names: &Names<usize, ()>) -> Self {
        Self { seed, by_id: names.names().map(|name| Rng::new(mix(seed, of_text(name)))).collect() }
    }

    /// The streams of a new version of the game. Each goes on from where the one of its name is.
    pub(super) fn carried(&self, old: &Names<usize, ()>, new: &Names<usize, ()>) -> Self {
        let mut streams = Self::new(self.seed, new);
        for (name, rng) in old.names().zip(&self.by_id) {
            new.find(name).into_iter().for_each(|id| streams.by_id[id] = rng.clone());
        }
        streams
    }
}

#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The next output, which stays to be drawn.
    pub fn peek(&self) -> u64 {
        self.0.clone().next_u64()
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number from 0 up to `count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A whole number from one to another, both included.
    #[inline]
    pub fn whole(&mut self, min: f64, max: f64) -> f64 {
        min + crate::base::arithmetic::floor(self.fraction() * (max - min + 1.0))
    }

    #[inline]
    pub fn one_in(&mut self, chances: f64) -> bool {
        self.fraction() < 1.0 / chances
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
