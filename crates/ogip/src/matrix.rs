//! Redistribution matrices.

use std::{ops::Range, path::PathBuf};

use xray_model::EnergyGrid;

use crate::Setup;

/// For each bin of photon energy, the response of each detector channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    /// The file, for messages.
    pub path: PathBuf,
    /// The `TELESCOP` keyword, or nothing.
    pub telescope: String,
    /// What the file says of the instrument.
    pub setup: Setup,
    /// Whether the values are areas in cm², as in an RSP file, rather than probabilities.
    pub includes_area: bool,
    /// The number of the first channel in `EBOUNDS`.
    pub first_channel: i64,
    pub(crate) energies: EnergyGrid,
    pub(crate) channels_kev: Vec<[f64; 2]>,
    /// The matrices that add up to this one.
    pub(crate) parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Part {
    /// For each energy bin, its part of `runs`.
    pub(crate) rows: Vec<Range<usize>>,
    /// The index of each run's first channel, and its part of `values`.
    pub(crate) runs: Vec<(usize, Range<usize>)>,
    pub(crate) values: Vec<f32>,
}

impl Matrix {
    /// A matrix of probabilities, with channels numbered from 1. For each energy bin, `row` gives
    /// the index of the first channel reached and the values from there on.
    pub fn from_rows(
        energies: EnergyGrid,
        channels_kev: Vec<[f64; 2]>,
        row: impl Fn(usize) -> (usize, Vec<f32>),
    ) -> Self {
        let (mut runs, mut values) = (Vec::new(), Vec::new());
        for (first, mut run) in (0..energies.bins_kev().len()).map(row) {
            let first = first.min(channels_kev.len());
            run.truncate(channels_kev.len() - first);
            runs.push((first, values.len()..values.len() + run.len()));
            values.append(&mut run);
        }
        let rows = (0..runs.len()).map(|bin| bin..bin + 1).collect();
        Self {
            path: PathBuf::new(),
            telescope: String::new(),
            setup: Setup::default(),
            includes_area: false,
            first_channel: 1,
            energies,
            channels_kev,
            parts: vec![Part { rows, runs, values }],
        }
    }

    /// The bins of photon energy.
    pub fn energies(&self) -> &EnergyGrid {
        &self.energies
    }

    /// The nominal lower and upper energy of each channel. They fall for a grating.
    pub fn channels_kev(&self) -> &[[f64; 2]] {
        &self.channels_kev
    }

    /// The runs of channels that one energy bin reaches: the first one's index, and the values.
    /// Where runs overlap, they add up.
    pub fn runs(&self, bin: usize) -> impl Iterator<Item = (usize, &[f32])> {
        self.parts.iter().flat_map(move |part| {
            let runs = part.runs[part.rows[bin].clone()].iter();
            runs.map(|(channel, values)| (*channel, &part.values[values.clone()]))
        })
    }
}
