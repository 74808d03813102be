//! A workload with the other objects that an experiment on it needs.

use std::sync::Arc;

use super::Experiment;
use crate::spec::{Budget, Manifests, Scenario, Service, Settings, Workload};

#[derive(Clone)]
pub struct Stage<'a> {
    pub settings: Settings,
    pub workload: &'a Workload,
    /// Other workloads, whose pods count towards its budgets or its Service.
    pub companions: Vec<&'a Arc<Workload>>,
    pub service: Option<&'a Service>,
    pub budgets: Vec<&'a Budget>,
}

impl Stage<'_> {
    /// With no number of nodes in the experiment, it has as many as the pods need.
    pub fn scenario(&self, experiment: &Experiment) -> Scenario {
        let mut own = self.workload.clone();
        for (index, app) in &experiment.apps {
            let usual = std::mem::replace(&mut own.apps[*index], app.clone());
            let app = &mut own.apps[*index];
            app.base.start_error = app.base.start_error.take().or(usual.base.start_error);
        }
        own.replicas = experiment.replicas.or(own.replicas);
        own.autoscaled = own.autoscaled.filter(|_| experiment.replicas.is_none());
        let companions = self.companions.iter().map(|&other| other.clone());
        let workloads: Vec<_> = std::iter::once(Arc::new(own)).chain(companions).collect();
        let services = Vec::from_iter(self.service.cloned());
        let mut scenario = Scenario {
            settings: Settings {
                timing: experiment.pace.timing,
                pin: experiment.pace.pins,
                ..self.settings
            },
            duration: experiment.duration,
            warm: experiment.warm,
            applied: Manifests {
                workloads: 0..workloads.len(),
                services: 0..services.len(),
                budgets: 0..self.budgets.len(),
                ..Manifests::default()
            },
            workloads,
            services,
            budgets: self.budgets.iter().map(|&budget| budget.clone()).collect(),
            traffic: Vec::from_iter(experiment.traffic.clone()),
            actions: Vec::from_iter(experiment.action.clone()),
            ..Scenario::default()
        };
        scenario.nodes = experiment.nodes.unwrap_or_else(|| scenario.nodes_needed());
        scenario.assume_hosts();
        scenario
    }
}
