//! Spelling paths, and writing files other than tables.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A checked file other than a table, which [`OutputFile::write`] writes.
#[derive(Debug, Clone)]
pub(crate) struct OutputFile {
    pub(crate) path: PathBuf,
    pub(crate) overwrite: bool,
}

impl OutputFile {
    /// Writes the file whole or not at all.
    pub(crate) fn write(&self, content: &[u8]) -> Result<()> {
        write_file(&self.path, content, self.overwrite)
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

pub(crate) fn absolute_text(path: &Path) -> String {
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
