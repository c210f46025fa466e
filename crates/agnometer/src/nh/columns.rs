//! Column densities as columns of a table.

use obscuration::{
    Class, Estimate, Method, Status,
    formulas::{COMPTON_THICK_CURVATURE, HIGHEST_CURVATURE_LOG_NH},
};
use pipeline::ResultColumns;

pub(crate) const CLASS_RANGES: [&str; 4] =
    ["below 22", "from 22 to 23", "from 23 to 24", "24 or more"];
const LOG_COLUMN: &str = "log(cm-2)";
const LOG_LUMINOSITY: &str = "log(erg/s)";

/// What `nh` finds for one row.
#[derive(Debug, Clone)]
pub(super) struct Obscuration {
    /// The chosen method's estimate.
    pub(super) estimate: Estimate,
    /// The other methods', if they were asked for.
    pub(super) comparison: Option<Comparison>,
}

impl AsRef<Estimate> for Obscuration {
    fn as_ref(&self) -> &Estimate {
        &self.estimate
    }
}

/// Every method's answer for one row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Comparison {
    /// By each of [`Method::ALL`].
    pub(super) log_nh: [f64; Method::ALL.len()],
    pub(super) limits: [obscuration::Limit; Method::ALL.len()],
    pub(super) statuses: [Status; Method::ALL.len()],
    /// The spectral curvature of Koss et al. (2016).
    pub(super) spectral_curvature: f64,
}

impl Comparison {
    fn curvature_status(&self) -> Status {
        if self.spectral_curvature.is_nan() {
            Status::TooFewMeasurements
        } else if self.log_nh[Method::Posterior as usize] > HIGHEST_CURVATURE_LOG_NH {
            Status::OutsideValidRange
        } else {
            Status::Ok
        }
    }
}

/// Adds the column density and the X-ray luminosities.
pub(crate) fn add_estimate<T: AsRef<Estimate> + Sync + 'static>(columns: &mut ResultColumns<T>) {
    columns
        .number(
            "log_nh",
            LOG_COLUMN,
            "log10 of the column density at the source",
            |row| row.as_ref().log_nh,
        )
        .interval("log_nh", LOG_COLUMN, 90, |row| {
            [row.as_ref().log_nh_lo, row.as_ref().log_nh_hi]
        })
        .integer(
            "log_nh_censored",
            "-1 if the data give only an upper limit, 1 if only a lower limit, else 0",
            |row| {
                row.as_ref()
                    .flags
                    .has_value()
                    .then_some(row.as_ref().limit as i64)
            },
        );
    for (class, range) in Class::ALL.into_iter().zip(CLASS_RANGES) {
        let description = format!("probability that log10 N_H is {range}");
        columns.number(
            &format!("p_{}", class.name()),
            "",
            &description,
            move |row| row.as_ref().class_probabilities[class as usize],
        );
    }
    columns
        .text("nh_class", "the class in which log_nh lies", |row| {
            row.as_ref().class().map(Class::name)
        })
        .number(
            "compton_thick_bayes_factor",
            "",
            "factor by which the data raise the odds of Compton-thick",
            |row| row.as_ref().compton_thick_bayes_factor,
        )
        .number(
            "log_lx",
            LOG_LUMINOSITY,
            "log10 of the rest-frame 2-10 keV luminosity before absorption",
            |row| row.as_ref().luminosity.log_lx,
        )
        .interval("log_lx", LOG_LUMINOSITY, 68, |row| {
            [
                row.as_ref().luminosity.log_lx_lo,
                row.as_ref().luminosity.log_lx_hi,
            ]
        })
        .number(
            "log_lx_observed",
            LOG_LUMINOSITY,
            "log10 of the rest-frame 2-10 keV luminosity after absorption at the source",
            |row| row.as_ref().luminosity.log_lx_observed,
        );
}

pub(crate) fn add_status<T: AsRef<Estimate> + Sync + 'static>(columns: &mut ResultColumns<T>) {
    columns.status("nh", "the column density", |row| row.as_ref().flags);
}

/// The columns of `nh`.
pub(super) fn columns(compare: bool) -> ResultColumns<Obscuration> {
    let mut columns = ResultColumns::<Obscuration>::default();
    add_estimate(&mut columns);
    if compare {
        for method in Method::ALL {
            let (name, index) = (method.name(), method as usize);
            columns
                .number(
                    &format!("log_nh_{name}"),
                    LOG_COLUMN,
                    &format!("log10 N_H by the {name} method"),
                    move |row| row.comparison.map_or(f64::NAN, |all| all.log_nh[index]),
                )
                .text(
                    &format!("nh_status_{name}"),
                    &format!("the status of log_nh_{name}"),
                    move |row| Some(row.comparison?.statuses[index].name()),
                );
        }
        let curvature = |row: &Obscuration| {
            row.comparison
                .map_or(f64::NAN, |all| all.spectral_curvature)
        };
        columns
            .number(
                "spectral_curvature",
                "",
                "curvature of the BAT spectrum (Koss et al. 2016)",
                curvature,
            )
            .flag(
                "curvature_compton_thick",
                "whether the curvature is above 0.40",
                move |row| {
                    Some(curvature(row))
                        .filter(|value| !value.is_nan())
                        .map(|value| value > COMPTON_THICK_CURVATURE)
                },
            )
            .text(
                "curvature_status",
                "the status of spectral_curvature",
                |row| Some(row.comparison?.curvature_status().name()),
            );
    }
    add_status(&mut columns);
    columns
}
