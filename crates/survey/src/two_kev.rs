//! A table's X-ray band fluxes as luminosities at rest 2 keV (Chen et al. 2025, section 2.4).

use std::sync::Arc;

use arrow_array::RecordBatch;
use foreground::Lookup;
use obscuration::{Detector, Kev};
use quantities::Cosmology;
use xray_model::{
    Absorber, Instrument,
    two_kev::{self, Continuum, Probe},
};

use crate::{
    Column, Error, Foreground, ForegroundChoice, Instruments, Kind, Layout, Result, ResultColumns,
    Values,
};

/// The soft and hard band that Chen et al. compare, in order of preference.
const PAIRS: [(Instrument, [Kev; 2]); 3] = [
    (Instrument::Xmm, [[0.5, 1.0], [2.0, 4.5]]),
    (Instrument::Chandra, [[0.5, 1.2], [2.0, 7.0]]),
    (Instrument::Erosita, [[0.2, 0.5], [1.0, 2.0]]),
];
/// A band that reaches above this says too little about 2 keV.
const HIGHEST_KEV: f64 = 12.0;

/// A status, and what it means.
type Status = (&'static str, &'static str);
const OK: Status = ("ok", "corrected for the column that two bands imply");
const ONE_BAND: Status = (
    "one_band",
    "no pair of bands is detected, so only Galactic absorption is corrected",
);
const DOUBTFUL_NH_GAL: Status = (
    "doubtful_nh_gal",
    "the built-in map of the Galactic column is too coarse here",
);
const TOO_HARD: Status = (
    "too_hard",
    "no column up to 1e24 cm^-2 explains the ratio of the bands",
);
const NO_XRAYS: Status = ("no_xrays", "no band is detected");
const NO_REDSHIFT: Status = ("no_redshift", "the redshift is missing or not positive");
const NO_NH_GAL: Status = (
    "no_nh_gal",
    "the row has neither a Galactic column nor a position",
);
const BAD_VALUE: Status = (
    "bad_value",
    "a flux, the redshift or the Galactic column is impossible",
);

/// What is assumed about every source.
#[derive(Debug, Clone, Copy)]
pub struct TwoKevSettings {
    /// The photon index.
    pub photon_index: f64,
    /// The signal-to-noise ratio at which a flux with an error is a detection.
    pub min_snr: f64,
    /// The cross-sections.
    pub absorber: Absorber,
    /// The cosmology.
    pub cosmology: Cosmology,
}

/// One row's result. NaN is missing.
#[derive(Debug, Clone)]
pub struct TwoKev {
    /// log10 νL_ν in erg/s.
    pub log_l2kev: f64,
    /// The status, and what it means.
    pub status: (&'static str, &'static str),
    /// In erg/s/cm²/keV, at the observed energy of rest 2 keV.
    flux_density: f64,
    error: f64,
    nh: f64,
    bands: Option<Arc<str>>,
}

#[derive(Debug)]
struct FluxBand {
    column: Column,
    name: Arc<str>,
    detector: Option<Detector>,
    kev: Kev,
    probe: Probe,
}

/// Where a table keeps what a 2 keV luminosity needs.
#[derive(Debug)]
pub struct TwoKevColumns {
    /// Where the Galactic column comes from.
    pub galactic: Foreground,
    redshift: Column,
    bands: Vec<FluxBand>,
    /// The soft and the hard band of each instrument, best first, with a name for the two.
    pairs: Vec<([usize; 2], Arc<str>)>,
    settings: TwoKevSettings,
}

impl TwoKevColumns {
    /// Finds the redshift and every X-ray flux.
    pub fn new(
        layout: &Layout,
        galactic: ForegroundChoice,
        settings: TwoKevSettings,
    ) -> Result<Self> {
        let mut bands = Vec::new();
        for column in layout.columns(|kind| kind == Kind::EnergyFlux)? {
            let Some(observable) = Instruments::default().observable(&column) else {
                continue;
            };
            let Some(kev) = observable.kev().filter(|kev| kev[1] <= HIGHEST_KEV) else {
                continue;
            };
            let measured = observable
                .bands()
                .map_err(|cause| Error::Missing(cause.to_string()))?;
            let probe = Probe::new(&measured[0], settings.photon_index, settings.absorber);
            bands.push(FluxBand {
                name: column.stem.as_str().into(),
                column,
                detector: observable.detector().cloned(),
                kev,
                probe,
            });
        }
        if bands.is_empty() {
            let advice = "no column is known to hold an X-ray flux below 12 keV; name columns like xmm_flux_0p5_1 or flux_2_10, or map them with --column";
            return Err(Error::Missing(advice.to_owned()));
        }
        let named = |[soft, hard]: [usize; 2]| {
            (
                [soft, hard],
                format!("{}+{}", bands[soft].name, bands[hard].name).into(),
            )
        };
        Ok(Self {
            galactic: Foreground::new(layout, "nh_gal", galactic)?,
            redshift: layout
                .column("redshift")?
                .ok_or_else(|| layout.missing("redshift"))?,
            pairs: pairs(&bands).into_iter().map(named).collect(),
            bands,
            settings,
        })
    }

    /// The pairs of bands, and the number of bands that can stand alone.
    pub fn describe_bands(&self) -> String {
        let pairs = self.pairs.iter().map(|(_, name)| format!("{name}, else "));
        format!(
            "{}the nearest to 2 keV of {}",
            pairs.collect::<String>(),
            self.bands.len()
        )
    }

    /// Fails if a column of `batch` mostly cannot be what it is taken for.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        self.bands
            .iter()
            .map(|band| &band.column)
            .chain([&self.redshift])
            .try_for_each(|column| column.check(batch))?;
        self.galactic.check(batch)
    }

    /// The result of each row of `batch`.
    pub fn estimate(&self, batch: &RecordBatch) -> Vec<TwoKev> {
        let fluxes: Vec<Values> = self
            .bands
            .iter()
            .map(|band| band.column.read(batch))
            .collect();
        let redshift = self.redshift.read(batch);
        let (nh_gal, bad_nh_gal) = self.galactic.read(batch);
        let mut bad = vec![false; batch.num_rows()];
        fluxes
            .iter()
            .chain([&redshift])
            .flat_map(|values| &values.bad)
            .chain(&bad_nh_gal)
            .for_each(|&row| bad[row] = true);
        let row = |row: usize| {
            let flux = |band: usize| {
                let (value, error) = (fluxes[band].value[row], fluxes[band].error[row]);
                (value > 0.0 && (error.is_nan() || value >= self.settings.min_snr * error))
                    .then_some((value, error))
            };
            let result = if bad[row] {
                Err(BAD_VALUE)
            } else {
                self.source(flux, redshift.value[row], nh_gal[row])
            };
            result.unwrap_or_else(|status| TwoKev {
                log_l2kev: f64::NAN,
                status,
                flux_density: f64::NAN,
                error: f64::NAN,
                nh: f64::NAN,
                bands: None,
            })
        };
        (0..batch.num_rows()).map(row).collect()
    }

    /// `flux` gives a band's value and error, if it is detected.
    fn source(
        &self,
        flux: impl Fn(usize) -> Option<(f64, f64)>,
        redshift: f64,
        nh_gal: Lookup,
    ) -> Result<TwoKev, Status> {
        let distance = |band: usize| {
            let [lo, hi] = self.bands[band].kev;
            ((lo * hi).sqrt() * (1.0 + redshift) / 2.0).ln().abs()
        };
        let detected = (0..self.bands.len()).filter_map(|band| Some((band, flux(band)?)));
        let (nearest, (value, error)) = detected
            .min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))
            .ok_or(NO_XRAYS)?;
        if redshift.is_nan() || redshift <= 0.0 {
            return Err(NO_REDSHIFT);
        } else if nh_gal.value.is_nan() {
            return Err(NO_NH_GAL);
        }
        let result = |continuum: Continuum, error, nh, bands: &Arc<str>, status| TwoKev {
            log_l2kev: continuum.flux_2kev.log10()
                + self.settings.cosmology.log_luminosity_area_cm2(redshift),
            status: if nh_gal.doubtful {
                DOUBTFUL_NH_GAL
            } else {
                status
            },
            flux_density: continuum.flux_2kev * (1.0 + redshift) / 2.0,
            error,
            nh,
            bands: Some(bands.clone()),
        };
        let pair = self.pairs.iter().find_map(|([soft, hard], name)| {
            Some(([*soft, *hard], flux(*soft)?, flux(*hard)?, name))
        });
        let Some((bands, soft, hard, name)) = pair else {
            let band = &self.bands[nearest];
            let continuum = two_kev::from_band((&band.probe, value), redshift, nh_gal.value);
            return Ok(result(
                continuum,
                std::f64::consts::LOG10_E * error / value,
                f64::NAN,
                &band.name,
                ONE_BAND,
            ));
        };
        let solver = two_kev::Pair::new(
            bands.map(|band| &self.bands[band].probe),
            redshift,
            nh_gal.value,
        );
        let best = solver.continuum(soft.0, hard.0).ok_or(TOO_HARD)?;
        Ok(result(
            best,
            solver.error_dex(best, soft, hard),
            best.nh,
            name,
            OK,
        ))
    }

    /// The columns that the results become.
    pub fn results() -> ResultColumns<TwoKev> {
        let mut columns = ResultColumns::<TwoKev>::default();
        columns
            .number(
                "log_l2kev",
                "log(erg/s)",
                "log10 nu L_nu at rest 2 keV, corrected for absorption",
                |row| row.log_l2kev,
            )
            .number(
                "log_l2kev_err",
                "dex",
                "its one-sigma error from the fluxes' errors",
                |row| row.error,
            )
            .number(
                "flux_2kev",
                "erg/s/cm2/keV",
                "flux density at the observed energy of rest 2 keV, corrected for absorption",
                |row| row.flux_density,
            )
            .number(
                "l2kev_nh",
                "cm-2",
                "the source's own column, from the ratio of two bands",
                |row| row.nh,
            )
            .text("l2kev_bands", "the bands used", |row| row.bands.as_deref())
            .text(
                "l2kev_status",
                "ok, or why log_l2kev is missing or doubtful",
                |row| Some(row.status.0),
            );
        columns
    }
}

/// Each instrument's pair: the paper's if the table has it, else the two most distant bands that
/// do not overlap. Bands of different instruments were observed at different times.
fn pairs(bands: &[FluxBand]) -> Vec<[usize; 2]> {
    let mut detectors: Vec<_> = PAIRS
        .iter()
        .map(|(instrument, kev)| (Some(Detector::Builtin(*instrument)), Some(*kev)))
        .collect();
    for band in bands {
        if !detectors
            .iter()
            .any(|(detector, _)| *detector == band.detector)
        {
            detectors.push((band.detector.clone(), None));
        }
    }
    let pair = |(detector, papers): (Option<Detector>, Option<[Kev; 2]>)| {
        let own = || (0..bands.len()).filter(|&index| bands[index].detector == detector);
        let apart = own()
            .flat_map(|soft| own().map(move |hard| [soft, hard]))
            .filter(|&[soft, hard]| bands[soft].kev[1] <= bands[hard].kev[0]);
        let merit = |pair: &[usize; 2]| {
            let [soft, hard] = pair.map(|index| bands[index].kev);
            if papers == Some([soft, hard]) {
                f64::INFINITY
            } else {
                hard[0] * hard[1] / (soft[0] * soft[1])
            }
        };
        apart.max_by(|a, b| merit(a).total_cmp(&merit(b)))
    };
    detectors.into_iter().filter_map(pair).collect()
}
