//! Spectra and their backgrounds.

use std::path::PathBuf;

use crate::{Error, Setup, setup::agree};

/// Counts in consecutive detector channels. Every list has one entry per channel.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// The file, for messages.
    pub path: PathBuf,
    /// The `TELESCOP` keyword, or nothing.
    pub telescope: String,
    /// The `INSTRUME` keyword, or nothing.
    pub instrument: String,
    /// What the file says of the instrument.
    pub setup: Setup,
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
    /// `AREASCAL`: a factor on the effective area. It is 0 where a channel has no usable values.
    pub area_scale: Vec<f64>,
    /// Whether a background has already been subtracted.
    pub is_net: bool,
    /// The further counts that `CORRFILE` takes away.
    pub correction: Option<Correction>,
    /// The background that the file names or holds, found from the file's own folder.
    pub background_file: Option<PathBuf>,
    /// The RMF or RSP that the file names.
    pub matrix_file: Option<PathBuf>,
    /// The ARF that the file names.
    pub area_file: Option<PathBuf>,
}

/// Counts in a spectrum that are not the source's, and are known without error.
#[derive(Debug, Clone, PartialEq)]
pub struct Correction {
    /// `CORRFILE`.
    pub file: PathBuf,
    /// `CORRSCAL`.
    pub scale: f64,
    /// The file's counts in each channel, scaled as a background's are and then by `scale`.
    pub counts: Vec<f64>,
}

impl Spectrum {
    /// Ungrouped Poisson counts in channels numbered from 1, all good and unscaled.
    pub fn new(counts: Vec<f64>, exposure_s: f64) -> Self {
        let channels = counts.len();
        Self {
            path: PathBuf::new(),
            telescope: String::new(),
            instrument: String::new(),
            setup: Setup::default(),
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
            correction: None,
            background_file: None,
            matrix_file: None,
            area_file: None,
        }
    }

    /// For each channel, the factor that turns a background's counts into those expected here:
    /// the ratio of the two files' EXPOSURE × BACKSCAL × AREASCAL.
    pub fn background_scale(&self, background: &Self) -> Result<Vec<f64>, Error> {
        if self.is_net {
            let problem = "the spectrum already has its background subtracted; use none";
            return Err(Error::mismatch(&background.path, &self.path, problem));
        }
        self.size_over(background)
    }

    /// EXPOSURE × BACKSCAL × AREASCAL in one channel.
    pub fn size(&self, index: usize) -> f64 {
        self.exposure_s * self.region_scale[index] * self.area_scale[index]
    }

    pub(crate) fn size_over(&self, other: &Self) -> Result<Vec<f64>, Error> {
        let mismatch = |problem: String| Error::mismatch(&other.path, &self.path, problem);
        let setup = other.setup.unfiltered();
        agree((&other.telescope, setup), (&self.telescope, self.setup)).map_err(mismatch)?;
        let (own, listed) = (self.counts.len(), other.counts.len());
        if own != listed {
            return Err(mismatch(format!(
                "it has {listed} channels and the spectrum {own}"
            )));
        }
        // Only whole detectors may differ in whether they count from 0 or from 1.
        let (first, other_first) = (self.first_channel, other.first_channel);
        if first.abs_diff(other_first) > u64::from(own >= self.detector_channels) {
            let problem =
                format!("its channels start at {other_first} and the spectrum's at {first}");
            return Err(mismatch(problem));
        }
        Ok((0..own)
            .map(|index| self.size(index) / other.size(index))
            .collect())
    }
}
