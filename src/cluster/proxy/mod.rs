//! Requests to a Service, as rates over intervals. No single request is simulated.

mod clients;
mod fate;
mod losses;
mod routes;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::ids::{PodId, ServiceId};
use super::store::server::{Backlog, Intake};
use super::turn::Turn;
use super::work_queue::WorkQueue;
use crate::kernel::{Deadline, Line, Time};
use crate::kubelet::{Context, Pod};
use crate::spec::{Port, Scenario, Service, Traffic, Word};
use crate::trace::{
    Body, EndpointConditions, Level, Loss, ServiceLoad, ServiceRef, TrafficMix, tidy,
};
use clients::Clients;
pub use fate::Answers;
use losses::is_silent;
use routes::{Route, Routes, Tier};

/// The load follows the endpoints in so many steps over one `connectionLife`.
const STEPS_IN_A_LIFE: i64 = 20;

/// Each new share is carried to every pod that has a backlog. So that this does not cost the square
/// of the pods, a Service with more endpoints than this changes its shares only at each [`CROWDED_STEP`].
const CROWDED: u32 = 200;
const CROWDED_STEP: Time = Time::ms(100);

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
    /// The trace gets its load too, and not only its failures.
    has_load: bool,
    has_capacity: bool,
    shortest_timeout: Option<Time>,
    news: VecDeque<News>,
    routes: Routes,
    clients: Clients<'a>,
    next_fade: Deadline,
    /// When something changes by itself, news aside.
    due: Deadline,
    written_mix: Option<TrafficMix>,
    written_load: Option<(ServiceLoad, Line)>,
}

impl<'a> Proxy<'a> {
    pub fn new(
        service: ServiceId,
        about: Arc<ServiceRef>,
        traffic: &'a Traffic,
        scenario: &Scenario,
    ) -> Self {
        let has_load = scenario.has_load(traffic);
        Proxy {
            service,
            about,
            traffic,
            has_load,
            has_capacity: scenario.has_capacity(traffic),
            shortest_timeout: has_load
                .then(|| scenario.shortest_timeout(traffic))
                .flatten(),
            news: VecDeque::new(),
            routes: Routes::default(),
            clients: Clients::new(traffic),
            next_fade: Deadline::UNSET,
            due: Deadline::UNSET,
            written_mix: None,
            written_load: None,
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

    /// The first moment from now at which it may have a turn.
    pub fn next_turn(&self, now: Time) -> Time {
        if self.has_capacity && self.routes.endpoints() > CROWDED {
            now.next_on(Time::ZERO, CROWDED_STEP)
        } else {
            now
        }
    }

    /// Whether clients hold connections that a change of endpoints does not move.
    fn has_connections(&self, now: Time) -> bool {
        self.traffic.connection_life > Time::ZERO && now > self.traffic.from
    }

    /// Takes in the changes that have arrived. Returns the pods that are to be assessed anew.
    pub fn hear(&mut self, now: Time) -> Vec<PodId> {
        let mut moved = Vec::new();
        if self.next_fade.has_come(now) {
            self.next_fade = Deadline::UNSET;
            moved = self.routes.fade(now, self.traffic.connection_life);
        }
        let in_use = self.routes.tier_in_use();
        while let Some(News { pod, tier, .. }) = self.news.pop_front_if(|news| news.arrives <= now)
        {
            let old = self.routes.get(pod).unwrap_or_default();
            let new = Route { tier, ..old };
            if self.has_connections(now) {
                let is_connected = old.run.is_some();
                let share = f64::from(is_connected) * self.routes.share(old);
                self.routes.hold_share(pod, new, share, now);
            } else {
                self.routes.set(pod, new);
            }
            moved.push(pod);
        }
        if self.has_load && self.routes.tier_in_use() != in_use {
            moved.extend(self.routes.pods());
        }
        moved
    }

    /// Asks how the pod would answer, if it has a route. Clients of a run that has exited connect anew.
    pub fn ask(
        &mut self,
        id: PodId,
        pod: Option<&Pod>,
        spec: Option<&Service>,
        cx: &Context<'_>,
    ) -> Option<Answers> {
        let route = self.routes.get(id)?;
        let answers = Answers::of(pod, spec, self.traffic, cx);
        let run = answers.server.map(|(_, run)| run);
        let is_cut_off = pod.is_some_and(|pod| pod.runtime().is_node_down);
        if run != route.run && !is_cut_off {
            if route.run.is_some() && self.has_connections(cx.now) {
                self.routes
                    .hold_share(id, Route { run, ..route }, 0.0, cx.now);
            } else {
                self.routes.set(id, Route { run, ..route });
            }
        }
        Some(answers)
    }

    /// What the pod's process has to work on, if anything can come to it.
    pub fn intake(&self, id: PodId, answers: &Answers) -> Option<Intake> {
        let route = self.routes.get(id)?;
        let (container, _) = answers.server?;
        let is_in_use = self.routes.is_in_use(route);
        let admitted = answers.admitted();
        (admitted > 0.0 && (is_in_use || route.extra > 0)).then(|| Intake {
            service: self.service,
            container,
            admitted,
            attempts: self.clients.attempts() / 1000.0 * self.routes.share(route),
            extra: (is_in_use && route.extra <= 0).then(|| route.extra_share()),
        })
    }

    /// Takes the backlog that the pod's attempts meet, if they come to its process. Gives the rest of
    /// what [`Answers::fate`] does.
    pub fn settle(
        &mut self,
        id: PodId,
        answers: &Answers,
        backlog: Option<Backlog>,
        now: Time,
    ) -> (f64, Time) {
        let met = backlog.unwrap_or(Backlog::NONE);
        let (mut fate, answered, changes) = answers.fate(met, self.traffic.timeout, now);
        fate.latency = fate.latency.filter(|_| self.has_load && backlog.is_some());
        self.routes.settle(id, fate, met.headroom);
        (answered, changes)
    }

    /// An exit has failed so many requests that were waiting.
    pub fn cut_off(&mut self, requests: f64, now: Time) {
        self.clients.cut_off(requests, self.next_turn(now));
    }

    /// The shares of attempts that fail at once, and in silence.
    fn errors_and_silences(&self) -> (f64, f64) {
        let sum = |silent: bool| {
            let losses = Loss::ALL.iter().filter(|&&loss| is_silent(loss) == silent);
            let shares = losses.map(|&loss| self.routes.failing(loss));
            shares.map(|(part, whole)| part as f64 / whole as f64).sum()
        };
        match self.traffic.retries {
            0 => (0.0, 0.0),
            _ => (sum(false), sum(true)),
        }
    }

    /// Lets the clients send. Returns the attempts a second of each endpoint, and of all together.
    pub fn send(&mut self, now: Time) -> (f64, f64) {
        let (errors, _) = self.errors_and_silences();
        self.clients.send(now, self.traffic.rate_at(now).0, errors);
        let all = self.clients.attempts() / 1000.0;
        (all * self.routes.even_share(), all)
    }

    /// The pods that are to be assessed anew when each endpoint comes to get so many attempts a second.
    pub fn past_headroom(&self, each: f64) -> Vec<PodId> {
        self.routes.past_headroom(each).collect()
    }

    /// Writes what has changed to the trace, and sets when to look again.
    pub fn report(&mut self, queue: &mut WorkQueue, cx: &mut Context<'_>) {
        let now = cx.now;
        let (users, mut due) = self.traffic.rate_at(now);
        let (errors, silences) = self.errors_and_silences();
        due = due.min(self.clients.plan_retries(now, errors, silences));
        if self.routes.is_fading() && !self.next_fade.is_set() {
            let step = (self.traffic.connection_life / STEPS_IN_A_LIFE).max(Time::MILLISECOND);
            self.next_fade = Deadline::at(now + step);
        }
        if now >= self.traffic.from {
            self.report_mix(users, cx);
            if self.has_load {
                due = due.min(self.report_load(cx));
            }
        }
        let due = self.next_fade.min(Deadline::at(due));
        queue.reschedule(&mut self.due, due, Turn::Clients(self.service));
    }

    fn report_mix(&mut self, users: f64, cx: &mut Context<'_>) {
        let lost = |loss: Loss| {
            // A client with no timeout never gives up on a silent pod, and so never tries again.
            let attempts = if is_silent(loss) && self.traffic.timeout.is_none() {
                self.clients.attempts()
            } else {
                self.clients.last_attempts()
            };
            let (part, whole) = self.routes.failing(loss);
            let cut_off = f64::from(loss == Loss::Stopped) * self.clients.last_attempts_cut_off();
            (attempts.round() as i128 * part / whole) as u64 + cut_off.round() as u64
        };
        let rates = Loss::ALL.iter().map(|&loss| (loss, lost(loss)));
        let failing: BTreeMap<Loss, u64> = rates.filter(|&(_, lost)| lost > 0).collect();
        let mix = TrafficMix {
            service: self.about.clone(),
            rate: users.round() as u64,
            failing,
        };
        if self.written_mix.as_ref() != Some(&mix) {
            self.written_mix = Some(mix.clone());
            cx.emit(Body::Traffic(mix));
        }
    }

    /// Returns when another pod becomes the slowest.
    fn report_load(&mut self, cx: &mut Context<'_>) -> Time {
        let (latency, overtaken) = self.routes.latency(cx.now);
        let attempts = self.clients.attempts() / 1000.0;
        let load = ServiceLoad {
            service: self.about.clone(),
            attempts: tidy(attempts),
            endpoints: self.routes.endpoints(),
            each: tidy(attempts * self.routes.even_share()),
            capacity: self.routes.capacity().filter(|_| self.has_capacity),
            latency: Level::default(),
            shortest_timeout: self.shortest_timeout,
        };
        let is_written =
            |(old, line): &(ServiceLoad, Line)| *old == load && latency.continues(*line);
        if !self.written_load.as_ref().is_some_and(is_written) {
            self.written_load = Some((load.clone(), latency));
            let latency = Level::of(latency, cx.now);
            cx.emit(Body::Load(ServiceLoad { latency, ..load }));
        }
        overtaken
    }
}
