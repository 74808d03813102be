//! Once all is read: gives each event, log and manifest to its pod, and sets each pod's clock.

use std::collections::{BTreeMap, BTreeSet};

use super::gather::{Gatherer, InvolvedObject};
use super::stand_in;
use super::template::Template;
use crate::diagnose::facts::{
    Clock, EventEvidence, Evidence, PodEvidence, SLACK, Signal, State, When,
};
use crate::kernel::Time;
use crate::spec::Role;

impl Gatherer {
    /// `now` is when the output was taken, if the caller knows.
    pub fn finish(mut self, now: Option<Time>) -> Evidence {
        let other_warnings = self.hand_out_events();
        self.hand_out_logs();
        let mut pods = std::mem::take(&mut self.pods);
        join_unnamed(&mut pods);
        share_namespaces(&mut pods);
        let mut templates: BTreeMap<Option<&str>, Vec<&Template>> = BTreeMap::new();
        for template in &self.templates {
            templates
                .entry(template.name.as_deref())
                .or_default()
                .push(template);
        }
        for pod in &mut pods {
            pod.clock.now = self.latest;
            put_events_in_order(pod);
            if pod.owner.is_none() {
                pod.owner = pod
                    .stem()
                    .filter(|stem| self.jobs.contains(*stem))
                    .map(|job| ("job".to_owned(), job.to_owned()));
            }
            stand_in::complete(pod);
            tell_sidecars(pod);
            if let Some(template) = template_of(pod, &templates, &self.templates) {
                template.supply(pod);
            }
            pod.clock = clock_of(pod, now);
            let names = pod
                .containers
                .iter()
                .flat_map(|it| [&it.spec.name, &it.spec.image]);
            names
                .chain(&pod.name)
                .chain(&pod.namespace)
                .chain(&pod.node)
                .for_each(|name| self.secrets.make_public(name));
        }
        Evidence {
            pods,
            other_warnings,
            secrets: self.secrets,
            // Commands that go to several clusters do not say which is the pod's.
            cluster_flags: Some(self.cluster_flags)
                .filter(|all| all.len() == 1)
                .into_iter()
                .flatten()
                .flatten()
                .collect(),
            stated_version: self.stated_version,
            worded_version: self.worded_version,
            was_cut: self.was_cut,
        }
    }

    /// Returns the warnings of other objects. Where the input has no pod, they stand in for its pods.
    fn hand_out_events(&mut self) -> Vec<(String, EventEvidence)> {
        let has_dump = self.pods.iter().any(|pod| pod.uid.is_some());
        let has_rows = self.pods.iter().any(|pod| !pod.rows.is_empty());
        let mut others: Vec<(InvolvedObject, EventEvidence)> = Vec::new();
        for (subject, event) in std::mem::take(&mut self.events) {
            let found = self
                .find(subject.namespace.as_ref(), subject.name.as_ref())
                .map(|place| &self.pods[place]);
            let is_of_predecessor = found
                .and_then(|pod| pod.uid.as_ref().zip(subject.uid.as_ref()))
                .is_some_and(|(own, other)| own != other);
            let is_new = found.is_none();
            if subject.kind.is_some() {
                others.extend(event.is_warning.then_some((subject, event)));
            } else if !(is_of_predecessor || is_new && has_dump) {
                let pod = self.entry(subject.namespace, subject.name);
                pod.is_unlisted |= is_new && has_rows;
                pod.events.push(event);
            }
        }
        if self.pods.is_empty() {
            for (subject, event) in std::mem::take(&mut others) {
                let owner = subject
                    .kind
                    .filter(|kind| !kind.is_empty())
                    .zip(subject.name);
                match self.pods.iter_mut().rfind(|pod| pod.owner == owner) {
                    Some(pod) => pod.events.push(event),
                    None => self.pods.push(PodEvidence {
                        owner,
                        events: vec![event],
                        ..PodEvidence::default()
                    }),
                }
            }
        }
        let named = |subject: InvolvedObject| {
            [subject.kind, subject.name]
                .into_iter()
                .flatten()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("/")
        };
        others
            .into_iter()
            .map(|(subject, event)| (named(subject), event))
            .collect()
    }

    /// Errors with no command before them go to the one pod that the paste dwells on.
    fn hand_out_logs(&mut self) {
        let logs = std::iter::once(std::mem::take(&mut self.stray_errors))
            .chain(std::mem::take(&mut self.logs));
        for log in logs.filter(|log| !log.is_empty()) {
            let named = self.find(log.namespace.as_ref(), log.pod.as_ref());
            let only = || {
                only_one(&self.pods, |pod| pod.rows.is_empty() || pod.was_described)
                    .or(only_one(&self.pods, has_troubled_row))
            };
            let may_be_meant =
                |&place: &usize| log.pod.is_none() || self.pods[place].name.is_none();
            if let Some(place) = named.or_else(|| only().filter(may_be_meant)) {
                self.pods[place].is_log_its_own = log.is_asked_for;
                self.pods[place].log = log.into_lines();
            }
        }
    }
}

fn only_one(pods: &[PodEvidence], is_it: impl Fn(&PodEvidence) -> bool) -> Option<usize> {
    let mut places = (0..pods.len()).filter(|&place| is_it(&pods[place]));
    places.next().filter(|_| places.next().is_none())
}

fn has_troubled_row(pod: &PodEvidence) -> bool {
    pod.rows.last().is_some_and(|row| {
        row.status != "Completed"
            && (row.status != "Running" || row.ready.is_some_and(|(ready, all)| ready < all))
    })
}

/// A block that names no pod, pasted beside the rows of one troubled workload or the events of one pod, is of that.
fn join_unnamed(pods: &mut Vec<PodEvidence>) {
    let Some(unnamed) = only_one(pods, |pod| {
        pod.name.is_none() && pod.rows.is_empty() && pod.owner.is_none()
    }) else {
        return;
    };
    let has_restarted =
        |pod: &PodEvidence| pod.rows.last().is_some_and(|row| row.restarts > Some(0));
    let is_lacking = |pod: &PodEvidence| {
        pod.name.is_some() && (pod.containers.is_empty() || pods[unnamed].containers.is_empty())
    };
    let choices: [&dyn Fn(&PodEvidence) -> bool; 3] = [&has_troubled_row, &has_restarted, &|pod| {
        pod.rows.is_empty() || pods.len() == 2
    }];
    let candidates = choices.iter().map(|is_it| {
        (0..pods.len())
            .filter(|&place| is_lacking(&pods[place]) && is_it(&pods[place]))
            .collect::<Vec<_>>()
    });
    let Some(places) = candidates.into_iter().find(|places| !places.is_empty()) else {
        return;
    };
    let family = |place: usize| {
        pods[place]
            .workload()
            .map(|id| id.name)
            .or(pods[place].stem().map(str::to_owned))
    };
    if places.len() > 1
        && places
            .iter()
            .any(|&place| family(place).is_none() || family(place) != family(places[0]))
    {
        return;
    }
    let mut block = std::mem::take(&mut pods[unnamed]);
    let pod = &mut pods[places[0]];
    if pod.containers.is_empty() && pod.phase.is_none() {
        block.name = pod.name.take();
        block.namespace = block.namespace.or(pod.namespace.take());
        block.rows = std::mem::take(&mut pod.rows);
        std::mem::swap(pod, &mut block);
    } else if pod.containers.is_empty() {
        pod.containers = block.containers;
    }
    pod.was_described |= block.was_described;
    pod.events.append(&mut block.events);
    if pod.log.is_empty() {
        (pod.log, pod.is_log_its_own) = (block.log, block.is_log_its_own);
    }
    pods.remove(unnamed);
}

/// The rows of one table are of one namespace, which the description of any of them gives.
fn share_namespaces(pods: &mut [PodEvidence]) {
    let listed = pods.iter().filter(|pod| !pod.rows.is_empty());
    let known: BTreeSet<String> = listed.filter_map(|pod| pod.namespace.clone()).collect();
    for pod in pods
        .iter_mut()
        .filter(|pod| known.len() == 1 && !pod.rows.is_empty())
    {
        pod.namespace = known.first().cloned();
    }
}

/// Oldest first. A row with no time keeps its place after the row before it.
fn put_events_in_order(pod: &mut PodEvidence) {
    let clock = pod.clock;
    let mut age = Time::NEVER;
    let mut aged: Vec<(Time, EventEvidence)> = Vec::new();
    for event in without_repeats(std::mem::take(&mut pod.events)) {
        age = clock.age_of(event.last).unwrap_or(age);
        aged.push((age, event));
    }
    aged.sort_by_key(|(age, event)| (event.is_status, std::cmp::Reverse(*age)));
    pod.events = aged.into_iter().map(|(_, event)| event).collect();
    // Whatever came before the scheduler's last word is of an earlier pod of the same name.
    let is_of_scheduler = |event: &&EventEvidence| {
        event.signal == Signal::Scheduled
            || event.signal == Signal::Unschedulable && pod.node.is_none()
    };
    let scheduled = pod
        .events
        .iter()
        .filter(is_of_scheduler)
        .filter_map(|event| event.last)
        .next_back();
    pod.events.retain(|event| {
        let is_before = clock
            .age_of(event.last)
            .zip(clock.age_of(scheduled))
            .is_some_and(|(own, scheduled)| own > scheduled + SLACK * 10);
        !is_before || event.signal == Signal::Unschedulable
    });
}

/// `describe` and `get events` show the same events, and a watch shows each count. The row that says
/// most is kept. Two series in one table are both real, as after a restart of the kubelet.
fn without_repeats(events: Vec<EventEvidence>) -> Vec<EventEvidence> {
    let mut kept: Vec<EventEvidence> = Vec::new();
    let mut places: BTreeMap<(String, String), Vec<usize>> = BTreeMap::new();
    for event in events {
        let alike = places
            .entry((event.reason.clone(), event.message.clone()))
            .or_default();
        let is_same = |&&place: &&usize| {
            let other: &EventEvidence = &kept[place];
            let is_of_same = other.container == event.container
                || other.container.is_none()
                || event.container.is_none();
            is_of_same
                && other.is_status == event.is_status
                && (other.table != event.table || other.first == event.first)
        };
        match alike.iter().rev().take(8).find(is_same) {
            Some(&place) if event.count >= kept[place].count => kept[place] = event,
            Some(_) => {}
            None => {
                alike.push(kept.len());
                kept.push(event);
            }
        }
    }
    kept
}

/// By the names that the pod's own points to or, for a pod with no name, the only one that there is.
fn template_of<'a>(
    pod: &PodEvidence,
    by_name: &BTreeMap<Option<&str>, Vec<&'a Template>>,
    all: &'a [Template],
) -> Option<&'a Template> {
    let workload = pod.workload().map(|id| id.name);
    let without_ordinal = pod
        .name
        .as_deref()
        .and_then(|name| name.rsplit_once('-'))
        .map(|(stem, _)| stem);
    let names = [workload.as_deref(), pod.name.as_deref(), without_ordinal]
        .into_iter()
        .flatten()
        .map(Some)
        .chain([None]);
    let only = all.first().filter(|_| all.len() == 1 && pod.name.is_none());
    names
        .filter_map(|name| by_name.get(&name))
        .flatten()
        .copied()
        .chain(only)
        .find(|template| template.may_make(pod))
}

fn clock_of(pod: &PodEvidence, given: Option<Time>) -> Clock {
    let of_status = pod.latest_timestamp();
    let has_timestamps = of_status.is_some()
        || pod.deletion_due.and_then(When::instant).is_some()
        || pod
            .events
            .iter()
            .any(|event| event.last.and_then(When::instant).is_some());
    if given.is_some() || !has_timestamps {
        return Clock {
            now: given.max(of_status).unwrap_or_default(),
            leeway: Some(Time::SECOND),
        };
    }
    // A row may have been printed long before or after the rest, and then the events tell more.
    let is_current =
        |clock: &Clock| Some(clock.now + clock.leeway.unwrap_or_default() + SLACK) >= of_status;
    let linked = Clock::linked(links_of_events(pod))
        .filter(is_current)
        .or(Clock::linked(links_of_row(pod)).filter(is_current));
    let earliest = [
        of_status,
        after_oldest_event(pod),
        linked.map(|clock| clock.now),
    ]
    .into_iter()
    .flatten()
    .max();
    match linked {
        Some(Clock { now, leeway }) => {
            let earliest = of_status.unwrap_or(now).max(now);
            Clock {
                now: earliest,
                leeway: leeway.map(|leeway| (now + leeway - earliest).max(Time::SECOND)),
            }
        }
        None => Clock {
            now: earliest.unwrap_or_default().max(pod.clock.now),
            leeway: None,
        },
    }
}

fn links_of_events(pod: &PodEvidence) -> impl Iterator<Item = (Option<When>, Option<When>)> {
    let starts = pod.containers.iter().filter_map(|container| {
        let is_its = |event: &&EventEvidence| {
            event.signal == Signal::Started
                && (pod.containers.len() == 1 || event.container.as_deref() == container.name())
        };
        let series = || pod.events.iter().filter(is_its);
        let count = series()
            .filter_map(|event| event.count)
            .fold(0, u32::saturating_add);
        let started = container.running_since().or(container
            .ended()
            .and_then(|ended| ended.started)
            .filter(|_| !container.is_running()));
        // The rate limit may have held later starts back.
        (count > container.restarts?)
            .then(|| (started, series().next_back().and_then(|event| event.last)))
    });
    let scheduled = pod
        .events
        .iter()
        .rfind(|event| event.signal == Signal::Scheduled);
    starts.chain(scheduled.map(|event| (pod.accepted, event.last)))
}

fn links_of_row(pod: &PodEvidence) -> impl Iterator<Item = (Option<When>, Option<When>)> {
    let finished = pod
        .containers
        .iter()
        .filter_map(|it| it.last.as_ref()?.finished?.instant())
        .max();
    let row = pod.rows.last();
    row.into_iter().flat_map(move |row| {
        [
            (pod.created, row.created),
            (finished.map(When::At), row.restarted),
        ]
    })
}

/// A pod has been on its node for at least as long as the kubelet has told of it.
fn after_oldest_event(pod: &PodEvidence) -> Option<Time> {
    let of_kubelet = pod
        .events
        .iter()
        .filter(|event| event.signal != Signal::Unschedulable && event.signal.stage().is_some());
    let ages = of_kubelet.filter_map(|event| match event.first? {
        When::Ago(age) => Some(age),
        When::At(_) => None,
    });
    Some(pod.accepted?.instant()? + ages.max()?)
}

/// `describe` does not say which init containers are sidecars. One is if it has a probe, or runs
/// beside a container that comes after it.
fn tell_sidecars(pod: &mut PodEvidence) {
    let last_begun = pod
        .containers
        .iter()
        .rposition(|it| it.is_running() || it.waiting_for() == Some("CrashLoopBackOff"));
    let has_succeeded = pod.phase.as_deref() == Some("Succeeded");
    let is_described = pod.uid.is_none();
    for (place, container) in pod
        .containers
        .iter_mut()
        .enumerate()
        .filter(|(_, it)| it.is_init())
    {
        let was_stopped =
            has_succeeded && container.ended().is_some_and(|ended| ended.code != Some(0));
        let is_alive = matches!(container.state, State::Running(_) | State::Waiting(_))
            && Some(place) < last_begun;
        if container.spec.probes().next().is_some() || is_described && (was_stopped || is_alive) {
            container.spec.role = Role::Sidecar;
        }
    }
}
