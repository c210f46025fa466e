//! The mean of repeated measurements.

/// A value and its standard error; NaN where either is missing.
#[derive(Debug, Clone, Copy)]
pub struct Measurement {
    /// The value.
    pub value: f64,
    /// Its one-sigma error, in the same unit.
    pub error: f64,
}

/// The inverse-variance mean, which does not depend on the order in which several are combined.
///
/// A missing value leaves the other as it is. If only one has an error, that one is taken; if
/// neither has, they weigh the same.
pub fn weighted_mean(a: Measurement, b: Measurement) -> Measurement {
    match (
        a.value.is_nan(),
        b.value.is_nan(),
        a.error > 0.0,
        b.error > 0.0,
    ) {
        (_, true, ..) | (false, false, true, false) => a,
        (true, ..) | (false, false, false, true) => b,
        (false, false, false, false) => Measurement {
            value: 0.5 * (a.value + b.value),
            error: f64::NAN,
        },
        (false, false, true, true) => {
            let combined = a.error.hypot(b.error);
            let weight_of_b = (a.error / combined).powi(2);
            Measurement {
                value: a.value + weight_of_b * (b.value - a.value),
                error: a.error * (b.error / combined),
            }
        }
    }
}
