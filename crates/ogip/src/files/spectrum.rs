//! Reading PHA files of type I and II.

use std::path::Path;

use quantities::Kind;

use super::{
    background::{STRIPS, spectrum_table},
    fits::{Class, File},
    keywords::is_true,
    name::Name,
    record::Record,
    table::Table,
};
use crate::{Error, Spectrum};

pub(super) const SPECTRUM: Class = Class {
    names: &["SPECTRUM"],
    mark: Some("HDUCLAS1"),
    of: "a spectrum",
};

impl Spectrum {
    /// Reads a PHA file, and the correction file that it names.
    ///
    /// As in XSPEC, `name.pha[2]` is the second extension, and `name.pha{3}` the third spectrum of a
    /// type II file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path)?;
        let table = spectrum_table(&file, false)?;
        let (mut spectrum, record) = Self::read(&table)?;
        spectrum.read_errors(&record)?;
        spectrum.read_correction(&record)?;
        if !spectrum.is_net && STRIPS.iter().any(|[strip, _]| table.has(strip)) {
            spectrum.background_file.get_or_insert(path.to_owned());
        }
        Ok(spectrum)
    }

    /// All but the errors and the correction.
    pub(super) fn read<'a>(table: &'a Table<'a>) -> Result<(Self, Record<'a>), Error> {
        let keywords = &table.keywords;
        let record = Record::new(table, data_column(table), "spectra")?;
        let exposure_s = record.number("EXPOSURE")? * table.factor("EXPOSURE", Some(Kind::Time))?;
        if !(exposure_s > 0.0 && exposure_s.is_finite()) {
            return Err(table.invalid("EXPOSURE is missing or not positive"));
        }
        let column = data_column(table);
        let counts = record.column(column, to_counts(table, column, exposure_s)?)?;
        let flags = |name, test: fn(f64) -> bool| {
            Ok::<_, Error>(record.values(name, 0.0)?.into_iter().map(test).collect())
        };
        let mut spectrum = Self {
            path: keywords.path.to_owned(),
            telescope: keywords.text("TELESCOP").unwrap_or_default(),
            instrument: keywords.text("INSTRUME").unwrap_or_default(),
            setup: record.setup(),
            position_deg: ["OBJ", "TARG", "PNT", "NOM"].into_iter().find_map(|kind| {
                let angle = |axis| keywords.number(&format!("{axis}_{kind}")).ok()?;
                Some([angle("RA")?, angle("DEC")?]).filter(|&position| position != [0.0; 2])
            }),
            systematic: record.values("SYS_ERR", 0.0)?,
            good: flags("QUALITY", |flag| flag == 0.0)?,
            opens_group: flags("GROUPING", |flag| flag != -1.0)?,
            region_scale: record.values("BACKSCAL", 1.0)?,
            area_scale: record.values("AREASCAL", 1.0)?,
            is_net: keywords.is("HDUCLAS2", "NET"),
            background_file: record.file("BACKFILE"),
            matrix_file: record.file("RESPFILE"),
            area_file: record.file("ANCRFILE"),
            ..Self::new(counts, exposure_s)
        };
        if table.has("CHANNEL") {
            let numbers = record.column("CHANNEL", 1.0)?;
            if numbers.array_windows().any(|[a, b]| b - a != 1.0) {
                return Err(table.invalid("the channels are not consecutive"));
            }
            spectrum.first_channel = numbers[0] as i64;
        }
        if let Some(channels) = keywords.number("DETCHANS")? {
            spectrum.detector_channels = channels as usize;
        }
        let share = match table.unit("SYS_ERR").as_str() {
            "%" | "percent" => 0.01,
            _ => table.factor("SYS_ERR", None)?,
        };
        spectrum.systematic.iter_mut().for_each(|own| *own *= share);
        spectrum.drop_unusable(|spectrum, index| spectrum.systematic[index].is_finite())?;
        Ok((spectrum, record))
    }

    /// Takes the area from channels without usable values, so that no choice can bring them back.
    pub(super) fn drop_unusable(
        &mut self,
        usable: impl Fn(&Self, usize) -> bool,
    ) -> Result<(), Error> {
        for index in 0..self.counts.len() {
            let scales = [self.region_scale[index], self.area_scale[index]];
            let scaled = scales.iter().all(|&scale| scale > 0.0 && scale.is_finite());
            if !(scaled && self.counts[index].is_finite() && usable(self, index)) {
                (self.good[index], self.counts[index], self.area_scale[index]) = (false, 0.0, 0.0);
            }
        }
        if self.area_scale.iter().all(|&scale| scale == 0.0) {
            let problem =
                "no channel has usable counts and errors, and BACKSCAL and AREASCAL above 0";
            return Err(Error::invalid(&self.path, problem));
        }
        Ok(())
    }

    /// Decides whether the counts are Poisson.
    ///
    /// Some pipelines clear `POISSERR` only because they wrote errors that follow from the counts.
    pub(super) fn read_errors(&mut self, record: &Record) -> Result<(), Error> {
        let table = record.table;
        let stated = record.text("POISSERR").map(|text| is_true(&text));
        let has_errors =
            stated != Some(true) && (table.has("STAT_ERR") || record.number("STAT_ERR")? > 0.0);
        let whole =
            |counts: f64| counts >= 0.0 && (counts - counts.round()).abs() <= 1e-3 + 1e-6 * counts;
        let all_whole = self.counts.iter().all(|&counts| whole(counts));
        if has_errors {
            let own_unit = !table.unit("STAT_ERR").is_empty();
            let like = if own_unit {
                "STAT_ERR"
            } else {
                data_column(table)
            };
            let factor = to_counts(table, like, self.exposure_s)?;
            let mut errors = record.values("STAT_ERR", 0.0)?;
            errors.iter_mut().for_each(|error| *error *= factor);
            let follows_counts = |(&counts, &error): (&f64, &f64)| {
                let near = |expected: f64| (error - expected).abs() <= 0.01 * expected;
                counts < 0.5 || near(counts.sqrt()) || near(1.0 + (counts + 0.75).sqrt())
            };
            if !all_whole || self.is_net || !self.counts.iter().zip(&errors).all(follows_counts) {
                self.drop_unusable(|_, index| (0.0..f64::INFINITY).contains(&errors[index]))?;
                self.errors = Some(errors);
                return Ok(());
            }
        }
        if all_whole {
            self.counts.iter_mut().for_each(|own| *own = own.round());
        } else if self.counts.iter().any(|&counts| counts < 0.0) {
            return Err(table.invalid("there are negative counts but no STAT_ERR column"));
        } else if says_rate(table) && !table.has("RATE") {
            return Err(table.invalid("HDUCLAS3 says RATE, but the column is named COUNTS"));
        } else if stated == Some(false) {
            return Err(table.invalid("POISSERR is false, but there is no STAT_ERR column"));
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
        by_name || (file.is_file() && File::open(file).is_ok_and(|file| file.has(&SPECTRUM)))
    }

    /// The file that is read for this name: the name without any `[extension]` or `{row}`.
    pub fn file_of(path: &Path) -> &Path {
        Name::new(path).file
    }
}

fn says_rate(table: &Table) -> bool {
    table.keywords.is("HDUCLAS3", "RATE") || table.keywords.is("HDUCLAS4", "RATE")
}

fn data_column(table: &Table) -> &'static str {
    match table.has("RATE") && (says_rate(table) || !table.has("COUNTS")) {
        true => "RATE",
        false => "COUNTS",
    }
}

/// The factor that turns the data, or their errors, into counts.
fn to_counts(table: &Table, column: &str, exposure_s: f64) -> Result<f64, Error> {
    Ok(match data_column(table) {
        "RATE" => exposure_s * table.factor(column, Some(Kind::CountRate))?,
        _ => table.factor(column, None)?,
    })
}
