//! From parsed documents and flags to one validated scenario.

use std::path::PathBuf;
use std::sync::Arc;

use super::assumptions::load::of_traffic;
use super::assumptions::{apps, autoscalers, cluster, warnings};
use super::batches::{Batches, batches};
use super::catalog::Catalog;
use super::document::field::Field;
use super::document::yaml::{Node, Value};
use super::manifest::bundle::{Draft, Kind, trouble_in_status};
use super::manifest::{autoscaler, budget, config, service, workload};
use super::only::pick;
use super::patch::{Level, Patch, flag_value};
use super::required;
use super::scenario::world::Dependencies;
use super::scenario::{actions, app, expect, objects, settings, traffic};
use super::written::Written;
use super::{Diagnostic, Diagnostics, ErrorKind, Files, Options};
use crate::spec::{Assumption, HelmHook, Manifests, Masker, Scenario, Values, limits};

/// A scenario, with what was learnt in reading it.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub scenario: Scenario,
    /// For each workload and each of its containers, the shortest TARGET that names it.
    pub targets: Vec<Vec<String>>,
    /// `apps` or `--set` says how some container behaves.
    pub describes_apps: bool,
    pub written: Arc<Written>,
    /// Warnings and notes.
    pub log: Diagnostics,
}

/// Reports every mistake that it can find, not only the first.
pub fn load(files: &Files, options: &Options) -> Result<Loaded, Diagnostics> {
    let (log, mut files) = (Diagnostics::default(), files.clone());
    let loaded = assemble(&mut files, options, &log);
    let all = files.log;
    all.extend(&log);
    if options.values == Values::Shown {
        all.quote_every_line();
    }
    match loaded {
        Ok(loaded) if !all.has_errors() => return Ok(Loaded { log: all, ..loaded }),
        Ok(_) | Err(None) => {}
        Err(Some(error)) => all.add(error),
    }
    Err(all)
}

/// `None` where the log has the reason.
type Stopped = Option<Diagnostic>;

fn assemble(files: &mut Files, options: &Options, log: &Diagnostics) -> Result<Loaded, Stopped> {
    let (node, folder) = amended(files, options, log)?;
    let root = Field::root(&node, log);
    let mut scenario = settings::scenario(&root);
    let settings = &mut scenario.settings;
    let is_named = node.at(&["kubelet", "version"]).is_some();
    let unless_named = options.kubernetes_unless_named.filter(|_| !is_named);
    settings.version = options
        .kubernetes
        .or(unless_named)
        .unwrap_or(settings.version);
    settings.timing = options.timing.unwrap_or(settings.timing);
    settings.pin = options.pin.unwrap_or(settings.pin);
    settings::check_gates(&root, settings);
    if !settings.version.is_recorded() {
        log.add(Diagnostic::note(format!(
            "Kubernetes {} is modelled from the source only: no recording of it backs these results",
            settings.version
        )));
    }
    scenario.seed = options.seed.unwrap_or(scenario.seed);
    scenario.max_events = options.max_events.unwrap_or(scenario.max_events);

    let flagged = options
        .actions
        .iter()
        .map(|text| flag_value("--action", text, log))
        .collect::<Result<Vec<_>, _>>()?;
    let mut action_fields = root
        .get("actions")
        .map(|list| list.one_or_more())
        .unwrap_or_default();
    action_fields.extend(flagged.iter().map(|node| Field {
        path: "--action".to_owned(),
        ..Field::root(node, log)
    }));
    let Batches {
        drafts: mut batches,
        configs,
        scaled_objects,
        assumptions: of_reading,
    } = batches(files, &root, &action_fields, &folder);
    scenario.assumptions.extend(of_reading);
    if !options.allows_empty {
        refuse_empty(&batches, &root)?;
    }
    let mut catalog = pick(&mut batches, &root, &options.only)?;
    objects::object_ids(&root)
        .iter()
        .for_each(|id| _ = catalog.add(id, None, true));

    let mut patches = patches(&root, options, &catalog)?;
    if options.allows_early_settings {
        patches.retain(|patch| catalog.target(patch.target.as_deref(), false).is_ok());
    }
    for patch in patches.iter().filter(|patch| patch.level != Level::App) {
        patch.apply(batches.iter_mut().flatten(), &catalog)?;
    }
    let mut applied: Vec<Manifests> = batches
        .iter()
        .zip(configs.clone())
        .map(|(batch, configs)| Manifests {
            configs,
            ..lower(batch, &mut scenario, log)
        })
        .collect();
    scenario.applied = applied.remove(0);
    scaled_objects.apply(&mut scenario);
    required::require(&mut scenario.workloads, &options.required, &catalog)?;
    scenario.missing = config::missing(&root, &scenario);
    warnings::check_selectors(&scenario, log);

    scenario.traffic = traffic::traffic(&root, &scenario.services, &catalog);
    let mut dependencies = Dependencies::new(&root, &catalog);
    let described = app::attach(
        &mut scenario.workloads,
        &root,
        &patches,
        &action_fields,
        &catalog,
        &mut dependencies,
    );
    autoscalers::attach(&mut scenario, log);
    scenario.objects = objects::objects(&root, &mut dependencies);
    scenario.dependencies = dependencies.all;
    // An action may name one of the nodes, and may call for more of them.
    let has_own_nodes = root.get("nodes").is_some();
    if !has_own_nodes {
        scenario.nodes = scenario.nodes_needed();
    }
    let actions = action_fields
        .iter()
        .zip(applied)
        .filter_map(|(field, applied)| actions::action(field, applied, &scenario, &catalog));
    scenario.actions = actions.collect();
    scenario.actions.sort_by_key(|action| action.at);
    if !has_own_nodes {
        scenario.nodes = scenario.nodes_needed();
    }
    scenario.assume_hosts();
    let expectations = root
        .get("expect")
        .map(|list| list.one_or_more())
        .unwrap_or_default();
    scenario.expect = expectations
        .iter()
        .filter_map(|field| expect::expectation(field, &scenario, &catalog))
        .collect();

    scenario.duration = options
        .duration
        .unwrap_or(scenario.duration)
        .max(options.reach);
    check_size(&scenario)?;
    if root.get("startTime").is_none() {
        cluster::assume_start_time(&mut scenario);
    }
    let targets = scenario.workloads.iter().map(|it| {
        it.pod
            .containers
            .iter()
            .map(|each| catalog.shortest(&it.id, &each.name))
            .collect()
    });
    let targets: Vec<Vec<String>> = targets.collect();
    if options.values == Values::Masked {
        Masker::default().scenario(&mut scenario);
    }
    apps::assume(&mut scenario, &described, &targets, log);
    scenario
        .assumptions
        .extend(config::assumed_to_exist(&scenario));
    let of_cluster = cluster::list(&scenario, has_own_nodes);
    scenario.assumptions.extend(of_cluster);
    scenario.assumptions.extend(of_traffic(&scenario));
    if let Some(late) = scenario
        .actions
        .iter()
        .find(|action| action.at > scenario.duration && options.duration.is_none())
    {
        log.add(Diagnostic::warning(format!(
            "the action at {} comes after the end at {}; raise `duration`",
            late.at, scenario.duration
        )));
    }
    let of_apps = patches.iter().filter(|patch| patch.level == Level::App);
    let written = Written {
        root: node.clone(),
        actions: action_fields
            .iter()
            .map(|field| field.node.clone())
            .collect(),
        places: batches[0]
            .iter()
            .map(|draft| draft.id.clone())
            .zip(0..)
            .collect(),
        batches,
        configs,
        scaled_objects: scaled_objects.documents,
        version: scenario.settings.version,
        app_settings: of_apps.map(|patch| patch.text.clone()).collect(),
    };
    Ok(Loaded {
        scenario,
        targets,
        describes_apps: !described.is_empty(),
        written: Arc::new(written),
        log: Diagnostics::default(),
    })
}

/// The scenario, or an empty one, with `--manifests-only` and `--with` applied; and its folder.
fn amended(
    files: &Files,
    options: &Options,
    log: &Diagnostics,
) -> Result<(Node, PathBuf), Diagnostic> {
    let (mut node, folder) = files
        .scenario
        .clone()
        .unwrap_or((flag_value("", "{}", log)?, PathBuf::new()));
    if options.manifests_only {
        let is_kept = |entry: &&(Node, Node)| {
            matches!(
                entry.0.text(),
                Some("manifests" | "namespace" | "only" | "staticPods" | "kubelet" | "nodes")
            )
        };
        node.value = Value::Map(node.entries().iter().filter(is_kept).cloned().collect());
    }
    if let Some(namespace) = &options.namespace {
        node = node.with(
            &["namespace"],
            &flag_value("--namespace", &format!("{namespace:?}"), log)?,
        );
    }
    for text in &options.with {
        let (key, value) = text
            .split_once('=')
            .ok_or_else(|| Diagnostic::error("--with takes KEY=YAML, as in warm=true"))?;
        node = node.with(
            &key.split('.').take(limits::NESTING).collect::<Vec<_>>(),
            &flag_value(&format!("--with {key}"), value, log)?,
        );
    }
    Ok((node, folder))
}

/// The scenario's `set`, and then the flags, which win.
fn patches(
    root: &Field<'_>,
    options: &Options,
    catalog: &Catalog,
) -> Result<Vec<Patch>, Diagnostic> {
    let mut patches = Vec::new();
    for field in root.get("set").iter().flat_map(Field::one_or_more) {
        if let Some(text) = field.text() {
            patches.push(
                Patch::parse(text, catalog, root.log)
                    .map_err(|error| error.at(&field.node.origin))?,
            );
        }
    }
    for text in &options.set {
        patches.push(Patch::parse(text, catalog, root.log)?);
    }
    Ok(patches)
}

fn refuse_empty(batches: &[Vec<Draft>], root: &Field<'_>) -> Result<(), Stopped> {
    if batches
        .iter()
        .flatten()
        .any(|draft| draft.kind.makes_pods())
    {
        return Ok(());
    }
    let lists_none = root
        .get("manifests")
        .is_some_and(|list| list.one_or_more().is_empty());
    let help = if lists_none {
        "this scenario lists no manifests, so pipe them in: helm template CHART | podsim test --manifests -"
    } else {
        "give a Pod, Deployment, ReplicaSet, StatefulSet, DaemonSet, Job or CronJob; `podsim list` has examples, \
         and `podsim check --allow-empty` lets such input pass"
    };
    let error = Diagnostic::error("nothing to simulate: no object in the input makes pods");
    Err((!root.log.has_errors()).then(|| error.help(help.to_owned())))
}

fn lower(batch: &[Draft], scenario: &mut Scenario, log: &Diagnostics) -> Manifests {
    let (workloads, services) = (scenario.workloads.len(), scenario.services.len());
    let (budgets, autoscalers) = (scenario.budgets.len(), scenario.autoscalers.len());
    for draft in batch.iter().filter(|draft| draft.picked) {
        let id = draft.id.qualified();
        let logged = log.len();
        match draft.kind {
            Kind::Service => scenario.services.push(service::service(
                draft,
                scenario.settings.version.traits(),
                log,
            )),
            Kind::Budget => scenario.budgets.push(budget::budget(draft, log)),
            Kind::Autoscaler => {
                let autoscaler = autoscaler::autoscaler(draft, scenario.settings.version, log);
                scenario.autoscalers.extend(autoscaler);
            }
            _ => {
                let workload = workload::workload(draft, scenario.settings.version, log);
                scenario.workloads.extend(workload.map(Arc::new));
            }
        }
        let mut assume = |text: String| {
            let assumption = Assumption::of_manifests(format!("{id}: {text}"), "");
            scenario.assumptions.push(assumption);
        };
        for path in log.unmodelled_since(logged) {
            assume(format!(
                "{path} has no effect, since podsim does not model it"
            ));
        }
        let is_test = workload::helm_hook(&draft.node) == Some(HelmHook::Test);
        let simplified = match draft.kind {
            Kind::Custom if super::manifest::custom::is_job(&draft.node) => {
                Some("runs as a plain Job: podsim does not know its controller")
            }
            Kind::Custom => Some("runs as plain replicas: podsim does not know its controller"),
            _ if is_test => {
                Some("is a test of Helm's, so no Service selects it and `check` leaves it out")
            }
            _ => None,
        };
        if let Some(how) = simplified {
            log.add(Diagnostic::note(format!("{id} {how}")));
            assume(format!("it {how}"));
        }
        if let Some(trouble) = trouble_in_status(&draft.node) {
            let message = format!(
                "the status of {id} shows {trouble}, which `podsim diagnose` reads; this run assumes a healthy app unless `apps` or --set says otherwise"
            );
            log.add(Diagnostic::note(message));
        }
    }
    Manifests {
        workloads: workloads..scenario.workloads.len(),
        services: services..scenario.services.len(),
        budgets: budgets..scenario.budgets.len(),
        autoscalers: autoscalers..scenario.autoscalers.len(),
        configs: Vec::new(),
    }
}

fn check_size(scenario: &Scenario) -> Result<(), Diagnostic> {
    limits::check_duration(scenario.duration).map_err(Diagnostic::error)?;
    let (mut pods, mut containers) = (0, 0);
    for (workload, size) in scenario.sizes() {
        (pods, containers) = (pods + size, containers + size * workload.apps.len() as u64);
        for (count, limit, what) in [
            (pods, limits::LIVE_PODS, "pods"),
            (containers, limits::LIVE_CONTAINERS, "containers"),
        ] {
            if count > limit {
                let message = format!(
                    "with the replicas of {}, {count} live {what} are past the limit of {limit}",
                    workload.id
                );
                return Err(Diagnostic::error(message)
                    .at(&workload.origin)
                    .help("try --set replicas=3, or --only".to_owned())
                    .of_kind(ErrorKind::Limit));
            }
        }
    }
    Ok(())
}
