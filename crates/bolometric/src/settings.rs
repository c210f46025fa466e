//! What a run asks for.

use std::fmt;
use std::str::FromStr;

use quantities::Cosmology;
use sed::{Corrections, Igm, Range};
use serde::{Deserialize, Serialize};

use crate::{CorrectionChoice, Error};

/// Settings that hold for every source of a run. Each field is valid by construction.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The range of integration; 4 um to 10 keV by default.
    pub range: Range,
    /// Whether to multiply by 0.75 for a disc seen near its axis (Nemmen & Brotherton 2010).
    pub anisotropy: bool,
    /// The corrections that the photometry still needs; all by default.
    pub corrections: Corrections,
    /// The model of intergalactic absorption.
    pub igm: Igm,
    /// The cosmology of the luminosity distance.
    pub cosmology: Cosmology,
    /// Which correction `bc` applies.
    pub correction: CorrectionChoice,
    /// Whether `som` leaves very faint and very bright sources unscaled.
    pub no_rescale: bool,
    /// Whether `bc` applies the corrections refitted to the default model's sample, and not the paper's.
    pub refitted_corrections: bool,
    /// Whether `regression` applies the paper's coefficients, which lie above its own luminosities, and not refitted ones.
    pub printed_regressions: bool,
}

/// A way to estimate the bolometric luminosity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Fits a nucleus, its dust and a host galaxy together, and integrates the nucleus before dust.
    #[default]
    Decompose,
    /// Integrates what was observed, and predicts the rest from the SEDs of other quasars.
    Posterior,
    /// The integral of Chen et al. 2025: straight lines through the bands, and on to the X-rays.
    Integrate,
    /// The self-organising map of Chen et al. 2025, with gaps filled from the nearest SEDs.
    Som,
    /// One luminosity times a bolometric correction.
    Bc,
    /// A linear regression on up to three luminosities.
    Regression,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[
        Self::Decompose,
        Self::Posterior,
        Self::Integrate,
        Self::Som,
        Self::Bc,
        Self::Regression,
    ];

    /// The method's name in options and column names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decompose => "decompose",
            Self::Posterior => "posterior",
            Self::Integrate => "integrate",
            Self::Som => "som",
            Self::Bc => "bc",
            Self::Regression => "regression",
        }
    }

    /// Whether it can integrate over `range`. Only `decompose` reaches beyond 4 um and 10 keV.
    pub fn reaches(self, range: &Range) -> bool {
        self == Self::Decompose || range.is_within(&Range::default())
    }

    pub(crate) fn names() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|method| method.name()).collect();
        names.join(", ")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = (Self::ALL.iter()).find(|method| method.name().eq_ignore_ascii_case(name));
        known
            .copied()
            .ok_or_else(|| Error::UnknownMethod(name.into()))
    }
}
