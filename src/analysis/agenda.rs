//! An optimisation: which expectations are worth testing at a moment. One is tested as its span
//! begins and as it ends, and in between only when a record may have decided it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::kernel::Time;
use crate::spec::{Expectation, Field, Moment, ObjectId, Span, Subject};
use crate::trace::{PodRef, Row};

/// The expectations that have a span, by their places.
#[derive(Default)]
pub struct Agenda {
    /// When each must be tested whatever happens, the earliest last.
    edges: Vec<(Time, usize)>,
    /// Those that have begun and are undecided, by the object or the owner that they are about.
    open: BTreeMap<ObjectId, BTreeSet<usize>>,
    /// Those of them that are about an amount which changes between records.
    drifting: BTreeSet<usize>,
    touched: BTreeSet<usize>,
}

fn about(expectation: &Expectation) -> &ObjectId {
    match &expectation.subject {
        Subject::Object(id) => id,
        Subject::Pods { pods, .. } | Subject::Run { pods, .. } => &pods.owner,
    }
}

pub fn drifts(expectation: &Expectation) -> bool {
    use Field::{Backlog, Cpu, FailedRequests, Latency, Memory};
    let mut claims = expectation.claims.iter();
    claims.any(|claim| {
        matches!(
            claim.field,
            FailedRequests | Latency | Cpu | Memory | Backlog
        )
    })
}

impl Agenda {
    pub fn new(expectations: &[Expectation], end: Time) -> Agenda {
        let mut edges = Vec::new();
        for (index, expectation) in expectations.iter().enumerate() {
            if let Moment::During(span) | Moment::Within(span) = expectation.moment {
                edges.extend([(span.min, index), (span.max.min(end), index)]);
            }
        }
        edges.sort_unstable_by(|one, other| other.cmp(one));
        Agenda {
            edges,
            ..Agenda::default()
        }
    }

    /// Those to test in a span through which the state has held.
    pub fn take_due(&mut self, held: Span) -> BTreeSet<usize> {
        let mut due = std::mem::take(&mut self.touched);
        due.extend(&self.drifting);
        while let Some((_, index)) = self.edges.pop_if(|(time, _)| *time <= held.max) {
            due.insert(index);
        }
        due
    }

    pub fn set_open(&mut self, index: usize, expectation: &Expectation, is_open: bool) {
        let open = if drifts(expectation) {
            &mut self.drifting
        } else {
            self.open.entry(about(expectation).clone()).or_default()
        };
        if is_open {
            open.insert(index);
        } else {
            open.remove(&index);
        }
    }

    /// Has each open expectation about the object tested, if `may_be_decided` says so.
    pub fn touch(&mut self, object: &ObjectId, mut may_be_decided: impl FnMut(usize) -> bool) {
        for &index in self.open.get(object).into_iter().flatten() {
            if may_be_decided(index) {
                self.touched.insert(index);
            }
        }
    }
}

/// Which pods meet an open expectation, so that a change of one needs no look at the others.
#[derive(Clone, Default)]
pub struct Tally {
    live: Group,
    deleting: Group,
}

#[derive(Clone, Default)]
struct Group {
    passing: BTreeSet<Arc<PodRef>>,
    failing: BTreeSet<Arc<PodRef>>,
}

impl Group {
    fn all_pass(&self) -> Option<bool> {
        (!self.passing.is_empty() || !self.failing.is_empty()).then_some(self.failing.is_empty())
    }
}

impl Tally {
    pub fn note(&mut self, row: &Row, passes: bool) {
        for group in [&mut self.live, &mut self.deleting] {
            group.passing.remove(&row.pod);
            group.failing.remove(&row.pod);
        }
        if !row.gone {
            let group = if row.is_deleting() {
                &mut self.deleting
            } else {
                &mut self.live
            };
            let pods = if passes {
                &mut group.passing
            } else {
                &mut group.failing
            };
            pods.insert(row.pod.clone());
        }
    }

    /// Pods that are being deleted count only when there is no other. `None` where there is no pod.
    pub fn all_pass(&self) -> Option<bool> {
        self.live.all_pass().or(self.deleting.all_pass())
    }
}
