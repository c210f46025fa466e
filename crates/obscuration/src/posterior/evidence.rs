//! From a source's measurements to logarithms with errors, each photon counted once.

use std::f64::consts::LN_10;

use quantities::{Cosmology, constants::TYPICAL_NH_GAL_CM2};
use status::Flags;

use super::{
    design::Design,
    luminosity::Distance,
    readings::{self, Reading, Row},
    tables::{MAX_REDSHIFT, Place},
};
use crate::{Source, Status, pile_up};

/// The nearest galaxies approach us, but none faster than this.
const LOWEST_REDSHIFT: f64 = -0.002;

/// What is known of a source beside its row. The default is nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Given {
    /// What stands for its mid-infrared.
    pub infrared: Infrared,
    /// log10 of 4 pi D_L^2 in cm^2, in place of the one that its redshift implies.
    pub log_area_cm2: Option<f64>,
    /// Whether one flux is enough, and a column is given even where the data rule out none.
    pub always_answers: bool,
}

/// The measure of a source's power before absorption.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Infrared {
    /// The row's own WISE bands.
    #[default]
    Wise,
    /// None, since the mid-infrared is counted elsewhere.
    Elsewhere,
    /// log of the nucleus's nu L_nu at 6 µm before dust, in erg/s, and its error.
    Nucleus(f64, f64),
}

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
    /// For a diluted flux, the chance that it is the host's.
    pub(super) host_chance: f32,
    /// Whether it is a catalogue's non-detection, as opposed to a weak measurement.
    pub(super) may_be_missed: bool,
    /// Its share in the observed luminosity.
    pub(super) guide: f32,
}

/// All that a source says about its column.
#[derive(Debug, Clone)]
pub(super) struct Evidence {
    pub(super) place: Place,
    /// None without a flux, or with a redshift that gives no distance.
    pub(super) distance: Option<Distance>,
    /// Uncertainty of ln(Galactic column).
    pub(super) galactic_scatter: f32,
    /// ln(12 µm over the rest wavelength of the WISE band in use), at least 0.
    pub(super) ln_blueness: f32,
    /// How badly Chandra's detector is piled up, from 0 to 1.
    pub(super) pile_up: f32,
    pub(super) data: Vec<Datum>,
    /// See [`Given`].
    pub(super) always_answers: bool,
    /// The reservations that do not depend on the result.
    pub(super) flags: Flags<Status>,
}

impl Evidence {
    /// Reads a source, leaving out one observable if asked.
    pub(super) fn of(
        design: &Design,
        cosmology: &Cosmology,
        source: Source<'_>,
        given: Given,
        without: Option<usize>,
    ) -> Result<Self, Flags<Status>> {
        let mut flags = Flags::OK;
        if source.redshift.is_nan() {
            flags.raise(Status::NoRedshift);
        } else if !(LOWEST_REDSHIFT..=MAX_REDSHIFT).contains(&source.redshift) {
            flags.raise(Status::BadRedshift);
        }
        flags.raise_if(source.redshift == 0.0, Status::ZeroRedshift);
        // No sight line has a column between 0 and 1e18 cm^-2: such a number is in another unit.
        let wrong_nh_gal = source.nh_gal > 1e24 || (source.nh_gal > 0.0 && source.nh_gal < 1e18);
        let impossible = wrong_nh_gal || source.has_impossible_value(&design.observables);
        flags.raise_if(impossible, Status::BadValue);
        if !flags.has_value() {
            return Err(flags);
        }
        let redshift = source.redshift.max(1e-4);
        let cells = design.noise.complete(source.measurements);
        let row = Row::new(design, &cells);
        let mut data = Vec::with_capacity(design.columns.len());
        let mut add = |observable: usize, (ln_value, sigma, role): Reading, scale| {
            let ln_value = (ln_value - design.columns[observable].ln_unit) as f32;
            if Some(observable) != without && ln_value.is_finite() {
                data.push(Datum {
                    observable,
                    role,
                    scale,
                    ln_value,
                    variance: sigma.min(10.0).powi(2) as f32,
                    may_be_missed: role == Role::Below && row.may_be_missed(observable),
                    host_chance: if role == Role::Diluted {
                        row.host_chance() as f32
                    } else {
                        0.0
                    },
                    guide: 0.0,
                });
            }
        };
        for index in 0..design.nucleus() {
            if let Some((reading, scale)) = row.x_rays(index) {
                add(index, reading, scale);
            }
        }
        let log_area =
            (given.log_area_cm2).unwrap_or_else(|| cosmology.log_luminosity_area_cm2(redshift));
        let mut ln_blueness = 0.0;
        match given.infrared {
            Infrared::Wise => {
                if let Some((index, reading, rest_um)) = row.mid_infrared(redshift, log_area) {
                    add(index, reading, Scale::Flux);
                    ln_blueness = (12.0 / rest_um).ln().max(0.0) as f32;
                }
            }
            Infrared::Nucleus(log_l6um, error_dex) => {
                let reading = readings::of_nucleus(log_l6um, LN_10 * error_dex, log_area);
                add(design.nucleus(), reading, Scale::Flux);
            }
            Infrared::Elsewhere => {}
        }
        anchor(&mut data);
        let is_needless = |datum: &Datum| {
            let is_flux =
                datum.scale == Scale::Flux && design.observables[datum.observable].is_x_ray();
            datum.role == Role::Anchor && !(given.always_answers && is_flux)
        };
        if data.iter().all(is_needless) {
            return Err(flags.with(Status::TooFewMeasurements));
        }
        let known = source.nh_gal >= 0.0;
        let is_soft = |datum: &Datum| design.observables[datum.observable].is_soft();
        flags.raise_if(!known && data.iter().any(is_soft), Status::NoGalacticColumn);
        let (nh_gal, scatter_dex) = if known {
            (source.nh_gal, 0.08)
        } else {
            (TYPICAL_NH_GAL_CM2, 0.35)
        };
        Ok(Self {
            place: Place::new(redshift, nh_gal),
            always_answers: given.always_answers,
            distance: (source.redshift > 0.0 || given.log_area_cm2.is_some())
                .then(|| Distance::new(design, &mut data, redshift, log_area))
                .flatten(),
            galactic_scatter: (LN_10 * scatter_dex) as f32,
            ln_blueness,
            pile_up: if design.columns.iter().any(|column| column.piles_up) {
                pile_up::severity(&design.observables, source.measurements)
            } else {
                0.0
            },
            data,
            flags,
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
