//! `show sed`: the SED behind one source's luminosity, as a table to plot.

use bolometric::{BandPoint, CurvePoint};
use pipeline::{Checker, Context, Mistake, Result, ResultColumns, Step, StepOptions, Summary};
use serde::{Deserialize, Serialize};

use super::step::Lbol;
use crate::common::{OneSource, OneSourceOptions, compare_with_table};

/// Write the bands and the curve behind one AGN's luminosity, for plotting
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct SedOptions {
    #[command(flatten)]
    #[serde(flatten)]
    source: OneSourceOptions,
    #[command(flatten)]
    #[serde(flatten)]
    lbol: super::Options,
}

struct ShowSed(Lbol, OneSource);

impl StepOptions for SedOptions {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(ShowSed(
            self.lbol.plan(checker)?,
            self.source.check()?,
        )))
    }
}

/// One line of the output.
struct Line {
    band: Option<String>,
    usage: &'static str,
    wavelength_aa: f64,
    log_luminosity: f64,
    error_dex: f64,
    log_observed: f64,
    log_host: f64,
    log_nucleus: f64,
    log_nucleus_seen: f64,
}

impl Step for ShowSed {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let Self(lbol, source) = self;
        let job = lbol.prepare(context, summary)?;
        let row = source.row(&job.stream, &job.layout)?;
        let quasars = job.columns.read(&row);
        let source = quasars.source(0).map_err(|flags| {
            let reason = flags.status().explanation();
            job.stream.blame(format!("the source has no SED: {reason}"))
        })?;
        let sed = job.estimator.sed(&source, job.method);
        compare_with_table(&row, "log_lbol", "lbol_status", sed.estimate.log_lbol);
        summary.note(
            "log_lbol",
            format!("{:.3} ({})", sed.estimate.log_lbol, sed.estimate.status()),
        );

        let lines: Vec<Line> = sed
            .bands
            .iter()
            .map(Line::from)
            .chain(sed.curve.iter().map(Line::from))
            .collect();
        let rows = context.write_whole(
            &lbol.output,
            &line_columns(),
            &lines,
            Some(&job.description),
        )?;
        summary.rows_out = Some(rows);
        Ok(())
    }
}

impl From<&BandPoint> for Line {
    fn from(point: &BandPoint) -> Self {
        Self {
            band: Some(point.band.name().to_owned()),
            usage: point.usage.label(),
            wavelength_aa: point.wavelength_aa,
            log_luminosity: point.log_corrected,
            error_dex: point.error_dex,
            log_observed: point.log_observed,
            log_host: f64::NAN,
            log_nucleus: f64::NAN,
            log_nucleus_seen: f64::NAN,
        }
    }
}

impl From<&CurvePoint> for Line {
    fn from(point: &CurvePoint) -> Self {
        Self {
            band: None,
            usage: if point.observed {
                "observed"
            } else {
                "predicted"
            },
            wavelength_aa: point.wavelength_aa,
            log_luminosity: point.log_luminosity,
            error_dex: point.error_dex,
            log_observed: f64::NAN,
            log_host: point.log_host,
            log_nucleus: point.log_nucleus,
            log_nucleus_seen: point.log_nucleus_seen,
        }
    }
}

fn line_columns() -> ResultColumns<Line> {
    let mut columns = ResultColumns::<Line>::default();
    columns
        .text(
            "part",
            "band, or a point of the curve that was integrated",
            |line| Some(if line.band.is_some() { "band" } else { "curve" }),
        )
        .text("band", "the band's name", |line| line.band.as_deref())
        .text(
            "use",
            "what the band contributed, or whether the curve is observed here",
            |line| Some(line.usage),
        )
        .number("wavelength", "Angstrom", "rest wavelength", |line| {
            line.wavelength_aa
        })
        .number(
            "log_luminosity",
            "log(erg/s)",
            "log10 of nu L_nu, corrected, host included",
            |line| line.log_luminosity,
        )
        .number("error", "dex", "its one-sigma error", |line| line.error_dex)
        .number(
            "log_observed",
            "log(erg/s)",
            "log10 of the band's nu L_nu before the corrections",
            |line| line.log_observed,
        )
        .number(
            "log_host",
            "log(erg/s)",
            "log10 of the host galaxy's nu L_nu",
            |line| line.log_host,
        )
        .number(
            "log_nucleus",
            "log(erg/s)",
            "log10 of the nucleus's nu L_nu before its dust",
            |line| line.log_nucleus,
        )
        .number(
            "log_nucleus_seen",
            "log(erg/s)",
            "log10 of the nucleus's nu L_nu behind its dust",
            |line| line.log_nucleus_seen,
        );
    columns
}
