//! Comparisons with XSPEC's model library and with closed forms.

use xray_model::{
    Absorber, Band, EnergyGrid, Instrument, Line, Spectrum, Torus, components::reflected_share,
    compton_cross_section_cm2, hardness_ratio, two_kev,
};

#[track_caller]
fn assert_close(value: f64, expected: f64, relative: f64) {
    assert!(
        (value / expected - 1.0).abs() < relative,
        "{value:e} is not {expected:e}"
    );
}

fn numbers(cells: &str) -> Vec<f64> {
    cells.split(',').map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn cross_sections_match_xspec() {
    let absorbers = [
        Absorber::Wabs,
        Absorber::Phabs,
        Absorber::PhabsBcmc,
        Absorber::Tbabs,
    ];
    for (energy, expected, compton) in [
        (0.5, [7.356, 6.841, 7.136, 6.296], 0.008031),
        (1.0, [2.422, 2.502, 2.591, 1.738], 0.008015),
        (2.0, [0.4301, 0.4429, 0.4553, 0.2921], 0.007984),
        (5.0, [0.03525, 0.03664, 0.03703, 0.02390], 0.007893),
        (7.2, [0.02281, 0.02809, 0.02776, 0.01708], 0.007828),
        (50.0, [7.626e-5, 1.079e-4, 7.937e-5, 6.456e-5], 0.006792),
    ] {
        for (absorber, sigma) in absorbers.into_iter().zip(expected) {
            assert_close(absorber.cross_section_cm2(energy), sigma * 1e-22, 1e-3);
        }
        assert_close(compton_cross_section_cm2(energy), compton * 1e-22, 2e-4);
    }
}

#[test]
fn reflection_matches_pexrav() {
    let energies = [2.0, 5.0, 8.0, 15.0, 30.0, 50.0, 120.0];
    let pexrav = [0.0053, 0.0548, 0.0854, 0.3216, 0.6355, 0.5907, 0.3233];
    for (energy, expected) in energies.into_iter().zip(pexrav) {
        assert_close(reflected_share(Absorber::Phabs, energy), expected, 0.05);
    }
}

#[test]
fn redshift_follows_xspec_conventions() {
    let spectrum = Spectrum {
        redshift: 1.0,
        ..Spectrum::power_law(1.8)
    };
    let narrow = EnergyGrid::new(vec![[1.9999, 2.0001]]).unwrap();
    assert_close(spectrum.photons_on(&narrow)[0] / 2e-4, 0.082_469_24, 1e-6);

    let line = Spectrum {
        norm: 0.0,
        line: Some(Line::iron(4.0)),
        ..spectrum
    };
    let one_sigma = EnergyGrid::new(vec![[3.175, 3.225]]).unwrap();
    assert_close(line.photons_on(&one_sigma)[0], 2.0 * 0.682_689_49, 1e-6);
}

/// Bands that keep less than a millionth of their flux depend on XSPEC's own bins.
#[test]
fn band_fluxes_match_xspec() {
    let mut lines = include_str!("band_fluxes_vs_nh.csv").lines();
    let names = lines.next().unwrap().split(',').skip(3);
    let bands: Vec<_> = names
        .map(|name| numbers(&name[2..].replace('_', ",")))
        .collect();
    let mut compared = 0;
    for line in lines {
        let (absorber, cells) = line.split_once(',').unwrap();
        let row = numbers(cells);
        let spectrum = Spectrum {
            absorber: absorber.parse().unwrap(),
            redshift: row[0],
            nh: row[1] * 1e22,
            nh_gal: 3e20,
            ..Spectrum::power_law(1.7)
        };
        let photons = spectrum.photons();
        let bare = Spectrum {
            nh: 0.0,
            nh_gal: 0.0,
            ..spectrum
        };
        for (band, &expected) in bands.iter().zip(&row[2..]) {
            let kept = expected / bare.energy_flux(band[0], band[1]);
            if kept > 1e-6 {
                assert_close(spectrum.energy_flux(band[0], band[1]), expected, 0.01);
                compared += 1;
            }
            if kept > 1e-2 {
                let band = Band::energy_flux(band[0], band[1]).unwrap();
                assert_close(band.measure(&photons), expected, 0.015);
            }
        }
    }
    assert!(compared > 500, "{compared}");
}

fn xrt_bands() -> [Band; 3] {
    [(0.3, 1.0), (1.0, 2.0), (2.0, 10.0)].map(|(lo, hi)| Instrument::SwiftXrt.band(lo, hi).unwrap())
}

fn seyfert(scattered_fraction: f64, log_nh: f64) -> Spectrum {
    Spectrum {
        redshift: 0.03,
        norm: 1e-3,
        nh_gal: 3e20,
        nh: 10f64.powf(log_nh),
        scattered_fraction,
        ..Spectrum::power_law(1.8)
    }
}

#[test]
fn xrt_rates_and_hardness_match_xspec() {
    for row in include_str!("xrt_hardness_vs_nh.csv")
        .lines()
        .skip(1)
        .map(numbers)
    {
        let photons = seyfert(row[0], row[1]).photons();
        let rates = xrt_bands().map(|band| band.measure(&photons));
        for (rate, &expected) in rates.into_iter().zip(&row[2..5]) {
            assert_close(rate, expected, 0.01);
        }
        assert!((hardness_ratio(rates[0], rates[1]) - row[5]).abs() < 0.002);
        assert!((hardness_ratio(rates[1], rates[2]) - row[6]).abs() < 0.002);
    }
}

#[test]
fn adjacent_bands_add_up_wherever_they_are_cut() {
    let photons = seyfert(0.01, 22.0).photons();
    for instrument in Instrument::ALL {
        let edges = instrument.edges_kev();
        let (lo, hi) = (edges[0], edges[edges.len() - 1]);
        let rate = |lo, hi| instrument.band(lo, hi).unwrap().measure(&photons);
        let cut = (lo * hi).sqrt();
        assert_close(rate(lo, cut) + rate(cut, hi), rate(lo, hi), 1e-12);
        assert!(instrument.band(lo, 1.1 * hi).is_err());
    }
}

#[test]
fn a_catalogue_flux_is_right_only_for_its_assumed_spectrum() {
    let assumed = Spectrum {
        nh_gal: 3e20,
        ..Spectrum::power_law(1.7)
    };
    let rate = Instrument::Xmm.band(0.2, 12.0).unwrap();
    let listed = rate.as_catalogue_flux(0.2, 12.0, &assumed).unwrap();
    assert_close(
        listed.measure(&assumed.photons()),
        assumed.energy_flux(0.2, 12.0),
        1e-3,
    );
    let obscured = Spectrum {
        nh: 1e23,
        ..assumed
    };
    assert!(listed.measure(&obscured.photons()) < 0.5 * obscured.energy_flux(0.2, 12.0));
}

#[test]
fn xspec_band_fluxes_give_back_their_column_and_norm() {
    let probe =
        |lo, hi| two_kev::Probe::new(&Band::energy_flux(lo, hi).unwrap(), 1.7, Absorber::Phabs);
    let (soft, hard) = (probe(0.5, 1.2), probe(2.0, 7.0));
    let rows = include_str!("band_fluxes_vs_nh.csv")
        .lines()
        .filter_map(|line| line.strip_prefix("phabs,"));
    for row in rows.map(numbers).filter(|row| row[1] <= 10.0) {
        let (redshift, nh) = (row[0], row[1] * 1e22);
        let found = two_kev::Pair::new([&soft, &hard], redshift, 3e20)
            .continuum(row[4], row[9])
            .unwrap();
        assert!(
            (found.nh - nh).abs() < 0.02 * nh + 5e19,
            "{found:?} for {row:?}"
        );
        // E² K (E (1+z))^-Γ at E = 2/(1+z).
        assert_close(
            found.flux_2kev,
            1.602_176_6e-9 * 2f64.powf(0.3) / (1.0 + redshift).powi(2),
            0.01,
        );
    }
}

#[test]
fn a_ratio_beyond_every_column_has_no_continuum() {
    let [soft, _, hard] = xrt_bands().map(|band| two_kev::Probe::new(&band, 1.7, Absorber::Phabs));
    let pair = two_kev::Pair::new([&soft, &hard], 0.1, 3e20);
    assert_eq!(pair.continuum(1e-6, 1.0), None);
    let steep = pair.continuum(9.0, 1.0);
    assert_eq!(steep, Some(two_kev::from_band((&hard, 1.0), 0.1, 3e20)));
}

#[test]
fn a_bin_of_no_width_holds_nothing() {
    let grid = EnergyGrid::new(vec![[1.0, 2.0], [2.0, 2.0], [2.0, 4.0]]).unwrap();
    let photons = Spectrum::power_law(2.0).photons_on(&grid);
    assert_eq!(photons[1], 0.0);
    assert_close(photons.iter().sum(), 0.75, 1e-12);
    assert_eq!(
        grid.overlaps(1.5, 3.0).collect::<Vec<_>>(),
        [(0, 0.5), (2, 1.0)]
    );
    assert!(EnergyGrid::new(vec![[2.0, 1.0]]).is_err());
}

#[test]
fn a_closed_torus_matches_plcabs() {
    // XSPEC's plcabs for 1e23 cm^-2, as a share of a power law of index 1.9.
    let source = Spectrum::power_law(1.9);
    let sphere = Spectrum {
        nh: 1e23,
        absorber: Absorber::Mm83,
        compton_losses: true,
        torus: Some(Torus {
            nh: 1e23,
            covering_factor: 1.0,
            cos_inclination: 0.3,
        }),
        ..source
    };
    for (bin, share) in [
        (23, 0.3727),
        (29, 0.7849),
        (35, 0.9026),
        (41, 0.9729),
        (53, 0.9934),
    ] {
        let [lo, hi] = xray_model::torus::layout::continuum_bins().bins_kev()[bin];
        assert_close(
            sphere.energy_flux(lo, hi) / source.energy_flux(lo, hi),
            share,
            0.02,
        );
    }
}

#[test]
fn a_thin_torus_scatters_in_proportion_to_its_gas() {
    // Thomson scattering from a belt of directions |cos| < C towards the axis goes as
    // 3/4 (C + C³/3), and towards the plane as 3/4 (3C/2 − C³/6).
    for (nh, covering) in [(1e21, 0.5), (2e22, 0.3), (2e22, 0.8)] {
        let cube: f64 = covering * covering * covering;
        for (cos_inclination, pattern) in [
            (1.0, covering + cube / 3.0),
            (0.0, 1.5 * covering - cube / 6.0),
        ] {
            let torus = Torus {
                nh,
                covering_factor: covering,
                cos_inclination,
            };
            let share = torus.reprocess(2.0, f64::INFINITY).scattered_share(11.0);
            assert_close(
                share,
                0.75 * pattern * nh * compton_cross_section_cm2(11.0),
                0.1,
            );
        }
    }
}

#[test]
fn a_thick_torus_seen_from_above_has_the_line_of_pure_reflection() {
    let torus = Torus {
        nh: 1e25,
        covering_factor: 0.5,
        cos_inclination: 0.8,
    };
    let light = torus.reprocess(1.9, 300.0);
    let k_alpha: f64 = light.fluorescence().take(3).map(|(_, n)| n).sum();
    let continuum = light.scattered_share(6.4) * xray_model::components::power_law(6.4, 1.9, 300.0);
    assert!(
        (0.8..2.0).contains(&(k_alpha / continuum)),
        "{}",
        k_alpha / continuum
    );
    // Across the iron edge, reflection falls much as the albedo does.
    let albedo =
        |kev| 1.0 / (1.0 + Absorber::Phabs.cross_section_cm2(kev) / compton_cross_section_cm2(kev));
    assert_close(
        light.scattered_share(7.2) / light.scattered_share(7.0),
        albedo(7.2) / albedo(7.0),
        0.15,
    );
}
