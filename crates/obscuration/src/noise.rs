//! Errors for the measurements that a catalogue lists without any.
//!
//! A row's exposure follows from its best stated error, else from its detection likelihood, else
//! from the instrument's usual depth. Each band then has the Poisson noise of its counts.

use std::borrow::Cow;

use xray_model::{Facts, Instrument};

use crate::{
    Error, Kev, Kind, Measurement, Observable,
    observable::{TYPICAL, ln_width, overlap},
};

/// An observable of [`Kind::Other`] named by an instrument's prefix and this is its detection
/// likelihood: -ln of the chance that the background alone gives such a source.
pub const LIKELIHOOD_SUFFIX: &str = "_det_ml";
/// No flux without an error is taken to be better than this share of itself.
pub(crate) const LEAST_ERROR: f64 = 0.07;
/// The relative error of about ten counts.
pub(crate) const FEW_COUNTS_ERROR: f64 = 0.3;
/// A catalogue's faintest sources have about this detection likelihood.
const THRESHOLD_LIKELIHOOD: f64 = 8.0;
/// A source of unknown flux is taken to have this one, which is typical of catalogues.
const TYPICAL_LIKELIHOOD: f64 = 150.0;
/// Beyond this hardness one band is empty. The Chandra Source Catalog then lists ±0.9994.
const EMPTY_BAND_HARDNESS: f64 = 0.999;

/// A band in which photons are counted.
#[derive(Debug, Clone)]
struct Channel {
    kev: Kev,
    background: f64,
    /// The count rate of the typical spectrum.
    typical: f64,
}

impl Channel {
    /// The one added count keeps an empty band from seeming exact.
    fn noise(&self, counts: f64) -> f64 {
        (counts + self.background + 1.0).sqrt()
    }
}

/// A flux or count rate.
#[derive(Debug, Clone)]
struct Level {
    index: usize,
    channel: Channel,
    rate_per_unit: f64,
}

/// A hardness ratio.
#[derive(Debug, Clone)]
struct Ratio {
    index: usize,
    /// Its softer and its harder band among [`Epoch::channels`].
    channels: [usize; 2],
    /// The ratio of the bands' counts over the ratio that is listed.
    to_counts: f64,
}

/// What one instrument measured together.
#[derive(Debug, Clone)]
struct Epoch {
    facts: &'static Facts,
    likelihood: Option<usize>,
    threshold_counts: f64,
    /// The narrowest first.
    levels: Vec<Level>,
    /// The softest first.
    ratios: Vec<Ratio>,
    channels: Vec<Channel>,
}

/// Infers the errors that a catalogue's counting instruments lack.
#[derive(Debug, Clone)]
pub(crate) struct Noise(Vec<Epoch>);

impl Noise {
    pub(crate) fn new(observables: &[Observable]) -> Result<Self, Error> {
        let counts = |o: &Observable| o.detector().is_some() && !o.is_bat();
        let firsts = observables.iter().enumerate().filter(|&(index, o)| {
            counts(o)
                && !observables[..index]
                    .iter()
                    .any(|other| o.shares_epoch(other))
        });
        let epochs = firsts.map(|(_, first)| Epoch::new(first, observables));
        Ok(Self(epochs.collect::<Result<_, _>>()?))
    }

    /// A source's cells, with an error on each positive flux or rate and on each hardness ratio.
    pub(crate) fn complete<'a>(&self, stated: &'a [Measurement]) -> Cow<'a, [Measurement]> {
        let mut cells = Cow::Borrowed(stated);
        for epoch in &self.0 {
            let levels = epoch.levels.iter().map(|level| &stated[level.index]);
            let ratios = epoch.ratios.iter().map(|ratio| &stated[ratio.index]);
            let mut listed = levels.filter(|cell| cell.value > 0.0).chain(ratios);
            if listed.any(|cell| !cell.value.is_nan() && cell.sigma().is_none()) {
                epoch.complete(cells.to_mut());
            }
            epoch.widen_empty_bands(&mut cells);
        }
        cells
    }
}

impl Epoch {
    fn new(first: &Observable, observables: &[Observable]) -> Result<Self, Error> {
        // A user's own instrument is taken to be as deep as a short pointing of Chandra.
        let instrument = first.instrument().unwrap_or(Instrument::Chandra);
        let (facts, edges) = (instrument.facts(), instrument.edges_kev());
        let whole = [edges[0], edges[edges.len() - 1]];
        let channel = |kev: Kev| {
            // Particles are spread evenly in energy, and the sky's photons in its logarithm.
            let share = (kev[1] - kev[0]) / (whole[1] - whole[0]) + ln_width(kev) / ln_width(whole);
            Some(Channel {
                kev,
                background: facts.background_counts * (0.5 * share).min(1.0),
                typical: first.detector()?.band(kev).ok()?.measure(&TYPICAL),
            })
        };
        let likelihood = format!("{}{LIKELIHOOD_SUFFIX}", first.prefix());
        let mut epoch = Self {
            facts,
            likelihood: observables.iter().position(|o| o.name == likelihood),
            threshold_counts: counts_for(THRESHOLD_LIKELIHOOD, facts.background_counts),
            levels: Vec::new(),
            ratios: Vec::new(),
            channels: Vec::new(),
        };
        let members = observables.iter().enumerate();
        for (index, observable) in members.filter(|(_, o)| o.shares_epoch(first)) {
            let listed: Vec<f64> = (observable.bands()?.iter())
                .map(|band| band.measure(&TYPICAL))
                .collect();
            if let Some(channel) = observable.kev().and_then(channel) {
                let rate_per_unit = channel.typical / listed[0];
                epoch.levels.push(Level {
                    index,
                    channel,
                    rate_per_unit,
                });
            } else if let Kind::Hardness { soft, hard, .. } = observable.kind
                && let Some((soft, hard)) = channel(soft).zip(channel(hard))
            {
                let to_counts = (hard.typical / soft.typical) / (listed[1] / listed[0]);
                let channels = [soft, hard].map(|channel| epoch.place_of(channel));
                epoch.ratios.push(Ratio {
                    index,
                    channels,
                    to_counts,
                });
            }
        }
        let width = |level: &Level| ln_width(level.channel.kev);
        epoch.levels.sort_by(|a, b| width(a).total_cmp(&width(b)));
        let start = |ratio: &Ratio| epoch.channels[ratio.channels[0]].kev[0];
        epoch.ratios.sort_by(|a, b| start(a).total_cmp(&start(b)));
        Ok(epoch)
    }

    fn place_of(&mut self, channel: Channel) -> usize {
        let known = self.channels.iter().position(|it| it.kev == channel.kev);
        known.unwrap_or_else(|| {
            self.channels.push(channel);
            self.channels.len() - 1
        })
    }

    fn complete(&self, cells: &mut [Measurement]) {
        let seen = || self.levels.iter().filter(|it| cells[it.index].value > 0.0);
        let rate = |level: &Level| cells[level.index].value * level.rate_per_unit;
        let is_narrowest = |level: &&Level| {
            let mut narrower = seen().take_while(|other| other.index != level.index);
            narrower.all(|other| overlap(other.channel.kev, level.channel.kev) == 0.0)
        };
        let summed = seen().filter(is_narrowest).map(rate).sum();
        let total_rate = seen().map(rate).fold(summed, f64::max);
        let snr = |it: &Level| Some(cells[it.index].value / cells[it.index].sigma()?);
        let best = (seen().filter_map(|level| Some((snr(level)?, level))))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let likelihood = self.likelihood.map(|index| cells[index].value);
        let background = self.facts.background_counts;
        let total_counts = match (best, likelihood) {
            (Some((snr, level)), _) => {
                let half = 0.5 * snr * snr;
                let counts = half + (half * (half + 2.0 * level.channel.background)).sqrt();
                counts * total_rate / rate(level)
            }
            (None, Some(likelihood)) if likelihood > 0.0 => counts_for(likelihood, background),
            _ if total_rate > 0.0 => {
                (total_rate * self.facts.exposure_s).max(self.threshold_counts)
            }
            _ => counts_for(TYPICAL_LIKELIHOOD, background),
        };
        let stated_error = best.map(|(snr, _)| snr.recip());
        for level in &self.levels {
            let cell = &mut cells[level.index];
            if cell.value > 0.0 && cell.sigma().is_none() {
                let counts = total_counts * cell.value * level.rate_per_unit / total_rate;
                cell.error = cell.value * (level.channel.noise(counts) / counts).max(LEAST_ERROR);
            }
        }
        self.complete_ratios(cells, total_counts, stated_error);
    }

    /// Some catalogues give an empty band a token error. One that is a small part of a single
    /// count, as the brightest band measures that, becomes the noise of one count.
    fn widen_empty_bands(&self, cells: &mut Cow<'_, [Measurement]>) {
        const TOKEN_COUNTS: f64 = 0.05;
        let rate = |level: &Level| cells[level.index].value * level.rate_per_unit;
        let seen = self
            .levels
            .iter()
            .filter(|level| cells[level.index].value > cells[level.index].error);
        let Some(brightest) = seen.max_by(|a, b| rate(a).total_cmp(&rate(b))) else {
            return;
        };
        let Measurement { value, error, .. } = cells[brightest.index];
        let one_count = rate(brightest) * (error.max(0.0) / value).powi(2);
        for level in &self.levels {
            let (cell, least) = (cells[level.index], one_count / level.rate_per_unit);
            let is_token =
                |sigma: f64| sigma < TOKEN_COUNTS * least && cell.value.abs() < 2.0 * sigma;
            if cell.sigma().is_some_and(is_token) {
                cells.to_mut()[level.index].error = least;
            }
        }
    }

    /// Shares the counts among the bands as the ratios say, and gives each ratio their noise.
    fn complete_ratios(
        &self,
        cells: &mut [Measurement],
        total_counts: f64,
        stated_error: Option<f64>,
    ) {
        let tempered = |cell: &Measurement| cell.value.clamp(-0.95, 0.95);
        let mut shares: Vec<f64> = self.channels.iter().map(|it| it.typical).collect();
        for ratio in &self.ratios {
            let (hardness, [soft, hard]) = (tempered(&cells[ratio.index]), ratio.channels);
            if !hardness.is_nan() {
                shares[hard] = shares[soft] * ratio.to_counts * (1.0 + hardness) / (1.0 - hardness);
            }
        }
        let per_share = total_counts / shares.iter().sum::<f64>();
        for ratio in &self.ratios {
            let cell = &mut cells[ratio.index];
            if cell.value.is_nan() || cell.sigma().is_some() {
                continue;
            }
            let [soft, hard] = ratio.channels.map(|band| {
                let counts = per_share * shares[band];
                self.channels[band].noise(counts) / counts
            });
            // An empty band is itself a sign of few counts.
            let is_empty = cell.value.abs() > EMPTY_BAND_HARDNESS;
            let least = stated_error.unwrap_or(if is_empty {
                FEW_COUNTS_ERROR
            } else {
                LEAST_ERROR
            });
            let binomial =
                least * ((1.0 - cell.value.powi(2)).max(0.0) + 4.0 * least * least).sqrt();
            cell.error = (0.5 * (1.0 - tempered(cell).powi(2)) * soft.hypot(hard)).max(binomial);
        }
    }
}

/// The net counts whose Poisson likelihood ratio over the background is e to the `likelihood`.
fn counts_for(likelihood: f64, background: f64) -> f64 {
    let start = likelihood + (2.0 * likelihood * background).sqrt();
    (0..4).fold(start, |counts, _| {
        let slope = (counts / background).ln_1p();
        counts - ((counts + background) * slope - counts - likelihood) / slope
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_likelihood_gives_back_its_counts() {
        // 90 counts over 10: 100 ln 10 - 90.
        assert!((counts_for(140.2585, 10.0) - 90.0).abs() < 1e-3);
    }

    #[test]
    fn a_stated_error_sets_the_exposure_of_the_other_bands() {
        let names = ["xrt_rate_0p3_10", "xrt_rate_2_10"];
        let noise = Noise::new(&names.map(|name| Observable::from_name(name).unwrap())).unwrap();
        // 400 counts in all, and so 100 in the hard band.
        let stated = [
            Measurement::new(0.04, 0.002),
            Measurement::new(0.01, f64::NAN),
        ];
        let cells = noise.complete(&stated);
        assert_eq!(cells[0].error, 0.002);
        assert!((cells[1].error / 0.001 - 1.0).abs() < 0.02, "{cells:?}");
    }
}
