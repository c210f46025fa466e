//! Luminosities as columns of a table.

use bolometric::{Estimate, MONOCHROMATIC_AA, Method};
use pipeline::ResultColumns;

/// What `lbol` finds for one row.
#[derive(Clone)]
pub(super) struct Luminosity {
    /// The chosen method's estimate.
    pub(super) estimate: Estimate,
    /// log L_bol by each of the methods compared.
    pub(super) compared: Vec<f64>,
}

pub(super) fn columns(
    compared: &[Method],
    with_mass: bool,
    with_map: bool,
) -> ResultColumns<Luminosity> {
    const LOG_POWER: &str = "log(erg/s)";
    let mut columns = ResultColumns::<Luminosity>::default();
    columns
        .number(
            "log_lbol",
            LOG_POWER,
            "log10 of the bolometric luminosity, host subtracted",
            |row| row.estimate.log_lbol,
        )
        .interval("log_lbol", LOG_POWER, 68, |row| {
            [row.estimate.log_lbol_lo, row.estimate.log_lbol_hi]
        });
    for (index, wavelength) in MONOCHROMATIC_AA.into_iter().enumerate() {
        let description = format!("log10 of nu L_nu at rest {wavelength} A, host included");
        columns.number(
            &format!("log_l{wavelength}"),
            LOG_POWER,
            &description,
            move |row| row.estimate.log_monochromatic[index],
        );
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
