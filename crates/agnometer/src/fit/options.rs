//! The options of `fit`, and their checks.

use std::path::{Path, PathBuf};

use pipeline::{
    Blame, Checker, Mistake, Origin, OutputOptions, ReadingOptions, ReportOptions, Step,
    StepOptions, expand, refuse,
    values::{choose, one_or_many, pair, pairs, scalar_text, words},
};
use quantities::SpectralRange;
use serde::{Deserialize, Serialize};
use xray_fit::{Channels, FitParams, Selection, SpectralModel, Statistic};

use super::{Fit, Sources, files::Files, predict::Prediction};
use crate::common::{CosmologyOptions, GalacticOptions};

const DATA: &str = "Data";
const MODEL: &str = "Model";

/// Fit X-ray spectra for their absorbing column
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// PHA files, one for each source; or a table that names them in a column `spectrum`
    #[arg(required = true, value_name = "SPECTRUM")]
    #[serde(deserialize_with = "one_or_many")]
    input: Vec<PathBuf>,
    /// The redshift of every source that has none in the table
    #[arg(long, value_name = "Z")]
    redshift: Option<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    galactic: GalacticOptions,

    /// The effective area, or `none` [default: the table's arf, else the spectrum's ANCRFILE]
    #[arg(long, value_name = "FILE", help_heading = DATA)]
    arf: Option<PathBuf>,
    /// The RMF or RSP [default: the table's rmf, else the spectrum's RESPFILE]
    #[arg(long, value_name = "FILE", help_heading = DATA)]
    rmf: Option<PathBuf>,
    /// The background, or `none` [default: the table's background, else the spectrum's BACKFILE]
    #[arg(long, value_name = "FILE", help_heading = DATA)]
    background: Option<PathBuf>,
    /// A further spectrum of the same source, such as Swift-BAT's; may be repeated
    #[arg(long, value_name = "FILE", help_heading = DATA)]
    #[serde(deserialize_with = "one_or_many")]
    joint: Vec<PathBuf>,
    /// The RMF or RSP of each further spectrum in turn
    #[arg(long, value_name = "FILE", help_heading = DATA)]
    #[serde(deserialize_with = "one_or_many")]
    joint_rmf: Vec<PathBuf>,
    /// The energies to fit, as in 0.5keV:7keV; repeat for further spectra [default: the instrument's calibrated range]
    #[arg(long, value_name = "FROM:TO", help_heading = DATA)]
    #[serde(deserialize_with = "words")]
    energy: Vec<SpectralRange>,
    /// The first spectrum's channels to fit, inclusive, as in 35:480
    #[arg(long, value_name = "FIRST:LAST", help_heading = DATA)]
    channels: Option<String>,
    /// How to merge channels: auto, file, none, or the least counts in a bin
    #[arg(long, value_name = "HOW", default_value = "auto", help_heading = DATA)]
    #[serde(deserialize_with = "scalar_text")]
    group: String,
    /// Also fit channels whose QUALITY is bad
    #[arg(long, help_heading = DATA)]
    keep_bad_channels: bool,
    /// auto, cstat, wstat, chi2 or chi2-gehrels
    #[arg(long, value_name = "NAME", default_value = "auto", help_heading = DATA)]
    statistic: String,

    /// auto, simple, complex, torus or table
    #[arg(long, value_name = "NAME", default_value = "auto", help_heading = MODEL)]
    spectral_model: String,
    /// The cross-sections: phabs, phabs-bcmc, tbabs, wabs or mm83
    #[arg(long, value_name = "NAME", default_value = "phabs", help_heading = MODEL)]
    absorber: String,
    /// Let the column scatter light out of the line of sight too (cabs)
    #[arg(long, help_heading = MODEL)]
    compton_losses: bool,
    /// An additive or multiplicative XSPEC table model; may be repeated
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    #[serde(deserialize_with = "one_or_many")]
    table_model: Vec<PathBuf>,
    /// A table of optical depths (XSPEC's etable); may be repeated
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    #[serde(deserialize_with = "one_or_many")]
    exponential_table: Vec<PathBuf>,
    /// The table parameter that is N_H, with its unit: NH:1e24 or logNH:log
    #[arg(long, value_name = "NAME:UNIT", help_heading = MODEL)]
    table_nh: Option<String>,
    /// Hold a parameter at a value, as in photon_index=1.8; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, help_heading = MODEL)]
    #[serde(with = "pairs")]
    fix: Vec<(String, String)>,
    /// Fit parameters that are held by default, such as line_energy_kev
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = MODEL)]
    #[serde(deserialize_with = "words")]
    free: Vec<String>,
    #[command(flatten, next_help_heading = MODEL)]
    #[serde(flatten)]
    cosmology: CosmologyOptions,

    #[command(flatten)]
    #[serde(flatten)]
    reading: ReadingOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    /// Also give the model's flux in a band, as in 0.5keV:8keV, or its count rate, as in xmm:2keV:10keV or a.rmf+a.arf:3keV:24keV; may be repeated
    #[arg(long, value_name = "BAND", help_heading = "Output")]
    #[serde(deserialize_with = "one_or_many")]
    predict: Vec<String>,
    /// Also write a table of every spectrum's data, model and residuals
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    residuals: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        if let Some(redshift) = self.redshift.filter(|z| !(-0.01..=12.0).contains(z)) {
            refuse!("redshift", "{redshift} is not a redshift");
        }
        let sources = self.sources(checker)?;
        let one_source = matches!(&sources, Sources::Spectra(spectra) if spectra.len() == 1);
        if !self.joint.is_empty() && !one_source {
            refuse!(
                "joint",
                "it belongs to one source; for many, give a table with a column spectrum_2"
            );
        }
        let mut tables = Vec::new();
        for (key, paths) in [
            ("table_model", &self.table_model),
            ("exponential_table", &self.exponential_table),
        ] {
            for path in paths {
                tables.push((checker.input_file(key, path)?, key == "exponential_table"));
            }
        }
        let params = self.params()?;
        // How many spectra a table's rows have, and so which constants, shows only once it is read.
        if let (Sources::Spectra(_), []) = (&sources, &tables[..]) {
            params
                .parameters(1 + self.joint.len())
                .in_option("spectral_model")?;
        }
        let files = self.files(checker)?;
        let galactic = self.galactic.check(checker)?;
        let predictions = Prediction::check_all(&self.predict, checker)?;
        let residuals = checker.side_output(
            "residuals",
            self.residuals.as_deref(),
            self.output.overwrite,
        )?;
        let from = match &sources {
            Sources::Table { input, .. } => Some(input),
            Sources::Spectra(_) => None,
        };
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(Fit {
            output: checker.output(&self.output, from)?,
            selections: self.selections()?,
            cosmology: self.cosmology.check()?,
            redshift: self.redshift,
            sources,
            files,
            params,
            tables,
            predictions,
            galactic,
            residuals,
        }))
    }
}

/// A spectrum that must exist, perhaps with the `{row}` of a type II file.
fn spectrum_file(checker: &mut Checker, key: &str, path: &Path) -> Result<PathBuf, Mistake> {
    checker.input_file(key, ogip::Spectrum::file_of(path))?;
    Ok(checker.path(key, path))
}

impl Options {
    fn sources(&self, checker: &mut Checker) -> Result<Sources, Mistake> {
        let is_table = match &self.input[..] {
            [] => true,
            [one] if one.to_str().is_some_and(|name| checker.is_table(name)) => true,
            [one] => !ogip::Spectrum::is_in(&expand(&checker.path("input", one))[0]),
            _ => false,
        };
        if is_table {
            let input = checker.table(
                "input",
                self.input.first().map(PathBuf::as_path),
                &self.reading,
                &[],
            )?;
            let folder = match &input.origin {
                Origin::Files { paths, .. } => expand(&paths[0])[0]
                    .parent()
                    .unwrap_or(Path::new(""))
                    .to_owned(),
                Origin::Stored(_) => checker.path("input", Path::new("")),
            };
            return Ok(Sources::Table { input, folder });
        }
        let mut spectra = Vec::new();
        for written in &self.input {
            let path = checker.path("input", written);
            match expand(&path) {
                found if found == [path] => spectra.push(spectrum_file(checker, "input", written)?),
                found => spectra.extend(found),
            }
        }
        Ok(Sources::Spectra(spectra))
    }

    /// The files that the options name for the first spectrum, the second, and so on.
    fn files(&self, checker: &mut Checker) -> Result<Vec<Files>, Mistake> {
        let mut named = |key: &str, path: Option<&PathBuf>| match path {
            Some(path) if !Files::is_none(path) => spectrum_file(checker, key, path).map(Some),
            other => Ok(other.cloned()),
        };
        let mut files = vec![Files {
            spectrum: None,
            rmf: named("rmf", self.rmf.as_ref())?,
            arf: named("arf", self.arf.as_ref())?,
            background: named("background", self.background.as_ref())?,
        }];
        for index in 0..self.joint.len().max(self.joint_rmf.len()) {
            let (spectrum, rmf) = (
                named("joint", self.joint.get(index))?,
                named("joint_rmf", self.joint_rmf.get(index))?,
            );
            files.push(Files {
                spectrum,
                rmf,
                ..Files::default()
            });
        }
        Ok(files)
    }

    /// The selection of each spectrum in turn, and last that of all the rest.
    fn selections(&self) -> Result<Vec<Selection>, Mistake> {
        let usual = Selection {
            channels: Channels::Calibrated,
            grouping: self.group.parse().in_option("group")?,
            keep_bad_channels: self.keep_bad_channels,
            statistic: choose(&self.statistic, &Statistic::ALL, Statistic::name)
                .in_option("statistic")?,
        };
        let mut ranges: Vec<_> = self
            .energy
            .iter()
            .map(|range| Channels::Kev(range.red().kev(), range.blue().kev()))
            .collect();
        if let Some(text) = &self.channels {
            let numbers = text.split_once(':').and_then(|(first, last)| {
                Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
            });
            match numbers.filter(|(first, last)| first <= last) {
                None => {
                    refuse!("channels", "write `{text}` as FIRST:LAST, such as 35:480");
                }
                Some(_) if !ranges.is_empty() => {
                    refuse!("channels", "give channels or energies, not both");
                }
                Some((first, last)) => ranges.push(Channels::Numbers(first, last)),
            }
        }
        Ok(ranges
            .into_iter()
            .map(|channels| Selection { channels, ..usual })
            .chain([usual])
            .collect())
    }

    /// The model's settings, but for those from files, which are read when the step runs.
    fn params(&self) -> Result<FitParams, Mistake> {
        let value = |(name, text): &(String, String)| match catalog_io::parse_number(text) {
            Some(value) => Ok((name.to_lowercase(), value)),
            None => refuse!("fix", "`{text}` is not a number"),
        };
        Ok(FitParams {
            model: choose(
                &self.spectral_model,
                &SpectralModel::ALL,
                SpectralModel::name,
            )
            .in_option("spectral_model")?,
            absorber: self.absorber.parse().in_option("absorber")?,
            compton_losses: self.compton_losses,
            tables: Vec::new(),
            predict: Vec::new(),
            table_column: self
                .table_nh
                .as_deref()
                .map(str::parse)
                .transpose()
                .in_option("table_nh")?,
            fixed: self.fix.iter().map(value).collect::<Result<_, _>>()?,
            free: self.free.iter().map(|name| name.to_lowercase()).collect(),
        })
    }
}
