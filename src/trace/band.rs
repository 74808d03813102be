//! What a container is doing, in the words of a plot's legend.

use super::Row;
use crate::spec::words;

words!(
    /// What a container is doing.
    Band {
        Pending = "pending",
        Starting = "starting",
        Unready = "running, unready",
        Running = "running, ready or not",
        Ready = "ready",
        NotUp = "ready, but the app is not up",
        PreStop = "stopping, before SIGTERM",
        Terminating = "terminating",
        Killing = "being killed",
        BackOff = "backing off",
        Exited = "exited",
        Other = "another STATUS",
        Unknown = "not known",
    }
);

impl Band {
    /// As far as READY and STATUS tell.
    pub fn of_cells(row: &Row) -> Band {
        let is_init = row.status.starts_with("Init:");
        match row.status.trim_start_matches("Init:") {
            "Running" if row.ready.ready == row.ready.total => Band::Ready,
            "Running" | "NotReady" => Band::Unready,
            "Pending" | "SchedulingGated" => Band::Pending,
            "ContainerCreating" | "PodInitializing" => Band::Starting,
            "Terminating" => Band::Terminating,
            "CrashLoopBackOff" | "ImagePullBackOff" => Band::BackOff,
            "Completed" | "Error" | "OOMKilled" => Band::Exited,
            progress if is_init && progress.contains('/') => Band::Starting,
            _ => Band::Other,
        }
    }
}
