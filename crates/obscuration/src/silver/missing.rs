//! What stands in for a feature that a source lacks (Silver et al. 2023, section 4.3).

use serde::{Deserialize, Serialize};

use super::features::{BAT_RATES, COLOURS, FLUX_RATIO, HARDNESS, is_among, paper_index};
use crate::mid_infrared::VEGA_MJY;

/// The median colours of the paper's ten faintest sources, which all have W1 above 14.
const FAINT_COLOURS: [f64; 6] = [1.064, 4.2725, 6.7995, 3.1725, 5.825, 2.6835];
const FAINT_W1: f64 = 14.0;
const LARGE_NEGATIVE: f64 = -99.0;

/// A treatment of missing features.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    /// The paper's choice: the BAT rates of the faintest training source, the colours of a faint
    /// WISE source, and no prediction without soft X-rays. Other features take their mean.
    #[default]
    FluxLimit,
    /// The training sample's mean.
    Mean,
    /// The training sample's median.
    Median,
    /// −99, which makes sense only to a regression that was trained with it.
    LargeNegative,
}

impl Missing {
    /// Every treatment.
    pub const ALL: [Self; 4] = [
        Self::FluxLimit,
        Self::Mean,
        Self::Median,
        Self::LargeNegative,
    ];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        ["flux-limit", "mean", "median", "large-negative"][self as usize]
    }
}

/// One feature as the training sample had it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// Its name.
    pub name: String,
    /// Its mean.
    pub mean: f64,
    /// Its median.
    pub median: f64,
    /// For a BAT rate, that of the faintest source; otherwise the mean.
    pub faint: f64,
    /// Its lowest and highest value.
    pub range: [f64; 2],
}

/// Colours, and BAT rates, go missing together: a mixture of measured and filled ones would be no
/// source's spectrum. `places` has each feature's place among the paper's.
pub(super) fn widen_gaps(places: &[Option<usize>], row: &mut [f64]) {
    for group in [COLOURS, BAT_RATES] {
        let members = (0..row.len())
            .filter(|&column| places[column].is_some_and(|place| group.contains(&place)));
        if members.clone().any(|column| row[column].is_nan()) {
            members.for_each(|column| row[column] = f64::NAN);
        }
    }
}

/// Describes each column of a table, ignoring its gaps.
pub(super) fn describe(names: &[String], table: &[f64]) -> Vec<Feature> {
    let bat: Vec<usize> = (0..names.len())
        .filter(|&column| is_among(&BAT_RATES, &names[column]))
        .collect();
    let total = |row: &[f64]| bat.iter().map(|&column| row[column]).sum::<f64>();
    let rows = || table.chunks_exact(names.len());
    let faintest = rows()
        .filter(|row| total(row).is_finite())
        .min_by(|a, b| total(a).total_cmp(&total(b)));
    let feature = |(column, name): (usize, &String)| {
        let values: Vec<f64> = rows().map(|row| row[column]).collect();
        let (mean, [lo, median, hi]) = (
            regress::mean(&values),
            regress::quantiles(&values, [0.0, 0.5, 1.0]),
        );
        let faint = faintest
            .filter(|_| bat.contains(&column))
            .map_or(mean, |row| row[column]);
        Feature {
            name: name.clone(),
            mean,
            median,
            faint,
            range: [lo, hi],
        }
    };
    names.iter().enumerate().map(feature).collect()
}

/// Fills the gaps of rows of one set of features.
#[derive(Debug, Clone)]
pub(super) struct Filler {
    /// Each feature's place among the paper's, where the paper's rules apply, and its stand-in.
    slots: Vec<(Option<usize>, f64)>,
    places: Vec<Option<usize>>,
}

impl Filler {
    pub(super) fn new(features: &[Feature], missing: Missing) -> Self {
        let slot = |feature: &Feature| match (missing, paper_index(&feature.name)) {
            (Missing::FluxLimit, Some(index)) if COLOURS.contains(&index) => {
                (Some(index), FAINT_COLOURS[index])
            }
            (Missing::FluxLimit, Some(index)) if HARDNESS.contains(&index) => {
                (Some(index), f64::NAN)
            }
            (Missing::FluxLimit, index) => (index, feature.faint),
            (Missing::Mean, _) => (None, feature.mean),
            (Missing::Median, _) => (None, feature.median),
            (Missing::LargeNegative, _) => (None, LARGE_NEGATIVE),
        };
        Self {
            slots: features.iter().map(slot).collect(),
            places: features
                .iter()
                .map(|feature| paper_index(&feature.name))
                .collect(),
        }
    }

    /// Whether most of what a row should tell is missing. The colours, the hardness ratios and the
    /// BAT rates each count once, since within each group the features say much the same.
    pub(super) fn is_mostly_gaps(&self, row: &[f64]) -> bool {
        let mut row = row.to_vec();
        widen_gaps(&self.places, &mut row);
        let weight = |place: Option<usize>| {
            let mut groups = [COLOURS, HARDNESS, BAT_RATES].into_iter();
            let group = groups.find(|group| place.is_some_and(|place| group.contains(&place)));
            group.map_or(1.0, |group| {
                let members = self.places.iter().flatten();
                (members.filter(|place| group.contains(place)).count() as f64).recip()
            })
        };
        let vote = |(&place, value): (&Option<usize>, f64)| {
            weight(place) * if value.is_nan() { 1.0 } else { -1.0 }
        };
        self.places.iter().zip(row).map(vote).sum::<f64>() > 1e-9
    }

    /// Fills a row. It keeps a gap where the paper allows no prediction.
    pub(super) fn fill(&self, row: &mut [f64], flux_2_10: f64) {
        widen_gaps(&self.places, row);
        for (value, &(index, stand_in)) in row
            .iter_mut()
            .zip(&self.slots)
            .filter(|(value, _)| value.is_nan())
        {
            *value = match index {
                Some(FLUX_RATIO) => {
                    (VEGA_MJY[2] / flux_2_10).log10() - 0.4 * (FAINT_W1 - FAINT_COLOURS[1])
                }
                _ => stand_in,
            };
        }
    }
}
