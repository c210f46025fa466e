//! Luminosities as columns of a table.

use bolometric::{AgnType, Estimate, Interval, MONOCHROMATIC_AA, Method, Parts};
use pipeline::ResultColumns;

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

pub(super) fn columns(
    method: Method,
    compared: &[Method],
    with_mass: bool,
    with_map: bool,
) -> ResultColumns<Luminosity> {
    let is_decomposed = method == Method::Decompose;
    let mut columns = ResultColumns::<Luminosity>::default();
    columns
        .number(
            "log_lbol",
            LOG_POWER,
            match is_decomposed {
                true => "log10 of the nucleus's bolometric luminosity, before its dust",
                false => "log10 of the bolometric luminosity, host subtracted",
            },
            |row| row.estimate.log_lbol,
        )
        .interval("log_lbol", LOG_POWER, 68, |row| {
            [row.estimate.log_lbol_lo, row.estimate.log_lbol_hi]
        });
    for (index, wavelength) in MONOCHROMATIC_AA.into_iter().enumerate() {
        let description = format!("log10 of nu L_nu at rest {wavelength} A, host included");
        let name = format!("log_l{wavelength}");
        columns.number(&name, LOG_POWER, &description, move |row| {
            row.estimate.log_monochromatic[index]
        });
        if is_decomposed {
            columns.interval(
                &name,
                LOG_POWER,
                68,
                ends(move |parts| parts.log_monochromatic[index]),
            );
        }
    }
    if is_decomposed {
        add_parts(&mut columns);
    }
    columns
        .number(
            "lbol_observed_fraction",
            "",
            "share of L_bol that lies among the bands used",
            |row| row.estimate.observed_fraction,
        )
        .integer("lbol_bands_used", "number of detected bands used", |row| {
            Some(row.estimate.bands_used.into())
        });
    if with_mass {
        columns
            .number(
                "log_edd_ratio",
                "dex",
                "log10 of L_bol over the Eddington luminosity",
                |row| row.estimate.log_edd_ratio,
            )
            .number(
                "log_edd_ratio_err",
                "dex",
                "one-sigma error of the log10 Eddington ratio",
                |row| row.estimate.log_edd_ratio_error,
            );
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
    columns.status("lbol", "the luminosity", |row| row.estimate.flags);
    columns
}

fn ends(get: impl Fn(&Parts) -> Interval + Clone) -> impl Fn(&Luminosity) -> [f64; 2] + Clone {
    move |row| {
        let interval = row.parts.as_deref().map(&get);
        interval.map_or([f64::NAN; 2], |it| [it.lo, it.hi])
    }
}

fn add_parts(columns: &mut ResultColumns<Luminosity>) {
    let mut add = |name, unit, description, get: fn(&Parts) -> Interval| {
        let value = move |row: &Luminosity| row.parts.as_ref().map_or(f64::NAN, |it| get(it).value);
        columns
            .number(name, unit, description, value)
            .interval(name, unit, 68, ends(get));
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
            |row| row.parts.as_ref().map_or(f64::NAN, |parts| parts.p_agn),
        )
        .text("agn_type", "unobscured, reddened or obscured", |row| {
            row.parts.as_ref()?.agn_type().map(AgnType::name)
        });
}
