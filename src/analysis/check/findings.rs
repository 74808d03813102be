//! Mistakes in a manifest that a run can demonstrate.

use super::tester::Tester;
use super::{Experiment, Figures, probe_findings, rollout_findings};
use crate::kernel::Time;
use crate::spec::{FindingName, Origin, ProbeKind, Service, Span};

/// One mistake, with the run that shows it.
pub struct Finding {
    pub name: FindingName,
    pub origin: Origin,
    pub evidence: Evidence,
    pub experiment: Experiment,
    /// The baseline, if there is one, does not have it.
    pub is_new: bool,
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

impl Finding {
    pub(super) fn new(evidence: Evidence, origin: &Origin, experiment: Experiment) -> Finding {
        let name = match evidence {
            Evidence::NeverRuns { .. } => FindingName::ProbeNeverRuns,
            Evidence::PortUndeclared { .. } => FindingName::ProbePortUndeclared,
            Evidence::KillsFirst { .. } => FindingName::LivenessBeforeReadiness,
            Evidence::SingleFailure { .. } => FindingName::LivenessSingleFailure,
            Evidence::UsesGrace { .. } => FindingName::PreStopUsesGrace,
            Evidence::NoReadiness { .. } => FindingName::NoReadinessProbe,
            Evidence::NoDrain { .. } => FindingName::NoDrainTime,
            Evidence::OutrunsCrash { .. } => FindingName::RolloutOutrunsCrash,
        };
        Finding {
            name,
            origin: origin.clone(),
            evidence,
            experiment,
            is_new: true,
        }
    }
}

/// `services` are those that select the workload.
pub fn find(tester: &mut Tester<'_>, figures: &Figures, services: &[&Service]) -> Vec<Finding> {
    let mut findings = probe_findings::of_ports(tester, services);
    findings.extend(probe_findings::kills_first(tester, figures));
    findings.extend(probe_findings::single_failure(tester, figures));
    findings.extend(probe_findings::uses_grace(tester, figures));
    // What concerns the whole pod is told once, of its first container.
    let workload = tester.workload;
    let serves = !workload.is_job() && workload.helm_hook.is_none();
    if tester.index == workload.pod.init_count() && serves {
        if let Some(service) = services.iter().find(|service| has_users(service)) {
            findings.extend(rollout_findings::no_readiness(tester, service));
            findings.extend(rollout_findings::no_drain(tester, service));
        }
        findings.extend(rollout_findings::outruns_crash(tester));
    }
    findings
}

/// Peers find each other through a headless Service, and nobody waits for a scrape of metrics.
fn has_users(service: &Service) -> bool {
    !service.headless
        && !service.publish_not_ready_addresses
        && !service.id.name.ends_with("metrics")
}
