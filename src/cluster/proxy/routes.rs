//! The pods that a Service's proxies send to, with running sums over them.
//!
//! New connections are spread evenly. Where connections last, a route has an *extra* share besides:
//! less than none while it is new, and all that it gets once it is no endpoint any more.

use std::collections::{BTreeMap, BTreeSet};

use super::fate::Fate;
use super::losses::Losses;
use crate::cluster::ids::PodId;
use crate::kernel::{Line, Time};
use crate::spec::CERTAIN;
use crate::trace::{EndpointConditions, Loss};

/// All of the attempts, in the parts that extra shares are counted in.
const ALL: i64 = 1_000_000_000;

/// Proxies use ready endpoints. With none of those they fall back on serving ones that are terminating.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Ready,
    Fallback,
}

impl Tier {
    pub fn of(endpoint: EndpointConditions) -> Option<Tier> {
        if endpoint.ready {
            Some(Tier::Ready)
        } else if endpoint.serving && endpoint.terminating {
            Some(Tier::Fallback)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Route {
    /// `None` where only old connections lead to it.
    pub tier: Option<Tier>,
    /// In parts of [`ALL`].
    pub extra: i64,
    pub fate: Fate,
    /// The run that its connections are to.
    pub run: Option<u32>,
    /// Its fate holds while each endpoint gets fewer attempts a second than this.
    pub headroom: Option<f64>,
}

impl Route {
    pub fn extra_share(&self) -> f64 {
        self.extra as f64 / ALL as f64
    }
}

/// The routes of one tier, summed.
#[derive(Clone, Copy, Default)]
struct TierTotal {
    routes: i64,
    losses: Losses,
    capacity: i64,
    unlimited: i64,
}

#[derive(Default)]
pub struct Routes {
    routes: foldhash::HashMap<PodId, Route>,
    /// By [`Tier`].
    totals: [TierTotal; 2],
    extra: i64,
    /// Weighted by the extra shares.
    extra_losses: Losses,
    /// The extra share that each had at a change, from which it fades.
    fading: BTreeMap<PodId, (i64, Time)>,
    /// Numbers that are not negative sort as their bits do.
    by_headroom: BTreeSet<(u64, PodId)>,
    /// How many routes have each.
    steady_latencies: BTreeMap<u64, i64>,
    moving_latencies: BTreeMap<PodId, Line>,
}

impl Routes {
    pub fn get(&self, pod: PodId) -> Option<Route> {
        self.routes.get(&pod).copied()
    }

    /// Oldest first.
    pub fn pods(&self) -> BTreeSet<PodId> {
        self.routes.keys().copied().collect()
    }

    /// A route that has neither a tier nor a connection is dropped.
    pub fn set(&mut self, pod: PodId, route: Route) {
        if let Some(old) = self.routes.remove(&pod) {
            self.count(pod, old, -1);
        }
        if route.tier.is_some() || route.extra > 0 {
            self.count(pod, route, 1);
            self.routes.insert(pod, route);
        }
    }

    /// Sets how a route's attempts fare, and keeps its place in the lists where it can.
    pub fn settle(&mut self, pod: PodId, fate: Fate, headroom: Option<f64>) {
        let Some(route) = self.routes.get_mut(&pod) else {
            return;
        };
        let mut old = *route;
        (route.fate, route.headroom) = (fate, headroom);
        let mut new = *route;
        if old.headroom == new.headroom {
            (old.headroom, new.headroom) = (None, None);
        }
        let moves = |route: Route| route.fate.latency.is_some_and(|line| line.slope != 0.0);
        if moves(old) && moves(new) {
            old.fate.latency = None;
        }
        self.count(pod, old, -1);
        self.count(pod, new, 1);
    }

    /// `sign` is 1 for a route that comes, and -1 for one that goes.
    fn count(&mut self, pod: PodId, route: Route, sign: i64) {
        let Fate {
            losses,
            latency,
            capacity,
        } = route.fate;
        if let Some(tier) = route.tier {
            let total = &mut self.totals[tier as usize];
            total.routes += sign;
            total.losses.add_all(losses, sign);
            total.capacity += sign * capacity.unwrap_or_default() as i64;
            total.unlimited += sign * i64::from(capacity.is_none());
        }
        self.extra += sign * route.extra;
        self.extra_losses.add_all(losses, sign * route.extra);
        match route.headroom.map(|headroom| (headroom.to_bits(), pod)) {
            Some(key) if sign > 0 => _ = self.by_headroom.insert(key),
            Some(key) => _ = self.by_headroom.remove(&key),
            None => {}
        }
        match latency {
            Some(line) if line.slope == 0.0 => {
                let routes = self
                    .steady_latencies
                    .entry(line.value.to_bits())
                    .or_default();
                *routes += sign;
                if *routes == 0 {
                    self.steady_latencies.remove(&line.value.to_bits());
                }
            }
            Some(line) if sign > 0 => _ = self.moving_latencies.insert(pod, line),
            Some(_) => _ = self.moving_latencies.remove(&pod),
            None => {}
        }
    }

    /// The one that gets new connections.
    pub fn tier_in_use(&self) -> Tier {
        if self.totals[Tier::Ready as usize].routes > 0 {
            Tier::Ready
        } else {
            Tier::Fallback
        }
    }

    fn in_use(&self) -> &TierTotal {
        &self.totals[self.tier_in_use() as usize]
    }

    pub fn endpoints(&self) -> u32 {
        self.in_use().routes as u32
    }

    /// What the endpoints can serve in a second. `None` is any number.
    pub fn capacity(&self) -> Option<f64> {
        let total = self.in_use();
        (total.unlimited == 0).then_some(total.capacity as f64 / 1000.0)
    }

    /// The share that each endpoint gets, its extra aside.
    pub fn even_share(&self) -> f64 {
        match self.in_use().routes {
            0 => 0.0,
            routes => (ALL - self.extra).max(0) as f64 / ALL as f64 / routes as f64,
        }
    }

    pub fn is_in_use(&self, route: Route) -> bool {
        route.tier == Some(self.tier_in_use())
    }

    pub fn share(&self, route: Route) -> f64 {
        let even = f64::from(self.is_in_use(route)) * self.even_share();
        (even + route.extra_share()).max(0.0)
    }

    /// The share of all attempts that fails so, as a numerator and a denominator.
    pub fn failing(&self, loss: Loss) -> (i128, i128) {
        let (losses, routes) = match self.in_use() {
            TierTotal { routes: 0, .. } => (Losses::total(Loss::NoEndpoint), 1),
            total => (total.losses, i128::from(total.routes)),
        };
        let whole = routes * i128::from(ALL) * i128::from(CERTAIN);
        let even = i128::from(losses.get(loss)) * i128::from(ALL - self.extra);
        let extra = i128::from(self.extra_losses.get(loss)) * routes;
        ((even + extra).clamp(0, whole), whole)
    }

    /// Those whose fate may be another if each endpoint gets so many attempts a second.
    pub fn past_headroom(&self, each: f64) -> impl Iterator<Item = PodId> {
        let routes = self.by_headroom.iter();
        routes
            .take_while(move |(headroom, _)| *headroom <= each.to_bits())
            .map(|&(_, pod)| pod)
    }

    /// That of the slowest route, and when another overtakes it.
    pub fn latency(&self, now: Time) -> (Line, Time) {
        let steady = self.steady_latencies.last_key_value();
        let steady = Line::flat(now, steady.map_or(0.0, |(bits, _)| f64::from_bits(*bits)));
        let moving = self.moving_latencies.values().map(|line| line.from(now));
        let all = moving.chain([steady]);
        let soon = now + Time::MILLISECOND;
        let by_latency = |one: &Line, other: &Line| one.at(soon).total_cmp(&other.at(soon));
        let slowest = all.clone().max_by(by_latency).unwrap_or(steady);
        let overtakes = |other: Line| {
            let gained = Line::new(now, 0.0, other.slope - slowest.slope);
            gained.crosses(slowest.value - other.value)
        };
        (slowest, all.map(overtakes).min().unwrap_or(Time::NEVER))
    }

    /// Lets a route have this share of the connections for now, whatever its tier would give it.
    pub fn hold_share(&mut self, pod: PodId, route: Route, share: f64, now: Time) {
        // It may have no tier, and must be counted all the same.
        self.set(pod, Route { extra: 0, ..route });
        let (routes, share) = (self.in_use().routes, (share * ALL as f64).round() as i64);
        let extra = match routes {
            _ if !self.is_in_use(route) => share,
            1 => 0,
            _ => (routes * share - (ALL - self.extra)) / (routes - 1),
        };
        self.set(pod, Route { extra, ..route });
        self.fading.insert(pod, (extra, now));
    }

    pub fn is_fading(&self) -> bool {
        !self.fading.is_empty()
    }

    /// Connections that are made anew go by the endpoints. Returns the pods whose share has moved.
    pub fn fade(&mut self, now: Time, life: Time) -> Vec<PodId> {
        let fading = std::mem::take(&mut self.fading);
        for (&pod, &(first, since)) in &fading {
            let left = (since + life - now).max(Time::ZERO).millis();
            let extra = (i128::from(first) * i128::from(left) / i128::from(life.millis())) as i64;
            if let Some(route) = self.get(pod) {
                self.set(pod, Route { extra, ..route });
                self.fading
                    .extend((extra != 0).then_some((pod, (first, since))));
            }
        }
        fading.into_keys().collect()
    }
}
