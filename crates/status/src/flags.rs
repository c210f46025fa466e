//! Every doubt about one row.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{BitOr, BitOrAssign};

use crate::Status;

/// A set of doubts. `Ok` is no doubt, so it is never a member, and raising it changes nothing.
///
/// It is displayed as the names from the gravest down, joined by `+`, or as `ok`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags<S>(u32, PhantomData<S>);

impl<S: Status> Flags<S> {
    /// No doubts.
    pub const OK: Self = Self(0, PhantomData);

    /// These doubts and one more.
    #[must_use]
    pub fn with(self, status: S) -> Self {
        self | status.into()
    }

    /// Adds a doubt.
    pub fn raise(&mut self, status: S) {
        *self |= status.into();
    }

    /// Adds a doubt if it `holds`.
    pub fn raise_if(&mut self, holds: bool, status: S) {
        if holds {
            self.raise(status);
        }
    }

    /// Whether this is one of the doubts.
    pub fn contains(self, status: S) -> bool {
        self.0 & Self::from(status).0 != 0
    }

    /// The gravest doubt, or `Ok`.
    pub fn status(self) -> S {
        S::ALL[(u32::BITS - self.0.leading_zeros()) as usize]
    }

    /// Whether every doubt leaves the row a value.
    pub fn has_value(self) -> bool {
        self.iter().all(S::has_value)
    }

    /// The doubts, from the gravest down.
    pub fn iter(mut self) -> impl Iterator<Item = S> {
        std::iter::from_fn(move || {
            let gravest = (self.0 != 0).then(|| self.status())?;
            self.0 ^= Self::from(gravest).0;
            Some(gravest)
        })
    }

    /// One bit for each doubt, the mildest lowest. A new status moves the bits, so store the names.
    pub fn bits(self) -> u32 {
        self.0
    }
}

impl<S: Status> Default for Flags<S> {
    fn default() -> Self {
        Self::OK
    }
}

impl<S: Status> From<S> for Flags<S> {
    fn from(status: S) -> Self {
        Self((1 << status.rank()) >> 1, PhantomData)
    }
}

impl<S: Status> FromIterator<S> for Flags<S> {
    fn from_iter<I: IntoIterator<Item = S>>(statuses: I) -> Self {
        statuses.into_iter().fold(Self::OK, Self::with)
    }
}

impl<S> BitOr for Flags<S> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }
}

impl<S> BitOrAssign for Flags<S> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<S> Hash for Flags<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<S: Status> fmt::Display for Flags<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.status().name())?;
        let mut milder = self.iter().skip(1);
        milder.try_for_each(|status| write!(formatter, "+{}", status.name()))
    }
}

impl<S: Status> fmt::Debug for Flags<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
