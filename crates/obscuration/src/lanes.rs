//! One number per cell of the column-density grid, with element-wise arithmetic.
//!
//! Every loop has a fixed length and no branch, so the compiler turns it into
//! vector instructions. No operation is fused or reordered: each instruction
//! set gives the same bits.

use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

use crate::grid::CELLS;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [f32; CELLS]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub(crate) const fn splat(value: f32) -> Self {
        Self([value; CELLS])
    }

    pub(crate) fn from_cells(value: impl Fn(usize) -> f64) -> Self {
        Self(std::array::from_fn(|cell| value(cell) as f32))
    }

    /// The first numbers of a slice.
    #[inline(always)]
    pub(crate) fn load(values: &[f32]) -> Self {
        Self(std::array::from_fn(|cell| values[..CELLS][cell]))
    }

    #[inline(always)]
    fn map(mut self, f: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = f(*value);
        }
        self
    }

    #[inline(always)]
    fn zip(mut self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        for cell in 0..CELLS {
            self.0[cell] = f(self.0[cell], other.0[cell]);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    #[inline(always)]
    pub(crate) fn recip(self) -> Self {
        self.map(f32::recip)
    }

    /// Natural logarithm of positive, normal numbers.
    #[inline(always)]
    pub(crate) fn ln(self) -> Self {
        self.map(simd::rough_ln)
    }

    /// Exponential of numbers below 80. It levels off at e^-60, so that
    /// products of results stay clear of the slow subnormal range.
    #[inline(always)]
    pub(crate) fn exp(self) -> Self {
        self.max(Self::splat(-60.0)).map(simd::rough_exp)
    }

    pub(crate) fn largest(&self) -> f32 {
        self.0.iter().copied().fold(f32::NEG_INFINITY, f32::max)
    }

    pub(crate) fn smallest(&self) -> f32 {
        self.0.iter().copied().fold(f32::INFINITY, f32::min)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl $trait for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
        impl $trait<f32> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.map(|value| value.$method(other))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Lanes {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
