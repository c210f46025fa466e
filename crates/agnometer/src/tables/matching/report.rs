//! The report of `match`.

use std::collections::HashMap;

use crossmatch::{Params, offset_arcsec};
use pipeline::{Chapter, Context, Listed, Ranking, Result, Shortlist, Shown, Stream};
use report::{Axis, Bins, Colour, Figure, Layer, Marker, Panel, count, fixed, significant};

use super::sentences;
use crate::tables::columns::PositionColumns;

/// Maps and offsets are drawn from about this many rows at most, evenly spread through the table.
const SAMPLE_ROWS: u64 = 100_000;
/// A source's plot shows this many of its partners at most.
const PLOTTED_PARTNERS: usize = 30;

/// A left row: where it is, and which of the pairs are its own.
#[derive(Clone)]
struct Row {
    place: (f64, f64),
    pairs: std::ops::Range<usize>,
    separation_arcsec: f64,
}

const RANKINGS: &[Ranking<Row>] = &[
    Ranking::new("widest pair", 20, |row| row.separation_arcsec),
    Ranking::new("most partners", 10, |row| {
        if row.pairs.len() > 1 {
            row.pairs.len() as f64
        } else {
            f64::NAN
        }
    }),
];

fn status(row: &Row) -> &'static str {
    match row.pairs.len() {
        _ if row.place.0.is_nan() => "no_position",
        0 => "unmatched",
        _ => "ok",
    }
}

/// A finished match by position.
pub(crate) struct SkyMatch<'a> {
    pub(crate) tables: [&'a Stream; 2],
    pub(crate) columns: [&'a PositionColumns; 2],
    pub(crate) params: &'a Params,
    pub(crate) matches: &'a crossmatch::Matches,
}

impl SkyMatch<'_> {
    /// Reads both tables' positions once more, to draw where the pairs lie and how they are offset.
    pub(crate) fn chapter(&self, context: &Context, wanted: &[String]) -> Result<Chapter> {
        let (pairs, summary) = (&self.matches.pairs, &self.matches.summary);
        let left = self.columns[0];
        let labels = left.layout.label_columns();
        let mut shortlist = Shortlist::new(labels.clone(), wanted, status, RANKINGS);
        let [row_step, pair_step] = [summary.left.rows, summary.pairs]
            .map(|total| total.div_ceil(SAMPLE_ROWS).max(1) as usize);
        let (mut sky, mut sampled) = ([Vec::new(), Vec::new()], Vec::new());
        let (mut number, mut next) = (0, 0);
        context.scan(
            self.tables[0],
            left.fields().chain(labels.iter().map(String::as_str)),
            |batch| {
                let places = left.read(batch);
                let mut rows = Vec::with_capacity(batch.num_rows());
                for place in (0..batch.num_rows()).map(|index| places.at(index)) {
                    let own = next..next
                        + pairs[next..]
                            .iter()
                            .take_while(|pair| pair.left == number as u64)
                            .count();
                    if number % row_step == 0 {
                        sky[usize::from(own.is_empty())].push([place.0, place.1]);
                    }
                    sampled.extend(
                        own.clone()
                            .filter(|pair| pair % pair_step == 0)
                            .map(|pair| (place, pairs[pair].right)),
                    );
                    (number, next) = (number + 1, own.end);
                    let separation_arcsec = pairs[own.clone()]
                        .first()
                        .map_or(f64::NAN, |pair| pair.separation_arcsec);
                    rows.push(Row {
                        place,
                        pairs: own,
                        separation_arcsec,
                    });
                }
                shortlist.visit(batch, &rows);
                Ok(())
            },
        )?;

        let listed = shortlist
            .results()
            .flat_map(|row| pairs[row.pairs.clone()].iter().take(PLOTTED_PARTNERS));
        let places = self.right_places(
            context,
            listed
                .map(|pair| pair.right)
                .chain(sampled.iter().map(|pair| pair.1))
                .collect(),
        )?;
        let offset = |from: (f64, f64), right: u64| {
            places
                .get(&right)
                .map_or([f64::NAN; 2], |&to| offset_arcsec(from, to))
        };

        let mut chapter = Chapter::new(sentences::by_sky(self.tables, self.params, self.matches));
        if pairs.is_empty() {
            chapter.body.warning("No pair was found. If some were expected, check that both tables' positions are in degrees and cover the same sky.");
        } else {
            let offsets: Vec<[f64; 2]> = sampled
                .iter()
                .map(|&(place, right)| offset(place, right))
                .collect();
            chapter
                .body
                .heading("Pairs")
                .figure(self.pairs_figure(&offsets));
        }
        if summary.left.usable > 1 {
            let panels = ["Matched", "Unmatched"]
                .into_iter()
                .zip(sky)
                .map(|(title, places)| {
                    let axes = [
                        Axis::linear("Right ascension (deg)"),
                        Axis::linear("Declination (deg)"),
                    ];
                    (!places.is_empty()).then(|| {
                        Panel::new(axes[0].clone(), axes[1].clone())
                            .title(title)
                            .with(Layer::sample(places))
                    })
                });
            let share = if row_step > 1 {
                format!(", one row in {row_step}")
            } else {
                String::new()
            };
            chapter.body.figure(
                Figure::new("sky", format!("The left table on the sky{share}."))
                    .panel_size(400.0, 220.0)
                    .panels(panels.flatten()),
            );
        }
        shortlist.add_to(&mut chapter, &["Separation (″)", "Partners"], |listed| {
            self.show(listed, offset)
        });
        Ok(chapter)
    }

    fn right_places(
        &self,
        context: &Context,
        mut rows: Vec<u64>,
    ) -> Result<HashMap<u64, (f64, f64)>> {
        rows.sort_unstable();
        let (mut rows, mut places, mut first) = (rows.into_iter().peekable(), HashMap::new(), 0);
        self.columns[1].scan(context, self.tables[1], |batch| {
            let end = first + batch.ra_deg.len() as u64;
            while let Some(row) = rows.next_if(|&row| row < end) {
                places.insert(row, batch.at((row - first) as usize));
            }
            first = end;
            Ok(())
        })?;
        Ok(places)
    }

    fn pairs_figure(&self, offsets: &[[f64; 2]]) -> Figure {
        let separations: Vec<f64> = self
            .matches
            .pairs
            .iter()
            .map(|pair| pair.separation_arcsec)
            .collect();
        let reach = self.reach(separations.iter().copied());
        let bins = (3.0 * (separations.len() as f64).cbrt())
            .clamp(10.0, 50.0)
            .floor();
        let histogram = Layer::histogram(
            &separations,
            Bins::new(0.0, reach * (1.0 + 1e-9), bins as usize),
        );
        let mut panel = Panel::new("Separation (arcsec)", "Pairs").with(histogram.label("Found"));
        if self.params.sigmas.is_none() {
            // Chance pairs fill the circle evenly, so their number grows in step with the separation.
            let at_edge = 2.0 * self.matches.summary.chance as f64 / bins;
            panel = panel.with(
                Layer::line([[0.0, 0.0], [reach, at_edge]])
                    .dashed()
                    .colour(Colour::Red)
                    .label("By chance"),
            );
        }
        let [east, north] = [0, 1].map(|i| {
            significant(regress::median(
                &offsets.iter().map(|offset| offset[i]).collect::<Vec<_>>(),
            ))
        });
        let caption = format!(
            "The {} pairs. The right positions lie a median of {east}″ east and {north}″ north of the left ones.",
            count(separations.len())
        );
        let offsets = self.offset_panel(reach, Layer::sample(offsets.iter().copied()));
        Figure::new("pairs", caption)
            .panel_size(290.0, 290.0)
            .panel(panel)
            .panel(offsets)
    }

    /// The radius, or without one the widest of these separations.
    fn reach(&self, separations: impl Iterator<Item = f64>) -> f64 {
        self.params
            .radius_arcsec
            .unwrap_or_else(|| separations.fold(0.0, f64::max))
            .max(1e-3)
    }

    fn offset_panel(&self, reach: f64, points: Layer) -> Panel {
        let [x, y] = ["Offset east (arcsec)", "Offset north (arcsec)"]
            .map(|label| Axis::linear(label).range(-1.08 * reach, 1.08 * reach));
        let circle = self.params.radius_arcsec.map(|radius| {
            let angles = (0..=72).map(|step| f64::from(5 * step).to_radians());
            Layer::line(angles.map(|angle| [radius * angle.cos(), radius * angle.sin()]))
                .colour(Colour::Grey)
                .dashed()
                .size(1.0)
        });
        Panel::new(x, y).with(points).with_all(circle).with(
            Layer::points([[0.0, 0.0]])
                .marker(Marker::Cross)
                .open()
                .colour(Colour::Red),
        )
    }

    fn show(&self, listed: &Listed<Row>, offset: impl Fn((f64, f64), u64) -> [f64; 2]) -> Shown {
        let Row {
            place,
            pairs,
            separation_arcsec,
        } = &listed.result;
        let shown = &self.matches.pairs[pairs.start..pairs.end.min(pairs.start + PLOTTED_PARTNERS)];
        let figure = (!shown.is_empty()).then(|| {
            let partners =
                Layer::points(shown.iter().map(|pair| offset(*place, pair.right))).size(4.0);
            let panel = self.offset_panel(
                self.reach(shown.iter().map(|pair| pair.separation_arcsec)),
                partners,
            );
            listed
                .figure("The source (cross) and its partners in the right table.")
                .panel_size(300.0, 300.0)
                .panel(panel.title(listed.title()))
        });
        let partners = shown.iter().zip(pairs.clone()).map(|(pair, index)| {
            let chance = self
                .matches
                .probabilities
                .as_ref()
                .map(|all| format!(", probability {:.2}", all[index]))
                .unwrap_or_default();
            (
                format!("Right row {}", count(pair.right as usize + 1)),
                format!("{:.3}″{chance}", pair.separation_arcsec),
            )
        });
        let position = (
            "Position (deg)".to_owned(),
            format!("{}, {}", fixed(place.0, 6), fixed(place.1, 6)),
        );
        let cells = [fixed(*separation_arcsec, 2), count(pairs.len())];
        Shown::new(
            cells,
            figure,
            [position].into_iter().chain(partners).collect(),
        )
    }
}
