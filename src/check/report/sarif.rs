//! `check` as SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::harms::{paragraph, subject, unjudged};
use super::words::{advice, amount, conflict, evidence, fix_yaml, meaning, shortfall};
use super::{Report, WORST_FIRST, name};
use crate::check::{Checked, Difference, Finding, Harm, Requirement, Shift, Shortfall, Trend};
use crate::kernel::Fingerprint;
use crate::spec::{FindingName, Origin, Word};

const HARM: &str = "harm";
const NOT_JUDGED: &str = "not-judged";

/// The path in the repository and the line, where there is a file to point at.
pub type Locate<'a> = &'a dyn Fn(&Origin) -> Option<(String, u32)>;

/// One of SARIF's results.
struct Entry<'a> {
    rule: &'static str,
    level: &'static str,
    subject: String,
    /// What tells it from the subject's other results of that rule, whatever their numbers and lines.
    key: String,
    origin: Option<&'a Origin>,
    lines: Vec<String>,
    is_new: bool,
}

impl Report<'_> {
    pub fn sarif(&self, locate: Locate<'_>) -> Value {
        let (containers, comparison) = (&self.check.containers, &self.check.comparison);
        let mut entries = Vec::new();
        for checked in containers {
            entries.extend(
                checked
                    .findings
                    .iter()
                    .map(|it| self.of_finding(checked, it)),
            );
        }
        for checked in containers {
            entries.extend(
                checked
                    .shortfalls
                    .iter()
                    .map(|it| self.of_shortfall(checked, it)),
            );
        }
        entries.extend(comparison.harms.iter().map(|it| self.of_harm(it)));
        let shifts = WORST_FIRST
            .iter()
            .flat_map(|&trend| self.check.shifts(trend));
        entries.extend(shifts.map(|(checked, shift)| of_shift(checked, shift)));
        entries.extend(comparison.unjudged.iter().map(of_unjudged));
        let mut seen: BTreeMap<Fingerprint, u32> = BTreeMap::new();
        let results = entries.into_iter().map(|entry| {
            let hash = Fingerprint::default()
                .text(entry.rule)
                .text(&entry.subject)
                .text(&entry.key);
            let count = seen
                .entry(hash)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            self.result(entry, format!("{hash}:{count}"), locate)
        });
        let driver =
            json!({"name": "podsim", "version": env!("CARGO_PKG_VERSION"), "rules": rules()});
        let properties =
            json!({"removed": comparison.removed, "assumptions": self.check.assumptions});
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results.collect::<Value>(), "properties": properties}],
        })
    }

    fn of_finding<'a>(&self, checked: &Checked, finding: &'a Finding) -> Entry<'a> {
        Entry {
            rule: finding.name.name(),
            level: if finding.is_note { "note" } else { "warning" },
            subject: name(checked),
            key: String::new(),
            origin: Some(&finding.origin),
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
            subject: name(checked),
            key: String::new(),
            origin: Some(&checked.container().origin),
            lines,
            is_new: unmet.is_new,
        }
    }

    fn of_harm<'a>(&self, harm: &'a Harm) -> Entry<'a> {
        let replay = self
            .replay_of_harm(harm)
            .map(|command| format!("Replay: {command}"));
        Entry {
            rule: HARM,
            level: "error",
            subject: subject(harm),
            key: harm.name.to_string(),
            origin: Some(harm.origin()),
            lines: std::iter::once(paragraph(harm)).chain(replay).collect(),
            is_new: true,
        }
    }

    fn result(&self, mut entry: Entry<'_>, fingerprint: String, locate: Locate<'_>) -> Value {
        let template = entry.origin.and_then(Origin::template);
        entry
            .lines
            .extend(template.map(|template| format!("Template: {template}")));
        let mut location = json!({"logicalLocations": [{"fullyQualifiedName": entry.subject}]});
        if let Some((file, line)) = entry.origin.and_then(locate) {
            location["physicalLocation"] =
                json!({"artifactLocation": {"uri": uri(&file)}, "region": {"startLine": line}});
        }
        let mut result = json!({
            "ruleId": entry.rule,
            "level": entry.level,
            "message": {"text": format!("{}: {}", entry.subject, entry.lines.join("\n"))},
            "locations": [location],
            // That is the one key which GitHub reads.
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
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
        subject: name(checked),
        key: figure.to_string(),
        origin: Some(&checked.container().origin),
        lines: vec![format!(
            "{figure}, {}, was {old} and is {new} ({trend}).",
            meaning(figure)
        )],
        is_new: true,
    }
}

fn of_unjudged(edit: &Difference) -> Entry<'_> {
    Entry {
        rule: NOT_JUDGED,
        level: "note",
        subject: edit.object.qualified(),
        key: edit.field.clone(),
        origin: edit.origin.as_ref(),
        lines: vec![unjudged(edit)],
        is_new: true,
    }
}

fn rules() -> Vec<Value> {
    let rule = |id: &str, title: &str, help: &str| json!({"id": id, "shortDescription": {"text": title}, "fullDescription": {"text": format!("{title}. {help}")}, "help": {"text": help}});
    let of_findings = FindingName::ALL
        .iter()
        .map(|&name| rule(name.name(), advice(name).0, advice(name).1));
    let mut rules: Vec<Value> = of_findings.collect();
    for requirement in Requirement::ALL {
        let help = format!(
            "Apply the fix in the message, or waive it with the annotation podsim/{requirement}: none."
        );
        rules.push(rule(
            requirement.name(),
            &format!("The requirement --{requirement} is not met"),
            &help,
        ));
    }
    rules.push(rule(
        HARM,
        "Something that the baseline guaranteed no longer holds",
        "Run the replay to see it, and undo the edit that the message names.",
    ));
    for trend in WORST_FIRST {
        let help = "`podsim check --replays` prints a run that reaches each end of each figure.";
        rules.push(rule(
            trend.name(),
            &format!("A figure is {trend} since the baseline"),
            help,
        ));
    }
    rules.push(rule(
        NOT_JUDGED,
        "An edit that podsim cannot judge",
        "Try it with the real app.",
    ));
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
