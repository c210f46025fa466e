//! Column names that stay distinct in any format, whatever its regard for case.

use std::collections::HashSet;

use arrow_schema::{Field, Fields};

/// `fields` followed by `added`. A field that bears an added one's name is kept as `<name>_in`.
pub fn appended_schema(fields: &[Field], added: &[Field]) -> Fields {
    let mut all = renamed(fields, added, "_in");
    all.extend_from_slice(added);
    all.into()
}

/// `fields`, with `suffix` on those whose name is among `others`, and a number if that is taken.
pub fn renamed(fields: &[Field], others: &[Field], suffix: &str) -> Vec<Field> {
    let key = |field: &Field| field.name().to_lowercase();
    let reserved: HashSet<String> = others.iter().map(key).collect();
    let mut taken: HashSet<String> = fields.iter().chain(others).map(key).collect();
    let rename = |field: &Field| {
        if !reserved.contains(&key(field)) {
            return field.clone();
        }
        let mut name = format!("{}{suffix}", field.name());
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{}{suffix}{number}", field.name());
        }
        field.clone().with_name(name)
    };
    fields.iter().map(rename).collect()
}
