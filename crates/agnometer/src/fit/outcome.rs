//! One source's fit, or the reason why there is none.

use foreground::{Lookup, SkyMap};
use quantities::Position;
use status::Flags;
use xray_fit::{Error, FitParams, Preparation, Selection, Statistic, Status};

use super::{files::Loader, rows::Source};
use crate::common::limits::Quoted;

#[derive(Clone)]
pub(crate) struct Outcome {
    /// The fit, if there is a source to fit.
    pub(crate) fit: Option<xray_fit::Fit>,
    pub(crate) flags: Flags<Status>,
    /// Every doubt or fault, in words.
    pub(crate) message: String,
    /// The statistic of each spectrum, joined by `+`.
    pub(crate) statistics: String,
    /// For each spectrum fitted, its index among the row's.
    pub(super) spectra: Vec<usize>,
    /// What was done to each, its statistic, and the energies fitted in keV.
    pub(super) data: Vec<(Preparation, Statistic, [f64; 2])>,
    pub(super) redshift: f64,
    pub(super) nh_gal: f64,
}

impl Outcome {
    fn failed(status: Status, message: impl ToString) -> Self {
        Self {
            fit: None,
            flags: status.into(),
            message: message.to_string(),
            statistics: String::new(),
            spectra: Vec::new(),
            data: Vec::new(),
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

    pub(super) fn quoted(&self) -> Quoted {
        let ([log_nh, ..], censored) = self.log_nh();
        Quoted {
            log_nh,
            limit: obscuration::Limit::from_sign(censored as f64),
        }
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
        let failed = |status: Status| Outcome::failed(status, status.explanation());
        match source.redshift {
            _ if source.files[0].spectrum.is_none() => failed(Status::NoSpectrum),
            None => failed(Status::BadValue),
            Some(redshift) => self
                .try_fit(source, redshift)
                .unwrap_or_else(|error| match error {
                    Error::Files(ogip::Error::Mismatch { .. }) => {
                        Outcome::failed(Status::MismatchedFiles, error)
                    }
                    Error::Setting(_) => Outcome::failed(Status::BadValue, error),
                    _ => Outcome::failed(Status::BadFile, error),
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
        let mut fit = self
            .params
            .fit(&datasets, or_zero(redshift), or_zero(nh_gal))?;

        let detected = fit.status() != Status::NotDetected;
        // Behind a column ten times the Galaxy's, no error in the latter matters.
        let matters = fit.nh().interval[0] < 10.0 * nh_gal;
        let mut flags = fit.flags;
        flags.raise_if(redshift.is_nan(), Status::NoRedshift);
        flags.raise_if(redshift == 0.0, Status::ZeroRedshift);
        flags.raise_if(nh_gal.is_nan(), Status::NoGalacticColumn);
        flags.raise_if(doubtful && matters, Status::DoubtfulGalacticColumn);
        fit.flags = flags;
        Ok(Outcome {
            flags,
            message: flags.iter().map(in_words).collect::<Vec<_>>().join(". "),
            statistics: datasets
                .iter()
                .map(|data| data.statistic().name())
                .collect::<Vec<_>>()
                .join("+"),
            data: (datasets.iter())
                .map(|data| {
                    (
                        data.preparation().clone(),
                        data.statistic(),
                        data.energy_kev(),
                    )
                })
                .collect(),
            fit: detected.then_some(fit),
            spectra,
            redshift,
            nh_gal,
        })
    }
}

/// A doubt with its meaning, and the option that lifts it.
pub(super) fn in_words(doubt: Status) -> String {
    let advice = match doubt {
        Status::NoRedshift => "; give --redshift",
        Status::NeedsTorusModel => "; use --spectral-model torus",
        Status::NoGalacticColumn | Status::DoubtfulGalacticColumn => "; give --nh-gal",
        _ => "",
    };
    format!("{doubt}: {}{advice}", doubt.explanation())
}
