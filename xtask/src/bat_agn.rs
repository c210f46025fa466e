//! The Swift-BAT AGN with their published columns: as observed, and with Silver et al.'s features.

use std::{collections::HashMap, path::Path};

use agnometer::{AgnColumns, Instruments};
use anyhow::{Context, Result};
use obscuration::{
    Catalog, Label, Limit, Measurement, Model, Observable, Prior, Source, posterior,
    silver::{PAPER_FEATURES, Sample},
    simulate::{Depth, Observer, Params, Simulator},
};
use survey::{ForegroundChoice, Layout, Mapping};
use xray_model::{Band, EnergyGrid, Instrument, Line, Photons, Spectrum};

use crate::product::Table;

/// A typical XRT exposure of a BAT source.
const XRT_SECONDS: f64 = 1e4;
/// One-sigma noise of a 14-195 keV flux after 150 months, in erg/s/cm^2.
const BAT_FLUX_NOISE: f64 = 1.2e-12;
const REAL: [&str; 5] = ["wise_w1", "wise_w2", "wise_w3", "wise_w4", "flux_2_10"];

/// Sources and their columns; a source without one has a NaN label.
#[derive(Clone)]
pub(crate) struct Agn {
    pub(crate) catalog: Catalog,
    pub(crate) labels: Vec<Label>,
}

/// The settings of the built-in posterior.
pub(crate) fn posterior_params(data: &Path) -> Result<posterior::Params> {
    Ok(posterior::Params {
        default_prior: Prior::Population,
        log_lx: published_log_lx(data, &Agn::table(data)?)?,
        ..Default::default()
    })
}

/// log of Ricci et al.'s intrinsic 2-10 keV luminosity for each row of a table of BAT AGN, or NaN.
pub(crate) fn published_log_lx(data: &Path, table: &Table) -> Result<Vec<f64>> {
    let published = Table::read(&data.join("agn/ricci2017/table12.dat"))?;
    let names = published.texts("SWIFT")?;
    let fluxes: HashMap<&str, f64> = (names.iter().map(|name| name.trim()))
        .zip(published.numbers("F2-10int")?)
        .collect();
    let log_lx = |(id, redshift): (&String, f64)| {
        let flux = fluxes.get(id.trim_start_matches("SWIFT").trim());
        flux.map_or(f64::NAN, |flux| flux.log10() - 12.0)
            + quantities::Cosmology::default().log_luminosity_area_cm2(redshift)
    };
    Ok(table
        .texts("id")?
        .iter()
        .zip(table.numbers("redshift")?)
        .map(log_lx)
        .collect())
}

/// Observables from blank-separated names.
pub(crate) fn observables(names: &str) -> Result<Vec<Observable>> {
    let parse =
        |name| Observable::from_name(name).with_context(|| format!("{name} is no observable"));
    names.split_whitespace().map(parse).collect()
}

/// The paper's two hardness ratios and eight BAT bands.
fn modelled_names() -> String {
    PAPER_FEATURES[7..17].join(" ")
}

fn with_paper_features() -> Result<Vec<Observable>> {
    observables(&format!("{} {}", REAL.join(" "), modelled_names()))
}

impl Agn {
    /// The real table, as the product reads it.
    pub(crate) fn table(data: &Path) -> Result<Table> {
        Table::read(&data.join("agn/bat_agn.csv"))
    }

    /// All 731 sources, with real measurements only.
    pub(crate) fn real(data: &Path) -> Result<Self> {
        let table = Self::table(data)?;
        let layout = Layout::new(table.0.schema_ref(), &Mapping::default())?;
        let map = ForegroundChoice::TableOr(foreground::SkyMap::hi4pi_nh());
        let catalog = AgnColumns::new(&layout, &Instruments::default(), map)?
            .read(&table.0)
            .catalog;
        let labels = table
            .numbers("log_nh_published")?
            .into_iter()
            .zip(table.numbers("log_nh_published_censored")?);
        Ok(Self {
            catalog,
            labels: labels
                .map(|(log_nh, sign)| Label {
                    log_nh,
                    limit: Limit::from_sign(sign),
                })
                .collect(),
        })
    }

    /// The labelled sources with their real WISE data and 2-10 keV flux. Their XRT hardness ratios
    /// and BAT rates are computed from each one's published best-fit spectrum, with noise.
    pub(crate) fn forward_modelled(data: &Path) -> Result<Self> {
        let real = Self::real(data)?;
        let spectra = best_fits(&Table::read(&data.join("agn/ricci2017/table5.dat"))?)?;
        let observer = Observer::new(&observables(&modelled_names())?)?;
        let xrt = Instrument::SwiftXrt.band(0.3, 10.0)?;
        let mut modelled = Self {
            catalog: Catalog::new(with_paper_features()?),
            labels: Vec::new(),
        };
        for (row, id) in Self::table(data)?.texts("id")?.iter().enumerate() {
            let (source, label) = (real.catalog.source(row), real.labels[row]);
            let spectrum = spectra.get(id.trim_start_matches("SWIFT").trim());
            let Some(&(spectrum, black_body_kev)) =
                spectrum.filter(|_| (label.log_nh + source.redshift).is_finite())
            else {
                continue;
            };
            let (soft, hard) = (
                real.cell(row, "flux_2_10").value,
                real.cell(row, "flux_14_195").value,
            );
            let spectrum = Spectrum {
                redshift: source.redshift,
                nh_gal: source.nh_gal,
                ..spectrum
            };
            let photons = scaled_to(with_black_body(&spectrum, black_body_kev), soft, hard)?;
            let depth = Depth {
                counts: XRT_SECONDS * xrt.measure(&photons),
                bat_snr: hard / BAT_FLUX_NOISE,
            };
            let mut measurements = REAL.map(|name| real.cell(row, name)).to_vec();
            measurements.extend(observer.observe(&photons, depth, row as u64));
            modelled.catalog.push(Source {
                measurements: &measurements,
                ..source
            });
            modelled.labels.push(label);
        }
        Ok(modelled)
    }

    /// Simulated sources with the paper's features, as many as the paper had.
    pub(crate) fn simulated() -> Result<Self> {
        let simulator = Simulator::new(
            Model::builtin_posterior(),
            &with_paper_features()?,
            &Params::default(),
        )?;
        let (catalog, labels) = simulator.catalog(451);
        Ok(Self { catalog, labels })
    }

    /// The paper's 18 features of each source.
    pub(crate) fn paper_sample(&self) -> Result<Sample> {
        Ok(Sample::new(
            &self.catalog,
            &self.labels,
            &PAPER_FEATURES.map(String::from),
        )?)
    }

    /// One source's measurement of one observable.
    pub(crate) fn cell(&self, row: usize, name: &str) -> Measurement {
        let index = self
            .catalog
            .observables()
            .iter()
            .position(|observable| observable.name == name);
        index.map_or(Measurement::MISSING, |index| {
            self.catalog.source(row).measurements[index]
        })
    }
}

/// The shapes of Ricci et al.'s table 5, by source. A parameter with only a limit, or none, takes
/// the sample's typical value where the limit allows. The table gives no strength for the soft
/// excess or the iron line, so these are typical too. Beside each is the kT of any soft excess.
fn best_fits(table: &Table) -> Result<HashMap<String, (Spectrum, Option<f64>)>> {
    let parameter = |name: &str, typical: f64| -> Result<Vec<f64>> {
        let bounded = |(value, sign): (f64, String)| match sign.trim().chars().next() {
            _ if value.is_nan() => typical,
            Some('<') => typical.min(0.5 * value),
            Some('>') => typical.max(value),
            _ => value,
        };
        Ok(table
            .numbers(name)?
            .into_iter()
            .zip(table.texts(&format!("l_{name}"))?)
            .map(bounded)
            .collect())
    };
    let (cutoff, reflection, scattered) = (
        parameter("Ecut", 200.0)?,
        parameter("R", 0.5)?,
        parameter("fscatt", 1.0)?,
    );
    let (log_nh, index, temperature) = (
        table.numbers("logNH")?,
        table.numbers("Gamma")?,
        table.numbers("Temp")?,
    );
    let spectrum = |row: usize| Spectrum {
        cutoff_kev: cutoff[row],
        nh: if log_nh[row] > 20.0 {
            10f64.powf(log_nh[row])
        } else {
            0.0
        },
        compton_losses: true,
        scattered_fraction: scattered[row] / 100.0,
        reflection: reflection[row],
        line: Some(Line::iron(
            0.1 * reflection[row].min(1.0) * 6.4f64.powf(-index[row]),
        )),
        ..Spectrum::power_law(index[row])
    };
    let excess = |row: usize| Some(temperature[row]).filter(|&kev| log_nh[row] < 22.0 && kev < 0.3);
    Ok(table
        .texts("SWIFT")?
        .into_iter()
        .enumerate()
        .map(|(row, name)| (name.trim().to_owned(), (spectrum(row), excess(row))))
        .collect())
}

/// A spectrum with the soft excess as Ricci et al. fitted it, a black body, at half the power law
/// at rest 0.5 keV. These spectra test `nh`, so they do not borrow its shape.
fn with_black_body(spectrum: &Spectrum, temperature_kev: Option<f64>) -> Photons {
    let mut photons = spectrum.photons();
    let Some(temperature_kev) = temperature_kev else {
        return photons;
    };
    let direct = Spectrum {
        scattered_fraction: 0.0,
        reflection: 0.0,
        line: None,
        ..*spectrum
    };
    let shape = |kev: f64| kev.powf(2.0 + spectrum.photon_index) / (kev / temperature_kev).exp_m1();
    let bins = direct
        .photons()
        .0
        .into_iter()
        .zip(EnergyGrid::standard().centres_kev());
    for (all, (direct, kev)) in photons.0.iter_mut().zip(bins) {
        *all += 0.5 * direct * shape(kev * (1.0 + spectrum.redshift)) / shape(0.5);
    }
    photons
}

/// A spectrum scaled to its observed flux in 2-10 keV below 12 keV, and in 14-195 keV above.
fn scaled_to(mut photons: Photons, flux_2_10: f64, flux_14_195: f64) -> Result<Photons> {
    let soft = flux_2_10 / Band::energy_flux(2.0, 10.0)?.measure(&photons);
    let hard = flux_14_195 / Band::energy_flux(14.0, 195.0)?.measure(&photons);
    for (count, kev) in photons
        .0
        .iter_mut()
        .zip(EnergyGrid::standard().centres_kev())
    {
        *count *= if kev < 12.0 { soft } else { hard };
    }
    Ok(photons)
}
