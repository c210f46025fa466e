//! Columns of fluxes whose numbers are those of logarithms or of magnitudes.

use arrow_array::RecordBatch;

use super::{Place, Series};
use crate::Column;

/// The slip, if the bands that are taken for plain fluxes cannot be.
pub(super) fn slip(
    series: &[Series],
    sample: &RecordBatch,
    used: impl Fn(&Column) -> bool,
) -> Option<String> {
    let fluxes = series.iter().filter_map(|series| {
        let (column, value) = (&series.column, series.column.value.as_ref()?);
        let is_plain = matches!(series.place, Place::Band(..))
            && column.kind.is_flux()
            && !value.scale.is_log();
        let mut numbers = value.cell.numbers(sample).values;
        numbers.retain(|number| {
            number.abs() < 98.0 && ![0.0, -1.0, -9.0].contains(number) || *number > 0.0
        });
        numbers.sort_by(f64::total_cmp);
        (is_plain && used(column) && !numbers.is_empty()).then_some((series, numbers))
    });
    let fluxes: Vec<_> = fluxes.collect();
    let quantile = |numbers: &[f64], share: f64| numbers[(share * numbers.len() as f64) as usize];

    // Noise makes half of a band's fluxes negative at most, and none by many times its error.
    let negative = fluxes.iter().filter(|(series, numbers)| {
        let errors = series.column.read_stated(sample).error.into_iter();
        let error = errors.reduce(f64::min).filter(|error| !error.is_nan());
        let is_significant = |error| quantile(numbers, 0.5) < -5.0 * error;
        quantile(numbers, 0.8) < 0.0 && error.map_or(numbers.len() >= 10, is_significant)
    });
    let negative: Vec<_> = negative.collect();
    if let [(first, _), _, ..] = negative[..] {
        return Some(format!(
            "most fluxes in {} bands, such as `{name}`, are negative. Most likely they are logarithms; \
             say so for each band, as in --column log_{}={name}",
            negative.len(),
            first.column.name(),
            name = first.name(),
        ));
    }

    // A sample's fluxes span more than a factor of 1.5, and few infrared ones are good to 1 %.
    let is_like_magnitudes = |(series, numbers): &&(&Series, Vec<f64>)| {
        let (low, high) = (quantile(numbers, 0.1), quantile(numbers, 0.9));
        let is_narrow = numbers.len() >= 10 && (1.02..1.5).contains(&(high / low));
        let is_too_precise = || {
            let read = series.column.read_stated(sample);
            let shares = read
                .error
                .iter()
                .zip(&read.value)
                .map(|(error, value)| error / value);
            matches!(&series.place, Place::Band(band, _) if band.wavelength_aa() > 1e4)
                && shares.fold(f64::NAN, f64::max) < 0.01
        };
        low > 5.0 && high < 32.0 && (is_narrow || is_too_precise())
    };
    let alike: Vec<_> = fluxes.iter().filter(is_like_magnitudes).collect();
    let all_could_be =
        (fluxes.iter()).all(|(_, numbers)| (3.0..32.0).contains(&quantile(numbers, 0.5)));
    (alike.len() >= 2 && all_could_be).then(|| {
        format!(
            "the fluxes in {} bands, such as `{name}`, are too much alike or too precise. Most likely \
             they are magnitudes; say so with --photometry, or as in --column {}_ab={name}",
            alike.len(),
            alike[0].0.column.stem,
            name = alike[0].0.name(),
        )
    })
}
