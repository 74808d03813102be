//! What the message of an event, or of a container's state, tells.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::name_of;
use crate::spec::{ConfigKind, ConfigRef, ProbeKind, Version};

/// How long a quotation from the input may be.
const LONGEST_QUOTE: usize = 160;

/// How a check failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symptom {
    Refused,
    TimedOut,
    Status(u16),
    /// The connection was closed with no answer, as it is by a process that is being stopped.
    Cut,
    /// Its command is not in the image, or it speaks the wrong scheme.
    Miswritten,
    /// It could not be run.
    Errored,
    /// An exec probe's exit, or a message that was cut off.
    Other,
}

/// Who has had a pod deleted, other than its kubelet or its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Disruptor {
    EvictionApi,
    TaintManager,
    Preemption,
}

/// One message, with nothing kept that might be a secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    Scheduled,
    Unschedulable(String),
    Pulled,
    /// With the image, and what the registry said.
    PullFailed(Option<String>),
    MountFailed,
    SandboxFailed,
    NodeNotReady,
    ConfigMissing {
        needed: Option<ConfigRef>,
        key: Option<String>,
        volume: Option<String>,
    },
    Created,
    Started,
    /// With what the runtime said of the program, where that is of a known form.
    StartFailed(Option<String>),
    PostStartFailed,
    ProbeFailed {
        probe: ProbeKind,
        symptom: Symptom,
        port: Option<u16>,
        path: Option<String>,
    },
    Killed(ProbeKind),
    /// For a deletion, or of a container that is not to be restarted.
    Stopping,
    /// It was killed for a new image.
    Redefined,
    BackOff,
    Evicted(Option<String>),
    /// The control plane is deleting the pod, whose DisruptionTarget condition has this reason.
    Disrupted(Option<Disruptor>),
    Other,
}

macro_rules! pattern {
    ($name:ident, $pattern:literal) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("it is valid"));
    };
}
pub(in crate::input) use pattern;

fn capture<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    let groups = pattern.captures(text)?;
    Some(groups.iter().skip(1).flatten().next()?.as_str())
}

fn quote(text: &str) -> String {
    text.trim().chars().take(LONGEST_QUOTE).collect()
}

/// `reason` is the event's or the state's, and is empty where there is none.
pub fn signal(reason: &str, message: &str) -> Signal {
    let has = |part: &str| message.contains(part);
    if let Some(failure) = probe_failure(message) {
        return failure;
    }
    match reason {
        _ if has("failed liveness probe") || has("failed liveness..") => {
            Signal::Killed(ProbeKind::Liveness)
        }
        _ if has("failed startup probe") => Signal::Killed(ProbeKind::Startup),
        "Killing" if has("is unhealthy, it will be killed") => Signal::Killed(ProbeKind::Liveness),
        "FailedPostStartHook" | "PostStartHookError" => Signal::PostStartFailed,
        _ if has("FailedPostStartHook") || has("PostStartHook failed") => Signal::PostStartFailed,
        "Killing" if has("Stopping container") => Signal::Stopping,
        "Killing" if has("definition changed") => Signal::Redefined,
        "Scheduled" => Signal::Scheduled,
        "FailedScheduling" | "Unschedulable" => Signal::Unschedulable(why_unschedulable(message)),
        "EvictionByEvictionAPI" => Signal::Disrupted(Some(Disruptor::EvictionApi)),
        "DeletionByTaintManager" => Signal::Disrupted(Some(Disruptor::TaintManager)),
        "TaintManagerEviction" if has("Marking for deletion") => {
            Signal::Disrupted(Some(Disruptor::TaintManager))
        }
        "PreemptionByScheduler" | "Preempted" => Signal::Disrupted(Some(Disruptor::Preemption)),
        "Evicted" => {
            pattern!(
                RESOURCE,
                r"low on resource: ([\w-]+)|(ephemeral local storage)|(EmptyDir)"
            );
            Signal::Evicted(capture(&RESOURCE, message).map(quote))
        }
        _ if let Some(missing) = config_missing(message) => missing,
        "FailedMount" | "FailedAttachVolume" => Signal::MountFailed,
        "FailedCreatePodSandBox" => Signal::SandboxFailed,
        "NodeNotReady" => Signal::NodeNotReady,
        "Pulled" => Signal::Pulled,
        "Created" => Signal::Created,
        "Started" => Signal::Started,
        _ if is_pull_failure(reason, message) => Signal::PullFailed(pull_failure(message)),
        _ if has("Back-off restarting failed") => Signal::BackOff,
        _ if is_start_failure(reason, message) => {
            pattern!(
                PROGRAM,
                r#"(exec: \\?"[^"\s]+": [\w /.$:-]*?(?:not found in \$PATH|no such file or directory|permission denied|is a directory))|(runAsNonRoot[\w -]*)"#
            );
            Signal::StartFailed(capture(&PROGRAM, message).map(quote))
        }
        _ => Signal::Other,
    }
}

fn why_unschedulable(message: &str) -> String {
    pattern!(
        REASONS,
        r"(\d+/\d+ nodes are available.*?)(?:\.? (?:no new claims|preemption:)|$)"
    );
    quote(capture(&REASONS, message).unwrap_or("no node fits"))
        .trim_end_matches('.')
        .to_owned()
}

fn is_pull_failure(reason: &str, message: &str) -> bool {
    const WORDS: [&str; 6] = [
        "ErrImagePull",
        "ImagePullBackOff",
        "InvalidImageName",
        "ErrImageNeverPull",
        "Failed to pull image",
        "Back-off pulling image",
    ];
    WORDS
        .iter()
        .any(|word| reason == *word || message.contains(word))
}

fn pull_failure(message: &str) -> Option<String> {
    pattern!(IMAGE, r#"image "([\w./:@-]+)""#);
    pattern!(
        ANSWER,
        r"(?i)(not found|manifest unknown|unauthorized|access denied|forbidden|toomanyrequests|no such host|connection refused|i/o timeout|no match for platform|certificate)"
    );
    let image = capture(&IMAGE, message)?;
    Some(quote(&match capture(&ANSWER, message) {
        Some(answer) => format!("{image}: {answer}"),
        None => image.to_owned(),
    }))
}

fn is_start_failure(reason: &str, message: &str) -> bool {
    const REASONS: [&str; 4] = [
        "StartError",
        "RunContainerError",
        "CreateContainerError",
        "ContainerCannotRun",
    ];
    const PHRASES: [&str; 5] = [
        "failed to create containerd task",
        "failed to start container",
        "unable to start container process",
        "container create failed",
        "has runAsNonRoot",
    ];
    REASONS.contains(&reason) || PHRASES.iter().any(|phrase| message.contains(phrase))
}

fn config_missing(message: &str) -> Option<Signal> {
    pattern!(
        OBJECT,
        r#"(?i)\b(secret|configmap)s? "([\w.-]+)" not found"#
    );
    pattern!(
        KEY,
        r"couldn't find key (\S+) in (Secret|ConfigMap) [\w.-]+/([\w.-]+)"
    );
    pattern!(VOLUME, r#"for volume "([\w.-]+)""#);
    let reference = |kind: &str, name: &str| {
        let kind = if kind.eq_ignore_ascii_case("secret") {
            ConfigKind::Secret
        } else {
            ConfigKind::ConfigMap
        };
        Some(ConfigRef {
            kind,
            name: name_of(name)?,
        })
    };
    let (needed, key) = if message.contains("not found")
        && let Some(found) = OBJECT.captures(message)
    {
        (reference(&found[1], &found[2]), None)
    } else if message.contains("find key")
        && let Some(found) = KEY.captures(message)
    {
        (reference(&found[2], &found[3]), name_of(&found[1]))
    } else if message.contains("references non-existent") {
        (None, None)
    } else {
        return None;
    };
    let volume = capture(&VOLUME, message).and_then(name_of);
    Some(Signal::ConfigMissing {
        needed,
        key,
        volume,
    })
}

fn probe_failure(message: &str) -> Option<Signal> {
    pattern!(
        LEAD,
        r"(Liveness|Readiness|Startup) probe (failed|errored|warning)"
    );
    pattern!(STATUS, r"statuscode: (\d{3})");
    pattern!(
        ADDRESS,
        r#"(?://|tcp |service ")(?:\[[^\]]*\]|[\w.-]*):(\d+)(/[\w./~-]*)?"#
    );
    if !message.contains(" probe ") {
        return None;
    }
    let lead = LEAD.captures(message)?;
    let probe = match &lead[1] {
        "Liveness" => ProbeKind::Liveness,
        "Readiness" => ProbeKind::Readiness,
        _ => ProbeKind::Startup,
    };
    let has = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    let symptom = match capture(&STATUS, message).and_then(|status| status.parse().ok()) {
        _ if &lead[2] == "warning" => return Some(Signal::Other),
        _ if &lead[2] == "errored" => Symptom::Errored,
        Some(status) => Symptom::Status(status),
        None if has(&[
            "executable file not found",
            "HTTP response to HTTPS client",
            "malformed HTTP response",
        ]) =>
        {
            Symptom::Miswritten
        }
        None if has(&[
            "connection refused",
            "Connection refused",
            "failed to connect service",
        ]) =>
        {
            Symptom::Refused
        }
        None if has(&[
            "deadline exceeded",
            "Client.Timeout",
            "timed out",
            "i/o timeout",
            "did not complete within",
        ]) =>
        {
            Symptom::TimedOut
        }
        None if has(&[": EOF", "connection reset"]) => Symptom::Cut,
        None => Symptom::Other,
    };
    let address = ADDRESS.captures(message);
    let part = |group| Some(address.as_ref()?.get(group)?.as_str());
    Some(Signal::ProbeFailed {
        probe,
        symptom,
        port: part(1).and_then(|port| port.parse().ok()),
        // A line that ends in the path has been cut there.
        path: part(2)
            .filter(|path| !message.trim_end().ends_with(path))
            .map(quote),
    })
}

/// The container that a message or a field path names.
pub fn container_in(text: &str) -> Option<String> {
    pattern!(
        NAMED,
        r"spec\.(?:init)?[cC]ontainers\{([\w-]+)\}|[cC]ontainer ([a-z0-9-]+) failed (?:liveness|startup)|failed container ([a-z0-9-]+) in pod|(?:Created|Started|Stopping) container:? ([a-z0-9-]+)\s*$"
    );
    if !text.contains("ontainer") {
        return None;
    }
    capture(&NAMED, text).and_then(name_of)
}

/// The namespace and the name of the pod that a message names.
pub fn pod_in(message: &str) -> Option<(String, String)> {
    pattern!(ASSIGNED, r"Successfully assigned ([\w-]+)/([\w.-]+) to");
    pattern!(IN_POD, r"in pod ([a-z0-9.-]+)_([a-z0-9-]+)\(");
    if message.contains("assigned")
        && let Some(found) = ASSIGNED.captures(message)
    {
        return name_of(&found[1]).zip(name_of(&found[2]));
    }
    let found = message
        .contains("in pod")
        .then(|| IN_POD.captures(message))??;
    name_of(&found[2]).zip(name_of(&found[1]))
}

/// The version whose kubelet words a message so, or the default one among several that do.
pub fn version_of(reason: &str, message: &str) -> Option<Version> {
    match reason {
        "Created" if message.contains("Container created") => Some(Version::first_with(|traits| {
            traits.events_leave_name_to_field_path
        })),
        "Pulled" if message.contains("can be accessed by the pod") => {
            Some(Version::first_with(|traits| {
                traits.kubelet_ensure_secret_pulled_images
            }))
        }
        "Created" if message.contains("Created container:") => Some(Version::default()),
        "Created" if message.contains("Created container") => {
            Some(Version::last_without(|traits| {
                traits.created_event_has_colon
            }))
        }
        _ => None,
    }
}
