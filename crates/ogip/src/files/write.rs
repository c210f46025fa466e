//! Writing the same formats, so that simulated data can go where real data go.

use std::path::{Path, PathBuf};

use super::cfitsio::Fits;
use crate::{Area, Error, Matrix, Spectrum, TableModel};

const ENERGIES: [&str; 2] = ["ENERG_LO", "ENERG_HI"];

impl Fits {
    fn extension(&mut self, name: &str, version: &str, classes: &[&str]) -> &mut Self {
        self.table(name).text("HDUCLASS", "OGIP");
        for (level, class) in (1..).zip(classes) {
            self.text(&format!("HDUCLAS{level}"), class);
        }
        self.text("HDUVERS", version)
    }

    fn edges(&mut self, [lo, hi]: [&str; 2], unit: &str, bins: &[[f64; 2]]) -> &mut Self {
        self.values([lo, "D", unit], bins.iter().map(|bin| bin[0]))
            .values([hi, "D", unit], bins.iter().map(|bin| bin[1]))
    }

    fn channels(&mut self, first: i64, count: usize) -> &mut Self {
        let numbers = (0..count).map(|index| first as f64 + index as f64);
        self.values(["CHANNEL", "J", ""], numbers)
            .integer("TLMIN1", first)
    }

    /// A keyword if all channels share one value, and a column if not.
    fn per_channel(&mut self, name: &str, values: &[f64]) -> &mut Self {
        match values {
            [first, rest @ ..] if rest.iter().all(|v| v == first) => self.number(name, *first),
            _ => self.values([name, "D", ""], values.iter().copied()),
        }
    }

    fn file(&mut self, key: &str, file: Option<&PathBuf>) -> &mut Self {
        let name = file.map_or("none".into(), |file| file.to_string_lossy());
        self.text(key, &name)
    }
}

impl Spectrum {
    /// Writes a type I PHA file. The files that it names are written as they stand.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let class = if self.is_net { "NET" } else { "TOTAL" };
        let quality = self.good.iter().map(|&good| if good { 0 } else { 5 });
        let grouping = self.opens_group.iter().map(|&new| if new { 1 } else { -1 });
        let correction = self.correction.as_ref();
        let rate = |counts: &f64| counts / self.exposure_s;
        Fits::write(path, |fits| {
            fits.extension("SPECTRUM", "1.2.1", &["SPECTRUM", class])
                .text("TELESCOP", &self.telescope)
                .text("INSTRUME", &self.instrument)
                .text("CHANTYPE", self.setup.channel_type())
                .number("EXPOSURE", self.exposure_s)
                .integer("DETCHANS", self.detector_channels as i64)
                .flag("POISSERR", self.errors.is_none())
                .file("BACKFILE", self.background_file.as_ref())
                .file("RESPFILE", self.matrix_file.as_ref())
                .file("ANCRFILE", self.area_file.as_ref())
                .file("CORRFILE", correction.map(|own| &own.file))
                .number("CORRSCAL", correction.map_or(0.0, |own| own.scale))
                .channels(self.first_channel, self.counts.len())
                .values(["QUALITY", "I", ""], quality)
                .values(["GROUPING", "I", ""], grouping)
                .per_channel("SYS_ERR", &self.systematic)
                .per_channel("BACKSCAL", &self.region_scale)
                .per_channel("AREASCAL", &self.area_scale);
            if let Some([ra, dec]) = self.position_deg {
                fits.number("RA_OBJ", ra).number("DEC_OBJ", dec);
            }
            match &self.errors {
                Some(errors) => fits
                    .values(["RATE", "D", "count/s"], self.counts.iter().map(rate))
                    .values(["STAT_ERR", "D", "count/s"], errors.iter().map(rate)),
                None => fits.values(["COUNTS", "D", "count"], self.counts.iter().copied()),
            };
        })
    }
}

impl Area {
    /// Writes an ARF file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        Fits::write(path, |fits| {
            fits.extension("SPECRESP", "1.1.0", &["RESPONSE", "SPECRESP"])
                .text("TELESCOP", &self.telescope)
                .edges(ENERGIES, "keV", self.energies.bins_kev())
                .values(["SPECRESP", "D", "cm**2"], self.area_cm2.iter().copied());
        })
    }
}

impl Matrix {
    /// Writes an RMF file, or an RSP file if the matrix includes the area.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let (bins, channels) = (self.energies().bins_kev(), self.channels_kev());
        let (name, class, unit) = match self.includes_area {
            true => ("SPECRESP MATRIX", "FULL", "cm**2"),
            false => ("MATRIX", "REDIST", ""),
        };
        let groups = (0..bins.len()).map(|bin| self.runs(bin).count() as f64);
        Fits::write(path, |fits| {
            fits.extension(name, "1.3.0", &["RESPONSE", "RSP_MATRIX", class])
                .text("TELESCOP", &self.telescope)
                .integer("DETCHANS", channels.len() as i64)
                .edges(ENERGIES, "keV", bins)
                .values(["N_GRP", "J", ""], groups);
            let mut column = |name, form, unit, of_run: &dyn Fn(usize, &[f32]) -> Vec<f64>| {
                fits.column(name, form, unit);
                for bin in 0..bins.len() {
                    let runs = self.runs(bin);
                    fits.cell(bin, runs.flat_map(|(first, run)| of_run(first, run)));
                }
            };
            let origin = self.first_channel as f64;
            column("F_CHAN", "PJ", "", &|first, _| vec![origin + first as f64]);
            column("N_CHAN", "PJ", "", &|_, run| vec![run.len() as f64]);
            column("MATRIX", "PE", unit, &|_, run| {
                run.iter().copied().map(f64::from).collect()
            });
            fits.integer("TLMIN4", self.first_channel)
                .extension("EBOUNDS", "1.2.0", &["RESPONSE", "EBOUNDS"])
                .integer("DETCHANS", channels.len() as i64)
                .channels(self.first_channel, channels.len())
                .edges(["E_MIN", "E_MAX"], "keV", channels);
        })
    }
}

impl TableModel {
    /// Writes a table model.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        const CLASS: [&str; 1] = ["XSPEC TABLE MODEL"];
        let each = || self.parameters.iter();
        let (axes, bins) = (Self::axes(&self.parameters), self.energies.bins_kev());
        let bounds: Vec<_> = each().map(|p| p.bounds).collect();
        let steps = each().map(|p| if p.frozen { -0.01 } else { 0.01 });
        let longest = axes.iter().map(|axis| axis.len()).max().unwrap_or(1);
        let padded = each().flat_map(|p| (0..longest).map(|i| *p.values.get(i).unwrap_or(&0.0)));
        let points = 0..axes.iter().map(|axis| axis.len()).product();
        let points = points.flat_map(|row| Self::point(&axes, row));
        Fits::write(path, |fits| {
            fits.flag("ADDMODEL", self.additive)
                .flag("REDSHIFT", self.redshifted);
            for (key, value) in ["LOELIMIT", "HIELIMIT"].into_iter().zip(self.outside) {
                value.map(|value| fits.number(key, value));
            }
            fits.extension("PARAMETERS", "1.0.0", &CLASS)
                .integer("NINTPARM", axes.len() as i64)
                .integer("NADDPARM", (self.parameters.len() - axes.len()) as i64)
                .strings("NAME", each().map(|p| p.name.as_str()));
            fits.values(["METHOD", "J", ""], each().map(|p| u8::from(p.logarithmic)))
                .values(["INITIAL", "D", ""], each().map(|p| p.initial))
                .values(["DELTA", "D", ""], steps)
                .edges(["MINIMUM", "MAXIMUM"], "", &bounds)
                .edges(["BOTTOM", "TOP"], "", &bounds)
                .values(["NUMBVALS", "J", ""], each().map(|p| p.values.len() as f64))
                .values(["VALUE", &format!("{longest}E"), ""], padded)
                .extension("ENERGIES", "1.0.0", &CLASS)
                .edges(ENERGIES, "keV", bins)
                .extension("SPECTRA", "1.0.0", &CLASS)
                .values(["PARAMVAL", &format!("{}E", axes.len()), ""], points);
            for (number, values) in self.spectra.iter().enumerate() {
                let (name, form) = (Self::spectrum_column(number), format!("{}E", bins.len()));
                fits.values([&name, &form, ""], values.iter().copied());
            }
        })
    }
}
