//! Writing the same formats, so that simulated data can go where real data go.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use arrow_array::{
    ArrayRef, Float64Array, Int32Array, ListArray, RecordBatch, StringArray,
    types::{Float32Type, Int32Type},
};
use catalog_io::{AtomicFile, Destination, TableWriter, WriteOptions};
use xray_model::EnergyGrid;

use crate::{Area, Error, Matrix, Spectrum, TableModel};

const BLOCK_BYTES: usize = 2880;

#[derive(Default)]
struct Extension {
    keywords: Vec<(String, String)>,
    columns: Vec<(String, ArrayRef)>,
}

impl Extension {
    fn new(name: &str, class: &str) -> Self {
        Self::default()
            .keyword("EXTNAME", name)
            .keyword("HDUCLASS", "OGIP")
            .keyword("HDUCLAS1", class)
    }

    fn keyword(mut self, key: &str, value: impl ToString) -> Self {
        self.keywords.push((key.to_owned(), value.to_string()));
        self
    }

    fn column(mut self, name: &str, values: ArrayRef) -> Self {
        self.columns.push((name.to_owned(), values));
        self
    }

    fn doubles(self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.column(name, Arc::new(Float64Array::from_iter_values(values)))
    }

    fn integers(self, name: &str, values: impl IntoIterator<Item = i32>) -> Self {
        self.column(name, Arc::new(Int32Array::from_iter_values(values)))
    }

    fn vectors(self, name: &str, rows: impl Iterator<Item = Vec<f32>>) -> Self {
        let rows = rows.map(|row| Some(row.into_iter().map(Some)));
        self.column(
            name,
            Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(rows)),
        )
    }

    fn counts(self, name: &str, rows: impl Iterator<Item = Vec<usize>>) -> Self {
        let rows = rows.map(|row| Some(row.into_iter().map(|count| Some(count as i32))));
        self.column(
            name,
            Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>(rows)),
        )
    }

    fn edges(self, [lo, hi]: [&str; 2], bins: &[[f64; 2]]) -> Self {
        self.doubles(lo, bins.iter().map(|bin| bin[0]))
            .doubles(hi, bins.iter().map(|bin| bin[1]))
    }

    fn energies(self, energies: &EnergyGrid) -> Self {
        self.edges(["ENERG_LO", "ENERG_HI"], energies.bins_kev())
    }

    /// A keyword if all channels share one value, and a column if not.
    fn per_channel(self, name: &str, values: &[f64]) -> Self {
        match values {
            [first, ..] if values.iter().all(|value| value == first) => {
                self.keyword(name, format!("{first:.15E}"))
            }
            _ => self.doubles(name, values.iter().copied()),
        }
    }
}

/// Writes a file, replacing any of that name. `primary` holds logicals and numbers only.
///
/// A table writer makes files of one extension, so their extensions are joined here.
fn write(path: &Path, primary: &[(&str, String)], extensions: Vec<Extension>) -> Result<(), Error> {
    let failed = |cause: io::Error| Error::invalid(path, cause);
    let required = [
        ("SIMPLE", "T"),
        ("BITPIX", "8"),
        ("NAXIS", "0"),
        ("EXTEND", "T"),
    ];
    let cards = required
        .into_iter()
        .chain(primary.iter().map(|(key, value)| (*key, value.as_str())));
    let header: String = cards
        .map(|(key, value)| format!("{key:<8}= {value:>20}{:50}", ""))
        .collect();
    let mut file = AtomicFile::create(path, true)?;
    write!(file, "{:<BLOCK_BYTES$}", header + "END").map_err(failed)?;

    let scratch = tempfile::tempdir().map_err(failed)?;
    let part = scratch.path().join("part.fits");
    for extension in extensions {
        let batch = RecordBatch::try_from_iter(extension.columns)
            .map_err(|cause| Error::invalid(path, cause))?;
        let mut schema = batch.schema().as_ref().clone();
        schema.metadata.extend(extension.keywords);
        let options = WriteOptions {
            overwrite: true,
            ..WriteOptions::default()
        };
        let mut writer =
            TableWriter::create(&Destination::Path(part.clone()), Arc::new(schema), &options)?;
        writer.write(&batch)?;
        writer.finish()?;
        file.write_all(&fs::read(&part).map_err(failed)?[BLOCK_BYTES..])
            .map_err(failed)?;
    }
    Ok(file.commit()?)
}

fn logical(value: bool) -> String {
    if value { "T" } else { "F" }.to_owned()
}

impl Spectrum {
    /// Writes a type I PHA file. The files that it names are written as they stand.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let name = |file: &Option<std::path::PathBuf>| {
            file.as_ref()
                .map_or("none".into(), |file| file.display().to_string())
        };
        let mut table = Extension::new("SPECTRUM", "SPECTRUM")
            .keyword("HDUCLAS2", if self.is_net { "NET" } else { "TOTAL" })
            .keyword("TELESCOP", &self.telescope)
            .keyword("INSTRUME", &self.instrument)
            .keyword("CHANTYPE", "PI")
            .keyword("EXPOSURE", format!("{:.15E}", self.exposure_s))
            .keyword("DETCHANS", self.detector_channels)
            .keyword("POISSERR", logical(self.errors.is_none()))
            .keyword("BACKFILE", name(&self.background_file))
            .keyword("RESPFILE", name(&self.matrix_file))
            .keyword("ANCRFILE", name(&self.area_file))
            .integers(
                "CHANNEL",
                (self.first_channel as i32..).take(self.counts.len()),
            )
            .integers(
                "QUALITY",
                self.good.iter().map(|&good| if good { 0 } else { 5 }),
            )
            .integers(
                "GROUPING",
                self.opens_group
                    .iter()
                    .map(|&opens| if opens { 1 } else { -1 }),
            )
            .per_channel("SYS_ERR", &self.systematic)
            .per_channel("BACKSCAL", &self.region_scale)
            .per_channel("AREASCAL", &self.area_scale);
        if let Some([ra, dec]) = self.position_deg {
            table = table
                .per_channel("RA_OBJ", &[ra])
                .per_channel("DEC_OBJ", &[dec]);
        }
        let rates = |counts: &[f64]| {
            counts
                .iter()
                .map(|counts| counts / self.exposure_s)
                .collect::<Vec<_>>()
        };
        let table = match &self.errors {
            Some(errors) => table
                .doubles("RATE", rates(&self.counts))
                .doubles("STAT_ERR", rates(errors)),
            None => table.doubles("COUNTS", self.counts.iter().copied()),
        };
        write(path, &[], vec![table])
    }
}

impl Area {
    /// Writes an ARF file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let table = Extension::new("SPECRESP", "RESPONSE")
            .keyword("HDUCLAS2", "SPECRESP")
            .keyword("TELESCOP", &self.telescope)
            .energies(&self.energies)
            .doubles("SPECRESP", self.area_cm2.iter().copied());
        write(path, &[], vec![table])
    }
}

impl Matrix {
    /// Writes an RMF file, or an RSP file if the matrix includes the area.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let (rows, channels) = (0..self.energies().bins_kev().len(), self.channels_kev());
        let matrix = Extension::new(
            Self::EXTENSIONS[usize::from(self.includes_area)],
            "RESPONSE",
        )
        .keyword("HDUCLAS2", "RSP_MATRIX")
        .keyword(
            "HDUCLAS3",
            if self.includes_area { "FULL" } else { "REDIST" },
        )
        .keyword("TELESCOP", &self.telescope)
        .keyword("DETCHANS", channels.len())
        .energies(self.energies())
        .integers(
            "N_GRP",
            rows.clone().map(|row| self.runs(row).count() as i32),
        )
        .counts(
            "F_CHAN",
            rows.clone()
                .map(|row| self.runs(row).map(|(first, _)| first + 1).collect()),
        )
        .counts(
            "N_CHAN",
            rows.clone()
                .map(|row| self.runs(row).map(|(_, run)| run.len()).collect()),
        )
        .vectors(
            "MATRIX",
            rows.map(|row| self.runs(row).flat_map(|(_, run)| run).copied().collect()),
        );
        let bounds = Extension::new("EBOUNDS", "RESPONSE")
            .keyword("HDUCLAS2", "EBOUNDS")
            .keyword("DETCHANS", channels.len())
            .integers(
                "CHANNEL",
                (self.first_channel as i32..).take(channels.len()),
            )
            .edges(["E_MIN", "E_MAX"], channels);
        write(path, &[], vec![matrix, bounds])
    }
}

impl TableModel {
    /// Writes a table model.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        const CLASS: &str = "XSPEC TABLE MODEL";
        let each = || self.parameters.iter();
        let axes: Vec<_> = each()
            .map(|p| &p.values)
            .filter(|axis| !axis.is_empty())
            .collect();
        let bounds: Vec<_> = each().map(|p| p.bounds).collect();
        let parameters = Extension::new("PARAMETERS", CLASS)
            .keyword("NINTPARM", axes.len())
            .keyword("NADDPARM", self.parameters.len() - axes.len())
            .column(
                "NAME",
                Arc::new(StringArray::from_iter_values(each().map(|p| &p.name))),
            )
            .integers("METHOD", each().map(|p| p.logarithmic.into()))
            .doubles("INITIAL", each().map(|p| p.initial))
            .doubles("DELTA", each().map(|p| if p.frozen { -0.01 } else { 0.01 }))
            .edges(["MINIMUM", "MAXIMUM"], &bounds)
            .edges(["BOTTOM", "TOP"], &bounds)
            .integers("NUMBVALS", each().map(|p| p.values.len() as i32))
            .vectors(
                "VALUE",
                each().map(|p| p.values.iter().map(|&value| value as f32).collect()),
            );

        let points = axes
            .iter()
            .fold(vec![Vec::new()], |points: Vec<Vec<f32>>, axis| {
                let extend = |point: &Vec<f32>| {
                    axis.iter()
                        .map(|&value| [point, &[value as f32][..]].concat())
                        .collect::<Vec<_>>()
                };
                points.iter().flat_map(extend).collect()
            });
        let mut spectra = Extension::new("SPECTRA", CLASS).vectors("PARAMVAL", points.into_iter());
        for (number, values) in self.spectra.iter().enumerate() {
            let rows = values
                .chunks(self.energies.bins_kev().len())
                .map(<[f32]>::to_vec);
            spectra = spectra.vectors(&Self::spectrum_column(number), rows);
        }

        let mut primary = vec![
            ("ADDMODEL", logical(self.additive)),
            ("REDSHIFT", logical(self.redshifted)),
        ];
        let limits = ["LOELIMIT", "HIELIMIT"].into_iter().zip(self.outside);
        primary.extend(limits.filter_map(|(key, value)| Some((key, format!("{:.9E}", value?)))));
        write(
            path,
            &primary,
            vec![
                parameters,
                Extension::new("ENERGIES", CLASS).energies(&self.energies),
                spectra,
            ],
        )
    }
}
