//! Redistribution matrices: RMF and RSP files.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use xray_model::EnergyGrid;

use crate::{Error, fits::File};

/// For each bin of photon energy, the response of each detector channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    /// The file, for messages.
    pub path: PathBuf,
    /// The `TELESCOP` keyword, or nothing.
    pub telescope: String,
    /// Whether the values are areas in cm², as in an RSP file, rather than probabilities.
    pub includes_area: bool,
    /// The number of the first channel in `EBOUNDS`.
    pub first_channel: i64,
    energies: EnergyGrid,
    channels_kev: Vec<[f64; 2]>,
    /// For each energy bin, its part of `runs`.
    rows: Vec<Range<usize>>,
    /// The index of each run's first channel, and its part of `values`.
    runs: Vec<(usize, Range<usize>)>,
    values: Vec<f32>,
}

impl Matrix {
    /// A matrix of probabilities, with channels numbered from 1. For each energy bin, `row` gives
    /// the index of the first channel reached and the values from there on.
    pub fn from_rows(
        energies: EnergyGrid,
        channels_kev: Vec<[f64; 2]>,
        row: impl Fn(usize) -> (usize, Vec<f32>),
    ) -> Self {
        let (mut runs, mut values) = (Vec::new(), Vec::new());
        for (first, mut run) in (0..energies.bins_kev().len()).map(row) {
            let first = first.min(channels_kev.len());
            run.truncate(channels_kev.len() - first);
            runs.push((first, values.len()..values.len() + run.len()));
            values.append(&mut run);
        }
        Self {
            path: PathBuf::new(),
            telescope: String::new(),
            includes_area: false,
            first_channel: 1,
            energies,
            channels_kev,
            rows: (0..runs.len()).map(|bin| bin..bin + 1).collect(),
            runs,
            values,
        }
    }

    /// The matrix of a detector whose channels are the energy bins themselves.
    pub(crate) fn diagonal(energies: EnergyGrid) -> Self {
        let channels_kev = energies.bins_kev().to_vec();
        Self::from_rows(energies, channels_kev, |bin| (bin, vec![1.0]))
    }

    /// Reads an RMF or RSP file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&File::open(path)?)
    }

    pub(crate) const EXTENSIONS: [&str; 2] = ["MATRIX", "SPECRESP MATRIX"];

    pub(crate) fn read(file: &File) -> Result<Self, Error> {
        let table = file.only(&Self::EXTENSIONS, "a response matrix")?;
        let bounds = file.only(&["EBOUNDS"], "a response matrix")?;
        let channels_kev = bounds.pairs("E_MIN", "E_MAX")?;
        let channels_kev: Vec<_> = channels_kev
            .iter()
            .map(|&[a, b]| [a.min(b), a.max(b)])
            .collect();
        let first_channel = bounds.scalars("CHANNEL")?[0] as i64;

        let energies = table.energies()?;
        let counts = table.scalars("N_GRP")?;
        let (starts, lengths) = (table.vectors("F_CHAN")?, table.vectors("N_CHAN")?);
        let cells = table.vectors("MATRIX")?;
        let row_runs = |row: usize| {
            let runs = starts
                .row(row)
                .iter()
                .zip(lengths.row(row))
                .take(counts[row] as usize);
            runs.filter(|(_, length)| **length > 0.0)
        };
        let starts_at_zero = || {
            (0..counts.len())
                .flat_map(row_runs)
                .any(|(start, _)| *start == 0.0)
        };
        let origin = table
            .column_minimum("F_CHAN")
            .unwrap_or_else(|| f64::from(!starts_at_zero()));

        let (mut rows, mut runs) = (Vec::new(), Vec::new());
        let mut largest_sum = 0f32;
        for (row, &count) in counts.iter().enumerate() {
            let bad_row =
                |problem| file.invalid(format!("row {} of the matrix {problem}", row + 1));
            let (first_run, cell) = (runs.len(), cells.range(row));
            let mut next = cell.start;
            for (&start, &length) in row_runs(row) {
                let start = f64::from(start) - origin;
                if !(start >= 0.0 && start + f64::from(length) <= channels_kev.len() as f64) {
                    return Err(bad_row("reaches channels that EBOUNDS does not list"));
                }
                runs.push((start as usize, next..next + length as usize));
                next += length as usize;
            }
            let listed = starts.row(row).len().min(lengths.row(row).len());
            if next > cell.end || count as usize > listed {
                return Err(bad_row("holds fewer values than N_GRP and N_CHAN promise"));
            }
            let sum = sum(&cells.values[cell.start..next]);
            if !sum.is_finite() {
                return Err(bad_row("holds a value that is not a number"));
            }
            largest_sum = largest_sum.max(sum);
            rows.push(first_run..runs.len());
        }

        // Probabilities cannot add up to much more than one, whatever the header says.
        let includes_area = largest_sum > 2.0
            || match table.keywords.text("HDUCLAS3") {
                Some(class) => class.eq_ignore_ascii_case("FULL"),
                None => table.name == "SPECRESP MATRIX",
            };
        Ok(Self {
            path: file.path().to_owned(),
            telescope: table.keywords.text("TELESCOP").unwrap_or_default(),
            includes_area,
            first_channel,
            energies,
            channels_kev,
            rows,
            runs,
            values: cells.values,
        })
    }

    /// The bins of photon energy.
    pub fn energies(&self) -> &EnergyGrid {
        &self.energies
    }

    /// The nominal lower and upper energy of each channel. They fall for a grating.
    pub fn channels_kev(&self) -> &[[f64; 2]] {
        &self.channels_kev
    }

    /// The runs of channels that one energy bin reaches: the first one's index, and the values.
    pub fn runs(&self, bin: usize) -> impl Iterator<Item = (usize, &[f32])> {
        let runs = self.runs[self.rows[bin].clone()].iter();
        runs.map(|(channel, values)| (*channel, &self.values[values.clone()]))
    }
}

/// A sum in eight lanes, which the compiler can vectorise.
fn sum(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let add =
        |total: [f32; 8], chunk: &[f32; 8]| std::array::from_fn(|lane| total[lane] + chunk[lane]);
    chunks.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}
