//! The estimators on closed forms, simulated quasars and bad input.

mod integral;
mod published;
mod recovery;
mod robustness;
mod training;

use bolometric::{Estimator, Model, Settings, SimulatedQuasar, Simulator, SimulatorParams};
use sed::Band;

/// GALEX, SDSS, UKIDSS and WISE.
fn bands() -> Vec<Band> {
    let surveys = ["galex", "sdss", "ukidss", "wise"];
    let chosen = Band::names().filter(|name| surveys.iter().any(|s| name.starts_with(s)));
    chosen.filter_map(Band::named).collect()
}

fn estimator() -> Estimator {
    Estimator::new(Model::builtin(), &bands(), &Settings::default())
}

fn quasars(count: u64, redshift: [f64; 2]) -> Vec<SimulatedQuasar> {
    let params = SimulatorParams {
        seed: 7,
        redshift,
        survey_coverage: 1.0,
        hosts: false,
    };
    let simulator = Simulator::new(Model::builtin(), &bands(), &params);
    (0..count).map(|number| simulator.quasar(number)).collect()
}
