//! A step's part of a report.

use report::{Page, Text};

/// What a step adds to its report.
pub struct Chapter {
    /// Its figures, tables and sources.
    pub body: Page,
    /// Sentences for a paper's methods section. The works they name become the references.
    pub methods: Vec<Text>,
    /// The sources asked for that it found.
    pub(super) found: Vec<String>,
    /// Whether its sources came from our simulators.
    pub(super) is_simulated: bool,
}

impl Chapter {
    /// A chapter with these sentences on its methods, and nothing drawn yet.
    pub fn new(methods: Vec<Text>) -> Self {
        Self {
            body: Page::new(""),
            methods,
            found: Vec::new(),
            is_simulated: false,
        }
    }
}
