//! A transcript as the records of a trace, made as they are asked for.

use std::collections::BTreeSet;

use super::Transcript;
use super::sequels::Sequel;
use crate::kernel::Time;
use crate::spec::{Condition, ConditionType, Reason};
use crate::trace::{
    Age, Body, Header, Observed, Phase, PodRef, Record, Restarts, Row, Sighting, Sink,
};

/// As far as STATUS tells.
fn phase(status: &str) -> Phase {
    match status {
        "Running" | "CrashLoopBackOff" | "NotReady" => Phase::Running,
        "Pending" | "ContainerCreating" | "PodInitializing" => Phase::Pending,
        "Evicted" => Phase::Failed,
        _ => Phase::Unknown,
    }
}

impl Transcript {
    /// The time of its last row.
    pub fn end(&self) -> Time {
        self.placed.last().map_or(Time::ZERO, |last| last.time)
    }

    /// Whether it lists some pod more than once.
    pub fn has_history(&self) -> bool {
        let mut seen = BTreeSet::new();
        !self
            .rows
            .iter()
            .all(|row| seen.insert(&self.pods[row.pod as usize].id))
    }

    /// How many of its rows are of such a pod.
    pub fn rows_of(&self, is_it: impl Fn(&PodRef) -> bool) -> usize {
        let rows = self.rows.iter();
        rows.filter(|row| is_it(&self.pods[row.pod as usize].id))
            .count()
    }

    /// The age of its oldest pod at its first row.
    pub fn first_age(&self) -> Time {
        Time::ZERO
            - self
                .placed
                .iter()
                .map(|placed| placed.created)
                .fold(Time::ZERO, Time::min)
    }

    /// For a trace in which its first row comes at `shift`.
    pub fn header(&self, shift: Time) -> Header {
        let observed = Observed {
            clock: self
                .observed
                .clock
                .map(|clock| clock.plus(Time::ZERO - shift)),
            begins: shift.max(Time::ZERO),
            ..self.observed.clone()
        };
        Header {
            duration: Some(self.end() + shift),
            observed: Some(observed),
            ..Header::default()
        }
    }

    /// What a negative `shift` puts before time 0 comes at time 0.
    pub fn play(&self, shift: Time, sink: &mut dyn Sink) {
        let at = |time: Time, body: Body| Record {
            t: (time + shift).max(Time::ZERO),
            body,
        };
        let mut events = self.events.iter().peekable();
        // The row by which a pod is gone, and its own last.
        let mut departures = BTreeSet::new();
        for (place, (placed, &sequel)) in self.placed.iter().zip(&self.sequels).enumerate() {
            if sink.has_enough() {
                return;
            }
            while let Some((time, event)) = events.next_if(|(time, _)| *time < placed.time) {
                sink.record(at(*time, Body::Event(event.clone())));
            }
            while let Some(&(_, last)) = departures.first().filter(|&&(by, _)| by <= place) {
                departures.pop_first();
                sink.record(at(
                    placed.time,
                    Body::Row(Row {
                        gone: true,
                        ..self.row(last, shift)
                    }),
                ));
            }
            let row = self.row(place, shift);
            let gone = (sequel == Sequel::Gone).then(|| Row {
                gone: true,
                ..row.clone()
            });
            let sighting = Sighting {
                pod: row.pod.clone(),
                earliest: placed.earliest + shift,
                latest: (placed.latest != Time::NEVER).then(|| placed.latest + shift),
                holds: matches!(sequel, Sequel::Holds | Sequel::Gone),
            };
            for body in [Body::Row(row), Body::Sighting(sighting)]
                .into_iter()
                .chain(gone.map(Body::Row))
            {
                sink.record(at(placed.time, body));
            }
            if let Sequel::GoneBy(by) = sequel {
                departures.insert((by as usize, place));
            }
        }
        for (time, event) in events {
            sink.record(at(*time, Body::Event(event.clone())));
        }
    }

    fn row(&self, place: usize, shift: Time) -> Row {
        let (listed, placed) = (&self.rows[place], &self.placed[place]);
        let (pod, status) = (
            &self.pods[listed.pod as usize],
            &self.statuses[listed.status as usize],
        );
        let is_ready = listed.ready.ready == listed.ready.total && listed.ready.total > 0;
        let reason = (!is_ready).then_some(Reason::ContainersNotReady);
        let age = |seconds: u32| Age(Time::secs(seconds.into()));
        Row {
            pod: pod.id.clone(),
            ready: listed.ready,
            status: status.clone(),
            restarts: Restarts {
                count: listed.restarts,
                ago: listed.ago.map(age),
            },
            age: listed.age.map(age).unwrap_or_default(),
            phase: phase(status),
            reason: None,
            conditions: vec![Condition::new(ConditionType::Ready, is_ready, reason)].into(),
            containers: std::iter::empty().collect(),
            spec: None,
            node: pod.node.clone(),
            created_at: Some(placed.created + shift),
            restarted_at: listed.ago.map(|_| placed.restarted + shift),
            deleted_at: None,
            cause: None,
            gone: false,
        }
    }
}
