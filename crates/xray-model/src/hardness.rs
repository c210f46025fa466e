//! Hardness ratios, and the columns that explain them.

use crate::{Band, Frame, Spectrum};

/// (hard − soft)/(hard + soft).
pub fn hardness_ratio(soft: f64, hard: f64) -> f64 {
    (hard - soft) / (hard + soft)
}

/// The columns at which a spectrum has a given hardness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Columns {
    /// Softer than the spectrum is at any column.
    TooSoft,
    /// Harder than the spectrum is at any column.
    TooHard,
    /// One log10 N_H in cm⁻².
    One(f64),
    /// The lowest and the next log10 N_H, either side of the column where hardness turns over.
    Two(f64, f64),
}

/// The hardness of two bands as a function of a spectrum's column, from 10¹⁹ to 10²⁵ cm⁻².
///
/// Hardness rises with the column, then falls again once scattered light, or hard photons
/// measured at too low an energy, outnumber the soft photons that get through.
///
/// ```
/// use xray_model::{Columns, HardnessCurve, Instrument, Spectrum};
///
/// let spectrum = Spectrum { scattered_fraction: 0.01, ..Spectrum::power_law(1.8) };
/// let medium = Instrument::SwiftXrt.band(1.0, 2.0)?;
/// let hard = Instrument::SwiftXrt.band(2.0, 10.0)?;
/// let columns = HardnessCurve::new(&medium, &hard, &spectrum).columns(0.34);
/// assert!(matches!(columns, Some(Columns::Two(thin, thick)) if thin < 22.2 && thick > 23.9));
/// # Ok::<(), xray_model::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct HardnessCurve {
    hardness: Vec<f64>,
}

const MIN_LOG_NH: f64 = 19.0;
const STEP_DEX: f64 = 0.02;
const STEPS: usize = 300;

impl HardnessCurve {
    /// Varies the `nh` of `spectrum` and keeps the rest. The curve ends early if no light is left.
    pub fn new(soft: &Band, hard: &Band, spectrum: &Spectrum) -> Self {
        let frame = Frame::new(spectrum.redshift, spectrum.absorber);
        let bins = soft.bins().start.min(hard.bins().start)..soft.bins().end.max(hard.bins().end);
        let at = |step: usize| {
            let nh = 10f64.powf(MIN_LOG_NH + STEP_DEX * step as f64);
            let photons = frame.photons_within(&Spectrum { nh, ..*spectrum }, bins.clone());
            hardness_ratio(soft.measure(&photons), hard.measure(&photons))
        };
        Self {
            hardness: (0..=STEPS)
                .map(at)
                .take_while(|ratio| ratio.is_finite())
                .collect(),
        }
    }

    /// The columns that give this hardness; `None` if it, or the whole curve, is not a number.
    pub fn columns(&self, hardness: f64) -> Option<Columns> {
        let steps = self.hardness.array_windows().enumerate();
        let mut crossings = steps
            .filter(|(_, [a, b])| (*a < hardness) != (*b < hardness))
            .map(|(step, [a, b])| MIN_LOG_NH + STEP_DEX * (step as f64 + (hardness - a) / (b - a)));
        Some(match (crossings.next(), crossings.next()) {
            (Some(low), Some(high)) => Columns::Two(low, high),
            (Some(only), None) => Columns::One(only),
            _ if hardness.partial_cmp(self.hardness.first()?)?.is_gt() => Columns::TooHard,
            _ => Columns::TooSoft,
        })
    }
}
