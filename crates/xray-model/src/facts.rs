//! The table of instruments: all that sets one apart from another.

use crate::Instrument;

/// How an instrument's fluxes relate to a source's typical one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    /// One look, with a calibration that is good to a few tens of per cent.
    Snapshot,
    /// One look from long ago in the softest X-rays, with an offset and scatter of its own.
    Archival,
    /// An average over years, whose noise is the background's.
    Monitor,
}

/// One instrument, and the habits of its catalogues.
#[derive(Debug)]
pub struct Facts {
    /// The name that users type.
    pub name: &'static str,
    /// The word that starts its columns' names.
    pub prefix: &'static str,
    /// The detector that the response stands for.
    pub detector: &'static str,
    /// The photon index with which its catalogues turn rates into fluxes; none for true fluxes.
    pub flux_index: Option<f64>,
    /// Bands whose listed flux is the sum of narrower ones, each as the edges of its parts.
    pub summed_kev: &'static [&'static [f64]],
    /// Other cameras that enter its catalogues' hardness ratios, and how many there are.
    pub mixed_with: Option<(Instrument, f64)>,
    /// Whether bright sources pile up.
    pub piles_up: bool,
    /// How its fluxes relate to a source's typical one.
    pub sampling: Sampling,
    /// The exposure in seconds of the shallower fields of its catalogues, a round figure.
    pub exposure_s: f64,
    /// The background counts under a point source in such a field, a round figure.
    pub background_counts: f64,
    pub(crate) edges_kev: &'static [f64],
    /// For each group of channels in turn, its area in cm² in each bin of the standard grid.
    pub(crate) areas: &'static [u8],
    /// A factor on each group's area, where the areas are another camera's.
    pub(crate) factors: &'static [f64],
}

const XRT: Facts = Facts {
    name: "swift-xrt",
    prefix: "xrt",
    detector: "Swift-XRT in photon-counting mode",
    flux_index: Some(1.7),
    summed_kev: &[],
    mixed_with: None,
    piles_up: false,
    sampling: Sampling::Snapshot,
    exposure_s: 2e3,
    background_counts: 2.0,
    edges_kev: &[0.2, 0.3, 0.5, 1.0, 1.5, 2.0, 4.0, 7.0, 10.0],
    areas: include_bytes!("../data/swift-xrt.f32"),
    factors: &[],
};

const ACIS_S: Facts = Facts {
    name: "chandra",
    prefix: "chandra",
    detector: "ACIS-S3 of 2007 (for ACIS-I give --response chandra=acis-i)",
    flux_index: None,
    piles_up: true,
    exposure_s: 1e4,
    background_counts: 3.0,
    edges_kev: &[0.2, 0.3, 0.5, 1.0, 1.2, 2.0, 4.0, 7.0, 8.0, 10.0],
    areas: include_bytes!("../data/chandra.f32"),
    ..XRT
};

const PN: Facts = Facts {
    name: "epic-pn",
    prefix: "pn",
    detector: "EPIC-pn",
    // 4XMM's band 8, and the two bands of the SDSS quasar catalogues.
    summed_kev: &[
        &[0.2, 0.5, 1.0, 2.0, 4.5, 12.0],
        &[0.2, 0.5, 1.0, 2.0],
        &[2.0, 4.5, 12.0],
    ],
    exposure_s: 1e4,
    background_counts: 80.0,
    edges_kev: &[0.2, 0.3, 0.5, 1.0, 2.0, 4.5, 5.0, 7.5, 10.0, 12.0],
    areas: include_bytes!("../data/xmm.f32"),
    ..XRT
};

/// In the order of [`Instrument::ALL`].
pub(crate) static TABLE: [Facts; Instrument::ALL.len()] = [
    XRT,
    Facts {
        name: "swift-bat",
        prefix: "bat",
        detector: "Swift-BAT",
        flux_index: None,
        sampling: Sampling::Monitor,
        edges_kev: &Instrument::BAT_NASA_EDGES_KEV,
        areas: include_bytes!("../data/swift-bat.f32"),
        ..XRT
    },
    Facts {
        name: "rosat",
        prefix: "rosat",
        detector: "PSPC-C",
        flux_index: Some(2.0),
        sampling: Sampling::Archival,
        exposure_s: 300.0,
        edges_kev: &[
            0.1, 0.11, 0.2, 0.4, 0.42, 0.5, 0.52, 0.9, 0.91, 2.0, 2.02, 2.36, 2.4,
        ],
        areas: include_bytes!("../data/rosat.f32"),
        ..XRT
    },
    ACIS_S,
    Facts {
        name: "xmm",
        prefix: "xmm",
        detector: "EPIC-pn, with an unknown share of MOS in hardness ratios",
        mixed_with: Some((Instrument::EpicMos, 2.0)),
        ..PN
    },
    Facts {
        name: "erosita",
        prefix: "erosita",
        detector: "eROSITA's seven telescopes",
        flux_index: Some(2.0),
        exposure_s: 100.0,
        background_counts: 1.0,
        edges_kev: &[0.2, 10.0],
        areas: include_bytes!("../data/erosita.f32"),
        ..XRT
    },
    Facts {
        name: "acis-i",
        prefix: "acisi",
        detector: "ACIS-I of 2000-2010",
        flux_index: Some(1.4),
        exposure_s: 2e4,
        areas: include_bytes!("../data/acis-i.f32"),
        ..ACIS_S
    },
    PN,
    Facts {
        name: "epic-mos",
        prefix: "mos",
        detector: "one EPIC-MOS camera, scaled from pn",
        background_counts: 25.0,
        // MOS's counts per unit flux over pn's in 4XMM's five bands (Rosen et al. 2016).
        factors: &[
            0.183, 0.183, 0.216, 0.348, 0.378, 0.251, 0.251, 0.251, 0.251,
        ],
        ..PN
    },
    Facts {
        name: "nustar",
        prefix: "nustar",
        detector: "NuSTAR's FPMA",
        flux_index: Some(1.8),
        exposure_s: 2e4,
        background_counts: 100.0,
        edges_kev: &[3.0, 79.0],
        areas: include_bytes!("../data/nustar.f32"),
        ..XRT
    },
];
