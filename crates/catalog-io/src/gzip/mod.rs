//! Writing one gzip member (RFC 1952) on all threads.
//!
//! The content is cut at fixed offsets into pieces that are compressed on their own, so the file
//! does not depend on the threads.

mod deflate;
mod huffman;

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};

use crc32fast::Hasher;
use flate2::bufread::GzDecoder;
use rayon::prelude::*;

use crate::AtomicFile;

/// Deflate, with no name and no time, from an unnamed system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];

const PIECE_BYTES: usize = 256 << 10;

/// This much is compressed at a time.
const WAVE_BYTES: usize = 16 * PIECE_BYTES;

pub(crate) struct GzipFile {
    file: AtomicFile,
    /// What waits to be compressed.
    plain: Vec<u8>,
    /// Pieces that are written while the next ones are compressed.
    packed: Vec<Vec<u8>>,
    /// The checksums of the head, and of all that follows it.
    head: Hasher,
    rest: Hasher,
    /// The length of the content, modulo 2^32.
    length: u32,
}

impl GzipFile {
    pub(crate) fn start(mut file: AtomicFile) -> io::Result<Self> {
        file.write_all(&HEADER)?;
        Ok(Self {
            file,
            plain: Vec::new(),
            packed: Vec::new(),
            head: Hasher::new(),
            rest: Hasher::new(),
            length: 0,
        })
    }

    pub(crate) fn file(&self) -> &AtomicFile {
        &self.file
    }

    /// Writes the first bytes uncompressed, so that they can be corrected.
    pub(crate) fn write_head(&mut self, head: &[u8]) -> io::Result<()> {
        self.head.update(head);
        self.length = head.len() as u32;
        self.file.write_all(&deflate::stored(head))
    }

    /// Replaces the head by one of the same length.
    pub(crate) fn correct_head(&mut self, head: &[u8]) -> io::Result<()> {
        self.head.reset();
        self.head.update(head);
        self.file
            .correct(HEADER.len() as u64, &deflate::stored(head))
    }

    /// Begins afresh, and hands over the content so far as a file without a name.
    pub(crate) fn start_again(&mut self) -> io::Result<File> {
        self.close()?;
        let mut old = std::mem::replace(self, Self::start(self.file.another()?)?)
            .file
            .into_file()?;
        old.rewind()?;
        let mut content = tempfile::tempfile_in(self.file.folder())?;
        io::copy(&mut GzDecoder::new(BufReader::new(old)), &mut content)?;
        Ok(content)
    }

    pub(crate) fn publish(mut self) -> io::Result<()> {
        self.close()?;
        self.file.publish()
    }

    fn close(&mut self) -> io::Result<()> {
        self.pack()?;
        self.head.combine(&self.rest);
        let checksum = std::mem::take(&mut self.head).finalize();
        let end = [
            &deflate::END[..],
            &checksum.to_le_bytes(),
            &self.length.to_le_bytes(),
        ];
        self.packed.push(end.concat());
        self.packed
            .iter()
            .try_for_each(|piece| self.file.write_all(piece))
    }

    fn pack(&mut self) -> io::Result<()> {
        let pack = |piece| {
            let mut checksum = Hasher::new();
            checksum.update(piece);
            (deflate::compressed(piece), checksum)
        };
        let (written, (packed, checksums)): (_, (Vec<_>, Vec<_>)) = rayon::join(
            || {
                self.packed
                    .iter()
                    .try_for_each(|piece| self.file.write_all(piece))
            },
            || {
                self.plain
                    .par_chunks(PIECE_BYTES)
                    .with_max_len(1)
                    .map(pack)
                    .unzip()
            },
        );
        checksums
            .iter()
            .for_each(|checksum| self.rest.combine(checksum));
        self.length = self.length.wrapping_add(self.plain.len() as u32);
        self.packed = packed;
        self.plain.clear();
        written
    }
}

impl Write for GzipFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(WAVE_BYTES - self.plain.len());
        self.plain.extend_from_slice(&bytes[..count]);
        if self.plain.len() == WAVE_BYTES {
            self.pack()?;
        }
        Ok(count)
    }

    /// Does nothing, since a piece must not end where a caller flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn gzipped(threads: usize, write: impl FnOnce(&mut GzipFile) + Send) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.gz");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            let mut file = GzipFile::start(AtomicFile::start(&path, false).unwrap()).unwrap();
            write(&mut file);
            file.publish().unwrap();
        });
        std::fs::read(path).unwrap()
    }

    /// The content of a file that must be one member, as zlib reads it.
    fn inflated(mut file: &[u8]) -> Vec<u8> {
        let mut content = Vec::new();
        GzDecoder::new(&mut file).read_to_end(&mut content).unwrap();
        assert!(file.is_empty());
        content
    }

    fn noise(count: usize) -> Vec<u8> {
        let next = |state: &u64| {
            Some(
                state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1),
            )
        };
        let states = std::iter::successors(Some(1), next);
        states
            .map(|state| (state >> 56) as u8)
            .take(count)
            .collect()
    }

    #[test]
    fn the_file_depends_neither_on_the_threads_nor_on_the_sizes_of_writes() {
        let rows = (0..300_000u64).map(|row| format!("{row},quasar,{}\n", row * 7919 % 1000));
        let content = rows.collect::<String>().into_bytes();
        assert!(content.len() > WAVE_BYTES + PIECE_BYTES);
        let alone = gzipped(1, |file| file.write_all(&content).unwrap());
        let shared = gzipped(2, |file| {
            content
                .chunks(1001)
                .for_each(|part| file.write_all(part).unwrap());
        });
        assert!(alone == shared && inflated(&alone) == content);
        assert!(3 * alone.len() < content.len());
    }

    #[test]
    fn repeats_at_the_edges_of_the_window_and_of_a_piece_come_back() {
        let repeated = [1, 258, 32_767, 32_768, 32_769, 65_536]
            .map(|period| noise(period).repeat(70_000 / period + 2));
        let sized = [0, 1, 8, 9, PIECE_BYTES, PIECE_BYTES + 1].map(|count| vec![7; count]);
        for content in repeated.iter().chain(&sized) {
            let file = gzipped(1, |file| file.write_all(content).unwrap());
            assert!(inflated(&file) == *content);
            assert!(file.len() < content.len() + content.len() / 100 + 200);
        }
    }

    #[test]
    fn a_long_head_can_be_corrected() {
        let (head, rest) = (noise(70_000), b"rows");
        let file = gzipped(1, |file| {
            file.write_head(&vec![0; head.len()]).unwrap();
            file.write_all(rest).unwrap();
            file.correct_head(&head).unwrap();
        });
        assert!(inflated(&file) == [&head[..], rest].concat());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_mixture_of_bytes_and_repeats_comes_back(
            parts in vec((vec(any::<u8>(), 1..40), 0..600usize, 1..33_000usize), 1..120),
        ) {
            let mut content = Vec::new();
            for (bytes, length, distance) in parts {
                content.extend(bytes);
                let from = content.len() - 1 - distance % content.len();
                (from..from + length).for_each(|at| content.push(content[at]));
            }
            let file = gzipped(1, |file| file.write_all(&content).unwrap());
            prop_assert!(inflated(&file) == content);
        }
    }
}
