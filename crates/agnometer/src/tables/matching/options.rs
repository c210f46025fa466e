//! The options of `match`, and their checks.

use std::path::PathBuf;

use crossmatch::{Find, Params, Probability};
use pipeline::{
    Blame, Checker, Mistake, OutputOptions, ReadingOptions, ReportOptions, Result, Step,
    StepOptions, refuse,
    values::{choose, one_or_many, pair, pairs, unused, words},
};
use quantities::Angle;
use serde::{Deserialize, Serialize};
use table_ops::JoinKind;

use super::{
    By, Match,
    names::ByName,
    own::SelfMatch,
    sky::{BySky, SkySide},
};
use crate::tables::columns::{Choice, position_names};

const READING: &str = "Reading the tables";
const ERRORS: &str = "Position errors";
const FINDS: [(&str, Find); 4] = [
    ("best", Find::Best),
    ("best1", Find::BestPerLeft),
    ("best2", Find::BestPerRight),
    ("all", Find::All),
];
/// Each join under our name and STILTS's.
const JOINS: [(&str, &str, JoinKind); 7] = [
    ("inner", "1and2", JoinKind::Inner),
    ("left", "all1", JoinKind::Left),
    ("right", "all2", JoinKind::Right),
    ("outer", "1or2", JoinKind::Outer),
    ("anti", "1not2", JoinKind::Anti),
    ("right-anti", "2not1", JoinKind::RightAnti),
    ("unmatched", "1xor2", JoinKind::Unmatched),
];

/// Join two tables by position or by name, or find the duplicates in one
#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The first table; its rows set the order, and its columns keep their names
    #[arg(required = true)]
    left: Option<PathBuf>,
    /// The second table; a quoted pattern such as 'tiles/*.fits' reads many files as one [default: match LEFT with itself]
    right: Option<PathBuf>,
    /// The largest separation, such as 1arcsec
    #[arg(long, value_name = "ANGLE")]
    radius: Option<Angle>,
    /// Join rows with equal values in these columns, instead of by position: NAME or LEFT=RIGHT
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    on: Vec<String>,
    /// With --on, ignore letter case, spaces and underscores
    #[arg(long)]
    loose: bool,
    /// Which pairs: best (one-to-one), best1 (for each left row), best2 (for each right row) or all [default: best; all with --on]
    #[arg(long, value_name = "MODE")]
    find: Option<String>,
    /// Which rows: inner, left, right, outer, anti, right-anti or unmatched [default: inner]
    #[arg(long, value_name = "KIND")]
    join: Option<String>,

    /// Match within this many standard deviations of both positions together
    #[arg(long, value_name = "N", help_heading = ERRORS)]
    sigmas: Option<f64>,
    /// The error of each left coordinate: a column, 'COLUMN/1.414' or an angle [default: pos_err]
    #[arg(long, value_name = "WHAT", help_heading = ERRORS)]
    left_error: Option<String>,
    /// The same for the right table
    #[arg(long, value_name = "WHAT", help_heading = ERRORS)]
    right_error: Option<String>,
    /// Add p_counterpart, the probability that the right row is the left row's counterpart
    #[arg(long, help_heading = ERRORS)]
    probability: bool,
    /// The circle in which the right table's local density is counted [default: 4 radii, at least 2arcmin]
    #[arg(long, value_name = "ANGLE", help_heading = ERRORS)]
    density_radius: Option<Angle>,
    /// The share of left rows whose counterpart is in the right table [default: fitted]
    #[arg(long, value_name = "SHARE", help_heading = ERRORS)]
    counterpart_share: Option<f64>,

    /// The right table's columns to take: names, patterns such as 'wise_*', or 'NAME=FORMULA' [default: all]
    #[arg(long, value_name = "LIST", help_heading = "Columns")]
    #[serde(deserialize_with = "one_or_many")]
    take: Vec<String>,
    /// The ending for right columns whose name is taken, and for the match's own [default: _right, and none]
    #[arg(long, value_name = "TEXT", help_heading = "Columns")]
    suffix: Option<String>,
    /// Average the bands that both tables measure, weighting fluxes by their errors
    #[arg(long, help_heading = "Columns")]
    average: bool,

    /// The left table's position columns [default: recognised]
    #[arg(long, value_name = "RA,DEC", value_delimiter = ',', help_heading = READING)]
    #[serde(deserialize_with = "words")]
    left_position: Vec<String>,
    /// The right table's position columns
    #[arg(long, value_name = "RA,DEC", value_delimiter = ',', help_heading = READING)]
    #[serde(deserialize_with = "words")]
    right_position: Vec<String>,
    /// Which table of the left file, counted from 1
    #[arg(long, value_name = "N", help_heading = READING)]
    left_table: Option<usize>,
    /// Which table of the right file
    #[arg(long, value_name = "N", help_heading = READING)]
    right_table: Option<usize>,
    /// Say what a left column is, as --column does elsewhere
    #[arg(long, value_name = "NAME=THEIRS", value_parser = pair, help_heading = READING)]
    #[serde(with = "pairs")]
    left_column: Vec<(String, String)>,
    /// Say what a right column is
    #[arg(long, value_name = "NAME=THEIRS", value_parser = pair, help_heading = READING)]
    #[serde(with = "pairs")]
    right_column: Vec<(String, String)>,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let reading = |table, column: &[_]| ReadingOptions {
            table,
            column: column.to_vec(),
            ..Default::default()
        };
        let left = checker.table(
            "left",
            self.left.as_deref(),
            &reading(self.left_table, &self.left_column),
            &[],
        )?;
        let Some(right) = &self.right else {
            self.check_no_right()?;
            checker.report(&self.report, self.output.overwrite)?;
            let by = self.by_sky(Find::All)?;
            return Ok(Box::new(SelfMatch {
                by,
                output: checker.output(&self.output, Some(&left))?,
                input: left,
            }));
        };
        let right = checker.table(
            "right",
            Some(right),
            &reading(self.right_table, &self.right_column),
            &[],
        )?;
        let find = self
            .find
            .as_ref()
            .map(|word| choose(word, &FINDS, |(name, _)| name).in_option("find"));
        let find = find.transpose()?.map(|(_, find)| find);
        let by = match self.on.is_empty() {
            true => By::Sky(self.by_sky(find.unwrap_or_default())?),
            false => By::Name(self.by_name(find.unwrap_or(Find::All))?),
        };
        let kind = self.join_kind()?;
        if !kind.has_pairs() {
            unused(
                &[("average", self.average), ("probability", self.probability)],
                "in a join without pairs",
            )?;
        }
        let is_blank = |suffix: &String| suffix.trim().is_empty();
        if self.suffix.as_ref().is_some_and(is_blank) {
            refuse!("suffix", "it must not be empty");
        }
        let take = Choice::new("take", &self.take)?;
        let taken = take.narrow(&right);
        let is_right = kind == JoinKind::RightAnti;
        let output = checker.output(&self.output, Some(if is_right { &taken } else { &left }))?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(Match {
            left,
            right,
            by,
            kind,
            take,
            suffix: self.suffix.clone(),
            average: self.average,
            output,
        }))
    }
}

impl Options {
    fn join_kind(&self) -> Result<JoinKind, Mistake> {
        let word = self.join.as_deref().unwrap_or("inner").replace('_', "-");
        let chosen = choose(&word, &JOINS, |(_, stilts, _)| stilts)
            .or_else(|_| choose(&word, &JOINS, |(ours, ..)| ours));
        chosen.map(|(.., kind)| kind).in_option("join")
    }

    fn check_no_right(&self) -> Result<(), Mistake> {
        let given = [
            ("on", !self.on.is_empty()),
            ("find", self.find.is_some()),
            ("join", self.join.is_some()),
            ("probability", self.probability),
            ("take", !self.take.is_empty()),
            ("suffix", self.suffix.is_some()),
            ("average", self.average),
            ("right_error", self.right_error.is_some()),
            ("right_position", !self.right_position.is_empty()),
            ("right_table", self.right_table.is_some()),
            ("right_column", !self.right_column.is_empty()),
        ];
        unused(&given, "without a right table")
    }

    fn by_name(&self, find: Find) -> Result<ByName, Mistake> {
        let given = [
            ("radius", self.radius.is_some()),
            ("sigmas", self.sigmas.is_some()),
            ("probability", self.probability),
            ("left_position", !self.left_position.is_empty()),
            ("right_position", !self.right_position.is_empty()),
        ];
        unused(&given, "in a join by name")?;
        self.check_error_options()?;
        let sides = self
            .on
            .iter()
            .map(|key| key.split_once('=').unwrap_or((key, key)));
        let (left, right) = sides
            .map(|(left, right)| (left.trim().to_owned(), right.trim().to_owned()))
            .unzip();
        Ok(ByName {
            keys: [left, right],
            find,
            loose: self.loose,
        })
    }

    fn check_error_options(&self) -> Result<(), Mistake> {
        let errors = [
            ("left_error", self.left_error.is_some()),
            ("right_error", self.right_error.is_some()),
        ];
        let priors = [
            ("density_radius", self.density_radius.is_some()),
            ("counterpart_share", self.counterpart_share.is_some()),
        ];
        match (self.probability, self.sigmas) {
            (true, _) => Ok(()),
            (false, Some(_)) => unused(&priors, "without `probability`"),
            (false, None) => unused(
                &[errors, priors].concat(),
                "without `sigmas` or `probability`",
            ),
        }
    }

    fn by_sky(&self, find: Find) -> Result<BySky, Mistake> {
        unused(&[("loose", self.loose)], "without `on`")?;
        self.check_error_options()?;
        let probability = self.probability.then(|| Probability {
            density_radius_arcsec: self.density_radius.map(Angle::arcsec),
            counterpart_share: self.counterpart_share,
        });
        let params = Params {
            radius_arcsec: self.radius.map(Angle::arcsec),
            sigmas: self.sigmas,
            find,
            probability,
        };
        params.validate().map_err(|cause| match cause {
            crossmatch::Error::Sigmas(_) => Mistake::new("sigmas", cause),
            crossmatch::Error::DensityRadius(_) => Mistake::new("density_radius", cause),
            crossmatch::Error::CounterpartShare(_) => Mistake::new("counterpart_share", cause),
            _ => Mistake::new("radius", "it is needed, such as 1arcsec; or match by errors with `sigmas`, or by name with `on`"),
        })?;
        let side = |name: &'static str,
                    position: &[String],
                    error: &Option<String>|
         -> Result<SkySide, Mistake> {
            let mut side = SkySide {
                name,
                mapping: position_names(&format!("{name}_position"), position)?,
                fixed_error_arcsec: None,
            };
            match error.as_ref().map(|text| (text, text.parse::<Angle>())) {
                Some((_, Ok(angle))) => side.fixed_error_arcsec = Some(angle.arcsec()),
                Some((text, Err(cause))) if text.parse::<f64>().is_ok() => {
                    return Err(Mistake::new(&format!("{name}_error"), cause));
                }
                Some((column, _)) => side.mapping.push(("pos_err".into(), column.clone())),
                None => {}
            }
            Ok(side)
        };
        let sides = [
            side("left", &self.left_position, &self.left_error)?,
            side("right", &self.right_position, &self.right_error)?,
        ];
        Ok(BySky { params, sides })
    }
}
