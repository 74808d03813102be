//! The reason and the message of a container that is waiting.

use super::message::{never_pull, pull_error};
use super::{PodRef, go_duration};
use crate::kernel::Time;
use crate::spec::{Container, Handler, Reason, Traits};

/// Why a container is waiting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    ContainerCreating,
    PodInitializing,
    CrashLoopBackOff(Time),
    ErrImagePull,
    ImagePullBackOff,
    ErrImageNeverPull,
    PostStartHookError(i32),
    RestartingAllContainers,
    RunContainerError,
    /// With the place of what is missing among the container's references.
    CreateContainerConfigError(usize),
}

impl Waiting {
    pub fn reason(self) -> Reason {
        match self {
            Waiting::ContainerCreating => Reason::ContainerCreating,
            Waiting::PodInitializing => Reason::PodInitializing,
            Waiting::CrashLoopBackOff(_) => Reason::CrashLoopBackOff,
            Waiting::ErrImagePull => Reason::ErrImagePull,
            Waiting::ImagePullBackOff => Reason::ImagePullBackOff,
            Waiting::ErrImageNeverPull => Reason::ErrImageNeverPull,
            Waiting::PostStartHookError(_) => Reason::PostStartHookError,
            Waiting::RestartingAllContainers => Reason::RestartingAllContainers,
            Waiting::RunContainerError => Reason::RunContainerError,
            Waiting::CreateContainerConfigError(_) => Reason::CreateContainerConfigError,
        }
    }

    pub fn message(
        self,
        pod: &PodRef,
        container: &Container,
        image: &str,
        traits: Traits,
    ) -> Option<String> {
        let name = &container.name;
        Some(match self {
            Waiting::ContainerCreating | Waiting::PodInitializing | Waiting::RunContainerError => {
                return None;
            }
            Waiting::CrashLoopBackOff(delay) => {
                format!(
                    "back-off {} restarting failed container={name} pod={}",
                    go_duration(delay),
                    pod.formatted()
                )
            }
            Waiting::RestartingAllContainers => {
                "The container is removed because RestartAllContainers in place".to_owned()
            }
            Waiting::CreateContainerConfigError(place) => {
                container.config_refs.get(place)?.not_found()
            }
            Waiting::ErrImagePull => pull_error(image),
            Waiting::ImagePullBackOff if !traits.pull_back_off_tells_error => {
                format!("Back-off pulling image \"{image}\"")
            }
            Waiting::ImagePullBackOff => {
                format!(
                    "Back-off pulling image \"{image}\": ErrImagePull: {}",
                    pull_error(image)
                )
            }
            Waiting::ErrImageNeverPull => never_pull(image),
            Waiting::PostStartHookError(code) => {
                let place = format!(
                    "for Container \"{name}\" in Pod \"{}\" failed",
                    pod.formatted()
                );
                match &container.post_start.as_ref()?.handler {
                    Handler::Exec { command } => format!(
                        "Exec lifecycle hook ([{0}]) {place} - error: command '{0}' exited with {code}: , message: \"\"",
                        command.join(" ")
                    ),
                    handler => format!(
                        "HTTP lifecycle hook ({}) {place}",
                        handler.path().unwrap_or_default()
                    ),
                }
            }
        })
    }
}
