//! A pod, as `kubectl describe` has it.

use super::page::{Page, named};
use super::{Described, key_of};
use crate::kernel::Time;
use crate::spec::{Container, Controller, Handler, Probe, Reason, Role, Workload};
use crate::trace::{Age, ContainerState, ContainerStatus, DEADLINE_EXCEEDED, Row};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

impl Described<'_> {
    pub(super) fn pod(&self, row: &Row, now: Time) -> Page {
        let (mut page, spec) = (
            named(&row.pod.name, &row.pod.namespace),
            row.spec.and_then(|spec| self.header.specs.get(spec)),
        );
        row.node.iter().for_each(|node| page.field(0, "Node", node));
        match row.deleted_at.filter(|_| !row.phase.is_terminal()) {
            Some(deleted) => {
                // The deletion timestamp is the end of the grace period, so until then this is no age.
                let grace = spec
                    .map(|spec| spec.pod.termination_grace_period_seconds)
                    .unwrap_or_default();
                page.field(
                    0,
                    "Status",
                    format!("Terminating (lasts {})", Age(now - deleted - grace)),
                );
                page.field(
                    0,
                    "Termination Grace Period",
                    format!("{}s", grace.whole_secs()),
                );
            }
            None => page.field(0, "Status", row.phase),
        }
        if let Some(reason) = &row.reason {
            page.field(0, "Reason", reason);
            if *reason == Reason::DeadlineExceeded {
                page.field(0, "Message", DEADLINE_EXCEEDED);
            }
        }
        if let Some(owner) = spec.and_then(|spec| controller_of(row, spec)) {
            page.field(0, "Controlled By", owner);
        }
        let mut section = "";
        for (name, status) in row.containers.iter() {
            let container = spec.and_then(|spec| {
                spec.pod
                    .containers
                    .iter()
                    .find(|container| *container.name == **name)
            });
            let heading = if container.is_some_and(|container| container.role != Role::Regular) {
                "Init Containers"
            } else {
                "Containers"
            };
            if std::mem::replace(&mut section, heading) != heading {
                page.heading(0, heading);
            }
            page.heading(1, name);
            self.container(&mut page, status, container, now);
        }
        page.conditions(&row.conditions, false);
        self.events(&mut page, &key_of(row), spec.map(|spec| &spec.pod), now);
        page
    }

    fn container(
        &self,
        page: &mut Page,
        status: &ContainerStatus,
        spec: Option<&Container>,
        now: Time,
    ) {
        let times = |page: &mut Page, times: [Option<Time>; 2]| {
            for (name, time) in ["Started", "Finished"].into_iter().zip(times) {
                time.iter()
                    .for_each(|&time| page.field(3, name, format!("{} ago", Age(now - time))));
            }
        };
        status
            .image
            .as_ref()
            .or(spec.map(|spec| &spec.image))
            .iter()
            .for_each(|image| page.field(2, "Image", image));
        let state = match status.state {
            ContainerState::Waiting => "Waiting",
            ContainerState::Running => "Running",
            ContainerState::Terminated => "Terminated",
        };
        page.field(2, "State", state);
        status
            .reason
            .iter()
            .for_each(|reason| page.field(3, "Reason", reason));
        status
            .exit_code
            .iter()
            .for_each(|code| page.field(3, "Exit Code", code));
        times(page, [status.started_at, status.finished_at]);
        if let Some(last) = &status.last_state {
            page.field(2, "Last State", "Terminated");
            page.field(3, "Reason", &last.reason);
            page.field(3, "Exit Code", last.exit_code);
            times(page, [last.started_at, last.finished_at]);
        }
        page.field(2, "Ready", if status.ready { "True" } else { "False" });
        page.field(2, "Restart Count", status.restart_count);
        let probes = spec.into_iter().flat_map(|it| {
            [
                ("Liveness", &it.liveness_probe),
                ("Readiness", &it.readiness_probe),
                ("Startup", &it.startup_probe),
            ]
        });
        let kubectl = self.header.kubectl.unwrap_or(self.header.settings.version);
        let spelt_out = kubectl.traits().describe_spells_thresholds;
        for (name, probe) in probes {
            if let Some(probe) = probe {
                page.field(2, name, describe_probe(probe, spelt_out));
            }
        }
    }
}

/// A Deployment's pod belongs to the ReplicaSet whose name its own begins with.
fn controller_of(row: &Row, spec: &Workload) -> Option<String> {
    match spec.controller {
        Controller::Pod { .. } => None,
        Controller::Deployment { .. } => {
            let (set, _suffix) = row.pod.name.rsplit_once('-')?;
            Some(format!("ReplicaSet/{set}"))
        }
        // A Job of a CronJob has the CronJob's name and a number.
        Controller::Job(_) if spec.cron.is_some() => {
            let rest = row.pod.name.strip_prefix(&spec.id.name)?;
            Some(format!("Job/{}-{}", spec.id.name, rest.split('-').nth(1)?))
        }
        Controller::Job(_) => Some(format!("Job/{}", spec.id.name)),
        _ => Some(format!("{}/{}", spec.id.api_kind(), spec.id.name)),
    }
}

/// What Go's `url.URL` escapes. kubectl takes a query for part of the path.
const ESCAPED_IN_A_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// describe.go `DescribeProbe`.
pub fn describe_probe(probe: &Probe, spelt_out: bool) -> String {
    let action = match &probe.handler {
        Handler::Exec { command } => format!("exec [{}]", command.join(" ")),
        Handler::HttpGet {
            path,
            port,
            host,
            scheme,
            ..
        } => {
            format!(
                "http-get {}://{host}:{port}/{}",
                scheme.to_string().to_lowercase(),
                utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_A_PATH)
            )
        }
        Handler::TcpSocket { port } => format!("tcp-socket :{port}"),
        Handler::Grpc { port, service } => format!("grpc <pod>:{port} {service}"),
        Handler::Sleep { .. } => "unknown".to_owned(),
    };
    let [delay, timeout, period] = [
        probe.initial_delay_seconds,
        probe.timeout_seconds,
        probe.period_seconds,
    ]
    .map(Time::whole_secs);
    let (success, failure) = if spelt_out {
        ("successThreshold", "failureThreshold")
    } else {
        ("#success", "#failure")
    };
    format!(
        "{action} delay={delay}s timeout={timeout}s period={period}s {success}={} {failure}={}",
        probe.success_threshold, probe.failure_threshold
    )
}
