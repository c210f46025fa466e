//! Columns of labels, whose cells may look like numbers and must stay as they were typed.

use std::collections::HashSet;

use arrow_schema::{DataType, Field};

use crate::column::{Notes, keys};

/// Whether a column's name says that it holds labels: `id`, `objID`, `source_name`, `image`.
pub(super) fn is_named_so(field: &Field) -> bool {
    const WHOLE: [&str; 16] = [
        "source",
        "src",
        "object",
        "obj",
        "target",
        "galaxy",
        "image",
        "knot",
        "component",
        "system",
        "field",
        "tile",
        "key",
        "no",
        "number",
        "version",
    ];
    const ENDINGS: [&str; 6] = ["id", "name", "label", "ident", "identifier", "designation"];
    const NOT_IDS: [&str; 7] = ["oid", "grid", "mid", "resid", "valid", "hybrid", "fid"];
    let name = field.name().to_lowercase();
    let stem = name.strip_suffix("_x").or(name.strip_suffix("_y"));
    let stem = (stem.unwrap_or(&name)).trim_matches(|c: char| !c.is_alphabetic());
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));
    *field.data_type() == DataType::Null
        && field.note(keys::UNIT).is_none()
        && (WHOLE.contains(&stem) || stem == "oid" || ends_in(&ENDINGS) && !ends_in(&NOT_IDS))
}

/// Whether the cells number the parts of things, as `1.1`, `1.2` and `2.1` do, each once, and a
/// number would merge two of them, such as `1.1` and `1.10`.
pub(super) fn would_merge<'a>(cells: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut seen = HashSet::new();
    for cell in cells.filter(|cell| !cell.is_empty()) {
        let part = cell.split(|&byte| byte == b'.').nth(1);
        let is_counted =
            part.is_none_or(|part| matches!(part, [b'1'..=b'9', rest @ ..] if rest.len() < 3));
        if !is_counted || !seen.insert(cell) {
            return false;
        }
    }
    let has_twin = |cell: &&[u8]| {
        cell.strip_suffix(b"0")
            .is_some_and(|twin| seen.contains(twin))
    };
    seen.iter()
        .filter(|cell| cell.contains(&b'.'))
        .any(has_twin)
}
