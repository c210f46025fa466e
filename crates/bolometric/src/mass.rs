//! Black-hole masses from the widths of lines, and Eddington ratios.

use std::f64::consts::LOG10_E;

use crate::{Estimate, Interval, Source, Status};

/// log10 of the Eddington luminosity of one solar mass, 1.3e38 erg/s.
const LOG_EDDINGTON_PER_SUN: f64 = 38.113_943_352_306_84;
/// No AGN is known to shine at over thirty times its Eddington luminosity.
const HIGHEST_LOG_EDD_RATIO: f64 = 1.5;
/// The scatter of a mass from a broad line, and from the stars' dispersion in an active galaxy.
const SCATTER_DEX: f64 = 0.4;
/// The widths of broad lines and the dispersions of stars, in km/s.
const BROAD_KM_S: std::ops::RangeInclusive<f64> = 500.0..=50_000.0;
const DISPERSION_KM_S: std::ops::RangeInclusive<f64> = 10.0..=600.0;
/// From this redshift Mg II is preferred to H-beta, as in Shen et al. 2011.
const MAGNESIUM_REDSHIFT: f64 = 0.7;

/// A value and its one-sigma error. Either may be NaN.
pub type Measured = [f64; 2];

/// What a source's optical spectrum gives. Whatever is unknown is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lines {
    /// For each of [`MassRoute::MEASURED`], the full width at half maximum of the broad line, or
    /// the stars' velocity dispersion, in km/s.
    pub widths: [Measured; 5],
    /// log10 of erg/s: the broad H-alpha line, and the nucleus's nu L_nu at 5100, 3000 and 1350 A.
    /// These stand in for the fitted ones.
    pub log_luminosities: [Measured; 4],
}

/// Where a black-hole mass comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MassRoute {
    /// Greene & Ho 2005.
    HAlpha,
    /// Vestergaard & Peterson 2006.
    HBeta,
    /// Shen et al. 2011.
    MgII,
    /// Vestergaard & Peterson 2006.
    CIV,
    /// Kormendy & Ho 2013.
    Dispersion,
    /// The catalogue's own.
    Given,
}

impl MassRoute {
    /// The routes that start from a width.
    pub const MEASURED: [Self; 5] = [
        Self::HAlpha,
        Self::HBeta,
        Self::MgII,
        Self::CIV,
        Self::Dispersion,
    ];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["halpha", "hbeta", "mgii", "civ", "sigma_star", "given"][self as usize]
    }
}

/// A black hole's mass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mass {
    /// log10 of solar masses.
    pub log_mbh: f64,
    /// Its one-sigma error, with the scatter of the calibration.
    pub error: f64,
    /// Where it comes from.
    pub route: MassRoute,
}

/// A mass, and the part of its error that it shares with L_bol.
type Linked = (Mass, f64);

impl Lines {
    /// The mass by one route. `fitted` is the nucleus at 5100, 3000 and 1350 A.
    fn mass(&self, route: MassRoute, fitted: &[Interval; 3]) -> Option<Linked> {
        // log M = a + b log(L / 1e44 erg/s) + c log(width / 1000 km/s)
        let (a, b, c) = match route {
            MassRoute::HAlpha => (6.301_03 + 2.0 * 0.55, 0.55, 2.06),
            MassRoute::HBeta => (6.91, 0.5, 2.0),
            MassRoute::MgII => (6.74, 0.62, 2.0),
            MassRoute::CIV => (6.66, 0.53, 2.0),
            _ => (8.49 + 4.38 * 5f64.log10(), 0.0, 4.38),
        };
        let continuum = |index: usize| match self.log_luminosities[index + 1] {
            [value, _] if value.is_nan() => (
                fitted[index].value,
                0.0,
                0.5 * (fitted[index].hi - fitted[index].lo),
            ),
            [value, error] => (value, error.max(0.0), 0.0),
        };
        let (log_l, own_error, shared_error) = match (route, self.log_luminosities[0]) {
            (MassRoute::Dispersion, _) => (44.0, 0.0, 0.0),
            (MassRoute::HAlpha, [line, error]) if !line.is_nan() => (line, error.max(0.0), 0.0),
            (MassRoute::HAlpha, _) => {
                // Greene & Ho's relation of the line to the continuum, which scatters by 0.2 dex.
                let (log_l5100, own, shared) = continuum(0);
                (
                    42.72 + 1.157 * (log_l5100 - 44.0),
                    (1.157 * own).hypot(0.2),
                    1.157 * shared,
                )
            }
            _ => continuum(route as usize - 1),
        };
        let [width, width_error] = self.widths[route as usize];
        let log_mbh = a + b * (log_l - 44.0) + c * (width / 1e3).log10();
        let errors = [
            SCATTER_DEX,
            b * own_error,
            b * shared_error,
            c * LOG10_E * width_error.max(0.0) / width,
        ];
        let error = errors.iter().map(|error| error * error).sum::<f64>().sqrt();
        (!log_mbh.is_nan()).then_some((
            Mass {
                log_mbh,
                error,
                route,
            },
            b * shared_error,
        ))
    }

    /// The mass by the best route, and whether a better one had an impossible width.
    fn best(&self, redshift: f64, fitted: &[Interval; 3]) -> (Option<Linked>, bool) {
        use MassRoute::{CIV, Dispersion, HAlpha, HBeta, MgII};
        let order = match redshift >= MAGNESIUM_REDSHIFT {
            true => [MgII, HBeta, HAlpha, CIV, Dispersion],
            false => [HBeta, HAlpha, MgII, CIV, Dispersion],
        };
        let mut is_doubtful = false;
        let found = order.into_iter().find_map(|route| {
            let width = self.widths[route as usize][0];
            let is_possible = if route == Dispersion {
                DISPERSION_KM_S
            } else {
                BROAD_KM_S
            }
            .contains(&width);
            is_doubtful |= !is_possible && width > 0.0;
            self.mass(route, fitted).filter(|_| is_possible)
        });
        (found, is_doubtful)
    }
}

impl Estimate {
    /// Adds the mass and the Eddington ratio. `fitted` is the nucleus at 5100, 3000 and 1350 A.
    pub(crate) fn weigh(&mut self, source: &Source, fitted: impl FnOnce() -> [Interval; 3]) {
        let (found, mut is_doubtful) = match (source.log_mbh, source.lines) {
            // Catalogues write 0 for a mass that they could not measure.
            (log_mbh, _) if log_mbh != 0.0 && !log_mbh.is_nan() => {
                let (error, route) = (source.log_mbh_error.max(0.0), MassRoute::Given);
                (
                    Some((
                        Mass {
                            log_mbh,
                            error,
                            route,
                        },
                        0.0,
                    )),
                    false,
                )
            }
            (_, Some(lines)) => lines.best(source.redshift, &fitted()),
            (_, None) => return,
        };
        match found {
            Some((mass, shared)) if (2.0..=12.0).contains(&mass.log_mbh) => {
                self.mass = Some(mass);
                self.log_edd_ratio = self.log_lbol - LOG_EDDINGTON_PER_SUN - mass.log_mbh;
                let variance =
                    (self.error() - shared).powi(2) + mass.error.powi(2) - shared * shared;
                self.log_edd_ratio_error = variance.sqrt();
                is_doubtful |= self.log_edd_ratio > HIGHEST_LOG_EDD_RATIO;
            }
            other => is_doubtful |= other.is_some(),
        }
        self.flags
            .raise_if(is_doubtful && self.flags.has_value(), Status::DoubtfulMass);
    }
}
