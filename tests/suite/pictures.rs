//! What a picture shows, and the flags that choose it.

use serde_json::Value;

use crate::support::{Folder, SERVICE, workload};

pub fn svg(folder: &Folder, words: &str) -> String {
    folder
        .run(&format!("plot {words} --out p.svg"))
        .says(0, &[]);
    folder.read("p.svg")
}

/// What is written in it, a text on each line.
pub fn texts(svg: &str) -> Vec<&str> {
    let each = svg.lines().filter_map(|line| line.strip_suffix("</text>"));
    each.map(|line| line.rsplit('>').next().unwrap()).collect()
}

fn shows(words: &str, there: &[&str], absent: &[&str]) {
    let svg = svg(&Folder::new(), words);
    let texts = texts(&svg);
    assert!(there.iter().all(|text| texts.contains(text)), "{texts:?}");
    assert!(
        !absent
            .iter()
            .any(|part| texts.iter().any(|text| text.contains(part))),
        "{texts:?}"
    );
}

#[test]
fn a_title_a_width_a_theme_and_lanes_can_be_chosen() {
    shows(
        "lesson --title Frozen --lanes restarts",
        &["Frozen", "RESTARTS"],
        &["READY", "backing off"],
    );
    let dark = svg(&Folder::new(), "lesson --theme dark --width 800");
    assert!(dark.contains("<rect width=\"800\"") && dark.contains("fill=\"#16181D\""));
    Folder::new()
        .run("plot lesson --width 10 --out p.svg")
        .says(2, &["480 to 4096"]);
    Folder::new()
        .run("plot lesson --theme dark --out p.html")
        .says(2, &["are for .svg and .png"]);
}

#[test]
fn a_window_has_only_its_own_time() {
    shows(
        "lesson --from 9m --to 12m",
        &["9m", "12m", "backing off"],
        &["kill", "13m"],
    );
    Folder::new()
        .run("plot lesson --from 2h --out p.svg")
        .says(2, &["past the end"]);
    Folder::new()
        .run("plot lesson --from 09:10 --out p.svg")
        .says(2, &["no time of day"]);
}

#[test]
fn a_sound_rollout_has_no_empty_lane_no_kill_and_no_advice() {
    let absent = ["kill", "failed requests/s", "--set"];
    shows(
        "rollout-with-prestop",
        &["stopping, before SIGTERM", "RESTARTS stays at 0."],
        &absent,
    );
}

#[test]
fn checks_and_faults_have_marks_of_their_own() {
    let marks = ["failed liveness or startup check", "failed readiness check"];
    shows("both-probes-dead-port", &marks, &["a fault begins"]);
    shows("who-restarts-a-hang", &["a fault begins"], &[]);
}

#[test]
fn a_lane_keeps_its_workload_and_names_its_node() {
    let svg = svg(&Folder::new(), "node-upgrade");
    assert!(
        texts(&svg).iter().any(|text| text.starts_with("web-")
            && text.contains("…-")
            && text.ends_with(" on node-2")),
        "{:?}",
        texts(&svg)
    );
}

#[test]
fn a_pod_that_no_node_takes_has_a_lane() {
    let folder = Folder::with(
        "web.yaml",
        crate::support::pod("schedulingGates: [{name: wait}],", ""),
    );
    assert!(texts(&svg(&folder, "web.yaml")).contains(&"pending"));
}

#[test]
fn six_workloads_fit_a_screen() {
    let one = format!(
        "{}\n---\n{SERVICE}\n---\n",
        workload("Deployment", "replicas: 3,", "")
    );
    let six: String = (0..6)
        .map(|number| one.replace("web", &format!("web{number}")))
        .collect();
    let svg = svg(&Folder::with("six.yaml", six), "six.yaml");
    let height: u32 = svg.split('"').nth(5).unwrap().parse().unwrap();
    assert!(height <= 800, "{height}");
}

/// The chart that the page draws.
pub fn chart(runs: Vec<podsim::Playback<'_>>) -> Value {
    let runs = runs.into_iter().map(|run| (String::new(), run)).collect();
    let data = podsim::plot(runs, podsim::PlotFormat::PageChart).unwrap();
    serde_json::from_slice::<Value>(&data).unwrap()["chart"].take()
}

#[test]
fn two_runs_share_their_scales() {
    let lesson = podsim::Scenario::open("lesson").unwrap();
    let short = lesson.clone().duration(std::time::Duration::from_secs(100));
    let chart = chart(vec![short.play(), lesson.play()]);
    let scale = |panel: usize| &chart["panels"][panel]["lanes"][2]["scale"];
    assert_eq!(scale(0), scale(1));
    assert!(scale(0)[1].as_str().unwrap().parse::<u32>().unwrap() > 10);
}

#[test]
fn a_crash_and_an_oom_kill_have_marks_of_their_own() {
    let folder = crate::support::Folder::with("unused", "");
    let legend = |scenario: &str| {
        folder
            .run(&format!("plot {scenario} --out a.svg"))
            .says(0, &[]);
        let svg = folder.read("a.svg");
        [">exit with an error<", ">OOM kill<"].map(|entry| svg.contains(entry))
    };
    assert_eq!(legend("crash-loop"), [true, false]);
    assert_eq!(legend("out-of-memory"), [false, true]);
    assert_eq!(legend("lesson"), [false, false]);
}

#[test]
fn two_files_of_one_name_are_told_apart_by_no_more_than_a_folder() {
    let folder = crate::support::Folder::new();
    let [old, new] = ["old/pod.yaml", "new/pod.yaml"].map(|name| {
        folder.write(name, crate::support::pod("", ""));
        folder.path(name).display().to_string()
    });
    folder
        .run(&format!("plot {old} --vs {new} --out a.svg"))
        .says(0, &[]);
    assert!(
        folder
            .read("a.svg")
            .contains(">old/pod.yaml vs. new/pod.yaml<")
    );
}
