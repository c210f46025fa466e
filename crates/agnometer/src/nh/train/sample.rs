//! The labelled AGN of a table.

use obscuration::{Catalog, Label, Limit, grid::PLAUSIBLE};
use pipeline::{Blame, Context, Result, Stream, Summary};
use quantities::Bound;
use survey::{ForegroundOrigin, Layout};

use crate::{
    common::{Duplicates, Identifiers},
    nh::read::AgnColumns,
};

/// Where the labels are looked for, in order.
const TARGETS: [&str; 4] = ["log_nh_published", "true_log_nh", "lognh", "log_nh"];
/// The statuses of `fit` whose columns can serve as labels.
const SOUND_FITS: [&str; 2] = ["ok", "needs_torus_model"];

/// The rows that have a label.
pub(super) struct Sample {
    /// The labels' column.
    pub(super) target: String,
    pub(super) catalog: Catalog,
    pub(super) labels: Vec<Label>,
    /// Each one's row in the table, from 1.
    pub(super) rows: Vec<i64>,
    /// Rows with the same number are the same object.
    pub(super) groups: Vec<usize>,
    /// Where each one's Galactic column came from.
    pub(super) origins: Vec<ForegroundOrigin>,
}

impl Sample {
    pub(super) fn read(
        context: &Context,
        stream: &Stream,
        layout: &Layout,
        columns: &AgnColumns,
        target: Option<&str>,
        summary: &mut Summary,
    ) -> Result<Self> {
        let blame = |cause: survey::Error| stream.blame(cause);
        let field = |name: &str| stream.index_of(name);
        // Beside nh_status, log_nh is one of our own predictions and no label.
        let usual = TARGETS.into_iter().find(|&name| {
            field(name).is_some() && (name != "log_nh" || field("nh_status").is_none())
        });
        let target = target.or(usual).ok_or_else(|| {
            stream
                .blame("no column is known to hold the labels; name one of log10 N_H with --target")
        })?;
        let values = layout.named(target).map_err(blame)?;
        let censored = layout.named(&format!("{target}_censored")).ok();
        let flags = field(&format!("l_{target}"));
        let fit_status = field("fit_status").filter(|_| spelling::name_key(target) == "log_nh");
        let identifiers = Identifiers::find(stream, layout)?;

        context.observer.start(&context.title, stream.rows);
        let mut sample = Self {
            target: target.to_owned(),
            catalog: Catalog::new(columns.observables().to_vec()),
            labels: Vec::new(),
            rows: Vec::new(),
            groups: Vec::new(),
            origins: Vec::new(),
        };
        let (mut duplicates, mut count, mut unsound, mut impossible) =
            (Duplicates::default(), 0, 0, Vec::new());
        for batch in stream.batches()? {
            context.go_on()?;
            let batch = batch?;
            let (agns, mut labels) = (columns.read(&batch), values.read(&batch));
            let mut limits = vec![Limit::None; batch.num_rows()];
            if let Some(column) = &censored {
                limits = column
                    .read(&batch)
                    .value
                    .into_iter()
                    .map(Limit::from_sign)
                    .collect();
            }
            if let Some(flags) = flags {
                for (row, limit) in limits.iter_mut().enumerate() {
                    let flag = catalog_io::text(batch.column(flags), row);
                    *limit = flag
                        .and_then(|flag| Some(split_sign(&flag)?.0))
                        .unwrap_or(*limit);
                }
            }
            let cells = values
                .fields()
                .next()
                .and_then(|name| batch.column_by_name(name));
            labels.bad.retain(|&row| {
                let typed = cells.and_then(|cells| typed_limit(&catalog_io::text(cells, row)?));
                (limits[row], labels.value[row]) = typed.unwrap_or((Limit::None, f64::NAN));
                typed.is_none()
            });
            let identify = identifiers.read(&batch);
            let origins = columns.nh_gal.origins(&batch);
            impossible.extend(labels.bad.iter().map(|&row| count + 1 + row as i64));
            for (row, &log_nh) in labels.value.iter().enumerate() {
                count += 1;
                if log_nh.is_nan() {
                } else if !PLAUSIBLE.contains(&log_nh) {
                    impossible.push(count);
                } else if fit_status
                    .and_then(|column| catalog_io::text(batch.column(column), row))
                    .is_some_and(|status| !SOUND_FITS.contains(&status.trim()))
                {
                    unsound += 1;
                } else {
                    let source = agns.catalog.source(row);
                    let numbers = source
                        .measurements
                        .iter()
                        .map(|cell| cell.value)
                        .chain([source.redshift]);
                    let (id, position) = identify(row);
                    duplicates.push(id.as_deref(), position, numbers);
                    sample.catalog.push(source);
                    sample.labels.push(Label {
                        log_nh,
                        limit: limits[row],
                    });
                    sample.rows.push(count);
                    sample.origins.push(origins[row]);
                }
            }
            context.observer.advance(batch.num_rows() as u64);
        }
        summary.rows_in = Some(count as u64);
        summary.note("labels", format!("{} from `{target}`", sample.labels.len()));
        if let Some(first) = impossible.iter().min() {
            let problem = format!(
                "{} values of `{target}` cannot be log10 of N_H in cm^-2 (17 to 27), the first in row {first}",
                impossible.len()
            );
            if impossible.len() > sample.labels.len() {
                return Err(stream.blame(problem));
            }
            summary.note("left out", problem);
        }
        if unsound > 0 {
            summary.note(
                "left out",
                format!("{unsound} rows whose fit_status casts doubt on the label"),
            );
        }
        sample.groups = duplicates.groups().in_data(stream)?;
        let repeated = sample
            .groups
            .iter()
            .enumerate()
            .filter(|&(row, &group)| row != group)
            .count();
        if repeated > 0 {
            summary.note(
                "duplicates",
                format!("{repeated}, each kept with its first row in every fold"),
            );
        }
        Ok(sample)
    }
}

/// The limit that a text's first sign stands for, and the rest of the text.
fn split_sign(text: &str) -> Option<(Limit, &str)> {
    let (bound, rest) = Bound::split(text)?;
    Some(match bound {
        Bound::Upper => (Limit::Upper, rest),
        Bound::Lower => (Limit::Lower, rest),
    })
}

/// A label such as `<20` or `>= 24`.
fn typed_limit(text: &str) -> Option<(Limit, f64)> {
    let (limit, rest) = split_sign(text)?;
    Some((limit, catalog_io::parse_number(rest)?))
}
