//! On random probes, no run contradicts `check`, and the commands that it prints reach its bounds.

use podsim::Scenario;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::support::{Folder, parse, pod, records, seeded, time, times};

fn probe(kind: &'static str, likelihood: f64) -> impl Strategy<Value = String> {
    let timing = (
        select(vec![0, 0, 3, 10, 22, 70]),
        select(vec![1, 2, 3, 5, 10, 10, 15, 45]),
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

fn manifest() -> impl Strategy<Value = String> {
    let (hook, init) = (
        select(vec![
            "",
            "lifecycle: {preStop: {sleep: {seconds: 4}}}",
            "lifecycle: {preStop: {exec: {command: [x]}}}",
        ]),
        proptest::bool::weighted(0.2),
    );
    (
        probe("startup", 0.3),
        probe("liveness", 0.9),
        probe("readiness", 0.7),
        hook,
        init,
        5..40,
    )
        .prop_map(|(one, two, three, hook, init, grace)| {
            let init = if init {
                "initContainers: [{name: init, image: 'i:1'}],"
            } else {
                ""
            };
            pod(
                &format!("{init} terminationGracePeriodSeconds: {grace},"),
                &format!("{one}{two}{three}{hook}"),
            )
        })
}

/// What a trace shows of the container `app`.
struct Seen(Vec<Value>);

impl Seen {
    fn new(lines: Vec<Value>) -> Seen {
        Seen(
            lines
                .into_iter()
                .filter(|line| line["container"] != "init")
                .collect(),
        )
    }

    fn ready_after(&self, onset: f64, ready: bool) -> Option<f64> {
        self.0
            .iter()
            .find(|line| {
                line["source"] == "row"
                    && time(line) >= onset
                    && line["containers"]["app"]["ready"] == ready
            })
            .map(time)
    }

    /// Of a tolerance: whether the bad thing happened.
    fn suffered(&self, figure: &str, onset: f64) -> bool {
        match figure {
            "slowestStart" | "longestStall" => !times(&self.0, "reason", "Killing").is_empty(),
            "slowestRestart" => self
                .0
                .iter()
                .any(|line| line["what"] == "exit" && line["run"] == 1),
            _ => self.ready_after(onset, false).is_some(),
        }
    }

    /// Of a reaction. For `upToReady` the onset is the start-up time.
    fn took(&self, figure: &str, onset: f64) -> Option<f64> {
        let nth = |field: &str, value: &str, index: usize| {
            times(&self.0, field, value).get(index).copied()
        };
        let at = match figure {
            "hangToUnready" => self.ready_after(onset, false),
            "hangToKill" => nth("reason", "Killing", 0),
            "hangToRestart" => nth("what", "start", 1),
            "upToReady" => Some(self.ready_after(0.0, true)? - nth("what", "start", 0)?),
            "deleteToTerm" => nth("what", "sigterm", 0),
            _ => nth("what", "exit", 0),
        };
        Some(at? - onset)
    }
}

fn figures(folder: &Folder) -> Vec<(String, [f64; 2], Value)> {
    let container = folder.run("check pod.yaml -o json").json()["containers"][0].take();
    let bounded = container["replays"].as_object().unwrap().iter();
    bounded
        .map(|(name, replays)| {
            (
                name.clone(),
                ["min", "max"].map(|end| container[name][end].as_f64().unwrap()),
                replays.clone(),
            )
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn no_seed_contradicts_the_bounds(manifest in manifest(), trials in prop::collection::vec((0..100_000_u64, 0..45_000, any::<bool>()), 12)) {
        for (figure, [min, max], _) in figures(&Folder::with("pod.yaml", &manifest)) {
            for &(seed, phase, wedged) in &trials {
                let onset = 500.0 + f64::from(phase) / 1000.0;
                let run = |app: String, actions: &str| {
                    let text = format!("seed: {seed}\nmanifests: [{manifest}]\napps: {{app: {{{app}}}}}\nactions: [{actions}]\nduration: 16m");
                    Seen::new(records(&Scenario::from_yaml(&text).unwrap().simulate().unwrap()))
                };
                let stalls = if wedged { "preStop: {takes: 1h}," } else { "" };
                let (seen, onset) = match &*figure {
                    "upToReady" => {
                        let startup = if wedged { 0.0 } else { f64::from(phase) / 500.0 };
                        (run(format!("startup: {startup}"), ""), startup)
                    }
                    "deleteToTerm" | "deleteToKill" => (run(format!("{stalls} onTerm: ignore"), &format!("{{at: {onset:.3}, delete: pod/web}}")), onset),
                    "hangToUnready" | "hangToKill" | "hangToRestart" => {
                        (run(format!("{stalls} onTerm: {}, faults: [{{at: {onset:.3}, until: restart, effect: hang}}]", if wedged { "ignore" } else { "{}" }), ""), onset)
                    }
                    _ => {
                        for (lasts, suffers) in [(min, false), (max + 0.001, true)] {
                            let app = match &*figure {
                                "slowestStart" => format!("startup: {lasts:.3}"),
                                "slowestRestart" => format!("exit: {{after: {onset:.3}}}, overrides: [{{when: {{runs: 1..}}, exit: null, startup: {lasts:.3}}}]"),
                                _ => format!("faults: [{{at: {onset:.3}, for: {lasts:.3}, effect: pause}}]"),
                            };
                            prop_assert_eq!(run(app.clone(), "").suffered(&figure, onset), suffers, "{} on seed {}: {}", figure, seed, app);
                        }
                        continue;
                    }
                };
                if figure != "upToReady" || !seen.suffered("slowestStart", 0.0) {
                    let took = seen.took(&figure, onset).unwrap();
                    prop_assert!(min - 0.001 <= took && took <= max + 0.001, "{figure} is {min}..{max}, but {took} on seed {seed} from {onset}");
                }
            }
        }
    }

    #[test]
    fn each_replay_reaches_its_bound(manifest in manifest()) {
        let folder = Folder::with("pod.yaml", &manifest);
        for (figure, bounds, replays) in figures(&folder) {
            for (end, bound) in ["min", "max"].into_iter().zip(bounds) {
                let command = replays[end].as_str().unwrap();
                let seen = Seen::new(parse(&folder.run(&format!("{command} -o jsonl")).says(0, &[]).out));
                let given = |key: &str| {
                    let text = command.split_once(key).map_or("0s", |(_, rest)| rest.split([',', ' ', '}', '\'']).next().unwrap());
                    humantime::parse_duration(text).unwrap().as_secs_f64()
                };
                let reached = match &*figure {
                    "slowestStart" | "slowestRestart" | "longestStall" | "longestStallReady" => {
                        prop_assert_eq!(seen.suffered(&figure, given("at: ")), end == "min", "{}", command);
                        given("startup=") + given("startup: ") + given("for: ")
                    }
                    _ => seen.took(&figure, given("at: ") + given("startup=")).unwrap(),
                };
                prop_assert!((reached - bound).abs() <= 0.11, "{figure} {bound}, but {reached}: {command}");
            }
        }
    }
}
