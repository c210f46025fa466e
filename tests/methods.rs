//! The methods paragraph: each claim against what the run wrote.

use std::process::Command;

use crate::support::{Scratch, Table, assert_says, repository};

/// A run's paragraph as LaTeX, and its table.
struct Run {
    text: String,
    table: Table,
}

/// The paragraph of a command that names its own output.
#[track_caller]
fn paragraph(scratch: &Scratch, command: &str) -> String {
    scratch.run(&format!("{command} --report page.html --overwrite"));
    let [text, bibtex] =
        ["tex", "bib"].map(|kind| scratch.read(&format!("page_figures/methods.{kind}")));
    let mut cited: Vec<_> = text
        .split("\\cite")
        .skip(1)
        .map(|rest| rest.split(['{', '}']).nth(1).unwrap())
        .collect();
    let mut entries: Vec<_> = bibtex
        .split('@')
        .skip(1)
        .map(|rest| rest.split(['{', ',']).nth(1).unwrap())
        .collect();
    cited.sort_unstable();
    cited.dedup();
    entries.sort_unstable();
    assert_eq!(cited, entries);
    assert!(
        !text.contains("et al.") && !text.contains("(19") && !text.contains("(20"),
        "a work is not cited in {text}"
    );
    text
}

#[track_caller]
fn run(scratch: &Scratch, command: &str) -> Run {
    Run {
        text: paragraph(scratch, &format!("{command} -o out.csv")),
        table: scratch.table("out.csv"),
    }
}

impl Run {
    #[track_caller]
    fn says(&self, claims: &[&str]) -> &Self {
        claims
            .iter()
            .for_each(|claim| assert_says(&self.text, claim));
        self
    }

    #[track_caller]
    fn omits(&self, claims: &[&str]) -> &Self {
        for claim in claims {
            assert!(!self.text.contains(claim), "`{claim}` in\n{}", self.text);
        }
        self
    }

    /// Whether any logarithm that both runs wrote is not the same.
    fn differs_from(&self, other: &Self) -> bool {
        let names = self.table.names().into_iter();
        names
            .filter(|name| name.starts_with("log_") && other.table.names().contains(name))
            .any(|name| {
                let mut pairs = self
                    .table
                    .numbers(name)
                    .into_iter()
                    .zip(other.table.numbers(name));
                pairs.any(|(a, b)| (a - b).abs() > 1e-9 || a.is_nan() != b.is_nan())
            })
    }

    fn count(&self, column: &str, holds: fn(f64) -> bool) -> usize {
        self.table
            .numbers(column)
            .into_iter()
            .filter(|&value| holds(value))
            .count()
    }

    fn flagged(&self, column: &str, doubt: &str) -> usize {
        self.table
            .texts(column)
            .iter()
            .filter(|flags| flags.contains(doubt))
            .count()
    }
}

/// Checks that each command makes a claim if, and only if, adding the claim's switch changes a value.
/// Every claim must be seen both made and not made.
#[track_caller]
fn assert_named_where_it_matters(scratch: &Scratch, commands: &[String], claims: &[(&str, &str)]) {
    let mut seen = vec![[false; 2]; claims.len()];
    for command in commands {
        let usual = run(scratch, command);
        for ((claim, switch), seen) in claims.iter().zip(&mut seen) {
            let matters = usual.differs_from(&run(scratch, &format!("{command} {switch}")));
            assert_eq!(
                usual.text.contains(claim),
                matters,
                "`{claim}` and {command} {switch}\n{}",
                usual.text
            );
            seen[usize::from(matters)] = true;
        }
    }
    assert_eq!(seen, vec![[true; 2]; claims.len()], "{claims:?}");
}

fn quasars() -> Scratch {
    const SDSS: &str = "sdss_u_mag,sdss_g_mag,sdss_r_mag,sdss_i_mag,sdss_z_mag";
    const COLOURS: &str = "19.4,19.1,19,18.95,18.8";
    let scratch = Scratch::new();
    for (name, table) in [
        ("named", format!("name,redshift,{SDSS}\nSDSS J074521.78+473436.2,2.2,{COLOURS}")),
        ("lost", format!("redshift,{SDSS}\n0.8,{COLOURS}")),
        ("brilliant", format!("redshift,ebv,{SDSS}\n2.2,0.03,15.4,15.1,15,14.95,14.8")),
        ("infrared", "redshift,distance_mpc,ebv,wise_w1_vega,wise_w2_vega,wise_w3_vega\n0.3,1550,0,13,12,9.2".into()),
        ("xrays", format!("redshift,ebv,log_l2kev,log_mbh,{SDSS}\n1.2,0.03,44.1,8.8,{COLOURS}")),
        ("far", format!("redshift,ebv,{SDSS}\n1.2,0.03,{COLOURS}\n0.05,,{COLOURS}\n,0.03,{COLOURS}")),
    ] {
        scratch.write(&format!("{name}.csv"), table + "\n");
    }
    scratch
}

#[test]
fn lbol_names_a_correction_only_if_it_changed_a_value() {
    let scratch = quasars();
    let tables = ["named", "lost", "brilliant", "infrared"];
    let commands = |methods: &[&str]| -> Vec<String> {
        let each = |method| tables.map(|table| format!("lbol {table}.csv --method {method}"));
        methods.iter().flat_map(each).collect()
    };
    assert_named_where_it_matters(
        &scratch,
        &commands(&[
            "decompose",
            "posterior",
            "integrate",
            "bc",
            "bc --bc richards2006",
            "regression",
        ]),
        &[
            (
                "Galactic extinction was removed",
                "--already-corrected extinction",
            ),
            ("haardt2012", "--already-corrected igm"),
            ("vandenberk2001", "--already-corrected lines"),
            ("flat cosmology", "--h0 60"),
        ],
    );
    let with_template = commands(&["posterior", "integrate", "bc", "regression"]);
    assert_named_where_it_matters(
        &scratch,
        &with_template,
        &[("assef2010", "--already-corrected host")],
    );

    let methods = ["decompose", "posterior", "integrate", "bc", "regression"];
    let ranges = ["4um:10keV", "1um:3000A"];
    let commands = ranges.map(|range| {
        methods.map(|method| format!("lbol xrays.csv --method {method} --range {range}"))
    });
    assert_named_where_it_matters(
        &scratch,
        commands.as_flattened(),
        &[("as measured", "--column log_l2kev=none")],
    );
}

#[test]
fn lbol_says_what_each_option_did() {
    let scratch = quasars();
    run(&scratch, "lbol named.csv")
        .says(&[
            "positions in the sources' names",
            "schlegel1998",
            "conroy2009",
            "temple2021",
            "steffen2006",
            "for 1 source beyond the redshifts (0.5 to 2.0)",
        ])
        .omits(&[
            "not corrected",
            "Eddington",
            "nemmen2010",
            "yuan2013",
            "fitzpatrick1999",
        ]);
    run(&scratch, "lbol xrays.csv --already-corrected host,lines --anisotropy --range 1um:2keV --h0 67.4 --ebv 0.125")
        .says(&["already corrected for emission lines and host light", "nemmen2010", "m to 2 keV", "= 67.4 km", "set to 0.125 mag", "Eddington"])
        .omits(&["conroy2009", "steffen2006", "schlegel1998", "beyond the redshifts"]);
    run(&scratch, "lbol named.csv --igm inoue")
        .says(&["inoue2014"])
        .omits(&["haardt2012"]);

    let far = run(&scratch, "lbol far.csv --method posterior");
    assert_eq!(
        [
            far.count("log_lbol", f64::is_finite),
            far.flagged("lbol_flags", "outside_training"),
            far.flagged("lbol_flags", "no_extinction")
        ],
        [2, 1, 1]
    );
    far.says(&[
        "for 2 of 3 sources",
        "flagged 1 source as lying far beyond",
        "not corrected for 1 source",
        "removed for 1 source",
    ]);

    // The luminosity is the stated factor times that at the stated wavelength.
    let borrowed = run(&scratch, "lbol xrays.csv --method bc --bc richards2006");
    borrowed
        .says(&[
            "corrections of \\citet{richards2006}",
            "3000 {\\AA} (a factor of 5.62)",
            "no host galaxy was subtracted",
        ])
        .omits(&["printed by", "10 keV", "trained on"]);
    assert!(!borrowed.differs_from(&run(
        &scratch,
        "lbol xrays.csv --method bc --bc richards2006 --already-corrected host"
    )));
    let [log_lbol, log_l3000] =
        ["log_lbol", "log_l3000"].map(|name| borrowed.table.numbers(name)[0]);
    assert!((log_lbol - log_l3000 - 5.62f64.log10()).abs() < 1e-6);
    for (options, claim) in [
        ("bc --bc runnoe2012", "runnoe2012"),
        ("bc --bc krawczyk2013", "krawczyk2013"),
        ("bc --bc wu-shen2022", "wu2022"),
        (
            "bc --bc 5100",
            "printed by \\citet{chen2025}, applied at rest 5100",
        ),
        ("bc --refitted", "fitted to the training sample"),
        ("regression", "fitted to the training sample"),
        ("regression --printed", "printed by"),
    ] {
        run(&scratch, &format!("lbol xrays.csv --method {options}")).says(&[claim]);
    }
}

#[test]
fn the_map_is_said_to_be_simulated_and_to_rescale_only_where_it_did() {
    let scratch = quasars();
    let commands = ["brilliant", "xrays"].map(|table| format!("lbol {table}.csv --method som"));
    assert_named_where_it_matters(&scratch, &commands, &[("was rescaled", "--no-rescale")]);
    run(
        &scratch,
        "lbol brilliant.csv --method som --no-rescale --compare",
    )
    .says(&[
        "trained on simulated SEDs",
        "No SED was scaled",
        "For comparison",
        "a fit of a dusty nucleus",
    ])
    .omits(&["was rescaled"]);
}

fn agn() -> Scratch {
    let scratch = Scratch::new();
    for (name, table) in [
        (
            "hard",
            "redshift,nh_gal,flux_2_10,flux_14_195,wise_w3_vega,wise_w4_vega,xmm_flux_0p5_2\n0.02,2e20,3e-12,3e-11,,4,",
        ),
        (
            "soft",
            "redshift,ra,dec,xmm_flux_0p5_2,xmm_flux_2_10,wise_w3_vega,wise_w4_vega\n0.1,187,2,2e-14,3e-13,8,5.5",
        ),
        (
            "ratios",
            "redshift,xrt_hr1,xrt_hr2,wise_w3_vega,wise_w4_vega,xmm_flux_0p5_2\n0.05,0.6,0.7,,,",
        ),
    ] {
        scratch.write(&format!("{name}.csv"), format!("{table}\n"));
    }
    scratch
}

#[test]
fn nh_names_a_measurement_or_a_prior_only_if_it_changed_a_value() {
    let scratch = agn();
    let commands = ["hard", "soft", "ratios"].map(|table| format!("nh {table}.csv"));
    assert_named_where_it_matters(
        &scratch,
        &commands,
        &[
            ("W3", "--column wise_w3=none"),
            ("W4", "--column wise_w4=none"),
            ("stern2015", "--column wise_w3=none --column wise_w4=none"),
            (
                "EPIC fluxes were taken as count rates",
                "--flux-spectrum xmm=none",
            ),
            ("ueda2014", "--prior trained"),
            ("flat cosmology", "--h0 50"),
        ],
    );
    run(
        &scratch,
        "nh soft.csv --flux-spectrum xmm=2.1,1e20 --prior 1,2,3,4",
    )
    .says(&[
        "At 0.5--2 keV and 2--10 keV, the XMM-Newton EPIC fluxes",
        "photon index 2.1 behind 1${\\times}$10$^{\\mathrm{20}}$",
        "1 : 2 : 3 : 4",
        "hi4pi",
        "balokovic2018",
        "host galaxy",
        "intrinsic luminosity in rest",
    ])
    .omits(&["ueda2014", "refitted", "\\_"]);
    run(&scratch, "nh hard.csv")
        .says(&[
            "taken from the catalogue",
            "shares of nearby AGN were refitted",
        ])
        .omits(&["hi4pi"]);
    run(&scratch, "nh ratios.csv --response xrt=acis-i")
        .says(&["unknown (and taken to be about 3", "ACIS-I hardness ratios"])
        .omits(&["luminosity"]);
    run(&scratch, "nh soft.csv --method pfeifle")
        .says(&["pfeifle2022"])
        .omits(&["Galactic", "prior", "W4"]);
}

#[test]
fn nh_cites_only_the_methods_that_answered_and_counts_as_its_table_does() {
    let scratch = agn();
    scratch.run("simulate agn -n 60 -o agn.csv");
    let mut curvatures = Vec::new();
    for table in ["agn", "soft", "ratios"] {
        let found = run(&scratch, &format!("nh {table}.csv --compare"));
        for (work, column) in [
            ("koss2016", "spectral_curvature"),
            ("asmus2015", "log_nh_asmus"),
            ("pfeifle2022", "log_nh_pfeifle"),
            ("silver2023", "log_nh_silver"),
        ] {
            assert_eq!(
                found.text.contains(work),
                found.count(column, f64::is_finite) > 0,
                "{work} for {table}"
            );
        }
        curvatures.push(found.text.contains("koss2016"));
    }
    assert_eq!(curvatures, [true, false, false]);

    let found = run(&crate::report::ever_deeper(), "nh agn.csv");
    found.says(&[
        &format!(
            "for {} of 60 sources",
            found.count("log_nh", f64::is_finite)
        ),
        &format!(
            "an upper limit for {} source",
            found.count("log_nh_censored", |sign| sign < 0.0)
        ),
        &format!(
            "a lower limit for {} source",
            found.count("log_nh_censored", |sign| sign > 0.0)
        ),
    ]);

    let silver = "nh agn.csv --method silver";
    let commands = [
        silver.to_owned(),
        format!("{silver} --column wise_w1=none"),
        "nh whole.csv --method silver".to_owned(),
    ];
    run(&scratch, silver);
    scratch.run("select out.csv --where nh_flags==\"ok\" -o whole.csv");
    assert_named_where_it_matters(
        &scratch,
        &commands,
        &[("Missing features were replaced", "--missing median")],
    );
    run(&scratch, &format!("{} --missing median", commands[1])).says(&[
        "by the training sample's median",
        "published spectra and not observed",
    ]);
}

/// Sources with both sides, with only X-rays, and with only photometry.
fn both_sides() -> Scratch {
    let header = "redshift,ebv,nh_gal,hbeta_fwhm,sdss_g_mag,sdss_i_mag,wise_w1_vega,wise_w3_vega,flux_0p5_2,flux_2_10";
    let scratch = Scratch::new();
    for (name, cells) in [
        ("both", "4000,18,17.8,13.3,9.6,3e-13,5e-13"),
        ("xrays", ",,,,9.6,3e-13,5e-13"),
        ("bands", "4000,18,17.8,13.3,9.6,,"),
    ] {
        scratch.write(
            &format!("{name}.csv"),
            format!("{header}\n0.5,0.03,2e20,{cells}\n"),
        );
    }
    scratch
}

#[test]
fn agn_names_only_the_sides_and_the_links_that_it_used() {
    let scratch = both_sides();
    let commands = ["both", "xrays", "bands"].map(|table| format!("agn {table}.csv"));
    assert_named_where_it_matters(
        &scratch,
        &commands,
        &[
            (
                "Galactic extinction was removed",
                "--already-corrected extinction",
            ),
            ("vandenberk2001", "--already-corrected lines"),
            ("conroy2009", "--already-corrected host"),
            (
                "duras2020",
                "--column flux_0p5_2=none --column flux_2_10=none",
            ),
            ("ueda2014", "--prior trained"),
            ("The Galactic column", "--nh-gal 2e21"),
            ("vestergaard2006", "--column hbeta_fwhm=none"),
        ],
    );
    let [both, xrays, bands] = commands.map(|command| run(&scratch, &command));
    both.says(&["fitted together"])
        .omits(&["steffen2006", "richards2006"]);
    assert_eq!(both.text.matches("flat cosmology").count(), 1);
    xrays
        .says(&["without usable photometry", "richards2006"])
        .omits(&["fitted together", "temple2021"]);
    bands.says(&["steffen2006"]);
    run(&scratch, "lbol bands.csv").says(&["H${\\beta}$ \\citep{vestergaard2006}"]);
}

#[test]
fn population_says_whose_shares_it_gives() {
    let scratch = crate::report::ever_deeper();
    scratch.write("area.csv", "flux_14_195,area\n1e-11,100\n1e-10,1000\n");
    for (options, claim, whose) in [
        ("", "those of the detected sources", "detected"),
        ("--area area.csv", "those of all AGN", "all"),
    ] {
        let found = run(&scratch, &format!("population agn.csv {options}"));
        found
            .says(&[
                claim,
                "to 60 of 60 sources",
                "fluxes (2--10 keV, 14--195 keV)",
                "verner1996",
            ])
            .omits(&["median", "photometry"]);
        assert_eq!(found.table.texts("shares_of")[0], whose);
    }
}

#[test]
fn fit_says_what_was_done_to_the_spectra() {
    let scratch = crate::fit::observatory();
    let mut spectrum = ogip::Spectrum::open(&scratch.path("data/thin.pi")).unwrap();
    spectrum.position_deg = None;
    spectrum.write(&scratch.path("data/nowhere.pi")).unwrap();
    spectrum.counts.fill(3.0);
    spectrum.write(&scratch.path("data/off.pi")).unwrap();

    let simple = "--redshift 0.05 --spectral-model simple";
    let commands = ["thin", "nowhere"].map(|name| format!("fit data/{name}.pi {simple}"));
    assert_named_where_it_matters(&scratch, &commands, &[("hi4pi", "--nh-gal 0")]);
    let commands = ["simple", "torus"]
        .map(|model| format!("fit data/buried.pi --redshift 0.05 --spectral-model {model}"));
    let [simple_fit, torus_fit] = commands.each_ref().map(|command| run(&scratch, command));
    simple_fit
        .omits(&["Compton losses", "balokovic2018", "We held"])
        .says(&[
            "SWIFT XRT spectra over 0.3--10 keV",
            "background was ignored",
            "cash1979",
        ]);
    torus_fit.says(&[
        "Compton losses",
        "balokovic2018",
        "tied to that along",
        "the covering factor",
    ]);
    assert!(
        run(&scratch, &format!("{} --compton-losses", commands[0]))
            .says(&["Compton losses"])
            .differs_from(&simple_fit)
    );

    run(
        &scratch,
        "fit data/nowhere.pi --spectral-model simple --group none --background data/off.pi",
    )
    .says(&[
        "Galactic column was unknown (and so part of the fitted column)",
        "not grouped",
        "the W form",
        "for lack of a redshift",
    ])
    .omits(&["cosmology"]);
    let options = "--energy 1keV:5keV --group 5000 --statistic chi2-gehrels --background data/off.pi --absorber tbabs --fix photon_index=1.75 --residuals bins.csv";
    run(&scratch, &format!("fit data/thin.pi {simple} {options}"))
        .says(&[
            "over 1--5 keV",
            "at least 5000 counts",
            "gehrels1986",
            "background was subtracted",
            "wilms2000",
            "held the photon index at 1.75",
        ])
        .omits(&["cash1979", "verner1996", "\\_"]);
    let bins = scratch.table("bins.csv");
    crate::support::assert_close(
        &[
            bins.numbers("energy_lo")[0],
            bins.numbers("energy_hi")[bins.rows() - 1],
        ],
        &[1.0, 5.0],
        0.005,
    );
}

#[test]
fn fit_names_its_table_models() {
    let scratch = crate::fit::observatory();
    crate::fit::write_optical_depths(&scratch);
    run(
        &scratch,
        "fit data/thin.pi --redshift 0.05 --exponential-table zero.fits --table-nh NH:1e24",
    )
    .says(&["zero.fits for the optical depth"])
    .omits(&["reprocessed", "balokovic2018", "Compton losses", "simplest"]);
}

#[test]
fn match_says_which_rows_it_kept() {
    let scratch = Scratch::with("a.csv", "name,ra,dec\nA1,10,0\nA2,20,0\nA3,30,0\n");
    scratch.write(
        "b.csv",
        "name,ra,dec\nA2,20,0.0001\nA1,10,0.0001\nB1,40,0\nB2,50,0\n",
    );
    for by in ["--radius 1arcsec", "--on name"] {
        for (join, kept, rows) in [
            ("inner", "only the pairs", 2),
            (
                "left",
                "the pairs, and the unmatched sources of the former",
                3,
            ),
            ("outer", "the pairs, and the unmatched sources of both", 5),
            ("anti", "only the unmatched sources of the former", 1),
            ("right-anti", "only the unmatched sources of the latter", 2),
        ] {
            let found = run(&scratch, &format!("match a.csv b.csv {by} --join {join}"));
            assert_eq!(
                found
                    .says(&[&format!("We kept {kept}: {rows} in all")])
                    .table
                    .rows(),
                rows
            );
        }
    }
    run(&scratch, "match a.csv --radius 11deg").says(&["removed none", "pairs is 2"]);
}

#[test]
fn training_says_what_it_learnt_from() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars -n 130 -o q.csv");
    let text = paragraph(
        &scratch,
        "train lbol q.csv --target true_log_lbol --map-size 4 --test-fraction 0.25 -o q.model",
    );
    for claim in [
        "130 sources in the catalogue's column ``true\\_log\\_lbol''",
        "a random 25 \\%",
        "trained on simulated SEDs",
    ] {
        assert_says(&text, claim);
    }
    assert!(!text.contains("steffen2006") && !text.contains("assef2010"));
    run(&scratch, "lbol q.csv --model q.model").says(&[
        "trained on the simulated sources of q.csv",
        "The sources are simulated",
    ]);

    scratch.run("simulate agn -n 100 -o all.csv");
    scratch.run("select all.csv --use-band wise_w4=redshift<0.12 -o agn.csv");
    let text = paragraph(
        &scratch,
        "train nh agn.csv --method silver --missing mean --folds 3 --target true_log_nh -o agn.model",
    );
    for claim in [
        "``true\\_log\\_nh''",
        "each of 3 folds",
        "the training sample's mean",
    ] {
        assert_says(&text, claim);
    }
}

/// A pipeline with every step that removes rows, on a file whose name is hostile to LaTeX.
fn pipeline() -> Scratch {
    let rows = "id,ra,dec,redshift,nh_gal,flux_0p5_2,flux_2_10\n1,10,0,1,2e20,1e-14,3e-14\n1,10,0,1.1,2e20,1e-14,3e-14\n\
        2,20,0,1,2e20,1e-14,\n3,30,0,3,2e20,1e-14,3e-14\n4,40,0,1,2e20,1e-14,3e-14\n";
    let scratch = Scratch::with("a_#%&$^~{é星.csv", rows);
    scratch.write("near.csv", "ra,dec\n40,0.0005\n").write(
        "study.toml",
        r#"steps = [
            { command = "select", name = "low_z", input = "a_#%&$^~{é星.csv", where = ["redshift < 2", "id > 0"] },
            { command = "unique", by = "id", highest = "redshift" },
            { command = "reject-blends", neighbours = "near.csv", radius = "3arcsec" },
            { command = "match", name = "with_galex", right = "near.csv", radius = "1arcsec", join = "left" },
            { command = "l2kev", absorber = "phabs-bcmc", photon_index = 1.9 },
            { command = "select", sort = "log_l2kev desc", top = 1, output = "out.csv" },
        ]"#,
    );
    scratch
}

#[test]
fn a_pipeline_states_its_cuts_and_none_of_its_own_names() {
    let scratch = pipeline();
    let found = Run {
        text: paragraph(&scratch, "run study.toml"),
        table: scratch.table("out.csv"),
    };
    found
        .says(&[
            "Of 5 sources in a\\_",
            "``redshift $<$ 2'' (leaving 4)",
            "the one with the highest ``redshift'', which left 3 of 4",
            "neighbour in near.csv within 3 arcsec, which left 2 of 3",
            "We matched the a\\_",
            "photon index 1.9",
            "only the Milky Way's absorption was removed for 1 source",
            "the first 1 in order of falling",
        ])
        .omits(&["galex", "low\\_z", "step"]);
    assert_eq!(found.table.numbers("redshift"), [1.1]);
}

#[test]
#[ignore = "needs LaTeX; .ci/run runs it"]
fn with_latex_the_paragraphs_and_their_references_compile() {
    let (spectra, study) = (crate::fit::observatory(), pipeline());
    for (scratch, command) in [
        (&study, "run study.toml"),
        (&quasars(), "lbol named.csv --anisotropy -o out.csv"),
        (&quasars(), "lbol xrays.csv --method posterior -o out.csv"),
        (&both_sides(), "agn both.csv -o out.csv"),
        (&agn(), "nh soft.csv --compare -o out.csv"),
        (
            &spectra,
            "fit data/buried.pi --redshift 0.05 --statistic chi2-gehrels --fix nh=3e23 -o out.csv",
        ),
    ] {
        assert!(paragraph(scratch, command).is_ascii());
        for (preamble, style) in [
            ("{article}\\usepackage{natbib}", "plainnat"),
            ("{aastex631}", "aasjournal"),
        ] {
            let paper = format!(
                "\\documentclass{preamble}\\begin{{document}}\\input{{page_figures/methods}}\n\
                 \\bibliographystyle{{{style}}}\\bibliography{{page_figures/methods}}\\end{{document}}\n"
            );
            scratch.write(&format!("{style}.tex"), paper);
            let latex = [
                "pdflatex",
                "-halt-on-error",
                "-interaction=nonstopmode",
                "-draftmode",
            ];
            for program in [&latex[..], &["bibtex"], &latex, &latex] {
                let output = Command::new(program[0])
                    .args(&program[1..])
                    .arg(style)
                    .current_dir(scratch.path(""))
                    .output()
                    .unwrap();
                assert!(
                    output.status.success(),
                    "{command}\n{}",
                    String::from_utf8_lossy(&output.stdout)
                );
            }
            let log = scratch.read(&format!("{style}.log"));
            assert!(
                !log.contains("undefined") && !log.contains("Missing character"),
                "{command}\n{log}"
            );
        }
    }
}

#[test]
fn the_citation_file_agrees_with_the_paragraph() {
    let file = std::fs::read_to_string(repository().join("CITATION.cff")).unwrap();
    let scratch = quasars();
    paragraph(&scratch, "lbol lost.csv -o out.csv");
    for fact in [env!("CARGO_PKG_VERSION"), "The agnometer developers"] {
        assert_says(&file, fact);
        assert_says(&scratch.read("page_figures/methods.bib"), fact);
    }
}
