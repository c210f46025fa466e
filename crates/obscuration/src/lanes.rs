//! One number per cell of the column-density grid, with element-wise arithmetic.
//!
//! Every loop has a fixed length and no branch, so the compiler turns it into
//! vector instructions. No operation is fused or reordered: each instruction
//! set gives the same bits.

use std::f32::consts::{LN_2, LOG2_E};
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
        const SQRT_HALF_BITS: i32 = 0x3f35_04f3;
        self.map(|x| {
            let bits = x.to_bits() as i32;
            let exponent = bits.wrapping_sub(SQRT_HALF_BITS) >> 23;
            let mantissa = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
            // ln m = 2 atanh s, and |s| < 0.172.
            let s = (mantissa - 1.0) / (mantissa + 1.0);
            let s2 = s * s;
            exponent as f32 * LN_2 + s * (2.0 + s2 * (2.0 / 3.0 + s2 * (0.4 + s2 * (2.0 / 7.0))))
        })
    }

    /// Exponential of numbers below 80. It levels off at e^-60, so that
    /// products of results stay clear of the slow subnormal range.
    #[inline(always)]
    pub(crate) fn exp(self) -> Self {
        // Adding this leaves the nearest integer in the low bits of the sum.
        const ROUND: f32 = 12_582_912.0;
        self.max(Self::splat(-60.0)).map(|x| {
            let shifted = x * LOG2_E + ROUND;
            let r = x - (shifted - ROUND) * LN_2;
            let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
            let power_of_two = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
            (1.0 + r * (1.0 + r * (0.5 + r * tail))) * power_of_two
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_and_exp_agree_with_the_standard_library() {
        for step in 0..200 {
            let x = Lanes::from_cells(|cell| -55.0 + 0.5 * f64::from(step) + cell as f64 / 64.0);
            for (got, x) in x.exp().0.into_iter().zip(x.0) {
                assert!((got / x.exp() - 1.0).abs() < 1e-5, "exp({x}) = {got}");
            }
            let y = x.map(f32::exp);
            for (got, y) in y.ln().0.into_iter().zip(y.0) {
                assert!((got - y.ln()).abs() < 1e-5, "ln({y}) = {got}");
            }
        }
    }
}
