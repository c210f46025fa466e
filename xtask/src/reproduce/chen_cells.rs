//! Chen et al. 2025: what the map's cells hold (Figures 6, 7, 8 and 11, and the maps of mass).

use anyhow::{Context, Result};
use bolometric::{FEATURE_AA, FEATURES, Features, MapReader, TABLE_4_PATTERNS};
use regress::Spread;
use report::{Axis, Bins, Colour, Figure, Layer, Marker, Panel};
use som::{Lattice, Members, Som};
use toml::toml;

use super::chen_sample::{LOG_NU_L_NU, quasars, seds, wavelength_axis};
use super::chen_training::{LOG_LBOL, Training};
use super::lbol_sample::{Sample, real};
use super::{Finding, Origin, Study};

/// The cells of the paper's Figure 8. Our map is another, so only their spacing carries over.
const SIX_CELLS: [(usize, usize); 6] = [(33, 38), (12, 38), (12, 23), (33, 18), (12, 8), (33, 8)];
/// Masses are pooled over squares of this many cells a side, as there are too few for single cells.
const POOLED_SIDE: usize = 3;
const ENOUGH_IN_A_POOL: usize = 5;

pub(super) struct Cells<'t> {
    training: &'t Training,
    som: &'t Som,
    pub(super) features: Vec<Features>,
    pub(super) log_lbol: Vec<f64>,
    members: Members,
}

fn map_panel() -> Panel {
    Panel::new("Cell *x*", "Cell *y*")
}

impl<'t> Cells<'t> {
    pub(super) fn new(training: &'t Training) -> Result<Self> {
        let map = training.model.map();
        let (som, (features, log_lbol)) = (map.som(), map.training_rows());
        let members = Members::new(som.lattice(), som.predict(features.as_flattened())?);
        Ok(Self {
            training,
            som,
            features,
            log_lbol,
            members,
        })
    }

    pub(super) fn describe(&self, study: &mut Study) -> Result<()> {
        let rows = self.features.as_flattened();
        let quality = self.som.quality(rows)?;
        let worst = self
            .som
            .compare_distributions(rows)?
            .iter()
            .map(|test| test.statistic)
            .fold(0.0, f64::max);
        let finding =
            |what: &str, value| Finding::new(what, value, self.features.len(), Origin::Simulated);
        study.record(
            finding("Share of cells with over 20 rows", quality.sampling_rate)
                .paper(0.9)
                .decimals(2),
        );
        study.record(finding(
            "Quantisation error, Euclidean",
            quality.quantisation_error,
        ));
        study.record(
            finding(
                "The same for one feature (÷ √11)",
                quality.quantisation_error / (FEATURES as f64).sqrt(),
            )
            .paper(0.11),
        );
        study.record(finding("Topographic error", quality.topographic_error).decimals(2));
        study.record(finding(
            "Largest K-S distance between cells and rows",
            worst,
        ));
        study.figure(self.planes());
        study.figure(self.luminosities());
        study.figure(self.six_seds());
        Ok(())
    }

    fn planes(&self) -> Figure {
        let plane = |feature: usize| {
            let values: Vec<f64> = self
                .som
                .scaled_weights()
                .iter()
                .skip(feature)
                .step_by(FEATURES)
                .map(|&weight| weight.into())
                .collect();
            let title = if feature + 1 == FEATURES {
                "2 keV".to_owned()
            } else {
                format!("{} Å", FEATURE_AA[feature])
            };
            map_panel().title(title).with(
                Layer::heat_map(self.som.lattice().width, &values, "z-score")
                    .colour_range(-3.0, 3.0),
            )
        };
        let caption =
            "Figure 6. The map's 11 normalised luminosities. It is trained on simulated SEDs.";
        Figure::new("map-planes", caption)
            .panels((0..FEATURES).map(plane))
            .columns(4)
            .panel_size(170.0, 170.0)
    }

    fn luminosities(&self) -> Figure {
        let (spreads, width) = (
            self.members.spreads(&self.log_lbol),
            self.som.lattice().width,
        );
        let medians: Vec<f64> = spreads.iter().map(|spread| spread.median).collect();
        let sigmas: Vec<f64> = spreads.iter().map(Spread::sigma).collect();
        let places = SIX_CELLS.map(|(x, y)| [x as f64, y as f64]);
        let numbers = (1..).zip(places).map(|(number, [x, y]): (u32, _)| {
            Layer::note(x + 2.5, y, number.to_string()).colour(Colour::White)
        });
        let median = map_panel()
            .with(Layer::heat_map(
                width,
                &medians,
                format!("Median {LOG_LBOL}"),
            ))
            .with(
                Layer::contours(width, &medians, &[45.5, 46.0, 46.5])
                    .colour(Colour::White)
                    .size(0.8),
            )
            .with(
                Layer::points(places)
                    .marker(Marker::Square)
                    .open()
                    .size(4.0)
                    .colour(Colour::White),
            )
            .with_all(numbers);
        let spread = map_panel().with(
            Layer::heat_map(width, &sigmas, "Spread of log *L*_{bol} (dex)")
                .colour_range(0.0, 0.06),
        );
        let caption = "Figure 7. The median luminosity of each cell's simulated SEDs, with contours at 45.5, 46 and 46.5, and half its 16-84 % spread, where yellow is 0.06 or more. Squares are the cells of Figure 8.";
        Figure::new("map-luminosity", caption)
            .panels([median, spread])
            .columns(2)
            .panel_size(300.0, 300.0)
    }

    /// A cell's median SED short of the X-rays, over its 16-84 % band.
    fn cell_sed(&self, cell: usize, colour: Colour, label: String) -> [Layer; 2] {
        let curve = self
            .members
            .curve(cell, self.features.as_flattened(), FEATURES);
        let points = || FEATURE_AA.iter().zip(&curve).take(FEATURES - 1);
        [
            Layer::band(points().map(|(&x, spread)| [x, spread.low, spread.high])).colour(colour),
            Layer::line(points().map(|(&x, spread)| [x, spread.median]))
                .colour(colour)
                .label(label),
        ]
    }

    fn six_seds(&self) -> Figure {
        let width = self.som.lattice().width;
        let layers = SIX_CELLS
            .into_iter()
            .enumerate()
            .flat_map(|(index, (x, y))| {
                self.cell_sed(
                    y * width + x,
                    Colour::nth(index),
                    format!("{}: ({x}, {y})", index + 1),
                )
            });
        let panel = Panel::new(wavelength_axis(700.0, 9e4), LOG_NU_L_NU).with_all(layers);
        Figure::new(
            "cell-seds",
            "Figure 8. Median SEDs and 16-84 % bands of the simulated rows in six cells.",
        )
        .panel(panel)
        .panel_size(560.0, 360.0)
    }

    /// The paper's own sample has no public masses, so the real ones are those of Stripe 82 quasars, placed by ugriz alone.
    pub(super) fn project_masses(&self, study: &mut Study, sample: &Sample) -> Result<()> {
        let table = real(study, "s82_macleod12_shen08_lbol.dat.gz")?
            .unwrap_or_else(|| sample.table.clone());
        let model = self.training.path.clone();
        let output = table.through("lbol", toml! { method = "som"  model = model })?;
        let [x, y, scale, log_lbol, log_ratio] = [
            "som_cell_x",
            "som_cell_y",
            "som_scale_factor",
            "log_lbol",
            "log_edd_ratio",
        ]
        .map(|name| output.numbers(name));
        let (x, y, scale, log_lbol, log_ratio) = (x?, y?, scale?, log_lbol?, log_ratio?);
        let log_mass: Vec<f64> = log_lbol
            .iter()
            .zip(&log_ratio)
            .map(|(total, ratio)| total - ratio - 1.3e38f64.log10())
            .collect();

        let pools = Lattice::square(self.som.lattice().width.div_ceil(POOLED_SIDE));
        let pool = |row: usize| {
            (scale[row] == 1.0 && log_ratio[row].is_finite()).then(|| {
                y[row] as usize / POOLED_SIDE * pools.width + x[row] as usize / POOLED_SIDE
            })
        };
        let members = Members::new(pools, (0..output.rows()).map(pool));
        let rows: usize = members.counts().sum();
        let mut panels = Vec::new();
        for (name, key, values) in [
            ("mass", "Median log (*M*_{BH} / *M*_{⊙})", &log_mass),
            ("Eddington ratio", "Median log *λ*_{Edd}", &log_ratio),
        ] {
            let spreads = members.spreads(values);
            let of_pools = |value: fn(&Spread) -> f64| -> Vec<f64> {
                spreads
                    .iter()
                    .zip(members.counts())
                    .map(|(spread, count)| {
                        if count >= ENOUGH_IN_A_POOL {
                            value(spread)
                        } else {
                            f64::NAN
                        }
                    })
                    .collect()
            };
            study.record(
                Finding::new(
                    format!("Median spread of log {name} in a block of cells (dex)"),
                    regress::median(&of_pools(Spread::sigma)),
                    rows,
                    sample.origin,
                )
                .decimals(2),
            );
            panels.push(Panel::new("Block *x*", "Block *y*").with(Layer::heat_map(
                pools.width,
                &of_pools(|spread| spread.median),
                key,
            )));
        }
        let whose = if sample.origin == Origin::Real {
            " of MacLeod et al. 2012, placed by ugriz alone"
        } else {
            ""
        };
        let caption = format!(
            "Black-hole masses and Eddington ratios (section 4.2) of {}{whose}, in blocks of 3 × 3 cells. Blank blocks have fewer than five: filled SEDs vary less than observed ones.",
            quasars(rows, sample.origin)
        );
        study.figure(
            Figure::new("map-masses", caption)
                .panels(panels)
                .columns(2)
                .panel_size(300.0, 300.0),
        );
        Ok(())
    }

    /// The quasar with the median error among those seen from 1154 A to 3.2 um that need no rescaling.
    pub(super) fn recovery(&self, reader: &MapReader, sample: &Sample) -> Result<Figure> {
        let (name, pattern) = TABLE_4_PATTERNS[2];
        let seds: Vec<_> = seds(sample)?
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect();
        let limited: Vec<Features> = seds
            .iter()
            .map(|sed| pattern.keep(&FEATURE_AA.map(|wavelength| sed.at(wavelength.log10()))))
            .collect();
        let readings = reader.read(&limited, true).into_iter().enumerate();
        let mut usable: Vec<_> = readings
            .filter_map(|(row, reading)| {
                Some((row, reading.filter(|reading| reading.log_scale == 0.0)?))
            })
            .collect();
        usable.retain(|(row, _)| {
            FEATURE_AA[..9]
                .iter()
                .all(|wavelength| seds[*row].at(wavelength.log10()).is_finite())
        });
        usable
            .sort_by_key(|(row, reading)| (reading.log_lbol - sample.known[*row]).abs().to_bits());
        let &(row, reading) = usable
            .get(usable.len() / 2)
            .context("no quasar falls on the map")?;

        let (x, y) = self.som.lattice().position(reading.cell);
        let points = |features: Features| {
            FEATURE_AA
                .into_iter()
                .zip(features)
                .take(FEATURES - 1)
                .map(|(x, y)| [x, y])
        };
        let gaps = std::array::from_fn(|i| {
            if limited[row][i].is_nan() {
                reading.filled[i]
            } else {
                f64::NAN
            }
        });
        let observed = seds[row]
            .points()
            .iter()
            .map(|point| [10f64.powf(point.log_wavelength_aa), point.log_luminosity]);
        let sed = Panel::new(wavelength_axis(600.0, 4e4), LOG_NU_L_NU)
            .with_all(self.cell_sed(reading.cell, Colour::Blue, format!("Cell ({x}, {y})")))
            .with(
                Layer::line(observed)
                    .colour(Colour::Red)
                    .dashed()
                    .label("All bands"),
            )
            .with(
                Layer::points(points(gaps))
                    .colour(Colour::Grey)
                    .label("Filled"),
            )
            .with(
                Layer::points(points(limited[row]))
                    .colour(Colour::Red)
                    .marker(Marker::Cross)
                    .size(5.0)
                    .label("Given"),
            );
        let in_cell: Vec<f64> = self
            .members
            .of(reading.cell)
            .iter()
            .map(|&member| self.log_lbol[member])
            .collect();
        let (from, to) = (reading.log_lbol - 0.15, reading.log_lbol + 0.15);
        let spread = Panel::new(
            Axis::linear(LOG_LBOL).range(from, to),
            "Simulated SEDs in the cell",
        )
        .with(Layer::histogram(&in_cell, Bins::new(from, to, 20)).colour(Colour::Sky))
        .with(
            Layer::vertical(reading.log_lbol)
                .colour(Colour::Blue)
                .label("Median"),
        )
        .with(
            Layer::vertical(sample.known[row])
                .colour(Colour::Red)
                .dashed()
                .label("True"),
        );
        let caption = format!(
            "Figure 11. A {} quasar given only its four {name} features: the one with the median error, here {:+.2} dex.",
            sample.origin.label(),
            reading.log_lbol - sample.known[row],
        );
        Ok(Figure::new("recovered-sed", caption)
            .panels([sed, spread])
            .columns(2))
    }
}
