//! What stands between a sync's wish to start a container and its process: the crash back-off and
//! the image (kuberuntime_manager.go `SyncPod`, `startContainer`).

use std::rc::Rc;

use super::actions::ToStart;
use super::backoff::{StartDecision, do_back_off};
use super::image::{ByImage, ImageDecision, ImageState};
use super::pod_worker::{PodWorker, Step};
use super::reporter::Reporter;
use super::runtime::Runtime;
use super::{ContainerId, Context, Lags};
use crate::app::PullPlan;
use crate::kernel::{Deadline, Time};
use crate::spec::Lag;
use crate::trace::{BackOff, Cause, Detail, Message, Waiting};

/// What the kubelet remembers of its tries to start one container.
#[derive(Clone, Default)]
pub struct StartRecord {
    back_off: ByImage<Option<BackOff>>,
    /// The reason cache: why the last start failed. The status of the *next* sync shows it.
    pub error: Option<Waiting>,
}

/// One try to start a container. It ends in a [`Step::Launch`], or in a reason for waiting.
pub struct Start<'a> {
    pub id: ContainerId,
    pub image: &'a Rc<str>,
    pub record: &'a mut StartRecord,
    pub pulls: &'a mut ByImage<ImageState>,
    pub worker: &'a mut PodWorker,
    pub reporter: &'a mut Reporter,
    pub runtime: &'a Runtime,
    pub lags: &'a Lags,
}

impl Start<'_> {
    pub fn begin(mut self, start: ToStart, cx: &mut Context<'_>) {
        let image = self.image;
        match do_back_off(
            self.record.back_off.get(image),
            start.last_exit,
            cx.now,
            self.lags,
        ) {
            StartDecision::NoExitSeen => {
                let is_restart = self.runtime.next_run(self.id) > 0;
                let cause = if start.is_absent {
                    Cause::RunsRemoved
                } else {
                    Cause::NoExitSeen
                };
                self.ensure_image(is_restart.then_some(cause), cx);
            }
            StartDecision::Restart { entry, cause } => {
                *self.record.back_off.entry(image) = Some(entry);
                self.ensure_image(Some(cause), cx);
            }
            StartDecision::BackingOff { entry, since } => self.refuse(entry, since, cx),
        }
    }

    /// The event comes at once. The status of this sync has been published already, so STATUS says
    /// CrashLoopBackOff only from the next sync on.
    fn refuse(&mut self, entry: BackOff, since: Time, cx: &mut Context<'_>) {
        let ends = Deadline::at(entry.served_at(since));
        let collected = Deadline::at(entry.collected_at(self.lags));
        self.fail(Waiting::CrashLoopBackOff(entry.delay), ends.min(collected));
        let result = &mut self.worker.result;
        result.crash_back_off_ends = result.crash_back_off_ends.min(ends);
        if cx.detail >= Detail::Full {
            let message = Message::BackOff {
                container: &self.runtime.spec(self.id).name,
                pod: &self.reporter.pod(),
            };
            let cause = Cause::BackOff {
                delay: entry.delay,
                since,
            };
            self.reporter.event_because(self.id, &message, cause, cx);
        }
    }

    fn ensure_image(&mut self, cause: Option<Cause>, cx: &mut Context<'_>) {
        self.worker.note_news();
        let container = self.id;
        let image = self.image;
        let policy = self.runtime.spec(container).image_pull_policy;
        let pull = self
            .runtime
            .script(container, image, self.lags, cx.now)
            .pull();
        match self.pulls.get(image).decide(policy, pull, cx.now) {
            ImageDecision::Present => {
                self.reporter
                    .event(container, &Message::Present { image }, cx);
                self.create(cause, cx);
            }
            ImageDecision::NeverPull => {
                self.reporter
                    .event(container, &Message::NeverPull { image }, cx);
                self.fail_pull(Waiting::ErrImageNeverPull, Deadline::UNSET, cx);
            }
            ImageDecision::BackingOff(BackOff {
                delay,
                last_update: since,
            }) => {
                let cause = Cause::PullBackOff { delay, since };
                self.reporter
                    .event_because(container, &Message::PullBackOff { image }, cause, cx);
                self.fail_pull(Waiting::ImagePullBackOff, Deadline::at(since + delay), cx);
            }
            ImageDecision::Pull(pull) => {
                self.reporter
                    .event(container, &Message::Pulling { image }, cx);
                self.worker.plan_next([
                    Step::Wait(pull.takes),
                    Step::Pulled {
                        container,
                        pull,
                        cause,
                    },
                ]);
            }
        }
    }

    /// Goes on after a pull.
    pub fn pulled(mut self, pull: PullPlan, cause: Option<Cause>, cx: &mut Context<'_>) {
        let image = self.image;
        if pull.fails {
            self.pulls.entry(image).note_failed_pull(cx.now);
            self.reporter
                .event(self.id, &Message::PullFailed { image }, cx);
            self.fail_pull(Waiting::ErrImagePull, Deadline::UNSET, cx);
        } else {
            self.pulls.entry(image).is_pulled = true;
            self.reporter.event(
                self.id,
                &Message::Pulled {
                    image,
                    took: pull.takes,
                },
                cx,
            );
            self.create(cause, cx);
        }
    }

    /// `generateContainerConfig` reads the variables anew at each try, and no back-off slows it.
    fn create(&mut self, cause: Option<Cause>, cx: &mut Context<'_>) {
        let needs = &self.runtime.spec(self.id).config_refs;
        if let Some(place) = needs
            .iter()
            .position(|needed| cx.lacks(needed, &self.reporter.pod().namespace))
        {
            self.reporter
                .event(self.id, &Message::ConfigMissing(&needs[place]), cx);
            return self.fail(Waiting::CreateContainerConfigError(place), Deadline::UNSET);
        }
        let lag = self
            .lags
            .of_run(Lag::Start, self.id, self.runtime.next_run(self.id));
        self.worker.plan_next([
            Step::Wait(lag),
            Step::Launch {
                container: self.id,
                cause,
            },
        ]);
    }

    fn fail_pull(&mut self, waiting: Waiting, refused_until: Deadline, cx: &mut Context<'_>) {
        self.reporter.event(
            self.id,
            &Message::StartError {
                reason: waiting.reason(),
            },
            cx,
        );
        self.fail(waiting, refused_until);
    }

    /// Notes a start that has failed, or that a back-off refuses.
    pub fn fail(&mut self, waiting: Waiting, refused_until: Deadline) {
        if self.record.error.replace(waiting) != Some(waiting) {
            self.worker.note_news();
        }
        let result = &mut self.worker.result;
        result.failed = true;
        result.refusal_ends = result.refusal_ends.min(refused_until);
    }
}
