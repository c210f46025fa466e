//! Pairs by equal names or numbers.

use crossmatch::{Find, Side};
use pipeline::{Context, Result, Stream, Summary};
use table_ops::{KeyMatcher, KeyMatches, KeyRules};

use super::{Found, grouping::by_name, of, sentences, shorter};
use crate::{common, tables::columns::Keys};

pub(super) struct ByName {
    /// The key columns of the left and of the right table.
    pub(super) keys: [Vec<String>; 2],
    pub(super) find: Find,
    pub(super) loose: bool,
}

impl ByName {
    pub(super) fn find(
        &self,
        context: &Context,
        tables: [&Stream; 2],
        summary: &mut Summary,
    ) -> Result<Found> {
        let views = |side| {
            let table = of(tables, side);
            Keys::new(
                table,
                &common::layout(table)?,
                of(self.keys.each_ref(), side).as_slice(),
            )
        };
        let keys = [views(Side::Left)?, views(Side::Right)?];
        let types = keys[0]
            .views
            .iter()
            .zip(&keys[1].views)
            .map(|(left, right)| (left.field.data_type(), right.field.data_type()));
        let indexed = shorter(tables)?;
        let mut matcher = KeyMatcher::new(KeyRules::new(types, self.loose), self.find, indexed);
        for side in [indexed, indexed.other()] {
            let keys = of(keys.each_ref(), side);
            let mut read = keys.reader();
            context.scan(of(tables, side), keys.fields(), |batch| {
                Ok(matcher.push(side, &read(batch)?)?)
            })?;
        }
        let KeyMatches { pairs, left, right } = matcher.finish();

        let counts = format!(
            "{} of {} left rows, in {} pairs with {} of {} right rows",
            left.matched,
            left.rows,
            pairs.len(),
            right.matched,
            right.rows
        );
        summary.note("matched", counts);
        let [no_left, no_right] = [left, right].map(|side| side.rows - side.usable);
        if no_left + no_right > 0 {
            summary.note(
                "skipped",
                format!("{no_left} left and {no_right} right rows with an empty key"),
            );
        }
        if pairs.is_empty() && !self.loose {
            summary.note(
                "hint",
                "--loose ignores letter case, spaces and underscores",
            );
        }
        let rows = [left, right].map(|side| [side.matched, side.rows]);
        let methods = sentences::by_name(tables, &self.keys, (self.find, self.loose), rows[0]);
        Ok(Found {
            chapter: Some(by_name(methods, rows)),
            pairs,
            details: Vec::new(),
            left_rows: left.rows,
        })
    }
}
