//! The map's description of an SED: eleven luminosities.

use quantities::constants::HC_KEV_ANGSTROM;
use sed::{Point, Sed, exp10, host};
use serde::{Deserialize, Serialize};
use xray_model::steffen;

use crate::integral::{Integral, LOG_2500_AA, xrays};

/// The number of features.
pub const FEATURES: usize = 11;
/// The feature that holds the 2 keV luminosity.
const XRAYS: usize = 10;

/// Rest wavelengths of the features, from red to blue. The last is 2 keV.
pub const FEATURE_AA: [f64; FEATURES] = [
    31773.0,
    20992.0,
    13869.0,
    9163.0,
    6054.0,
    4000.0,
    2643.0,
    1746.0,
    1154.0,
    762.0,
    HC_KEV_ANGSTROM / 2.0,
];

/// Their logarithms.
pub(super) const FEATURE_LOG_AA: [f64; FEATURES] = {
    let (mut logs, mut i) = (FEATURE_AA, 0);
    while i < FEATURES {
        logs[i] = sed::log10(logs[i]);
        i += 1;
    }
    logs
};

/// An SED observed to this rest wavelength has shown its peak, and is continued by a straight line to the X-rays.
pub(crate) const FULL_COVERAGE_BLUE_AA: f64 = 1250.0;

/// log nu L_nu at each of [`FEATURE_AA`], host included. A feature that was not observed is NaN.
pub type Features = [f64; FEATURES];

/// The features that a source has: a run of those from the infrared to the ultraviolet, and perhaps the X-rays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pattern {
    /// Index of the reddest feature.
    pub red: usize,
    /// Index of the bluest feature short of the X-rays.
    pub blue: usize,
    /// Whether there is a 2 keV luminosity.
    pub xrays: bool,
}

/// The limited SEDs of the paper's Table 4, by its names.
pub const TABLE_4_PATTERNS: [(&str, Pattern); 5] = [
    ("NUV-IR", Pattern::without_xrays(0, 7)),
    ("NUV-NIR", Pattern::without_xrays(3, 7)),
    ("NUV-optical", Pattern::without_xrays(4, 7)),
    ("u-IR", Pattern::without_xrays(0, 6)),
    ("u-NIR", Pattern::without_xrays(2, 6)),
];

impl Pattern {
    /// All eleven features.
    pub const FULL: Self = Self {
        red: 0,
        blue: XRAYS - 1,
        xrays: true,
    };

    const fn without_xrays(red: usize, blue: usize) -> Self {
        Self {
            red,
            blue,
            xrays: false,
        }
    }

    /// Every pattern.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let runs = (0..XRAYS).flat_map(|red| (red..XRAYS).map(move |blue| (red, blue)));
        runs.flat_map(|(red, blue)| [false, true].map(|xrays| Self { red, blue, xrays }))
    }

    /// None if there is nothing but X-rays.
    pub(crate) fn of(features: &Features) -> Option<Self> {
        let known = |value: &f64| !value.is_nan();
        Some(Self {
            red: features[..XRAYS].iter().position(known)?,
            blue: features[..XRAYS].iter().rposition(known)?,
            xrays: known(&features[XRAYS]),
        })
    }

    /// Hides the features that are not in this pattern.
    pub fn keep(&self, features: &Features) -> Features {
        let kept = |i| (self.red..=self.blue).contains(&i) || (i == XRAYS && self.xrays);
        std::array::from_fn(|i| if kept(i) { features[i] } else { f64::NAN })
    }
}

/// The features of an SED and a measured 2 keV luminosity, which may be NaN. With `to_xrays`, the SED is continued as
/// the paper integrates it.
pub(crate) fn features(sed: &Sed, log_l2kev: f64, to_xrays: bool) -> Features {
    let at = |sed: &Sed| sed.at_each(FEATURE_LOG_AA);
    let expected = xrays(log_l2kev, sed.at(LOG_2500_AA));
    if to_xrays && !expected.is_nan() {
        return at(&sed.clone().with_xrays(expected));
    }
    let mut features = at(sed);
    features[XRAYS] = log_l2kev;
    features
}

/// The features of the same source made brighter by `dex`. The X-rays follow the relation of Steffen et al. 2006.
pub(super) fn brightened(features: &Features, dex: f64) -> Features {
    let mut features = features.map(|value| value + dex);
    features[XRAYS] += (steffen::SLOPE - 1.0) * dex;
    features
}

/// The SED with its known host replaced by the one usual at its luminosity, which is what the map and the relations
/// were fitted with. It is unchanged if `host_fraction` is NaN.
pub(crate) fn with_usual_host(sed: Sed, host_fraction: f64, log_l5100: f64) -> Sed {
    if host_fraction.is_nan() {
        return sed;
    }
    let nucleus = (1.0 - host_fraction) * exp10(log_l5100);
    let total = (0..8).fold(nucleus, |total, _| {
        nucleus / (1.0 - host::fraction(total.log10()))
    });
    let (spiral, usual) = (host::spiral(), total - nucleus);
    let swap = |point: &Point| {
        let starlight = exp10(spiral.at(point.log_wavelength_aa));
        let own = host_fraction * exp10(log_l5100) * starlight;
        let log_luminosity =
            ((exp10(point.log_luminosity) - own).max(0.0) + usual * starlight).log10();
        Point {
            log_luminosity,
            ..*point
        }
    };
    Sed::new(
        sed.points()
            .iter()
            .map(swap)
            .filter(|point| point.log_luminosity.is_finite())
            .collect(),
    )
}

/// A complete SED with its bolometric luminosity, as the map is trained on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Row {
    pub(crate) features: Features,
    /// log nu L_nu at the red end of the widest range.
    pub(crate) log_l4um: f64,
    /// Over the widest range, 4 um to 10 keV.
    pub(crate) log_lbol: f64,
}

impl Row {
    /// Numbers in a row.
    pub(crate) const WIDTH: usize = FEATURES + 2;

    pub(crate) fn to_array(self) -> [f64; Self::WIDTH] {
        let mut values = [self.log_lbol; Self::WIDTH];
        values[..FEATURES].copy_from_slice(&self.features);
        values[FEATURES] = self.log_l4um;
        values
    }

    pub(crate) fn from_array([features @ .., log_l4um, log_lbol]: [f64; Self::WIDTH]) -> Self {
        Self {
            features,
            log_l4um,
            log_lbol,
        }
    }

    /// log of the ratio of two integrals of this SED.
    pub(super) fn log_ratio(&self, over: &Integral, under: &Integral) -> f64 {
        let point = |(log_wavelength_aa, log_luminosity)| Point {
            log_wavelength_aa,
            log_luminosity,
        };
        let features = FEATURE_LOG_AA.into_iter().zip(self.features).take(XRAYS);
        let red_end = (sed::Range::default().log_red_aa(), self.log_l4um);
        let sed = Sed::new(features.rev().chain([red_end]).map(point).collect());
        let log_l2kev = self.features[XRAYS];
        over.log_lbol(sed.clone(), log_l2kev, f64::NAN) - under.log_lbol(sed, log_l2kev, f64::NAN)
    }
}
