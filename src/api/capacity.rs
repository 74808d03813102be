//! How much load a scenario's Services hold.

use super::{Error, Scenario};
use crate::capacity::{self, CapacityReport, Flags, Source, Subject};
use crate::input::{Diagnostic, Loaded, Options};
use crate::report::command;
use crate::spec::{Assumption, Traffic, in_prose};
use crate::trace::Header;

impl Scenario {
    /// Experiments on each Service that has traffic, or on the one named, as `podsim capacity` does.
    pub fn capacity(&self, service: Option<&str>) -> Result<CapacityReport, Error> {
        let scenario = self.runnable()?;
        let mut report = CapacityReport {
            services: Vec::new(),
            warnings: self.warnings(),
            header: Header::of(scenario),
        };
        let mut left_out = Vec::new();
        for traffic in self.traffic_to(service)? {
            let subject = Subject::new(&self.loaded, traffic);
            let found =
                (!subject.servers.is_empty()).then(|| capacity::measure(self, scenario, &subject));
            match found.flatten() {
                Some(found) => report.services.push(found),
                None => report
                    .warnings
                    .push(unmeasured(traffic, &subject, Diagnostic::warning)),
            }
            left_out = subject.left_out;
        }
        if report.services.is_empty() {
            let traffic = self.traffic_to(service)?[0];
            return Err(unmeasured(
                traffic,
                &Subject::new(&self.loaded, traffic),
                Diagnostic::error,
            )
            .into());
        }
        let mut text = format!(
            "the experiments: each must go well on {} seeds; pods begin settled, and the rate is steady",
            capacity::SEEDS
        );
        if !left_out.is_empty() {
            text += &format!(
                ", with none of the scenario's {}",
                in_prose(&left_out, "or")
            );
        }
        report.header.assumptions.insert(
            0,
            Assumption {
                text,
                ..Assumption::default()
            },
        );
        Ok(report)
    }

    /// At least one.
    fn traffic_to(&self, service: Option<&str>) -> Result<Vec<&Traffic>, Error> {
        let all = &self.loaded.scenario.traffic;
        let is_named = |traffic: &&Traffic| {
            let id = &traffic.service;
            let names = [
                id.name.clone(),
                id.to_string(),
                format!("{}/{}", id.namespace, id.name),
                id.qualified(),
            ];
            service.is_none_or(|service| names.iter().any(|name| name == service))
        };
        let chosen: Vec<&Traffic> = all.iter().filter(is_named).collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let first = self
            .loaded
            .scenario
            .services
            .first()
            .map(|it| it.id.name.as_str());
        let name = service.or(first).unwrap_or("NAME");
        let names: Vec<&str> = all.iter().map(|it| it.service.name.as_str()).collect();
        let (message, help) = if names.is_empty() {
            let flag =
                format!("--with 'traffic={{{name}: {{rate: 100, timeout: 2s, retries: 1}}}}'");
            (
                "no Service has traffic".to_owned(),
                format!("say how its clients behave: {flag}"),
            )
        } else {
            (
                format!("no Service named {name} has traffic"),
                format!("name one of {}", names.join(", ")),
            )
        };
        Err(Diagnostic::error(message).help(help).into())
    }

    fn options_under(&self, flags: &Flags) -> Options {
        let own = self.options.clone();
        Options {
            set: [own.set, flags.set.clone()].concat(),
            with: [own.with, flags.with.clone()].concat(),
            actions: flags.actions.clone(),
            duration: None,
            ..own
        }
    }
}

fn unmeasured(traffic: &Traffic, subject: &Subject, make: fn(String) -> Diagnostic) -> Diagnostic {
    let service = traffic.service.qualified();
    if subject.servers.is_empty() {
        make(format!(
            "nothing says how much the pods of {service} can serve"
        ))
        .help(
            "give their app `serves: {workers: 8, takes: 40ms}`, or `cpu: {perRequest: 5ms}`"
                .to_owned(),
        )
    } else {
        make(format!(
            "the requests to {service} reach no pod, or reach one that has no capacity"
        ))
        .help(
            "see with `podsim run` that its pods are Ready, and give each that serves it `serves`"
                .to_owned(),
        )
    }
}

impl Source for Scenario {
    fn load(&self, flags: &Flags) -> Option<Loaded> {
        Some(self.files.load(&self.options_under(flags)).ok()?.loaded)
    }

    fn command(&self, flags: &Flags) -> String {
        let words = self.files.words_with(&self.options_under(flags));
        command(["run".to_owned()].into_iter().chain(words))
    }
}
