//! Classifying 64 bytes at a time, into one bit each.

use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x64};

/// 64 bytes of a text.
#[derive(Clone, Copy)]
struct Window<S: Simd>(u8x64<S>);

impl<S: Simd> Window<S> {
    /// The bytes from `start`, filled up with `padding` past the end of the text.
    #[inline(always)]
    fn at(simd: S, text: &[u8], start: usize, padding: u8) -> Self {
        Self(match text.get(start..start + 64) {
            Some(bytes) => u8x64::from_slice(simd, bytes),
            None => u8x64::from_slice(simd, &padded(text, start, padding)),
        })
    }

    #[inline(always)]
    fn is(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    fn digits(self) -> u64 {
        (self.0 - b'0').simd_lt(10).to_bitmask()
    }
}

#[cold]
fn padded(text: &[u8], start: usize, padding: u8) -> [u8; 64] {
    std::array::from_fn(|at| text.get(start + at).copied().unwrap_or(padding))
}

/// Which of the 64 bytes from `start` are separators, line ends or quotes. Past the end of the
/// text all are.
pub(super) fn marks(text: &[u8], start: usize, separators: [u8; 2]) -> u64 {
    dispatch!(Level::new(), simd => {
        let window = Window::at(simd, text, start, b'\n');
        window.is(separators[0]) | window.is(separators[1]) | window.is(b'\n') | window.is(b'\r') | window.is(b'"')
    })
}

/// Puts 0 and the position after each separator and line feed at the start of `starts`, and counts
/// the cells and the lines. It gives up at a quote, a NUL, or a carriage return on its own.
pub(super) fn cell_starts(
    text: &[u8],
    separator: u8,
    starts: &mut Vec<u32>,
) -> Option<(usize, usize)> {
    dispatch!(Level::new(), simd => cell_starts_with(simd, text, separator, starts))
}

#[inline(always)]
fn cell_starts_with<S: Simd>(
    simd: S,
    text: &[u8],
    separator: u8,
    starts: &mut Vec<u32>,
) -> Option<(usize, usize)> {
    let places = u8x64::from_slice(simd, &std::array::from_fn::<_, 64, _>(|at| at as u8 + 1));
    let (mut cells, mut lines, mut last_return) = (0, 0, 0);
    for base in (0..text.len()).step_by(64) {
        if starts.len() <= cells + 64 {
            starts.resize(2 * cells + 4096, 0);
        }
        let window = Window::at(simd, text, base, b'0');
        let (feeds, returns) = (window.is(b'\n'), window.is(b'\r'));
        if window.is(b'"') | window.is(0) | ((returns << 1 | last_return) & !feeds) != 0 {
            return None;
        }
        let ends = window.is(separator) | feeds;
        let found = ends.count_ones() as usize;
        let packed = places.compress(mask8x64::from_bitmask(simd, ends));
        // Writing a fixed number, too many if need be, spares the processor a guess per cell.
        let groups = starts[cells + 1..cells + 65]
            .as_chunks_mut::<16>()
            .0
            .iter_mut();
        for (index, (group, places)) in groups
            .zip(packed.as_slice().as_chunks::<16>().0)
            .enumerate()
        {
            for (start, &place) in group.iter_mut().zip(places) {
                *start = base as u32 + u32::from(place);
            }
            if found <= 16 * (index + 1) {
                break;
            }
        }
        cells += found;
        lines += feeds.count_ones() as usize;
        last_return = returns >> 63;
    }
    Some((cells, lines))
}

/// Lists the cells that are neither empty nor a plain number, and a few that are. A plain number is
/// `-12`, `0.5` or `1.5e-13`, with no leading zero and fewer than 16 digits before the point.
///
/// `starts` are those of [`cell_starts`], and the text ends with a line feed.
pub(super) fn odd_cells(text: &[u8], separator: u8, starts: &[u32], odd: &mut Vec<u32>) {
    odd.clear();
    dispatch!(Level::new(), simd => {
        // Each window begins with a cell, and answers for those that end within it.
        let (mut cell, mut base) = (0, 0);
        while base < text.len() {
            let window = Window::at(simd, text, base, 0);
            let ends = window.is(separator) | window.is(b'\n');
            if ends == 0 {
                odd.push(cell);
                cell += 1;
                base = starts[cell as usize] as usize;
                continue;
            }
            let mut others = ends & !after_plain_numbers(window, ends << 1 | 1);
            while others != 0 {
                odd.push(cell + (ends & (!others & (others - 1))).count_ones());
                others &= others - 1;
            }
            cell += ends.count_ones();
            base += 64 - ends.leading_zeros() as usize;
        }
    });
}

/// The places at which a plain number, read from each of `starts`, may end.
#[inline(always)]
fn after_plain_numbers<S: Simd>(window: Window<S>, starts: u64) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let (digits, minus) = (window.digits(), window.is(b'-'));
    // A bit that is added to a run of ones is carried to the place after the run.
    let after = |run: u64, from: u64| run.wrapping_add(from) & !run;
    let first = (starts | (starts & minus) << 1) & digits & !(window.is(b'0') & digits >> 1);
    // Any 15 digits in a row fill a byte of the mask. The run is broken there.
    let whole = digits & !digits.wrapping_add(first);
    let too_long = ((whole & (0x7f * EACH)) + EACH) & whole & (0x80 * EACH);
    let after_whole = after(digits & !too_long, first) & !digits;
    let after_digits = after_whole | after(digits, (after_whole & window.is(b'.')) << 1);
    let letter = after_digits & (window.is(b'e') | window.is(b'E'));
    let sign = letter << 1 & (minus | window.is(b'+'));
    starts | after_digits | (sign << 1 & digits & digits >> 1) << 2
}

/// Which bytes of a block are not digits.
#[derive(Default)]
pub(super) struct NonDigits(Vec<[u8; 8]>);

impl NonDigits {
    /// The bytes that one call of [`at`](Self::at) covers.
    pub(super) const REACH: usize = 56;

    pub(super) fn scan(&mut self, text: &[u8]) {
        self.0.resize(text.len() / 64 + 2, [0; 8]);
        dispatch!(Level::new(), simd => {
            for (index, bits) in self.0.iter_mut().enumerate() {
                *bits = (!Window::at(simd, text, 64 * index, 0).digits()).to_le_bytes();
            }
        });
    }

    /// The bits of the bytes from `start` on, lowest first.
    #[inline(always)]
    pub(super) fn at(&self, start: usize) -> u64 {
        let bytes = self.0.as_flattened()[start / 8..].first_chunk();
        bytes.map_or(u64::MAX, |bytes| u64::from_le_bytes(*bytes) >> (start % 8))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn is_odd(cells: &[String]) -> Vec<bool> {
        let (text, mut starts, mut odd) = (cells.join(",") + "\n", Vec::new(), Vec::new());
        assert_eq!(
            cell_starts(text.as_bytes(), b',', &mut starts),
            Some((cells.len(), 1))
        );
        for (cell, ends) in cells.iter().zip(starts.windows(2)) {
            assert_eq!(&text[ends[0] as usize..ends[1] as usize - 1], cell);
        }
        odd_cells(text.as_bytes(), b',', &starts, &mut odd);
        (0..cells.len() as u32)
            .map(|cell| odd.contains(&cell))
            .collect()
    }

    fn is_plain(cell: &str) -> bool {
        let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let size = cell.strip_prefix('-').unwrap_or(cell);
        let (size, power) = size.split_once(['e', 'E']).unwrap_or((size, "+00"));
        let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
        (1..16).contains(&whole.len())
            && (whole == "0" || !whole.starts_with('0'))
            && are_digits(whole)
            && are_digits(fraction)
            && power
                .strip_prefix(['+', '-'])
                .is_some_and(|power| power.len() == 2 && are_digits(power))
    }

    #[test]
    fn a_carriage_return_needs_its_line_feed_at_any_place() {
        for before in 0..130 {
            let counts = |rest: &str| {
                cell_starts(
                    ("1".repeat(before) + rest).as_bytes(),
                    b',',
                    &mut Vec::new(),
                )
            };
            assert_eq!(counts("\r\n2,3\n"), Some((3, 2)));
            assert_eq!([counts("\r2\n"), counts("\"\n"), counts("\0\n")], [None; 3]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_odd_cell_is_missed(
            cells in vec("[-+.eE019x ]{0,6}|-?[0-9]{0,18}\\.?[0-9]{0,3}([eE][-+]?[0-9]{0,3})?|[0-9.]{60,70}|", 1..80),
        ) {
            for (cell, is_odd) in cells.iter().zip(is_odd(&cells)) {
                prop_assert!(is_odd || cell.is_empty() || is_plain(cell), "{cell}");
            }
        }

        #[test]
        fn usual_numbers_are_not_odd(
            cells in vec("(-?(0|[1-9][0-9]{0,6})(\\.[0-9]{1,20})?([eE][-+][0-9]{2})?)?", 1..80),
        ) {
            prop_assert!(!is_odd(&cells).contains(&true));
        }
    }
}
