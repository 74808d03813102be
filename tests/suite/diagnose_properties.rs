//! What holds of `diagnose` for any troubled app, and for any damage to its input.

use podsim::{DiagnoseOptions, Explanation, KubectlOutput, Scenario, Time};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::diagnose::{diagnose, read};
use crate::support::{VERSIONS, seeded};

const SAMPLES: [&str; 15] = [
    "pastes/exit-zero-tabs.txt",
    "pastes/init-fails-transcript.txt",
    "pastes/k9s-left-border.txt",
    "pastes/oom-before-and-after.txt",
    "pastes/pull-bold-and-split.txt",
    "pastes/readiness-bold-row.txt",
    "pastes/start-error-hand-trimmed.txt",
    "pastes/trimmed-container-block.txt",
    "pastes/wrong-port-rows.txt",
    "incidents/hang/describe.txt",
    "incidents/outage/events.txt",
    "incidents/outage/get.txt",
    "incidents/init-crash/describe.txt",
    "incidents/slow-start/pods.yaml",
    "incidents/wrong-path/dump.json",
];

fn survives(text: &str) {
    if let Ok(diagnosis) = diagnose(text) {
        let printed = diagnosis.to_text() + &diagnosis.to_markdown();
        assert!(
            !printed.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{printed}"
        );
        if let Ok(fitted) = diagnosis.fit() {
            fitted.scenario.verify().unwrap();
        }
    }
}

#[test]
fn text_may_end_at_any_line_or_lack_any() {
    SAMPLES
        .par_iter()
        .filter(|name| name.ends_with(".txt"))
        .for_each(|name| {
            let text = read(name);
            let lines: Vec<&str> = text.lines().collect();
            for cut in 0..lines.len() {
                survives(&lines[..cut].join("\n"));
                survives(&[&lines[..cut], &lines[cut + 1..]].concat().join("\n"));
            }
        });
}

/// An app that its liveness probe kills, with the true explanation.
fn trouble() -> impl Strategy<Value = (Explanation, String)> {
    prop_oneof![
        (100..280).prop_map(|time| (Explanation::SlowStart, format!("startup: {time}s"))),
        Just((Explanation::WrongPort, "listen: [8080]".to_owned())),
        Just((
            Explanation::WrongPath,
            "faults: [{effect: fail, status: 404, path: /healthz}]".to_owned()
        )),
        (3500..9000).prop_map(|time| (Explanation::SlowAnswers, format!("latency: {time}ms"))),
        (45..120, select(vec!["hang", "fail", "refuse"])).prop_map(|(time, effect)| (
            Explanation::StopsAnswering,
            format!("faults: [{{after: {time}s, effect: {effect}}}]")
        )),
        (45..100, 70..130).prop_map(|(at, lasts)| (
            Explanation::Outage,
            format!("faults: [{{at: {at}s, for: {lasts}s, effect: fail, status: 503}}]")
        )),
    ]
}

/// The three operations that `diagnose` uses.
fn apply(patch: &str, object: &mut Value) {
    for operation in serde_json::from_str::<Vec<Value>>(patch).unwrap() {
        let (parent, key) = operation["path"]
            .as_str()
            .unwrap()
            .rsplit_once('/')
            .unwrap();
        let value = match operation["from"].as_str() {
            Some(from) => object.pointer(from).unwrap().clone(),
            None => operation["value"].clone(),
        };
        let field = &mut object.pointer_mut(parent).unwrap()[key];
        assert!(operation["op"] != "test" || *field == value);
        *field = value;
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_truth_is_never_ruled_out_and_the_fix_cures_it(
        (truth, app) in trouble(), on_term in select(vec!["{}", "ignore", "{after: 3s, code: 143}"]),
        (delay, period, timeout, threshold) in (0..25, 4..13, 1..4, 1..5),
        seed in 0..1000, at in 240..900_i64, version in select(VERSIONS.to_vec()),
    ) {
        let port = if truth == Explanation::WrongPort { 80 } else { 8080 };
        let mut deployment = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {
            "selector": {"matchLabels": {"app": "web"}},
            "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{
                "name": "app", "image": "app:v1", "ports": [{"containerPort": 8080}],
                "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
                "livenessProbe": {"httpGet": {"path": "/healthz", "port": port}, "initialDelaySeconds": delay, "periodSeconds": period,
                                  "timeoutSeconds": timeout, "failureThreshold": threshold},
            }]}},
        }});
        let scenario = |deployment: &Value| {
            let text = format!("seed: {seed}\nkubelet: {{version: '{version}'}}\nmanifests: [{deployment}]\napps: {{app: {{onTerm: {on_term}, {app}}}}}");
            Scenario::from_yaml(&text).unwrap()
        };
        let described = scenario(&deployment).play().describe("pods", Some(Time::secs(at))).unwrap().text;
        let mut output = KubectlOutput::default();
        output.add("describe", &described).unwrap();
        let mut options = DiagnoseOptions::default();
        options.kubernetes = version.parse().ok();
        let diagnosis = output.diagnose(&options).unwrap();
        let problem = &diagnosis.problems()[0];
        prop_assert!(problem.explanations.contains(&truth), "{described}\n{diagnosis:?}");
        // Our `describe` lists no ports, so the right one is not known.
        if problem.explanations[0] == truth && matches!(truth, Explanation::SlowStart | Explanation::SlowAnswers | Explanation::WrongPath) {
            prop_assert!(problem.patch.is_some(), "{described}\n{diagnosis:?}");
        }
        if let Some(patch) = problem.patch.as_ref().filter(|_| problem.explanations[0] == truth) {
            apply(patch, &mut deployment);
            prop_assert_eq!(scenario(&deployment).totals().unwrap().restarts, 0, "{}\n{:?}", described, diagnosis);
        }
    }

    #[test]
    fn damaged_input_is_answered_or_refused(
        name in select(SAMPLES.to_vec()), end in any::<Index>(),
        edits in prop::collection::vec((any::<Index>(), select(vec!["", "0", "-1", "4294967295", "99999999999999999999", "99y", "\n", "é", "\x1b[", "(x", "{", "\t", "│", "`"])), 0..12),
    ) {
        let text = read(name);
        let mut words: Vec<&str> = text.split_inclusive([' ', '=', '\n']).collect();
        let numbers: Vec<usize> = (0..words.len()).filter(|&at| words[at].starts_with(|first: char| first.is_ascii_digit())).collect();
        let edited: Vec<(usize, String)> = edits.iter().map(|(at, junk)| {
            let at = *at.get(&numbers);
            (at, format!("{junk}{}", words[at].trim_start_matches(|letter: char| letter.is_ascii_digit())))
        }).collect();
        for (at, word) in &edited {
            words[*at] = word;
        }
        let text = words.concat();
        survives(&text);
        survives(&text[..text.floor_char_boundary(end.index(text.len()))]);
    }
}
