//! Built-in band responses, condensed from the instruments' response files.

use serde::{Deserialize, Serialize};

use crate::{Band, EnergyGrid, Error, Facts, band::check_range, facts::TABLE, packed::Packed};

/// An X-ray instrument with a built-in response.
///
/// Each stands for one real observation or calibration, so count rates carry that
/// observation's aperture and epoch. Ratios of bands depend on them much less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Instrument {
    /// Swift's X-Ray Telescope in photon-counting mode.
    SwiftXrt,
    /// Swift's Burst Alert Telescope; rates are per detector, as in its survey catalogues.
    SwiftBat,
    /// ROSAT's PSPC-C. Channel n counts as n/100 to (n+1)/100 keV, so channels 11-41 are the
    /// band 0.11-0.42.
    Rosat,
    /// Chandra's ACIS-S3, as it was in 2007.
    Chandra,
    /// XMM-Newton's EPIC as its catalogues use it: pn, with MOS mixed into hardness ratios.
    Xmm,
    /// eROSITA's seven telescopes on axis, taken to measure each photon's energy exactly.
    Erosita,
    /// Chandra's ACIS-I, averaged over the 4 Ms of the Deep Field South.
    AcisI,
    /// XMM-Newton's EPIC-pn alone.
    EpicPn,
    /// One of XMM-Newton's EPIC-MOS cameras: pn's response, scaled band by band.
    EpicMos,
    /// NuSTAR's FPMA, taken to measure each photon's energy exactly.
    Nustar,
}

impl Instrument {
    /// Every instrument.
    pub const ALL: [Self; 10] = [
        Self::SwiftXrt,
        Self::SwiftBat,
        Self::Rosat,
        Self::Chandra,
        Self::Xmm,
        Self::Erosita,
        Self::AcisI,
        Self::EpicPn,
        Self::EpicMos,
        Self::Nustar,
    ];
    /// Edges in keV of the eight bands of NASA's BAT catalogues.
    pub const BAT_NASA_EDGES_KEV: [f64; 9] =
        [14.0, 20.0, 24.0, 35.0, 50.0, 75.0, 100.0, 150.0, 195.0];
    /// Edges in keV of the eight BAT bands of Silver et al. (2023).
    pub const BAT_SILVER_EDGES_KEV: [f64; 9] =
        [14.0, 20.0, 24.0, 34.0, 45.0, 60.0, 85.0, 110.0, 150.0];

    /// Its row of the table of instruments.
    pub fn facts(self) -> &'static Facts {
        &TABLE[self as usize]
    }

    /// The instrument whose columns start with this word.
    pub fn with_prefix(prefix: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.facts().prefix == prefix)
    }

    /// The name that users type.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// Edges of the groups of channels whose responses are stored. A band between any two of
    /// them is exact.
    pub fn edges_kev(self) -> &'static [f64] {
        self.facts().edges_kev
    }

    /// The count rate between two measured energies.
    ///
    /// An edge that is not one of [`edges_kev`](Self::edges_kev) cuts a group of channels in
    /// two, and that group's counts are shared out by the photons' true energies.
    pub fn band(self, lo_kev: f64, hi_kev: f64) -> Result<Band, Error> {
        let edges = self.edges_kev();
        check_range(
            lo_kev,
            hi_kev,
            [edges[0], edges[edges.len() - 1]],
            self.name(),
        )?;
        let bins = EnergyGrid::standard().bins_kev();
        let areas = Packed(self.facts().areas);
        let mut weights = vec![0.0; bins.len()];
        for (number, &group) in edges.array_windows().enumerate() {
            if group[1] <= lo_kev || group[0] >= hi_kev {
                continue;
            }
            let factor = self.facts().factors.get(number).unwrap_or(&1.0);
            for (index, (weight, &bin)) in weights.iter_mut().zip(bins).enumerate() {
                let share = share_below(hi_kev, group, bin) - share_below(lo_kev, group, bin);
                *weight += factor * share * areas.get(number * bins.len() + index);
            }
        }
        Ok(Band::from_weights(&weights))
    }
}

/// Of the counts that photons in `bin` leave in `group`, the share measured below `edge`.
fn share_below(edge: f64, group: [f64; 2], bin: [f64; 2]) -> f64 {
    /// Photons this far above a group reach it by losing energy, not through the resolution.
    const BEYOND_RESOLUTION: f64 = 1.15;
    let within = |[lo, hi]: [f64; 2]| ((edge - lo) / (hi - lo)).clamp(0.0, 1.0);
    let cuts_group = group[0] < edge && edge < group[1];
    if cuts_group && bin[0] < BEYOND_RESOLUTION * group[1] {
        within(bin)
    } else {
        within(group)
    }
}
