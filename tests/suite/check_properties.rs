//! On random probes, no run contradicts `check`, and the commands that it prints reach its bounds.

use podsim::Figure::*;
use podsim::records::Body;
use podsim::{CheckOptions, Figure, Files, Options, Scenario, Trace};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Folder, exits, kills, pod, seeded, sigterms, starts, times};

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
struct Seen(Trace);

impl Seen {
    fn ready_after(&self, onset: f64, ready: bool) -> Option<f64> {
        let is_it = |body: &Body| matches!(body, Body::Row(row) if row.containers.get("app").is_some_and(|app| app.ready == ready));
        times(&self.0, is_it).into_iter().find(|&at| at >= onset)
    }

    /// Of a tolerance: whether the bad thing happened.
    fn suffered(&self, figure: Figure, onset: f64) -> bool {
        match figure {
            SlowestStart | LongestStall => !kills(&self.0).is_empty(),
            SlowestRestart => exits(&self.0).len() > 1,
            _ => self.ready_after(onset, false).is_some(),
        }
    }

    /// Of a reaction. For `upToReady` the onset is the start-up time.
    fn took(&self, figure: Figure, onset: f64) -> Option<f64> {
        let at = match figure {
            HangToUnready => self.ready_after(onset, false)?,
            HangToKill => *kills(&self.0).first()?,
            HangToRestart => *starts(&self.0).get(1)?,
            UpToReady => self.ready_after(0.0, true)? - starts(&self.0).first()?,
            DeleteToTerm => *sigterms(&self.0).first()?,
            _ => *exits(&self.0).first()?,
        };
        Some(at - onset)
    }
}

/// Each figure that has bounds, with them and with their replays.
fn figures(manifest: &str) -> Vec<(Figure, [f64; 2], [String; 2])> {
    let files = Files::from_yaml("pod.yaml", manifest).unwrap();
    let report = files
        .check(&Options::default(), &CheckOptions::default())
        .unwrap();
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
    #![proptest_config(seeded(20))]

    #[test]
    fn no_seed_contradicts_the_bounds(manifest in manifest(), trials in prop::collection::vec((0..100_000_u64, 0..45_000, any::<bool>()), 12)) {
        for (figure, [min, max], _) in figures(&manifest) {
            for &(seed, phase, wedged) in &trials {
                let onset = 500.0 + f64::from(phase) / 1000.0;
                let run = |app: String, actions: &str| {
                    let text = format!("seed: {seed}\nmanifests: [{manifest}]\napps: {{app: {{{app}}}}}\nactions: [{actions}]\nduration: 16m");
                    Seen(Scenario::from_yaml(&text).unwrap().simulate().unwrap())
                };
                let stalls = if wedged { "preStop: {takes: 1h}," } else { "" };
                let (seen, onset) = match figure {
                    UpToReady => {
                        let startup = if wedged { 0.0 } else { f64::from(phase) / 500.0 };
                        (run(format!("startup: {startup}"), ""), startup)
                    }
                    DeleteToTerm | DeleteToKill => (run(format!("{stalls} onTerm: ignore"), &format!("{{at: {onset:.3}, delete: pod/web}}")), onset),
                    HangToUnready | HangToKill | HangToRestart => {
                        (run(format!("{stalls} onTerm: {}, faults: [{{at: {onset:.3}, until: restart, effect: hang}}]", if wedged { "ignore" } else { "{}" }), ""), onset)
                    }
                    _ => {
                        for (lasts, suffers) in [(min, false), (max + 0.001, true)] {
                            let app = match figure {
                                SlowestStart => format!("startup: {lasts:.3}"),
                                SlowestRestart => format!("exit: {{after: {onset:.3}}}, overrides: [{{when: {{runs: 1..}}, exit: null, startup: {lasts:.3}}}]"),
                                _ => format!("faults: [{{at: {onset:.3}, for: {lasts:.3}, effect: pause}}]"),
                            };
                            prop_assert_eq!(run(app.clone(), "").suffered(figure, onset), suffers, "{} on seed {}: {}", figure, seed, app);
                        }
                        continue;
                    }
                };
                if figure != UpToReady || !seen.suffered(SlowestStart, 0.0) {
                    let took = seen.took(figure, onset).unwrap();
                    prop_assert!(min - 0.001 <= took && took <= max + 0.001, "{figure} is {min}..{max}, but {took} on seed {seed} from {onset}");
                }
            }
        }
    }

    #[test]
    fn each_replay_reaches_its_bound(manifest in manifest()) {
        let folder = Folder::with("pod.yaml", &manifest);
        for (figure, bounds, replays) in figures(&manifest) {
            for ((end, bound), command) in ["min", "max"].into_iter().zip(bounds).zip(replays) {
                let output = folder.run(&format!("{command} -o jsonl")).says(0, &[]).out;
                let seen = Seen(Trace::from_jsonl(output.as_bytes()).unwrap());
                let given = |key: &str| {
                    let text = command.split_once(key).map_or("0s", |(_, rest)| rest.split([',', ' ', '}', '\'']).next().unwrap());
                    humantime::parse_duration(text).unwrap().as_secs_f64()
                };
                let reached = match figure {
                    SlowestStart | SlowestRestart | LongestStall | LongestStallReady => {
                        prop_assert_eq!(seen.suffered(figure, given("at: ")), end == "min", "{}", command);
                        given("startup=") + given("startup: ") + given("for: ")
                    }
                    _ => seen.took(figure, given("at: ") + given("startup=")).unwrap(),
                };
                prop_assert!((reached - bound).abs() <= 0.11, "{figure} {bound}, but {reached}: {command}");
            }
        }
    }
}
