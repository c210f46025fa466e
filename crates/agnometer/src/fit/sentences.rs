//! The methods paragraph of spectral fits, from an account of what was done to each source.

use indexmap::IndexMap;
use obscuration::Limit;
use quantities::Cosmology;
use report::Text;
use survey::ForegroundOrigin;
use xray_fit::{Fit, FitParams, Merging, Preparation, SpectralModel, Statistic, Status};

use super::outcome::Outcome;
use crate::common::sentences::{self, Counts, Say, Tally, among, exact, kev, listed};

/// What `fit` did to its sources.
#[derive(Default)]
pub(super) struct Account {
    tally: Tally<Status>,
    fits: usize,
    /// For each instrument, the energies of its spectra together, and whether any had others.
    energies: IndexMap<String, ([f64; 2], bool)>,
    spectra: Counts<(Preparation, Statistic)>,
    models: Counts<SpectralModel>,
    /// Each parameter, with the value at which it was held if it was not fitted.
    parameters: Counts<(String, Option<f64>)>,
    /// Fits with hot gas, with a torus as thick as the line of sight, and with a redshift.
    hot_gas: usize,
    tied_torus: usize,
    luminosities: usize,
    galactic: Counts<ForegroundOrigin>,
    limits: Counts<Limit>,
}

impl Account {
    /// Adds one source. `origin` is that of its Galactic column.
    pub(super) fn add(&mut self, row: &Outcome, origin: ForegroundOrigin) {
        self.tally.add(row.flags);
        let Some(fit) = &row.fit else { return };
        self.fits += 1;
        for (preparation, statistic, [lo, hi]) in &row.data {
            let entry = self.energies.entry(preparation.instrument.clone());
            let (range, differs) = entry.or_insert(([*lo, *hi], false));
            *differs |= kev(*range) != kev([*lo, *hi]);
            *range = [range[0].min(*lo), range[1].max(*hi)];
            self.spectra.add((preparation.clone(), *statistic));
        }
        self.models.add(fit.model);
        self.add_parameters(fit);
        self.luminosities += usize::from(row.redshift > 0.0);
        self.galactic.add(origin);
        self.limits.add(row.quoted().limit);
    }

    fn add_parameters(&mut self, fit: &Fit) {
        let has_gas = fit
            .parameter("hot_gas_norm")
            .is_some_and(|gas| gas.value > 0.0);
        self.hot_gas += usize::from(has_gas);
        for parameter in &fit.parameters {
            let held = parameter.interval[0].is_nan().then_some(parameter.value);
            match parameter.name.as_str() {
                "torus_nh" if held == Some(fit.nh().value) => self.tied_torus += 1,
                "hot_gas_norm" | "hot_gas_peak_kev" if !has_gas => {}
                // A cut-off at infinity is none, and a factor of one changes nothing.
                _ if parameter.value.is_infinite() => {}
                "table_scale" if held == Some(1.0) => {}
                name => self.parameters.add((name.to_owned(), held)),
            }
        }
    }

    pub(super) fn sentences(&self, params: &FitParams, cosmology: Cosmology) -> Vec<Text> {
        let mut text = vec![
            self.tally
                .sentence("a column density or a limit from X-ray spectra"),
        ];
        if self.fits == 0 {
            return text;
        }
        self.describe_data(&mut text);
        self.describe_model(params, &mut text);
        text.say(sentences::absorption(params.absorber));
        text.say(sentences::galactic_column(
            &self.galactic,
            "so part of the fitted column",
        ));
        text.say("Intervals are at 90 % confidence for one parameter: the statistic rises by 2.706 with the others refitted. \
            Those of fluxes and luminosities span the fits within that rise.");
        text.extend(sentences::limits(&self.limits));
        let unplaced = self.fits - self.luminosities;
        text.say_if(
            unplaced > 0,
            format!(
                "The fit was made in the observed frame{}, for lack of a redshift above zero.",
                among(unplaced, self.fits)
            ),
        );
        text.say_if(self.luminosities > 0, sentences::cosmology(cosmology));
        text
    }

    /// What `words` says of the spectra, each with their number unless it is said of all.
    fn of_spectra(&self, words: impl Fn(&Preparation, Statistic) -> Option<String>) -> String {
        let mut said = IndexMap::<Option<String>, usize>::new();
        for ((preparation, statistic), spectra) in &self.spectra.0 {
            *said.entry(words(preparation, *statistic)).or_default() += spectra;
        }
        let counted = |spectra: usize| match spectra {
            _ if said.len() == 1 => String::new(),
            1 => " for 1 spectrum".to_owned(),
            _ => format!(" for {} spectra", report::count(spectra)),
        };
        listed(
            said.iter()
                .filter_map(|(words, &spectra)| Some(words.clone()? + &counted(spectra))),
        )
    }

    fn describe_data(&self, text: &mut Vec<Text>) {
        let energies = self.energies.iter().map(|(instrument, (range, differs))| {
            let over = if *differs {
                "over ranges within"
            } else {
                "over"
            };
            format!("{instrument} spectra {over} {}", kev(*range))
                .trim()
                .to_owned()
        });
        text.say(Text::literal(format!("We fitted {}.", listed(energies))));
        let grouping = self.of_spectra(|data, _| {
            let rule = data.merging.map(|merging| match merging {
                Merging::Counts(least) => format!("to at least {least} counts a bin"),
                Merging::Resolution => "to a third of a CCD's resolution".to_owned(),
            });
            Some(match (data.file_groups, rule) {
                (false, None) => "not grouped".to_owned(),
                (true, None) => "grouped as in the file".to_owned(),
                (false, Some(rule)) => format!("grouped {rule}"),
                (true, Some(rule)) => format!("grouped as in the file and then {rule}"),
            })
        });
        text.say(format!("Channels were {grouping}."));
        let is_guarded = |(data, _): &(Preparation, Statistic)| {
            data.background && data.merging == Some(Merging::Resolution)
        };
        text.say_if(
            self.spectra.0.iter().any(|known| is_guarded(&known.0)),
            "Any bin whose few background counts would bias the fit was widened.",
        );
        let bad = self.of_spectra(|data, _| {
            Some(
                if data.kept_bad_channels? {
                    "kept"
                } else {
                    "left out"
                }
                .to_owned(),
            )
        });
        text.say_if(
            !bad.is_empty(),
            format!("Channels marked as bad were {bad}."),
        );
        let background = self.of_spectra(|data, statistic| {
            let treatment = match (data.background, statistic) {
                (true, Statistic::Wstat) => {
                    "taken from a background spectrum, with its Poisson noise"
                }
                (true, _) => "subtracted",
                (false, _) if data.is_net => "already subtracted",
                (false, _) => "ignored",
            };
            Some(treatment.to_owned())
        });
        text.say(format!("The background was {background}."));
        let corrected =
            self.of_spectra(|data, _| data.correction.then(|| "allowed for".to_owned()));
        text.say_if(
            !corrected.is_empty(),
            format!("The correction spectrum that the file names was {corrected}."),
        );
        let statistics = self.of_spectra(|_, statistic| {
            let name = match statistic {
                Statistic::Auto | Statistic::Cstat => "the statistic of Cash (1979)",
                Statistic::Wstat => "the W form of the statistic of Cash (1979)",
                Statistic::Chi2 => "χ^{2}",
                Statistic::Chi2Gehrels => "χ^{2} with the errors of Gehrels (1986)",
            };
            Some(name.to_owned())
        });
        text.say(format!("We minimised {statistics}."));
    }

    fn describe_model(&self, params: &FitParams, text: &mut Vec<Text>) {
        let has_additive = params.tables.iter().any(|table| table.model.additive);
        let models = self.models.in_words(|model| {
            let words = match model {
                SpectralModel::Auto | SpectralModel::Simple => "an absorbed power law",
                SpectralModel::Complex => {
                    "an absorbed power law with an iron line and scattered light"
                }
                SpectralModel::Torus if params.tables.is_empty() => {
                    "an absorbed power law with scattered light and the light of a torus"
                }
                SpectralModel::Torus if has_additive => {
                    "an absorbed power law with scattered light and tabulated reprocessed light"
                }
                SpectralModel::Torus => "an absorbed power law with scattered light",
                SpectralModel::Table => "a tabulated spectrum",
            };
            Some(words.to_owned())
        });
        text.say(format!("The model was {models}."));
        text.say_if(params.model == SpectralModel::Auto && params.tables.is_empty(),
            "It was chosen for each source as the simplest that the data allow, with a torus for thick gas.");
        let tables = listed(params.tables.iter().map(|table| {
            let role = match (table.model.additive, table.exponential) {
                (true, _) => "emission",
                (false, false) => "transmission",
                (false, true) => "optical depth",
            };
            format!(
                "{} for the {role}",
                table
                    .model
                    .path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
            )
        }));
        text.say_if(
            !tables.is_empty(),
            Text::literal(format!("As table models we used {tables}.")),
        );

        let [tori, tabulated] =
            [SpectralModel::Torus, SpectralModel::Table].map(|model| self.models.of(model));
        if tori > 0 && params.tables.is_empty() {
            text.say("The torus is a uniform sphere of cold gas with two polar cones cut out, the geometry of Baloković et al. (2018). \
                Its light comes from agnometer's own Monte Carlo of photoabsorption, Klein-Nishina scattering and iron K fluorescence, \
                with the cross-sections of Verner et al. (1996) and the abundances of Anders & Grevesse (1989).");
            text.say_if(
                self.tied_torus > 0,
                format!(
                    "Its column was tied to that along the line of sight{}.",
                    among(self.tied_torus, tori)
                ),
            );
        }
        let is_tabulated = params.tables.iter().any(|table| !table.model.additive);
        let with_losses = if params.compton_losses {
            self.fits - tabulated
        } else {
            tori
        };
        text.say_if(
            with_losses > 0 && !is_tabulated,
            format!(
                "The direct light suffers Compton losses{}.",
                among(with_losses, self.fits)
            ),
        );
        text.say_if(
            self.hot_gas > 0,
            format!(
                "Hot gas outside the absorber was added as a smooth hump of soft emission{}.",
                among(self.hot_gas, self.fits)
            ),
        );

        let (mut fitted, mut held) = (Counts::default(), Vec::new());
        for ((name, value), _) in &self.parameters.0 {
            let (words, unit) = parameter(name);
            match value {
                Some(value) => held.push(format!("{words} at {}{unit}", exact(*value))),
                None => fitted.add(words),
            }
        }
        let fitted = listed(fitted.0.into_iter().map(|known| known.0));
        text.say_if(
            !fitted.is_empty(),
            format!("The free parameters were {fitted}."),
        );
        text.say_if(!held.is_empty(), format!("We held {}.", listed(held)));
    }
}

/// A parameter in words, and its unit. Those of a table are named in letters and digits alone.
fn parameter(name: &str) -> (String, &'static str) {
    let (words, unit) = match name {
        "nh" => ("the column", " cm^{-2}"),
        "photon_index" => ("the photon index", ""),
        "norm" => ("the normalisation", ""),
        "cutoff_kev" => ("the cut-off", " keV"),
        "scattered_fraction" => ("the scattered share", ""),
        "line_norm" => ("the line's strength", " photons s^{-1} cm^{-2}"),
        "line_energy_kev" => ("the line's energy", " keV"),
        "line_sigma_kev" => ("the line's width", " keV"),
        "table_scale" => ("the scale of the reprocessed light", ""),
        "torus_nh" => ("the torus's column", " cm^{-2}"),
        "covering_factor" => ("the covering factor", ""),
        "cos_inclination" => ("the cosine of the inclination", ""),
        "hot_gas_norm" => ("the hot gas's strength", ""),
        "hot_gas_peak_kev" => ("the hot gas's peak", " keV"),
        _ => {
            return match name.strip_prefix("constant_") {
                Some(number) => (format!("a constant factor on spectrum {number}"), ""),
                None => (
                    format!(
                        "the table's “{}”",
                        name.trim_start_matches("table_").replace('_', " ")
                    ),
                    "",
                ),
            };
        }
    };
    (words.to_owned(), unit)
}
