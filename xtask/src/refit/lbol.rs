//! The built-in luminosity model.

use std::path::Path;

use anyhow::Result;

use crate::{product, shell};

/// Trains on the public part of the sample of Chen et al. 2025, whose photometry is already corrected.
pub(super) fn run(data: &Path) -> Result<()> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let input = text(&data.join("quasars/chen2025_750.csv"));
    let output = text(&shell::root().join("crates/bolometric/data/lbol.model"));
    let options = toml::toml! {
        input = input
        output = output
        overwrite = true
        already_corrected = "extinction,igm,lines"
        folds = 5
        keep_published = true
        description = "the public SDSS quasars of Chen et al. 2025"
    };
    let (_, summary) = product::run("train lbol", options, &[])?;
    println!(
        "{summary}\n\n{}",
        summary.text.as_deref().unwrap_or_default()
    );
    Ok(())
}
