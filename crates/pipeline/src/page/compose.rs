//! Finished steps, put together as a page.

use report::{Page, Table, Text, Work, count};

use super::{Chapter, PagePlace, methods, percent};
use crate::{Result, Summary};

/// What one step did.
pub(crate) struct Record<'p> {
    pub(crate) settings: &'p toml::Table,
    pub(crate) summary: Summary,
    pub(crate) chapter: Chapter,
}

impl PagePlace {
    /// Writes the page of one step, or of a pipeline with this name. Returns a line for the
    /// summary: where the page is, and which of the `wanted` sources are not on it.
    pub(crate) fn publish(
        &self,
        pipeline: Option<&str>,
        records: &[Record],
        wanted: &[String],
        works: &[Work],
    ) -> Result<String> {
        let is_found = |name: &&String| {
            records
                .iter()
                .any(|record| record.chapter.found.contains(name))
        };
        let missing: Vec<&str> = wanted
            .iter()
            .filter(|name| !is_found(name))
            .map(String::as_str)
            .collect();
        let complaint =
            (!missing.is_empty()).then(|| format!("no source is called {}", missing.join(", ")));

        let mut page = Page::new(Text::literal(match (pipeline, records) {
            (None, [record]) => record.title(),
            _ => format!("agnometer run: {}", pipeline.unwrap_or_default()),
        }));
        if let Some(complaint) = &complaint {
            page.warning(Text::literal(format!(
                "Asked for but not plotted: {complaint}."
            )));
        }
        match (pipeline, records) {
            (None, [record]) => _ = page.append(record.page()),
            _ => add_steps(&mut page, records),
        }
        let steps: Vec<_> = records
            .iter()
            .map(|it| (&it.chapter, &it.summary))
            .collect();
        methods::add(&mut page, &steps, works);
        self.write(&page)?;
        Ok(self.page.path.display().to_string()
            + &complaint
                .map(|text| format!(" ({text})"))
                .unwrap_or_default())
    }
}

fn add_steps(page: &mut Page, records: &[Record]) {
    let rows = |rows: Option<u64>| rows.map(|rows| count(rows as usize)).unwrap_or_default();
    let flow = (1..).zip(records).map(|(number, Record { summary, .. })| {
        let flagged = summary
            .statuses
            .iter()
            .filter(|count| count.status != "ok")
            .map(|count| count.rows)
            .sum();
        let flagged = (!summary.statuses.is_empty()).then_some(flagged);
        [
            number.to_string(),
            summary.step.clone(),
            rows(summary.rows_in),
            rows(summary.rows_out),
            rows(flagged),
        ]
        .map(Text::literal)
    });
    page.heading("Steps")
        .table(Table::new("", ["", "Step", "Rows in", "Rows out", "Flagged"]).rows(flow));
    for (number, record) in (1..).zip(records) {
        page.heading(Text::literal(format!("{number}. {}", record.summary.step)));
        page.append(record.page().nested(&format!("step{number}-")));
    }
}

impl Record<'_> {
    fn title(&self) -> String {
        let files = ["input", "left", "right"]
            .into_iter()
            .filter_map(|key| self.settings.get(key)?.as_str());
        let names: Vec<_> = files
            .filter_map(|path| std::path::Path::new(path).file_name()?.to_str())
            .collect();
        let subject = if names.is_empty() {
            String::new()
        } else {
            format!(": {}", names.join(" and "))
        };
        format!("agnometer {}{subject}", self.summary.step)
    }

    fn page(&self) -> Page {
        let Summary {
            rows_in,
            rows_out,
            facts,
            statuses,
            text,
            ..
        } = &self.summary;
        let mut page = Page::new("");
        if self.chapter.is_simulated {
            page.warning("These sources are simulated.");
        }
        page.heading("What was read and assumed");
        let rows = [("rows read", rows_in), ("rows written", rows_out)];
        let rows = rows
            .into_iter()
            .filter_map(|(label, rows)| Some((label.to_owned(), count((*rows)? as usize))));
        let lines = rows.chain(facts.iter().cloned()).flat_map(|(label, fact)| {
            let labels = std::iter::once(label).chain(std::iter::repeat(String::new()));
            labels
                .zip(fact.lines())
                .map(|(label, line)| (Text::literal(label), Text::literal(line)))
                .collect::<Vec<_>>()
        });
        page.facts(lines);
        if let Some(text) = text {
            page.verbatim("Printed output", text);
        }
        page.verbatim("All settings", &self.settings.to_string());

        if !self.summary.rules.is_empty() {
            let rules = self.summary.rules.iter().map(|(rule, came, passed)| {
                [
                    rule.clone(),
                    count(*came as usize),
                    count(*passed as usize),
                    percent((came - passed) as f64, *came as f64),
                ]
                .map(Text::literal)
            });
            page.heading("What was cut")
                .table(Table::new("", ["Rule", "Rows in", "Rows out", "Lost"]).rows(rules));
        }
        if *rows_in == Some(0) {
            page.warning("The table has no rows, so there is nothing to show.");
        }
        if !statuses.is_empty() {
            let total = statuses.iter().map(|count| count.rows).sum::<u64>() as f64;
            let mut statuses: Vec<_> = statuses.iter().collect();
            statuses.sort_by_key(|count| {
                (
                    count.status != "ok",
                    !count.answered,
                    std::cmp::Reverse(count.rows),
                )
            });
            page.heading("What was flagged");
            if statuses.iter().all(|count| !count.answered) {
                page.warning("No row has a value. The table below says why.");
            }
            let rows = statuses.iter().map(|status| {
                let has_value = if status.answered { "yes" } else { "no" };
                let (rows, share) = (
                    count(status.rows as usize),
                    percent(status.rows as f64, total),
                );
                [&status.status, &rows, &share, has_value, &status.meaning].map(Text::literal)
            });
            page.table(
                Table::new("", ["Status", "Rows", "Share", "Has a value", "Meaning"]).rows(rows),
            );
        }
        page.append(self.chapter.body.clone());
        page
    }
}
