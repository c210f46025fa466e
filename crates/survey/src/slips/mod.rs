//! Slips that affect a whole sample, such as Vega magnitudes called AB or W/m^2 taken for erg/s/cm^2.
//!
//! A slip shows in values that most rows share and no sample of galaxies or AGN has. It is named
//! by trying each usual one until those values are gone.

mod bounds;
mod causes;
mod signs;
mod written;

use arrow_array::RecordBatch;
use quantities::{XrayName, XrayQuantity};

use crate::{BandColumn, Column, Kind, Layout, band_names::Naming};

/// One column's detections.
struct Series {
    column: Column,
    place: Place,
    /// log10 of nu F_nu in erg/s/cm^2, or NaN.
    log_flux: Vec<f64>,
}

enum Place {
    /// With whether the band only stands in for one of an unknown instrument.
    Band(sed::Band, bool),
    Kev([f64; 2]),
}

impl Series {
    fn read(layout: &Layout, stem: &str, sample: &RecordBatch) -> Option<Self> {
        let column = layout.column(stem).ok()??;
        let (values, place, per_unit) = if column.kind == Kind::EnergyFlux {
            let XrayQuantity::Flux(kev) = XrayName::parse(stem)?.ok()?.quantity else {
                return None;
            };
            (
                column.read(sample),
                Place::Kev(kev),
                (kev[1] / kev[0]).ln().recip(),
            )
        } else {
            let band = BandColumn::new(column.clone(), &[]).ok()?;
            let is_stand_in = layout.claims[stem].naming == Naming::StandIn;
            let per_jansky = per_jansky(band.band.wavelength_aa());
            (
                band.read(sample),
                Place::Band(band.band, is_stand_in),
                per_jansky,
            )
        };
        let detection = |(&value, &error): (&f64, &f64)| {
            let is_detection = sed::Photometry::new(value, error).is_detection();
            if is_detection {
                (value * per_unit).log10()
            } else {
                f64::NAN
            }
        };
        let log_flux = values
            .value
            .iter()
            .zip(&values.error)
            .map(detection)
            .collect();
        Some(Self {
            column,
            place,
            log_flux,
        })
    }

    fn instrument(&self) -> &str {
        self.column.stem.split('_').next().unwrap_or_default()
    }

    /// The table's name for it.
    fn name(&self) -> String {
        let value = self.column.value.as_ref();
        value.map_or(self.column.stem.clone(), |value| value.cell.to_string())
    }
}

/// nu F_nu in erg/s/cm^2 of one jansky.
fn per_jansky(wavelength_aa: f64) -> f64 {
    2.998e-5 / wavelength_aa
}

impl Layout {
    /// What is impossible about most rows of `sample`, with the likely slip and its remedy, if that
    /// concerns a column that passes `used`. The other columns still serve as evidence.
    pub fn slip(&self, sample: &RecordBatch, used: impl Fn(&Column) -> bool) -> Option<String> {
        let stems = self
            .stems()
            .filter(|(_, kind)| matches!(kind, Kind::Band(_) | Kind::EnergyFlux));
        let series: Vec<_> = stems
            .filter_map(|(stem, _)| Series::read(self, stem, sample))
            .collect();
        if let Some(slip) = written::slip(&series, sample, &used) {
            return Some(slip);
        }
        let redshift = self.column("redshift").ok().flatten();
        let redshift = redshift.map(|column| column.read(sample).value);
        let signs = signs::all(
            &series,
            &redshift.unwrap_or_else(|| vec![f64::NAN; sample.num_rows()]),
        );
        let unshifted = vec![0.0; series.len()];
        let excess = |sign: &&signs::Sign| sign.excess(&unshifted);
        let worst = signs.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)));
        let worst = worst.filter(|sign| excess(sign) > 0.0)?;
        let causes = causes::likeliest(&series, &signs);
        let is_used = |index: usize| used(&series[index].column);
        if causes.is_empty() {
            let mut columns = worst.terms.iter();
            // One odd band of one source is no slip, and the estimators have statuses for it.
            let is_sample = sample.num_rows() >= signs::SAMPLE;
            return (is_sample && columns.any(|&(index, _)| is_used(index))).then(|| {
                format!("{worst}; check the units and the magnitude systems, and that the rows were matched rightly")
            });
        }
        let words: Vec<_> = causes.iter().map(|cause| cause.describe(&series)).collect();
        let mut columns = causes.iter().flat_map(|cause| &cause.columns);
        columns
            .any(|&index| is_used(index))
            .then(|| format!("{worst}. Most likely {}", words.join("; or else ")))
    }
}
