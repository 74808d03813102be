//! The lifecycle parts of `kubectl describe`.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::folded::Folded;
use super::live::all_at;
use super::summary::why_lost;
use super::table::strings;
use crate::kernel::Time;
use crate::spec::{
    Container, Controller, Handler, ObjectId, PodSpec, Probe, Reason, Role, Workload, printable,
};
use crate::trace::{
    Age, Body, Conditions, ContainerState, ContainerStatus, DEADLINE_EXCEEDED, Header, ObjectRef,
    Of, Record, Row, State, WorkloadStatus,
};

/// The state and the folded events of every object that is there.
pub struct Described<'a> {
    header: &'a Header,
    pub state: State,
    events: BTreeMap<(ObjectRef, String), Folded>,
}

fn key_of(row: &Row) -> (ObjectRef, String) {
    (
        ObjectRef {
            namespace: row.pod.namespace.clone(),
            object: format!("pod/{}", row.pod.name),
        },
        row.pod.uid.clone(),
    )
}

/// Lines of cells, which are aligned within each run of lines that have more than one, as by Go's tabwriter.
#[derive(Default)]
struct Page(Vec<Vec<String>>);

impl Page {
    fn field(&mut self, depth: usize, name: &str, value: impl ToString) {
        self.0.push(vec![
            format!("{}{name}:", "  ".repeat(depth)),
            value.to_string(),
        ]);
    }

    fn heading(&mut self, depth: usize, name: &str) {
        self.0.push(vec![format!("{}{name}:", "  ".repeat(depth))]);
    }

    fn table(&mut self, name: &str, mut rows: Vec<Vec<String>>, underlined: bool) {
        if rows.len() == 1 {
            return self.field(0, name, "<none>");
        }
        self.heading(0, name);
        if underlined {
            rows.insert(
                1,
                rows[0]
                    .iter()
                    .map(|heading| "-".repeat(heading.len().max(4)))
                    .collect(),
            );
        }
        rows.iter_mut().for_each(|row| row[0].insert_str(0, "  "));
        self.0.extend(rows.into_iter().chain([Vec::new()]));
    }

    fn conditions(&mut self, conditions: &Conditions, with_reasons: bool) {
        let columns = 2 + usize::from(with_reasons);
        let rows = conditions.iter().map(|condition| {
            let mut cells = vec![condition.kind.to_string(), condition.status.to_string()];
            cells.extend(condition.reason.as_ref().map(Reason::to_string));
            cells.truncate(columns);
            cells
        });
        self.table(
            "Conditions",
            std::iter::once(strings(["Type", "Status", "Reason"])[..columns].to_vec())
                .chain(rows)
                .collect(),
            with_reasons,
        );
    }

    fn render(&self) -> String {
        let mut text = String::new();
        for block in self.0.chunk_by(|one, next| one.len() > 1 && next.len() > 1) {
            let width = |column: usize| {
                block
                    .iter()
                    .filter_map(|row| row.get(column))
                    .map(|cell| cell.chars().count())
                    .max()
                    .unwrap_or(0)
            };
            for row in block.iter().filter(|row| !row.is_empty()) {
                let cells = row.iter().enumerate().map(|(column, cell)| {
                    format!("{:1$}", printable(cell), (width(column) + 2).min(1000))
                });
                text += cells.collect::<String>().trim_end();
                text += "\n";
            }
        }
        text
    }
}

impl<'a> Described<'a> {
    pub fn new(header: &'a Header) -> Self {
        Described {
            header,
            state: State::default(),
            events: BTreeMap::new(),
        }
    }

    pub fn note(&mut self, record: Record) {
        match &record.body {
            Body::Event(event) => {
                self.events
                    .entry((event.about.clone(), event.uid.clone()))
                    .or_default()
                    .note(record.t, event, self.header);
            }
            Body::Row(row) if row.gone => _ = self.events.remove(&key_of(row)),
            Body::Row(row) => {
                self.events.entry(key_of(row)).or_default().second =
                    row.created_at.unwrap_or_default()
            }
            _ => {}
        }
        self.state.apply(record);
    }

    #[cfg(feature = "plot")]
    pub(super) fn events_of(&self, row: &Row) -> Option<&Folded> {
        self.events.get(&key_of(row))
    }

    /// Empty where nothing matches.
    pub fn describe(&self, of: &Of, now: Time) -> String {
        let state = &self.state;
        let mut pages: Vec<Page> = of
            .rows(state, self.header)
            .into_iter()
            .map(|row| self.pod(row, now))
            .collect();
        pages.extend(
            state
                .workloads
                .iter()
                .filter(|(id, _)| of.includes(id))
                .map(|(id, status)| self.workload(id, status, now)),
        );
        pages.extend(
            state
                .endpoints
                .keys()
                .filter(|id| of.includes(id))
                .map(|id| self.service(id, now)),
        );
        pages.extend(
            state
                .objects
                .keys()
                .filter(|id| of.includes(id))
                .map(|id| self.object(id)),
        );
        pages
            .iter()
            .map(Page::render)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn events(&self, page: &mut Page, key: &(ObjectRef, String), pod: Option<&PodSpec>, now: Time) {
        let none = Folded::default();
        let folded = self.events.get(key).unwrap_or(&none);
        let table = folded.table(
            &key.0.object,
            now,
            pod,
            self.header.settings.version.traits(),
        );
        page.table(
            "Events",
            table.iter().map(|row| all_at(row, now)).collect(),
            true,
        );
    }

    fn pod(&self, row: &Row, now: Time) -> Page {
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
        for (name, probe) in probes {
            probe.iter().for_each(|probe| {
                page.field(
                    2,
                    name,
                    describe_probe(
                        probe,
                        self.header
                            .settings
                            .version
                            .traits()
                            .describe_spells_thresholds,
                    ),
                )
            });
        }
    }

    fn workload(&self, id: &ObjectId, status: &WorkloadStatus, now: Time) -> Page {
        let (mut page, it) = (named(&id.name, &id.namespace), status.counts);
        page.field(0, "Kind", &id.kind);
        if id.kind.ends_with("job") {
            page.field(
                0,
                "Pods Statuses",
                format!(
                    "{} Active ({} Ready) / {} Succeeded / {} Failed",
                    it.active, it.ready, it.succeeded, it.failed
                ),
            );
        } else {
            let unavailable = it
                .unavailable_replicas
                .max(it.desired.saturating_sub(it.available_replicas));
            let desired = if status.revision > 0 {
                format!("{} desired | ", it.desired)
            } else {
                String::new()
            };
            let counts = format!(
                "{} updated | {} total | {} available | {unavailable} unavailable",
                it.updated_replicas, it.replicas, it.available_replicas
            );
            page.field(0, "Replicas", desired + &counts);
        }
        page.conditions(&status.conditions, true);
        self.events(&mut page, &(id.into(), String::new()), None, now);
        page
    }

    fn service(&self, id: &ObjectId, now: Time) -> Page {
        let (mut page, it) = (named(&id.name, &id.namespace), &self.state.endpoints[id]);
        page.field(0, "Kind", &id.kind);
        page.field(
            0,
            "Endpoints",
            format!(
                "{} ready | {} serving | {} terminating",
                it.ready, it.serving, it.terminating
            ),
        );
        if let Some(requests) = self.state.requests.get(id) {
            let (sent, lost) = requests.by(now);
            page.field(
                0,
                "Requests",
                format!("{sent} sent | {} failed", requests.failed_by(now)),
            );
            let rows = lost.iter().map(|it| {
                vec![
                    it.requests.to_string(),
                    it.first.rounded().to_string(),
                    it.last.rounded().to_string(),
                    why_lost(it.loss).into(),
                ]
            });
            page.table(
                "Failures",
                std::iter::once(strings(["Requests", "First", "Last", "Why"]))
                    .chain(rows)
                    .collect(),
                true,
            );
        }
        page
    }

    fn object(&self, id: &ObjectId) -> Page {
        let (mut page, object) = (named(&id.name, &id.namespace), &self.state.objects[id]);
        page.field(0, "Kind", &id.kind);
        page.field(0, "Generation", object.generation);
        if object.deleting {
            page.field(0, "Deletion", "held by a finalizer");
        }
        let rows = object.conditions.iter().map(|it| {
            strings([
                it.kind.as_str(),
                &it.status.to_string(),
                &it.observed_generation.to_string(),
                it.reason.as_str(),
                &it.message,
            ])
        });
        page.table(
            "Conditions",
            std::iter::once(strings([
                "Type",
                "Status",
                "Observed Generation",
                "Reason",
                "Message",
            ]))
            .chain(rows)
            .collect(),
            true,
        );
        page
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
        Controller::Job(_) => Some(format!("Job/{}", spec.id.name)),
        _ => Some(format!("{}/{}", spec.id.api_kind(), spec.id.name)),
    }
}

fn named(name: &str, namespace: &str) -> Page {
    let mut page = Page::default();
    page.field(0, "Name", name);
    page.field(0, "Namespace", namespace);
    page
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
fn describe_probe(probe: &Probe, spelt_out: bool) -> String {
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
