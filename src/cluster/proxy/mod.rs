//! Requests to a Service, as rates over intervals. No single request is simulated.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::ids::{PodId, ServiceId};
use super::turn::Turn;
use super::work_queue::WorkQueue;
use crate::app::{Answer, Reply, Request};
use crate::kernel::{Deadline, Time};
use crate::kubelet::{Context, Pod};
use crate::spec::{CERTAIN, Effect, Port, Service, Traffic, Word};
use crate::trace::{Body, EndpointConditions, Loss, ServiceRef, TrafficMix};

/// For each [`Loss`], the share of one pod's requests, or the sum of such shares.
#[derive(Clone, Copy, Default)]
struct Losses([u64; Loss::ALL.len()]);

impl Losses {
    fn total(loss: Loss) -> Losses {
        let mut losses = Losses::default();
        losses.add(loss, CERTAIN.into());
        losses
    }

    fn get(&self, loss: Loss) -> u64 {
        self.0[loss as usize]
    }

    fn add(&mut self, loss: Loss, share: u64) {
        self.0[loss as usize] += share;
    }
}

/// Proxies use ready endpoints. With none of those they fall back on serving ones that are terminating.
#[derive(Clone, Copy)]
enum Tier {
    Ready,
    Fallback,
}

impl Tier {
    fn of(endpoint: EndpointConditions) -> Option<Tier> {
        if endpoint.ready {
            Some(Tier::Ready)
        } else if endpoint.serving && endpoint.terminating {
            Some(Tier::Fallback)
        } else {
            None
        }
    }
}

/// A pod that the proxies may send to.
#[derive(Clone, Copy)]
struct Route {
    tier: Tier,
    losses: Losses,
}

/// The routes of one tier, summed.
#[derive(Default)]
struct TierTotal {
    routes: u64,
    losses: Losses,
}

impl TierTotal {
    fn add(&mut self, losses: Losses) {
        self.routes += 1;
        for (sum, share) in self.losses.0.iter_mut().zip(losses.0) {
            *sum += share;
        }
    }

    fn remove(&mut self, losses: Losses) {
        self.routes -= 1;
        for (sum, share) in self.losses.0.iter_mut().zip(losses.0) {
            *sum -= share;
        }
    }
}

/// A change of an endpoint that is on its way to the proxies.
struct News {
    arrives: Time,
    pod: PodId,
    tier: Option<Tier>,
}

/// What the proxies believe about one Service that has traffic.
pub struct Proxy<'a> {
    service: ServiceId,
    about: Arc<ServiceRef>,
    traffic: &'a Traffic,
    news: VecDeque<News>,
    routes: BTreeMap<PodId, Route>,
    /// By [`Tier`].
    totals: [TierTotal; 2],
    written: Option<BTreeMap<Loss, u64>>,
}

impl<'a> Proxy<'a> {
    pub fn new(service: ServiceId, about: Arc<ServiceRef>, traffic: &'a Traffic) -> Self {
        Proxy {
            service,
            about,
            traffic,
            news: VecDeque::new(),
            routes: BTreeMap::new(),
            totals: Default::default(),
            written: None,
        }
    }

    /// Which of the Service's ports the requests go to.
    pub fn port(&self) -> Option<&Port> {
        self.traffic.port.as_ref()
    }

    pub fn lag(&self) -> Time {
        self.traffic.proxy_lag
    }

    /// Sends the proxies a change of an endpoint.
    pub fn tell(
        &mut self,
        pod: PodId,
        endpoint: Option<EndpointConditions>,
        arrives: Time,
        queue: &mut WorkQueue,
    ) {
        self.news.push_back(News {
            arrives,
            pod,
            tier: endpoint.and_then(Tier::of),
        });
        queue.add(arrives, Turn::Proxy(self.service));
    }

    /// Takes in one change that has arrived. Its pod is then to be given to [`Proxy::assess`].
    pub fn hear(&mut self, now: Time) -> Option<PodId> {
        let News { pod, tier, .. } = self.news.pop_front_if(|news| news.arrives <= now)?;
        self.set_route(
            pod,
            tier.map(|tier| Route {
                tier,
                losses: Losses::default(),
            }),
        );
        Some(pod)
    }

    /// Asks how the pod would answer, if it has a route. A route may outlive its pod and its Service.
    pub fn assess(
        &mut self,
        id: PodId,
        pod: Option<&Pod>,
        spec: Option<&Service>,
        queue: &mut WorkQueue,
        cx: &Context<'_>,
    ) {
        let Some(&Route { tier, .. }) = self.routes.get(&id) else {
            return;
        };
        let (losses, changes) = self.losses(pod, spec, cx);
        self.set_route(id, Some(Route { tier, losses }));
        queue.add_if_set(
            changes,
            Turn::Serve {
                service: self.service,
                pod: id,
            },
        );
        queue.add(cx.now, Turn::Proxy(self.service));
    }

    /// What becomes of the requests that go to a pod, and when that changes by itself.
    fn losses(
        &self,
        pod: Option<&Pod>,
        spec: Option<&Service>,
        cx: &Context<'_>,
    ) -> (Losses, Deadline) {
        let Some(runtime) = pod.map(Pod::runtime) else {
            return (Losses::total(Loss::Stopped), Deadline::UNSET);
        };
        if runtime.is_node_down {
            return (Losses::total(Loss::Unreachable), Deadline::UNSET);
        }
        let target = spec
            .and_then(|spec| spec.port(self.port()))
            .map(|port| &port.target);
        let port = target.and_then(|target| runtime.pod_spec().find_port(target, cx.traits));
        let Some(process) = runtime.serving(port) else {
            return (Losses::total(Loss::Stopped), Deadline::UNSET);
        };
        let request = Request {
            probe: None,
            port,
            path: Some(&self.traffic.path),
            only_connects: false,
        };
        let mut losses = Losses::default();
        let changes = process.shares(request, cx.now, &cx.dependency_latency, |answer, share| {
            if let Some(loss) = loss_of(answer) {
                losses.add(loss, share.into());
            }
        });
        (losses, Deadline::at(changes))
    }

    fn set_route(&mut self, pod: PodId, route: Option<Route>) {
        if let Some(old) = self.routes.remove(&pod) {
            self.totals[old.tier as usize].remove(old.losses);
        }
        if let Some(new) = route {
            self.totals[new.tier as usize].add(new.losses);
            self.routes.insert(pod, new);
        }
    }

    /// Writes the rates of failure to the trace, if they have changed.
    pub fn report(&mut self, cx: &mut Context<'_>) {
        let failing = self.failing();
        if cx.now >= self.traffic.from && self.written.as_ref() != Some(&failing) {
            self.written = Some(failing.clone());
            cx.emit(Body::Traffic(TrafficMix {
                service: self.about.clone(),
                rate: self.traffic.rate,
                failing,
            }));
        }
    }

    fn failing(&self) -> BTreeMap<Loss, u64> {
        let rate = self.traffic.rate;
        let Some(total) = self.totals.iter().find(|total| total.routes > 0) else {
            return [(Loss::NoEndpoint, rate)].into();
        };
        let whole = u128::from(total.routes * u64::from(CERTAIN));
        let rates = Loss::ALL.iter().map(|&loss| {
            let lost = u128::from(rate) * u128::from(total.losses.get(loss)) / whole;
            (loss, lost as u64)
        });
        rates.filter(|&(_, lost)| lost > 0).collect()
    }
}

/// A slow answer is no loss.
fn loss_of(answer: Answer) -> Option<Loss> {
    if answer.starting {
        return Some(Loss::Starting);
    }
    match (answer.reply, answer.effect) {
        (Reply::Refused, _) => Some(Loss::Failing),
        (_, Some(Effect::Hang | Effect::Pause)) => Some(Loss::Hung),
        (Reply::Pass, _) => None,
        (Reply::Fail(_) | Reply::Error, _) => Some(Loss::Failing),
    }
}
