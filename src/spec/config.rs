//! The Secrets and ConfigMaps that a pod cannot start without.

use std::fmt;

use super::{ObjectId, words};

words!(ConfigKind { Secret = "secret", ConfigMap = "configmap" });

/// A reference that is not optional, to an object in the pod's namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConfigRef {
    pub kind: ConfigKind,
    pub name: String,
}

impl ConfigRef {
    pub fn id(&self, namespace: &str) -> ObjectId {
        ObjectId::new(&self.kind.to_string(), namespace, &self.name)
    }

    /// As the API server says it.
    pub fn not_found(&self) -> String {
        format!("{} \"{}\" not found", self.kind, self.name)
    }
}

impl fmt::Display for ConfigRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

/// A volume that some container mounts, and one object that it is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigVolume {
    pub volume: String,
    pub source: ConfigRef,
}
