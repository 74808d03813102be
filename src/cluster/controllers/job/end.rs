//! The ways in which a Job ends, with their conditions and events.

use crate::spec::{Condition, ConditionType, Reason, Traits};
use crate::trace::Message;

/// Why a Job ends.
pub struct End {
    reason: Reason,
    /// Only a failure has one.
    message: Option<String>,
}

impl End {
    pub fn success(reason: Reason) -> End {
        End {
            reason,
            message: None,
        }
    }

    pub fn failure(reason: Reason, message: &str) -> End {
        End {
            reason,
            message: Some(message.to_owned()),
        }
    }

    pub fn is_failure(&self) -> bool {
        self.message.is_some()
    }

    /// The condition that is set at once.
    pub fn interim_condition(&self) -> Condition {
        let kind = if self.is_failure() {
            ConditionType::FailureTarget
        } else {
            ConditionType::SuccessCriteriaMet
        };
        Condition::new(kind, true, self.reason.clone())
    }

    /// Before 1.31 only a `podFailurePolicy` sets one.
    pub fn has_interim_condition(&self, traits: Traits) -> bool {
        traits.job_success_policy || self.reason == Reason::PodFailurePolicy
    }

    /// The one that follows when no pod is left.
    pub fn final_condition(&self, traits: Traits) -> Condition {
        if self.is_failure() {
            return Condition::new(ConditionType::Failed, true, self.reason.clone());
        }
        let reason = traits.job_success_policy.then(|| self.reason.clone());
        Condition::new(ConditionType::Complete, true, reason)
    }

    pub fn event(&self) -> Message<'_> {
        match &self.message {
            Some(message) => Message::JobFailed {
                reason: &self.reason,
                message,
            },
            None => Message::JobCompleted,
        }
    }
}
