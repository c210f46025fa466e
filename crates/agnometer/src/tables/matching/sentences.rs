//! The methods paragraph of a match.

use crossmatch::{Find, Matches, Params};
use pipeline::Stream;
use report::{Text, count};
use table_ops::JoinKind;

use crate::common::sentences::{Say, listed, sources};

/// What the paragraph calls the two tables.
fn names(tables: [&Stream; 2]) -> [&str; 2] {
    match tables.map(|table| table.description.as_str()) {
        [left, right] if left == right => [left, "a second table"],
        names => names,
    }
}

pub(super) fn by_sky(tables: [&Stream; 2], params: &Params, matches: &Matches) -> Vec<Text> {
    let ([left, right], summary) = (names(tables), &matches.summary);
    let mut text = vec![Text::literal(format!(
        "We matched {left} with {right} {}, taking {}.",
        tolerance(params),
        paired(params.find)
    ))];
    text.say(format!(
        "Of {} with a position in the former, {} had a partner, against {} with the positions displaced.",
        sources(summary.left.usable as usize),
        count(summary.left.matched as usize),
        count(summary.chance as usize)
    ));
    text.say_if(matches.probabilities.is_some(), "Counterpart probabilities follow Sutherland & Saunders (1992), from the position errors and the local density of sources.");
    text
}

/// `rows` holds the left table's matched and total rows.
pub(super) fn by_name(
    tables: [&Stream; 2],
    keys: &[Vec<String>; 2],
    (find, loose): (Find, bool),
    rows: [u64; 2],
) -> Vec<Text> {
    let ([left, right], [matched, all]) = (names(tables), rows.map(|rows| rows as usize));
    let [left_keys, right_keys] = keys
        .each_ref()
        .map(|keys| listed(keys.iter().map(|key| format!("“{key}”"))));
    let loosely = if loose {
        ", whatever their case and blanks"
    } else {
        ""
    };
    vec![
        Text::literal(format!(
            "We paired rows with equal {left_keys} in {left} and {right_keys} in {right}{loosely}, taking {}.",
            paired(find)
        )),
        format!(
            "Of {} in the former, {} had a partner.",
            sources(all),
            count(matched)
        )
        .into(),
    ]
}

pub(super) fn with_itself(table: &Stream, params: &Params, pairs: usize) -> Vec<Text> {
    let (name, tolerance, pairs) = (&table.description, tolerance(params), count(pairs));
    vec![Text::literal(format!(
        "We grouped the sources of {name} that lie {tolerance} of one another, and removed none. The number of such pairs is {pairs}."
    ))]
}

/// Which `rows` the join wrote, and how many bands it averaged.
pub(super) fn joined(kind: JoinKind, rows: u64, averaged: usize) -> Vec<Text> {
    let kept = match kind {
        JoinKind::Inner => "only the pairs",
        JoinKind::Left => "the pairs, and the unmatched sources of the former",
        JoinKind::Right => "the pairs, and the unmatched sources of the latter",
        JoinKind::Outer => "the pairs, and the unmatched sources of both",
        JoinKind::Anti => "only the unmatched sources of the former",
        JoinKind::RightAnti => "only the unmatched sources of the latter",
        JoinKind::Unmatched => "only the unmatched sources of both",
    };
    let mut text = vec![format!("We kept {kept}: {} in all.", count(rows as usize)).into()];
    text.say_if(
        averaged > 0,
        "Bands that both tables measure were averaged, with fluxes weighted by their errors.",
    );
    text
}

fn tolerance(params: &Params) -> String {
    let radius = params
        .radius_arcsec
        .map(|radius| format!("within {} arcsec", (radius * 1e6).round() / 1e6));
    let sigmas = params
        .sigmas
        .map(|sigmas| format!("within {} times the combined position error", sigmas));
    listed(radius.into_iter().chain(sigmas))
}

fn paired(find: Find) -> &'static str {
    match find {
        Find::Best => "the best partners, one to one",
        Find::BestPerLeft => "the best partner of each source of the former",
        Find::BestPerRight => "the best partner of each source of the latter",
        Find::All => "every partner",
    }
}
