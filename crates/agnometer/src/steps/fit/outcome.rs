//! One source's fit, or the reason why there is none.

use foreground::{Lookup, SkyMap};
use quantities::Position;
use xray_fit::{Error, FitParams, Selection};

use super::{files::Loader, rows::Source};

/// A row's status, and what it means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Status {
    pub(crate) label: &'static str,
    pub(crate) meaning: &'static str,
}

const fn status(label: &'static str, meaning: &'static str) -> Status {
    Status { label, meaning }
}

const NO_SPECTRUM: Status = status("no_spectrum", "the row names no spectrum");
const BAD_VALUE: Status = status(
    "bad_value",
    "the redshift or the Galactic column is impossible",
);
const BAD_FILE: Status = status(
    "bad_file",
    "a file is missing or cannot be used; fit_message names it",
);
const MISMATCHED: Status = status(
    "mismatched_files",
    "two files do not belong together; fit_message names them",
);
const NO_REDSHIFT: Status = status(
    "no_redshift",
    "fitted at z = 0, so nh is the column in the observed frame; give --redshift",
);
const NO_NH_GAL: Status = status(
    "no_nh_gal",
    "the Galactic column is unknown and is part of log_nh; give --nh-gal",
);
const DOUBTFUL_NH_GAL: Status = status(
    "doubtful_nh_gal",
    "the built-in map is too coarse here for so small a column; give --nh-gal",
);

#[derive(Clone)]
pub(crate) struct Outcome {
    /// The fit, if there is a source to fit.
    pub(crate) fit: Option<xray_fit::Fit>,
    pub(crate) status: Status,
    /// Every doubt or fault, in words.
    pub(crate) message: String,
    /// The statistic of each spectrum, joined by `+`.
    pub(crate) statistics: String,
    /// For each spectrum fitted, its index among the row's.
    pub(super) spectra: Vec<usize>,
    pub(super) redshift: f64,
    pub(super) nh_gal: f64,
}

impl Outcome {
    fn failed(status: Status, message: impl ToString) -> Self {
        Self {
            fit: None,
            status,
            message: message.to_string(),
            statistics: String::new(),
            spectra: Vec::new(),
            redshift: f64::NAN,
            nh_gal: f64::NAN,
        }
    }

    /// Whether files or values kept the row from being fitted at all.
    pub(super) fn is_failure(&self) -> bool {
        self.spectra.is_empty()
    }

    /// log N_H with its interval, and -1, 0 or 1 for an upper limit, a measurement or a lower limit.
    pub(crate) fn log_nh(&self) -> ([f64; 3], i64) {
        self.nh()
            .map_or(([f64::NAN; 3], 0), super::columns::log_column)
    }

    /// The column, if the fit says anything about it.
    pub(super) fn nh(&self) -> Option<&xray_fit::Estimate> {
        let nh = self.fit.as_ref()?.nh();
        (!self.redshift.is_nan() && nh.at_bound != [true; 2]).then_some(nh)
    }
}

/// All that is the same for every source.
pub(super) struct Fitter<'a> {
    pub(super) params: &'a FitParams,
    /// That of each spectrum in turn, and last that of all the rest.
    pub(super) selections: &'a [Selection],
    pub(super) loader: &'a Loader,
    /// For a source whose position is only in its spectrum's header.
    pub(super) map: Option<&'a SkyMap>,
}

impl Fitter<'_> {
    pub(super) fn fit(&self, source: &Source) -> Outcome {
        match source.redshift {
            _ if source.files[0].spectrum.is_none() => {
                Outcome::failed(NO_SPECTRUM, NO_SPECTRUM.meaning)
            }
            None => Outcome::failed(BAD_VALUE, BAD_VALUE.meaning),
            Some(redshift) => self
                .try_fit(source, redshift)
                .unwrap_or_else(|error| match error {
                    Error::Files(ogip::Error::Mismatch { .. }) => {
                        Outcome::failed(MISMATCHED, error)
                    }
                    Error::Setting(_) => Outcome::failed(BAD_VALUE, error),
                    _ => Outcome::failed(BAD_FILE, error),
                }),
        }
    }

    fn try_fit(&self, source: &Source, redshift: f64) -> Result<Outcome, Error> {
        let (mut datasets, mut spectra, mut nh_gal) = (Vec::new(), Vec::new(), source.nh_gal);
        for (index, files) in source.files.iter().enumerate() {
            let Some(path) = &files.spectrum else {
                continue;
            };
            let selection = &self.selections[index.min(self.selections.len() - 1)];
            let (dataset, position) = self.loader.load(path, files, selection)?;
            let position = position.and_then(|[ra, dec]| Position::new(ra, dec));
            if let Some((map, position)) = self.map.zip(position).filter(|_| nh_gal.value.is_nan())
            {
                nh_gal = map.at(position);
            }
            datasets.push(dataset.numbered(index + 1));
            spectra.push(index);
        }
        let Lookup {
            value: nh_gal,
            doubtful,
        } = nh_gal;
        let or_zero = |value: f64| if value.is_nan() { 0.0 } else { value };
        let fit = self
            .params
            .fit(&datasets, or_zero(redshift), or_zero(nh_gal))?;

        let own = status(fit.status.name(), fit.status.explanation());
        let detected = fit.status != xray_fit::Status::NotDetected;
        // Behind a column ten times the Galaxy's, no error in the latter matters.
        let matters = |nh_gal: f64| fit.nh().interval[0] < 10.0 * nh_gal;
        let doubts = [
            (detected && redshift.is_nan(), NO_REDSHIFT),
            (fit.status != xray_fit::Status::Ok, own),
            (nh_gal.is_nan(), NO_NH_GAL),
            (doubtful && matters(nh_gal), DOUBTFUL_NH_GAL),
        ];
        let doubts: Vec<Status> = doubts
            .into_iter()
            .filter_map(|(holds, doubt)| holds.then_some(doubt))
            .collect();
        Ok(Outcome {
            status: doubts.first().copied().unwrap_or(own),
            message: doubts
                .iter()
                .map(|doubt| format!("{}: {}", doubt.label, doubt.meaning))
                .collect::<Vec<_>>()
                .join(". "),
            statistics: datasets
                .iter()
                .map(|data| data.statistic().name())
                .collect::<Vec<_>>()
                .join("+"),
            fit: detected.then_some(fit),
            spectra,
            redshift,
            nh_gal,
        })
    }
}
