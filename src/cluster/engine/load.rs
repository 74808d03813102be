//! Carries requests from the proxies to the pods, and what becomes of them back.
//!
//! A pod is *assessed* when its processes, its routes or its share change: its servers take their
//! attempts, its processes learn of the strain, and its routes learn how the attempts fare.

use smallvec::SmallVec;

use super::Cluster;
use crate::app::Strain;
use crate::cluster::ids::{PodId, ServiceId, WorkloadId};
use crate::cluster::proxy::Answers;
use crate::cluster::store::meter::Attempts;
use crate::cluster::store::server::{Backlog, Intake, Server};
use crate::cluster::turn::Turn;
use crate::kernel::{Deadline, Time};
use crate::kubelet::ContainerId;
use crate::trace::{Body, Detail, Follows, Level, Usage, tidy};

const HAS_PROXY: &str = "only a Service with a proxy has routes";

/// One of a pod's routes.
struct Asked {
    service: ServiceId,
    answers: Answers,
    intake: Option<Intake>,
}

type Routes = SmallVec<[Asked; 1]>;

/// How a pod that has servers answered when it was last asked. Until the pod changes, a new share
/// or a step of its queue is worked out from this alone, since a visit to each of thousands of pods is slow.
pub struct LastAsked {
    pod: PodId,
    owner: WorkloadId,
    routes: Routes,
    holds_until: Time,
}

impl Cluster<'_, '_> {
    pub fn update_proxy(&mut self, service: ServiceId) {
        let now = self.cx.now;
        let proxy = self.proxies.get_mut(&service).expect(HAS_PROXY);
        if proxy.next_turn(now) > now {
            return self.queue.add(proxy.next_turn(now), Turn::Proxy(service));
        }
        for pod in proxy.hear(now) {
            self.assess_pod(pod, Some(service));
        }
        let proxy = self.proxies.get_mut(&service).expect(HAS_PROXY);
        let (each, all) = proxy.send(now);
        if self.servers.meters[service].set(now, Attempts { each, all }) {
            for pod in proxy.past_headroom(each) {
                self.serve_anew(pod, Some(service));
            }
            self.wake_all_autoscalers();
        }
        let proxy = self.proxies.get_mut(&service).expect(HAS_PROXY);
        proxy.report(&mut self.queue, &mut self.cx);
    }

    /// `updating` is the Service whose proxy is having its turn, if one is.
    pub fn assess_pod(&mut self, id: PodId, updating: Option<ServiceId>) {
        let routes = self.ask_routes(id, updating);
        let entry = self.pods.get(id);
        let owner = entry
            .filter(|entry| entry.pod.template().has_costs())
            .map(|entry| entry.owner);
        if let Some(owner) = owner {
            self.wake_autoscalers_of(owner);
            self.replace_servers(id);
        }
        self.serve(id, owner, routes, updating);
    }

    /// Assesses a pod to which nothing has happened but time, or a new share.
    pub fn serve_anew(&mut self, id: PodId, updating: Option<ServiceId>) {
        let is_there = self.servers.get_mut(id).is_some();
        let holds =
            |asked: &mut LastAsked| is_there && asked.pod == id && self.cx.now < asked.holds_until;
        let kept = self.last_asked.get_mut(id.place as usize);
        let Some(mut asked) = kept.and_then(|kept| kept.take_if(holds)) else {
            return self.assess_pod(id, updating);
        };
        for route in &mut asked.routes {
            route.intake = self.proxies[&route.service].intake(id, &route.answers);
        }
        self.wake_autoscalers_of(asked.owner);
        self.serve(id, Some(asked.owner), asked.routes, updating);
    }

    /// `owner` is that of a pod which has servers.
    fn serve(
        &mut self,
        id: PodId,
        owner: Option<WorkloadId>,
        routes: Routes,
        updating: Option<ServiceId>,
    ) {
        let now = self.cx.now;
        let (strains, mut changes) = match owner {
            Some(_) => self.update_servers(id, &routes),
            None => (Vec::new(), Time::NEVER),
        };
        let mut servers = self.servers.get_mut(id);
        for route in &routes {
            let mut running = servers.iter_mut().flat_map(|it| &mut it.running);
            let container = route.intake.map(|intake| intake.container);
            let server = running.find(|server| Some(server.container) == container);
            let backlog = server.as_ref().map_or(Backlog::NONE, |it| it.backlog);
            let proxy = self.proxies.get_mut(&route.service).expect(HAS_PROXY);
            let (answered, until) =
                proxy.settle(id, &route.answers, container.map(|_| backlog), now);
            if let Some(server) = server {
                server.count_as_answered(answered);
            }
            changes = changes.min(until);
            if updating != Some(route.service) {
                self.queue.add(now, Turn::Proxy(route.service));
            }
        }
        let Some((owner, servers)) = owner.zip(servers) else {
            return self.queue.add(changes, Turn::Serve(id));
        };
        self.queue
            .reschedule(&mut servers.due, Deadline::at(changes), Turn::Serve(id));
        let pauses = servers.running.iter().map(|it| it.pace.pause_changes);
        let answers = routes.iter().map(|route| route.answers.hold_until());
        let holds_until = pauses.chain(answers).fold(Time::NEVER, Time::min);
        self.keep(LastAsked {
            pod: id,
            owner,
            routes,
            holds_until,
        });
        for (container, strain) in strains {
            self.with_pod(id, |pod, cx| pod.set_strain(container, strain, cx));
        }
    }

    fn keep(&mut self, asked: LastAsked) {
        let place = asked.pod.place as usize;
        if self.last_asked.len() <= place {
            self.last_asked.resize_with(place + 1, || None);
        }
        self.last_asked[place] = Some(asked);
    }

    fn ask_routes(&mut self, id: PodId, updating: Option<ServiceId>) -> Routes {
        let pod = self.pods.get(id).map(|entry| &entry.pod);
        let selecting = pod.into_iter().flat_map(|pod| self.services.of_pod(pod));
        let mut routes = Routes::new();
        for service in selecting.chain(updating) {
            if routes.iter().all(|route| route.service != service)
                && let Some(proxy) = self.proxies.get_mut(&service)
                && let Some(answers) = proxy.ask(id, pod, self.services.spec(service), &self.cx)
            {
                routes.push(Asked {
                    service,
                    intake: proxy.intake(id, &answers),
                    answers,
                });
            }
        }
        routes
    }

    /// Gives each run of the pod a server. That of a run which has exited fails its backlog.
    fn replace_servers(&mut self, id: PodId) {
        let (now, entry) = (self.cx.now, &self.pods[id]);
        let runtime = entry.pod.runtime();
        let running = &mut self.servers.get_or_add(entry).running;
        let has_exited = |server: &mut Server| {
            runtime.process(server.container).is_none()
                || runtime.run(server.container) != server.run
        };
        for (service, lost) in running
            .drain_filter(has_exited)
            .filter_map(|it| it.exit(now))
        {
            self.proxies
                .get_mut(&service)
                .expect(HAS_PROXY)
                .cut_off(lost, now);
            self.queue.add(now, Turn::Proxy(service));
        }
        for container in entry.pod.template().container_ids() {
            let Some(process) = runtime.process(container) else {
                continue;
            };
            match running.iter_mut().find(|it| it.container == container) {
                Some(server) => server.follow(process, now),
                None => {
                    let name = entry.pod.template().container_name(container);
                    running.push(Server::new(container, name, process, now));
                }
            }
        }
    }

    /// Returns what the pod's processes have to be told, and when a server changes by itself.
    fn update_servers(
        &mut self,
        id: PodId,
        routes: &[Asked],
    ) -> (Vec<(ContainerId, Strain)>, Time) {
        let now = self.cx.now;
        let (mut strains, mut changes) = (Vec::new(), Time::NEVER);
        let (servers, meters) = self.servers.of_assessed(id);
        for server in &mut servers.running {
            let container = server.container;
            let intakes = routes.iter().filter_map(|route| route.intake);
            let intakes: SmallVec<[Intake; 1]> =
                intakes.filter(|it| it.container == container).collect();
            let spare = self.scenario.spare_capacity;
            let (is_news, until) = server.update(now, &intakes, meters, spare);
            changes = changes.min(until);
            if is_news {
                strains.push((container, server.strain.clone()));
            }
        }
        if self.cx.detail >= Detail::Counts {
            self.servers.unwritten.insert(id);
            self.queue.add(now, Turn::Usage);
        }
        (strains, changes)
    }

    /// Writes what has changed in the use of containers, once the rates of this instant have settled.
    pub fn write_usage(&mut self) {
        let now = self.cx.now;
        for id in std::mem::take(&mut self.servers.unwritten) {
            let Some(servers) = self.servers.get_mut(id) else {
                continue;
            };
            for server in &mut servers.running {
                let (levels, costs) = (server.levels, server.costs);
                let has_none =
                    costs.cpu.is_none() && costs.memory.is_none() && costs.capacity().is_none();
                if has_none || server.written.is_some_and(|old| levels.continues(&old)) {
                    continue;
                }
                server.written = Some(levels);
                self.cx.emit(Body::Usage(Box::new(Usage {
                    pod: servers.name.clone(),
                    container: server.name.clone(),
                    cpu: costs.cpu.map(|_| tidy(levels.cpu)),
                    cpu_limit: costs.cpu_limit(),
                    memory: costs.memory.map(|_| Level::of(levels.memory, now).whole()),
                    memory_limit: costs.limits.memory,
                    backlog: Level::of(levels.backlog, now),
                    follows: levels.following.map(|it| Follows {
                        service: self.services.name(it.service).name,
                        extra: (it.extra * 1e9).round() / 1e9,
                        cpu: (it.cpu * 1e9).round() / 1e9,
                        memory: it.memory.round(),
                    }),
                })));
            }
        }
    }
}
