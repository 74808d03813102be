//! `podsim check` as a gate on a pull request, and as its comment.

use crate::support::{Folder, LIVENESS, SERVICE, pod, workload};

const STARTUP: &str = "startupProbe: {httpGet: {port: 80}, failureThreshold: 30},";
const FORMATS: [&str; 5] = ["text", "table", "markdown", "json", "sarif"];

fn change(old: &str, new: &str) -> Folder {
    let rendered = |container| {
        format!(
            "---\n# Source: shop/templates/web.yaml\n{}",
            pod("", container)
        )
    };
    let folder = Folder::with("old.yaml", rendered(old));
    folder.write("new.yaml", rendered(new));
    folder
}

#[test]
fn a_figure_that_got_worse_fails_the_gate_and_shows_in_every_format() {
    let folder = change(&format!("{STARTUP}{LIVENESS}"), LIVENESS);
    folder
        .run("check new.yaml --baseline old.yaml")
        .says(0, &[]);
    folder
        .run("check old.yaml --baseline old.yaml --fail-on worse")
        .says(0, &[]);
    folder
        .run("check new.yaml --fail-on worse")
        .says(2, &["--baseline"]);
    for format in FORMATS {
        folder
            .run(&format!(
                "check new.yaml --baseline old.yaml --fail-on worse -o {format}"
            ))
            .says(1, &["worse", "slowestStart", "shop/templates/web.yaml"]);
    }
}

#[test]
fn a_comment_has_what_got_worse_first() {
    let folder = change(
        LIVENESS,
        &LIVENESS.replace("}},", "}, failureThreshold: 1}"),
    );
    let comment = folder
        .run("check new.yaml --baseline old.yaml -o markdown")
        .out;
    let headings: Vec<&str> = comment
        .lines()
        .filter_map(|line| line.strip_prefix("### "))
        .collect();
    assert_eq!(headings, ["Got worse", "New findings"]);
    assert!(
        comment.starts_with("**podsim: this change does harm**"),
        "{comment}"
    );
}

#[test]
fn sarif_from_a_pipe_points_at_the_template() {
    let folder = change("", LIVENESS);
    let sarif = folder
        .pipe(&folder.read("new.yaml"), "check - --startup 5m -o sarif")
        .json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        location["artifactLocation"]["uri"],
        "shop/templates/web.yaml"
    );
}

#[test]
fn what_gets_posted_has_no_value_of_a_header() {
    let header = "httpHeaders: [{name: Authorization, value: hunter2}]";
    for (probe, flags) in [
        (format!("httpGet: {{port: 80, {header}}}"), String::new()),
        (
            "exec: {command: [sh, -c, \"curl -sH 'Authorization: hunter2' localhost\"]}".to_owned(),
            String::new(),
        ),
        (
            "httpGet: {port: 80}".to_owned(),
            format!("--set 'livenessProbe.httpGet={{port: 80, {header}}}'"),
        ),
    ] {
        let folder = change("", &format!("livenessProbe: {{{probe}}}"));
        for format in FORMATS {
            let out = folder
                .run(&format!("check new.yaml --startup 5m -o {format} {flags}"))
                .says(1, &["startupProbe"])
                .out;
            assert!(!out.contains("hunter2"), "{out}");
        }
    }
}

#[test]
fn markup_in_a_comment_stays_text() {
    let text = format!("# Source: <img src=x>|[a](b)\n{}", pod("", ""));
    let comment = Folder::with("web.yaml", text)
        .run("check web.yaml -o markdown")
        .out;
    assert!(
        comment.contains("img") && !comment.contains("<img") && !comment.contains("[a]("),
        "{comment}"
    );
}

#[test]
fn one_finding_on_ten_workloads_is_said_once() {
    let one = format!("{}\n---\n{SERVICE}\n---\n", workload("Deployment", "", ""));
    let ten: String = (0..10)
        .map(|number| one.replace("web", &format!("web{number}")))
        .collect();
    let folder = Folder::with("ten.yaml", ten);
    for format in ["text", "markdown"] {
        let out = folder.run(&format!("check ten.yaml -o {format}")).out;
        assert_eq!(out.matches("no-readiness-probe").count(), 1, "{out}");
        assert_eq!(out.matches("- deployment/web").count(), 10, "{out}");
    }
}

#[test]
fn no_comment_is_longer_than_github_takes() {
    let many = |container: &str| -> String {
        let one = format!(
            "{}\n---\n{SERVICE}\n---\n",
            workload("Deployment", "replicas: 2,", container)
        );
        (0..120)
            .map(|number| one.replace("web", &format!("web{number}")))
            .collect()
    };
    let folder = Folder::with("old.yaml", many(&format!("{STARTUP}{LIVENESS}")));
    folder.write("new.yaml", many(LIVENESS));
    let comment = folder
        .run("check new.yaml --baseline old.yaml --startup 2m -o markdown")
        .says(1, &["does harm", "leaves out"])
        .out;
    assert!(
        (60_000..65_000).contains(&comment.len()),
        "{}",
        comment.len()
    );
    assert_eq!(comment.matches("```").count() % 2, 0);
    assert_eq!(
        comment.matches("<details>").count(),
        comment.matches("</details>").count()
    );
}

#[test]
fn sarif_finds_the_chart_wherever_it_is_and_keeps_its_fingerprints() {
    let rendered = include_str!("../files/gate/sarif.yaml");
    let folder = Folder::with("deploy/store/Chart.yaml", "name: 'shop'\n");
    folder.write(
        "deploy/store/templates/deploy.yaml",
        "kind: Deployment\n  livenessProbe: {{ .Values.probe }}\n",
    );
    folder.write("another/Chart.yaml", "name: another\n");
    folder.write("another/templates/deploy.yaml", "");
    let result =
        |text: &str| folder.pipe(text, "check - -o sarif").json()["runs"][0]["results"][0].take();
    let place = |text: &str| result(text)["locations"][0]["physicalLocation"].take();
    assert_eq!(
        place(rendered)["artifactLocation"]["uri"],
        "deploy/store/templates/deploy.yaml"
    );
    assert_eq!(place(rendered)["region"]["startLine"], 2);
    let of_dependency = rendered.replace("shop/templates", "shop/charts/db/templates");
    assert_eq!(
        place(&of_dependency)["artifactLocation"]["uri"],
        "deploy/store/Chart.yaml"
    );
    assert!(place(&rendered.replace("Source", "From")).is_null());
    let prints = [rendered, &format!("\n\n{rendered}")]
        .map(|text| result(text)["partialFingerprints"].take());
    assert!(prints[0].is_object() && prints[0] == prints[1]);
    let rules =
        folder.pipe(rendered, "check - -o sarif").json()["runs"][0]["tool"]["driver"]["rules"]
            .take();
    assert!(
        rules
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["help"]["text"].is_string() && it["fullDescription"]["text"].is_string())
    );
}
