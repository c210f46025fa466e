//! The options of `population`, and the step that they check into.

use std::{collections::BTreeMap, path::PathBuf};

use obscuration::{
    Class, Prior, Status,
    census::{Bins, Census},
    posterior::{Counted, Predictor, Scratch},
};
use pipeline::{
    Blame, Chapter, Checker, Context, Input, InputOptions, Mistake, Output, OutputOptions,
    ReportOptions, Result, Step, StepOptions, Summary, refuse, values::numbers,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    columns::{columns, flags},
    report, selection, sentences,
};
use crate::{
    Agns,
    common::{self, ModelChoice},
    nh::{
        sentences::Account,
        xrays::{XrayOptions, Xrays},
    },
};

/// Fit the obscured fraction of a survey, and the shares of the N_H classes, in bins of luminosity and redshift
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The edges of the bins of log L_X, the 2-10 keV luminosity before absorption in erg/s
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "42,43,44,45,46"
    )]
    #[serde(deserialize_with = "numbers")]
    lx_bins: Vec<f64>,
    /// The edges of the bins of redshift
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "0,0.5,1,2,4"
    )]
    #[serde(deserialize_with = "numbers")]
    z_bins: Vec<f64>,
    /// A table of the survey's area against flux, to correct for the sources that absorption hid
    #[arg(long, value_name = "FILE")]
    area: Option<PathBuf>,
    /// Without --area: the flux or count rate on which the sources were selected [default: the one that most rows have]
    #[arg(long, value_name = "NAME")]
    selected_by: Option<String>,
    /// The prior that the fit starts from, as for `nh`. Only its shape within each class is kept [default: population, or trained for a model of your own]
    #[arg(long)]
    #[serde(deserialize_with = "crate::nh::prior_text")]
    prior: Option<String>,
    /// A model from `train nh` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    xrays: XrayOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

struct Population {
    xrays: Xrays,
    model: ModelChoice,
    prior: Option<Prior>,
    bins: Bins,
    area: Option<Input>,
    selected_by: Option<String>,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let bins = Bins::new(&self.lx_bins, &self.z_bins).map_err(|cause| match cause {
            obscuration::Error::BadBins { name, .. } => Mistake::new(name, cause),
            _ => Mistake::new("lx_bins", cause),
        })?;
        if self.area.is_some() && self.selected_by.is_some() {
            refuse!(
                "selected_by",
                "the table of --area names the band itself; leave one of the two out"
            );
        }
        let xrays = self.xrays.check(&self.input, checker)?;
        let prior = crate::nh::check_prior(self.prior.as_deref())?;
        let model = ModelChoice::check("model", self.model.as_deref(), checker)?;
        let area = (self.area.as_deref())
            .map(|name| checker.table("area", Some(name), &Default::default(), &[]));
        let (area, output) = (area.transpose()?, checker.output(&self.output, None)?);
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(Population {
            xrays,
            model,
            prior,
            bins,
            area,
            selected_by: self.selected_by.clone(),
            output,
        }))
    }
}

impl Step for Population {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let (model, description) = self.model.column_density()?;
        let (spectra, cosmology) = (common::posterior_of(&model, "model")?, self.xrays.cosmology);
        let prior = self.prior.unwrap_or(spectra.default_prior);
        summary.note("model", &description);
        summary.note("prior", prior);
        let stream = context.open(&self.xrays.input)?;
        let layout = common::layout(&stream)?;
        let read = self.xrays.columns(&stream, &layout, &[], summary)?;
        let predictor = spectra
            .predictor(read.observables(), prior, cosmology)
            .in_data(&stream)?
            .for_census();
        let has_flux = read.observables().iter().any(|it| it.kev().is_some());
        if let Some(needs) = predictor
            .lacks()
            .or((!has_flux).then(|| "an X-ray flux or count rate".to_owned()))
        {
            return Err(stream.blame(read.lacking("population", &needs)));
        } else if read.redshift.is_none() {
            return Err(stream.blame(layout.missing("redshift")));
        }
        let area = (self.area.as_ref())
            .map(|input| selection::area(input, &read, (spectra, cosmology), context, summary));
        let (area, band) = area.transpose()?.unzip();
        let selecting = match band {
            Some(_) => Vec::new(),
            None => selection::bands(self.selected_by.as_deref(), &read, &stream, summary)?,
        };

        let mut census = Census::new(&predictor, self.bins.clone(), area.clone());
        let (mut rows, mut left_out) = (0, BTreeMap::<&str, u64>::new());
        context.observer.start(&context.title, stream.rows);
        let mut account = context.reporting().map(|_| Account::default());
        let claimed = stream.names().zip(layout.claimed());
        for batch in stream.batches_of(claimed.filter(|column| column.1).map(|column| column.0))? {
            let batch = batch?;
            let agns = read.read(&batch);
            let mut recording = account
                .as_mut()
                .map(|account| (account, read.nh_gal.origins(&batch)));
            for (row, source) in counted(&predictor, &selecting, &agns).iter().enumerate() {
                let is_missed = area.as_ref().zip(band).is_some_and(|(area, band)| {
                    !area.reaches(agns.catalog.source(row).measurements[band].value)
                });
                match source {
                    Ok(_) if is_missed => {
                        *left_out.entry("not detected within --area").or_default() += 1
                    }
                    Ok(source) if census.add(source) => {
                        if let Some((account, origins)) = &mut recording {
                            account.add_likelihood(
                                |it| predictor.predict(it),
                                agns.catalog.source(row),
                                origins[row],
                            );
                        }
                    }
                    Ok(_) => *left_out.entry("outside --z-bins").or_default() += 1,
                    Err(reason) => *left_out.entry(reason.name()).or_default() += 1,
                }
            }
            rows += batch.num_rows() as u64;
            context.observer.advance(batch.num_rows() as u64);
            context.go_on()?;
        }
        let reasons: Vec<_> = left_out
            .iter()
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        let used = rows - left_out.values().sum::<u64>();
        if used == 0 {
            return Err(stream.blame(format!(
                "no source can be counted ({})",
                if rows == 0 {
                    "it has no rows".into()
                } else {
                    reasons.join(", ")
                }
            )));
        }
        summary.note("sources counted", used);
        if used < rows {
            summary.note("left out", reasons.join(", "));
        }
        let (bins, overall) = census.finish().in_data(&stream)?;
        if flags(&overall).has_value() {
            let text = |[lo, share, hi]: [f64; 3]| format!("{share:.3} ({lo:.3} to {hi:.3})");
            let (obscured, thick) = (
                text(overall.obscured),
                text(overall.classes[Class::ComptonThick as usize]),
            );
            summary.note(
                "all bins together",
                format!("{obscured} obscured, {thick} Compton-thick, from {:.0} sources within --lx-bins", overall.sources),
            );
        }
        bins.iter().for_each(|bin| summary.count(flags(bin)));
        let written = context.write_whole(
            &self.output,
            &columns(band.is_some()),
            &bins,
            Some(&description),
        )?;
        summary.set_rows(rows, written);
        if let Some(account) = &account {
            let selected_by = band
                .or(selecting.first().copied())
                .map(|first| read.observables()[first].name.as_str());
            let mut methods =
                sentences::of_census(prior, [used, rows], selected_by, band.is_some());
            methods.extend(account.of_likelihood(&model, &read));
            methods.push(common::sentences::cosmology(cosmology));
            context.report(|_| {
                let mut chapter = Chapter::new(methods);
                report::draw(&mut chapter, &bins, band.is_some());
                chapter
            });
        }
        Ok(())
    }
}

/// Each row as a census counts it, or the reason why it cannot.
fn counted(
    predictor: &Predictor,
    selecting: &[usize],
    agns: &Agns,
) -> Vec<Result<Counted, Status>> {
    let rows = (0..agns.catalog.len()).into_par_iter().with_min_len(256);
    rows.map_init(Scratch::default, |scratch, row| match agns.source(row) {
        Ok(_) if agns.remarks(row).contains(Status::Extended) => Err(Status::Extended),
        source => predictor.counted(source.map_err(|flags| flags.status())?, selecting, scratch),
    })
    .collect()
}
