//! The optical, ultraviolet and X-ray files of Chen et al. 2025.

use bolometric::{Model, SimulatedQuasar, Simulator, SimulatorParams};
use foreground::SkyMap;
use pipeline::Result;
use quantities::{Cosmology, Position, constants::KEV_ERG};
use sed::{Band, FluxUnit, Photometry};
use xray_model::Spectrum;

use super::{
    cases::Case::{self, *},
    files::Files,
    infrared, moved,
};

pub(super) const FILES: [&str; 14] = [
    "DR16Q_v4.fits",
    "dr16q_prop.fits",
    "sdss_neighbours.fits",
    "ukidss_las.fits",
    "ukidss_gcs.fits",
    "uhs.fits",
    "vhs.fits",
    "allwise.fits",
    "unwise.fits",
    "galex.fits",
    "4xmm.fits",
    "csc2.fits",
    "erass1.fits",
    "planted.csv",
];
const SDSS: [&str; 5] = ["sdss_u", "sdss_g", "sdss_r", "sdss_i", "sdss_z"];
/// A(band) / E(B-V), from Schlafly & Finkbeiner 2011.
const SDSS_EXTINCTION: [f64; 5] = [4.239, 3.303, 2.285, 1.698, 1.263];
/// Clear of every threshold of the paper.
pub(super) const GOOD_SNR: f64 = 6.0;

/// One quasar, with its case planted in its redshift and brightness.
pub(super) struct Quasar<'b> {
    pub(super) number: u64,
    pub(super) case: Case,
    bands: &'b [Band],
    truth: SimulatedQuasar,
}

pub(super) fn simulate(sources: u64, seed: u64, files: &mut Files) -> Result<()> {
    let bands: Vec<Band> = crate::lbol::simulate::BANDS
        .split(',')
        .filter_map(Band::named)
        .collect();
    let simulator = |redshift| {
        Simulator::new(
            Model::builtin(),
            &bands,
            &SimulatorParams {
                seed,
                redshift,
                survey_coverage: 1.0,
                hosts: false,
            },
        )
    };
    let [usual, low, high, highest] =
        [[0.51, 1.99], [0.45, 0.49], [2.01, 3.0], [5.05, 5.3]].map(simulator);
    for number in 0..sources {
        let case = Case::of(number);
        let simulator = match case {
            LowRedshift | Underluminous => &low,
            HighRedshift => &high,
            BeyondRedshift5 => &highest,
            _ => &usual,
        };
        let mut quasar = Quasar {
            number,
            case,
            bands: &bands,
            truth: simulator.quasar(number),
        };
        quasar.plant_brightness();
        quasar.in_sdss(files);
        quasar.in_galex(files);
        quasar.in_xrays(files);
        infrared::near(&quasar, files);
        infrared::middle(&quasar, files);
    }
    Ok(())
}

impl Quasar<'_> {
    /// A counterpart's position, this far from the quasar's.
    pub(super) fn seen(&self, arcsec: f64) -> (f64, f64) {
        moved((self.truth.ra, self.truth.dec), arcsec, self.number)
    }

    /// A band's flux, with a signal-to-noise ratio of `snr`, or else of [`GOOD_SNR`] at least.
    pub(super) fn flux(&self, band: &str, snr: Option<f64>) -> Photometry {
        let Photometry {
            flux_jy, error_jy, ..
        } = self.truth.photometry[self.index(band)];
        let flux_jy = flux_jy.max(0.3 * error_jy);
        Photometry::new(
            flux_jy,
            snr.map_or(error_jy.min(flux_jy / GOOD_SNR), |snr| flux_jy / snr),
        )
    }

    /// A flux and its error as a catalogue in `unit` lists them.
    pub(super) fn listed(&self, band: &str, flux: Photometry, unit: FluxUnit) -> (f64, f64) {
        self.bands[self.index(band)]
            .calibration(unit)
            .map_or((f64::NAN, f64::NAN), |scale| scale.catalogue_value(&flux))
    }

    fn index(&self, band: &str) -> usize {
        self.bands
            .iter()
            .position(|known| known.name() == band)
            .expect("one of the paper's bands")
    }

    /// Scales the whole SED to put the dereddened r magnitude on the wanted side of 20.4.
    fn plant_brightness(&mut self) {
        let r = self
            .listed("sdss_r", self.flux("sdss_r", None), FluxUnit::Ab)
            .0
            - SDSS_EXTINCTION[2] * self.truth.ebv;
        let wanted = match self.case {
            BarelyBright => 20.39,
            Faint => 20.42,
            Underluminous => 23.0,
            _ => r.min(20.3),
        };
        let log_factor = 0.4 * (r - wanted);
        let factor = 10f64.powf(log_factor);
        self.truth.photometry.iter_mut().for_each(|band| {
            *band = Photometry::new(factor * band.flux_jy, factor * band.error_jy)
        });
        self.truth.log_l2kev += log_factor;
        self.truth.true_log_lbol += log_factor;
    }

    fn in_sdss(&self, files: &mut Files) {
        let Self {
            number,
            case,
            truth,
            ..
        } = self;
        let (name, position) = (iau_name(truth.ra, truth.dec), (truth.ra, truth.dec));
        let fluxes = SDSS.map(|band| {
            self.flux(
                band,
                (*case == NoisySdssBand && band == "sdss_z").then_some(4.5),
            )
        });
        let listed = |unit| [0, 1, 2, 3, 4].map(|band| self.listed(SDSS[band], fluxes[band], unit));
        let (nanomaggies, magnitudes) = (listed(FluxUnit::Nanomaggy), listed(FluxUnit::Magnitude));
        for file in ["DR16Q_v4.fits", "dr16q_prop.fits"] {
            let (plate, fibre) = (4000 + (number / 1000) as i64, 1 + (number % 1000) as i64);
            files
                .table(file)
                .text("SDSS_NAME", &name)
                .pair(["RA", "DEC"], position)
                .integer("PLATE", plate)
                .integer("MJD", 56000)
                .integer("FIBERID", fibre);
        }
        (files
            .table("DR16Q_v4.fits")
            .integer("IS_QSO_FINAL", 1)
            .number("Z", truth.redshift))
        .vector("PSFFLUX", &nanomaggies.map(|band| band.0))
        .vector("PSFFLUX_IVAR", &nanomaggies.map(|band| band.1.powi(-2)))
        .vector("PSFMAG", &magnitudes.map(|band| band.0))
        .vector("PSFMAGERR", &magnitudes.map(|band| band.1))
        .vector(
            "EXTINCTION",
            &SDSS_EXTINCTION.map(|ratio| ratio * truth.ebv),
        );
        let line = [2800.0, 2800.0, 300.0, 43.5, 4500.0, truth.mgii_ew];
        (files
            .table("dr16q_prop.fits")
            .pair(["Z_DR16Q", "Z_SYS"], (truth.redshift, truth.redshift))
            .number("EBV", 0.86 * truth.ebv))
        .vector("CONTI_FIT", &[20.0, -1.56, 0.0, 0.0, 0.0])
        .vector(
            "MGII_BR",
            &case.pick(&[NoBroadMgII, BeyondRedshift5], [0.0; 6], line),
        )
        .pair(
            ["LOGLBOL", "LOGLBOL_ERR"],
            (truth.true_log_lbol + 0.06, 0.01),
        )
        .pair(["LOGMBH", "LOGMBH_ERR"], (truth.log_mbh, 0.1));

        // The blend lies within 2.6 arcsec of the GALEX position, but not of the optical one.
        let neighbour = match case {
            Blend => (3.0, 0.9),
            FaintNeighbour => (2.0, 1.1),
            _ => (case.pick(&[DistantBrightNeighbour], -2.0, 30.0), -1.0),
        };
        for (arcsec, fainter_by) in [(0.02, 0.0), neighbour] {
            files
                .table("sdss_neighbours.fits")
                .pair(["ra", "dec"], self.seen(arcsec))
                .number("psfMag_u", magnitudes[0].0 + fainter_by);
        }
        (files
            .table("planted.csv")
            .text("SDSS_NAME", &name)
            .text("case", &format!("{case:?}")))
        .text("sample", case.sample())
        .number("true_log_lbol", truth.true_log_lbol)
        .number("true_log_l2kev", truth.log_l2kev)
        .number(
            "true_nuv",
            self.listed("galex_nuv", self.flux("galex_nuv", None), FluxUnit::Ab)
                .0,
        )
        .number(
            "true_j",
            self.listed("ukidss_j", self.flux("ukidss_j", None), FluxUnit::Vega)
                .0,
        );
    }

    fn in_galex(&self, files: &mut Files) {
        let case = self.case;
        let mut detection = |arcsec: f64, exposure: f64, noisy: bool| {
            let nuv = self.flux("galex_nuv", noisy.then_some(2.0));
            let nuv = Photometry::new(nuv.flux_jy * if noisy { 1.3 } else { 1.0 }, nuv.error_jy);
            let fuv = self.listed(
                "galex_fuv",
                self.flux("galex_fuv", (case == WeakFuv).then_some(4.0)),
                FluxUnit::Ab,
            );
            let harmless = case.pick(&[HarmlessGalexArtifact], 1 | 256, 0);
            (files
                .table("galex.fits")
                .pair(["ra", "dec"], self.seen(arcsec)))
            .pair(
                ["fuv_mag", "fuv_magerr"],
                case.pick(&[NoFuv], (-999.0, -999.0), fuv),
            )
            .pair(
                ["nuv_mag", "nuv_magerr"],
                self.listed("galex_nuv", nuv, FluxUnit::Ab),
            )
            .integer(
                "fuv_artifact",
                case.pick(
                    &[FuvDichroicReflection],
                    4,
                    case.pick(&[NoFuv], -999, harmless),
                ),
            )
            .integer(
                "nuv_artifact",
                case.pick(&[NuvWindowReflection], 1 | 2, harmless),
            )
            .number("fov_radius", case.pick(&[GalexFieldEdge], 0.52, 0.3))
            .pair(["fexptime", "nexptime"], (exposure, exposure));
        };
        if matches!(case, NoisyShortGalexExposure | NoisyLongGalexExposure) {
            detection(0.3, 100.0, case == NoisyShortGalexExposure);
        }
        detection(
            case.pick(&[GalexTooFar], 2.7, 1.0),
            1500.0,
            case == NoisyLongGalexExposure,
        );
        detection(25.0, 9000.0, false);
    }

    /// Each mission sees a third of the quasars with X-rays, as an unobscured power law.
    fn in_xrays(&self, files: &mut Files) {
        let SimulatedQuasar {
            ra, dec, redshift, ..
        } = self.truth;
        // Every file gets an unrelated source, so that none is empty.
        let (log_l2kev, offset) = if self.number < 3 {
            (44.0, 600.0)
        } else {
            (self.truth.log_l2kev, 1.0)
        };
        let Some(position) = Position::new(ra, dec).filter(|_| !log_l2kev.is_nan()) else {
            return;
        };
        let power_law = Spectrum::power_law(xray_model::two_kev::PHOTON_INDEX);
        let energy_flux =
            10f64.powf(log_l2kev - Cosmology::default().log_luminosity_area_cm2(redshift));
        let norm =
            energy_flux / KEV_ERG * (2.0 / (1.0 + redshift)).powf(power_law.photon_index - 2.0);
        let spectrum = Spectrum {
            norm,
            nh_gal: SkyMap::hi4pi_nh().at(position).value,
            ..power_law
        };
        let flux = |lo, hi| {
            (
                spectrum.energy_flux(lo, hi),
                0.1 * spectrum.energy_flux(lo, hi),
            )
        };
        match self.number % 3 {
            0 => (files
                .table("4xmm.fits")
                .pair(["SC_RA", "SC_DEC"], self.seen(1.5 * offset)))
            .pair(["SC_EP_2_FLUX", "SC_EP_2_FLUX_ERR"], flux(0.5, 1.0))
            .pair(["SC_EP_4_FLUX", "SC_EP_4_FLUX_ERR"], flux(2.0, 4.5)),
            1 => [("s", flux(0.5, 1.2)), ("h", flux(2.0, 7.0))]
                .into_iter()
                .fold(
                    files
                        .table("csc2.fits")
                        .pair(["ra", "dec"], self.seen(0.5 * offset)),
                    |table, (band, (flux, error))| {
                        let bounds = [
                            format!("flux_aper_lolim_{band}"),
                            format!("flux_aper_hilim_{band}"),
                        ];
                        table
                            .number(&format!("flux_aper_{band}"), flux)
                            .pair([&bounds[0], &bounds[1]], (flux - error, flux + error))
                    },
                ),
            _ => (files
                .table("erass1.fits")
                .pair(["RA", "DEC"], self.seen(4.0 * offset)))
            .pair(["ML_FLUX_P1", "ML_FLUX_ERR_P1"], flux(0.2, 0.5))
            .pair(["ML_FLUX_P3", "ML_FLUX_ERR_P3"], flux(1.0, 2.0)),
        };
    }
}

/// `hhmmss.ss+ddmmss.s`, truncated as the IAU asks.
fn iau_name(ra_deg: f64, dec_deg: f64) -> String {
    let (time, angle) = (
        (ra_deg * 24_000.0) as u64,
        (dec_deg.abs() * 36_000.0) as u64,
    );
    let fields = |ticks: u64, per_second: u64| {
        let seconds = ticks / per_second;
        format!(
            "{:02}{:02}{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    };
    let sign = if dec_deg < 0.0 { '-' } else { '+' };
    format!(
        "{}.{:02}{sign}{}.{}",
        fields(time, 100),
        time % 100,
        fields(angle, 10),
        angle % 10
    )
}
