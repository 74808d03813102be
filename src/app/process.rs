//! One run of a container: when it is up, and when and how it exits.

use super::DependencyLatency;
use crate::kernel::{Draws, Time};
use crate::spec::{
    App, AppValue, Behaviour, Draining, Fault, HookRun, Need, OnTerm, Pull, Reason, Span, Stream,
};

/// Which run this is: what `overrides` choose by and draws are keyed by.
#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub draws: Draws,
    /// Among its workload's pods, in the order of creation.
    pub pod: u32,
    pub container: usize,
    pub run: u32,
    pub image: &'a str,
}

/// An app as one run plays it.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    app: &'a App,
    pub identity: Identity<'a>,
}

impl<'a> Script<'a> {
    pub fn new(app: &'a App, identity: Identity<'a>) -> Self {
        Script { app, identity }
    }

    /// The key as the last matching override gives it, or else as the app does.
    fn key<T>(&self, key: impl Fn(&'a Behaviour) -> Option<T>) -> Option<T> {
        let identity = &self.identity;
        let matching = self.app.overrides.iter().rev().filter(|layer| {
            layer
                .when
                .runs
                .is_none_or(|runs| runs.contains(identity.run.into()))
                && layer
                    .when
                    .pods
                    .is_none_or(|pods| pods.contains(identity.pod.into()))
                && layer
                    .when
                    .image
                    .as_ref()
                    .is_none_or(|image| image == identity.image)
        });
        matching
            .map(|layer| &layer.behaviour)
            .chain([&self.app.base])
            .find_map(key)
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

    /// `None` where the image is on the node. Otherwise how long the pull takes, and whether it fails.
    pub fn pull(&self) -> Option<(Time, bool)> {
        self.key(|layer| layer.pull)
            .map(|Pull { takes, fails }| (self.draw(AppValue::Pull, 0, takes), fails))
    }

    pub fn post_start(&self) -> (Time, HookRun) {
        self.hook(AppValue::PostStart, self.key(|layer| layer.post_start))
    }

    pub fn pre_stop(&self) -> (Time, HookRun) {
        self.hook(AppValue::PreStop, self.key(|layer| layer.pre_stop))
    }

    fn hook(&self, value: AppValue, hook: Option<HookRun>) -> (Time, HookRun) {
        let hook = hook.unwrap_or_default();
        (self.draw(value, 0, hook.takes), hook)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub code: i32,
    pub oom: bool,
}

impl Ending {
    pub const KILLED: Ending = Ending {
        code: 137,
        oom: false,
    };

    pub fn reason(self) -> Reason {
        match self {
            Ending { oom: true, .. } => Reason::OOMKilled,
            Ending { code: 0, .. } => Reason::Completed,
            _ => Reason::Error,
        }
    }
}

pub struct Process<'a> {
    pub script: Script<'a>,
    pub(super) listen: Option<&'a [u16]>,
    pub(super) faults: &'a [Fault],
    pub needs: &'a [Need],
    pub(super) latency: Time,
    pub(super) started: Time,
    /// From when no restart has happened: this run's start or, for the first, the pod's creation.
    pub(super) unbroken_since: Time,
    /// It began before the scenario did.
    pub(super) warm: bool,
    pub(super) up_at: Time,
    /// It is past `up_at`, and has reached all that its start depends on.
    pub(super) connected: bool,
    pub(super) draining: Draining,
    pub exits_at: Time,
    pub ending: Ending,
}

impl<'a> Process<'a> {
    pub fn start(script: Script<'a>, now: Time, pod_created: Time) -> Self {
        let draw = |value, span: Option<Span>| script.draw(value, 0, span.unwrap_or_default());
        let exit = script.key(|layer| layer.exit).flatten();
        let needs = script
            .key(|layer| layer.depends_on.as_deref())
            .unwrap_or_default();
        Process {
            script,
            listen: script.key(|layer| layer.listen.as_deref()),
            faults: script
                .key(|layer| layer.faults.as_deref())
                .unwrap_or_default(),
            needs,
            latency: draw(AppValue::Latency, script.key(|layer| layer.latency)),
            started: now,
            unbroken_since: if script.identity.run == 0 {
                pod_created
            } else {
                now + Time::MILLISECOND
            },
            warm: false,
            up_at: now + draw(AppValue::Startup, script.key(|layer| layer.startup)),
            connected: needs.is_empty(),
            draining: Draining::Pass,
            exits_at: exit.map_or(Time::NEVER, |exit| {
                now + draw(AppValue::Exit, Some(exit.after))
            }),
            ending: exit.map_or_else(Ending::default, |exit| Ending {
                code: if exit.oom { 137 } else { exit.code },
                oom: exit.oom,
            }),
        }
    }

    /// A process that is long past its start at time 0.
    pub fn settled(script: Script<'a>) -> Self {
        Process {
            warm: true,
            up_at: Time::ZERO,
            connected: true,
            ..Process::start(script, Time::ZERO, Time::ZERO)
        }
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
        let mut needed = self.needs.iter().filter(|need| need.start);
        self.connected |=
            now >= self.up_at && needed.all(|need| dependency_latency[need.dependency].is_some());
    }

    pub fn listens_on(&self, port: u16) -> bool {
        self.listen.is_none_or(|ports| ports.contains(&port))
    }

    /// Whether the scenario names the port, where [`Process::listens_on`] may only assume it.
    pub fn claims(&self, port: u16) -> bool {
        self.listen.is_some_and(|ports| ports.contains(&port))
    }

    pub fn sigterm(&mut self, now: Time) {
        let mut faults = self.faults.iter().enumerate();
        let wedged = faults.find_map(|(index, fault)| {
            fault
                .on_term
                .filter(|_| self.window(index, now).contains(now))
        });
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
                Ending { code, oom: false },
            );
        }
    }

    /// Brings the exit forward, unless it comes sooner anyway.
    pub fn exit_by(&mut self, time: Time, ending: Ending) {
        if time < self.exits_at {
            (self.exits_at, self.ending) = (time, ending);
        }
    }
}
