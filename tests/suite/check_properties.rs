//! On random probes, no run contradicts `check`, and the commands that it prints reach its bounds.

use std::collections::BTreeMap;

use podsim::Figure::*;
use podsim::records::{Body, EventReason, What};
use podsim::{CheckOptions, Figure, Files, Options, Scenario, Trace};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Folder, VERSIONS, podsim, seeded};

fn probe(kind: &'static str, likelihood: f64) -> impl Strategy<Value = String> {
    let timing = (
        select(vec![0, 0, 3, 10, 22, 70]),
        select(vec![1, 1, 2, 2, 3, 3, 5, 10, 15, 45]),
        1..8,
        1..5,
        1..4,
    );
    let probe = timing.prop_map(move |(delay, period, timeout, failures, successes)| {
        let successes = if kind == "readiness" { successes } else { 1 };
        format!("{kind}Probe: {{httpGet: {{port: 80}}, initialDelaySeconds: {delay}, periodSeconds: {period}, timeoutSeconds: {timeout}, failureThreshold: {failures}, successThreshold: {successes}}},")
    });
    proptest::option::weighted(likelihood, probe).prop_map(Option::unwrap_or_default)
}

/// The pod's own fields and further containers, and the fields of `app`.
fn manifest() -> impl Strategy<Value = String> {
    let hook = select(vec![
        "",
        "lifecycle: {preStop: {sleep: {seconds: 4}}}",
        "lifecycle: {preStop: {exec: {command: [x]}}}",
    ]);
    let init = select(vec![
        "",
        "",
        "",
        "initContainers: [{name: init, image: i}],",
    ]);
    let side = select(vec![
        "",
        "",
        "",
        ", {name: side, image: s, lifecycle: {postStart: {sleep: {seconds: 4}}}}",
    ]);
    let probes = (
        probe("startup", 0.3),
        probe("liveness", 0.9),
        probe("readiness", 0.7),
    );
    (probes, hook, init, side, 5..40).prop_map(|((one, two, three), hook, init, side, grace)| {
        let app = format!("{{name: app, image: a, {one}{two}{three}{hook}}}");
        let pod = format!("{{{init} terminationGracePeriodSeconds: {grace}, containers: [{app}{side}]}}");
        format!("{{kind: ReplicaSet, metadata: {{name: web}}, spec: {{selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, spec: {pod}}}}}}}")
    })
}

/// Some lags at either end or between, and the others drawn.
fn pins() -> impl Strategy<Value = String> {
    let value = || select(vec!["", "", "", "min", "max", "300ms", "800ms"]);
    (
        select(vec!["", "", "all=min", "all=max"]),
        value(),
        value(),
        value(),
    )
        .prop_map(|(all, relist, exit, clock)| {
            let named = [("relist", relist), ("exitRelist", exit), ("clock", clock)];
            let named = named
                .into_iter()
                .filter(|pin| !pin.1.is_empty())
                .map(|(lag, value)| format!("{lag}={value}"));
            let pins: Vec<String> = [all.to_owned()]
                .into_iter()
                .filter(|all| !all.is_empty())
                .chain(named)
                .collect();
            if pins.is_empty() {
                String::new()
            } else {
                format!("pin: '{}'", pins.join(","))
            }
        })
}

/// When things happened to the container `app` of one pod.
#[derive(Default, Debug)]
struct Seen {
    starts: Vec<f64>,
    sigterms: Vec<f64>,
    exits: Vec<f64>,
    kills: Vec<f64>,
    ready: Vec<f64>,
    unready: Vec<f64>,
    startup: f64,
}

/// Where even an instant start may be killed, what came before the onset is not its doing.
fn wait_for(times: &[f64], onset: f64) -> Option<f64> {
    Some(times.iter().find(|&&at| at >= onset)? - onset)
}

impl Seen {
    fn each(trace: &Trace) -> Vec<Seen> {
        let mut pods: BTreeMap<String, Seen> = BTreeMap::new();
        for record in trace.records() {
            let t = record.t.as_secs_f64();
            match &record.body {
                Body::Process(process) if &*process.container == "app" => {
                    let seen = pods.entry(process.pod.name.clone()).or_default();
                    match process.what {
                        What::Start => {
                            seen.starts.push(t);
                            seen.startup = process.startup.as_secs_f64();
                        }
                        What::Sigterm => seen.sigterms.push(t),
                        What::Exit { .. } => seen.exits.push(t),
                        _ => {}
                    }
                }
                Body::Event(event)
                    if event.reason == EventReason::Killing
                        && event.container.as_deref() == Some("app") =>
                {
                    pods.entry(event.pod().unwrap().name)
                        .or_default()
                        .kills
                        .push(t);
                }
                Body::Row(row) if row.containers.get("app").is_some() => {
                    let seen = pods.entry(row.pod.name.clone()).or_default();
                    let is_ready = row.containers.get("app").unwrap().ready;
                    if is_ready {
                        &mut seen.ready
                    } else {
                        &mut seen.unready
                    }
                    .push(t);
                }
                _ => {}
            }
        }
        pods.into_values().collect()
    }

    /// Of a tolerance: whether the bad thing happened.
    fn suffered(&self, figure: Figure, onset: f64) -> bool {
        match figure {
            SlowestStart => !self.kills.is_empty(),
            LongestStall => wait_for(&self.kills, onset).is_some(),
            SlowestRestart => self.exits.len() > 1,
            _ => wait_for(&self.unready, onset).is_some(),
        }
    }

    /// Of a reaction.
    fn took(&self, figure: Figure, onset: f64) -> Option<f64> {
        match figure {
            HangToUnready => wait_for(&self.unready, onset),
            HangToKill => wait_for(&self.kills, onset),
            HangToRestart => wait_for(&self.starts, onset),
            UpToReady => Some(self.ready.first()? - self.starts.first()? - self.startup),
            DeleteToTerm => wait_for(&self.sigterms, onset),
            _ => wait_for(&self.exits, onset),
        }
    }
}

/// Each pod is on a node of its own and is scheduled at a time of its own, so each is one more phase.
const PODS: u32 = 200;
const ONSET: f64 = 500.0;

struct Trial<'a> {
    manifest: &'a str,
    /// The scenario's other keys.
    rest: String,
    is_wedged: bool,
}

impl Trial<'_> {
    fn run(&self, app: &str, actions: &str, duration: f64) -> Vec<Seen> {
        let pods = std::env::var("PODS").map_or(PODS, |pods| pods.parse().unwrap());
        let manifest = self
            .manifest
            .replacen("spec: {", &format!("spec: {{replicas: {pods}, "), 1);
        let text = format!(
            "{}\nnodes: {pods}\nschedulingDelay: 0s..45s\nmanifests: [{manifest}]\napps: {{app: {{{app}}}}}\nactions: [{actions}]\nduration: {duration:.0}s",
            self.rest
        );
        Seen::each(&Scenario::from_yaml(&text).unwrap().simulate().unwrap())
    }

    fn hold_tolerance(&self, figure: Figure, [min, max]: [f64; 2]) {
        for (lasts, suffers) in [(min, false), (max + 0.001, true)] {
            // A least of 0 promises nothing: even a start that takes no time may be killed.
            if lasts == 0.0 {
                continue;
            }
            let (app, begins) = match figure {
                SlowestStart => (format!("startup: {lasts:.3}"), 60.0),
                SlowestRestart => (
                    format!(
                        "exit: {{after: {}s..{}s}}, overrides: [{{when: {{runs: 1..}}, exit: null, startup: {lasts:.3}}}]",
                        ONSET - 90.0,
                        ONSET - 45.0
                    ),
                    ONSET + 10.0,
                ),
                _ => (
                    format!("faults: [{{at: {ONSET}, for: {lasts:.3}, effect: pause}}]"),
                    // From 1.35 a restarted container may stay ready until its startup probe's next tick.
                    ONSET + 90.0,
                ),
            };
            for seen in self.run(&app, "", begins + lasts + 20.0) {
                assert_eq!(
                    seen.suffered(figure, ONSET),
                    suffers,
                    "{figure} is {min}..{max}, but {app} gives {seen:?}"
                );
            }
        }
    }

    fn hold_reaction(&self, figure: Figure, [min, max]: [f64; 2]) {
        let stalls = if self.is_wedged {
            "preStop: {takes: 1h}, onTerm: ignore,"
        } else {
            ""
        };
        let end = ONSET + max + 5.0;
        let pods = match figure {
            UpToReady => self.run(
                if self.is_wedged {
                    "startup: 0s..4s"
                } else {
                    "startup: 0s..90s"
                },
                "",
                150.0 + max,
            ),
            DeleteToTerm | DeleteToKill => {
                let app = if self.is_wedged {
                    stalls
                } else {
                    "onTerm: ignore"
                };
                self.run(
                    app,
                    &format!("{{at: {ONSET}, delete: replicaset/web}}"),
                    end,
                )
            }
            _ => self.run(
                &format!("{stalls} faults: [{{at: {ONSET}, until: restart, effect: hang}}]"),
                "",
                end,
            ),
        };
        for seen in pods
            .iter()
            .filter(|seen| figure != UpToReady || seen.kills.is_empty())
        {
            let is_within = seen
                .took(figure, ONSET)
                .is_some_and(|took| min - 0.001 <= took && took <= max + 0.001);
            assert!(
                is_within,
                "{figure} is {min}..{max}, but {:?}: {seen:?}",
                seen.took(figure, ONSET)
            );
        }
    }
}

/// Each figure that has bounds, with them and with their replays.
fn figures(manifest: &str, version: &str) -> Vec<(Figure, [f64; 2], [String; 2])> {
    let files = Files::from_yaml("pod.yaml", manifest).unwrap();
    let mut options = Options::default();
    options.kubernetes = Some(version.parse().unwrap());
    let report = files.check(&options, &CheckOptions::default()).unwrap();
    let container = report.containers().next().unwrap();
    let all = [
        SlowestStart,
        SlowestRestart,
        LongestStall,
        LongestStallReady,
        HangToUnready,
        HangToKill,
        HangToRestart,
        UpToReady,
        DeleteToTerm,
        DeleteToKill,
    ];
    let bounded = all.into_iter().filter_map(|figure| {
        let (min, max) = container.figure(figure)?.into_inner();
        Some((
            figure,
            [min.as_secs_f64(), max.as_secs_f64()],
            container.replays(figure)?,
        ))
    });
    bounded.collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_run_contradicts_the_bounds(manifest in manifest(), version in select(&VERSIONS[..]), pins in pins(), seed in 0..100_000, is_wedged: bool) {
        let rest = format!("seed: {seed}\nkubelet: {{version: '{version}', {pins}}}");
        let trial = Trial { manifest: &manifest, rest, is_wedged };
        for (figure, bounds, _) in figures(&manifest, version) {
            if figure.is_tolerance() {
                trial.hold_tolerance(figure, bounds);
            } else {
                trial.hold_reaction(figure, bounds);
            }
        }
    }

    #[test]
    fn each_replay_reaches_its_bound(manifest in manifest(), version in select(&VERSIONS[..])) {
        let folder = Folder::with("pod.yaml", &manifest);
        for (figure, bounds, replays) in figures(&manifest, version) {
            for ((end, bound), command) in ["min", "max"].into_iter().zip(bounds).zip(replays) {
                let output = folder.run(&format!("{command} -o jsonl")).says(0, &[]).out;
                let seen = Seen::each(&Trace::from_jsonl(output.as_bytes()).unwrap()).remove(0);
                let given = |key: &str| {
                    let text = command.split_once(key).map_or("0s", |(_, rest)| rest.split([',', ' ', '}', '\'']).next().unwrap());
                    humantime::parse_duration(text).unwrap().as_secs_f64()
                };
                let reached = match figure {
                    SlowestStart | SlowestRestart | LongestStall | LongestStallReady => {
                        prop_assert_eq!(seen.suffered(figure, given("at: ")), end == "min", "{}", command);
                        given("startup=") + given("startup: ") + given("for: ")
                    }
                    _ => seen.took(figure, given("at: ")).unwrap(),
                };
                let slack = if figure == UpToReady { 1.21 } else { 0.11 };
                prop_assert!((reached - bound).abs() <= slack, "{figure} {bound}, but {reached}: {command}");
            }
        }
    }
}

#[test]
fn rare_runs_lie_within_the_bounds() {
    let late_notice = "tests/files/restart-min-unpinned.yaml";
    podsim(&format!("run {late_notice} --seed 454")).says(0, &["1 probe kill"]);
    podsim(&format!("check {late_notice} --startup 3s")).says(1, &["unmet --startup"]);
    let pinned = "tests/files/restart-bounds.yaml";
    let is_killed = podsim(&format!("run {pinned} --seed 54 --pin relist=max"))
        .out
        .contains("probe kill");
    assert!(!is_killed || podsim(&format!("check {pinned} --startup 4.8s")).code == 1);
    podsim("run tests/files/up-to-ready-min.yaml --set startup=19.5s").says(0, &["Ready at 30.3s"]);
    let report = podsim("check tests/files/up-to-ready-min.yaml -o json").json();
    assert!(
        report["containers"][0]["upToReady"]["min"]
            .as_f64()
            .unwrap()
            < 10.5
    );
}

/// Each row has a wait that only a few seeds show.
#[test]
fn up_to_ready_allows_for_rare_orders_of_syncs_and_ticks() {
    let probe = |kind: &str, delay: u32, period: u32, rest: &str| {
        format!(
            "{kind}Probe: {{httpGet: {{port: 80}}, initialDelaySeconds: {delay}, periodSeconds: {period}, {rest}}},"
        )
    };
    let startup = |delay, period| probe("startup", delay, period, "");
    let liveness = |delay, period, failures| {
        probe(
            "liveness",
            delay,
            period,
            &format!("failureThreshold: {failures}"),
        )
    };
    let readiness = |delay, period, passes| {
        probe(
            "readiness",
            delay,
            period,
            &format!("successThreshold: {passes}"),
        )
    };
    let init = "initContainers: [{name: init, image: i}],";
    for (version, before, probes, wait) in [
        ("1.35", "", startup(0, 1), 2.8),
        ("1.36", "", readiness(0, 3, 1), 3.05),
        ("1.34", "", readiness(70, 45, 2), 159.0),
        ("1.30", "", liveness(3, 3, 1) + &readiness(10, 10, 3), 17.9),
        ("1.34", "", startup(10, 15) + &readiness(10, 10, 3), 31.5),
        (
            "1.34",
            init,
            liveness(3, 15, 4) + &readiness(22, 2, 3),
            2.05,
        ),
        ("1.34", init, readiness(0, 45, 3), 2.3),
        (
            "1.33",
            init,
            liveness(10, 15, 1) + &readiness(22, 2, 1),
            8.7,
        ),
        ("1.35", init, liveness(0, 5, 1) + &readiness(0, 3, 3), 1.7),
    ] {
        let app = format!("{{name: app, image: a, {probes}}}");
        let pod = format!(
            "{{kind: Pod, metadata: {{name: web}}, spec: {{{before} containers: [{app}]}}}}"
        );
        let all = figures(&pod, version);
        let (_, [min, max], _) = all.iter().find(|each| each.0 == UpToReady).unwrap();
        assert!((*min..=*max).contains(&wait), "{app}: {min}..{max}");
    }
}
