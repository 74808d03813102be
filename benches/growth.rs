//! How the cost grows with ten times as much of one thing. `cargo bench --bench growth -- WORD`
//! runs the rows with that word, and `PODSIM=PATH` times another binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TURNS: usize = 7;

const PROBES: &str = "livenessProbe: {httpGet: {port: 80}}, readinessProbe: {httpGet: {port: 80}}";

/// What grows, the lesser of its two sizes, the commands, and the input for a size.
type Case = (
    &'static str,
    u32,
    &'static [&'static str],
    fn(u32) -> String,
);

const ALL: &[&str] = &["run", "test", "check"];
const GATE: &str = "check --baseline old.yaml --fail-on worse";
const SIMULATING: &[&str] = &["run", "test"];

const CASES: &[Case] = &[
    ("containers in a pod", 20, SIMULATING, |count| {
        containers(count, |_| PROBES.to_owned())
    }),
    (
        "containers with probes of their own",
        20,
        SIMULATING,
        |count| {
            containers(count, |index| {
                format!(
                    "startupProbe: {{tcpSocket: {{port: 80}}, failureThreshold: {}}}, {PROBES}",
                    index + 3
                )
            })
        },
    ),
    ("containers that crash", 20, SIMULATING, |count| {
        containers(count, |_| PROBES.to_owned())
            + "apps: {'*': {exit: {after: 5s..60s, code: 1}}}\n"
    }),
    ("init containers", 8, ALL, |count| before_the_app(count, "")),
    ("sidecars", 2, ALL, |count| {
        before_the_app(count, &format!("restartPolicy: Always, {PROBES}"))
    }),
    ("workloads", 200, ALL, workloads),
    ("workloads of which one has changed", 50, &[GATE], |count| {
        workloads(count).replacen("replicas: 2", "replicas: 3", 1)
    }),
    (
        "workloads of which all have changed",
        50,
        &[GATE],
        |count| workloads(count).replace("replicas: 2", "replicas: 3"),
    ),
    ("pods of a Deployment", 2000, ALL, |count| {
        rollout("Deployment", &format!("replicas: {count},"), 10)
    }),
    (
        "pods in a rollout under load",
        100,
        SIMULATING,
        rollout_under_load,
    ),
    (
        "pods in a rollout under load",
        500,
        SIMULATING,
        rollout_under_load,
    ),
    (
        "pods in a rollout under load",
        1000,
        SIMULATING,
        rollout_under_load,
    ),
    ("pods of a StatefulSet", 500, ALL, |count| {
        rollout(
            "StatefulSet",
            &format!("replicas: {count}, serviceName: web,"),
            10,
        )
    }),
    ("nodes of a DaemonSet", 500, ALL, |count| {
        rollout("DaemonSet", "", count)
    }),
    ("scale actions", 2000, SIMULATING, |count| {
        actions(count, |index| {
            format!("scale: {{of: deployment/web, replicas: {}}}", 1 + index % 3)
        })
    }),
    ("delete actions", 2000, SIMULATING, |count| {
        actions(count, |_| "delete: pod/web".to_owned())
    }),
    ("restart actions", 1000, SIMULATING, |count| {
        actions(count, |_| "restart: deployment/web".to_owned())
    }),
    ("setImage actions", 1000, SIMULATING, |count| {
        actions(count, |index| {
            format!("setImage: {{of: deployment/web, container: app, image: 'app:{index}'}}")
        })
    }),
    ("faults", 100, SIMULATING, |count| faults(count, "at")),
    ("faults after the start", 100, SIMULATING, |count| {
        faults(count, "after")
    }),
    ("timed expectations", 2000, &["test"], |count| {
        expectations(count, |index| format!("at: {}m", index + 1))
    }),
    ("expectations of a run", 2000, &["test"], |count| {
        expectations(count, |index| format!("run: {}", index / 10))
    }),
    ("days of a probe's period", 1, &["run", "check"], |days| {
        containers(1, |_| {
            PROBES.replacen(
                "}},",
                &format!("}}, periodSeconds: {}}},", days * 86_400),
                1,
            )
        })
    }),
    (
        "seconds of a probe's period",
        1,
        &["run", "check"],
        |seconds| {
            containers(1, |_| {
                PROBES.replacen("}},", &format!("}}, periodSeconds: {seconds}}},"), 1)
            })
        },
    ),
];

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn containers(count: u32, fields: impl Fn(u32) -> String) -> String {
    let each = lines(count, |index| {
        format!("  - {{name: c{index}, image: app, {}}}", fields(index))
    });
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec:\n  containers:\n{each}---\nduration: 1h\n"
    )
}

fn before_the_app(count: u32, fields: &str) -> String {
    let each = lines(count, |index| {
        format!("  - {{name: i{index}, image: app, {fields}}}")
    });
    containers(1, |_| PROBES.to_owned())
        .replace("spec:\n", &format!("spec:\n  initContainers:\n{each}"))
}

/// With its Service.
fn workload(kind: &str, name: &str, fields: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: {kind}
metadata: {{name: {name}}}
spec: {{{fields} selector: {{matchLabels: {{app: {name}}}}}, template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{containers: [{{name: app, image: app, {PROBES}}}]}}}}}}
---
{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{selector: {{app: {name}}}, ports: [{{port: 80}}]}}}}
---
"
    )
}

fn workloads(count: u32) -> String {
    let expect = lines(count, |index| {
        format!("- {{pod: web-{index}, ready: true}}")
    });
    lines(count, |index| {
        workload("Deployment", &format!("web-{index}"), "replicas: 2,")
    }) + "expect:\n"
        + &expect
}

fn rollout(kind: &str, fields: &str, nodes: u32) -> String {
    let object = format!("{}/web", kind.to_lowercase());
    workload(kind, "web", fields)
        + &format!(
            "duration: 7d\nnodes: {nodes}\nwarm: true\nactions: [{{at: 1m, restart: {object}}}]\nexpect: [{{during: 0s..7d, service: web, readyEndpoints: 1..}}]\n"
        )
}

fn rollout_under_load(count: u32) -> String {
    let app = "cpu: {start: 5s, perRequest: 5ms}, serves: {warmup: {for: 30s, slower: 2}}";
    let clients = format!("rate: {}, timeout: 2s, retries: 2", 90 * count);
    rollout("Deployment", &format!("replicas: {count},"), 10)
        + &format!("apps: {{app: {{{app}}}}}\ntraffic: {{web: {{{clients}}}}}\n")
}

fn actions(count: u32, action: impl Fn(u32) -> String) -> String {
    let each = lines(count, |index| {
        format!("- {{at: {}m, {}}}", index + 1, action(index))
    });
    workload("Deployment", "web", "") + &format!("duration: {count}m\nactions:\n{each}")
}

fn faults(count: u32, since: &str) -> String {
    let each = lines(count, |index| {
        format!("    - {{{since}: {}m, for: 15s, effect: fail}}", index + 1)
    });
    workload("Deployment", "web", "replicas: 10,")
        + &format!(
            "duration: {count}m\ntraffic: {{web: {{rate: 10}}}}\napps:\n  app:\n    faults:\n{each}"
        )
}

fn expectations(count: u32, subject: impl Fn(u32) -> String) -> String {
    let each = lines(count, |index| {
        format!(
            "- {{pod: web, container: app, {}, exitCode: 1}}",
            subject(index)
        )
    });
    workload("Deployment", "web", "")
        + &format!(
            "duration: {count}m\napps: {{app: {{exit: {{after: 5s, code: 1}}}}}}\nexpect:\n{each}"
        )
}

/// An input in a folder of its own, where `test` has written a golden to compare with.
fn prepare(name: &str, command: &str, input: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).expect("it can be made");
    std::fs::write(folder.join("input.yaml"), input).expect("it can be written");
    if command == GATE {
        std::fs::write(
            folder.join("old.yaml"),
            input.replace("replicas: 3", "replicas: 2"),
        )
        .expect("it can be written");
    } else if command == "test" {
        time(&folder, &["test", "--update"]);
    }
    folder
}

fn time(folder: &Path, words: &[&str]) -> Duration {
    let binary = std::env::var("PODSIM").unwrap_or(env!("CARGO_BIN_EXE_podsim").to_owned());
    let began = Instant::now();
    let output = Command::new(binary)
        .current_dir(folder)
        .args(words)
        .arg("input.yaml")
        .stdout(Stdio::null())
        .output()
        .expect("podsim starts");
    assert!(
        output.status.success(),
        "{words:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    began.elapsed()
}

/// The best time of each input. They take turns, so that a machine's changing pace bears on both.
/// A turn takes the small input ten times. One short run fits into a quiet spell of a shared host more
/// often than a long one does, which would make the growth seem steeper than it is.
fn best_times(command: &str, small: &str, large: &str) -> [Duration; 2] {
    let folders = [
        prepare("small", command, small),
        prepare("large", command, large),
    ];
    let mut best = [Duration::MAX; 2];
    for _ in 0..TURNS {
        for ((best, folder), runs) in best.iter_mut().zip(&folders).zip([10, 1]) {
            let times = (0..runs).map(|_| time(folder, &Vec::from_iter(command.split(' '))));
            *best = (times.sum::<Duration>() / runs).min(*best);
        }
    }
    best
}

fn main() {
    let word = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    for &(what, size, commands, input) in CASES {
        for command in commands {
            let name = format!("{command}, {size} {what}");
            if name.contains(&word) {
                let [small, large] = best_times(command, &input(size), &input(size * 10));
                println!(
                    "{name:48} {small:>9.1?} {large:>9.1?} {:5.1} times",
                    large.div_duration_f64(small)
                );
            }
        }
    }
}
