//! Reading what is subtracted from a spectrum: its background and its correction.

use std::path::Path;

use super::{fits::File, name::find, record::Record, spectrum::SPECTRUM, table::Table};
use crate::{Correction, Error, Spectrum};

/// The columns of a grating's two background strips, with their regions' sizes.
pub(super) const STRIPS: [[&str; 2]; 2] = [
    ["BACKGROUND_UP", "BACKSCUP"],
    ["BACKGROUND_DOWN", "BACKSCDN"],
];

impl Spectrum {
    /// Reads this spectrum's background, which may be in the spectrum's own file: in an extension
    /// of its own, or in a grating's columns.
    pub fn open_background(&self, path: &Path) -> Result<Self, Error> {
        let file = File::open(path)?;
        let table = spectrum_table(&file, true)?;
        let (mut background, record) = Self::read(&table)?;
        background.read_errors(&record)?;
        let strips = STRIPS.iter().filter(|[strip, _]| table.has(strip));
        if self.is_same(&background) && strips.clone().next().is_some() {
            background.errors = None;
            background.counts.fill(0.0);
            background.region_scale.fill(0.0);
            for [strip, size] in strips {
                let sizes = record.values(size, f64::NAN)?;
                if sizes.iter().all(|size| size.is_nan()) {
                    return Err(file.invalid(format!("{strip} needs {size}, its region's size")));
                }
                let counts = record.column(strip, table.factor(strip, None)?)?;
                for (index, (counts, size)) in counts.into_iter().zip(sizes).enumerate() {
                    background.counts[index] += counts;
                    background.region_scale[index] += size;
                }
            }
            background.drop_unusable(|spectrum, index| spectrum.counts[index] >= 0.0)?;
        }
        self.refuse_itself(&background)?;
        Ok(background)
    }

    fn is_same(&self, other: &Self) -> bool {
        let same = |index: usize| {
            self.area_scale[index] * other.area_scale[index] == 0.0
                || (self.size(index) == other.size(index)
                    && (self.counts[index] - other.counts[index]).abs() < 0.5)
        };
        self.counts.len() == other.counts.len() && (0..self.counts.len()).all(same)
    }

    fn refuse_itself(&self, other: &Self) -> Result<(), Error> {
        if self.is_same(other) && self.counts.iter().any(|counts| counts.abs() >= 1.0) {
            let problem = "it is the same spectrum, which would be subtracted from itself";
            return Err(Error::mismatch(&other.path, &self.path, problem));
        }
        Ok(())
    }

    pub(super) fn read_correction(&mut self, record: &Record) -> Result<(), Error> {
        let Some(file) = record.file("CORRFILE") else {
            return Ok(());
        };
        let scale = record.number("CORRSCAL")?;
        if !scale.is_finite() {
            return Err(record.table.invalid("CORRFILE needs CORRSCAL, its factor"));
        }
        if scale != 0.0 {
            let opened = File::open(&file)?;
            let (other, _) = Self::read(&spectrum_table(&opened, true)?)?;
            self.refuse_itself(&other)?;
            let ratios = self.size_over(&other)?;
            self.drop_unusable(|_, index| ratios[index].is_finite())?;
            let good = self.good.iter_mut().zip(&other.good);
            good.for_each(|(own, other)| *own &= other);
            let scaled = |(counts, ratio): (&f64, f64)| scale * ratio * counts;
            self.correction = Some(Correction {
                counts: other.counts.iter().zip(ratios).map(scaled).collect(),
                file: file.clone(),
                scale,
            });
        }
        Ok(())
    }
}

/// The extension of the source or of the background, in a file that may hold both.
pub(super) fn spectrum_table<'a>(file: &'a File, background: bool) -> Result<Table<'a>, Error> {
    let all = file.extensions(&SPECTRUM)?;
    let real = |path: &Path| Spectrum::file_of(path).canonicalize().ok();
    let named = file.keywords(all[0]).text("BACKFILE");
    let names_itself =
        named.is_some_and(|name| real(&find(&name, file.name.file)) == real(file.path));
    let is_background = |&index: &usize| {
        file.keywords(index).is("HDUCLAS2", "BKG") || (names_itself && all[1..] == [index])
    };
    let fitting = all
        .iter()
        .filter(|index| is_background(index) == background);
    let fitting: Vec<_> = fitting.copied().collect();
    file.one_of(if fitting.is_empty() { &all } else { &fitting })
}
