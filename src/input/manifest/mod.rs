//! Kubernetes' objects, defaulted and validated as the API server does.

pub mod annotations;
pub mod autoscaler;
pub mod budget;
pub mod bundle;
pub mod canonical;
pub mod config;
pub mod container;
pub mod controller;
pub mod custom;
pub mod handler;
pub mod job;
pub mod job_policies;
pub mod known;
pub mod names;
pub mod placement;
pub mod pod;
pub mod pod_rules;
pub mod resources;
pub mod scaled_object;
pub mod selector;
pub mod service;
pub mod tolerations;
pub mod workload;
