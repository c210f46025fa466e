//! Powers and logarithms. Each takes out a power of two, and sums a series for the rest.

use std::f64::consts::{LN_10, LOG2_10, LOG10_2, LOG10_E};

/// The steps that work on the bits of a float.
macro_rules! powers_of_two {
    ($module:ident, $float:ident, $integer:ident) => {
        mod $module {
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;

            /// The integer n nearest to `x`, and 2^n.
            #[inline(always)]
            pub(super) const fn nearest(x: $float) -> ($float, $float) {
                /// Adding this leaves the nearest integer in the low bits of the sum.
                const ROUND: $float = 1.5 * (1u64 << FRACTION_BITS) as $float;
                let shifted = x + ROUND;
                let exponent = shifted.to_bits().wrapping_add(($float::MAX_EXP - 1) as _);
                (
                    shifted - ROUND,
                    $float::from_bits(exponent << FRACTION_BITS),
                )
            }

            /// The integer n and the s below 0.172 in size for which `x` = 2^n (1 + s) / (1 - s).
            #[inline(always)]
            pub(super) const fn split(x: $float) -> ($float, $float) {
                const LOWEST: $integer = std::$float::consts::FRAC_1_SQRT_2.to_bits() as _;
                let bits = x.to_bits() as $integer;
                let twos = bits.wrapping_sub(LOWEST) >> FRACTION_BITS;
                let near_one = $float::from_bits(bits.wrapping_sub(twos << FRACTION_BITS) as _);
                (twos as i32 as $float, (near_one - 1.0) / (near_one + 1.0))
            }
        }
    };
}
powers_of_two!(double, f64, i64);
powers_of_two!(single, f32, i32);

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
    let (twos, power_of_two) = double::nearest(x * LOG2_10);
    let rest = (x - twos * LOG10_2_PARTS[0]) - twos * LOG10_2_PARTS[1];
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
    let (twos, s) = double::split(x);
    let log = twos * LOG10_2 + s * polynomial(s * s, SERIES);
    let log = if x < f64::INFINITY { log } else { x };
    let log = if x < f64::MIN_POSITIVE {
        f64::NEG_INFINITY
    } else {
        log
    };
    if x < 0.0 { f64::NAN } else { log }
}

/// Replaces each number by its [`log10`]. It is quickest for a multiple of eight of them.
#[simd::vectorised]
pub fn log10_each(values: &mut [f64]) {
    for value in values {
        *value = log10(*value);
    }
}

/// e to the power `x`, for `x` between -80 and 80.
#[inline(always)]
pub const fn rough_exp(x: f32) -> f32 {
    let (twos, power_of_two) = single::nearest(x * std::f32::consts::LOG2_E);
    let r = x - twos * std::f32::consts::LN_2;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    (1.0 + r * (1.0 + r * (0.5 + r * tail))) * power_of_two
}

/// The natural logarithm of a positive, normal number.
#[inline(always)]
pub const fn rough_ln(x: f32) -> f32 {
    let (twos, s) = single::split(x);
    let s2 = s * s;
    twos * std::f32::consts::LN_2 + s * (2.0 + s2 * (2.0 / 3.0 + s2 * (0.4 + s2 * (2.0 / 7.0))))
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn powers_of_ten_agree_with_the_standard_library() {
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
    fn the_rough_pair_agrees_with_the_standard_library() {
        for step in -8000..=8000 {
            let x = step as f32 * 0.01;
            assert_relative_eq!(rough_exp(x), x.exp(), epsilon = 0.0, max_relative = 1e-5);
            assert!((rough_ln(x.exp()) - x.exp().ln()).abs() < 1e-5, "ln e^{x}");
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
