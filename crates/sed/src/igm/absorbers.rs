//! Distributions of intergalactic absorbers in column density and redshift.

use std::sync::{LazyLock, OnceLock};

use super::depth_tables::DepthTables;
use crate::{Error, embedded_rows, exp10};

/// Absorbers with d2n / (dN dz) = A N^-beta (1 + z)^gamma, within limits of N (cm^-2) and z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AbsorberClass {
    /// Lower and upper log10 N.
    pub log_column: [f64; 2],
    /// Lower and upper redshift. The upper may be infinite.
    pub redshift: [f64; 2],
    /// log10 A.
    pub log_amplitude: f64,
    /// Slope in column density.
    pub beta: f64,
    /// Slope in redshift.
    pub gamma: f64,
}

impl AbsorberClass {
    fn log_density(&self, log_column: f64, log_stretch: f64) -> f64 {
        self.log_amplitude - self.beta * log_column + self.gamma * log_stretch
    }

    fn problem(&self) -> Option<&'static str> {
        let ([n_low, n_high], [z_low, z_high]) = (self.log_column, self.redshift);
        let numbers = [self.log_amplitude, self.beta, self.gamma];
        if !(8.0 <= n_low && n_low < n_high && n_high <= 25.0) {
            Some("needs rising limits of log N between 8 and 25")
        } else if !(0.0 <= z_low && z_low < z_high) {
            Some("needs rising limits of redshift, from 0 up")
        } else if !numbers.iter().all(|number| number.abs() < 100.0) {
            Some("needs log A, beta and gamma, each between -100 and 100")
        } else {
            None
        }
    }
}

/// A table of absorber classes. Classes that overlap add up, and a gap in column density between
/// two classes is bridged by a power law. Absorbers with log N from 12 to 22 count, each with a
/// Doppler parameter of 30 km/s, as in Chen et al. 2025.
#[derive(Debug)]
pub struct Absorbers {
    classes: Vec<AbsorberClass>,
    tables: OnceLock<DepthTables>,
}

impl Absorbers {
    /// Checks the classes.
    pub fn new(classes: Vec<AbsorberClass>) -> Result<Self, Error> {
        let missing = classes.is_empty().then_some((0, "is missing"));
        let mut problems =
            (classes.iter().enumerate()).filter_map(|(i, c)| Some((i, c.problem()?)));
        if let Some((index, problem)) = missing.or(problems.next()) {
            let row = index + 1;
            return Err(Error::Absorbers { row, problem });
        }
        let tables = OnceLock::new();
        Ok(Self { classes, tables })
    }

    /// Table 1 of Haardt & Madau 2012.
    pub(crate) fn haardt_madau_2012() -> &'static Self {
        static TABLE: LazyLock<Absorbers> = LazyLock::new(|| Absorbers {
            classes: embedded_rows(include_str!("../../data/haardt_madau2012_cddf.csv"))
                .map(|row| AbsorberClass {
                    log_column: [row[1], row[2]],
                    // A blank upper end is NaN, which `min` turns into infinity.
                    redshift: [row[6], row[7].min(f64::INFINITY)],
                    log_amplitude: row[4],
                    beta: row[3],
                    gamma: row[5],
                })
                .collect(),
            tables: OnceLock::new(),
        });
        &TABLE
    }

    /// Absorbers per unit redshift and per unit of log10 N.
    pub fn density(&self, log_column: f64, redshift: f64) -> f64 {
        let log_stretch = crate::log10(1.0 + redshift);
        let present = || {
            let within = |c: &&AbsorberClass| (c.redshift[0]..c.redshift[1]).contains(&redshift);
            self.classes.iter().filter(within)
        };
        let mut per_column: f64 = present()
            .filter(|class| (class.log_column[0]..class.log_column[1]).contains(&log_column))
            .map(|class| exp10(class.log_density(log_column, log_stretch)))
            .sum();
        if per_column == 0.0 {
            let edges = |end: usize| {
                present().map(move |c| {
                    let edge = c.log_column[end];
                    (edge, c.log_density(edge, log_stretch))
                })
            };
            let order = |a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0);
            let below = edges(1).filter(|e| e.0 <= log_column).max_by(order);
            let above = edges(0).filter(|e| e.0 > log_column).min_by(order);
            if let (Some((x0, y0)), Some((x1, y1))) = (below, above) {
                per_column = exp10(y0 + (y1 - y0) * (log_column - x0) / (x1 - x0));
            }
        }
        per_column * exp10(log_column) * std::f64::consts::LN_10
    }

    pub(super) fn tables(&self) -> &DepthTables {
        self.tables.get_or_init(|| DepthTables::new(self))
    }
}
