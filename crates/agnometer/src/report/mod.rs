//! `--report`: one page that says what a run did, and shows it.
//!
//! A step hands in a [`Chapter`] of figures and methods. The page adds what every step has (its
//! summary and settings), and is saved with a folder of its figures.

mod compose;
mod files;
pub(crate) mod fit;
pub(crate) mod grouping;
pub(crate) mod lbol;
mod lbol_methods;
mod literature;
pub(crate) mod matching;
mod methods;
pub(crate) mod nh;
mod nh_methods;
mod nh_plot;
mod sed_plot;
mod shortlist;
mod spectrum_plot;
pub(crate) mod train;

use std::path::PathBuf;

use report::{Axis, Bins, Layer, Page, Panel, Text};
use serde::{Deserialize, Serialize};

pub(crate) use compose::Record;
pub(crate) use files::Destination;
pub(crate) use shortlist::label_columns;

use crate::values::words;

/// Fewer sources than this have no distribution worth drawing.
const FEWEST_TO_DRAW: usize = 5;

/// The options of a step that can write a report.
#[derive(Debug, Default, Clone, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Report")]
pub(crate) struct ReportOptions {
    /// Also write a page with figures, sources and methods; the figures go in PAGE_figures/ too
    #[arg(long, value_name = "PAGE.html")]
    pub(crate) report: Option<PathBuf>,
    /// Sources to plot on the page, by name or id, or as row:N
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    pub(crate) report_source: Vec<String>,
}

/// What a step adds to its report.
pub(crate) struct Chapter {
    /// Its figures, tables and sources.
    body: Page,
    /// Sentences for a paper's methods section. The works they name become the references.
    methods: Vec<Text>,
    /// The sources asked for that it found.
    found: Vec<String>,
    /// Whether its sources came from our simulators.
    is_simulated: bool,
}

impl Default for Chapter {
    fn default() -> Self {
        Self {
            body: Page::new(""),
            methods: Vec::new(),
            found: Vec::new(),
            is_simulated: false,
        }
    }
}

/// A few numbers for every row of a table, kept small for tables of millions.
struct Numbers<const N: usize>(Vec<[f32; N]>);

impl<const N: usize> Numbers<N> {
    fn push(&mut self, row: [f64; N]) {
        self.0.push(row.map(|value| value as f32));
    }

    fn column(&self, index: usize) -> Vec<f64> {
        self.0.iter().map(|row| f64::from(row[index])).collect()
    }
}

fn has_any(values: &[f64]) -> bool {
    values.iter().any(|value| value.is_finite())
}

fn pairs<'a>(x: &'a [f64], y: &'a [f64]) -> impl Iterator<Item = [f64; 2]> + 'a {
    x.iter().zip(y).map(|(&x, &y)| [x, y])
}

/// The histogram of `values`.
fn distribution(label: impl Into<Axis>, values: &[f64]) -> Panel {
    Panel::new(label, "Sources").with(Layer::histogram(values, Bins::covering(values)))
}

/// `part` as a percentage of `whole`.
fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        share if share > 0.0 && share < 0.05 => "< 0.1 %".to_owned(),
        share => format!("{} %", report::fixed(share, 1)),
    }
}

/// A value with its interval: 45.20 (45.10 to 45.31).
fn with_interval(value: f64, [lo, hi]: [f64; 2]) -> String {
    let [value, from, to] = [value, lo, hi].map(|number| report::fixed(number, 2));
    if lo.is_nan() {
        value
    } else {
        format!("{value} ({from} to {to})")
    }
}
