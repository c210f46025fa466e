//! The report of `agn`.

use arrow_array::RecordBatch;
use bolometric::{AgnType, Interval, Method};
use joint::{Answer, Memory, Source, Status};
use pipeline::{
    Chapter, Collect, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown, pairs,
    with_interval,
};
use report::{Colour, Figure, Layer, Marker, Panel, count, fixed};

use super::{
    columns::Whole,
    sentences::{Account, is_joined},
    sides::Open,
};
use crate::{
    common::values_or_nan,
    lbol::{self, plot::LOG_LBOL},
    nh::{self, plot::LOG_LX},
};

const LOG_KX: &str = "log *k*_{X}";
const ALPHA_OX: &str = "*α*_{OX}";

const RANKINGS: &[Ranking<Whole>] = &[
    Ranking::new("Compton-thick candidate", 20, |row| {
        nh::report::candidacy(&row.answer.xrays)
    }),
    Ranking::new("most luminous", 10, |row| row.answer.log_lbol().value),
    Ranking::new("least luminous", 5, |row| -row.answer.log_lbol().value),
    Ranking::new("weakest in X-rays", 5, |row| row.answer.log_kx.value),
    Ranking::new("highest Eddington ratio", 5, |row| {
        row.answer.photometry.estimate.log_edd_ratio
    }),
];

/// Gathers what the report needs from each batch of results.
pub(super) struct Collector<'a> {
    open: &'a Open,
    shortlist: Shortlist<Whole>,
    account: Account<'a>,
    luminosities: lbol::report::Tally,
    columns: nh::report::Tally,
    /// For rows with both sides: log L_X, log L_bol if they agree, log L_bol if they do not, and log k_X if they agree.
    both: Numbers<4>,
}

impl Collect<Whole> for Collector<'_> {
    fn visit(&mut self, batch: &RecordBatch, rows: &[Whole]) {
        self.shortlist.visit(batch, rows);
        let answers = rows.iter().map(|row| &row.answer);
        self.account.add(batch, answers.clone());
        let redshifts = values_or_nan(self.open.photometry.redshift.as_ref(), batch);
        for (answer, z) in answers.zip(redshifts) {
            self.luminosities.add(
                &answer.photometry.estimate,
                z,
                answer.flags.status() != Status::Ok,
            );
            self.columns.add(&answer.xrays, z);
            let (lx, lbol, kx) = (
                answer.log_lx().value,
                answer.log_lbol().value,
                answer.log_kx.value,
            );
            if is_joined(answer) {
                self.both.push([lx, lbol, f64::NAN, kx]);
            } else if kx.is_finite() {
                self.both.push([lx, f64::NAN, lbol, f64::NAN]);
            }
        }
    }

    fn finish(self) -> Chapter {
        let mut chapter = Chapter::new(self.account.sentences());
        if self.both.rows() >= FEWEST_TO_DRAW {
            chapter
                .body
                .heading("Both sides")
                .figure(self.sides_figure());
        }
        self.luminosities.draw(&mut chapter);
        self.columns.draw(&mut chapter);
        let headings = ["*z*", "log *L*_{bol}", "log *N*_{H}"];
        self.shortlist
            .add_to(&mut chapter, &headings, |listed| self.open.show(listed));
        chapter
    }
}

impl<'a> Collector<'a> {
    pub(super) fn new(wanted: &[String], open: &'a Open) -> Self {
        Self {
            shortlist: Shortlist::new(
                open.layout.label_columns(),
                wanted,
                |row| row.answer.flags.status().name(),
                RANKINGS,
            ),
            account: Account::new(open),
            luminosities: Default::default(),
            columns: Default::default(),
            both: Numbers::default(),
            open,
        }
    }

    fn sides_figure(&self) -> Figure {
        let [lx, agreeing, disagreeing, kx] = std::array::from_fn(|i| self.both.column(i));
        let apart = disagreeing.has_any().then(|| {
            let points = Layer::points(pairs(lx.sample(), disagreeing.sample()));
            points
                .marker(Marker::Cross)
                .colour(Colour::Red)
                .label("Sides disagree")
        });
        let caption = format!(
            "The {} sources with photometry and an X-ray flux. The prior ties the two luminosities together, \
            so this scatter is smaller than the true one.",
            count(self.both.rows())
        );
        Figure::new("sides", caption + &self.both.sample_note())
            .panel(
                Panel::new(LOG_LX, LOG_LBOL)
                    .with(Layer::sample(pairs(lx.sample(), agreeing.sample())))
                    .with_all(apart),
            )
            .panels(kx.has_any().then(|| kx.panel(LOG_KX)))
    }
}

impl Open {
    fn show(&self, listed: &Listed<Whole>) -> Shown {
        let Answer {
            photometry,
            xrays,
            log_kx,
            alpha_ox,
            flags,
        } = &listed.result.answer;
        let (quasars, agns) = (
            self.photometry.read(&listed.batch),
            self.xrays.read(&listed.batch),
        );
        let (source, memory) = (
            Source {
                photometry: quasars.source(0),
                xrays: agns.source(0),
            },
            &mut Memory::default(),
        );
        let sed = self
            .estimator
            .sed(&source, memory)
            .and_then(|sed| lbol::plot::panel(&sed));
        let posterior = memory.fit().map(|fit| {
            let [above, _] = nh::plot::posterior_panels(
                &self.estimator.predictor().posterior_of(fit),
                "".into(),
            );
            above
        });
        let captions = [
            sed.as_ref().map(|_| lbol::plot::caption(Method::Decompose)),
            posterior.as_ref().map(|_| "The posterior of the column; its end bins hold all lower and all higher columns."),
        ];
        let caption = captions.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let mut panels = sed.into_iter().chain(posterior);
        let figure = panels.next().map(|first| {
            listed
                .figure(&caption)
                .columns(1)
                .panel(first.title(listed.title()))
                .panels(panels)
        });

        let status = flags.status();
        let mut facts = vec![(
            "Status".to_owned(),
            format!("{status}: {}", status.explanation()),
        )];
        facts.extend(lbol::report::luminosity_facts(
            &photometry.estimate,
            Some(&photometry.parts),
        ));
        facts.extend(nh::report::column_facts(xrays));
        for (name, Interval { value, lo, hi }) in [
            (LOG_LX, listed.result.answer.log_lx()),
            (LOG_KX, *log_kx),
            (ALPHA_OX, *alpha_ox),
        ] {
            facts.extend(
                value
                    .is_finite()
                    .then(|| (name.to_owned(), with_interval(value, [lo, hi]))),
            );
        }
        let cells = [
            fixed(agns.catalog.source(0).redshift, 3),
            lbol::report::quoted(&photometry.estimate),
            nh::report::quoted(xrays).text(),
        ];
        Shown::new(cells, figure, facts).of_kind(photometry.parts.agn_type().map(AgnType::name))
    }
}
