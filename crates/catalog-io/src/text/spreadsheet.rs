//! Keeping text from being run as a formula when a spreadsheet opens our CSV.

/// Whether `text` needs a leading apostrophe. Text that already has some before a formula gets one
/// more, so that [`unguard`] restores it exactly.
pub(super) fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim_start();
    match text.strip_prefix(['+', '-']) {
        Some(rest) => !(is_number_or_angle(rest) || rest.bytes().all(|byte| byte == b'-')),
        None => text.starts_with(['=', '@']),
    }
}

pub(super) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| needs_guard(rest))
        .unwrap_or(text)
}

/// `1.5e-3`, `00:12:14.9`, `12 30 00`, `12d30m00s`, and the same with degree and minute signs.
fn is_number_or_angle(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_digit() || " .,:dhms'\"\u{b0}\u{2032}\u{2033}".contains(c);
    text.parse::<f64>().is_ok()
        || (text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(is_part))
}
