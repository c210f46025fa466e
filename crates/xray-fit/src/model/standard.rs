//! The parameters that every model has first, whether or not it uses them.

use xray_model::{
    HotGas, Line,
    torus::layout::{COVERING_FACTORS, LOG_COLUMNS},
};

use super::{Parameter, Role::*, Scale::*, SpectralModel};

pub(crate) const NH: usize = 0;
pub(crate) const PHOTON_INDEX: usize = 1;
pub(crate) const NORM: usize = 2;
pub(crate) const CUTOFF: usize = 3;
pub(crate) const SCATTERED: usize = 4;
pub(crate) const LINE_NORM: usize = 5;
pub(crate) const LINE_ENERGY: usize = 6;
pub(crate) const LINE_SIGMA: usize = 7;
pub(crate) const TABLE_SCALE: usize = 8;
pub(crate) const TORUS_NH: usize = 9;
pub(crate) const COVERING_FACTOR: usize = 10;
pub(crate) const COS_INCLINATION: usize = 11;
pub(crate) const HOT_GAS_NORM: usize = 12;
pub(crate) const HOT_GAS_PEAK: usize = 13;

/// The parameters in that order. An infinite `torus_nh` stands for the line of sight's column.
pub(super) fn parameters(kind: SpectralModel, no_tables: bool) -> Vec<Parameter> {
    let (power_law, line) = (kind != SpectralModel::Table, kind == SpectralModel::Complex);
    let reprocessed = kind == SpectralModel::Torus;
    let (soft, torus) = (line || reprocessed, reprocessed && no_tables);
    let (iron, gas) = (Line::iron(0.0), HotGas::typical(0.0));
    let columns = [LOG_COLUMNS[0], LOG_COLUMNS[10]].map(|log_nh| 10f64.powf(log_nh));
    let coverings = [COVERING_FACTORS[0], COVERING_FACTORS[6]];
    #[rustfmt::skip]
    let rows = [
        ("nh", 0.0, [0.0, 1e26], Soft(1e21), Free, true),
        ("photon_index", 1.8, [-2.0, 6.0], Linear(0.5), Free, power_law),
        ("norm", 1.0, [1e-30, 1e30], Log, Free, true),
        ("cutoff_kev", f64::INFINITY, [5.0, 1e4], Log, Fixed, power_law),
        ("scattered_fraction", if soft { 0.02 } else { 0.0 }, [0.0, 0.25], Soft(1e-4), Free, soft),
        ("line_norm", 0.0, [0.0, 1e30], Linear(1.0), Free, line),
        ("line_energy_kev", iron.energy_kev, [5.5, 7.5], Linear(0.03), Fixed, line),
        ("line_sigma_kev", iron.sigma_kev, [0.0, 1.0], Linear(0.03), Fixed, line),
        ("table_scale", 1.0, [0.0, 100.0], Soft(0.1), Fixed, reprocessed),
        ("torus_nh", f64::INFINITY, columns, Log, Fixed, torus),
        ("covering_factor", 0.7, coverings, Linear(0.1), Free, torus),
        ("cos_inclination", 0.6, [0.0, 1.0], Linear(0.1), Free, torus),
        ("hot_gas_norm", 0.0, [0.0, 1e30], Linear(1.0), Fixed, soft),
        ("hot_gas_peak_kev", gas.peak_kev, [0.3, 1.5], Linear(0.1), Fixed, soft),
    ];
    let parameter = |(name, start, bounds, scale, role, present)| {
        Parameter::new(
            name,
            start,
            bounds,
            scale,
            if present { role } else { Absent },
        )
    };
    rows.map(parameter).into()
}
