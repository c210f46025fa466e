//! `reject-blends`: the rows without a bright neighbour.

use std::path::PathBuf;

use crossmatch::{Find, Matcher, Pair, Params, Side, separation_arcsec};
use pipeline::{
    Blame, Chapter, Checker, Context, Error, Input, InputOptions, Mistake, Output, OutputOptions,
    Result, Step, StepOptions, Stream, Summary, refuse, values::words,
};
use quantities::Angle;
use serde::{Deserialize, Serialize};
use survey::View;

use super::columns::{PositionColumns, position_names};
use crate::common::{self, sentences};

/// Drop the rows that have a bright neighbour in another catalogue
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The catalogue of possible neighbours, which may hold the sources themselves
    #[arg(long, value_name = "TABLE", required = true)]
    neighbours: Option<PathBuf>,
    /// How near a neighbour must be to matter, such as 2.6arcsec
    #[arg(long, value_name = "ANGLE", required = true)]
    radius: Option<Angle>,
    /// The band in which brightness is compared, such as sdss_u [default: any neighbour matters]
    #[arg(long, value_name = "NAME")]
    band: Option<String>,
    /// A neighbour matters unless it is fainter than the source by at least this many magnitudes
    #[arg(
        long,
        value_name = "MAG",
        default_value_t = 1.0,
        allow_negative_numbers = true
    )]
    fainter_by: f64,
    /// A neighbour this near to the source's own position is the source itself
    #[arg(long, value_name = "ANGLE", default_value = "0.5arcsec")]
    same_source: Angle,
    /// Search around these columns, such as a UV position [default: the source's own position]
    #[arg(long, value_name = "RA,DEC", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    around: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

pipeline::default_from_flags!(Options);

struct Blends {
    input: Input,
    neighbours: Input,
    radius_arcsec: f64,
    band: Option<String>,
    fainter_by: f64,
    same_source_arcsec: f64,
    around: Vec<(String, String)>,
    output: Output,
}

/// A source's position and AB magnitude.
type Star = ((f64, f64), f64);

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let radius = self
            .radius
            .ok_or_else(|| Mistake::new("radius", "it is needed, such as \"2.6arcsec\""))?;
        if radius <= self.same_source {
            refuse!("radius", "it must exceed same_source, {}", self.same_source);
        }
        if !self.fainter_by.is_finite() {
            refuse!("fainter_by", "it must be a number of magnitudes");
        }
        let neighbours = self.neighbours.as_deref().ok_or_else(|| {
            Mistake::new("neighbours", "it is needed: a file or the name of a table")
        })?;
        let input = checker.input(&self.input)?;
        Ok(Box::new(Blends {
            neighbours: checker.table("neighbours", Some(neighbours), &Default::default(), &[])?,
            radius_arcsec: radius.arcsec(),
            band: self.band.clone(),
            fainter_by: self.fainter_by,
            same_source_arcsec: self.same_source.arcsec(),
            around: position_names("around", &self.around)?,
            output: checker.output(&self.output, Some(&input))?,
            input,
        }))
    }
}

impl Blends {
    fn magnitude(&self, stream: &Stream) -> Result<Option<View>> {
        let view = |band| {
            common::layout(stream)?
                .view(&format!("{band}_ab"))
                .in_data(stream)
        };
        self.band.as_ref().map(view).transpose()
    }

    /// Hands `visit` each row's number, position and magnitude.
    fn each_star(
        &self,
        context: &Context,
        stream: &Stream,
        own: &PositionColumns,
        mut visit: impl FnMut(u64, Star) + Send,
    ) -> Result<()> {
        let magnitude = self.magnitude(stream)?;
        let mut row = 0;
        context.scan(
            stream,
            own.fields().chain(magnitude.iter().flat_map(View::fields)),
            |batch| {
                let positions = own.read(batch);
                let magnitudes = magnitude
                    .as_ref()
                    .map(|view| catalog_io::numbers(&view.read(batch), None).values);
                for offset in 0..batch.num_rows() {
                    visit(
                        row,
                        (
                            positions.at(offset),
                            magnitudes.as_ref().map_or(f64::NAN, |all| all[offset]),
                        ),
                    );
                    row += 1;
                }
                Ok(())
            },
        )
    }

    /// A source too faint to be measured is outshone by any neighbour that is.
    fn spoils(&self, source: Star, neighbour: Star) -> bool {
        let bright =
            self.band.is_none() || neighbour.1 < source.1.min(f64::INFINITY) + self.fainter_by;
        bright && separation_arcsec(source.0, neighbour.0) > self.same_source_arcsec
    }
}

impl Step for Blends {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let (stream, others) = (context.open(&self.input)?, context.open(&self.neighbours)?);
        let find = |stream, extra| {
            PositionColumns::find(stream, extra, self.same_source_arcsec, "--around")
        };
        let (own, around, theirs) = (
            find(&stream, &[])?,
            find(&stream, &self.around)?,
            find(&others, &[])?,
        );
        self.magnitude(&others)?;
        let mut sources = Vec::new();
        self.each_star(context, &stream, &own, |_, star| sources.push(star))?;

        let params = Params::within_arcsec(self.radius_arcsec).find(Find::All);
        let matcher = Matcher::new(
            around.read_all(context, &stream)?.positions(),
            Side::Left,
            &params,
        )
        .map_err(Error::step)?;
        let mut matches = theirs.match_with(context, &others, matcher)?.0;
        matches.pairs.sort_unstable_by_key(|pair| pair.right);

        let mut kept = vec![true; sources.len()];
        let mut pairs = matches.pairs.iter().peekable();
        self.each_star(context, &others, &theirs, |row, neighbour| {
            while let Some(&Pair { left, .. }) = pairs.next_if(|pair| pair.right == row) {
                kept[left as usize] &= !self.spoils(sources[left as usize], neighbour);
            }
        })?;
        context.write_rows(&stream, &kept, &self.output, summary)?;
        let bright = (self.band.as_ref()).map(|band| {
            format!(
                ", unless it is at least {} mag fainter in “{band}”",
                self.fainter_by
            )
        });
        let rule = format!(
            "From {} we removed the sources that have a neighbour in {} within {} arcsec{}",
            stream.description,
            others.description,
            self.radius_arcsec,
            bright.unwrap_or_default()
        );
        context.report(|_| Chapter::new(vec![sentences::kept(&rule, summary)]));
        let unchecked = matches.summary.left.rows - matches.summary.left.usable;
        if unchecked > 0 {
            summary.note(
                "unchecked",
                format!("{unchecked} rows have no position to search around, and are kept"),
            );
        }
        Ok(())
    }
}
