//! Random sessions, and lines that are garbled at random.

use podsim::{Time, Values};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::shell::Terminal;
use crate::support::{root, seeded};

const CHANGES: &[&str] = &[
    "k apply -f web.yaml",
    "k apply -f web-3.yaml",
    "k apply -f live-probe.yaml",
    "k apply -f live-both.yaml",
    "k apply -f others.yaml",
    "k apply -f web.yaml -f hpa.yaml -f budget.yaml",
    "k run web --image=web:v1",
    "k scale deploy/web --replicas=4",
    "k set image deploy/web app=web:v2",
    "k rollout restart deploy/web",
    "k rollout undo deploy/web",
    "k rollout status deploy/web --timeout=20s",
    "k delete pod -l app=web",
    "k delete pod live-test --wait=false",
    "k delete all --all",
    "k drain node-1 --force --ignore-daemonsets --timeout=12s",
    "k uncordon node-1",
    "set faults=[{effect: hang, for: 40s}]",
    "set exit={after: 8s, code: 1}",
    "set app.startup=15s",
    "sleep 7",
    "sleep 45",
];
const LOOK: &str =
    "k get all,ev,endpointslice,ep,no,pdb -o yaml; k describe all,no,pdb,endpointslice";

/// Every command of the lab's transcripts.
fn typed_lines() -> Vec<String> {
    let paths = std::fs::read_dir(root().join("tests/shell"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let mut texts: Vec<String> = paths
        .filter_map(|path| std::fs::read_to_string(path).ok())
        .collect();
    texts.sort();
    let commands = texts
        .iter()
        .flat_map(|text| text.lines().filter_map(|line| line.strip_prefix("$ ")));
    commands
        .chain(CHANGES.iter().copied())
        .chain([
            "rewind to 5s",
            "why web",
            "k get po | grep -A1 -e 'a\\|b' >> x",
        ])
        .map(str::to_owned)
        .collect()
}

fn garbled() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        select(
            &[
                "'",
                "\"",
                "\\",
                "|",
                ">",
                ";",
                "{",
                "}",
                "[",
                "]",
                "..",
                "=",
                "/",
                ",",
                " -",
                " --",
                " ",
                "*",
                "é",
                "\0",
                "-1",
                "9223372036854775807",
                "1e99"
            ][..]
        )
        .prop_map(str::to_owned),
        ".{0,3}",
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..6usize, piece), 0..3);
    (select(typed_lines()), edits).prop_map(|(line, edits)| {
        let mut letters: Vec<char> = line.chars().collect();
        for (place, length, piece) in edits {
            let from = place.index(letters.len() + 1);
            letters.splice(from..(from + length).min(letters.len()), piece.chars());
        }
        letters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn nothing_changes_the_past_and_the_saved_session_ends_as_it_did(lines in prop::collection::vec(select(CHANGES), 1..12)) {
        let (mut terminal, mut seen) = (Terminal::new(), Vec::new());
        terminal.run("k run first --image=a");
        for line in lines {
            let printed = terminal.run(line);
            prop_assert!(!terminal.reply("sleep 1").has_failed && !printed.contains("matches no"), "{printed}");
            seen.push(terminal.shell.clock() - Time::ms(500));
        }
        let rows = terminal.run("k get pods");
        let saved = podsim::Scenario::from_yaml(&terminal.shell.to_yaml(Values::Masked)).unwrap();
        let replayed = saved.play().get("pods", None).unwrap().text;
        prop_assert!(replayed.is_empty() || replayed.split_whitespace().eq(rows.split_whitespace()), "{rows}{replayed}");
        for moment in seen.into_iter().rev().take(3) {
            terminal.shell.wind_to(moment).unwrap();
            let with_the_future = terminal.run(LOOK);
            terminal.run("rewind 0");
            prop_assert_eq!(terminal.run(LOOK), with_the_future);
        }
    }

    #[test]
    fn no_line_panics_or_breaks_the_session(lines in prop::collection::vec(garbled(), 25)) {
        let mut terminal = Terminal::new();
        terminal.run("k apply -f web.yaml -f live-probe.yaml; sleep 5");
        // Hours of a garbled `sleep`, or thousands of replicas, would only be slow.
        for line in lines.iter().filter(|line| !line.starts_with("sleep") && !line.contains("replicas=")) {
            terminal.shell.complete(line, &terminal.disk);
            terminal.reply(line);
        }
        prop_assert!(!terminal.reply("sleep 1; k get all").has_failed);
    }
}
