//! The report of `fit`.

use arrow_array::RecordBatch;
use obscuration::Limit;
use pipeline::{
    Chapter, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown, with_interval,
};
use quantities::Cosmology;
use report::{Bins, Figure, Panel, Text, count, fixed, significant};
use survey::{Foreground, ForegroundOrigin};
use xray_fit::{Fit, FitParams};

use super::{
    outcome::{Outcome, in_words},
    plot,
    sentences::Account,
};
use crate::common::{limits::Kinds, sentences::LOG_NH};

const RANKINGS: &[Ranking<Outcome>] = &[
    Ranking::new("highest column", 25, |row| {
        row.quoted().unless(Limit::Upper)
    }),
    Ranking::new("worst fit", 10, |row| of_fit(row, |fit| -fit.goodness)),
    Ranking::new("most counts", 10, |row| of_fit(row, |fit| fit.net_counts)),
];

fn of_fit(row: &Outcome, get: fn(&Fit) -> f64) -> f64 {
    row.fit.as_ref().map_or(f64::NAN, get)
}

/// Gathers what the report needs from each batch of fits.
pub(crate) struct Collector {
    shortlist: Shortlist<Outcome>,
    /// For rows with a fit: log N_H of each kind, the photon index, and the chance of a worse fit.
    numbers: Numbers<5>,
    account: Account,
}

impl Collector {
    /// `labels` are the columns that name a row.
    pub(crate) fn new(wanted: &[String], labels: Vec<String>) -> Self {
        let shortlist = Shortlist::new(
            labels,
            wanted,
            |row: &Outcome| row.flags.status().name(),
            RANKINGS,
        );
        Self {
            shortlist,
            numbers: Numbers::default(),
            account: Account::default(),
        }
    }

    pub(crate) fn visit(&mut self, batch: &RecordBatch, rows: &[Outcome], galactic: &Foreground) {
        self.shortlist.visit(batch, rows);
        for (row, origin) in rows.iter().zip(galactic.origins(batch)) {
            // A column that the table could not give was read at the position in the spectrum's header.
            let at_header = ForegroundOrigin::Map {
                built_in: galactic.has_built_in_map(),
                from_name: false,
            };
            let is_found = origin == ForegroundOrigin::Unknown && !row.nh_gal.is_nan();
            self.account
                .add(row, if is_found { at_header } else { origin });
            if let Some(fit) = &row.fit {
                let [measured, upper, lower] = row.quoted().by_kind();
                let index = fit
                    .parameter("photon_index")
                    .map_or(f64::NAN, |index| index.value);
                self.numbers
                    .push([measured, upper, lower, index, fit.goodness]);
            }
        }
    }

    pub(crate) fn finish(self, params: &FitParams, cosmology: Cosmology) -> Chapter {
        let mut chapter = Chapter::new(self.account.sentences(params, cosmology));
        let [measured, upper, lower, index, goodness] =
            std::array::from_fn(|i| self.numbers.column(i));
        if self.numbers.rows() >= FEWEST_TO_DRAW {
            let kinds = Kinds([measured, upper, lower]);
            let chances = goodness.histogram(Bins::new(0.0, 1.0, 10));
            let caption = format!(
                "The {} fits. Where the model is right, the chance of a worse fit is spread evenly from 0 to 1.",
                count(self.numbers.rows())
            ) + &self.numbers.sample_note();
            let figure = Figure::new("fits", caption)
                .panel(Panel::new(LOG_NH, "Sources").with_all(kinds.histograms()))
                .panel(Panel::new("Photon index Γ", LOG_NH).with_all(kinds.against(&index)))
                .panel(Panel::new("Chance of a worse fit", "Sources").with(chances));
            chapter
                .body
                .heading("Fits")
                .figure(figure.columns(3).panel_size(280.0, 220.0));
        }
        self.shortlist.add_to(&mut chapter, &["log *N*_{H}"], show);
        chapter
    }
}

fn show(listed: &Listed<Outcome>) -> Shown {
    let row = &listed.result;
    let ([log_nh, lo, hi], censored) = row.log_nh();
    let value = row.quoted().text();
    let mut facts = Vec::new();
    if let Some(fit) = &row.fit {
        facts.push((
            format!("{LOG_NH}, 90 %"),
            if censored == 0 {
                with_interval(log_nh, [lo, hi])
            } else {
                value.clone()
            },
        ));
        facts.push(("Model".into(), fit.model.name().into()));
        facts.push((
            row.statistics.clone(),
            format!(
                "{:.1} for {} degrees of freedom",
                fit.statistic, fit.degrees_of_freedom
            ),
        ));
        facts.push(("Chance of a worse fit".into(), significant(fit.goodness)));
        facts.push(("Net counts".into(), fixed(fit.net_counts, 0)));
    }
    let figure = row.fit.as_ref().map(|fit| {
        listed
            .figure(plot::CAPTION)
            .stacked()
            .panels(plot::panels(&fit.curves, listed.title()))
    });
    let mut shown = Shown::new([value], figure, facts).of_kind(row.quoted().kind());
    let status = if row.message.is_empty() {
        in_words(row.flags.status())
    } else {
        row.message.clone()
    };
    shown
        .facts
        .insert(0, ("Status".into(), Text::literal(status)));
    let parameters = row
        .fit
        .iter()
        .flat_map(|fit| &fit.parameters)
        .filter(|parameter| parameter.name != "nh" && !parameter.interval[0].is_nan());
    shown.facts.extend(parameters.map(|parameter| {
        let [value, lo, hi] = [
            parameter.value,
            parameter.interval[0],
            parameter.interval[1],
        ]
        .map(significant);
        (
            Text::literal(&parameter.name),
            format!("{value} ({lo} to {hi})").into(),
        )
    }));
    shown
}
