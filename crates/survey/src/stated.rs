//! The units without which a table would be read differently.

use arrow_schema::Schema;

use crate::{Layout, Mapping};

/// The names of the columns whose unit changes what their numbers are taken for.
pub fn units_that_matter(schema: &Schema, mapping: &Mapping) -> Vec<String> {
    let bare = schema.fields().iter().map(|field| {
        let mut field = field.as_ref().clone();
        field.metadata_mut().remove(catalog_io::keys::UNIT);
        field
    });
    let layouts = |mapping| {
        Layout::new(schema, mapping).and_then(|with| {
            Ok((
                with,
                Layout::new(&Schema::new(bare.clone().collect::<Vec<_>>()), mapping)?,
            ))
        })
    };
    // A step may have dropped a mapped column.
    let unmapped = Mapping::default();
    let Ok((with, without)) = layouts(mapping).or_else(|_| layouts(&unmapped)) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for column in with.stems().filter_map(|(stem, _)| with.column(stem).ok()?) {
        let same = without
            .column(&column.stem)
            .ok()
            .flatten()
            .is_some_and(|bare| {
                bare.kind == column.kind && bare.conversions() == column.conversions()
            });
        if !same {
            names.extend(column.fields().map(str::to_owned));
        }
    }
    names
}
