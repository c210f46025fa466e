//! The optical depth of Poisson-distributed absorbers, integrated over column density.
//!
//! With f = d2n / (dN dz), a line of rest equivalent width W absorbing at z has depth
//! (1 + z) Int f W / lambda dN, and the continuum has Int Int f (1 - exp(-N sigma)) dN dz.

use std::f64::consts::{LN_10, PI};

use quantities::constants::C_CM_S;

use super::{Absorbers, LINE_COUNT, LYMAN_LIMIT_AA, inoue};
use crate::{exp10, log10};

const LOG_COLUMN_MIN: f64 = 12.0;
const LOG_COLUMN_STEP: f64 = 0.05;
const COLUMNS: usize = 200;

/// Step of the tables in log10(1 + z), and in log10 of the limit over the absorber's wavelength.
const STEP_DEX: f64 = 0.005;
const NODES: usize = 243;

const DOPPLER_CM_S: f64 = 30e5;

/// Photo-ionisation cross-section at the Lyman limit; it falls as wavelength cubed.
const LIMIT_CROSS_SECTION_CM2: f64 = 6.30e-18;

#[derive(Debug)]
pub(super) struct DepthTables {
    /// Depth of each line, by absorber redshift.
    lines: Vec<Vec<f64>>,
    /// Continuum depth per unit of ln(1 + z), by absorber redshift and wavelength. It leaves out
    /// the wavelengths that reach us below the Lyman limit, which no band sees.
    continuum: Vec<Vec<f64>>,
    /// The absorbers in each step of column density, by redshift.
    counts: Vec<[f64; COLUMNS]>,
    /// The share of the continuum that one of each column absorbs, by wavelength.
    absorbed: Vec<[f64; COLUMNS]>,
}

impl DepthTables {
    pub(super) fn new(absorbers: &Absorbers) -> Self {
        let log_columns: [f64; COLUMNS] =
            std::array::from_fn(|i| LOG_COLUMN_MIN + (i as f64 + 0.5) * LOG_COLUMN_STEP);
        let columns = log_columns.map(exp10);
        let nodes = || (0..NODES).map(|i| exp10(i as f64 * STEP_DEX));
        let widths: Vec<_> = (inoue::line_wavelengths_aa().into_iter().zip(2..))
            .map(|(wavelength_aa, level)| relative_widths(level, wavelength_aa, &columns))
            .collect();
        let absorbed: Vec<_> = nodes()
            .map(|ratio| LIMIT_CROSS_SECTION_CM2 / ratio.powi(3))
            .map(|cross_section| columns.map(|column| -(-column * cross_section).exp_m1()))
            .collect();
        let counts: Vec<_> = nodes()
            .map(|stretch| {
                log_columns.map(|log_n| {
                    stretch * absorbers.density(log_n, stretch - 1.0) * LOG_COLUMN_STEP
                })
            })
            .collect();
        let totals = |node: usize, each: &[[f64; COLUMNS]]| -> Vec<f64> {
            each.iter()
                .map(|effect| dot(&counts[node], effect))
                .collect()
        };
        Self {
            lines: (0..NODES).map(|node| totals(node, &widths)).collect(),
            continuum: (0..NODES)
                .map(|node| totals(node, &absorbed[..=node]))
                .collect(),
            counts,
            absorbed,
        }
    }

    /// The depth of one line in absorbers at 1 + z = `stretch`.
    pub(super) fn line(&self, line: usize, stretch: f64) -> f64 {
        debug_assert!(line < LINE_COUNT);
        interpolate(log10(stretch), |node| self.lines[node][line])
    }

    #[inline(always)]
    fn continuum_at(&self, node: usize, wavelength: usize) -> f64 {
        match self.continuum[node].get(wavelength) {
            Some(&depth) => depth,
            None => self.untabulated(node, wavelength),
        }
    }

    #[cold]
    #[inline(never)]
    fn untabulated(&self, node: usize, wavelength: usize) -> f64 {
        dot(&self.counts[node], &self.absorbed[wavelength])
    }

    /// The continuum depth of the absorbers between two values of 1 + z.
    pub(super) fn continuum(&self, observed_aa: f64, from: f64, to: f64) -> f64 {
        let (start, span) = (log10(from), log10(to / from));
        let log_limit = log10(observed_aa / LYMAN_LIMIT_AA);
        let steps = (span / STEP_DEX).ceil().max(1.0);
        let density = |step: usize| {
            let log_stretch = start + span * (step as f64 + 0.5) / steps;
            interpolate(log_stretch, |node| {
                interpolate(log_stretch - log_limit, |i| self.continuum_at(node, i))
            })
        };
        (0..steps as usize).map(density).sum::<f64>() * span * LN_10 / steps
    }
}

fn interpolate(dex: f64, at: impl Fn(usize) -> f64) -> f64 {
    let steps = (dex / STEP_DEX).clamp(0.0, (NODES - 1) as f64);
    let below = (steps as usize).min(NODES - 2);
    let low = at(below);
    low + (steps - below as f64) * (at(below + 1) - low)
}

/// Sums in four lanes, which the compiler can keep in vector registers.
fn dot(a: &[f64; COLUMNS], b: &[f64; COLUMNS]) -> f64 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        lanes = std::array::from_fn(|i| lanes[i] + a[i] * b[i]);
    }
    lanes.iter().sum()
}

/// W / lambda of the Lyman line from `level`, at each column density: its curve of growth.
fn relative_widths(level: i32, wavelength_aa: f64, columns: &[f64; COLUMNS]) -> [f64; COLUMNS] {
    let n = f64::from(level);
    let strength =
        256.0 * n.powi(5) * ((n - 1.0) / (n + 1.0)).powi(2 * level) / (3.0 * (n * n - 1.0).powi(4));
    let wavelength_cm = wavelength_aa * 1e-8;
    let decay_rate = 6.670e15 * strength / (3.0 * wavelength_aa * wavelength_aa);
    let damping = decay_rate * wavelength_cm / (4.0 * PI * DOPPLER_CM_S);
    let central = 0.026540 * strength * wavelength_cm / (PI.sqrt() * DOPPLER_CM_S);
    // Doppler widths u = sinh(t) resolve the core and still reach the far wings.
    const T_STEP: f64 = 0.12;
    let profile: Vec<_> = (0..110)
        .map(|i| (f64::from(i) + 0.5) * T_STEP)
        .map(|t| (central * voigt(damping, t.sinh()), t.cosh() * T_STEP))
        .collect();
    let absorbed = |depth: f64| match depth {
        ..1e-3 => depth,
        ..12.0 => 1.0 - (-depth).exp(),
        _ => 1.0,
    };
    columns.map(|column| {
        let half: f64 = (profile.iter())
            .map(|(cross_section, du)| absorbed(column * cross_section) * du)
            .sum();
        2.0 * half * DOPPLER_CM_S / C_CM_S
    })
}

/// The Voigt function for small damping `a` (Tepper-Garcia 2006).
fn voigt(a: f64, u: f64) -> f64 {
    let u2 = u * u;
    let (core, q) = ((-u2).exp(), 1.5 / u2);
    core - a / (PI.sqrt() * u2) * (core * core * (4.0 * u2 * u2 + 7.0 * u2 + 4.0 + q) - q - 1.0)
}
