//! The options that turn a table into AGN, shared by `nh` and `train nh`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use obscuration::{AssumedSpectrum, Kev, silver::Features};
use quantities::Cosmology;
use serde::{Deserialize, Serialize};
use survey::{AgnColumns, Instruments, Layout, name_key};

use crate::{
    Error, Mistake, Result, Summary,
    check::Checker,
    cosmology::CosmologyOptions,
    foregrounds::ForegroundPlan,
    tables::{Input, InputOptions, Stream},
    values::{pair, pairs},
};

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "X-ray measurements")]
pub(crate) struct XrayOptions {
    /// One Galactic column in cm^-2 for all rows [default: the table's nh_gal, else the built-in map]
    #[arg(long, value_name = "N")]
    nh_gal: Option<f64>,
    /// A HEALPix map of the Galactic column to use for all rows
    #[arg(long, value_name = "FILE")]
    nh_gal_map: Option<PathBuf>,
    /// The response behind the columns that start with NAME_: an RSP, an ARF, or RMF+ARF
    #[arg(long, value_name = "NAME=FILE", value_parser = pair)]
    #[serde(with = "pairs")]
    response: Vec<(String, String)>,
    /// The power law that turned NAME's count rates into its fluxes (xmm=2.0,3e20), or none
    #[arg(long, value_name = "NAME=INDEX[,NH]", value_parser = pair)]
    #[serde(with = "pairs")]
    flux_spectrum: Vec<(String, String)>,
    #[command(flatten)]
    #[serde(flatten)]
    cosmology: CosmologyOptions,
}

impl Default for XrayOptions {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

/// A checked input of X-ray measurements.
pub(crate) struct Xrays {
    pub(crate) input: Input,
    pub(crate) cosmology: Cosmology,
    nh_gal: ForegroundPlan,
    /// Each instrument's name, its response file, and the area that goes with a matrix.
    responses: Vec<(String, PathBuf, Option<PathBuf>)>,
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
        let mut responses = Vec::new();
        for (name, files) in &self.response {
            if name.is_empty() || name.contains('_') {
                return Err(Mistake::new(
                    "response",
                    format!("the name `{name}` must be one word, without `_`"),
                ));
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
            input: checker.input(input)?,
            cosmology: self.cosmology.check()?,
            nh_gal: ForegroundPlan::check(
                checker,
                "nh_gal",
                self.nh_gal,
                self.nh_gal_map.as_deref(),
            )?,
            responses,
            assumed: assumed.collect::<Result<_, Mistake>>()?,
        })
    }
}

fn assumed_spectrum(text: &str) -> Result<Option<AssumedSpectrum>, Mistake> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let (index, nh) = text.split_once(',').unwrap_or((text, "3e20"));
    match (index.trim().parse(), nh.trim().parse()) {
        (Ok(photon_index @ 0.0..=5.0), Ok(nh @ (0.0 | 1e17..=1e23))) => {
            Ok(Some(AssumedSpectrum { photon_index, nh }))
        }
        _ => Err(Mistake::new(
            "flux_spectrum",
            format!(
                "`{text}` is not a photon index with an optional column in cm^-2, such as 1.7,3e20, nor `none`"
            ),
        )),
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
        for (name, file, area) in &self.responses {
            let response = ogip::Response::open(file, area.as_deref())
                .map_err(|cause| Error::data(format!("the response of {name}"), cause))?;
            instruments
                .responses
                .push((name.clone(), Arc::new(FileResponse(response))));
        }
        let mut columns = AgnColumns::new(layout, &instruments, self.nh_gal.load()?)
            .map_err(|cause| stream.blame(cause))?;
        let named = self.responses.iter().map(|own| ("response", &own.0, "_"));
        for (option, name, rest) in named.chain(
            self.assumed
                .iter()
                .map(|own| ("flux_spectrum", &own.0, "_flux_")),
        ) {
            if !columns
                .observables()
                .iter()
                .any(|observable| observable.name.starts_with(&format!("{name}{rest}")))
            {
                return Err(Mistake::new(
                    option,
                    format!(
                        "{} has no measurement whose name starts with {name}{rest}",
                        stream.label
                    ),
                )
                .into());
            }
        }
        if !features.is_empty() {
            let known =
                Features::new(columns.observables()).map_err(|cause| stream.blame(cause))?;
            for name in features.iter().filter(|name| !known.has(name)) {
                let mut candidates =
                    std::iter::once(name.as_str()).chain(name.strip_prefix("log_"));
                if let Some(column) = candidates.find(|name| layout.named(name).is_ok()) {
                    columns
                        .add(layout, column)
                        .map_err(|cause| stream.blame(cause))?;
                }
            }
        }
        columns
            .check(&stream.sample()?)
            .map_err(|cause| stream.blame(cause))?;

        summary.note_surveys(layout);
        summary.note(
            "measurements",
            columns
                .measured()
                .map(survey::Column::name)
                .collect::<Vec<_>>()
                .join(", "),
        );
        if !columns.unknown.is_empty() {
            summary.note(
                "not used",
                format!(
                    "{} (no known instrument; see --response)",
                    columns.unknown.join(", ")
                ),
            );
        }
        summary.note_unread_bands(layout, |name| name.starts_with('w'));
        summary.note("Galactic N_H", &columns.nh_gal);
        Ok(columns)
    }
}
