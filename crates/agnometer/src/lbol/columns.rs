//! Luminosities as columns of a table.

use bolometric::{AgnType, Estimate, Interval, MONOCHROMATIC_AA, Method, Parts};
use pipeline::ResultColumns;

use super::read::QuasarColumns;

const LOG_POWER: &str = "log(erg/s)";

/// What `lbol` finds for one row.
#[derive(Clone)]
pub(super) struct Luminosity {
    /// The chosen method's estimate.
    pub(super) estimate: Estimate,
    /// What `decompose` finds beside it.
    pub(super) parts: Option<Box<Parts>>,
    /// log L_bol by each of the methods compared.
    pub(super) compared: Vec<f64>,
}

/// A row that holds a luminosity.
pub(crate) trait Luminous: Sync + 'static {
    fn estimate(&self) -> &Estimate;
    fn parts(&self) -> Option<&Parts>;
}

impl Luminous for Luminosity {
    fn estimate(&self) -> &Estimate {
        &self.estimate
    }

    fn parts(&self) -> Option<&Parts> {
        self.parts.as_deref()
    }
}

/// Adds L_bol and all else that a method finds of the light.
pub(crate) fn add_luminosities<T: Luminous>(columns: &mut ResultColumns<T>, method: Method) {
    let is_decomposed = method == Method::Decompose;
    columns
        .number(
            "log_lbol",
            LOG_POWER,
            match is_decomposed {
                true => "log10 of the nucleus's bolometric luminosity, before its dust",
                false => "log10 of the bolometric luminosity, host subtracted",
            },
            |row| row.estimate().log_lbol,
        )
        .interval("log_lbol", LOG_POWER, 68, |row| {
            [row.estimate().log_lbol_lo, row.estimate().log_lbol_hi]
        });
    for (index, wavelength) in MONOCHROMATIC_AA.into_iter().enumerate() {
        let description = format!("log10 of nu L_nu at rest {wavelength} A, host included");
        let name = format!("log_l{wavelength}");
        columns.number(&name, LOG_POWER, &description, move |row| {
            row.estimate().log_monochromatic[index]
        });
        if is_decomposed {
            columns.interval(&name, LOG_POWER, 68, move |row| {
                row.parts().map_or([f64::NAN; 2], |it| {
                    [
                        it.log_monochromatic[index].lo,
                        it.log_monochromatic[index].hi,
                    ]
                })
            });
        }
    }
    if is_decomposed {
        add_parts(columns);
    }
    columns
        .number(
            "lbol_observed_fraction",
            "",
            "share of L_bol that lies among the bands used",
            |row| row.estimate().observed_fraction,
        )
        .integer("lbol_bands_used", "number of detected bands used", |row| {
            Some(row.estimate().bands_used.into())
        });
}

/// Adds the Eddington ratio, and before it the mass if that is `derived`.
pub(crate) fn add_masses<T: Luminous>(columns: &mut ResultColumns<T>, derived: bool) {
    if derived {
        let mass = |row: &T| {
            row.estimate().mass.map_or(Interval::MISSING, |it| {
                Interval::around(it.log_mbh, it.error)
            })
        };
        add_interval(
            columns,
            ["log_mbh", "log(solMass)", "log10 of the black hole's mass"],
            mass,
        );
        columns.text(
            "mbh_route",
            "given, or the width from which the mass follows",
            |row| Some(row.estimate().mass?.route.name()),
        );
    }
    let ratio = |row: &T| {
        Interval::around(
            row.estimate().log_edd_ratio,
            row.estimate().log_edd_ratio_error,
        )
    };
    add_interval(
        columns,
        [
            "log_edd_ratio",
            "dex",
            "log10 of L_bol over the Eddington luminosity",
        ],
        ratio,
    );
    columns.number(
        "log_edd_ratio_err",
        "dex",
        "one-sigma error of the log10 Eddington ratio",
        |row| row.estimate().log_edd_ratio_error,
    );
}

/// Adds a number, given its name, unit and description, with its 68 % interval.
pub(crate) fn add_interval<T: Sync>(
    columns: &mut ResultColumns<T>,
    [name, unit, description]: [&str; 3],
    get: impl Fn(&T) -> Interval + Copy + Send + Sync + 'static,
) {
    columns
        .number(name, unit, description, move |row| get(row).value)
        .interval(name, unit, 68, move |row| [get(row).lo, get(row).hi]);
}

pub(crate) fn add_status<T: Luminous>(columns: &mut ResultColumns<T>) {
    columns.status("lbol", "the luminosity", |row| row.estimate().flags);
}

pub(super) fn columns(
    method: Method,
    compared: &[Method],
    read: &QuasarColumns,
    with_map: bool,
) -> ResultColumns<Luminosity> {
    let mut columns = ResultColumns::<Luminosity>::default();
    add_luminosities(&mut columns, method);
    if read.has_mass() {
        add_masses(&mut columns, read.has_lines());
    }
    if with_map {
        columns
            .number(
                "som_scale_factor",
                "",
                "factor by which the SED was scaled to reach its cell",
                |row| {
                    row.estimate
                        .som_cell
                        .map_or(f64::NAN, |cell| cell.scale_factor)
                },
            )
            .integer(
                "som_cell_x",
                "column of the map's best cell, from 0",
                |row| row.estimate.som_cell.map(|cell| cell.x as i64),
            )
            .integer("som_cell_y", "row of the map's best cell, from 0", |row| {
                row.estimate.som_cell.map(|cell| cell.y as i64)
            });
    }
    for (index, method) in compared.iter().enumerate() {
        let description = format!("log10 L_bol by the {method} method");
        columns.number(
            &format!("log_lbol_{method}"),
            LOG_POWER,
            &description,
            move |row| row.compared[index],
        );
    }
    add_status(&mut columns);
    columns
}

fn add_parts<T: Luminous>(columns: &mut ResultColumns<T>) {
    let mut add = |name, unit, description, get: fn(&Parts) -> Interval| {
        add_interval(columns, [name, unit, description], move |row: &T| {
            row.parts().map_or(Interval::MISSING, get)
        });
    };
    add("agn_ebv", "mag", "E(B-V) of the nucleus's own dust", |it| {
        it.ebv
    });
    add(
        "agn_fraction",
        "",
        "the nucleus's share of the light at 5100 A, before dust",
        |it| it.fraction,
    );
    add(
        "log_l5100_agn",
        LOG_POWER,
        "log10 of the nucleus's nu L_nu at 5100 A, before dust",
        |it| it.log_l5100,
    );
    add(
        "log_l6um_agn",
        LOG_POWER,
        "log10 of the nucleus's nu L_nu at 6 um, before dust",
        |it| it.log_l6um,
    );
    add(
        "log_mstar",
        "log(solMass)",
        "log10 of the host's stellar mass",
        |it| it.log_mstar,
    );
    columns
        .number(
            "p_agn",
            "",
            "probability that the photometry needs a nucleus",
            |row| row.parts().map_or(f64::NAN, |parts| parts.p_agn),
        )
        .text("agn_type", "unobscured, reddened or obscured", |row| {
            row.parts()?.agn_type().map(AgnType::name)
        });
}
