//! The rules of docs/architecture.md that the compiler does not hold.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::support::repository;

type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each source file below `folder` with its code, without comments and tests.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let files = glob::glob(&format!("{}/**/*.rs", folder.display())).unwrap();
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = code.filter(|line| !line.trim_start().starts_with("//"));
        let name = path.strip_prefix(folder).unwrap().with_extension("");
        (name.display().to_string(), Vec::from_iter(code).join("\n"))
    };
    files.map(|path| read(&path.unwrap())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    pieces.filter(|word| !word.is_empty())
}

/// The words in the paths of `code` that begin with one of `roots`. Re-exports do not count.
fn imported<'c>(code: &'c str, roots: &'c [&str]) -> impl Iterator<Item = &'c str> {
    let starts = roots.iter().flat_map(|root| code.match_indices(root));
    starts.flat_map(|(at, _)| {
        let end = match &code[..at] {
            before if before.ends_with("\nuse ") => code[at..].find(';'),
            before if before.ends_with("use ") => Some(0),
            _ => code[at..].find([' ', '(', '\n']),
        };
        words(&code[at..at + end.unwrap()])
    })
}

/// The nodes that lie on a circle, or lead to one.
fn circles(mut graph: Graph) -> Graph {
    let is_end = |graph: &Graph, from: &String| {
        (graph[from].iter()).all(|to| to == from || !graph.contains_key(to))
    };
    while let Some(end) = graph.keys().find(|from| is_end(&graph, from)).cloned() {
        graph.remove(&end);
    }
    graph
}

#[test]
fn the_files_of_pipeline_import_each_other_in_no_circle() {
    let files = sources(&repository().join("crates/pipeline/src"));
    let mut homes = BTreeMap::new();
    for (file, code) in &files {
        let items = code.lines().filter(|line| line.starts_with("pub"));
        for item in items.map(|line| Vec::from_iter(words(line))) {
            let kinds = ["struct", "enum", "trait", "type", "fn", "const"];
            if let Some(at) = item.iter().position(|word| kinds.contains(word)) {
                homes.insert(item[at + 1], file);
            }
        }
    }
    let graph = Graph::from_iter(files.iter().map(|(file, code)| {
        let names = imported(code, &["crate::", "super::", "self::"]);
        let used = names.filter_map(|name| Some(homes.get(name)?.to_string()));
        (file.clone(), used.collect())
    }));
    assert!(graph["driver"].contains("context"));
    assert_eq!(circles(graph), Graph::new());
}

#[test]
fn no_job_imports_a_job_that_imports_it() {
    let mut graph = Graph::new();
    for (file, code) in sources(&repository().join("crates/agnometer/src")) {
        if let Some((job, _)) = file.split_once('/') {
            let used = imported(&code, &["crate::"]).map(str::to_owned);
            graph.entry(job.to_owned()).or_default().extend(used);
        }
    }
    assert!(graph["lbol"].contains("common"));
    assert_eq!(circles(graph), Graph::new());
}

#[test]
fn lower_crates_depend_on_no_estimator() {
    let estimators = ["bolometric", "obscuration", "xray-fit", "xray-model"];
    for (name, others) in [
        ("pipeline", &["survey", "sed", "quantities"][..]),
        ("survey", &["pipeline"]),
    ] {
        let manifest = repository().join(format!("crates/{name}/Cargo.toml"));
        let manifest = fs::read_to_string(manifest).unwrap();
        for other in estimators.iter().chain(others) {
            let line = format!("\n{other}.workspace");
            assert!(!manifest.contains(&line), "{name} depends on {other}");
        }
        assert!(manifest.contains("\nspelling.workspace"));
    }
}
