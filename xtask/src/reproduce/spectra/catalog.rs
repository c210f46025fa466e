//! Spectra of the Chandra Source Catalog, which hold their own backgrounds.

use std::path::Path;

use anyhow::{Context, Result};
use toml::toml;

use super::{Study, real, reference::first};
use crate::product;

/// A column of the fit, its reference value, and how far ours may lie from that.
type Expected = (&'static str, f64, f64);

const SPECTRA: [(&str, [Expected; 3]); 2] = [
    (
        "acisf01575_001N001_r0085",
        [
            ("log_nh", 21.368, 0.005),
            ("photon_index", 1.6125, 0.005),
            ("statistic", 461.98, 0.1),
        ],
    ),
    (
        "acisf04487_001N023_r0009",
        [
            ("net_counts", 378.0, 0.5),
            ("photon_index", 1.21, 0.01),
            ("statistic", 410.2, 0.1),
        ],
    ),
];

/// Fits each as downloaded: its response and background are found from its header alone.
pub(super) fn run(study: &mut Study, folder: &Path) -> Result<()> {
    for (name, expected) in SPECTRA {
        let input = folder
            .join(format!("{name}_pha3.fits.gz"))
            .display()
            .to_string();
        let options = toml! { input = input  redshift = 0.0  nh_gal = 0.0  absorber = "mm83"  spectral_model = "simple"  group = "none" };
        let fit = product::run("fit", options, &[])?
            .0
            .context("fit makes a table")?;
        for (column, value, slack) in expected {
            let what = format!("Chandra Source Catalog, {name}: {column}");
            study
                .record(real(&what, first(&fit, column)?, 1).expect(value - slack..=value + slack));
        }
    }
    Ok(())
}
