//! A report as a browser shows it. These tests need Chromium, and `.ci/run` runs them.

use serde_json::json;

use crate::{
    browser::Browser,
    report::{HOSTILE, quasar, quasars},
    support::{Scratch, assert_says},
};

const LISTED: &str =
    "[...document.querySelectorAll('.list tbody tr')].filter((row) => !row.hidden)";

/// One cell of each row that the list shows.
fn cells(browser: &mut Browser, column: usize) -> Vec<String> {
    let cells = format!("{LISTED}.map((row) => row.cells[{column}].firstChild.textContent)");
    serde_json::from_value(browser.evaluate(&cells)).unwrap()
}

/// What the search box holds, and the row whose plot is shown.
fn state(browser: &mut Browser) -> serde_json::Value {
    browser.evaluate("[document.querySelector('input').value, document.querySelector('.chosen figure').dataset.name]")
}

fn agn_page() -> (Scratch, Browser) {
    let scratch = Scratch::new();
    scratch.run("simulate agn -n 100 -o agn.csv");
    scratch.run("nh agn.csv --nh-gal 1.7e20 --compare -o out.csv --report page.html");
    let browser = Browser::open(&scratch.path("page.html"));
    (scratch, browser)
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_a_search_shows_the_sources_plot() {
    let scratch = quasars(30);
    scratch.run("lbol q.csv -o out.csv --report page.html");
    let page = scratch.path("page.html");
    let mut browser = Browser::open(&page);
    let shown = "[...document.querySelectorAll('.list tbody tr')].filter((row) => row.offsetHeight > 0).length";
    let plot = "{ const svg = document.querySelector('.chosen figure > svg');
        svg && svg.getBoundingClientRect().height > 100 ? [...svg.querySelectorAll('text')].map((text) => text.textContent) : [] }";
    assert_eq!(browser.evaluate(shown), 31);

    for (typed, rows, title) in [
        ("q17", 1, "Q17"),
        ("Q 2", 11, "Q2"),
        ("<script>", 1, HOSTILE),
    ] {
        browser.type_into(".sources input", typed);
        assert_eq!(browser.evaluate(shown), rows, "{typed}");
        let texts = browser.evaluate(plot);
        assert!(
            ["Predicted", title]
                .iter()
                .all(|&text| texts.as_array().unwrap().contains(&text.into())),
            "{texts}"
        );
    }
    browser.type_into(".sources input", "no such source");
    assert_eq!(
        browser.evaluate("document.querySelector('.chosen').textContent"),
        "No source matches."
    );

    assert_eq!(browser.requests(), [format!("file://{}", page.display())]);
    assert!(
        browser.complaints().is_empty(),
        "{:?}",
        browser.complaints()
    );
    // A complaint would have been seen.
    browser.evaluate("console.error('seen')");
    assert_eq!(browser.complaints().len(), 1);
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_a_large_page_finds_positions_explains_misses_and_saves_every_file() {
    let scratch = quasars(2500);
    scratch.write(
        "q.csv",
        scratch.read("q.csv") + &quasar("074521.78+473436.2", "1.2", 15.0),
    );
    scratch.run("lbol q.csv --method posterior -o out.csv --report page.html");
    let mut browser = Browser::open(&scratch.path("page.html"));
    browser.type_into("input", "Q1250");
    assert_says(
        browser
            .evaluate("document.querySelector('.chosen').textContent")
            .as_str()
            .unwrap(),
        "again with --report-source",
    );
    for typed in ["SDSS J074521", "J074521.78+473436.2", "473436"] {
        browser.type_into("input", typed);
        assert_eq!(cells(&mut browser, 0), ["074521.78+473436.2"], "{typed}");
    }

    for file in [
        "source-2502.csv",
        "luminosities.csv",
        "methods.tex",
        "methods.bib",
    ] {
        browser.save(&format!("[data-file='{file}']"), &scratch.path("saved"));
        assert_eq!(
            scratch.read(&format!("saved/{file}")),
            scratch.read(&format!("page_figures/{file}"))
        );
    }
    browser.save("[data-file='source-2502.svg']", &scratch.path("saved"));
    assert_says(
        &scratch.read("saved/source-2502.svg"),
        ">074521.78+473436.2</text>",
    );
    assert!(
        browser.complaints().is_empty(),
        "{:?}",
        browser.complaints()
    );
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_a_small_table_is_searched_by_class_and_sorted() {
    let (scratch, mut browser) = agn_page();
    let out = scratch.table("out.csv");
    let thick = out
        .texts("nh_class")
        .iter()
        .filter(|class| *class == "compton_thick")
        .count();
    browser.type_into("input", "Compton-thick");
    assert!(thick > 0);
    assert_eq!(cells(&mut browser, 0).len(), thick);

    browser.type_into("input", " ");
    for sign in [1.0, -1.0] {
        browser.click(".list th:nth-child(2) button");
        let cells = cells(&mut browser, 1);
        let number = |cell: &String| {
            cell.trim_start_matches(['<', '>', ' '])
                .parse::<f64>()
                .map_or(f64::INFINITY, |it| sign * it)
        };
        assert!(
            cells.len() == 100 && cells.iter().map(number).is_sorted(),
            "{cells:?}"
        );
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_tab_and_back_keep_the_chosen_source() {
    let scratch = quasars(30);
    scratch.run("lbol q.csv -o out.csv --report page.html");
    let mut browser = Browser::open(&scratch.path("page.html"));
    browser.type_into("input", "Q2");
    browser.click(".list tbody tr:nth-child(25)");
    let mut stops = Vec::new();
    for _ in 0..5 {
        browser.press("Tab", 9);
        assert_eq!(state(&mut browser), json!(["Q2", "source-25"]));
        stops.push(browser.evaluate("document.activeElement.closest('th, tr, figure').tagName"));
    }
    assert_eq!(stops, ["TH", "TH", "TH", "TR", "FIGURE"]);
    browser.evaluate("document.querySelector('.current').focus()");
    browser.press("ArrowDown", 40);
    assert_eq!(state(&mut browser), json!(["Q2", "source-26"]));

    browser.visit(
        &scratch
            .write("other.html", "<p>Elsewhere")
            .path("other.html"),
    );
    browser.back("Page.loadEventFired");
    assert_eq!(state(&mut browser), json!(["Q2", "source-26"]));

    browser.click("nav a");
    browser.type_into("input", "Q17");
    browser.back("Page.navigatedWithinDocument");
    assert_eq!(state(&mut browser), json!(["Q17", "source-17"]));
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_a_copied_power_of_ten_stays_one() {
    let (_scratch, mut browser) = agn_page();
    let copied = browser
        .evaluate("getSelection().selectAllChildren(document.body); getSelection().toString()");
    assert_says(copied.as_str().unwrap(), "was set to 1.7×10²⁰ cm⁻².");
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn in_a_browser_every_kind_of_page_fits_each_window_in_both_themes() {
    let scratch = crate::fit::observatory();
    scratch.run("simulate quasars -n 130 -o q.csv");
    scratch.run("simulate agn -n 100 -o agn.csv");
    let commands = [
        "lbol q.csv -o out.csv",
        "nh agn.csv --compare -o out.csv",
        "fit data/thin.pi data/bare.pi data/buried.pi data/thin.pi data/bare.pi --redshift 0.05 --spectral-model complex -o out.csv",
        "match q.csv q.csv --radius 1arcsec -o out.csv",
        "train lbol q.csv --target true_log_lbol --map-size 4 -o out.model",
        "train nh agn.csv --method silver --folds 3 -o out.model",
    ];
    // The least height of a figure's plain text on the screen, how far the page overflows the window,
    // and the brightness of the page, a figure's background and its text.
    let measure = "{
        const figures = [...document.querySelectorAll('figure > svg')].filter((svg) => svg.getBoundingClientRect().width > 0);
        const scale = (svg) => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
        const light = (element, property) => +getComputedStyle(element)[property].match(/\\d+/)[0] > 128;
        [Math.min(...figures.map((svg) => 11.5 * scale(svg))), document.documentElement.scrollWidth, figures.length - document.querySelectorAll('figure').length,
         light(document.body, 'backgroundColor'), light(figures[0].querySelector('rect'), 'fill'), !light(figures[0].querySelector('text'), 'fill')]
    }";
    let mut browser = Browser::open(&scratch.write("page.html", "").path("page.html"));
    for command in commands {
        scratch.run(&format!("{command} --report page.html --overwrite"));
        browser.visit(&scratch.path("page.html"));
        for (width, theme) in [
            (360, "dark"),
            (390, "light"),
            (600, "light"),
            (820, "dark"),
            (1060, "light"),
            (1400, "dark"),
        ] {
            browser.emulate(width, theme);
            let found = browser.evaluate(measure);
            let is_light = json!(theme == "light");
            assert!(
                found[0].as_f64().unwrap() > 9.0
                    && found[1].as_u64().unwrap() <= width.into()
                    && found[2] == 0,
                "{command} at {width}: {found}"
            );
            assert!(
                (3..6).all(|index| found[index] == is_light),
                "{command}, {theme}: {found}"
            );
        }
    }
}
