//! The report of `train lbol`.

use bolometric::{HeldOut, Refitted, Trained};
use pipeline::{Chapter, pairs};
use report::{Axis, Bins, Colour, Figure, Layer, Panel, Table, Text, count, fixed};

use crate::lbol::plot;

pub(super) fn chapter(methods: Vec<Text>, trained: &Trained) -> Chapter {
    let mut chapter = Chapter::new(methods);
    let results: Vec<&HeldOut> = trained
        .held_out
        .iter()
        .filter(|result| result.scores().count > 0)
        .collect();
    let rows = results.iter().map(|result| {
        let scores = result.scores();
        let numbers = [
            scores.median_f,
            scores.sigma_f,
            scores.bias,
            scores.rmse,
            scores.outlier_fraction,
            result.coverage(),
        ];
        [result.name.clone(), count(scores.count)]
            .into_iter()
            .chain(numbers.map(|number| fixed(number, 3)))
    });
    let caption =
        "Held-out sources. *f* is the fractional residual, and σ_{f} half its 16–84 % spread.";
    let headings = [
        "Method",
        "Sources",
        "Median *f*",
        "σ_{f}",
        "Bias (dex)",
        "RMSE (dex)",
        "Outliers",
        "In the 68 % interval",
    ];
    chapter
        .body
        .heading("Scores")
        .table(Table::new(caption, headings).rows(rows));

    let residuals = results.iter().map(|result| {
        pairs(&result.truth, &result.predicted)
            .map(|[truth, guess]| guess - truth)
            .collect::<Vec<_>>()
    });
    let names = Axis::categories("", results.iter().map(|result| &result.name));
    let boxes = Panel::new("Predicted minus label (dex)", names)
        .with(Layer::vertical(0.0))
        .with(Layer::boxes(residuals));
    let caption =
        "Held-out residuals in log *L*_{bol}: medians, quartiles, and whiskers to 5 and 95 %.";
    chapter.body.figure(
        Figure::new("residuals", caption)
            .panel_size(420.0, 22.0 * results.len().max(4) as f64)
            .panel(boxes),
    );
    let main = results
        .iter()
        .filter(|result| !result.name.starts_with("som,"))
        .map(|result| {
            let points = Layer::sample(pairs(&result.truth, &result.predicted));
            Panel::new(format!("Label: {}", plot::LOG_LBOL), "Predicted")
                .title(&result.name)
                .with(points)
                .with(Layer::diagonal(0.0))
        });
    chapter.body.figure(
        Figure::new("predictions", "Held-out predictions against their labels.")
            .panel_size(300.0, 260.0)
            .panels(main),
    );

    chapter
        .body
        .heading("The model")
        .figure(median_sed(trained))
        .figure(map(trained));
    chapter
}

fn median_sed(trained: &Trained) -> Figure {
    let points = trained.model.median_sed().iter().map(|point| {
        (
            quantities::Spectral::from_hz(10f64.powf(point.log_frequency_hz)).angstrom(),
            point,
        )
    });
    // Where only a few SEDs reach, the median is of another sample.
    let most = trained
        .model
        .median_sed()
        .iter()
        .map(|point| point.count)
        .max()
        .unwrap_or(0);
    let points = points
        .filter(|(_, point)| 4 * point.count >= most)
        .map(|(wavelength, point)| (wavelength, point.log_luminosity));
    let panel = plot::axes()
        .with(
            Layer::band(
                points
                    .clone()
                    .map(|(x, spread)| [x, spread.low, spread.high]),
            )
            .colour(Colour::Blue)
            .label("16–84 %"),
        )
        .with(
            Layer::line(points.map(|(x, spread)| [x, spread.median]))
                .colour(Colour::Blue)
                .label("Median"),
        );
    Figure::new(
        "median-sed",
        "The training sample's SED, host included, where at least a quarter of it is observed.",
    )
    .panel(panel)
}

fn map(trained: &Trained) -> Figure {
    let map = trained.model.map();
    let (features, log_lbol) = map.training_rows();
    let lattice = map.som().lattice();
    let members = som::Members::new(
        lattice,
        map.som()
            .predict(features.as_flattened())
            .unwrap_or_default(),
    );
    let medians: Vec<f64> = members
        .spreads(&log_lbol)
        .iter()
        .map(|spread| spread.median)
        .collect();
    let panel =
        Panel::new("Column", "Row").with(Layer::heat_map(lattice.width, &medians, plot::LOG_LBOL));
    let rows = if map.is_simulated() {
        "simulated SEDs"
    } else {
        "sources"
    };
    Figure::new(
        "map",
        format!("The map, coloured by the median luminosity of each cell's {rows}."),
    )
    .panel_size(250.0, 250.0)
    .panel(panel)
}

/// The chapter of a mixed sample, to which only the priors of `decompose` are fitted.
pub(super) fn of_priors(methods: Vec<Text>, refitted: &Refitted) -> Chapter {
    let mut chapter = Chapter::new(methods);
    let caption =
        "How much likelier each held-out source's bands are than under the built-in priors.";
    let bins = Bins::covering(&refitted.gains);
    let gains = Panel::new("Gain in ln likelihood", "Sources")
        .with(Layer::histogram(&refitted.gains, bins));
    chapter
        .body
        .heading("Scores")
        .figure(Figure::new("gains", caption).panel(gains));
    chapter
}
