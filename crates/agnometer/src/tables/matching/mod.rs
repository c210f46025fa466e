//! `match`: two tables joined by position or by name.
//!
//! The tables are read twice: their positions or keys to find the pairs, with the shorter table
//! indexed, and then their rows to write the result.

mod average;
mod clashes;
mod grouping;
mod names;
mod options;
mod own;
mod report;
mod sentences;
mod sky;

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array};
use arrow_schema::Field;
use crossmatch::{Find, Group, Pair, Side};
use pipeline::{Chapter, Context, Input, Output, Result, Step, Stream, Summary};
use table_ops::{Join, JoinKind};

use self::{average::Averages, clashes::RightColumns};
use super::columns::Choice;

pub(crate) use options::Options;

struct Match {
    left: Input,
    right: Input,
    by: By,
    kind: JoinKind,
    take: Choice,
    suffix: Option<String>,
    average: bool,
    output: Output,
}

enum By {
    Sky(sky::BySky),
    Name(names::ByName),
}

/// The pairs of a match, and the columns that describe them.
struct Found {
    pairs: Vec<Pair>,
    details: Vec<Detail>,
    left_rows: u64,
    /// What a report says of the pairs.
    chapter: Option<Chapter>,
}

type Detail = (Field, ArrayRef);

fn detail(name: &str, unit: &str, description: &str, values: ArrayRef) -> Detail {
    let kind = values.data_type().clone();
    (catalog_io::described(name, kind, unit, description), values)
}

fn separations(description: &str, arcsec: impl Iterator<Item = f64>) -> Detail {
    detail(
        "separation_arcsec",
        "arcsec",
        description,
        Arc::new(Float64Array::from_iter_values(arcsec)),
    )
}

fn group_details(groups: &[Group]) -> [Detail; 2] {
    let column = |get: fn(&Group) -> u64| {
        Arc::new(Int64Array::from_iter_values(
            groups.iter().map(|group| get(group) as i64),
        ))
    };
    [
        detail(
            "group_id",
            "",
            "Shared by rows that are linked through matches",
            column(|group| group.id),
        ),
        detail(
            "group_size",
            "",
            "Rows with this group_id",
            column(|group| group.size),
        ),
    ]
}

/// The side with fewer rows. Tables of unknown length are read in step until one of them ends.
fn shorter(tables: [&Stream; 2]) -> Result<Side> {
    let mut rows = tables.map(|table| table.rows.unwrap_or(0));
    let mut readers = [None, None];
    loop {
        let behind = usize::from(rows[1] < rows[0]);
        if tables[behind].rows.is_none() && readers[behind].is_none() {
            let first_column = tables[behind].names().next();
            readers[behind] = Some(tables[behind].batches_of(first_column)?);
        }
        match readers[behind].as_mut().and_then(Iterator::next) {
            Some(batch) => rows[behind] += batch?.num_rows() as u64,
            None => return Ok([Side::Left, Side::Right][behind]),
        }
    }
}

/// The one of a pair that belongs to `side`.
fn of<T>([left, right]: [T; 2], side: Side) -> T {
    if side == Side::Left { left } else { right }
}

impl Match {
    fn find(
        &self,
        context: &Context,
        tables: [&Stream; 2],
        summary: &mut Summary,
    ) -> Result<Found> {
        let (mut found, find) = match &self.by {
            By::Sky(by) => (by.find(context, tables, summary)?, by.params.find),
            By::Name(by) => (by.find(context, tables, summary)?, by.find),
        };
        if find != Find::Best && self.kind.has_pairs() {
            let groups = crossmatch::pair_groups(&found.pairs);
            let shared = groups.iter().filter(|group| group.size > 1).count();
            if shared > 0 {
                summary.note(
                    "groups",
                    format!("{shared} pairs share a row with another pair"),
                );
            }
            if matches!(self.by, By::Sky(_)) {
                found.details.extend(group_details(&groups));
            }
        }
        for (field, _) in &mut found.details {
            field.set_name(format!(
                "{}{}",
                field.name(),
                self.suffix.as_deref().unwrap_or("")
            ));
        }
        Ok(found)
    }
}

impl Step for Match {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let (left, right) = (context.open(&self.left)?, context.open(&self.right)?);
        let suffix = self.suffix.as_deref().unwrap_or("_right");
        let columns = RightColumns::new(self, &left, &right, suffix)?;
        let averages = self
            .average
            .then(|| Averages::new(&left, &columns))
            .transpose()?;
        let found = self.find(context, [&left, &right], summary)?;
        columns.describe(averages.is_some(), summary);

        let join = Join::new(
            self.kind,
            &found.pairs,
            [&left.schema, &columns.schema],
            suffix,
            found.details,
        );
        let schema = averages
            .as_ref()
            .map_or(join.schema(), |averages| averages.schema(&join.schema()));
        let mut sink = context.create(&self.output, schema.as_ref().clone(), None)?;
        let open = |side| {
            let stream = of([&left, &right], side);
            context
                .observer
                .start(&format!("joining {}", stream.label), stream.rows);
            let batches = match side {
                Side::Left => left.batches()?,
                Side::Right => right.batches_of(columns.needs().iter().map(String::as_str))?,
            };
            let columns = &columns;
            Ok(batches.map(move |batch| {
                context.go_on()?;
                let batch = batch?;
                context.observer.advance(batch.num_rows() as u64);
                if side == Side::Left {
                    Ok(batch)
                } else {
                    columns.apply(&batch)
                }
            }))
        };
        join.run(open, |batch| match &averages {
            Some(averages) => sink.write(&averages.apply(&batch, &schema)),
            None => sink.write(&batch),
        })?;
        let rows = sink.finish()?;
        summary.set_rows(found.left_rows, rows);
        if let Some(mut chapter) = found.chapter {
            let averaged = if self.average {
                columns.shared_bands.len()
            } else {
                0
            };
            chapter
                .methods
                .extend(sentences::joined(self.kind, rows, averaged));
            context.report(|_| chapter);
        }
        Ok(())
    }
}
