//! The options that turn a table into AGN, shared by every job that reads X-ray measurements.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use obscuration::{AssumedSpectrum, Kev, silver::Features};
use pipeline::{
    Blame, Checker, Error, Input, InputOptions, Mistake, Result, Stream, Summary, refuse,
    values::{pair, pairs},
};
use quantities::{Cosmology, constants::TYPICAL_NH_GAL_CM2};
use serde::{Deserialize, Serialize};
use spelling::name_key;
use survey::Layout;
use xray_model::Instrument;

use super::read::AgnColumns;
use crate::common::{self, CosmologyOptions, ForegroundPlan, GalacticOptions, Instruments};

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "X-ray measurements")]
pub(crate) struct InstrumentOptions {
    #[command(flatten)]
    #[serde(flatten)]
    galactic: GalacticOptions,
    /// The response behind the columns that start with NAME_: an RSP, an ARF, RMF+ARF, or a built-in one such as acis-i
    #[arg(long, value_name = "NAME=FILE", value_parser = pair)]
    #[serde(with = "pairs")]
    response: Vec<(String, String)>,
    /// The power law that turned NAME's count rates into its fluxes (xmm=2.0,3e20), or none
    #[arg(long, value_name = "NAME=INDEX[,NH]", value_parser = pair)]
    #[serde(with = "pairs")]
    flux_spectrum: Vec<(String, String)>,
}

pipeline::default_from_flags!(InstrumentOptions);

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct XrayOptions {
    #[command(flatten)]
    #[serde(flatten)]
    instruments: InstrumentOptions,
    #[command(flatten)]
    #[serde(flatten)]
    cosmology: CosmologyOptions,
}

pipeline::default_from_flags!(XrayOptions);

/// A checked input of X-ray measurements.
pub(crate) struct Xrays {
    pub(crate) input: Input,
    pub(crate) cosmology: Cosmology,
    nh_gal: ForegroundPlan,
    /// Each instrument's name, its response file, and the area that goes with a matrix.
    responses: Vec<(String, PathBuf, Option<PathBuf>)>,
    /// Each name that stands for a built-in instrument other than its own.
    stand_ins: Vec<(String, Instrument)>,
    assumed: Vec<(String, Option<AssumedSpectrum>)>,
}

#[derive(Debug)]
struct FileResponse(ogip::Response);

impl obscuration::Response for FileResponse {
    fn band(&self, [lo, hi]: Kev) -> obscuration::BandResult {
        Ok(self.0.band(lo, hi)?)
    }
}

impl XrayOptions {
    pub(crate) fn check(
        &self,
        input: &InputOptions,
        checker: &mut Checker,
    ) -> Result<Xrays, Mistake> {
        self.instruments
            .check(checker.input(input)?, self.cosmology.check()?, checker)
    }
}

impl InstrumentOptions {
    pub(crate) fn check(
        &self,
        input: Input,
        cosmology: Cosmology,
        checker: &mut Checker,
    ) -> Result<Xrays, Mistake> {
        let (mut responses, mut stand_ins) = (Vec::new(), Vec::new());
        for (name, files) in &self.response {
            if name.is_empty() || name.contains('_') {
                refuse!(
                    "response",
                    "the name `{name}` must be one word, without `_`"
                );
            }
            let is_named = |it: &Instrument| it.name().eq_ignore_ascii_case(files);
            if let Some(instrument) = Instrument::ALL.into_iter().find(is_named) {
                stand_ins.push((name_key(name), instrument));
                continue;
            }
            // File names may hold a plus sign themselves.
            let parts = files.split_once('+').filter(|(matrix, _)| {
                Path::new(matrix)
                    .extension()
                    .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic))
            });
            let (file, area) = parts.map_or((files.as_str(), None), |(matrix, area)| {
                (matrix, Some(area))
            });
            let mut path = |text: &str| checker.input_file("response", Path::new(text.trim()));
            responses.push((name_key(name), path(file)?, area.map(path).transpose()?));
        }
        let assumed = self
            .flux_spectrum
            .iter()
            .map(|(name, text)| Ok((name_key(name), assumed_spectrum(text)?)));
        Ok(Xrays {
            input,
            cosmology,
            nh_gal: self.galactic.check(checker)?,
            responses,
            stand_ins,
            assumed: assumed.collect::<Result<_, Mistake>>()?,
        })
    }
}

fn assumed_spectrum(text: &str) -> Result<Option<AssumedSpectrum>, Mistake> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let (index, nh) = match text.split_once(',') {
        Some((index, nh)) => (index, nh.trim().parse()),
        None => (text, Ok(TYPICAL_NH_GAL_CM2)),
    };
    match (index.trim().parse(), nh) {
        (Ok(photon_index @ 0.0..=5.0), Ok(nh @ (0.0 | 1e17..=1e23))) => {
            Ok(Some(AssumedSpectrum { photon_index, nh }))
        }
        _ => refuse!(
            "flux_spectrum",
            "`{text}` is not a photon index with an optional column in cm^-2, such as 1.7,3e20, nor `none`"
        ),
    }
}

impl Xrays {
    /// Finds and checks the table's columns, and notes in `summary` what will be used. Those of a
    /// regression's `features` that are no measurement of ours are read as they stand, if present.
    pub(crate) fn columns(
        &self,
        stream: &Stream,
        layout: &Layout,
        features: &[String],
        summary: &mut Summary,
    ) -> Result<AgnColumns> {
        let mut instruments = Instruments {
            responses: Vec::new(),
            assumed: self.assumed.clone(),
        };
        for (name, instrument) in &self.stand_ins {
            instruments
                .responses
                .push((name.clone(), Arc::new(*instrument)));
        }
        for (name, file, area) in &self.responses {
            let response = ogip::Response::open(file, area.as_deref())
                .map_err(|cause| Error::data(format!("the response of {name}"), cause))?;
            instruments
                .responses
                .push((name.clone(), Arc::new(FileResponse(response))));
        }
        let mut columns =
            AgnColumns::new(layout, &instruments, self.nh_gal.load()?).in_data(stream)?;
        columns.stand_ins.clone_from(&self.stand_ins);
        let responses = instruments
            .responses
            .iter()
            .map(|own| ("response", &own.0, "_"));
        let spectra = self.assumed.iter();
        for (option, name, rest) in
            responses.chain(spectra.map(|own| ("flux_spectrum", &own.0, "_flux_")))
        {
            let (start, mut known) = (format!("{name}{rest}"), columns.observables().iter());
            if !known.any(|observable| observable.name.starts_with(&start)) {
                refuse!(
                    option,
                    "{stream} has no measurement whose name starts with {start}"
                );
            }
        }
        if !features.is_empty() {
            let known = Features::new(columns.observables()).in_data(stream)?;
            for name in features.iter().filter(|name| !known.has(name)) {
                let mut candidates =
                    std::iter::once(name.as_str()).chain(name.strip_prefix("log_"));
                if let Some(column) = candidates.find(|name| layout.named(name).is_ok()) {
                    columns.add(layout, column).in_data(stream)?;
                }
            }
        }
        let sample = stream.sample()?;
        columns.check(&sample).in_data(stream)?;
        let is_read =
            |column: &survey::Column| columns.measured().any(|own| own.stem == column.stem);
        common::check_slips(stream, layout, &sample, is_read, summary)?;

        common::note_surveys(summary, layout);
        summary.note(
            "measurements",
            columns
                .measured()
                .map(survey::Column::name)
                .collect::<Vec<_>>()
                .join(", "),
        );
        for (name, instrument) in &self.stand_ins {
            summary.note(
                "detector",
                format!("{name}: {}", instrument.facts().detector),
            );
        }
        super::assumptions::note(summary, &columns);
        if !columns.unknown.is_empty() {
            summary.note(
                "not used",
                format!(
                    "{} (no known instrument; see --response)",
                    columns.unknown.join(", ")
                ),
            );
        }
        for fault in &columns.unclear {
            summary.note("not used", fault);
        }
        common::note_unread_bands(summary, layout, |name| name.starts_with('w'));
        summary.note("Galactic N_H", &columns.nh_gal);
        Ok(columns)
    }
}
