//! Swift-BAT's photon index and its bands.

use std::sync::LazyLock;

use xray_model::{Band, Instrument, Photons, Spectrum};

use crate::{
    Kev, Measurement, Observable,
    observable::{ln_width, overlap},
};

/// Error of a BAT photon index per unit of relative error of the flux, as in the 105-month catalogue.
pub(crate) const INDEX_NOISE: f64 = 2.6;

/// Power laws on either side of the usual BAT spectrum.
const INDICES: [f64; 2] = [1.5, 2.5];
static POWER_LAWS: LazyLock<[Photons; 2]> =
    LazyLock::new(|| INDICES.map(|index| Spectrum::power_law(index).photons()));

/// The straight line between a power law's index and ln(hard / soft) of two bands.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct IndexScale {
    at_zero: f64,
    /// Change of the ratio's logarithm per unit of index; negative.
    pub(crate) slope: f64,
}

impl IndexScale {
    pub(crate) fn new(soft: &Band, hard: &Band) -> Self {
        let [flat, steep] = POWER_LAWS
            .each_ref()
            .map(|photons| (hard.measure(photons) / soft.measure(photons)).ln());
        let slope = (steep - flat) / (INDICES[1] - INDICES[0]);
        Self {
            at_zero: flat - slope * INDICES[0],
            slope,
        }
    }

    pub(crate) fn ln_ratio(&self, photon_index: f64) -> f64 {
        self.at_zero + self.slope * photon_index
    }

    pub(crate) fn photon_index(&self, ln_ratio: f64) -> f64 {
        (ln_ratio - self.at_zero) / self.slope
    }
}

/// The rate in one BAT band, as a weighted sum of a catalogue's bands.
#[derive(Debug, Clone)]
pub(crate) struct Rebinned(Vec<(usize, f64)>);

impl Rebinned {
    /// A catalogue band that straddles an edge is shared out as a power law of index 2 would be.
    /// The result has no parts if the catalogue's bands do not tile the band.
    pub(crate) fn new(observables: &[Observable], kev: Kev) -> Self {
        let rates = observables
            .iter()
            .enumerate()
            .filter(|(_, o)| o.is_bat() && o.is_rate());
        let mut bands: Vec<(usize, Kev)> = rates
            .filter_map(|(index, o)| Some((index, o.kev()?)))
            .collect();
        if let Some(&(index, _)) = bands.iter().find(|band| band.1 == kev) {
            return Self(vec![(index, 1.0)]);
        }
        bands.sort_by(|a, b| ln_width(a.1).total_cmp(&ln_width(b.1)));
        let mut tiles: Vec<(usize, Kev)> = Vec::new();
        for band in bands {
            // A band much wider than the one sought says nothing of its shape.
            let fits =
                overlap(band.1, kev) > 0.0 && ln_width(band.1) < 2.0 * ln_width(kev).max(0.3);
            if fits && tiles.iter().all(|tile| overlap(tile.1, band.1) == 0.0) {
                tiles.push(band);
            }
        }
        if tiles.iter().map(|tile| overlap(tile.1, kev)).sum::<f64>() < 0.999 * ln_width(kev) {
            return Self(Vec::new());
        }
        static TYPICAL: LazyLock<Photons> = LazyLock::new(|| Spectrum::power_law(2.0).photons());
        let rate = |lo, hi| {
            Instrument::SwiftBat
                .band(lo, hi)
                .map_or(f64::NAN, |band| band.measure(&TYPICAL))
        };
        let share = |[lo, hi]: Kev| rate(lo.max(kev[0]), hi.min(kev[1])) / rate(lo, hi);
        Self(
            tiles
                .into_iter()
                .map(|(index, tile)| (index, share(tile)))
                .collect(),
        )
    }

    pub(crate) fn is_available(&self) -> bool {
        !self.0.is_empty()
    }

    /// The rate, or NaN. A faint band's rate may be negative.
    pub(crate) fn rate(&self, cells: &[Measurement]) -> f64 {
        let part = |&(index, share): &(usize, f64)| share * cells[index].value;
        self.0
            .iter()
            .map(part)
            .reduce(|a, b| a + b)
            .unwrap_or(f64::NAN)
    }
}
