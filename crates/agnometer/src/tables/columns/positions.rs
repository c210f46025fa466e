//! A table's positions, in the form that a match takes.

use arrow_array::RecordBatch;
use crossmatch::{Matcher, Matches};
use pipeline::{Context, Error, Mapping, Mistake, Result, Stream, refuse};
use rayon::prelude::*;
use survey::{Layout, Positions};

use crate::common;

/// Rows whose positions one thread reads at a time, which keeps them in its cache.
const TASK_ROWS: usize = 4096;

/// An error is a placeholder if it exceeds both so many times the median and so many arcsec.
const PLACEHOLDER_MEDIANS: f64 = 300.0;
const PLACEHOLDER_ARCSEC: f64 = 99.0;

/// The mapping that option `key` asks for with `RA,DEC`, if it is given.
pub(crate) fn position_names(
    key: &str,
    names: &[String],
) -> Result<Vec<(String, String)>, Mistake> {
    match names {
        [] => Ok(Vec::new()),
        [ra, dec] => Ok(vec![("ra".into(), ra.clone()), ("dec".into(), dec.clone())]),
        _ => refuse!(key, "name two columns, as RA,DEC"),
    }
}

/// Positions and their errors; NaN where a row has none.
#[derive(Default)]
pub(crate) struct SkyRows {
    pub(crate) ra_deg: Vec<f64>,
    pub(crate) dec_deg: Vec<f64>,
    pub(crate) error_arcsec: Option<Vec<f64>>,
}

impl SkyRows {
    pub(crate) fn positions(&self) -> crossmatch::Positions<'_> {
        crossmatch::Positions {
            ra_deg: &self.ra_deg,
            dec_deg: &self.dec_deg,
            error_arcsec: self.error_arcsec.as_deref(),
        }
    }

    pub(crate) fn at(&self, row: usize) -> (f64, f64) {
        (self.ra_deg[row], self.dec_deg[row])
    }

    /// Whether no right ascension passes 24, as if they were in hours.
    pub(crate) fn is_within_24(&self) -> bool {
        !self.ra_deg.iter().any(|&ra| ra > 24.0)
    }

    fn append(&mut self, more: Self) {
        self.ra_deg.extend(more.ra_deg);
        self.dec_deg.extend(more.dec_deg);
        if let Some(errors) = more.error_arcsec {
            self.error_arcsec.get_or_insert_default().extend(errors);
        }
    }
}

/// Where a table keeps its positions.
pub(crate) struct PositionColumns {
    pub(crate) layout: Layout,
    pub(crate) positions: Positions,
    /// A name that rounds the position more coarsely than this gives none.
    precision_arcsec: f64,
    pub(crate) error_column: Option<survey::Column>,
    largest_error_arcsec: f64,
    pub(crate) fixed_error_arcsec: Option<f64>,
}

impl PositionColumns {
    /// Finds and checks the positions, with `extra` added to the table's mapping. `option` is the
    /// one with which a user can name them.
    pub(crate) fn find(
        stream: &Stream,
        extra: &[(String, String)],
        precision_arcsec: f64,
        option: &str,
    ) -> Result<Self> {
        let mapping = Mapping {
            columns: [&stream.mapping.columns[..], extra].concat(),
            ..stream.mapping.clone()
        };
        let blame = |cause| {
            stream.blame(format!(
                "{cause} (for this step, {option} RA,DEC names the position columns)"
            ))
        };
        let layout = common::layout_of(&stream.schema, &mapping).map_err(blame)?;
        let sample = stream.sample()?;
        let usable = |positions: &Positions| {
            !positions.from_names()
                || sample.num_rows() == 0
                || positions
                    .read(&sample, precision_arcsec)
                    .iter()
                    .any(Option::is_some)
        };
        let Some(positions) = Positions::find(&layout).map_err(blame)?.filter(usable) else {
            let hint = spelling::suggest("ra", stream.names());
            return Err(stream.blame(format!(
                "no columns are known to hold its positions, and no name spells them out to {precision_arcsec} arcsec; \
                 name the columns with {option} RA,DEC; {hint}"
            )));
        };
        positions.check(&sample).map_err(blame)?;
        Ok(Self {
            layout,
            positions,
            precision_arcsec,
            error_column: None,
            largest_error_arcsec: f64::INFINITY,
            fixed_error_arcsec: None,
        })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.positions
            .fields()
            .into_iter()
            .chain(self.error_column.iter().flat_map(survey::Column::fields))
    }

    pub(crate) fn read(&self, batch: &RecordBatch) -> SkyRows {
        let rows = batch.num_rows();
        let (mut ra_deg, mut dec_deg) = (vec![f64::NAN; rows], vec![f64::NAN; rows]);
        let tasks = ra_deg
            .par_chunks_mut(TASK_ROWS)
            .zip(dec_deg.par_chunks_mut(TASK_ROWS));
        tasks.enumerate().for_each(|(task, (ra, dec))| {
            let positions = self.positions.read(
                &batch.slice(task * TASK_ROWS, ra.len()),
                self.precision_arcsec,
            );
            for ((ra, dec), position) in ra.iter_mut().zip(dec).zip(positions) {
                if let Some(position) = position {
                    (*ra, *dec) = (position.ra_deg(), position.dec_deg());
                }
            }
        });
        let fixed = self.fixed_error_arcsec.map(|error| vec![error; rows]);
        let error_arcsec = self
            .error_column
            .as_ref()
            .map(|column| {
                let mut errors = column.read(batch).value;
                let placeholders = errors
                    .iter_mut()
                    .filter(|error| **error > self.largest_error_arcsec);
                placeholders.for_each(|error| *error = f64::NAN);
                errors
            })
            .or(fixed);
        SkyRows {
            ra_deg,
            dec_deg,
            error_arcsec,
        }
    }

    /// Hands the positions of each batch to `visit`, while the next batch is read.
    pub(crate) fn scan(
        &self,
        context: &Context,
        stream: &Stream,
        mut visit: impl FnMut(SkyRows) -> Result<()> + Send,
    ) -> Result<()> {
        context.scan(stream, self.fields(), |batch| visit(self.read(batch)))
    }

    /// Streams the table past `matcher`. Also says whether no right ascension passed 24.
    pub(crate) fn match_with(
        &self,
        context: &Context,
        stream: &Stream,
        matcher: Matcher,
    ) -> Result<(Matches, bool)> {
        let mut is_within_24 = true;
        let feed = |matcher: &mut Matcher| {
            self.scan(context, stream, |rows| {
                is_within_24 = is_within_24 && rows.is_within_24();
                matcher.push(rows.positions()).map_err(Error::step)
            })
        };
        Ok((matcher.run(feed, Error::step)?, is_within_24))
    }

    /// Takes errors from `column`. One that dwarfs those of the first rows is a placeholder, and
    /// would match everything.
    pub(crate) fn use_errors(
        &mut self,
        column: survey::Column,
        sample: &RecordBatch,
    ) -> survey::Result<()> {
        column.check(sample)?;
        let [median] = regress::quantiles(&column.read(sample).value, [0.5]);
        if !median.is_nan() {
            self.largest_error_arcsec = (PLACEHOLDER_MEDIANS * median).max(PLACEHOLDER_ARCSEC);
        }
        self.error_column = Some(column);
        Ok(())
    }

    pub(crate) fn read_all(&self, context: &Context, stream: &Stream) -> Result<SkyRows> {
        let mut all = SkyRows::default();
        self.scan(context, stream, |rows| {
            all.append(rows);
            Ok(())
        })?;
        Ok(all)
    }
}
