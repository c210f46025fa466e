//! The methods paragraph of a luminosity, from an account of what was done to each row.

use arrow_array::RecordBatch;
use bolometric::{
    Estimate, Estimator, MONOCHROMATIC_AA, MassRoute, Method, Model, Record, Settings, Source,
    Status,
};
use quantities::{Spectral, SpectralRange};
use report::{Text, fixed};
use sed::{Band, Igm, Range};
use survey::ForegroundOrigin;

use super::{columns::Luminosity, job::LbolJob, read::QuasarColumns};
use crate::common::sentences::{self, Counts, Say, Tally, among, listed, sources};

/// What was done to the photometry of the rows that were used.
#[derive(Default)]
pub(crate) struct PhotometryAccount {
    applied: Record,
    reddening: Counts<ForegroundOrigin>,
}

/// What `lbol` did to a table.
#[derive(Default)]
pub(crate) struct Account {
    photometry: PhotometryAccount,
    tally: Tally<Status>,
    /// Rows with only an upper limit, and with an SED scaled onto the map.
    limits: usize,
    rescaled: usize,
    masses: Counts<MassRoute>,
    /// The wavelengths that each row's correction or regression read.
    inputs: Counts<[bool; 5]>,
    /// The other methods that gave any row a value.
    compared: Counts<Method>,
}

/// An estimator, and all that it was made from.
pub(crate) struct Setup<'a> {
    pub(crate) estimator: &'a Estimator,
    pub(crate) method: Method,
    pub(crate) model: &'a Model,
    pub(crate) columns: &'a QuasarColumns,
    pub(crate) settings: &'a Settings,
}

impl LbolJob<'_> {
    pub(super) fn setup(&self) -> Setup<'_> {
        Setup {
            estimator: &self.estimator,
            method: self.method,
            model: &self.model,
            columns: &self.columns,
            settings: self.settings,
        }
    }
}

impl Account {
    /// Adds the rows of `batch`, which got these results.
    pub(super) fn visit(&mut self, job: &LbolJob, batch: &RecordBatch, rows: &[Luminosity]) {
        self.add(
            &job.setup(),
            batch,
            rows.iter().map(|row| (&row.estimate, None)),
        );
        for (&method, log_lbol) in rows
            .iter()
            .flat_map(|row| job.compared.iter().zip(&row.compared))
        {
            if method != job.method && log_lbol.is_finite() {
                self.compared.add(method);
            }
        }
    }

    /// Adds the rows of `batch`, which got these estimates from one method. Beside each is the log of the
    /// X-ray luminosity that took the place of the row's own, if one did.
    pub(crate) fn add<'e>(
        &mut self,
        job: &Setup,
        batch: &RecordBatch,
        estimates: impl Iterator<Item = (&'e Estimate, Option<f64>)>,
    ) {
        let quasars = job.columns.read(batch);
        let origins = job.columns.reddening.as_ref().map(|it| it.origins(batch));
        for (index, ((estimate, xrays), source)) in estimates.zip(quasars.sources()).enumerate() {
            self.tally.add(estimate.flags);
            estimate
                .mass
                .iter()
                .for_each(|mass| self.masses.add(mass.route));
            let has_sed =
                estimate.log_lbol_hi.is_finite() && !estimate.flags.contains(Status::NoPhotometry);
            let Some(mut source) = source.ok().filter(|_| has_sed) else {
                continue;
            };
            source.log_l2kev = xrays.unwrap_or(source.log_l2kev);
            let ([.., log_l5100, _], origin) = (
                estimate.log_monochromatic,
                origins.as_ref().map(|all| all[index]),
            );
            self.photometry
                .add((job.estimator, job.method), &source, log_l5100, origin);
            self.limits += usize::from(estimate.log_lbol.is_nan());
            self.rescaled += usize::from(
                estimate
                    .som_cell
                    .is_some_and(|cell| cell.scale_factor != 1.0),
            );

            self.inputs.add(estimate.relation_inputs);
        }
    }

    /// The paragraph.
    pub(crate) fn sentences(&self, job: &Setup) -> Vec<Text> {
        let (settings, method, applied) = (job.settings, job.method, &self.photometry.applied);
        let mut text = vec![self.tally.sentence("a bolometric luminosity")];
        if applied.sources > 0 {
            text.extend(self.photometry.corrections(job.columns, settings, method));
            self.describe_method(job, &mut text);
            if method == Method::Bc && settings.correction.is_another_papers() {
                text.say("Those corrections keep their authors' own range, and no host galaxy was subtracted.");
                text.say("Their errors are the scatter that Chen et al. (2025) found at the nearest wavelength.");
            } else {
                text.say(format!(
                    "The luminosities cover rest {}.",
                    range(settings.range)
                ));
                text.extend(self.photometry.completion(settings, method));
                self.describe_training(job, &mut text);
            }
            let with_errors = among(applied.redshift_errors, applied.sources);
            text.say_if(
                applied.redshift_errors > 0,
                format!("The intervals include the error of the redshift{with_errors}."),
            );
        }
        text.say_if(settings.anisotropy && self.tally.answered + applied.sources > 0, "Luminosities were multiplied by 0.75 for the anisotropy of the disc (Nemmen & Brotherton 2010).");
        self.describe_masses(&mut text);
        let others = listed(
            self.compared
                .0
                .iter()
                .map(|&(other, _)| in_brief(other, job)),
        );
        text.say_if(
            !others.is_empty(),
            format!("For comparison, we also took luminosities from {others}."),
        );
        text
    }

    fn describe_masses(&self, text: &mut Vec<Text>) {
        let routes = self.masses.in_words(|route| {
            let words = match route {
                MassRoute::HAlpha => "the width of Hα (Greene & Ho 2005)",
                MassRoute::HBeta => "the width of Hβ (Vestergaard & Peterson 2006)",
                MassRoute::MgII => "the width of Mg II (Shen et al. 2011)",
                MassRoute::CIV => "the width of C IV (Vestergaard & Peterson 2006)",
                MassRoute::Dispersion => "the stars' velocity dispersion (Kormendy & Ho 2013)",
                MassRoute::Given => "the catalogue",
            };
            Some(format!("from {words}"))
        });
        text.say_if(!routes.is_empty(), format!(
            "Black-hole masses come {routes}. Eddington ratios take *L*_{{Edd}} = 1.3×10^{{38}} erg s^{{-1}} per solar mass."
        ));
    }

    fn describe_method(&self, job: &Setup, text: &mut Vec<Text>) {
        const NOT_COVERED: &str =
            "but not the orientation of the disc or the unseen shape of the extreme ultraviolet";
        let (method, all) = (job.method, self.photometry.applied.sources);
        match method {
            Method::Decompose => {
                text.say("Each SED was fitted with a nucleus behind a screen of dust, and the luminosity is that of the nucleus before the dust. \
                    The nuclei follow a normal distribution over the SEDs of type 1 quasars. \
                    The dust follows Temple et al. (2021) in the ultraviolet and levels off in the mid-infrared.");
                text.say(format!("The 68 % intervals cover noise, variability and the fitted parts, {NOT_COVERED}."));
                text.say_if(self.limits > 0, format!("A galaxy alone explains the bands of {}, for which we give an upper limit.", sources(self.limits)));
            }
            Method::Posterior => {
                text.say("Each SED was integrated where it was observed. The rest was predicted, given the observed bands, \
                    luminosity and redshift, from a Gaussian mixture over the SEDs of type 1 quasars.");
                text.say(format!("The 68 % intervals cover noise, variability and the predicted parts, {NOT_COVERED}."));
            }
            Method::Integrate => text.say("Following Chen et al. (2025), the bands were joined by power laws and integrated. \
                Unlike in that work, any part beyond the reddest band was predicted from a Gaussian mixture over the SEDs of type 1 quasars."),
            Method::Som => {
                text.say("Following Chen et al. (2025), gaps in each SED were filled from its nearest neighbours, \
                    and the luminosity was read from its cell on a self-organising map.");
                text.say_if(job.model.map().is_simulated(), "The map was trained on simulated SEDs, drawn from a Gaussian mixture fitted to the training sample.");
                let rescaled = sources(self.rescaled);
                text.say_if(self.rescaled > 0, format!("For {rescaled} of very low or high luminosity, the SED was rescaled to the middle of the map and the result scaled back."));
                text.say_if(job.settings.no_rescale, "No SED was scaled to the middle of the map, however faint or bright.");
            }
            Method::Bc | Method::Regression => {
                let inputs = self.inputs.in_words(|read| Some(wavelengths(read, job)));
                text.say(format!("The luminosities come from {}, applied at rest {inputs}.", in_brief(method, job)));
                let is_moved = job.settings.range != Range::default();
                text.say_if(is_moved && !(method == Method::Bc && is_printed(method, job) && is_in_table_1(job.settings.range)),
                    "They were carried over to our range by the median share of the training SEDs that lies in it.");
            }
        }
        let uncovered = self.tally.doubts.of(Status::LimitedCoverage);
        text.say_if(
            uncovered > 0,
            format!(
                "The bands cover too little of the SED for this method{}.",
                among(uncovered, all)
            ),
        );
    }

    fn describe_training(&self, job: &Setup, text: &mut Vec<Text>) {
        let (built_in, applied) = (Model::builtin(), &self.photometry.applied);
        if !is_printed(job.method, job) {
            // A sample that could not teach a part of the model left the built-in part in its place.
            let is_inherited = match job.method {
                Method::Decompose => false,
                Method::Posterior | Method::Integrate => {
                    job.model.prior().trained_ranges() == built_in.prior().trained_ranges()
                }
                _ => job.model.header().settings.contains_key("fitted"),
            };
            text.say(sentences::training_data(
                if is_inherited { &built_in } else { job.model }.header(),
            ));
            let [z, log_l5100] = job
                .model
                .prior()
                .trained_ranges()
                .map(|ends| ends.map(|end| fixed(end, 1)).join(" to "));
            text.say_if(applied.untrained > 0, format!(
                "We extrapolated it for {} beyond the redshifts ({z}) or the luminosities (log *L*_{{5100}} from {log_l5100}) of its quasars.",
                sources(applied.untrained)
            ));
        }
        let far = self.tally.doubts.of(Status::OutsideTraining);
        text.say_if(
            far > 0,
            format!(
                "We flagged {} as lying far beyond the training sample.",
                sources(far)
            ),
        );
    }
}

/// Whether a method applies the relations that Chen et al. printed.
fn is_printed(method: Method, job: &Setup) -> bool {
    job.model.published_relations().is_some()
        && match method {
            Method::Bc => !job.settings.refitted_corrections,
            Method::Regression => job.settings.printed_regressions,
            _ => false,
        }
}

/// Whether Chen et al. printed corrections for this narrower range too.
fn is_in_table_1(range: Range) -> bool {
    self::range(range) == "1 µm to 10 keV"
}

/// A method in a few words, to follow "from".
fn in_brief(method: Method, job: &Setup) -> String {
    let origin = match job.settings.correction.to_string().as_str() {
        "wu-shen2022" if method == Method::Bc => "of Wu & Shen (2022)",
        "richards2006" if method == Method::Bc => "of Richards et al. (2006)",
        "runnoe2012" if method == Method::Bc => "of Runnoe et al. (2012)",
        "krawczyk2013" if method == Method::Bc => "of Krawczyk et al. (2013)",
        _ if is_printed(method, job) => "printed by Chen et al. (2025)",
        _ => "that were fitted to the training sample",
    };
    match method {
        Method::Decompose => "a fit of a dusty nucleus".to_owned(),
        Method::Posterior => "an integral whose gaps a Gaussian mixture predicts".to_owned(),
        Method::Integrate => "an integral of power laws between the bands".to_owned(),
        Method::Som => format!(
            "a self-organising map after Chen et al. (2025){}{}",
            if job.model.map().is_simulated() {
                " trained on simulated SEDs"
            } else {
                ""
            },
            if job.settings.no_rescale {
                " and read without rescaling"
            } else {
                ""
            }
        ),
        Method::Bc => format!("the bolometric corrections {origin}"),
        Method::Regression => format!("the regressions on monochromatic luminosities {origin}"),
    }
}

/// The wavelengths that a relation `read`, with the factor of another paper's correction.
fn wavelengths(read: &[bool; 5], job: &Setup) -> String {
    let read: Vec<f64> = (MONOCHROMATIC_AA.into_iter().zip(read))
        .filter_map(|(at, &read)| read.then_some(at))
        .collect();
    let mut borrowed = job.settings.correction.among(&[]).into_iter();
    let factor = borrowed.find(|it| job.method == Method::Bc && read == [it.wavelength_aa]);
    let read: Vec<_> = read.iter().map(f64::to_string).collect();
    format!(
        "{} Å{}",
        read.join(" + "),
        factor
            .map(|it| format!(" (a factor of {})", it.factor))
            .unwrap_or_default()
    )
}

fn range(range: Range) -> String {
    let [red, blue] = [range.log_red_aa(), range.log_blue_aa()]
        .map(|log| Spectral::from_angstrom(10f64.powf(log)));
    let units = [(":", " to "), ("um", " µm"), ("A", " Å"), ("keV", " keV")];
    (units.iter()).fold(
        SpectralRange::between(red, blue).to_string(),
        |text, (from, to)| text.replace(from, to),
    )
}

impl PhotometryAccount {
    /// Adds a source to which an estimator applied a method. `origin` is that of its E(B-V), if it needs one.
    pub(crate) fn add(
        &mut self,
        (estimator, method): (&Estimator, Method),
        source: &Source,
        log_l5100: f64,
        origin: Option<ForegroundOrigin>,
    ) {
        estimator.record(source, method, log_l5100, &mut self.applied);
        origin
            .into_iter()
            .for_each(|origin| self.reddening.add(origin));
    }

    /// The bands, the distances, and what was taken from each band.
    pub(crate) fn corrections(
        &self,
        columns: &QuasarColumns,
        settings: &Settings,
        method: Method,
    ) -> Vec<Text> {
        let (applied, all) = (&self.applied, self.applied.sources);
        let used = columns
            .bands
            .iter()
            .zip(&applied.bands)
            .filter(|band| *band.1 > 0);
        let bands: Vec<&Band> = used.map(|band| &band.0.band).collect();
        let mut text = vec![Text::literal(format!(
            "The photometry is in {}.",
            band_list(&bands)
        ))];
        text.say_if(
            applied.limits > 0,
            format!(
                "Non-detections entered as upper limits{}.",
                among(applied.limits, all)
            ),
        );
        let placed = all - applied.cosmology;
        text.say_if(
            placed > 0,
            format!("The catalogue gave the distance{}.", among(placed, all)),
        );
        text.say_if(
            applied.cosmology > 0,
            sentences::cosmology(settings.cosmology),
        );
        if columns.reddening.is_some() {
            self.describe_extinction(&bands, &mut text);
        }

        let absorbers = match settings.igm {
            Igm::HaardtMadau2012 => "the absorbers of Haardt & Madau (2012)",
            Igm::Inoue2014 => "the model of Inoue et al. (2014)",
            Igm::Custom(_) => "a table of absorbers of our own choice",
        };
        let absorbed = among(applied.igm, all);
        text.say_if(
            applied.igm > 0,
            format!("The mean intergalactic absorption was removed{absorbed}, using {absorbers}."),
        );
        text.say_if(
            applied.own_slope > 0,
            format!(
                "It was weighted by the source's own ultraviolet slope{}.",
                among(applied.own_slope, applied.igm)
            ),
        );
        text.say_if(applied.absorbed_bands > 0, format!(
            "Bands that lose over three quarters of their light to the intergalactic medium were left out{}.",
            among(applied.absorbed_bands, all)
        ));
        let treated = if method == Method::Decompose {
            "added to the nucleus"
        } else {
            "removed"
        };
        text.say_if(applied.lines > 0, format!(
            "Broad emission lines were {treated}{}, with the equivalent widths of Vanden Berk et al. (2001).",
            among(applied.lines, all)
        ));
        text.say_if(
            applied.own_lines > 0,
            format!(
                "They were scaled to the source's own Mg II{}.",
                among(applied.own_lines, applied.lines)
            ),
        );

        let done = [
            (columns.reddening.is_none(), "Galactic extinction"),
            (!settings.corrections.igm, "intergalactic absorption"),
            (!settings.corrections.lines, "emission lines"),
            (!settings.corrections.host, "host light"),
        ];
        let done = listed(done.iter().filter(|done| done.0).map(|done| done.1));
        text.say_if(
            !done.is_empty(),
            format!("The photometry was taken as already corrected for {done}."),
        );
        text
    }

    fn describe_extinction(&self, bands: &[&Band], text: &mut Vec<Text>) {
        let (corrected, all) = (self.applied.extinction, self.applied.sources);
        let (clean, reddened): (Vec<&Band>, Vec<_>) =
            bands.iter().partition(|band| band.extinction() == 0.0);
        let mut coefficients = Counts::default();
        for band in reddened {
            coefficients.add(match band.name().split('_').next() {
                _ if band.has_extinction_of_curve() => {
                    "the law of Fitzpatrick (1999) on the scale of Schlafly & Finkbeiner (2011)"
                }
                Some("galex") => "the coefficients of Yuan et al. (2013)",
                Some("decam" | "wise") => "the coefficients of the DESI Legacy Imaging Surveys",
                _ => "the coefficients of Schlafly & Finkbeiner (2011)",
            });
        }
        let unknown = self.reddening.of(ForegroundOrigin::Unknown);
        if corrected > 0 {
            let coefficients = listed(coefficients.0.iter().map(|known| known.0));
            text.say(format!(
                "Galactic extinction was removed{}, with {coefficients}.",
                among(corrected, all)
            ));
            let origins = self
                .reddening
                .in_words(|&from| sentences::origin(from, "Schlegel et al. (1998)", "mag"));
            text.say(format!("*E*(*B* − *V*) was {origins}."));
        }
        text.say_if(
            !clean.is_empty(),
            Text::literal(format!(
                "The catalogue had already removed Galactic extinction from {}.",
                band_list(&clean)
            )),
        );
        text.say_if(
            unknown > 0,
            format!(
                "Galactic extinction was not corrected{}, for lack of a reddening and a position.",
                among(unknown, all)
            ),
        );
        text.say_if(
            corrected == 0 && unknown < all,
            "The Galactic reddening was taken to be zero.",
        );
    }

    /// What became of the host and the X-rays.
    pub(crate) fn completion(&self, settings: &Settings, method: Method) -> Vec<Text> {
        let (applied, all) = (&self.applied, self.applied.sources);
        let (given, unknown) = (applied.given_host, applied.unknown_host);
        let (hosts, mut text) = (among(given + unknown, all), Vec::new());
        let is_integral = matches!(method, Method::Posterior | Method::Integrate);
        if method == Method::Decompose {
            text.say_if(given + unknown > 0, format!("The fit includes a host galaxy{hosts}, made from the stellar populations of Conroy et al. (2009)."));
            text.say_if(
                given > 0,
                format!(
                    "The catalogue's share of the host at 5100 Å was one more measurement{}.",
                    among(given, all)
                ),
            );
        } else if given + unknown > 0 {
            let shares = [
                (given, "the catalogue's"),
                (unknown, "that of Jalan et al. (2023)"),
            ];
            let shares = shares.iter().filter(|share| share.0 > 0);
            let shares = listed(
                shares.map(|(some, share)| share.to_string() + &among(*some, given + unknown)),
            );
            let how = if is_integral {
                "subtracted"
            } else {
                "modelled"
            };
            text.say(format!("The host galaxy was {how}{hosts} as the Sbc template of Assef et al. (2010), whose share at 5100 Å is {shares}."));
        }
        text.say_if(
            !settings.corrections.host && !is_integral && method != Method::Decompose,
            "This method expects the light of a host, so the usual share of it was added back.",
        );
        let (measured, predicted) = (applied.given_xrays, applied.predicted_xrays);
        if method == Method::Som {
            text.say_if(
                measured > 0,
                format!(
                    "The map was also given the measured luminosity at 2 keV{}.",
                    among(measured, all)
                ),
            );
        } else if measured + predicted > 0 {
            let levels = [
                (measured, "as measured"),
                (predicted, "as Steffen et al. (2006) predict it"),
            ];
            let levels = listed(
                levels
                    .iter()
                    .filter(|level| level.0 > 0)
                    .map(|(some, level)| level.to_string() + &among(*some, all)),
            );
            text.say(format!("A power law joins the ultraviolet to 0.2 keV, beyond which *νL*_{{ν}} is flat at the luminosity at 2 keV, {levels}."));
        }
        text
    }
}

/// Bands as a paper lists them: GALEX FUV, NUV; SDSS u, g.
fn band_list(bands: &[&Band]) -> String {
    const IN_CAPITALS: [&str; 6] = ["2mass", "ukidss", "vista", "euclid", "gaia", "uvot"];
    let mut surveys = indexmap::IndexMap::<String, Vec<String>>::new();
    for name in bands.iter().map(|band| band.name()) {
        let (survey, band) = name
            .split_once('_')
            .filter(|_| Band::named(name).is_some())
            .unwrap_or(("", name));
        let band = match band {
            "ks" => "Ks".to_owned(),
            _ if IN_CAPITALS.contains(&survey) || (band.len() > 1 && !survey.is_empty()) => {
                band.to_uppercase()
            }
            _ => band.to_owned(),
        };
        let survey = match survey {
            "euclid" => "Euclid".to_owned(),
            "gaia" => "Gaia".to_owned(),
            "roman" => "Roman".to_owned(),
            "nircam" => "NIRCam".to_owned(),
            "decam" => "DECam".to_owned(),
            _ => survey.to_uppercase(),
        };
        surveys.entry(survey).or_default().push(band);
    }
    let groups: Vec<_> = surveys
        .iter()
        .map(|(survey, bands)| format!("{survey} {}", bands.join(", ")).trim().to_owned())
        .collect();
    groups.join("; ")
}
