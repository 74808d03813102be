//! A fix as a JSON Patch, which names no command, no header and no path.

use serde_json::{Value, json};

use crate::check::{Checked, Evidence, Finding};
use crate::spec::{Amount, Container, Demand, Handler, Probe, ProbeKind, Role};

/// Where a container is in an object of this kind. `place` is the one in its own list.
pub fn container_path(kind: &str, role: Role, place: usize) -> String {
    let spec = match kind {
        "pod" => "/spec",
        "cronjob" => "/spec/jobTemplate/spec/template/spec",
        _ => "/spec/template/spec",
    };
    let list = if role == Role::Regular {
        "containers"
    } else {
        "initContainers"
    };
    format!("{spec}/{list}/{place}")
}

/// An injected container may have moved it, and then the patch must fail.
pub fn test_name(at: &str, name: &str) -> Value {
    json!({"op": "test", "path": format!("{at}/name"), "value": name})
}

pub fn copy(from: String, path: String) -> Value {
    json!({"op": "copy", "from": from, "path": path})
}

/// Sets the fields in which the probe at this path is to differ.
pub fn change_probe(path: &str, before: &Probe, after: &Probe) -> Vec<Value> {
    let before = fields(before);
    let changed = fields(after)
        .into_iter()
        .filter(|field| !before.contains(field));
    changed.map(|(field, value)| json!({"op": "add", "path": format!("{path}/{field}"), "value": value})).collect()
}

/// Those that a fix may set, by their paths.
fn fields(probe: &Probe) -> Vec<(&'static str, Value)> {
    let grace = probe.termination_grace_period_seconds;
    let mut fields = vec![
        (
            "initialDelaySeconds",
            json!(probe.initial_delay_seconds.whole_secs()),
        ),
        ("periodSeconds", json!(probe.period_seconds.whole_secs())),
        ("timeoutSeconds", json!(probe.timeout_seconds.whole_secs())),
        ("failureThreshold", json!(probe.failure_threshold)),
        (
            "terminationGracePeriodSeconds",
            json!(grace.map(|it| it.whole_secs())),
        ),
    ];
    match &probe.handler {
        Handler::HttpGet { port, .. } => fields.push(("httpGet/port", json!(port))),
        Handler::TcpSocket { port } => fields.push(("tcpSocket/port", json!(port))),
        Handler::Grpc { port, .. } => fields.push(("grpc/port", json!(port))),
        Handler::Exec { .. } | Handler::Sleep { .. } => {}
    }
    fields
}

/// Of the container's workload. A custom kind has none, since its template may be anywhere.
pub fn of_probes(checked: &Checked, fixed: &Container) -> Option<Value> {
    let (workload, old) = (&checked.workload, checked.container());
    let is_known = workload.id.api_kind() != workload.id.kind;
    let before_it = if old.role == Role::Regular {
        workload.pod.init_count()
    } else {
        0
    };
    let at = container_path(&workload.id.kind, old.role, checked.index - before_it);
    let mut operations = vec![test_name(&at, &old.name)];
    for (kind, after) in fixed.probes() {
        let path = format!("{at}/{kind}Probe");
        if old.probe(kind).is_none() {
            operations.push(copy(format!("{at}/livenessProbe"), path.clone()));
        }
        let before = old.probe(kind).or(old.probe(ProbeKind::Liveness))?;
        operations.extend(change_probe(&path, before, after));
    }
    is_known.then(|| json!(operations))
}

/// Of the budget that the finding is about.
pub fn of_finding(finding: &Finding) -> Option<Value> {
    let Evidence::BudgetBlocks {
        demand,
        fix: Some(fix),
        ..
    } = &finding.evidence
    else {
        return None;
    };
    let field = |demand: Demand| match demand {
        Demand::MinAvailable(amount) => Some(("/spec/minAvailable", amount)),
        Demand::MaxUnavailable(amount) => Some(("/spec/maxUnavailable", amount)),
        Demand::Unset => None,
    };
    let (path, Amount::Pods(pods)) = field(*fix)? else {
        return None;
    };
    let removal = field(*demand).map(|(path, _)| json!({"op": "remove", "path": path}));
    Some(
        removal
            .into_iter()
            .chain([json!({"op": "add", "path": path, "value": pods})])
            .collect(),
    )
}
