//! The numbers that a regression is fitted to.

use std::ops::Range;

use xray_model::Instrument;

use crate::{
    Catalog, Error, Kev, Kind, Measurement, Observable, Source, bat::Rebinned, formulas,
    mid_infrared::vega_magnitude, soft_xrays::SoftXrays,
};

/// The 18 features of Silver et al. (2023): six WISE colours (Vega), log of the 12 µm flux density
/// in mJy over the 2-10 keV flux in erg/s/cm^2, two hardness ratios, and nine BAT count rates.
pub const PAPER_FEATURES: [&str; 18] = [
    "w1_w2",
    "w1_w3",
    "w1_w4",
    "w2_w3",
    "w2_w4",
    "w3_w4",
    "log_f12_over_f2_10",
    "xrt_hr1",
    "xrt_hr2",
    "bat_rate_14_20",
    "bat_rate_20_24",
    "bat_rate_24_34",
    "bat_rate_34_45",
    "bat_rate_45_60",
    "bat_rate_60_85",
    "bat_rate_85_110",
    "bat_rate_110_150",
    "bat_rate_14_150",
];

pub(super) const COLOURS: Range<usize> = 0..6;
pub(super) const FLUX_RATIO: usize = 6;
pub(super) const HARDNESS: Range<usize> = 7..9;
pub(super) const BAT_RATES: Range<usize> = 9..18;
const COLOUR_BANDS: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

/// A feature's place among the paper's.
pub(super) fn paper_index(name: &str) -> Option<usize> {
    PAPER_FEATURES.iter().position(|&known| known == name)
}

/// Whether a feature is in one group of the paper's.
pub(super) fn is_among(group: &Range<usize>, name: &str) -> bool {
    PAPER_FEATURES[group.clone()].contains(&name)
}

/// What the paper's features and the published formulas need of one source. What it lacks is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Derived {
    /// The values of [`PAPER_FEATURES`].
    pub features: [f64; 18],
    /// W3's flux density in mJy.
    pub f12um_mjy: f64,
    /// The observed 2-10 keV flux in erg/s/cm^2.
    pub flux_2_10: f64,
    /// The spectral curvature of Koss et al. (2016).
    pub spectral_curvature: f64,
    /// Whether the hardness ratios are Chandra's or XMM-Newton's.
    pub other_instrument: bool,
}

/// Derives features from the measurements of one catalogue.
#[derive(Debug, Clone)]
pub struct Features {
    observables: Vec<Observable>,
    wise: [Option<usize>; 4],
    soft: SoftXrays,
    bat: [Rebinned; 9],
    curvature: [Rebinned; 4],
}

/// Where a named feature comes from.
#[derive(Debug, Clone, Copy)]
pub(super) enum Origin {
    Paper(usize),
    Value(usize),
    Log(usize),
    Absent,
}

impl Features {
    /// Prepares for sources with these kinds of measurement.
    pub fn new(observables: &[Observable]) -> Result<Self, Error> {
        let edges = Instrument::BAT_SILVER_EDGES_KEV;
        let band = |index: usize| -> Kev {
            if index < 8 {
                [edges[index], edges[index + 1]]
            } else {
                [edges[0], edges[8]]
            }
        };
        Ok(Self {
            observables: observables.to_vec(),
            wise: Observable::wise_bands(observables),
            soft: SoftXrays::new(observables)?,
            bat: std::array::from_fn(|index| Rebinned::new(observables, band(index))),
            curvature: formulas::CURVATURE_BANDS.map(|kev| Rebinned::new(observables, kev)),
        })
    }

    /// The derived numbers of one source.
    pub fn derive(&self, source: Source<'_>) -> Derived {
        let cells = source.measurements;
        let mjy = self
            .wise
            .map(|index| index.map_or(f64::NAN, |index| cells[index].detected()));
        let magnitudes = [0, 1, 2, 3].map(|band| vega_magnitude(band, mjy[band]));
        let flux_2_10 = self.soft.flux_2_10(cells);
        let (hardness, from_xrt) = self.soft.hardness(cells).unwrap_or(([f64::NAN; 2], true));
        let mut features = [f64::NAN; 18];
        features[COLOURS]
            .copy_from_slice(&COLOUR_BANDS.map(|[a, b]| magnitudes[a] - magnitudes[b]));
        features[FLUX_RATIO] = (mjy[2] / flux_2_10).log10();
        features[HARDNESS].copy_from_slice(&hardness);
        features[BAT_RATES].copy_from_slice(&self.bat.each_ref().map(|band| band.rate(cells)));
        Derived {
            features,
            f12um_mjy: mjy[2],
            flux_2_10,
            spectral_curvature: formulas::spectral_curvature(
                self.curvature.each_ref().map(|band| band.rate(cells)),
            ),
            other_instrument: !from_xrt,
        }
    }

    /// Whether the catalogue's columns can give a feature.
    pub fn has(&self, name: &str) -> bool {
        match self.origin(name) {
            Origin::Paper(index) if COLOURS.contains(&index) => COLOUR_BANDS[index]
                .iter()
                .all(|&band| self.wise[band].is_some()),
            Origin::Paper(FLUX_RATIO) => self.wise[2].is_some() && self.soft.has_flux(),
            Origin::Paper(index) if HARDNESS.contains(&index) => self.soft.has_hardness(),
            Origin::Paper(index) => self.bat[index - BAT_RATES.start].is_available(),
            Origin::Value(_) | Origin::Log(_) => true,
            Origin::Absent => false,
        }
    }

    /// The paper's features if the catalogue has all of them. Otherwise the colours and flux ratio
    /// that it has, and its X-ray measurements, with fluxes and rates as logarithms. No other
    /// column is taken, so nothing that comes from the label's own fit slips in.
    pub fn usual_names(&self) -> Vec<String> {
        let all = PAPER_FEATURES.iter().all(|name| self.has(name));
        let paper = if all {
            &PAPER_FEATURES[..]
        } else {
            &PAPER_FEATURES[..=FLUX_RATIO]
        };
        let paper = paper
            .iter()
            .filter(|name| self.has(name))
            .map(|&name| name.to_owned());
        let x_rays = self.observables.iter().filter(|o| !all && o.is_x_ray());
        paper
            .chain(x_rays.map(|o| {
                if o.kev().is_some() {
                    format!("log_{}", o.name)
                } else {
                    o.name.clone()
                }
            }))
            .collect()
    }

    /// The named features of every source, row by row. A name is one of [`PAPER_FEATURES`], an
    /// observable's, or `log_` and an observable's.
    pub(super) fn table(&self, catalog: &Catalog, names: &[String]) -> Vec<f64> {
        let origins: Vec<Origin> = names.iter().map(|name| self.origin(name)).collect();
        let row = |source: Source<'_>| {
            let (derived, impossible) = (self.derive(source), self.is_impossible(source));
            let value = |origin: &Origin| {
                if impossible {
                    f64::NAN
                } else {
                    origin.value(&derived, source.measurements)
                }
            };
            origins.iter().map(value).collect::<Vec<_>>()
        };
        catalog.sources().flat_map(row).collect()
    }

    pub(super) fn origin(&self, name: &str) -> Origin {
        let column = |name: &str| self.observables.iter().position(|o| o.name == name);
        let paper = paper_index(name).map(Origin::Paper);
        let log = || column(name.strip_prefix("log_")?).map(Origin::Log);
        // A table's own colour comes before a derived one, and a lone hardness ratio stands as it is.
        let lone = is_among(&HARDNESS, name) && !self.soft.has_hardness();
        let is_own = |o: &Observable| o.name == name && (lone || o.kind == Kind::Other);
        let own = self.observables.iter().position(is_own).map(Origin::Value);
        own.or(paper)
            .or_else(|| column(name).map(Origin::Value))
            .or_else(log)
            .unwrap_or(Origin::Absent)
    }

    pub(super) fn has_flux_2_10(&self) -> bool {
        self.soft.has_flux()
    }

    pub(crate) fn is_impossible(&self, source: Source<'_>) -> bool {
        source.has_impossible_value(&self.observables)
    }
}

impl Origin {
    pub(super) fn value(self, derived: &Derived, cells: &[Measurement]) -> f64 {
        match self {
            Self::Paper(index) => derived.features[index],
            Self::Value(index) => cells[index].value,
            Self::Log(index) => cells[index].value_or_limit().log10(),
            Self::Absent => f64::NAN,
        }
    }
}
