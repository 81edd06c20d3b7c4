//! The three versions of whatever is being merged, and the rule that chooses between them.

use std::ops::Index;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Ours, Side::Theirs];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        ["ours", "theirs"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Versions<T> {
    /// What both sides come from. `None` if each of them added its own.
    pub base: Option<T>,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        let base = self.base.map(&mut change);
        Versions { base, ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: self.base.as_ref(), ours: &self.ours, theirs: &self.theirs }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.base.iter().chain([&self.ours, &self.theirs])
    }
}

impl<T: PartialEq> Versions<T> {
    /// The side that has every change. There is none if the two made different changes.
    pub fn newest(&self) -> Option<Side> {
        if self.ours == self.theirs || self.base.as_ref() == Some(&self.theirs) {
            return Some(Side::Ours);
        }
        (self.base.as_ref() == Some(&self.ours)).then_some(Side::Theirs)
    }

    /// For what is only a matter of style.
    pub fn newest_or_ours(&self) -> Side {
        self.newest().unwrap_or(Side::Ours)
    }
}

impl<T: PartialEq + Copy> Versions<T> {
    /// The version on the side that [`Self::newest_or_ours`] gives.
    pub fn preferred(self) -> T {
        self[self.newest_or_ours()]
    }
}

impl<T> Versions<Option<T>> {
    pub fn transpose(self) -> Option<Versions<T>> {
        let base = match self.base {
            Some(base) => Some(base?),
            None => None,
        };
        Some(Versions { base, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T> Index<Side> for Versions<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        [&self.ours, &self.theirs][side as usize]
    }
}
