//! What is known of a row.

/// A noisy reading of one feature, or of a point on the line between a feature and the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    /// Index of the feature.
    pub feature: usize,
    /// How far towards the next feature the reading lies, from 0 to 1.
    pub blend: f64,
    /// The reading.
    pub value: f64,
    /// The variance of its own noise. It counts as at least 1e-9 of the feature's variance.
    pub variance: f64,
    /// Measurements of one group have a further error in common, such as a zero point. Groups are
    /// numbered from 0, and the cost of conditioning grows with the highest number.
    pub group: usize,
    /// This measurement's part in that error, as a standard deviation.
    pub shared_error: f64,
}

impl Measurement {
    /// A reading without noise.
    pub const fn exact(feature: usize, value: f64) -> Self {
        Self {
            feature,
            blend: 0.0,
            value,
            variance: 0.0,
            group: 0,
            shared_error: 0.0,
        }
    }

    /// What this measurement would read, without noise, on a whole row.
    #[inline(always)]
    pub fn read(&self, row: &[f64]) -> f64 {
        let (here, next) = (row[self.feature], row[self.next(row.len())]);
        here + self.blend * (next - here)
    }

    /// Adds `weight` times this reading to a weighted sum of features.
    #[inline(always)]
    pub fn add_to(&self, weights: &mut [f64], weight: f64) {
        for (feature, share) in self.shares(weights.len()) {
            weights[feature] += weight * share;
        }
    }

    #[inline(always)]
    fn next(&self, features: usize) -> usize {
        (self.feature + 1).min(features - 1)
    }

    /// The two features that it reads, and the share of each. The last feature has no next.
    #[inline(always)]
    pub(super) fn shares(&self, features: usize) -> [(usize, f64); 2] {
        let next = self.next(features);
        let blend = if next > self.feature { self.blend } else { 0.0 };
        [(self.feature, 1.0 - blend), (next, blend)]
    }

    /// The exact measurements in a row with gaps.
    pub(super) fn of_row(row: &[f64]) -> Vec<Self> {
        let values = row.iter().enumerate().filter(|(_, value)| !value.is_nan());
        values.map(|(i, value)| Self::exact(i, *value)).collect()
    }
}
