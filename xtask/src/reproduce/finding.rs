//! One measured number, with what it should be compared to.

use std::ops::{Bound, RangeBounds};

use anyhow::{Result, ensure};
use report::{Text, count, fixed};

/// What a number was measured on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Observations.
    Real,
    /// Real sources, with some of their measurements computed from a published model of each.
    ForwardModelled,
    /// Sources drawn from our own model.
    Simulated,
}

impl Origin {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::ForwardModelled => "forward-modelled",
            Self::Simulated => "simulated",
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Finding {
    what: Text,
    value: f64,
    sample_size: usize,
    origin: Origin,
    paper: Option<f64>,
    tolerance: Option<(Bound<f64>, Bound<f64>)>,
    decimals: usize,
}

impl Finding {
    pub(super) const HEADINGS: [&str; 7] = [
        "Result",
        "Ours",
        "Paper",
        "Sources",
        "Data",
        "Tolerance",
        "Check",
    ];

    pub(super) fn new(
        what: impl Into<Text>,
        value: f64,
        sample_size: usize,
        origin: Origin,
    ) -> Self {
        Self {
            what: what.into(),
            value,
            sample_size,
            origin,
            paper: None,
            tolerance: None,
            decimals: 3,
        }
    }

    /// Sets the paper's value.
    pub(super) fn paper(self, value: f64) -> Self {
        Self {
            paper: Some(value),
            ..self
        }
    }

    /// Makes `--check` fail unless the value lies in `range`. NaN lies in none.
    pub(super) fn expect(self, range: impl RangeBounds<f64>) -> Self {
        Self {
            tolerance: Some((range.start_bound().cloned(), range.end_bound().cloned())),
            ..self
        }
    }

    /// Sets the decimals shown, which are otherwise 3.
    pub(super) fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    fn holds(&self) -> Option<bool> {
        self.tolerance
            .map(|range| !self.value.is_nan() && range.contains(&self.value))
    }

    /// The finding's row under [`Self::HEADINGS`].
    pub(super) fn cells(&self) -> [Text; 7] {
        let number = |value: f64| match value.abs() {
            size if size > 0.0 && size < 1e-6 && self.decimals > 5 => format!("{value:.1e}"),
            _ => fixed(value, self.decimals),
        };
        let end = |bound| match bound {
            Bound::Included(value) | Bound::Excluded(value) => Some(number(value)),
            Bound::Unbounded => None,
        };
        let tolerance = match self.tolerance.map(|(from, to)| (end(from), end(to))) {
            Some((Some(from), Some(to))) => format!("{from} … {to}"),
            Some((Some(from), None)) => format!("≥ {from}"),
            Some((None, Some(to))) => format!("≤ {to}"),
            _ => String::new(),
        };
        [
            self.what.clone(),
            number(self.value).into(),
            self.paper.map(number).unwrap_or_default().into(),
            count(self.sample_size).into(),
            self.origin.label().into(),
            tolerance.into(),
            self.holds()
                .map_or("", |holds| if holds { "ok" } else { "FAILS" })
                .into(),
        ]
    }
}

/// The number of findings that have a tolerance, or an error that lists those outside it.
pub(super) fn check(findings: &[Finding]) -> Result<usize> {
    let misses: Vec<String> = (findings
        .iter()
        .filter(|finding| finding.holds() == Some(false)))
    .map(|finding| {
        let [what, value, _, _, _, tolerance, _] = finding.cells();
        format!("  {what}: {value}, wanted {tolerance}")
    })
    .collect();
    ensure!(
        misses.is_empty(),
        "outside their tolerance:\n{}",
        misses.join("\n")
    );
    let checked = findings
        .iter()
        .filter(|finding| finding.tolerance.is_some())
        .count();
    ensure!(
        checked > 0,
        "no result has a tolerance, so nothing was checked"
    );
    Ok(checked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_a_nan_and_an_empty_check_all_fail() {
        let scatter = |value| Finding::new("scatter", value, 10, Origin::Simulated);
        assert_eq!(
            check(&[scatter(0.1).expect(..=0.1), scatter(9.0)]).unwrap(),
            1
        );
        let miss = check(&[scatter(0.11).expect(..=0.1)])
            .unwrap_err()
            .to_string();
        assert!(miss.contains("scatter: 0.110, wanted ≤ 0.100"), "{miss}");
        assert!(check(&[scatter(f64::NAN).expect(..)]).is_err());
        assert!(check(&[scatter(0.1)]).is_err());
    }
}
