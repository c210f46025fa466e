//! `agnometer fit`, on simulated spectra.

use approx::assert_relative_eq;
use ogip::{Response, Spectrum, TableModel, TableParameter};
use xray_fit::simulate::{self, Simulator};
use xray_model::{EnergyGrid, Line, Torus};

use crate::support::{Scratch, assert_says};

fn seyfert(nh: f64) -> xray_model::Spectrum {
    xray_model::Spectrum {
        redshift: 0.05,
        nh_gal: 3e20,
        nh,
        norm: 2e-3,
        ..xray_model::Spectrum::power_law(1.8)
    }
}

/// The expected counts, rounded, so that a fit returns the truth.
fn observe(source: &xray_model::Spectrum, response: &Response, exposure_s: f64) -> Spectrum {
    let rates = response.fold(&source.photons_on(response.matrix().energies()));
    Spectrum::new(
        rates
            .iter()
            .map(|rate| (rate * exposure_s).round())
            .collect(),
        exposure_s,
    )
}

fn write_responses(scratch: &Scratch, folder: &str) {
    let folder = scratch.path(folder);
    std::fs::create_dir_all(&folder).unwrap();
    let (matrix, area) = simulate::ccd();
    matrix.write(&folder.join("ccd.rmf")).unwrap();
    area.write(&folder.join("ccd.arf")).unwrap();
    simulate::bat().write(&folder.join("bat.rsp")).unwrap();
}

/// A folder `data` with responses, and a bare, a thin and a buried source.
pub(crate) fn observatory() -> Scratch {
    let scratch = Scratch::new();
    let path = |name: &str| scratch.path("data").join(name);
    write_responses(&scratch, "data");
    let [ccd, bat] = simulate::responses();
    let buried = xray_model::Spectrum {
        scattered_fraction: 0.02,
        line: Some(Line::iron(5e-6)),
        ..seyfert(3e23)
    };
    for (name, source) in [
        ("bare", seyfert(0.0)),
        ("thin", seyfert(2e22)),
        ("buried", buried),
    ] {
        let mut spectrum = observe(&source, &ccd, 2e7);
        (spectrum.telescope, spectrum.instrument) = ("SWIFT".into(), "XRT".into());
        (spectrum.matrix_file, spectrum.area_file) =
            (Some("ccd.rmf".into()), Some("ccd.arf".into()));
        spectrum.position_deg = Some([187.28, 2.05]);
        spectrum.write(&path(&format!("{name}.pi"))).unwrap();
    }
    Simulator::new(1)
        .survey(&buried, &bat)
        .write(&path("buried_bat.pha"))
        .unwrap();
    scratch
}

/// `source.pha` and `bat.pha`, with responses that their headers name, for the manual's commands.
pub(crate) fn write_examples(scratch: &Scratch) {
    write_responses(scratch, "");
    let [ccd, bat] = simulate::responses();
    let mut simulator = Simulator::new(1);
    let [mut soft, _] = simulator.exposure(&seyfert(1e23), &ccd);
    (soft.matrix_file, soft.area_file) = (Some("ccd.rmf".into()), Some("ccd.arf".into()));
    soft.write(&scratch.path("source.pha")).unwrap();
    let mut hard = simulator.survey(&seyfert(1e23), &bat);
    hard.matrix_file = Some("bat.rsp".into());
    hard.write(&scratch.path("bat.pha")).unwrap();
}

const KNOWN: &str = "--redshift 0.05 --nh-gal 3e20";

#[test]
fn spectra_become_rows_with_columns_limits_and_luminosities() {
    let scratch = observatory();
    scratch.run(&format!(
        "fit data/bare.pi data/thin.pi data/buried.pi {KNOWN} -o out.fits --residuals bins.csv"
    ));
    let out = scratch.table("out.fits");
    assert_eq!(out.texts("fit_status"), ["ok"; 3]);
    assert_eq!(out.texts("spectral_model"), ["simple", "simple", "complex"]);
    assert_eq!(out.numbers("log_nh_censored"), [-1.0, 0.0, 0.0]);
    assert_eq!(out.numbers("nh_reliable"), [0.0, 1.0, 1.0]);
    let log_nh = out.numbers("log_nh");
    assert!(log_nh[0] < 20.0 && out.numbers("log_nh_lo")[0].is_nan());
    assert_relative_eq!(log_nh[1], 2e22f64.log10(), epsilon = 0.003);
    assert_relative_eq!(log_nh[2], 3e23f64.log10(), epsilon = 0.003);
    // D_L = 222.29 Mpc, and K (1+z)^-2 ∫ E^-0.8 dE over 2-10 keV = 6.3389e-12 erg/s/cm².
    for log_luminosity in out.numbers("log_l2_10_intrinsic") {
        assert_relative_eq!(log_luminosity, 43.5738, epsilon = 0.003);
    }

    let bins = scratch.table("bins.csv");
    assert_eq!(bins.numbers("row").last(), Some(&3.0));
    assert_relative_eq!(bins.numbers("energy_lo")[0], 0.3, epsilon = 1e-9);
    assert_relative_eq!(
        bins.numbers("rate")[5],
        bins.numbers("model")[5],
        max_relative = 0.01
    );
}

#[test]
fn a_bad_row_fails_alone_and_by_name() {
    let scratch = observatory();
    scratch.write("data/junk.pi", "not FITS").write(
        "data/list.csv",
        "id,spectrum,rmf,arf,spectrum_2,redshift,nh_gal\n\
         007,buried.pi,,,buried_bat.pha,0.05,3e20\n\
         b,thin.pi,lost.rmf,,,0.05,3e20\n\
         c,thin.pi,bat.rsp,none,,0.05,3e20\n\
         d,thin.pi,,none,,0.05,3e20\n\
         e,junk.pi,,,,0.05,3e20\n\
         f,,,,,0.05,3e20\n\
         g,thin.pi,,,,55,3e20\n\
         h,thin.pi,,,,0.05,3e20\n",
    );
    scratch.run("fit data/list.csv --joint-rmf data/bat.rsp -o out.csv");
    let out = scratch.table("out.csv");
    assert_eq!(out.texts("id")[0], "007");
    assert_eq!(
        out.texts("fit_status"),
        [
            "ok",
            "bad_file",
            "mismatched_files",
            "bad_file",
            "bad_file",
            "no_spectrum",
            "bad_value",
            "ok"
        ]
    );
    for (message, name) in out.texts("fit_message")[1..]
        .iter()
        .zip(["lost.rmf", "bat.rsp", "ARF", "junk.pi"])
    {
        assert_says(message, name);
    }
    assert!(
        out.numbers("log_nh")[1..7]
            .iter()
            .all(|value| value.is_nan())
    );
    assert_eq!(out.texts("statistic_name")[0], "cstat+chi2");
    assert!(out.numbers("flux_14_195")[0] > 1e-11 && out.numbers("constant_2")[7].is_nan());

    let one_thread = scratch
        .command("fit data/list.csv --joint-rmf data/bat.rsp --quiet")
        .env("RAYON_NUM_THREADS", "1")
        .output();
    assert_eq!(
        String::from_utf8(one_thread.unwrap().stdout).unwrap(),
        scratch.read("out.csv")
    );
}

#[test]
fn a_missing_redshift_gives_no_column_and_the_header_gives_the_galaxy() {
    let scratch = observatory();
    scratch.run("fit data/thin.pi -o out.csv");
    let out = scratch.table("out.csv");
    assert_eq!(out.texts("fit_status"), ["no_redshift"]);
    assert!(out.numbers("log_nh")[0].is_nan() && out.numbers("log_l2_10")[0].is_nan());
    // HI4PI has 1.7e20 towards 3C 273.
    assert_relative_eq!(out.numbers("fit_nh_gal")[0], 1.7e20, max_relative = 0.15);
}

#[test]
fn a_redshift_of_zero_is_doubted() {
    let scratch = observatory();
    scratch.run("fit data/thin.pi --redshift 0 --nh-gal 3e20 -o out.csv");
    let out = scratch.table("out.csv");
    assert_says(&out.texts("fit_flags")[0], "zero_redshift");
    assert!(out.numbers("log_nh")[0] > 22.0);
}

#[test]
fn fluxes_and_predictions_come_with_intervals() {
    let scratch = observatory();
    scratch.run(&format!(
        "fit data/thin.pi {KNOWN} --predict 0.5keV:8keV --predict swift-xrt:0.3keV:10keV \
         --predict data/ccd.rmf+data/ccd.arf:0.3keV:10keV -o out.csv"
    ));
    let out = scratch.table("out.csv");
    let rate = out.numbers("net_counts")[0] / 2e7;
    for (name, truth, tolerance) in [
        (
            "predicted_flux_0p5_8",
            seyfert(2e22).energy_flux(0.5, 8.0),
            0.003,
        ),
        ("predicted_rate_ccd_0p3_10", rate, 0.003),
        ("predicted_rate_swift_xrt_0p3_10", rate, 0.02),
        ("log_l2_10_intrinsic", 43.5738, 1e-4),
    ] {
        let [lo, value, hi] = ["_lo", "", "_hi"].map(|end| out.numbers(&format!("{name}{end}"))[0]);
        assert_relative_eq!(value / truth, 1.0, epsilon = tolerance);
        assert!(lo < value && value < hi && hi < 1.01 * lo, "{name}");
    }
}

#[test]
fn a_compton_thick_source_needs_no_table() {
    let scratch = Scratch::new();
    write_responses(&scratch, "");
    let source = xray_model::Spectrum {
        torus: Some(Torus {
            nh: 2e24,
            covering_factor: 0.5,
            cos_inclination: 0.3,
        }),
        compton_losses: true,
        scattered_fraction: 0.01,
        ..seyfert(2e24)
    };
    observe(&source, &simulate::responses()[0], 2e8)
        .write(&scratch.path("thick.pi"))
        .unwrap();
    scratch.run(&format!("fit thick.pi --rmf ccd.rmf --arf ccd.arf --energy 0.5keV:10keV {KNOWN} -o out.csv --report page.html"));
    let out = scratch.table("out.csv");
    assert_eq!(out.texts("spectral_model"), ["torus"]);
    assert_eq!(out.texts("fit_status"), ["ok"]);
    assert_relative_eq!(out.numbers("log_nh")[0], 24.3, epsilon = 0.03);
    let page = scratch.read("page.html");
    for words in [
        "own Monte Carlo",
        "Baloković et al. 2018, ApJ",
        "column was tied",
        ">torus<",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_pipeline_can_fix_parameters_and_choose_channels() {
    let scratch = observatory();
    scratch.write(
        "data/fit.toml",
        r#"
        [[steps]]
        command = "fit"
        input = "buried.pi"
        joint = "buried_bat.pha"
        joint_rmf = "bat.rsp"
        redshift = 0.05
        nh_gal = 3e20
        spectral_model = "complex"
        energy = ["2keV:8keV", "14keV:50keV"]
        group = 1
        fix = { photon_index = 1.8, constant_2 = 1 }
        output = "out.csv"
        "#,
    );
    scratch.run("run data/fit.toml");
    let out = scratch.table("data/out.csv");
    assert_eq!(out.numbers("photon_index"), [1.8]);
    assert_eq!(out.numbers("dof"), [600.0 + 4.0 - 4.0]);
    assert_relative_eq!(out.numbers("nh")[0], 3e23, max_relative = 0.01);
}

/// `zero.fits`, a table of optical depths.
pub(crate) fn write_optical_depths(scratch: &Scratch) {
    let energies = EnergyGrid::logarithmic(0.1, 20.0, 3000);
    let depths = |nh: f64| {
        energies
            .bins_kev()
            .iter()
            .map(move |&bin| (nh * xray_model::Absorber::Phabs.bin_cross_section_cm2(bin)) as f32)
    };
    let column = TableParameter {
        name: "NH".into(),
        logarithmic: false,
        initial: 1.0,
        frozen: false,
        bounds: [0.01, 10.0],
        values: vec![0.01, 10.0],
    };
    let spectra = vec![depths(1e22).chain(depths(1e25)).collect()];
    let table = TableModel {
        path: Default::default(),
        additive: false,
        redshifted: true,
        outside: [None; 2],
        parameters: vec![column],
        energies,
        spectra,
    };
    table.write(&scratch.path("zero.fits")).unwrap();
}

#[test]
fn a_table_model_file_can_be_the_absorber() {
    let scratch = observatory();
    write_optical_depths(&scratch);

    let fit = format!("fit data/thin.pi {KNOWN} --exponential-table zero.fits");
    scratch.refuse(&fit, &["NH", "unit"]);
    scratch.run(&format!("{fit} --table-nh NH:1e24 -o out.csv"));
    let out = scratch.table("out.csv");
    assert_eq!(out.texts("spectral_model"), ["torus"]);
    assert_relative_eq!(out.numbers("nh")[0], 2e22, max_relative = 0.01);
}

#[test]
fn mistakes_are_refused_before_any_fit() {
    let scratch = observatory();
    scratch.write("other.csv", "a,b\n1,2\n");
    scratch.refuse("fit data/thim.pi", &["thin.pi"]);
    scratch.refuse("fit other.csv", &["`spectrum`"]);
    scratch.refuse("fit data/thin.pi --fix gamma=2", &["photon_index"]);
    scratch.refuse("fit data/thin.pi --nh-gal 0.03", &["cm^-2"]);
    scratch.refuse(
        "fit data/thin.pi --spectral-model table",
        &["additive table"],
    );
    scratch.refuse("fit data/thin.pi --fix covering_factor=2", &["0.1 to 1"]);
    scratch.refuse("fit data/thin.pi --predict xmn:2keV:10keV", &["swift-xrt"]);
    scratch.refuse("fit data/thin.pi --predict rosat:2keV:10keV", &["2.4 keV"]);
    scratch.refuse(
        "fit data/thin.pi --predict data/ccd.rmf:2keV:10keV",
        &["ARF"],
    );
    scratch.refuse(
        "fit data/thin.pi data/bare.pi --joint data/buried_bat.pha",
        &["spectrum_2"],
    );

    let before = std::fs::read(scratch.path("data/ccd.arf")).unwrap();
    scratch.refuse(
        "fit data/thin.pi -o data/ccd.arf --format fits --overwrite",
        &["never replaced"],
    );
    assert_eq!(std::fs::read(scratch.path("data/ccd.arf")).unwrap(), before);
}

#[test]
fn a_noisy_joint_fit_holds_its_truth() {
    let scratch = Scratch::new();
    write_examples(&scratch);
    scratch.run(&format!(
        "fit source.pha --joint bat.pha {KNOWN} -o out.csv"
    ));
    assert_relative_eq!(
        scratch.table("out.csv").numbers("log_nh")[0],
        23.0,
        epsilon = 0.1
    );
}

#[test]
fn train_nh_takes_the_results_and_leaves_out_failed_rows() {
    let scratch = observatory();
    let row = |number: usize| {
        format!(
            "{}.pi,0.05,{}\n",
            ["bare", "thin", "buried", "lost"][number % 4],
            0.4 * (number % 4) as f64 + 0.001 * number as f64 - 0.2
        )
    };
    scratch.write(
        "data/list.csv",
        format!(
            "spectrum,redshift,colour\n{}",
            (0..60).map(row).collect::<String>()
        ),
    );
    scratch.run("fit data/list.csv --nh-gal 3e20 -o fits.fits");
    let summary = scratch
        .run("train nh fits.fits --target log_nh --method silver --features colour -o mine.model");
    assert_says(&summary, "45");
}
