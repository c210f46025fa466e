//! Checks where a report is to go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::Checker;
use crate::{Mistake, page::PagePlace, refuse, values::words};

const NO_REPORT: &str = "it has no use without a report; add --report PAGE.html";

/// The options of a step that can write a report.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Report")]
pub struct ReportOptions {
    /// Also write a page with figures, sources and methods; figures, LaTeX and BibTeX go in PAGE_figures/ too
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
    /// Sources to plot on the page, by name or id, or as row:N
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    report_source: Vec<String>,
}

impl Checker<'_> {
    /// The step's report. Call it after the step's inputs are checked.
    pub fn report(&mut self, options: &ReportOptions, overwrite: bool) -> Result<(), Mistake> {
        if options.report.is_none() && !self.scope.has_report && !options.report_source.is_empty() {
            return Err(Mistake::new("report_source", NO_REPORT));
        }
        let place = options
            .report
            .as_ref()
            .map(|path| self.page(path, overwrite));
        self.report = (place.transpose()?, options.report_source.clone());
        Ok(())
    }

    /// The place of the page about a whole pipeline, and the pipeline's name.
    pub(crate) fn pipeline_report(
        &mut self,
        path: Option<&Path>,
        sources: &[String],
    ) -> Result<Option<(PagePlace, String)>, Mistake> {
        let Some(path) = path else {
            return match sources {
                [] => Ok(None),
                _ => Err(Mistake::new("report_source", NO_REPORT)),
            };
        };
        // The pipeline has already applied its folder, which an absolute path does not get twice.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let source = self.scope.written.source.as_ref();
        let name = source.and_then(|source| source.path.file_name());
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        Ok(Some((self.page(&path, false)?, name)))
    }

    fn page(&mut self, path: &Path, overwrite: bool) -> Result<PagePlace, Mistake> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            refuse!("report", "{} must end in .html", path.display());
        }
        let page = self.output_file("report", path, overwrite)?;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push("_figures");
        let folder = self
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
            return Ok(PagePlace { page, folder });
        };
        Err(Mistake::new("report", problem))
    }
}
