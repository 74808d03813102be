//! The JSON of `run`, `get` and `explain`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Error, Playback};
use crate::kernel::Time;
use crate::trace::{ClusterState, Header, Of, OwnerTally, Row, Summary};
use crate::view::explain::Explain;
use crate::view::story::Beat;
use crate::view::{get, summary};

impl Playback<'_> {
    pub(crate) fn run_summary(self) -> Result<RunSummary, Error> {
        self.summary_with(RunSummary::of)
    }

    /// Also gives the run's end, if that came before the moment.
    pub(crate) fn objects(
        self,
        of: &str,
        at: Option<Time>,
    ) -> Result<(Objects, Option<Time>), Error> {
        self.get_with(of, at, Objects::of)
    }

    pub(crate) fn explanation(self, of: &str, at: Option<Time>) -> Result<Explanation, Error> {
        self.explain_with(of, at, |explain, header, end| {
            Explanation::of(explain, header, at, end)
        })
    }
}

/// What an answer rests on.
#[derive(Serialize, JsonSchema)]
struct Basis {
    /// The version, the timing and the seed, or what kind of recording it is.
    source: String,
    /// The version that is simulated, such as `1.36`. Null for a recording.
    kubernetes: Option<String>,
    /// What a simulation has assumed, or how kubectl's output was read.
    assumptions: Vec<String>,
}

impl Basis {
    fn of(header: &Header) -> Basis {
        let assumed = header.assumptions.iter().map(|it| it.text.clone());
        let observed = header.observed.iter();
        let read = observed.flat_map(|it| it.notes.iter().chain(&it.warnings).cloned());
        Basis {
            source: header.provenance(),
            kubernetes: (!header.is_recording()).then(|| header.settings.version.to_string()),
            assumptions: assumed.chain(read).collect(),
        }
    }
}

/// What a run came to.
#[derive(Serialize, JsonSchema)]
pub struct RunSummary {
    end: Time,
    /// In a recording, each pod stands for itself.
    workloads: Vec<Workload>,
    services: Vec<Service>,
    /// The lines of `-o summary`, which also tell of autoscalers, drains and refused actions.
    summary: Vec<String>,
    #[serde(flatten)]
    basis: Basis,
}

/// A workload, or a bare pod.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Workload {
    namespace: String,
    /// As `kind/name`.
    object: String,
    restarts: u64,
    /// Null in a recording, which does not give the cause of an exit.
    probe_kills: Option<u64>,
    /// Null in a recording.
    oom_kills: Option<u64>,
    /// When all of its pods were first Ready.
    ready_at: Option<Time>,
    finished_at: Option<Time>,
    rollouts: Vec<Rollout>,
}

#[derive(Serialize, JsonSchema)]
struct Rollout {
    began: Time,
    ended: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Service {
    namespace: String,
    /// Its name.
    service: String,
    /// At the end.
    ready_endpoints: u32,
    /// The least that they fell to, or null if none was ever ready.
    fewest_endpoints: Option<u32>,
    /// After the first was ready.
    time_with_none: Time,
    /// Null where the scenario sends it no traffic.
    requests: Option<u64>,
    failed_requests: Option<u64>,
}

impl RunSummary {
    fn of(totals: &Summary<'_>, header: &Header, end: Time) -> RunSummary {
        let if_simulated = |count: u64| (!header.is_recording()).then_some(count);
        let workload = |owner: &OwnerTally| Workload {
            namespace: owner.id.namespace.clone(),
            object: owner.id.to_string(),
            restarts: owner.restarts,
            probe_kills: if_simulated(owner.probe_kills),
            oom_kills: if_simulated(owner.oom_kills),
            ready_at: owner.ready_at,
            finished_at: owner.finished_at,
            rollouts: owner
                .rollouts
                .iter()
                .map(|it| Rollout {
                    began: it.began,
                    ended: it.ended,
                })
                .collect(),
        };
        let services = totals.services.iter().map(|(id, tally)| Service {
            namespace: id.namespace.clone(),
            service: id.service.clone(),
            ready_endpoints: tally.ready,
            fewest_endpoints: tally
                .first_ready
                .map(|_| tally.fewest.unwrap_or(tally.ready)),
            time_with_none: tally.with_none,
            requests: tally.requests.as_ref().map(|requests| requests.by(end).0),
            failed_requests: tally
                .requests
                .as_ref()
                .map(|requests| requests.failed_by(end)),
        });
        RunSummary {
            end,
            workloads: totals.owners.iter().map(workload).collect(),
            services: services.collect(),
            summary: summary::outcomes(totals, end),
            basis: Basis::of(header),
        }
    }
}

/// What `kubectl get` shows at one moment.
#[derive(Serialize, JsonSchema)]
pub struct Objects {
    at: Time,
    pods: Vec<Pod>,
    /// The rows of every other kind, each as its cells by their headings.
    others: Vec<BTreeMap<String, String>>,
    #[serde(flatten)]
    basis: Basis,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Pod {
    namespace: String,
    name: String,
    /// The two numbers of READY.
    ready_containers: u32,
    containers: u32,
    status: String,
    restarts: u32,
    age: Time,
    node: Option<String>,
    /// Where the input does not show a real pod at this moment: the time of the row that is given.
    last_seen: Option<Time>,
}

impl Pod {
    fn of(row: &Row, now: Time, last_seen: Option<Time>) -> Pod {
        Pod {
            namespace: row.pod.namespace.clone(),
            name: row.pod.name.clone(),
            ready_containers: row.ready.ready,
            containers: row.ready.total,
            status: row.status.to_string(),
            restarts: row.restarts.count,
            age: row.created_at.map_or(row.age.0, |created| now - created),
            node: row.node.as_deref().map(str::to_owned),
            last_seen,
        }
    }
}

impl Objects {
    fn of(state: &ClusterState, header: &Header, of: &Of, at: Time) -> Objects {
        let pod = |row: &Row| Pod::of(row, at, state.unseen.get(&row.pod).copied());
        let mut others = Vec::new();
        for table in get::others(state, header, of) {
            for row in &table[1..] {
                let cells = table[0].iter().zip(row);
                others.push(
                    cells
                        .map(|(heading, cell)| (heading.at(at), cell.at(at)))
                        .collect(),
                );
            }
        }
        Objects {
            at,
            pods: of.rows(state, header).into_iter().map(pod).collect(),
            others,
            basis: Basis::of(header),
        }
    }
}

/// Why things happened. No cycle is folded, and no pod is left out for being like another.
#[derive(Serialize, JsonSchema)]
pub struct Explanation {
    /// The moment that was asked about, or null for the whole run.
    at: Option<Time>,
    /// What happened around the pods.
    around: Vec<Step>,
    /// What holds up a drain at that moment, or at the end.
    waits: Vec<String>,
    pods: Vec<PodStory>,
    #[serde(flatten)]
    basis: Basis,
}

#[derive(Serialize, JsonSchema)]
struct PodStory {
    namespace: String,
    name: String,
    /// What goes wrong with it over the whole run or, at a moment, why it is as it is.
    why: Vec<String>,
    steps: Vec<Step>,
}

#[derive(Serialize, JsonSchema)]
struct Step {
    t: Time,
    text: String,
}

fn steps(beats: &[Beat]) -> Vec<Step> {
    let each = beats.iter();
    each.map(|beat| Step {
        t: beat.t,
        text: beat.text.clone(),
    })
    .collect()
}

impl Explanation {
    fn of(mut explain: Explain<'_>, header: &Header, at: Option<Time>, end: Time) -> Explanation {
        let account = explain.account(end);
        let pods = account.pods.into_iter().map(|(story, why)| PodStory {
            namespace: story.pod.namespace.clone(),
            name: story.pod.name.clone(),
            why,
            steps: steps(&story.beats),
        });
        Explanation {
            at,
            around: steps(account.around),
            waits: account.waits,
            pods: pods.collect(),
            basis: Basis::of(header),
        }
    }
}
