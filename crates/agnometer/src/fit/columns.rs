//! Fits as columns.

use pipeline::ResultColumns;
use quantities::Cosmology;
use xray_fit::{Estimate, Fit, Flux, Fluxes, Point};

use super::{outcome::Outcome, predict::Prediction};

const FLUX: &str = "erg/s/cm2";
const LOG_COLUMN: &str = "log(cm-2)";

/// log N_H, its interval, and -1, 0 or 1 for an upper limit, a measurement or a lower limit.
/// A limit is the one end that the data set.
pub(super) fn log_column(nh: &Estimate) -> ([f64; 3], i64) {
    let [value, lo, hi] = [nh.value, nh.interval[0], nh.interval[1]]
        .map(|nh| if nh > 0.0 { nh.log10() } else { f64::NAN });
    match nh.at_bound {
        [true, _] => ([hi, f64::NAN, hi], -1),
        [_, true] => ([lo, lo, f64::NAN], 1),
        _ => ([value, lo, hi], 0),
    }
}

fn of_fit(get: impl Fn(&Fit) -> f64) -> impl Fn(&Outcome) -> f64 {
    move |row| row.fit.as_ref().map_or(f64::NAN, &get)
}

/// `parameters` names the model's, each with whether it is fitted.
pub(super) fn results(
    parameters: &[(String, bool)],
    predictions: &[Prediction],
    cosmology: Cosmology,
) -> ResultColumns<Outcome> {
    let mut columns = ResultColumns::<Outcome>::default();
    columns
        .number(
            "log_nh",
            LOG_COLUMN,
            "log10 of the source's own column, or its 90% limit",
            |row| row.log_nh().0[0],
        )
        .interval("log_nh", LOG_COLUMN, 90, |row| {
            [1, 2].map(|end| row.log_nh().0[end])
        })
        .integer(
            "log_nh_censored",
            "-1 if log_nh is an upper limit, 1 if a lower limit, else 0",
            |row| Some(log_column(row.nh()?).1),
        )
        .flag(
            "nh_reliable",
            "the fit is sound and the 90% errors are smaller than the column",
            |row| Some(row.nh().is_some() && row.fit.as_ref().is_some_and(Fit::is_reliable)),
        )
        .status("fit", "the fit", |row| row.flags)
        .text("spectral_model", "the model that was fitted", |row| {
            Some(row.fit.as_ref()?.model.name())
        });
    for (name, fitted) in parameters {
        add_parameter(&mut columns, name, *fitted);
    }
    if parameters
        .iter()
        .any(|(name, _)| name == "line_norm" || name == "torus_nh")
    {
        columns.number(
            "line_ew_kev",
            "keV",
            "the iron line's rest-frame equivalent width",
            of_fit(|fit| fit.fluxes.line_width_kev),
        );
    }

    let fluxes: [(_, _, Getter); 4] = [
        (
            "flux_0p5_2",
            "observed 0.5-2 keV flux of the model",
            |all| all.soft,
        ),
        ("flux_2_10", "observed 2-10 keV flux of the model", |all| {
            all.hard
        }),
        (
            "flux_14_195",
            "observed 14-195 keV flux, if a spectrum reaches above 20 keV",
            |all| all.very_hard,
        ),
        (
            "flux_2_10_intrinsic",
            "2-10 keV flux of the power law without absorption",
            |all| all.intrinsic,
        ),
    ];
    for (name, description, get) in fluxes {
        add_with_interval(&mut columns, [name, FLUX, description], move |row| {
            flux(row, get)
        });
    }
    let luminosities: [(_, _, Getter); 2] = [
        (
            "log_l2_10",
            "log10 rest 2-10 keV luminosity, corrected for Galactic absorption only",
            |all| all.rest_frame,
        ),
        (
            "log_l2_10_intrinsic",
            "log10 rest 2-10 keV luminosity of the power law",
            |all| all.rest_frame_intrinsic,
        ),
    ];
    for (name, description, get) in luminosities {
        add_with_interval(
            &mut columns,
            [name, "log(erg/s)", description],
            move |row| {
                if row.redshift > 0.0 {
                    let log_area = cosmology.log_luminosity_area_cm2(row.redshift);
                    flux(row, get).map(|flux| flux.log10() + log_area)
                } else {
                    [f64::NAN; 3]
                }
            },
        );
    }
    for (index, wanted) in predictions.iter().enumerate() {
        add_with_interval(
            &mut columns,
            [&wanted.name, wanted.unit, &wanted.description],
            move |row| flux(row, |all| all.predicted[index]),
        );
    }
    columns
        .number(
            "statistic",
            "",
            "the fit statistic, summed over the spectra",
            of_fit(|fit| fit.statistic),
        )
        .text("statistic_name", "the statistic of each spectrum", |row| {
            row.fit.as_ref().map(|_| row.statistics.as_str())
        })
        .integer("dof", "fitted bins less fitted parameters", |row| {
            Some(row.fit.as_ref()?.degrees_of_freedom as i64)
        })
        .number(
            "goodness",
            "",
            "the chance of a worse fit if the model is right",
            of_fit(|fit| fit.goodness),
        )
        .number(
            "net_counts",
            "count",
            "the first spectrum's fitted counts less the background",
            of_fit(|fit| fit.net_counts),
        )
        .number("fit_redshift", "", "the redshift used", |row| row.redshift)
        .number("fit_nh_gal", "cm-2", "the Galactic column used", |row| {
            row.nh_gal
        })
        .text("fit_message", "every doubt or fault, in words", |row| {
            Some(row.message.as_str()).filter(|text| !text.is_empty())
        });
    columns
}

type Getter = fn(&Fluxes) -> Flux;

/// One of a row's fluxes, and the two ends of its interval.
fn flux(row: &Outcome, get: impl Fn(&Fluxes) -> Flux) -> [f64; 3] {
    let Flux { value, interval } = row
        .fit
        .as_ref()
        .map_or(Flux::UNKNOWN, |fit| get(&fit.fluxes));
    [value, interval[0], interval[1]]
}

fn add_with_interval(
    columns: &mut ResultColumns<Outcome>,
    [name, unit, description]: [&str; 3],
    get: impl Fn(&Outcome) -> [f64; 3] + Copy + Send + Sync + 'static,
) {
    let finite = move |row: &Outcome| get(row).map(|it| if it.is_finite() { it } else { f64::NAN });
    columns
        .number(name, unit, description, move |row| finite(row)[0])
        .interval(name, unit, 90, move |row| {
            [1, 2].map(|end| finite(row)[end])
        });
}

fn add_parameter(columns: &mut ResultColumns<Outcome>, name: &str, fitted: bool) {
    let (unit, description) = match name {
        "nh" => ("cm-2", "best-fit column, which may be zero"),
        "photon_index" => ("", "photon index of the power law"),
        "norm" => (
            "photon/s/cm2/keV",
            "the power law at rest 1 keV, as in zpowerlw",
        ),
        "cutoff_kev" => ("keV", "rest-frame cut-off of the power law, if any"),
        "scattered_fraction" => ("", "share of the power law that goes round the column"),
        "line_norm" => ("photon/s/cm2", "the line's norm, as in zgauss"),
        "line_energy_kev" => ("keV", "the line's rest energy"),
        "line_sigma_kev" => ("keV", "the line's rest-frame standard deviation"),
        "table_scale" => (
            "",
            "norm of the reprocessed light over that of the power law",
        ),
        "torus_nh" => ("cm-2", "the torus's column from centre to surface"),
        "covering_factor" => ("", "share of the source's sky that the torus covers"),
        "cos_inclination" => ("", "cosine of the angle to the torus's axis"),
        "hot_gas_norm" => (
            "photon/s/cm2/keV",
            "the hot gas at its peak, as the norm of a power law of index 1.8",
        ),
        "hot_gas_peak_kev" => ("keV", "rest energy of the hot gas's peak"),
        _ if name.starts_with("constant") => {
            ("", "this spectrum's brightness over the first one's")
        }
        _ => ("", "a parameter of the table model, in the table's unit"),
    };
    let own = name.to_owned();
    let numbers = move |row: &Outcome| {
        let found = row.fit.as_ref().and_then(|fit| fit.parameter(&own));
        let numbers = found.map_or([f64::NAN; 3], |it| {
            [it.interval[0], it.interval[1], it.value]
        });
        numbers.map(|number| if number.is_finite() { number } else { f64::NAN })
    };
    let best = numbers.clone();
    columns.number(name, unit, description, move |row| best(row)[2]);
    if fitted && name != "nh" {
        columns.interval(name, unit, 90, move |row| {
            [0, 1].map(|end| numbers(row)[end])
        });
    }
}

/// One bin of one spectrum.
pub(super) struct Residual {
    /// The source's row and the spectrum's number, both from 1.
    row: i64,
    spectrum: i64,
    point: Point,
}

pub(super) fn residuals_of(row: i64, outcome: &Outcome) -> impl Iterator<Item = Residual> {
    let curves = outcome
        .fit
        .iter()
        .flat_map(|fit| &fit.curves)
        .zip(&outcome.spectra);
    curves.flat_map(move |(curve, &index)| {
        curve.points.iter().map(move |&point| Residual {
            row,
            spectrum: index as i64 + 1,
            point,
        })
    })
}

pub(super) fn residuals() -> ResultColumns<Residual> {
    const RATE: &str = "count/s/keV";
    let mut columns = ResultColumns::<Residual>::default();
    columns
        .integer("row", "the source's row in the results, from 1", |bin| {
            Some(bin.row)
        })
        .integer("spectrum", "which of the source's spectra, from 1", |bin| {
            Some(bin.spectrum)
        })
        .number("energy_lo", "keV", "the bin's lower edge", |bin| {
            bin.point.energy_kev[0]
        })
        .number("energy_hi", "keV", "the bin's upper edge", |bin| {
            bin.point.energy_kev[1]
        })
        .number("rate", RATE, "observed rate less the background", |bin| {
            bin.point.rate
        })
        .number("rate_err", RATE, "its one-sigma error", |bin| {
            bin.point.error
        })
        .number("model", RATE, "the model's rate", |bin| bin.point.model)
        .number("residual", "", "data minus model, in sigmas", |bin| {
            bin.point.residual
        });
    columns
}
