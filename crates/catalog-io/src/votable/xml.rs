//! XML as a run of start tags, end tags and the text between them.

use std::io::{self, BufReader, Read, Take};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::invalid;
use crate::input::{Input, Stream};
use crate::limits;

/// The document in UTF-8, if it declares another encoding.
pub(super) fn in_utf8(input: &Input) -> io::Result<Input> {
    let head = input.head(200)?;
    let label = match Reader::from_reader(&head[..]).read_event() {
        Ok(Event::Decl(declaration)) => declaration
            .encoding()
            .and_then(Result::ok)
            .map(String::from),
        _ => None,
    };
    match label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes())) {
        Some(encoding) if encoding.is_single_byte() => input.transcode(Some(encoding)),
        _ => Ok(input.clone()),
    }
}

pub(super) struct Tag {
    qualified_name: String,
    attributes: Vec<(String, String)>,
    is_empty: bool,
}

impl Tag {
    fn new(start: &BytesStart<'_>, is_empty: bool) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        Ok(Self {
            qualified_name: start.name().as_ref().to_owned(),
            attributes,
            is_empty,
        })
    }

    /// Its name without a namespace prefix.
    pub(super) fn name(&self) -> &str {
        self.qualified_name.rsplit(':').next().unwrap_or_default()
    }

    /// An attribute, or an empty string.
    pub(super) fn get(&self, key: &str) -> &str {
        self.attributes
            .iter()
            .find(|(name, _)| name == key)
            .map_or("", |(_, value)| value)
    }
}

pub(super) enum Piece<T = Tag> {
    Start(T),
    End,
    Finished,
}

pub(super) struct Xml {
    input: Input,
    reader: Reader<Take<BufReader<Stream>>>,
    buffer: Vec<u8>,
    /// Whether the last tag closed itself.
    owes_end: bool,
}

impl Xml {
    pub(super) fn new(input: &Input, bytes: Range<u64>) -> Self {
        let reader = Reader::from_reader(Self::source(input, bytes));
        Self {
            input: input.clone(),
            reader,
            buffer: Vec::new(),
            owes_end: false,
        }
    }

    fn source(input: &Input, bytes: Range<u64>) -> Take<BufReader<Stream>> {
        BufReader::with_capacity(32 << 10, input.stream(bytes)).take(0)
    }

    /// The offset in the file of the next byte.
    pub(super) fn offset(&self) -> u64 {
        let buffered = self.reader.get_ref().get_ref();
        buffered.get_ref().position() - buffered.buffer().len() as u64
    }

    /// Reads up to the next tag, appending what comes before it to `text`.
    pub(super) fn read(&mut self, text: &mut String) -> io::Result<Piece> {
        self.read_with(text, Tag::new)
    }

    /// Like [`read`](Self::read), with `inspect` taking what it needs from a start tag.
    pub(super) fn read_with<T>(
        &mut self,
        text: &mut String,
        inspect: impl Fn(&BytesStart<'_>, bool) -> quick_xml::Result<T>,
    ) -> io::Result<Piece<T>> {
        if std::mem::take(&mut self.owes_end) {
            return Ok(Piece::End);
        }
        self.reader.get_mut().set_limit(limits::LINE_BYTES as u64);
        match self.next_piece(text, inspect) {
            _ if self.reader.get_ref().limit() == 0 => Err(invalid!(
                "it exceeds the limit of {} bytes between two XML tags",
                limits::LINE_BYTES
            )),
            Ok(piece) => Ok(piece),
            Err(cause) => {
                let causes =
                    std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| {
                        cause.source()
                    });
                let causes: Vec<_> = causes.map(ToString::to_string).collect();
                Err(invalid!(
                    "the XML is damaged or cut short near byte {}: {}",
                    self.offset(),
                    causes.join(": ")
                ))
            }
        }
    }

    fn next_piece<T>(
        &mut self,
        text: &mut String,
        inspect: impl Fn(&BytesStart<'_>, bool) -> quick_xml::Result<T>,
    ) -> quick_xml::Result<Piece<T>> {
        loop {
            self.buffer.clear();
            match self.reader.read_event_into(&mut self.buffer)? {
                Event::Start(start) => return Ok(Piece::Start(inspect(&start, false)?)),
                Event::Empty(start) => {
                    self.owes_end = true;
                    return Ok(Piece::Start(inspect(&start, true)?));
                }
                Event::End(_) => return Ok(Piece::End),
                Event::Eof => return Ok(Piece::Finished),
                Event::Text(content) => text.push_str(&content.xml10_content()),
                Event::CData(content) => text.push_str(&content.xml10_content()),
                // Only the predefined entities are known, so none can expand or fetch anything.
                Event::GeneralRef(name) => {
                    text.push_str(&quick_xml::escape::unescape(&format!(
                        "&{};",
                        name.xml10_content()
                    ))?);
                }
                _ => {}
            }
        }
    }

    /// Moves to the end tag of the element that has just started, and gives the bytes passed over.
    pub(super) fn skip_content(&mut self, tag: &Tag) -> io::Result<Range<u64>> {
        const WINDOW_BYTES: usize = 64 << 10;
        let (start, end_tag) = (self.offset(), format!("</{}", tag.qualified_name));
        if tag.is_empty {
            return Ok(start..start);
        }
        for offset in (start..self.input.len()).step_by(WINDOW_BYTES) {
            let window = self.input.up_to(offset, WINDOW_BYTES + end_tag.len())?;
            if let Some(found) = memchr::memmem::find(&window, end_tag.as_bytes()) {
                let end = offset + found as u64;
                *self.reader.get_mut() = Self::source(&self.input, end..self.input.len());
                return Ok(start..end);
            }
        }
        Err(invalid!("the VOTable is cut short among its rows"))
    }
}
