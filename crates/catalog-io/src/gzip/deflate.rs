//! Deflate blocks (RFC 1951), made for tables.
//!
//! Measured values hardly ever repeat, and zlib spends nearly all of its time on looking for them.
//! Here the search takes longer steps the longer it finds nothing, and only long repeats count.

use super::huffman::{Code, codes};

/// An empty last block.
pub(super) const END: [u8; 5] = [1, 0, 0, 0xff, 0xff];

const WINDOW: usize = 32 << 10;
const SHORTEST: usize = 6;
const LONGEST: usize = 257;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
const DISTANCES: usize = 30;

/// `bytes` as they are, in blocks that end on a byte.
pub(super) fn stored(bytes: &[u8]) -> Vec<u8> {
    let mut blocks = Vec::new();
    for part in bytes.chunks(u16::MAX.into()) {
        let length = part.len() as u16;
        blocks.extend(
            [
                &[0][..],
                &length.to_le_bytes(),
                &(!length).to_le_bytes(),
                part,
            ]
            .concat(),
        );
    }
    blocks
}

/// `bytes` in blocks that end on a byte, and that refer to nothing before them.
#[simd::vectorised(avx2)]
pub(super) fn compressed(bytes: &[u8]) -> Vec<u8> {
    let (repeats, mut literals) = repeats(bytes);
    let (mut symbols, mut distances) = ([0; SYMBOLS], [0; DISTANCES]);
    symbols[..256].copy_from_slice(&tally(&literals));
    for repeat in &repeats {
        symbols[repeat.length().symbol] += 1;
        distances[repeat.distance().symbol] += 1;
    }
    symbols[END_OF_BLOCK] = 1;
    let (symbol_codes, distance_codes) = (codes(symbols), codes(distances));

    let symbol_bits = (symbols.iter().zip(symbol_codes))
        .map(|(&count, code)| count as usize * usize::from(code.length));
    // Beside its symbol a repeat takes at most 32 bits, and the block's head takes 168 bytes.
    let mut block = vec![0; symbol_bits.sum::<usize>() / 8 + 4 * repeats.len() + 200];
    let mut out = Bits {
        out: &mut block,
        at: 0,
        held: 0,
        count: 0,
    };
    out.head(&symbol_codes, &distance_codes);
    let (mut done, count) = (0, literals.len());
    literals.extend([0; 4]);
    for repeat in &repeats {
        out.literals(
            &literals[done..],
            repeat.after as usize - done,
            &symbol_codes,
        );
        out.number(repeat.length(), &symbol_codes);
        out.number(repeat.distance(), &distance_codes);
        out.store();
        done = repeat.after as usize;
    }
    out.literals(&literals[done..], count - done, &symbol_codes);
    out.code(symbol_codes[END_OF_BLOCK]);
    // An empty stored block fills up the last byte.
    out.put(0, 3);
    out.put(0, out.count.wrapping_neg() % 8);
    out.put(0xffff_0000, 32);
    out.store();
    let length = out.at;
    block.truncate(length);
    block
}

/// Bytes that were there before.
struct Repeat {
    /// How many literals come before it in the block.
    after: u32,
    length: u16,
    distance: u16,
}

/// A length or distance, as a symbol for its highest bits and then its other bits.
struct Number {
    symbol: usize,
    rest: u32,
    rest_bits: u32,
}

impl Number {
    /// Each doubling of `value` has `2^kept_bits` symbols, from `first` on.
    #[inline(always)]
    fn new(value: u32, kept_bits: u32, first: usize) -> Self {
        let rest_bits = (value | 1 << kept_bits).ilog2() - kept_bits;
        Self {
            symbol: first + ((rest_bits << kept_bits) + (value >> rest_bits)) as usize,
            rest: value & ((1 << rest_bits) - 1),
            rest_bits,
        }
    }
}

impl Repeat {
    #[inline(always)]
    fn length(&self) -> Number {
        Number::new(u32::from(self.length) - 3, 2, END_OF_BLOCK + 1)
    }

    #[inline(always)]
    fn distance(&self) -> Number {
        Number::new(u32::from(self.distance) - 1, 1, 0)
    }
}

/// The repeats in `bytes`, and the literals: all the bytes between them.
#[inline(always)]
fn repeats(bytes: &[u8]) -> (Vec<Repeat>, Vec<u8>) {
    const HASH_BITS: u32 = 13;
    const UNUSED_BITS: usize = 8 * (8 - SHORTEST);
    // A prime, so that the steps do not keep time with the rows.
    const LONGEST_STEP: usize = 13;
    let word = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    // The low bits of the place where each hash was last seen.
    let mut places = [0u16; 1 << HASH_BITS];
    let (mut repeats, mut literals) = (Vec::new(), Vec::with_capacity(bytes.len() + 4));
    let (mut done, mut at) = (0, 0);
    while let Some(here) = word(at).map(|word| word << UNUSED_BITS) {
        let hash = here.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS);
        let place = std::mem::replace(&mut places[hash as usize], at as u16);
        // A place beyond the window gives some distance within it, and fails the comparison.
        let distance = at.wrapping_sub(usize::from(place) + 1) % WINDOW + 1;
        if word(at.wrapping_sub(distance)).is_none_or(|there| there << UNUSED_BITS != here) {
            at += (1 + (at - done) / 16).min(LONGEST_STEP);
            continue;
        }
        let differences = |at: usize| Some(word(at)? ^ word(at.checked_sub(distance)?)?);
        let earlier = at
            .checked_sub(8)
            .and_then(differences)
            .map_or(0, u64::leading_zeros);
        let (start, mut end) = (done.max(at - earlier as usize / 8), at + SHORTEST);
        while end - start < LONGEST
            && let Some(bits) = differences(end)
        {
            end += bits.trailing_zeros() as usize / 8;
            if bits != 0 {
                break;
            }
        }
        end = end.min(start + LONGEST);
        literals.extend_from_slice(&bytes[done..start]);
        repeats.push(Repeat {
            after: literals.len() as u32,
            length: (end - start) as u16,
            distance: distance as u16,
        });
        (done, at) = (end, end);
    }
    literals.extend_from_slice(&bytes[done..]);
    (repeats, literals)
}

/// How often each byte occurs.
#[inline(always)]
fn tally(bytes: &[u8]) -> [u32; 256] {
    // In four parts, so that equal neighbours do not wait for each other.
    let mut parts = [[0; 256]; 4];
    let (fours, rest) = bytes.as_chunks::<4>();
    for four in fours {
        for (counts, &byte) in parts.iter_mut().zip(four) {
            counts[usize::from(byte)] += 1;
        }
    }
    rest.iter()
        .for_each(|&byte| parts[0][usize::from(byte)] += 1);
    std::array::from_fn(|byte| parts.iter().map(|counts| counts[byte]).sum())
}

/// Writes bits, lowest first. At most 56 may be put between two calls of [`store`](Self::store).
struct Bits<'a> {
    out: &'a mut [u8],
    at: usize,
    held: u64,
    count: u32,
}

impl Bits<'_> {
    #[inline(always)]
    fn put(&mut self, bits: u64, count: u32) {
        self.held |= bits << self.count;
        self.count += count;
    }

    #[inline(always)]
    fn store(&mut self) {
        self.out[self.at..self.at + 8].copy_from_slice(&self.held.to_le_bytes());
        self.at += self.count as usize / 8;
        self.held >>= self.count & !7;
        self.count &= 7;
    }

    #[inline(always)]
    fn code(&mut self, code: Code) {
        self.put(code.bits.into(), code.length.into());
    }

    #[inline(always)]
    fn number(&mut self, number: Number, codes: &[Code]) {
        self.code(codes[number.symbol]);
        self.put(number.rest.into(), number.rest_bits);
    }

    /// Writes the first `count` of `bytes`, which has at least four more.
    #[inline(always)]
    fn literals(&mut self, bytes: &[u8], count: usize, codes: &[Code; SYMBOLS]) {
        let fours = bytes.as_chunks::<4>().0;
        for four in &fours[..count / 4] {
            for &byte in four {
                self.code(codes[usize::from(byte)]);
            }
            self.store();
        }
        // Masking the last few spares the processor a guess at their number.
        for (index, &byte) in fours[count / 4][..3].iter().enumerate() {
            let (code, kept) = (
                codes[usize::from(byte)],
                u16::from(index < count % 4).wrapping_neg(),
            );
            self.put((code.bits & kept).into(), (code.length & kept).into());
        }
        self.store();
    }

    /// Starts a block with codes of its own. Their lengths are spelt in four bits each.
    #[inline(always)]
    fn head(&mut self, symbols: &[Code; SYMBOLS], distances: &[Code; DISTANCES]) {
        self.put(0b100, 3);
        self.put(SYMBOLS as u64 - 257, 5);
        self.put(DISTANCES as u64 - 1, 5);
        self.put(19 - 4, 4);
        // The first three of the 19 stand for runs of lengths, and are not used.
        for index in 0..19 {
            self.put(if index < 3 { 0 } else { 4 }, 3);
            self.store();
        }
        for code in symbols.iter().chain(distances) {
            self.put((code.length.reverse_bits() >> 12).into(), 4);
            self.store();
        }
    }
}
