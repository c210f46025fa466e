//! Fits of simulated spectra, whose truth is known.

mod data;
mod fits;
mod tables;

use std::sync::LazyLock;

use ogip::{Response, Spectrum};
use xray_fit::{Channels, Dataset, Selection, simulate};

static RESPONSES: LazyLock<[Response; 2]> = LazyLock::new(simulate::responses);

fn ccd() -> &'static Response {
    &RESPONSES[0]
}

fn selection() -> Selection {
    Selection {
        channels: Channels::Kev(0.3, 10.0),
        ..Selection::default()
    }
}

fn seyfert(nh: f64) -> xray_model::Spectrum {
    xray_model::Spectrum {
        redshift: 0.05,
        nh_gal: 3e20,
        nh,
        norm: 2e-3,
        ..xray_model::Spectrum::power_law(1.8)
    }
}

/// The counts expected of some photons, with no noise: a right fit then returns the truth.
fn expected(photons: &[f64], response: &Response, exposure_s: f64) -> Spectrum {
    Spectrum::new(
        response
            .fold(photons)
            .iter()
            .map(|rate| rate * exposure_s)
            .collect(),
        exposure_s,
    )
}

fn noiseless(source: &xray_model::Spectrum, exposure_s: f64) -> Dataset {
    let spectrum = expected(
        &source.photons_on(ccd().matrix().energies()),
        ccd(),
        exposure_s,
    );
    selection().dataset(&spectrum, ccd(), None).unwrap()
}

#[track_caller]
fn assert_close(value: f64, expected: f64, relative: f64) {
    assert!(
        (value / expected - 1.0).abs() < relative,
        "{value:e} is not {expected:e}"
    );
}
