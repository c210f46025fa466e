//! The tree of commands and the flags that they share.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

/// Commands whose second word picks what they work on.
const GROUPS: [(&str, &str); 3] = [
    (
        "show",
        "Write what lies behind one source's answer, for plotting",
    ),
    ("train", "Fit a model to your own sample"),
    ("simulate", "Make a simulated catalogue with known answers"),
];

/// The whole command line, for parsing, help, completions and the manual page.
pub fn command() -> Command {
    let mut root = Command::new("agnometer")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Bolometric luminosities and column densities of AGN from survey catalogues")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(110);
    for entry in agnometer::COMMANDS {
        let (name, describe) = (entry.name, entry.describe);
        let Some((group, member)) = name.split_once(' ') else {
            root = root.subcommand(describe(Command::new(name)));
            continue;
        };
        if root.find_subcommand(group).is_none() {
            let about = GROUPS
                .iter()
                .find(|(name, _)| *name == group)
                .map_or("", |(_, about)| about);
            root = root.subcommand(
                Command::new(group)
                    .about(about)
                    .subcommand_required(true)
                    .arg_required_else_help(true),
            );
        }
        root = root.mut_subcommand(group, |group| {
            group.subcommand(describe(Command::new(member)))
        });
    }
    let shared = [
        switch(
            "dry_run",
            "dry-run",
            "Check everything and print the plan as a pipeline file, without running it",
        ),
        switch("quiet", "quiet", "Print errors only").short('q'),
        switch(
            "verbose",
            "verbose",
            "Say more about what is done; repeat for more",
        )
        .short('v')
        .action(ArgAction::Count),
        Arg::new("threads")
            .long("threads")
            .value_name("N")
            .value_parser(value_parser!(u16).range(1..=1024))
            .help("Threads to use; results do not depend on it [default: one a core]"),
    ];
    root.subcommand(run())
        .args(shared.map(|flag| flag.global(true).help_heading("General")))
}

fn switch(id: &'static str, long: &'static str, help: &'static str) -> Arg {
    Arg::new(id)
        .long(long)
        .help(help)
        .action(ArgAction::SetTrue)
}

fn run() -> Command {
    Command::new("run").about("Run the steps of a TOML pipeline").args([
        Arg::new("pipeline").value_name("PIPELINE.toml").required(true).value_parser(value_parser!(PathBuf)).help("The pipeline file"),
        Arg::new("set")
            .long("set")
            .value_name("KEY=VALUE")
            .action(ArgAction::Append)
            .value_parser(agnometer::pair)
            .help("Replace a variable (data=downloads) or an option of a named table or step (quasars.method=som)"),
        Arg::new("report")
            .long("report")
            .value_name("PAGE.html")
            .value_parser(value_parser!(PathBuf))
            .help("Also write one page about the whole run; its figures go in PAGE_figures/ too"),
        Arg::new("report_source")
            .long("report-source")
            .value_name("NAME")
            .value_delimiter(',')
            .action(ArgAction::Append)
            .help("Sources to plot on the page, by name or id, or as row:N"),
        switch("overwrite", "overwrite", "Replace existing outputs"),
    ])
}

/// The full name of the command that was typed, and its flags.
pub(crate) fn chosen(mut flags: &ArgMatches) -> (String, &ArgMatches) {
    let mut words = Vec::new();
    while let Some((word, inner)) = flags.subcommand() {
        words.push(word);
        flags = inner;
    }
    (words.join(" "), flags)
}
