//! `simulate agn`: X-rays, and WISE or whole SEDs, of AGN whose columns and luminosities are known.

use obscuration::{
    Kind, Measurement, Model, Observable,
    mid_infrared::vega_magnitude,
    simulate::{Agn, Params, Simulator},
};
use pipeline::{
    Blame, Checker, Context, Mistake, Result, ResultColumns, Step, StepOptions, Summary, refuse,
    values::words,
};
use serde::{Deserialize, Serialize};

use crate::{
    common::simulation::{Catalogue, CatalogueOptions, Simulated},
    lbol::simulate::{BANDS, add_photometry, add_truth, check_bands},
};

/// The word that stands for the bands of `simulate quasars`.
const USUAL: &str = "usual";

/// Words that stand for an instrument's usual measurements.
const SETS: [(&str, &str); 7] = [
    ("xrt", "xrt_rate_2_10 xrt_hr1 xrt_hr2"),
    (
        "bat",
        "flux_14_195 bat_rate_14_20 bat_rate_20_24 bat_rate_24_35 bat_rate_35_50 bat_rate_50_75 bat_rate_75_100 bat_rate_100_150 bat_rate_150_195",
    ),
    ("rosat", "rosat_rate rosat_hr1 rosat_hr2"),
    ("chandra", "chandra_flux_2_7 chandra_hr_ms chandra_hr_hm"),
    (
        "xmm",
        "xmm_flux_0p2_0p5 xmm_flux_0p5_1 xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
    ),
    (
        "erosita",
        "erosita_rate_0p2_0p5 erosita_rate_0p5_1 erosita_rate_1_2 erosita_rate_2_5",
    ),
    ("wise", "wise_w1 wise_w2 wise_w3 wise_w4"),
];

/// Simulate AGN as X-ray surveys and WISE see them, with their true column densities
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The lowest redshift
    #[arg(long, value_name = "Z", default_value_t = Params::default().redshift[0])]
    min_redshift: f64,
    /// The highest redshift
    #[arg(long, value_name = "Z", default_value_t = Params::default().redshift[1])]
    max_redshift: f64,
    /// What to measure: xrt, bat, rosat, chandra, xmm, erosita, wise, or single columns such as flux_2_10
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "xrt,bat,wise"
    )]
    #[serde(deserialize_with = "words")]
    measurements: Vec<String>,
    /// Also give each AGN a host, dust, a mass and photometry in these bands, in place of the measurement `wise` [`usual`, or no list: GALEX, SDSS, UKIDSS, VISTA and WISE]
    #[arg(long, value_name = "LIST", value_delimiter = ',', num_args = 0..=1, default_missing_value = USUAL)]
    #[serde(deserialize_with = "words")]
    bands: Vec<String>,
    /// The fewest counts that a focusing instrument collects from a source
    #[arg(long, value_name = "N", default_value_t = Params::default().counts[0])]
    min_counts: f64,
    /// The most counts
    #[arg(long, value_name = "N", default_value_t = Params::default().counts[1])]
    max_counts: f64,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: CatalogueOptions,
}

pipeline::default_from_flags!(Options);

struct SimulateAgn {
    catalogue: Catalogue,
    observables: Vec<Observable>,
    simulator: Simulator,
    /// With photometry, its bands and the simulator of both sides.
    whole: Option<(Vec<sed::Band>, joint::Simulator)>,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let mut observables = Vec::new();
        for word in &self.measurements {
            let set = SETS
                .iter()
                .find(|set| set.0.eq_ignore_ascii_case(word.trim()));
            for name in set.map_or(word.as_str(), |set| set.1).split_whitespace() {
                let Some(observable) = Observable::from_name(name.trim_end_matches("_vega")) else {
                    let hint = spelling::suggest(name, SETS.map(|set| set.0));
                    refuse!(
                        "measurements",
                        "`{name}` is no instrument or measurement; {hint}"
                    );
                };
                if !observables.contains(&observable) {
                    observables.push(observable);
                }
            }
        }
        let bands = match &self.bands[..] {
            [word] if word == USUAL => {
                check_bands(&BANDS.split(',').map(str::to_owned).collect::<Vec<_>>())?
            }
            names => check_bands(names)?,
        };
        observables.retain(|it| bands.is_empty() || !matches!(it.kind, Kind::Wise(_)));
        let catalogue = self.catalogue.check(checker)?;
        let params = Params {
            seed: catalogue.seed,
            redshift: [self.min_redshift, self.max_redshift],
            counts: [self.min_counts, self.max_counts],
            ..Params::default()
        };
        let simulator = Simulator::new(Model::builtin_posterior(), &observables, &params);
        let simulator = simulator.map_err(|cause| match cause {
            obscuration::Error::BadSetting { name, .. } => Mistake::new(name, cause),
            _ => Mistake::new("measurements", cause),
        })?;
        let whole =
            (!bands.is_empty()).then(|| joint::Simulator::new(&bands, &observables, &params));
        let whole = whole
            .transpose()
            .in_option("measurements")?
            .map(|simulator| (bands, simulator));
        Ok(Box::new(SimulateAgn {
            whole,
            catalogue,
            observables,
            simulator,
        }))
    }
}

impl Step for SimulateAgn {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let Some((bands, whole)) = &self.whole else {
            let columns = columns(&self.observables, |agn| agn);
            return self.catalogue.write(context, summary, &columns, |number| {
                self.simulator.agn(number)
            });
        };
        let mut columns = columns(&self.observables, |agn: &joint::Agn| &agn.xrays);
        add_photometry(&mut columns, bands, |row| &row.source.photometry);
        columns.number(
            "log_mbh",
            "log(solMass)",
            "log10 of the black-hole mass",
            |row| row.source.photometry.log_mbh,
        );
        add_truth(&mut columns, true, |row| &row.source.photometry);
        self.catalogue
            .write(context, summary, &columns, |number| whole.agn(number))
    }
}

fn columns<T: Sync + 'static>(
    observables: &[Observable],
    of: fn(&T) -> &Agn,
) -> ResultColumns<Simulated<T>> {
    let mut columns = ResultColumns::<Simulated<T>>::default();
    columns
        .integer("id", "number of the simulated AGN", |row| Some(row.id))
        .number("ra", "deg", "right ascension", move |row| {
            of(&row.source).ra
        })
        .number("dec", "deg", "declination", move |row| of(&row.source).dec)
        .number("redshift", "", "redshift", move |row| {
            of(&row.source).redshift
        })
        .number(
            "nh_gal",
            "cm-2",
            "simulated Galactic column density",
            move |row| of(&row.source).nh_gal,
        );
    for (index, Observable { name, kind }) in observables.iter().enumerate() {
        let (suffix, unit, wise) = match *kind {
            Kind::Flux { .. } => ("", "erg/s/cm2", None),
            Kind::Rate { .. } => ("", "count/s", None),
            Kind::Wise(band) => ("_vega", "mag", Some(band)),
            _ => ("", "", None),
        };
        let listed = move |row: &Simulated<T>| {
            let Measurement { value, error, .. } = of(&row.source).measurements[index];
            wise.map_or((value, error), |band| {
                (
                    vega_magnitude(band, value),
                    2.5 * std::f64::consts::LOG10_E * error / value,
                )
            })
        };
        columns
            .number(
                &format!("{name}{suffix}"),
                unit,
                "simulated measurement",
                move |row| listed(row).0,
            )
            .number(
                &format!("{name}_err"),
                unit,
                "its one-sigma error",
                move |row| listed(row).1,
            );
    }
    columns
        .number(
            "true_log_lx",
            "log(erg/s)",
            "log10 of the simulated 2-10 keV luminosity before absorption",
            move |row| of(&row.source).log_lx,
        )
        .number(
            "true_log_nh",
            "log(cm-2)",
            "log10 of the simulated column density",
            move |row| of(&row.source).log_nh,
        );
    columns
}
