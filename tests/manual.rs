//! The manual: its commands and pipelines run, and its links lead somewhere.

use std::{fs, path::PathBuf};

use crate::support::{Scratch, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([repository().join("README.md")]);
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// A folder with the files that the manual's examples name.
fn examples(page: &str) -> Scratch {
    let scratch = Scratch::with(
        "config/quickstart.toml",
        fs::read(repository().join("config/quickstart.toml")).unwrap(),
    );
    scratch.run("simulate quasars -n 300 -o quasars.fits");
    scratch.run("simulate agn -n 150 -o agn.fits");
    if page.contains("surveys/") {
        scratch.run("simulate surveys chen2025 -n 200 -o surveys");
    }
    if page.contains(".pha") {
        crate::fit::write_examples(&scratch);
    }
    scratch
}

/// The words of a command line as a shell splits them, for the quoting that the manual uses.
fn words(line: &str) -> Vec<&str> {
    let line = line.split(" #").next().unwrap_or(line);
    let pieces = line.split('\'').enumerate();
    pieces
        .flat_map(|(index, piece)| {
            if index % 2 == 1 {
                vec![piece]
            } else {
                piece.split_whitespace().collect()
            }
        })
        .collect()
}

#[test]
fn every_command_and_pipeline_runs() {
    let mut commands = 0;
    for (path, page) in pages()
        .iter()
        .filter(|(_, page)| page.contains("```sh") || page.contains("[[steps]]"))
    {
        let scratch = examples(page);
        for block in page.split("```").skip(1).step_by(2) {
            if let Some(pipeline) = block
                .strip_prefix("toml\n")
                .filter(|text| text.contains("[[steps]]"))
            {
                scratch
                    .write("study.toml", pipeline)
                    .run("run study.toml --overwrite");
            }
            let script = block
                .strip_prefix("sh\n")
                .unwrap_or_default()
                .replace("\\\n", " ");
            for line in script
                .lines()
                .filter_map(|line| line.strip_prefix("agnometer "))
            {
                let output = scratch.command("").args(words(line)).output().unwrap();
                assert!(
                    output.status.success(),
                    "{}: {line}\n{}",
                    path.display(),
                    String::from_utf8_lossy(&output.stderr)
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let links = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
