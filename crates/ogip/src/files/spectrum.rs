//! Reading PHA files of type I and II.

use std::path::Path;

use super::{fits::File, spectrum_source::Source};
use crate::{Error, Spectrum};

impl Spectrum {
    /// Reads a PHA file. As in XSPEC, `name.pha{3}` is the third spectrum of a type II file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (name, row) = split_row(path);
        let file = File::open(name)?;
        let table = file.first(&["SPECTRUM"], "a spectrum")?;
        let source = Source::new(&table, row)?;
        let exposure_s = source
            .number("EXPOSURE")?
            .filter(|&time| time > 0.0 && time.is_finite());
        let exposure_s =
            exposure_s.ok_or_else(|| file.invalid("EXPOSURE is missing or not positive"))?;

        let to_counts = if source.column == "RATE" {
            exposure_s
        } else {
            1.0
        };
        let scaled = |values: Vec<f64>| {
            values
                .iter()
                .map(|value| value * to_counts)
                .collect::<Vec<_>>()
        };
        let mut spectrum = Self::new(scaled(source.channels(source.column, 0.0)?), exposure_s);
        spectrum.path = path.to_owned();
        spectrum.telescope = table.keywords.text("TELESCOP").unwrap_or_default();
        spectrum.instrument = table.keywords.text("INSTRUME").unwrap_or_default();
        spectrum.position_deg = ["OBJ", "TARG", "PNT", "NOM"].into_iter().find_map(|kind| {
            let position = [
                table.keywords.number(&format!("RA_{kind}"))?,
                table.keywords.number(&format!("DEC_{kind}"))?,
            ];
            (position != [0.0; 2]).then_some(position)
        });
        if table.has("CHANNEL") {
            let numbers = source.channels("CHANNEL", 0.0)?;
            if numbers.array_windows().any(|[a, b]| b - a != 1.0) {
                return Err(file.invalid("the channels are not consecutive"));
            }
            spectrum.first_channel = numbers[0] as i64;
        }
        if let Some(channels) = table.keywords.number("DETCHANS") {
            spectrum.detector_channels = channels as usize;
        }
        spectrum.systematic = source.channels("SYS_ERR", 0.0)?;
        spectrum.good = source
            .channels("QUALITY", 0.0)?
            .iter()
            .map(|&flag| flag == 0.0)
            .collect();
        spectrum.opens_group = source
            .channels("GROUPING", 0.0)?
            .iter()
            .map(|&flag| flag != -1.0)
            .collect();
        spectrum.region_scale = source.channels("BACKSCAL", 1.0)?;
        spectrum.area_scale = source.channels("AREASCAL", 1.0)?;
        spectrum.is_net = table
            .keywords
            .text("HDUCLAS2")
            .is_some_and(|class| class.eq_ignore_ascii_case("NET"));
        spectrum.background_file = source.file("BACKFILE", name)?;
        spectrum.matrix_file = source.file("RESPFILE", name)?;
        spectrum.area_file = source.file("ANCRFILE", name)?;

        let has_errors = table.has("STAT_ERR") && table.keywords.flag("POISSERR") != Some(true);
        let errors = has_errors
            .then(|| source.channels("STAT_ERR", 0.0))
            .transpose()?;
        spectrum.set_errors(errors.map(scaled))?;
        Ok(spectrum)
    }

    /// Decides whether the counts are Poisson, and marks channels without usable values as bad.
    ///
    /// Some pipelines clear `POISSERR` only because they wrote errors that follow from the counts.
    fn set_errors(&mut self, errors: Option<Vec<f64>>) -> Result<(), Error> {
        for (index, counts) in self.counts.iter_mut().enumerate() {
            let scale = self.region_scale[index] * self.area_scale[index];
            if !(counts.is_finite() && scale.is_finite() && scale > 0.0) {
                (self.good[index], *counts) = (false, 0.0);
            }
        }
        let whole =
            |counts: f64| counts >= 0.0 && (counts - counts.round()).abs() <= 1e-3 + 1e-6 * counts;
        let all_whole = self.counts.iter().all(|&counts| whole(counts));
        let follows_counts = |(&counts, &error): (&f64, &f64)| {
            let near = |expected: f64| (error - expected).abs() <= 0.01 * expected;
            counts < 0.5 || near(counts.sqrt()) || near(1.0 + (counts + 0.75).sqrt())
        };
        let poisson = |errors: &Vec<f64>| {
            all_whole && !self.is_net && self.counts.iter().zip(errors).all(follows_counts)
        };
        self.errors = errors.filter(|errors| !poisson(errors));
        match &self.errors {
            Some(errors) => {
                for (good, error) in self.good.iter_mut().zip(errors) {
                    *good &= error.is_finite() && *error >= 0.0;
                }
            }
            None if all_whole => self
                .counts
                .iter_mut()
                .for_each(|counts| *counts = counts.round()),
            None if self.counts.iter().any(|&counts| counts < 0.0) => {
                return Err(Error::invalid(
                    &self.path,
                    "there are negative counts but no STAT_ERR column",
                ));
            }
            None => {}
        }
        Ok(())
    }

    /// Whether a file is meant as a spectrum, by its extension or by its content.
    pub fn is_in(path: &Path) -> bool {
        let file = Self::file_of(path);
        let by_name = file.extension().is_some_and(|end| {
            ["pha", "pi"]
                .iter()
                .any(|known| end.eq_ignore_ascii_case(known))
        });
        by_name || (file.is_file() && File::open(file).is_ok_and(|file| file.has(&["SPECTRUM"])))
    }

    /// The file that [`open`](Self::open) reads for this name: the name without any `{row}`.
    pub fn file_of(path: &Path) -> &Path {
        split_row(path).0
    }
}

fn split_row(path: &Path) -> (&Path, Option<usize>) {
    let split = || {
        let (name, row) = path.to_str()?.strip_suffix('}')?.rsplit_once('{')?;
        Some((Path::new(name), Some(row.parse().ok()?)))
    };
    split().unwrap_or((path, None))
}
