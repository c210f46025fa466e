//! Spelling paths, and writing a whole file at once.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use catalog_io::{Destination, TableWriter, WriteOptions};

use crate::{Error, Result};

/// A checked file to write at once: a model, a page or a small table.
#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Where it goes.
    pub path: PathBuf,
    pub(crate) overwrite: bool,
}

impl OutputFile {
    /// Writes the file whole or not at all.
    pub fn write(&self, content: &[u8]) -> Result<()> {
        write_file(&self.path, content, self.overwrite)
    }

    /// Writes a whole table, in the format that the extension names.
    pub fn write_table(&self, schema: SchemaRef, batch: &RecordBatch) -> Result<()> {
        make_folder_for(&self.path)?;
        let options = WriteOptions {
            format: None,
            overwrite: self.overwrite,
        };
        let mut writer =
            TableWriter::create(&Destination::Path(self.path.clone()), schema, &options)?;
        writer.write(batch)?;
        Ok(writer.finish()?)
    }
}

/// Writes a file whole or not at all, and over an existing one only with `overwrite`.
pub fn write_file(path: &Path, content: &[u8], overwrite: bool) -> Result<()> {
    make_folder_for(path)?;
    let mut file = catalog_io::AtomicFile::create(path, overwrite)?;
    std::io::Write::write_all(&mut file, content).map_err(|cause| Error::file(path, cause))?;
    Ok(file.commit()?)
}

/// Makes the folder that `path` will be written in.
pub(crate) fn make_folder_for(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))
}

/// `path` from the root, as text.
pub fn absolute_text(path: &Path) -> String {
    std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// One spelling for all paths to a file, whether or not it exists yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (
        path.canonicalize(),
        path.parent(),
        path.components().next_back(),
    ) {
        (Ok(real), ..) => real,
        (_, Some(folder), Some(std::path::Component::ParentDir)) => {
            identity(folder).parent().unwrap_or(folder).to_owned()
        }
        (_, Some(folder), Some(name)) => identity(folder).join(name),
        _ => path,
    }
}
