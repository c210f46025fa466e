//! One HTML page that needs no other file and no network.

mod saving;
mod sources;
mod table;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::{Figure, Text};
pub use sources::Source;
pub use table::Table;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A page, built from top to bottom.
#[derive(Debug, Clone)]
pub struct Page {
    title: Text,
    blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
enum Block {
    Heading(Text),
    Subheading(Text),
    Verbatim(Text, String),
    Paragraph(Text),
    Warning(Text),
    List(Vec<Text>),
    Facts(Vec<(Text, Text)>),
    Table(Table),
    Figure(Figure),
    File(Text, String, String),
    Sources(Vec<Text>, Vec<Source>, Text),
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<Text>) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
        }
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Starts a section, which the contents at the top link to.
    pub fn heading(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds a paragraph that stands out.
    pub fn warning(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Warning(text.into()))
    }

    /// Adds preformatted text, folded away under a label.
    pub fn verbatim(&mut self, label: impl Into<Text>, text: &str) -> &mut Self {
        self.push(Block::Verbatim(label.into(), text.to_owned()))
    }

    /// Adds the text of a file with this `name`, folded away under a label, with a button that saves it.
    pub fn file(&mut self, label: impl Into<Text>, name: &str, text: String) -> &mut Self {
        self.push(Block::File(label.into(), name.to_owned(), text))
    }

    /// Adds a bulleted list.
    pub fn list<T: Into<Text>>(&mut self, items: impl IntoIterator<Item = T>) -> &mut Self {
        self.push(Block::List(items.into_iter().map(Into::into).collect()))
    }

    /// Adds names with their values.
    pub fn facts<N: Into<Text>, V: Into<Text>>(
        &mut self,
        facts: impl IntoIterator<Item = (N, V)>,
    ) -> &mut Self {
        self.push(Block::Facts(
            facts
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        ))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// Adds a figure with its caption, and buttons that save it as SVG and its numbers as CSV.
    pub fn figure(&mut self, figure: Figure) -> &mut Self {
        self.push(Block::Figure(figure))
    }

    /// Adds a searchable list of sources under these column headings, beside the chosen one's plot.
    /// A search that finds nothing shows `miss`.
    pub fn sources<T: Into<Text>>(
        &mut self,
        columns: impl IntoIterator<Item = T>,
        sources: Vec<Source>,
        miss: impl Into<Text>,
    ) -> &mut Self {
        self.push(Block::Sources(
            columns.into_iter().map(Into::into).collect(),
            sources,
            miss.into(),
        ))
    }

    /// Adds everything on another page, but for its title.
    pub fn append(&mut self, other: Self) -> &mut Self {
        self.blocks.extend(other.blocks);
        self
    }

    /// This page as one section of a larger one: its headings move down a level, and its figures'
    /// names gain a prefix.
    pub fn nested(mut self, prefix: &str) -> Self {
        for block in &mut self.blocks {
            match block {
                Block::Heading(text) => *block = Block::Subheading(std::mem::take(text)),
                Block::Figure(figure) => figure.name.insert_str(0, prefix),
                Block::Sources(_, sources, _) => (sources
                    .iter_mut()
                    .filter_map(|source| source.figure.as_mut()))
                .for_each(|figure| figure.name.insert_str(0, prefix)),
                _ => {}
            }
        }
        self
    }

    /// The names of the figures in a page that [`Page::to_html`] wrote.
    pub fn figure_names(html: &str) -> impl Iterator<Item = &str> {
        html.split("<figure data-name=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
    }

    /// The name and content of every file that can be saved from the page.
    pub fn files(&self) -> impl Iterator<Item = (String, String)> {
        let drawn = self.figures().flat_map(|figure| {
            [("svg", figure.to_svg()), ("csv", figure.to_csv())]
                .map(|(kind, content)| (format!("{}.{kind}", figure.name), content))
        });
        drawn.chain(self.blocks.iter().filter_map(|block| match block {
            Block::File(_, name, text) => Some((name.clone(), text.clone())),
            _ => None,
        }))
    }

    /// Every figure on the page, the sources' included.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Figure(figure) => vec![figure],
            Block::Sources(_, sources, _) => sources
                .iter()
                .filter_map(|source| source.figure.as_ref())
                .collect(),
            _ => Vec::new(),
        })
    }

    /// The whole page. Its security policy lets the browser run our one script and fetch nothing.
    pub fn to_html(&self) -> String {
        let script_hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
        let policy = format!(
            "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    link rel="icon" href="data:,";
                    title { (self.title.to_string()) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (self.title) }
                    nav {
                        @for (index, block) in self.blocks.iter().enumerate() {
                            @if let Block::Heading(text) = block { a href={"#section-" (index)} { (text) } }
                        }
                    }
                    main { @for (index, block) in self.blocks.iter().enumerate() { (block.markup(index)) "\n" } }
                    script { (PreEscaped(SCRIPT)) }
                }
            }
        };
        page.into_string()
    }
}

impl Block {
    fn markup(&self, index: usize) -> Markup {
        html! {
            @match self {
                Self::Heading(text) => h2 id={"section-" (index)} { (text) },
                Self::Subheading(text) => h3 { (text) },
                Self::Verbatim(label, text) => details { summary { (label) } pre { (text) } },
                Self::Paragraph(text) => p { (text) },
                Self::Warning(text) => p.warning { (text) },
                Self::List(items) => ul { @for item in items { li { (item) } } },
                Self::Facts(facts) => dl { @for (name, value) in facts { dt { (name) } dd { (value) } } },
                Self::Table(table) => (table),
                Self::Figure(figure) => (saving::figure(figure)),
                Self::File(label, name, text) => (saving::file(label, name, text)),
                Self::Sources(columns, sources, miss) => (sources::markup(columns, sources, miss)),
            }
        }
    }
}
