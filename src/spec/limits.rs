//! What podsim refuses. `docs/limits.md` states the same numbers.

use crate::kernel::Time;

pub const INPUT_BYTES: u64 = 64 << 20;
/// What `diagnose` reads, of which no more than [`INPUT_BYTES`] may be YAML.
pub const DIAGNOSED_BYTES: u64 = 256 << 20;
pub const NESTING: usize = 100;
/// Keys and values in all the YAML. Manifests as large as [`INPUT_BYTES`] have fewer.
pub const WRITTEN_NODES: u64 = 6_000_000;
/// Nodes that YAML aliases may add to the input.
pub const ALIASED_NODES: u64 = 1_000_000;
pub const CONTAINERS_IN_A_POD: usize = 200;
pub const FAULTS_IN_A_LIST: usize = 1000;
/// Of one request, by a client of `traffic`.
pub const RETRIES: i64 = 100;
pub const NODES: u32 = 5000;
/// What the manifests and actions may ask for. A rollout may double it for a while.
pub const LIVE_PODS: u64 = 200_000;
pub const LIVE_CONTAINERS: u64 = 1_000_000;
pub const PODS_EVER: u64 = 1_000_000;
pub const DURATION: Time = Time::secs(366 * 86_400);
/// Each change in a shell simulates all of its session anew.
pub const SESSION: Time = Time::secs(7 * 86_400);
pub const COMMAND_BYTES: usize = 64 << 10;
/// Of `kubectl apply --recursive`, so that a link to a folder above it ends.
pub const FOLDER_DEPTH: usize = 8;
pub const DEFAULT_EVENTS: u64 = 200_000_000;
pub const SWEEP_RUNS: u64 = 1_000_000;
pub const SWEEP_VARIANTS: usize = 1000;
/// Failures in a row that `check` waits for.
pub const CHECKED_FAILURES: u32 = 10_000;
pub const MOMENTS: i64 = 100_000;
pub const PICTURE_WIDTHS: std::ops::RangeInclusive<u32> = 480..=4096;

pub fn check_duration(duration: Time) -> Result<Time, String> {
    if duration > DURATION {
        return Err(format!(
            "a duration of {duration} is past the limit of {DURATION} of simulated time"
        ));
    }
    Ok(duration)
}

/// Past this many events at one instant, the clock is taken to be stuck.
pub fn events_at_an_instant(containers: u64) -> u64 {
    100_000 + 200 * containers
}
