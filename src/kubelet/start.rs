//! Starting a container: crash back-off, the image, the process and postStart (`startContainer`).

use super::backoff::{BackOff, StartDecision, do_back_off};
use super::container::{Instance, Life};
use super::sync::Step;
use super::{Context, Pod};
use crate::app::{HookPlan, Identity, Process, Script};
use crate::kernel::Time;
use crate::spec::{Handler, Lag, PullPolicy, Span};
use crate::trace::{Cause, Detail, Message, Waiting, What};

const IMAGE_BACK_OFF: Span = Span {
    min: Time::secs(10),
    max: Time::secs(300),
};

impl Pod {
    pub(super) fn script(&self, index: usize) -> Script {
        let container = &self.containers[index];
        let (run, image) = (container.next_run(), container.image.name.clone());
        Script::new(
            container.template.workload.clone(),
            Identity {
                draws: self.lags.draws,
                pod: self.ordinal,
                container: index,
                run,
                image,
            },
        )
    }

    pub(super) fn start(&mut self, index: usize, cx: &mut Context<'_>) {
        let container = &mut self.containers[index];
        match do_back_off(
            container.back_off,
            container.last_exit_in_snapshot,
            cx.now,
            &self.lags,
        ) {
            StartDecision::NoExitSeen => {
                let cause = container.current.is_some().then_some(Cause::NoExitSeen);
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
    fn ensure_image(&mut self, index: usize, cause: Option<Cause>, cx: &mut Context<'_>) {
        let container = &self.containers[index];
        let (image, pull) = (&container.image.name.clone(), self.script(index).pull());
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
        index: usize,
        took: Time,
        fails: bool,
        cause: Option<Cause>,
        cx: &mut Context<'_>,
    ) {
        let container = &mut self.containers[index];
        let image = &container.image.name.clone();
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

    fn fail_pull(&mut self, index: usize, reason: Waiting, until: Time, cx: &mut Context<'_>) {
        self.reporter.event(
            index,
            &Message::StartError {
                reason: reason.reason(),
            },
            cx,
        );
        self.fail_start(index, reason, until);
    }

    fn create(&mut self, index: usize, cause: Option<Cause>) {
        let lag = self
            .lags
            .draw(Lag::Start, index, self.containers[index].next_run().into());
        self.worker
            .first([Step::Wait(lag), Step::Launch(index, cause)]);
    }

    pub(super) fn launch(&mut self, index: usize, cause: Option<Cause>, cx: &mut Context<'_>) {
        let script = self.script(index);
        let container = &mut self.containers[index];
        let spec = container.spec().clone();
        let (run, image) = (script.identity.run, script.identity.image.clone());
        let post_start = script.post_start();
        let mut process = Process::start(script, cx.now, self.api.created);
        process.connect(cx.now, &cx.dependency_latency);
        let replaced = container.current.replace(Instance {
            run,
            image,
            started: cx.now,
            life: Life::Running(process),
        });
        if let Some(Instance {
            life: Life::Exited { terminated, .. },
            ..
        }) = replaced
        {
            container.previous = Some(terminated);
        }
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
        self.await_relist(cx.now, Lag::Relist);
        self.process_changed(cx);

        if let Some(hook) = &spec.post_start {
            let (takes, code) =
                self.run_hook(index, &hook.handler, What::PostStart, post_start, cx);
            if code != 0 {
                self.worker.first([Step::PostStartFailed(index, code)]);
            }
            self.worker.first([Step::Wait(takes)]);
        }
    }

    /// lifecycle/handlers.go `Run`. Returns how long the hook takes, and its code, which is 0 unless it fails.
    pub(super) fn run_hook(
        &self,
        index: usize,
        handler: &Handler,
        what: What,
        plan: HookPlan,
        cx: &mut Context<'_>,
    ) -> (Time, i32) {
        let container = &self.containers[index];
        let (server, lag) = match handler {
            Handler::Sleep { seconds } => return (*seconds, 0),
            Handler::Exec { .. } => (
                container.process(),
                self.lags.draw(Lag::Hook, index, container.run().into()),
            ),
            Handler::HttpGet { port, .. } => {
                let port = container.spec().resolve(port);
                let listener = port.and_then(|port| {
                    self.containers[self.listener(index, port)]
                        .process()
                        .filter(|it| it.listens_on(port))
                });
                (listener.filter(|process| process.is_up(cx.now)), Time::ZERO)
            }
            Handler::TcpSocket { .. } | Handler::Grpc { .. } => (None, Time::ZERO),
        };
        let Some(server) = server else {
            return (Time::ZERO, 1);
        };
        if handler.is_exec() {
            self.note_process(index, what, None, cx);
        }
        match lag + plan.takes {
            takes if server.exits_at < cx.now + takes => (server.exits_at - cx.now, 137),
            takes => (takes, plan.code),
        }
    }

    pub(super) fn post_start_failed(&mut self, index: usize, code: i32, cx: &mut Context<'_>) {
        self.reporter
            .event(index, &Message::FailedPostStartHook, cx);
        self.fail_start(index, Waiting::PostStartHookError(code), Time::NEVER);
        self.kill(
            index,
            Cause::PostStartFailed {
                grace: self.template.pod().termination_grace_period_seconds,
            },
            cx,
        );
    }
}
