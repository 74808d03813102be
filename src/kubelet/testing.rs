//! Specs and statuses for the table tests of the rules.

use super::runtime::Terminated;
use super::status::{State, Status};
use crate::app::Ending;
use crate::kernel::Time;
use crate::spec::{Container, Handler, PodSpec, Probe, RestartPolicy, Role, Traits, Version};

pub fn pod(restart_policy: RestartPolicy, roles: &[Role]) -> PodSpec {
    let container = |&role: &Role| Container {
        role,
        ..Container::default()
    };
    PodSpec {
        restart_policy,
        containers: roles.iter().map(container).collect(),
        ..PodSpec::default()
    }
}

pub fn exit(code: i32) -> Terminated {
    Terminated {
        ending: Ending::of(code),
        started: Time::ZERO,
        finished: Time::SECOND,
    }
}

pub fn waiting() -> Status {
    Status::default()
}

/// The first run, since time 0.
pub fn running() -> Status {
    Status {
        run: Some(0),
        state: State::Running {
            started: Time::ZERO,
        },
        started: true,
        ..waiting()
    }
}

pub fn exited(code: i32) -> Status {
    Status {
        run: Some(0),
        state: State::Terminated(exit(code)),
        ..waiting()
    }
}

/// The API server's defaults, with an initial delay of 5 s.
pub fn probe() -> Probe {
    Probe {
        unmasked: None,
        handler: Handler::Exec {
            command: Vec::new(),
        },
        initial_delay_seconds: Time::secs(5),
        timeout_seconds: Time::SECOND,
        period_seconds: Time::secs(10),
        success_threshold: 1,
        failure_threshold: 3,
        termination_grace_period_seconds: None,
        origin: Default::default(),
    }
}

/// The traits of the default version.
pub fn traits() -> Traits {
    Version::default().traits()
}
