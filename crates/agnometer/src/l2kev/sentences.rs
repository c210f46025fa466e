//! The methods paragraph of a 2 keV luminosity, from an account of what was done to each row.

use arrow_array::RecordBatch;
use pipeline::{Chapter, Collect};
use survey::{Foreground, ForegroundOrigin};
use xray_model::two_kev::{Estimate, Settings, Status};

use crate::common::sentences::{self, Counts, Say, Tally, among};

/// What `l2kev` did to a table.
pub(super) struct Account<'a> {
    settings: Settings,
    galactic: &'a Foreground,
    tally: Tally<Status>,
    origins: Counts<ForegroundOrigin>,
}

impl<'a> Account<'a> {
    pub(super) fn new(settings: Settings, galactic: &'a Foreground) -> Self {
        Self {
            settings,
            galactic,
            tally: Tally::default(),
            origins: Counts::default(),
        }
    }
}

impl Collect<Estimate> for Account<'_> {
    fn visit(&mut self, batch: &RecordBatch, rows: &[Estimate]) {
        for (row, origin) in rows.iter().zip(self.galactic.origins(batch)) {
            self.tally.add(row.flags);
            if row.flags.has_value() {
                self.origins.add(origin);
            }
        }
    }

    fn finish(self) -> Chapter {
        let Settings {
            photon_index,
            min_snr,
            absorber,
            cosmology,
        } = self.settings;
        let (all, alone) = (self.tally.answered, self.tally.doubts.of(Status::OneBand));
        let mut text = vec![self.tally.sentence("a luminosity at rest 2 keV")];
        if all > 0 {
            text.say(format!(
                "Following Chen et al. (2025), each source is an absorbed power law of photon index {photon_index}. \
                 A flux with an error counts as detected from {min_snr} times that error."
            ));
            text.say_if(
                alone < all,
                format!(
                    "The ratio of a soft and a hard band gave the source's own column{}.",
                    among(all - alone, all)
                ),
            );
            text.say_if(alone > 0, format!("With no pair of bands detected, only the Milky Way's absorption was removed{}.", among(alone, all)));
            text.extend([
                sentences::absorption(absorber),
                sentences::galactic_column(&self.origins, "left out"),
                sentences::cosmology(cosmology),
            ]);
        }
        Chapter::new(text)
    }
}
