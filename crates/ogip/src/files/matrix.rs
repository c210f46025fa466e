//! Reading RMF and RSP files.

use std::path::Path;

use quantities::Kind;
use xray_model::EnergyGrid;

use super::{
    fits::{Class, File},
    table::Table,
};
use crate::{Error, Matrix, Setup, matrix::Part};

pub(super) const MATRIX: Class = Class {
    names: &["MATRIX", "SPECRESP MATRIX", "RSP_MATRIX"],
    mark: Some("HDUCLAS2"),
    of: "a response matrix",
};
const EBOUNDS: Class = Class {
    names: &["EBOUNDS"],
    ..MATRIX
};

/// Matrices that differ in one of these are alternatives, and not parts of one.
const SHARED: [&str; 5] = ["RSP_NUM", "TSTART", "INSTRUME", "DETNAM", "FILTER"];

impl Matrix {
    /// Reads an RMF or RSP file. Several matrices in one file are added up, on the finest one's
    /// energy bins.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&File::open(path)?)
    }

    pub(super) fn read(file: &File) -> Result<Self, Error> {
        let indices = file.extensions(&MATRIX)?;
        file.refuse_row()?;
        let bounds = file.only(&EBOUNDS)?;
        let channels_kev = bounds.pairs_kev("E_MIN", "E_MAX")?.into_iter();
        let channels_kev: Vec<_> = channels_kev.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        // The rows are the channels in order: real files have garbage in this column.
        let first_channel = bounds.scalars("CHANNEL")?[0] as i64;
        let keywords = file.keywords(indices[0]);
        let stated = keywords.number("DETCHANS")?;
        if first_channel > 1 && stated.is_some_and(|count| count > bounds.rows as f64) {
            return Err(file.invalid("EBOUNDS leaves out the first of the DETCHANS channels"));
        }

        let read = |&index: &usize| Extension::read(&file.table(index)?, bounds.rows);
        let mut parts = indices.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        parts.sort_by_key(|part| std::cmp::Reverse(part.sums.len()));
        let (energies, includes_area) = (parts[0].energies.clone(), parts[0].includes_area);
        for part in &mut parts[1..] {
            part.rebin(&energies).map_err(|why| file.invalid(why))?;
        }
        let total = |bin: usize| parts.iter().map(|part| part.sums[bin]).sum::<f32>();
        let alike = |&index: &usize| {
            let other = file.keywords(index);
            SHARED
                .iter()
                .all(|key| other.text(key) == keywords.text(key))
        };
        let add_up = indices.iter().all(alike)
            && parts.iter().all(|part| part.includes_area == includes_area)
            && (includes_area || (0..parts[0].sums.len()).all(|bin| total(bin) < 1.5));
        if parts.len() > 1 && !add_up {
            return Err(file.several(&indices));
        }
        Ok(Self {
            path: file.path.to_owned(),
            telescope: keywords.text("TELESCOP").unwrap_or_default(),
            setup: Setup::new(|key| keywords.text(key)),
            includes_area,
            first_channel,
            energies,
            channels_kev,
            parts: parts.into_iter().map(|own| own.part).collect(),
        })
    }
}

/// One MATRIX extension.
struct Extension {
    energies: EnergyGrid,
    part: Part,
    /// The response of all channels to each energy bin.
    sums: Vec<f32>,
    includes_area: bool,
}

impl Extension {
    fn read(table: &Table, channels: usize) -> Result<Self, Error> {
        let keywords = &table.keywords;
        if let Some(factor) = keywords
            .number("EFFAREA")?
            .filter(|&v| v != 1.0 && v != 0.0)
        {
            let advice = "multiply the matrix by it if that is meant, and set it to 1";
            return Err(table.invalid(format!("EFFAREA is {factor}; {advice}")));
        }
        let (mut part, mut sums) = read_rows(table, channels)?;
        let mut bins = table.pairs_kev("ENERG_LO", "ENERG_HI")?;
        if turn_rising(&mut bins) {
            part.rows.reverse();
            sums.reverse();
        }

        // The values outrank the labels: probabilities add up to one, and never to much more.
        // Only a diagonal matrix, which stands for fluxes, has an area of 1 cm² throughout.
        let count = |test: fn(f32) -> bool| sums.iter().filter(|&&sum| test(sum)).count();
        let add_to_one = 2 * count(|sum| (sum - 1.0).abs() < 0.02) > count(|sum| sum > 0.0);
        let spreads = part.runs.iter().any(|(_, run)| run.len() > 1);
        let area_unit = table.factor("MATRIX", Some(Kind::Area));
        let labelled = match keywords.text("HDUCLAS3") {
            Some(class) => class.eq_ignore_ascii_case("FULL"),
            None => table.name.eq_ignore_ascii_case("SPECRESP MATRIX"),
        };
        let factor = *area_unit.as_ref().unwrap_or(&1.0) as f32;
        let includes_area =
            count(|sum| sum > 2.0) > 0 || ((labelled || factor != 1.0) && !(add_to_one && spreads));
        if includes_area && area_unit? != 1.0 {
            part.values.iter_mut().for_each(|value| *value *= factor);
        }
        Ok(Self {
            energies: EnergyGrid::new(bins).map_err(|error| table.invalid(error))?,
            part,
            sums,
            includes_area,
        })
    }

    /// Gives each of finer bins the row that holds its centre.
    fn rebin(&mut self, finer: &EnergyGrid) -> Result<(), &'static str> {
        let (own, finer) = (self.energies.bins_kev(), finer.bins_kev());
        let centre = |bin: &[f64; 2]| 0.5 * (bin[0] + bin[1]);
        if centre(&own[0]) < finer[0][0] || centre(&own[own.len() - 1]) > finer[finer.len() - 1][1]
        {
            return Err("its matrices cover different energies; add one's [number] to its name");
        }
        let row = |bin| {
            let row = own.partition_point(|own| own[1] <= centre(bin));
            match own.get(row).is_some_and(|own| own[0] <= centre(bin)) {
                true => (self.part.rows[row].clone(), self.sums[row]),
                false => (0..0, 0.0),
            }
        };
        (self.part.rows, self.sums) = finer.iter().map(row).unzip();
        Ok(())
    }
}

/// Reverses bins that are in order of wavelength, and says whether they were.
pub(super) fn turn_rising(bins: &mut [[f64; 2]]) -> bool {
    let falls = bins[0][0] > bins[bins.len() - 1][0];
    if falls {
        bins.reverse();
        bins.iter_mut().for_each(|bin| bin.sort_by(f64::total_cmp));
    }
    falls
}

/// The runs of each row, and each row's sum.
fn read_rows(table: &Table, channels: usize) -> Result<(Part, Vec<f32>), Error> {
    let counts = table.scalars("N_GRP")?;
    let (starts, lengths) = (table.vectors("F_CHAN")?, table.vectors("N_CHAN")?);
    let cells = table.vectors("MATRIX")?;
    let row_runs = |row: usize| {
        let runs = starts.row(row).iter().zip(lengths.row(row));
        let runs = runs.take(counts[row] as usize);
        runs.filter(|(_, length)| **length != 0.0)
    };
    let starts_at_zero = || {
        let mut runs = (0..counts.len()).flat_map(row_runs);
        runs.any(|(start, _)| *start == 0.0)
    };
    let origin = table.column_minimum("F_CHAN")?;
    let origin = origin.unwrap_or_else(|| f64::from(!starts_at_zero()));

    let (mut rows, mut runs, mut sums) = (Vec::new(), Vec::new(), Vec::new());
    for (row, &count) in counts.iter().enumerate() {
        let bad_row = |problem| table.invalid(format!("row {} of the matrix {problem}", row + 1));
        let too_few = || bad_row("does not hold the values that N_GRP and N_CHAN promise");
        let listed = starts.row(row).len().min(lengths.row(row).len());
        if !(0.0..=listed as f64).contains(&count) {
            return Err(too_few());
        }
        let (first_run, cell) = (runs.len(), cells.range(row));
        let mut next = cell.start;
        for (&start, &length) in row_runs(row) {
            if !(1.0..=(cell.end - next) as f32).contains(&length) {
                return Err(too_few());
            }
            let (start, end) = (
                f64::from(start) - origin,
                cell.end.min(next + length as usize),
            );
            let first = channels.min(start as usize);
            let kept = end.min(next + channels - first);
            // Some tools pad a row with zeros beyond the last channel.
            if !(start >= 0.0 && cells.values[kept..end].iter().all(|&value| value == 0.0)) {
                return Err(bad_row("reaches channels that EBOUNDS does not list"));
            }
            runs.push((first, next..kept));
            next = end;
        }
        sums.push(sum(&cells.values[cell.start..next]));
        if !sums[row].is_finite() {
            return Err(bad_row("holds a value that is not a number"));
        }
        rows.push(first_run..runs.len());
    }
    let values = cells.values;
    Ok((Part { rows, runs, values }, sums))
}

/// A sum in eight lanes, which the compiler can vectorise.
fn sum(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let add =
        |total: [f32; 8], chunk: &[f32; 8]| std::array::from_fn(|lane| total[lane] + chunk[lane]);
    chunks.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}
