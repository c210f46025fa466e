//! A source's SED with its gaps filled.

use sed::{Point, Sed};

use crate::estimate::LOG_MONOCHROMATIC_AA;
use crate::integral::{LOG_4_UM, xrays};
use crate::prior::GRID;
use crate::screen::Fit;
use crate::{Observation, Prior};

/// A node is predicted when no band lies within this of it. Nearer bands are joined directly.
pub(crate) const GAP_DEX: f64 = 0.12;

/// Which gaps are filled with predictions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    /// Those beyond the reddest band. Chen et al. 2025 fill the same gap, but from neighbours.
    RedEnd,
    /// All, out to where the training sample's bluest band would lie.
    Everywhere,
}

/// Where a point of a [`Completion`] comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Xrays,
    /// The detection of this index.
    Detection(usize),
    Prediction,
}

/// An SED from 10 keV to 4 um or beyond, host included.
#[derive(Debug, Default)]
pub(crate) struct Completion {
    pub(crate) sed: Sed,
    /// One for each point of the SED.
    pub(crate) origins: Vec<Origin>,
}

impl Prior {
    /// A source's SED from the far UV to 4 um or beyond: its detections but for wild ones, and
    /// predictions where there are none. It includes the host, and has no X-rays.
    pub fn complete(&self, observation: &Observation) -> Sed {
        self.screen(observation.clone())
            .filled(Fill::Everywhere, Completion::default())
            .sed
    }
}

impl Fit<'_> {
    /// The filled SED with its X-rays, in the memory of `spent`, and its luminosities at
    /// [`MONOCHROMATIC_AA`](crate::MONOCHROMATIC_AA). Those blueward of the SED are predicted.
    #[inline(always)]
    pub(crate) fn complete(&self, fill: Fill, spent: Completion) -> (Completion, [f64; 5]) {
        let Completion { sed, mut origins } = self.filled(fill, spent);
        let mut log_monochromatic = sed.at_each(LOG_MONOCHROMATIC_AA);
        for (value, x) in log_monochromatic.iter_mut().zip(LOG_MONOCHROMATIC_AA) {
            if x < sed.points()[0].log_wavelength_aa {
                *value = self.predicted(x);
            }
        }
        let [_, log_l2500, ..] = log_monochromatic;
        let count = origins.len();
        origins.extend([Origin::Xrays; 2]);
        origins.copy_within(..count, 2);
        origins[..2].fill(Origin::Xrays);
        let sed = sed.with_xrays(xrays(self.observation.log_l2kev, log_l2500));
        (Completion { sed, origins }, log_monochromatic)
    }

    /// Whether the SED between two neighbouring points counts as observed.
    #[inline]
    pub(crate) fn is_observed(&self, blue: Origin, red: Origin) -> bool {
        match (blue, red) {
            (Origin::Detection(_), Origin::Detection(_)) => true,
            (Origin::Xrays, Origin::Xrays) => !self.observation.log_l2kev.is_nan(),
            _ => false,
        }
    }

    /// The nodes above one wavelength and up to another, with their predictions.
    #[inline(always)]
    fn nodes_between(&self, blue: f64, red: f64) -> impl Iterator<Item = (f64, f64)> {
        let nodes = if blue < red {
            GRID.count_to(blue)..GRID.count_to(red)
        } else {
            0..0
        };
        nodes.map(|node| {
            (
                GRID.log_aa[node],
                self.conditional.mean()[node] + self.standing.shift_dex,
            )
        })
    }

    /// The filled SED without X-rays, in the memory of `spent`.
    #[inline(always)]
    pub(crate) fn filled(&self, fill: Fill, spent: Completion) -> Completion {
        let detections = &self.observation.detections;
        let (mut points, mut origins) = (spent.sed.into_points(), spent.origins);
        points.clear();
        origins.clear();
        macro_rules! push {
            ($x:expr, $y:expr, $origin:expr) => {
                points.push(Point {
                    log_wavelength_aa: $x,
                    log_luminosity: $y,
                });
                origins.push($origin);
            };
        }
        let (_, reddest) = self.observation.log_coverage_aa();
        let anchor = self.prior.log_anchor_aa(self.standing.log_stretch);
        let mut clear_from = anchor + 0.03;
        if fill == Fill::Everywhere && self.lacks_anchor() {
            push!(anchor, self.predicted(anchor), Origin::Prediction);
        }
        for (index, datum) in detections.iter().enumerate() {
            let (x, mut log_luminosity) =
                (datum.point.log_wavelength_aa, datum.point.log_luminosity);
            if fill == Fill::Everywhere {
                for (node, predicted) in self.nodes_between(clear_from, (x - GAP_DEX).min(LOG_4_UM))
                {
                    push!(node, predicted, Origin::Prediction);
                }
                log_luminosity -= self.sightline_offset(index);
            }
            push!(x, log_luminosity, Origin::Detection(index));
            clear_from = x + GAP_DEX;
        }
        if reddest < LOG_4_UM {
            for (node, predicted) in self.nodes_between(clear_from, LOG_4_UM) {
                push!(node, predicted, Origin::Prediction);
            }
            push!(LOG_4_UM, self.predicted(LOG_4_UM), Origin::Prediction);
        }
        let sed = Sed::new(points);
        Completion { sed, origins }
    }
}
