//! The kubectl commands that a diagnosis suggests. The readers let no name through that a shell
//! would act on.

use super::Teller;
use super::account::Fitting;
use crate::diagnose::facts::{Signal, State};
use crate::diagnose::{Explanation, Report};
use crate::spec::{DEFAULT_NAMESPACE, Handler, Scheme};

/// What gives `diagnose` all that it can use.
pub const COLLECT: &str = "kubectl get pods,events -o json | podsim diagnose -";

impl Report {
    /// A call of kubectl that goes to the cluster which the output is from.
    pub(super) fn kubectl(&self, arguments: &str) -> String {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._/:@=".contains(letter);
        let quoted = |flag: &String| {
            if flag.chars().all(is_plain) {
                format!(" {flag}")
            } else {
                format!(" '{}'", flag.replace('\'', r"'\''"))
            }
        };
        format!(
            "kubectl{} {arguments}",
            self.cluster_flags.iter().map(quoted).collect::<String>()
        )
    }
}

impl Teller<'_> {
    /// The same in the pod's namespace, where the input gives that.
    pub fn in_namespace(self, arguments: &str) -> String {
        let namespace = self
            .case
            .pod
            .namespace
            .as_ref()
            .map(|name| format!(" -n {name}"));
        self.report
            .kubectl(&format!("{arguments}{}", namespace.unwrap_or_default()))
    }

    pub fn pod_name(&self) -> &str {
        self.case.pod.name.as_deref().unwrap_or("POD")
    }

    fn of_container(self, verb: &str) -> String {
        let container = self.case.container();
        let flag = match container.name() {
            Some(name) => format!(" -c {name}"),
            None if verb == "logs" && container.is_init() => " --all-containers".to_owned(),
            None => String::new(),
        };
        self.in_namespace(&format!("{verb} {}{flag}", self.pod_name()))
    }

    /// The command that prints the log of the run that the verdict is about.
    fn log_command(self) -> String {
        let has_successor = self.case.restarts() > Some(0)
            || self.case.container().last.is_some()
            || self
                .case
                .newest(|signal| matches!(signal, Signal::BackOff | Signal::Killed(_)))
                .is_some();
        let is_previous = self.is_about_an_end()
            && has_successor
            && !matches!(self.case.container().state, State::Terminated(_));
        format!(
            "{}{}",
            self.of_container("logs"),
            if is_previous { " --previous" } else { "" }
        )
    }

    pub fn has_log(self) -> bool {
        self.problem
            .cases
            .iter()
            .any(|case| !case.pod.log.is_empty())
    }

    /// Unless the paste has a log.
    pub fn logs(self) -> Option<String> {
        (!self.has_log()).then(|| self.log_command())
    }

    /// Unless the paste has a description, or the same facts as JSON or YAML.
    pub fn describe(self) -> Option<String> {
        let pod = &self.case.pod;
        (!pod.was_described && !pod.has_detail())
            .then(|| self.in_namespace(&format!("describe pod {}", self.pod_name())))
    }

    pub fn describe_node(self) -> String {
        self.report.kubectl(
            &self
                .case
                .pod
                .node
                .as_ref()
                .map_or("describe nodes".to_owned(), |node| {
                    format!("describe node {node}")
                }),
        )
    }

    pub fn collect(self) -> String {
        format!(
            "{} -o json | podsim diagnose -",
            self.in_namespace("get pods,events")
        )
    }

    /// The probe's own request, through the API server.
    fn request(self) -> Option<String> {
        let (kind, spec) = (self.problem.verdict.probe?, &self.case.container().spec);
        let shown = self.case.probed(kind);
        let (is_https, port, path) = match spec.probe(kind).map(|probe| &probe.handler) {
            Some(Handler::HttpGet {
                path, port, scheme, ..
            }) => (
                *scheme == Scheme::Https,
                spec.resolve(port).or(shown.and_then(|check| check.port))?,
                path,
            ),
            Some(_) => return None,
            None => (shown?.is_https, shown?.port?, shown?.path.as_ref()?),
        };
        let namespace = self
            .case
            .pod
            .namespace
            .as_deref()
            .unwrap_or(DEFAULT_NAMESPACE);
        let scheme = if is_https { "https:" } else { "" };
        Some(self.report.kubectl(&format!(
            "get --raw /api/v1/namespaces/{namespace}/pods/{scheme}{}:{port}/proxy{path}",
            self.pod_name()
        )))
    }

    /// The command that would confirm this explanation, and what it would show.
    pub fn test_of(self, explanation: Explanation) -> (String, &'static str) {
        let top = || self.in_namespace(&format!("top pod {} --containers", self.pod_name()));
        match (explanation, self.request()) {
            (Explanation::SlowStart, _) => (
                format!("{} --timestamps", self.log_command()),
                "the log ends before the start is over",
            ),
            (Explanation::WrongPort, _) => (
                format!("{} -- netstat -ltn", self.of_container("exec")),
                "the app listens elsewhere",
            ),
            (Explanation::WrongPath, Some(request)) => {
                (request, "this does not find the path either")
            }
            (Explanation::WrongPath, None) => (
                self.log_command(),
                "the log shows that the path is never found",
            ),
            (Explanation::SlowAnswers, Some(request)) => {
                (format!("time {request}"), "this is answered, but late")
            }
            (Explanation::SlowAnswers, None) => (top(), "the container is short of CPU"),
            (Explanation::Throttled, _) => (top(), "the container uses all of its CPU limit"),
            (Explanation::Overloaded, _) => (
                self.in_namespace("top pod --containers"),
                "the pods that are left are far busier than usual",
            ),
            (Explanation::StopsAnswering, _) => (
                format!("{} --timestamps --tail=20", self.log_command()),
                "the log falls silent",
            ),
            (Explanation::Outage | Explanation::Unreachable, _) => (
                self.report
                    .kubectl("get events -A --field-selector reason=Unhealthy"),
                "other pods fail then too",
            ),
            (Explanation::ProbeBroken, Some(request)) => (request, "this gets the same answer"),
            (Explanation::ProbeBroken, None) => (
                format!("{} -it -- sh", self.of_container("exec")),
                "the check fails by hand too",
            ),
        }
    }

    /// A log shows how far a start came, where it listens, and what it could not reach.
    pub fn test(self, explanations: &[Fitting]) -> Option<(String, String)> {
        let is_new = |each: &&Fitting| !self.has_log() || !each.command.contains(" logs ");
        let of = |each: &Fitting| {
            (
                format!("It would speak for {} if {}.", each.name, each.shows),
                each.command.clone(),
            )
        };
        match (self.problem.explained.preference, self.logs()) {
            _ if explanations.is_empty() || self.problem.best() == Some(Explanation::ProbeBroken) => None,
            (None, Some(logs)) if self.problem.best() != Some(Explanation::SlowAnswers) => {
                Some(("The log can tell them apart: it shows how far the start came, where the app listens, and what failed.".to_owned(), format!("{logs} --timestamps")))
            }
            _ => explanations.iter().find(is_new).map(of),
        }
    }
}
