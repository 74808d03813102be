//! Traces that were stored, and may have been cut or changed on their way.

use crate::support::{Folder, podsim};

fn trace() -> String {
    podsim("run crash-loop -o jsonl --duration 30s").out
}

#[test]
fn a_trace_in_another_form_is_named() {
    Folder::with("a.jsonl", trace().replace('\n', "\r"))
        .run("run a.jsonl")
        .says(2, &["end in CR"]);
    let array = format!("[{}]", trace().trim().replace('\n', ",\n"));
    Folder::with("a.json", array)
        .run("run a.json")
        .says(2, &["JSON array", "jq -c"]);
}

#[test]
fn a_pod_that_is_respelt_in_one_line_is_an_error_there() {
    for (value, respelt) in [
        ("\"web\"", "\"Web\""),
        ("\"default\"", "\"Default\""),
        ("4c37f718", "4C37F718"),
    ] {
        let mut lines: Vec<String> = trace().lines().map(str::to_owned).collect();
        lines[2] = lines[2].replace(value, respelt);
        Folder::with("a.jsonl", lines.join("\n"))
            .run("run a.jsonl")
            .says(2, &["a.jsonl:3", "correct one of them"]);
    }
}

#[test]
fn a_trace_that_is_cut_short_is_noticed() {
    let whole = podsim("run slow-start-killed -o jsonl").out;
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    let folder = Folder::with("scenarios/s.yaml", podsim("list slow-start-killed").out);
    for kept in [1, 9, lines.len() - 1] {
        folder.write("golden/s.jsonl", lines[..kept].concat());
        for line in ["run", "run -o jsonl", "get", "explain", "plot --out p.svg"] {
            folder
                .run(&format!("{line} golden/s.jsonl"))
                .says(2, &[&format!("s.jsonl:{kept}"), "cut short"]);
        }
        folder.run("test").says(1, &["The golden is cut short"]);
    }
    folder
        .pipe(&whole[..whole.len() - 40], "run -")
        .says(2, &["cut short"]);
    folder.run("test --update").says(0, &["golden written"]);
    assert_eq!(folder.read("golden/s.jsonl"), whole);
}

#[test]
fn a_trace_of_the_first_release_needs_no_last_line() {
    let old = podsim("run tests/files/format-1.jsonl -o summary").says(0, &["restarts"]);
    assert_eq!(old.err, "");
}

#[test]
fn a_trace_passes_through_run_whole() {
    let new = podsim("run whole-life -o jsonl").out;
    let later = new.replacen("\n", "\n{\"t\":0,\"source\":\"later\",\"field\":1}\n", 1);
    for trace in [&new, &later, include_str!("../files/format-1.jsonl")] {
        assert!(Folder::new().pipe(trace, "run - -o jsonl").out == trace);
    }
    let mut written = Vec::new();
    podsim::Trace::from_jsonl(new.as_bytes())
        .unwrap()
        .write_jsonl(&mut written)
        .unwrap();
    assert!(written == new.as_bytes());
}
