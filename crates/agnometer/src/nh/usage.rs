//! Which of a table's measurements bore on its columns, and their names in a paper.

use std::collections::HashMap;

use indexmap::IndexMap;
use obscuration::{
    Detector, Estimate, Kind, LIKELIHOOD_SUFFIX, Measurement, Method, Observable, Source,
};
use report::Text;

use super::read::AgnColumns;
use crate::common::sentences::{Counts, Say, exact, kev, listed};

/// So many rows are all tried. Of the rest, a few are for each set of measurements that rows have.
const ROWS_TRIED: usize = 2000;
const TRIED_OF_A_SET: usize = 4;

/// A measurement counts as used once a row's estimate has changed without it.
#[derive(Default)]
pub(super) struct Usage {
    rows: usize,
    /// For each measurement, whether it was used, and whether a row gave it without an error.
    used: Vec<bool>,
    lacks_error: Vec<bool>,
    sets: HashMap<Vec<[bool; 2]>, usize>,
}

impl Usage {
    pub(super) fn add(&mut self, mut estimate: impl FnMut(Source) -> Estimate, source: Source) {
        let cells = source.measurements;
        self.used.resize(cells.len(), false);
        self.lacks_error.resize(cells.len(), false);
        for (lacks, cell) in self.lacks_error.iter_mut().zip(cells) {
            *lacks |= !cell.value.is_nan() && cell.error.is_nan();
        }
        let is_open = |&index: &usize| {
            !self.used[index] && !cells[index].value.max(cells[index].limit).is_nan()
        };
        let open: Vec<usize> = (0..cells.len()).filter(is_open).collect();
        if open.is_empty() {
            return;
        }
        let set = cells
            .iter()
            .map(|cell| [cell.value.is_nan(), cell.limit.is_nan()])
            .collect();
        let seen = self.sets.entry(set).or_default();
        (*seen, self.rows) = (*seen + 1, self.rows + 1);
        if self.rows > ROWS_TRIED && *seen > TRIED_OF_A_SET {
            return;
        }
        let mut answer = |measurements: &[Measurement]| {
            let found = estimate(Source {
                measurements,
                ..source
            });
            [
                found.log_nh,
                found.log_nh_lo,
                found.log_nh_hi,
                found.luminosity.log_lx,
            ]
            .map(f64::to_bits)
        };
        let whole = answer(cells);
        for index in open {
            let mut fewer = cells.to_vec();
            fewer[index] = Measurement::MISSING;
            self.used[index] = answer(&fewer) != whole;
        }
    }

    fn observables<'c>(
        &self,
        columns: &'c AgnColumns,
    ) -> impl Iterator<Item = (usize, &'c Observable)> {
        columns
            .observables()
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.used[index])
    }

    /// Whether W3 or W4 was used.
    pub(super) fn has_mid_infrared(&self, columns: &AgnColumns) -> bool {
        self.observables(columns)
            .any(|(_, it)| matches!(it.kind, Kind::Wise(2..)))
    }

    /// The measurements that were used, and what had to be assumed of them.
    pub(super) fn sentences(&self, columns: &AgnColumns, method: Method) -> Vec<Text> {
        let mut groups = IndexMap::<String, Vec<String>>::new();
        let (mut conversions, mut responses) = (Vec::<(_, Vec<_>)>::new(), Counts::default());
        let mut errors_inferred = false;
        for (index, observable) in self.observables(columns) {
            let instrument = instrument(observable, columns);
            let of = |what: &str| format!("{instrument} {what}").trim().to_owned();
            let (group, member) = match &observable.kind {
                Kind::Flux { kev: band, .. } => (of("fluxes"), Some(kev(*band))),
                Kind::Rate { kev: band, .. } => (of("count rates"), Some(kev(*band))),
                Kind::Hardness { soft, hard, .. } => (
                    of("hardness ratios"),
                    Some(format!("{} against {}", kev(*hard), kev(*soft))),
                ),
                Kind::BatPhotonIndex => (of("photon indices"), None),
                Kind::Wise(band) => ("WISE photometry".to_owned(), Some(format!("W{}", band + 1))),
                Kind::Other if observable.name.ends_with(LIKELIHOOD_SUFFIX) => {
                    ("detection likelihoods".to_owned(), None)
                }
                Kind::Other => (
                    "the catalogue's other columns".to_owned(),
                    Some(format!("“{}”", observable.name)),
                ),
            };
            groups.entry(group).or_default().extend(member);
            errors_inferred |=
                self.lacks_error[index] && !matches!(observable.kind, Kind::Wise(_) | Kind::Other);
            if let Kind::Flux {
                detector: Some(_),
                assumed,
                kev: band,
            } = observable.kind
            {
                let conversion = (instrument.clone(), assumed);
                match conversions.iter_mut().find(|known| known.0 == conversion) {
                    Some((_, bands)) => bands.push(kev(band)),
                    None => conversions.push((conversion, vec![kev(band)])),
                }
            }
            let is_stand_in = columns
                .stand_ins
                .iter()
                .any(|(name, _)| name == observable.prefix());
            if matches!(observable.detector(), Some(Detector::Own(_))) && !is_stand_in {
                responses.add(instrument);
            }
        }
        let groups = groups.into_iter().map(|(group, mut members)| {
            let energy = |member: &String| member.split('–').next().and_then(|lo| lo.parse().ok());
            members.sort_by(|a, b| {
                energy(a)
                    .unwrap_or(0.0_f64)
                    .total_cmp(&energy(b).unwrap_or(0.0))
            });
            if members.is_empty() {
                group
            } else {
                format!("{group} ({})", members.join(", "))
            }
        });
        let mut text = vec![Text::literal(format!(
            "The measurements are {}, as far as each source has them.",
            listed(groups)
        ))];
        for ((instrument, assumed), bands) in conversions {
            let bands = listed(bands);
            text.say(Text::literal(format!("At {bands}, the {instrument} fluxes were taken as ")).then(match assumed {
                Some(spectrum) => format!(
                    "count rates, converted with a power law of photon index {} behind {} cm^{{-2}}.",
                    spectrum.photon_index,
                    exact(spectrum.nh)
                ),
                None => "true fluxes.".to_owned(),
            }));
        }
        let responses = listed(responses.0.into_iter().map(|known| known.0));
        text.say_if(
            !responses.is_empty(),
            Text::literal(format!("We supplied the response of {responses}.")),
        );
        text.say_if(
            errors_inferred && method == Method::Posterior,
            "X-ray errors that the catalogue lacks were inferred from the expected counting noise.",
        );
        text
    }
}

/// The instrument whose response was applied to a measurement, or nothing if none was.
fn instrument(observable: &Observable, columns: &AgnColumns) -> String {
    let stand_in = columns
        .stand_ins
        .iter()
        .find(|(name, _)| name == observable.prefix());
    let name = match (stand_in, observable.detector()) {
        (Some((_, instrument)), _) | (None, Some(Detector::Builtin(instrument))) => {
            instrument.name()
        }
        (None, Some(Detector::Own(_))) => return observable.prefix().to_uppercase(),
        (None, None) => "",
    };
    match name {
        "swift-xrt" => "Swift-XRT",
        "swift-bat" => "Swift-BAT",
        "rosat" => "ROSAT PSPC",
        "chandra" => "Chandra ACIS-S",
        "acis-i" => "Chandra ACIS-I",
        "xmm" => "XMM-Newton EPIC",
        "epic-pn" => "XMM-Newton EPIC-pn",
        "epic-mos" => "XMM-Newton EPIC-MOS",
        "erosita" => "eROSITA",
        "nustar" => "NuSTAR",
        other => other,
    }
    .to_owned()
}
