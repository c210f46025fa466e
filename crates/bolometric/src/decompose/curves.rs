//! A decomposition as curves to plot.

use sed::{exp10, log10};
use simd::LANES;

use super::Decomposer;
use super::dust::{DUST_CELLS, JET, NO_NUCLEUS, dimming_dex};
use super::family::{CELLS, log_aa};
use super::population::LOG_ANCHOR_AA;
use super::response::{HOST, ORIGIN, Response, UNKNOWNS, ebv};
use super::solve::Solver;
use crate::{CurvePoint, Observation};

impl Decomposer {
    /// The likeliest hypothesis from the Lyman limit to 30 um, and the bands that lie far from it.
    pub(crate) fn curves(
        &self,
        observation: &Observation,
        solver: &Solver,
        has_nucleus: bool,
    ) -> (Vec<CurvePoint>, Vec<usize>) {
        let (leader, _) = solver.weights(LANES);
        let (host, lane) = match (has_nucleus, leader) {
            (true, (_, NO_NUCLEUS)) => solver.weights(DUST_CELLS).0,
            (false, (host, _)) => (host, NO_NUCLEUS),
            _ => leader,
        };
        let (solution, population) = (&solver.solutions[host], &self.responses.population);
        let (ebv, (bluest, reddest)) = (ebv(&solution.unknowns), observation.log_coverage_aa());
        let point = |x: f64| {
            let response = Response::at(population, x);
            let [total, error] = solution
                .total(&response, host, solver.host_dex)
                .map(|lanes| f64::from(lanes.0[lane]));
            let stars = response.hosts[host]
                .at(&solver.unknowns::<{ UNKNOWNS - HOST }>((host, lane), HOST));
            let contrast = response.see(host, 0.0, &solution.unknowns, ebv).contrast.0[lane];
            let or_none = |present: bool, dex: f32| {
                if present {
                    ORIGIN + f64::from(dex)
                } else {
                    f64::NAN
                }
            };
            CurvePoint {
                wavelength_aa: exp10(x),
                log_luminosity: ORIGIN + total,
                error_dex: error,
                log_host: or_none(solver.host_dex == 0.0, stars),
                log_nucleus: or_none(
                    lane < JET,
                    stars + contrast + ebv.0[lane] * dimming_dex(lane, x),
                ),
                log_nucleus_seen: or_none(lane <= JET, stars + contrast),
                observed: (bluest..=reddest).contains(&x),
            }
        };
        let shown = (0..CELLS)
            .map(log_aa)
            .filter(|x| (LOG_ANCHOR_AA..=log10(3.1e5)).contains(x));
        let detections = observation.detections.iter().enumerate();
        let wild = detections.filter(|(index, _)| solver.is_wild(leader, *index));
        (
            shown.map(point).collect(),
            wild.map(|(_, datum)| datum.band).collect(),
        )
    }
}
