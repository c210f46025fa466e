//! The text of a pipeline file, and messages that point into it.

use std::{
    collections::HashSet,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{Error, Mistake, Result, values::option_key};

/// The largest pipeline file that is read. Real ones are a few kilobytes.
const MAX_BYTES: u64 = 1 << 20;

/// A part of a pipeline file that holds options.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Top,
    Table(String),
    Step(usize),
}

pub(crate) struct SourceText {
    pub(crate) path: PathBuf,
    text: String,
}

impl SourceText {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| {
                encoding_rs_io::DecodeReaderBytes::new(file.take(MAX_BYTES + 1))
                    .read_to_string(&mut text)
            })
            .map_err(|cause| match cause.kind() {
                std::io::ErrorKind::InvalidData => Error::data(
                    path.display(),
                    "a pipeline must be a TOML file saved as UTF-8 text",
                ),
                _ => Error::file(path, cause),
            })?;
        if text.len() as u64 > MAX_BYTES {
            return Err(Error::data(
                path.display(),
                "over 1 MB, too large for a pipeline file; is it a table?",
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub(crate) fn parse(&self) -> Result<toml::Table> {
        self.text.parse().map_err(|cause: toml::de::Error| {
            let span = cause.span().unwrap_or(0..0);
            let (start, end) = (
                self.text.floor_char_boundary(span.start),
                self.text.floor_char_boundary(span.end),
            );
            let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
            let line = self.text[line_start..].lines().next().unwrap_or_default();
            let message = match line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
                true => format!(
                    "{}; this line has a non-breaking space, so retype its spaces",
                    cause.message()
                ),
                false => cause.message().to_owned(),
            };
            self.quote("this is not valid TOML", &message, start..end)
        })
    }

    /// The error that quotes the line of `mistake`'s key, or the head of `place` if it lacks the key.
    pub(crate) fn blame(&self, place: &Place, mistake: &Mistake) -> Error {
        let title = match place {
            Place::Top => mistake.to_string(),
            Place::Table(name) => format!("table `{name}`, {mistake}"),
            Place::Step(index) => format!("step {}, {mistake}", index + 1),
        };
        self.quote(&title, "", self.locate(place, &mistake.key).unwrap_or(0..0))
    }

    fn locate(&self, place: &Place, key: &str) -> Option<Range<usize>> {
        let document = DeTable::parse(&self.text).ok()?;
        let top = document.get_ref();
        let part = match place {
            Place::Top => return Some(entry(top, key)?.0),
            Place::Table(name) => entry(top, "tables")?.1.get_ref().get(name.as_str())?,
            Place::Step(index) => entry(top, "steps")?.1.get_ref().get(*index)?,
        };
        Some(entry(part.get_ref().as_table()?, key).map_or(part.span(), |(span, _)| span))
    }

    fn quote(&self, title: &str, label: &str, span: Range<usize>) -> Error {
        let snippet = Snippet::source(&self.text)
            .path(self.path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(span).label(label));
        Error::Config(
            Renderer::plain()
                .render(&[Level::ERROR.no_name().primary_title(title).element(snippet)]),
        )
    }
}

/// The span of `key` in `table`, and its value.
fn entry<'t, 'i>(
    table: &'t DeTable<'i>,
    key: &str,
) -> Option<(Range<usize>, &'t Spanned<DeValue<'i>>)> {
    table
        .iter()
        .find(|(name, _)| option_key(name.get_ref()) == key)
        .map(|(name, value)| (name.span(), value))
}

/// Where a pipeline's options were written.
#[derive(Default)]
pub(crate) struct Written {
    /// The file, or `None` for a single command.
    pub(crate) source: Option<SourceText>,
    /// Options that `--set` gave.
    pub(crate) typed_in: HashSet<(Place, String)>,
}

impl Written {
    /// The folder at which a relative path in option `key` starts: the file's, or the working one
    /// if it was typed on the command line.
    pub(crate) fn folder_for(&self, place: &Place, key: &str) -> &Path {
        let is_typed = self.typed_in.contains(&(place.clone(), key.to_owned()));
        let in_file = self.source.as_ref().filter(|_| !is_typed);
        in_file
            .and_then(|source| source.path.parent())
            .unwrap_or(Path::new(""))
    }

    /// The error for a mistake at `place`, quoting the file if there is one.
    pub(crate) fn blame(&self, place: &Place, mistake: Mistake) -> Error {
        match &self.source {
            Some(source) => source.blame(place, &mistake),
            None => mistake.into(),
        }
    }
}
