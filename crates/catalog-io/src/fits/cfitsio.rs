//! The calls into cfitsio, which work on one card or one run of Rice code at a time.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int};
use std::sync::Once;

use fitsio::sys;

pub(super) const CARD_BYTES: usize = 80;

fn start() {
    static START: Once = Once::new();
    // SAFETY: takes no arguments; it sets up the lock around cfitsio's message stack.
    START.call_once(|| _ = unsafe { sys::fits_init_cfitsio() });
}

/// Printable ASCII no longer than a card, followed by NULs.
///
/// cfitsio's own buffers for a card or a part of one have at most 81 bytes, so this has room for
/// whatever it writes.
struct CardText([u8; 2 * CARD_BYTES]);

impl CardText {
    fn new(text: &[u8]) -> Self {
        start();
        let mut buffer = [0; 2 * CARD_BYTES];
        for (to, &byte) in buffer[..CARD_BYTES].iter_mut().zip(text) {
            *to = if (b' '..=b'~').contains(&byte) {
                byte
            } else {
                b' '
            };
        }
        Self(buffer)
    }

    fn pointer(&mut self) -> *mut c_char {
        self.0.as_mut_ptr().cast()
    }

    fn text(&self) -> String {
        CStr::from_bytes_until_nul(&self.0)
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

/// The parts of a header card. A string value still has its quotes.
pub(super) struct Card {
    pub(super) key: String,
    pub(super) value: String,
    pub(super) comment: String,
}

/// Splits a card, or gives `None` if it is malformed.
pub(super) fn parse_card(card: &[u8]) -> Option<Card> {
    let mut card = CardText::new(card);
    let [mut key, mut value, mut comment] = [b""; 3].map(|empty| CardText::new(empty));
    let (mut length, mut status) = (0, 0);
    // SAFETY: the card is NUL-terminated within 81 bytes, and each output is a part of it, written
    // to a distinct buffer of twice that size.
    unsafe {
        sys::ffgknm(card.pointer(), key.pointer(), &mut length, &mut status);
        sys::ffpsvc(
            card.pointer(),
            value.pointer(),
            comment.pointer(),
            &mut status,
        );
    }
    (status == 0).then(|| Card {
        key: key.text(),
        value: value.text(),
        comment: comment.text(),
    })
}

/// Formats a card, with `HIERARCH` if the key needs it, or gives `None` if the key is illegal.
/// cfitsio shortens a string that does not fit, so the caller makes sure that it does.
pub(super) fn format_card(key: &str, value: &str) -> Option<String> {
    let [mut key, mut value, mut comment, mut card] =
        [key, value, "", ""].map(|text| CardText::new(text.as_bytes()));
    let mut status = 0;
    // SAFETY: the inputs are NUL-terminated within 81 bytes. The card, which is at most the key
    // with 12 more bytes or else 80 bytes long, goes to a distinct buffer of 160.
    unsafe {
        sys::ffmkky(
            key.pointer(),
            value.pointer(),
            comment.pointer(),
            card.pointer(),
            &mut status,
        );
    }
    (status == 0).then(|| card.text())
}

// cfitsio exports these, though its bindings leave them out.
unsafe extern "C" {
    fn fits_rdecomp(
        code: *mut u8,
        length: c_int,
        out: *mut u32,
        count: c_int,
        block: c_int,
    ) -> c_int;
    fn fits_rdecomp_short(
        code: *mut u8,
        length: c_int,
        out: *mut u16,
        count: c_int,
        block: c_int,
    ) -> c_int;
    fn fits_rdecomp_byte(
        code: *mut u8,
        length: c_int,
        out: *mut u8,
        count: c_int,
        block: c_int,
    ) -> c_int;
}

/// The `count` big-endian words of `word` bytes that Rice `code` holds, or `None` if it is damaged.
pub(super) fn rice(mut code: Vec<u8>, word: usize, count: usize) -> Option<Vec<u8>> {
    type Decoder<T> = unsafe extern "C" fn(*mut u8, c_int, *mut T, c_int, c_int) -> c_int;
    fn decode<T: Default + Clone>(
        with: Decoder<T>,
        code: &mut Vec<u8>,
        count: usize,
    ) -> Option<Vec<T>> {
        const BLOCK: c_int = 32;
        let (length, mut words) = (code.len().try_into().ok()?, vec![T::default(); count]);
        let count = count.try_into().ok()?;
        code.resize(code.len() + 1024, 0xff);
        // SAFETY: it writes `count` words. It looks for the end of the code after each block, and
        // a block takes under 200 bytes of padding, whose set bits end any run of zeros.
        let status = unsafe { with(code.as_mut_ptr(), length, words.as_mut_ptr(), count, BLOCK) };
        (status == 0).then_some(words)
    }
    start();
    let code = &mut code;
    Some(match word {
        1 => decode(fits_rdecomp_byte, code, count)?,
        2 => (decode(fits_rdecomp_short, code, count)?.into_iter())
            .flat_map(u16::to_be_bytes)
            .collect(),
        4 => (decode(fits_rdecomp, code, count)?.into_iter())
            .flat_map(u32::to_be_bytes)
            .collect(),
        _ => return None,
    })
}
