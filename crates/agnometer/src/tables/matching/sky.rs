//! Pairs by position.

use std::sync::Arc;

use arrow_array::Float64Array;
use crossmatch::{Matcher, Params};
use pipeline::{Blame, Context, Error, Result, Stream, Summary};

use super::{Found, detail, of, report::SkyMatch, separations, shorter};
use crate::tables::columns::PositionColumns;

/// How well a name must give the position when there is no radius to judge it by.
const NAME_PRECISION_ARCSEC: f64 = 1.0;

pub(super) struct BySky {
    pub(super) params: Params,
    pub(super) sides: [SkySide; 2],
}

/// What the user says about one table's positions.
pub(super) struct SkySide {
    pub(super) name: &'static str,
    pub(super) mapping: Vec<(String, String)>,
    pub(super) fixed_error_arcsec: Option<f64>,
}

impl BySky {
    fn uses_errors(&self) -> bool {
        self.params.sigmas.is_some() || self.params.probability.is_some()
    }

    /// Finds the position columns of each table, and notes them in `summary`.
    pub(super) fn columns(
        &self,
        tables: &[&Stream],
        summary: &mut Summary,
    ) -> Result<Vec<PositionColumns>> {
        let precision_arcsec = self.params.radius_arcsec.unwrap_or(NAME_PRECISION_ARCSEC);
        let mut all = Vec::new();
        for (stream, side) in tables.iter().zip(&self.sides) {
            let mut columns = PositionColumns::find(
                stream,
                &side.mapping,
                precision_arcsec,
                &format!("--{}-position", side.name),
            )?;
            columns.fixed_error_arcsec = side.fixed_error_arcsec;
            if self.uses_errors()
                && side.fixed_error_arcsec.is_none()
                && let Some(column) = columns.layout.column("pos_err").in_data(stream)?
            {
                columns
                    .use_errors(column, &stream.sample()?)
                    .in_data(stream)?;
            }
            let errors = match (&columns.error_column, side.fixed_error_arcsec) {
                (Some(column), _) => format!("; errors in {column}"),
                (_, Some(arcsec)) => format!("; errors of {arcsec} arcsec"),
                _ if self.uses_errors() => "; taken as exact".to_owned(),
                _ => String::new(),
            };
            summary.note(
                side.name,
                format!("{}: {}{errors}", stream.label, columns.positions),
            );
            all.push(columns);
        }
        let has_errors = |columns: &PositionColumns| {
            columns.error_column.is_some() || columns.fixed_error_arcsec.is_some()
        };
        if self.uses_errors() && !all.iter().any(has_errors) {
            return Err(tables[0].blame("no position errors are known; give --left-error or --right-error a column or an angle"));
        }
        Ok(all)
    }

    pub(super) fn find(
        &self,
        context: &Context,
        tables: [&Stream; 2],
        summary: &mut Summary,
    ) -> Result<Found> {
        let columns = self.columns(&tables, summary)?;
        let columns = [&columns[0], &columns[1]];
        let (indexed, streamed) = shorter(tables).map(|side| (side, side.other()))?;
        let held = of(columns, indexed).read_all(context, of(tables, indexed))?;
        let matcher = Matcher::new(held.positions(), indexed, &self.params).map_err(Error::step)?;
        let indexed_within_24 = held.is_within_24();
        drop(held);
        let (matches, streamed_within_24) =
            of(columns, streamed).match_with(context, of(tables, streamed), matcher)?;

        for (counts, stream) in [matches.summary.left, matches.summary.right]
            .iter()
            .zip(tables)
        {
            if counts.rows > 0 && counts.usable == 0 {
                return Err(
                    stream.blame("no row has a usable position (and error, where errors are used)")
                );
            }
        }
        summary.note("matched", matches.summary.to_string().replace("; ", "\n"));
        if matches.summary.left.matched <= 2 * matches.summary.chance
            && indexed_within_24 != streamed_within_24
        {
            let side = if indexed_within_24 { indexed } else { streamed };
            if let Some(ra) = of(columns, side).positions.unitless_ra() {
                let (table, option) = (
                    &of(tables, side).label,
                    of(self.sides.each_ref(), side).name,
                );
                summary.note("hint", format!("`{ra}` of {table} never passes 24; if it is in hours, add --{option}-column 'ra={ra}*15'"));
            }
        }
        let found = SkyMatch {
            tables,
            columns,
            params: &self.params,
            matches: &matches,
        };
        let chapter = context
            .reporting()
            .map(|wanted| found.chapter(context, wanted))
            .transpose()?;
        let mut details = vec![separations(
            "Distance between the two positions",
            matches.pairs.iter().map(|pair| pair.separation_arcsec),
        )];
        details.extend(matches.probabilities.map(|values| {
            detail(
                "p_counterpart",
                "",
                "Probability that the right row is the left row's counterpart",
                Arc::new(Float64Array::from(values)),
            )
        }));
        Ok(Found {
            chapter,
            pairs: matches.pairs,
            details,
            left_rows: matches.summary.left.rows,
        })
    }
}
