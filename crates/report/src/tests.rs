use quick_xml::events::Event;

use super::*;

const HOSTILE: &str = "<script>alert(1)</script> \"a_{b}\" *c* &\u{1}";

/// Every kind of layer, made from the same values.
fn gallery(values: &[f64]) -> Figure {
    let pairs = || {
        values
            .iter()
            .zip(values.iter().rev())
            .map(|(&x, &y)| [x, y])
    };
    let layers = [
        Layer::line(pairs()),
        Layer::points(pairs()).y_ranges(pairs()).x_ranges(pairs()),
        Layer::points(pairs()).coloured_by(values.to_vec(), "z"),
        Layer::density(pairs()),
        Layer::band(pairs().map(|[x, y]| [x, x, y])),
        Layer::histogram(values, Bins::covering(values)).normalised(),
        Layer::heat_map(2, values, "z").annotated(1),
        Layer::contours(2, values, &[1.5]),
        Layer::bars(values.to_vec()),
        Layer::boxes([values]),
        Layer::diagonal(0.0),
    ];
    let axes = [
        Axis::linear("x"),
        Axis::log("x"),
        Axis::categories("x", ["a", "b"]),
    ];
    let panels = layers.iter().flat_map(|layer| {
        axes.iter()
            .map(|axis| Panel::new(axis.clone(), axis.clone()).with(layer.clone().label("it")))
    });
    Figure::new("gallery", "").panels(panels)
}

/// The contents of each `text` element; panics unless the SVG is well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    let mut found = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name() == quick_xml::name::QName("text") => {
                let from = reader.buffer_position() as usize;
                let length = svg[from..].find("</text>").unwrap();
                found.push(
                    quick_xml::escape::unescape(&svg[from..from + length])
                        .unwrap()
                        .into_owned(),
                );
            }
            Event::Eof => return found,
            _ => {}
        }
    }
}

fn column(figure: &Figure, name: &str) -> Vec<String> {
    let csv = figure.to_csv();
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|heading| heading == name)
        .unwrap();
    reader
        .records()
        .map(|record| record.unwrap()[index].to_owned())
        .collect()
}

fn of(layer: Layer) -> Figure {
    Figure::new("test", "").panel(Panel::new("x", "y").with(layer))
}

#[test]
fn any_values_give_a_well_formed_figure() {
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    let cases: [&[f64]; 8] = [
        &[],
        &[0.0],
        &[45.0, 45.0],
        &[nan, nan],
        &[1.0, 2.0, nan, -3.0, inf, -inf],
        &[1e-300, 1e299],
        &[f64::MIN, f64::MAX],
        &[1e22, 1e22 + 4e6],
    ];
    for values in cases {
        let svg = gallery(values).to_svg();
        assert!(texts(&svg).contains(&"it".to_owned()));
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}");
    }
}

#[test]
fn ticks_fall_on_round_values() {
    let labels = |x: Axis| {
        let mut texts = texts(
            &Figure::new("", "")
                .panel(Panel::new(x, Axis::categories("", [""])))
                .to_svg(),
        );
        texts.pop();
        texts.join(" ")
    };
    assert_eq!(
        labels(Axis::linear("x").range(-0.21, 0.45)),
        "−0.2 −0.1 0.0 0.1 0.2 0.3 0.4"
    );
    assert_eq!(labels(Axis::log("x").range(0.3, 10.0)), "0.5 1 2 5 10");
    assert_eq!(
        labels(Axis::log("x").range(0.01, 0.9)),
        "0.01 0.02 0.05 0.1 0.2 0.5"
    );
}

#[test]
fn marks_land_where_their_values_are() {
    let panel = Panel::new(
        Axis::log("x").range(1.0, 100.0),
        Axis::linear("y").range(0.0, 4.0),
    );
    let figure = Figure::new("", "")
        .panel_size(200.0, 100.0)
        .panel(panel.with(Layer::line([[1.0, 0.0], [10.0, 3.0]])));
    assert!(figure.to_svg().contains("d=\"M0 100L100 25\""));
}

#[test]
fn tables_hold_the_numbers_drawn() {
    let values = [0.0, 0.1, 0.3, 0.3, 0.4, f64::NAN, 7.0];
    assert_eq!(
        column(&of(Layer::histogram(&values, Bins::new(0.0, 0.4, 4))), "y"),
        ["1", "1", "0", "3"]
    );

    let boxes = of(Layer::boxes([(0..=100).map(f64::from).collect::<Vec<_>>()]));
    assert_eq!(
        [column(&boxes, "y_lo"), column(&boxes, "y_hi")],
        [["25", "5"], ["75", "95"]]
    );

    let ring = of(Layer::contours(2, &[0.0, 4.0, 0.0, 4.0], &[1.0]));
    assert_eq!(column(&ring, "x"), ["0.25", "0.25"]);
}

#[test]
fn a_large_sample_becomes_a_small_density_that_loses_nobody() {
    let figure = of(Layer::sample(
        (0..100_000)
            .map(f64::from)
            .map(|i| [i.sin(), (1.7 * i).cos()]),
    ));
    assert!(figure.to_svg().len() < 300_000);
    assert_eq!(
        column(&figure, "value")
            .iter()
            .map(|n| n.parse::<u32>().unwrap())
            .sum::<u32>(),
        100_000
    );
}

#[test]
fn users_text_stays_text() {
    let name = || Text::literal(HOSTILE);
    let panel = Panel::new("x", "y")
        .title(name())
        .with(Layer::points([[1.0, 2.0]]).label(Text::literal("=1+1")));
    let figure = Figure::new(HOSTILE, name()).panel(panel);
    let shown = HOSTILE.replace('\u{1}', "\u{fffd}");
    assert!(texts(&figure.to_svg()).contains(&shown));
    assert_eq!(
        [column(&figure, "panel"), column(&figure, "series")],
        [[shown], ["'=1+1".to_owned()]]
    );

    let mut page = Page::new(name());
    let source = Source {
        cells: vec![name()],
        note: name(),
        figure: Some(figure.clone()),
        facts: vec![(name(), name())],
    };
    page.heading(name())
        .table(Table::new(name(), [name()]).row([name()]))
        .figure(figure)
        .file(name(), HOSTILE, HOSTILE.to_owned())
        .sources([name()], vec![source], name());
    assert_eq!(page.to_html().matches("<script").count(), 1);
}

#[test]
fn markup_and_numbers_read_well() {
    let label = Text::from("log *N*_{H} (cm^{-2}), 2*3");
    assert_eq!(
        maud::Render::render(&label).0,
        "log <i>N</i><sub>H</sub> (cm⁻²), 2*3"
    );
    assert_eq!(
        [0.012345, 9.996, -3.21e-7].map(significant),
        ["0.0123", "10.0", "−3.21×10^{-7}"]
    );
    assert_eq!(label.to_string(), "log N_H (cm^-2), 2*3");
    assert_eq!(
        [
            fixed(-0.001, 2),
            fixed(-1.5, 1),
            fixed(f64::NAN, 1),
            count(1_002_030)
        ],
        ["0.00", "−1.5", "–", "1,002,030"]
    );
}

#[test]
fn text_becomes_latex_that_cites_the_works_it_names() {
    let works = [
        Work::new("Cash, W.", 1979, "ApJ 228, 939"),
        Work::new("Baloković, M. and others", 2018, "A&A 854, A42"),
        Work::new("{The Team}", 2020, "software"),
    ];
    let text = Text::from(
        "*N*_{H} = 2×10^{-3} Å, 5 % (Cash 1979), as Baloković et al. (2018) and Cash 1979: ",
    )
    .then(Text::literal("\\input{a_b} $$ 星"));
    assert_eq!(
        text.to_latex(&works),
        r"$N_{\mathrm{H}}$ = 2${\times}$10$^{\mathrm{-3}}$ {\AA}, 5 \% \citep{cash1979}, as \citet{balokovic2018} and \citealt{cash1979}: \textbackslash{}input\{a\_b\} \textdollar{}\textdollar{} [U+661F]"
    );
    assert_eq!(
        works.map(|work| work.is_named_in(&text.to_string())),
        [true, true, false]
    );
    assert_eq!(
        works[1].to_bibtex() + &works[2].to_bibtex(),
        "@article{balokovic2018,\n  author = {Balokovi{\\'c}, M. and others},\n  journal = {A\\&A},\n  volume = {854},\n  pages = {A42},\n  year = {2018}\n}\n\
         @misc{theteam2020,\n  author = {{The Team}},\n  howpublished = {software},\n  year = {2020}\n}\n"
    );
}
