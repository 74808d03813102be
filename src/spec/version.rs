//! The versions of Kubernetes, and the one table of what differs between them.

use std::str::FromStr;

use super::{Word, words};
use crate::kernel::Time;

words!(
    /// A minor version of Kubernetes.
    #[non_exhaustive]
    #[derive(Default)]
    Version {
        V1_30 = "1.30", V1_31 = "1.31", V1_32 = "1.32", V1_33 = "1.33", V1_34 = "1.34",
        V1_35 = "1.35", #[default] V1_36 = "1.36", V1_37 = "1.37", V1_38 = "1.38",
    }
);

/// Everything that differs between versions. A field has the name of its feature gate, or else says
/// what an upstream change did. No other code compares versions.
#[derive(Clone, Copy)]
pub struct Traits {
    /// STATUS is not Terminating for a deleted pod that has ended (`printPod`).
    pub terminal_phase_hides_terminating: bool,
    /// A Job has SuccessCriteriaMet or FailureTarget first, and its last condition when its pods
    /// are down.
    pub job_success_policy: bool,

    /// The event of an exec probe that times out says after how long.
    pub exec_timeout_names_its_length: bool,

    /// A triggered readiness check starts the period afresh (PR 119089).
    pub trigger_resets_probe_ticker: bool,
    /// A startup worker that has passed waits for the next container (PR 121206).
    pub startup_worker_holds_after_success: bool,
    /// A running sidecar is restarted for a new image (`computeInitContainerActions`).
    pub sidecar_restarts_for_new_image: bool,
    /// ImagePullBackOff's message has the last pull's error (PR 127918).
    pub pull_back_off_tells_error: bool,
    /// `Created container: NAME` has its colon.
    pub created_event_has_colon: bool,
    /// Every ScalingReplicaSet event reads `from A to B`.
    pub scaling_event_says_from_to: bool,
    /// Warnings have a rate limit of their own, apart from an object's other events (`getSpamKey`).
    pub spam_key_has_event_type: bool,
    /// The controller manager's default for `--node-monitor-grace-period`.
    pub node_monitor_grace_period: Time,
    /// `maxContainerRestartPeriod` can be set.
    pub kubelet_crash_loop_back_off_max: Gate,

    /// A probe that cannot be run "resulted in unknown state" (prober.go `probe`).
    pub probe_error_tells_unknown_state: bool,
    /// `getPhase` sees a sidecar's `started`. Before, a pod with a running sidecar is Pending whenever
    /// all its regular containers wait.
    pub phase_sees_sidecar_started: bool,
    /// A sleep hook may be of 0 s.
    pub pod_lifecycle_sleep_action_allow_zero: bool,
    /// A Service's `targetPort` can name a sidecar's port (PR 128850).
    pub service_finds_sidecar_port: bool,
    /// An idle scheduler tries a pod again without waiting out its back-off.
    pub scheduler_pop_from_back_off_queue: bool,
    /// FailedScheduling does not say which taint a pod does not tolerate.
    pub scheduler_hides_taints: bool,
    /// Crash back-off can be set to run from 1 s to 60 s.
    pub reduce_default_crash_loop_back_off_decay: Gate,

    /// Under Never a crashed sidecar keeps its probe workers (PR 134800).
    pub sidecar_keeps_probe_workers: bool,
    /// The API server checks a StatefulSet's pod template in full.
    pub stateful_set_template_is_validated: bool,
    /// FailedScheduling says "no new claims to deallocate".
    pub dynamic_resource_allocation: bool,

    /// A refused start is retried when its back-off ends, and not every 10 s (`completeWork`).
    pub requeue_at_back_off_expiry: bool,
    /// A container's own `restartPolicy` and `restartPolicyRules` count.
    pub container_restart_rules: bool,
    /// While this is on, a new kubelet believes nothing of what the last one's probes found.
    pub change_container_status_on_kubelet_restart: bool,
    /// A run that replaces a running one inherits `started`, and so escapes its startup probe
    /// (issue 141155). PR 141342 mends it for 1.38.
    pub replacement_inherits_started: bool,
    /// STATUS shows a container's failure before another's Completed (`printPod`).
    pub failure_outranks_completed: bool,
    /// An image is "already present on machine and can be accessed by the pod".
    pub kubelet_ensure_secret_pulled_images: bool,
    /// `Container created` and `Container started`, and `describe` names the container before each
    /// event.
    pub events_leave_name_to_field_path: bool,
    /// A deletion cancels the context of the probe workers, so that every later exec probe errors
    /// (issue 140881). PR 140882 mends it for 1.37.
    pub deletion_cancels_exec_probes: bool,
    /// A StatefulSet's events say `Create Pod`, and not `create Pod`.
    pub stateful_set_events_are_capitalized: bool,

    /// A sync that has acted asks for a relist at once.
    pub pleg_on_demand_relist: bool,
    /// PodReadyToStartContainers turns True before the first pull (`OnPodSandboxReady`).
    pub sandbox_ready_is_published_at_once: bool,
    /// A rule may restart all containers, and `lastState` outlasts its dead container.
    pub restart_all_containers_on_container_exits: bool,
    /// Initialized never goes back to False (`GeneratePodInitializedCondition`).
    pub initialized_is_final: bool,

    /// A Job that is suspended loses its `startTime`.
    pub suspension_clears_start_time: bool,
    /// `describe` spells out `successThreshold` and `failureThreshold`.
    pub describe_spells_thresholds: bool,
    /// The API server warns whoever asks for Endpoints.
    pub endpoints_are_deprecated: bool,
    /// `kubectl delete` says which namespace the object was in.
    pub delete_tells_namespace: bool,
    /// A manifest that kubectl generates has no `creationTimestamp: null`.
    pub kubectl_omits_null_timestamp: bool,
    /// A StatefulSet's `maxUnavailable` counts. 1.35.0 had it on too, and later patches did not.
    pub max_unavailable_stateful_set: bool,
    /// A pod's own `resources` count.
    pub pod_level_resources: bool,
    /// The API server refuses a `restartPolicy` on any container but a sidecar. Later it drops one.
    pub refuses_container_restart_policy: bool,
    /// An autoscaler's `behavior` may set a `tolerance`.
    pub autoscaler_configurable_tolerance: bool,
    /// The API server refuses an autoscaler whose target has no API group.
    pub scale_target_needs_group: bool,
    /// A Service's name may begin with a digit.
    pub relaxed_service_name_validation: bool,
    /// A Job's `managedBy` counts.
    pub job_managed_by: bool,
    /// In a back-off the Job controller reports no active pod, which the API server refuses while
    /// one is ready (issue 139428). PR 139457 mends it for 1.37.
    pub job_status_is_refused_in_back_off: bool,
    /// A gRPC probe fails at once when it is refused, and not at its timeout (PR 142457).
    pub grpc_probe_fails_fast: bool,
    /// A spread with an empty `labelSelector` counts every pod, and not none (PR 141340).
    pub empty_spread_selector_counts: bool,
}

/// A feature gate that a scenario can turn on.
#[derive(Clone, Copy, PartialEq)]
pub enum Gate {
    Absent,
    Off,
    On,
}

impl Version {
    pub(crate) fn traits(self) -> Traits {
        use Version::{V1_31, V1_32, V1_33, V1_34, V1_35, V1_36, V1_37, V1_38};
        Traits {
            terminal_phase_hides_terminating: self >= V1_31,
            job_success_policy: self >= V1_31,
            exec_timeout_names_its_length: self >= V1_31,

            trigger_resets_probe_ticker: self >= V1_32,
            startup_worker_holds_after_success: self >= V1_32,
            sidecar_restarts_for_new_image: self >= V1_32,
            pull_back_off_tells_error: self >= V1_32,
            created_event_has_colon: self >= V1_32,
            scaling_event_says_from_to: self >= V1_32,
            spam_key_has_event_type: self >= V1_32,
            node_monitor_grace_period: Time::secs(if self >= V1_32 { 50 } else { 40 }),
            kubelet_crash_loop_back_off_max: if self >= V1_35 {
                Gate::On
            } else if self >= V1_32 {
                Gate::Off
            } else {
                Gate::Absent
            },

            probe_error_tells_unknown_state: self >= V1_33,
            phase_sees_sidecar_started: self >= V1_33,
            pod_lifecycle_sleep_action_allow_zero: self >= V1_33,
            scheduler_pop_from_back_off_queue: self >= V1_33,
            scheduler_hides_taints: self >= V1_34,
            service_finds_sidecar_port: self >= V1_33,
            reduce_default_crash_loop_back_off_decay: if self >= V1_33 {
                Gate::Off
            } else {
                Gate::Absent
            },

            sidecar_keeps_probe_workers: self >= V1_34,
            stateful_set_template_is_validated: self >= V1_34,
            dynamic_resource_allocation: self >= V1_34,

            requeue_at_back_off_expiry: self >= V1_35,
            container_restart_rules: self >= V1_35,
            change_container_status_on_kubelet_restart: self < V1_35,
            failure_outranks_completed: self >= V1_35,
            kubelet_ensure_secret_pulled_images: self >= V1_35,
            events_leave_name_to_field_path: self >= V1_35,
            deletion_cancels_exec_probes: (V1_35..V1_37).contains(&self),
            stateful_set_events_are_capitalized: self >= V1_35,

            pleg_on_demand_relist: self >= V1_36,
            sandbox_ready_is_published_at_once: self >= V1_36,
            restart_all_containers_on_container_exits: self >= V1_36,
            initialized_is_final: self >= V1_36,

            suspension_clears_start_time: self >= V1_36,
            describe_spells_thresholds: self >= V1_37,
            endpoints_are_deprecated: self >= V1_33,
            delete_tells_namespace: self >= V1_34,
            kubectl_omits_null_timestamp: self >= V1_34,
            max_unavailable_stateful_set: self >= V1_37,
            replacement_inherits_started: (V1_35..V1_38).contains(&self),
            pod_level_resources: self >= V1_34,
            refuses_container_restart_policy: self < V1_34,
            relaxed_service_name_validation: self >= V1_36,
            autoscaler_configurable_tolerance: self >= V1_35,
            scale_target_needs_group: self >= V1_34,
            job_managed_by: self >= V1_32,
            job_status_is_refused_in_back_off: (V1_32..V1_37).contains(&self),
            grpc_probe_fails_fast: self >= V1_38,
            empty_spread_selector_counts: self >= V1_38,
        }
    }

    /// Every version that is modelled, oldest first.
    pub fn all() -> &'static [Version] {
        Version::ALL
    }

    /// Whether its rules are held to recordings of a real cluster. Any other is from the source only.
    pub fn is_recorded(self) -> bool {
        self <= Version::V1_36
    }

    /// The oldest version that has a trait.
    pub(crate) fn first_with(has: impl Fn(Traits) -> bool) -> Version {
        let first = Version::ALL.iter().find(|version| has(version.traits()));
        *first.expect("some version has every trait")
    }

    /// The newest version that lacks one.
    pub(crate) fn last_without(has: impl Fn(Traits) -> bool) -> Version {
        let last = Version::ALL.iter().rfind(|version| !has(version.traits()));
        *last.expect("some version lacks every trait")
    }

    /// The model that is nearest to a cluster's version.
    pub(crate) fn nearest_to(text: &str) -> Option<Version> {
        let wanted = major_and_minor(text)?;
        let newest = Version::ALL
            .iter()
            .rfind(|version| major_and_minor(version.name()) <= Some(wanted));
        Some(*newest.unwrap_or(&Version::ALL[0]))
    }

    /// `Kubernetes 1.34`, with a caveat for a version that is not recorded.
    pub(crate) fn title(self) -> String {
        if self.is_recorded() {
            format!("Kubernetes {self}")
        } else {
            format!("Kubernetes {self} (from the source only)")
        }
    }
}

/// The major and the minor number. EKS and GKE write a minor such as `30+`.
fn major_and_minor(text: &str) -> Option<(u32, u32)> {
    let (major, rest) = text.trim().trim_start_matches(['v', 'V']).split_once('.')?;
    let minor = rest.split(['.', '-', '+']).next()?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

impl FromStr for Version {
    type Err = String;

    /// Also as clusters print it: `v1.31.4`, `1.30.9-eks-5d632ec`, `v1.33.2+k3s1`.
    fn from_str(text: &str) -> Result<Version, String> {
        let oldest = Version::ALL[0];
        let newest = Version::ALL[Version::ALL.len() - 1];
        let Some(wanted) = major_and_minor(text) else {
            return Err(format!(
                "`{text}` is not a version of Kubernetes; write one from {oldest} to {newest}, \
                 such as 1.31 or v1.31.4"
            ));
        };
        let (major, minor) = wanted;
        Version::named(&format!("{major}.{minor}")).ok_or_else(|| {
            let is_older = Some(wanted) < major_and_minor(oldest.name());
            let nearest = if is_older { oldest } else { newest };
            format!(
                "Kubernetes {text} is not modelled; the nearest version that is modelled is {nearest}"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_clusters_print_them() {
        for (text, version) in [
            ("1.31", Version::V1_31),
            ("v1.31.4", Version::V1_31),
            ("1.30.9-eks-5d632ec", Version::V1_30),
            ("v1.33.2+k3s1", Version::V1_33),
            ("1.32+", Version::V1_32),
        ] {
            assert_eq!(text.parse(), Ok(version));
        }
    }

    #[test]
    fn any_other_is_refused_with_the_nearest() {
        for (text, ending) in [
            ("1.29.7", "is 1.30"),
            ("1.4", "is 1.30"),
            ("v1.40.0", "is 1.38"),
            ("2.0", "is 1.38"),
            ("latest", "v1.31.4"),
        ] {
            let problem = text.parse::<Version>().unwrap_err();
            assert!(problem.ends_with(ending), "{problem}");
        }
    }
}
