//! A scenario's `expect`.

use super::actions::container_of;
use super::bundle::Kind;
use super::catalog::{Catalog, Entry};
use super::diagnostic::suggest;
use super::field::Field;
use super::keys;
use crate::kernel::Time;
use crate::spec::{self, Claim, Condition, Expectation, Moment, Scenario, Span, Subject, Word};

const SUBJECTS: [&str; 8] = [
    "pod",
    "service",
    "deployment",
    "statefulset",
    "daemonset",
    "replicaset",
    "job",
    "object",
];

pub fn expectation(
    field: &Field<'_>,
    scenario: &Scenario,
    catalog: &Catalog,
) -> Option<Expectation> {
    let (kind, name) = field.check_keys(keys::EXPECT).choice(&SUBJECTS)?;
    let moment = moment(field, scenario.duration);
    let (subject, entry) = if kind == "pod" {
        let (pods, entry) = catalog.pods(&name)?;
        let subject = match (field.get("run"), field.get("container")) {
            (Some(run), _) => Subject::Run {
                pods,
                container: container_of(field, entry)?,
                run: run.unsigned()?,
            },
            (None, Some(_)) => Subject::Pods {
                pods,
                container: Some(container_of(field, entry)?),
            },
            (None, None) => Subject::Pods {
                pods,
                container: None,
            },
        };
        (subject, entry)
    } else {
        let entry = if kind == "object" {
            catalog.find(&name, kind, |entry| entry.id.kind != "pod")?
        } else {
            catalog.of_kind(&name, kind)?
        };
        ["container", "run"]
            .iter()
            .filter_map(|key| field.get(key))
            .for_each(|stray| stray.error("goes only with `pod`"));
        (Subject::Object(entry.id.clone()), entry)
    };
    if matches!(subject, Subject::Run { .. }) && moment != Some(Moment::End) {
        return field.reject(
            "an expectation of a `run` takes no moment; leave out `at`, `during` and `by`",
        );
    }

    let allowed = allowed(&subject, entry);
    let mut claims = Vec::new();
    for (key, value) in field
        .entries()
        .into_iter()
        .filter(|(key, _)| *key == "conditions" || spec::Field::named(key).is_some())
    {
        match spec::Field::named(key) {
            _ if !allowed.split(' ').any(|allowed| allowed == key) => value.error_with(
                "does not apply here",
                format!("this subject has: {allowed}"),
            ),
            Some(spec::Field::FailedRequests)
                if !scenario
                    .traffic
                    .iter()
                    .any(|traffic| traffic.service == entry.id) =>
            {
                value.error_with(
                    "this Service gets no requests",
                    format!("add `traffic: {{{}: {{rate: 100}}}}`", entry.id.name),
                );
            }
            Some(key) => claims.extend(claim(key, &value)),
            None => claims.extend(
                value
                    .entries()
                    .iter()
                    .filter_map(|(name, wanted)| condition(name, wanted, entry, scenario)),
            ),
        }
    }
    if claims.is_empty() && !field.log.has_errors() {
        field.error_with("expects nothing", format!("add one of: {allowed}"));
    }
    Some(Expectation {
        moment: moment?,
        subject,
        claims,
        origin: field.node.origin.clone(),
    })
}

fn moment(field: &Field<'_>, duration: Time) -> Option<Moment> {
    const KEYS: [&str; 3] = ["at", "during", "by"];
    if KEYS.iter().all(|key| field.get(key).is_none()) {
        return Some(Moment::End);
    }
    let (key, value) = field.choice(&KEYS)?;
    let span: Span = if key == "during" {
        value.parse()?
    } else {
        Span::exactly(value.time()?)
    };
    if span.min > duration || span.max > duration && span.max != Time::NEVER {
        value.error_with(
            format!("is after the scenario's end at {duration}"),
            "raise `duration`".to_owned(),
        );
    }
    Some(if key == "by" {
        Moment::Within(Span {
            min: Time::ZERO,
            ..span
        })
    } else {
        Moment::During(span)
    })
}

fn allowed(subject: &Subject, entry: &Entry) -> &'static str {
    match (subject, entry.kind) {
        (Subject::Run { .. }, _) => "waited lived exitCode exists",
        (
            Subject::Pods {
                container: Some(_), ..
            },
            _,
        ) => "ready status restarts exitCode",
        (Subject::Pods { .. }, _) => "ready status restarts phase conditions exists",
        (_, Some(Kind::Service)) => {
            "readyEndpoints servingEndpoints terminatingEndpoints failedRequests exists"
        }
        (_, Some(Kind::Job | Kind::CronJob)) => "active succeeded failed conditions exists",
        (_, Some(_)) => {
            "replicas readyReplicas availableReplicas updatedReplicas observedGeneration conditions exists"
        }
        (_, None) => "conditions generation observedGeneration exists",
    }
}

fn claim(key: spec::Field, value: &Field<'_>) -> Option<Claim> {
    use spec::Field::{Exists, Lived, Phase, Ready, Status, Waited};
    let is_fraction = |text: &str| {
        text.split('/')
            .map(str::parse::<u32>)
            .filter(Result::is_ok)
            .count()
            == 2
    };
    Some(match key {
        Ready if value.node.text().is_some_and(is_fraction) => {
            Claim::Text(key, value.text()?.to_owned())
        }
        Ready => Claim::Text(
            key,
            value
                .node
                .boolean()
                .or_else(|| value.invalid("must be a READY cell such as 0/1, or true or false"))?
                .to_string(),
        ),
        Exists => Claim::Text(key, value.boolean()?.to_string()),
        Status => Claim::Text(key, value.text()?.to_owned()),
        Phase => Claim::Text(
            key,
            value
                .one_of(&["Pending", "Running", "Succeeded", "Failed", "Unknown"])?
                .to_owned(),
        ),
        Waited | Lived => Claim::Span(key, value.parse()?),
        _ => Claim::Count(key, value.count()?),
    })
}

fn condition(name: &str, wanted: &Field<'_>, entry: &Entry, scenario: &Scenario) -> Option<Claim> {
    if let Some(object) = scenario.objects.iter().find(|object| object.id == entry.id) {
        let names: Vec<&str> = object
            .conditions
            .iter()
            .map(|rule| rule.name.as_str())
            .collect();
        if !names.contains(&name) {
            wanted.error_with(
                format!("`{name}` matches no condition of {}", entry.id),
                suggest(name, &names),
            );
        }
    }
    let condition = match wanted.node.boolean() {
        Some(holds) => Some(Condition::new(name.into(), holds, None)),
        None => Condition::parse(name.into(), wanted.text()?),
    };
    condition.map(Claim::Condition).or_else(|| {
        wanted.invalid("must be true, false, or a status and a reason such as \"False ProgressDeadlineExceeded\"")
    })
}
