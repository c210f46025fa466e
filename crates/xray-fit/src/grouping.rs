//! Merging channels into the bins that are fitted.

use std::{ops::Range, str::FromStr};

use crate::{Error, statistic::Bin};

/// How channels are merged.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Grouping {
    /// The file's groups, merged further where the statistic would otherwise be biased.
    #[default]
    Auto,
    /// The file's groups as they are.
    File,
    /// Every channel on its own.
    None,
    /// At least this many counts in each bin.
    MinCounts(u32),
}

impl FromStr for Grouping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "file" => Ok(Self::File),
            "none" => Ok(Self::None),
            number => number.parse().map(Self::MinCounts).map_err(|_| {
                Error::Setting(format!(
                    "grouping `{text}` is not auto, file, none or a number of counts"
                ))
            }),
        }
    }
}

/// The bin that several make together.
pub(crate) fn combine(bins: &[Bin]) -> Bin {
    let total = |value: fn(&Bin) -> f64| bins.iter().map(value).sum::<f64>();
    Bin {
        energy_kev: bins.iter().fold([f64::INFINITY, 0.0], |[lo, hi], bin| {
            [lo.min(bin.energy_kev[0]), hi.max(bin.energy_kev[1])]
        }),
        counts: total(|bin| bin.counts),
        background: total(|bin| bin.background),
        scale: total(|bin| bin.scale) / bins.len() as f64,
        correction: total(|bin| bin.correction),
        variance: total(|bin| bin.variance),
    }
}

/// Splits `0..count` into runs, each ending as soon as `fills(index, opens_run)` says that it is
/// full. What is left over joins the last run.
pub(crate) fn runs(count: usize, mut fills: impl FnMut(usize, bool) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for index in 0..count {
        if fills(index, index == start) {
            runs.push(start..index + 1);
            start = index + 1;
        }
    }
    match runs.last_mut() {
        Some(last) => last.end = count,
        None => runs.push(0..count),
    }
    runs
}

/// Runs of `bins` that each satisfy `is_full`.
pub(crate) fn merge_until(bins: &[Bin], is_full: impl Fn(&Bin) -> bool) -> Vec<Range<usize>> {
    let mut so_far = bins[0];
    runs(bins.len(), |index, opens| {
        so_far = if opens {
            bins[index]
        } else {
            combine(&[so_far, bins[index]])
        };
        is_full(&so_far)
    })
}

/// Bins for C and W: no finer than a third of a CCD's resolution, which loses nothing.
///
/// W is biased where the background's bin is empty although background makes up much of the
/// source's. So a bin also needs three background counts, or enough counts of its own to show
/// that the source outshines the background.
pub(crate) fn for_poisson(bins: &[Bin]) -> Vec<Range<usize>> {
    let whole = combine(bins);
    let outshines = (whole.counts / 40.0).clamp(1.0, 10.0) * whole.scale.max(1.0);
    merge_until(bins, |bin| {
        let [lo, hi] = bin.energy_kev;
        let unbiased = whole.scale == 0.0 || bin.background >= 3.0 || bin.counts >= outshines;
        unbiased && hi - lo >= 0.019 * lo.sqrt()
    })
}
