//! The sources that get a plot, picked while the table streams past.

use std::collections::{BTreeMap, HashMap};

use arrow_array::{RecordBatch, UInt64Array};
use arrow_schema::Schema;
use report::{Figure, Source, Text, count};

use super::Chapter;

/// A table with up to this many rows is listed whole.
const WHOLE_TABLE_ROWS: usize = 150;
/// Rows listed for each status, and for each name that several rows share.
const EXAMPLES: usize = 8;

const HOW_TO_ADD: &str = "To add a source, run the command again with --report-source and its full name, its id or row:N.";

const ASKED_FOR: &str = "asked for";
const FLAGGED: &str = "flagged";

/// A reason to list some rows.
pub struct Ranking<T> {
    reason: &'static str,
    count: usize,
    key: fn(&T) -> f64,
}

impl<T> Ranking<T> {
    /// Lists the `count` rows with the highest `key`. NaN is never listed.
    pub const fn new(reason: &'static str, count: usize, key: fn(&T) -> f64) -> Self {
        Self { reason, count, key }
    }
}

/// A listed row.
pub struct Listed<T> {
    /// Its number in the table, from 1.
    number: usize,
    /// Its name, or else its id or number.
    name: String,
    /// Its id, if it has that beside its name.
    id: Option<String>,
    /// The row itself, as a batch of one.
    pub batch: RecordBatch,
    /// What the step found for it.
    pub result: T,
    reasons: Vec<&'static str>,
}

/// What the page shows of a listed row.
pub struct Shown {
    /// Its cells in the list, after its name.
    pub cells: Vec<Text>,
    /// Its plot.
    pub figure: Option<Figure>,
    /// What is said beside the plot.
    pub facts: Vec<(Text, Text)>,
    /// What kind of source it is, which a search finds.
    kind: Option<&'static str>,
}

impl Shown {
    /// From markup of our own; users' text goes in afterwards, as literal text.
    pub fn new(
        cells: impl IntoIterator<Item = String>,
        figure: Option<Figure>,
        facts: Vec<(String, String)>,
    ) -> Self {
        let facts = facts
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        Self {
            cells: cells.into_iter().map(Text::from).collect(),
            figure,
            facts,
            kind: None,
        }
    }

    /// Says under its name what kind of source it is.
    pub fn of_kind(self, kind: Option<&'static str>) -> Self {
        Self { kind, ..self }
    }
}

/// The rows that get a plot: those asked for, the extremes, and examples of each status.
pub struct Shortlist<T: 'static> {
    /// The columns that name a row.
    labels: Vec<String>,
    status: fn(&T) -> &'static str,
    rankings: &'static [Ranking<T>],
    /// For each ranking, the key and number of its rows, highest first.
    leaders: Vec<Vec<(f64, usize)>>,
    /// The names asked for, each under its key, with the number of rows found.
    wanted: HashMap<String, (Vec<String>, usize)>,
    examples: HashMap<&'static str, usize>,
    is_simulated: bool,
    rows: usize,
    listed: BTreeMap<usize, Listed<T>>,
}

/// Names match whatever their case and blanks. One that is a position, as "SDSS J074521.78+473436.2"
/// is, matches without its survey too.
fn key(name: &str) -> String {
    let letters = name.chars().filter(|c| !c.is_whitespace());
    let name: String = letters.flat_map(char::to_lowercase).collect();
    let is_position = |rest: &&str| {
        rest.contains(['+', '-']) && rest.bytes().take_while(u8::is_ascii_digit).count() >= 4
    };
    let mut after_j = name.match_indices('j').map(|(at, _)| &name[at + 1..]);
    after_j.find(is_position).unwrap_or(&name).to_owned()
}

/// Whether a table came from one of the simulators, whose columns of true values give it away.
pub fn is_simulated(schema: &Schema) -> bool {
    let mut fields = schema.fields().iter();
    fields.any(|field| field.name().starts_with("true_log_"))
}

impl<T: Clone> Shortlist<T> {
    /// `labels` are the columns that name a row, and `names` the sources asked for.
    pub fn new(
        labels: Vec<String>,
        names: &[String],
        status: fn(&T) -> &'static str,
        rankings: &'static [Ranking<T>],
    ) -> Self {
        let mut wanted: HashMap<_, (Vec<_>, _)> = HashMap::new();
        names
            .iter()
            .for_each(|name| wanted.entry(key(name)).or_default().0.push(name.clone()));
        let leaders = vec![Vec::new(); rankings.len()];
        Self {
            labels,
            status,
            rankings,
            leaders,
            wanted,
            examples: HashMap::new(),
            is_simulated: false,
            rows: 0,
            listed: BTreeMap::new(),
        }
    }

    /// Looks through the table's next rows.
    pub fn visit(&mut self, batch: &RecordBatch, results: &[T]) {
        self.is_simulated = is_simulated(batch.schema_ref());
        let first = self.rows + 1;
        self.rows += results.len();
        let mut chosen: BTreeMap<usize, Vec<&'static str>> = BTreeMap::new();
        for (index, result) in results.iter().enumerate() {
            if self.is_asked_for(batch, index, first + index) {
                chosen.entry(index).or_default().push(ASKED_FOR);
            }
            let status = (self.status)(result);
            if status != "ok" && is_among_first(self.examples.entry(status).or_default()) {
                chosen.entry(index).or_default().push(FLAGGED);
            }
            if self.rows <= WHOLE_TABLE_ROWS {
                chosen.entry(index).or_default();
            }
        }
        for (ranking, leaders) in self.rankings.iter().zip(&mut self.leaders) {
            let keys = results.iter().map(ranking.key).zip(first..);
            leaders.extend(keys.filter(|(key, _)| !key.is_nan()));
            let order =
                |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            if leaders.len() > ranking.count {
                leaders.select_nth_unstable_by(ranking.count, order);
                leaders.truncate(ranking.count);
            }
            leaders.sort_unstable_by(order);
            leaders
                .iter()
                .filter_map(|leader| leader.1.checked_sub(first))
                .for_each(|index| _ = chosen.entry(index).or_default());
        }

        // A copy of the chosen rows lets the batch be freed.
        let indices: UInt64Array = chosen.keys().map(|&index| index as u64).collect();
        let copy = arrow_select::take::take_record_batch(batch, &indices)
            .expect("the rows are the batch's own");
        for (place, (index, reasons)) in chosen.into_iter().enumerate() {
            let (number, mut labels) = (first + index, self.labels_of(batch, index).into_iter());
            let name = labels.next().unwrap_or_else(|| format!("row {number}"));
            let id = labels.find(|id| *id != name);
            let result = results[index].clone();
            self.listed.insert(
                number,
                Listed {
                    number,
                    name,
                    id,
                    batch: copy.slice(place, 1),
                    result,
                    reasons,
                },
            );
        }
        if self.rows > WHOLE_TABLE_ROWS {
            let leads = |number: usize| {
                self.leaders
                    .iter()
                    .flatten()
                    .any(|leader| leader.1 == number)
            };
            self.listed
                .retain(|&number, listed| !listed.reasons.is_empty() || leads(number));
        }
    }

    /// The results of the rows listed so far.
    pub fn results(&self) -> impl Iterator<Item = &T> {
        self.listed.values().map(|listed| &listed.result)
    }

    fn labels_of(&self, batch: &RecordBatch, index: usize) -> Vec<String> {
        let cells = self
            .labels
            .iter()
            .filter_map(|label| catalog_io::text(batch.column_by_name(label)?, index));
        // No name is this long, and a page cannot grow with a cell.
        cells
            .map(|cell| cell.trim().chars().take(200).collect::<String>())
            .filter(|cell| !cell.is_empty())
            .collect()
    }

    fn is_asked_for(&mut self, batch: &RecordBatch, index: usize, number: usize) -> bool {
        if self.wanted.is_empty() {
            return false;
        }
        let mut is_listed = false;
        for name in self
            .labels_of(batch, index)
            .into_iter()
            .chain([format!("row:{number}")])
        {
            is_listed |= self
                .wanted
                .get_mut(&key(&name))
                .is_some_and(|(_, found)| is_among_first(found));
        }
        is_listed
    }

    /// Adds the list to a chapter: those asked for, then each ranking's, then the rest in order.
    pub fn add_to(
        mut self,
        chapter: &mut Chapter,
        columns: &[&str],
        show: impl Fn(&Listed<T>) -> Shown,
    ) {
        chapter.found = self
            .wanted
            .into_values()
            .filter(|wanted| wanted.1 > 0)
            .flat_map(|wanted| wanted.0)
            .collect();
        chapter.is_simulated = self.is_simulated;
        if self.rows == 0 {
            return;
        }
        let mut order: Vec<usize> = self
            .listed
            .values()
            .filter(|row| row.reasons.contains(&ASKED_FOR))
            .map(|row| row.number)
            .collect();
        let is_whole = self.rows <= WHOLE_TABLE_ROWS;
        for (ranking, leaders) in self
            .rankings
            .iter()
            .zip(&self.leaders)
            .filter(|_| !is_whole)
        {
            for (_, number) in leaders {
                self.listed
                    .entry(*number)
                    .and_modify(|row| row.reasons.push(ranking.reason));
                order.push(*number);
            }
        }
        order.extend(self.listed.keys());
        let sources: Vec<Source> = (order.iter().filter_map(|number| self.listed.remove(number)))
            .map(|row| {
                let Shown {
                    cells,
                    figure,
                    mut facts,
                    kind,
                } = show(&row);
                facts.insert(0, ("Row".into(), count(row.number).into()));
                let reasons = row
                    .reasons
                    .iter()
                    .copied()
                    .filter(|&reason| reason != FLAGGED);
                let note: Vec<&str> = row
                    .id
                    .as_deref()
                    .into_iter()
                    .chain(kind)
                    .chain([(self.status)(&row.result)])
                    .chain(reasons)
                    .collect();
                Source {
                    cells: [Text::literal(&row.name)]
                        .into_iter()
                        .chain(cells)
                        .collect(),
                    note: Text::literal(note.join(" · ")),
                    figure,
                    facts,
                }
            })
            .collect();

        chapter.body.heading("Sources");
        let mut miss = "No source matches.".to_owned();
        if !is_whole {
            let listed = format!(
                "Only {} of the {} rows are listed",
                count(sources.len()),
                count(self.rows)
            );
            chapter.body.paragraph(format!(
                "{listed}: the extremes, and the first {EXAMPLES} with each flag. {HOW_TO_ADD}"
            ));
            miss = format!("No listed source matches. {listed}. {HOW_TO_ADD}");
        }
        let headings = ["Source"].iter().chain(columns);
        chapter.body.sources(headings.copied(), sources, miss);
    }
}

/// Counts one more, and says whether it is among the first few.
fn is_among_first(seen: &mut usize) -> bool {
    *seen += 1;
    *seen <= EXAMPLES
}

impl<T> Listed<T> {
    /// The line above the row's plot.
    pub fn title(&self) -> Text {
        let is_number = self.name.bytes().all(|byte| byte.is_ascii_digit());
        // A spectrum's path shows its last folder only.
        let folders = self
            .name
            .rmatch_indices(std::path::is_separator)
            .nth(1)
            .map_or(0, |(at, _)| at + 1);
        Text::literal(if is_number {
            format!("Source {}", self.name)
        } else {
            self.name[folders..].to_owned()
        })
    }

    /// An empty figure for this row. Its file is named by the row's number, never by the user's text.
    pub fn figure(&self, caption: impl Into<Text>) -> Figure {
        Figure::new(format!("source-{}", self.number), caption).panel_size(470.0, 260.0)
    }
}
