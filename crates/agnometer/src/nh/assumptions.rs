//! What a run's summary says of the detectors and the errors that it had to assume.

use obscuration::{Detector, Kind, LIKELIHOOD_SUFFIX, Observable};
use pipeline::Summary;
use survey::Column;

use super::read::AgnColumns;

/// Notes each instrument's detector, and where every error that the table lacks comes from.
pub(super) fn note(summary: &mut Summary, columns: &AgnColumns) {
    let pairs = || columns.measured().zip(columns.observables());
    let mut origins: Vec<(String, Vec<&str>)> = Vec::new();
    for (column, observable) in pairs() {
        let Some(origin) = error_origin(column, observable, columns) else {
            continue;
        };
        match origins.iter_mut().find(|known| known.0 == origin) {
            Some((_, names)) => names.push(&column.stem),
            None => origins.push((origin, vec![&column.stem])),
        }
    }
    for prefix in columns.prefixes() {
        let mut own = pairs().filter(|pair| pair.1.prefix() == prefix);
        if let Some(Detector::Builtin(instrument)) = own.find_map(|pair| pair.1.detector()) {
            summary.note(
                "detector",
                format!("{prefix}: {}", instrument.facts().detector),
            );
        }
    }
    for (origin, names) in origins {
        summary.note("errors inferred", format!("{}: {origin}", names.join(", ")));
    }
}

fn error_origin(column: &Column, observable: &Observable, columns: &AgnColumns) -> Option<String> {
    if column.has_error_from_counts() {
        return Some("from the counts".to_owned());
    }
    if column.has_error() || matches!(observable.kind, Kind::Other | Kind::Wise(_)) {
        return None;
    }
    if observable.is_bat() {
        return Some("from the noise of the BAT survey".to_owned());
    }
    if observable.detector().is_none() {
        return Some("7 % if bright, rising to 30 % at 1e-14 erg/s/cm2".to_owned());
    }
    let prefix = observable.prefix();
    let levels = || {
        columns
            .of(prefix)
            .filter(|it| it.kind != survey::Kind::Hardness)
    };
    let stated: Vec<_> = levels()
        .filter(|it| it.has_error())
        .map(Column::name)
        .collect();
    let likelihood = format!("{prefix}{LIKELIHOOD_SUFFIX}");
    Some(if !stated.is_empty() {
        format!("from the error of {}", stated.join(" or "))
    } else if columns.observables().iter().any(|it| it.name == likelihood) {
        "from the detection likelihood".to_owned()
    } else if levels().next().is_some() {
        "from the flux and the instrument's usual depth; give errors if the data are deeper"
            .to_owned()
    } else {
        "from the counts of a typical catalogued source; give errors if you have them".to_owned()
    })
}
