//! Effective areas, and the full response that they make with a matrix.

use std::{path::PathBuf, sync::Arc};

use xray_model::{Band, EnergyGrid};

use crate::{Error, Matrix, Setup, Spectrum, setup::agree};

/// The effective area of an ARF file.
#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    /// The file, for messages.
    pub path: PathBuf,
    /// The `TELESCOP` keyword, or nothing.
    pub telescope: String,
    /// What the file says of the instrument.
    pub setup: Setup,
    /// The bins of photon energy.
    pub energies: EnergyGrid,
    /// The area in each bin.
    pub area_cm2: Vec<f64>,
}

/// All that turns photons into counts: a matrix, with an area unless it includes one.
#[derive(Debug, Clone, PartialEq)]
pub struct Response {
    matrix: Arc<Matrix>,
    area_cm2: Vec<f64>,
    /// The file that holds the area, with its `TELESCOP` and setup.
    area_from: (PathBuf, String, Setup),
}

impl Response {
    /// Checks that the area is counted exactly once, and on the matrix's energy bins.
    pub fn new(matrix: Arc<Matrix>, area: Option<Area>) -> Result<Self, Error> {
        let bins = matrix.energies().bins_kev();
        let Some(area) = area else {
            if !matrix.includes_area {
                let problem =
                    "this matrix includes no effective area; name the ARF that goes with it";
                return Err(Error::invalid(&matrix.path, problem));
            }
            return Ok(Self {
                area_cm2: vec![1.0; bins.len()],
                area_from: (matrix.path.clone(), matrix.telescope.clone(), matrix.setup),
                matrix,
            });
        };
        let mismatch = |problem: String| Error::mismatch(&area.path, &matrix.path, problem);
        if matrix.includes_area {
            return Err(mismatch(
                "the matrix already includes the effective area".into(),
            ));
        }
        agree(
            (&area.telescope, area.setup),
            (&matrix.telescope, matrix.setup.unfiltered()),
        )
        .map_err(mismatch)?;
        let own = area.energies.bins_kev();
        let near = |(a, b): (&[f64; 2], &[f64; 2])| (a[1] - b[1]).abs() <= 0.1 * (b[1] - b[0]);
        if own.len() != bins.len() || !own.iter().zip(bins).all(near) {
            let (own, other) = (own.len(), bins.len());
            return Err(mismatch(format!(
                "their energy bins differ ({own} and {other} bins)"
            )));
        }
        Ok(Self {
            matrix,
            area_cm2: area.area_cm2,
            area_from: (area.path, area.telescope, area.setup),
        })
    }

    /// The redistribution matrix.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// The factor on each energy bin's row of the matrix: the ARF, or ones.
    pub fn area_cm2(&self) -> &[f64] {
        &self.area_cm2
    }

    /// Counts/s in each channel, from photons/cm²/s in each of the matrix's energy bins.
    pub fn fold(&self, photons: &[f64]) -> Vec<f64> {
        let mut rates = vec![0.0; self.matrix.channels_kev().len()];
        for (bin, (photons, area)) in photons.iter().zip(&self.area_cm2).enumerate() {
            for (first, values) in self.matrix.runs(bin) {
                for (rate, &value) in rates[first..].iter_mut().zip(values) {
                    *rate += photons * area * f64::from(value);
                }
            }
        }
        rates
    }

    /// The count rate between two measured energies. A channel on an edge counts in part.
    pub fn band(&self, lo_kev: f64, hi_kev: f64) -> Result<Band, Error> {
        let channels = self.matrix.channels_kev();
        let min = channels
            .iter()
            .map(|channel| channel[0])
            .fold(f64::INFINITY, f64::min);
        let max = channels
            .iter()
            .map(|channel| channel[1])
            .fold(0.0, f64::max);
        if !(0.99 * min <= lo_kev && lo_kev < hi_kev && hi_kev <= 1.01 * max) {
            let problem = format!(
                "the band {lo_kev}-{hi_kev} keV is not within the response's {min:.3}-{max:.3} keV"
            );
            return Err(Error::invalid(&self.matrix.path, problem));
        }
        let share = |&[lo, hi]: &[f64; 2]| ((hi.min(hi_kev) - lo.max(lo_kev)) / (hi - lo)).max(0.0);
        self.weighted_band(&channels.iter().map(share).collect::<Vec<_>>())
    }

    /// The count rate of all channels, each times its weight.
    pub fn weighted_band(&self, weights: &[f64]) -> Result<Band, Error> {
        let area = |(bin, area): (usize, &f64)| {
            let runs = self.matrix.runs(bin);
            let cells = runs.flat_map(|(first, values)| weights.iter().skip(first).zip(values));
            (area
                * cells
                    .map(|(weight, &value)| weight * f64::from(value))
                    .sum::<f64>())
            .max(0.0)
        };
        let area_cm2: Vec<f64> = self.area_cm2.iter().enumerate().map(area).collect();
        Band::from_area(self.matrix.energies(), &area_cm2)
            .map_err(|error| Error::invalid(&self.matrix.path, error))
    }

    /// The index among this response's channels of a spectrum's first channel, if the response
    /// can be that spectrum's.
    pub fn locate(&self, spectrum: &Spectrum) -> Result<usize, Error> {
        let mismatch =
            |problem: String| Error::mismatch(&self.matrix.path, &spectrum.path, problem);
        let (matrix, observed) = (&self.matrix, (&*spectrum.telescope, spectrum.setup));
        agree((&matrix.telescope, matrix.setup.unfiltered()), observed).map_err(mismatch)?;
        let (path, telescope, setup) = &self.area_from;
        agree((telescope, *setup), observed)
            .map_err(|problem| Error::mismatch(path, &spectrum.path, problem))?;
        let (own, listed) = (self.matrix.channels_kev().len(), spectrum.counts.len());
        // Missions number the same channels from 0 in one file and from 1 in another.
        if own == listed {
            return Ok(0);
        }
        usize::try_from(
            spectrum
                .first_channel
                .saturating_sub(self.matrix.first_channel),
        )
        .ok()
        .filter(|first| spectrum.detector_channels == own && first + listed <= own)
        .ok_or_else(|| {
            mismatch(format!(
                "the response has {own} channels and the spectrum {listed}"
            ))
        })
    }
}
