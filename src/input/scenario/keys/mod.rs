//! The keys of a scenario file. The parser and the JSON Schema both go by these tables.

mod actions;
mod load;
mod objects;
mod unknown;

pub use actions::*;
pub use load::*;
pub use objects::*;

use crate::spec::{Field, FieldType, Word};

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

pub type Keys = &'static [Key];

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Integer,
    Number,
    Boolean,
    Duration,
    /// A duration or a range of them.
    Span,
    /// A whole number or a range of them.
    Count,
    Words(&'static [&'static str]),
    /// A path, or a Kubernetes object.
    Manifest,
    Object(Keys),
    /// An object with the keys of [`expect`].
    Expectation,
    /// A term of an operator's condition or a list of them, within another term.
    Terms,
    /// A list, or one item by itself.
    List(&'static Shape),
    /// With names of the user's choosing as keys.
    Named(&'static Shape),
    Either(&'static [Shape]),
}

use Shape::{
    Boolean, Count, Duration, Either, Integer, List, Manifest, Named, Number, Object, Span, Text,
    Words,
};

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

pub const SCENARIO: Keys = &[
    key("format", Integer, "The version of this format: 1."),
    key("description", Text, "What the scenario shows."),
    key("duration", Duration, "How long to simulate. Default: 30m."),
    key("seed", Integer, "Picks the lags and the draws. Default: 0."),
    key(
        "startTime",
        Text,
        "The wall time of 0, as in 2026-01-05T08:58:00Z. Default: just before a CronJob is first due.",
    ),
    key(
        "kubelet",
        Object(KUBELET),
        "The kubelet's version and settings.",
    ),
    key(
        "kubectl",
        Either(&[Text, Number]),
        "The version of kubectl, whose spelling `describe` has. Default: the kubelet's.",
    ),
    key(
        "nodes",
        Either(&[Integer, Object(NODES)]),
        "How many nodes there are, named node-1 and up, and how large each is. Default: as many as the manifests need, of any size.",
    ),
    key(
        "warm",
        Boolean,
        "Begin with the workloads long settled, and their probes out of phase.",
    ),
    key(
        "schedulingDelay",
        Span,
        "How long each pod waits for a node.",
    ),
    key(
        "missing",
        List(&Text),
        "Secrets and ConfigMaps, as KIND/NAME, that do not exist until an action applies them.",
    ),
    key(
        "manifests",
        List(&Manifest),
        "Paths relative to this file, or objects. All are applied at 0.",
    ),
    key(
        "namespace",
        Text,
        "The namespace of objects that name none. Default: the one that the others share.",
    ),
    key(
        "only",
        List(&Text),
        "The workloads and Services to keep, as [KIND/][NAMESPACE/]NAME. Default: all.",
    ),
    key(
        "set",
        List(&Text),
        "Changes to the manifests, each as for --set: [TARGET.]FIELD=YAML.",
    ),
    key(
        "staticPods",
        List(&Manifest),
        "Pods that the kubelet of node-1 runs from files.",
    ),
    key(
        "apps",
        Named(&Object(APP)),
        "How each container's process behaves, by [[NAMESPACE/]WORKLOAD/]CONTAINER or *.",
    ),
    key(
        "traffic",
        Named(&Object(TRAFFIC)),
        "Requests, by the name of the Service that gets them.",
    ),
    key(
        "metrics",
        Object(METRICS),
        "The settings of metrics-server, which autoscalers go by.",
    ),
    key(
        "dependencies",
        Named(&Object(DEPENDENCY)),
        "Things outside the cluster that apps rely on, by name.",
    ),
    key(
        "objects",
        Named(&Object(OBJECT)),
        "Operators' objects, by KIND/NAME.",
    ),
    key(
        "actions",
        List(&Object(ACTION)),
        "What is done to the cluster, and when.",
    ),
    key(
        "expect",
        List(&Shape::Expectation),
        "What `podsim test` checks.",
    ),
];

pub const NODES: Keys = &[
    key("count", Integer, "How many there are. Default: 1."),
    key(
        "cpu",
        QUANTITY,
        "The CPU that each has for pods. Default: no limit.",
    ),
    key(
        "memory",
        QUANTITY,
        "The memory that each has for pods. Default: no limit.",
    ),
    key(
        "pods",
        Integer,
        "The most pods that each holds. Default: 110.",
    ),
    key(
        "resources",
        Named(&QUANTITY),
        "What else each has for pods, such as nvidia.com/gpu.",
    ),
    key(
        "zones",
        Integer,
        "How many zones the nodes take in turn, named zone-1 and up.",
    ),
    key(
        "labels",
        Named(&Named(&Text)),
        "By node, or for `all`. Default: those that pods ask for.",
    ),
    key(
        "taints",
        Named(&List(&Text)),
        "By node, or for `all`: each as KEY=VALUE:EFFECT.",
    ),
];

pub const KUBELET: Keys = &[
    key(
        "version",
        Either(&[Text, Number]),
        "From 1.30 to 1.38. Default: 1.36, or in `podsim test` the golden's.",
    ),
    key(
        "timing",
        Words(&["measured", "ideal"]),
        "Real lags drawn from the seed, or none.",
    ),
    key("pin", Text, "Lags to fix, as in all=max,relist=min."),
    key(
        "maxContainerRestartPeriod",
        Duration,
        "The cap on crash back-off, from 1s to 300s.",
    ),
    key(
        "reduceDefaultCrashLoopBackOffDecay",
        Boolean,
        "Back off from 1s to 60s.",
    ),
];

macro_rules! behaviour_and {
    ($last:expr) => {
        &[
            key(
                "listen",
                List(&Integer),
                "The open ports. Default: every port that is asked.",
            ),
            key(
                "startup",
                Span,
                "Until then ports refuse and exec checks fail.",
            ),
            key("latency", Span, "The time to answer a check."),
            key(
                "exit",
                Object(EXIT),
                "When the process exits by itself. null: never.",
            ),
            key(
                "onTerm",
                ON_TERM_SHAPE,
                "What it does on SIGTERM. Default: exits 0 at once.",
            ),
            key(
                "postStart",
                Object(POST_START),
                "How the manifest's postStart hook behaves.",
            ),
            key(
                "preStop",
                Object(PRE_STOP),
                "How the manifest's preStop hook behaves.",
            ),
            key("pull", Object(PULL), "The image is not on the node."),
            key(
                "startError",
                Either(&[Boolean, Text]),
                "The runtime cannot start it, and says this.",
            ),
            key(
                "faults",
                List(&Object(FAULT)),
                "The first that applies wins.",
            ),
            key(
                "dependsOn",
                Named(&List(&Text)),
                "For a dependency or service/NAME, what needs it: start, paths, or all.",
            ),
            key("cpu", Object(CPU), "The CPU that it uses."),
            key("memory", Object(MEMORY), "The memory that it uses."),
            key("serves", Object(SERVES), "How many requests it can serve."),
            $last,
        ]
    };
}
pub const APP: Keys = behaviour_and!(key(
    "overrides",
    List(&Object(OVERRIDE)),
    "Whole keys that replace these where `when` matches."
));
pub const OVERRIDE: Keys = behaviour_and!(key("when", Object(WHEN), "Which runs this is for."));

pub const WHEN: Keys = &[
    key("runs", Count, "In each pod, from 0."),
    key(
        "pods",
        Count,
        "A workload's pods in the order of creation, from 0.",
    ),
    key(
        "indexes",
        Count,
        "The index in an Indexed Job, or the ordinal in a StatefulSet.",
    ),
    key("image", Text, "The container's image."),
];
pub const EXIT: Keys = &[
    key("after", Span, "Since the start."),
    key("code", Integer, "Default: 0."),
    key("oom", Boolean, "Killed for memory, with 137."),
];
const ON_TERM_SHAPE: Shape = Either(&[Words(&["ignore"]), Object(ON_TERM)]);
pub const ON_TERM: Keys = &[
    key("after", Span, "How long it drains."),
    key("code", Integer, "Default: 0."),
    key(
        "checks",
        Words(&["pass", "fail"]),
        "What checks get while it drains.",
    ),
];
pub const PRE_STOP: Keys = &[
    key("takes", Span, "How long the hook runs."),
    key("code", Integer, "Anything but 0 is a failure."),
    key("exits", Boolean, "The hook itself stops the process."),
];
pub const POST_START: Keys = PRE_STOP.split_at(2).0;
pub const PULL: Keys = &[
    key("takes", Span, "How long a pull takes."),
    key("fails", Boolean, "Every pull fails."),
];
pub const FAULT: Keys = &[
    key(
        "effect",
        Words(&["fail", "hang", "pause", "slow", "refuse", "error"]),
        "What checks and requests meet.",
    ),
    key("after", Span, "Begins this long after each start."),
    key(
        "at",
        Span,
        "Begins at this time in the scenario, and outlasts restarts.",
    ),
    key("for", Span, "How long it lasts. Default: for good."),
    key("until", Words(&["restart"]), "A restart ends it."),
    key("every", Duration, "It comes again this often."),
    key(
        "chance",
        Number,
        "The share of checks that it strikes, from 0 to 1.",
    ),
    key(
        "status",
        Integer,
        "The HTTP status of `fail`. Default: 500.",
    ),
    key("latency", Span, "The time that `slow` takes to answer."),
    key("path", Text, "Only HTTP checks of this path."),
    key("port", Integer, "Only checks of this port."),
    key(
        "probe",
        Words(&["startup", "liveness", "readiness"]),
        "Only checks by this probe.",
    ),
    key("onTerm", ON_TERM_SHAPE, "What SIGTERM does meanwhile."),
];

pub const DEPENDENCY: Keys = &[
    key("outages", List(&Object(OUTAGE)), "When it is down."),
    key("slow", List(&Object(SLOW)), "When it answers late."),
    key(
        "overload",
        Object(OVERLOAD),
        "Too many dependants starting at once take it down.",
    ),
];
pub const SLOW: Keys = &[
    key("at", Duration, "When it begins."),
    key("for", Duration, "How long it lasts. Default: for good."),
    key("latency", Duration, "The time to answer."),
];
pub const OUTAGE: Keys = SLOW.split_at(2).0;
pub const OVERLOAD: Keys = &[
    key(
        "above",
        Integer,
        "How many containers may be starting against it at once.",
    ),
    key(
        "for",
        Duration,
        "How long it stays down once they are no more than that.",
    ),
];

pub const PHASES: &[&str] = &["Pending", "Running", "Succeeded", "Failed", "Unknown"];

const MOMENTS_AND_SUBJECTS: Keys = &[
    key(
        "at",
        Duration,
        "At this moment. With no moment: at the end.",
    ),
    key("during", Span, "Throughout this span."),
    key("by", Duration, "At some moment up to this one."),
    key("within", Span, "At some moment of this span."),
    key(
        "harm",
        Text,
        "What it means if this fails. The failure says it first.",
    ),
    key(
        "pod",
        Text,
        "A pod, or each live pod of the workload with this name.",
    ),
    key("service", Text, "A Service."),
    key("deployment", Text, "A Deployment."),
    key("statefulset", Text, "A StatefulSet."),
    key("daemonset", Text, "A DaemonSet."),
    key("replicaset", Text, "A ReplicaSet."),
    key("job", Text, "A Job, or the Job of a CronJob."),
    key("cronjob", Text, "A CronJob."),
    key("pdb", Text, "A PodDisruptionBudget."),
    key("hpa", Text, "A HorizontalPodAutoscaler."),
    key("node", Text, "A node."),
    key(
        "object",
        Text,
        "KIND/NAME of any object, such as an operator's.",
    ),
    key("container", Text, "One container of the pod."),
    key("run", Integer, "One run of that container, from 0."),
];

/// The keys of one item of `expect`.
pub fn expect() -> Vec<Key> {
    let fields = Field::ALL.iter().map(|&field| {
        let shape = match field.value_type() {
            FieldType::Flag => Boolean,
            FieldType::Readiness => Either(&[Text, Boolean]),
            FieldType::Text => Text,
            FieldType::Phase => Words(PHASES),
            FieldType::Count => Count,
            FieldType::Span => Span,
            FieldType::Quantity => QUANTITY,
            FieldType::Conditions => Named(&Either(&[Boolean, Text])),
        };
        key(field.name(), shape, field.about())
    });
    MOMENTS_AND_SUBJECTS.iter().copied().chain(fields).collect()
}
