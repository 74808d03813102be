//! The pod of a case as a scenario, and what a run of that shows of its container.

use super::hypothesis::Hypothesis;
use crate::analysis::follow::{Follower, Step, alone, follow};
use crate::diagnose::facts::{PodEvidence, SLACK, Signal};
use crate::diagnose::judge::{Case, Cause, Verdict};
use crate::diagnose::read::{http_get, masked_exec, set_probe};
use crate::kernel::Time;
use crate::spec::{
    App, Container, ContainerPort, Controller, DEFAULT_TASK_TIME, Exit, Hook, ObjectId, PodSpec,
    Port, Probe, ProbeKind, Reason, RestartPolicy, Role, Scenario, Settings, Span, Version,
    Workload,
};
use crate::trace::{Detail, ProbeResult, What};

pub const DEFAULT_GRACE: Time = Time::secs(30);
/// A pod that has been restarting for a year stays under this.
const MOST_EVENTS: u64 = 20_000_000;
const USUAL_PORT: u16 = 8080;

/// A pod whose containers are healthy, but for what `hypothesis` says of one.
#[derive(Clone)]
pub struct Model {
    pub pod: PodSpec,
    pub apps: Vec<App>,
    pub index: usize,
    pub version: Version,
    /// How much later than on a quick node its first container started.
    pub late_by: Time,
    /// The input lacks the failing probe's settings, so it has the defaults.
    pub is_probe_assumed: bool,
    pub hypothesis: Hypothesis,
}

impl Model {
    pub fn of(case: &Case, verdict: Verdict) -> Model {
        let pod = &case.pod;
        let mut containers: Vec<Container> =
            pod.containers.iter().map(|it| it.spec.clone()).collect();
        let mut apps: Vec<App> = (0..containers.len())
            .map(|index| healthy_app(pod, index))
            .collect();
        let own = &mut containers[case.index];
        let assumed = verdict.probe.filter(|&kind| own.probe(kind).is_none());
        if let Some(kind) = assumed {
            let shown = case.probed(kind);
            let (port, path) = (
                shown.and_then(|check| check.port),
                shown.and_then(|check| check.path.as_deref()),
            );
            let handler = http_get(
                path.unwrap_or("/"),
                Port::Number(port.unwrap_or(USUAL_PORT)),
                shown.is_some_and(|check| check.is_https),
            );
            set_probe(own, kind, Some(Probe::new(handler, |_| None)));
        }
        if verdict.cause == Cause::PostStartFails {
            own.post_start = Some(Hook {
                unmasked: None,
                handler: masked_exec(),
                origin: Default::default(),
            });
        }
        if containers
            .iter()
            .all(|container| container.role != Role::Regular)
        {
            containers.push(Container::default());
            apps.push(App::default());
        }
        for (index, container) in containers.iter_mut().enumerate() {
            complete(
                container,
                &Case {
                    index: index.min(pod.containers.len() - 1),
                    ..case.clone()
                },
                index,
            );
        }
        // A cut paste may have its init containers after the others.
        let mut order: Vec<usize> = (0..containers.len()).collect();
        order.sort_by_key(|&index| containers[index].role == Role::Regular);
        let mut model = Model {
            pod: PodSpec {
                containers: order
                    .iter()
                    .map(|&index| containers[index].clone())
                    .collect(),
                restart_policy: restart_policy(case),
                termination_grace_period_seconds: pod.grace.unwrap_or(DEFAULT_GRACE),
                requests: pod.requests,
                ..PodSpec::default()
            },
            apps: order.iter().map(|&index| apps[index].clone()).collect(),
            index: order
                .iter()
                .position(|&index| index == case.index)
                .expect("it is among them"),
            version: case.version,
            late_by: Time::ZERO,
            is_probe_assumed: assumed.is_some(),
            hypothesis: Hypothesis::default(),
        };
        model.late_by = model
            .lateness(case)
            .filter(|late| *late > SLACK)
            .unwrap_or_default();
        model
    }

    /// A pull, or a wait for a node, stands before the first start.
    fn lateness(&self, case: &Case) -> Option<Time> {
        let observed = case.pod_age()? - case.first_start()?.age;
        let simulated = *self.run(0, observed).starts.first()?;
        Some(observed - simulated)
    }

    pub fn with(&self, hypothesis: Hypothesis) -> Model {
        Model {
            hypothesis,
            ..self.clone()
        }
    }

    pub fn container(&self) -> &Container {
        &self.pod.containers[self.index]
    }

    pub fn settings(&self) -> Settings {
        Settings {
            version: self.version,
            ..Settings::default()
        }
    }

    pub fn workload(&self) -> Workload {
        let mut workload = Workload {
            id: ObjectId::new("pod", "default", "pod"),
            controller: Controller::Pod { is_static: false },
            pod: self.pod.clone(),
            apps: self.apps.clone(),
            ..Workload::default()
        };
        self.hypothesis.apply(&mut workload, self.index);
        workload
    }

    pub fn run(&self, seed: u64, duration: Time) -> SimulatedRuns {
        self.run_until(seed, duration, usize::MAX)
    }

    /// It stops early at the start of the run with this number.
    pub fn run_until(&self, seed: u64, duration: Time, run: usize) -> SimulatedRuns {
        let scenario = Scenario {
            seed,
            duration,
            max_events: MOST_EVENTS,
            scheduling_delay: Span::exactly(self.late_by),
            ..alone(self.workload(), self.settings())
        };
        let mut runs = SimulatedRuns {
            last_run: run,
            ..SimulatedRuns::default()
        };
        follow(&scenario, &self.container().name, &mut runs);
        runs
    }
}

/// An init container takes as long as it did.
fn healthy_app(pod: &PodEvidence, index: usize) -> App {
    let container = &pod.containers[index];
    let mut app = App::default();
    if container.spec.role == Role::Init {
        let lifetime = container.ended().and_then(|ended| ended.lifetime());
        app.base.exit = Some(Some(Exit {
            after: Span::exactly(lifetime.unwrap_or(DEFAULT_TASK_TIME)),
            ..Exit::default()
        }));
    }
    app
}

/// Fills in what `describe` leaves out. Before 1.34 it does not give the names of ports.
fn complete(container: &mut Container, case: &Case, index: usize) {
    if container.name.is_empty() {
        container.name = if index == 0 {
            "app".to_owned()
        } else {
            format!("app-{index}")
        };
    }
    if container.image.is_empty() {
        container.image = "unknown:1".to_owned();
    }
    for (kind, port) in container
        .clone()
        .probes()
        .filter_map(|(kind, probe)| Some((kind, probe.handler.port()?)))
    {
        if let Port::Name(name) = port
            && container.resolve(port).is_none()
            && case.pod.uid.is_none()
        {
            let declared = container.ports.first().map(|port| port.container_port);
            let container_port = case
                .probed(kind)
                .and_then(|check| check.port)
                .or(declared)
                .unwrap_or(USUAL_PORT);
            container
                .ports
                .retain(|port| port.container_port != container_port || !port.name.is_empty());
            container.ports.push(ContainerPort {
                protocol: Default::default(),
                name: name.clone(),
                container_port,
            });
        }
    }
}

/// `describe` does not give it either.
fn restart_policy(case: &Case) -> RestartPolicy {
    let pod = &case.pod;
    let is_task = pod.owner.as_ref().is_some_and(|(kind, _)| kind == "job")
        || matches!(pod.phase.as_deref(), Some("Failed" | "Succeeded"));
    let has_restarted =
        case.container().restarts > Some(0) || case.seen_as(&Signal::BackOff).is_some();
    pod.restart_policy
        .unwrap_or(match (is_task, has_restarted) {
            (false, _) => RestartPolicy::Always,
            (true, true) => RestartPolicy::OnFailure,
            (true, false) => RestartPolicy::Never,
        })
}

/// When each thing happened to the container in one simulation.
#[derive(Default)]
pub struct SimulatedRuns {
    last_run: usize,
    /// By run.
    pub starts: Vec<Time>,
    pub exits: Vec<Time>,
    pub kills: Vec<Time>,
    /// By [`ProbeKind`].
    pub failures: [Vec<Time>; 3],
    /// For each run that a probe gave up on: how long it had had when the last check was sent.
    pub allowed: Vec<Time>,
    /// At the end.
    pub is_ready: bool,
}

impl SimulatedRuns {
    pub fn lifetime(&self, run: usize) -> Option<Time> {
        Some(*self.exits.get(run)? - self.starts[run])
    }
}

impl Follower for SimulatedRuns {
    const DETAIL: Detail = Detail::Probes;

    fn note(&mut self, now: Time, step: Step<'_>) {
        match step {
            Step::Process(process) => match process.what {
                What::Start => self.starts.push(now),
                What::Exit { .. } => self.exits.push(now),
                _ => {}
            },
            Step::Check(check) if check.result == ProbeResult::Failure => {
                self.failures[check.probe as usize].push(now);
                if check.probe != ProbeKind::Readiness && check.reaches_threshold() {
                    self.allowed
                        .extend(self.starts.last().map(|&start| check.began - start));
                }
            }
            Step::Check(_) => {}
            Step::Killing => self.kills.push(now),
            Step::Status(status) => {
                self.is_ready = status.ready;
                // A run that could not be started has no process, so only its row tells of it.
                let reasons = [
                    status.reason.as_ref(),
                    status.last_state.as_ref().map(|last| &last.reason),
                ];
                if reasons.contains(&Some(&Reason::StartError))
                    && status.restart_count as usize >= self.starts.len()
                {
                    self.starts.push(now);
                    self.exits.push(now);
                }
            }
        }
    }

    fn has_enough(&self) -> bool {
        self.starts.len() > self.last_run
    }
}
