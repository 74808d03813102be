//! Mistakes in a manifest that a run can demonstrate.

use super::bench::Bench;
use super::measure::ideal;
use super::{Experiment, Figure, Figures};
use crate::kernel::Time;
use crate::spec::{
    Action, Behaviour, Change, Controller, Effect, Exit, Fault, FindingName, Handler, Origin,
    Override, Port, ProbeKind, Role, Service, Span, Traffic, Until, When,
};
use crate::trace::{Loss, Summary};

/// What the traffic experiments assume.
const RATE: u64 = 100;
const PROXY_LAG: Time = Time::secs(2);
const STARTUP: Time = Time::secs(10);
const CRASH_AFTER: Time = Time::secs(30);
const MOST_REPLICAS: u32 = 20;

pub struct Finding {
    pub name: FindingName,
    pub origin: Origin,
    pub evidence: Evidence,
    pub experiment: Experiment,
    /// The baseline, if there is one, does not have it.
    pub is_new: bool,
}

pub enum Evidence {
    NeverRuns {
        probe: ProbeKind,
        port: String,
        period: Time,
    },
    PortUndeclared {
        probe: ProbeKind,
        port: u16,
        declared: Vec<u16>,
        killed_at: Option<Time>,
    },
    KillsFirst {
        liveness: Span,
        readiness: Span,
    },
    SingleFailure {
        stall: Time,
    },
    UsesGrace {
        sleep: Time,
        grace: Time,
        left: Time,
    },
    NoReadiness {
        service: String,
        startup: Time,
        rate: u64,
        failed: u64,
    },
    NoDrain {
        service: String,
        proxy_lag: Time,
        rate: u64,
        failed: u64,
    },
    OutrunsCrash {
        replicas: u32,
        rollout: Time,
        crash_after: Time,
    },
}

fn finding(
    name: FindingName,
    origin: &Origin,
    evidence: Evidence,
    experiment: Experiment,
) -> Finding {
    Finding {
        name,
        origin: origin.clone(),
        evidence,
        experiment,
        is_new: true,
    }
}

pub fn find(bench: &mut Bench<'_>, figures: &Figures, services: &[&Service]) -> Vec<Finding> {
    let mut findings = bench.port_findings(services);
    findings.extend(
        [
            bench.kills_first(figures),
            bench.single_failure(figures),
            bench.uses_grace(figures),
        ]
        .into_iter()
        .flatten(),
    );
    // What concerns the whole pod is told once, of its first container.
    if bench.index == bench.workload.pod.init_count() && !bench.workload.is_job() {
        // Nobody waits for a scrape of metrics.
        let has_users = |it: &&&Service| {
            !it.headless && !it.publish_not_ready_addresses && !it.id.name.ends_with("metrics")
        };
        let service = services.iter().find(has_users);
        findings.extend(service.and_then(|service| bench.no_readiness(service)));
        findings.extend(service.and_then(|service| bench.no_drain(service)));
        findings.extend(bench.outruns_crash());
    }
    findings
}

fn lost(summary: &Summary<'_>, end: Time, loss: Loss) -> Option<u64> {
    let requests = summary
        .services
        .values()
        .find_map(|service| service.requests.as_ref())?;
    requests
        .by(end)
        .1
        .iter()
        .find(|lost| lost.loss == loss)
        .map(|lost| lost.requests)
}

impl Bench<'_> {
    fn hanging(&self) -> Experiment {
        let mut experiment = self.experiment(ideal());
        let fault = Fault {
            at: Some(Span::exactly(self.settled())),
            until: Some(Until::Restart),
            effect: Effect::Hang,
            ..Fault::default()
        };
        experiment.app(self.index).base.faults = Some(vec![fault]);
        experiment
    }

    /// A port that anything else in the pod or its Services speaks of is taken to be meant.
    fn port_findings(&mut self, services: &[&Service]) -> Vec<Finding> {
        let (container, pod) = (
            &self.workload.pod.containers[self.index],
            &self.workload.pod,
        );
        let is_meant = |port: u16| {
            pod.containers.iter().any(|it| {
                it.mentioned_ports.contains(&port)
                    || it.ports.iter().any(|it| it.container_port == port)
            }) || services
                .iter()
                .any(|service| service.target_ports.contains(&Port::Number(port)))
        };
        let declared: Vec<u16> = container
            .ports
            .iter()
            .map(|port| port.container_port)
            .collect();
        let (mut findings, mut told) = (Vec::new(), Vec::new());
        for (kind, probe) in container.probes() {
            match probe.handler.port() {
                Some(port @ Port::Name(name)) if container.resolve(port).is_none() => {
                    let evidence = Evidence::NeverRuns {
                        probe: kind,
                        port: name.clone(),
                        period: probe.period_seconds,
                    };
                    findings.push(finding(
                        FindingName::ProbeNeverRuns,
                        &probe.origin,
                        evidence,
                        self.hanging(),
                    ));
                }
                Some(&Port::Number(port))
                    if !declared.is_empty() && !is_meant(port) && !told.contains(&port) =>
                {
                    let mut experiment = self.experiment(ideal());
                    experiment.app(self.index).base.listen = Some(declared.clone());
                    let killed_at = self.observe(&experiment, Time::ZERO, |seen| seen.killing);
                    let evidence = Evidence::PortUndeclared {
                        probe: kind,
                        port,
                        declared: declared.clone(),
                        killed_at,
                    };
                    findings.push(finding(
                        FindingName::ProbePortUndeclared,
                        &probe.origin,
                        evidence,
                        experiment,
                    ));
                    told.push(port);
                }
                _ => {}
            }
        }
        findings
    }

    /// Only where it is so at every phase: with like timing either may come first, and many sound manifests have that.
    fn kills_first(&self, figures: &Figures) -> Option<Finding> {
        let (liveness, readiness) = (
            figures.span(Figure::LongestStall)?,
            figures.readiness_stall?,
        );
        let origin = &self.container.liveness_probe.as_ref()?.origin;
        (liveness.max <= readiness.min).then(|| {
            finding(
                FindingName::LivenessBeforeReadiness,
                origin,
                Evidence::KillsFirst {
                    liveness,
                    readiness,
                },
                self.hanging(),
            )
        })
    }

    fn single_failure(&self, figures: &Figures) -> Option<Finding> {
        let probe = self
            .container
            .liveness_probe
            .as_ref()
            .filter(|probe| probe.failure_threshold == 1)?;
        let stall = figures
            .get(Figure::LongestStall)
            .ok()
            .filter(|stall| stall.span.min < Time::secs(5))?;
        let evidence = Evidence::SingleFailure {
            stall: stall.span.min.next_on(Time::ZERO, Time::SECOND),
        };
        Some(finding(
            FindingName::LivenessSingleFailure,
            &probe.origin,
            evidence,
            stall.witnesses[0].clone(),
        ))
    }

    /// The process is left no more than the 2 s that the kubelet always gives.
    fn uses_grace(&self, figures: &Figures) -> Option<Finding> {
        let hook = self.container.pre_stop.as_ref()?;
        let Handler::Sleep { seconds: sleep } = hook.handler else {
            return None;
        };
        let (term, kill) = (
            figures.span(Figure::DeleteToTerm)?,
            figures.get(Figure::DeleteToKill).ok()?,
        );
        let (left, grace) = (
            kill.span.min - term.min,
            self.workload.pod.termination_grace_period_seconds,
        );
        let evidence = Evidence::UsesGrace { sleep, grace, left };
        (sleep > Time::ZERO && left <= Time::secs(2)).then(|| {
            finding(
                FindingName::PreStopUsesGrace,
                &hook.origin,
                evidence,
                kill.witnesses[0].clone(),
            )
        })
    }

    fn has_no_gate(&self) -> bool {
        let pod = &self.workload.pod;
        pod.readiness_gates.is_empty()
            && pod
                .containers
                .iter()
                .all(|it| it.readiness_probe.is_none() && it.startup_probe.is_none())
    }

    fn with_traffic(&self, service: &Service) -> Experiment {
        let traffic = Traffic {
            service: service.id.clone(),
            rate: RATE * 1000,
            proxy_lag: PROXY_LAG,
            path: "/".to_owned(),
            from: Time::ZERO,
        };
        Experiment {
            traffic: Some(traffic),
            ..self.experiment(ideal())
        }
    }

    fn no_readiness(&mut self, service: &Service) -> Option<Finding> {
        let mut experiment = self.has_no_gate().then(|| self.with_traffic(service))?;
        let regular = self
            .workload
            .pod
            .containers
            .iter()
            .enumerate()
            .filter(|(_, it)| it.role == Role::Regular);
        regular.for_each(|(index, _)| {
            experiment.app(index).base.startup = Some(Span::exactly(STARTUP))
        });
        let failed = self.summarize(&experiment, Some(service), |summary| {
            lost(summary, experiment.duration, Loss::Starting)
        })?;
        let evidence = Evidence::NoReadiness {
            service: service.id.name.clone(),
            startup: STARTUP,
            rate: RATE,
            failed,
        };
        Some(finding(
            FindingName::NoReadinessProbe,
            &self.container.origin,
            evidence,
            experiment,
        ))
    }

    /// The replicas of a Deployment that is set up to stay in service through a rollout.
    fn replicas_in_service(&self) -> Option<u32> {
        let Controller::Deployment {
            rolling_update: Some(strategy),
            ..
        } = self.workload.controller
        else {
            return None;
        };
        let replicas = self.workload.replicas.unwrap_or(1);
        (replicas > 1 || replicas == 1 && strategy.max_unavailable.is_zero())
            .then_some(replicas.min(MOST_REPLICAS))
    }

    /// A grace period above the default is taken as a sign that the process drains by itself.
    fn no_drain(&mut self, service: &Service) -> Option<Finding> {
        let pod = &self.workload.pod;
        let has_no_sign = pod.containers.iter().all(|it| it.pre_stop.is_none())
            && pod.termination_grace_period_seconds <= Time::secs(30);
        let replicas = self.replicas_in_service().filter(|_| has_no_sign)?;
        let action = Some(Action {
            at: Time::secs(10),
            change: Change::Restart(self.workload.id.clone()),
        });
        let experiment = Experiment {
            warm: true,
            action,
            replicas: Some(replicas),
            ..self.with_traffic(service)
        };
        let failed = self.summarize(&experiment, Some(service), |summary| {
            lost(summary, experiment.duration, Loss::Stopped)
        })?;
        let evidence = Evidence::NoDrain {
            service: service.id.name.clone(),
            proxy_lag: PROXY_LAG,
            rate: RATE,
            failed,
        };
        Some(finding(
            FindingName::NoDrainTime,
            &self.container.origin,
            evidence,
            experiment,
        ))
    }

    fn outruns_crash(&mut self) -> Option<Finding> {
        let is_unchecked = self.has_no_gate() && self.workload.min_ready_seconds == Time::ZERO;
        let replicas = self
            .replicas_in_service()
            .filter(|&replicas| replicas > 1 && is_unchecked)?;
        let (of, container, image) = (
            self.workload.id.clone(),
            self.container.name.clone(),
            "crashes-late".to_owned(),
        );
        let when = When {
            image: Some(image.clone()),
            ..When::default()
        };
        let action = Some(Action {
            at: Time::secs(10),
            change: Change::SetImage {
                of,
                container,
                image,
            },
        });
        let mut experiment = Experiment {
            warm: true,
            action,
            replicas: Some(replicas),
            ..self.experiment(Default::default())
        };
        let exit = Some(Some(Exit {
            after: Span::exactly(CRASH_AFTER),
            code: 1,
            oom: false,
        }));
        experiment.app(self.index).overrides = vec![Override {
            when,
            behaviour: Behaviour {
                exit,
                ..Behaviour::default()
            },
        }];
        let took = |summary: &Summary<'_>| {
            summary
                .owners
                .first()?
                .rollouts
                .first()
                .and_then(|&(began, end)| Some(end? - began))
        };
        let rollout = self
            .summarize(&experiment, None, took)
            .filter(|&took| took < CRASH_AFTER)?;
        let evidence = Evidence::OutrunsCrash {
            replicas,
            rollout,
            crash_after: CRASH_AFTER,
        };
        Some(finding(
            FindingName::RolloutOutrunsCrash,
            &self.workload.origin,
            evidence,
            experiment,
        ))
    }
}
