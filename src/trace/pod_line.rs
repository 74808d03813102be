//! One pod over a whole trace.

use std::sync::Arc;

use super::{
    Band, Cause, ContainerLine, Event, EventReason, Fraction, PodRef, Row, Sighting, Steps, Text,
};
use crate::kernel::Time;

/// A pod that is scheduled sooner than this is not shown as pending.
const PROMPT_SCHEDULING: Time = Time::SECOND;
/// A row that is placed to within this is not in doubt, since kubectl counts in whole seconds.
const EXACT_ENOUGH: Time = Time::secs(3);

/// One pod over a whole trace.
#[derive(Clone, Debug)]
pub struct PodLine {
    pub pod: Arc<PodRef>,
    pub spec: Option<usize>,
    pub created: Time,
    pub gone: Option<Time>,
    pub node: Option<Arc<str>>,
    pub containers: Vec<ContainerLine>,
    /// The pod as its cells show it, while nothing is known of its containers.
    pub whole: ContainerLine,
    /// STATUS, for as long.
    pub statuses: Steps<Text>,
    /// Whether nothing is known of it.
    pub is_unseen: Steps<bool>,
    /// The stretches within which some row was printed, where the input does not tell just when.
    pub doubts: Vec<(Time, Time)>,
    /// The most by which any row of those that have bounds may be misplaced.
    pub vagueness: Time,
    /// It is a real pod, and was there before its first row.
    pub has_unseen_past: bool,
    pub ready: Steps<Fraction>,
    /// The Ready condition.
    pub is_ready: Steps<bool>,
    pub restarts: Steps<u32>,
}

impl PodLine {
    pub fn new(now: Time, row: &Row) -> PodLine {
        PodLine {
            pod: row.pod.clone(),
            spec: row.spec,
            created: now,
            gone: None,
            node: None,
            containers: Vec::new(),
            whole: ContainerLine::default(),
            statuses: Steps::default(),
            is_unseen: Steps::default(),
            doubts: Vec::new(),
            vagueness: Time::ZERO,
            has_unseen_past: row.pod.uid.is_empty() && row.age.0 > EXACT_ENOUGH,
            ready: Steps::default(),
            is_ready: Steps::default(),
            restarts: Steps::default(),
        }
    }

    pub fn container(&self, name: &str) -> Option<&ContainerLine> {
        self.containers.iter().find(|line| *line.name == *name)
    }

    /// The container's line, which begins with the pod however late it is first heard of.
    pub fn container_entry(&mut self, name: &Arc<str>) -> &mut ContainerLine {
        match self.containers.iter().position(|line| line.name == *name) {
            Some(index) => &mut self.containers[index],
            None => {
                let mut bands = Steps::default();
                for (since, band) in self.whole.bands.changes() {
                    let is_pending = *band == Band::Pending && self.node.is_some();
                    bands.set(*since, if is_pending { *band } else { Band::Starting });
                }
                if bands.changes().is_empty() {
                    bands.set(self.created, Band::Starting);
                }
                self.containers
                    .push_mut(ContainerLine::new(name.clone(), bands))
            }
        }
    }

    pub fn note_row(&mut self, now: Time, row: &Row) {
        self.ready.set(now, row.ready);
        self.is_ready.set(now, row.is_ready());
        self.restarts.set(now, row.restarts.count);
        self.gone = row.gone.then_some(now);
        if row.node.is_some() && self.node.is_none() {
            self.node.clone_from(&row.node);
        }
        if self.containers.is_empty() {
            self.note_cells(now, row);
        }
        for (name, status) in row.containers.iter() {
            self.container_entry(name).note_status(now, status, row);
        }
    }

    fn note_cells(&mut self, now: Time, row: &Row) {
        let bands = &mut self.whole.bands;
        if row.has_only_cells() {
            bands.set(now, Band::of_cells(row));
            self.statuses.set(now, row.status.clone());
        } else if row.node.is_none() && row.containers.is_empty() {
            bands.set(now, Band::Pending);
        } else if now - self.created < PROMPT_SCHEDULING {
            bands.set(self.created, Band::Starting);
        } else {
            bands.set(now, Band::Starting);
        }
    }

    pub fn note_sighting(&mut self, now: Time, sighting: &Sighting) {
        self.is_unseen.set(now, false);
        if !sighting.holds {
            let just_after = now + Time::MILLISECOND;
            // A row with containers that does not hold was never seen, but worked out from a later one.
            let was_seen = self.statuses.last().is_some();
            self.is_unseen
                .set(if was_seen { just_after } else { now }, true);
            if self.containers.is_empty() {
                self.whole.bands.set(just_after, Band::Unknown);
            }
            for line in &mut self.containers {
                line.doubt_readiness(now);
            }
        }
        let (from, to) = (sighting.earliest, sighting.latest.unwrap_or(Time::NEVER));
        if to != Time::NEVER {
            self.vagueness = self.vagueness.max(now - from).max(to - now);
        }
        match self.doubts.last_mut() {
            Some(last) if from <= last.1 => last.1 = last.1.max(to),
            _ if to - from > EXACT_ENOUGH => self.doubts.push((from, to)),
            _ => {}
        }
    }

    /// Each container's line or, where none is known, that of the whole pod.
    pub fn lines(&self) -> &[ContainerLine] {
        match &self.containers[..] {
            [] => std::slice::from_ref(&self.whole),
            containers => containers,
        }
    }

    pub fn note_event(&mut self, now: Time, event: &Event) {
        // A recording's events name no container, but a kill's message does.
        let is_named = |line: &&mut ContainerLine| {
            event.reason == EventReason::Killing
                && event.message.split(' ').any(|word| *word == *line.name)
        };
        let line = match (&event.container, self.containers.len()) {
            (Some(name), _) if self.statuses.last().is_none() => self.container_entry(name),
            (_, 0) if event.reason == EventReason::Killing => return self.whole.kills.push(now),
            (_, 0) => &mut self.whole,
            (_, 1) => &mut self.containers[0],
            _ => match self.containers.iter_mut().find(is_named) {
                Some(line) => line,
                None => return,
            },
        };
        match (&event.reason, event.cause) {
            (EventReason::Killing, Some(_)) => line.note_kill(now),
            // A recorded event may arrive after the quick restart that it has led to.
            (EventReason::Killing, None)
                if event.uid.is_empty()
                    && line
                        .runs
                        .last()
                        .is_some_and(|run| now - run.started > Time::SECOND) =>
            {
                line.note_kill(now)
            }
            (EventReason::BackOff, Some(Cause::BackOff { .. })) => line.name_the_gap(Band::BackOff),
            // A simulated trace has probe records for these.
            (EventReason::Unhealthy, _) if event.uid.is_empty() => {
                line.note_failed_check(now, event.message.starts_with("Readiness"))
            }
            _ => {}
        }
    }
}
