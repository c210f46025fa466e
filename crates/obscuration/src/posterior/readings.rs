//! Single measurements as logarithms with errors, or as bounds.

use std::f64::consts::LN_10;

use super::{
    design::Design,
    evidence::{Role, Scale},
};
use crate::{
    Kind, Measurement, mid_infrared,
    noise::{FEW_COUNTS_ERROR, LEAST_ERROR},
    source::{Level, half_likelihood_bound},
};

/// A flux of no named instrument is taken to rest on one count for this many erg/s/cm^2.
const FLUX_PER_COUNT: f64 = 1e-15;
/// One-sigma noise of a 14-195 keV flux in the BAT survey, in erg/s/cm^2.
const BAT_FLUX_NOISE: f64 = 1.5e-12;
/// How sharply an upper limit cuts, as a natural logarithm.
const LIMIT_SOFTNESS: f64 = 0.35;

/// A logarithm, its error and its role.
pub(super) type Reading = (f64, f64, Role);

/// The 2-10 keV flux before absorption that a nucleus's luminosity at 6 µm implies.
pub(super) fn of_nucleus(log_l6um: f64, sigma: f64, log_area: f64) -> Reading {
    let doubt = LN_10 * mid_infrared::stern_doubt_dex(log_l6um);
    let ln_flux = LN_10 * (mid_infrared::stern_log_lx(log_l6um) - log_area);
    (ln_flux, (sigma * sigma + doubt * doubt).sqrt(), Role::Value)
}

/// One source's cells.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    design: &'a Design,
    cells: &'a [Measurement],
    /// One bit for each flux or rate that is neither missing nor a repeat of others.
    counted: u128,
}

const _: () = assert!(crate::MAX_OBSERVABLES <= u128::BITS as usize);

impl<'a> Row<'a> {
    pub(super) fn new(design: &'a Design, cells: &'a [Measurement]) -> Self {
        let mut row = Self {
            design,
            cells,
            counted: 0,
        };
        for &index in &design.narrowest_first {
            if cells[index].level() != Level::Missing && !row.is_covered(index) {
                row.counted |= 1 << index;
            }
        }
        row
    }

    fn is_counted(&self, index: usize) -> bool {
        self.counted >> index & 1 == 1
    }

    /// An X-ray observable, unless it is missing or repeats others.
    pub(super) fn x_rays(&self, index: usize) -> Option<(Reading, Scale)> {
        let (column, cell) = (&self.design.columns[index], &self.cells[index]);
        let observable = &self.design.observables[index];
        match observable.kind {
            Kind::Flux { .. } | Kind::Rate { .. } => {
                let scale = if column.is_monitor && observable.is_rate() {
                    Scale::BatRate
                } else {
                    Scale::Flux
                };
                let reading = match cell.level() {
                    Level::Detected(value, error) => (
                        value.ln(),
                        error.unwrap_or_else(|| self.usual_error(index, value)),
                        Role::Value,
                    ),
                    Level::Below(limit) => (limit.ln(), LIMIT_SOFTNESS, Role::Below),
                    Level::Missing => return None,
                };
                self.is_counted(index).then_some((reading, scale))
            }
            Kind::Hardness { .. } => {
                let known = |band: &Vec<usize>| {
                    band.iter()
                        .any(|&other| self.cells[other].level() != Level::Missing)
                };
                if column.same_bands.iter().all(known) {
                    return None;
                }
                Some((self.hardness(index)?, Scale::Fixed))
            }
            Kind::BatPhotonIndex => {
                let rates = self
                    .detections(column.epoch)
                    .filter(|&(other, ..)| self.design.observables[other].is_rate());
                if cell.value.is_nan() || rates.count() >= 3 {
                    return None;
                }
                let error = cell.sigma().unwrap_or_else(|| {
                    let first = self.detections(column.epoch).next();
                    first.map_or(0.2, |(other, value, error)| {
                        crate::bat::INDEX_NOISE
                            * error.unwrap_or_else(|| self.usual_error(other, value))
                    })
                });
                let scale = &self.design.index_scale;
                Some((
                    (
                        scale.ln_ratio(cell.value),
                        -scale.slope * error,
                        Role::Value,
                    ),
                    Scale::Fixed,
                ))
            }
            Kind::Wise(_) | Kind::Other => None,
        }
    }

    /// Whether a cell is a catalogue's non-detection by an instrument that saw nothing of the
    /// source, which may then just have been missed.
    pub(super) fn may_be_missed(&self, index: usize) -> bool {
        let cell = &self.cells[index];
        let is_limit = cell.limit > 0.0 && cell.level() == Level::Below(cell.limit);
        // A limit on a true flux is somebody's measurement of this very source.
        let measured = matches!(
            self.design.observables[index].kind,
            Kind::Flux { assumed: None, .. }
        );
        is_limit
            && !measured
            && self
                .detections(self.design.columns[index].epoch)
                .next()
                .is_none()
    }

    fn usual_error(&self, index: usize, value: f64) -> f64 {
        match (
            self.design.columns[index].is_monitor,
            self.design.observables[index].is_rate(),
        ) {
            (true, false) => (BAT_FLUX_NOISE / value).min(0.2),
            (true, true) => 0.25,
            (false, _) => (FLUX_PER_COUNT / value)
                .sqrt()
                .clamp(LEAST_ERROR, FEW_COUNTS_ERROR),
        }
    }

    /// The detected fluxes and rates of an epoch: index, value and relative error.
    fn detections(&self, epoch: usize) -> impl Iterator<Item = (usize, f64, Option<f64>)> {
        let of_epoch = move |&index: &usize| {
            self.design.columns[index].epoch == epoch
                && self.design.observables[index].kev().is_some()
        };
        (0..self.cells.len())
            .filter(of_epoch)
            .filter_map(|index| match self.cells[index].level() {
                Level::Detected(value, error) => Some((index, value, error)),
                _ => None,
            })
    }

    /// Whether the narrower bands that are counted together span most of this one.
    fn is_covered(&self, index: usize) -> bool {
        let (mut covered, mut reached, mut detected) = (0.0, 0.0, false);
        for &(other, [start, end]) in &self.design.columns[index].overlapped_by {
            if self.is_counted(other) {
                covered += (end - start.max(reached)).max(0.0);
                reached = end.max(reached);
                detected = detected || !self.cells[other].detected().is_nan();
            }
        }
        covered > 0.75 && (detected || self.cells[index].detected().is_nan())
    }

    /// A hardness ratio as ln(hard / soft), or as a bound on that where one band is nearly empty.
    fn hardness(&self, index: usize) -> Option<Reading> {
        let cell = &self.cells[index];
        let ln_ratio = |hardness: f64| 2.0 * hardness.clamp(-0.9999, 0.9999).atanh();
        if cell.value.is_nan() {
            return (cell.limit.abs() < 1.0)
                .then(|| (ln_ratio(cell.limit), LIMIT_SOFTNESS, Role::Below));
        }
        let sigma = cell.sigma().unwrap_or(FEW_COUNTS_ERROR);
        let room = 1.0 - cell.value.abs();
        if room >= 2.0 * sigma || cell.value.abs() < 0.5 {
            return Some((
                ln_ratio(cell.value),
                2.0 * sigma / (1.0 - cell.value.powi(2)),
                Role::Value,
            ));
        }
        let bound = 1.0 - half_likelihood_bound(room, sigma);
        let role = if cell.value > 0.0 {
            Role::Above
        } else {
            Role::Below
        };
        (bound > -0.9).then(|| (ln_ratio(bound * cell.value.signum()), LIMIT_SOFTNESS, role))
    }

    fn wise(&self, band: usize) -> Measurement {
        self.design.wise[band].map_or(Measurement::MISSING, |index| self.cells[index])
    }

    /// The chance that the mid-infrared is the host's.
    pub(super) fn host_chance(&self) -> f64 {
        let flux = |band: usize| self.wise(band).detected() / mid_infrared::VEGA_MJY[band];
        match flux(1) / flux(0) {
            ratio @ 0.0..2.0 => mid_infrared::host_chance(2.5 * ratio.log10()),
            _ => 0.0,
        }
    }

    /// The 2-10 keV flux before absorption that the best WISE band implies, with that band's
    /// observable and rest wavelength.
    pub(super) fn mid_infrared(
        &self,
        redshift: f64,
        log_area: f64,
    ) -> Option<(usize, Reading, f64)> {
        let cell = |band| self.wise(band);
        let band = [2, 3].into_iter().find(|&band| cell(band).detected() > 0.0);
        let band = band.or_else(|| {
            [2, 3]
                .into_iter()
                .find(|&band| cell(band).level() != Level::Missing)
        })?;
        let (mjy, sigma, role) = match cell(band).level() {
            Level::Detected(mjy, error) => {
                let host = self.host_chance() > 0.0;
                (
                    mjy,
                    error.unwrap_or(LEAST_ERROR),
                    if host { Role::Diluted } else { Role::Value },
                )
            }
            Level::Below(mjy) => (mjy, LIMIT_SOFTNESS, Role::Below),
            Level::Missing => return None,
        };
        let rest_um = mid_infrared::WAVELENGTH_UM[band] / (1.0 + redshift);
        let log_l6um = mid_infrared::nu_f_nu(band, mjy).log10() + log_area
            - mid_infrared::log_template(rest_um);
        let (ln_flux, sigma, _) = of_nucleus(log_l6um, sigma, log_area);
        Some((self.design.wise[band]?, (ln_flux, sigma, role), rest_um))
    }
}
