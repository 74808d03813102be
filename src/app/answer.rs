//! How a process answers a check or a user's request.

use super::{DependencyLatency, Process};
use crate::kernel::Time;
use crate::spec::{AppValue, CERTAIN, Draining, Effect, Fault, ProbeKind, Word, same_path};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `None` for a user's request.
    pub probe: Option<ProbeKind>,
    pub port: Option<u16>,
    /// Only HTTP has one.
    pub path: Option<&'a str>,
    /// The kernel completes a TCP connection without the process.
    pub only_connects: bool,
}

impl Request<'_> {
    fn is_selected_by(&self, fault: &Fault) -> bool {
        fault.probe.is_none_or(|probe| self.probe == Some(probe))
            && fault.port.is_none_or(|port| self.port == Some(port))
            && fault
                .path
                .as_ref()
                .is_none_or(|path| self.path.is_some_and(|asked| same_path(path, asked)))
            && (fault.effect != Effect::Error || self.probe.is_some())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    Pass,
    Fail(u16),
    Refused,
    /// The probe cannot be run.
    Error,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub reply: Reply,
    /// [`Time::NEVER`] for a hang.
    pub after: Time,
    pub effect: Option<Effect>,
    pub starting: bool,
    /// The same request gets the same answer until then, unless the process or its dependencies change.
    pub holds_until: Time,
}

impl Answer {
    /// For the trace.
    pub fn effect_name(&self) -> &'static str {
        if self.starting {
            "starting"
        } else {
            self.effect.map_or("none", Word::name)
        }
    }
}

impl Process {
    pub fn answer(
        &self,
        request: Request<'_>,
        now: Time,
        dependency_latency: DependencyLatency<'_>,
    ) -> Answer {
        if self.faults().is_empty() {
            return self.answer_under(None, request, now, dependency_latency);
        }
        let (faults, mut holds_until) = self.faults_near(now, 0);
        let mut struck = None;
        for (index, fault) in faults.filter(|(_, fault)| request.is_selected_by(fault)) {
            let window = self.window(index, now);
            holds_until = holds_until.min(window.next_edge(now));
            if !window.contains(now) {
                continue;
            }
            if fault.chance.is_some() {
                holds_until = now;
            }
            if fault
                .chance
                .is_none_or(|chance| self.roll(index, request, now) < chance.into())
            {
                struck = Some(index);
                break;
            }
        }
        let answer = self.answer_under(struck, request, now, dependency_latency);
        Answer {
            holds_until: answer.holds_until.min(holds_until),
            ..answer
        }
    }

    /// Calls `each` with every answer that a stream of such requests gets, and its share. Returns when that changes.
    pub fn shares(
        &self,
        request: Request<'_>,
        now: Time,
        dependency_latency: DependencyLatency<'_>,
        mut each: impl FnMut(Answer, u32),
    ) -> Time {
        let (faults, mut changes) = self.faults_near(now, 0);
        if now < self.up_at {
            changes = changes.min(self.up_at);
        }
        let mut left = CERTAIN;
        for (index, fault) in faults.filter(|(_, fault)| request.is_selected_by(fault)) {
            let window = self.window(index, now);
            changes = changes.min(window.next_edge(now));
            if window.contains(now) {
                let share = (u64::from(left) * u64::from(fault.chance.unwrap_or(CERTAIN))
                    / u64::from(CERTAIN)) as u32;
                each(
                    self.answer_under(Some(index), request, now, dependency_latency),
                    share,
                );
                left -= share;
            }
        }
        each(
            self.answer_under(None, request, now, dependency_latency),
            left,
        );
        changes
    }

    /// The draw that decides whether a fault that comes by chance strikes this request.
    fn roll(&self, fault: usize, request: Request<'_>, now: Time) -> u64 {
        let item = fault * 4 + request.probe.map_or(3, |kind| kind as usize);
        let stream = self.script.stream(AppValue::Chance, item);
        self.script
            .identity
            .draws
            .below(stream, now.millis().unsigned_abs(), CERTAIN.into())
    }

    fn answer_under(
        &self,
        struck: Option<usize>,
        request: Request<'_>,
        now: Time,
        dependency_latency: DependencyLatency<'_>,
    ) -> Answer {
        let fault = struck.map(|index| (index, &self.faults()[index]));
        let effect = fault.map(|(_, fault)| fault.effect);
        let at_once = |reply| Answer {
            reply,
            after: Time::ZERO,
            effect,
            starting: !self.is_up(now),
            holds_until: if now < self.up_at {
                self.up_at
            } else {
                Time::NEVER
            },
        };
        if effect == Some(Effect::Error) {
            return at_once(Reply::Error);
        }
        if !self.is_up(now)
            || effect == Some(Effect::Refuse)
            || request.port.is_some_and(|port| !self.listens_on(port))
        {
            return at_once(Reply::Refused);
        }
        if request.only_connects {
            return at_once(Reply::Pass);
        }

        let mut answer = Answer {
            after: request.probe.map_or(Time::ZERO, |_| self.latency),
            ..at_once(Reply::Pass)
        };
        match fault {
            Some((
                _,
                Fault {
                    effect: Effect::Fail,
                    status,
                    ..
                },
            )) => {
                let status = status.unwrap_or(500);
                if request.path.is_none() || !(200..400).contains(&status) {
                    answer.reply = Reply::Fail(status);
                }
            }
            Some((
                _,
                Fault {
                    effect: Effect::Hang,
                    ..
                },
            )) => answer.after = Time::NEVER,
            Some((
                index,
                Fault {
                    effect: Effect::Pause,
                    ..
                },
            )) => {
                (answer.after, answer.holds_until) = (self.window(index, now).to - now, now);
            }
            Some((
                index,
                Fault {
                    effect: Effect::Slow,
                    latency,
                    ..
                },
            )) => {
                answer.after =
                    self.script
                        .draw(AppValue::FaultLatency, index, latency.unwrap_or_default());
            }
            _ => {}
        }
        if self.draining == Draining::Fail && request.probe.is_some() {
            answer.reply = Reply::Fail(500);
        }
        for need in self.needs() {
            if need.all
                || request
                    .path
                    .is_some_and(|asked| need.paths.iter().any(|path| same_path(path, asked)))
            {
                match dependency_latency[need.dependency] {
                    Some(latency) => answer.after += latency,
                    None => answer.reply = Reply::Fail(503),
                }
            }
        }
        answer
    }
}
