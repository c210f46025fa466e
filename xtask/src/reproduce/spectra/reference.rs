//! Fits made by other programs, and ours of the same data.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use toml::toml;

use crate::product::{self, Table};

/// One of the fits made with Sherpa or XSPEC's model library.
pub(super) struct Reference<'a> {
    pub(super) entry: &'a Value,
    pub(super) folder: &'a Path,
}

impl Reference<'_> {
    pub(super) fn number(&self, key: &str) -> f64 {
        self.entry[key].as_f64().unwrap_or(f64::NAN)
    }

    pub(super) fn is(&self, key: &str, text: &str) -> bool {
        self.entry[key] == text
    }

    pub(super) fn is_simple(&self) -> bool {
        self.is("model", "abs*zabs*zpowerlw")
    }

    pub(super) fn file(&self, key: &str) -> String {
        self.entry[key].as_str().map_or("none".to_owned(), |name| {
            self.folder.join("spectra").join(name).display().to_string()
        })
    }

    /// `agnometer fit` on the reference's files, with nothing else set but `options`.
    pub(super) fn fit_with(&self, mut options: toml::Table) -> Result<Table> {
        for (option, key) in [
            ("input", "pha"),
            ("arf", "arf"),
            ("rmf", "rmf"),
            ("background", "background"),
        ] {
            options.insert(option.into(), self.file(key).into());
        }
        product::run("fit", options, &[])?
            .0
            .context("fit makes a table")
    }

    /// The same with the reference's channels, redshift and absorber, and then `more`.
    pub(super) fn fit(&self, more: toml::Table) -> Result<Table> {
        let (redshift, nh_gal) = (self.number("z"), 1e22 * self.number("nh_gal_1e22").max(0.0));
        let channels = format!(
            "{}:{}",
            self.number("channel_first"),
            self.number("channel_last")
        );
        let absorber = if self.is("absorber", "mm83") {
            "mm83"
        } else {
            "phabs"
        };
        let model = if self.is_simple() {
            "simple"
        } else {
            "complex"
        };
        let mut options = toml! { redshift = redshift  nh_gal = nh_gal  channels = channels  absorber = absorber  spectral_model = model  group = "none"  keep_bad_channels = true };
        options.extend(more);
        self.fit_with(options)
    }

    /// The largest difference of these parameters from ours, in our one-sigma errors.
    pub(super) fn offset(&self, fit: &Table, names: &[(&str, &str)]) -> Result<f64> {
        let offset = |&(ours, theirs): &(&str, &str)| {
            let [lo, value, hi] = interval(fit, ours)?;
            let expected = self.number(theirs) * if ours == "nh" { 1e22 } else { 1.0 };
            Ok((value - expected).abs() / ((hi - value).max(value - lo) / 1.645))
        };
        Ok(worst(names.iter().map(offset).collect::<Result<Vec<_>>>()?))
    }
}

pub(super) const POWER_LAW: [(&str, &str); 3] = [
    ("nh", "nh_1e22"),
    ("photon_index", "gamma"),
    ("norm", "norm"),
];

/// The largest value; NaN if any is, or if there are none.
pub(super) fn worst(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .map(f64::abs)
        .max_by(f64::total_cmp)
        .unwrap_or(f64::NAN)
}

pub(super) fn first(fit: &Table, name: &str) -> Result<f64> {
    Ok(fit.numbers(name)?[0])
}

/// A parameter's lower end, value and upper end.
pub(super) fn interval(fit: &Table, name: &str) -> Result<[f64; 3]> {
    let end = |side: &str| match name {
        "nh" => first(fit, &format!("log_nh_{side}")).map(|log| 10f64.powf(log).max(0.0)),
        _ => first(fit, &format!("{name}_{side}")),
    };
    Ok([end("lo")?, first(fit, name)?, end("hi")?])
}
