//! The integral of a nucleus before dust.

use sed::{Point, Range, Sed, Segment, exp10, log10};
use xray_model::steffen;

use super::dust::dimming_dex;
use super::population::{LOG_ANCHOR_AA, Population};
use super::response::{DUST, Light, ORIGIN};
use crate::integral::{LOG_2500_AA, xrays};

/// Rest wavelengths between which a nucleus is a power law, after the Lyman limit.
#[rustfmt::skip]
const NODES_AA: [f64; 14] = [
    1100.0, 1500.0, 2050.0, 2500.0, 2800.0, 3700.0, 4800.0, 6500.0, 9000.0, 1.3e4, 2e4, 3.2e4, 6e4, 3.01e5,
];

/// Integrates nuclei over one range.
#[derive(Debug)]
pub(super) struct Integrator {
    range: Range,
    /// log rest wavelength, the nucleus there, and its dimming for E(B-V) = 1.
    nodes: Vec<(f64, Light<f32>, f32)>,
    at_2500: Light<f32>,
}

/// A nucleus's log L_bol near one value of its unknowns.
pub(super) struct Luminosity {
    /// With the slopes by the unknowns, and the scatter that they leave. Its mean is extrapolated to where they are zero.
    pub(super) light: Light<f32>,
    /// The share that lies among the bands and gets through the dust.
    pub(super) observed: f64,
}

impl Light<f32> {
    /// The value for one lane's unknowns, from the level on.
    pub(super) fn at(&self, unknowns: &[f32]) -> f32 {
        self.mean
            + self
                .slopes
                .iter()
                .zip(unknowns)
                .map(|(slope, x)| slope * x)
                .sum::<f32>()
    }
}

impl Integrator {
    pub(super) fn new(population: &Population, range: Range) -> Self {
        let nodes = [LOG_ANCHOR_AA].into_iter().chain(NODES_AA.map(log10));
        Self {
            range,
            nodes: nodes
                .map(|x| (x, population.bare_nucleus(x), dimming_dex(0, x)))
                .collect(),
            at_2500: population.bare_nucleus(LOG_2500_AA),
        }
    }

    /// The SED from 100 keV to 30 um. It is flat in the X-rays, at `log_l2kev` unless that is NaN.
    pub(super) fn sed(&self, unknowns: &[f32; DUST], log_l2kev: f64) -> Sed {
        let at = |light: &Light<f32>| ORIGIN + f64::from(light.at(unknowns));
        let mut points = Vec::with_capacity(self.nodes.len() + 2);
        points.extend(self.nodes.iter().map(|(x, light, _)| Point {
            log_wavelength_aa: *x,
            log_luminosity: at(light),
        }));
        let mut points = Sed::new(points)
            .with_xrays(xrays(log_l2kev, at(&self.at_2500)))
            .into_points();
        points[0].log_wavelength_aa = Range::WIDEST.log_blue_aa();
        Sed::new(points)
    }

    /// `coverage` is the span of the bands, as log rest wavelengths.
    pub(super) fn integrate(
        &self,
        unknowns: &[f32; DUST],
        log_l2kev: f64,
        ebv: f32,
        coverage: (f64, f64),
    ) -> Luminosity {
        let mut segments = Vec::with_capacity(self.nodes.len() + 1);
        self.sed(unknowns, log_l2kev)
            .segments(&self.range, &mut segments);
        let total: f64 = segments.iter().map(|segment| segment.luminosity).sum();
        let blue_part = |segment: &Segment| segment.luminosity - segment.red_part;
        let (mut light, mut variance) = (Light::<f32>::default(), 0.0);
        let mut add = |node: &Light<f32>, part: f64| {
            let share = (part / total) as f32;
            light
                .slopes
                .iter_mut()
                .zip(node.slopes)
                .for_each(|(sum, slope)| *sum += share * slope);
            variance += (share * node.scatter).powi(2);
        };
        // The first two segments are the X-rays and the line from them to the Lyman limit.
        let mut observed = segments[0].luminosity;
        if log_l2kev.is_nan() {
            add(
                &self.at_2500,
                steffen::SLOPE * (segments[0].luminosity + blue_part(&segments[1])),
            );
            observed = 0.0;
        }
        for (index, (x, node, dimming)) in self.nodes.iter().enumerate() {
            let redder = segments.get(index + 2);
            add(
                node,
                segments[index + 1].red_part + redder.map_or(0.0, blue_part),
            );
            if let (Some(segment), Some((next, _, next_dimming))) =
                (redder, self.nodes.get(index + 1))
            {
                let end = next.min(self.range.log_red_aa());
                let among =
                    (end.min(coverage.1) - x.max(coverage.0)).max(0.0) / (end - x).max(1e-9);
                observed += among
                    * segment.luminosity
                    * exp10(f64::from(-0.5 * ebv * (dimming + next_dimming)));
            }
        }
        light.mean = (log10(total) - ORIGIN) as f32 - light.at(unknowns);
        light.scatter = variance.sqrt();
        Luminosity {
            light,
            observed: observed / total,
        }
    }
}

impl Population {
    /// The nucleus before dust, at a rest wavelength.
    pub(super) fn bare_nucleus(&self, log_wavelength_aa: f64) -> Light<f32> {
        Light::new(&self.nucleus, self.nucleus.at(log_wavelength_aa))
    }
}
