//! `--report`: the page and its folder of figures.

use std::fs;

use crate::support::{Scratch, assert_says};

pub(crate) const HOSTILE: &str = "<script>alert(1)</script>";
const ESCAPED: &str = "&lt;script&gt;alert(1)&lt;/script&gt;";
const HEADER: &str = "name,redshift,ebv,sdss_u_mag,sdss_g_mag,sdss_r_mag,sdss_i_mag,sdss_z_mag\n";

/// A catalogue's row for a quasar of this r magnitude.
pub(crate) fn quasar(name: &str, redshift: &str, r: f64) -> String {
    format!(
        "{name},{redshift},0.03,{},{},{r},{},{}\n",
        r + 0.3,
        r + 0.2,
        r - 0.05,
        r - 0.1
    )
}

/// A folder with `q.csv`: the quasars Q1, Q2, ..., each fainter than the last, and then a hostile name.
pub(crate) fn quasars(count: u32) -> Scratch {
    let rows = (1..=count).map(|i| {
        quasar(
            &format!("Q{i}"),
            "1.2",
            17.0 + 3.0 * f64::from(i) / f64::from(count),
        )
    });

    Scratch::with(
        "q.csv",
        HEADER.to_owned() + &rows.collect::<String>() + &quasar(HOSTILE, "1.5", 19.0),
    )
}

/// A folder with `agn.csv`: AGN whose 2-10 keV flux falls from a bare nucleus's to a buried one's.
pub(crate) fn ever_deeper() -> Scratch {
    let rows = (0..60).map(|step| format!("0.02,2e20,{:e},3e-11\n", 2e-11 * 0.89f64.powi(step)));
    Scratch::with(
        "agn.csv",
        "redshift,nh_gal,flux_2_10,flux_14_195\n".to_owned() + &rows.collect::<String>(),
    )
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}`");
    }
    // The script and the packed files are not for reading.
    let mut shown = text.split("<script").next().unwrap().split("data-gzip=\"");
    assert!(!shown.next().unwrap().contains("NaN"));
    assert!(shown.all(|rest| !rest.split_once('"').unwrap().1.contains("NaN")));
}

/// The y values of one series in a figure's table of numbers.
fn series(scratch: &Scratch, file: &str, name: &str) -> Vec<f64> {
    let table = scratch.table(file);
    table
        .texts("series")
        .iter()
        .zip(table.numbers("y"))
        .filter(|row| row.0 == name)
        .map(|row| row.1)
        .collect()
}

#[test]
fn a_name_that_is_markup_stays_text() {
    let scratch = quasars(2);
    scratch.run("lbol q.csv -o out.csv --report page.html");
    let (page, figure) = (
        scratch.read("page.html"),
        scratch.read("page_figures/source-3.svg"),
    );
    assert!(!page.contains(HOSTILE) && !figure.contains(HOSTILE));
    assert!(
        page.contains(&format!(">{ESCAPED}</span>"))
            && figure.contains(&format!(">{ESCAPED}</text>"))
    );
}

#[test]
fn the_sed_shows_the_catalogues_own_photometry() {
    let scratch = Scratch::with(
        "q.csv",
        "redshift,ebv,sdss_g_ab,sdss_r_ab,sdss_i_ab\n1,0.1,20,20,20\n",
    );
    scratch.run("lbol q.csv -o out.csv --report page.html");
    let [observed, corrected] =
        ["Observed", "Corrected"].map(|name| series(&scratch, "page_figures/source-1.csv", name));
    // AB 20 at 6000 A and z = 1 is 44.97668; the r band lies at 6158 A, behind 2.285 x 0.1 mag.
    assert!(
        (observed[1] - (44.976_68 + (6000.0_f64 / 6158.0).log10())).abs() < 0.005,
        "{observed:?}"
    );
    assert!(
        (corrected[1] - observed[1] - 0.4 * 0.2285).abs() < 0.025,
        "{corrected:?}"
    );
}

#[test]
fn a_large_table_lists_its_extremes_its_flags_and_the_sources_named() {
    let scratch = quasars(3000);
    scratch.write("q.csv", scratch.read("q.csv") + &quasar("Lost", "", 19.0));
    let printed =
        scratch.run("lbol q.csv -o out.csv --report page.html --report-source q1500,row:1200,Q0");
    assert_says(&printed, "no source is called Q0");
    let page = scratch.read("page.html");
    assert_holds(
        &page,
        &[
            ">Q1<",
            ">Q3000<",
            ">Q1500<",
            ">Q1200<",
            ">Lost<",
            "no_redshift",
            "Number per cell",
        ],
    );
    assert!(!page.contains(">Q1501<"));
    assert_eq!(
        series(&scratch, "page_figures/luminosities.csv", "1")
            .iter()
            .sum::<f64>(),
        3001.0
    );

    scratch.run("lbol q.csv -o again.csv --report again.html --threads 1");
    assert_eq!(
        scratch.read("again_figures/luminosities.svg"),
        scratch.read("page_figures/luminosities.svg")
    );
    assert_eq!(scratch.read("again.csv"), scratch.read("out.csv"));
}

#[test]
fn one_row_no_rows_and_only_flagged_rows_make_sense() {
    let cases = [
        (quasar("Alone", "1.2", 19.0), "Rest wavelength"),
        (String::new(), "The table has no rows"),
        (
            quasar("A", "", 19.0) + &quasar("B", "", 19.0),
            "No row has a value",
        ),
    ];
    for (rows, expected) in cases {
        let scratch = Scratch::with("q.csv", HEADER.to_owned() + &rows);
        scratch.run("lbol q.csv -o out.csv --report page.html");
        assert_holds(&scratch.read("page.html"), &[expected, "Methods"]);
        assert!(!scratch.path("page_figures/luminosities.svg").exists());
    }
}

#[test]
fn a_page_is_replaced_only_when_asked_and_takes_its_old_figures_with_it() {
    let scratch = quasars(3);
    scratch.run("lbol q.csv -o out.csv --report page.html");
    scratch.refuse(
        "lbol q.csv -o new.csv --report page.html",
        &["--report", "--overwrite"],
    );
    scratch.refuse(
        "lbol q.csv -o new.csv --report q.csv",
        &["must end in .html"],
    );
    scratch.refuse(
        "lbol q.csv -o new.csv --report-source Q1",
        &["add --report"],
    );
    assert!(!scratch.path("new.csv").exists());

    scratch
        .write("page_figures/mine.svg", "mine")
        .write("q.csv", HEADER.to_owned() + &quasar("Q1", "1", 19.0));
    scratch.run("lbol q.csv -o out.csv --report page.html --overwrite");
    let mut files: Vec<_> = fs::read_dir(scratch.path("page_figures"))
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    files.sort();
    assert_eq!(
        files,
        [
            "methods.bib",
            "methods.tex",
            "mine.svg",
            "source-1.csv",
            "source-1.svg"
        ]
    );
}

#[test]
fn nh_shows_a_posterior_that_agrees_with_its_table() {
    let scratch = Scratch::new();
    let header = "name,redshift,nh_gal,flux_2_10,flux_14_195\n";
    scratch.write(
        "agn.csv",
        format!("{header}Bare,0.02,2e20,1.5e-11,3e-11\nBuried,0.02,2e20,3e-13,3e-11\n"),
    );
    scratch.run("nh agn.csv -o out.csv --report page.html");
    assert_holds(
        &scratch.read("page.html"),
        &[
            "Buried",
            "Compton-thick",
            "flux_2_10",
            "Verner et al. 1996, ApJ",
        ],
    );

    let plot = scratch.table("page_figures/source-2.csv");
    let (names, [lo, hi, density]) = (
        plot.texts("series"),
        ["x_lo", "x_hi", "y"].map(|name| plot.numbers(name)),
    );
    let thick = (0..plot.rows()).filter(|&row| names[row] == "Posterior" && lo[row] >= 24.0);
    let area: f64 = thick.map(|row| density[row] * (hi[row] - lo[row])).sum();
    assert!(
        area > 0.5 && (area - scratch.table("out.csv").numbers("p_compton_thick")[1]).abs() < 1e-4,
        "{area}"
    );

    scratch.run("simulate agn -n 40 -o simulated.csv");
    scratch.run("nh simulated.csv -o silver.csv --method pfeifle --compare --report other.html");
    assert_holds(
        &scratch.read("other.html"),
        &[
            "These sources are simulated",
            "Pfeifle et al. 2022, ApJS",
            "90 % interval",
        ],
    );
}

#[test]
fn match_shows_the_offset_between_two_tables() {
    let scratch = Scratch::with("a.csv", "name,ra,dec\nA1,10,0\nA2,20,0\nA3,30,0\n");
    scratch.write("b.csv", "name,ra,dec\nA2,20,0.0001\nA1,10,0.0001\n");
    scratch.run("match a.csv b.csv --radius 1arcsec -o out.csv --report page.html");
    assert_holds(
        &scratch.read("page.html"),
        &[
            "0.360″ north",
            "Of 3 sources with a position in the former, 2 had a partner",
            "unmatched",
        ],
    );
    scratch.run("match a.csv b.csv --on name -o names.csv --report names.html");
    assert_holds(
        &scratch.read("names.html"),
        &["equal “name” in a.csv and “name” in b.csv"],
    );
}

#[test]
fn fit_shows_the_spectrum_with_its_residuals() {
    let scratch = crate::fit::observatory();
    scratch.run("fit data/thin.pi data/buried.pi --redshift 0.05 --nh-gal 3e20 -o out.csv --report page.html");
    assert_holds(
        &scratch.read("page.html"),
        &["thin.pi", "Residual (σ)", "an iron line", "Cash 1979, ApJ"],
    );
    let [data, model] = ["Data", "Model"].map(|name| {
        series(&scratch, "page_figures/source-1.csv", name)
            .iter()
            .sum::<f64>()
    });
    assert!((data / model - 1.0).abs() < 0.01, "{data} against {model}");
}

#[test]
fn training_shows_its_held_out_scores() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars -n 200 -o q.csv");
    scratch
        .run("train lbol q.csv --target true_log_lbol --map-size 4 -o q.model --report lbol.html");
    assert_holds(
        &scratch.read("lbol.html"),
        &[
            "Held-out",
            "data-name=\"map\"",
            "simulated sources of q.csv",
        ],
    );
    scratch.run("simulate agn -n 150 -o agn.csv");
    scratch.run("train nh agn.csv --method silver --folds 3 -o agn.model --report nh.html");
    assert_holds(
        &scratch.read("nh.html"),
        &["Cross-validated", "Spearman", "Silver et al. 2023, A&amp;A"],
    );
}

#[test]
fn a_pipeline_gets_one_page_with_every_step() {
    let scratch = quasars(10);
    let steps = "[[steps]]\ncommand = 'select'\ninput = '../q.csv'\nwhere = 'redshift < 1.3'\n[[steps]]\ncommand = 'lbol'\noutput = 'out.csv'\n";
    scratch
        .write("study/run.toml", steps)
        .run("run study/run.toml --report page.html --report-source Q4");
    assert_holds(
        &scratch.read("page.html"),
        &[
            "1. select",
            "What was cut",
            "redshift &lt; 1.3",
            "2. lbol",
            ">Q4<",
        ],
    );
    assert!(scratch.path("page_figures/step2-source-4.svg").exists());

    scratch
        .write(
            "study/own.toml",
            format!("report = 'own.html'\noverwrite = true\n{steps}"),
        )
        .run("run study/own.toml");
    assert_holds(
        &scratch.read("study/own.html"),
        &["agnometer run: own.toml"],
    );
}

#[test]
fn a_source_is_found_by_its_position_under_any_surveys_name() {
    let scratch = quasars(200);
    scratch.write(
        "q.csv",
        scratch.read("q.csv") + &quasar("074521.78+473436.2", "1.2", 18.5),
    );
    let printed = scratch.run("lbol q.csv -o out.csv --method posterior --report page.html --report-source SDSSJ074521.78+473436.2");
    assert!(!printed.contains("no source is called"));
    assert!(scratch.path("page_figures/source-202.svg").exists());
}

#[test]
fn limits_are_drawn_and_counted_apart_from_measurements() {
    let scratch = ever_deeper();
    scratch.run("nh agn.csv -o out.csv --report page.html");
    let (out, page) = (scratch.table("out.csv"), scratch.read("page.html"));
    let of_kind = |sign: f64, column: &str| -> Vec<f64> {
        let rows = out
            .numbers("log_nh_censored")
            .into_iter()
            .zip(out.numbers(column));
        rows.filter(|row| row.0 == sign).map(|row| row.1).collect()
    };
    let [measured, upper, lower] = [(0.0, "log_nh"), (-1.0, "log_nh_hi"), (1.0, "log_nh_lo")]
        .map(|(sign, column)| of_kind(sign, column));

    // The second panel has a point for each source, after the first panel's bins.
    for (name, expected) in [
        ("Measured", &measured),
        ("Upper limits", &upper),
        ("Lower limits", &lower),
    ] {
        let drawn = series(&scratch, "page_figures/columns.csv", name);
        let (bins, points) = drawn.split_at(drawn.len() - expected.len());
        assert!(!expected.is_empty() && bins.iter().sum::<f64>() == expected.len() as f64);
        crate::support::assert_close(points, expected, 1e-4);
    }

    let within = |values: &[f64], from: f64, to: f64| {
        values
            .iter()
            .filter(|&value| (from..to).contains(value))
            .count()
    };
    let undecided = within(&upper, 22.0, 99.0);
    assert!(undecided > 0);
    for (class, numbers) in [
        (
            "Unobscured",
            [within(&measured, 0.0, 22.0), within(&upper, 0.0, 22.0)],
        ),
        ("Obscured", [within(&measured, 22.0, 23.0), 0]),
        ("Undecided: upper limit", [0, undecided]),
    ] {
        let row = page.split(&format!("<tr><td>{class}</td>")).nth(1).unwrap();
        let cells: Vec<_> = row
            .split("</td>")
            .skip(1)
            .take(2)
            .map(|cell| cell.rsplit('>').next().unwrap())
            .collect();
        assert_eq!(cells, numbers.map(|number| number.to_string()), "{class}");
    }
    assert_holds(
        &page,
        &[
            &format!("<span>&lt; {:.2}</span>", upper[0]),
            &format!("<span>&gt; {:.2}</span>", lower[0]),
        ],
    );
}
