//! The torus table that `xray-model` embeds.

use rayon::prelude::*;
use xray_model::torus::layout::{
    COVERING_FACTORS, CUTOFFS_KEV, LOG_COLUMNS, PHOTON_INDICES, VIEW_EDGES, encode,
};

use crate::monte_carlo::{Cloud, Shape};

/// Photons launched in each bin of energy, for each torus.
const PATHS: u64 = 30_000;

/// The whole table, which is the same on every run.
pub(super) fn table() -> Vec<u8> {
    let tori = LOG_COLUMNS.map(|log_nh| COVERING_FACTORS.map(|covering| (log_nh, covering)));
    let tori = tori.as_flattened().par_iter().with_max_len(1);
    tori.flat_map_iter(|&(log_nh, covering)| entries(log_nh, covering))
        .collect()
}

fn entries(log_nh: f64, covering: f64) -> Vec<u8> {
    let cloud = Cloud::cold(Shape::Torus(covering), 10f64.powf(log_nh));
    // A sphere looks the same from everywhere, so all its photons serve every view.
    let is_sphere = covering == 1.0;
    let transfer = if is_sphere {
        cloud.shine(PATHS / 4, &[0.0, 1.0])
    } else {
        let cos = |view: f64| covering * view.min(1.0) + (1.0 - covering) * (view - 1.0).max(0.0);
        cloud.shine(PATHS, &VIEW_EDGES.map(cos))
    };
    let mut bytes = Vec::new();
    for view in (0..VIEW_EDGES.len() - 1).map(|view| if is_sphere { 0 } else { view }) {
        for photon_index in PHOTON_INDICES {
            for cutoff_kev in CUTOFFS_KEV {
                bytes.extend(
                    transfer
                        .entry(view, photon_index, cutoff_kev)
                        .map(encode)
                        .as_flattened(),
                );
            }
        }
    }
    bytes
}
