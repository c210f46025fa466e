//! The formats that can be written.

use std::path::Path;

/// A format that [`TableWriter`](crate::TableWriter) can write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A FITS binary table.
    Fits,
    /// Comma-separated text.
    Csv,
    /// Tab-separated text.
    Tsv,
    /// Blank-separated text.
    Text,
    /// Comma-separated text under a YAML header with types and units.
    Ecsv,
    /// VOTable XML.
    VoTable,
    /// Apache Parquet.
    Parquet,
    /// A LaTeX `tabular`.
    Latex,
    /// The AAS journals' `deluxetable`.
    Deluxetable,
}

impl Format {
    /// The format that a file's extension names, in any letter case and ignoring a final `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
        Self::from_name(extension)
    }

    /// The format with this name or extension, in lower case.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "fits" | "fit" | "fts" => Self::Fits,
            "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "txt" | "dat" => Self::Text,
            "ecsv" => Self::Ecsv,
            "vot" | "votable" | "xml" => Self::VoTable,
            "parquet" | "parq" | "pq" => Self::Parquet,
            "tex" | "latex" | "tabular" => Self::Latex,
            "deluxetable" | "aastex" => Self::Deluxetable,
            _ => return None,
        })
    }
}
