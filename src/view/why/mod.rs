//! Why a pod is in the state that it is in, and what is counting down.

mod sentences;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::sentences::{of_cells, of_container, of_its_step, of_pod, of_probes};
use super::get::Table;
use super::live::{Live, text};
use super::prose::{because, failing};
use crate::kernel::Time;
use crate::spec::{PodSpec, ProbeKind};
use crate::trace::{
    BackOff, Body, Cause, ContainerState, EventReason, FaultSpell, Obstacle, ProbeResult, Record,
    Row, What,
};

/// A restart with no back-off that comes later than this has waited for something else, such as
/// its kubelet.
const LONGEST_PROMPT_RESTART: Time = Time::secs(5);

/// What has been decided about one container.
#[derive(Clone, Default)]
pub struct Facts {
    pub run: u32,
    pub started: Option<Time>,
    pub start_cause: Option<Cause>,
    /// How long the app takes to come up.
    pub startup: Time,
    /// The dependency that kept it from coming up at the last check.
    pub waits_for: Option<Arc<str>>,
    /// One that it needs to come up, and that was down when it started.
    pub started_without: Option<Arc<str>>,
    /// When, and with what code.
    pub exit: Option<(Time, i32)>,
    pub exit_before: Option<Time>,
    is_out_of_memory: bool,
    has_had_sigterm: bool,
    /// Its image is being pulled.
    is_pulling: bool,
    faults: Vec<FaultSpell>,
    pub kill: Option<(Time, Option<Cause>)>,
    /// The latest refusal of a start since the last start.
    pub refusal: Option<Cause>,
    /// By [`ProbeKind`], as of each probe's last record.
    pub probes: [ProbeFacts; 3],
}

/// How one probe stands.
#[derive(Clone, Copy, Default)]
pub struct ProbeFacts {
    pub failures: u32,
    /// What the count will be when a new run begins.
    carried_over: u32,
    /// The last check could not be run.
    pub errored: bool,
    /// Why the last check failed.
    pub obstacle: Option<Obstacle>,
}

impl Facts {
    /// The delay, and when it ends. Once the exit is in the kubelet's snapshot, the whole delay counts from it.
    pub fn back_off(&self) -> Option<(Time, Time)> {
        match self.refusal? {
            Cause::BackOff { delay, since } => Some((delay, self.back_off_ends(delay, since))),
            Cause::PullBackOff { delay, since } => Some((delay, since + delay)),
            _ => None,
        }
    }

    /// The kubelet wrote its entry at the last start.
    fn back_off_entry(&self, delay: Time) -> Option<BackOff> {
        self.started
            .map(|last_update| BackOff { delay, last_update })
    }

    /// A reset cuts it short.
    pub fn back_off_ends(&self, delay: Time, since: Time) -> Time {
        let since = self.exit.map_or(since, |exit| exit.0);
        let ends = |entry: BackOff| entry.served_at(since).min(entry.expires_at());
        self.back_off_entry(delay).map_or(since + delay, ends)
    }

    /// A clause to follow the time at which a back-off ends, if that is by its reset.
    pub fn reset_clause(&self, ends: Time) -> &'static str {
        if self.back_off_entry(Time::ZERO).map(BackOff::expires_at) == Some(ends) {
            ", when ten minutes since the last start reset it"
        } else {
            ""
        }
    }

    /// Why the probe's last check failed, as a clause.
    pub fn why_failing(&self, probe: ProbeKind) -> Option<String> {
        Some(failing(
            self.probes[probe as usize].obstacle?,
            self.startup,
            self.waits_for.as_deref(),
        ))
    }

    /// The probe that has killed this run, and why its checks failed.
    pub fn fatal_failure(&self) -> Option<(ProbeKind, String)> {
        match self.kill? {
            (_, Some(Cause::ProbeFailed { probe, .. })) => Some((probe, self.why_failing(probe)?)),
            _ => None,
        }
    }

    /// Why the current run began when it did.
    pub fn restart(&self) -> Option<String> {
        let (started, exit) = self.started.zip(self.exit_before)?;
        let waited = (started - exit).rounded();
        Some(match self.start_cause {
            Some(Cause::BackOffOver { delay, since, next }) if since == exit => {
                let late = Some((waited - delay).rounded()).filter(|late| *late > Time::ZERO);
                let late = late
                    .map(|late| format!(", and {late} more until the kubelet tried again"))
                    .unwrap_or_default();
                format!("after {waited}: the back-off of {delay}{late}. The next delay is {next}")
            }
            Some(cause @ Cause::BackOffOver { .. }) => {
                format!(
                    "with no wait, because the sync that killed it still counts from the run before: {}",
                    because(cause, started)
                )
            }
            Some(Cause::NoBackOffYet { .. }) if waited > LONGEST_PROMPT_RESTART => {
                format!("after {waited}, with no back-off")
            }
            Some(cause @ (Cause::BackOffReset { .. } | Cause::RunsRemoved)) => {
                format!("after {waited}: {}", because(cause, started))
            }
            Some(cause) => format!("with no wait: {}", because(cause, started)),
            None => format!("after {waited}"),
        })
    }
}

/// The facts of one pod's containers.
#[derive(Clone, Default)]
pub struct Why {
    pub containers: BTreeMap<Arc<str>, Facts>,
    /// The time of its last row, where a transcript says nothing of it from then on.
    unseen_since: Option<Time>,
}

impl Why {
    /// Takes a record of this pod.
    pub fn note(&mut self, record: &Record) {
        match &record.body {
            Body::Process(process) => {
                let facts = self
                    .containers
                    .entry(process.container.clone())
                    .or_default();
                match process.what {
                    What::Start => {
                        for probe in &mut facts.probes {
                            probe.failures = probe.carried_over;
                        }
                        let (exit_before, probes) = (facts.exit.map(|exit| exit.0), facts.probes);
                        *facts = Facts {
                            run: process.run,
                            started: Some(record.t),
                            start_cause: process.cause,
                            startup: process.startup,
                            started_without: process.waits_for.clone(),
                            faults: process.faults.clone(),
                            exit_before,
                            probes,
                            ..Facts::default()
                        };
                    }
                    What::Exit { code, oom } => {
                        facts.exit = Some((record.t, code));
                        facts.is_out_of_memory = oom;
                    }
                    What::Sigterm => {
                        facts.kill.get_or_insert((record.t, None));
                        facts.has_had_sigterm = true;
                    }
                    _ => {}
                }
            }
            Body::Sighting(sighting) => self.unseen_since = (!sighting.holds).then_some(record.t),
            Body::Probe(result) => {
                let facts = self.containers.entry(result.container.clone()).or_default();
                facts.waits_for.clone_from(&result.waits_for);
                facts.probes[result.probe as usize] = ProbeFacts {
                    failures: result.failures,
                    carried_over: result.failures_carried_over(),
                    errored: result.result == ProbeResult::Unknown,
                    obstacle: result.obstacle,
                };
            }
            Body::Event(event) => {
                match (
                    event
                        .container
                        .clone()
                        .map(|name| self.containers.entry(name).or_default()),
                    &event.reason,
                ) {
                    (Some(facts), EventReason::Killing) => {
                        facts.kill = Some((record.t, event.cause))
                    }
                    (Some(facts), EventReason::BackOff) => facts.refusal = event.cause,
                    (Some(facts), EventReason::Pulling) => facts.is_pulling = true,
                    (Some(facts), EventReason::Pulled | EventReason::Failed) => {
                        facts.is_pulling = false
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Each probe's count against its threshold, and each back-off's countdown.
    pub fn counters(&self, spec: Option<&PodSpec>, now: Time) -> Table {
        let mut table = vec![["Container", "Counter", "Stands at"].map(text).into()];
        for container in spec.iter().flat_map(|spec| &spec.containers) {
            let facts = self
                .containers
                .get(container.name.as_str())
                .cloned()
                .unwrap_or_default();
            for (kind, probe) in container.probes() {
                let count = match facts.probes[kind as usize] {
                    ProbeFacts { errored: true, .. } => "cannot be run".to_owned(),
                    ProbeFacts { failures, .. } if failures > probe.failure_threshold => {
                        format!("{failures} failures, past its {}", probe.failure_threshold)
                    }
                    ProbeFacts { failures, .. } => {
                        format!("{failures} of {} failures", probe.failure_threshold)
                    }
                };
                table.push(vec![
                    text(&container.name),
                    text(format!("{kind} probe")),
                    text(count),
                ]);
            }
            table.extend(facts.back_off().map(|(delay, ends)| {
                let left = if now < ends {
                    Live::default()
                        .until(ends)
                        .text(format!(" left of {delay}"))
                } else {
                    text(format!("{delay} is over"))
                };
                vec![text(&container.name), text("back-off"), left]
            }));
        }
        table
    }

    /// When what [`Why::lines`] says changes with no record.
    pub fn next_change(&self, now: Time) -> Option<Time> {
        let mut moments = Vec::new();
        for facts in self.containers.values() {
            moments.extend(facts.back_off().map(|(_, ends)| ends));
            moments.extend(
                facts
                    .faults
                    .iter()
                    .flat_map(|fault| [Some(fault.from), fault.to])
                    .flatten(),
            );
        }
        moments.into_iter().filter(|&moment| moment > now).min()
    }

    pub fn lines(&self, row: &Row, spec: Option<&PodSpec>, now: Time) -> Vec<Live> {
        if row.has_only_cells() {
            let unseen = self.unseen_since.map(|seen| {
                format!(
                    "That is its row of {}. The input says nothing of it from then until its next.",
                    seen.rounded()
                )
            });
            return of_cells(row).into_iter().chain(unseen).map(text).collect();
        }
        let mut lines: Vec<Live> = of_pod(row).into_iter().map(text).collect();
        for (name, status) in row.containers.iter() {
            let facts = self.containers.get(name).cloned().unwrap_or_default();
            let container = spec.and_then(|spec| {
                spec.containers
                    .iter()
                    .find(|container| *container.name == **name)
            });
            lines.extend(of_container(name, &facts, status, row, now));
            lines.extend(
                of_its_step(name, container, &facts, status, row, now)
                    .into_iter()
                    .map(text),
            );
            if let Some(container) = container.filter(|_| {
                facts.started.is_some()
                    && facts.exit.is_none()
                    && status.state == ContainerState::Running
            }) {
                lines.extend(of_probes(container, &facts, status).into_iter().map(text));
            }
        }
        lines
    }
}
