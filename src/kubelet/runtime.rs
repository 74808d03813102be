//! The container runtime: a pod's sandbox, its network and its processes, as they really are.
//!
//! The kubelet decides what to kill and to start by PLEG's snapshot of this, which lags behind.

use std::net::Ipv4Addr;
use std::rc::Rc;

use super::timer::FirstTimer;
use super::{ContainerId, Context, Lags, NewPod, Template, Timer};
use crate::app::{Ending, Identity, Process, Script};
use crate::kernel::{Deadline, Id, Time};
use crate::spec::{Container, PodSpec};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terminated {
    pub ending: Ending,
    pub started: Time,
    pub finished: Time,
}

/// The latest run of a container. The runtime would give each run a new container ID.
enum Instance {
    NeverStarted,
    Running { started: Time, process: Process },
    Exited { run: u32, terminated: Terminated },
}

/// The namespaces that a pod's containers share.
#[derive(Clone, Copy, PartialEq)]
pub enum Sandbox {
    None,
    Ready,
    Stopped,
}

/// What the runtime has of one pod.
pub struct Runtime {
    template: Rc<Template>,
    /// `ordinal`, `index` and `ip` are as in [`NewPod`].
    pub ordinal: u32,
    index: Option<u32>,
    pub ip: Ipv4Addr,
    pub sandbox: Sandbox,
    /// Nothing reaches its processes.
    pub is_node_down: bool,
    /// The kubelet does nothing.
    pub is_kubelet_away: bool,
    /// The context that the probe workers call it with has been cancelled.
    pub refuses_execs: bool,
    instances: Vec<Instance>,
    /// When the processes last tried the dependencies that their start waits for.
    last_connect: Option<Time>,
}

impl Runtime {
    pub fn new(template: Rc<Template>, pod: &NewPod) -> Runtime {
        let instances = template
            .container_ids()
            .map(|_| Instance::NeverStarted)
            .collect();
        Runtime {
            template,
            ordinal: pod.ordinal,
            index: pod.index,
            ip: pod.ip,
            sandbox: Sandbox::None,
            is_node_down: false,
            is_kubelet_away: false,
            refuses_execs: false,
            instances,
            last_connect: None,
        }
    }

    pub fn has_sandbox(&self) -> bool {
        self.sandbox == Sandbox::Ready
    }

    /// The spec that the pod was created with.
    pub fn pod_spec(&self) -> &PodSpec {
        self.template.pod()
    }

    pub fn spec(&self, id: ContainerId) -> &Container {
        &self.pod_spec().containers[id]
    }

    /// The number of the container's latest run, if it has had one.
    fn latest_run(&self, id: ContainerId) -> Option<u32> {
        match &self.instances[id] {
            Instance::NeverStarted => None,
            Instance::Running { process, .. } => Some(process.script.identity.run),
            Instance::Exited { run, .. } => Some(*run),
        }
    }

    /// The same, of a container that has been started.
    pub fn run(&self, id: ContainerId) -> u32 {
        self.latest_run(id).expect("the container has been started")
    }

    pub fn next_run(&self, id: ContainerId) -> u32 {
        self.latest_run(id).map_or(0, |run| run.saturating_add(1))
    }

    /// How the container's next run will behave.
    pub fn script(&self, id: ContainerId, image: &Rc<str>, lags: &Lags, now: Time) -> Script {
        let identity = Identity {
            as_of: now,
            draws: lags.draws,
            pod: self.ordinal,
            index: self.index,
            container: id.index(),
            run: self.next_run(id),
            image: image.clone(),
        };
        Script::new(self.template.apps.clone(), identity)
    }

    /// The container's process, if it is running.
    pub fn process(&self, id: ContainerId) -> Option<&Process> {
        match &self.instances[id] {
            Instance::Running { process, .. } => Some(process),
            Instance::NeverStarted | Instance::Exited { .. } => None,
        }
    }

    pub fn process_mut(&mut self, id: ContainerId) -> Option<&mut Process> {
        match &mut self.instances[id] {
            Instance::Running { process, .. } => Some(process),
            Instance::NeverStarted | Instance::Exited { .. } => None,
        }
    }

    /// All that are running.
    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.template
            .container_ids()
            .filter_map(|id| self.process(id))
    }

    /// How the container's latest run ended, if it has.
    pub fn terminated(&self, id: ContainerId) -> Option<Terminated> {
        match self.instances[id] {
            Instance::Exited { terminated, .. } => Some(terminated),
            Instance::NeverStarted | Instance::Running { .. } => None,
        }
    }

    pub fn start(&mut self, id: ContainerId, process: Process, started: Time) {
        assert!(
            self.process(id).is_none(),
            "a container has one run at a time"
        );
        self.instances[id] = Instance::Running { started, process };
    }

    /// A run that was created, and that the runtime could not start.
    pub fn fail_to_start(&mut self, id: ContainerId, now: Time) -> Terminated {
        let terminated = Terminated {
            ending: Ending::START_ERROR,
            started: now,
            finished: now,
        };
        self.instances[id] = Instance::Exited {
            run: self.next_run(id),
            terminated,
        };
        terminated
    }

    /// Ends the container's process in the way that it has planned.
    pub fn exit(&mut self, id: ContainerId, finished: Time) -> Ending {
        let Instance::Running { started, process } = &self.instances[id] else {
            unreachable!("only a running process exits");
        };
        let terminated = Terminated {
            ending: process.ending,
            started: *started,
            finished,
        };
        self.instances[id] = Instance::Exited {
            run: self.run(id),
            terminated,
        };
        terminated.ending
    }

    /// Lets each process that is still starting try its dependencies.
    pub fn connect(&mut self, cx: &Context<'_>) {
        for id in self.template.container_ids() {
            if let Some(process) = self.process_mut(id) {
                process.connect(cx.now, &cx.dependency_latency);
            }
        }
        self.last_connect = Some(cx.now);
    }

    #[inline(always)]
    pub fn offer_timers(&self, first: &mut FirstTimer) {
        for (id, instance) in ContainerId::enumerate(&self.instances) {
            if let Instance::Running { process, .. } = instance {
                first.offer(Deadline::at(process.exits_at), Timer::Exit(id));
                if process.connects_at() > self.last_connect {
                    first.offer(process.connects_at().into(), Timer::Connect(id));
                }
            }
        }
    }

    /// Whether [`Runtime::listener`] can give this container in place of another.
    pub fn may_serve_others(&self, id: ContainerId) -> bool {
        self.template.apps.listeners.contains(&id.index())
    }

    /// The container that gets a connection to `port`. Containers share the pod's network, so a
    /// port that only another one's `listen` names is that one's.
    pub fn listener(&self, usual: ContainerId, port: u16) -> ContainerId {
        let claims = |id: &ContainerId| {
            self.process(*id)
                .is_some_and(|process| process.claims(port))
        };
        let listeners = self.template.apps.listeners.iter();
        let mut others = listeners
            .map(|&index| ContainerId::new(index))
            .filter(|&id| id != usual)
            .peekable();
        if others.peek().is_none() || claims(&usual) {
            return usual;
        }
        others.find(claims).unwrap_or(usual)
    }

    /// The container that gets a user's request. A port that no container declares is taken for the
    /// first regular container's.
    pub fn serving(&self, port: Option<u16>) -> ContainerId {
        let first_regular = ContainerId::new(self.pod_spec().init_count());
        let Some(port) = port else {
            return first_regular;
        };
        let declares = |id: &ContainerId| {
            self.spec(*id)
                .ports
                .iter()
                .any(|declared| declared.container_port == port)
        };
        let usual = self
            .template
            .container_ids()
            .find(declares)
            .unwrap_or(first_regular);
        self.listener(usual, port)
    }
}
