//! Mistakes in a manifest that a run can demonstrate.

use super::surroundings::Surroundings;
use super::tester::Tester;
use super::{Experiment, Figures, Pace, probe_findings, rollout_findings};
use crate::kernel::Time;
use crate::spec::{Demand, FindingName, Origin, ProbeKind, Resource, Span};

/// One mistake, with the run that shows it.
pub struct Finding {
    pub name: FindingName,
    pub origin: Origin,
    pub evidence: Evidence,
    pub experiment: Experiment,
    /// The baseline, if there is one, does not have it.
    pub is_new: bool,
    /// A sound manifest often looks the same, so it fails no build.
    pub is_note: bool,
}

/// The numbers behind each kind of finding.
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
    MemoryLimit {
        limit: String,
    },
    NoRequest {
        autoscaler: String,
        resource: Resource,
        container: String,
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
    PortUnresolved {
        service: String,
        port: u16,
        target: String,
        rate: u64,
        failed: u64,
    },
    BudgetBlocks {
        budget: String,
        demand: Demand,
        healthy: u32,
        /// A demand under which the same run evicts.
        fix: Option<Demand>,
    },
    SeveralBudgets {
        budgets: Vec<String>,
    },
    OutrunsCrash {
        replicas: u32,
        rollout: Time,
        crash_after: Time,
    },
}

impl Finding {
    pub(super) fn new(evidence: Evidence, origin: &Origin, experiment: Experiment) -> Finding {
        let name = match evidence {
            Evidence::NeverRuns { .. } => FindingName::ProbeNeverRuns,
            Evidence::PortUndeclared { .. } => FindingName::ProbePortUndeclared,
            Evidence::MemoryLimit { .. } => FindingName::MemoryLimitTooLow,
            Evidence::NoRequest { .. } => FindingName::AutoscalerWithoutRequest,
            Evidence::KillsFirst { .. } => FindingName::LivenessBeforeReadiness,
            Evidence::SingleFailure { .. } => FindingName::LivenessSingleFailure,
            Evidence::UsesGrace { .. } => FindingName::PreStopUsesGrace,
            Evidence::NoReadiness { .. } => FindingName::NoReadinessProbe,
            Evidence::NoDrain { .. } => FindingName::NoDrainTime,
            Evidence::PortUnresolved { .. } => FindingName::ServicePortUnresolved,
            Evidence::BudgetBlocks { .. } | Evidence::SeveralBudgets { .. } => {
                FindingName::BudgetBlocksDrain
            }
            Evidence::OutrunsCrash { .. } => FindingName::RolloutOutrunsCrash,
        };
        Finding {
            name,
            origin: origin.clone(),
            evidence,
            experiment,
            is_new: true,
            is_note: false,
        }
    }
}

impl Evidence {
    /// What to put in place of the line that the finding points at, where a run has verified it.
    pub fn fix(&self) -> Option<String> {
        match self {
            Evidence::BudgetBlocks { fix, .. } => fix.map(|fix| fix.to_string()),
            _ => None,
        }
    }
}

pub fn find(tester: &mut Tester<'_>, figures: &Figures, around: &Surroundings<'_>) -> Vec<Finding> {
    let mut findings = probe_findings::of_ports(tester, &around.services);
    findings.extend(probe_findings::memory_limit(tester));
    // With no users, nobody minds in which order the two come.
    let kills_first = probe_findings::kills_first(tester, figures);
    let is_note = !around.services.is_empty() && around.service_with_users().is_none();
    findings.extend(kills_first.map(|finding| Finding { is_note, ..finding }));
    findings.extend(probe_findings::single_failure(tester, figures));
    findings.extend(probe_findings::uses_grace(tester, figures));
    // What concerns the whole pod is told once, of its first container.
    if tester.index == tester.workload.pod.init_count() {
        findings.extend(of_pod(tester, around));
    }
    findings
}

fn of_pod(tester: &mut Tester<'_>, around: &Surroundings<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if tester.workload.is_job() || tester.workload.helm_hook.is_some() {
        return findings;
    }
    findings.extend(no_request(tester, around));
    for (service, port) in &around.unresolved {
        findings.extend(rollout_findings::port_unresolved(tester, service, port));
    }
    let service = around.service_with_users();
    if let Some(service) = service {
        findings.extend(rollout_findings::no_readiness(tester, service));
        findings.extend(rollout_findings::no_drain(tester, service));
    }
    // A worker has nothing to be Ready for, and most do without a probe.
    let outruns = rollout_findings::outruns_crash(tester);
    findings.extend(outruns.map(|finding| Finding {
        is_note: service.is_none(),
        ..finding
    }));
    findings
}

/// Its replay is the manifests as they stand, in which the autoscaler's events say so.
fn no_request(tester: &Tester<'_>, around: &Surroundings<'_>) -> Option<Finding> {
    let workload = tester.workload;
    around.autoscalers.iter().find_map(|autoscaler| {
        let mut metrics = autoscaler.metrics.iter();
        let (resource, name) =
            metrics.find_map(|it| Some((it.resource, it.missing_request(workload)?)))?;
        let evidence = Evidence::NoRequest {
            autoscaler: autoscaler.id.name.clone(),
            resource,
            container: name.to_owned(),
        };
        let experiment = Experiment {
            replicas: None,
            ..tester.experiment(Pace::ideal())
        };
        let container = &workload.pod.containers[workload.container(name)?];
        Some(Finding::new(evidence, &container.origin, experiment))
    })
}
