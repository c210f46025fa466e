#![doc = include_str!("../README.md")]

/// A name in the form in which names are compared: lower case, with `_` for inner blanks.
pub fn name_key(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_ascii_lowercase();
    }
    name.split_whitespace()
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}

/// The end of a message about an unknown name: the nearest of `known`, or else a list of them.
pub fn suggest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    const LISTED: usize = 30;
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(name, known.iter().copied()) {
        Some(other) => format!("did you mean `{other}`?"),
        None if known.is_empty() => "none is defined".to_owned(),
        None if known.len() > LISTED => format!(
            "there are {} and {} more",
            known[..LISTED].join(", "),
            known.len() - LISTED
        ),
        None => format!("there are {}", known.join(", ")),
    }
}

/// The one of `known` that `name` is most likely a slip for, if any is near.
pub fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let key = name_key(name);
    let distances = known.into_iter().map(|other| {
        (
            1.0 - strsim::normalized_damerau_levenshtein(&key, &name_key(other)),
            other,
        )
    });
    distances
        .filter(|(distance, _)| *distance <= 0.4)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other)
}
