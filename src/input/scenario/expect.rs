//! A scenario's `expect`.

use super::nodes::node;
use std::collections::BTreeSet;

use super::actions::container_of;
use super::keys;
use crate::input::catalog::{Catalog, Entry};
use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::input::manifest::bundle::Kind;
use crate::kernel::Time;
use crate::spec::{
    self, Behaviour, Claim, Condition, Expectation, FieldType, Metric, MetricTarget, Moment,
    ObjectId, Scenario, Span, Subject, SubjectKind, Wanted, Word,
};

const SUBJECTS: [&str; 12] = [
    "pod",
    "service",
    "deployment",
    "statefulset",
    "daemonset",
    "replicaset",
    "job",
    "cronjob",
    "pdb",
    "hpa",
    "node",
    "object",
];

pub fn expectation(
    field: &Field<'_>,
    scenario: &Scenario,
    catalog: &Catalog,
) -> Option<Expectation> {
    let (kind, name) = field.check_keys(&keys::expect()).choice(&SUBJECTS)?;
    let moment = moment(field, scenario.duration);
    let of_node;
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
        let entry = if kind == "node" {
            of_node = Entry {
                id: node(&name, scenario.nodes)?.object(),
                kind: None,
                picked: true,
                containers: BTreeSet::new(),
            };
            &of_node
        } else if kind == "object" {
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
            "an expectation of a `run` takes no moment; leave out `at`, `during`, `by` and `within`",
        );
    }

    let subject_kind = if kind == "node" {
        SubjectKind::Node
    } else {
        subject_kind(&subject, entry)
    };
    let claims = claims(field, subject_kind, entry, scenario);
    Some(Expectation {
        moment: moment?,
        subject,
        claims,
        harm: field
            .get("harm")
            .and_then(|harm| harm.text())
            .unwrap_or_default()
            .trim()
            .to_owned(),
        origin: field.node.origin.clone(),
    })
}

fn moment(field: &Field<'_>, duration: Time) -> Option<Moment> {
    const KEYS: [&str; 4] = ["at", "during", "by", "within"];
    if KEYS.iter().all(|key| field.get(key).is_none()) {
        return Some(Moment::End);
    }
    let (key, value) = field.choice(&KEYS)?;
    let span: Span = if matches!(key, "during" | "within") {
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
    Some(match key {
        "by" => Moment::Within(Span {
            min: Time::ZERO,
            ..span
        }),
        "within" => Moment::Within(span),
        _ => Moment::During(span),
    })
}

fn subject_kind(subject: &Subject, entry: &Entry) -> SubjectKind {
    match (subject, entry.kind) {
        (Subject::Run { .. }, _) => SubjectKind::Run,
        (Subject::Pods { container, .. }, _) if container.is_some() => SubjectKind::Container,
        (Subject::Pods { .. }, _) => SubjectKind::Pod,
        (_, Some(Kind::Service)) => SubjectKind::Service,
        (_, Some(Kind::Budget)) => SubjectKind::Budget,
        (_, Some(Kind::Autoscaler)) => SubjectKind::Autoscaler,
        (_, Some(Kind::Job)) => SubjectKind::Job,
        (_, Some(Kind::CronJob)) => SubjectKind::CronJob,
        (_, Some(_)) => SubjectKind::Workload,
        (_, None) => SubjectKind::Object,
    }
}

fn claims(item: &Field<'_>, kind: SubjectKind, entry: &Entry, scenario: &Scenario) -> Vec<Claim> {
    let allowed = || {
        let fields = spec::Field::ALL
            .iter()
            .filter(|field| field.applies_to(kind));
        fields
            .map(|field| field.name())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut claims = Vec::new();
    for (key, value) in item.entries() {
        let Some(field) = spec::Field::named(key) else {
            continue;
        };
        if !field.applies_to(kind) {
            value.error_with(
                "does not apply here",
                format!("this subject has: {}", allowed()),
            );
        } else if let Some((problem, help)) = never_changes(field, &entry.id, scenario) {
            value.error_with(problem, help);
        } else {
            let values = wanted(field, &value, entry, scenario).unwrap_or_default();
            claims.extend(values.into_iter().map(|wanted| Claim { field, wanted }));
        }
    }
    if claims.is_empty() && !item.log.has_errors() {
        item.error_with("expects nothing", format!("add one of: {}", allowed()));
    }
    claims
}

/// Why the scenario gives a field nothing to go by, and what would. An expectation of it could not fail.
fn never_changes(
    field: spec::Field,
    id: &ObjectId,
    scenario: &Scenario,
) -> Option<(&'static str, String)> {
    use spec::Field::{Backlog, Cpu, FailedRequests, Latency, Memory};
    let traffic = || scenario.traffic.iter().find(|it| it.service == *id);
    let says = |has: fn(&Behaviour) -> bool| {
        let versions = scenario.workloads.iter().filter(|it| it.id == *id);
        let apps = versions.flat_map(|it| &it.apps);
        apps.flat_map(|app| app.layers()).any(has)
    };
    let add = |key: &str| format!("add `{key}` to its entry of `apps`");
    Some(match field {
        FailedRequests | Latency if traffic().is_none() => (
            "this Service gets no requests",
            format!("add `traffic: {{{}: {{rate: 100}}}}`", id.name),
        ),
        Latency if !scenario.has_load(traffic()?) => (
            "nothing says how long its pods take",
            add("serves: {workers: 8, takes: 40ms}"),
        ),
        spec::Field::Utilization if !has_utilization(id, scenario) => (
            "this autoscaler has no utilization to go by",
            "give it a target of the type Utilization, and its app `cpu` or `memory`".to_owned(),
        ),
        Cpu if !says(|app| app.cpu.is_some()) => {
            ("nothing says what CPU it uses", add("cpu: {idle: 10m}"))
        }
        Memory if !says(|app| app.memory.is_some()) => (
            "nothing says what memory it uses",
            add("memory: {start: 300Mi}"),
        ),
        Backlog if !says(|app| app.serves.is_some() || app.cpu.is_some()) => (
            "nothing says how much it can serve",
            add("serves: {rate: 100}"),
        ),
        _ => return None,
    })
}

fn has_utilization(id: &ObjectId, scenario: &Scenario) -> bool {
    let mut versions = scenario.autoscalers.iter().filter(|it| it.id == *id);
    versions.any(|autoscaler| {
        let mut targets = scenario
            .workloads
            .iter()
            .filter(|it| it.id == autoscaler.target);
        let is_utilization =
            |metric: &&Metric| matches!(metric.target, MetricTarget::Utilization(_));
        let metrics = || autoscaler.metrics.iter().filter(is_utilization);
        targets.any(|target| metrics().any(|metric| metric.has_load(target)))
    })
}

/// One value, but for `conditions`, which has one for each type.
fn wanted(
    field: spec::Field,
    value: &Field<'_>,
    entry: &Entry,
    scenario: &Scenario,
) -> Option<Vec<Wanted>> {
    let is_cell = |text: &str| {
        text.split('/')
            .filter(|part| part.parse::<u32>().is_ok())
            .count()
            == 2
    };
    let wanted = match field.value_type() {
        FieldType::Readiness if value.node.text().is_some_and(is_cell) => {
            Wanted::Text(value.text()?.to_owned())
        }
        FieldType::Readiness => match value.node.boolean() {
            Some(flag) => Wanted::Flag(flag),
            None => value.invalid("must be a READY cell such as 0/1, or true or false")?,
        },
        FieldType::Flag => Wanted::Flag(value.boolean()?),
        FieldType::Text => Wanted::Text(value.text()?.to_owned()),
        FieldType::Phase => Wanted::Text(value.one_of(keys::PHASES)?.to_owned()),
        FieldType::Span => Wanted::Span(value.parse()?),
        FieldType::Quantity => Wanted::Quantity(value.parse()?),
        FieldType::Count => Wanted::Count(value.count()?),
        FieldType::Conditions => {
            let entries = value.entries().into_iter();
            let each =
                entries.filter_map(|(name, wanted)| condition(name, &wanted, entry, scenario));
            return Some(each.collect());
        }
    };
    Some(vec![wanted])
}

fn condition(name: &str, wanted: &Field<'_>, entry: &Entry, scenario: &Scenario) -> Option<Wanted> {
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
    condition.map(Wanted::Condition).or_else(|| {
        wanted.invalid("must be true, false, or a status and a reason such as \"False ProgressDeadlineExceeded\"")
    })
}
