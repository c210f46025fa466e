//! The luminosities, colours and flux ratios that no sample of galaxies or AGN exceeds.
//!
//! The bounds leave room for hot dust-obscured galaxies, Compton-thick AGN, starbursts, blazars and
//! little red dots, and more room for a few sources than for the median of many.

use quantities::{Cosmology, constants::AB_ZERO_POINT_JY};

use super::{
    Place, per_jansky,
    signs::{SAMPLE, Signs},
};

/// From this many rows on, it cannot hold only the rarest sources.
const LARGE: usize = 100;
/// Below this redshift a source may be a star.
const LOWEST_REDSHIFT: f64 = 0.003;
const ANY: f64 = f64::INFINITY;

/// The AB magnitudes beyond which no survey with a band's instrument detects most of a sample.
const DEPTHS_AB: [(&str, f64); 8] = [
    ("wise_w3", 19.2),
    ("wise_w4", 17.1),
    ("wise", 23.5),
    ("2mass", 23.0),
    ("sdss", 25.5),
    ("ps1", 26.5),
    ("galex", 27.0),
    ("", 32.5),
];
/// The same for X-ray fluxes, in erg/s/cm^2.
const DEPTHS_CGS: [(&str, f64); 5] = [
    ("erosita", 3e-16),
    ("rosat", 3e-16),
    ("xrt", 1e-16),
    ("xmm", 4e-17),
    ("", 1.5e-17),
];
const DEPTH_ABOVE_14_KEV: f64 = 1e-13;
/// Instruments of deep fields, whose large samples beyond redshift 0.5 are fainter than AB 18.
const DEEP: [&str; 7] = ["acs", "wfc3", "nircam", "hsc", "lsst", "euclid", "roman"];

/// log10 of the nu F_nu of an AB magnitude.
fn log_flux_of_ab(magnitude: f64, microns: f64) -> f64 {
    (AB_ZERO_POINT_JY * per_jansky(1e4 * microns)).log10() - 0.4 * magnitude
}

impl Signs<'_> {
    pub(super) fn add_all(&mut self) {
        self.brightness();
        self.deep_fields();
        self.colours();
        self.near_infrared();
        self.x_ray_ratios();
    }

    /// A row's AB magnitude in a band.
    fn ab(&self, (index, microns): (usize, f64), row: usize) -> f64 {
        -2.5 * (self.series[index].log_flux[row] - log_flux_of_ab(0.0, microns))
    }

    /// The reddest band within a range of microns.
    fn band_within(&self, low: f64, high: f64) -> Option<(usize, f64)> {
        self.bands
            .iter()
            .rfind(|band| (low..high).contains(&band.1))
            .copied()
    }

    fn wise(&self, name: &str) -> Option<(usize, f64)> {
        self.bands
            .iter()
            .find(|band| self.series[band.0].column.stem == name)
            .copied()
    }

    /// Nothing outshines the brightest quasars of its redshift, or is seen far below its survey's limit.
    fn brightness(&mut self) {
        let cosmology = Cosmology::default();
        let over_brightest = |&redshift: &f64| {
            if redshift > LOWEST_REDSHIFT {
                // Half a dex above NGC 1068, Mrk 231, 3C 273 and the brightest unlensed quasars.
                let brightest = (47.0 + 1.3 * (redshift / 0.16).log10()).min(48.7);
                cosmology.log_luminosity_area_cm2(redshift) - brightest
            } else {
                f64::NAN
            }
        };
        let over_brightest: Vec<_> = self.redshift.iter().map(over_brightest).collect();
        for (index, series) in self.series.iter().enumerate() {
            let room = |rows| match rows {
                ..SAMPLE => [-ANY, 0.0],
                SAMPLE..LARGE => [-ANY, -0.6],
                _ => [-ANY, -1.1],
            };
            self.add(
                &[(index, 1.0)],
                |row| over_brightest[row],
                room,
                |names, _| {
                    [
                        String::new(),
                        format!(
                            "{} is more luminous than AGN are at their redshifts",
                            names[0]
                        ),
                    ]
                },
            );
            let depth = |depths: &[(&str, f64)], stem: &str| {
                let mut depths = depths.iter();
                depths
                    .find(|(start, _)| stem.starts_with(start))
                    .map_or(f64::NAN, |depth| depth.1)
            };
            let faintest = match &series.place {
                Place::Band(band, is_stand_in) => {
                    let ab = depth(&DEPTHS_AB, if *is_stand_in { "" } else { band.name() });
                    AB_ZERO_POINT_JY * 10f64.powf(-0.4 * ab) * per_jansky(band.wavelength_aa())
                }
                Place::Kev([low, high]) if *low >= 14.0 => DEPTH_ABOVE_14_KEV / (high / low).ln(),
                Place::Kev([low, high]) => {
                    depth(&DEPTHS_CGS, series.instrument()) / (high / low).ln()
                }
            };
            self.add(
                &[(index, 1.0)],
                |_| -faintest.log10(),
                |_| [0.0, ANY],
                |names, _| {
                    [
                        format!("{} is far fainter than its instrument can detect", names[0]),
                        String::new(),
                    ]
                },
            );
        }
    }

    fn deep_fields(&mut self) {
        let (mut bands, redshift) = (self.bands.clone(), self.redshift);
        bands.retain(|band| DEEP.contains(&self.series[band.0].instrument()));
        for (index, microns) in bands {
            let brightest = log_flux_of_ab(18.0, microns);
            let offset = |row: usize| {
                if redshift[row] > 0.5 {
                    -brightest
                } else {
                    f64::NAN
                }
            };
            let bounds = |rows| [-ANY, if rows < LARGE { ANY } else { 0.0 }];
            self.add(&[(index, 1.0)], offset, bounds, |names, _| {
                [
                    String::new(),
                    format!(
                        "{} is far brighter than the sources of deep fields",
                        names[0]
                    ),
                ]
            });
        }
    }

    /// Adds the AB colour of two bands, in the rows that pass `judged` and lie redward of Lyman alpha.
    fn colour(
        &mut self,
        [blue, red]: [(usize, f64); 2],
        [low, high]: [f64; 2],
        judged: impl Fn(usize) -> bool,
    ) {
        let (redshift, offset) = (self.redshift, (red.1 / blue.1).log10());
        let offset = |row: usize| {
            let is_clear = (LOWEST_REDSHIFT..blue.1 / 0.13 - 1.0).contains(&redshift[row]);
            if is_clear && judged(row) {
                offset
            } else {
                f64::NAN
            }
        };
        let bounds = |rows| {
            let room = if rows < SAMPLE { 0.3 } else { 0.0 };
            [0.4 * (low - room), 0.4 * (high + room)]
        };
        self.add(
            &[(blue.0, -1.0), (red.0, 1.0)],
            offset,
            bounds,
            |names, dex| {
                ["bluer", "redder"].map(|way| {
                    format!(
                        "the AB colour {} - {} is about {:.1}, {way} than such sources are",
                        names[0],
                        names[1],
                        2.5 * dex
                    )
                })
            },
        );
    }

    /// Between neighbours, nothing falls faster than a black body's tail or rises faster than buried dust.
    fn colours(&mut self) {
        let bands = self.bands.clone();
        for (at, &blue) in bands.iter().enumerate() {
            for &red in bands[at + 1..].iter().take(3) {
                let dex = (red.1 / blue.1).log10();
                self.colour(
                    [blue, red],
                    [-1.7 - 5.0 * dex, (1.5 + 10.0 * dex).min(9.5)],
                    |_| true,
                );
            }
        }
    }

    /// AB meets Vega between the optical and 3 microns, where real spectra are smooth.
    fn near_infrared(&mut self) {
        let (optical, k, l) = (
            self.band_within(0.6, 0.95),
            self.band_within(1.9, 2.3),
            self.band_within(3.2, 3.7),
        );
        let (w1, redshift) = (self.wise("wise_w1"), self.redshift);
        if let Some((k, w1)) = k.zip(w1) {
            self.colour([k, w1], [-1.9, 2.0], |_| true);
        }
        let Some((optical, l)) = optical.zip(w1.or(l)) else {
            return;
        };
        self.colour([optical, l], [-1.7, ANY], |_| true);
        if let Some(green) = self.band_within(0.42, 0.52) {
            // Only a faint or a red source hides enough behind dust to be very red.
            let is_blue = |row| {
                self.ab(optical, row) < 21.0 && self.ab(green, row) - self.ab(optical, row) < 0.7
            };
            let is_blue: Vec<_> = (0..redshift.len()).map(is_blue).collect();
            self.colour([optical, l], [-ANY, 2.6], |row| is_blue[row]);
        }
        if let Some(k) = k {
            let share = (k.1 / optical.1).ln() / (l.1 / optical.1).ln();
            // Nearer galaxies are measured in apertures that differ too much.
            let judged = |row: usize| {
                if (0.15..optical.1 / 0.13 - 1.0).contains(&redshift[row]) {
                    0.0
                } else {
                    f64::NAN
                }
            };
            let bounds = |rows| {
                if rows < SAMPLE {
                    [-0.6, 0.62]
                } else {
                    [-0.5, 0.55]
                }
            };
            self.add(
                &[(k.0, 1.0), (optical.0, share - 1.0), (l.0, -share)],
                judged,
                bounds,
                |names, dex| {
                    ["below", "above"].map(|way| {
                        format!(
                            "{} lies {:.1} mag {way} the line from {} to {}",
                            names[0],
                            2.5 * dex.abs(),
                            names[1],
                            names[2]
                        )
                    })
                },
            );
        }
    }

    /// Adds the ratio of two series' nu F_nu, with the ranges in dex for a sample and for a few sources.
    fn ratio(
        &mut self,
        [upper, lower]: [usize; 2],
        [many, few]: [[f64; 2]; 2],
        judged: impl Fn(usize) -> bool,
    ) {
        let offset = |row| if judged(row) { 0.0 } else { f64::NAN };
        let bounds = |rows| if rows < SAMPLE { few } else { many };
        self.add(
            &[(upper, 1.0), (lower, -1.0)],
            offset,
            bounds,
            |names, dex| {
                ["less", "more"].map(|way| {
                    format!(
                        "{} holds {:.1e} times the power in {}, {way} than such sources have",
                        names[0],
                        10f64.powf(dex),
                        names[1]
                    )
                })
            },
        );
    }

    /// Even a Compton-thick AGN leaks some X-rays, the more the harder they are.
    fn x_ray_ratios(&mut self) {
        let x_rays = self
            .series
            .iter()
            .enumerate()
            .filter_map(|(index, series)| match series.place {
                Place::Kev(kev) => Some((index, kev)),
                Place::Band(..) => None,
            });
        let x_rays: Vec<_> = x_rays.collect();
        let wise = ["wise_w1", "wise_w2", "wise_w3"].map(|name| self.wise(name));
        // The Vega colours W1 - W2 > 0.8 and W2 - W3 < 3.6 leave out starbursts and buried nuclei.
        let is_torus = |row| {
            let [w1, w2, w3] = wise.map(|band| band.map_or(f64::NAN, |band| self.ab(band, row)));
            w1 - w2 > 0.16 && w2 - w3 < 1.77
        };
        let is_torus: Vec<_> = (0..self.redshift.len()).map(is_torus).collect();
        for &(index, kev) in &x_rays {
            for &(harder, other) in x_rays
                .iter()
                .filter(|(_, other)| (other[0], other[1]) > (kev[0], kev[1]))
            {
                // One catalogue's bands share a unit, and its faintest are mostly noise.
                let [soft, hard] = [index, harder]
                    .map(|at| self.series[at].column.survey.map(|survey| survey.name));
                if soft.is_some() && soft == hard {
                    continue;
                }
                let most = if kev[1] > 4.0 && other[1] > 4.0 {
                    1.5
                } else {
                    2.3
                };
                self.ratio([index, harder], [[-2.7, most], [-3.1, most + 0.5]], |_| {
                    true
                });
            }
            let Some((w3, _)) = wise[2].filter(|_| kev[1] > 4.0) else {
                continue;
            };
            if kev[0] >= 14.0 {
                self.ratio([index, w3], [[-2.0, 1.3], [-3.6, 2.2]], |_| true);
            } else {
                self.ratio([index, w3], [[-4.8, 1.8], [-5.5, 2.3]], |_| true);
                self.ratio([index, w3], [[-3.05, ANY], [-4.2, ANY]], |row| {
                    is_torus[row]
                });
            }
        }
    }
}
