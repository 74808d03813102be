//! A fix as a JSON Patch, which names no command and no header.

use serde_json::{Value, json};

use super::commands::namespace_flag;
use crate::diagnose::{Problem, Remedy};
use crate::spec::{Handler, Probe, ProbeKind, Role};

/// The kinds whose template can be changed in place.
const PATCHED_IN_PLACE: [&str; 4] = ["deployment", "statefulset", "daemonset", "replicaset"];

/// What `kubectl patch --type=json` takes.
pub struct Patch {
    pub operations: Vec<Value>,
    pub command: String,
    /// It is for the manifest, since the object refuses such a change.
    pub is_local: bool,
}

impl Patch {
    pub fn of(problem: &Problem) -> Option<Patch> {
        let fix = problem.fix.as_ref()?;
        let name = problem.container()?;
        let workload = problem.workload.as_ref();
        let kind = workload.map(|id| id.kind.as_str());
        let spec = if kind == Some("pod") {
            "/spec"
        } else {
            "/spec/template/spec"
        };
        let list = if fix.before.role == Role::Regular {
            "containers"
        } else {
            "initContainers"
        };
        let at = format!("{spec}/{list}/{}", problem.place);

        // An injected container may have moved it, and then the patch must fail.
        let mut operations =
            vec![json!({"op": "test", "path": format!("{at}/name"), "value": name})];
        for (kind, after) in fix.after.probes() {
            let path = format!("{at}/{kind}Probe");
            let mut before = fix.before.probe(kind);
            if kind == ProbeKind::Startup
                && matches!(fix.remedy, Remedy::Startup { copies: true, .. })
            {
                operations.push(
                    json!({"op": "copy", "from": format!("{at}/livenessProbe"), "path": path}),
                );
                before = fix.before.probe(ProbeKind::Liveness);
            }
            for (old, (field, value)) in fields(before?).into_iter().zip(fields(after)) {
                if old.1 != value {
                    operations.push(
                        json!({"op": "add", "path": format!("{path}/{field}"), "value": value}),
                    );
                }
            }
        }

        let is_local = kind.is_some_and(|kind| !PATCHED_IN_PLACE.contains(&kind));
        let target = match workload {
            _ if is_local => "--local -f MANIFEST -o yaml".to_owned(),
            Some(id) => format!("{id}{}", namespace_flag(problem.case())),
            None => format!("KIND/NAME{}", namespace_flag(problem.case())),
        };
        let command = format!(
            "kubectl patch {target} --type=json -p '{}'",
            json!(operations)
        );
        Some(Patch {
            operations,
            command,
            is_local,
        })
    }
}

/// Those that a fix may change, by their paths.
fn fields(probe: &Probe) -> Vec<(&'static str, Value)> {
    let mut fields = vec![
        (
            "initialDelaySeconds",
            json!(probe.initial_delay_seconds.whole_secs()),
        ),
        ("periodSeconds", json!(probe.period_seconds.whole_secs())),
        ("timeoutSeconds", json!(probe.timeout_seconds.whole_secs())),
        ("failureThreshold", json!(probe.failure_threshold)),
    ];
    match &probe.handler {
        Handler::HttpGet { path, port, .. } => {
            fields.extend([("httpGet/path", json!(path)), ("httpGet/port", json!(port))])
        }
        Handler::TcpSocket { port } => fields.push(("tcpSocket/port", json!(port))),
        Handler::Grpc { port, .. } => fields.push(("grpc/port", json!(port))),
        Handler::Exec { .. } | Handler::Sleep { .. } => {}
    }
    fields
}
