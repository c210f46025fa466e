//! Spectra and their backgrounds.

use std::path::PathBuf;

use crate::{Error, response::same_telescope};

/// Counts in consecutive detector channels. Every list has one entry per channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// The file, for messages.
    pub path: PathBuf,
    /// The `TELESCOP` keyword, or nothing.
    pub telescope: String,
    /// The `INSTRUME` keyword, or nothing.
    pub instrument: String,
    /// Right ascension and declination in degrees of the object, or else of the pointing.
    pub position_deg: Option<[f64; 2]>,
    /// Exposure time.
    pub exposure_s: f64,
    /// The number of the first channel.
    pub first_channel: i64,
    /// How many channels the detector has; the spectrum may list fewer.
    pub detector_channels: usize,
    /// Counts; a file's rates are multiplied by the exposure.
    pub counts: Vec<f64>,
    /// One-sigma errors in counts, or `None` if the counts are Poisson.
    pub errors: Option<Vec<f64>>,
    /// Systematic error as a share of the counts.
    pub systematic: Vec<f64>,
    /// Whether the channel's `QUALITY` is good and its values are usable.
    pub good: Vec<bool>,
    /// Whether the channel opens a group; all do in a file without `GROUPING`.
    pub opens_group: Vec<bool>,
    /// `BACKSCAL`: the size of the extraction region.
    pub region_scale: Vec<f64>,
    /// `AREASCAL`: a factor on the effective area.
    pub area_scale: Vec<f64>,
    /// Whether a background has already been subtracted.
    pub is_net: bool,
    /// The background that the file names, found from the file's own folder.
    pub background_file: Option<PathBuf>,
    /// The RMF or RSP that the file names.
    pub matrix_file: Option<PathBuf>,
    /// The ARF that the file names.
    pub area_file: Option<PathBuf>,
}

impl Spectrum {
    /// Ungrouped Poisson counts in channels numbered from 1, all good and unscaled.
    pub fn new(counts: Vec<f64>, exposure_s: f64) -> Self {
        let channels = counts.len();
        Self {
            path: PathBuf::new(),
            telescope: String::new(),
            instrument: String::new(),
            position_deg: None,
            exposure_s,
            first_channel: 1,
            detector_channels: channels,
            counts,
            errors: None,
            systematic: vec![0.0; channels],
            good: vec![true; channels],
            opens_group: vec![true; channels],
            region_scale: vec![1.0; channels],
            area_scale: vec![1.0; channels],
            is_net: false,
            background_file: None,
            matrix_file: None,
            area_file: None,
        }
    }

    /// For each channel, the factor that turns a background's counts into those expected here:
    /// the ratio of the two files' EXPOSURE × BACKSCAL × AREASCAL.
    pub fn background_scale(&self, background: &Self) -> Result<Vec<f64>, Error> {
        let mismatch = |problem: String| Error::mismatch(&background.path, &self.path, problem);
        same_telescope(&background.telescope, &self.telescope).map_err(mismatch)?;
        let (own, other) = (self.counts.len(), background.counts.len());
        if own != other {
            return Err(mismatch(format!(
                "the background has {other} channels and the spectrum {own}"
            )));
        }
        if self.is_net {
            return Err(mismatch(
                "the spectrum already has its background subtracted".into(),
            ));
        }
        let size =
            |of: &Self, index: usize| of.exposure_s * of.region_scale[index] * of.area_scale[index];
        Ok((0..own)
            .map(|index| size(self, index) / size(background, index))
            .collect())
    }
}
