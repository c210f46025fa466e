//! A few numbers that are worked on together.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// How many numbers [`Lanes`] holds.
pub const LANES: usize = 8;

/// One vector of numbers. Within a [`vectorised`](crate::vectorised) function each operation is one instruction.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    /// Zero in every lane.
    pub const ZERO: Self = Self::all(0.0);

    /// The same number in every lane.
    #[inline(always)]
    pub const fn all(value: f32) -> Self {
        Self([value; LANES])
    }

    /// What `value` gives for each lane's index.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..LANES {
            lanes.0[lane] = value(lane);
        }
        lanes
    }

    /// `f` of each lane.
    #[inline(always)]
    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| f(self.0[lane]),
        )
    }

    /// `below` in the lanes that are less than `edge`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn if_below(
        self,
        edge: impl Into<Self>,
        below: impl Into<Self>,
        otherwise: impl Into<Self>,
    ) -> Self {
        let (edge, below, otherwise) = (edge.into().0, below.into().0, otherwise.into().0);
        Self::from_fn(
            #[inline(always)]
            |i| std::hint::select_unpredictable(self.0[i] < edge[i], below[i], otherwise[i]),
        )
    }

    /// The lesser in each lane; `other` where this is NaN.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self> + Copy) -> Self {
        self.if_below(other, self, other)
    }

    /// The greater in each lane; `other` where this is NaN.
    #[inline(always)]
    pub fn max(self, other: impl Into<Self> + Copy) -> Self {
        other.into().if_below(self, self, other)
    }

    /// The size of each lane.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.map(f32::abs)
    }

    /// The [`rough_exp`](crate::rough_exp) of each lane.
    #[inline(always)]
    pub fn exp(self) -> Self {
        self.map(crate::rough_exp)
    }

    /// The [`rough_ln`](crate::rough_ln) of each lane.
    #[inline(always)]
    pub fn ln(self) -> Self {
        self.map(crate::rough_ln)
    }
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::all(value)
    }
}

macro_rules! arithmetic {
    ($($operation:ident $method:ident),*) => {$(
        impl<T: Into<Lanes>> $operation<T> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: T) -> Self {
                let other = other.into();
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl<T: Into<Lanes>> AddAssign<T> for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<T: Into<Lanes>> SubAssign<T> for Lanes {
    #[inline(always)]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(|value| -value)
    }
}
