//! Classifying 64 bytes at a time, into one bit each.

pub(super) use vector::{any_of, non_digits};

/// The 64 bytes from `start`, filled up with `padding` past the end of the text.
#[inline(always)]
pub(super) fn with_window<T>(
    text: &[u8],
    start: usize,
    padding: u8,
    scan: impl Fn(&[u8; 64]) -> T,
) -> T {
    let (rest, padded);
    rest = text.get(start..).unwrap_or_default();
    scan(match rest.first_chunk() {
        Some(window) => window,
        None => {
            padded = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(padding));
            &padded
        }
    })
}

/// SSE2 is part of every x86-64 processor, so nothing needs choosing at run time.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod vector {
    use std::arch::x86_64::{
        __m128i, _mm_add_epi8, _mm_cmpeq_epi8, _mm_cmpgt_epi8, _mm_loadu_si128, _mm_movemask_epi8,
        _mm_or_si128, _mm_set1_epi8,
    };

    #[inline(always)]
    fn mask(window: &[u8; 64], test: impl Fn(__m128i) -> __m128i) -> u64 {
        window
            .as_chunks::<16>()
            .0
            .iter()
            .enumerate()
            .fold(0, |mask, (lane, bytes)| {
                // SAFETY: SSE2 is always there, and the load, which may be unaligned, is of `bytes`.
                let bits =
                    unsafe { _mm_movemask_epi8(test(_mm_loadu_si128(bytes.as_ptr().cast()))) };
                mask | u64::from(bits as u16) << (16 * lane)
            })
    }

    #[inline(always)]
    pub(in super::super) fn any_of<const N: usize>(window: &[u8; 64], wanted: [u8; N]) -> u64 {
        // SAFETY: SSE2 is always there, and no memory is touched.
        mask(window, |bytes| unsafe {
            wanted.iter().fold(_mm_set1_epi8(0), |found, &byte| {
                _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8)))
            })
        })
    }

    #[inline(always)]
    pub(in super::super) fn non_digits(window: &[u8; 64]) -> u64 {
        // SAFETY: SSE2 is always there, and no memory is touched.
        mask(window, |bytes| unsafe {
            // The sum moves the digits to the ten lowest signed values.
            let moved = _mm_add_epi8(bytes, _mm_set1_epi8((128 - b'0') as i8));
            _mm_cmpgt_epi8(moved, _mm_set1_epi8(i8::MIN + 9))
        })
    }
}

#[cfg(not(target_arch = "x86_64"))]
use portable as vector;

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    /// The comparisons vectorise, and one multiplication gathers eight of their results.
    #[inline(always)]
    fn mask(window: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
        let flags = window.map(|byte| u8::from(test(byte)));
        flags
            .as_chunks::<8>()
            .0
            .iter()
            .enumerate()
            .fold(0, |mask, (lane, eight)| {
                mask | (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                    << (8 * lane)
            })
    }

    #[inline(always)]
    pub(in super::super) fn any_of<const N: usize>(window: &[u8; 64], wanted: [u8; N]) -> u64 {
        mask(window, |byte| {
            wanted
                .iter()
                .fold(false, |found, &other| found | (byte == other))
        })
    }

    #[inline(always)]
    pub(in super::super) fn non_digits(window: &[u8; 64]) -> u64 {
        mask(window, |byte| !byte.is_ascii_digit())
    }
}

/// Which bytes of a block are not digits.
#[derive(Default)]
pub(super) struct NonDigits(Vec<[u8; 8]>);

impl NonDigits {
    /// The bytes that one call of [`at`](Self::at) covers.
    pub(super) const REACH: usize = 56;

    pub(super) fn scan(&mut self, text: &[u8]) {
        let starts = (0..text.len() + 128).step_by(64);
        self.0.clear();
        self.0
            .extend(starts.map(|start| with_window(text, start, 0, non_digits).to_le_bytes()));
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
    use super::*;

    #[test]
    fn both_scanners_classify_every_byte_in_every_place() {
        for shift in 0..=255u8 {
            let window: [u8; 64] = std::array::from_fn(|at| shift.wrapping_add(at as u8));
            let expected = |test: fn(u8) -> bool| {
                (0..64)
                    .map(|at| u64::from(test(window[at])) << at)
                    .sum::<u64>()
            };
            let (marks, others) = (
                expected(|byte| b",\n".contains(&byte)),
                expected(|byte| !byte.is_ascii_digit()),
            );
            assert_eq!(
                (any_of(&window, *b",\n"), non_digits(&window)),
                (marks, others)
            );
            assert_eq!(
                (
                    portable::any_of(&window, *b",\n"),
                    portable::non_digits(&window)
                ),
                (marks, others)
            );
        }
    }
}
