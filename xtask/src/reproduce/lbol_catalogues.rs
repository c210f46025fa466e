//! `posterior` far from its training sample: other catalogues, redshifts and luminosities.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{Float64Array, RecordBatch};
use regress::{Spread, median};
use report::{Colour, Figure, Layer, Panel};
use toml::toml;

use super::lbol_sample::{Answers, Sample, real, share};
use super::{Finding, Origin, Study};
use crate::product::Table;

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Beyond the training sample (sections 4.5 and 4.6)");
    highest_redshifts(study)?;
    faint_and_bright(study)?;
    let Some(stripe82) = real(study, "s82_macleod12_shen08_lbol.dat.gz")? else {
        study.unavailable(
            "Figure 13 and the other catalogues",
            "They need the real files.",
        );
        return Ok(());
    };
    independent_luminosities(study, &stripe82)?;
    as_served(study)?;
    hidden_ultraviolet(study)?;
    galaxies(study)
}

fn highest_redshifts(study: &mut Study) -> Result<()> {
    let sample = Sample::simulated(2000, [6.0, 7.0])?;
    let offset = sample
        .answers(toml::Table::new())?
        .scores(&sample.known)
        .median;
    let finding = Finding::new(
        "*z* = 6 to 7: median residual (dex)",
        offset,
        2000,
        sample.origin,
    );
    study.record(finding.expect(-0.025..=0.025));
    Ok(())
}

fn faint_and_bright(study: &mut Study) -> Result<()> {
    let sample = Sample::fiducial(study)?;
    let shifted = |step: i32| {
        let table = brightened(&sample.table, f64::from(step))?;
        Answers::of(&table, sample.options(toml! { trust_units = true }))
    };
    let ladder = (-5..=5).map(shifted).collect::<Result<Vec<_>>>()?;
    let rows = sample.known.len();
    let finding = |what: &str, value| Finding::new(what, value, rows, sample.origin);
    let rising = |row: usize| ladder.is_sorted_by(|a, b| a.log_lbol[row] < b.log_lbol[row]);
    let what = "from 100 times fainter to 100 times brighter: share finite and rising";
    study.record(finding(what, share((0..rows).map(rising))).expect(1.0..));
    for (name, far) in [("fainter", &ladder[0]), ("brighter", &ladder[10])] {
        let wider = far
            .error
            .iter()
            .zip(&ladder[5].error)
            .map(|(far, near)| far / near);
        let what = format!("100 times {name}: median widening of the interval");
        study.record(
            finding(&what, median(&wider.collect::<Vec<_>>()))
                .expect(1.2..)
                .decimals(1),
        );
    }
    Ok(())
}

/// Every band and the X-rays brighter by `magnitudes`. SDSS's asinh scale is taken as logarithmic.
fn brightened(table: &Table, magnitudes: f64) -> Result<Table> {
    let mut columns = Vec::new();
    for (field, column) in table.0.schema().fields().iter().zip(table.0.columns()) {
        let name = field.name().replace("_mag", "_ab");
        let shift = match name.as_str() {
            "log_l2kev" => 0.4 * magnitudes,
            _ if name.ends_with("_ab") => -magnitudes,
            _ => {
                columns.push((name, column.clone()));
                continue;
            }
        };
        let values = table
            .numbers(field.name())?
            .into_iter()
            .map(|value| value + shift);
        let name = if name.starts_with("sdss") {
            name
        } else {
            field.name().clone()
        };
        columns.push((name, Arc::new(Float64Array::from_iter_values(values))));
    }
    Ok(Table(RecordBatch::try_from_iter(columns)?))
}

fn independent_luminosities(study: &mut Study, table: &Table) -> Result<()> {
    let listed = table.numbers("Lbol(log(ergs/s))")?;
    let table = table.filter(|row| listed[row] > 0.0)?;
    let (theirs, redshift) = (
        table.numbers("Lbol(log(ergs/s))")?,
        table.numbers("redshift")?,
    );
    let answers = Answers::of(&table, toml::Table::new())?;
    let residuals = answers.residuals(&theirs);
    let (mut medians, mut ranges) = (Vec::new(), Vec::new());
    for bin in [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0].windows(2) {
        let inside =
            (residuals.iter().zip(&redshift)).filter(|(_, z)| (bin[0]..bin[1]).contains(*z));
        let (inside, redshifts): (Vec<f64>, Vec<f64>) = inside.unzip();
        let spread = Spread::of(&inside);
        let what = format!(
            "minus Shen et al. 2008 at *z* = {} to {}, median (dex)",
            bin[0], bin[1]
        );
        study.record(
            Finding::new(what, spread.median, inside.len(), Origin::Real).expect(-0.25..=-0.05),
        );
        medians.push([median(&redshifts), spread.median]);
        ranges.push([spread.low, spread.high]);
    }
    let pairs = |x: &[f64], y: &[f64]| Layer::sample(x.iter().zip(y).map(|(x, y)| [*x, *y]));
    let against = Panel::new(
        "log *L*_{bol}, Shen et al. 2008 (erg s^{-1})",
        "log *L*_{bol}, ours (erg s^{-1})",
    )
    .with(pairs(&theirs, &answers.log_lbol))
    .with(Layer::diagonal(0.0));
    let binned = Layer::points(medians).y_ranges(ranges).colour(Colour::Red);
    let by_redshift = Panel::new("Redshift", "Ours minus theirs (dex)")
        .with(pairs(&redshift, &residuals))
        .with(
            Layer::horizontal(-0.14)
                .dashed()
                .label("Expected from the definitions"),
        )
        .with(binned.label("Median and 68 % range"));
    let caption = "Figure 13, on Stripe 82 quasars from ugriz alone (MacLeod et al. 2012). Their luminosities count \
                   the far infrared, and so lie above ours.";
    study.figure(
        Figure::new("independent-catalogue", caption)
            .panel(against)
            .panel(by_redshift),
    );
    Ok(())
}

/// Catalogues in their archives' layouts. The rows left without a value have no photometry.
fn as_served(study: &mut Study) -> Result<()> {
    for (name, file, least_answered, least_bands) in [
        ("DR16Q", "dr16q_13rows.fits", 0.92, 10.0),
        ("DR14Q", "dr14q_25rows.fits", 1.0, 13.0),
        ("DR5Q", "dr5q_schneider07.tab.gz", 0.998, 5.0),
    ] {
        let Some(table) = real(study, file)? else {
            continue;
        };
        let output = table.through("lbol", toml::toml! { method = "posterior" })?;
        let finding = |what: &str, value| {
            Finding::new(format!("{name}: {what}"), value, table.rows(), Origin::Real)
        };
        let answered = share(output.numbers("log_lbol")?.into_iter().map(f64::is_finite));
        study.record(finding("share answered", answered).expect(least_answered..));
        let most = output
            .numbers("lbol_bands_used")?
            .into_iter()
            .fold(0.0, f64::max);
        study.record(
            finding("most bands used", most)
                .expect(least_bands..)
                .decimals(0),
        );
    }
    Ok(())
}

/// Other quasars than the model's, with every correction in play: does ugriz foresee the NUV?
fn hidden_ultraviolet(study: &mut Study) -> Result<()> {
    let Some(table) = real(study, "galex_sdss_dr3_trammell07.csv")? else {
        return Ok(());
    };
    let redshift = table.numbers("redshift")?;
    let table = table.filter(|row| redshift[row] < 2.0)?;
    let mut columns = toml! { sdss_u_mag = "umag"  sdss_g_mag = "gmag"  sdss_r_mag = "rmag"  sdss_i_mag = "imag"  sdss_z_mag = "zmag" };
    let without = Answers::of(
        &table.with_columns(|name| name != "nmag")?,
        toml! { column = (columns.clone()) },
    )?;
    columns.extend(toml! { galex_nuv_ab = "nmag" });
    let with = Answers::of(&table, toml! { column = columns })?;
    let finding = |what: &str, value| {
        Finding::new(
            format!("Trammell et al. 2007, ugriz against NUV + ugriz: {what}"),
            value,
            table.rows(),
            Origin::Real,
        )
    };
    study.record(
        finding("median (dex)", without.scores(&with.log_lbol).median).expect(-0.02..=0.02),
    );
    study.record(
        finding(
            "share inside the interval",
            without.coverage(&with.log_lbol),
        )
        .expect(0.62..),
    );
    Ok(())
}

fn galaxies(study: &mut Study) -> Result<()> {
    let Some(table) = real(study, "spiders_2rxs_dr16.csv")? else {
        return Ok(());
    };
    let flagged = Answers::of(&table, toml! { ebv = 0.03 })?.flagged;
    let (class, redshift) = (table.texts("class")?, table.numbers("Z_BEST")?);
    let finding = |name: &str, member: &dyn Fn(usize) -> bool| {
        let flags: Vec<_> = (0..table.rows())
            .filter(|&row| member(row))
            .map(|row| flagged[row])
            .collect();
        Finding::new(
            format!("SPIDERS: share of {name} flagged"),
            share(flags.clone()),
            flags.len(),
            Origin::Real,
        )
    };
    study.record(finding("galaxies", &|row| class[row] == "GALAXY").expect(0.8..));
    let type_1 = |row: usize| matches!(class[row].as_str(), "QSO" | "BLAGN") && redshift[row] > 0.5;
    study.record(finding("type 1 AGN at *z* > 0.5", &type_1).expect(..=0.15));
    Ok(())
}
