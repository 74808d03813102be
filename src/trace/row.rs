//! A pod as the API server has it.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Age, Cause, Fraction, PodRef, Restarts, Text};
use crate::kernel::Time;
use crate::spec::{is_default, words};

words!(#[derive(Default)] Phase {
    #[default] Pending = "Pending", Running = "Running", Succeeded = "Succeeded", Failed = "Failed", Unknown = "Unknown"
});
words!(#[derive(Default)] ContainerState { #[default] Waiting = "waiting", Running = "running", Terminated = "terminated" });

impl Phase {
    pub fn is_terminal(self) -> bool {
        matches!(self, Phase::Succeeded | Phase::Failed)
    }
}

/// Timestamps are cut to the API's whole seconds, which need not fall on the scenario's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    #[serde(flatten)]
    pub pod: Arc<PodRef>,
    pub ready: Fraction,
    pub status: Text,
    pub restarts: Restarts,
    pub age: Age,
    pub phase: Phase,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<Text>,
    pub conditions: Conditions,
    pub containers: Pairs<Arc<str>, ContainerStatus>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub node: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub created_at: Option<Time>,
    /// What the "ago" in RESTARTS counts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restarted_at: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted_at: Option<Time>,
    /// Of a change of the Ready condition that no container accounts for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

impl Row {
    pub fn is_ready(&self) -> bool {
        !self.gone && self.conditions.is_true("Ready")
    }

    pub fn is_deleting(&self) -> bool {
        self.deleted_at.is_some() || self.status == "Terminating"
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ContainerStatus {
    pub state: ContainerState,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<String>,
    pub started: Option<bool>,
    pub ready: bool,
    pub restart_count: u32,
    /// Where it is not the spec's.
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub started_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub finished_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub last_state: Option<LastState>,
    /// Of a change of `ready` in this row.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LastState {
    pub reason: Text,
    pub exit_code: i32,
    pub started_at: Time,
    pub finished_at: Time,
}

/// A condition's type, and its status with any reason: `False ContainersNotReady`.
pub type Conditions = Pairs<Text, Text>;

impl Conditions {
    pub fn is_true(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| value.starts_with("True"))
    }
}

/// A JSON object that keeps its order.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Pairs<K, V> {
    fn default() -> Self {
        Pairs(Vec::new())
    }
}

impl<K: AsRef<str>, V> Pairs<K, V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        self.0
            .iter()
            .find(|pair| pair.0.as_ref() == key)
            .map(|pair| &pair.1)
    }
}

impl<K: Serialize, V: Serialize> Serialize for Pairs<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Pairs<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<K, V>(PhantomData<(K, V)>);

        impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for Entries<K, V> {
            type Value = Pairs<K, V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Pairs)
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}
