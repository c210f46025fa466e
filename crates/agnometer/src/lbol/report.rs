//! The report of `lbol`.

use arrow_array::RecordBatch;
use bolometric::{AgnType, Estimate, Interval, Mass, Parts, Status};
use pipeline::{
    Chapter, Collect, Distribution, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown,
    pairs, percent, with_interval,
};
use report::{Axis, Figure, Layer, Panel, Table, count, fixed};

use super::{
    columns::Luminosity,
    job::LbolJob,
    plot::{self, LOG_LBOL},
    sentences::Account,
};
use crate::common::values_or_nan;

const RANKINGS: &[Ranking<Luminosity>] = &[
    Ranking::new("most luminous", 15, |row| row.estimate.log_lbol),
    Ranking::new("least luminous", 10, |row| -row.estimate.log_lbol),
    Ranking::new("widest interval", 10, |row| row.estimate.error()),
    Ranking::new("narrowest interval", 5, |row| -row.estimate.error()),
    Ranking::new("highest Eddington ratio", 10, |row| {
        row.estimate.log_edd_ratio
    }),
];

/// Gathers what the report needs from each batch of results.
pub(super) struct Collector<'a> {
    job: &'a LbolJob<'a>,
    shortlist: Shortlist<Luminosity>,
    account: Account,
    tally: Tally,
    /// For each method compared, its log L_bol less the chosen method's.
    offsets: Vec<Numbers<1>>,
}

/// For each row with a value: z, log L_bol, its error, the observed share, the log Eddington
/// ratio, and log L_bol again if the row is flagged.
#[derive(Default)]
pub(crate) struct Tally(Numbers<6>);

impl Collect<Luminosity> for Collector<'_> {
    fn visit(&mut self, batch: &RecordBatch, rows: &[Luminosity]) {
        self.shortlist.visit(batch, rows);
        self.account.visit(self.job, batch, rows);
        let redshifts = values_or_nan(self.job.columns.redshift.as_ref(), batch);
        for (
            Luminosity {
                estimate: row,
                compared: others,
                ..
            },
            z,
        ) in rows
            .iter()
            .zip(redshifts)
            .filter(|(row, _)| row.estimate.status().has_value())
        {
            self.tally.add(row, z, row.status() != Status::Ok);
            self.offsets
                .iter_mut()
                .zip(others)
                .for_each(|(offsets, other)| offsets.push([other - row.log_lbol]));
        }
    }

    fn finish(self) -> Chapter {
        let mut chapter = Chapter::new(self.account.sentences(&self.job.setup()));
        self.tally.draw(&mut chapter);
        if self.tally.0.rows() >= FEWEST_TO_DRAW {
            self.add_methods(&mut chapter);
        }
        let columns = ["*z*", "log *L*_{bol}"];
        self.shortlist
            .add_to(&mut chapter, &columns, |listed| self.job.show(listed));
        chapter
    }
}

impl<'a> Collector<'a> {
    pub(super) fn new(wanted: &[String], job: &'a LbolJob<'a>) -> Self {
        Self {
            shortlist: Shortlist::new(
                job.layout.label_columns(),
                wanted,
                |row| row.estimate.status().name(),
                RANKINGS,
            ),
            account: Account::default(),
            tally: Tally::default(),
            offsets: job.compared.iter().map(|_| Numbers::default()).collect(),
            job,
        }
    }

    fn add_methods(&self, chapter: &mut Chapter) {
        let others = self
            .job
            .compared
            .iter()
            .zip(&self.offsets)
            .filter(|(method, _)| **method != self.job.method);
        let (names, offsets): (Vec<_>, Vec<_>) = others
            .map(|(method, offsets)| (method.name(), offsets.column(0).percentiles()))
            .unzip();
        if !names.is_empty() {
            let offset = format!("log *L*_{{bol}} minus that of {} (dex)", self.job.method);
            let panel = Panel::new(Axis::categories("Method", names), offset)
                .with(Layer::horizontal(0.0))
                .with(Layer::boxes(offsets));
            let caption = "The other methods against the chosen one: medians, quartiles, and whiskers to 5 and 95 %.";
            chapter
                .body
                .figure(Figure::new("methods", caption).panel(panel));
        }
    }
}

impl Tally {
    /// Adds a row, if it has a luminosity.
    pub(crate) fn add(&mut self, row: &Estimate, z: f64, is_flagged: bool) {
        if row.flags.has_value() {
            let flagged = if is_flagged { row.log_lbol } else { f64::NAN };
            self.0.push([
                z,
                row.log_lbol,
                row.error(),
                row.observed_fraction,
                row.log_edd_ratio,
                flagged,
            ]);
        }
    }

    pub(crate) fn draw(&self, chapter: &mut Chapter) {
        if self.0.rows() < FEWEST_TO_DRAW {
            return;
        }
        let [z, log_lbol, error, observed, eddington, flagged] =
            std::array::from_fn(|i| self.0.column(i));
        let bins = Distribution::bins(&[&log_lbol]);
        let all = log_lbol.histogram(bins);
        let histograms = match flagged.has_any() {
            true => vec![
                all.label("All"),
                flagged
                    .histogram(bins)
                    .open()
                    .colour(report::Colour::Red)
                    .label("Flagged"),
            ],
            false => vec![all],
        };
        let caption = format!(
            "The {} sources that have a luminosity.",
            count(self.0.rows())
        ) + &self.0.sample_note();
        let luminosities = Figure::new("luminosities", caption)
            .panel(Panel::new(LOG_LBOL, "Sources").with_all(histograms))
            .panel(
                Panel::new("Redshift *z*", LOG_LBOL)
                    .with(Layer::sample(pairs(z.sample(), log_lbol.sample()))),
            );
        chapter.body.heading("Luminosities").figure(luminosities);

        let quantities = [
            ("Half-width of the 68 % interval (dex)", &error),
            ("Observed share of *L*_{bol}", &observed),
            ("log *L*_{bol} / *L*_{Edd}", &eddington),
        ];
        let present = || quantities.iter().filter(|(_, values)| values.has_any());
        let caption = "How well the luminosities are known, and Eddington ratios where masses are known. \
            The observed share is the part of the integral that lies among the bands used.";
        let panels = present().map(|(label, values)| values.panel(*label));
        chapter.body.figure(
            Figure::new("uncertainties", caption)
                .columns(3)
                .panel_size(280.0, 210.0)
                .panels(panels),
        );
        let rows = [("Redshift", &z), (LOG_LBOL, &log_lbol)]
            .into_iter()
            .chain(present().copied())
            .map(|(label, values)| {
                let quantiles = values.quantiles([0.0, 0.16, 0.5, 0.84, 1.0]);
                [label.to_owned()]
                    .into_iter()
                    .chain(quantiles.map(|value| fixed(value, 3)))
            });
        chapter
            .body
            .table(Table::new("", ["", "Least", "16 %", "Median", "84 %", "Greatest"]).rows(rows));
    }
}

impl LbolJob<'_> {
    fn show(&self, listed: &Listed<Luminosity>) -> Shown {
        let Luminosity {
            estimate,
            compared: others,
            ..
        } = &listed.result;
        let quasars = self.columns.read(&listed.batch);
        let source = quasars.source(0).ok();
        let panel =
            source.and_then(|source| plot::panel(&self.estimator.sed(&source, self.method)));
        let (redshift, ebv) =
            source.map_or((f64::NAN, f64::NAN), |source| (source.redshift, source.ebv));

        let ebv = if self.columns.reddening.is_some() {
            ebv
        } else {
            f64::NAN
        };
        let mut facts = vec![(
            "Status".to_owned(),
            format!("{}: {}", estimate.status(), estimate.status().explanation()),
        )];
        facts.extend(luminosity_facts(estimate, listed.result.parts.as_deref()));
        let numbers = [("Galactic *E*(*B* − *V*)".to_owned(), ebv)];
        let others = self
            .compared
            .iter()
            .map(|method| format!("By {method}"))
            .zip(others.iter().copied());
        facts.extend(
            numbers
                .into_iter()
                .chain(others)
                .filter(|fact| fact.1.is_finite())
                .map(|(name, value)| (name, fixed(value, 3))),
        );
        let cells = [fixed(redshift, 3), quoted(estimate)];
        let kind = listed
            .result
            .parts
            .as_ref()
            .and_then(|parts| parts.agn_type());
        let figure = panel.map(|panel| {
            listed
                .figure(plot::caption(self.method))
                .panel(panel.title(listed.title()))
        });
        Shown::new(cells, figure, facts).of_kind(kind.map(AgnType::name))
    }
}

/// The luminosity, or its limit, as a cell of the list.
pub(crate) fn quoted(estimate: &Estimate) -> String {
    match estimate.log_lbol.is_nan() && estimate.log_lbol_hi.is_finite() {
        true => format!("< {}", fixed(estimate.log_lbol_hi, 2)),
        false => fixed(estimate.log_lbol, 2),
    }
}

/// The luminosity, the parts and the mass in words.
pub(crate) fn luminosity_facts(
    estimate: &Estimate,
    parts: Option<&Parts>,
) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if estimate.flags.has_value() {
        let interval = with_interval(
            estimate.log_lbol,
            [estimate.log_lbol_lo, estimate.log_lbol_hi],
        );
        facts.push((format!("{LOG_LBOL}, 68 %"), interval));
    }
    if estimate.observed_fraction.is_finite() {
        let observed = percent(estimate.observed_fraction, 1.0);
        facts.push((
            "Observed".into(),
            format!(
                "{observed} of the luminosity, in {} bands",
                estimate.bands_used
            ),
        ));
    }
    facts.extend(parts.iter().flat_map(|parts| part_facts(estimate, parts)));
    if let Some(Mass {
        log_mbh,
        error,
        route,
    }) = estimate.mass
    {
        facts.push((
            "log *M*_{BH} (*M*_{⊙})".into(),
            format!("{log_mbh:.2} ± {error:.2} ({})", route.name()),
        ));
    }
    if estimate.log_edd_ratio.is_finite() {
        facts.push((
            "log *L*_{bol} / *L*_{Edd}".into(),
            fixed(estimate.log_edd_ratio, 3),
        ));
    }
    facts
}

/// What `decompose` found beside the luminosity.
fn part_facts(estimate: &Estimate, parts: &Parts) -> Vec<(String, String)> {
    let text = |Interval { value, lo, hi }| match value.is_nan() {
        true => format!("< {}", fixed(hi, 2)),
        false => with_interval(value, [lo, hi]),
    };
    let limit = Interval {
        value: f64::NAN,
        lo: f64::NAN,
        hi: if estimate.flags.has_value() {
            f64::NAN
        } else {
            estimate.log_lbol_hi
        },
    };
    let intervals = [
        (LOG_LBOL, limit),
        ("Nucleus's *E*(*B* − *V*)", parts.ebv),
        ("Nucleus's share at 5100 Å", parts.fraction),
        ("log *M*_{stars} (*M*_{⊙})", parts.log_mstar),
    ];
    let known = intervals.into_iter().filter(|(_, it)| it.hi.is_finite());
    let mut facts: Vec<_> = known
        .map(|(name, it)| (name.to_owned(), text(it)))
        .collect();
    facts.extend(
        parts
            .agn_type()
            .map(|kind| ("Type".into(), kind.name().into())),
    );
    if parts.p_agn.is_finite() {
        facts.push(("Probability of a nucleus".into(), fixed(parts.p_agn, 2)));
    }
    facts
}
