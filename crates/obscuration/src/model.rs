//! Fitted models as bytes, and the one that is built in.

use std::sync::LazyLock;

use model_file::{Header, TrainingData};
use serde::{Deserialize, Serialize};

use crate::{Catalog, Error, Label, Limit, Method, posterior, silver};

const KIND: model_file::Kind = model_file::Kind {
    name: "nh",
    version: 2,
};

/// The fitted parameters of either method, or both.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// Training data, settings and scores.
    pub header: Header,
    /// The posterior's population and prior.
    pub posterior: Option<posterior::Model>,
    /// The regression.
    pub silver: Option<silver::Model>,
}

#[derive(Serialize, Deserialize)]
struct Parameters {
    posterior: Option<posterior::Model>,
    silver: Option<silver::Model>,
}

impl Model {
    /// The model fitted to the Swift-BAT AGN of Ricci et al. (2017). Its regression's XRT and BAT
    /// features were forward-modelled from their best-fit spectra.
    pub fn builtin() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../data/nh.model"))
                .expect("the embedded model is checked by the tests")
        });
        &MODEL
    }

    /// The posterior of the [`builtin`](Self::builtin) model.
    pub fn builtin_posterior() -> &'static posterior::Model {
        Self::builtin()
            .posterior
            .as_ref()
            .expect("the embedded model is checked by the tests")
    }

    /// Whether the model has what a method needs.
    pub fn has(&self, method: Method) -> bool {
        match method {
            Method::Posterior => self.posterior.is_some(),
            Method::Silver => self.silver.is_some(),
            Method::Asmus | Method::Pfeifle => true,
        }
    }

    /// A model without parameters yet, whose header describes these training data.
    pub fn describing(description: &str, catalog: &Catalog, labels: &[Label]) -> Self {
        let limits = (labels.iter().enumerate())
            .filter(|(_, label)| label.limit != Limit::None && !label.log_nh.is_nan())
            .flat_map(|(row, label)| [row as f64, f64::from(label.limit as i8)]);
        let training = TrainingData {
            description: description.to_owned(),
            rows: labels.iter().filter(|label| !label.log_nh.is_nan()).count() as u64,
            sha256: model_file::checksum(
                catalog
                    .numbers()
                    .chain(labels.iter().map(|label| label.log_nh))
                    .chain(limits),
            ),
        };
        Self {
            header: Header::new(KIND, training),
            posterior: None,
            silver: None,
        }
    }

    /// The method to use unless another is asked for.
    pub fn default_method(&self) -> Method {
        if self.posterior.is_some() {
            Method::Posterior
        } else {
            Method::Silver
        }
    }

    /// The model as a file's contents.
    pub fn to_bytes(&self) -> Vec<u8> {
        model_file::encode(
            &self.header,
            &Parameters {
                posterior: self.posterior.clone(),
                silver: self.silver.clone(),
            },
        )
    }

    /// Reads a model, and checks every parameter.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (header, Parameters { posterior, silver }) = model_file::decode(bytes, KIND)?;
        if posterior.is_none() && silver.is_none() {
            return Err(Error::DamagedModel("its number of methods"));
        }
        posterior
            .as_ref()
            .map(posterior::Model::validate)
            .transpose()?;
        silver.as_ref().map(silver::Model::validate).transpose()?;
        Ok(Self {
            header,
            posterior,
            silver,
        })
    }
}
