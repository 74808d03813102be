//! Whether a container's image is there, or is to be pulled (image_manager.go `EnsureImageExists`).

use super::backoff::BackOff;
use crate::app::PullPlan;
use crate::kernel::Time;
use crate::spec::{PullPolicy, Span};

const IMAGE_BACK_OFF: Span = Span {
    min: Time::secs(10),
    max: Time::secs(300),
};

/// What the kubelet remembers of one container's image.
#[derive(Clone, Default)]
pub struct ImageState {
    pub is_pulled: bool,
    back_off: Option<BackOff>,
}

/// What a start does about its image.
pub enum ImageDecision {
    Present,
    /// It is absent, and the policy forbids a pull.
    NeverPull,
    BackingOff(BackOff),
    Pull(PullPlan),
}

impl ImageState {
    /// `pull` is `None` for an image that the node had from the start.
    pub fn decide(&self, policy: PullPolicy, pull: Option<PullPlan>, now: Time) -> ImageDecision {
        let is_present = self.is_pulled || pull.is_none();
        if is_present && policy != PullPolicy::Always {
            return ImageDecision::Present;
        }
        if policy == PullPolicy::Never {
            return ImageDecision::NeverPull;
        }
        match self.back_off {
            Some(entry) if now - entry.last_update < entry.delay => {
                ImageDecision::BackingOff(entry)
            }
            _ => ImageDecision::Pull(pull.unwrap_or_default()),
        }
    }

    pub fn note_failed_pull(&mut self, now: Time) {
        self.back_off = Some(BackOff::next(self.back_off, IMAGE_BACK_OFF, now));
    }
}
