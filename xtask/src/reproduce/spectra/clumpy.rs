//! Default fits of spectra from another torus than ours: UXCLUMPY (Buchner et al. 2019).

use std::path::Path;

use anyhow::Result;
use xray_fit::{Channels, FitParams, Selection, simulate::Simulator};
use xray_model::{Absorber, EnergyGrid, Frame, Spectrum};

use crate::{
    product::Table,
    reproduce::{Finding, Origin, Study},
    spectra::Detector,
};

/// The edges of the four classes of log N_H.
const EDGES: [f64; 3] = [22.0, 23.0, 24.0];
const DRAWS: u64 = 8;

/// Photons in some bins from E F_E at rising rest-frame energies, with some scattered light, which
/// the tabulated torus lacks.
fn photons(kev: &[f64], e_f_e: &[f64], source: &Spectrum, grid: &EnergyGrid) -> Vec<f64> {
    let frame = Frame::on(grid, source.redshift, Absorber::Phabs);
    let through = frame.galactic(source.nh_gal);
    let flat = frame.continuum(2.0, f64::INFINITY);
    let bin = |((observed, flat), through): ((f64, f64), f64)| {
        let rest = observed * (1.0 + source.redshift);
        let above = kev
            .partition_point(|&kev| kev < rest)
            .clamp(1, kev.len() - 1);
        let onwards = ((rest - kev[above - 1]) / (kev[above] - kev[above - 1])).clamp(0.0, 1.0);
        let torus = e_f_e[above - 1] + onwards * (e_f_e[above] - e_f_e[above - 1]);
        source.norm * (torus / UNABSORBED + source.scattered_fraction) * flat * through
    };
    grid.centres_kev().zip(flat).zip(through).map(bin).collect()
}

/// The table's E F_E at 3 keV where nothing absorbs.
const UNABSORBED: f64 = 0.24;

/// Each tabulated column but those on the edge of a class, through Swift's XRT and BAT.
pub(super) fn run(study: &mut Study, folder: &Path) -> Result<()> {
    let table = Table::read(&folder.join("table_models/uxclumpy_spectra.csv"))?;
    let kev = table.numbers("E_keV")?;
    let [xrt, bat] =
        Detector::swift(folder.parent(), &study.scratch("clumpy"))?.map(|it| it.response);
    // The table starts at 0.6 keV.
    let soft_band = Selection {
        channels: Channels::Kev(0.7, 10.0),
        ..Selection::default()
    };
    let class = |log_nh: f64| EDGES.partition_point(|&edge| edge <= log_nh);
    let mut outcomes = Vec::new();
    for step in 0..25u32 {
        let log_nh = f64::from(210 + 2 * step) / 10.0;
        if EDGES.contains(&log_nh) {
            continue;
        }
        let e_f_e = table.numbers(&format!("lognh_{log_nh:.2}"))?;
        for draw in 0..DRAWS {
            let mut simulator = Simulator::new(DRAWS * u64::from(step) + draw);
            let source = simulator.source();
            let source = simulator.obscured(source);
            let light = |response: &ogip::Response| {
                photons(&kev, &e_f_e, &source, response.matrix().energies())
            };
            let [soft, background] = simulator.expose(&light(&xrt), &xrt);
            let hard = simulator.scan(&light(&bat), &bat);
            let datasets = [
                soft_band.dataset(&soft, &xrt, Some(&background))?,
                Selection::default().dataset(&hard, &bat, None)?,
            ];
            let fit = FitParams::default().fit(&datasets, source.redshift, source.nh_gal)?;
            let right = fit.flags.has_value() && class(fit.nh().value.log10()) == class(log_nh);
            outcomes.push((class(log_nh), right));
        }
    }
    let share = |what: String, within: &dyn Fn(usize) -> bool| {
        let rows = || outcomes.iter().filter(|(class, _)| within(*class));
        let right = rows().filter(|(_, right)| *right).count();
        Finding::new(
            what,
            right as f64 / rows().count() as f64,
            rows().count(),
            Origin::Simulated,
        )
    };
    study.record(
        share(
            "UXCLUMPY through XRT and BAT: in the right class".into(),
            &|_| true,
        )
        .expect(0.85..),
    );
    for (wanted, name) in ["below 22", "22-23", "23-24", "above 24"]
        .iter()
        .enumerate()
    {
        study.record(share(format!("… at log N_H {name}"), &|class| {
            class == wanted
        }));
    }
    Ok(())
}
