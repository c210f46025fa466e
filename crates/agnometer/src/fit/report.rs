//! The report of `fit`.

use arrow_array::RecordBatch;
use pipeline::{
    Chapter, Distribution, FEWEST_TO_DRAW, Listed, Numbers, Ranking, Shortlist, Shown, pairs,
    with_interval,
};
use quantities::Cosmology;
use report::{Bins, Figure, Layer, Marker, Panel, Text, count, fixed, significant};
use xray_fit::{Fit, FitParams, SpectralModel};
use xray_model::Absorber;

use super::{
    outcome::{Outcome, in_words},
    plot,
};
use crate::common::sentences::{self, LOG_NH};

const RANKINGS: &[Ranking<Outcome>] = &[
    Ranking::new("highest column", 25, |row| row.log_nh().0[0]),
    Ranking::new("worst fit", 10, |row| of_fit(row, |fit| -fit.goodness)),
    Ranking::new("most counts", 10, |row| of_fit(row, |fit| fit.net_counts)),
];

fn of_fit(row: &Outcome, get: fn(&Fit) -> f64) -> f64 {
    row.fit.as_ref().map_or(f64::NAN, get)
}

/// Gathers what the report needs from each batch of fits.
pub(crate) struct Collector {
    shortlist: Shortlist<Outcome>,
    /// For rows with a fit: log N_H if it is measured, log N_H if it is a limit, the photon index,
    /// and the chance of a worse fit.
    numbers: Numbers<4>,
    /// The statistics and models that were used.
    statistics: String,
    models: Vec<SpectralModel>,
    hot_gas: bool,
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
            statistics: String::new(),
            models: Vec::new(),
            hot_gas: false,
        }
    }

    pub(crate) fn visit(&mut self, batch: &RecordBatch, rows: &[Outcome]) {
        self.shortlist.visit(batch, rows);
        for (row, fit) in rows.iter().filter_map(|row| Some((row, row.fit.as_ref()?))) {
            let ([log_nh, ..], censored) = row.log_nh();
            let (measured, limit) = if censored == 0 {
                (log_nh, f64::NAN)
            } else {
                (f64::NAN, log_nh)
            };
            let index = fit
                .parameter("photon_index")
                .map_or(f64::NAN, |index| index.value);
            self.numbers.push([measured, limit, index, fit.goodness]);
            if !self.statistics.contains(&row.statistics) {
                self.statistics += &row.statistics;
            }
            self.hot_gas |= fit
                .parameter("hot_gas_norm")
                .is_some_and(|gas| gas.value > 0.0);
            if !self.models.contains(&fit.model) {
                self.models.push(fit.model);
            }
        }
    }

    pub(crate) fn finish(
        self,
        params: &FitParams,
        galactic: &survey::Foreground,
        cosmology: Cosmology,
    ) -> Chapter {
        let mut chapter = Chapter::new(self.methods(params));
        let galactic = match galactic.is_known() {
 true => sentences::galactic_column(galactic),
 false => "The Galactic column was read, at the position in each spectrum's header, from the map of HI4PI Collaboration (2016) \
     unless another was supplied.".into(),
};
        chapter
            .methods
            .extend([galactic, sentences::cosmology(cosmology)]);
        let [measured, limits, index, goodness] = std::array::from_fn(|i| self.numbers.column(i));
        if self.numbers.rows() >= FEWEST_TO_DRAW {
            let bins = Distribution::bins(&[&measured, &limits]);
            let kinds = || {
                [("Measured", &measured), ("Limits", &limits)]
                    .into_iter()
                    .filter(|kind| kind.1.has_any())
            };
            let histograms = kinds().map(|(name, values)| values.histogram(bins).label(name));
            let points = kinds().map(|(name, values)| {
                let points = Layer::sample(pairs(values.sample(), index.sample())).label(name);
                if name == "Limits" {
                    points.marker(Marker::Triangle).open()
                } else {
                    points
                }
            });
            let chances = goodness.histogram(Bins::new(0.0, 1.0, 10));
            let caption = format!(
                "The {} fits. Where the model is right, the chance of a worse fit is spread evenly from 0 to 1.",
                count(self.numbers.rows())
            ) + &self.numbers.sample_note();
            let figure = Figure::new("fits", caption)
                .panel(Panel::new(LOG_NH, "Sources").with_all(histograms))
                .panel(Panel::new(LOG_NH, "Photon index Γ").with_all(points))
                .panel(Panel::new("Chance of a worse fit", "Sources").with(chances));
            chapter
                .body
                .heading("Fits")
                .figure(figure.columns(3).panel_size(280.0, 220.0));
        }
        self.shortlist.add_to(&mut chapter, &["log *N*_{H}"], show);
        chapter
    }

    fn methods(&self, params: &FitParams) -> Vec<Text> {
        let models: Vec<_> = (SpectralModel::ALL
            .iter()
            .filter(|model| self.models.contains(model)))
        .map(|model| match model {
            SpectralModel::Auto | SpectralModel::Simple => "an absorbed power law",
            SpectralModel::Complex => "an absorbed power law with an iron line and scattered light",
            SpectralModel::Torus if params.tables.is_empty() => {
                "an absorbed power law with a torus's reprocessed light and scattered light"
            }
            SpectralModel::Torus => {
                "an absorbed power law with tabulated reprocessed light and scattered light"
            }
            SpectralModel::Table => "a tabulated model",
        })
        .collect();
        if models.is_empty() {
            return vec!["No spectrum could be fitted.".into()];
        }
        let statistics = [
            ("cstat", "the statistic of Cash (1979)"),
            (
                "wstat",
                "the statistic of Cash (1979) with a Poisson background (W)",
            ),
            ("chi2", "χ^{2}"),
        ];
        let statistics: Vec<_> = statistics
            .iter()
            .filter(|(name, _)| self.statistics.contains(name))
            .map(|known| known.1)
            .collect();
        let absorber = match params.absorber {
            Absorber::Phabs => {
                "the cross-sections of Verner et al. (1996) and the abundances of Anders & Grevesse (1989)"
            }
            Absorber::PhabsBcmc => {
                "the cross-sections of Bałucińska-Church & McCammon (1992) and the abundances of Anders & Grevesse (1989)"
            }
            Absorber::Tbabs => "the cross-sections and abundances of Wilms et al. (2000)",
            Absorber::Wabs | Absorber::Mm83 => "the cross-sections of Morrison & McCammon (1983)",
        };
        let losses = if params.compton_losses {
            ", and Compton losses were included"
        } else {
            ""
        };
        let mut sentences = vec![
            format!("Spectra were fitted with {}, by minimising {}.", models.join(" or, where the data demand it, "), statistics.join(" or ")).into(),
            format!("Absorption uses {absorber}{losses}.").into(),
            "Intervals are at 90 % confidence for one parameter: the statistic rises by 2.706 with the others refitted. \
             Those of fluxes and luminosities span the fits within that rise.".into(),
        ];
        if params.tables.is_empty() && self.models.contains(&SpectralModel::Torus) {
            sentences.insert(2, torus(params));
        }
        if self.hot_gas {
            sentences.insert(1, "Some fits include hot gas outside the absorber, as a smooth hump of soft emission.".into());
        }
        let fixed: Vec<_> = params
            .fixed
            .iter()
            .map(|(name, value)| format!("{name} = {value:?}"))
            .collect();
        sentences.extend(
            (!fixed.is_empty())
                .then(|| Text::literal(format!("We held {} fixed.", fixed.join(", ")))),
        );
        sentences
    }
}

/// What the built-in torus is, and what the fit assumed of it.
fn torus(params: &FitParams) -> Text {
    let held = |name: &str| params.fixed.iter().any(|(fixed, _)| fixed == name);
    let auto = params.model == SpectralModel::Auto;
    let tied = !held("torus_nh") && !params.free.iter().any(|free| free == "torus_nh");
    let assumed = [
        (
            tied && !auto,
            " Its column was tied to that along the line of sight.",
        ),
        (
            tied && auto,
            " Its column was tied to that along the line of sight, or held at 3 × 10^{24} cm^{-2} for a nucleus in plain view.",
        ),
        (!held("covering_factor"), " Its covering factor was fitted."),
        (!held("cos_inclination"), " Its inclination was fitted."),
    ];
    let assumed: String = assumed.iter().filter(|it| it.0).map(|it| it.1).collect();
    format!(
        "The torus is a uniform sphere of cold gas with two polar cones cut out, the geometry of Baloković et al. (2018). \
         Its light comes from agnometer's own Monte Carlo of photoabsorption, Klein-Nishina scattering and iron K fluorescence, \
         with the cross-sections of Verner et al. (1996) and the abundances of Anders & Grevesse (1989), \
         and the direct light suffers Compton losses.{assumed}"
    ).into()
}

fn show(listed: &Listed<Outcome>) -> Shown {
    let row = &listed.result;
    let ([log_nh, lo, hi], censored) = row.log_nh();
    let sign = ["< ", "", "> "][(censored + 1) as usize];
    let value = format!("{sign}{}", fixed(log_nh, 2));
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
    let mut shown = Shown::new([value], figure, facts);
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
