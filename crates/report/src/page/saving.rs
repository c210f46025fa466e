//! What a reader can save from the page alone: figures, their numbers and files of text.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use maud::{Markup, html};

use crate::{Figure, Text, svg};

/// The room for a figure on a phone, in pixels.
const PHONE_PX: f64 = 360.0;

/// A figure that a phone would shrink is drawn a second time, with its panels stacked. Its class
/// tells the style sheet how narrow a window has to be to show that one.
pub(super) fn figure(figure: &Figure) -> Markup {
    let wide = svg::figure(figure);
    let class = match wide.width {
        ..=PHONE_PX => None,
        ..=620.0 => Some("single"),
        ..=900.0 => Some("double"),
        _ => Some("triple"),
    };
    html! {
        figure data-name=(figure.name()) class=[class] {
            (wide.markup)
            @if class.is_some() { (svg::narrowed(figure, PHONE_PX).markup) }
            figcaption {
                (figure.caption) " "
                button.save data-file={(figure.name()) ".svg"} title="Save the figure" { "SVG" }
                (button("CSV", &format!("{}.csv", figure.name()), &figure.to_csv()))
            }
        }
    }
}

pub(super) fn file(label: &Text, name: &str, text: &str) -> Markup {
    html! { details { summary { (label) " " (button(name, name, text)) } pre.file { (text) } } }
}

/// A button that holds its file, compressed: tables of numbers shrink to about a tenth.
fn button(label: &str, name: &str, content: &str) -> Markup {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let packed = (packer
        .write_all(content.as_bytes())
        .and_then(|()| packer.finish()))
    .expect("writing to memory cannot fail");
    html! {
        button.save data-file=(name) data-gzip=(BASE64_STANDARD.encode(packed)) title={"Save " (name)} { (label) }
    }
}
