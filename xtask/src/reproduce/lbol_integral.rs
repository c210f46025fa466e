//! Sections 3.1 to 3.5 of Chen et al. 2025: the corrections and the integral.

use anyhow::{Context, Result};
use regress::{Spread, mean, median};
use report::{Axis, Colour, Figure, Layer, Panel};
use sed::{Band, Corrections, Corrector, Igm, Sightline};
use toml::toml;

use super::lbol_sample::{Answers, Sample, real, share};
use super::{Finding, Origin, Study};

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Corrections and the integral (sections 3.1 to 3.5)");
    let sample = Sample::fiducial(study)?;
    let (rows, origin) = (sample.known.len(), sample.origin);
    let answers = sample.answers(toml! { method = "integrate" })?;
    let residuals = answers.residuals(&sample.known);
    let offset = Finding::new(
        "`integrate` minus the known value, median (dex)",
        median(&residuals),
        rows,
        origin,
    );
    let close = share(residuals.iter().map(|residual| residual.abs() <= 0.02));
    let close = Finding::new("share of them within 0.02 dex", close, rows, origin);
    // Simulated truths are free of the noise that the published integrals share with the photometry.
    let is_real = origin == Origin::Real;
    study.record(
        offset
            .expect(if is_real {
                -0.006..=0.006
            } else {
                -0.02..=0.02
            })
            .decimals(4),
    );
    study.record(close.expect(if is_real { 0.95.. } else { 0.5.. }));

    beyond_the_interval(study, &sample, &answers)?;

    let raw = match real(study, "chen2025_raw_sdss.csv")? {
        Some(table) => Sample::new(table, "log_lbol_published", Origin::Real)?,
        None => sample,
    };
    let (rows, origin) = (raw.known.len(), raw.origin);
    let corrected = Answers::of(&raw.table, toml::Table::new())?;
    let offset = median(&corrected.residuals(&raw.known));
    let what = "uncorrected photometry with no options, minus the known value, median (dex)";
    study.record(Finding::new(what, offset, rows, origin).expect(-0.03..=0.03));
    for (correction, paper, tolerance) in
        [("lines", 0.02, 0.01..=0.035), ("host", 0.05, 0.03..=0.07)]
    {
        let without = Answers::of(&raw.table, toml! { already_corrected = [correction] })?;
        let what = format!("mean decrease from removing the {correction} (dex)");
        let decrease = mean(&without.residuals(&corrected.log_lbol));
        study.record(
            Finding::new(what, decrease, rows, origin)
                .paper(paper)
                .expect(tolerance),
        );
    }
    study.note(
        "The paper's absorber table (Faucher-Giguère 2020) could not be had. Its integral is taken over that of \
         Haardt & Madau 2012, with Inoue et al. 2014 as the alternative.",
    );
    study.figure(transmission()?);
    Ok(())
}

/// How far the integral moves when the FUV band, or the measured X-rays, are taken away.
fn beyond_the_interval(study: &mut Study, sample: &Sample, whole: &Answers) -> Result<()> {
    for (name, prefix) in [
        ("the FUV band", "galex_fuv"),
        ("measured X-rays", "log_l2kev"),
    ] {
        let table = sample
            .table
            .with_columns(|column| !column.starts_with(prefix))?;
        let without = Answers::of(&table, sample.options(toml! { method = "integrate" }))?;
        let mut changes = whole.residuals(&without.log_lbol);
        // Rows that had no such detection hardly change.
        changes.retain(|change| change.abs() > 1e-3);
        let spread = Spread::of(&changes);
        for (what, value) in [("median", spread.median), ("scatter", spread.sigma())] {
            let what = format!("change from adding {name}, {what} (dex)");
            study.record(Finding::new(what, value, changes.len(), sample.origin));
        }
    }
    Ok(())
}

fn transmission() -> Result<Figure> {
    let mut panel = Panel::new(
        "Redshift",
        Axis::linear("Mean IGM transmission").range(0.0, 1.05),
    );
    for (name, label, colour) in [
        ("galex_fuv", "FUV", Colour::Blue),
        ("galex_nuv", "NUV", Colour::Red),
    ] {
        let band = Band::named(name).context("a built-in band")?;
        let curve = |igm: Igm| {
            let label = format!("{label}, {}", igm.name());
            let corrector = Corrector::new(band.clone(), Corrections::default(), igm);
            let at = |z: f64| {
                [
                    z,
                    corrector.correction(&Sightline::new(z, 0.0)).transmission,
                ]
            };
            let points = (50..=200).map(|step| at(f64::from(step) / 100.0));
            Layer::line(points).colour(colour).label(label)
        };
        panel = panel
            .with(curve(Igm::HaardtMadau2012))
            .with(curve(Igm::Inoue2014).dashed());
    }
    let caption =
        "Section 3.1: transmission through the GALEX bands, for a power law of index −0.44.";
    Ok(Figure::new("igm-transmission", caption).panel(panel))
}
