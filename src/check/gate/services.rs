//! Whether each port of each Service still leads to an app.

use super::differences::{self, Difference, Topic};
use super::pairs::{Member, Pair, Pairs};
use super::workloads::{comes_up, first_start, summarize};
use super::{Comparison, Harm, HarmName, Replay};
use crate::analysis::parallel;
use crate::check::disturbance::{PROXY_LAG, traffic};
use crate::check::surroundings::is_for_metrics;
use crate::check::{self, Experiment};
use crate::spec::{Origin, Port, Service, ServicePort, Traffic};

pub fn compare(pairs: &Pairs<'_, '_>, comparison: &mut Comparison) {
    let each = parallel::map(pairs.old.services.values().collect(), |old| {
        let change = Change {
            pairs,
            old,
            new: pairs.new.services.get(&old.id).copied(),
        };
        let mut own = Comparison::default();
        change.judge(&mut own);
        own
    });
    for own in each {
        comparison.harms.extend(own.harms);
        comparison.unjudged.extend(own.unjudged);
        comparison.removed.extend(own.removed);
    }
}

/// A Service as it was and, unless it is gone, as it is.
struct Change<'c> {
    pairs: &'c Pairs<'c, 'c>,
    old: &'c Service,
    new: Option<&'c Service>,
}

impl<'c> Change<'c> {
    /// The workloads that were behind it and are still there.
    fn survivors(&self) -> impl Iterator<Item = &'c Pair<'c, 'c>> {
        let before = self.pairs.old.behind(&self.old.id);
        before.filter_map(|member| self.pairs.of_old(&member.workload.id))
    }

    /// Whether the port is for metrics, of a workload that has another purpose.
    fn is_only_scraped(&self, port: &ServicePort) -> bool {
        let mut behind = self.pairs.old.behind(&self.old.id);
        (is_for_metrics(&port.name) || is_for_metrics(&self.old.id.name))
            && !behind.any(|it| is_for_metrics(&it.workload.id.name))
    }

    fn judge(&self, found: &mut Comparison) {
        let (pairs, id) = (self.pairs, &self.old.id);
        if pairs.old.behind(id).next().is_none() || self.old.is_external_name {
            return;
        }
        let Some(new) = self.new else {
            match self.survivors().next() {
                None => found.removed.push(id.qualified()),
                Some(_)
                    if self.old.ports.iter().all(|it| self.is_only_scraped(it))
                        && !self.old.ports.is_empty() =>
                {
                    self.doubt("Whatever scrapes it gets nothing.", found)
                }
                Some(pair) => {
                    let text = format!(
                        "It is gone, though {} still runs, so its clients reach nothing.",
                        pair.new.workload.id.qualified()
                    );
                    found.harms.push(self.harm(
                        text,
                        Topic::Labels,
                        &pair.new.workload.origin,
                        None,
                    ));
                }
            }
            return;
        };
        if new.is_external_name {
            return self.doubt("Its clients now go to that host.", found);
        }
        let behind: Vec<Member<'_, '_>> = pairs.new.behind(id).collect();
        if behind.is_empty() {
            let replay = Replay::Requests(Box::new(traffic(new)));
            let text = "It no longer selects any pod, so every request fails.".to_owned();
            return found
                .harms
                .push(self.harm(text, Topic::Labels, &new.origin, Some(replay)));
        }
        let has_changed =
            |it: &Member<'_, '_>| pairs.of_new(&it.workload.id).is_none_or(Pair::has_changed);
        if new == self.old
            && !behind.iter().any(has_changed)
            && behind.len() == pairs.old.behind(id).count()
        {
            return;
        }
        for port in &self.old.ports {
            self.judge_port(port, new, &behind, found);
        }
    }

    fn judge_port(
        &self,
        old: &ServicePort,
        service: &Service,
        behind: &[Member<'_, '_>],
        found: &mut Comparison,
    ) {
        let answered = |member: Member<'_, '_>| answers(member, None, self.old, old.port).0;
        if !self.pairs.old.behind(&service.id).any(answered) {
            return;
        }
        let Some(port) = service.ports.iter().find(|it| it.port == old.port) else {
            let field = format!("ports[{}]", old.port);
            if self.is_only_scraped(old) {
                let gone = differences::of_service(self.old, self.new)
                    .into_iter()
                    .filter(|it| it.field == field);
                let doubt = Some("Whatever scrapes it gets nothing.".to_owned());
                return found.unjudged.extend(gone.map(|it| Difference {
                    doubt: doubt.clone(),
                    ..it
                }));
            }
            let text = format!(
                "It no longer has the port {}, so the clients that use it reach nothing.",
                old.port
            );
            return found
                .harms
                .push(self.harm(text, Topic::Ports, &service.origin, None));
        };
        let traits = self.pairs.new.settings().version.traits();
        // A pod that lacks a named port is no endpoint of it, which is no harm as long as another is.
        let reached: Vec<_> = behind
            .iter()
            .filter(|it| port.resolves(&it.workload.pod, traits))
            .collect();
        let tried = if reached.is_empty() {
            vec![&behind[0]]
        } else {
            reached.clone()
        };
        for &member in tried {
            let pair = self.pairs.of_new(&member.workload.id);
            let was_behind = pair.is_some_and(|it| it.old.around.services.contains(&self.old));
            let failed_before =
                !reached.is_empty() && was_behind && pair.is_some_and(|it| !answered(it.old));
            // Pods that do not come up are a harm of their workload.
            if failed_before || pair.is_some() && !comes_up(member, pair) {
                continue;
            }
            if let (false, experiment) = answers(
                member,
                pair.filter(|_| was_behind || behind.len() > 1),
                service,
                port.port,
            ) {
                let text = format!(
                    "Requests to its port {} now fail at {}, where nothing shows that its targetPort {} is open.",
                    port.port,
                    member.workload.id.qualified(),
                    port.target
                );
                let replay = Replay::Of(member.workload.clone(), Box::new(experiment));
                let topic = if was_behind {
                    Topic::Ports
                } else {
                    Topic::Labels
                };
                return found
                    .harms
                    .push(self.harm(text, topic, &port.origin, Some(replay)));
            }
        }
    }

    fn doubt(&self, text: &str, found: &mut Comparison) {
        let mut all = differences::of_service(self.old, self.new).into_iter();
        let whole = all.rfind(|it| it.topic == Topic::Labels);
        found.unjudged.extend(whole.map(|it| Difference {
            doubt: Some(text.to_owned()),
            ..it
        }));
    }

    fn harm(&self, text: String, topic: Topic, origin: &Origin, replay: Option<Replay>) -> Harm {
        let mut causes = differences::of_service(self.old, self.new);
        causes.retain(|it| it.topic == topic);
        if self.new.is_some() {
            let is_cause = |it: &Difference| {
                it.topic == topic || topic == Topic::Labels && it.topic == Topic::Size
            };
            causes.extend(self.survivors().flat_map(|pair| pair.causes(is_cause)));
            let gone = self
                .pairs
                .old
                .behind(&self.old.id)
                .filter(|it| self.pairs.of_old(&it.workload.id).is_none());
            causes.extend(gone.map(|it| differences::removal(&it.workload.id)));
        }
        Harm {
            name: HarmName::Endpoints,
            object: self.old.id.clone(),
            container: None,
            text,
            causes,
            origin: origin.clone(),
            replay,
        }
    }
}

/// Whether one pod of the workload answers every request to that port of the Service.
fn answers(
    member: Member<'_, '_>,
    pair: Option<&Pair<'_, '_>>,
    service: &Service,
    port: u16,
) -> (bool, Experiment) {
    let from = check::settled(member.side.settings(), member.workload) + PROXY_LAG;
    let experiment = Experiment {
        traffic: Some(Traffic {
            port: Some(Port::Number(port)),
            from,
            ..traffic(service)
        }),
        duration: from + from,
        ..first_start(member, pair)
    };
    let failed = summarize(member, Some(service), &experiment, |it| {
        Some(it.failed_requests(experiment.duration))
    });
    (failed == Some(0), experiment)
}
