//! The `agnometer` command as a function, so that the Python package can provide it too.

mod flags;
mod terminal;

use std::{ffi::OsString, io::Write, path::PathBuf};

use agnometer::{Error, Pipeline, Plan, Request};
use clap::ArgMatches;

pub use flags::command;

/// Runs a command line, whose first word is the program's name, and returns the exit code:
/// 0 if it finished, 1 if a file stopped it, 2 if the flags or the pipeline are wrong.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let flags = match command().try_get_matches_from(arguments) {
        Ok(flags) => flags,
        Err(usage) => {
            // Nothing can be done about a closed terminal.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let (code, message) = match execute(&flags) {
        Ok(()) => return 0,
        Err(Error::Table(cause)) if cause.is_closed_pipe() => return 0,
        Err(Error::Option(mistake))
            if ["input", "left", "right", "command"].contains(&mistake.key.as_str()) =>
        {
            (2, mistake.problem)
        }
        Err(Error::Option(mistake)) => (
            2,
            format!("--{}: {}", mistake.key.replace('_', "-"), mistake.problem),
        ),
        Err(error @ Error::Config(_)) => (2, error.to_string()),
        Err(error) => (1, error.to_string()),
    };
    let _ = writeln!(std::io::stderr(), "error: {message}");
    code
}

fn execute(all: &ArgMatches) -> agnometer::Result<()> {
    let (name, flags) = flags::chosen(all);
    let pipeline = if name == "run" {
        let set: Vec<(String, String)> = flags
            .get_many("set")
            .into_iter()
            .flatten()
            .cloned()
            .collect();
        let mut pipeline = Pipeline::read(
            flags
                .get_one::<PathBuf>("pipeline")
                .expect("a required argument"),
            &set,
        )?;
        pipeline.overwrite |= flags.get_flag("overwrite");
        pipeline.report = flags.get_one("report").cloned().or(pipeline.report);
        pipeline.report_source.extend(
            flags
                .get_many("report_source")
                .into_iter()
                .flatten()
                .cloned(),
        );
        pipeline
    } else {
        Request::from_flags(&name, flags)?.into()
    };
    let plan = Plan::new(pipeline)?;
    if flags.get_flag("dry_run") {
        terminal::print(&plan.to_toml());
        return Ok(());
    }
    if let Some(&threads) = flags.get_one::<u16>("threads") {
        // This fails only if a pool exists, and results do not depend on its size.
        let _ = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global();
    }
    plan.run(&terminal::Terminal::new(
        flags.get_flag("quiet"),
        flags.get_count("verbose"),
    ))
    .map(drop)
}
