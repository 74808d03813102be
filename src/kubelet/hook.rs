//! postStart and preStop hooks (lifecycle/handlers.go `Run`).

use super::reporter::Reporter;
use super::runtime::Runtime;
use super::{ContainerId, Context, Lags};
use crate::app::{Ending, HookPlan};
use crate::kernel::Time;
use crate::spec::{Handler, Lag};
use crate::trace::What;

/// One call of a container's hook.
pub struct HookCall<'a> {
    pub container: ContainerId,
    pub handler: &'a Handler,
    /// [`What::PostStart`] or [`What::PreStop`].
    pub what: What,
    /// What the app does with the call, if it gets it.
    pub plan: HookPlan,
}

/// How a hook went.
#[derive(Clone, Copy, Default)]
pub struct HookOutcome {
    pub takes: Time,
    /// 0 unless it failed.
    pub code: i32,
}

impl HookCall<'_> {
    pub fn run(
        self,
        runtime: &Runtime,
        reporter: &Reporter,
        lags: &Lags,
        cx: &mut Context<'_>,
    ) -> HookOutcome {
        let id = self.container;
        let mut takes = self.plan.takes;
        let server = match self.handler {
            Handler::Sleep { seconds } => {
                return HookOutcome {
                    takes: *seconds,
                    code: 0,
                };
            }
            Handler::Exec { .. } => {
                takes += lags.of_run(Lag::Hook, id, runtime.run(id));
                reporter.process(id, runtime.run(id), self.what, None, cx);
                runtime.process(id)
            }
            Handler::HttpGet { port, .. } => runtime.spec(id).resolve(port).and_then(|port| {
                let listener = runtime.process(runtime.listener(id, port));
                listener.filter(|process| process.listens_on(port) && process.is_up(cx.now))
            }),
            // The kubelet cannot run these as hooks.
            Handler::TcpSocket { .. } | Handler::Grpc { .. } => None,
        };
        let Some(server) = server else {
            return HookOutcome {
                takes: Time::ZERO,
                code: 1,
            };
        };
        if server.exits_at < cx.now + takes {
            // The hook dies with the process.
            return HookOutcome {
                takes: server.exits_at - cx.now,
                code: Ending::KILLED.code,
            };
        }
        HookOutcome {
            takes,
            code: self.plan.code,
        }
    }
}
