//! What a reproduction has found so far: printed as it comes, and saved as a page at the end.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use report::{Figure, Page, Table, Text};
use tempfile::TempDir;

use super::Finding;

pub(super) struct Study {
    data: Option<PathBuf>,
    scratch: TempDir,
    page: Page,
    /// The sections, notes and findings as Markdown.
    results: String,
    findings: Vec<Finding>,
    /// How many of the findings are already on the page.
    shown: usize,
}

impl Study {
    pub(super) fn new(title: &str, data: Option<PathBuf>) -> Result<Self> {
        let (scratch, page) = (TempDir::new()?, Page::new(title));
        let mut study = Self {
            data,
            scratch,
            page,
            results: String::new(),
            findings: Vec::new(),
            shown: 0,
        };
        study.say(&format!("# {title}"));
        if study.data.is_none() {
            let warning = "No --data folder was given, so the sources are simulated. \
                These results show that the methods run, not how well they do on the sky.";
            study.say(warning);
            study.page.warning(warning);
        }
        Ok(study)
    }

    /// The folder of real catalogues; without one, a part uses simulated sources or says that it cannot.
    pub(super) fn data(&self) -> Option<&Path> {
        self.data.as_deref()
    }

    /// A path for a working file, which is removed at the end.
    pub(super) fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(super) fn section(&mut self, title: impl Into<Text>) {
        let title = title.into();
        self.page().heading(title.clone());
        self.say(&format!("## {title}"));
    }

    pub(super) fn note(&mut self, text: impl Into<Text>) {
        let text = text.into();
        self.page().paragraph(text.clone());
        self.say(&text.to_string());
    }

    /// Says that one of the paper's results cannot be made, and why.
    pub(super) fn unavailable(&mut self, what: impl Into<Text>, why: impl Into<Text>) {
        let text = Text::from("Not reproduced: ")
            .then(what)
            .then(". ")
            .then(why);
        self.page().warning(text.clone());
        self.say(&text.to_string());
    }

    pub(super) fn record(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub(super) fn figure(&mut self, figure: Figure) {
        self.page().figure(figure);
    }

    pub(super) fn table(&mut self, table: Table) {
        let markdown = table.to_markdown();
        self.page().table(table);
        self.say(&markdown);
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.page.figures()
    }

    /// Writes `index.html`, `results.md`, and each figure as SVG and CSV.
    pub(super) fn finish(mut self, folder: &Path) -> Result<Vec<Finding>> {
        let write = |name: &str, text: &str| {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(name), text))
                .with_context(|| format!("cannot write {name} in {}", folder.display()))
        };
        write("index.html", &self.page().to_html())?;
        write("results.md", &self.results)?;
        for figure in self.page.figures() {
            write(&format!("{}.svg", figure.name()), &figure.to_svg())?;
            write(&format!("{}.csv", figure.name()), &figure.to_csv())?;
        }
        println!(
            "The page and its figures are in {}",
            folder.canonicalize()?.display()
        );
        Ok(self.findings)
    }

    fn page(&mut self) -> &mut Page {
        self.flush();
        &mut self.page
    }

    /// Shows the findings recorded since the last block, as one table.
    pub(super) fn flush(&mut self) {
        let waiting = &self.findings[self.shown..];
        if !waiting.is_empty() {
            let table = Table::new("", Finding::HEADINGS).rows(waiting.iter().map(Finding::cells));
            self.shown = self.findings.len();
            self.table(table);
        }
    }

    fn say(&mut self, paragraph: &str) {
        println!("{paragraph}\n");
        self.results.extend([paragraph, "\n\n"]);
    }
}
