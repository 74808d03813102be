//! `check`, with each verified fix as the text that it would leave.

use podsim::{CheckOptions, CheckReport, Edit, Error, Files, TextStyle};
use serde_json::{Value, json};

use crate::requests::Run;

/// Each fix takes a check of its own.
const MOST_FIXES: usize = 10;

pub fn check(run: &Run, options: &CheckOptions) -> Result<Value, Error> {
    let check = |text: &str| Files::from_yaml(&run.file, text)?.check(&run.options(), options);
    let report = check(&run.text)?;
    let mut diagnostics = Vec::new();
    let mut proposals = Vec::new();
    for container in report.containers() {
        if let Some(edits) = container.edits() {
            proposals.push((
                format!(
                    "Mend the probes of {} in {}",
                    container.name(),
                    container.workload()
                ),
                edits,
            ));
        }
        for finding in container.findings() {
            let severity = if finding.is_note { "note" } else { "warning" };
            diagnostics.push(json!({"severity": severity, "message": finding.message, "file": finding.file, "line": finding.line}));
            if let Some((fix, edit)) = finding.fix.zip(finding.edit) {
                proposals.push((
                    format!("Give the budget of {} {fix}", container.workload()),
                    vec![edit],
                ));
            }
        }
    }
    let mut fixes = Vec::new();
    for (title, edits) in proposals.into_iter().take(MOST_FIXES) {
        if let Some(text) = apply(run, &edits)
            && check(&text).is_ok_and(|after| troubles(&after) < troubles(&report))
        {
            fixes.push(json!({"title": title, "text": text}));
        }
    }
    Ok(
        json!({"report": report.to_text(TextStyle::default()), "diagnostics": diagnostics, "fixes": fixes}),
    )
}

fn apply(run: &Run, edits: &[Edit]) -> Option<String> {
    let mut text = run.text.clone();
    for edit in edits.iter().rev() {
        if edit.file != run.file {
            return None;
        }
        text.replace_range(edit.range.clone(), &edit.text);
    }
    Some(text)
}

fn troubles(report: &CheckReport) -> usize {
    report
        .containers()
        .map(|container| container.unmet().len() + container.findings().len())
        .sum()
}
