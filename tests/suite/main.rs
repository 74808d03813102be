//! Tests through the public interface and the real binary, all in one program.

mod check;
mod check_properties;
mod commands;
mod conformance;
mod controller_properties;
mod diagnose;
mod diagnose_properties;
mod docs;
mod drains;
mod hostile;
mod init;
mod jobs;
mod kubelet_properties;
mod lesson;
mod library;
mod manifests;
mod misleading;
mod mistakes;
mod pull_request;
mod rollouts;
mod rules;
mod scheduling;
mod support;
mod test_command;
mod versions;
mod workloads;
