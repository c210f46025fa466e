//! The nodes of the torus table, for those who read it and for the Monte Carlo that makes it.
//!
//! The table runs over column, covering factor, view, photon index and cut-off, the last
//! fastest. Each entry has one number for each continuum bin and then one for each line bin.

use std::sync::LazyLock;

use crate::EnergyGrid;

/// log10 of the column in cm⁻² from the centre to the surface.
pub const LOG_COLUMNS: [f64; 11] = [
    22.0, 22.5, 23.0, 23.4, 23.75, 24.05, 24.35, 24.6, 24.9, 25.2, 25.5,
];
/// Shares of the source's sky that the gas covers.
pub const COVERING_FACTORS: [f64; 7] = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.0];
/// Edges of the bins of [`view`] in which escaping light is gathered. They crowd at the rim,
/// where the far wall of the opening goes out of sight.
pub const VIEW_EDGES: [f64; 9] = [0.0, 0.35, 0.62, 0.83, 1.0, 1.2, 1.45, 1.72, 2.0];
/// Photon indices of the source.
pub const PHOTON_INDICES: [f64; 3] = [1.0, 2.0, 3.0];
/// Its cut-off energies.
pub const CUTOFFS_KEV: [f64; 4] = [f64::INFINITY, 300.0, 80.0, 20.0];

/// The energy of iron's K edge (Verner et al. 1996).
pub const IRON_EDGE_KEV: f64 = 7.124;
/// Iron Kα and Kβ.
pub const IRON_LINES_KEV: [f64; 2] = [6.4, 7.058];
/// Bins of fluorescent light: Kα scattered often, once and never, then Kβ scattered and not.
pub const LINE_BINS_KEV: [[f64; 2]; 5] = [
    [5.9, 6.24],
    [6.24, 6.39],
    [6.39, 6.41],
    [6.87, 7.048],
    [7.048, 7.068],
];
/// How many continuum bins lie below the iron edge.
pub(super) const BINS_BELOW_EDGE: usize = 32;
const BINS_ABOVE_EDGE: usize = 43;
/// The numbers in one entry.
pub const ENTRY: usize = BINS_BELOW_EDGE + BINS_ABOVE_EDGE + LINE_BINS_KEV.len();

/// Bins of scattered light, about 9 % wide, over 0.5-500 keV. Two of them meet at the iron edge.
pub fn continuum_bins() -> &'static EnergyGrid {
    static GRID: LazyLock<EnergyGrid> = LazyLock::new(|| {
        let below = EnergyGrid::logarithmic(0.5, IRON_EDGE_KEV, BINS_BELOW_EDGE);
        let above = EnergyGrid::logarithmic(IRON_EDGE_KEV, 500.0, BINS_ABOVE_EDGE);
        EnergyGrid::new([below.bins_kev(), above.bins_kev()].concat()).expect("the bins rise")
    });
    &GRID
}

/// A direction relative to the torus: 0 in its plane, 1 along its rim and 2 along its axis.
pub fn view(cos_inclination: f64, covering_factor: f64) -> f64 {
    if cos_inclination <= covering_factor {
        cos_inclination / covering_factor
    } else {
        1.0 + (cos_inclination - covering_factor) / (1.0 - covering_factor)
    }
}

/// Shares of the source's light below this are not told from none.
pub(super) const FLOOR: f64 = 1e-7;
/// The step in the logarithm of a share between one stored number and the next.
pub(super) const STEP: f64 = 3e-4;

/// A share of the source's light as the table stores it.
pub fn encode(share: f64) -> [u8; 2] {
    (((share / FLOOR).ln_1p() / STEP).round() as u16).to_le_bytes()
}
