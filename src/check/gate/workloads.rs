//! Whether a workload still comes up, and keeps what it did through each [`Disturbance`].

use std::collections::BTreeSet;

use super::differences::Topic;
use super::pairs::{Member, Pair};
use super::shifts::Starts;
use super::{Harm, HarmName, Replay};
use crate::check::disturbance::{
    BEGINS, Disturbance, Kept, REQUESTS_A_SECOND, Served, Worst, rolls_out, runs, traffic,
};
use crate::check::ports::{declared, open_ports, probed, targets};
use crate::check::stage::Stage;
use crate::check::surroundings::has_users;
use crate::check::{self, Experiment, Pace};
use crate::cluster::{changed_immutable_field, simulate};
use crate::kernel::Time;
use crate::spec::{Port, ProbeKind, Service, Workload, plural};
use crate::trace::Summary;

/// A smaller fleet always keeps a smaller share. Up to so many points of that are no harm.
const POINTS_OF_A_SMALLER_FLEET: u32 = 10;
/// The replay of what never ends runs for this long.
const LONG_ENOUGH: Time = Time::secs(15 * 60);
const MINUTE: Time = Time::secs(60);

const PROBES: [Topic; 3] = [
    Topic::Probe(ProbeKind::Startup),
    Topic::Probe(ProbeKind::Liveness),
    Topic::Probe(ProbeKind::Readiness),
];

/// `starts` are the baseline's and then the manifests'.
pub fn harms(pair: &Pair<'_, '_>, starts: &[Starts<'_>; 2]) -> Vec<Harm> {
    let (old, new) = (pair.old, pair.new);
    if !old.serves() || !new.is_lasting() {
        return Vec::new();
    }
    let mut harms = Vec::from_iter(refused(pair));
    if !new.serves() {
        let mut harm = pair.harm(
            HarmName::PodLoss,
            "It has no pods left.".to_owned(),
            &[Topic::Size],
        );
        harm.replay = Some(replay(
            new,
            Experiment {
                duration: MINUTE,
                ..Experiment::default()
            },
        ));
        harms.push(harm);
    } else if comes_up(old, None) && !comes_up(new, Some(pair)) {
        let text = "Its pods no longer become Ready and stay so.".to_owned();
        let mut harm = pair.harm(
            HarmName::Start,
            text,
            &[Topic::Ports, Topic::Start, Topic::Limit],
        );
        if harm.causes.is_empty() {
            harm.causes = pair.causes(|it| PROBES.contains(&it.topic));
        }
        harm.replay = Some(replay(new, first_start(new, Some(pair))));
        harms.push(harm);
    } else if !old.workload.is_bare_pod() && !new.workload.is_bare_pod() {
        let all = [
            Disturbance::PodLoss,
            Disturbance::Rollout,
            Disturbance::Drain,
        ];
        harms.extend(
            all.into_iter()
                .flat_map(|it| of_disturbance(it, pair, starts)),
        );
    }
    harms
}

fn replay(member: Member<'_, '_>, experiment: Experiment) -> Replay {
    Replay::Of(member.workload.clone(), Box::new(experiment))
}

/// A change that the API server does not let an object make.
fn refused(pair: &Pair<'_, '_>) -> Option<Harm> {
    let (old, new) = (pair.old.workload, pair.new.workload);
    let key = changed_immutable_field(old, new).filter(|_| old.id == new.id)?;
    let text = format!(
        "It cannot be applied over what is running, since its `{key}` has changed, which is immutable."
    );
    Some(Harm {
        origin: pair.new.origin_of(&["spec", key]),
        ..pair.harm(HarmName::Apply, text, &[])
    })
}

/// The ports that each container is taken to listen on. With a `pair`, a port that nothing
/// declares is open only if there is a reason to think so.
fn listening(member: Member<'_, '_>, pair: Option<&Pair<'_, '_>>) -> Vec<BTreeSet<u16>> {
    let (pod, services) = (&member.workload.pod, &member.around.services[..]);
    let mut all: Vec<_> = (0..pod.containers.len())
        .map(|index| open_ports(pod, index, services))
        .collect();
    let Some(pair) = pair else {
        return all;
    };
    let before = &pair.old.workload.pod.containers;
    let were_open: BTreeSet<u16> = listening(pair.old, None).into_iter().flatten().collect();
    let [was_declared, is_declared] =
        [before, &pod.containers].map(|it| BTreeSet::from_iter(it.iter().flat_map(declared)));
    let has_moved = !is_declared.is_subset(&was_declared);
    for (index, (open, container)) in all.iter_mut().zip(&pod.containers).enumerate() {
        let was = pair
            .containers
            .iter()
            .find(|(_, is)| *is == index)
            .map(|&(was, _)| &before[was]);
        let is_asked_anew = |port: u16| {
            let mut probes = container
                .probes()
                .filter(|(_, it)| it.handler.port() == Some(&Port::Number(port)));
            let is_new = |kind| was.and_then(|it| it.probe(kind)?.handler.port()).is_none();
            probes.any(|(kind, _)| is_new(kind))
                && !member.workload.apps[index].closed_ports.contains(&port)
        };
        open.retain(|&port| {
            let is_probed = pod.containers.iter().flat_map(probed).any(|it| it == port);
            let is_served = targets(services).any(|it| *it == Port::Number(port));
            let has_stayed = were_open.contains(&port)
                && (is_probed || !has_moved || !was_declared.contains(&port));
            let is_mentioned = pod
                .containers
                .iter()
                .any(|it| it.mentioned_ports.contains(&port));
            is_declared.contains(&port)
                || has_stayed
                || is_mentioned
                || is_probed && is_served
                || is_asked_anew(port)
        });
    }
    all
}

/// One pod, whose app listens where [`listening`] has it. It runs until any probe has had its say.
pub fn first_start(member: Member<'_, '_>, pair: Option<&Pair<'_, '_>>) -> Experiment {
    let mut experiment = Experiment {
        duration: check::settled(member.side.settings(), member.workload) + LONG_ENOUGH,
        replicas: member.workload.has_replicas().then_some(1),
        ..Experiment::default()
    };
    for (index, open) in listening(member, pair).into_iter().enumerate() {
        if !member
            .workload
            .is_task(&member.workload.pod.containers[index])
        {
            experiment.app_mut(index).base.listen = Some(open.into_iter().collect());
        }
    }
    experiment
}

/// The workload with no gate on its readiness and no pause, of which no experiment would see the end.
fn unhindered(workload: &Workload) -> Workload {
    let mut workload = workload.clone();
    workload.pod.readiness_gates.clear();
    workload.paused = false;
    workload
}

/// Runs an experiment on the workload alone, or with one Service.
pub fn summarize<T>(
    member: Member<'_, '_>,
    service: Option<&Service>,
    experiment: &Experiment,
    read: impl Fn(&Summary<'_>) -> Option<T>,
) -> Option<T> {
    let stage = Stage {
        settings: member.side.settings(),
        workload: &unhindered(member.workload),
        companions: Vec::new(),
        service,
        budgets: Vec::new(),
    };
    let scenario = stage.scenario(experiment);
    let mut summary = Summary::new(&scenario.workloads);
    simulate(&scenario, &mut summary).ok()?;
    summary.finish(scenario.duration);
    read(&summary)
}

pub fn comes_up(member: Member<'_, '_>, pair: Option<&Pair<'_, '_>>) -> bool {
    let is_well = |summary: &Summary<'_>| {
        Some(summary.owners.first()?.ready_at.is_some() && summary.restarts() == 0)
    };
    summarize(member, None, &first_start(member, pair), is_well) == Some(true)
}

/// A Service with users that has the workload behind it on both sides.
fn shared_service<'a>(pair: &Pair<'_, 'a>) -> Option<[&'a Service; 2]> {
    let reaching = |member: Member<'_, 'a>| -> Vec<&'a Service> {
        let traits = member.side.settings().version.traits();
        let all = member.around.services.iter().copied();
        all.filter(|it| has_users(it) && it.reaches(None, &member.workload.pod, traits))
            .collect()
    };
    let now = reaching(pair.new);
    let mut before = reaching(pair.old).into_iter();
    before.find_map(|old| Some([old, now.iter().find(|new| new.id == old.id)?]))
}

fn suffer(
    disturbance: Disturbance,
    member: Member<'_, '_>,
    service: Option<&Service>,
    starts: &Starts<'_>,
) -> Option<(Worst, Experiment)> {
    let workload = unhindered(member.workload);
    let mut companions: Vec<_> = service.iter().flat_map(|it| member.beside(it)).collect();
    companions.extend(&member.around.companions);
    companions.sort_by_key(|it| &it.id);
    companions.dedup_by_key(|it| &it.id);
    let mut experiment = Experiment {
        replicas: member.least_replicas(),
        traffic: service.map(traffic),
        companions: companions.iter().map(|it| it.id.clone()).collect(),
        ..disturbance.experiment(&workload, |index| {
            starts.get(&(&workload.id, index)).copied()
        })
    };
    experiment.make_healthy(&workload);
    let stage = Stage {
        settings: member.side.settings(),
        workload: &workload,
        companions,
        service,
        budgets: member.around.budgets.clone(),
    };
    let worst = disturbance.worst(&workload.id, runs(&stage.scenario(&experiment), 0))?;
    experiment.duration = match worst.takes {
        Time::NEVER => LONG_ENOUGH,
        takes => (BEGINS + takes + MINUTE).floor(MINUTE),
    };
    Some((worst, experiment))
}

fn of_disturbance(
    disturbance: Disturbance,
    pair: &Pair<'_, '_>,
    starts: &[Starts<'_>; 2],
) -> Vec<Harm> {
    let (name, topics): (_, &[Topic]) = match disturbance {
        Disturbance::PodLoss => (HarmName::PodLoss, &[Topic::Size]),
        Disturbance::Rollout if rolls_out(pair.old.workload) => {
            (HarmName::Rollout, &[Topic::Strategy, Topic::Size])
        }
        Disturbance::Drain if pair.new.workload.has_replicas() => (
            HarmName::Drain,
            &[Topic::Budget, Topic::Size, Topic::Labels],
        ),
        _ => return Vec::new(),
    };
    let services = shared_service(pair);
    let tried = [(0, pair.old), (1, pair.new)].map(|(side, member)| {
        suffer(
            disturbance,
            member,
            services.map(|both| both[side]),
            &starts[side],
        )
    });
    let [Some((old, _)), Some((new, experiment))] = tried else {
        return Vec::new();
    };
    let harm = |text: String, topics: &[Topic], pace: Pace| Harm {
        replay: Some(replay(
            pair.new,
            Experiment {
                pace,
                ..experiment.clone()
            },
        )),
        ..pair.harm(name, format!("{} {text}.", disturbance.title()), topics)
    };
    if old.takes == Time::NEVER {
        return Vec::new();
    } else if disturbance == Disturbance::Rollout && !rolls_out(pair.new.workload) {
        return vec![harm(
            "no longer replaces all of its pods".to_owned(),
            &[Topic::Strategy],
            Pace::default(),
        )];
    } else if new.takes == Time::NEVER {
        return vec![harm("now never ends".to_owned(), topics, Pace::default())];
    } else if disturbance == Disturbance::Drain && pair.old.around.budgets.is_empty() {
        // With no budget a drain may take every pod at once, so there was nothing to keep.
        return Vec::new();
    }
    let served = services
        .and_then(|[it, _]| Some((it, old.services.get(&it.id)?, new.services.get(&it.id)?)));
    let (was, is, whose) = match served {
        Some((service, was, is)) => (
            was.endpoints,
            is.endpoints,
            format!("the endpoints of {}", service.id.qualified()),
        ),
        None => (old.pods, new.pods, "its Ready pods".to_owned()),
    };
    if keeps_less(was, is) {
        let text = format!(
            "now leaves {} of {} of {whose}, where it left {} of {}",
            is.fewest, is.of, was.fewest, was.of
        );
        return vec![harm(text, topics, is.pace)];
    }
    // A rollout shows all that the others would, unless there is none.
    let tells_requests = disturbance == Disturbance::Rollout
        || disturbance == Disturbance::PodLoss && !rolls_out(pair.old.workload);
    match served.filter(|(_, old, new)| tells_requests && fails_more(old, new)) {
        Some((service, old, new)) => {
            let before = if old.failed == 0 {
                "none".to_owned()
            } else {
                old.failed.to_string()
            };
            let text = format!(
                "now fails {} to {} at {REQUESTS_A_SECOND} a second, where it failed {before}",
                plural(new.failed, "request"),
                service.id.qualified()
            );
            vec![harm(
                text,
                &[Topic::Stop, Topic::Strategy, PROBES[0], PROBES[2]],
                new.pace,
            )]
        }
        None => Vec::new(),
    }
}

/// Both in number and as a share, so that neither more replicas nor a few less are a harm by themselves.
fn keeps_less(old: Kept, new: Kept) -> bool {
    let percent = |it: Kept| 100 * it.fewest / it.of.max(1);
    let allowed = if new.of < old.of && new.fewest > 0 {
        POINTS_OF_A_SMALLER_FLEET
    } else {
        0
    };
    new.fewest < old.fewest && percent(new) + allowed < percent(old)
}

/// How many fail for one reason goes with the fleet's size. So it takes a new reason, or clearly
/// more failures at the same size.
fn fails_more(old: &Served, new: &Served) -> bool {
    let has_new_reason = !new.losses.is_subset(&old.losses);
    let is_clearly_more =
        old.endpoints.of == new.endpoints.of && 2 * new.failed > 3 * old.failed + REQUESTS_A_SECOND;
    new.failed > old.failed && (has_new_reason || is_clearly_more)
}
