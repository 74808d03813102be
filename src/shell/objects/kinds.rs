//! The kinds of object, and the words for them.

use std::borrow::Cow;

use super::Store;
use crate::shell::{Done, not_simulated};
use crate::spec::ObjectId;

#[derive(Clone, PartialEq)]
pub struct Kind {
    /// As a manifest has it.
    pub name: Cow<'static, str>,
    pub api_version: Cow<'static, str>,
    short: &'static str,
}

const fn kind(name: &'static str, api_version: &'static str, short: &'static str) -> Kind {
    Kind {
        name: Cow::Borrowed(name),
        api_version: Cow::Borrowed(api_version),
        short,
    }
}

/// What `all` stands for, in its order.
pub const ALL: &[Kind] = &[
    kind("Pod", "v1", "po"),
    kind("ReplicationController", "v1", "rc"),
    kind("Service", "v1", "svc"),
    kind("DaemonSet", "apps/v1", "ds"),
    kind("Deployment", "apps/v1", "deploy"),
    kind("ReplicaSet", "apps/v1", "rs"),
    kind("StatefulSet", "apps/v1", "sts"),
    kind("HorizontalPodAutoscaler", "autoscaling/v2", "hpa"),
    kind("CronJob", "batch/v1", "cj"),
    kind("Job", "batch/v1", "job"),
];
const OTHERS: &[Kind] = &[
    kind("Endpoints", "v1", "ep"),
    kind("EndpointSlice", "discovery.k8s.io/v1", "endpointslice"),
    kind("Event", "v1", "ev"),
    kind("Namespace", "v1", "ns"),
    kind("Node", "v1", "no"),
    kind("PodDisruptionBudget", "policy/v1", "pdb"),
];
/// They can be applied and deleted, to no effect but that a pod may wait for the first two.
const NOT_MODELLED: &[Kind] = &[
    kind("ConfigMap", "v1", "cm"),
    kind("Secret", "v1", "secret"),
    kind("LimitRange", "v1", "limits"),
    kind("PersistentVolume", "v1", "pv"),
    kind("PersistentVolumeClaim", "v1", "pvc"),
    kind("ResourceQuota", "v1", "quota"),
    kind("ServiceAccount", "v1", "sa"),
    kind("ControllerRevision", "apps/v1", "controllerrevision"),
    kind("Ingress", "networking.k8s.io/v1", "ing"),
    kind("NetworkPolicy", "networking.k8s.io/v1", "netpol"),
    kind("Role", "rbac.authorization.k8s.io/v1", "role"),
    kind("RoleBinding", "rbac.authorization.k8s.io/v1", "rolebinding"),
    kind("StorageClass", "storage.k8s.io/v1", "sc"),
    kind("CustomResourceDefinition", "apiextensions.k8s.io/v1", "crd"),
];

/// The plurals, and the singulars too once the word that is typed could be one.
pub fn words(typed: &str) -> Vec<String> {
    let all = ALL.iter().chain(OTHERS);
    all.map(|kind| {
        if typed.is_empty() {
            kind.plural()
        } else {
            kind.key()
        }
    })
    .collect()
}

impl Kind {
    /// That of an id.
    pub fn of(key: &str) -> Kind {
        let mut known = ALL.iter().chain(OTHERS).chain(NOT_MODELLED);
        known
            .find(|kind| kind.name.eq_ignore_ascii_case(key))
            .cloned()
            .unwrap_or_else(|| {
                let (first, rest) = key.split_at(key.ceil_char_boundary(1));
                Kind::custom(&(first.to_uppercase() + rest), "")
            })
    }

    pub fn custom(name: &str, api_version: &str) -> Kind {
        Kind {
            name: name.to_owned().into(),
            api_version: api_version.to_owned().into(),
            short: "",
        }
    }

    /// As a user types it: `po`, `Pods` or `deployments.apps`.
    pub fn named(typed: &str, store: &Store) -> Done<Kind> {
        let word = typed.split('.').next().unwrap_or_default().to_lowercase();
        let is_meant = |kind: &Kind| {
            !word.is_empty() && [&kind.key(), &kind.plural(), kind.short].contains(&&*word)
        };
        let own = store
            .state
            .objects
            .keys()
            .chain(store.state.workloads.keys())
            .map(|id| Kind::of(&id.kind));
        let mut all = ALL
            .iter()
            .chain(OTHERS)
            .chain(NOT_MODELLED)
            .cloned()
            .chain(own);
        all.find(is_meant)
            .ok_or_else(|| format!("error: the server doesn't have a resource type \"{word}\""))
    }

    pub fn is_modelled(&self) -> bool {
        !NOT_MODELLED.contains(self)
    }

    pub fn require_modelled(&self) -> Done {
        self.is_modelled()
            .then_some(())
            .ok_or_else(|| not_simulated(&format!("a {}", self.name)))
    }

    pub fn key(&self) -> String {
        self.name.to_ascii_lowercase()
    }

    pub fn plural(&self) -> String {
        match self.key() {
            key if key == "endpoints" => key,
            key if key.ends_with('s') => key + "es",
            key if key.ends_with("cy") => key[..key.len() - 1].to_owned() + "ies",
            key => key + "s",
        }
    }

    fn with_group(&self, word: String) -> String {
        self.api_version
            .split_once('/')
            .map_or(word.clone(), |(group, _)| format!("{word}.{group}"))
    }

    /// As `deployment.apps`.
    pub fn singular_with_group(&self) -> String {
        self.with_group(self.key())
    }

    /// As `deployments.apps`.
    pub fn resource(&self) -> String {
        self.with_group(self.plural())
    }

    pub fn is_namespaced(&self) -> bool {
        ![
            "Node",
            "Namespace",
            "PersistentVolume",
            "StorageClass",
            "CustomResourceDefinition",
        ]
        .contains(&&*self.name)
            && !self.name.starts_with("Cluster")
    }

    pub fn id(&self, namespace: &str, name: &str) -> ObjectId {
        ObjectId::new(
            &self.name,
            if self.is_namespaced() { namespace } else { "" },
            name,
        )
    }

    pub fn not_found(&self, name: &str) -> String {
        format!("{} \"{name}\" not found", self.resource())
    }
}
