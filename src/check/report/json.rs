//! `check` for a program.

use serde_json::{Value, json};

use super::words::{advice, caveat, conflict, evidence, fix_yaml, reason, shortfall};
use super::{Report, patch};
use crate::check::{Checked, Difference, Figure, Finding, Harm, Shift, Shortfall};
use crate::spec::{Origin, Span, Word};

fn span(span: Option<Span>) -> Value {
    span.map_or(
        Value::Null,
        |span| json!({"min": span.min, "max": span.max}),
    )
}

/// An object that says which container it is about, and then has the fields of `more`.
fn about(checked: &Checked, origin: &Origin, more: Value) -> Value {
    let id = &checked.workload.id;
    let mut object = json!({
        "workload": id.to_string(),
        "namespace": id.namespace,
        "container": checked.container().name,
        "file": origin.source.name,
        "line": origin.line,
        "template": origin.template(),
    });
    for (key, value) in more.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}

fn change(checked: &Checked, shift: &Shift) -> Value {
    let fields = json!({"figure": shift.figure, "old": span(shift.old), "new": span(shift.new), "trend": shift.trend});
    about(checked, &checked.container().origin, fields)
}

fn edit(edit: &Difference) -> Value {
    let origin = edit.origin.as_ref();
    json!({
        "object": edit.object.to_string(),
        "namespace": edit.object.namespace,
        "container": edit.container,
        "file": origin.map(|it| &it.source.name),
        "line": origin.map(|it| it.line),
        "field": edit.field,
        "message": edit.to_string(),
        "doubt": edit.doubt,
    })
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let (mut containers, mut findings, mut unmet, mut changes) =
            (vec![], vec![], vec![], vec![]);
        for checked in &self.check.containers {
            containers.push(self.container_json(checked));
            findings.extend(
                checked
                    .findings
                    .iter()
                    .map(|each| self.finding_json(checked, each)),
            );
            unmet.extend(
                checked
                    .shortfalls
                    .iter()
                    .map(|each| self.unmet_json(checked, each)),
            );
            changes.extend(checked.shifts.iter().map(|shift| change(checked, shift)));
        }
        let comparison = &self.check.comparison;
        json!({
            "kubernetes": self.check.version,
            "containers": containers,
            "findings": findings,
            "unmet": unmet,
            "harms": comparison.harms.iter().map(|it| self.harm_json(it)).collect::<Value>(),
            "unjudged": comparison.unjudged.iter().map(edit).collect::<Value>(),
            "changes": changes,
            "removed": comparison.removed,
            "assumptions": self.check.assumptions,
        })
    }

    fn harm_json(&self, harm: &Harm) -> Value {
        let origin = harm.origin();
        json!({
            "name": harm.name,
            "object": harm.object.to_string(),
            "namespace": harm.object.namespace,
            "container": harm.container,
            "file": origin.source.name,
            "line": origin.line,
            "template": origin.template(),
            "message": harm.text,
            "edits": harm.causes.iter().map(edit).collect::<Value>(),
            "replay": self.replay_of_harm(harm),
        })
    }

    fn container_json(&self, checked: &Checked) -> Value {
        let (mut fields, mut reasons, mut replays) = (json!({}), json!({}), json!({}));
        for &figure in Figure::ALL {
            fields[figure.name()] = span(checked.figures.span(figure));
            match checked.figures.get(figure) {
                Ok(bounds) => {
                    let min = self.replay(checked, &bounds.witnesses.min);
                    let max = self.replay(checked, &bounds.witnesses.max);
                    replays[figure.name()] = json!({"min": min, "max": max});
                }
                Err(why) => reasons[figure.name()] = json!(reason(why)),
            }
        }
        fields["drain"] = span(checked.drain.as_ref().map(|drain| drain.span));
        if let Some(drain) = &checked.drain {
            replays["drain"] = json!({"min": self.replay(checked, &drain.witnesses.min), "max": self.replay(checked, &drain.witnesses.max)});
        }
        fields["caveat"] = json!(caveat(checked, self.check.version));
        fields["added"] = json!(checked.is_added);
        fields["reasons"] = reasons;
        fields["replays"] = replays;
        about(checked, &checked.container().origin, fields)
    }

    fn finding_json(&self, checked: &Checked, finding: &Finding) -> Value {
        let (message, numbers) = evidence(&finding.evidence);
        let fields = json!({
            "name": finding.name,
            "message": message,
            "advice": advice(finding.name).1,
            "numbers": numbers,
            "fix": finding.evidence.fix(),
            "patch": patch::of_finding(finding),
            "replay": self.replay(checked, &finding.experiment),
            "new": finding.is_new,
            "level": if finding.is_note { "note" } else { "warning" },
        });
        about(checked, &finding.origin, fields)
    }

    fn unmet_json(&self, checked: &Checked, unmet: &Shortfall) -> Value {
        let worst = unmet.worst.as_ref().ok();
        let fix = checked.fix.as_ref();
        let fields = json!({
            "name": unmet.requirement,
            "message": shortfall(unmet),
            "required": unmet.required,
            "figure": unmet.figure,
            "worst": worst.map(|worst| worst.value),
            "replay": worst.map(|worst| self.replay(checked, &worst.experiment)),
            "fix": fix.and_then(|fix| fix.as_ref().ok()).map(|fix| fix_yaml(checked, &fix.container)),
            "patch": fix.and_then(|fix| patch::of_probes(checked, &fix.as_ref().ok()?.container)),
            "conflict": fix.and_then(|fix| fix.as_ref().err()).map(conflict),
            "new": unmet.is_new,
        });
        about(checked, &checked.container().origin, fields)
    }
}
