//! The ways in which a Job ends, with their conditions and events.

use crate::spec::{Condition, ConditionType, Reason, Traits};
use crate::trace::Message;

/// Why a Job ends.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Complete,
    BackoffLimitExceeded,
    DeadlineExceeded,
    MaxFailedIndexesExceeded,
    FailedIndexes,
}

impl End {
    /// The condition that is set at once.
    pub fn interim_condition(self) -> Condition {
        match self {
            End::Complete => Condition::new(ConditionType::SuccessCriteriaMet, true, self.reason()),
            _ => Condition::new(ConditionType::FailureTarget, true, self.reason()),
        }
    }

    /// The one that follows when no pod is left.
    pub fn final_condition(self, traits: Traits) -> Condition {
        match self {
            End::Complete if !traits.job_success_policy => {
                Condition::new(ConditionType::Complete, true, None)
            }
            End::Complete => Condition::new(ConditionType::Complete, true, self.reason()),
            _ => Condition::new(ConditionType::Failed, true, self.reason()),
        }
    }

    fn reason(self) -> Reason {
        match self {
            End::Complete => Reason::CompletionsReached,
            End::BackoffLimitExceeded => Reason::BackoffLimitExceeded,
            End::DeadlineExceeded => Reason::DeadlineExceeded,
            End::MaxFailedIndexesExceeded => Reason::MaxFailedIndexesExceeded,
            End::FailedIndexes => Reason::FailedIndexes,
        }
    }

    pub fn event(self) -> Message<'static> {
        match self {
            End::Complete => Message::JobCompleted,
            End::BackoffLimitExceeded => Message::JobBackoffLimitExceeded,
            End::DeadlineExceeded => Message::JobDeadlineExceeded,
            End::MaxFailedIndexesExceeded => Message::JobMaxFailedIndexesExceeded,
            End::FailedIndexes => Message::JobFailedIndexes,
        }
    }
}
