//! Chen et al. 2025: the sample, its median SED and diversity, and the catalogue (Figures 1-3, Table 6).

use agnometer::QuasarColumns;
use anyhow::Result;
use bolometric::{MedianSedPoint, Observer, Settings, median_sed};
use foreground::SkyMap;
use quantities::constants::C_ANGSTROM_S;
use report::{Axis, Bins, Colour, Figure, Layer, Panel, count};
use sed::{Corrections, Point, Sed};
use survey::{ForegroundChoice, Layout, Mapping};
use toml::toml;

use super::lbol_sample::Sample;
use super::{Finding, Origin, Study};
use crate::product::Table;

pub(super) const LOG_NU_L_NU: &str = "log *νL*_{ν} (erg s^{-1})";

/// How many single SEDs are drawn.
const DRAWN_SEDS: usize = 300;

/// The axis of rest wavelengths.
pub(super) fn wavelength_axis(from_aa: f64, to_aa: f64) -> Axis {
    Axis::log("Rest wavelength (Å)").range(from_aa, to_aa)
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The sample and its SEDs (sections 2 and 3.2)");
    let sample = Sample::fiducial(study)?;
    let seds: Vec<Sed> = seds(&sample)?.into_iter().flatten().collect();
    if sample.origin == Origin::Real {
        study.note("The paper's sample has 79,163 quasars. Only the 750 that come with its code are public, and all results here rest on those.");
    }
    let catalogue = sample.table.through(
        "lbol",
        sample.options(toml! { method = "som"  compare = true  bc = "wu-shen2022" }),
    )?;
    study.figure(redshifts(&catalogue, sample.origin)?);
    let figure = median(study, &seds, sample.origin)?;
    study.figure(figure);
    let (figure, spread_at_1450) = diversity(&seds, sample.origin);
    study.figure(figure);
    study.record(Finding::new(
        "Spread of log *L*_{1450}/*L*_{5100} (dex)",
        spread_at_1450,
        seds.len(),
        sample.origin,
    ));
    study.table(table_6(&catalogue)?);
    Ok(())
}

/// Each row's corrected SED, as `lbol` makes it.
pub(super) fn seds(sample: &Sample) -> Result<Vec<Option<Sed>>> {
    let raw = sample.origin != Origin::Real;
    let corrections = Corrections {
        extinction: raw,
        igm: raw,
        lines: raw,
        host: true,
    };
    let layout = Layout::new(&sample.table.0.schema(), &Mapping::default())?;
    let columns = QuasarColumns::new(
        &layout,
        &[],
        raw.then(|| ForegroundChoice::TableOr(SkyMap::sfd_ebv())),
    )?;
    let observer = Observer::new(
        &columns.band_list(),
        &Settings {
            corrections,
            ..Settings::default()
        },
    );
    let quasars = columns.read(&sample.table.0);
    Ok(quasars
        .sources()
        .map(|source| Some(observer.observe(&source.ok()?).ok()?.sed()))
        .collect())
}

/// "750 real quasars".
pub(super) fn quasars(rows: usize, origin: Origin) -> String {
    format!("{} {} quasars", count(rows), origin.label())
}

fn redshifts(catalogue: &Table, origin: Origin) -> Result<Figure> {
    const L2500: &str = "log *L*_{2500} (erg s^{-1})";
    let (redshift, luminosity) = (
        catalogue.numbers("redshift")?,
        catalogue.numbers("log_l2500")?,
    );
    let points = redshift.iter().zip(&luminosity).map(|(&z, &l)| [z, l]);
    let histogram = |axis: &str, values: &[f64]| {
        Panel::new(axis, "Share of quasars")
            .with(Layer::histogram(values, Bins::covering(values)).normalised())
    };
    let caption = format!(
        "Figure 1. Redshifts and luminosities at rest 2500 Å of {}.",
        quasars(redshift.len(), origin)
    );
    Ok(Figure::new("sample", caption)
        .panel(Panel::new("Redshift", L2500).with(Layer::sample(points).size(1.8).opacity(0.6)))
        .panels([
            histogram("Redshift", &redshift),
            histogram(L2500, &luminosity),
        ])
        .columns(3))
}

fn wavelength_aa(point: &MedianSedPoint) -> f64 {
    C_ANGSTROM_S / 10f64.powf(point.log_frequency_hz)
}

fn curve(sed: &Sed) -> impl Iterator<Item = [f64; 2]> {
    sed.points()
        .iter()
        .map(|point| [10f64.powf(point.log_wavelength_aa), point.log_luminosity])
}

/// The median as a solid line, and its 16th and 84th percentiles dashed. Where few SEDs reach, they are the brightest or
/// most distant ones, so the lines stop at half of the sample.
fn median_lines(median: &[MedianSedPoint]) -> [Layer; 3] {
    let all = median.iter().map(|point| point.count).max().unwrap_or(0);
    let line = |value: fn(&regress::Spread) -> f64| {
        let drawn = median.iter().filter(|point| 2 * point.count >= all);
        Layer::line(drawn.map(|point| [wavelength_aa(point), value(&point.log_luminosity)]))
            .colour(Colour::Black)
    };
    [
        line(|spread| spread.median).size(2.2).label("Median"),
        line(|spread| spread.low)
            .dashed()
            .label("16th and 84th percentiles"),
        line(|spread| spread.high).dashed(),
    ]
}

fn median(study: &Study, seds: &[Sed], origin: Origin) -> Result<Figure> {
    let median = median_sed(seds.iter().cloned());
    let axis = || wavelength_axis(500.0, 1.5e5);
    let counts = Layer::line(
        median
            .iter()
            .map(|point| [wavelength_aa(point), point.count as f64]),
    )
    .colour(Colour::Black);
    let bands = Layer::points(seds.iter().take(DRAWN_SEDS).flat_map(curve))
        .size(1.1)
        .opacity(0.35)
        .colour(Colour::Grey);
    let mut panel = Panel::new(axis(), Axis::linear(LOG_NU_L_NU).range(44.2, 47.2))
        .with(bands)
        .with_all(median_lines(&median));
    let means = [
        ("richards06", "Richards et al. 2006", Colour::Orange),
        ("krawczyk13", "Krawczyk et al. 2013", Colour::Blue),
    ];
    for (data, (file, label, colour)) in study
        .data()
        .into_iter()
        .flat_map(|data| means.map(|mean| (data, mean)))
    {
        let mean = Table::read(&data.join(format!("templates/{file}_mean_seds.dat")))?;
        let points = mean
            .numbers("lambda")?
            .into_iter()
            .zip(mean.numbers("all")?);
        panel = panel.with(
            Layer::line(points.map(|(wavelength, luminosity)| [wavelength, luminosity.log10()]))
                .colour(colour)
                .label(label),
        );
    }
    let caption = format!(
        "Figure 2. The median SED of {}, host included, and how many of them cover each wavelength. It is drawn where at least half do. Dots are the bands of the first {DRAWN_SEDS}. {}",
        quasars(seds.len(), origin),
        if study.data().is_some() {
            "The coloured curves are means of brighter samples."
        } else {
            "The mean SEDs of other papers need --data."
        },
    );
    Ok(Figure::new("median-sed", caption)
        .panel(Panel::new(axis(), "SEDs").height_share(0.3).with(counts))
        .panel(panel)
        .stacked()
        .panel_size(560.0, 380.0))
}

fn diversity(seds: &[Sed], origin: Origin) -> (Figure, f64) {
    let normalise = |sed: &Sed| {
        let level = sed.at(5100f64.log10());
        let shifted = |point: &Point| Point {
            log_luminosity: point.log_luminosity - level,
            ..*point
        };
        level
            .is_finite()
            .then(|| (level, Sed::new(sed.points().iter().map(shifted).collect())))
    };
    let (levels, shapes): (Vec<f64>, Vec<Sed>) = seds.iter().filter_map(normalise).unzip();
    let middle = regress::median(&levels);
    let half = |bright: bool, colour, label: &str| {
        let chosen = levels
            .iter()
            .zip(&shapes)
            .take(DRAWN_SEDS)
            .filter(|(level, _)| (**level > middle) == bright);
        let points = chosen.flat_map(|(_, shape)| curve(shape).chain([[f64::NAN; 2]]));
        Layer::line(points)
            .colour(colour)
            .size(0.7)
            .opacity(0.6)
            .label(format!("log *L*_{{5100}} {label} {middle:.1}"))
    };
    let panel = Panel::new(
        wavelength_axis(600.0, 6e4),
        Axis::linear("log (*νL*_{ν} / *L*_{5100})").range(-0.8, 1.2),
    )
    .with_all([
        half(false, Colour::Orange, "<"),
        half(true, Colour::Sky, ">"),
    ])
    .with_all(median_lines(&median_sed(shapes.iter().cloned())));
    let caption = format!(
        "Figure 3. SEDs normalised at 5100 Å: the first {DRAWN_SEDS}, and the median of {}.",
        quasars(shapes.len(), origin)
    );
    let at_1450: Vec<f64> = shapes
        .iter()
        .map(|shape| shape.at(1450f64.log10()))
        .collect();
    (
        Figure::new("sed-diversity", caption)
            .panel(panel)
            .panel_size(560.0, 360.0),
        regress::Spread::of(&at_1450).sigma(),
    )
}

fn table_6(catalogue: &Table) -> Result<report::Table> {
    let caption = "Table 6. The catalogue's columns, as `agnometer lbol --method som --compare --bc wu-shen2022` writes them. The photometry passes through from the input.";
    let mut table = report::Table::new(
        caption,
        ["The paper's column", "Ours", "Rows with a value", "Median"],
    );
    let columns = [
        ("Redshift", "redshift"),
        ("X-ray flux at rest 2 keV", "log_l2kev"),
        ("logLbol", "log_lbol_integrate"),
        ("logLbol SOM", "log_lbol_som"),
        ("Its uncertainty, lower end", "log_lbol_lo"),
        ("Its uncertainty, upper end", "log_lbol_hi"),
        ("logLbol Wu", "log_lbol_bc"),
    ];
    for (theirs, ours) in columns {
        let values = catalogue.numbers(ours)?;
        let filled = values.iter().filter(|value| value.is_finite()).count();
        table = table.row([
            theirs.to_owned(),
            ours.to_owned(),
            count(filled),
            report::fixed(regress::median(&values), 2),
        ]);
    }
    Ok(table)
}
