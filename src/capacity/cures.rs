//! The usual cures for a Service that falls over, each as the flags that make it.

use super::setup::{Server, sized};
use super::{Flags, Subject};
use crate::kernel::Time;
use crate::spec::{Quantity, Scenario, plural};

/// A patient liveness probe waits at least this long for an answer, and outlasts a stall of this length.
const PATIENT_TIMEOUT: i64 = 10;
const PATIENCE: i64 = 180;

#[derive(Clone, Debug)]
pub struct Cure {
    pub name: &'static str,
    /// What it changes, in a few words.
    pub change: String,
    pub flags: Flags,
}

/// What a cure changes of one container, in words and as settings with no TARGET.
type Change = Option<(String, Vec<String>)>;

/// Those that the scenario leaves room for.
pub fn cures(scenario: &Scenario, subject: &Subject, shortest_timeout: Option<Time>) -> Vec<Cure> {
    let of_servers = |name, change: &dyn Fn(&Server) -> Change| {
        let mut cure: Option<Cure> = None;
        for server in &subject.servers {
            if let Some((change, settings)) = change(server) {
                let flags = Flags::default();
                let cure = cure.get_or_insert(Cure {
                    name,
                    change,
                    flags,
                });
                let targeted = settings.iter().map(|it| format!("{}.{it}", server.target));
                cure.flags.set.extend(targeted);
            }
        }
        cure
    };
    let all = [
        more_replicas(scenario, &subject.servers[0]),
        of_servers("patient-liveness", &patient_liveness),
        of_servers("checks-apart", &checks_apart),
        of_servers("higher-cpu-limit", &higher_cpu_limit),
        of_servers("higher-memory-limit", &higher_memory_limit),
        of_servers("bounded-queue", &|server| {
            bounded_queue(server, shortest_timeout?)
        }),
        fewer_retries(subject),
    ];
    all.into_iter().flatten().collect()
}

/// A quarter more or, where an autoscaler may go further, all that it may.
fn more_replicas(scenario: &Scenario, server: &Server) -> Option<Cure> {
    let workload = Some(&server.workload).filter(|it| it.has_replicas())?;
    let replicas = workload.settled_replicas();
    let mut autoscalers = scenario.autoscalers.iter();
    let autoscaler = autoscalers.find(|it| it.target == workload.id && it.max_replicas > replicas);
    let most = autoscaler.map(|it| it.max_replicas.min(10 * replicas));
    let more = most.unwrap_or(replicas + replicas.div_ceil(4));
    let note = if most.is_some() {
        ", as its autoscaler may give it"
    } else {
        ""
    };
    Some(Cure {
        name: "more-replicas",
        change: format!("{}{note}", plural(more, "replica")),
        flags: Flags {
            set: sized(workload, &server.target, more),
            ..Flags::default()
        },
    })
}

fn patient_liveness(server: &Server) -> Change {
    let probe = server.workload.pod.containers[server.index]
        .liveness_probe
        .as_ref()?;
    let timeout = probe.timeout_seconds.whole_secs().max(PATIENT_TIMEOUT);
    let each = probe.period_seconds.whole_secs().max(timeout);
    let threshold = (PATIENCE / each).max(probe.failure_threshold.into());
    let is_new =
        timeout > probe.timeout_seconds.whole_secs() || threshold > probe.failure_threshold.into();
    let settings = vec![
        format!("livenessProbe.timeoutSeconds={timeout}"),
        format!("livenessProbe.failureThreshold={threshold}"),
    ];
    let change = format!("liveness that waits {timeout}s, {threshold} times");
    (is_new && !probe.handler.is_tcp()).then_some((change, settings))
}

fn checks_apart(server: &Server) -> Change {
    let mut probes = server.workload.pod.containers[server.index].probes();
    let is_queued =
        probes.any(|(_, it)| !it.handler.is_tcp() && server.costs.queues(it.calls_the_app()));
    let settings = vec!["serves.checks=apart".to_owned()];
    is_queued.then(|| ("checks served apart".to_owned(), settings))
}

fn higher_cpu_limit(server: &Server) -> Change {
    let cpu = server.costs.cpu?;
    let limit = Quantity(2 * i128::from(server.costs.limits.cpu?));
    let settings = vec![format!("resources.limits.cpu={}m", limit.0)];
    let is_assumed = limit.0 > 1000 && cpu.cores.is_none();
    let doubt = if is_assumed {
        ", if it can use that"
    } else {
        ""
    };
    Some((format!("a CPU limit of {limit}{doubt}"), settings))
}

fn higher_memory_limit(server: &Server) -> Change {
    server
        .costs
        .memory
        .filter(|memory| memory.per_request > 0.0)?;
    let bytes = 2 * i128::from(server.costs.limits.memory?);
    let settings = vec![format!("resources.limits.memory={bytes}")];
    Some((
        format!("a memory limit of {}", Quantity(1000 * bytes)),
        settings,
    ))
}

/// One that is worked off in half of what the shortest timeout leaves.
fn bounded_queue(server: &Server, timeout: Time) -> Change {
    let (capacity, _) = server.costs.capacity()?;
    let queue = (capacity * (timeout.as_secs_f64() - server.costs.takes()) / 2.0) as u32;
    // A queue that is shorter than every timeout is itself the shortest.
    let is_too_long =
        |given: u32| f64::from(given) > capacity * (timeout + Time::MILLISECOND).as_secs_f64();
    let is_new = queue > 0 && server.costs.serves.queue.is_none_or(is_too_long);
    is_new.then(|| {
        (
            format!("a queue of at most {queue}"),
            vec![format!("serves.queue={queue}")],
        )
    })
}

fn fewer_retries(subject: &Subject) -> Option<Cure> {
    (subject.traffic.retries > 0).then(|| Cure {
        name: "fewer-retries",
        change: "no retries".to_owned(),
        flags: Flags {
            with: vec![format!("traffic.{}.retries=0", subject.traffic.key)],
            ..Flags::default()
        },
    })
}
