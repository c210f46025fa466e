//! Timing, peak memory, and the table of results.

use std::{
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Options;
use crate::shell;

/// Anything slower than this is timed once.
const REPEAT_BELOW_SECONDS: f64 = 20.0;

/// Anything quicker than this is timed three times as often, since one hiccup is a large part of it.
const QUICK_SECONDS: f64 = 2.0;

/// Wall-clock time, and the peak resident memory where a process of its own was measured.
#[derive(Debug, Clone, Copy)]
pub(super) struct Timing {
    pub(super) seconds: f64,
    pub(super) peak_mb: Option<f64>,
}

/// One line of the results.
pub(super) struct Row {
    task: String,
    ours: Timing,
    peer: Option<(String, Timing)>,
    /// Each target, and whether it was met.
    targets: Vec<(String, bool)>,
}

impl Row {
    pub(super) fn new(task: impl Into<String>, ours: Timing) -> Self {
        Self {
            task: task.into(),
            ours,
            peer: None,
            targets: Vec::new(),
        }
    }

    /// Names the peer, without a target.
    pub(super) fn beside(self, peer: impl Into<String>, timing: Timing) -> Self {
        Self {
            peer: Some((peer.into(), timing)),
            ..self
        }
    }

    /// Names the peer, and the least factor by which we must be faster.
    pub(super) fn against(self, peer: impl Into<String>, timing: Timing, least_ratio: f64) -> Self {
        let met = timing.seconds / self.ours.seconds >= least_ratio;
        self.beside(peer, timing)
            .target(format!("{least_ratio}x"), met)
    }

    pub(super) fn within_seconds(self, seconds: f64) -> Self {
        let met = self.ours.seconds <= seconds;
        self.target(duration(seconds), met)
    }

    pub(super) fn within_mb(self, megabytes: f64) -> Self {
        let met = self.ours.peak_mb.is_some_and(|peak| peak <= megabytes);
        self.target(format!("{megabytes:.0} MB"), met)
    }

    fn target(mut self, target: String, met: bool) -> Self {
        self.targets.push((target, met));
        self
    }
}

fn judged(target: &str, met: bool) -> String {
    format!("{target}{}", if met { "" } else { " **missed**" })
}

fn duration(seconds: f64) -> String {
    let (value, unit) = if seconds < 0.1 {
        (seconds * 1e3, "ms")
    } else {
        (seconds, "s")
    };
    format!("{value:.*} {unit}", if value < 10.0 { 2 } else { 1 })
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&duration(self.seconds))?;
        self.peak_mb
            .map_or(Ok(()), |peak| write!(f, ", {peak:.0} MB"))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| {} | {} | ", self.task, self.ours)?;
        match &self.peer {
            Some((name, timing)) => write!(
                f,
                "{name} | {timing} | {:.1}x | ",
                timing.seconds / self.ours.seconds
            )?,
            None => write!(f, "| | | ")?,
        }
        let targets: Vec<_> = self
            .targets
            .iter()
            .map(|(target, met)| judged(target, *met))
            .collect();
        write!(f, "{} |", targets.join(", "))
    }
}

/// What a topic's benchmarks work with.
pub(super) struct Bench<'o> {
    options: &'o Options,
    binary: PathBuf,
    scratch: TempDir,
    missed: usize,
}

impl<'o> Bench<'o> {
    /// Starts a topic's table, in an empty scratch folder.
    pub(super) fn begin(topic: &str, options: &'o Options) -> Result<Self> {
        println!(
            "\n### {topic}\n\n| task | agnometer | peer | its time | ratio | target |\n|---|---|---|---|---|---|"
        );
        Ok(Self {
            options,
            binary: shell::release_binary()?,
            scratch: tempfile::tempdir_in(shell::target()?)?,
            missed: 0,
        })
    }

    pub(super) fn record(&mut self, row: Row) {
        self.missed += row.targets.iter().filter(|(_, met)| !met).count();
        println!("{row}");
    }

    /// Records our scatter and a peer's, in dex, and the least factor by which ours must be smaller.
    pub(super) fn record_scatter(
        &mut self,
        task: &str,
        peer: &str,
        [ours, theirs]: [f64; 2],
        least_ratio: f64,
    ) {
        let ratio = theirs / ours;
        let met = ratio > least_ratio;
        self.missed += usize::from(!met);
        let target = judged(&format!("{least_ratio}x"), met);
        println!("| {task} | {ours:.3} dex | {peer} | {theirs:.3} dex | {ratio:.2}x | {target} |");
    }

    pub(super) fn conclude(self) -> Result<()> {
        ensure!(
            self.missed == 0 || self.options.scale != 1.0,
            "{} targets were missed",
            self.missed
        );
        Ok(())
    }

    /// `full` rows, times `--scale`.
    pub(super) fn size(&self, full: usize) -> usize {
        ((full as f64 * self.options.scale) as usize).max(1)
    }

    /// The folder of real data, if one was given.
    pub(super) fn data(&self) -> Option<&Path> {
        self.options.data.as_deref()
    }

    /// A file in the scratch folder, which is where programs run.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Times work done in this process.
    pub(super) fn time<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<(Timing, T)> {
        self.best(|| {
            let start = Instant::now();
            let result = std::hint::black_box(work()?);
            Ok((
                Timing {
                    seconds: start.elapsed().as_secs_f64(),
                    peak_mb: None,
                },
                result,
            ))
        })
    }

    /// Times the release binary with these blank-separated arguments.
    ///
    /// The file after `-o` is removed before each run. Replacing a file waits for the disk, which no
    /// peer does.
    pub(super) fn agnometer(&self, arguments: &str) -> Result<Timing> {
        let mut command = self.measured(self.binary.as_os_str());
        command.args(arguments.split_whitespace()).arg("--quiet");
        let output = arguments
            .split_whitespace()
            .skip_while(|&word| word != "-o")
            .nth(1);
        let (timing, _) = self.best(|| {
            if let Some(old) = output
                .map(|name| self.path(name))
                .filter(|path| path.is_file())
            {
                std::fs::remove_file(old)?;
            }
            self.once(&mut command)
        })?;
        Ok(timing)
    }

    /// Runs the release binary once, to make an input.
    pub(super) fn prepare(&self, arguments: &str) -> Result<()> {
        shell::output(
            Command::new(&self.binary)
                .current_dir(self.scratch.path())
                .args(arguments.split_whitespace())
                .arg("--quiet"),
        )
        .map(drop)
    }

    /// Times a peer's whole program, start-up included, and returns its standard output too.
    pub(super) fn program(
        &self,
        program: impl AsRef<OsStr>,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<(Timing, String)> {
        let mut command = self.peer(program.as_ref());
        command.args(arguments);
        self.best(|| self.once(&mut command))
    }

    /// Runs `bench/peers/<script>` once, after installing `packages`. The script times its own work,
    /// without imports, and ends by printing one JSON object, which has that time as `seconds`.
    pub(super) fn python(
        &self,
        script: &str,
        packages: &[&str],
        arguments: &str,
    ) -> Result<(Timing, serde_json::Value)> {
        let mut command = self.peer(shell::python(packages)?.as_os_str());
        command
            .arg(shell::root().join("bench/peers").join(script))
            .args(arguments.split_whitespace());
        let (whole, printed) =
            self.once(command.env("AGNOMETER_REPEATS", self.options.repeats.to_string()))?;
        let answer: serde_json::Value =
            serde_json::from_str(printed.lines().last().unwrap_or_default())
                .with_context(|| format!("{script} printed no JSON"))?;
        Ok((
            Timing {
                seconds: answer["seconds"].as_f64().unwrap_or(whole.seconds),
                ..whole
            },
            answer,
        ))
    }

    /// A peer's program, free to choose its best BLAS kernel whatever the environment has fixed.
    fn peer(&self, program: &OsStr) -> Command {
        let mut command = self.measured(program);
        command
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE");
        command
    }

    /// `program` under GNU time, which reports a child's peak memory free of this process's own.
    fn measured(&self, program: &OsStr) -> Command {
        let mut command = Command::new("time");
        command
            .current_dir(self.scratch.path())
            .args(["--format=%M", "--output=peak.txt"])
            .arg(program);
        command
    }

    fn once(&self, command: &mut Command) -> Result<(Timing, String)> {
        let start = Instant::now();
        let printed = shell::output(command)?;
        let seconds = start.elapsed().as_secs_f64();
        let kibibytes: f64 = std::fs::read_to_string(self.path("peak.txt"))?
            .trim()
            .parse()?;
        Ok((
            Timing {
                seconds,
                peak_mb: Some(kibibytes * 1024.0 / 1e6),
            },
            printed,
        ))
    }

    fn best<T>(&self, mut run: impl FnMut() -> Result<(Timing, T)>) -> Result<(Timing, T)> {
        let mut best = run()?;
        let runs = match best.0.seconds {
            ..QUICK_SECONDS => 3 * self.options.repeats,
            QUICK_SECONDS..REPEAT_BELOW_SECONDS => self.options.repeats,
            _ => 1,
        };
        for _ in 1..runs {
            let again = run()?;
            if again.0.seconds < best.0.seconds {
                best = again;
            }
        }
        Ok(best)
    }
}
