//! The report of `nh`.

use arrow_array::RecordBatch;
use obscuration::{Class, Estimate, Estimator, Limit, Method};
use pipeline::{
    Chapter, Collect, Distribution, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown,
    pairs, percent, with_interval,
};
use report::{Axis, Bins, Figure, Layer, Panel, Table, count, fixed};

use super::{
    columns::Obscuration,
    job::NhJob,
    plot::{self, CLASS_NAMES},
    sentences::method_sentences,
};
use crate::common::sentences::{self, LOG_NH};

const CLASS_RANGES: [&str; 4] = ["< 22", "22 – 23", "23 – 24", "≥ 24"];
const THICK: usize = Class::ComptonThick as usize;

const RANKINGS: &[Ranking<Obscuration>] = &[
    Ranking::new("Compton-thick candidate", 50, |row| {
        candidacy(&row.estimate)
    }),
    Ranking::new("highest column", 10, |row| row.estimate.log_nh),
    Ranking::new("lowest column", 5, |row| -row.estimate.log_nh),
    Ranking::new("widest interval", 10, |row| {
        row.estimate.log_nh_hi - row.estimate.log_nh_lo
    }),
];

/// The chance of being Compton-thick if it is the likelier answer, or else, for a method without
/// probabilities, a column that is.
fn candidacy(estimate: &Estimate) -> f64 {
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
    /// For rows with a value: z, log N_H, log N_H again if it is a limit, the interval's width,
    /// and the chance of being Compton-thick.
    numbers: Numbers<5>,
    /// With `--compare`, every method's log N_H for the same rows.
    compared: Numbers<4>,
    /// For each class, the rows in it and the sum of its probabilities.
    classes: [(usize, f64); 4],
}

impl Collect<Obscuration> for Collector<'_> {
    fn visit(&mut self, batch: &RecordBatch, rows: &[Obscuration]) {
        self.shortlist.visit(batch, rows);
        let redshifts = self
            .job
            .columns
            .redshift
            .as_ref()
            .map(|column| column.read(batch).value)
            .unwrap_or_default();
        for (
            index,
            Obscuration {
                estimate,
                comparison,
            },
        ) in rows.iter().enumerate()
        {
            let Some(class) = estimate.class() else {
                continue;
            };
            self.classes[class as usize].0 += 1;
            self.classes
                .iter_mut()
                .zip(estimate.class_probabilities)
                .for_each(|(class, chance)| class.1 += chance);
            let limit = if estimate.limit == Limit::None {
                f64::NAN
            } else {
                estimate.log_nh
            };
            let (z, width) = (
                redshifts.get(index).copied().unwrap_or(f64::NAN),
                estimate.log_nh_hi - estimate.log_nh_lo,
            );
            self.numbers.push([
                z,
                estimate.log_nh,
                limit,
                width,
                estimate.class_probabilities[THICK],
            ]);
            if let Some(comparison) = comparison {
                self.compared.push(comparison.log_nh);
            }
        }
    }

    fn finish(self) -> Chapter {
        let NhJob {
            columns,
            model,
            settings,
            ..
        } = self.job;
        let method = self.job.method;
        let mut sentences = method_sentences(method, columns, self.job.prior, settings.cosmology);
        if matches!(method, Method::Posterior | Method::Silver) {
            sentences.push(sentences::training_data(&model.header));
        }
        if self.compared.rows() > 0 {
            sentences.push("For comparison we also applied the other methods among those of Silver et al. (2023), Asmus et al. (2015) \
                and Pfeifle et al. (2022), and the spectral curvature of Koss et al. (2016).".into());
        }
        let mut chapter = Chapter::new(sentences);
        if self.numbers.rows() >= FEWEST_TO_DRAW {
            self.add_distributions(&mut chapter);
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
            numbers: Numbers::default(),
            compared: Numbers::default(),
            classes: Default::default(),
        }
    }

    fn add_distributions(&self, chapter: &mut Chapter) {
        let [z, log_nh, limits, width, thick] = std::array::from_fn(|i| self.numbers.column(i));
        let rows = self
            .classes
            .iter()
            .enumerate()
            .map(|(class, &(rows, expected))| {
                let share = percent(rows as f64, self.numbers.rows() as f64);
                [
                    CLASS_NAMES[class].to_owned(),
                    CLASS_RANGES[class].to_owned(),
                    count(rows),
                    share,
                    fixed(expected, 1),
                ]
            });
        let caption = "Sources in each class. The sum of a class's probabilities also counts the sources that are in doubt.";
        let headings = [
            "Class",
            "log *N*_{H}",
            "Sources",
            "Share",
            "Sum of probabilities",
        ];
        chapter
            .body
            .heading("Column densities")
            .table(Table::new(caption, headings).rows(rows));

        let bins = Distribution::bins(&[&log_nh]);
        let histogram = Panel::new(LOG_NH, "Sources").with_all(plot::class_edges());
        let all = log_nh.histogram(bins);
        let histogram = match limits.has_any() {
            true => histogram.with(all.label("All")).with(
                limits
                    .histogram(bins)
                    .open()
                    .colour(report::Colour::Red)
                    .label("Bounded on one side"),
            ),
            false => histogram.with(all),
        };
        let against_z = z.has_any().then(|| {
            Panel::new(Axis::log("Redshift *z*"), LOG_NH)
                .with(Layer::sample(pairs(z.sample(), log_nh.sample())))
        });
        let caption = format!(
            "The {} sources that have a column. Dotted lines part the four classes.",
            count(self.numbers.rows())
        ) + &self.numbers.sample_note();
        chapter.body.figure(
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
        if widths.is_some() {
            chapter.body.figure(
                Figure::new("uncertainties", "How well the columns are known.")
                    .panels(widths)
                    .panels(chances),
            );
        }

        let label = |method: Method| format!("{LOG_NH}, {}", method.name());
        let others = Method::ALL
            .into_iter()
            .filter(|&method| method != self.job.method)
            .filter_map(|method| {
                let other =
                    Some(self.compared.column(method as usize)).filter(Distribution::has_any)?;
                Some(
                    Panel::new(label(self.job.method), label(method))
                        .with(Layer::sample(pairs(log_nh.sample(), other.sample())))
                        .with(Layer::diagonal(0.0)),
                )
            });
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            let caption = "The other methods against the chosen one. The dashed line is equality.";
            chapter.body.figure(
                Figure::new("methods", caption.to_owned() + &self.numbers.sample_note())
                    .columns(3)
                    .panel_size(260.0, 240.0)
                    .panels(others),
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
        if estimate.log_nh.is_finite() {
            let limit = match estimate.limit {
                Limit::Upper => "; it may be any amount lower",
                Limit::None => "",
                Limit::Lower => "; it may be any amount higher",
            };
            facts.push((
                format!("{LOG_NH}, 90 %"),
                with_interval(own[0], [own[1], own[2]]) + limit,
            ));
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
        facts.extend(
            others
                .iter()
                .map(|(name, [log_nh, ..])| (format!("By {name}"), fixed(*log_nh, 2))),
        );
        let cells = [
            fixed(estimate.log_nh, 2),
            fixed(estimate.class_probabilities[THICK], 2),
        ];
        Shown::new(cells, figure, facts)
    }
}
