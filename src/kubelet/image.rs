//! Whether a container's image is there, or is to be pulled (image_manager.go `EnsureImageExists`).

use std::rc::Rc;

use crate::app::PullPlan;
use crate::kernel::Time;
use crate::spec::{PullPolicy, Span};
use crate::trace::BackOff;

const IMAGE_BACK_OFF: Span = Span {
    min: Time::secs(10),
    max: Time::secs(300),
};

/// As a rule the two names are one string, which then need not be read.
pub fn is_same_image(one: &Rc<str>, other: &Rc<str>) -> bool {
    Rc::ptr_eq(one, other) || one == other
}

/// A table by the name of an image. A pod has few, so it is a list.
#[derive(Clone, Default)]
pub struct ByImage<T>(Vec<(Rc<str>, T)>);

impl<T: Copy + Default> ByImage<T> {
    pub fn get(&self, image: &Rc<str>) -> T {
        let found = self.0.iter().find(|(name, _)| is_same_image(name, image));
        found.map(|&(_, value)| value).unwrap_or_default()
    }

    pub fn entry(&mut self, image: &Rc<str>) -> &mut T {
        let (_, value) = match self
            .0
            .iter()
            .position(|(name, _)| is_same_image(name, image))
        {
            Some(place) => &mut self.0[place],
            None => self.0.push_mut((image.clone(), T::default())),
        };
        value
    }
}

/// What the kubelet remembers of one image, for all of a pod's containers.
#[derive(Clone, Copy, Default)]
pub struct ImageState {
    pub is_pulled: bool,
    back_off: Option<BackOff>,
}

impl ByImage<ImageState> {
    pub fn forget_back_offs(&mut self) {
        for (_, image) in &mut self.0 {
            image.back_off = None;
        }
    }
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
        let in_force = self.back_off.filter(|entry| now <= entry.expires_at());
        self.back_off = Some(BackOff::next(in_force, IMAGE_BACK_OFF, now));
    }
}
