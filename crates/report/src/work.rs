//! A publication that a text can cite.

use crate::latex::escape;

/// A publication. A text cites it by naming it as "Cash (1979)", "(Cash 1979)" or "Cash 1979".
#[derive(Debug, Clone, Copy)]
pub struct Work {
    authors: &'static str,
    year: u16,
    place: &'static str,
}

impl Work {
    /// `authors` are written as in BibTeX: "Cash, W.", "Wu, Q. and Shen, Y.", "Chen and others" or
    /// "{HI4PI Collaboration}". `place` is "ApJ 228, 939" for an article, or else any words.
    pub const fn new(authors: &'static str, year: u16, place: &'static str) -> Self {
        Self {
            authors,
            year,
            place,
        }
    }

    /// Its authors as a sentence names them.
    fn names(&self) -> String {
        let authors = self.authors.split(" and ");
        let surnames = authors.filter_map(|author| author.split(',').next());
        let surnames: Vec<_> = surnames.map(|name| name.trim_matches(['{', '}'])).collect();
        match surnames[..] {
            [first, "others"] | [first, _, _, ..] => format!("{first} et al."),
            _ => surnames.join(" & "),
        }
    }

    /// Its key in BibTeX: the first surname and the year.
    pub(crate) fn key(&self) -> String {
        let names = self.names();
        let first = names
            .split(" & ")
            .next()
            .unwrap_or_default()
            .trim_end_matches(" et al.");
        let commands = escape(first).replace("\\l", "l");
        let letters = commands.chars().filter(char::is_ascii_alphanumeric);
        format!(
            "{}{}",
            letters.collect::<String>().to_lowercase(),
            self.year
        )
    }

    /// Each way to name it, with the command of natbib that prints the same.
    pub(crate) fn spellings(&self) -> [(String, &'static str); 3] {
        let (names, year) = (self.names(), self.year);
        [
            (format!("{names} ({year})"), "citet"),
            (format!("({names} {year})"), "citep"),
            (format!("{names} {year}"), "citealt"),
        ]
    }

    /// Whether `text` cites it.
    pub fn is_named_in(&self, text: &str) -> bool {
        self.spellings()
            .iter()
            .any(|(spelling, _)| text.contains(spelling))
    }

    /// Its line in a list of references.
    pub fn reference(&self) -> String {
        format!("{} {}, {}", self.names(), self.year, self.place)
    }

    /// Its entry in a BibTeX file.
    pub fn to_bibtex(&self) -> String {
        let article = self.place.rsplit_once(", ").and_then(|(rest, pages)| {
            let (journal, volume) = rest.rsplit_once(' ')?;
            volume.parse::<u32>().is_ok().then_some([
                ("journal", journal),
                ("volume", volume),
                ("pages", pages),
            ])
        });
        let (kind, place) = match article {
            Some(fields) => ("article", fields.to_vec()),
            None => ("misc", vec![("howpublished", self.place)]),
        };
        // The braces of an author are BibTeX's own.
        let authors = escape(self.authors).replace("\\{", "{").replace("\\}", "}");
        let place = place
            .iter()
            .map(|(field, value)| format!("  {field} = {{{}}},\n", escape(value)));
        format!(
            "@{kind}{{{},\n  author = {{{authors}}},\n{}  year = {{{}}}\n}}\n",
            self.key(),
            place.collect::<String>(),
            self.year
        )
    }
}
