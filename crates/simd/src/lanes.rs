//! A few numbers that are worked on together.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// How many numbers [`Lanes`] holds.
pub const LANES: usize = 8;

/// One vector of numbers. Within a [`vectorised`](crate::vectorised) function each operation is one instruction.
pub type Lanes = Vector<8, Align32>;
/// As many numbers as fill two of the widest vectors.
pub type WideLanes = Vector<32, Align64>;

/// The alignment of [`Lanes`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Align32;
/// The alignment of [`WideLanes`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Align64;

/// Numbers with element-wise arithmetic, aligned as `A` is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vector<const N: usize, A>(pub [f32; N], [A; 0]);

impl<const N: usize, A: Copy> Default for Vector<N, A> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize, A: Copy> Vector<N, A> {
    /// Zero in every lane.
    pub const ZERO: Self = Self::all(0.0);

    /// These numbers.
    #[inline(always)]
    pub const fn new(values: [f32; N]) -> Self {
        Self(values, [])
    }

    /// The same number in every lane.
    #[inline(always)]
    pub const fn all(value: f32) -> Self {
        Self::new([value; N])
    }

    /// What `value` gives for each lane's index.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..N {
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

    /// The square root of each lane.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    /// The inverse of each lane.
    #[inline(always)]
    pub fn recip(self) -> Self {
        self.map(f32::recip)
    }

    /// The [`exp`](Self::exp) of numbers below 80. It levels off at e^-60, so that products of
    /// results stay clear of the slow subnormal range.
    #[inline(always)]
    pub fn floored_exp(self) -> Self {
        self.max(-60.0).exp()
    }

    /// Combines the lanes by halves.
    #[inline(always)]
    fn reduce(mut self, f: impl Fn(f32, f32) -> f32) -> f32 {
        const { assert!(N == 8 || N == 16 || N == 32) };
        for half in [16, 8, 4] {
            for lane in 0..if half < N { half } else { 0 } {
                self.0[lane] = f(self.0[lane], self.0[lane + half]);
            }
        }
        f(f(self.0[0], self.0[2]), f(self.0[1], self.0[3]))
    }

    /// The sum of the lanes, in a fixed order.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.reduce(f32::add)
    }

    /// The greatest lane.
    #[inline(always)]
    pub fn largest(self) -> f32 {
        self.reduce(|a, b| if a > b { a } else { b })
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

impl<const N: usize, A: Copy> From<f32> for Vector<N, A> {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::all(value)
    }
}

macro_rules! arithmetic {
    ($($operation:ident $method:ident),*) => {$(
        impl<const N: usize, A: Copy, T: Into<Self>> $operation<T> for Vector<N, A> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: T) -> Self {
                let other = other.into();
                for lane in 0..N {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl<const N: usize, A: Copy, T: Into<Self>> AddAssign<T> for Vector<N, A> {
    #[inline(always)]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<const N: usize, A: Copy, T: Into<Self>> SubAssign<T> for Vector<N, A> {
    #[inline(always)]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl<const N: usize, A: Copy> Neg for Vector<N, A> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(|value| -value)
    }
}
