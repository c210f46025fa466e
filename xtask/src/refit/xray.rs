//! The tables that `xray-model` embeds: band responses, cross-sections and the torus.

use std::path::Path;

use anyhow::{Result, ensure};
use ogip::Response;
use xray_model::{Absorber, EnergyGrid, Instrument};

use crate::{product::Table, shell};

fn write(name: &str, values: impl IntoIterator<Item = f64>) -> Result<()> {
    let bytes: Vec<u8> = values
        .into_iter()
        .flat_map(|value| (value as f32).to_le_bytes())
        .collect();
    Ok(std::fs::write(
        shell::root().join(format!("crates/xray-model/data/{name}.f32")),
        bytes,
    )?)
}

/// The torus needs no data, and takes a few minutes of one core.
pub(super) fn torus(_: &Path) -> Result<()> {
    let path = shell::root().join("crates/xray-model/data/torus.u16");
    Ok(std::fs::write(path, super::torus::table())?)
}

/// The response and the area, within the data's `xray` folder, behind each stored instrument.
const FILES: [(Instrument, &str, Option<&str>); 8] = [
    (
        Instrument::SwiftXrt,
        "spectra/swift_xrt/swxpc0to12s6_20130101v014.rmf.gz",
        Some("spectra/swift_xrt/target_sr.arf"),
    ),
    (
        Instrument::SwiftBat,
        "responses/swiftbat_survey_full_157m.rsp",
        None,
    ),
    (Instrument::Rosat, "responses/pspcc_gain1_256.rsp", None),
    (
        Instrument::Chandra,
        "spectra/chandra9774/9774.rmf",
        Some("spectra/chandra9774/9774.arf"),
    ),
    (
        Instrument::Xmm,
        "spectra/xmm_pn/pn.rmf",
        Some("spectra/xmm_pn/pn.arf"),
    ),
    (
        Instrument::Erosita,
        "responses/onaxis_tm0_arf_filter_2023-01-17.fits.gz",
        None,
    ),
    (
        Instrument::AcisI,
        "spectra/cdfs179/cdfs4Ms_179.rmf",
        Some("spectra/cdfs179/cdfs4Ms_179.arf"),
    ),
    (Instrument::Nustar, "responses/nustar_fpma.arf", None),
];

pub(super) fn responses(data: &Path) -> Result<()> {
    let path = |name: &str| data.join("xray").join(name);
    for (instrument, matrix, area) in FILES {
        let response = Response::open(&path(matrix), area.map(path).as_deref())?;
        let mut areas = Vec::new();
        for &[lo, hi] in instrument.edges_kev().array_windows() {
            let band = if instrument == Instrument::Rosat {
                // ROSAT's catalogues define bands by channel number: a hundred to the keV.
                let wanted = (100.0 * lo).round() as i64..(100.0 * hi).round() as i64;
                let numbers = (response.matrix().first_channel..)
                    .take(response.matrix().channels_kev().len());
                response.weighted_band(
                    &numbers
                        .map(|number| f64::from(wanted.contains(&number)))
                        .collect::<Vec<_>>(),
                )?
            } else {
                response.band(lo, hi)?
            };
            areas.extend((0..EnergyGrid::standard().bins_kev().len()).map(|bin| band.weight(bin)));
        }
        write(instrument.name(), areas)?;
    }
    Ok(())
}

/// σE³ from astromodels' tables where they reach, and from a coarser table of XSPEC's beyond.
/// They are in `reference/xray` beside the data folder.
pub(super) fn cross_sections(data: &Path) -> Result<()> {
    let folder = data.join("../reference/xray");
    if !folder.is_dir() {
        println!(
            "there is no {}, so the cross-sections stay as they are",
            folder.display()
        );
        return Ok(());
    }
    let coarse = Table::read(&folder.join("xspec_cross_sections.csv"))?;
    let known_kev = coarse.numbers("E_keV")?;
    let energies = (0..)
        .map(|step| Absorber::TABLE_START_KEV * (Absorber::TABLE_STEP * f64::from(step)).exp());
    let energies: Vec<f64> = energies
        .take_while(|energy| Some(energy) <= known_kev.last())
        .collect();
    for (absorber, column, fine) in [
        (
            Absorber::Phabs,
            "phabs_angr_vern",
            Some("xsect_phabs_angr.fits"),
        ),
        (Absorber::PhabsBcmc, "phabs_angr_bcmc", None),
        (Absorber::Tbabs, "tbabs_wilm", Some("xsect_tbabs_wilm.fits")),
    ] {
        let sigma = coarse.numbers(column)?;
        let interpolate = |&energy: &f64| {
            let above = known_kev.partition_point(|&known| known < energy).max(1);
            let [(e0, s0), (e1, s1)] =
                [above - 1, above].map(|at| (known_kev[at], sigma[at] * known_kev[at].powi(3)));
            s0 + (s1 - s0) * (energy - e0) / (e1 - e0)
        };
        let mut values: Vec<f64> = energies.iter().map(interpolate).collect();
        if let Some(name) = fine {
            let fine = Table::read(&folder.join(name))?;
            for (index, (energy, sigma)) in fine
                .numbers("ENERGY")?
                .into_iter()
                .zip(fine.numbers("SIGMA")?)
                .enumerate()
            {
                ensure!(
                    (energy / energies[index] - 1.0).abs() < 1e-5,
                    "{name} is on another grid of energies"
                );
                values[index] = sigma * energies[index].powi(3);
            }
        }
        write(absorber.name(), values)?;
    }
    Ok(())
}
