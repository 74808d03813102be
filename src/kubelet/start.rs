//! Starting a container: crash back-off, the image, the process and postStart (`startContainer`).

use super::actions::{ToKill, ToStart};
use super::backoff::{BackOff, StartDecision, do_back_off};
use super::hook::{HookCall, HookOutcome};
use super::pleg::ObservedRun;
use super::sync::Step;
use super::template::ContainerId;
use super::{Context, Pod};
use crate::app::{Identity, Process, Script};
use crate::kernel::{Id, Time};
use crate::spec::{Lag, PullPolicy, Span};
use crate::trace::{Cause, Detail, Message, Waiting, What};

const IMAGE_BACK_OFF: Span = Span {
    min: Time::secs(10),
    max: Time::secs(300),
};

impl Pod {
    pub(super) fn script(&self, index: ContainerId) -> Script {
        let container = &self.containers[index];
        let (run, image) = (
            self.runtime.next_run(index),
            self.images[container.index].name.clone(),
        );
        Script::new(
            container.template.workload.clone(),
            Identity {
                draws: self.lags.draws,
                pod: self.ordinal,
                container: index.index(),
                run,
                image,
            },
        )
    }

    pub(super) fn start(
        &mut self,
        ToStart {
            container: index,
            last_exit,
        }: ToStart,
        cx: &mut Context<'_>,
    ) {
        let container = &mut self.containers[index];
        match do_back_off(container.back_off, last_exit, cx.now, &self.lags) {
            StartDecision::NoExitSeen => {
                let cause = self.pleg.snapshot()[container.index]
                    .latest
                    .is_some()
                    .then_some(Cause::NoExitSeen);
                self.ensure_image(index, cause, cx);
            }
            StartDecision::Restart { entry, cause } => {
                container.back_off = Some(entry);
                self.ensure_image(index, Some(cause), cx);
            }
            StartDecision::BackingOff { entry, since } => {
                let ends = since + entry.delay;
                self.fail_start(
                    index,
                    Waiting::CrashLoopBackOff(entry.delay),
                    ends.min(entry.collected_at(&self.lags)),
                );
                self.note_crash_back_off(ends);
                if cx.detail >= Detail::Full {
                    let (pod, container) = (self.id.clone(), &self.containers[index].name.clone());
                    let cause = Cause::BackOff {
                        delay: entry.delay,
                        since,
                    };
                    self.reporter.event_because(
                        index,
                        &Message::BackOff {
                            container,
                            pod: &pod,
                        },
                        cause,
                        cx,
                    );
                }
            }
        }
    }

    /// image_manager.go `EnsureImageExists`.
    fn ensure_image(&mut self, index: ContainerId, cause: Option<Cause>, cx: &mut Context<'_>) {
        let container = &self.containers[index];
        let (image, pull) = (
            &self.images[container.index].name.clone(),
            self.script(index).pull(),
        );
        let is_present = container.pulled || pull.is_none();
        let backing_off = container
            .pull_back_off
            .filter(|entry| cx.now - entry.last_update < entry.delay);
        match (container.spec().image_pull_policy, backing_off) {
            (PullPolicy::IfNotPresent | PullPolicy::Never, _) if is_present => {
                self.reporter.event(index, &Message::Present { image }, cx);
                self.create(index, cause);
            }
            (PullPolicy::Never, _) => {
                self.reporter
                    .event(index, &Message::NeverPull { image }, cx);
                self.fail_pull(index, Waiting::ErrImageNeverPull, Time::NEVER, cx);
            }
            (
                _,
                Some(BackOff {
                    delay,
                    last_update: since,
                }),
            ) => {
                self.reporter.event_because(
                    index,
                    &Message::PullBackOff { image },
                    Cause::PullBackOff { delay, since },
                    cx,
                );
                self.fail_pull(index, Waiting::ImagePullBackOff, since + delay, cx);
            }
            (_, None) => {
                let pull = pull.unwrap_or_default();
                let (took, fails) = (pull.takes, pull.fails);
                self.reporter.event(index, &Message::Pulling { image }, cx);
                self.worker.first([
                    Step::Wait(took),
                    Step::Pulled {
                        index,
                        took,
                        fails,
                        cause,
                    },
                ]);
            }
        }
    }

    pub(super) fn pulled(
        &mut self,
        index: ContainerId,
        took: Time,
        fails: bool,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        let container = &mut self.containers[index];
        let image = &self.images[container.index].name.clone();
        if fails {
            container.pull_back_off = Some(BackOff::next(
                container.pull_back_off,
                IMAGE_BACK_OFF,
                cx.now,
            ));
            self.reporter
                .event(index, &Message::PullFailed { image }, cx);
            self.fail_pull(index, Waiting::ErrImagePull, Time::NEVER, cx);
        } else {
            container.pulled = true;
            self.reporter
                .event(index, &Message::Pulled { image, took }, cx);
            self.create(index, cause);
        }
    }

    fn fail_pull(
        &mut self,
        index: ContainerId,
        reason: Waiting,
        until: Time,
        cx: &mut Context<'_>,
    ) {
        self.reporter.event(
            index,
            &Message::StartError {
                reason: reason.reason(),
            },
            cx,
        );
        self.fail_start(index, reason, until);
    }

    fn create(&mut self, index: ContainerId, cause: Option<Cause>) {
        let lag = self
            .lags
            .of_run(Lag::Start, index, self.runtime.next_run(index));
        self.worker
            .first([Step::Wait(lag), Step::Launch(index, cause)]);
    }

    pub(super) fn launch(
        &mut self,
        index: ContainerId,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        let script = self.script(index);
        let container = &mut self.containers[index];
        let spec = container.spec().clone();
        let (run, image) = (script.identity.run, script.identity.image.clone());
        let post_start = script.post_start();
        let mut process = Process::start(script, cx.now, self.api.created);
        process.connect(cx.now, &cx.dependency_latency);
        let observed = ObservedRun {
            run,
            image,
            started: cx.now,
            exit: None,
        };
        self.pleg
            .note_start(index, observed, self.runtime.terminated(index));
        self.runtime.start(index, process, cx.now);
        container.start_error = None;
        self.reporter.event(
            index,
            &Message::Created {
                container: &spec.name,
            },
            cx,
        );
        self.reporter.event(
            index,
            &Message::Started {
                container: &spec.name,
            },
            cx,
        );
        self.note_process(index, What::Start, cause, cx);
        self.pleg.expect_change(Lag::Relist, cx.now, &self.lags);
        self.process_changed(cx);

        if let Some(hook) = &spec.post_start {
            let call = HookCall {
                container: index,
                handler: &hook.handler,
                what: What::PostStart,
                plan: post_start,
            };
            let HookOutcome { takes, code } =
                call.run(&self.runtime, &self.reporter, &self.lags, cx);
            if code != 0 {
                self.worker.first([Step::PostStartFailed(index, code)]);
            }
            self.worker.first([Step::Wait(takes)]);
        }
    }

    pub(super) fn post_start_failed(
        &mut self,
        index: ContainerId,
        code: i32,
        cx: &mut Context<'_>,
    ) {
        self.reporter
            .event(index, &Message::FailedPostStartHook, cx);
        self.fail_start(index, Waiting::PostStartHookError(code), Time::NEVER);
        self.kill(
            ToKill {
                container: index,
                cause: Cause::PostStartFailed {
                    grace: self.template.pod().termination_grace_period_seconds,
                },
                restart: false,
            },
            cx,
        );
    }
}
