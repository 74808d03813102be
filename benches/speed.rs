//! The figures in `docs/performance.md`. Most time the whole `podsim` process, as a user meets it.

use std::path::Path;
use std::process::{Child, Command, Stdio};

use divan::Bencher;
use divan::counter::ItemsCount;
use podsim::Scenario;
use podsim::benchmarked::{Due, Queue, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn main() {
    divan::main();
}

fn spawn(line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podsim"));
    command
        .args(line.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("podsim starts")
}

/// Runs these side by side.
fn podsim<const N: usize>(lines: [&str; N]) {
    for mut child in lines.map(spawn) {
        assert!(child.wait().expect("podsim ends").success());
    }
}

#[divan::bench(sample_count = 500)]
fn lesson_hour() {
    podsim(["run liveness-dead-port --duration 1h"]);
}

#[divan::bench(args = ["1h", "365d"], sample_count = 500)]
fn healthy_pod(duration: &str) {
    podsim([&format!(
        "run benches/scenarios/healthy.yaml --duration {duration}"
    )]);
}

#[divan::bench(args = ["crash", "slow-start", "outage"], sample_count = 20)]
fn diagnose_incident(name: &str) {
    podsim([&format!("diagnose tests/incidents/{name}/dump.json")]);
}

/// 4,950 healthy pods and 50 problems, each a copy of an incident in a namespace of its own.
#[divan::bench(sample_count = 3)]
fn diagnose_dump(bencher: Bencher<'_, '_>) {
    const TROUBLED: [&str; 5] = [
        "hang",
        "oom",
        "slow-answers",
        "slow-start-137",
        "wrong-port",
    ];
    let names = std::iter::repeat_n("healthy", 2475).chain(TROUBLED.into_iter().cycle().take(50));
    let mut items = Vec::new();
    for (number, name) in names.enumerate() {
        let text = std::fs::read_to_string(format!("tests/incidents/{name}/dump.json"))
            .expect("it is there");
        let text = text.replace("\"default\"", &format!("\"team-{number}\""));
        let mut dump: serde_json::Value = serde_json::from_str(&text).expect("it is JSON");
        items.append(dump["items"].as_array_mut().expect("it is a list"));
    }
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/dump.json");
    let dump = serde_json::json!({"apiVersion": "v1", "items": items, "kind": "List"});
    std::fs::write(path, format!("{dump:#}")).expect("it can be written");
    bencher.bench(|| podsim([&format!("diagnose {path}")]));
}

#[divan::bench(sample_count = 5, counter = ItemsCount::new(40_000_u32))]
fn sweep_on_two_threads() {
    podsim(["sweep liveness-dead-port --duration 1h --seeds 40000 --threads 2"]);
}

#[divan::bench(sample_count = 5, counter = ItemsCount::new(40_000_u32))]
fn sweep_in_two_processes() {
    podsim(["sweep liveness-dead-port --duration 1h --seeds 20000 --threads 1"; 2]);
}

#[divan::bench(args = [15_000, 150_000], sample_count = 3)]
fn cluster_day(pods: u32) {
    podsim([&format!(
        "run benches/scenarios/cluster-{pods}.yaml -o summary"
    )]);
}

/// Each node has 30 pods.
#[divan::bench(args = [500, 5000], sample_count = 3)]
fn upgrade(nodes: u32) {
    podsim([&format!(
        "run benches/scenarios/upgrade.yaml --with nodes.count={nodes} --set replicas={} -o summary",
        nodes * 30
    )]);
}

#[divan::bench(args = ["36d", "365d"], sample_count = 1)]
fn cron_job_each_minute(duration: &str) {
    podsim([&format!(
        "run benches/scenarios/each-minute.yaml --duration {duration} -o summary"
    )]);
}

/// The rate and the workers are so many times the scenario's.
#[divan::bench(args = [1, 1_000_000], sample_count = 100)]
fn spiral_at_a_rate(times: u32) {
    podsim([&format!(
        "run overload-spiral -o summary --with traffic.web.changes=null --with traffic.web.rate={} --set serves.workers={}",
        340 * times,
        4 * times
    )]);
}

#[divan::bench(sample_count = 5)]
fn day_under_load() {
    podsim(["run benches/scenarios/day-under-load.yaml -o summary"]);
}

#[divan::bench(sample_count = 5)]
fn capacity_of_twenty_replicas() {
    podsim(["capacity overload-spiral --set replicas=20"]);
}

/// Each round of ten commands makes, changes and reads a Deployment, whose pods then keep crashing.
#[divan::bench(args = [200, 210], sample_count = 5)]
fn shell_commands(count: u32) {
    const ROUND: &str = "kubectl create deployment NAME --image=web:v1 --replicas=2
        sleep 30
        kubectl set image deployment/NAME web=web:v2
        kubectl rollout status deployment/NAME
        kubectl get pods
        kubectl scale deployment NAME --replicas=1
        kubectl describe deployment NAME
        set NAME/web.exit={after: 5s, code: 1}
        sleep 1m
        why NAME\n";
    let rounds = (0..count / 10).map(|round| ROUND.replace("NAME", &format!("web{round}")));
    let mut shell = podsim::Shell::new(&podsim::Files::default(), &podsim::Options::default())
        .expect("an empty cluster loads");
    for line in rounds.collect::<String>().lines() {
        assert!(!shell.run(line, &mut NoFiles).has_failed, "{line}");
    }
}

struct NoFiles;

impl podsim::Disk for NoFiles {
    fn read(&self, _: &str) -> std::io::Result<String> {
        Err(std::io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, _: &str, _: &str) -> std::io::Result<()> {
        Err(std::io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn list(&self, _: &str) -> Option<Vec<String>> {
        None
    }
}

/// A hundred pods in crash loops, with a row each second.
#[divan::bench(sample_count = 3)]
fn plot_a_million_rows(bencher: Bencher<'_, '_>) {
    let age = |seconds: i64| podsim::records::Age(Time::secs(seconds));
    let row = |second: i64| {
        let (pod, step) = (second % 100, second / 100);
        let cells = ["1/1 Running", "0/1 Error", "0/1 CrashLoopBackOff"][step as usize % 3];
        format!("web-{pod}   {cells}   {}   {}\n", step / 3, age(second))
    };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (rows, picture) = (folder.join("rows.txt"), folder.join("rows.png"));
    std::fs::write(&rows, (0..1_000_000).map(row).collect::<String>())
        .expect("the folder is writable");
    bencher.bench(|| {
        podsim([&format!(
            "plot {} --out {}",
            rows.display(),
            picture.display()
        )])
    });
}

#[divan::bench(sample_count = 1)]
fn crash_loop_year_as_jsonl() {
    podsim(["run crash-loop --duration 365d -o jsonl"]);
}

/// Each owner sets itself a new deadline when its last one fires.
#[divan::bench(args = [1, 1500], sample_count = 20)]
fn event_of_the_kernel(bencher: Bencher<'_, '_>, depth: u32) {
    const EVENTS: u32 = 1_000_000;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let waits: Vec<Time> = (0..4093)
        .map(|_| Time::ms(random.random_range(10_000..15_000)))
        .collect();
    let mut waits = waits.iter().cycle();
    let mut queue = Queue::default();
    (0..depth).for_each(|owner| {
        queue.set(Due {
            time: Time::ms(owner.into()),
            rank: 0,
            owner,
        })
    });
    bencher.counter(ItemsCount::new(EVENTS)).bench_local(|| {
        for _ in 0..EVENTS {
            let Some(due) = queue.first(Time::ms(i64::MAX)) else {
                return;
            };
            queue.set(Due {
                time: due.time + *waits.next().expect("they cycle"),
                ..due
            });
        }
    });
}

/// Every pod is crashing, so every pod is in the queue.
#[divan::bench(args = [1, 1500], sample_count = 5)]
fn event_of_the_model(bencher: Bencher<'_, '_>, depth: u32) {
    let scenario = Scenario::open("benches/scenarios/cluster-150000.yaml")
        .and_then(|it| it.set(&format!("replicas={depth}")));
    let scenario = scenario
        .expect("it loads")
        .duration(std::time::Duration::from_secs(u64::from(
            30_000_000 / depth,
        )));
    let events = scenario.totals().expect("it runs").events;
    bencher
        .counter(ItemsCount::new(events))
        .bench_local(|| scenario.totals());
}

/// Public manifests are not kept in this repository, so these two time any that `PODSIM_MANIFESTS` names.
fn manifests() -> Vec<String> {
    std::env::var("PODSIM_MANIFESTS").map_or_else(
        |_| vec!["scenarios/whole-life.yaml".to_owned()],
        |paths| paths.split(',').map(str::to_owned).collect(),
    )
}

#[divan::bench(args = manifests(), sample_count = 20)]
fn load(path: &str) {
    podsim([&format!("run {path} --duration 0s -o summary")]);
}

#[divan::bench(args = manifests(), sample_count = 20)]
fn check(path: &str) {
    podsim([&format!("check {path}")]);
}
