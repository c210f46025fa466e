//! The luminosity that each cell implies.

use std::f64::consts::LN_10;

use super::{
    design::Design,
    evidence::{Datum, Role, Scale},
    space_density::LOG_UNIT,
};
use crate::grid::Lanes;

/// Scatter of the photon index, by which a band far from rest 2-10 keV is a worse guide to it.
const INDEX_SCATTER: f32 = 0.3;

/// What ties a source's fluxes to luminosities.
#[derive(Debug, Clone, Copy)]
pub(super) struct Distance {
    pub(super) redshift: f32,
    /// ln of the luminosity, in units of 1e44 erg/s, for a flux of 1 erg/s/cm^2.
    pub(super) ln_area: f32,
    /// The epoch whose luminosity is sought, unless no X-ray flux was detected.
    pub(super) epoch: Option<usize>,
    /// The variance of ln L that comes from that epoch's calibration.
    pub(super) calibration: f32,
    /// Which datum is a monitor's flux, if any is.
    pub(super) monitored: Option<usize>,
}

impl Distance {
    /// Also gives each datum its `guide`. Without a detected flux there is no luminosity.
    pub(super) fn new(
        design: &Design,
        data: &mut [Datum],
        redshift: f64,
        log_area: f64,
    ) -> Option<Self> {
        let is_flux = |datum: &Datum| datum.scale == Scale::Flux && datum.role <= Role::Value;
        data.iter().any(is_flux).then_some(())?;
        let stretch = redshift.ln_1p() as f32;
        for datum in data.iter_mut().filter(|datum| is_flux(datum)) {
            if let Some(offset) = design.columns[datum.observable].ln_energy {
                let doubt = INDEX_SCATTER * (offset + stretch);
                datum.guide = (datum.variance + doubt * doubt + 0.01).powi(-2);
            }
        }
        let epoch_of = |datum: &Datum| design.columns[datum.observable].epoch;
        let guides = data.iter().filter(|datum| datum.guide > 0.0);
        let epoch = guides
            .max_by(|a, b| a.guide.total_cmp(&b.guide))
            .map(epoch_of);
        let of_epoch = |datum: &Datum| f32::from(Some(epoch_of(datum)) == epoch) * datum.guide;
        let sum = data.iter().map(of_epoch).sum::<f32>().max(1e-20);
        for datum in data.iter_mut() {
            datum.guide = of_epoch(datum) / sum;
        }
        Some(Self {
            redshift: redshift as f32,
            ln_area: (LN_10 * (log_area - LOG_UNIT)) as f32,
            epoch,
            calibration: epoch.map_or(0.0, |first| {
                (LN_10 * design.columns[first].calibration_dex).powi(2) as f32
            }),
            monitored: data
                .iter()
                .position(|datum| is_flux(datum) && design.columns[datum.observable].is_monitor),
        })
    }
}

/// The luminosities of a source that is seen through each cell's column, as ln(L / 1e44 erg/s).
#[derive(Debug, Clone, Copy)]
pub(super) struct Implied {
    pub(super) intrinsic: Lanes,
    pub(super) variance: Lanes,
    pub(super) observed: Lanes,
}

impl Implied {
    /// The sum of a mixture's weights, with its mean and variance.
    #[inline(always)]
    pub(super) fn mixed(parts: &[(Lanes, Self)]) -> (Lanes, Self) {
        let [mut total, mut first, mut second, mut observed] = [Lanes::ZERO; 4];
        for &(weight, ref part) in parts {
            total += weight;
            first += part.intrinsic * weight;
            second += (part.variance + part.intrinsic * part.intrinsic) * weight;
            observed += part.observed * weight;
        }
        let scale = total.recip();
        let intrinsic = first * scale;
        let variance = (second * scale - intrinsic * intrinsic).max(1e-4);
        (
            total,
            Self {
                intrinsic,
                variance,
                observed: observed * scale,
            },
        )
    }
}
