//! Silver et al.'s Figure 5 and section 4.3: what the regression loses without each input.

use anyhow::Result;
use obscuration::silver::Holdout;
use regress::mean;
use report::{Axis, Colour, Figure, Layer, Panel, Table, fixed};

use super::silver_results::Trial;
use super::{Finding, Study};

pub(super) fn importance(study: &mut Study, trial: &Trial) -> Result<()> {
    let losses = trial
        .splits
        .iter()
        .map(Holdout::importance)
        .collect::<Result<Vec<_>, _>>()?;
    let names: Vec<&str> = losses[0].iter().map(|group| group.0).collect();
    let spreads: Vec<_> = (0..names.len())
        .map(|group| {
            regress::Spread::of(
                &losses
                    .iter()
                    .map(|split| split[group].1)
                    .collect::<Vec<_>>(),
            )
        })
        .collect();
    let soft = names
        .iter()
        .position(|&name| name == "Soft XR")
        .map_or(f64::NAN, |group| spreads[group].median);
    let rank = 1 + spreads
        .iter()
        .filter(|spread| soft.is_nan() || spread.median > soft)
        .count();
    let what = "Rank of the soft X-ray features among the six groups";
    study.record(
        Finding::new(what, rank as f64, trial.size, trial.inputs.origin)
            .paper(1.0)
            .decimals(0)
            .expect(1.0..=1.0),
    );
    let ranges = Layer::points(
        spreads
            .iter()
            .zip(0..)
            .map(|(spread, place)| [spread.median, f64::from(place)]),
    );
    let panel = Panel::new(
        "Loss in Spearman's coefficient (%)",
        Axis::categories("Features left out", names),
    )
    .with(Layer::bars(spreads.iter().map(|spread| spread.median)).colour(Colour::Sky))
    .with(
        ranges
            .x_ranges(spreads.iter().map(|spread| [spread.low, spread.high]))
            .colour(Colour::Black)
            .size(2.0),
    );
    let caption = format!(
        "Figure 5. Medians and 16–84 % ranges over the splits ({} data). MIR is the colours with the flux ratio, HR the two hardness ratios, \
         and Soft XR those with the flux ratio.",
        trial.inputs.origin.label()
    );
    study.figure(
        Figure::new("figure-5", caption)
            .panel_size(400.0, 220.0)
            .panel(panel),
    );
    Ok(())
}

pub(super) fn missing_data(study: &mut Study, trial: &Trial) -> Result<()> {
    let runs = trial
        .splits
        .iter()
        .map(Holdout::missing_data)
        .collect::<Result<Vec<_>, _>>()?;
    let rows = runs[0].iter().enumerate().map(|(index, (rule, _))| {
        let over_splits = |score: fn(&obscuration::Scores) -> f64| {
            fixed(
                mean(
                    &runs
                        .iter()
                        .map(|run| score(&run[index].1))
                        .collect::<Vec<_>>(),
                ),
                3,
            )
        };
        [
            rule.name().to_owned(),
            over_splits(|scores| scores.spearman),
            over_splits(|scores| scores.accuracy),
        ]
    });
    let caption = format!(
        "Filling gaps, when the faintest fifth loses its BAT rates and every fifth source its WISE data ({} data). The paper found the flux limit best.",
        trial.inputs.origin.label()
    );
    study.table(Table::new(caption, ["Filled with", "Spearman", "Right class"]).rows(rows));
    Ok(())
}
