//! How common each column is before any measurement.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Class, Error, Label,
    grid::{self, CELLS},
};

/// A choice of prior.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Prior {
    /// The space density of AGN with each column, at the luminosity that the column implies and
    /// the source's redshift (Ueda et al. 2014). A source without a flux gets the trained prior.
    Population,
    /// The columns of the model's training sample.
    #[default]
    Trained,
    /// Every log N_H from 20 to 25 alike.
    Flat,
    /// These shares of the four classes, with the training sample's shape within each.
    Shares([f64; 4]),
}

impl Prior {
    /// The probability of each cell, given the training sample's, before a flux is known.
    pub fn cells(&self, trained: &[f64; CELLS]) -> Result<[f64; CELLS], Error> {
        Ok(match self {
            Self::Population | Self::Trained => *trained,
            Self::Flat => flat(),
            Self::Shares(shares) => {
                if !shares.iter().all(|share| (1e-6..=1e6).contains(share)) {
                    return Err(Error::BadPrior(self.to_string()));
                }
                with_shares(trained, shares)
            }
        })
    }
}

impl FromStr for Prior {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = || Error::BadPrior(text.to_owned());
        match text.trim().to_ascii_lowercase().as_str() {
            "population" => Ok(Self::Population),
            "trained" | "bat" => Ok(Self::Trained),
            "flat" | "uniform" => Ok(Self::Flat),
            list => {
                let shares: Result<Vec<f64>, _> =
                    list.split(',').map(|word| word.trim().parse()).collect();
                let prior = Self::Shares(shares.map_err(|_| bad())?.try_into().map_err(|_| bad())?);
                prior.cells(&flat()).map(|_| prior).map_err(|_| bad())
            }
        }
    }
}

impl fmt::Display for Prior {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Population => f.write_str("population"),
            Self::Trained => f.write_str("trained"),
            Self::Flat => f.write_str("flat"),
            Self::Shares([a, b, c, d]) => write!(f, "{a},{b},{c},{d}"),
        }
    }
}

impl TryFrom<String> for Prior {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Prior> for String {
    fn from(prior: Prior) -> Self {
        prior.to_string()
    }
}

/// Equal probability per dex, where each end cell counts as 0.1 dex.
pub(crate) fn flat() -> [f64; CELLS] {
    normalised(std::array::from_fn(|cell| grid::width(cell).max(0.1)))
}

#[inline(always)]
pub(crate) fn normalised(mut weights: [f64; CELLS]) -> [f64; CELLS] {
    let scale = Class::shares(&weights).iter().sum::<f64>().recip();
    weights.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

/// The smoothed histogram of labels, with five more sources spread evenly so that no cell is empty.
/// Smoothing leaves each class its share.
pub(crate) fn of_labels(labels: impl Iterator<Item = Label>) -> [f64; CELLS] {
    const SMOOTHING_DEX: f64 = 0.15;
    let mut counts = [0.0; CELLS];
    for label in labels {
        for (count, share) in counts.iter_mut().zip(label.shares(&flat())) {
            *count += share;
        }
    }
    let mut smooth = flat().map(|share| 5.0 * share);
    let classes = Class::shares(&std::array::from_fn(|cell| counts[cell] + smooth[cell]));
    for (from, count) in counts.into_iter().enumerate() {
        if grid::width(from) == 0.0 {
            smooth[from] += count;
            continue;
        }
        let kernel = normalised(std::array::from_fn(|to| {
            let distance = (grid::centre(to) - grid::centre(from)) / SMOOTHING_DEX;
            grid::width(to) * (-0.5 * distance * distance).exp()
        }));
        for (sum, weight) in smooth.iter_mut().zip(kernel) {
            *sum += count * weight;
        }
    }
    with_shares(&smooth, &classes)
}

/// A distribution with its shape kept within each class, and these shares of the classes.
fn with_shares(cells: &[f64; CELLS], shares: &[f64; 4]) -> [f64; CELLS] {
    let old = Class::shares(cells);
    normalised(std::array::from_fn(|cell| {
        let class = Class::index_of_cell(cell);
        cells[cell] * shares[class] / old[class]
    }))
}
