//! What happens to one pod, a sentence for each record that is news.

use super::{Beat, PodStory, beat};
use crate::kernel::Time;
use crate::spec::{Container, Quantity, Role, about};
use crate::trace::{
    Body, Cause, Event, EventReason, ProbeAttempt, ProbeResult, Process, Record, Row, Usage, What,
};
use crate::view::prose::{because, failing, misbehaves, with_grace};
use crate::view::why::ProbeFacts;

impl PodStory {
    pub(super) fn note(&mut self, record: &Record) {
        let now = record.t;
        self.catch_up(now);
        let before = match &record.body {
            Body::Event(event) => self.event_beat(event, now),
            Body::Probe(result) => self.probe_beat(result, now),
            Body::Usage(usage) => self.usage_beat(usage, now),
            _ => None,
        };
        self.why.note(record);
        self.troubles.note(record, &self.why);
        match &record.body {
            Body::Process(process) => {
                self.beats.extend(self.process_beat(process, now));
                if let Some(dependency) = &process.waits_for {
                    let name = &process.container;
                    let text =
                        format!("The start of {name} waits for {dependency}, which is down.");
                    self.beats.push(beat(now, &[name, dependency], text));
                }
                self.foresee(process, now);
                if let What::Exit { .. } = process.what {
                    self.usage.remove(&process.container);
                }
            }
            Body::Row(row) if row.has_only_cells() && !row.gone => self.cells_beat(row, now),
            Body::Row(row) => self.row_beats(row, now),
            _ => self.beats.extend(before),
        }
    }

    pub(super) fn catch_up(&mut self, now: Time) {
        self.foreseen.sort_by_key(|(_, beat)| beat.t);
        let due = self.foreseen.partition_point(|(_, beat)| beat.t <= now);
        self.beats
            .extend(self.foreseen.drain(..due).map(|(_, beat)| beat));
    }

    /// A start tells when the run's faults begin, and an exit forestalls them.
    fn foresee(&mut self, process: &Process, now: Time) {
        let name = &process.container;
        if let What::Exit { .. } = process.what {
            self.foreseen.retain(|(container, _)| container != name);
        }
        for fault in &process.faults {
            let text = format!("{name} {}.", misbehaves(fault));
            self.foreseen.push((
                name.clone(),
                beat(fault.from.max(now), &[name, &fault.effect], text),
            ));
        }
    }

    fn container(&self, name: &str) -> Option<&Container> {
        let workload = self.workload.as_ref()?;
        Some(&workload.pod.containers[workload.container(name)?])
    }

    fn first_start(&self, name: &str) -> String {
        let Some(container) = self.container(name) else {
            return format!("{name} starts.");
        };
        let role = match container.role {
            Role::Init => ". It is an init container, so the next waits until it has finished",
            Role::Sidecar => ". It is a sidecar, so the next waits only until it has started",
            Role::Regular => "",
        };
        let hook = if container.post_start.is_some() {
            ". Its postStart hook runs, and the status waits for that"
        } else {
            ""
        };
        format!("{name} starts{role}{hook}.")
    }

    /// What comes between a kill's beginning and SIGTERM.
    fn before_sigterm(&self, name: &str, cause: Cause) -> &'static str {
        match self.container(name) {
            Some(container) if container.pre_stop.is_some() && cause.grace() > Some(Time::ZERO) => {
                " Its preStop hook runs first."
            }
            Some(container)
                if container.role == Role::Sidecar
                    && matches!(
                        cause,
                        Cause::Deleted { .. } | Cause::DeadlineExceeded { .. }
                    ) =>
            {
                " As a sidecar, it waits for the containers after it to stop."
            }
            _ => "",
        }
    }

    fn process_beat(&self, process: &Process, now: Time) -> Option<Beat> {
        let (name, facts) = (
            &*process.container,
            self.why.containers.get(&process.container)?,
        );
        Some(match (&process.what, facts.kill) {
            (What::Start, _) => match (facts.restart(), process.cause) {
                (None, _) => beat(now, &[name, "start"], self.first_start(name)),
                (Some(how), cause) => {
                    let shape = match cause {
                        Some(Cause::BackOffOver { delay, since, .. }) => {
                            format!("{delay} {}", Some(since) == facts.exit_before)
                        }
                        cause => format!("{:?}", cause.as_ref().map(std::mem::discriminant)),
                    };
                    beat(
                        now,
                        &[name, "restart", &shape],
                        format!("Restart {} of {name} comes {how}.", process.run),
                    )
                }
            },
            (What::Exit { .. }, _) if process.cause == Some(Cause::Rebooted) => beat(
                now,
                &[name, "reboot"],
                format!("{name} ends with its node."),
            ),
            (What::Exit { code, oom }, None) => {
                let limit = self
                    .usage
                    .get(name)
                    .filter(|it| it.memory.is_some())
                    .and_then(|it| it.memory_limit);
                let how = if let Some(limit) = limit.filter(|_| *oom) {
                    format!(
                        "reaches its memory limit of {} and is OOM-killed (137)",
                        Quantity::near(limit as f64)
                    )
                } else if *oom {
                    "runs out of memory and is OOM-killed (137)".to_owned()
                } else {
                    format!("exits with {code}")
                };
                beat(
                    now,
                    &[name, &how],
                    format!("{name} {how} after {}.", (now - facts.started?).rounded()),
                )
            }
            (What::Exit { code, .. }, Some((killed, _))) if now - killed >= Time::SECOND => {
                let how = if *code == 137 {
                    "outlasts its grace period and gets SIGKILL".to_owned()
                } else {
                    format!("exits with {code}")
                };
                beat(
                    now,
                    &[name, &how],
                    format!(
                        "{name} {how}, {} after the kill began.",
                        (now - killed).rounded()
                    ),
                )
            }
            (What::Sigterm, Some((killed, _))) if now - killed >= Time::SECOND => beat(
                now,
                &[name, "sigterm"],
                format!(
                    "{name} gets SIGTERM, {} after the kill began.",
                    (now - killed).rounded()
                ),
            ),
            _ => return None,
        })
    }

    /// Only a start that is throttled, and a backlog that begins, are news.
    fn usage_beat(&mut self, usage: &Usage, now: Time) -> Option<Beat> {
        let name = &usage.container;
        let before = self.usage.insert(name.clone(), usage.clone());
        let startup = self
            .why
            .containers
            .get(name)
            .map_or(Time::ZERO, |facts| facts.startup);
        let limit = usage
            .cpu_limit
            .filter(|_| usage.is_throttled())
            .map(Quantity::near);
        if let Some(limit) = limit.filter(|_| before.is_none() && startup > Time::ZERO) {
            let text = format!(
                "{name} is throttled to its CPU limit of {limit}, and needs {} to start.",
                startup.rounded()
            );
            return Some(beat(now, &[name, "throttled"], text));
        }
        let grows = usage.backlog.value == 0.0 && usage.backlog.per_second > 0.0;
        let held = limit
            .map(|limit| format!(", at its CPU limit of {limit}"))
            .unwrap_or_default();
        let text = format!(
            "{name} falls behind by {} requests a second{held}.",
            about(usage.backlog.per_second)
        );
        grows.then(|| beat(now, &[name, "behind"], text))
    }

    fn event_beat(&self, event: &Event, now: Time) -> Option<Beat> {
        let name = event.container.as_deref().unwrap_or_default();
        let facts = self.why.containers.get(name).cloned().unwrap_or_default();
        Some(match (&event.reason, event.cause) {
            (EventReason::Killing, Some(cause)) => beat(
                now,
                &[name, &event.message],
                format!(
                    "{name} is killed: {}.{}",
                    with_grace(cause, now),
                    self.before_sigterm(name, cause)
                ),
            ),
            (_, Some(cause @ Cause::BackOff { delay, since })) if facts.refusal.is_none() => {
                let exit = facts.exit.map_or(since, |exit| exit.0);
                let ends = facts.back_off_ends(delay, since);
                let why = if since == exit {
                    String::new()
                } else {
                    format!(
                        ": {}, so the whole delay is served from this exit",
                        because(cause, now)
                    )
                };
                beat(
                    now,
                    &[name, "wait", &delay.to_string()],
                    format!(
                        "{name} must wait {delay}, until {}{}{why}.",
                        ends.rounded(),
                        facts.reset_clause(ends)
                    ),
                )
            }
            (_, Some(cause @ Cause::PullBackOff { delay, since }))
                if facts.refusal != Some(cause) =>
            {
                let text = format!(
                    "The image of {name} could not be pulled. The next try must wait {delay}, until {}.",
                    (since + delay).rounded()
                );
                beat(now, &[name, "pull", &delay.to_string()], text)
            }
            (EventReason::Pulled, _)
                if let Some((_, took)) = event.message.split_once("\" in ")
                    && !took.starts_with("0s") =>
            {
                let took = took.split(' ').next().unwrap_or_default();
                beat(
                    now,
                    &[name, "pulled"],
                    format!("The image of {name} has been pulled, which took {took}."),
                )
            }
            (
                EventReason::Killing
                | EventReason::FailedPreStopHook
                | EventReason::FailedScheduling
                | EventReason::TaintManagerEviction
                | EventReason::ErrImageNeverPull,
                _,
            ) => beat(
                now,
                &[event.reason.as_str()],
                format!("{}.", event.message.trim_end_matches('.')),
            ),
            _ => return None,
        })
    }

    fn probe_beat(&self, result: &ProbeAttempt, now: Time) -> Option<Beat> {
        let (name, probe) = (&*result.container, result.probe);
        let facts = self.why.containers.get(name).cloned().unwrap_or_default();
        let ProbeFacts {
            failures, errored, ..
        } = facts.probes[probe as usize];
        let text = match result.result {
            ProbeResult::Failure if self.troubles.is_news(result) => {
                let why = failing(result.obstacle?, facts.startup, result.waits_for.as_deref());
                format!("The {probe} probe of {name} fails: {why}.")
            }
            ProbeResult::Unknown if !errored => {
                format!(
                    "The {probe} probe of {name} cannot be run, which counts as neither a failure nor a pass."
                )
            }
            ProbeResult::Success
                if failures < result.threshold && probe == crate::spec::ProbeKind::Liveness =>
            {
                format!(
                    "The {probe} probe of {name} passes after {failures} of {} failures, which clears the count.",
                    result.threshold
                )
            }
            _ => return None,
        };
        Some(beat(now, &[&text], text.clone()))
    }

    fn cells_beat(&mut self, row: &Row, now: Time) {
        let Row { ready, status, .. } = row;
        let cells = Some((*ready, status.clone(), row.restarts.count));
        if std::mem::replace(&mut self.cells, cells.clone()) != cells {
            let text = format!(
                "It shows {ready} {status}, with RESTARTS {}.",
                row.restarts.count
            );
            self.beats
                .push(beat(now, &[&ready.to_string(), status], text));
        }
    }

    fn row_beats(&mut self, row: &Row, now: Time) {
        let new = (row.ready, row.is_ready(), row.phase);
        let old = self.last.replace(new).unwrap_or(new);
        let mut say = |shape: &str, text: String| self.beats.push(beat(now, &[shape], text));
        if row.is_evicted() && !std::mem::replace(&mut self.is_evicted, true) {
            say("evicted", "The pod is evicted.".to_owned());
        }
        let several = row.containers.len() > 1;
        let causes = row.containers.iter().filter_map(|(name, status)| {
            Some(format!(
                "{}{}",
                if several {
                    format!("for {name}, ")
                } else {
                    String::new()
                },
                because(status.cause?, now)
            ))
        });
        let causes: Vec<String> = causes
            .chain(row.cause.map(|cause| because(cause, now)))
            .collect();
        let why = if causes.is_empty() {
            String::new()
        } else {
            format!(": {}", causes.join("; "))
        };
        if row.gone {
            say("gone", "The pod is gone.".to_owned());
        } else if old.0 != new.0 {
            say(&new.0.to_string(), format!("READY is {}{why}.", new.0));
        } else if old.1 != new.1 {
            let status = if new.1 { "True" } else { "False" };
            say(status, format!("The Ready condition is {status}{why}."));
        }
        if old.2 != new.2 && new.2.is_terminal() && !row.is_deleting() {
            say(
                "end",
                format!(
                    "The pod ends in phase {}, with STATUS {}.",
                    new.2, row.status
                ),
            );
        }
    }
}
