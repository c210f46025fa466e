//! A source's SED with its gaps filled.

use sed::{Point, Sed};

use crate::integral::{LOG_4_UM, LOG_2500_AA, xrays};
use crate::prior::{GRID, NODES};
use crate::screen::Fit;
use crate::{Observation, Prior};

/// A node is predicted when no band lies within this of it. Nearer bands are joined directly.
pub(crate) const GAP_DEX: f64 = 0.12;

/// Which gaps are filled with predictions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    /// Those beyond the reddest band, as in Chen et al. 2025.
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
#[derive(Debug)]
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
            .filled(Fill::Everywhere)
            .sed
    }
}

impl Fit<'_> {
    /// The filled SED with its X-rays.
    pub(crate) fn complete(&self, fill: Fill) -> Completion {
        let Completion { sed, mut origins } = self.filled(fill);
        let log_l2500 = self.within_or_predicted(&sed, LOG_2500_AA);
        origins.splice(..0, [Origin::Xrays; 2]);
        Completion {
            sed: sed.with_xrays(xrays(self.observation.log_l2kev, log_l2500)),
            origins,
        }
    }

    /// `sed` at a wavelength, or the prediction blueward of its last point before the X-rays.
    pub(crate) fn within_or_predicted(&self, sed: &Sed, log_wavelength_aa: f64) -> f64 {
        let bluest = sed
            .points()
            .iter()
            .find(|point| point.log_wavelength_aa > 2.0);
        if bluest.is_some_and(|point| point.log_wavelength_aa <= log_wavelength_aa) {
            sed.at(log_wavelength_aa)
        } else {
            self.predicted(log_wavelength_aa)
        }
    }

    /// Whether the SED between two neighbouring points counts as observed.
    pub(crate) fn is_observed(&self, blue: Origin, red: Origin) -> bool {
        match (blue, red) {
            (Origin::Detection(_), Origin::Detection(_)) => true,
            (Origin::Xrays, Origin::Xrays) => !self.observation.log_l2kev.is_nan(),
            _ => false,
        }
    }

    /// The filled SED without X-rays.
    pub(crate) fn filled(&self, fill: Fill) -> Completion {
        let detections = &self.observation.detections;
        let capacity = detections.len() + NODES + 4;
        let (mut points, mut origins) =
            (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let mut push = |log_wavelength_aa, log_luminosity, origin| {
            points.push(Point {
                log_wavelength_aa,
                log_luminosity,
            });
            origins.push(origin);
        };
        let predict = |x: f64| self.predicted(x);
        let between = |blue: f64, red: f64| {
            let nodes = if blue < red { &GRID.log_aa[..] } else { &[] };
            let from = nodes.iter().skip_while(move |&&x| x <= blue);
            from.copied().take_while(move |&x| x < red)
        };
        let (_, reddest) = self.observation.log_coverage_aa();
        let anchor = self.prior.log_anchor_aa(self.standing.log_stretch);
        let mut clear_from = anchor + 0.03;
        if fill == Fill::Everywhere && self.lacks_anchor() {
            push(anchor, predict(anchor), Origin::Prediction);
        }
        for (index, datum) in detections.iter().enumerate() {
            let (x, mut log_luminosity) =
                (datum.point.log_wavelength_aa, datum.point.log_luminosity);
            if fill == Fill::Everywhere {
                for node in between(clear_from, (x - GAP_DEX).min(LOG_4_UM)) {
                    push(node, predict(node), Origin::Prediction);
                }
                log_luminosity -= self.sightline_offset(index);
            }
            push(x, log_luminosity, Origin::Detection(index));
            clear_from = x + GAP_DEX;
        }
        if reddest < LOG_4_UM {
            for node in between(clear_from, LOG_4_UM).chain([LOG_4_UM]) {
                push(node, predict(node), Origin::Prediction);
            }
        }
        let sed = Sed::new(points);
        Completion { sed, origins }
    }
}
