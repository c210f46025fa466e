//! Everything that is fitted to a training sample.

use std::sync::{Arc, LazyLock};

use crate::Prior;

/// A fitted model.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) prior: Prior,
}

impl Model {
    /// The embedded default model.
    pub fn builtin() -> Arc<Self> {
        static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let prior = serde_json::from_str(include_str!("../data/prior.json"));
            let prior = prior.expect("a test loads the embedded model");
            Arc::new(Model { prior })
        });
        MODEL.clone()
    }
}
