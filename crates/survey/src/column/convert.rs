//! From written numbers to ours: marks of a missing value are dropped, and impossible values noted.

use std::hint::select_unpredictable as select;

use super::{Column, Uncertainty, Values};
use crate::{
    Kind,
    marks::{is_nines, may_be_mark},
    scale::Scale,
};

/// An error from this size on marks a magnitude as a limit, where a bare magnitude is one.
const MARKING_ERROR: f64 = 9.0;

/// The conversion of a column's ordinary cells, which no rule singles out.
#[derive(Clone, Copy)]
struct Ordinary {
    factor: f64,
    offset: f64,
    error_factor: f64,
    plausible: [f64; 2],
    /// The survey's own marks lie within this.
    nulls: [f32; 2],
    /// A written error is below this.
    error_below: f64,
    /// Whether a value may lack an error.
    may_be_bare: bool,
}

impl Column {
    #[inline]
    pub(super) fn is_null(&self, written: f64) -> bool {
        !written.is_finite()
            || self.kind.is_sentinel(written)
            || self.nulls.iter().any(|&null| null as f32 == written as f32)
    }

    /// Turns written values and errors into ours.
    pub(super) fn convert(&self, scale: &Scale, values: &mut Values) {
        let error_scale = match &self.error {
            Some(Uncertainty::Sigma(error)) => &error.scale,
            _ => scale,
        };
        let mut pending = vec![1; values.value.len()];
        if let Some(ordinary) = self.ordinary(scale, error_scale) {
            convert_ordinary(ordinary, &mut values.value, &mut values.error, &mut pending);
        }
        for row in memchr::memchr_iter(1, &pending) {
            self.convert_cell(scale, error_scale, values, row);
        }
    }

    fn needs_error(&self) -> bool {
        matches!(self.error, Some(Uncertainty::Ivar(_)))
    }

    /// None unless the scales are linear.
    fn ordinary(&self, scale: &Scale, error_scale: &Scale) -> Option<Ordinary> {
        let (factor, slope) = (scale.linear(self.kind)?, error_scale.linear(self.kind)?);
        let (plausible, is_bare_limit) = (self.kind.plausible().1, self.bare_is_limit());
        let nulls = self.nulls.iter();
        Some(Ordinary {
            factor,
            offset: self.offset,
            error_factor: slope.abs() * self.error_scale,
            plausible: [*plausible.start(), *plausible.end()],
            nulls: nulls.fold([f32::MAX, f32::MIN], |[low, high], &null| {
                [low.min(null as f32), high.max(null as f32)]
            }),
            error_below: if is_bare_limit {
                MARKING_ERROR
            } else {
                f64::INFINITY
            },
            may_be_bare: !(is_bare_limit || self.needs_error()),
        })
    }

    fn convert_cell(&self, scale: &Scale, error_scale: &Scale, values: &mut Values, row: usize) {
        let (is_flux, bare_is_limit) = (self.kind.is_flux(), self.bare_is_limit());
        let (written, written_error) = (values.value[row], values.error[row]);
        let marked = (bare_is_limit && written_error >= MARKING_ERROR)
            || (is_nines(written_error) && is_nines(written));
        let has_error = written_error > 0.0 && written_error.is_finite() && !marked;
        let unmeasured = !has_error
            && (self.needs_error()
                || (is_flux && ([0.0, -1.0, -9.0].contains(&written) || is_nines(written))));
        (values.value[row], values.error[row]) = (f64::NAN, f64::NAN);
        if unmeasured || self.is_null(written) {
            return;
        }
        let value = scale.apply(written, self.kind).0 + self.offset;
        if !(self.kind.plausible().1.contains(&value)
            || (value == 0.0 && self.kind == Kind::ColumnDensity))
        {
            values.bad.push(row);
        } else if has_error {
            let slope = error_scale.apply(written, self.kind).1;
            (values.value[row], values.error[row]) =
                (value, written_error * (slope * self.error_scale));
        } else if is_flux && written < 0.0 {
            // Without an error, a negative flux says only that nothing was seen.
        } else if bare_is_limit {
            values.limit[row] = value;
        } else {
            values.value[row] = value;
        }
    }
}

/// Converts the ordinary and the empty cells, without a branch, and leaves 1 in `pending` for the rest.
#[simd::vectorised]
fn convert_ordinary(how: Ordinary, values: &mut [f64], errors: &mut [f64], pending: &mut [u8]) {
    for ((value, error), pending) in values.iter_mut().zip(errors).zip(pending) {
        let (written, written_error) = (*value, *error);
        let converted = written * how.factor + how.offset;
        let has_error = (written_error > 0.0) & (written_error < how.error_below);
        let is_bare = how.may_be_bare & written_error.is_nan() & (written > 0.0);
        let is_null = (written as f32 >= how.nulls[0]) & (written as f32 <= how.nulls[1]);
        let is_plausible = (converted >= how.plausible[0]) & (converted <= how.plausible[1]);
        let ordinary = (has_error | is_bare)
            & is_plausible
            & written.is_finite()
            & !is_null
            & !may_be_mark(written);
        *value = select(ordinary, converted, written);
        *error = select(
            written.is_nan(),
            f64::NAN,
            select(ordinary, written_error * how.error_factor, written_error),
        );
        *pending = u8::from(!(ordinary | written.is_nan()));
    }
}
