//! Just enough of a YAML tree for an ECSV header, built without recursion or unbounded aliases.

use std::collections::HashMap;
use std::io;

use yaml_rust2::parser::{Event, Parser};

use crate::error::invalid;
use crate::limits;

/// An alias of anything longer, or of a collection, reads as empty.
const ALIASED_BYTES: usize = 256;

pub(super) enum Node {
    Scalar(String),
    List(Vec<Node>),
    /// Keys and values, alternating.
    Map(Vec<Node>),
}

impl Node {
    pub(super) fn parse(text: &str) -> io::Result<Self> {
        let mut parser = Parser::new_from_str(text);
        let (mut open, mut anchors) = (Vec::new(), HashMap::new());
        loop {
            let (event, _) = parser
                .next_token()
                .map_err(|cause| invalid!("the header is not valid YAML: {cause}"))?;
            let node = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    let is_list = matches!(event, Event::SequenceStart(..));
                    open.push(if is_list {
                        Self::List(Vec::new())
                    } else {
                        Self::Map(Vec::new())
                    });
                    limits::check(open.len(), limits::NESTING, "levels of nesting")?;
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    open.pop().unwrap_or(Self::List(Vec::new()))
                }
                Event::Scalar(text, _, anchor, _) => {
                    if anchor > 0 && text.len() <= ALIASED_BYTES {
                        anchors.insert(anchor, text.clone());
                    }
                    Self::Scalar(text)
                }
                Event::Alias(anchor) => {
                    Self::Scalar(anchors.get(&anchor).cloned().unwrap_or_default())
                }
                Event::StreamEnd => return Ok(Self::List(Vec::new())),
                _ => continue,
            };
            match open.last_mut() {
                Some(Self::List(items) | Self::Map(items)) => items.push(node),
                _ => return Ok(node),
            }
        }
    }

    /// A scalar's text, or an empty string.
    pub(super) fn text(&self) -> &str {
        if let Self::Scalar(text) = self {
            text
        } else {
            ""
        }
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self {
            items
        } else {
            &[]
        }
    }

    /// The entries of a map, or of a list of maps, which is how YAML keeps their order.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        std::iter::once(self).chain(self.items()).flat_map(|node| {
            let pairs = if let Self::Map(items) = node {
                items.as_chunks::<2>().0
            } else {
                &[]
            };
            pairs.iter().map(|[key, value]| (key.text(), value))
        })
    }

    /// The value of a key, or an empty scalar.
    pub(super) fn get(&self, key: &str) -> &Self {
        static ABSENT: Node = Node::Scalar(String::new());
        self.entries()
            .find(|(name, _)| *name == key)
            .map_or(&ABSENT, |(_, value)| value)
    }
}

/// Text as a double-quoted scalar in printable ASCII.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ if c <= '\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
