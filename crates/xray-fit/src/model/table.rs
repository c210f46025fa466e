//! Evaluating XSPEC table models.

use std::{fmt, str::FromStr};

use ogip::TableModel;
use xray_model::EnergyGrid;

use crate::Error;

/// A table model, and the way in which it enters a spectrum.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// The table.
    pub model: TableModel,
    /// Whether it holds optical depths, as XSPEC's `etable` takes, rather than factors.
    pub exponential: bool,
}

impl Table {
    /// The table in each bin of observed energy: photons/cm²/s for an additive table of unit
    /// norm, otherwise the mean factor. `values` has one entry for each of its parameters.
    pub fn evaluate(&self, values: &[f64], redshift: f64, energies: &EnergyGrid) -> Vec<f64> {
        self.rebinned(values, &self.rebinning(redshift, energies))
    }

    /// 1 + z, if the table knows about redshift.
    pub(crate) fn stretch(&self, redshift: f64) -> f64 {
        if self.model.redshifted {
            1.0 + redshift
        } else {
            1.0
        }
    }

    pub(crate) fn range_kev(&self) -> [f64; 2] {
        let bins = self.model.energies.bins_kev();
        [bins[0][0], bins[bins.len() - 1][1]]
    }

    pub(crate) fn rebinning(&self, redshift: f64, energies: &EnergyGrid) -> Rebinning {
        let stretch = self.stretch(redshift);
        let own = self.model.energies.bins_kev();
        let [min, max] = self.range_kev();
        let mut rebinning = Rebinning {
            shares: Vec::new(),
            constants: vec![0.0; energies.bins_kev().len()],
        };
        for (bin, edges) in energies.bins_kev().iter().enumerate() {
            let [lo, hi] = edges.map(|edge| edge * stretch);
            for (tabulated, overlap) in self.model.energies.overlaps(lo, hi) {
                let own_width = own[tabulated][1] - own[tabulated][0];
                let share = overlap
                    / if self.model.additive {
                        own_width * stretch
                    } else {
                        hi - lo
                    };
                rebinning.shares.push((bin, tabulated, share));
            }
            // Beyond its ends, a factor is what the file states, or else stays as at that end.
            let beyond = [(min - lo, 0), (hi - max, own.len() - 1)];
            for ((width, end), stated) in beyond.into_iter().zip(self.model.outside) {
                let share = (width / (hi - lo)).min(1.0);
                match stated {
                    _ if self.model.additive || share <= 0.0 => {}
                    Some(value) => rebinning.constants[bin] += share * value,
                    None => rebinning.shares.push((bin, end, share)),
                }
            }
        }
        rebinning
    }

    pub(crate) fn rebinned(&self, values: &[f64], rebinning: &Rebinning) -> Vec<f64> {
        let spectrum = self.interpolate(values);
        let mut result = rebinning.constants.clone();
        for &(bin, tabulated, share) in &rebinning.shares {
            result[bin] += share * spectrum[tabulated];
        }
        if self.exponential {
            result.iter_mut().for_each(|depth| *depth = (-*depth).exp());
        }
        result
    }

    /// Multilinear interpolation between the tabulated spectra.
    fn interpolate(&self, values: &[f64]) -> Vec<f64> {
        let mut corners = vec![(0, 1.0)];
        let mut amplitudes = vec![1.0];
        for (parameter, &value) in self.model.parameters.iter().zip(values) {
            let axis = &parameter.values;
            match axis.len() {
                0 => amplitudes.push(value),
                1 => {}
                length => {
                    let below = axis
                        .partition_point(|&node| node <= value)
                        .clamp(1, length - 1)
                        - 1;
                    // Published tables start logarithmic axes at zero; that one step is linear.
                    let logarithmic = parameter.logarithmic && axis[below] > 0.0;
                    let [lo, hi, at] = [axis[below], axis[below + 1], value.max(axis[0])]
                        .map(|x| if logarithmic { x.ln() } else { x });
                    let share = ((at - lo) / (hi - lo)).min(1.0);
                    let split = |&(point, weight): &(usize, f64)| {
                        let point = point * length + below;
                        [(point, weight * (1.0 - share)), (point + 1, weight * share)]
                    };
                    corners = corners
                        .iter()
                        .flat_map(split)
                        .filter(|corner| corner.1 != 0.0)
                        .collect();
                }
            }
        }
        let bins = self.model.energies.bins_kev().len();
        let mut spectrum = vec![0.0; bins];
        for (spectra, amplitude) in self.model.spectra.iter().zip(amplitudes) {
            for &(point, weight) in &corners {
                for (sum, &value) in spectrum.iter_mut().zip(&spectra[point * bins..]) {
                    *sum += amplitude * weight * f64::from(value);
                }
            }
        }
        spectrum
    }
}

/// The linear map from a table's energy bins to another grid's.
#[derive(Debug)]
pub(crate) struct Rebinning {
    /// The grid's bin, the table's bin, and the weight.
    shares: Vec<(usize, usize, f64)>,
    constants: Vec<f64>,
}

/// The unit in which a table gives a column density.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColumnUnit {
    /// Multiples of this many cm⁻².
    Linear(f64),
    /// log10 of cm⁻².
    Log,
}

impl ColumnUnit {
    pub(crate) fn to_cm2(self, value: f64) -> f64 {
        match self {
            Self::Linear(unit) => value * unit,
            Self::Log => 10f64.powf(value),
        }
    }

    pub(crate) fn to_table(self, nh: f64) -> f64 {
        match self {
            Self::Linear(unit) => nh / unit,
            Self::Log => nh.log10(),
        }
    }
}

/// The table parameter that is the column along the line of sight. Files do not say which it is,
/// or its unit, so users write `NH:1e24` or `logNH:log`.
#[derive(Debug, Clone, PartialEq)]
pub struct TableColumn {
    /// The parameter's name.
    pub name: String,
    /// Its unit.
    pub unit: ColumnUnit,
}

impl FromStr for TableColumn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (name, unit) = text.rsplit_once(':')?;
            let unit = match unit.trim() {
                "log" => ColumnUnit::Log,
                number => ColumnUnit::Linear(
                    number
                        .parse()
                        .ok()
                        .filter(|unit| (1.0..=1e26).contains(unit))?,
                ),
            };
            Some(Self {
                name: name.trim().to_owned(),
                unit,
            })
        };
        parse().ok_or_else(|| {
            Error::Setting(format!(
                "`{text}` is not a table parameter with its unit, such as NH:1e24 or logNH:log"
            ))
        })
    }
}

impl fmt::Display for TableColumn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.unit {
            ColumnUnit::Linear(unit) => write!(out, "{}:{unit:e}", self.name),
            ColumnUnit::Log => write!(out, "{}:log", self.name),
        }
    }
}
