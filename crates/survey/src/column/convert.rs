//! From written numbers to ours: marks of a missing value are dropped, and impossible values noted.

use std::hint::select_unpredictable as select;

use arrow_array::RecordBatch;

use super::{Column, ErrorUnit, Uncertainty, Values};
use crate::{
    Kind,
    marks::{is_nines, may_be_mark},
    scale::Scale,
};

/// No magnitude, redshift or logarithm has a real error of this size.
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
    pub(super) fn convert(&self, scale: &Scale, batch: &RecordBatch, values: &mut Values) {
        let mut pending = vec![1; values.value.len()];
        if let Some(ordinary) = self.ordinary(scale) {
            convert_ordinary(ordinary, &mut values.value, &mut values.error, &mut pending);
        }
        for row in memchr::memchr_iter(1, &pending) {
            self.convert_cell(scale, batch, values, row);
        }
    }

    fn needs_error(&self) -> bool {
        self.kind.is_brightness() && matches!(self.error, Some(Uncertainty::Ivar(_)))
    }

    /// None unless the scales are linear.
    fn ordinary(&self, scale: &Scale) -> Option<Ordinary> {
        let ErrorUnit::Absolute(error_scale) = self.error_unit else {
            return None;
        };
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

    /// Whether an error, `written_error` in the file and `error` in our unit, only holds a place.
    fn is_placeholder(&self, written: f64, written_error: f64, error: f64) -> bool {
        // A real error of 99 stands beside a flux of its own size, or is in a small unit.
        let is_absurd = if self.kind.is_flux() {
            written_error > 10.0 * written.abs() || is_nines(written)
        } else {
            error >= MARKING_ERROR
        };
        written_error < 0.0
            || (is_nines(written_error) && is_absurd)
            || (self.bare_is_limit() && error >= MARKING_ERROR)
    }

    /// Whether another band of the row has about this flux, which is then no mark.
    fn has_peer_near(&self, written: f64, batch: &RecordBatch, row: usize) -> bool {
        self.peers.iter().any(|peer| {
            let flux = peer.number(batch, row);
            !is_nines(flux) && (0.2..=5.0).contains(&(flux / written))
        })
    }

    fn convert_cell(&self, scale: &Scale, batch: &RecordBatch, values: &mut Values, row: usize) {
        let (kind, written, written_error) = (self.kind, values.value[row], values.error[row]);
        let value = scale.apply(written, kind).0 + self.offset;
        let error =
            written_error * (self.error_unit.slope(written, value, kind) * self.error_scale);
        let marked = self.is_placeholder(written, written_error, error);
        let has_error = written_error > 0.0 && written_error.is_finite() && !marked;
        let is_possible =
            kind.plausible().1.contains(&value) || (value == 0.0 && kind == Kind::ColumnDensity);
        let is_flux_mark = kind.is_flux()
            && ((is_nines(written) && !self.has_peer_near(written, batch, row))
                || ([0.0, -1.0, -9.0].contains(&written) && !(scale.is_log() && is_possible)));
        (values.value[row], values.error[row]) = (f64::NAN, f64::NAN);
        if self.is_null(written) || (!has_error && (self.needs_error() || is_flux_mark)) {
            return;
        }
        if !is_possible {
            values.bad.push(row);
        } else if has_error {
            (values.value[row], values.error[row]) = (value, error);
        } else if kind.is_flux() && value < 0.0 {
            // Without an error, a negative flux says only that nothing was seen.
        } else if self.bare_is_limit() || (marked && kind.is_brightness()) {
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
        let has_error =
            (written_error > 0.0) & (written_error < how.error_below) & !may_be_mark(written_error);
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
