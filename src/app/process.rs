//! One run of a container: when it is up, and when and how it exits.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::DependencyLatency;
use super::calendar::Calendar;
use super::strain::Strained;
use crate::kernel::{Draws, Time};
use crate::spec::{
    App, AppValue, Behaviour, Costs, Draining, Exit, Fault, Handler, HookRun, Need, OnTerm,
    Override, Pull, Reason, Span, Stream, When, Workload,
};

/// Which run this is: what `overrides` choose by and draws are keyed by.
pub struct Identity {
    pub draws: Draws,
    /// Among its workload's pods, in the order of creation.
    pub pod: u32,
    /// Its index in an Indexed Job, or its ordinal in a StatefulSet.
    pub index: Option<u32>,
    pub container: usize,
    pub run: u32,
    pub image: Rc<str>,
    /// When it started, or was last told of an action `behave`.
    pub as_of: Time,
}

impl Identity {
    fn meets(&self, when: &When) -> bool {
        when.runs.is_none_or(|runs| runs.contains(self.run.into()))
            && when.from.is_none_or(|from| from <= self.as_of)
            && when.pods.is_none_or(|pods| pods.contains(self.pod.into()))
            && when.indexes.is_none_or(|indexes| {
                self.index
                    .is_some_and(|index| indexes.contains(index.into()))
            })
            && when
                .image
                .as_deref()
                .is_none_or(|image| *image == *self.image)
    }
}

/// A list of faults that is no longer than this needs no calendar.
pub(super) const SHORT_LIST: usize = 32;

/// The apps of a workload's containers, which all their runs share.
pub struct Apps {
    workload: Arc<Workload>,
    /// By container and layer.
    calendars: BTreeMap<(usize, usize), Calendar>,
    /// The containers that have a `listen`, in any layer.
    pub listeners: Vec<usize>,
    /// See [`Workload::has_costs`].
    pub has_costs: bool,
}

impl Apps {
    pub fn new(workload: Arc<Workload>) -> Apps {
        let mut calendars = BTreeMap::new();
        let mut listeners = Vec::new();
        for (container, app) in workload.apps.iter().enumerate() {
            let layers = app
                .overrides
                .iter()
                .map(|each| &each.behaviour)
                .chain([&app.base]);
            if layers.clone().any(|behaviour| behaviour.listen.is_some()) {
                listeners.push(container);
            }
            for (layer, behaviour) in layers.enumerate() {
                if let Some(faults) = &behaviour.faults
                    && faults.len() > SHORT_LIST
                {
                    calendars.insert((container, layer), Calendar::new(faults));
                }
            }
        }
        Apps {
            has_costs: workload.has_costs(),
            workload,
            calendars,
            listeners,
        }
    }
}

/// An app as one run plays it.
pub struct Script {
    apps: Rc<Apps>,
    pub identity: Identity,
}

/// How a hook turns out in one run.
#[derive(Clone, Copy, Default)]
pub struct HookPlan {
    pub takes: Time,
    pub code: i32,
    /// It stops the process itself.
    pub exits: bool,
}

/// How a pull of the image turns out in one run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PullPlan {
    pub takes: Time,
    pub fails: bool,
}

impl Script {
    pub fn new(apps: Rc<Apps>, identity: Identity) -> Self {
        Script { apps, identity }
    }

    fn app(&self) -> &App {
        &self.apps.workload.apps[self.identity.container]
    }

    /// The key as the last matching override gives it, or else as the app does.
    fn key<'a, T>(&'a self, key: impl Fn(&'a Behaviour) -> Option<T>) -> Option<T> {
        self.layer_with(key).map(|(_, value)| value)
    }

    /// The same, with the number of that override. The app's own keys come after them all.
    fn layer_with<'a, T>(&'a self, key: impl Fn(&'a Behaviour) -> Option<T>) -> Option<(usize, T)> {
        let app = self.app();
        for (layer, Override { when, behaviour }) in app.overrides.iter().enumerate().rev() {
            if let Some(value) = key(behaviour)
                && self.identity.meets(when)
            {
                return Some((layer, value));
            }
        }
        Some((app.overrides.len(), key(&app.base)?))
    }

    /// An index of its faults by time, if those are many.
    pub(super) fn calendar(&self) -> Option<&Calendar> {
        if self.apps.calendars.is_empty() {
            return None;
        }
        let (layer, _) = self.layer_with(|layer| layer.faults.as_ref())?;
        self.apps.calendars.get(&(self.identity.container, layer))
    }

    pub(super) fn stream(&self, value: AppValue, item: usize) -> Stream {
        Stream::App {
            value,
            container: self.identity.container,
            item,
        }
    }

    pub(super) fn draw(&self, value: AppValue, item: usize, span: Span) -> Time {
        self.identity.draws.between(
            self.stream(value, item),
            self.identity.run.into(),
            span.min,
            span.max,
        )
    }

    /// `None` where no app of the pod says what it spends or can serve.
    pub fn costs(&self) -> Option<Costs> {
        self.apps.has_costs.then(|| Costs {
            cpu: self.key(|layer| layer.cpu),
            memory: self.key(|layer| layer.memory),
            serves: self.key(|layer| layer.serves).unwrap_or_default(),
            limits: self.apps.workload.pod.containers[self.identity.container].limits,
        })
    }

    /// How long the CPU time of its start takes, under the container's limit.
    pub fn time_for_start_cpu(&self) -> Time {
        let Some(costs @ Costs { cpu: Some(cpu), .. }) = self.costs() else {
            return Time::ZERO;
        };
        costs.time_for(self.draw(AppValue::StartCpu, 0, cpu.start))
    }

    /// `None` where the image is on the node.
    pub fn pull(&self) -> Option<PullPlan> {
        let Pull { takes, fails } = self.key(|layer| layer.pull)?;
        Some(PullPlan {
            takes: self.draw(AppValue::Pull, 0, takes),
            fails,
        })
    }

    /// Why the runtime cannot start this run, if it cannot.
    pub fn start_error(&self) -> Option<&str> {
        self.key(|layer| layer.start_error.as_ref())?.as_deref()
    }

    pub fn post_start(&self, handler: &Handler) -> HookPlan {
        self.hook(
            AppValue::PostStart,
            self.key(|layer| layer.post_start),
            handler,
        )
    }

    pub fn pre_stop(&self, handler: &Handler) -> HookPlan {
        self.hook(AppValue::PreStop, self.key(|layer| layer.pre_stop), handler)
    }

    fn hook(&self, value: AppValue, hook: Option<HookRun>, handler: &Handler) -> HookPlan {
        let HookRun { takes, code, exits } = hook.unwrap_or_default();
        let takes = match takes {
            Some(span) => self.draw(value, 0, span),
            None => handler.sleeps_at_least().unwrap_or_default(),
        };
        HookPlan { takes, code, exits }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub code: i32,
    pub oom: bool,
    /// The runtime could not start it.
    pub never_ran: bool,
    /// The runtime was not there to see it end.
    pub unseen: bool,
}

impl Ending {
    pub const KILLED: Ending = Ending {
        code: 137,
        oom: false,
        never_ran: false,
        unseen: false,
    };
    pub const OUT_OF_MEMORY: Ending = Ending {
        oom: true,
        ..Ending::KILLED
    };
    pub const UNSEEN: Ending = Ending {
        code: 255,
        oom: false,
        never_ran: false,
        unseen: true,
    };
    pub const START_ERROR: Ending = Ending {
        code: 128,
        oom: false,
        never_ran: true,
        unseen: false,
    };

    pub fn of(code: i32) -> Ending {
        Ending {
            code,
            ..Ending::default()
        }
    }

    fn planned(exit: Exit) -> Ending {
        if exit.oom {
            Ending::OUT_OF_MEMORY
        } else {
            Ending::of(exit.code)
        }
    }

    pub fn reason(self) -> Reason {
        match self {
            Ending {
                never_ran: true, ..
            } => Reason::StartError,
            Ending { unseen: true, .. } => Reason::Unknown,
            Ending { oom: true, .. } => Reason::OOMKilled,
            Ending { code: 0, .. } => Reason::Completed,
            _ => Reason::Error,
        }
    }
}

pub struct Process {
    pub script: Script,
    pub(super) latency: Time,
    pub(super) started: Time,
    /// How long after its start its own clock began, which a fault's `after` goes by.
    pub late_by: Time,
    /// From when no restart has happened: this run's start or, for the first, the pod's creation.
    pub(super) unbroken_since: Time,
    /// It began before the scenario did.
    pub warm: bool,
    pub up_at: Time,
    /// It is past `up_at`, and has reached all that its start depends on.
    pub(super) connected: bool,
    pub(super) draining: Draining,
    pub exits_at: Time,
    pub ending: Ending,
    /// Only a process whose load has told on it has one.
    pub(super) strained: Option<Box<Strained>>,
}

impl Process {
    pub fn start(script: Script, now: Time, pod_created: Time) -> Self {
        let draw = |value, span: Option<Span>| script.draw(value, 0, span.unwrap_or_default());
        let exit = script.key(|layer| layer.exit).flatten();
        let needs = script
            .key(|layer| layer.depends_on.as_deref())
            .unwrap_or_default();
        let cpu_time = script.time_for_start_cpu();
        Process {
            strained: None,
            latency: draw(AppValue::Latency, script.key(|layer| layer.latency)),
            started: now,
            late_by: Time::ZERO,
            unbroken_since: if script.identity.run == 0 {
                pod_created
            } else {
                now + Time::MILLISECOND
            },
            warm: false,
            up_at: now + draw(AppValue::Startup, script.key(|layer| layer.startup)).max(cpu_time),
            connected: needs.is_empty(),
            draining: Draining::Pass,
            exits_at: exit.map_or(Time::NEVER, |exit| {
                // Work that succeeds is not done before its CPU time is spent.
                let succeeds = exit.code == 0 && !exit.oom;
                let least = if succeeds { cpu_time } else { Time::ZERO };
                now + draw(AppValue::Exit, Some(exit.after)).max(least)
            }),
            ending: exit.map_or_else(Ending::default, Ending::planned),
            script,
        }
    }

    /// Takes the overrides that hold from now on. A new `exit` counts from now.
    pub fn take_new_behaviour(&mut self, now: Time) {
        let layer_of_exit = |script: &Script| script.layer_with(|layer| layer.exit).map(|it| it.0);
        let earlier = layer_of_exit(&self.script);
        self.script.identity.as_of = now;
        let latency = self.script.key(|layer| layer.latency).unwrap_or_default();
        self.latency = self.script.draw(AppValue::Latency, 0, latency);
        if let Some(exit) = self.script.key(|layer| layer.exit).flatten()
            && layer_of_exit(&self.script) != earlier
        {
            let after = self.script.draw(AppValue::Exit, 0, exit.after);
            self.exit_by(now + after, Ending::planned(exit));
        }
    }

    pub(super) fn faults(&self) -> &[Fault] {
        self.script
            .key(|layer| layer.faults.as_deref())
            .unwrap_or_default()
    }

    /// Its dependencies.
    pub fn needs(&self) -> &[Need] {
        self.script
            .key(|layer| layer.depends_on.as_deref())
            .unwrap_or_default()
    }

    fn listen(&self) -> Option<&[u16]> {
        self.script.key(|layer| layer.listen.as_deref())
    }

    /// A process that is long past its start at time 0.
    pub fn settled(script: Script) -> Self {
        Process {
            warm: true,
            up_at: Time::ZERO,
            connected: true,
            ..Process::start(script, Time::ZERO, Time::ZERO)
        }
    }

    /// Long before time 0, for one that is settled.
    pub fn started(&self) -> Time {
        if self.warm {
            Time::ZERO - Time::secs(3600)
        } else {
            self.started
        }
    }

    /// How long it takes to come up, its dependencies aside.
    pub fn startup(&self) -> Time {
        self.up_at - self.started
    }

    pub fn is_up(&self, now: Time) -> bool {
        self.connected && now >= self.up_at
    }

    /// When it will first try its dependencies, if it has any and has not reached them.
    pub fn connects_at(&self) -> Option<Time> {
        (!self.connected).then_some(self.up_at)
    }

    /// Ends the start if all that it depends on is there.
    pub fn connect(&mut self, now: Time, dependency_latency: DependencyLatency<'_>) {
        let mut needed = self.needs().iter().filter(|need| need.start);
        self.connected |=
            now >= self.up_at && needed.all(|need| dependency_latency[need.dependency].is_some());
    }

    /// The dependency that alone keeps it from being up, if one does.
    pub fn awaited(&self, now: Time, dependency_latency: DependencyLatency<'_>) -> Option<&str> {
        let mut needed = self
            .needs()
            .iter()
            .filter(|need| need.start && !self.connected && now >= self.up_at);
        Some(
            &needed
                .find(|need| dependency_latency[need.dependency].is_none())?
                .name,
        )
    }

    pub fn listens_on(&self, port: u16) -> bool {
        match self.listen() {
            Some(ports) => ports.contains(&port),
            None => !self.script.app().closed_ports.contains(&port),
        }
    }

    /// Whether the scenario names the port, where [`Process::listens_on`] may only assume it.
    pub fn claims(&self, port: u16) -> bool {
        self.listen().is_some_and(|ports| ports.contains(&port))
    }

    pub fn sigterm(&mut self, now: Time) {
        let (mut faults, _) = self.faults_near(now, 0);
        let wedged = faults.find_map(|(index, fault)| {
            fault
                .on_term
                .filter(|_| self.window(index, now).contains(now))
        });
        drop(faults);
        let at_once = OnTerm::Exit {
            after: Span::default(),
            code: 0,
            checks: Draining::Pass,
        };
        if let OnTerm::Exit {
            after,
            code,
            checks,
        } = wedged
            .or(self.script.key(|layer| layer.on_term))
            .unwrap_or(at_once)
        {
            self.draining = checks;
            self.exit_by(
                now + self.script.draw(AppValue::OnTerm, 0, after),
                Ending::of(code),
            );
        }
    }

    /// Brings the exit forward, unless it comes sooner anyway.
    pub fn exit_by(&mut self, time: Time, ending: Ending) {
        if let Some(strained) = &mut self.strained {
            strained.plan_exit_by(time, ending);
        }
        if time < self.exits_at {
            (self.exits_at, self.ending) = (time, ending);
        }
    }
}
