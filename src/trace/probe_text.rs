//! What the kubelet's probers say of a check that went wrong (pkg/probe).

use std::net::Ipv4Addr;

use super::{ProbeResult, go_duration};
use crate::kernel::Time;
use crate::spec::{Handler, ProbeKind, Traits, Word};

const EXEC_ERROR: &str = "rpc error: code = Unknown desc = failed to exec in container:";

/// How a check went wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProbeFailure {
    Refused,
    TimedOut,
    /// An HTTP status, a non-zero exit or NOT_SERVING.
    Answered(u16),
    /// The process exited before it answered.
    Cut,
    /// The probe could not be run.
    Unrunnable,
    NotRunning,
    /// The container exited while the runtime was starting the command.
    NoTask,
    /// The pod's deletion has cancelled the exec.
    Cancelled,
    UndeclaredPort,
}

impl ProbeResult {
    /// The result of a check that went wrong in this way, or in none.
    pub(crate) fn of(failure: Option<ProbeFailure>) -> ProbeResult {
        match failure {
            None => ProbeResult::Success,
            Some(failure) if failure.is_error() => ProbeResult::Unknown,
            Some(_) => ProbeResult::Failure,
        }
    }
}

impl ProbeFailure {
    /// An error, which counts for nothing, and not a failure.
    pub fn is_error(self) -> bool {
        matches!(
            self,
            ProbeFailure::Unrunnable
                | ProbeFailure::NotRunning
                | ProbeFailure::NoTask
                | ProbeFailure::Cancelled
                | ProbeFailure::UndeclaredPort
        )
    }
}

/// One check, as its event describes it.
pub struct ProbeCall<'a> {
    pub probe: ProbeKind,
    pub handler: &'a Handler,
    pub ip: Ipv4Addr,
    pub port: u16,
    pub timeout: Time,
    /// Stands in for the runtime's name for this one exec.
    pub exec_id: u64,
}

impl ProbeCall<'_> {
    /// The message of the Unhealthy event.
    pub fn text(&self, failure: ProbeFailure, traits: Traits) -> String {
        let (first, rest) = self.probe.name().split_at(1);
        let outcome = if !failure.is_error() {
            "failed"
        } else if traits.probe_error_tells_unknown_state {
            "errored and resulted in unknown state"
        } else {
            "errored"
        };
        format!(
            "{}{rest} probe {outcome}: {}",
            first.to_uppercase(),
            self.output(failure, traits)
        )
    }

    fn output(&self, failure: ProbeFailure, traits: Traits) -> String {
        match (self.handler, failure) {
            (handler, ProbeFailure::UndeclaredPort) => {
                let port = handler.port().map(ToString::to_string).unwrap_or_default();
                format!("strconv.Atoi: parsing \"{port}\": invalid syntax")
            }
            (_, ProbeFailure::NotRunning) => {
                format!("{EXEC_ERROR} container is in CONTAINER_EXITED state")
            }
            (_, ProbeFailure::NoTask) => format!(
                "rpc error: code = NotFound desc = failed to exec in container: failed to load task: no running task found: task {:064x} not found: not found",
                self.exec_id
            ),
            (_, ProbeFailure::Cancelled) => {
                "rpc error: code = Canceled desc = context canceled".to_owned()
            }
            (Handler::Exec { command }, ProbeFailure::TimedOut)
                if !traits.exec_timeout_names_its_length =>
            {
                format!("command \"{}\" timed out", command.join(" "))
            }
            (Handler::Exec { command }, _) => self.exec_output(command, failure),
            (_, ProbeFailure::Unrunnable) => "unexpected EOF".to_owned(),
            (Handler::HttpGet { scheme, path, .. }, _) => {
                let scheme = scheme.name().to_lowercase();
                let url = format!(
                    "{scheme}://{}/{}",
                    self.address(),
                    path.trim_start_matches('/')
                );
                self.http_output(&url, failure)
            }
            (Handler::TcpSocket { .. }, _) => self.refused(),
            (Handler::Grpc { .. }, ProbeFailure::Refused) if traits.grpc_probe_fails_fast => {
                format!(
                    "error: health rpc probe failed: rpc error: code = Unavailable desc = connection error: \
                 desc = \"transport: Error while dialing: {}\"",
                    self.refused()
                )
            }
            (Handler::Grpc { .. }, _) => self.grpc_output(failure),
            (Handler::Sleep { .. }, _) => unreachable!("only a hook can sleep"),
        }
    }

    fn address(&self) -> String {
        match self.handler {
            Handler::HttpGet { host, .. } if !host.is_empty() => format!("{host}:{}", self.port),
            _ => format!("{}:{}", self.ip, self.port),
        }
    }

    fn refused(&self) -> String {
        format!("dial tcp {}: connect: connection refused", self.address())
    }

    fn exec_output(&self, command: &[String], failure: ProbeFailure) -> String {
        match failure {
            ProbeFailure::Unrunnable => {
                let id = format!("{:016x}", self.exec_id).repeat(4);
                let program = command.first().map_or("", String::as_str);
                format!(
                    "{EXEC_ERROR} failed to start exec \"{id}\": OCI runtime exec failed: exec failed: \
                     unable to start container process: exec: \"{program}\": stat {program}: \
                     no such file or directory: unknown"
                )
            }
            ProbeFailure::TimedOut => format!(
                "command timed out: \"{}\" timed out after {}",
                command.join(" "),
                go_duration(self.timeout)
            ),
            // It would be what the command printed.
            _ => String::new(),
        }
    }

    fn http_output(&self, url: &str, failure: ProbeFailure) -> String {
        const TIMED_OUT: &str =
            "context deadline exceeded (Client.Timeout exceeded while awaiting headers)";
        match failure {
            ProbeFailure::Answered(status) => {
                format!("HTTP probe failed with statuscode: {status}")
            }
            ProbeFailure::TimedOut => format!("Get \"{url}\": {TIMED_OUT}"),
            ProbeFailure::Cut => format!("Get \"{url}\": EOF"),
            _ => format!("Get \"{url}\": {}", self.refused()),
        }
    }

    fn grpc_output(&self, failure: ProbeFailure) -> String {
        let timeout = go_duration(self.timeout);
        match failure {
            ProbeFailure::Answered(_) => {
                "service unhealthy (responded with \"NOT_SERVING\")".into()
            }
            ProbeFailure::TimedOut => {
                format!("timeout: health rpc did not complete within {timeout}")
            }
            ProbeFailure::Cut => "error: health rpc probe failed: rpc error: code = Unavailable \
                desc = error reading from server: EOF"
                .into(),
            _ => format!(
                "timeout: failed to connect service \"{}\" within {timeout}: context deadline exceeded",
                self.address()
            ),
        }
    }
}
