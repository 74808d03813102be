//! `check`, as a list of findings, and each fix as the text that it leaves.

use podsim::{
    CheckOptions, CheckReport, CheckedContainer, Error, Files, Requirement, TextStyle, Time,
    controls,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::requests::Run;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Requirements {
    startup: Option<Time>,
    stall: Option<Time>,
    restart_within: Option<Time>,
}

/// Which fix: that of a container's probes, or that of one of its findings.
#[derive(Deserialize)]
pub struct Choice {
    target: String,
    finding: Option<usize>,
}

/// A container must survive the start that the text gives its app, too.
fn report(run: &Run, required: &Requirements) -> Result<CheckReport, Error> {
    let files = Files::from_yaml(&run.file, &run.text)?;
    let mut options = CheckOptions::default();
    options.startup = required.startup;
    options.stall = required.stall;
    options.restart_within = required.restart_within;
    if files.has_scenario() {
        for subject in controls::subjects(&files.load(&run.options())?) {
            let longest = subject.app["startup"]
                .as_str()
                .and_then(|span| span.rsplit("..").next()?.parse().ok());
            if longest > required.startup.or(Some(Time::ZERO)) {
                options.require(&subject.target, Requirement::Startup, longest);
            }
        }
    }
    files.check(&run.options(), &options)
}

fn target_of(container: &CheckedContainer<'_>) -> String {
    let workload = container
        .workload()
        .replacen('/', &format!("/{}/", container.namespace()), 1);
    format!("{workload}/{}", container.name())
}

pub fn check(run: &Run, required: &Requirements) -> Result<Value, Error> {
    let (report, mut findings) = (report(run, required)?, Vec::new());
    for container in report.containers() {
        let target = target_of(&container);
        if !container.unmet().is_empty() {
            let fix = container
                .fix()
                .map(|_| json!({"title": "Mend its probes", "choice": {"target": target}}));
            let message = container.shortfalls().join(" ");
            findings.push(json!({"severity": "error", "message": message, "line": container.line(), "target": target, "fix": fix}));
        }
        for (place, finding) in container.findings().into_iter().enumerate() {
            let severity = if finding.is_note { "note" } else { "warning" };
            let fix = finding.fix.map(|fix| json!({"title": format!("Write {fix}"), "choice": {"target": target, "finding": place}}));
            findings.push(json!({"severity": severity, "message": finding.message, "line": finding.line, "target": target, "fix": fix}));
        }
    }
    Ok(json!({"report": report.to_text(TextStyle::default()), "findings": findings}))
}

/// `{"text": ...}` once a check of the new text bears the fix out, or else `{"why": ..., "yaml": ...}`.
pub fn fix(run: &Run, required: &Requirements, choice: &Choice) -> Result<Value, Error> {
    let troubles =
        |container: CheckedContainer<'_>| container.unmet().len() + container.findings().len();
    let before = report(run, required)?;
    let Some(container) = before
        .containers()
        .find(|it| target_of(it) == choice.target)
    else {
        return Ok(json!({"why": "the text has changed"}));
    };
    let finding = choice
        .finding
        .and_then(|place| container.findings().into_iter().nth(place));
    let (edits, yaml) = match finding {
        Some(finding) => (
            finding
                .edit
                .map(|edit| vec![edit])
                .ok_or("the value comes from an alias".to_owned()),
            finding.fix,
        ),
        None => (
            container.try_edits().map_err(|why| why.to_string()),
            container.fix(),
        ),
    };
    let text = edits
        .map(|edits| controls::edited(&run.text, &edits))
        .and_then(|text| {
            let after = report(&run.with_text(&text), required).ok();
            let own = after
                .iter()
                .flat_map(CheckReport::containers)
                .find(|it| target_of(it) == choice.target);
            let is_better = own.is_some_and(|own| troubles(own) < troubles(container));
            is_better
                .then_some(text)
                .ok_or("a check of the edited text found as much wrong".to_owned())
        });
    Ok(text.map_or_else(
        |why| json!({"why": why, "yaml": yaml}),
        |text| json!({"text": text}),
    ))
}
