#![doc = include_str!("../README.md")]

// The attribute names this crate, also where it is used within it.
extern crate self as simd;

mod lanes;
mod powers;

pub use lanes::{Align32, Align64, LANES, Lanes, Vector, WideLanes};
#[doc(hidden)]
pub use multiversion::multiversion;
pub use powers::{exp10, log10, log10_each, rough_exp, rough_ln};
pub use simd_macros::vectorised;

/// Call this in a loop whose steps already work on whole vectors. The compiler may otherwise do
/// several steps at once with AVX-512's gathers, which is ten times slower.
#[inline(always)]
pub fn one_step_at_a_time() {
    std::hint::black_box(());
}
