//! Powers and logarithms of ten, good to a few units in the last place.
//!
//! A catalogue needs some fifty of them for each source. Unlike the system's, these have no branch
//! and no call, so a loop over them becomes vector instructions, and they give the same bits on
//! every processor.

use std::f64::consts::{FRAC_1_SQRT_2, LN_10, LOG2_10, LOG10_2, LOG10_E};

use multiversion::multiversion;

/// Adding this leaves the nearest integer in the low bits of the sum.
const ROUND: f64 = 1.5 * (1u64 << 52) as f64;

/// log10(2) as a part with few enough bits to multiply exactly, and the rest.
const LOG10_2_PARTS: [f64; 2] = [0.301_029_995_549_470_2, 1.145_110_089_802_183_8e-10];

/// The polynomial with these coefficients, lowest first, in pairs that need not wait for each other.
#[inline(always)]
const fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let (square, mut i) = (x * x, N - 2);
    let mut sum = coefficients[i] + coefficients[i + 1] * x;
    while i > 0 {
        i -= 2;
        sum = sum * square + (coefficients[i] + coefficients[i + 1] * x);
    }
    sum
}

/// 10 to the power `x`. It is 0 below 1e-307, and infinite above 1e308.
#[inline(always)]
pub const fn exp10(x: f64) -> f64 {
    /// ln(10)^n / n!.
    const SERIES: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] * LN_10 / n as f64;
            n += 1;
        }
        terms
    };
    let shifted = x * LOG2_10 + ROUND;
    let twos = shifted - ROUND;
    let rest = (x - twos * LOG10_2_PARTS[0]) - twos * LOG10_2_PARTS[1];
    let power_of_two = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    let power = polynomial(rest, SERIES) * power_of_two;
    let power = if x < -307.0 { 0.0 } else { power };
    if x > 308.0 { f64::INFINITY } else { power }
}

/// The base-10 logarithm. Numbers below 2e-308 count as 0.
#[inline(always)]
pub const fn log10(x: f64) -> f64 {
    /// Of log10((1 + s) / (1 - s)) / s, in powers of s^2.
    const SERIES: [f64; 10] = {
        let (mut terms, mut n) = ([0.0; 10], 0);
        while n < terms.len() {
            terms[n] = 2.0 * LOG10_E / (2 * n + 1) as f64;
            n += 1;
        }
        terms
    };
    let bits = x.to_bits() as i64;
    let twos = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let near_one = f64::from_bits(bits.wrapping_sub(twos << 52) as u64);
    let s = (near_one - 1.0) / (near_one + 1.0);
    let log = twos as i32 as f64 * LOG10_2 + s * polynomial(s * s, SERIES);
    let log = if x < f64::INFINITY { log } else { x };
    let log = if x < f64::MIN_POSITIVE {
        f64::NEG_INFINITY
    } else {
        log
    };
    if x < 0.0 { f64::NAN } else { log }
}

/// Replaces each number by its [`log10`]. It is quickest for a multiple of eight of them.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn log10_each(values: &mut [f64]) {
    for value in values {
        *value = log10(*value);
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn both_agree_with_the_standard_library() {
        for step in -30_000..30_000 {
            for x in [f64::from(step) * 0.010_203, f64::from(step) * 1.7e-5] {
                let power = 10f64.powf(x);
                assert_relative_eq!(exp10(x), power, epsilon = 0.0, max_relative = 1e-15);
                assert_relative_eq!(
                    log10(power),
                    power.log10(),
                    epsilon = 0.0,
                    max_relative = 1e-15
                );
            }
        }
    }

    #[test]
    fn the_ends_are_those_of_the_standard_library() {
        let ends = [
            0.0,
            -0.0,
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
            -f64::NAN,
        ];
        let same = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan());
        for x in ends.into_iter().chain([400.0, -400.0, 1e300, -1e300]) {
            assert!(same(exp10(x), 10f64.powf(x)), "10^{x}");
        }
        for x in ends.into_iter().chain([1.0, -1.0, -1e-320]) {
            assert!(same(log10(x), x.log10()), "log {x}");
        }
    }
}
