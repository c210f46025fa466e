//! A table's rows as sources to fit.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use foreground::{Lookup, SkyMap};
use spelling::name_key;
use survey::{Column, Foreground, ForegroundChoice, Layout};

use super::files::Files;

/// What a row says about one source.
pub(super) struct Source {
    /// The files of the first spectrum, the second, and so on.
    pub(super) files: Vec<Files>,
    /// NaN if unknown; `None` if it or the Galactic column is impossible.
    pub(super) redshift: Option<f64>,
    pub(super) nh_gal: Lookup,
}

/// Where a table keeps each source's files, redshift and Galactic column.
pub(super) struct SourceColumns<'a> {
    /// For each spectrum, the indices of its columns in the order of [`Files`].
    files: Vec<[Option<usize>; 4]>,
    /// What the options say about each spectrum.
    defaults: &'a [Files],
    folder: &'a Path,
    redshift: Option<Column>,
    default_redshift: f64,
    pub(super) galactic: Foreground,
    /// The map for a source whose position is only in its spectrum's header.
    pub(super) map: Option<SkyMap>,
    /// The columns that name a source: its name and id, or else its first spectrum.
    pub(super) labels: Vec<String>,
}

/// The names of the first spectrum's columns; the second's end in `_2`, and so on.
const NAMES: [&[&str]; 4] = [
    &["spectrum", "pha"],
    &["rmf", "rsp", "respfile"],
    &["arf", "ancrfile"],
    &["background", "bkg", "backfile"],
];

impl<'a> SourceColumns<'a> {
    pub(super) fn new(
        schema: &Schema,
        layout: &Layout,
        step: &'a super::Fit,
        folder: &'a Path,
        galactic: ForegroundChoice,
    ) -> survey::Result<Self> {
        let keys: Vec<String> = schema
            .fields()
            .iter()
            .map(|field| name_key(field.name()))
            .collect();
        let columns_of = |number: usize| {
            let suffix = if number == 1 {
                String::new()
            } else {
                format!("_{number}")
            };
            NAMES.map(|names| {
                names.iter().find_map(|name| {
                    keys.iter()
                        .position(|key| *key == format!("{name}{suffix}"))
                })
            })
        };
        let has_spectrum = |index: usize| {
            step.files
                .get(index)
                .is_some_and(|files| files.spectrum.is_some())
        };
        let all = (1..).map(columns_of).enumerate();
        let files: Vec<_> = all
            .take_while(|(index, columns)| columns[0].is_some() || has_spectrum(*index))
            .map(|(_, columns)| columns)
            .collect();
        if files.is_empty() {
            return Err(survey::Error::Missing(
                "this is neither a PHA file nor a table with a column `spectrum` that names them"
                    .to_owned(),
            ));
        }
        let mut labels = layout.label_columns();
        if labels.is_empty() {
            labels.extend(files[0][0].map(|column| schema.field(column).name().clone()));
        }
        Ok(Self {
            files,
            labels,
            defaults: &step.files,
            folder,
            redshift: layout.column("redshift")?,
            default_redshift: step.redshift.unwrap_or(f64::NAN),
            map: match &galactic {
                ForegroundChoice::TableOr(map) | ForegroundChoice::Map(map) => Some(map.clone()),
                ForegroundChoice::Fixed(_) => None,
            },
            galactic: Foreground::new(layout, "nh_gal", galactic)?,
        })
    }

    /// The most spectra that a source can have.
    pub(super) fn spectra(&self) -> usize {
        self.files.len()
    }

    pub(super) fn describe_galactic(&self) -> String {
        if self.galactic.is_known() {
            self.galactic.to_string()
        } else {
            "the map at the position in each spectrum's header".to_owned()
        }
    }

    /// Fails if a column of `batch` mostly cannot be what it is taken for.
    pub(super) fn check(&self, batch: &RecordBatch) -> survey::Result<()> {
        self.redshift
            .iter()
            .try_for_each(|column| column.check(batch))?;
        self.galactic.check(batch)
    }

    pub(super) fn read(&self, batch: &RecordBatch) -> Vec<Source> {
        let redshifts = self
            .redshift
            .as_ref()
            .map(|column| column.read(batch))
            .unwrap_or_default();
        let (columns, bad_columns) = self.galactic.read(batch);
        let source = |(row, nh_gal): (usize, Lookup)| {
            let own = redshifts.value.get(row).copied().filter(|z| !z.is_nan());
            let possible = !redshifts.bad.contains(&row) && !bad_columns.contains(&row);
            Source {
                files: (0..self.spectra())
                    .map(|spectrum| self.files_of(batch, row, spectrum))
                    .collect(),
                redshift: possible.then_some(own.unwrap_or(self.default_redshift)),
                nh_gal,
            }
        };
        columns.into_iter().enumerate().map(source).collect()
    }

    fn files_of(&self, batch: &RecordBatch, row: usize, spectrum: usize) -> Files {
        let [spectrum_file, rmf, arf, background] = self.files[spectrum].map(|column| {
            let text = catalog_io::text(batch.column(column?), row)?;
            let name = PathBuf::from(Some(text.trim()).filter(|name| !name.is_empty())?);
            Some(if Files::is_none(&name) {
                name
            } else {
                self.folder.join(name)
            })
        });
        let default = self.defaults.get(spectrum).cloned().unwrap_or_default();
        Files {
            spectrum: spectrum_file
                .or(default.spectrum)
                .filter(|name| !Files::is_none(name)),
            rmf: rmf.or(default.rmf),
            arf: arf.or(default.arf),
            background: background.or(default.background),
        }
    }
}
