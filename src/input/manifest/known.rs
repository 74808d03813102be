//! The fields of the Kubernetes types that podsim reads, and what to say of one that is not among them.

use crate::input::Diagnostic;
use crate::input::document::diagnostic::misspelling;
use crate::input::document::field::Field;

/// One API type. Each list is of names with spaces between.
pub struct Type {
    /// Finishes "belongs on ...".
    place: &'static str,
    modelled: &'static str,
    /// They bear on the lifecycle, and podsim does not model them.
    unmodelled: &'static str,
    /// Legal, and of no bearing.
    other: &'static str,
}

const fn api(
    place: &'static str,
    modelled: &'static str,
    unmodelled: &'static str,
    other: &'static str,
) -> Type {
    Type {
        place,
        modelled,
        unmodelled,
        other,
    }
}

pub const OBJECT: Type = api(
    "the object itself",
    "apiVersion kind metadata spec",
    "",
    "status",
);
pub const METADATA: Type = api(
    "metadata",
    "name generateName namespace labels annotations ownerReferences",
    "",
    "uid resourceVersion generation selfLink creationTimestamp deletionTimestamp deletionGracePeriodSeconds finalizers managedFields",
);
pub const TEMPLATE: Type = api("a template", "metadata spec", "", "");
pub const POD: Type = api(
    "the pod's spec",
    "containers initContainers restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds readinessGates \
     schedulingGates nodeName tolerations",
    "ephemeralContainers",
    "affinity automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks hostAliases hostIPC hostNetwork hostPID \
     hostUsers hostname hostnameOverride imagePullSecrets nodeSelector os overhead preemptionPolicy priority \
     priorityClassName resourceClaims resources runtimeClassName schedulerName securityContext serviceAccount \
     serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain topologySpreadConstraints volumes",
);
pub const CONTAINER: Type = api(
    "a container",
    "name image imagePullPolicy ports startupProbe livenessProbe readinessProbe lifecycle restartPolicy restartPolicyRules",
    "",
    "args command env envFrom resizePolicy resources securityContext stdin stdinOnce terminationMessagePath \
     terminationMessagePolicy tty volumeDevices volumeMounts workingDir",
);
pub const PORT: Type = api(
    "a container's port",
    "name containerPort",
    "",
    "hostIP hostPort protocol",
);
pub const PROBE: Type = api(
    "a probe, beside its handler",
    "exec httpGet tcpSocket grpc initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold \
     terminationGracePeriodSeconds",
    "",
    "",
);
pub const LIFECYCLE: Type = api(
    "a container's lifecycle",
    "postStart preStop",
    "stopSignal",
    "",
);
pub const HOOK: Type = api(
    "a postStart or preStop hook",
    "exec httpGet tcpSocket sleep",
    "",
    "",
);
pub const EXEC: Type = api("exec", "command", "", "");
pub const HTTP_GET: Type = api("httpGet", "path port host scheme httpHeaders", "", "");
pub const TCP_SOCKET: Type = api("tcpSocket", "port", "", "host");
pub const GRPC: Type = api("grpc", "port service", "", "");
pub const SLEEP: Type = api("sleep", "seconds", "", "");
pub const RULE: Type = api("a restart rule", "action exitCodes", "", "");
pub const DEPLOYMENT: Type = api(
    "a Deployment's spec",
    "replicas selector template strategy minReadySeconds progressDeadlineSeconds paused",
    "",
    "revisionHistoryLimit rollbackTo",
);
pub const REPLICA_SET: Type = api(
    "a ReplicaSet's spec",
    "replicas selector template minReadySeconds",
    "",
    "",
);
pub const STATEFUL_SET: Type = api(
    "a StatefulSet's spec",
    "replicas selector template updateStrategy podManagementPolicy minReadySeconds ordinals",
    "",
    "serviceName volumeClaimTemplates revisionHistoryLimit persistentVolumeClaimRetentionPolicy",
);
pub const DAEMON_SET: Type = api(
    "a DaemonSet's spec",
    "selector template updateStrategy minReadySeconds",
    "",
    "revisionHistoryLimit templateGeneration",
);
pub const JOB: Type = api(
    "a Job's spec",
    "template completions parallelism backoffLimit activeDeadlineSeconds completionMode backoffLimitPerIndex \
     maxFailedIndexes podFailurePolicy successPolicy podReplacementPolicy suspend ttlSecondsAfterFinished \
     managedBy",
    "",
    "selector manualSelector",
);
pub const JOB_POLICY: Type = api("a Job's policy", "rules", "", "");
pub const FAILURE_RULE: Type = api(
    "a rule of podFailurePolicy",
    "action onExitCodes onPodConditions",
    "",
    "",
);
pub const ON_EXIT_CODES: Type = api("onExitCodes", "containerName operator values", "", "");
pub const SUCCESS_RULE: Type = api(
    "a rule of successPolicy",
    "succeededIndexes succeededCount",
    "",
    "",
);
pub const CRON_JOB: Type = api(
    "a CronJob's spec",
    "jobTemplate suspend schedule timeZone startingDeadlineSeconds concurrencyPolicy successfulJobsHistoryLimit \
     failedJobsHistoryLimit",
    "",
    "",
);
pub const STRATEGY: Type = api("a strategy", "type rollingUpdate", "", "");
pub const ROLLING_UPDATE: Type = api("rollingUpdate", "maxSurge maxUnavailable", "", "");
pub const PARTITIONED_UPDATE: Type = api(
    "a StatefulSet's rollingUpdate",
    "partition maxUnavailable",
    "",
    "",
);
pub const SERVICE: Type = api(
    "a Service's spec",
    "selector ports clusterIP publishNotReadyAddresses",
    "",
    "type clusterIPs externalIPs externalName externalTrafficPolicy internalTrafficPolicy healthCheckNodePort ipFamilies \
     ipFamilyPolicy loadBalancerIP loadBalancerClass loadBalancerSourceRanges allocateLoadBalancerNodePorts \
     sessionAffinity sessionAffinityConfig trafficDistribution",
);

pub const BUDGET: Type = api(
    "a PodDisruptionBudget's spec",
    "minAvailable maxUnavailable selector unhealthyPodEvictionPolicy",
    "",
    "",
);
pub const AUTOSCALER: Type = api(
    "the spec of an autoscaler of autoscaling/v2",
    "scaleTargetRef minReplicas maxReplicas metrics behavior",
    "",
    "",
);
pub const AUTOSCALER_V1: Type = api(
    "the spec of an autoscaler of autoscaling/v1",
    "scaleTargetRef minReplicas maxReplicas targetCPUUtilizationPercentage",
    "",
    "",
);
pub const METRIC: Type = api(
    "a metric",
    "type resource containerResource pods object external",
    "",
    "",
);
pub const METRIC_TARGET: Type = api(
    "a metric's target",
    "type averageUtilization averageValue value",
    "",
    "",
);
pub const BEHAVIOR: Type = api("an autoscaler's behavior", "scaleUp scaleDown", "", "");
pub const SCALING_RULES: Type = api(
    "scaleUp or scaleDown",
    "stabilizationWindowSeconds selectPolicy policies tolerance",
    "",
    "",
);
pub const SCALING_POLICY: Type = api("a scaling policy", "type value periodSeconds", "", "");
pub const WORKLOAD_SPECS: [&Type; 5] = [&DEPLOYMENT, &STATEFUL_SET, &JOB, &DAEMON_SET, &CRON_JOB];
/// Where a stray field is looked for, the likeliest home first.
const HOMES: [&Type; 16] = [
    &POD,
    &CONTAINER,
    &PROBE,
    &LIFECYCLE,
    &HTTP_GET,
    &EXEC,
    &HOOK,
    &DEPLOYMENT,
    &STATEFUL_SET,
    &JOB,
    &ROLLING_UPDATE,
    &PARTITIONED_UPDATE,
    &STRATEGY,
    &AUTOSCALER,
    &AUTOSCALER_V1,
    &SCALING_RULES,
];
/// Fields behind a feature gate that is off on every version, each with the place of its type.
const ALPHA: [(&str, &str); 3] = [
    (HTTP_GET.place, "protocol"),
    (GRPC.place, "mode"),
    (POD.place, "evictionResponders"),
];

/// To lose one of these silently would give a confident, wrong answer.
const PRECIOUS: [&str; 6] = [
    "startupProbe",
    "livenessProbe",
    "readinessProbe",
    "lifecycle",
    "postStart",
    "preStop",
];

impl Type {
    pub fn modelled(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.modelled.split_whitespace()
    }

    pub fn legal(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.modelled, self.unmodelled, self.other]
            .into_iter()
            .flat_map(str::split_whitespace)
    }

    /// Reports what does not belong in `field`, or is not modelled.
    pub fn check<'f, 'a>(&self, field: &'f Field<'a>) -> &'f Field<'a> {
        self.check_unless_custom(field, false)
    }

    /// A custom kind may add fields of its own, so there only a stray probe or hook is an error.
    pub fn check_unless_custom<'f, 'a>(&self, field: &'f Field<'a>, custom: bool) -> &'f Field<'a> {
        for (name, child) in field.entries() {
            if self.modelled().any(|known| known == name)
                || ["status", "managedFields"].contains(&name)
            {
                continue;
            }
            find_buried(&child);
            if self
                .unmodelled
                .split_whitespace()
                .any(|known| known == name)
            {
                if !child.node.is_null() {
                    child.warn_of_unmodelled();
                }
            } else if !self.legal().any(|known| known == name)
                && (!custom || misspelling(name, PRECIOUS).is_some())
            {
                self.report_unknown(name, &child);
            }
        }
        field
    }

    fn report_unknown(&self, name: &str, field: &Field<'_>) {
        if ALPHA.contains(&(self.place, name)) {
            return field.warn(
                "this is an alpha field of Kubernetes 1.37, which the API server drops unless its feature gate is on",
                "podsim drops it too".to_owned(),
            );
        }
        let home_of = |name: &str| {
            HOMES
                .iter()
                .find(|home| home.modelled().any(|known| known == name))
                .filter(|_| name != "name")
        };
        let belongs =
            |name: &str| home_of(name).map(|home| format!("`{name}` belongs on {}", home.place));
        let (is_error, help) = match (belongs(name), misspelling(name, self.legal())) {
            _ if field.log.is_full() => (misspelling(name, PRECIOUS).is_some(), None),
            (Some(help), _) => (true, Some(help)),
            (None, Some(near)) => (
                self.modelled().any(|known| known == near),
                Some(format!("did you mean `{near}`?")),
            ),
            (None, None) => match self.lookalike(name) {
                Some(near) if self.modelled().any(|known| known == near) => {
                    (true, Some(format!("did you mean `{near}`?")))
                }
                Some(near) => (true, belongs(near)),
                None => (
                    false,
                    Some(
                        "podsim ignores it; it may be from another version of Kubernetes"
                            .to_owned(),
                    ),
                ),
            },
        };
        let make = if is_error {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        field.log.add(
            make(format!("unknown field \"{}\"", field.path))
                .at(field.key_origin)
                .help(help),
        );
    }

    /// A field that `name` begins, as `liveness` and `timeout` do, or a probe or hook that it is a slip for.
    fn lookalike(&self, name: &str) -> Option<&'static str> {
        let begun = self.modelled().find(|known| {
            name.len() >= 4 && known.to_lowercase().starts_with(&name.to_lowercase())
        });
        begun.or(misspelling(name, PRECIOUS))
    }
}

/// A probe that is indented too far ends up inside a field that podsim would otherwise not look at.
fn find_buried(field: &Field<'_>) {
    if field.node.is_map() {
        for (name, child) in field.entries() {
            if PRECIOUS.contains(&name) && child.node.is_map() {
                let help = format!(
                    "`{name}` belongs on a container, and not an ephemeral one; check its indentation"
                );
                field.log.add(
                    Diagnostic::error(format!("unknown field \"{}\"", child.path))
                        .at(child.key_origin)
                        .help(help),
                );
            } else {
                find_buried(&child);
            }
        }
    } else if !field.node.items().is_empty() {
        field.items().iter().for_each(find_buried);
    }
}
