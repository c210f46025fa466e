//! Everything that is fitted to a training sample.

/// A fitted model.
#[derive(Debug, Clone)]
pub struct Model {}

impl Model {
    /// The embedded default model.
    pub fn builtin() -> std::sync::Arc<Self> {
        std::sync::Arc::new(Self {})
    }
}
