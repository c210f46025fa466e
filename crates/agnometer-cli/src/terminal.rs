//! Progress and summaries on standard error.

use std::{
    io::{IsTerminal, Write},
    time::Duration,
};

use agnometer::{Observer, Summary};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::Level;

pub(crate) struct Terminal {
    quiet: bool,
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
}

impl Terminal {
    pub(crate) fn new(quiet: bool, verbosity: u8) -> Self {
        let level = match (quiet, verbosity) {
            (true, _) => Level::ERROR,
            (_, 0) => Level::WARN,
            (_, 1) => Level::INFO,
            _ => Level::DEBUG,
        };
        let on_terminal = std::io::stderr().is_terminal();
        let events = tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(std::io::stderr)
            .with_ansi(on_terminal);
        // A host program may have its own subscriber, which then stays.
        let _ = events.without_time().with_target(false).try_init();
        let bar = if quiet || !on_terminal {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        Self {
            quiet,
            bar: bar.with_finish(ProgressFinish::AndClear),
        }
    }
}

impl Observer for Terminal {
    fn start(&self, what: &str, total: Option<u64>) {
        tracing::info!("{what}");
        if self.bar.is_hidden() {
            return;
        }
        let template = match total {
            Some(_) => "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
            None => "{spinner} {msg} {elapsed}",
        };
        self.bar.reset();
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("a valid template"));
        self.bar.set_length(total.unwrap_or(0));
        self.bar.set_message(what.to_owned());
        self.bar.enable_steady_tick(Duration::from_millis(150));
    }

    fn advance(&self, items: u64) {
        self.bar.inc(items);
    }

    fn conclude(&self, cut_flow: &agnometer::CutFlow) {
        if !self.quiet {
            let _ = writeln!(std::io::stderr(), "\n{cut_flow}");
        }
    }

    fn finish(&self, summary: &Summary) {
        self.bar.finish_and_clear();
        if let Some(text) = &summary.text {
            print(text);
        }
        let only_text = summary.text.is_some() && summary.facts.is_empty();
        if !self.quiet && !only_text {
            let _ = writeln!(std::io::stderr(), "{summary}");
        }
    }
}

/// Writes a line to standard output. A reader that has gone away is no failure.
pub(crate) fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text.trim_end());
}
