//! What users say of a table's columns. It is only carried here; the program gives it a meaning.

use arrow_schema::Schema;

/// What the user says of a table's columns. It follows the table from step to step.
#[derive(Debug, Default, Clone)]
pub struct Mapping {
    /// The names of the presets to use.
    pub surveys: Vec<String>,
    /// The program's name and the table's. A later pair overrides an earlier one.
    pub columns: Vec<(String, String)>,
    /// The system of the bands that state none.
    pub photometry: Option<String>,
    /// Whether values that look like a slip are to be taken as they are.
    pub trust_units: bool,
    /// Names that the user has added to the program's.
    pub own_names: Vec<String>,
}

/// A program's knowledge of column names. Each check returns the problem in words.
pub trait Vocabulary: Sync {
    /// Fails if one of `surveys` is no preset.
    fn check_surveys(&self, surveys: &[String]) -> Result<(), String>;
    /// Fails if `system` is no way to write photometry.
    fn check_photometry(&self, system: &str) -> Result<(), String>;
    /// Fails if `mapping` uses a name that means nothing.
    fn check_names(&self, mapping: &Mapping) -> Result<(), String>;
    /// Fails if `mapping` names a column that the table lacks.
    fn check_columns(&self, schema: &Schema, mapping: &Mapping) -> Result<(), String>;
    /// Names that a table worth reading is likely to have, for choosing among a file's tables.
    fn known_names(&self, mapping: &Mapping) -> Vec<String>;
    /// The columns whose unit changes what their numbers are taken for.
    fn units_that_matter(&self, schema: &Schema, mapping: &Mapping) -> Vec<String>;
}
