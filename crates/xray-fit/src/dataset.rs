//! A spectrum made ready for fitting.

use std::{ops::Range, path::PathBuf};

use ogip::{Response, Spectrum};

use crate::{
    Error, Grouping, Statistic,
    folding::Folding,
    grouping::{combine, for_poisson, merge_until},
    statistic::Bin,
};

/// The channels to fit. A group that straddles an end keeps only its channels within.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Channels {
    /// The range over which the instrument is calibrated, or else all that its response covers.
    #[default]
    Calibrated,
    /// Those whose centre lies between two observed energies in keV.
    Kev(f64, f64),
    /// Those from one number to another, inclusive, as the spectrum numbers them.
    Numbers(i64, i64),
}

/// Which of a spectrum's data are fitted, and how.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Selection {
    /// The channels.
    pub channels: Channels,
    /// How they are merged.
    pub grouping: Grouping,
    /// Whether to fit channels whose `QUALITY` is bad.
    pub keep_bad_channels: bool,
    /// The statistic.
    pub statistic: Statistic,
}

/// One spectrum's fitted bins, with its response condensed to them.
#[derive(Debug, Clone)]
pub struct Dataset {
    pub(crate) path: PathBuf,
    pub(crate) number: Option<usize>,
    pub(crate) exposure_s: f64,
    pub(crate) statistic: Statistic,
    pub(crate) bins: Vec<Bin>,
    pub(crate) folding: Folding,
    preparation: Preparation,
}

/// What was done to a spectrum before the fit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preparation {
    /// The telescope and the instrument, as its header names them.
    pub instrument: String,
    /// Whether the file's own groups joined any channels.
    pub file_groups: bool,
    /// The rule that joined any more.
    pub merging: Option<Merging>,
    /// Whether it has a background spectrum.
    pub background: bool,
    /// Whether the background had been subtracted in its file.
    pub is_net: bool,
    /// Whether its file names a correction spectrum.
    pub correction: bool,
    /// If channels in the range are marked as bad, whether they were fitted.
    pub kept_bad_channels: Option<bool>,
}

/// A rule by which channels are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Until a bin has this many counts.
    Counts(u32),
    /// Until a bin is a third of a CCD's resolution wide, and the background cannot bias it.
    Resolution,
}

/// χ² needs about this many counts in a bin for Poisson noise to pass for Gaussian.
const GAUSSIAN_COUNTS: f64 = 25.0;

impl Selection {
    /// Selects and groups a spectrum's channels, after checking that the files belong together.
    pub fn dataset(
        &self,
        source: &Spectrum,
        response: &Response,
        background: Option<&Spectrum>,
    ) -> Result<Dataset, Error> {
        let offset = response.locate(source)?;
        let energies = &response.matrix().channels_kev()[offset..];
        let scales = background
            .map(|background| source.background_scale(background))
            .transpose()?;
        let selected = self.select(source, response, energies);

        let (mut channels, mut indices, mut file_groups) =
            (Vec::new(), Vec::new(), Vec::<Range<usize>>::new());
        let (mut opens, mut has_bad_channels) = (true, false);
        for index in 0..source.counts.len() {
            opens |= source.opens_group[index]
                || matches!(self.grouping, Grouping::None | Grouping::MinCounts(_));
            let good =
                source.good[index] && background.is_none_or(|background| background.good[index]);
            let scale = scales.as_ref().map_or(0.0, |scales| scales[index]);
            let usable = source.area_scale[index] > 0.0 && scale.is_finite();
            has_bad_channels |= selected(index) && usable && !good;
            if !(selected(index) && (good || self.keep_bad_channels) && usable) {
                continue;
            }
            match file_groups.last_mut() {
                Some(group) if !opens => group.end += 1,
                _ => file_groups.push(channels.len()..channels.len() + 1),
            }
            opens = false;
            indices.push(index);
            channels.push(Bin {
                energy_kev: energies[index],
                counts: source.counts[index],
                background: background.map_or(0.0, |background| background.counts[index]),
                scale,
                correction: source
                    .correction
                    .as_ref()
                    .map_or(0.0, |own| own.counts[index]),
                variance: 0.0,
            });
        }
        if channels.is_empty() {
            return Err(Error::unusable(
                &source.path,
                "no good channel lies in the range to be fitted",
            ));
        }

        let grouped: Vec<Bin> = file_groups
            .iter()
            .map(|group| combine(&channels[group.clone()]))
            .collect();
        let members_for = |statistic| {
            let runs = match self.merging(statistic, source.errors.is_some()) {
                Some(Merging::Counts(least)) => {
                    merge_until(&grouped, |bin| bin.counts >= f64::from(least))
                }
                Some(Merging::Resolution) => for_poisson(&grouped),
                None => merge_until(&grouped, |_| true),
            };
            runs.into_iter()
                .map(|run| file_groups[run.start].start..file_groups[run.end - 1].end)
        };
        let mut statistic = self.statistic_for(source, background, &channels)?;
        if self.statistic == Statistic::Auto
            && members_for(statistic).any(|members| {
                needs_systematics(
                    source,
                    background,
                    &indices[members.clone()],
                    channels[members.start].scale,
                )
            })
        {
            statistic = Statistic::Chi2;
        }

        let mut targets = vec![None; response.matrix().channels_kev().len()];
        let mut bins = Vec::new();
        for members in members_for(statistic) {
            let mut bin = combine(&channels[members.clone()]);
            let members = &indices[members];
            if let Some(background) = background {
                let size = |of: &Spectrum| members.iter().map(|&index| of.size(index)).sum::<f64>();
                bin.scale = size(source) / size(background);
            }
            let off_source =
                background.map_or(0.0, |background| variance(background, members, statistic));
            bin.variance = variance(source, members, statistic) + bin.scale.powi(2) * off_source;
            if bin.variance > 0.0 {
                for &index in members {
                    targets[offset + index] =
                        Some((bins.len(), source.exposure_s * source.area_scale[index]));
                }
                bins.push(bin);
            }
        }
        let folding = Folding::new(response, &targets, bins.len()).ok_or_else(|| {
            Error::unusable(
                &source.path,
                "no channel to be fitted has both a response and an error above zero",
            )
        })?;
        let is_merged = members_for(statistic).count() < file_groups.len();
        let preparation = Preparation {
            instrument: format!("{} {}", source.telescope, source.instrument)
                .trim()
                .to_owned(),
            file_groups: file_groups.len() < channels.len(),
            merging: self
                .merging(statistic, source.errors.is_some())
                .filter(|_| is_merged),
            background: background.is_some(),
            is_net: source.is_net,
            correction: source.correction.is_some(),
            kept_bad_channels: has_bad_channels.then_some(self.keep_bad_channels),
        };
        Ok(Dataset {
            preparation,
            path: source.path.clone(),
            number: None,
            exposure_s: source.exposure_s,
            statistic,
            bins,
            folding,
        })
    }

    fn statistic_for(
        &self,
        source: &Spectrum,
        background: Option<&Spectrum>,
        channels: &[Bin],
    ) -> Result<Statistic, Error> {
        if source.is_net && source.errors.is_none() {
            return Err(Error::unusable(
                &source.path,
                "a net spectrum needs a STAT_ERR column",
            ));
        }
        Ok(match background {
            _ if source.errors.is_some() => Statistic::Chi2,
            _ if self.statistic.is_gaussian() => self.statistic,
            // A Poisson mean cannot hold negative counts.
            _ if channels.iter().any(|channel| channel.correction < 0.0) => Statistic::Chi2,
            Some(background) if background.errors.is_some() => Statistic::Chi2,
            Some(_) => Statistic::Wstat,
            None => Statistic::Cstat,
        })
    }

    fn select(
        &self,
        source: &Spectrum,
        response: &Response,
        energies: &[[f64; 2]],
    ) -> impl Fn(usize) -> bool {
        let (numbers, kev) = match self.channels {
            Channels::Numbers(first, last) => (first..=last, 0.0..=f64::INFINITY),
            Channels::Kev(lo, hi) => (i64::MIN..=i64::MAX, lo..=hi),
            Channels::Calibrated => {
                let [lo, hi] = calibrated_kev(source);
                let covered = response.matrix().energies().bins_kev();
                (
                    i64::MIN..=i64::MAX,
                    lo.max(covered[0][0])..=hi.min(covered[covered.len() - 1][1]),
                )
            }
        };
        move |index| {
            let [lo, hi] = energies[index];
            numbers.contains(&source.first_channel.saturating_add(index as i64))
                && kev.contains(&(0.5 * (lo + hi)))
        }
    }

    /// The rule that joins the file's groups. Counts mean nothing in a spectrum that has its own errors.
    fn merging(&self, statistic: Statistic, has_errors: bool) -> Option<Merging> {
        match self.grouping {
            Grouping::MinCounts(least) if !has_errors => Some(Merging::Counts(least)),
            Grouping::Auto if !statistic.is_gaussian() => Some(Merging::Resolution),
            Grouping::Auto if !has_errors => Some(Merging::Counts(GAUSSIAN_COUNTS as u32)),
            _ => None,
        }
    }
}

/// The variance of the counts in some of a spectrum's channels.
fn variance(spectrum: &Spectrum, channels: &[usize], statistic: Statistic) -> f64 {
    let sum =
        |value: &dyn Fn(usize) -> f64| channels.iter().map(|&index| value(index)).sum::<f64>();
    let counts = sum(&|index| spectrum.counts[index]);
    let statistical = match &spectrum.errors {
        Some(errors) => sum(&|index| errors[index].powi(2)),
        None if statistic == Statistic::Chi2Gehrels => (1.0 + (counts + 0.75).sqrt()).powi(2),
        None => counts.max(1.0),
    };
    statistical + systematic(spectrum, channels).powi(2)
}

/// The error in counts that `SYS_ERR` gives some channels, which all share it.
fn systematic(spectrum: &Spectrum, channels: &[usize]) -> f64 {
    let error = |&index: &usize| spectrum.systematic[index] * spectrum.counts[index];
    channels.iter().map(error).sum()
}

/// Whether `SYS_ERR`, which only χ² can hold, makes up over a tenth of a bin's variance. In a
/// bin with too few counts for χ², it would do less harm left out.
fn needs_systematics(
    source: &Spectrum,
    background: Option<&Spectrum>,
    channels: &[usize],
    scale: f64,
) -> bool {
    let both =
        |of: &dyn Fn(&Spectrum) -> f64| of(source) + scale.powi(2) * background.map_or(0.0, of);
    let total = both(&|spectrum| variance(spectrum, channels, Statistic::Chi2));
    total >= GAUSSIAN_COUNTS
        && both(&|spectrum| systematic(spectrum, channels).powi(2)) > 0.1 * total
}

/// The energies that are customarily fitted with each instrument.
fn calibrated_kev(spectrum: &Spectrum) -> [f64; 2] {
    const RANGES: [(&str, [f64; 2]); 12] = [
        ("ACIS", [0.5, 7.0]),
        ("SWIFT XRT", [0.3, 10.0]),
        ("SWIFT BAT", [14.0, 195.0]),
        ("RGS", [0.35, 2.0]),
        ("XMM", [0.5, 10.0]),
        ("NUSTAR", [3.0, 78.0]),
        ("EROSITA", [0.2, 8.0]),
        ("ROSAT", [0.1, 2.4]),
        ("XIS", [0.5, 10.0]),
        ("NICER", [0.3, 10.0]),
        ("ASCA SIS", [0.6, 10.0]),
        ("ASCA GIS", [0.8, 10.0]),
    ];
    let name = format!("{} {}", spectrum.telescope, spectrum.instrument).to_ascii_uppercase();
    RANGES
        .iter()
        .find(|(key, _)| name.contains(key))
        .map_or([0.0, f64::INFINITY], |(_, range)| *range)
}

impl Dataset {
    /// Names this spectrum's factor in a joint fit `constant_<number>`, not after its position.
    pub fn numbered(self, number: usize) -> Self {
        Self {
            number: Some(number),
            ..self
        }
    }

    /// The statistic that these data call for; never [`Statistic::Auto`].
    pub fn statistic(&self) -> Statistic {
        self.statistic
    }

    /// What was done to the spectrum.
    pub fn preparation(&self) -> &Preparation {
        &self.preparation
    }

    /// The lowest and highest energy fitted, in keV.
    pub fn energy_kev(&self) -> [f64; 2] {
        combine(&self.bins).energy_kev
    }

    /// The counts that a spectrum would leave in each fitted bin.
    pub fn predict(&self, spectrum: &xray_model::Spectrum) -> Vec<f64> {
        self.folding
            .fold(&spectrum.photons_on(&self.folding.energies))
    }

    pub(crate) fn deviance(&self, model: &[f64]) -> f64 {
        self.bins
            .iter()
            .zip(model)
            .map(|(bin, &counts)| bin.deviance(self.statistic, counts))
            .sum()
    }
}
