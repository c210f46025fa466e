//! The models that steps use: built in, from a file, or handed over by the caller.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use model_file::Header;
use pipeline::{Blame, Checker, Error, Mistake, Result};

/// No model comes near this; a larger file is a catalogue given by mistake.
const MAX_BYTES: u64 = 1 << 30;

/// A decoded model file of either kind.
#[derive(Debug, Clone)]
pub enum Model {
    /// A model for `lbol`.
    Luminosity(Arc<bolometric::Model>),
    /// A model for `nh`.
    ColumnDensity(Arc<obscuration::Model>),
}

impl Model {
    /// Decodes a model file's content. `origin` names it in an error.
    pub fn from_bytes(bytes: &[u8], origin: &str) -> Result<Self> {
        let header = model_file::read_header(bytes).in_data(origin)?;
        Ok(match header.kind.as_str() {
            "nh" => Self::ColumnDensity(
                obscuration::Model::from_bytes(bytes)
                    .in_data(origin)?
                    .into(),
            ),
            _ => Self::Luminosity(bolometric::Model::from_bytes(bytes).in_data(origin)?.into()),
        })
    }

    /// Its kind, settings, training data and scores.
    pub fn header(&self) -> &Header {
        match self {
            Self::Luminosity(model) => model.header(),
            Self::ColumnDensity(model) => &model.header,
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| {
            let too_large = file.metadata()?.len() > MAX_BYTES;
            file.take(if too_large { 0 } else { MAX_BYTES })
                .read_to_end(&mut bytes)
        });
        read.map_err(|cause| Error::file(path, cause))?;
        Self::from_bytes(&bytes, &path.to_string_lossy())
    }
}

/// A checked `--model`.
pub(crate) struct ModelChoice {
    /// The file, or the name under which the caller gave the model; `None` for the built-in one.
    path: Option<PathBuf>,
    given: Option<Model>,
}

impl ModelChoice {
    pub(crate) fn check(
        key: &str,
        path: Option<&Path>,
        checker: &mut Checker,
    ) -> Result<Self, Mistake> {
        let given = path
            .and_then(|name| checker.given_model::<Model>(name.to_str()?))
            .cloned();
        let path = match path {
            Some(path) if given.is_none() => Some(checker.input_file(key, path)?),
            name => name.map(Path::to_owned),
        };
        Ok(Self { path, given })
    }

    /// The model for `lbol`, and a line that identifies it.
    pub(crate) fn luminosity(&self) -> Result<(Arc<bolometric::Model>, String)> {
        match self.load(|| Model::Luminosity(bolometric::Model::builtin()))? {
            (Model::Luminosity(model), description) => Ok((model, description)),
            _ => Err(self.wrong_kind("nh", "lbol")),
        }
    }

    /// The model for `nh`, and a line that identifies it.
    pub(crate) fn column_density(&self) -> Result<(Arc<obscuration::Model>, String)> {
        static BUILT_IN: LazyLock<Model> =
            LazyLock::new(|| Model::ColumnDensity(obscuration::Model::builtin().clone().into()));
        match self.load(|| BUILT_IN.clone())? {
            (Model::ColumnDensity(model), description) => Ok((model, description)),
            _ => Err(self.wrong_kind("lbol", "nh")),
        }
    }

    fn load(&self, built_in: fn() -> Model) -> Result<(Model, String)> {
        let model = match (&self.given, &self.path) {
            (Some(model), _) => model.clone(),
            (None, Some(path)) => Model::read(path)?,
            (None, None) => built_in(),
        };
        let name = self
            .path
            .as_deref()
            .and_then(Path::file_name)
            .map_or("built in".into(), |name| name.to_string_lossy());
        let training = &model.header().training;
        let line = format!(
            "{name}, trained on {} ({} rows, checksum {:.12})",
            training.description, training.rows, training.sha256
        );
        Ok((model, line.replace(char::is_control, " ")))
    }

    fn wrong_kind(&self, found: &str, wanted: &str) -> Error {
        let path = self.path.clone().unwrap_or_default();
        Error::data(
            path.display(),
            format!(
                "this is a model for `{found}`, not for `{wanted}`; `train {wanted}` makes one"
            ),
        )
    }
}

/// The posterior of the model that option `key` names.
pub(crate) fn posterior_of<'m>(
    model: &'m obscuration::Model,
    key: &str,
) -> Result<&'m obscuration::posterior::Model, Mistake> {
    let advice = "it has only the silver method; train it with --method posterior";
    model
        .posterior
        .as_ref()
        .ok_or_else(|| Mistake::new(key, advice))
}
