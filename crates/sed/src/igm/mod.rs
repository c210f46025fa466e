//! Mean absorption by intergalactic hydrogen, in the Lyman lines and the Lyman continuum.

mod absorbers;
mod depth_tables;
mod filtered;
mod inoue;

use std::sync::Arc;

pub use absorbers::{AbsorberClass, Absorbers};
pub(crate) use filtered::BandTransmission;

/// Wavelength of Ly-alpha, redward of which nothing is absorbed.
pub(crate) const LYMAN_ALPHA_AA: f64 = 1215.67;

/// Wavelength of the Lyman limit.
pub(crate) const LYMAN_LIMIT_AA: f64 = 911.8;

/// Lyman lines followed: upper levels 2 to 40.
const LINE_COUNT: usize = 39;

/// A model of the intergalactic medium.
#[derive(Debug, Clone, Default)]
pub enum Igm {
    /// The integral over the absorber distribution of Haardt & Madau 2012 (ApJ 746, 125).
    #[default]
    HaardtMadau2012,
    /// The analytic form of Inoue et al. 2014 (MNRAS 442, 1805).
    Inoue2014,
    /// The integral over any other absorber distribution.
    Custom(Arc<Absorbers>),
}

/// Effective optical depths: minus the logarithm of the mean transmission.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OpticalDepth {
    /// In the Lyman series.
    pub lines: f64,
    /// In the Lyman continuum.
    pub continuum: f64,
}

impl OpticalDepth {
    /// The mean share of light that arrives.
    pub fn transmission(&self) -> f64 {
        (-self.lines - self.continuum).exp()
    }
}

impl Igm {
    /// The model's name, for a methods section.
    pub fn name(&self) -> &'static str {
        match self {
            Self::HaardtMadau2012 => "Haardt & Madau 2012",
            Self::Inoue2014 => "Inoue et al. 2014",
            Self::Custom(_) => "a custom absorber table",
        }
    }

    /// The optical depth at an observed wavelength towards a source at `redshift`, from 0 to
    /// [`MAX_REDSHIFT`](crate::MAX_REDSHIFT).
    ///
    /// ```
    /// let depth = sed::Igm::Inoue2014.optical_depth(4400.0, 3.0);
    /// assert!((depth.transmission() - 0.757925).abs() < 1e-6);
    /// ```
    pub fn optical_depth(&self, observed_aa: f64, redshift: f64) -> OpticalDepth {
        self.optical_depths(observed_aa, &[1.0 + redshift])[0]
    }

    /// The optical depth at one observed wavelength towards sources at rising values of 1 + z.
    fn optical_depths(&self, observed_aa: f64, stretches: &[f64]) -> Vec<OpticalDepth> {
        let tables = match self {
            Self::HaardtMadau2012 => Some(Absorbers::haardt_madau_2012().tables()),
            Self::Inoue2014 => None,
            Self::Custom(absorbers) => Some(absorbers.tables()),
        };
        let wavelengths = inoue::line_wavelengths_aa();
        let (mut next_line, mut lines, mut continuum) = (0, 0.0, 0.0);
        let mut reached = (observed_aa / LYMAN_LIMIT_AA).max(1.0);
        let mut advance = |stretch: f64| {
            // Each line absorbs at one redshift, and counts once the source lies behind that.
            while next_line < LINE_COUNT && observed_aa / wavelengths[next_line] < stretch {
                let absorber = observed_aa / wavelengths[next_line];
                lines += match tables {
                    _ if absorber < 1.0 => 0.0,
                    Some(tables) => tables.line(next_line, absorber),
                    None => inoue::line(next_line, absorber),
                };
                next_line += 1;
            }
            if stretch > reached {
                continuum = match tables {
                    Some(tables) => continuum + tables.continuum(observed_aa, reached, stretch),
                    None => inoue::continuum(observed_aa, stretch),
                };
                reached = stretch;
            }
            OpticalDepth { lines, continuum }
        };
        stretches.iter().map(|&stretch| advance(stretch)).collect()
    }
}
