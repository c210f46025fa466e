//! The instruments behind a table's X-ray columns.

use std::sync::Arc;

use obscuration::{Kind as Measured, Observable, Response};
use quantities::constants::TYPICAL_NH_GAL_CM2;
use survey::Column;

/// What the user says of the instruments behind a table. Each entry starts with a column prefix.
#[derive(Debug, Clone, Default)]
pub struct Instruments {
    /// The user's own responses.
    pub responses: Vec<(String, Arc<dyn Response>)>,
    /// The spectra with which count rates were turned into fluxes, or `None` for true fluxes.
    pub assumed: Vec<(String, Option<obscuration::AssumedSpectrum>)>,
}

impl Instruments {
    /// What a column measures, if it is an X-ray quantity of a known instrument or a WISE band.
    /// A flux carries the spectrum that the user, or else its survey, says it assumes.
    pub fn observable(&self, column: &Column) -> Option<Observable> {
        let mut observable = Observable::from_name_with(&column.stem, &self.responses)?;
        if let Measured::Flux {
            detector: Some(_),
            assumed,
            ..
        } = &mut observable.kind
        {
            if let Some(survey) = column.assumes {
                let nh = survey.nh.unwrap_or(TYPICAL_NH_GAL_CM2);
                *assumed = Some(obscuration::AssumedSpectrum {
                    photon_index: survey.photon_index,
                    nh,
                });
            }
            let prefix = column.stem.split('_').next();
            if let Some((_, given)) = self
                .assumed
                .iter()
                .find(|(name, _)| Some(name.as_str()) == prefix)
            {
                *assumed = *given;
            }
        }
        Some(observable)
    }
}
