//! The fast way to read plain decimals, eight digits at a time. `None` leaves a cell to the
//! general way, in [`super::number`].

const EACH: u64 = 0x0101_0101_0101_0101;

/// The longest cell, without its sign.
const LONGEST: usize = 24;

/// The powers of ten, up to the one that scales the first eight bytes of the longest cell.
const POWERS: [u64; LONGEST - 7] = {
    let (mut powers, mut at) = ([1; LONGEST - 7], 1);
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

/// For each `k`, the highest 64 bits of `10^-k`, and the power of two of the highest one.
const TENTHS: [(u64, i32); LONGEST] = {
    let (mut tenths, mut k) = ([(1 << 63, 0); LONGEST], 1);
    while k < LONGEST {
        let fives = 5u128.pow(k as u32);
        let bits = fives.ilog2() + 1;
        tenths[k] = (
            ((1 << (63 + bits)) / fives) as u64,
            -(bits as i32) - k as i32,
        );
        k += 1;
    }
    tenths
};

/// The float that is nearest to a cell such as `-12.5`.
#[inline(always)]
pub(super) fn float(cell: &[u8]) -> Option<f64> {
    let is_negative = *cell.first()? == b'-';
    let (size, decimals) = digits(&cell[usize::from(is_negative)..])?;
    let decimals = decimals.unwrap_or(0);
    let size = match cell.len() {
        // Both numbers are exact in a float, so their quotient is correctly rounded (Clinger 1990).
        ..=15 => (size as i64 as f64 / POWERS[decimals] as i64 as f64).to_bits(),
        _ => scaled(size, decimals)?,
    };
    Some(f64::from_bits(size | u64::from(is_negative) << 63))
}

/// The value of a cell such as `-12`.
#[inline(always)]
pub(super) fn integer(cell: &[u8]) -> Option<i64> {
    let is_negative = *cell.first()? == b'-';
    let (size, None) = digits(&cell[usize::from(is_negative)..])? else {
        return None;
    };
    let size = i64::try_from(size).ok()?;
    Some(if is_negative { -size } else { size })
}

/// The bits of the float nearest to `size / 10^decimals`, unless that is close to a tie (after
/// Lemire 2021).
#[inline(always)]
fn scaled(size: u64, decimals: usize) -> Option<u64> {
    if size == 0 {
        return Some(0);
    }
    let ((tenth, power), zeros) = (TENTHS[decimals], size.leading_zeros());
    let product = ((u128::from(size << zeros) * u128::from(tenth)) >> 64) as u64;
    // The true product is less than two above this one, so less than four after the shift.
    let spare = (product >> 63) as u32 ^ 1;
    let product = product << spare;
    if (0x3fc..=0x400).contains(&(product & 0x7ff)) {
        return None;
    }
    let exponent = 1023 + 63 + power - (zeros + spare) as i32;
    // The leading one adds to the exponent, and so does a carry from rounding up.
    Some(((exponent as u64) << 52) + (product >> 11) + (product >> 10 & 1))
}

/// All digits as one integer, and how many follow the point, which must be in the first 8 bytes.
#[inline(always)]
fn digits(cell: &[u8]) -> Option<(u64, Option<usize>)> {
    // A word holds the values of digits, right-aligned: the last is the highest byte.
    let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes) ^ (0x30 * EACH);
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes) ^ 0x3030_3030);
    let length = cell.len();
    match length {
        4..=8 => with_point(
            half(cell.last_chunk()?) << 32 | half(cell.first_chunk()?) << (64 - 8 * length),
        ),
        9..=LONGEST => {
            let (head, decimals) = with_point(word(cell.first_chunk()?))?;
            let last = |end: usize, count: usize| {
                let kept = !u64::MAX.unbounded_shr(8 * count as u32);
                Some(word(cell[..end.max(8)].last_chunk()?) & kept)
            };
            let rest = length - 8;
            let (middle, tail) = (last(rest, rest.saturating_sub(8))?, last(length, rest)?);
            if non_digits(middle) | non_digits(tail) != 0 {
                return None;
            }
            let size = head
                .checked_mul(POWERS[rest])?
                .checked_add(value(middle) * POWERS[8] + value(tail))?;
            Some((size, decimals.map(|decimals| decimals + rest)))
        }
        1..=3 if cell != b"." => {
            let byte = |at: usize| u64::from(cell[at] ^ b'0') << (8 * (8 + at - length));
            with_point(byte(0) | byte(length / 2) | byte(length - 1))
        }
        _ => None,
    }
}

/// [`digits`] for one word.
#[inline(always)]
fn with_point(word: u64) -> Option<(u64, Option<usize>)> {
    let others = non_digits(word);
    if others == 0 {
        return Some((value(word), None));
    }
    let point = others.trailing_zeros() - 7;
    if others & (others - 1) != 0 || (word >> point) as u8 != b'.' ^ b'0' {
        return None;
    }
    let before = (1 << point) - 1;
    let closed = (word & before) << 8 | word & (!before << 8);
    Some((value(closed), Some(7 - point as usize / 8)))
}

/// The high bit of each byte that is no digit.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(0x76 * EACH) | word) & (0x80 * EACH)
}

#[inline(always)]
fn value(word: u64) -> u64 {
    let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Whether the cell was read, as it must be by the standard library too.
    fn is_read(cell: &str) -> bool {
        let value = float(cell.as_bytes()).map(f64::to_bits);
        assert!(
            value.is_none() || value == cell.parse().ok().map(f64::to_bits),
            "{cell}"
        );
        let whole = integer(cell.as_bytes());
        assert!(whole.is_none() || whole == cell.parse().ok(), "{cell}");
        value.is_some()
    }

    #[test]
    fn nearly_all_numbers_of_every_precision_are_read_exactly() {
        let cells: Vec<_> = (1..40_000usize)
            .map(|step| format!("{:.*}", step % 17, 360.0 * (step as f64).sin().powi(3)))
            .collect();
        let read = cells.iter().filter(|cell| is_read(cell)).count();
        assert!(100 * read > 99 * cells.len());
    }

    #[test]
    fn ties_and_edges_are_exact_or_left_alone() {
        for step in 0..2000u64 {
            is_read(&((1 << 53) + step).to_string());
            is_read(&((1 << 63) - 1000 + step).to_string());
            is_read(&(u128::from(u64::MAX) - 1000 + u128::from(step)).to_string());
            is_read(&format!("0.{}", 9_999_999_999_999_998_000 + step));
            is_read(&format!("1.{step:018}"));
        }
        assert!(
            ["-0", "0.000", "1", "0.5", ".5", "5."]
                .into_iter()
                .all(is_read)
        );
        assert!(
            !["", "-", ".", "-.", "..", "1..2", "1.2.3", "--1", "1e5"]
                .into_iter()
                .any(is_read)
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_cell_is_misread(cell in "-?[0-9]{0,9}[.]?0{0,6}[0-9]{0,10}[-./:eé ]?[0-9]{0,9}") {
            is_read(&cell);
        }
    }
}
