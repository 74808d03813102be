//! The shell, held to what a real kubectl 1.34 printed. `tests/kubelet-lab/play` records `tests/shell`.

use std::sync::LazyLock;

use podsim::Stream;
use regex::Regex;

use crate::shell::Terminal;
use crate::support::root;

/// Times, generated names and addresses.
static MASKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let masks = [
        (r"\d+m +\d+Mi", "USAGE"),
        // A node has no size, so `describe` has no columns of requests.
        (r"^(  \S+ +\S+) +(CPU Requests|-{12} |\w+ \(\d+%\)).*", "$1"),
        (
            r"LastHeartbeatTime +LastTransitionTime|-{17} +-{18}|(\w{3}, [\w :]+ \+0000 +){2}",
            "",
        ),
        (r"^Labels: +beta\.", "Labels: "),
        (r"(to |Node: +|nodeName: |NodeName: +)node-\d", "${1}NODE"),
        (
            r"\d{4}-\d\d-\d\dT[\d:]+Z|\w{3}, \d\d \w{3} \d{4} [\d:]+ \+0000",
            "TIME",
        ),
        (r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", "UID"),
        (r"\b(192\.0\.2|198\.51\.100|10\.\d+\.\d+)\.\d+", "IP"),
        (r"\.[\da-f]{16}\b", ".NUMBER"),
        (r"\b[4-9bcdf]{9,10}\b", "HASH"),
        (r"-[bcdfghj-np-tv-xz24-9]{5}\b", "-SUFFIX"),
        (r"(^|  |\(|over )(\d+[smh])+(  | ago|\)| \(|$)", "${1}AGE$3"),
        (r"  (\d+[smh])+(  |$)", "  AGE$2"),
        (r"over (\d+[smh])+", "over AGE"),
        (r"v1\.34\.\d+", "VERSION"),
        (r"Debian GNU.*|<unknown> +<unknown> +<unknown>", "SYSTEM"),
        (r"docker\.io/library/", ""),
    ];
    masks
        .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
        .into()
});

/// What podsim does not model, and what only the lab has. A line goes with those that hang from it.
static UNMODELLED: LazyLock<Regex> = LazyLock::new(|| {
    let keys = "resourceVersion|containerID|imageID|Container ID|Image ID|lastUpdateTime|uncountedTerminatedPods|collisionCount\
        |currentRevision|updateRevision|annotations|Annotations|allocatable|capacity|daemonEndpoints|images|nodeInfo\
        |Lease|Capacity|Allocatable|System Info|Allocated resources|lastProbeTime|lastHeartbeatTime|beta.kubernetes.io/\\w+";
    let lab = "MissingClusterDNS|CgroupV1|NodeHas|Starting kubelet|NodeReady|RegisteredNode";
    Regex::new(&format!("^ *\"?({keys})\"?:|{lab}")).unwrap()
});

/// Lines that only some objects lack, and warnings that depend on when the metrics are scraped.
static MAY_BE_LACKING: LazyLock<Regex> = LazyLock::new(|| {
    let lines = r#"^ *"?(observedGeneration|generation|currentReplicas)"?: \d|resources"?: \{\}|Pressure|[Ss]ufficient|no disk pressure"#;
    let of_nodes = r#"^    (lastTransitionTime|status: "False")|^ +(beta\.kubernetes.io/os|kubernetes.io/arch)="#;
    Regex::new(&format!("{lines}|{of_nodes}|no metrics returned")).unwrap()
});

fn is_same(real: &[String], ours: &[String]) -> bool {
    let mut ours = ours.iter().peekable();
    real.iter()
        .all(|line| ours.next_if_eq(&line).is_some() || MAY_BE_LACKING.is_match(line))
        && ours.peek().is_none()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn comparable(command: &str, printed: &str) -> Vec<String> {
    let (mut lines, mut skipped) = (Vec::<String>::new(), None);
    // A refused update of a pod ends in a diff of the API server's own structs.
    for line in printed.lines().take_while(|line| !line.starts_with("@@")) {
        let mut line = line.trim_end().trim_end_matches(',').to_owned();
        if let Some(item) = line.trim_start().strip_prefix("- ") {
            line = format!("{:1$}{item}", "", indentation(&line) + 2);
        }
        if skipped.is_some_and(|depth| indentation(&line) > depth)
            || line.trim().chars().all(|it| "{}[]".contains(it))
        {
            continue;
        }
        skipped = UNMODELLED.is_match(&line).then(|| indentation(&line));
        if skipped.is_none() {
            let masked = MASKS.iter().fold(line.clone(), |line, (pattern, mask)| {
                pattern.replace_all(&line, *mask).into_owned()
            });
            lines.push(
                format!("{:1$}", "", indentation(&line).min(12))
                    + &masked.split_whitespace().collect::<Vec<_>>().join(" "),
            );
        }
    }
    // A watch may tell of one state more than once, and evictions are made side by side.
    if command.contains("drain node") || command.contains("-o wide") && !command.contains("events")
    {
        lines.sort();
    }
    // `describe` orders events by their times.
    let is_event = |line: &String| line.starts_with("  Normal") || line.starts_with("  Warning");
    lines
        .chunk_by_mut(|one, next| is_event(one) && is_event(next))
        .for_each(<[String]>::sort);
    if command.contains("rollout status") || command.contains("drain node") {
        lines.dedup();
    }
    lines
}

fn play(name: &str) {
    let transcript =
        std::fs::read_to_string(root().join(format!("tests/shell/{name}.txt"))).unwrap();
    let mut terminal = Terminal::on("kubelet: {version: '1.34'}");
    let mut differences = String::new();
    for exchange in format!("\n{transcript}").split("\n$ ").skip(1) {
        let (command, real) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let pieces = terminal.reply(command).pieces.into_iter();
        let ours: String = pieces
            .filter(|piece| piece.0 != Stream::Note)
            .map(|piece| piece.1)
            .collect();
        // The lab plays each in a namespace of its own, which lacks this Service.
        let lines = ours.split_inclusive('\n');
        let ours: String = lines
            .filter(|line| !line.starts_with("service/kubernetes "))
            .collect();
        let (real, ours) = (comparable(command, real), comparable(command, &ours));
        if !is_same(&real, &ours) {
            let only = |one: &[String], other: &[String], sign: &str| -> String {
                let count =
                    |all: &[String], line: &String| all.iter().filter(|it| *it == line).count();
                one.iter()
                    .filter(|line| count(one, line) > count(other, line))
                    .map(|line| format!("{sign} {line}\n"))
                    .collect()
            };
            differences += &format!(
                "$ {command}\n{}{}",
                only(&real, &ours, "kubectl:"),
                only(&ours, &real, "podsim: ")
            );
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

macro_rules! transcripts {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            play(stringify!($name));
        }
    )*};
}

transcripts!(
    autoscaler, lesson, mistakes, nodes, others, rollout, services, watch
);
