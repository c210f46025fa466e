//! The median SED of a sample (Chen et al. 2025, section 3.2).

use std::collections::BTreeMap;

use regress::Spread;
use sed::{GRID_STEP_DEX, Sed};
use serde::{Deserialize, Serialize};

/// One frequency of a sample's median SED.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MedianSedPoint {
    /// log10 of the rest frequency in Hz.
    pub log_frequency_hz: f64,
    /// How many SEDs cover it.
    pub count: usize,
    /// Their median log nu L_nu and its 16th and 84th percentiles, host included.
    pub log_luminosity: Spread,
}

/// The median of SEDs at each frequency of the 0.02 dex grid that any of them covers, from red to blue.
pub fn median_sed(seds: impl IntoIterator<Item = Sed>) -> Vec<MedianSedPoint> {
    let mut by_step: BTreeMap<i32, Vec<f64>> = BTreeMap::new();
    for (log_frequency, log_luminosity) in seds.into_iter().flat_map(|sed| sed.on_grid()) {
        by_step
            .entry((log_frequency / GRID_STEP_DEX).round() as i32)
            .or_default()
            .push(log_luminosity);
    }
    let point = |(step, values): (i32, Vec<f64>)| MedianSedPoint {
        log_frequency_hz: f64::from(step) * GRID_STEP_DEX,
        count: values.len(),
        log_luminosity: Spread::of(&values),
    };
    by_step.into_iter().map(point).collect()
}
