//! A response condensed to the fitted bins: the one matrix product that a fit repeats.

use ogip::Response;
use xray_model::EnergyGrid;

const LANES: usize = 16;
type Lanes = [f32; LANES];

/// Smaller responses and photon fluxes count as zero: their products would be subnormal numbers,
/// which are a hundred times slower and can never add up to a count.
const LEAST_RESPONSE: f32 = 1e-12;
const LEAST_PHOTONS: f64 = 1e-25;

/// Counts in each fitted bin per photon/cm²/s in each energy bin that reaches any of them.
#[derive(Debug, Clone)]
pub(crate) struct Folding {
    pub(crate) energies: EnergyGrid,
    /// For each fitted bin, the first block of energies that reaches it and the values from there.
    rows: Vec<(usize, Vec<Lanes>)>,
}

impl Folding {
    /// `targets` gives each of the response's channels its fitted bin and its exposure, or
    /// `None` if it is not fitted. There is no folding if no energy reaches any bin.
    pub(crate) fn new(
        response: &Response,
        targets: &[Option<(usize, f64)>],
        bins: usize,
    ) -> Option<Self> {
        // Neighbouring channels with one bin and one exposure can be summed in a single sweep.
        let mut stretch_end = vec![targets.len(); targets.len()];
        for channel in (1..targets.len()).rev() {
            let same = targets[channel - 1] == targets[channel];
            stretch_end[channel - 1] = if same { stretch_end[channel] } else { channel };
        }

        let mut kept = Vec::new();
        let mut rows: Vec<(usize, Vec<Lanes>)> = vec![(0, Vec::new()); bins];
        for (index, &energy_kev) in response.matrix().energies().bins_kev().iter().enumerate() {
            let (block, lane) = (kept.len() / LANES, kept.len() % LANES);
            let mut reaches = false;
            for (mut channel, mut values) in response.matrix().runs(index) {
                while !values.is_empty() {
                    let (stretch, rest) =
                        values.split_at(values.len().min(stretch_end[channel] - channel));
                    if let Some((bin, exposure_s)) = targets[channel] {
                        let counts = (exposure_s * response.area_cm2()[index]) as f32
                            * stretch.iter().sum::<f32>();
                        if counts > LEAST_RESPONSE {
                            let (first, blocks) = &mut rows[bin];
                            if blocks.is_empty() {
                                *first = block;
                            }
                            blocks.resize(block + 1 - *first, [0.0; LANES]);
                            blocks[block - *first][lane] += counts;
                            reaches = true;
                        }
                    }
                    (channel, values) = (channel + stretch.len(), rest);
                }
            }
            if reaches {
                kept.push(energy_kev);
            }
        }
        let energies = EnergyGrid::new(kept)
            .ok()
            .filter(|grid| !grid.bins_kev().is_empty())?;
        Some(Self { energies, rows })
    }

    /// Counts in each fitted bin from photons/cm²/s in each energy bin.
    pub(crate) fn fold(&self, photons: &[f64]) -> Vec<f64> {
        fold(&self.rows, photons)
    }
}

#[simd::vectorised(avx2)]
fn fold(rows: &[(usize, Vec<Lanes>)], photons: &[f64]) -> Vec<f64> {
    let mut blocks = vec![[0.0; LANES]; photons.len().div_ceil(LANES)];
    for (narrow, &wide) in blocks.as_flattened_mut().iter_mut().zip(photons) {
        *narrow = if wide.abs() < LEAST_PHOTONS {
            0.0
        } else {
            wide as f32
        };
    }
    // A line, or a heavily absorbed spectrum, leaves most energies dark.
    let lit = |block: &Lanes| *block != [0.0; LANES];
    let end = blocks.iter().rposition(lit).map_or(0, |last| last + 1);
    let start = blocks[..end].iter().position(lit).unwrap_or(0);
    let mut counts = Vec::with_capacity(rows.len());
    for (first, row) in rows {
        let mut sums: Lanes = [0.0; LANES];
        let from = start.max(*first).min(end);
        let row = row.get(start.saturating_sub(*first)..).unwrap_or_default();
        for (response, photons) in row.iter().zip(&blocks[from..end]) {
            for lane in 0..LANES {
                sums[lane] += response[lane] * photons[lane];
            }
        }
        let quarter =
            |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
        counts.push(f64::from(
            (quarter(0) + quarter(2)) + (quarter(1) + quarter(3)),
        ));
    }
    counts
}
