//! `check` for a program: JSON and SARIF.

use serde_json::{Value, json};

use super::Report;
use super::words::{advice, caveat, conflict, evidence, fix_yaml, reason, shortfall};
use crate::analysis::check::{Checked, Figure, Requirement};
use crate::spec::{FindingName, Origin, Span, Word};

fn span(span: Option<Span>) -> Value {
    span.map_or(
        Value::Null,
        |span| json!({"min": span.min, "max": span.max}),
    )
}

/// An object that says which container it is about, and then has the fields of `more`.
fn about(checked: &Checked, origin: &Origin, more: Value) -> Value {
    let (id, source) = (&checked.workload.id, &origin.source.name);
    let mut object = json!({"workload": id.to_string(), "namespace": id.namespace, "container": checked.container().name, "file": source, "line": origin.line});
    more.as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| object[key] = value.clone());
    object
}

impl Report<'_> {
    fn containers(&self) -> impl Iterator<Item = Value> {
        self.check.containers.iter().map(|checked| {
            let (mut figures, mut reasons, mut replays) = (json!({}), json!({}), json!({}));
            for &figure in Figure::ALL {
                figures[figure.name()] = span(checked.figures.span(figure));
                match checked.figures.get(figure).map(|bounds| {
                    [&bounds.witnesses.min, &bounds.witnesses.max]
                        .map(|it| self.replay(checked, it))
                }) {
                    Ok([min, max]) => replays[figure.name()] = json!({"min": min, "max": max}),
                    Err(why) => reasons[figure.name()] = json!(reason(why)),
                }
            }
            figures["caveat"] = json!(caveat(checked, self.check.version));
            (figures["reasons"], figures["replays"]) = (reasons, replays);
            about(checked, &checked.container().origin, figures)
        })
    }

    fn findings(&self) -> impl Iterator<Item = Value> {
        self.check.containers.iter().flat_map(|checked| checked.findings.iter().map(move |finding| (checked, finding))).map(|(checked, finding)| {
            let (message, numbers) = evidence(&finding.evidence);
            let (advice, replay) = (advice(finding.name).1, self.replay(checked, &finding.experiment));
            about(checked, &finding.origin, json!({"name": finding.name, "message": message, "advice": advice, "numbers": numbers, "replay": replay, "new": finding.is_new, "level": if finding.is_note { "note" } else { "warning" }}))
        })
    }

    fn unmet(&self) -> impl Iterator<Item = Value> {
        self.check.containers.iter().flat_map(|checked| checked.shortfalls.iter().map(move |it| (checked, it))).map(
            |(checked, it)| {
                let (worst, fix) = (it.worst.as_ref().ok(), checked.fix.as_ref());
                let fields = json!({
                    "name": it.requirement,
                    "message": shortfall(it),
                    "required": it.required,
                    "figure": it.figure,
                    "worst": worst.map(|worst| worst.value),
                    "replay": worst.map(|worst| self.replay(checked, &worst.experiment)),
                    "fix": fix.and_then(|fix| fix.as_ref().ok()).map(|fix| fix_yaml(checked, &fix.container)),
                    "conflict": fix.and_then(|fix| fix.as_ref().err()).map(conflict),
                    "new": it.is_new,
                });
                about(checked, &checked.container().origin, fields)
            },
        )
    }

    pub fn json(&self) -> Value {
        let changes = self.check.containers.iter().flat_map(|checked| {
            let fields = checked
                .shifts
                .iter()
                .map(|it| json!({"figure": it.figure, "old": span(it.old), "new": span(it.new), "trend": it.trend}));
            fields.map(|fields| about(checked, &checked.container().origin, fields))
        });
        json!({
            "kubernetes": self.check.version,
            "containers": self.containers().collect::<Value>(),
            "findings": self.findings().collect::<Value>(),
            "unmet": self.unmet().collect::<Value>(),
            "changes": changes.collect::<Value>(),
        })
    }

    pub fn sarif(&self) -> Value {
        let rule = |id: &str, text: String| json!({"id": id, "shortDescription": {"text": text}});
        let rules = FindingName::ALL
            .iter()
            .map(|&name| rule(name.name(), advice(name).0.to_owned()));
        let rules = rules.chain(
            Requirement::ALL
                .iter()
                .map(|it| rule(it.name(), format!("The requirement --{it} is not met"))),
        );
        let results = self.findings().map(|it| (it, "warning")).chain(self.unmet().map(|it| (it, "error"))).map(|(it, level)| {
            let parts = [("message", ""), ("advice", ""), ("conflict", ""), ("fix", "Fix:\n"), ("replay", "Replay: ")];
            let parts = parts.iter().filter_map(|(key, lead)| Some(format!("{lead}{}", it[key].as_str()?.trim_end())));
            let text = |key: &str| it[key].as_str().unwrap_or_default();
            let mut result = json!({
                "ruleId": it["name"],
                "level": level,
                "message": {"text": format!("{} {}: {}", text("workload"), text("container"), parts.collect::<Vec<_>>().join("\n"))},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(text("file"))}, "region": {"startLine": it["line"]}}}],
            });
            if self.check.baseline_version.is_some() {
                result["baselineState"] = json!(if it["new"] == true { "new" } else { "unchanged" });
            }
            result
        });
        let driver = json!({"name": "podsim", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()});
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results.collect::<Value>()}],
        })
    }
}

fn uri(path: &str) -> String {
    const KEPT: percent_encoding::AsciiSet = percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(&path.replace('\\', "/"), &KEPT).to_string()
}
