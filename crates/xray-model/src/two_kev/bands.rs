//! A catalogue's bands, and which of them to compare.

use std::sync::Arc;

use crate::{Band, Instrument};

/// A band that reaches above this many keV says too little about 2 keV, and is not used.
pub const HIGHEST_KEV: f64 = 12.0;

/// The soft and hard band that Chen et al. compare, in order of preference.
const PAIRS: [(Instrument, [[f64; 2]; 2]); 3] = [
    (Instrument::Xmm, [[0.5, 1.0], [2.0, 4.5]]),
    (Instrument::Chandra, [[0.5, 1.2], [2.0, 7.0]]),
    (Instrument::Erosita, [[0.2, 0.5], [1.0, 2.0]]),
];

/// A band in which a catalogue lists fluxes.
#[derive(Debug, Clone)]
pub struct FluxBand {
    /// What an estimate calls it.
    pub name: Arc<str>,
    /// An [`Instrument::name`], or any other name for a detector of the user's.
    pub detector: Option<String>,
    /// Its edges.
    pub kev: [f64; 2],
    /// What it measures of a spectrum.
    pub band: Band,
}

impl FluxBand {
    pub(super) fn is_usable(&self) -> bool {
        self.kev[1] <= HIGHEST_KEV
    }
}

/// Each instrument's pair: the paper's if it is there, else the two most distant bands that do not
/// overlap. Bands of different instruments were observed at different times.
pub(super) fn pairs(bands: &[FluxBand]) -> Vec<[usize; 2]> {
    let usable = || (0..bands.len()).filter(|&index| bands[index].is_usable());
    let mut detectors = PAIRS
        .map(|(instrument, kev)| (Some(instrument.name()), Some(kev)))
        .to_vec();
    for detector in usable().map(|index| bands[index].detector.as_deref()) {
        if !detectors.iter().any(|known| known.0 == detector) {
            detectors.push((detector, None));
        }
    }
    let pair = |(detector, papers)| {
        let own = || usable().filter(|&index| bands[index].detector.as_deref() == detector);
        let apart = own()
            .flat_map(|soft| own().map(move |hard| [soft, hard]))
            .filter(|&[soft, hard]| bands[soft].kev[1] <= bands[hard].kev[0]);
        let merit = |pair: &[usize; 2]| {
            let [soft, hard] = pair.map(|index| bands[index].kev);
            if papers == Some([soft, hard]) {
                f64::INFINITY
            } else {
                hard[0] * hard[1] / (soft[0] * soft[1])
            }
        };
        apart.max_by(|a, b| merit(a).total_cmp(&merit(b)))
    };
    detectors.into_iter().filter_map(pair).collect()
}
