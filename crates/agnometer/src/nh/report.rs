//! The report of `nh`.

use arrow_array::RecordBatch;
use obscuration::{Class, Estimate, Estimator, Limit, Method};
use pipeline::{
    Chapter, Collect, Distribution, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown,
    pairs, percent, with_interval,
};
use report::{Axis, Bins, Figure, Layer, Panel, Table, count, fixed};

use super::{columns::Obscuration, job::NhJob, plot, sentences::Account};
use crate::common::{
    limits::{CLASS_NAMES, Kinds, Quoted},
    sentences::{Counts, LOG_NH},
    values_or_nan,
};

const CLASS_RANGES: [&str; 4] = ["< 22", "22 – 23", "23 – 24", "≥ 24"];
const THICK: usize = Class::ComptonThick as usize;

const RANKINGS: &[Ranking<Obscuration>] = &[
    Ranking::new("Compton-thick candidate", 50, |row| {
        candidacy(&row.estimate)
    }),
    Ranking::new("highest column", 10, |row| {
        quoted(&row.estimate).unless(Limit::Upper)
    }),
    Ranking::new("lowest column", 5, |row| {
        -quoted(&row.estimate).unless(Limit::Lower)
    }),
    Ranking::new("widest interval", 10, |row| width(&row.estimate)),
];

/// The column to quote, which for a limit is an end of the interval and not the median.
pub(crate) fn quoted(estimate: &Estimate) -> Quoted {
    let log_nh = match estimate.limit {
        Limit::Upper => estimate.log_nh_hi,
        Limit::None => estimate.log_nh,
        Limit::Lower => estimate.log_nh_lo,
    };
    Quoted {
        log_nh,
        limit: estimate.limit,
    }
}

/// The width of a measurement's interval. That of a limit is the prior's.
fn width(estimate: &Estimate) -> f64 {
    if estimate.limit == Limit::None {
        estimate.log_nh_hi - estimate.log_nh_lo
    } else {
        f64::NAN
    }
}

/// The chance of being Compton-thick if it is the likelier answer, or else, for a method without
/// probabilities, a column that is.
pub(crate) fn candidacy(estimate: &Estimate) -> f64 {
    let chance = estimate.class_probabilities[THICK];
    match estimate.class() {
        Some(Class::ComptonThick) if chance.is_nan() => estimate.log_nh,
        Some(Class::ComptonThick) => chance,
        _ => f64::NAN,
    }
}

/// Gathers what the report needs from each batch of results.
pub(super) struct Collector<'a> {
    job: &'a NhJob<'a>,
    shortlist: Shortlist<Obscuration>,
    account: Account,
    tally: Tally,
    /// With `--compare`, every method's log N_H for the same rows, unless it is a limit.
    compared: Numbers<4>,
}

/// The columns of a whole table.
#[derive(Default)]
pub(crate) struct Tally {
    /// For rows with a value: log N_H of each kind, z, the interval's width, and the chance of being
    /// Compton-thick.
    numbers: Numbers<6>,
    /// The rows of each kind by their class, which a limit may leave open.
    classes: Counts<(Limit, Option<Class>)>,
    /// For each class, the sum of its probabilities.
    expected: [f64; 4],
}

impl Collect<Obscuration> for Collector<'_> {
    fn visit(&mut self, batch: &RecordBatch, rows: &[Obscuration]) {
        self.shortlist.visit(batch, rows);
        self.account.visit(self.job, batch, rows);
        let redshifts = values_or_nan(self.job.columns.redshift.as_ref(), batch);
        for (
            Obscuration {
                estimate,
                comparison,
            },
            redshift,
        ) in rows.iter().zip(redshifts)
        {
            if estimate.log_nh.is_nan() {
                continue;
            }
            self.tally.add(estimate, redshift);
            if let Some(all) = comparison {
                let measured = |method: usize| {
                    if all.limits[method] == Limit::None {
                        all.log_nh[method]
                    } else {
                        f64::NAN
                    }
                };
                self.compared.push(std::array::from_fn(measured));
            }
        }
    }

    fn finish(self) -> Chapter {
        let mut chapter = Chapter::new(self.account.sentences(self.job));
        self.tally.draw(&mut chapter);
        if self.compared.rows() >= FEWEST_TO_DRAW {
            self.add_methods(&mut chapter);
        }
        let headings = ["log *N*_{H}", "*P*(thick)"];
        self.shortlist
            .add_to(&mut chapter, &headings, |listed| self.job.show(listed));
        chapter
    }
}

impl<'a> Collector<'a> {
    pub(super) fn new(wanted: &[String], job: &'a NhJob<'a>) -> Self {
        let shortlist = Shortlist::new(
            job.layout.label_columns(),
            wanted,
            |row| row.estimate.status().name(),
            RANKINGS,
        );
        Self {
            job,
            shortlist,
            tally: Tally::default(),
            compared: Numbers::default(),
            account: Account::default(),
        }
    }

    fn add_methods(&self, chapter: &mut Chapter) {
        let own = self.tally.numbers.column(0);
        let label = |method: Method| format!("{LOG_NH}, {}", method.name());
        let others = Method::ALL
            .into_iter()
            .filter(|&method| method != self.job.method)
            .filter_map(|method| {
                let other =
                    Some(self.compared.column(method as usize)).filter(Distribution::has_any)?;
                Some(
                    Panel::new(label(self.job.method), label(method))
                        .with(Layer::sample(pairs(own.sample(), other.sample())))
                        .with(Layer::diagonal(0.0)),
                )
            });
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            let caption = "The other methods against the chosen one, without limits. The dashed line is equality.";
            chapter.body.figure(
                Figure::new("methods", caption.to_owned() + &self.compared.sample_note())
                    .columns(3)
                    .panel_size(260.0, 240.0)
                    .panels(others),
            );
        }
    }
}

impl Tally {
    /// Adds a row, if it has a column.
    pub(crate) fn add(&mut self, estimate: &Estimate, redshift: f64) {
        if estimate.log_nh.is_nan() {
            return;
        }
        let (column, chances) = (quoted(estimate), estimate.class_probabilities);
        self.classes.add((column.limit, column.class()));
        self.expected = std::array::from_fn(|class| self.expected[class] + chances[class]);
        let [measured, upper, lower] = column.by_kind();
        self.numbers.push([
            measured,
            upper,
            lower,
            redshift,
            width(estimate),
            chances[THICK],
        ]);
    }

    fn class_table(&self) -> Table {
        let row = |name: &str, range: &str, [measured, limits]: [usize; 2], expected: f64| {
            let share = percent((measured + limits) as f64, self.numbers.rows() as f64);
            [
                name.to_owned(),
                range.to_owned(),
                count(measured),
                count(limits),
                share,
                fixed(expected, 1),
            ]
        };
        let classes = Class::ALL.map(|class| {
            let [measured, upper, lower] = [Limit::None, Limit::Upper, Limit::Lower]
                .map(|kind| self.classes.of((kind, Some(class))));
            let index = class as usize;
            row(
                CLASS_NAMES[index],
                CLASS_RANGES[index],
                [measured, upper + lower],
                self.expected[index],
            )
        });
        let open = [
            (Limit::Upper, "Undecided: upper limit"),
            (Limit::Lower, "Undecided: lower limit"),
        ];
        let open = open.map(|(kind, name)| (name, self.classes.of((kind, None))));
        let open = open
            .into_iter()
            .filter(|kind| kind.1 > 0)
            .map(|(name, rows)| row(name, "", [0, rows], f64::NAN));
        let caption = "Sources in each class. A limit counts towards a class only if it rules out the others. \
            The sum of a class's probabilities counts every source, and depends on the prior.";
        let headings = [
            "Class",
            "log *N*_{H}",
            "Measured",
            "Limits",
            "Share",
            "Sum of probabilities",
        ];
        Table::new(caption, headings).rows(classes).rows(open)
    }

    pub(crate) fn draw(&self, chapter: &mut Chapter) {
        if self.numbers.rows() < FEWEST_TO_DRAW {
            return;
        }
        let [measured, upper, lower, z, width, thick] =
            std::array::from_fn(|i| self.numbers.column(i));
        let kinds = Kinds([measured, upper, lower]);
        let histogram = Panel::new(LOG_NH, "Sources")
            .with_all(plot::class_edges())
            .with_all(kinds.histograms());
        let against_z = z
            .has_any()
            .then(|| Panel::new(Axis::log("Redshift *z*"), LOG_NH).with_all(kinds.against(&z)));
        let caption = format!(
            "The {} sources that have a column. A limit is drawn at the end of its 90 % interval. Dotted lines part the four classes.",
            count(self.numbers.rows())
        ) + &self.numbers.sample_note();
        chapter
            .body
            .heading("Column densities")
            .table(self.class_table())
            .figure(
                Figure::new("columns", caption)
                    .panel(histogram)
                    .panels(against_z),
            );

        let widths = width
            .has_any()
            .then(|| width.panel("Width of the 90 % interval (dex)"));
        let chances = thick.has_any().then(|| {
            let sources = Axis::log("Sources").range(0.5, f64::NAN);
            Panel::new("Probability of being Compton-thick", sources)
                .with(thick.histogram(Bins::new(0.0, 1.0, 20)))
        });
        if widths.is_some() || chances.is_some() {
            chapter.body.figure(
                Figure::new(
                    "column_uncertainties",
                    "How well the columns are known. Limits have no width, and are left out of it.",
                )
                .panels(widths)
                .panels(chances),
            );
        }
    }
}

impl NhJob<'_> {
    fn show(&self, listed: &Listed<Obscuration>) -> Shown {
        let Obscuration {
            estimate,
            comparison,
        } = &listed.result;
        let agns = self.columns.read(&listed.batch);
        let source = agns.catalog.source(0);
        let column = quoted(estimate);
        let own = [estimate.log_nh, estimate.log_nh_lo, estimate.log_nh_hi];
        let others = comparison
            .iter()
            .flat_map(|comparison| Method::ALL.into_iter().zip(comparison.log_nh));
        let others: Vec<_> = (others
            .filter(|(method, log_nh)| *method != self.method && log_nh.is_finite()))
        .map(|(method, log_nh)| (method.name(), [log_nh, f64::NAN, f64::NAN]))
        .collect();
        let figure = match &self.estimator {
            Estimator::Posterior(predictor) => predictor.posterior(source).ok().map(|posterior| {
                listed
                    .figure(plot::POSTERIOR_CAPTION)
                    .stacked()
                    .panels(plot::posterior_panels(&posterior, listed.title()))
            }),
            _ => estimate.log_nh.is_finite().then(|| {
                let panel =
                    plot::methods_panel(&[&[(self.method.name(), own)], &others[..]].concat());
                listed
                    .figure(plot::METHODS_CAPTION)
                    .panel(panel.title(listed.title()))
            }),
        };

        let mut facts = vec![(
            "Status".to_owned(),
            format!(
                "{}: {}",
                estimate.status().name(),
                estimate.status().explanation()
            ),
        )];
        facts.push(("Redshift".into(), fixed(source.redshift, 4)));
        facts.extend(column_facts(estimate));
        facts.extend(
            others
                .iter()
                .map(|(name, [log_nh, ..])| (format!("By {name}"), fixed(*log_nh, 2))),
        );
        let cells = [column.text(), fixed(estimate.class_probabilities[THICK], 2)];
        let is_candidate = column.limit == Limit::Lower
            && column.class().is_none()
            && !candidacy(estimate).is_nan();
        let kind = if is_candidate {
            Some("lower limit, likely Compton-thick")
        } else {
            column.kind()
        };
        Shown::new(cells, figure, facts).of_kind(kind)
    }
}

/// The column and the classes in words.
pub(crate) fn column_facts(estimate: &Estimate) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if estimate.log_nh.is_finite() {
        let value = match estimate.limit {
            Limit::None => with_interval(estimate.log_nh, [estimate.log_nh_lo, estimate.log_nh_hi]),
            _ => format!(
                "{}; the median, {}, depends on the prior",
                quoted(estimate).text(),
                fixed(estimate.log_nh, 2)
            ),
        };
        facts.push((format!("{LOG_NH}, 90 %"), value));
    }
    if estimate.class_probabilities[THICK].is_finite() {
        let chances = CLASS_NAMES
            .iter()
            .zip(estimate.class_probabilities)
            .map(|(name, chance)| format!("{name} {chance:.2}"));
        facts.push((
            "Probabilities".into(),
            chances.collect::<Vec<_>>().join(", "),
        ));
        facts.push((
            "Bayes factor for Compton-thick".into(),
            report::significant(estimate.compton_thick_bayes_factor),
        ));
    }
    facts
}
