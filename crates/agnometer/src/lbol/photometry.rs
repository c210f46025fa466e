//! The options that turn a table into corrected SEDs, shared by `lbol` and `train lbol`.

use std::path::{Path, PathBuf};

use bolometric::Settings;
use catalog_io::{ReadOptions, Source, TableReader};
use pipeline::{
    Blame, Checker, Error, Input, InputOptions, Mistake, Result, Stream, Summary, refuse,
    values::{choose, pair, pairs, words},
};
use quantities::{Spectral, SpectralRange};
use sed::{Band, Corrections, Range};
use serde::{Deserialize, Serialize};
use survey::{ForegroundChoice, Layout};

use super::read::QuasarColumns;
use crate::common::{self, CosmologyOptions, ForegroundPlan};

const USUAL: SpectralRange =
    SpectralRange::between(Spectral::from_angstrom(4e4), Spectral::from_kev(10.0));
const CORRECTIONS: [&str; 4] = ["extinction", "igm", "lines", "host"];

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Photometry and corrections")]
pub(crate) struct PhotometryOptions {
    /// The rest-frame range to integrate, within 30um:100keV
    #[arg(long, value_name = "FROM:TO", default_value_t = USUAL)]
    range: SpectralRange,
    /// Corrections that the photometry has already had: extinction, igm, lines, host
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    already_corrected: Vec<String>,
    /// One SFD E(B-V) for all rows [default: the table's ebv, else the built-in map]
    #[arg(long, value_name = "MAG")]
    ebv: Option<f64>,
    /// A HEALPix map of SFD E(B-V) to use for all rows
    #[arg(long, value_name = "FILE")]
    ebv_map: Option<PathBuf>,
    /// The intergalactic absorbers: haardt-madau, inoue, or a file with a table of your own
    #[arg(long, value_name = "MODEL", default_value = super::absorbers::MODELS[0])]
    igm: String,
    /// A band of your own, by wavelength (nb816=8160A) or by a file of wavelength and response
    #[arg(long, value_name = "NAME=WHAT", value_parser = pair)]
    #[serde(with = "pairs")]
    band: Vec<(String, String)>,
    #[command(flatten)]
    #[serde(flatten)]
    cosmology: CosmologyOptions,
}

pipeline::default_from_flags!(PhotometryOptions);

/// A checked input of photometry.
pub(crate) struct Photometry {
    pub(crate) input: Input,
    pub(crate) settings: Settings,
    range: SpectralRange,
    igm: String,
    reddening: ForegroundPlan,
    own_bands: Vec<Band>,
}

impl PhotometryOptions {
    pub(crate) fn check(
        &self,
        input: &InputOptions,
        checker: &mut Checker,
    ) -> Result<Photometry, Mistake> {
        let own_bands = self
            .band
            .iter()
            .map(|(name, what)| own_band(name, what, checker))
            .collect::<Result<Vec<_>, _>>()?;
        let names: Vec<_> = own_bands
            .iter()
            .map(|band| band.name().to_owned())
            .collect();
        let input = checker.table("input", input.input.as_deref(), &input.reading, &names)?;

        let done = self
            .already_corrected
            .iter()
            .map(|word| choose(word, &CORRECTIONS, |name| name));
        let done = done
            .collect::<Result<Vec<_>, _>>()
            .in_option("already_corrected")?;
        let [extinction, igm, lines, host] = CORRECTIONS.map(|name| !done.contains(&name));
        if !extinction && (self.ebv.is_some() || self.ebv_map.is_some()) {
            refuse!(
                "ebv",
                "it has no use where extinction is already corrected; remove one of the two"
            );
        }
        let settings = Settings {
            range: Range::new(self.range.red().angstrom(), self.range.blue().angstrom())
                .in_option("range")?,
            corrections: Corrections {
                extinction,
                igm,
                lines,
                host,
            },
            igm: super::absorbers::model(&self.igm, checker)?,
            cosmology: self.cosmology.check()?,
            ..Settings::default()
        };
        let reddening = ForegroundPlan::check(checker, "ebv", self.ebv, self.ebv_map.as_deref())?;
        Ok(Photometry {
            input,
            settings,
            range: self.range,
            igm: self.igm.clone(),
            reddening,
            own_bands,
        })
    }
}

impl Photometry {
    /// Finds and checks the table's columns, and notes in `summary` what will be used.
    pub(crate) fn columns(
        &self,
        stream: &Stream,
        layout: &Layout,
        summary: &mut Summary,
    ) -> Result<QuasarColumns> {
        self.columns_by(QuasarColumns::new, stream, layout, summary)
    }

    /// The same, where `find` decides which bands are read and needed.
    pub(crate) fn columns_by(
        &self,
        find: impl FnOnce(&Layout, &[Band], Option<ForegroundChoice>) -> survey::Result<QuasarColumns>,
        stream: &Stream,
        layout: &Layout,
        summary: &mut Summary,
    ) -> Result<QuasarColumns> {
        let corrections = self.settings.corrections;
        let reddening = corrections
            .extinction
            .then(|| self.reddening.load())
            .transpose()?;
        let columns = find(layout, &self.own_bands, reddening).in_data(stream)?;
        let sample = stream.sample()?;
        columns.check(&sample).in_data(stream)?;
        let is_band = |column: &survey::Column| matches!(column.kind, survey::Kind::Band(_));
        common::check_slips(stream, layout, &sample, is_band, summary)?;

        common::note_surveys(summary, layout);
        let names: Vec<_> = columns
            .bands
            .iter()
            .map(|band| band.column.name())
            .collect();
        summary.note(
            "bands",
            if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            },
        );
        common::note_unread_bands(summary, layout, |_| true);
        let scalars = columns.scalars().map(|column| match column.to_string() {
            source if source == column.stem => source,
            source => format!("{} ({source})", column.stem),
        });
        summary.note("also read", scalars.collect::<Vec<_>>().join(", "));
        let applied = [
            columns
                .reddening
                .as_ref()
                .map(|reddening| format!("extinction (E(B-V) {reddening})")),
            corrections.igm.then(|| format!("igm ({})", self.igm)),
            corrections.lines.then(|| "lines".to_owned()),
            corrections.host.then(|| "host".to_owned()),
        ];
        let applied: Vec<_> = applied.into_iter().flatten().collect();
        summary.note(
            "corrections",
            if applied.is_empty() {
                "none".to_owned()
            } else {
                applied.join(", ")
            },
        );
        summary.note(
            "range",
            format!("{}; cosmology {}", self.range, self.settings.cosmology),
        );
        Ok(columns)
    }
}

/// The band of `--band name=what`.
fn own_band(name: &str, what: &str, checker: &mut Checker) -> Result<Band, Mistake> {
    let fail = |problem: &dyn std::fmt::Display| Mistake::new("band", format!("{name}: {problem}"));
    let name = spelling::name_key(name);
    match what.parse::<Spectral>() {
        Ok(place) => Band::from_wavelength(&name, place.angstrom()).map_err(|cause| fail(&cause)),
        Err(cause) if what.parse::<f64>().is_ok() => Err(fail(&cause)),
        Err(_) => {
            let [wavelengths_aa, response] =
                read_curve(&checker.input_file("band", Path::new(what))?)
                    .map_err(|cause| fail(&cause))?;
            Band::from_curve(&name, &wavelengths_aa, &response).map_err(|cause| fail(&cause))
        }
    }
}

/// A file's first two columns: wavelengths, in Angstrom unless it states a unit, and responses.
fn read_curve(path: &Path) -> Result<[Vec<f64>; 2]> {
    let reader = TableReader::open(&Source::Path(path.to_owned()), &ReadOptions::default())?;
    let schema = reader.schema();
    let [wavelength, _, ..] = &schema.fields()[..] else {
        return Err(Error::data(
            path.display(),
            "a filter curve needs two columns, wavelength and response",
        ));
    };
    let unit = wavelength
        .metadata()
        .get(catalog_io::keys::UNIT)
        .map_or("Angstrom", String::as_str);
    let to_angstrom = unit
        .parse::<quantities::Unit>()
        .and_then(|unit| unit.conversion(quantities::Kind::Wavelength));
    let to_angstrom = to_angstrom.in_data(path.display())?;
    let mut curve = [Vec::new(), Vec::new()];
    for batch in reader {
        let batch = batch?;
        curve[0].extend(
            catalog_io::numbers(batch.column(0), None)
                .values
                .into_iter()
                .map(|value| to_angstrom.value(value)),
        );
        curve[1].extend(catalog_io::numbers(batch.column(1), None).values);
    }
    Ok(curve)
}
