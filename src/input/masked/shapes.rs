//! The allow-list: which fields of a manifest or a scenario may be written out, and how.

/// What is kept of a value. Of a list, that is what is kept of each item.
#[derive(Clone, Copy)]
pub enum Shape {
    /// All of it: podsim models it, and it holds only numbers, names, labels and Kubernetes' words.
    Whole,
    /// The fields that the text names, whole, and those that have a shape of their own.
    Fields(&'static str, &'static [(&'static str, Shape)]),
    /// That it is there, which is all that podsim reads. This JSON stands in.
    Present(&'static str),
    /// Only this one word.
    Only(&'static str),
    Url,
    /// That of a probe or a hook.
    Command,
    Annotations,
    /// The references to Secrets and ConfigMaps.
    Variables,
    Container,
    Pod,
    /// A part of a scenario, in which only paths can have something to mask.
    Paths,
    Manifests,
    /// Each is a `--set`.
    Settings,
}

use Shape::{Annotations, Command, Fields, Manifests, Only, Paths, Present, Url, Whole};

const HANDLERS: &[(&str, Shape)] = &[
    ("exec", Fields("", &[("command", Command)])),
    (
        "httpGet",
        Fields("port scheme", &[("path", Url), ("host", Url)]),
    ),
    ("tcpSocket", Fields("port", &[])),
    ("grpc", Fields("port service", &[])),
    ("sleep", Fields("seconds", &[])),
];
const PROBE: Shape = Fields(
    "initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold terminationGracePeriodSeconds",
    HANDLERS,
);
const HOOK: Shape = Fields("", HANDLERS);
const RESOURCES: Shape = Fields("requests limits", &[]);
const REFERENCE: Shape = Fields("name secretName optional", &[]);
const KEY_REFERENCE: Shape = Fields("name optional", &[("key", Present("\"masked\""))]);
const SOURCES: [(&str, Shape); 2] = [("secret", REFERENCE), ("configMap", REFERENCE)];
const WORDS: Shape = Present("[\"***\"]");

pub const VALUE_FROM: Shape = Fields(
    "",
    &[
        ("secretKeyRef", KEY_REFERENCE),
        ("configMapKeyRef", KEY_REFERENCE),
    ],
);

pub const CONTAINER: Shape = Fields(
    "name image imagePullPolicy restartPolicy restartPolicyRules",
    &[
        ("ports", Fields("name containerPort protocol hostPort", &[])),
        ("startupProbe", PROBE),
        ("livenessProbe", PROBE),
        ("readinessProbe", PROBE),
        (
            "lifecycle",
            Fields("stopSignal", &[("postStart", HOOK), ("preStop", HOOK)]),
        ),
        ("resources", RESOURCES),
        ("command", WORDS),
        ("args", WORDS),
        ("env", Shape::Variables),
        (
            "envFrom",
            Fields("", &[("secretRef", REFERENCE), ("configMapRef", REFERENCE)]),
        ),
        ("volumeMounts", Fields("name", &[])),
    ],
);

/// `timeoutSeconds` is Knative's.
pub const POD: Shape = Fields(
    "restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds readinessGates schedulingGates nodeName \
     tolerations nodeSelector affinity topologySpreadConstraints overhead hostNetwork timeoutSeconds",
    &[
        ("containers", Shape::Container),
        ("initContainers", Shape::Container),
        ("ephemeralContainers", Present("[]")),
        ("resources", RESOURCES),
        ("priorityClassName", Present("\"masked\"")),
        (
            "volumes",
            Fields(
                "name",
                &[
                    SOURCES[0],
                    SOURCES[1],
                    (
                        "projected",
                        Fields("", &[("sources", Fields("", &SOURCES))]),
                    ),
                    (
                        "persistentVolumeClaim",
                        Present("{\"claimName\": \"masked\"}"),
                    ),
                ],
            ),
        ),
    ],
);

const OWNERS: Shape = Fields("kind name controller", &[]);
const METADATA: Shape = Fields(
    "name generateName namespace",
    &[("annotations", Annotations), ("ownerReferences", OWNERS)],
);
const TEMPLATE: (&str, Shape) = (
    "template",
    Fields(
        "",
        &[
            (
                "metadata",
                Fields("labels", &[("annotations", Annotations)]),
            ),
            ("spec", Shape::Pod),
        ],
    ),
);
const JOB: &str = "completions parallelism backoffLimit activeDeadlineSeconds completionMode backoffLimitPerIndex \
     maxFailedIndexes podFailurePolicy successPolicy podReplacementPolicy suspend ttlSecondsAfterFinished managedBy \
     selector manualSelector";
const JOB_SPEC: Shape = Fields(JOB, &[TEMPLATE]);

pub const CONTROLLER_SPEC: Shape = Fields(
    "replicas selector strategy updateStrategy minReadySeconds progressDeadlineSeconds paused revisionHistoryLimit \
     podManagementPolicy ordinals",
    &[TEMPLATE],
);
pub const CRON_SPEC: Shape = Fields(
    "schedule timeZone suspend startingDeadlineSeconds concurrencyPolicy successfulJobsHistoryLimit failedJobsHistoryLimit",
    &[("jobTemplate", Fields("", &[("spec", JOB_SPEC)]))],
);
const SERVICE_SPEC: Shape = Fields(
    "selector publishNotReadyAddresses",
    &[
        ("ports", Fields("name port targetPort protocol", &[])),
        ("clusterIP", Only("None")),
        ("type", Only("ExternalName")),
        ("externalName", Present("\"masked.invalid\"")),
    ],
);
/// The name and the selector of another kind of metric may hold a query.
const OTHER_METRIC: Shape = Present("{}");
const AUTOSCALER_SPEC: Shape = Fields(
    "minReplicas maxReplicas minReplicaCount targetCPUUtilizationPercentage behavior",
    &[
        ("scaleTargetRef", Fields("apiVersion kind name", &[])),
        (
            "metrics",
            Fields(
                "type resource containerResource",
                &[
                    ("pods", OTHER_METRIC),
                    ("object", OTHER_METRIC),
                    ("external", OTHER_METRIC),
                ],
            ),
        ),
    ],
);

/// Where `--set` looks for a field.
pub const SETTABLE: [Shape; 6] = [
    CONTAINER,
    POD,
    CONTROLLER_SPEC,
    JOB_SPEC,
    CRON_SPEC,
    AUTOSCALER_SPEC,
];

/// The shapes of an object's `metadata` and `spec`. Of another controller's object podsim knows only
/// the pod template and the count.
pub fn of_object(api_version: &str, kind: &str) -> (Shape, Shape) {
    const POD_METADATA: Shape = Fields(
        "name generateName namespace labels",
        &[("annotations", Annotations), ("ownerReferences", OWNERS)],
    );
    let spec = match kind {
        "HorizontalPodAutoscaler" | "ScaledObject" => AUTOSCALER_SPEC,
        _ if api_version.contains('.') => Fields("replicas minReadySeconds", &[TEMPLATE]),
        "Pod" => return (POD_METADATA, Shape::Pod),
        "Job" => JOB_SPEC,
        "CronJob" => CRON_SPEC,
        "Service" => SERVICE_SPEC,
        "PodDisruptionBudget" => Fields(
            "minAvailable maxUnavailable selector unhealthyPodEvictionPolicy",
            &[],
        ),
        "Deployment" | "ReplicaSet" | "ReplicationController" | "StatefulSet" | "DaemonSet" => {
            CONTROLLER_SPEC
        }
        _ => Fields("replicas minReadySeconds", &[TEMPLATE]),
    };
    (METADATA, spec)
}

/// The shape of a key of a scenario. The others hold only what the scenario's format has a word for.
pub fn of_scenario_key(key: &str) -> Shape {
    match key {
        "manifests" | "staticPods" => Manifests,
        "set" => Shape::Settings,
        "apps" | "traffic" | "actions" => Paths,
        _ => Whole,
    }
}

impl Shape {
    /// The shape of a field, or of an item by its index. `None` is one that is left out.
    pub fn of(self, step: &str) -> Option<Shape> {
        match self {
            Shape::Container => CONTAINER.of(step),
            Shape::Pod => POD.of(step),
            Paths if step == "apply" => Some(Manifests),
            Paths if step == "startError" => Some(Whole),
            Whole | Paths => Some(self),
            Fields(..) if step.parse::<usize>().is_ok() => Some(self),
            Fields(whole, _) if whole.split_whitespace().any(|name| name == step) => Some(Whole),
            Fields(_, shaped) => shaped
                .iter()
                .find(|(name, _)| *name == step)
                .map(|(_, shape)| *shape),
            _ => None,
        }
    }
}
