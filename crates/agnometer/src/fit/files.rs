//! From the names of a spectrum's files to data that can be fitted.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use ogip::{Area, Matrix, Response, Spectrum};
use xray_fit::{Dataset, Error, Selection};

/// The files of one spectrum. Those left open are the ones that the spectrum itself names.
#[derive(Debug, Default, Clone)]
pub(super) struct Files {
    pub(super) spectrum: Option<PathBuf>,
    pub(super) rmf: Option<PathBuf>,
    pub(super) arf: Option<PathBuf>,
    pub(super) background: Option<PathBuf>,
}

impl Files {
    /// Whether a name says that there is no such file.
    pub(super) fn is_none(name: &Path) -> bool {
        name.as_os_str().eq_ignore_ascii_case("none")
    }
}

/// Reads spectra, and keeps the latest matrices, which many spectra often share.
#[derive(Default)]
pub(super) struct Loader {
    matrices: Mutex<VecDeque<Arc<Matrix>>>,
    /// Outputs that already exist, in canonical form.
    outputs: Vec<PathBuf>,
    /// One of them, if it has turned out to be an input too.
    pub(super) endangered: std::sync::OnceLock<PathBuf>,
}

impl Loader {
    pub(super) fn new<'p>(outputs: impl Iterator<Item = &'p Path>) -> Self {
        Self {
            outputs: outputs
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            ..Self::default()
        }
    }

    /// The data, and the position on the sky that the spectrum's header gives.
    pub(super) fn load(
        &self,
        path: &Path,
        files: &Files,
        selection: &Selection,
    ) -> Result<(Dataset, Option<[f64; 2]>), Error> {
        self.guard(path);
        let spectrum = Spectrum::open(path)?;
        if let Some(correction) = &spectrum.correction {
            self.guard(&correction.file);
        }
        let chosen = |given: &Option<PathBuf>, own: &Option<PathBuf>| {
            let file = given
                .clone()
                .or_else(|| own.clone())
                .filter(|name| !Files::is_none(name));
            file.inspect(|file| self.guard(file))
        };
        let rmf = chosen(&files.rmf, &spectrum.matrix_file);
        let arf = chosen(&files.arf, &spectrum.area_file);
        let background = chosen(&files.background, &spectrum.background_file);
        let rmf = rmf.ok_or_else(|| Error::Unusable {
            path: path.to_owned(),
            problem: "it names no response; give one with --rmf, or in a column rmf".to_owned(),
        })?;
        let response = Response::new(
            self.matrix(&rmf)?,
            arf.as_deref().map(Area::open).transpose()?,
        )?;
        let background = background
            .map(|file| spectrum.open_background(&file))
            .transpose()?;
        Ok((
            selection.dataset(&spectrum, &response, background.as_ref())?,
            spectrum.position_deg,
        ))
    }

    /// Tables and headers name inputs that the plan's checks could not know about.
    fn guard(&self, input: &Path) {
        let is_output = || {
            Spectrum::file_of(input)
                .canonicalize()
                .is_ok_and(|real| self.outputs.contains(&real))
        };
        if !self.outputs.is_empty() && is_output() {
            self.endangered.get_or_init(|| input.to_owned());
        }
    }

    /// The lock is not held while reading: that may run other rows' work on this thread.
    fn matrix(&self, path: &Path) -> Result<Arc<Matrix>, ogip::Error> {
        const KEPT: usize = 6;
        let kept = || self.matrices.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|matrix| matrix.path == path).cloned();
        let matrix = known.map_or_else(|| Matrix::open(path).map(Arc::new), Ok)?;
        let mut kept = kept();
        kept.retain(|other| other.path != path);
        kept.truncate(KEPT - 1);
        kept.push_front(matrix.clone());
        Ok(matrix)
    }
}
