//! An object's conditions, which JSON has as `{"Ready": "False ContainersNotReady"}`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ByName;
use crate::spec::{Condition, ConditionType};

/// The conditions of a pod or a workload, in the API's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions(Vec<Condition>);

impl Conditions {
    /// The condition of this type.
    pub fn get(&self, kind: &ConditionType) -> Option<&Condition> {
        self.iter().find(|condition| condition.kind == *kind)
    }

    /// Whether the condition of this type is there, and True.
    pub fn is_true(&self, kind: ConditionType) -> bool {
        self.get(&kind).is_some_and(Condition::is_true)
    }

    /// Replaces the condition of the same type, or else comes last.
    pub(crate) fn set(&mut self, condition: Condition) {
        match self.0.iter_mut().find(|own| own.kind == condition.kind) {
            Some(own) => *own = condition,
            None => self.0.push(condition),
        }
    }

    /// All of them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Condition> {
        self.0.iter()
    }
}

impl From<Vec<Condition>> for Conditions {
    fn from(conditions: Vec<Condition>) -> Conditions {
        Conditions(conditions)
    }
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.iter()
                .map(|condition| (&condition.kind, condition.value())),
        )
    }
}

impl<'de> Deserialize<'de> for Conditions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = ByName::<String>::deserialize(deserializer)?;
        let conditions = values.iter().map(|(kind, value)| {
            Condition::parse(kind.as_ref().into(), value).ok_or_else(|| {
                D::Error::custom(format!("{kind} is neither True, False nor Unknown"))
            })
        });
        conditions.collect::<Result<_, _>>().map(Conditions)
    }
}
