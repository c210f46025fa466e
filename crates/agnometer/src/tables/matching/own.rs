//! A table matched with itself.

use pipeline::{Context, Error, Input, Output, Result, Step, Summary, extended};

use super::{group_details, grouping::with_itself, separations, sky::BySky};

pub(super) struct SelfMatch {
    pub(super) input: Input,
    pub(super) by: BySky,
    pub(super) output: Output,
}

impl Step for SelfMatch {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.input)?;
        let rows = self.by.columns(&[&stream], summary)?[0].read_all(context, &stream)?;
        let found =
            crossmatch::self_match(rows.positions(), &self.by.params).map_err(Error::step)?;
        summary.note("matched", found.to_string().replace("; ", "\n"));

        context.report(|_| with_itself(&stream, &self.by.params, &found.pairs));
        let nearest = separations(
            "Distance to the nearest row that matches",
            found.nearest_arcsec.into_iter(),
        );
        let (fields, details): (Vec<_>, Vec<_>) = [nearest]
            .into_iter()
            .chain(group_details(&found.groups))
            .unzip();
        let mut sink = context.create(&self.output, extended(&stream.schema, &fields), None)?;
        context.scan_rows(&stream, found.groups.len(), |batch, rows| {
            let details = details
                .iter()
                .map(|column| column.slice(rows.start, rows.len()))
                .collect();
            sink.write_extended(batch, details)
        })?;
        let rows = sink.finish()?;
        summary.set_rows(rows, rows);
        Ok(())
    }
}
