//! Everything that is fitted to a training sample, and its file.

use std::sync::{Arc, LazyLock};

use model_file::{Header, Kind};
use serde::{Deserialize, Serialize};

use crate::{Error, MedianSedPoint, Method, Population, Prior, Relations, SedMap};

/// A fitted model. [`TrainParams::fit`](crate::TrainParams::fit) makes one.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) header: Header,
    pub(crate) parameters: Parameters,
}

/// The body of a model file. Users keep these files: see `model_file` before changing any part.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub(crate) prior: Prior,
    pub(crate) map: SedMap,
    pub(crate) relations: Relations,
    /// The paper's relations, which the default model carries too.
    pub(crate) published: Option<Relations>,
    pub(crate) median_sed: Vec<MedianSedPoint>,
    /// The priors of `decompose`, if the model has its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) population: Option<Population>,
}

impl Model {
    pub(crate) const KIND: Kind = Kind {
        name: "lbol",
        version: 1,
    };

    /// The header's setting that says where the labels came from, and its value for a user's own.
    pub(crate) const LABELS: &str = "labels";
    pub(crate) const GIVEN_LABELS: &str = "given";

    /// The embedded default model.
    pub fn builtin() -> Arc<Self> {
        static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let model = Model::from_bytes(include_bytes!("../data/lbol.model"));
            let model = model.expect("a test loads the embedded model");
            Arc::new(model.with_population(Population::builtin().as_ref().clone()))
        });
        MODEL.clone()
    }

    /// Reads a model file, and checks every part of it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (header, parameters): (_, Parameters) = model_file::decode(bytes, Self::KIND)?;
        parameters.prior.validate()?;
        parameters
            .population
            .iter()
            .try_for_each(Population::validate)?;
        let invalid = |fault: &str| model_file::Error::Invalid(fault.into());
        parameters.map.validate().map_err(invalid)?;
        for relations in parameters.published.iter().chain([&parameters.relations]) {
            relations.validate().map_err(invalid)?;
        }
        Ok(Self { header, parameters })
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        model_file::encode(&self.header, &self.parameters)
    }

    /// The settings, training data and scores.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The distribution of SEDs behind `posterior`.
    pub fn prior(&self) -> &Prior {
        &self.parameters.prior
    }

    /// The priors of `decompose`: the model's own, or else the built-in ones.
    pub fn population(&self) -> Arc<Population> {
        let own = self.parameters.population.clone();
        own.map_or_else(Population::builtin, Arc::new)
    }

    /// The same model with other priors for `decompose`.
    pub fn with_population(mut self, population: Population) -> Self {
        self.parameters.population = Some(population);
        self
    }

    /// The map behind `som`.
    pub fn map(&self) -> &SedMap {
        &self.parameters.map
    }

    /// The method to use unless another is asked for: one that the model was fitted for. Only the
    /// paper's methods learn given labels.
    pub fn default_method(&self) -> Method {
        match self.header.settings.get(Self::LABELS) {
            Some(labels) if labels == Self::GIVEN_LABELS => Method::Som,
            _ if self.parameters.population.is_none() => Method::Posterior,
            _ => Method::default(),
        }
    }

    /// The paper's relations, if the model carries them.
    pub fn published_relations(&self) -> Option<&Relations> {
        self.parameters.published.as_ref()
    }

    /// The corrections and regressions fitted to the training sample.
    pub fn relations(&self) -> &Relations {
        &self.parameters.relations
    }

    /// The training sample's median SED.
    pub fn median_sed(&self) -> &[MedianSedPoint] {
        &self.parameters.median_sed
    }
}
