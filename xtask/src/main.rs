//! Chores of the workspace, run as `cargo xtask <chore>`.

#![allow(clippy::print_stdout, clippy::print_stderr)]

mod bat_agn;
mod bench;
mod dist;

mod formats;
mod monte_carlo;
mod positions;
mod product;
mod refit;
mod reproduce;
mod shell;
mod spectra;
mod stilts;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    Bench(bench::Options),
    Dist(dist::Options),
    Formats(formats::Options),
    Refit(refit::Options),
    Reproduce(reproduce::Options),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(options) => bench::run(&options),
        Chore::Dist(options) => dist::run(&options),
        Chore::Formats(options) => formats::run(&options),
        Chore::Refit(options) => refit::run(&options),
        Chore::Reproduce(options) => reproduce::run(&options),
    }
}

/// The `parts` whose names are `wanted`, or all if none is.
fn chosen<'p, T>(
    parts: &'p [(&str, T)],
    wanted: &[String],
) -> anyhow::Result<Vec<&'p (&'p str, T)>> {
    let names: Vec<_> = parts.iter().map(|(name, _)| *name).collect();
    for name in wanted {
        anyhow::ensure!(
            names.contains(&name.as_str()),
            "there is no `{name}`; there are {}",
            names.join(", ")
        );
    }
    Ok(parts
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
        .collect())
}
