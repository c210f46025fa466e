//! Where a report goes: the page, and beside it a folder with each figure, its numbers and the methods.

use std::{collections::HashSet, fs, path::PathBuf};

use report::Page;

use crate::{Error, OutputFile, Result};

/// The checked place of a page.
pub(crate) struct PagePlace {
    pub(crate) page: OutputFile,
    pub(crate) folder: PathBuf,
}

impl PagePlace {
    /// Writes the page and its figures. Those of a page that it replaces are removed, so that none
    /// is taken for the new run's; other files in the folder stay.
    pub(super) fn write(&self, page: &Page) -> Result<()> {
        let old_page = fs::read_to_string(&self.page.path).unwrap_or_default();
        self.page.write(page.to_html().as_bytes())?;

        let old: HashSet<_> = Page::figure_names(&old_page)
            .flat_map(|name| ["svg", "csv"].map(|kind| format!("{name}.{kind}")))
            .collect();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if file
                .file_name()
                .to_str()
                .is_some_and(|name| old.contains(name))
            {
                fs::remove_file(file.path()).map_err(|cause| Error::file(file.path(), cause))?;
            }
        }
        for (name, content) in page.files() {
            let (path, overwrite) = (self.folder.join(name), self.page.overwrite);
            OutputFile { path, overwrite }.write(content.as_bytes())?;
        }
        Ok(())
    }
}
