//! `check` as SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::words::{advice, amount, conflict, evidence, fix_yaml, meaning, shortfall};
use super::{Report, WORST_FIRST};
use crate::check::{Checked, Finding, Requirement, Shift, Shortfall, Trend};
use crate::spec::{FindingName, Origin, Word};

/// One of SARIF's results.
struct Entry<'a> {
    rule: &'static str,
    level: &'static str,
    origin: &'a Origin,
    lines: Vec<String>,
    is_new: bool,
}

impl Report<'_> {
    pub fn sarif(&self) -> Value {
        let mut results = Vec::new();
        for checked in &self.check.containers {
            results.extend(
                checked
                    .findings
                    .iter()
                    .map(|each| self.result(checked, self.of_finding(checked, each))),
            );
        }
        for checked in &self.check.containers {
            results.extend(
                checked
                    .shortfalls
                    .iter()
                    .map(|each| self.result(checked, self.of_shortfall(checked, each))),
            );
        }
        for (checked, shift) in WORST_FIRST
            .iter()
            .flat_map(|&trend| self.check.shifts(trend))
        {
            results.push(self.result(checked, of_shift(checked, shift)));
        }
        let driver =
            json!({"name": "podsim", "version": env!("CARGO_PKG_VERSION"), "rules": rules()});
        let properties =
            json!({"removed": self.check.removed, "assumptions": self.check.assumptions});
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results, "properties": properties}],
        })
    }

    fn of_finding<'a>(&self, checked: &Checked, finding: &'a Finding) -> Entry<'a> {
        Entry {
            rule: finding.name.name(),
            level: if finding.is_note { "note" } else { "warning" },
            origin: &finding.origin,
            lines: vec![
                evidence(&finding.evidence).0,
                advice(finding.name).1.to_owned(),
                format!("Replay: {}", self.replay(checked, &finding.experiment)),
            ],
            is_new: finding.is_new,
        }
    }

    fn of_shortfall<'a>(&self, checked: &'a Checked, unmet: &Shortfall) -> Entry<'a> {
        let mut lines = vec![shortfall(unmet)];
        match &checked.fix {
            Some(Ok(fix)) => lines.push(format!(
                "Fix:\n{}",
                fix_yaml(checked, &fix.container).trim_end()
            )),
            Some(Err(why)) => lines.push(conflict(why)),
            None => {}
        }
        if let Ok(worst) = &unmet.worst {
            lines.push(format!(
                "Replay: {}",
                self.replay(checked, &worst.experiment)
            ));
        }
        Entry {
            rule: unmet.requirement.name(),
            level: "error",
            origin: &checked.container().origin,
            lines,
            is_new: unmet.is_new,
        }
    }

    fn result(&self, checked: &Checked, mut entry: Entry<'_>) -> Value {
        let origin = entry.origin;
        entry.lines.extend(
            origin
                .template()
                .map(|template| format!("Template: {template}")),
        );
        // A pipe is no file to point at. The line of a template is not known.
        let (file, line) = match origin.template() {
            Some(template) if origin.source.name == "<stdin>" => (template, 1),
            _ => (origin.source.name.as_str(), origin.line),
        };
        let text = format!(
            "{} {}: {}",
            checked.workload.id,
            checked.container().name,
            entry.lines.join("\n")
        );
        let mut result = json!({
            "ruleId": entry.rule,
            "level": entry.level,
            "message": {"text": text},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line}}}],
        });
        if entry.level == "none" {
            result["kind"] = json!("informational");
        }
        if self.check.baseline_version.is_some() {
            result["baselineState"] = json!(if entry.is_new { "new" } else { "unchanged" });
        }
        result
    }
}

fn of_shift<'a>(checked: &'a Checked, shift: &Shift) -> Entry<'a> {
    let Shift { figure, trend, .. } = *shift;
    let (old, new) = (amount(shift.old), amount(shift.new));
    Entry {
        rule: trend.name(),
        level: if trend == Trend::Worse {
            "warning"
        } else {
            "none"
        },
        origin: &checked.container().origin,
        lines: vec![format!(
            "{figure}, {}, was {old} and is {new} ({trend}).",
            meaning(figure)
        )],
        is_new: true,
    }
}

fn rules() -> Vec<Value> {
    let rule = |id: &str, text: &str| json!({"id": id, "shortDescription": {"text": text}});
    let mut rules: Vec<Value> = FindingName::ALL
        .iter()
        .map(|&name| rule(name.name(), advice(name).0))
        .collect();
    for requirement in Requirement::ALL {
        rules.push(rule(
            requirement.name(),
            &format!("The requirement --{requirement} is not met"),
        ));
    }
    for trend in WORST_FIRST {
        rules.push(rule(
            trend.name(),
            &format!("A figure is {trend} since the baseline"),
        ));
    }
    rules
}

fn uri(path: &str) -> String {
    const KEPT: percent_encoding::AsciiSet = percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(&path.replace('\\', "/"), &KEPT).to_string()
}
