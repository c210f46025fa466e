//! Silver et al.'s Figures 1 to 3 and their appendix: how each input responds to the column.

use anyhow::Result;
use obscuration::{
    Class, formulas,
    silver::{Derived, Features, PAPER_FEATURES},
};
use report::{Axis, Colour, Figure, Layer, Marker, Panel};
use xray_model::{Band, EnergyGrid, Instrument, Line, Spectrum};

use super::{Finding, Origin, Study};
use crate::bat_agn::Agn;

pub(super) const LOG_NH: &str = "log *N*_{H} (cm^{-2})";
pub(super) const CLASS_NAMES: [&str; 4] =
    ["Unobscured", "Obscured", "Compton-thin", "Compton-thick"];

/// Sources with the paper's features.
pub(super) struct Inputs {
    pub(super) agn: Agn,
    pub(super) derived: Vec<Derived>,
    /// What results that use the XRT or BAT features rest on.
    pub(super) origin: Origin,
    /// What results that use only WISE and the 2-10 keV flux rest on.
    pub(super) flux_origin: Origin,
}

impl Inputs {
    pub(super) fn load(study: &Study) -> Result<Self> {
        let (agn, origin, flux_origin) = match study.data() {
            Some(data) => (
                Agn::forward_modelled(data)?,
                Origin::ForwardModelled,
                Origin::Real,
            ),
            None => (Agn::simulated()?, Origin::Simulated, Origin::Simulated),
        };
        let features = Features::new(agn.catalog.observables())?;
        let derived = agn
            .catalog
            .sources()
            .map(|source| features.derive(source))
            .collect();
        Ok(Self {
            agn,
            derived,
            origin,
            flux_origin,
        })
    }

    fn feature(&self, name: &str) -> Vec<f64> {
        let index = PAPER_FEATURES.iter().position(|&known| known == name);
        self.derived
            .iter()
            .map(|derived| index.map_or(f64::NAN, |index| derived.features[index]))
            .collect()
    }

    pub(super) fn log_nh(&self) -> Vec<f64> {
        self.agn.labels.iter().map(|label| label.log_nh).collect()
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    let inputs = Inputs::load(study)?;
    study.section("Figures 1 to 3: what the column does to a spectrum");
    if inputs.origin == Origin::ForwardModelled {
        study.note(
            "The paper's own table, 2SXPS and BAT's band rates are not at hand. The sources here are the Swift-BAT AGN of Ricci et al. \
             (2017) with their real WISE data and 2–10 keV fluxes. Their XRT hardness ratios and BAT rates are forward-modelled, with \
             noise, from the best-fit spectrum that also gave the label, so scores that use them are not scores on real data.",
        );
    }
    study.figure(fluxes(&inputs));
    study.figure(spectra());
    curvature(study)?;
    study.unavailable("Figure 3's NuSTAR curve", "It is not drawn.");
    study.section("Appendix: the features against the column");
    appendix(study, &inputs);
    Ok(())
}

fn fluxes(inputs: &Inputs) -> Figure {
    let markers = [
        Marker::Circle,
        Marker::Triangle,
        Marker::Square,
        Marker::Diamond,
    ];
    let colours = [Colour::Blue, Colour::Green, Colour::Red, Colour::Black];
    let layers = Class::ALL.map(|class| {
        let members = inputs
            .derived
            .iter()
            .zip(inputs.log_nh())
            .filter(|(_, log_nh)| Class::of(*log_nh) == Some(class));
        let index = class as usize;
        let points =
            Layer::points(members.map(|(derived, _)| [derived.flux_2_10, derived.f12um_mjy]));
        let points = points
            .marker(markers[index])
            .colour(colours[index])
            .size(2.5)
            .label(CLASS_NAMES[index]);
        if matches!(class, Class::Obscured | Class::ComptonThin) {
            points.open()
        } else {
            points
        }
    });
    let panel = Panel::new(
        Axis::log("Observed 2–10 keV flux (erg s^{-1} cm^{-2})"),
        Axis::log("12 µm flux density (mJy)"),
    );
    let caption = format!(
        "Figure 1. Obscured sources are faint in X-rays for their mid-infrared flux ({} data). The paper takes this figure from Asmus et al. (2015).",
        inputs.flux_origin.label()
    );
    Figure::new("figure-1", caption)
        .panel_size(440.0, 320.0)
        .panel(panel.with_all(layers))
}

/// A nearby Seyfert galaxy behind this column.
fn seyfert(log_nh: f64) -> Spectrum {
    Spectrum {
        norm: 1e-2,
        cutoff_kev: 200.0,
        nh: 10f64.powf(log_nh),
        compton_losses: true,
        scattered_fraction: 0.01,
        reflection: 0.5,
        line: Some(Line {
            sigma_kev: 0.05,
            ..Line::iron(1.5e-5)
        }),
        ..Spectrum::power_law(1.8)
    }
}

fn spectra() -> Figure {
    let grid = EnergyGrid::logarithmic(0.3, 150.0, 500);
    let curve = |log_nh: f64| {
        let bins = grid
            .bins_kev()
            .iter()
            .zip(seyfert(log_nh).photons_on(&grid));
        Layer::line(
            bins.map(|(&[lo, hi], photons)| [(lo * hi).sqrt(), lo * hi * photons / (hi - lo)]),
        )
        .label(format!("log *N*_{{H}} = {log_nh}"))
    };
    let bands = [
        ("S", 0.3, 1.0, Colour::Sky),
        ("M", 1.0, 2.0, Colour::Orange),
        ("H", 2.0, 10.0, Colour::Green),
    ];
    let bands = bands.map(|(name, lo, hi, colour)| {
        [
            Layer::span(lo, hi).colour(colour),
            Layer::note((lo * hi).sqrt(), 0.04, name),
        ]
    });
    let panel = Panel::new(
        Axis::log("Energy (keV)"),
        Axis::log("*E F*_{E} (keV s^{-1} cm^{-2})"),
    )
    .with_all(bands.into_iter().flatten())
    .with(curve(23.0).colour(Colour::Black))
    .with(curve(24.0).colour(Colour::Red).dashed());
    let caption = "Figure 2. Model spectra behind two columns, with the three bands of XRT's hardness ratios. \
        The photon index is 1.8, 1 % of the light is scattered, and reflection is included.";
    Figure::new("figure-2", caption)
        .panel_size(440.0, 320.0)
        .panel(panel)
}

fn curvature(study: &mut Study) -> Result<()> {
    let edges = [14.0, 20.0, 24.0, 35.0, 50.0];
    let bands = edges
        .windows(2)
        .map(|ends| Instrument::SwiftBat.band(ends[0], ends[1]))
        .collect::<Result<Vec<Band>, _>>()?;
    let curve = |photon_index: f64| -> Vec<[f64; 2]> {
        let at = |log_nh: f64| {
            let photons = Spectrum {
                photon_index,
                ..seyfert(log_nh)
            }
            .photons();
            [
                log_nh,
                formulas::spectral_curvature(std::array::from_fn(|band| {
                    bands[band].measure(&photons)
                })),
            ]
        };
        (0..=52)
            .map(|step| at(22.0 + 0.05 * f64::from(step)))
            .collect()
    };
    let threshold = formulas::COMPTON_THICK_CURVATURE;
    let crossing = curve(1.9)
        .iter()
        .find(|point| point[1] > threshold)
        .map_or(f64::NAN, |point| point[0]);
    let what = "log *N*_{H} at which the curvature passes 0.40, for Γ = 1.9";
    study.record(
        Finding::new(what, crossing, 1, Origin::Simulated)
            .paper(24.0)
            .decimals(2),
    );
    let lines =
        [1.7, 1.9, 2.1].map(|index| Layer::line(curve(index)).label(format!("Γ = {index}")));
    let panel = Panel::new(LOG_NH, "Spectral curvature in BAT")
        .with_all(lines)
        .with(Layer::horizontal(threshold).label("Compton-thick candidates"));
    let caption = "Figure 3. The curvature of Koss et al. (2016) for the model of Figure 2, through BAT's response. \
        The paper uses MYTorus. The photon index moves the curvature as much as the column does.";
    study.figure(
        Figure::new("figure-3", caption)
            .panel_size(440.0, 300.0)
            .panel(panel),
    );
    Ok(())
}

fn appendix(study: &mut Study, inputs: &Inputs) {
    let log_nh = inputs.log_nh();
    let axis = |name: &str| match name {
        "log_f12_over_f2_10" => {
            Axis::linear("log *F*_{12 µm} / *F*_{2–10 keV} (mJy / erg s^{-1} cm^{-2})")
        }
        "xrt_hr1" => "HR1 = (M − S) / (M + S)".into(),
        "xrt_hr2" => "HR2 = (H − M) / (H + M)".into(),
        "bat_rate_14_20" => Axis::log("BAT 14–20 keV rate (counts s^{-1} per detector)"),
        colour => format!("{} (Vega mag)", colour.to_uppercase().replace('_', " − ")).into(),
    };
    let panel = |(y, x): (&str, &str)| {
        let points = inputs
            .feature(x)
            .into_iter()
            .zip(inputs.feature(y))
            .map(|(x, y)| [x, y]);
        let points = Layer::points(points)
            .coloured_by(log_nh.clone(), LOG_NH)
            .colour_range(20.0, 25.0)
            .size(2.25);
        Panel::new(axis(x), axis(y)).with(points)
    };
    let colours = [
        ("w1_w3", "w1_w2"),
        ("w1_w4", "w1_w3"),
        ("w2_w4", "w2_w3"),
        ("w3_w4", "w2_w4"),
    ];
    let caption = format!(
        "Figure A.1. WISE colours ({} data), coloured by the known column.",
        inputs.flux_origin.label()
    );
    study.figure(
        Figure::new("figure-a1", caption)
            .panel_size(320.0, 240.0)
            .panels(colours.map(panel)),
    );
    let others = [
        ("w2_w3", "log_f12_over_f2_10"),
        ("xrt_hr2", "bat_rate_14_20"),
        ("xrt_hr2", "xrt_hr1"),
    ];
    let caption = format!(
        "Figure A.2. The other features; hardness ratios and rates are {}.",
        inputs.origin.label()
    );
    study.figure(
        Figure::new("figure-a2", caption)
            .panel_size(320.0, 240.0)
            .panels(others.map(panel)),
    );

    for name in [
        "w1_w2",
        "w1_w4",
        "w2_w3",
        "w3_w4",
        "log_f12_over_f2_10",
        "xrt_hr1",
        "xrt_hr2",
        "bat_rate_14_20",
    ] {
        let values = inputs.feature(name);
        let origin = if name.starts_with(['w', 'l']) {
            inputs.flux_origin
        } else {
            inputs.origin
        };
        let count = values.iter().filter(|value| value.is_finite()).count();
        study.record(
            Finding::new(
                format!("Spearman with the column: {name}"),
                regress::spearman(&values, &log_nh),
                count,
                origin,
            )
            .decimals(2),
        );
    }
}
