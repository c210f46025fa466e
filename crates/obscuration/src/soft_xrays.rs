//! Two hardness ratios and the 2-10 keV flux, from whatever a catalogue lists below 12 keV.

use std::sync::LazyLock;

use quantities::constants::TYPICAL_NH_GAL_CM2;
use xray_model::{Absorber, Band, Frame, Photons, Spectrum};

use crate::{
    Detector, Error, Kev, Kind, Measurement, Observable,
    observable::{ln_width, overlap},
};

const HARD_BAND: Kev = [2.0, 10.0];
const SPECTRA: usize = 19;

/// Absorbed power laws from log N_H = 20 to 23.6, over which hardness only rises.
static FAMILY: LazyLock<[Photons; SPECTRA]> = LazyLock::new(|| {
    let frame = Frame::new(0.0, Absorber::default());
    let spectrum = |step| Spectrum {
        nh: 10f64.powf(20.0 + 0.2 * step as f64),
        nh_gal: TYPICAL_NH_GAL_CM2,
        ..Spectrum::power_law(1.8)
    };
    std::array::from_fn(|step| frame.photons(&spectrum(step)))
});

fn over_family(band: &Band) -> [f64; SPECTRA] {
    FAMILY.each_ref().map(|photons| band.measure(photons))
}

/// XRT's two ratios, then those of Chandra and XMM-Newton that overlap them best.
const RATIOS: [[&str; 2]; 3] = [
    ["xrt_hr1", "xrt_hr2"],
    ["chandra_hr_ms", "chandra_hr_hm"],
    ["xmm_hr2", "xmm_hr3"],
];

/// One hardness ratio: as listed, or else from the rates or fluxes of its two bands.
#[derive(Debug, Clone)]
struct Ratio {
    listed: Option<usize>,
    /// Each band's observable, and the factor that turns it into what the ratio compares.
    bands: Option<[(usize, f64); 2]>,
    /// The ratio of each spectrum of the family.
    curve: [f64; SPECTRA],
}

impl Ratio {
    fn new(observables: &[Observable], name: &str) -> Result<Option<Self>, Error> {
        let Some(wanted) = Observable::from_name(name) else {
            return Ok(None);
        };
        let Kind::Hardness {
            soft,
            hard,
            detector: Detector::Builtin(instrument),
            ..
        } = wanted.kind
        else {
            return Ok(None);
        };
        let listed = observables
            .iter()
            .position(|o| o.name == name || o.kind == wanted.kind);
        let level = |kev| {
            observables
                .iter()
                .position(|o| o.instrument() == Some(instrument) && o.kev() == Some(kev))
        };
        let levels = level(soft).zip(level(hard));
        if listed.is_none() && levels.is_none() {
            return Ok(None);
        }
        let compared = wanted.bands()?;
        let factor = |index: usize, band: &Band| {
            Ok::<_, Error>((
                index,
                band.measure(&FAMILY[0]) / observables[index].bands()?[0].measure(&FAMILY[0]),
            ))
        };
        let bands = match levels {
            Some((soft, hard)) => Some([factor(soft, &compared[0])?, factor(hard, &compared[1])?]),
            None => None,
        };
        let (soft, hard) = (over_family(&compared[0]), over_family(&compared[1]));
        Ok(Some(Self {
            listed,
            bands,
            curve: std::array::from_fn(|i| xray_model::hardness_ratio(soft[i], hard[i])),
        }))
    }

    fn value(&self, cells: &[Measurement]) -> f64 {
        let listed = self
            .listed
            .map(|index| cells[index].value)
            .filter(|value| !value.is_nan());
        let derived = || {
            let [soft, hard] = self
                .bands?
                .map(|(index, factor)| factor * cells[index].value.clamp(0.0, f64::MAX));
            Some(xray_model::hardness_ratio(soft, hard))
        };
        listed.or_else(derived).unwrap_or(f64::NAN)
    }
}

/// Bands of one instrument whose sum is scaled to the 2-10 keV flux.
#[derive(Debug, Clone)]
struct FluxRoute {
    observables: Vec<usize>,
    /// The 2-10 keV flux per unit of the sum, for each spectrum of the family.
    factors: [f64; SPECTRA],
}

/// Where a catalogue keeps its soft X-ray measurements.
#[derive(Debug, Clone)]
pub(crate) struct SoftXrays {
    ratios: Vec<[Option<Ratio>; 2]>,
    /// The best first.
    routes: Vec<FluxRoute>,
}

impl SoftXrays {
    pub(crate) fn new(observables: &[Observable]) -> Result<Self, Error> {
        let pair = |names: &[&str; 2]| {
            Ok([
                Ratio::new(observables, names[0])?,
                Ratio::new(observables, names[1])?,
            ])
        };
        let usable = |o: &Observable| {
            o.kev()
                .filter(|&kev| kev[1] <= 15.0 && overlap(kev, HARD_BAND) >= ln_width([2.0, 4.0]))
        };
        let mut sets: Vec<(Vec<usize>, Kev)> = Vec::new();
        for (index, observable) in observables.iter().enumerate() {
            let Some(kev) = usable(observable) else {
                continue;
            };
            sets.push((vec![index], kev));
            let continues = |other: &Observable| {
                let alike =
                    std::mem::discriminant(&other.kind) == std::mem::discriminant(&observable.kind);
                alike
                    && observable.shares_epoch(other)
                    && other
                        .kev()
                        .is_some_and(|next| next[0] == kev[1] && next[1] <= 15.0)
            };
            if let Some((next, other)) = observables
                .iter()
                .enumerate()
                .find(|(_, other)| continues(other))
            {
                sets.push((vec![index, next], [kev[0], other.kev().unwrap_or(kev)[1]]));
            }
        }
        // The closest band comes first, and among equals a true flux.
        let rank = |(set, kev): &(Vec<usize>, Kev)| {
            let is_true = matches!(observables[set[0]].kind, Kind::Flux { assumed: None, .. });
            ln_width(*kev) - 2.0 * overlap(*kev, HARD_BAND) - 1e-3 * f64::from(is_true)
        };
        sets.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let flux = Band::energy_flux(HARD_BAND[0], HARD_BAND[1])
            .map_or([f64::NAN; SPECTRA], |band| over_family(&band));
        let route = |(set, _): (Vec<usize>, Kev)| {
            let parts = set
                .iter()
                .map(|&index| Ok(over_family(&observables[index].bands()?[0])));
            let parts = parts.collect::<Result<Vec<_>, Error>>()?;
            let factors =
                std::array::from_fn(|i| flux[i] / parts.iter().map(|part| part[i]).sum::<f64>());
            Ok(FluxRoute {
                observables: set,
                factors,
            })
        };
        Ok(Self {
            ratios: RATIOS.iter().map(pair).collect::<Result<_, Error>>()?,
            routes: sets.into_iter().map(route).collect::<Result<_, Error>>()?,
        })
    }

    pub(crate) fn has_hardness(&self) -> bool {
        self.ratios
            .iter()
            .any(|pair| pair.iter().all(Option::is_some))
    }

    pub(crate) fn has_flux(&self) -> bool {
        !self.routes.is_empty()
    }

    /// The two ratios of the first instrument that has both, and whether that is XRT.
    pub(crate) fn hardness(&self, cells: &[Measurement]) -> Option<([f64; 2], bool)> {
        self.ratios
            .iter()
            .enumerate()
            .find_map(|(rank, [softer, harder])| {
                let values = [softer.as_ref()?.value(cells), harder.as_ref()?.value(cells)];
                values
                    .iter()
                    .all(|value| value.is_finite())
                    .then_some((values, rank == 0))
            })
    }

    /// The observed 2-10 keV flux in erg/s/cm^2, or NaN. Another band is converted with the
    /// absorbed power law that matches the harder ratio, or with an unabsorbed one if there is none.
    pub(crate) fn flux_2_10(&self, cells: &[Measurement]) -> f64 {
        let nearest = self.ratios.iter().find_map(|[_, harder]| {
            let (harder, value) = harder.as_ref().map(|ratio| (ratio, ratio.value(cells)))?;
            let passed = |pair: &[f64]| usize::from(0.5 * (pair[0] + pair[1]) < value);
            value
                .is_finite()
                .then(|| harder.curve.windows(2).map(passed).sum())
        });
        let by_route = |route: &FluxRoute| {
            route.factors[nearest.unwrap_or(0)]
                * route
                    .observables
                    .iter()
                    .map(|&index| cells[index].detected())
                    .sum::<f64>()
        };
        self.routes
            .iter()
            .map(by_route)
            .find(|flux| flux.is_finite())
            .unwrap_or(f64::NAN)
    }
}
