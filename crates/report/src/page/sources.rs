//! The searchable list of sources.

use maud::{Markup, html};

use super::saving;
use super::table::column_classes;
use crate::{Figure, Text};

/// One entry of a page's list of sources.
#[derive(Debug, Clone)]
pub struct Source {
    /// Its row in the list, the name first. The search looks through all of it.
    pub cells: Vec<Text>,
    /// A smaller line under its name, which the search looks through too.
    pub note: Text,
    /// Its plot, if it has anything to draw.
    pub figure: Option<Figure>,
    /// Names and values to show under the plot.
    pub facts: Vec<(Text, Text)>,
}

pub(super) fn markup(columns: &[Text], sources: &[Source], miss: &Text) -> Markup {
    let mut classes = column_classes(
        columns.len(),
        sources.iter().map(|source| source.cells.as_slice()),
    );
    // Names read from the left even when they are numbers.
    classes.iter_mut().take(1).for_each(|class| *class = None);
    html! {
        div.sources {
            div {
                input type="search" autocomplete="off" placeholder="Search by name, status or reason" aria-label="Search the sources";
                " " output {}
                div.list {
                    table {
                        thead { tr { @for (cell, class) in columns.iter().zip(&classes) { th class=[class] { button title="Sort by this column" { (cell) } } } } }
                        tbody {
                            @for source in sources {
                                tr tabindex="-1" {
                                    @for (index, (cell, class)) in source.cells.iter().zip(&classes).enumerate() {
                                        td class=[class] { span { (cell) } @if index == 0 { small { (source.note) } } }
                                    }
                                    // A template is not drawn until it is chosen, so long lists open fast.
                                    template {
                                        @if let Some(figure) = &source.figure { (saving::figure(figure)) }
                                        dl { @for (name, value) in &source.facts { dt { (name) } dd { (value) } } }
                                    }
                                }
                                "\n"
                            }
                        }
                    }
                }
            }
            div.chosen aria-live="polite" {}
            template.miss { p { (miss) } }
        }
    }
}
