//! Pipeline files: their plans, their mistakes, and what they leave on disk.

use crate::support::Scratch;

const QUASARS: &str = "id,Z_BEST1,ebv,sdss_g_mag,sdss_r_mag,sdss_i_mag\n1,1.1,0.02,19,18.9,18.8\n2,1.7,0.05,20,19.8,19.7\n";

fn with_pipeline(pipeline: &str) -> Scratch {
    let scratch = Scratch::with("in.csv", QUASARS);
    scratch.write("p.toml", pipeline);
    scratch
}

/// A one-step pipeline with `extra` on its sixth line.
fn lbol_step(extra: &str) -> String {
    format!(
        "[[steps]]\ncommand = \"lbol\"\ninput = \"in.csv\"\noutput = \"out.csv\"\ncolumn.redshift = \"Z_BEST1\"\n{extra}\n"
    )
}

#[test]
fn the_quickstart_runs_twice_and_recovers_the_simulated_luminosities() {
    let scratch = Scratch::new();
    scratch
        .copy("config/quickstart.toml")
        .run("run quickstart.toml");
    let first = scratch.read("output/quickstart/luminosities.csv");
    scratch.run("run quickstart.toml --threads 1");
    assert!(first == scratch.read("output/quickstart/luminosities.csv"));

    let table = scratch.table("output/quickstart/luminosities.csv");
    let close = table
        .numbers("log_lbol")
        .into_iter()
        .zip(table.numbers("true_log_lbol"))
        .filter(|(ours, truth)| (ours - truth).abs() < 0.2);
    assert!(close.count() > table.rows() * 95 / 100);
}

#[test]
fn flags_and_toml_give_the_same_plan_and_the_same_bytes() {
    let scratch = with_pipeline(&lbol_step(
        "Already-Corrected = \"igm, lines\"\nrange = \"1 um : 2keV\"\nanisotropy = true\nh0 = 68\nformat = \"ecsv\"",
    ));
    let flags = "lbol in.csv -o out.csv --column redshift=Z_BEST1 --already-corrected igm,lines --range 1um:2keV --anisotropy --h0 68 --format ecsv";
    assert_eq!(
        scratch.run("run p.toml --dry-run"),
        scratch.run(&format!("{flags} --dry-run"))
    );
    assert!(!scratch.path("out.csv").exists());

    scratch.run("run p.toml");
    let from_toml = scratch.read("out.csv");
    scratch.run(&format!("{flags} --overwrite"));
    assert_eq!(from_toml, scratch.read("out.csv"));
    scratch.run("run p.resolved.toml --overwrite");
    assert_eq!(from_toml, scratch.read("out.csv"));
}

#[test]
fn a_mistake_is_reported_with_its_line_and_a_fix_before_any_work() {
    let mistakes = [
        ("methd = \"som\"", "did you mean `method`"),
        ("method = \"psoterior\"", "did you mean `posterior`"),
        ("range = \"1:10\"", "unit"),
        ("range = \"100um:10keV\"", "30 um"),
        ("ebv = \"much\"", "`ebv`"),
        ("ebv = 55", "from 0 to 10"),
        ("survey = \"dr16\"", "did you mean `dr16q`"),
        ("model = \"${modle}\"", "[vars] has no `modle`"),
        ("model = \"none.model\"", "there is no file"),
        ("method = som", "not valid TOML"),
    ];
    for (line, fix) in mistakes {
        let first = "[[steps]]\ncommand = \"simulate quasars\"\noutput = \"first.csv\"\n";
        let scratch = with_pipeline(&format!("{first}{}", lbol_step(line)));
        scratch.refuse("run p.toml", &["p.toml:9", fix]);
        assert!(!scratch.path("first.csv").exists());
    }
}

#[test]
fn a_mapping_to_a_column_that_a_file_lacks_stops_the_run_before_its_first_step() {
    let first = "[[steps]]\ncommand = \"simulate quasars\"\noutput = \"first.csv\"\n";
    let scratch = with_pipeline(&format!("{first}{}", lbol_step("column.ebv = \"ebv2\"")));
    scratch.refuse("run p.toml", &["p.toml:8", "did you mean `ebv`"]);
    assert!(!scratch.path("first.csv").exists());
}

#[test]
fn a_step_whose_table_goes_nowhere_is_a_mistake() {
    let scratch = with_pipeline(&format!(
        "[[steps]]\ncommand = \"simulate quasars\"\n{}",
        lbol_step("")
    ));
    scratch.refuse("run p.toml", &["p.toml:1", "no later step reads"]);
}

#[test]
fn files_are_replaced_only_on_request_and_inputs_never() {
    let scratch = with_pipeline(&lbol_step(""));
    scratch
        .write("out.csv", "precious")
        .refuse("run p.toml", &["out.csv exists", "overwrite = true"]);
    scratch.refuse("convert in.csv -o out.csv", &["--overwrite"]);
    scratch.refuse("lbol in.csv -o out.csv --overwrite", &["redshift"]);
    assert_eq!(scratch.read("out.csv"), "precious");
    scratch.refuse(
        "convert in.csv -o ./sub/../in.csv --overwrite",
        &["is an input"],
    );
    scratch.refuse(
        "run p.toml --set 1.output=in.csv --overwrite",
        &["is an input"],
    );
    assert_eq!(scratch.read("in.csv"), QUASARS);
}

#[test]
fn a_failed_pipeline_keeps_its_finished_outputs_and_its_resolved_file() {
    let pipeline = "[[steps]]\ncommand = \"convert\"\ninput = \"in.csv\"\noutput = \"out/copy.fits\"\n[[steps]]\ncommand = \"lbol\"\noutput = \"out/lbol.fits\"\n";
    let scratch = with_pipeline(pipeline);
    scratch.refuse("run p.toml", &["redshift"]);
    assert_eq!(scratch.table("out/copy.fits").rows(), 2);
    assert!(!scratch.path("out/lbol.fits").exists());
    let resolved = scratch.read("out/p.resolved.toml");
    assert!(resolved.contains("method = \"decompose\""));
    assert!(resolved.contains("range = \"4um:10keV\""));
}

#[test]
fn paths_start_at_the_file_unless_they_were_typed_on_the_command_line() {
    let pipeline = "[vars]\ndata = \"near\"\n[tables.all]\npath = \"${data}/part*.csv\"\ncolumn = { redshift = \"Z_BEST1\" }\n\
                    [[steps]]\ncommand = \"convert\"\ninput = \"all\"\n[[steps]]\ncommand = \"lbol\"\nname = \"last\"\noutput = \"out.csv\"\n";
    let scratch = Scratch::with("study/p.toml", pipeline);
    scratch
        .write("study/near/part1.csv", QUASARS)
        .write("study/near/part2.csv", QUASARS)
        .write("far/part1.csv", QUASARS);
    scratch.run("run study/p.toml");
    assert_eq!(
        scratch.table("study/out.csv").texts("id"),
        ["1", "2", "1", "2"]
    );
    scratch.run(
        "run study/p.toml --set data=far --set last.output=here.csv --set last.anisotropy=true",
    );
    let shift = scratch.table("here.csv").numbers("log_lbol")[0]
        - scratch.table("study/out.csv").numbers("log_lbol")[0];
    approx::assert_abs_diff_eq!(shift, 0.75_f64.log10(), epsilon = 1e-9);
    scratch.refuse("run study/p.toml --set dta=far", &["did you mean `data`"]);
}

#[test]
fn a_pipeline_saved_on_windows_gives_the_same_plan() {
    let scratch = with_pipeline(&lbol_step("# caf\u{e9}"));
    let clean = scratch.run("run p.toml --dry-run");
    let windows = format!("\u{feff}{}", lbol_step("# caf\u{e9}").replace('\n', "\r\n"));
    assert_eq!(
        scratch
            .write("p.toml", &windows)
            .run("run p.toml --dry-run"),
        clean
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        scratch.write("p.toml", utf16).run("run p.toml --dry-run"),
        clean
    );
}

#[test]
fn a_run_with_an_output_file_prints_only_its_summary_and_quiet_prints_nothing() {
    let scratch = with_pipeline(&lbol_step(""));
    let output = scratch.command("run p.toml").output().unwrap();
    assert!(output.stdout.is_empty());
    let summary = String::from_utf8(output.stderr).unwrap();
    assert!(
        ["2 rows", "sdss_g_mag", "extinction", "2  ok"]
            .iter()
            .all(|part| summary.contains(part)),
        "{summary}"
    );
    assert_eq!(scratch.run("run p.toml --overwrite --quiet"), "");
}

#[test]
fn an_input_behind_a_standard_stream_is_never_written() {
    let scratch = Scratch::with("q.csv", "x,y\n1,2\n3,4\n");
    let open = || {
        let mut options = std::fs::File::options();
        options
            .read(true)
            .append(true)
            .open(scratch.path("q.csv"))
            .unwrap()
    };
    let replacing = scratch
        .command("select - --top 1 -o q.csv --overwrite")
        .stdin(open())
        .output();
    let appending = scratch
        .command("select q.csv --top 1")
        .stdout(open())
        .output();
    for output in [replacing.unwrap(), appending.unwrap()] {
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("is an input"));
    }
    assert_eq!(scratch.read("q.csv"), "x,y\n1,2\n3,4\n");
    let other = scratch
        .command("select - -o other.csv")
        .stdin(open())
        .output();
    assert!(other.unwrap().status.success());
}

#[test]
fn a_closed_pipe_does_not_cost_the_report() {
    let scratch = Scratch::new();
    scratch.run("simulate quasars -n 3000 -o in.fits");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = scratch
        .command("lbol in.fits --report r.html")
        .stdout(writer)
        .output();
    assert!(output.unwrap().status.success());
    assert!(scratch.read("r.html").contains("of the 3,000 rows"));
}
