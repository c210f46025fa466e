//! Reading RMF, ARF and RSP files.

use std::{path::Path, sync::Arc};

use xray_model::EnergyGrid;

use super::fits::File;
use crate::{Area, Error, Matrix, Response};

impl Response {
    /// Reads an RSP file, an RMF file with its ARF, or an ARF alone. An ARF alone stands for a
    /// detector that measures each photon's energy exactly.
    pub fn open(path: &Path, area: Option<&Path>) -> Result<Self, Error> {
        let file = File::open(path)?;
        if area.is_some() || file.has(&Matrix::EXTENSIONS) {
            return Self::new(
                Arc::new(Matrix::read(&file)?),
                area.map(Area::open).transpose()?,
            );
        }
        let area = Area::read(&file)?;
        let mut matrix = Matrix::diagonal(area.energies.clone());
        matrix.path = area.path.clone();
        Self::new(Arc::new(matrix), Some(area))
    }
}

impl Area {
    /// Reads an ARF file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&File::open(path)?)
    }

    fn read(file: &File) -> Result<Self, Error> {
        let table = file.only(&["SPECRESP"], "an effective area (ARF)")?;
        let area_cm2 = table.scalars("SPECRESP")?;
        if area_cm2.iter().all(|&area| area <= 0.0) {
            return Err(file.invalid("the effective area is zero at every energy"));
        }
        Ok(Self {
            path: file.path().to_owned(),
            telescope: table.keywords.text("TELESCOP").unwrap_or_default(),
            energies: table.energies()?,
            area_cm2: area_cm2.into_iter().map(|area| area.max(0.0)).collect(),
        })
    }
}

impl Matrix {
    /// The matrix of a detector whose channels are the energy bins themselves.
    fn diagonal(energies: EnergyGrid) -> Self {
        let channels_kev = energies.bins_kev().to_vec();
        Self::from_rows(energies, channels_kev, |bin| (bin, vec![1.0]))
    }

    /// Reads an RMF or RSP file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&File::open(path)?)
    }

    pub(super) const EXTENSIONS: [&str; 2] = ["MATRIX", "SPECRESP MATRIX"];

    fn read(file: &File) -> Result<Self, Error> {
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
}

/// A sum in eight lanes, which the compiler can vectorise.
fn sum(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let add =
        |total: [f32; 8], chunk: &[f32; 8]| std::array::from_fn(|lane| total[lane] + chunk[lane]);
    chunks.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}
