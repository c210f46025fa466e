//! Silver et al.'s Figure 8: columns for the sources that have no spectral fit.

use anyhow::Result;
use obscuration::Class;
use report::{Bins, Figure, Layer, Panel};
use toml::toml;

use super::silver_inputs::LOG_NH;
use super::{Finding, Origin, Study};
use crate::{bat_agn::Agn, product};

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Figure 8: sources without a known column");
    let (table, origin, method) = match study.data() {
        Some(data) => {
            let table = Agn::table(data)?;
            let known = table.numbers("log_nh_published")?;
            (
                table.filter(|row| known[row].is_nan())?,
                Origin::Real,
                "posterior",
            )
        }
        None => {
            let table = product::run("simulate agn", toml! { n = 487  seed = 8 }, &[])?.0;
            (
                anyhow::Context::context(table, "simulate makes a table")?,
                Origin::Simulated,
                "silver",
            )
        }
    };
    if origin == Origin::Real {
        study.unavailable(
            "Figure 8 by the regression",
            "These sources have no XRT hardness ratios here, nor a fitted spectrum to model them from, and the paper gives no \
             prediction without soft X-ray colours. The figure shows the default method instead.",
        );
    }
    let log_nh = table
        .through("nh", toml! { method = method })?
        .numbers("log_nh")?;
    let w3 = table.numbers("wise_w3_vega")?;
    let mut panels = Vec::new();
    for (title, has_wise) in [("With WISE data", true), ("Without WISE data", false)] {
        let rows = log_nh
            .iter()
            .zip(&w3)
            .filter(|(log_nh, w3)| log_nh.is_finite() && w3.is_finite() == has_wise);
        let values: Vec<f64> = rows.map(|row| *row.0).collect();
        if values.is_empty() {
            continue;
        }
        let thick = values
            .iter()
            .filter(|&&log_nh| Class::of(log_nh) == Some(Class::ComptonThick))
            .count();
        let finding = Finding::new(
            format!("{title}: share predicted Compton-thick"),
            thick as f64 / values.len() as f64,
            values.len(),
            origin,
        );
        study.record(if has_wise {
            finding.paper(6.0 / 276.0)
        } else {
            finding
        });
        let panel = Panel::new(format!("Predicted {LOG_NH}"), "Sources")
            .title(format!("{title} ({})", values.len()));
        let histogram = Layer::histogram(&values, Bins::new(19.0, 26.0, 28));
        panels.push(
            panel
                .with_all(Class::EDGES.map(|edge| Layer::vertical(edge).dotted()))
                .with(histogram),
        );
    }
    let caption = format!(
        "Figure 8. Columns by the {method} method for {} sources without a spectral fit. Dotted lines part the four classes.",
        origin.label()
    );
    study.figure(Figure::new("figure-8", caption).panels(panels));
    Ok(())
}
