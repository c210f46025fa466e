//! Where a report goes: the page, and beside it a folder with each figure and its numbers.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use report::Page;

use super::ReportOptions;
use crate::{Error, Mistake, Pipeline, Result, check::Checker, files::OutputFile};

const NO_REPORT: &str = "it has no use without a report; add --report PAGE.html";

/// The checked place of a page.
pub(crate) struct Destination {
    page: OutputFile,
    folder: PathBuf,
}

impl Checker<'_> {
    /// The step's report. Call it after the step's inputs are checked.
    pub(crate) fn report(
        &mut self,
        options: &ReportOptions,
        overwrite: bool,
    ) -> Result<(), Mistake> {
        if options.report.is_none()
            && self.pipeline.report.is_none()
            && !options.report_source.is_empty()
        {
            return Err(Mistake::new("report_source", NO_REPORT));
        }
        let place = options
            .report
            .as_ref()
            .map(|path| Destination::check(self, path, overwrite));
        self.report = (place.transpose()?, options.report_source.clone());
        Ok(())
    }
}

impl Destination {
    fn check(checker: &mut Checker, path: &Path, overwrite: bool) -> Result<Self, Mistake> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            return Err(Mistake::new(
                "report",
                format!("{} must end in .html", path.display()),
            ));
        }
        let page = checker.output_file("report", path, overwrite)?;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push("_figures");
        let folder = checker
            .output_file("report", &path.with_file_name(name), false)?
            .path;
        let problem = if page.path.is_dir() {
            format!("{} is a folder; name a file", page.path.display())
        } else if !page.overwrite
            && fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_some())
        {
            format!(
                "{}, where its figures go, is not empty; to write there give --overwrite",
                folder.display()
            )
        } else {
            return Ok(Self { page, folder });
        };
        Err(Mistake::new("report", problem))
    }

    /// The place of the page about a whole pipeline, and the pipeline's name.
    pub(crate) fn of_pipeline(
        pipeline: &Pipeline,
        checker: &mut Checker,
    ) -> Result<Option<(Self, String)>, Mistake> {
        let Some(path) = &pipeline.report else {
            return match pipeline.report_source.is_empty() {
                true => Ok(None),
                false => Err(Mistake::new("report_source", NO_REPORT)),
            };
        };
        // The pipeline has already applied its folder, which an absolute path does not get twice.
        let place = Self::check(
            checker,
            &std::path::absolute(path).unwrap_or_else(|_| path.clone()),
            false,
        )?;
        let name = pipeline
            .source
            .as_ref()
            .and_then(|source| source.path.file_name());
        Ok(Some((
            place,
            name.unwrap_or_default().to_string_lossy().into_owned(),
        )))
    }

    pub(super) fn path(&self) -> &Path {
        &self.page.path
    }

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
        for figure in page.figures() {
            for (kind, content) in [("svg", figure.to_svg()), ("csv", figure.to_csv())] {
                let path = self.folder.join(format!("{}.{kind}", figure.name()));
                OutputFile {
                    path,
                    overwrite: self.page.overwrite,
                }
                .write(content.as_bytes())?;
            }
        }
        Ok(())
    }
}
