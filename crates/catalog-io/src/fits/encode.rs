//! Record batches as the big-endian rows of a binary table.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, RecordBatch};
use arrow_schema::DataType;
use rayon::prelude::*;

use super::CACHED_BYTES;
use super::storage::{Slot, Storage};
use crate::column::{Elements, Shape, with_integer};
use crate::text::render::{Brackets, Renderer};

impl Elements {
    fn is_null(&self, index: usize) -> bool {
        self.nulls
            .as_ref()
            .is_some_and(|nulls| nulls.is_null(index))
    }

    /// Writes elements, from `first` on, into every place of `target`.
    fn store(&self, first: usize, storage: Storage, target: Target<'_>) {
        match (storage, self.values.data_type()) {
            (Storage::Logical, _) => {
                let flags = self.values.as_boolean();
                self.scatter(
                    first,
                    target,
                    [0],
                    (first..flags.len()).map(|i| [if flags.value(i) { b'T' } else { b'F' }]),
                );
            }
            (Storage::Float { .. }, DataType::Float32) => {
                let values = &self.values.as_primitive::<Float32Type>().values()[first..];
                self.scatter(
                    first,
                    target,
                    f32::NAN.to_be_bytes(),
                    values.iter().map(|value| value.to_be_bytes()),
                );
            }
            (Storage::Float { .. }, _) => {
                let values = &self.values.as_primitive::<Float64Type>().values()[first..];
                self.scatter(
                    first,
                    target,
                    f64::NAN.to_be_bytes(),
                    values.iter().map(|value| value.to_be_bytes()),
                );
            }
            (Storage::Integer { bytes, zero, null }, element) => with_integer!(element, T => {
                let values: &[_] = self.values.as_primitive::<T>().values();
                let stored = values[first..].iter().map(|&value| (i128::from(value) - zero) as i64);
                let null = null.unwrap_or_default();
                match bytes {
                    1 => self.scatter(first, target, low::<1>(null), stored.map(low)),
                    2 => self.scatter(first, target, low::<2>(null), stored.map(low)),
                    4 => self.scatter(first, target, low::<4>(null), stored.map(low)),
                    _ => self.scatter(first, target, low::<8>(null), stored.map(low)),
                }
            }, _ => ()),
            (Storage::Text { bytes }, _) => self.store_text(first, bytes, target),
        }
    }

    fn scatter<const N: usize>(
        &self,
        first: usize,
        target: Target<'_>,
        null: [u8; N],
        mut values: impl Iterator<Item = [u8; N]>,
    ) {
        let Target {
            rows,
            row_bytes,
            cell,
        } = target;
        assert!(cell.start <= cell.end && cell.end <= row_bytes);
        let per_row = cell.len() / N;
        if per_row == 1 {
            for (row, value) in rows.chunks_exact_mut(row_bytes).zip(values) {
                row[cell.start..][..N].copy_from_slice(&value);
            }
        } else {
            for row in rows.chunks_exact_mut(row_bytes) {
                for (place, value) in row[cell.clone()]
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(&mut values)
                {
                    *place = value;
                }
            }
        }
        if let Some(nulls) = &self.nulls {
            let missing = !&nulls.inner().slice(first, rows.len() / row_bytes * per_row);
            for index in missing.set_indices() {
                let place = index / per_row * row_bytes + cell.start + index % per_row * N;
                rows[place..][..N].copy_from_slice(&null);
            }
        }
    }

    fn store_text(&self, first: usize, width: usize, target: Target<'_>) {
        let rows = target.rows.chunks_exact_mut(target.row_bytes);
        let places = rows.flat_map(|row| row[target.cell.clone()].chunks_exact_mut(width));
        let (strings, renderer) = (
            self.values.as_string_opt::<i32>(),
            Renderer::new(&self.values, Brackets::Json),
        );
        let mut rendered = Vec::new();
        for (index, place) in (first..).zip(places) {
            let text = match strings {
                _ if self.is_null(index) => &[],
                Some(strings) => strings.value(index).as_bytes(),
                None => {
                    rendered.clear();
                    renderer.render(index, &mut rendered);
                    &rendered[..]
                }
            };
            let (used, padding) = place.split_at_mut(text.len());
            used.copy_from_slice(text);
            padding.fill(0);
        }
    }
}

fn low<const N: usize>(value: i64) -> [u8; N] {
    let bytes = value.to_be_bytes();
    std::array::from_fn(|i| bytes[8 - N + i])
}

/// One column's bytes in a run of rows.
struct Target<'a> {
    rows: &'a mut [u8],
    row_bytes: usize,
    cell: Range<usize>,
}

/// Encodes batches in a fixed layout, reusing its buffers.
pub(super) struct RowEncoder {
    pub(super) slots: Vec<Slot>,
    heap_bytes: u64,
    rows: Vec<u8>,
    heap: Vec<u8>,
}

impl RowEncoder {
    pub(super) fn new(slots: Vec<Slot>) -> Self {
        Self {
            slots,
            heap_bytes: 0,
            rows: Vec::new(),
            heap: Vec::new(),
        }
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.slots.iter().map(|slot| slot.bytes()).sum()
    }

    /// The rows of a batch, and what they add to the heap.
    pub(super) fn encode(&mut self, batch: &RecordBatch) -> (&[u8], &[u8]) {
        let row_bytes = self.row_bytes();
        self.rows.resize(batch.num_rows() * row_bytes, 0);
        self.heap.clear();
        if self.rows.is_empty() {
            return (&[], &[]);
        }
        let (mut in_rows, mut offset) = (Vec::new(), 0);
        for (slot, column) in self.slots.clone().into_iter().zip(batch.columns()) {
            let cell = offset..offset + slot.bytes();
            offset = cell.end;
            match (slot.shape, column.data_type()) {
                (Shape::Variable, _) => {
                    self.fill_heap(&Elements::of(column), slot.storage, cell.start)
                }
                (Shape::Scalar, DataType::List(_)) => {
                    let whole = Elements {
                        values: column.clone(),
                        nulls: column.nulls().cloned(),
                        lengths: Vec::new(),
                    };
                    in_rows.push((whole, slot.storage, cell));
                }
                _ => in_rows.push((Elements::of(column), slot.storage, cell)),
            }
        }
        let step = (CACHED_BYTES / row_bytes).max(1);
        self.rows
            .par_chunks_mut(step * row_bytes)
            .enumerate()
            .for_each(|(part, rows)| {
                for (elements, storage, cell) in &in_rows {
                    let first = part * step * (cell.len() / storage.bytes());
                    elements.store(
                        first,
                        *storage,
                        Target {
                            rows,
                            row_bytes,
                            cell: cell.clone(),
                        },
                    );
                }
            });
        (&self.rows, &self.heap)
    }

    fn fill_heap(&mut self, elements: &Elements, storage: Storage, offset: usize) {
        let row_bytes = self.row_bytes();
        for (row, &length) in self.rows.chunks_exact_mut(row_bytes).zip(&elements.lengths) {
            let pointer = [length as u64, self.heap_bytes].map(u64::to_be_bytes);
            row[offset..][..16].copy_from_slice(pointer.as_flattened());
            self.heap_bytes += (length * storage.bytes()) as u64;
        }
        let (start, width) = (self.heap.len(), storage.bytes());
        self.heap.resize(start + elements.values.len() * width, 0);
        elements.store(
            0,
            storage,
            Target {
                rows: &mut self.heap[start..],
                row_bytes: width,
                cell: 0..width,
            },
        );
    }
}
