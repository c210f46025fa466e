//! The end of a page: the methods as text and as LaTeX, and the works that they cite.

use report::{Page, Text, Work};

use super::Chapter;
use crate::Summary;

const SOFTWARE: Work = Work::new(
    "{The agnometer developers}",
    2027,
    concat!("agnometer, software, version ", env!("CARGO_PKG_VERSION")),
);

const OPENING: &str = concat!(
    "The results were made with agnometer ",
    env!("CARGO_PKG_VERSION"),
    " (The agnometer developers 2027)."
);

/// Adds a paragraph for each step that has something to say.
pub(super) fn add(page: &mut Page, steps: &[(&Chapter, &Summary)], works: &[Work]) {
    let is_simulated = steps.iter().any(|(chapter, _)| chapter.is_simulated);
    let opening = Text::from(OPENING).then(if is_simulated {
        " The sources are simulated."
    } else {
        ""
    });
    let of_steps = steps.iter().filter_map(|(chapter, _)| {
        let sentences = chapter.methods.iter().cloned();
        sentences.reduce(|text, next| text.then(" ").then(next))
    });
    let paragraphs: Vec<Text> = [opening].into_iter().chain(of_steps).collect();

    let whole: String = paragraphs.iter().map(Text::to_string).collect();
    let cited = works
        .iter()
        .chain([&SOFTWARE])
        .filter(|work| work.is_named_in(&whole));
    let cited: Vec<Work> = cited.copied().collect();
    let latex: Vec<_> = paragraphs
        .iter()
        .map(|text| text.to_latex(&cited) + "\n")
        .collect();
    let bibtex: Vec<_> = cited.iter().map(Work::to_bibtex).collect();

    page.heading("Methods");
    for paragraph in paragraphs {
        page.paragraph(paragraph);
    }
    page.file("The same as LaTeX", "methods.tex", latex.join("\n"));

    let facts = steps.iter().flat_map(|(_, summary)| &summary.facts);
    let mut surveys: Vec<String> = (facts.filter(|(label, _)| label.ends_with("survey")))
        .map(|(_, fact)| {
            format!(
                "Data: {}",
                fact.split_once(": ")
                    .map_or(fact.as_str(), |(_, title)| title)
            )
        })
        .collect();
    surveys.sort();
    surveys.dedup();
    let references = cited.iter().map(Work::reference).chain(surveys);
    page.heading("Papers to cite")
        .list(references.map(Text::literal))
        .file("BibTeX for the methods", "methods.bib", bibtex.join("\n"));
}
