//! From a source's measurements to logarithms with errors, each photon counted once.

use std::f64::consts::LN_10;

use quantities::Cosmology;

use super::{
    design::{Design, is_rate},
    tables::{MAX_REDSHIFT, Place},
};
use crate::{
    Kind, Measurement, Source, Status, mid_infrared,
    source::{Level, half_likelihood_bound},
};

/// The relative error taken for a flux, and for the counts behind a hardness ratio, that has none.
const USUAL_RELATIVE_ERROR: f64 = 0.07;
/// One-sigma noise of a 14-195 keV flux in the BAT survey, in erg/s/cm^2.
const BAT_FLUX_NOISE: f64 = 1.5e-12;
/// How sharply an upper limit cuts, as a natural logarithm.
const LIMIT_SOFTNESS: f64 = 0.35;
/// The Galactic column taken where none is known, in cm^-2.
const USUAL_NH_GAL: f64 = 3e20;
/// The nearest galaxies approach us, but none faster than this.
const LOWEST_REDSHIFT: f64 = -0.002;

/// What a datum says about its quantity. Data are used in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It fixes a scale that is otherwise free, and says nothing of the column by itself.
    Anchor,
    Value,
    Below,
    Above,
    /// A mid-infrared flux that may be the host's, and so only an upper limit on the AGN's.
    Diluted,
}

/// The unknown factor by which a datum scales.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    /// None, as for a ratio.
    Fixed,
    /// The source's flux before absorption.
    Flux,
    /// The unit of BAT's rates, which catalogues give per detector, per cm^2 or in Crabs.
    BatRate,
}

/// One measurement as a natural logarithm in the units of the tables.
#[derive(Debug, Clone, Copy)]
pub(super) struct Datum {
    pub(super) observable: usize,
    pub(super) role: Role,
    pub(super) scale: Scale,
    pub(super) ln_value: f32,
    pub(super) variance: f32,
    /// Whether it is a catalogue's non-detection, as opposed to a weak measurement.
    pub(super) may_be_missed: bool,
}

/// All that a source says about its column.
#[derive(Debug, Clone)]
pub(super) struct Evidence {
    pub(super) place: Place,
    /// Uncertainty of ln(Galactic column).
    pub(super) galactic_scatter: f32,
    /// ln(12 µm over the rest wavelength of the WISE band in use), at least 0.
    pub(super) ln_blueness: f32,
    /// How badly Chandra's detector is piled up, from 0 to 1.
    pub(super) pile_up: f32,
    pub(super) data: Vec<Datum>,
    /// A reservation that does not depend on the result.
    pub(super) doubt: Status,
}

/// A logarithm, its error and its role.
type Reading = (f64, f64, Role);

impl Evidence {
    /// Reads a source, leaving out one observable if asked.
    pub(super) fn of(
        design: &Design,
        cosmology: &Cosmology,
        source: Source<'_>,
        without: Option<usize>,
    ) -> Result<Self, Status> {
        if source.redshift.is_nan() {
            return Err(Status::NoRedshift);
        }
        if !(LOWEST_REDSHIFT..=MAX_REDSHIFT).contains(&source.redshift) {
            return Err(Status::BadRedshift);
        }
        // No sight line has a column between 0 and 1e18 cm^-2: such a number is in another unit.
        let wrong_nh_gal = source.nh_gal > 1e24 || (source.nh_gal > 0.0 && source.nh_gal < 1e18);
        if wrong_nh_gal || source.has_impossible_value(&design.observables) {
            return Err(Status::BadValue);
        }
        let redshift = source.redshift.max(1e-4);
        let row = Row {
            design,
            cells: source.measurements,
        };
        let mut data = Vec::with_capacity(design.columns.len());
        let mut add = |observable: usize, (ln_value, sigma, role): Reading, scale| {
            let ln_value = (ln_value - design.columns[observable].ln_unit) as f32;
            let cell = source.measurements[observable];
            let may_be_missed = cell.limit > 0.0 && cell.level() == Level::Below(cell.limit);
            if Some(observable) != without && ln_value.is_finite() {
                data.push(Datum {
                    observable,
                    role,
                    scale,
                    ln_value,
                    variance: sigma.min(10.0).powi(2) as f32,
                    may_be_missed,
                });
            }
        };
        for index in 0..design.columns.len() {
            if let Some((reading, scale)) = row.x_rays(index) {
                add(index, reading, scale);
            }
        }
        let mut ln_blueness = 0.0;
        if let Some((index, reading, rest_um)) = row.mid_infrared(redshift, cosmology) {
            add(index, reading, Scale::Flux);
            ln_blueness = (12.0 / rest_um).ln().max(0.0) as f32;
        }
        anchor(&mut data);
        if data.iter().all(|datum| datum.role == Role::Anchor) {
            return Err(Status::TooFewMeasurements);
        }
        let known = source.nh_gal >= 0.0;
        let is_soft = |datum: &Datum| design.observables[datum.observable].is_soft();
        let doubt = if source.redshift == 0.0 {
            Status::ZeroRedshift
        } else if !known && data.iter().any(is_soft) {
            Status::NoGalacticColumn
        } else {
            Status::Ok
        };
        Ok(Self {
            place: Place::new(redshift, if known { source.nh_gal } else { USUAL_NH_GAL }),
            galactic_scatter: (LN_10 * if known { 0.08 } else { 0.35 }) as f32,
            ln_blueness,
            pile_up: row.pile_up(),
            data,
            doubt,
        })
    }
}

/// Lets the first value on each free scale fix it, drops limits on a scale that nothing fixes, and
/// puts the data in their order of use.
fn anchor(data: &mut Vec<Datum>) {
    for scale in [Scale::Flux, Scale::BatRate] {
        match data
            .iter_mut()
            .find(|datum| datum.scale == scale && datum.role == Role::Value)
        {
            Some(first) => first.role = Role::Anchor,
            None => data.retain(|datum| datum.scale != scale),
        }
    }
    data.sort_by_key(|datum| datum.role);
}

#[derive(Clone, Copy)]
struct Row<'a> {
    design: &'a Design,
    cells: &'a [Measurement],
}

impl Row<'_> {
    fn x_rays(&self, index: usize) -> Option<(Reading, Scale)> {
        let (column, cell) = (&self.design.columns[index], &self.cells[index]);
        let observable = &self.design.observables[index];
        match observable.kind {
            Kind::Flux { .. } | Kind::Rate { .. } => {
                let scale = if column.is_bat && is_rate(observable) {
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
                (!self.is_covered(index)).then_some((reading, scale))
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
                    .filter(|&(other, ..)| is_rate(&self.design.observables[other]));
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

    fn usual_error(&self, index: usize, value: f64) -> f64 {
        match (
            self.design.columns[index].is_bat,
            is_rate(&self.design.observables[index]),
        ) {
            (true, false) => (BAT_FLUX_NOISE / value).min(0.2),
            (true, true) => 0.25,
            (false, _) => USUAL_RELATIVE_ERROR,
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

    /// Rises from 0 to 1 as the brightest flux below 14 keV goes from 5e-13 to 5e-12 erg/s/cm^2.
    fn pile_up(&self) -> f32 {
        let pairs = || {
            self.design
                .columns
                .iter()
                .zip(&self.design.observables)
                .zip(self.cells)
        };
        if !pairs().any(|((column, _), _)| column.is_chandra) {
            return 0.0;
        }
        let fluxes = pairs().filter(|((column, observable), _)| {
            !column.is_bat && matches!(observable.kind, Kind::Flux { .. })
        });
        let brightest = fluxes.map(|(_, cell)| cell.value).fold(5e-13, f64::max);
        (brightest / 5e-13).log10().min(1.0) as f32
    }

    /// Whether narrower bands already count most of this band's photons.
    fn is_covered(&self, index: usize) -> bool {
        let (mut covered, mut detected) = (0.0, false);
        for &(other, share) in &self.design.columns[index].overlapped_by {
            let level = self.cells[other].level();
            if level != Level::Missing {
                covered += share;
                detected |= matches!(level, Level::Detected(..));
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
        let sigma = cell.sigma().unwrap_or_else(|| {
            // Binomial noise on the counts that the instrument's best rate implies.
            let errors = self
                .detections(self.design.columns[index].epoch)
                .filter_map(|found| found.2);
            let relative = errors.reduce(f64::min).unwrap_or(USUAL_RELATIVE_ERROR);
            relative * ((1.0 - cell.value.powi(2)).max(0.0) + 4.0 * relative * relative).sqrt()
        });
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

    /// The 2-10 keV flux before absorption that the best WISE band implies, with that band's
    /// observable and rest wavelength.
    fn mid_infrared(&self, redshift: f64, cosmology: &Cosmology) -> Option<(usize, Reading, f64)> {
        let cell = |band: usize| {
            self.design.wise[band].map_or(Measurement::MISSING, |index| self.cells[index])
        };
        let magnitude = |band: usize| mid_infrared::vega_magnitude(band, cell(band).detected());
        let band = [2, 3].into_iter().find(|&band| cell(band).detected() > 0.0);
        let band = band.or_else(|| {
            [2, 3]
                .into_iter()
                .find(|&band| cell(band).level() != Level::Missing)
        })?;
        let (mjy, sigma, role) = match cell(band).level() {
            Level::Detected(mjy, error) => {
                let host = magnitude(0) - magnitude(1) < mid_infrared::HOST_COLOUR;
                (
                    mjy,
                    error.unwrap_or(USUAL_RELATIVE_ERROR),
                    if host { Role::Diluted } else { Role::Value },
                )
            }
            Level::Below(mjy) => (mjy, LIMIT_SOFTNESS, Role::Below),
            Level::Missing => return None,
        };
        let rest_um = mid_infrared::WAVELENGTH_UM[band] / (1.0 + redshift);
        let log_area = cosmology.log_luminosity_area_cm2(redshift);
        let log_l6um = mid_infrared::nu_f_nu(band, mjy).log10() + log_area
            - mid_infrared::log_template(rest_um);
        let ln_flux = LN_10 * (mid_infrared::stern_log_lx(log_l6um) - log_area);
        Some((self.design.wise[band]?, (ln_flux, sigma, role), rest_um))
    }
}
