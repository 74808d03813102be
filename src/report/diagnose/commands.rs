//! The kubectl commands that a diagnosis suggests. The readers let no name through that a shell
//! would act on.

use crate::diagnose::{Case, Explanation, Problem};
use crate::spec::DEFAULT_NAMESPACE;

/// What gives `diagnose` all that it can use.
pub const COLLECT: &str = "kubectl get pods,events -o json | podsim diagnose -";

/// With a leading space, or empty where the input gives no namespace.
pub fn namespace_flag(case: &Case) -> String {
    let namespace = case.pod.namespace.as_ref();
    namespace
        .map(|name| format!(" -n {name}"))
        .unwrap_or_default()
}

fn pod_name(case: &Case) -> &str {
    case.pod.name.as_deref().unwrap_or("POD")
}

fn container_flags(case: &Case) -> String {
    let container = case.container().name().map(|name| format!(" -c {name}"));
    format!(
        "{}{}{}",
        pod_name(case),
        container.unwrap_or_default(),
        namespace_flag(case)
    )
}

/// Of the run that ended, which is the previous one unless nothing has replaced it.
pub fn logs(case: &Case) -> String {
    let container = case.container();
    let has_previous = container.last.is_some() || container.restarts != Some(0);
    format!(
        "kubectl logs {}{}",
        container_flags(case),
        if has_previous { " --previous" } else { "" }
    )
}

pub fn describe(case: &Case) -> String {
    format!(
        "kubectl describe pod {}{}",
        pod_name(case),
        namespace_flag(case)
    )
}

pub fn collect(case: &Case) -> String {
    format!(
        "kubectl get pods,events{} -o json | podsim diagnose -",
        namespace_flag(case)
    )
}

/// The command that would tell this explanation from the others, and what it would show.
pub fn test_of(problem: &Problem, explanation: Explanation) -> (String, &'static str) {
    let case = problem.case();
    let asked = problem
        .model
        .as_ref()
        .zip(problem.probe)
        .and_then(|(model, kind)| {
            if model.is_probe_assumed {
                case.probed(kind).1?;
            }
            let handler = &model.container().probe(kind)?.handler;
            let port = model.container().resolve(handler.port()?)?;
            let namespace = case.pod.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE);
            Some(format!(
                "kubectl get --raw /api/v1/namespaces/{namespace}/pods/{}:{port}/proxy{}",
                pod_name(case),
                handler.path()?
            ))
        });
    match (explanation, asked) {
        (Explanation::SlowStart, _) => (
            format!("{} --timestamps", logs(case)),
            "it ends while starting",
        ),
        (Explanation::WrongPort, _) => (
            format!("kubectl exec {} -- netstat -ltn", container_flags(case)),
            "another port is open",
        ),
        (Explanation::WrongPath, Some(asked)) => (asked, "it is never found"),
        (Explanation::WrongPath, None) => (logs(case), "the path is never found"),
        (Explanation::SlowAnswers, Some(asked)) => (format!("time {asked}"), "it answers, late"),
        (Explanation::SlowAnswers, None) => (
            format!(
                "kubectl top pod {}{} --containers",
                pod_name(case),
                namespace_flag(case)
            ),
            "it is short of CPU",
        ),
        (Explanation::StopsAnswering, _) => (
            format!("{} --timestamps --tail=20", logs(case)),
            "it falls silent",
        ),
        (Explanation::Outage, _) => (
            "kubectl get events -A --field-selector reason=Unhealthy".to_owned(),
            "others fail then too",
        ),
    }
}
