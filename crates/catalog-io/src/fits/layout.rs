//! How columns are stored in a FITS table that we write, given the values seen so far.

use std::io;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, FieldRef, SchemaRef};

use super::PRIMARY;
use super::cards::Cards;
use super::columns::MOST_COLUMNS;
use super::storage::{Slot, Storage};
use crate::column::{Elements, Notes, Shape, axes, join_axes, keys, with_integer};
use crate::error::invalid;
use crate::frame;
use crate::text::render::{Brackets, Renderer};

/// What has been seen of a column.
#[derive(Clone)]
struct Extent {
    field: FieldRef,
    has_nulls: bool,
    /// The smallest and largest integer, if there was one.
    range: Option<(i128, i128)>,
    longest_text: usize,
    longest_cell: usize,
    heap_elements: usize,
}

/// The most bytes that a cell of `lists` takes as text, escapes included.
fn longest_rendering(lists: &ArrayRef) -> usize {
    let (renderer, mut text) = (Renderer::new(lists, Brackets::Json), Vec::new());
    let lengths = (0..lists.len())
        .filter(|&row| lists.is_valid(row))
        .map(|row| {
            text.clear();
            renderer.render(row, &mut text);
            text.len()
        });
    lengths.max().unwrap_or(0)
}

impl Extent {
    fn widen(&mut self, column: &ArrayRef) -> io::Result<()> {
        let elements = Elements::of(column);
        self.has_nulls |= elements
            .nulls
            .as_ref()
            .is_some_and(|nulls| nulls.null_count() > 0);
        for length in elements.lengths.iter().copied() {
            self.longest_cell = self.longest_cell.max(length);
            self.heap_elements += length;
        }
        if let Some(text) = elements.values.as_string_opt::<i32>() {
            self.longest_text = text.offsets().lengths().fold(self.longest_text, usize::max);
            if matches!(column.data_type(), DataType::List(_)) {
                self.longest_text = self.longest_text.max(longest_rendering(column));
            }
            let offsets = text.value_offsets();
            let used = &text.value_data()[offsets[0] as usize..offsets[text.len()] as usize];
            if memchr::memchr(0, used).is_some() {
                return Err(invalid!(
                    "FITS cannot hold the NUL character in column {}",
                    self.field.name()
                ));
            }
        }
        let range = with_integer!(elements.values.data_type(), T => {
            let values = elements.values.as_primitive::<T>().values();
            let range = match &elements.nulls {
                None => extremes(values.iter().copied()),
                Some(nulls) => extremes(nulls.valid_indices().map(|index| values[index])),
            };
            range.map(|(low, high)| (i128::from(low), i128::from(high)))
        }, _ => None);
        self.range =
            (self.range.into_iter().chain(range)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        Ok(())
    }

    fn slot(&self) -> Slot {
        let (shape, element) = Shape::of(self.field.data_type());
        let storage = match element {
            DataType::Boolean => Storage::Logical,
            DataType::Float32 => Storage::Float { bytes: 4 },
            DataType::Float64 => Storage::Float { bytes: 8 },
            DataType::Utf8 => Storage::Text {
                bytes: self.longest_text.max(1),
            },
            integer => self.integer_storage(integer),
        };
        match (storage, shape) {
            // The heap cannot hold a list of strings; it is written as one bracketed string.
            (Storage::Text { .. }, Shape::Variable) => Slot {
                storage,
                shape: Shape::Scalar,
            },
            _ => Slot { storage, shape },
        }
    }

    /// The narrowest storage, from the column's own up, with a value to spare for its nulls.
    ///
    /// Programs disagree on the `TNULL` of an unsigned column, so one with nulls becomes signed.
    /// If even 64 bits will not do, the digits are written as text.
    fn integer_storage(&self, element: &DataType) -> Storage {
        let own = element.primitive_width().unwrap_or(8);
        let is_unsigned = element.is_unsigned_integer();
        if is_unsigned && own > 1 && !self.has_nulls {
            return Storage::Integer {
                bytes: own,
                zero: 1 << (8 * own - 1),
                null: None,
            };
        }
        let (low, high) = self.range.unwrap_or((0, 0));
        let narrowest = if is_unsigned { own } else { own.max(2) };
        for bytes in [1, 2, 4, 8].into_iter().filter(|&bytes| bytes >= narrowest) {
            let half = 1i128 << (8 * bytes - 1);
            let (least, most) = if bytes == 1 {
                (0, 255)
            } else {
                (-half, half - 1)
            };
            let spare = if bytes == 1 {
                [most, most]
            } else {
                [least, most]
            };
            let null = spare
                .into_iter()
                .find(|value| !(low..=high).contains(value));
            if high <= most && (null.is_some() || !self.has_nulls) {
                return Storage::Integer {
                    bytes,
                    zero: 0,
                    null: null.map(|null| null as i64),
                };
            }
        }
        Storage::Text { bytes: 20 }
    }

    /// Adds the column's keywords, and says whether `TNULL` is among them.
    fn describe(&self, number: usize, cards: &mut Cards) -> bool {
        let Slot { storage, shape } = self.slot();
        let key = |stem| format!("{stem}{number}");
        let (code, is_text) = (storage.code(), matches!(storage, Storage::Text { .. }));
        let per_element = if is_text { storage.bytes() } else { 1 };
        cards.text(&key("TTYPE"), self.field.name());
        cards.text(
            &key("TFORM"),
            &match shape {
                Shape::Scalar if !is_text => code.to_string(),
                Shape::Scalar => format!("{per_element}{code}"),
                Shape::Fixed(count) => format!("{}{code}", count * per_element),
                Shape::Variable => format!("Q{code}({})", self.longest_cell),
            },
        );
        if let Shape::Fixed(count @ 1..) = shape {
            let mut axes = axes(&self.field, count).unwrap_or(vec![count]);
            axes.splice(..0, is_text.then_some(per_element));
            if axes.len() > 1 {
                cards.text(&key("TDIM"), &format!("({})", join_axes(&axes, ",")));
            }
        }
        for (stem, note) in [
            ("TUNIT", keys::UNIT),
            ("TCOMM", keys::DESCRIPTION),
            ("TUCD", keys::UCD),
        ] {
            if let Some(text) = self.field.note(note) {
                cards.text(&key(stem), text);
            }
        }
        // Digits that had to be stored as text cannot be shown as a number.
        let fits = |display: &&str| display.starts_with('A') == is_text;
        if let Some(display) = self.field.note(keys::DISPLAY).filter(fits) {
            cards.text(&key("TDISP"), display);
        }
        if let Some((system, equinox)) = self.field.note(keys::FRAME).map(frame::parts) {
            cards.text(&key("RADE"), &system.to_uppercase());
            if let Ok(year) = equinox.trim_start_matches(['B', 'J']).parse::<f64>() {
                cards.literal(&key("EQUI"), format!("{year:?}"));
            }
        }
        match storage {
            Storage::Integer {
                zero: zero @ 1.., ..
            } => cards.literal(&key("TZERO"), zero),
            Storage::Integer {
                null: Some(null), ..
            } if self.has_nulls => {
                cards.literal(&key("TNULL"), null);
                return true;
            }
            _ => {}
        }
        false
    }
}

fn extremes<T: Ord + Copy>(mut values: impl Iterator<Item = T>) -> Option<(T, T)> {
    let first = values.next()?;
    Some(values.fold((first, first), |(low, high), value| {
        (low.min(value), high.max(value))
    }))
}

/// What has been seen of a table.
#[derive(Clone)]
pub(super) struct Layout {
    schema: SchemaRef,
    columns: Vec<Extent>,
    rows: usize,
}

impl Layout {
    pub(super) fn new(schema: &SchemaRef) -> io::Result<Self> {
        let count = schema.fields().len();
        if count > MOST_COLUMNS {
            return Err(invalid!(
                "FITS holds at most {MOST_COLUMNS} columns, not {count}; write .parquet or .ecsv"
            ));
        }
        let unseen = |field: &FieldRef| Extent {
            field: field.clone(),
            has_nulls: false,
            range: None,
            longest_text: 0,
            longest_cell: 0,
            heap_elements: 0,
        };
        Ok(Self {
            schema: schema.clone(),
            columns: schema.fields().iter().map(unseen).collect(),
            rows: 0,
        })
    }

    pub(super) fn widen(&mut self, batch: &RecordBatch) -> io::Result<()> {
        self.rows += batch.num_rows();
        (self.columns.iter_mut().zip(batch.columns()))
            .try_for_each(|(seen, column)| seen.widen(column))
    }

    /// Widens the text columns that may grow, by about one word.
    pub(super) fn leave_room(&mut self) {
        for column in &mut self.columns {
            if column.field.metadata().get(keys::MAY_GROW).is_some() {
                column.longest_text += 24;
            }
        }
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        self.columns.iter().map(Extent::slot).collect()
    }

    /// The primary header and the table's. Their length changes only when the slots do.
    pub(super) fn headers(&self) -> Vec<u8> {
        let mut primary = Cards::default();
        for (key, value) in [
            ("SIMPLE", "T"),
            ("BITPIX", "8"),
            ("NAXIS", "0"),
            ("EXTEND", "T"),
        ] {
            primary.literal(key, value);
        }
        let slots = self.slots();
        let in_heap = self
            .columns
            .iter()
            .zip(&slots)
            .filter(|(_, slot)| slot.shape == Shape::Variable);
        let mut cards = Cards::default();
        cards.text("XTENSION", "BINTABLE");
        for (key, value) in [
            ("BITPIX", 8),
            ("NAXIS", 2),
            ("NAXIS1", slots.iter().map(|slot| slot.bytes()).sum()),
            ("NAXIS2", self.rows),
            (
                "PCOUNT",
                in_heap
                    .map(|(seen, slot)| seen.heap_elements * slot.storage.bytes())
                    .sum(),
            ),
            ("GCOUNT", 1),
            ("TFIELDS", slots.len()),
        ] {
            cards.literal(key, value);
        }
        let mut spare = 0;
        for (number, column) in (1..).zip(&self.columns) {
            let has_null_card = column.describe(number, &mut cards);
            spare +=
                usize::from(!has_null_card && Shape::of(column.field.data_type()).1.is_integer());
        }
        cards.text("LONGSTRN", "OGIP 1.0");
        for (key, value) in self.schema.metadata() {
            match key.strip_prefix(PRIMARY) {
                Some(key) => primary.entry(key, value),
                None => cards.entry(key, value),
            }
        }
        [primary.finish(0), cards.finish(spare)].concat()
    }
}
