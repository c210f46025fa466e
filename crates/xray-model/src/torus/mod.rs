//! Light that a torus of cold gas scatters and fluoresces, from a table made by Monte Carlo.

pub mod layout;

use self::layout::{
    BINS_BELOW_EDGE, COVERING_FACTORS, CUTOFFS_KEV, ENTRY, FLOOR, IRON_EDGE_KEV, IRON_LINES_KEV,
    LINE_BINS_KEV, LOG_COLUMNS, PHOTON_INDICES, STEP, VIEW_EDGES,
};
use crate::components::power_law;

/// A uniform sphere of cold gas with two polar cones cut out, and the source at its centre: the
/// geometry of borus02 (Baloković et al. 2018). The gas has the cross-sections of
/// [`Absorber::Phabs`](crate::Absorber::Phabs).
///
/// It gives only the reprocessed light. The column along the line of sight is a
/// [`Spectrum`](crate::Spectrum)'s own, since real tori are clumpy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Torus {
    /// The column in cm⁻² from the centre to the surface. Below 10²² the light is in proportion
    /// to it, and above 10^25.5 it no longer changes.
    pub nh: f64,
    /// The share of the source's sky that is covered, from 0.1 to 1: the cosine of the cones'
    /// half-angle.
    pub covering_factor: f64,
    /// The cosine of the angle between the axis and the line of sight. Above the covering factor
    /// the observer looks into a cone.
    pub cos_inclination: f64,
}

/// What a [`Torus`] makes of one source's light.
#[derive(Debug, Clone, PartialEq)]
pub struct Reprocessed {
    /// The scattered share at `STEPS` places in each bin, and at the last edge, on either side of
    /// the iron edge in turn. Between these it is as good as straight.
    shares: Vec<f64>,
    /// Photons/cm²/s in each line bin.
    lines: [f64; LINE_BINS_KEV.len()],
}

const STEPS: usize = 4;

impl Torus {
    /// The light reprocessed from a power law of unit norm. Beyond indices of 1-3, and below a
    /// cut-off of 20 keV, the share that is reprocessed stays as it is there.
    ///
    /// ```
    /// let torus = xray_model::Torus { nh: 1e22, covering_factor: 1.0, cos_inclination: 0.5 };
    /// // A thin shell scatters its Thomson depth, 0.008, less a little for the recoil.
    /// let share = torus.reprocess(2.0, f64::INFINITY).scattered_share(12.0);
    /// assert!((share / 0.0075 - 1.0).abs() < 0.05);
    /// ```
    pub fn reprocess(self, photon_index: f64, cutoff_kev: f64) -> Reprocessed {
        static TABLE: &[u8] = include_bytes!("../../data/torus.u16");
        let softness = |cutoff_kev: f64| (500.0 / cutoff_kev).ln_1p();
        // The light is level at both ends of the views, so the end bins stand for the very ends.
        let views: [f64; 8] = std::array::from_fn(|bin| match bin {
            0 => 0.0,
            7 => 2.0,
            _ => 0.5 * (VIEW_EDGES[bin] + VIEW_EDGES[bin + 1]),
        });
        let view = layout::view(self.cos_inclination, self.covering_factor);
        let axes = [
            Stencil::smooth(&LOG_COLUMNS, self.nh.log10()),
            // At the rim, and as the cones close, the light changes too abruptly for a curve.
            Stencil::linear(&COVERING_FACTORS.map(f64::ln), self.covering_factor.ln()),
            Stencil::linear(&views, view),
            Stencil::smooth(&PHOTON_INDICES, photon_index),
            Stencil::smooth(&CUTOFFS_KEV.map(softness), softness(cutoff_kev)),
        ];
        let corners = axes.iter().fold(vec![(0, 1.0)], |corners, axis| {
            let split = |&(point, weight): &(usize, f64)| {
                let nodes = axis.weights();
                nodes.map(move |(node, share)| (point * axis.length + node, weight * share))
            };
            corners.iter().flat_map(split).collect()
        });
        let mut entry = [0.0; ENTRY];
        for (point, weight) in corners {
            let stored = &TABLE.as_chunks().0[point * ENTRY..][..ENTRY];
            for (sum, &bytes) in entry.iter_mut().zip(stored) {
                *sum += weight * STEP * f64::from(u16::from_le_bytes(bytes));
            }
        }
        let unit = FLOOR * (self.nh / 10f64.powf(LOG_COLUMNS[0])).min(1.0);
        let decode = |raised: f64| unit * (raised - 1.0).max(0.0);
        let raised = entry.map(f64::exp);
        let (continuum, widths_kev) = raised.split_at(ENTRY - LINE_BINS_KEV.len());
        let mut shares = Vec::with_capacity(STEPS * ENTRY);
        for side in <[_; 2]>::from(continuum.split_at(BINS_BELOW_EDGE)) {
            let mut step = 1.0;
            for (bin, [centre, next]) in side.array_windows().enumerate() {
                step = (next / centre).sqrt().sqrt();
                if bin == 0 {
                    shares.extend([centre / (step * step), centre / step].map(decode));
                }
                shares.extend(
                    [1.0, step, step * step, step * step * step].map(|by| decode(centre * by)),
                );
            }
            shares.extend([1.0, step, step * step].map(|by| decode(side[side.len() - 1] * by)));
        }
        let at_iron = power_law(IRON_LINES_KEV[0], photon_index, cutoff_kev);
        Reprocessed {
            shares,
            lines: std::array::from_fn(|bin| at_iron * decode(widths_kev[bin])),
        }
    }
}

impl Reprocessed {
    /// The scattered light at a rest-frame energy, as a multiple of the source's own there. It
    /// is zero below 0.5 keV, and level above 500 keV.
    pub fn scattered_share(&self, energy_kev: f64) -> f64 {
        self.share_at(Place::of(energy_kev))
    }

    pub(crate) fn share_at(&self, place: Option<Place>) -> f64 {
        place.map_or(0.0, |Place { below, onwards }| {
            self.shares[below] + onwards * (self.shares[below + 1] - self.shares[below])
        })
    }

    /// Iron's Kα and Kβ with their Compton shoulders: ranges of rest-frame energy in keV, each
    /// with its photons/cm²/s.
    pub fn fluorescence(&self) -> impl Iterator<Item = ([f64; 2], f64)> {
        LINE_BINS_KEV.into_iter().zip(self.lines)
    }
}

/// An energy's place among the shares of a [`Reprocessed`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    below: usize,
    onwards: f64,
}

impl Place {
    pub(crate) fn of(energy_kev: f64) -> Option<Self> {
        let bins = layout::continuum_bins().bins_kev();
        let (first, count, start) = if energy_kev < IRON_EDGE_KEV {
            (0, BINS_BELOW_EDGE, 0)
        } else {
            (
                BINS_BELOW_EDGE,
                bins.len() - BINS_BELOW_EDGE,
                STEPS * BINS_BELOW_EDGE + 1,
            )
        };
        let [lo, hi] = bins[first];
        let position = STEPS as f64 * ((energy_kev / lo).ln() / (hi / lo).ln()).min(count as f64);
        let below = (position as usize).min(STEPS * count - 1);
        (energy_kev >= lo).then_some(Self {
            below: start + below,
            onwards: position - below as f64,
        })
    }
}

/// The weights of up to four neighbouring nodes of one axis. Beyond its ends, the end stands.
struct Stencil {
    length: usize,
    first: usize,
    weights: [f64; 4],
}

impl Stencil {
    fn linear(nodes: &[f64], at: f64) -> Self {
        let first = (nodes.partition_point(|&node| node <= at)).clamp(1, nodes.len() - 1) - 1;
        let onwards = ((at - nodes[first]) / (nodes[first + 1] - nodes[first])).clamp(0.0, 1.0);
        Self {
            length: nodes.len(),
            first,
            weights: [1.0 - onwards, onwards, 0.0, 0.0],
        }
    }

    /// A blend of the two parabolas that span the step. Its slope has no jumps to trap a fit.
    fn smooth(nodes: &[f64], at: f64) -> Self {
        let step = Self::linear(nodes, at);
        let at = at.clamp(nodes[0], nodes[nodes.len() - 1]);
        let starts = [step.first.saturating_sub(1), step.first].map(|at| at.min(nodes.len() - 3));
        let mut weights = [0.0; 4];
        for (start, share) in starts.into_iter().zip(step.weights) {
            for own in 0..3 {
                let [a, b, c] = [0, 1, 2].map(|next| nodes[start + (own + next) % 3]);
                weights[start - starts[0] + own] +=
                    share * (at - b) * (at - c) / ((a - b) * (a - c));
            }
        }
        Self {
            first: starts[0],
            weights,
            ..step
        }
    }

    fn weights(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        ((self.first..).zip(self.weights)).filter(|&(_, weight)| weight != 0.0)
    }
}
