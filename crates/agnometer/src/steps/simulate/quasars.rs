//! `simulate quasars`: uncorrected photometry of quasars whose luminosities are known.

use bolometric::{Model, SimulatedQuasar, Simulator, SimulatorParams};
use sed::{Band, FluxUnit};
use serde::{Deserialize, Serialize};
use survey::ResultColumns;

use super::{Catalogue, CatalogueOptions};
use crate::{
    Mistake, Result, Summary,
    check::Checker,
    context::Context,
    request::{Step, StepOptions},
    values::words,
};

/// The bands of Chen et al. 2025.
pub(super) const BANDS: &str = "galex_fuv,galex_nuv,sdss_u,sdss_g,sdss_r,sdss_i,sdss_z,ukidss_y,ukidss_j,ukidss_h,ukidss_k,\
                     vista_y,vista_j,vista_h,vista_ks,wise_w1,wise_w2,wise_w3,wise_w4";

/// Simulate type 1 quasars as surveys see them, with their true luminosities
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The lowest redshift
    #[arg(long, value_name = "Z", default_value_t = SimulatorParams::default().redshift[0])]
    min_redshift: f64,
    /// The highest redshift
    #[arg(long, value_name = "Z", default_value_t = SimulatorParams::default().redshift[1])]
    max_redshift: f64,
    /// The bands to observe [default: GALEX, SDSS, UKIDSS, VISTA and WISE]
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = BANDS, hide_default_value = true)]
    #[serde(deserialize_with = "words")]
    bands: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: CatalogueOptions,
}

impl Default for Options {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

struct Quasars {
    catalogue: Catalogue,
    bands: Vec<Band>,
    redshift: [f64; 2],
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        for (key, value, least) in [
            ("min_redshift", self.min_redshift, 0.01),
            ("max_redshift", self.max_redshift, self.min_redshift),
        ] {
            if !(least..=sed::MAX_REDSHIFT).contains(&value) {
                return Err(Mistake::new(
                    key,
                    format!("{value} is not from {least} to {}", sed::MAX_REDSHIFT),
                ));
            }
        }
        let mut bands = Vec::<Band>::new();
        for name in &self.bands {
            let unknown = || {
                Mistake::new(
                    "bands",
                    format!(
                        "there is no band `{name}`; {}",
                        survey::suggest(name, Band::names())
                    ),
                )
            };
            let band = Band::named(name).ok_or_else(unknown)?;
            if bands.iter().all(|other| other.name() != band.name()) {
                bands.push(band);
            }
        }
        Ok(Box::new(Quasars {
            catalogue: self.catalogue.check(checker)?,
            bands,
            redshift: [self.min_redshift, self.max_redshift],
        }))
    }
}

impl Step for Quasars {
    fn run(&self, context: &Context) -> Result<Summary> {
        let params = SimulatorParams {
            seed: self.catalogue.seed,
            redshift: self.redshift,
            ..SimulatorParams::default()
        };
        let simulator = Simulator::new(Model::builtin(), &self.bands, &params);
        self.catalogue
            .write(context, &columns(&self.bands), |number| {
                (number, simulator.quasar(number))
            })
    }
}

/// Each band is in its survey's own magnitudes, or AB where that has none.
fn columns(bands: &[Band]) -> ResultColumns<(u64, SimulatedQuasar)> {
    let mut columns = ResultColumns::<(u64, SimulatedQuasar)>::default();
    columns
        .integer("id", "number of the simulated quasar", |row| {
            Some(row.0 as i64 + 1)
        })
        .number("ra", "deg", "right ascension", |row| row.1.ra)
        .number("dec", "deg", "declination", |row| row.1.dec)
        .number("redshift", "", "redshift", |row| row.1.redshift)
        .number("ebv", "mag", "Galactic E(B-V), SFD scale", |row| row.1.ebv);
    for (index, band) in bands.iter().enumerate() {
        let own = band
            .calibration(FluxUnit::Magnitude)
            .map(|own| ("mag", own));
        let (suffix, scale) = own
            .or_else(|_| band.calibration(FluxUnit::Ab).map(|ab| ("ab", ab)))
            .expect("every band has AB magnitudes");
        let listed =
            move |row: &(u64, SimulatedQuasar)| scale.catalogue_value(&row.1.photometry[index]);
        columns
            .number(
                &format!("{}_{suffix}", band.name()),
                "mag",
                "simulated magnitude, uncorrected",
                move |row| listed(row).0,
            )
            .number(
                &format!("{}_err", band.name()),
                "mag",
                "its one-sigma error",
                move |row| listed(row).1,
            );
    }
    columns
        .number(
            "log_l2kev",
            "log(erg/s)",
            "log10 of nu L_nu at rest 2 keV",
            |row| row.1.log_l2kev,
        )
        .number(
            "log_mbh",
            "log(solMass)",
            "log10 of the black-hole mass",
            |row| row.1.log_mbh,
        )
        .number(
            "mgii_ew",
            "Angstrom",
            "rest equivalent width of Mg II",
            |row| row.1.mgii_ew,
        )
        .number(
            "true_log_lbol",
            "log(erg/s)",
            "log10 of the simulated luminosity, 4 um to 10 keV",
            |row| row.1.true_log_lbol,
        );
    columns
}
