//! `simulate quasars`: uncorrected photometry of quasars whose luminosities are known.

use bolometric::{Model, SimulatedQuasar, Simulator, SimulatorParams};
use pipeline::{
    Checker, Context, Mistake, Result, ResultColumns, Step, StepOptions, Summary, refuse,
    values::words,
};
use sed::{Band, FluxUnit};
use serde::{Deserialize, Serialize};

use crate::common::simulation::{Catalogue, CatalogueOptions, Simulated};

/// The bands of Chen et al. 2025.
pub(crate) const BANDS: &str = "galex_fuv,galex_nuv,sdss_u,sdss_g,sdss_r,sdss_i,sdss_z,ukidss_y,ukidss_j,ukidss_h,ukidss_k,\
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
    /// Put each nucleus in a host galaxy, behind anything from no dust to a type 2's
    #[arg(long)]
    hosts: bool,
    /// The bands to observe [default: GALEX, SDSS, UKIDSS, VISTA and WISE]
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = BANDS, hide_default_value = true)]
    #[serde(deserialize_with = "words")]
    bands: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: CatalogueOptions,
}

pipeline::default_from_flags!(Options);

struct Quasars {
    catalogue: Catalogue,
    bands: Vec<Band>,
    redshift: [f64; 2],
    hosts: bool,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        for (key, value, least) in [
            ("min_redshift", self.min_redshift, 0.01),
            ("max_redshift", self.max_redshift, self.min_redshift),
        ] {
            if !(least..=sed::MAX_REDSHIFT).contains(&value) {
                refuse!(key, "{value} is not from {least} to {}", sed::MAX_REDSHIFT);
            }
        }
        let bands = check_bands(&self.bands)?;
        Ok(Box::new(Quasars {
            catalogue: self.catalogue.check(checker)?,
            bands,
            redshift: [self.min_redshift, self.max_redshift],
            hosts: self.hosts,
        }))
    }
}

/// The bands of these names, each once.
pub(crate) fn check_bands(names: &[String]) -> Result<Vec<Band>, Mistake> {
    let mut bands = Vec::<Band>::new();
    for name in names {
        let Some(band) = Band::named(name) else {
            let hint = spelling::suggest(name, Band::names());
            refuse!("bands", "there is no band `{name}`; {hint}");
        };
        if bands.iter().all(|other| other.name() != band.name()) {
            bands.push(band);
        }
    }
    Ok(bands)
}

impl Step for Quasars {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let params = SimulatorParams {
            seed: self.catalogue.seed,
            redshift: self.redshift,
            hosts: self.hosts,
            ..SimulatorParams::default()
        };
        let simulator = Simulator::new(Model::builtin(), &self.bands, &params);
        self.catalogue.write(
            context,
            summary,
            &columns(&self.bands, self.hosts),
            |number| simulator.quasar(number),
        )
    }
}

fn columns(bands: &[Band], hosts: bool) -> ResultColumns<Simulated<SimulatedQuasar>> {
    let mut columns = ResultColumns::<Simulated<SimulatedQuasar>>::default();
    columns
        .integer("id", "number of the simulated quasar", |row| Some(row.id))
        .number("ra", "deg", "right ascension", |row| row.source.ra)
        .number("dec", "deg", "declination", |row| row.source.dec)
        .number("redshift", "", "redshift", |row| row.source.redshift);
    add_photometry(&mut columns, bands, |row| &row.source);
    columns
        .number(
            "log_l2kev",
            "log(erg/s)",
            "log10 of nu L_nu at rest 2 keV",
            |row| row.source.log_l2kev,
        )
        .number(
            "log_mbh",
            "log(solMass)",
            "log10 of the black-hole mass",
            |row| row.source.log_mbh,
        )
        .number(
            "mgii_ew",
            "Angstrom",
            "rest equivalent width of Mg II",
            |row| row.source.mgii_ew,
        );
    add_truth(&mut columns, hosts, |row| &row.source);
    columns
}

/// Adds the reddening, and each band in its survey's own magnitudes, or AB where that has none.
pub(crate) fn add_photometry<T: Sync + 'static>(
    columns: &mut ResultColumns<T>,
    bands: &[Band],
    of: fn(&T) -> &SimulatedQuasar,
) {
    columns.number("ebv", "mag", "Galactic E(B-V), SFD scale", move |row| {
        of(row).ebv
    });
    for (index, band) in bands.iter().enumerate() {
        let own = band
            .calibration(FluxUnit::Magnitude)
            .map(|own| ("mag", own));
        let (suffix, scale) = own
            .or_else(|_| band.calibration(FluxUnit::Ab).map(|ab| ("ab", ab)))
            .expect("every band has AB magnitudes");
        let listed = move |row: &T| scale.catalogue_value(&of(row).photometry[index]);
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
}

/// Adds what was simulated.
pub(crate) fn add_truth<T: Sync + 'static>(
    columns: &mut ResultColumns<T>,
    hosts: bool,
    of: fn(&T) -> &SimulatedQuasar,
) {
    columns.number(
        "true_log_lbol",
        "log(erg/s)",
        "log10 of the simulated luminosity, 4 um to 10 keV",
        move |row| of(row).true_log_lbol,
    );
    if hosts {
        columns
            .number(
                "true_agn_ebv",
                "mag",
                "E(B-V) of the nucleus's own dust",
                move |row| of(row).true_ebv,
            )
            .number(
                "true_agn_fraction",
                "",
                "the nucleus's share at 5100 A, before dust",
                move |row| of(row).true_fraction,
            )
            .number(
                "true_log_mstar",
                "log(solMass)",
                "log10 of the simulated stellar mass",
                move |row| of(row).true_log_mstar,
            );
    }
}
