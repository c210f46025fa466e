//! The numbers that catalogues write for a missing value, and the words for a row that is no source.

use arrow_array::{RecordBatch, cast::AsArray};

use crate::{Kind, fields::Cell};

impl Kind {
    /// Whether `value`, as the file has it, is a mark for "missing" in any catalogue.
    ///
    /// Marks that a real source can have as its value (a right ascension of 99, a hardness of -1)
    /// count only where it cannot.
    #[inline]
    pub(crate) fn is_sentinel(self, value: f64) -> bool {
        let large_negative = || value <= -9.9e8 || (value < -98.0 && is_nines(-value));
        match self {
            Self::Ra => large_negative() || (value > 360.0 && is_nines(value)),
            Self::Plain | Self::Label => large_negative(),
            _ if self.is_flux() => large_negative(),
            Self::Dec | Self::Slope | Self::Hardness => large_negative() || is_nines(value),
            Self::PositionError if is_nines(value) => true,
            Self::PositionError | Self::EquivalentWidth | Self::Distance | Self::Speed => {
                large_negative() || value == 0.0 || value == -1.0
            }
            Self::Band(_) | Self::LogLuminosity | Self::LogMass if value == 0.0 => true,
            _ => {
                large_negative()
                    || is_nines(value)
                    || value == -1.0
                    || (-10.0..=-9.0).contains(&value)
            }
        }
    }
}

/// The rows, with their labels in `cell`, that sum up a table, such as `Total`.
pub(crate) fn summary_rows<'b>(
    cell: &Cell,
    batch: &'b RecordBatch,
) -> impl Iterator<Item = (usize, &'b str)> + use<'b> {
    const WORDS: [&str; 9] = [
        "total",
        "totals",
        "subtotal",
        "grand total",
        "sum",
        "mean",
        "median",
        "average",
        "avg",
    ];
    let labels = batch.column_by_name(cell.field.name());
    let labels = labels.and_then(|labels| labels.as_string_opt::<i32>());
    let labels = labels
        .into_iter()
        .flat_map(|labels| labels.iter().enumerate());
    labels.filter_map(|(row, label)| {
        let word = label?.trim_ascii().trim_end_matches([':', '.']);
        WORDS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
            .then_some((row, label?))
    })
}

/// False for nearly all measurements, and true for every value that any kind of column takes for a
/// mark. It has no branch.
#[inline(always)]
pub(crate) fn may_be_mark(value: f64) -> bool {
    let within = |low: f64, high: f64| (value >= low) & (value <= high);
    let nines = within(99.0, 1e2)
        | within(998.9, 1e3)
        | within(9_998.9, 1e4)
        | within(99_998.9, 1e5)
        | within(999_998.9, 1e6);
    nines | (value == 0.0) | (value == -1.0) | within(-10.0, -9.0) | (value < -98.0)
}

/// Whether `value` is 99, 999, 9999 and so on, with or without further nines after the point.
#[inline]
pub(crate) fn is_nines(value: f64) -> bool {
    value >= 99.0
        && [1e2, 1e3, 1e4, 1e5, 1e6].iter().any(|round| {
            // Single precision is the coarsest in which such marks are stored.
            value < *round
                && [1.0, 0.1, 0.01, 0.001, 0.0001]
                    .iter()
                    .any(|step| (round - step) as f32 == value as f32)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::NAMES;

    #[test]
    fn every_mark_is_kept_from_the_quick_conversion() {
        let kinds = NAMES.map(|(_, kind)| kind).into_iter().chain([
            Kind::Band(None),
            Kind::Hardness,
            Kind::EnergyFlux,
        ]);
        let nines = (2..8)
            .flat_map(|digits| (0..6).map(move |places| 10f64.powi(digits) - 0.1f64.powi(places)));
        let values: Vec<f64> = nines
            .chain([0.0, 1.0, 9.0, 9.5, 10.0, 1e9])
            .flat_map(|value| {
                let single = value as f32;
                [
                    value,
                    -value,
                    single.into(),
                    single.next_down().into(),
                    value - 2e-6,
                    value.next_down(),
                ]
            })
            .collect();
        for kind in kinds {
            for &value in values
                .iter()
                .filter(|&&value| kind.is_sentinel(value) || is_nines(value))
            {
                assert!(may_be_mark(value), "{value} as {kind:?}");
            }
        }
    }
}
