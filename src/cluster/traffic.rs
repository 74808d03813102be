//! Requests to a Service, as rates over intervals. No single request is simulated.

use std::collections::{BTreeMap, VecDeque};

use super::Cluster;
use super::turn::Turn;
use crate::app::{Reply, Request};
use crate::kernel::Time;
use crate::spec::{CERTAIN, Effect, Traffic, Word};
use crate::trace::{Body, EndpointConditions, Loss, TrafficMix};

/// For each [`Loss`], the share of one pod's requests, or the sum of such shares.
type Losses = [u64; Loss::ALL.len()];

/// Proxies use ready endpoints. With none of those they fall back on serving ones that are terminating.
#[derive(Clone, Copy)]
enum Tier {
    Ready,
    Fallback,
}

/// What the proxies believe about one Service.
pub struct Proxy<'a> {
    traffic: &'a Traffic,
    news: VecDeque<(Time, u32, Option<Tier>)>,
    routes: BTreeMap<u32, (Tier, Losses)>,
    /// By [`Tier`]: how many routes, and their losses.
    totals: [(u64, Losses); 2],
    written: Option<BTreeMap<Loss, u64>>,
}

impl Proxy<'_> {
    fn set_route(&mut self, pod: u32, route: Option<(Tier, Losses)>) {
        if let Some((tier, losses)) = self.routes.remove(&pod) {
            let total = &mut self.totals[tier as usize];
            *total = (
                total.0 - 1,
                std::array::from_fn(|loss| total.1[loss] - losses[loss]),
            );
        }
        if let Some((tier, losses)) = route {
            let total = &mut self.totals[tier as usize];
            *total = (
                total.0 + 1,
                std::array::from_fn(|loss| total.1[loss] + losses[loss]),
            );
            self.routes.insert(pod, (tier, losses));
        }
    }

    fn failing(&self) -> BTreeMap<Loss, u64> {
        let rate = self.traffic.rate;
        let Some((routes, losses)) = self.totals.iter().find(|total| total.0 > 0) else {
            return [(Loss::NoEndpoint, rate)].into();
        };
        let share = |loss: Loss| {
            u128::from(rate) * u128::from(losses[loss as usize])
                / u128::from(routes * u64::from(CERTAIN))
        };
        Loss::ALL
            .iter()
            .map(|&loss| (loss, share(loss) as u64))
            .filter(|entry| entry.1 > 0)
            .collect()
    }
}

impl Cluster<'_, '_> {
    pub fn begin_traffic(&mut self) {
        for traffic in &self.scenario.traffic {
            let Some(&slot) = self.services.index.get(&traffic.service) else {
                continue;
            };
            let (news, routes, totals) = Default::default();
            self.services.states[slot].proxy = Some(Proxy {
                traffic,
                news,
                routes,
                totals,
                written: None,
            });
            self.agenda.add(traffic.from, Turn::Proxy(slot));
        }
    }

    pub fn tell_proxy(&mut self, service: usize, pod: u32, endpoint: Option<EndpointConditions>) {
        let Some(proxy) = &mut self.services.states[service].proxy else {
            return;
        };
        let tier = endpoint.and_then(|it| {
            if it.ready {
                Some(Tier::Ready)
            } else {
                (it.serving && it.terminating).then_some(Tier::Fallback)
            }
        });
        let arrives = self.cx.now
            + if self.warming {
                Time::ZERO
            } else {
                proxy.traffic.proxy_lag
            };
        proxy.news.push_back((arrives, pod, tier));
        self.agenda.add(arrives, Turn::Proxy(service));
    }

    pub fn update_proxy(&mut self, service: usize) {
        let now = self.cx.now;
        while let Some(proxy) = &mut self.services.states[service].proxy
            && let Some((_, pod, tier)) = proxy.news.pop_front_if(|news| news.0 <= now)
        {
            proxy.set_route(pod, tier.map(|tier| (tier, Losses::default())));
            self.assess_route(service, pod);
        }
        let state = &mut self.services.states[service];
        let Some(proxy) = state
            .proxy
            .as_mut()
            .filter(|proxy| now >= proxy.traffic.from)
        else {
            return;
        };
        let failing = proxy.failing();
        if proxy.written.as_ref() != Some(&failing) {
            proxy.written = Some(failing.clone());
            self.cx.emit(Body::Traffic(TrafficMix {
                service: state.about.clone(),
                rate: proxy.traffic.rate,
                failing,
            }));
        }
    }

    pub fn assess_routes(&mut self, pod: u32) {
        let Some(spec) = self
            .member(pod)
            .filter(|_| !self.scenario.traffic.is_empty())
            .map(|member| member.pod.template().spec)
        else {
            return;
        };
        for index in 0..self.services.selecting[spec].len() {
            self.assess_route(self.services.selecting[spec][index].0, pod);
        }
    }

    /// Asks how the pod would answer, and when to ask again.
    pub fn assess_route(&mut self, service: usize, number: u32) {
        let (now, state) = (self.cx.now, &mut self.services.states[service]);
        let Some(proxy) = &mut state.proxy else {
            return;
        };
        let Some(&(tier, _)) = proxy.routes.get(&number) else {
            return;
        };
        let pod = self.members[number as usize]
            .as_ref()
            .map(|member| &member.pod);
        let target = state
            .spec
            .and_then(|spec| self.scenario.services[spec].target_ports.first());
        let mut losses = Losses::default();
        match pod.map(|pod| {
            let port = target.and_then(|target| pod.runtime().resolve(target));
            (
                pod.runtime().is_node_down,
                (pod.runtime().serving(port), port),
            )
        }) {
            Some((true, _)) => losses[Loss::Unreachable as usize] = CERTAIN.into(),
            Some((false, (Some(process), port))) => {
                let request = Request {
                    probe: None,
                    port,
                    path: Some(&proxy.traffic.path),
                    only_connects: false,
                };
                let changes = process.shares(
                    request,
                    now,
                    &self.cx.dependency_latency,
                    |answer, share| {
                        let loss = match (answer.reply, answer.effect) {
                            _ if answer.starting => Loss::Starting,
                            (Reply::Refused, _) => Loss::Failing,
                            (_, Some(Effect::Hang | Effect::Pause)) => Loss::Hung,
                            (Reply::Pass, _) => return,
                            _ => Loss::Failing,
                        };
                        losses[loss as usize] += u64::from(share);
                    },
                );
                self.agenda.add(
                    changes,
                    Turn::Serve {
                        service,
                        pod: number,
                    },
                );
            }
            _ => losses[Loss::Stopped as usize] = CERTAIN.into(),
        }
        proxy.set_route(number, Some((tier, losses)));
        self.agenda.add(now, Turn::Proxy(service));
    }
}
