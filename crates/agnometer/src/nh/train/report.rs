//! The report of `train nh`.

use obscuration::{Estimate, Label, Limit, Method, Scores};
use pipeline::{Chapter, has_any};
use report::{Axis, Figure, Layer, Marker, Panel, Table, Text, count, fixed};

use crate::common::{limits::CLASS_NAMES, sentences::LOG_NH};

pub(super) fn chapter(
    methods: Vec<Text>,
    method: Method,
    labels: &[Label],
    held_out: &[Estimate],
) -> Chapter {
    let mut chapter = Chapter::new(methods);
    let scores = Scores::of(labels.iter().zip(held_out));
    let named = [
        ("Spearman's rank correlation", scores.spearman),
        ("Share in the right one of four classes", scores.accuracy),
        ("Recall of log *N*_{H} ≥ 23", scores.heavily_obscured.recall),
        (
            "Precision of log *N*_{H} ≥ 23",
            scores.heavily_obscured.precision,
        ),
        ("Recall of the Compton-thick", scores.compton_thick.recall),
        (
            "Precision of the Compton-thick",
            scores.compton_thick.precision,
        ),
        ("Labels within the 90 % interval", scores.coverage),
        ("Mean width of the interval (dex)", scores.interval_width),
    ];
    let caption = format!(
        "Cross-validated, on the {} of {} labelled sources that got a value.",
        count(scores.answered),
        count(scores.labelled)
    );
    let rows = named.map(|(name, value)| [name.to_owned(), fixed(value, 3)]);
    chapter
        .body
        .heading("Scores")
        .table(Table::new(caption, ["Score", method.name()]).rows(rows));

    let points = |are_limits: bool| {
        let is_limit = |label: &Label, estimate: &Estimate| {
            label.limit != Limit::None || estimate.limit != Limit::None
        };
        let chosen = labels
            .iter()
            .zip(held_out)
            .filter(move |(label, estimate)| is_limit(label, estimate) == are_limits);
        chosen.map(|(label, estimate)| [label.log_nh, estimate.log_nh])
    };
    let limits = points(true).next().map(|_| {
        Layer::points(points(true))
            .marker(Marker::Triangle)
            .open()
            .label("Either is a limit")
    });
    let classes = |label: &str| Axis::categories(Text::from(label), CLASS_NAMES);
    let counts = scores.confusion.map(|row| row.map(|count| count as f64));
    let figure = Figure::new(
        "predictions",
        "Held-out predictions against their labels, as values and as classes. The class of a limit is that of its median or its label.",
    )
    .panel(
        Panel::new(format!("Label: {LOG_NH}"), format!("Predicted {LOG_NH}"))
            .with(Layer::sample(points(false)).label("Both measured")).with_all(limits).with(Layer::diagonal(0.0)),)
    .panel(
        Panel::new(classes("Predicted"), classes("Label"))
            .with(Layer::heat_map(4, counts.as_flattened(), "Sources").annotated(0)),
    );
    chapter.body.figure(figure.panel_size(300.0, 280.0));

    if has_any(
        &scores
            .reliability
            .iter()
            .map(|bin| bin.stated)
            .collect::<Vec<_>>(),
    ) {
        let errors = scores.reliability.iter().map(|bin| {
            let sigma = (bin.stated * (1.0 - bin.stated) / bin.count as f64).sqrt();
            [bin.observed - sigma, bin.observed + sigma]
        });
        let points = Layer::points(
            scores
                .reliability
                .iter()
                .map(|bin| [bin.stated, bin.observed]),
        )
        .y_ranges(errors);
        let [x, y] = [
            "Stated probability of a class",
            "Share that is in the class",
        ]
        .map(|label| Axis::linear(label).range(-0.03, 1.03));
        let caption = "Whether the probabilities mean what they say: points on the line do. Bars are binomial errors.";
        chapter.body.figure(
            Figure::new("reliability", caption)
                .panel_size(280.0, 280.0)
                .panel(Panel::new(x, y).with(Layer::diagonal(0.0)).with(points)),
        );
    }
    chapter
}
