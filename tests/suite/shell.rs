//! `podsim shell`: its clock, its own commands, and the session that it saves.

use std::collections::BTreeMap;
use std::io;

use podsim::{Disk, Files, Options, Reply, Shell, Stream, Time, Values};

use crate::support::{Folder, root};

#[derive(Default)]
pub struct Memory(pub BTreeMap<String, String>);

impl Disk for Memory {
    fn read(&self, path: &str) -> io::Result<String> {
        self.0
            .get(path)
            .cloned()
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.0.insert(path.to_owned(), text.to_owned());
        Ok(())
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        path.is_empty().then(|| self.0.keys().cloned().collect())
    }
}

/// A shell that has the files of `tests/shell/files`.
pub struct Terminal {
    pub shell: Shell,
    pub disk: Memory,
}

impl Terminal {
    pub fn on(scenario: &str) -> Terminal {
        let mut disk = Memory::default();
        for entry in std::fs::read_dir(root().join("tests/shell/files"))
            .unwrap()
            .flatten()
        {
            disk.0.insert(
                entry.file_name().into_string().unwrap(),
                std::fs::read_to_string(entry.path()).unwrap(),
            );
        }
        let files = Files::from_yaml("scenario.yaml", scenario).unwrap();
        Terminal {
            shell: Shell::new(&files, &Options::default()).unwrap(),
            disk,
        }
    }

    pub fn new() -> Terminal {
        Terminal::on("seed: 0")
    }

    pub fn built_in(name: &str) -> Terminal {
        Terminal::on(
            podsim::built_in_scenarios()
                .iter()
                .find(|it| it.0 == name)
                .unwrap()
                .1,
        )
    }

    pub fn reply(&mut self, line: &str) -> Reply {
        self.shell.run(line, &mut self.disk)
    }

    /// All that it prints, with runs of spaces as one.
    pub fn run(&mut self, line: &str) -> String {
        let printed: String = self
            .reply(line)
            .pieces
            .into_iter()
            .map(|piece| piece.1)
            .collect();
        printed
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn says(&mut self, line: &str, text: &str) -> &mut Terminal {
        let printed = self.run(line);
        assert!(
            printed.contains(text),
            "`{line}` printed no `{text}`:\n{printed}"
        );
        self
    }
}

#[test]
fn the_lesson_as_it_was_typed_gives_its_rows_and_events() {
    let mut terminal = Terminal::on("seed: 7161");
    terminal.run(
        "kubectl run live-test --image=nginx:alpine --port=80 --dry-run=client -o yaml > live.yaml",
    );
    let add = |terminal: &mut Terminal, probe: &str| {
        let text = terminal.disk.0.get_mut("live.yaml").unwrap();
        *text = text.replace(
            "    resources: {}",
            &format!("    {probe}: {{httpGet: {{path: /, port: 8080}}}}\n    resources: {{}}"),
        );
    };
    add(&mut terminal, "livenessProbe");
    terminal
        .says("kubectl apply -f live.yaml", "pod/live-test created")
        .says(
            "sleep 2m49s; kubectl describe pod live-test",
            "Unhealthy 19s (x15 over 2m39s)",
        )
        .says(
            "kubectl describe pod live-test | grep Killing",
            "19s (x5 over 2m19s)",
        )
        .says(
            "sleep 8m11s; kubectl get pod live-test",
            "0/1 CrashLoopBackOff 7 (3m20s ago) 11m",
        )
        .says("why live-test", "RESTARTS stays at 7")
        .says(
            "sleep 2m; kubectl get pod live-test",
            "1/1 Running 8 (5m20s ago)",
        );
    add(&mut terminal, "readinessProbe");
    terminal
        .says(
            "kubectl apply -f live.yaml",
            "Forbidden: pod updates may not change fields other than",
        )
        .says("kubectl delete pod live-test", "pod \"live-test\" deleted")
        .says("kubectl apply -f live.yaml", "pod/live-test created")
        .says("sleep 20; kubectl get pod live-test", "0/1 Running 0 20s")
        .says("sleep 61; kubectl get pod live-test", "0/1 Running 2 (2");
}

#[test]
fn only_sleep_and_a_command_that_waits_move_the_clock() {
    let mut terminal = Terminal::new();
    terminal.run("k create deploy web --image=web:v1; sleep 90; k scale deploy web --replicas=3; k set image deploy/web web=web:v2; k get po");
    assert_eq!(terminal.shell.clock(), Time::secs(90));
    terminal.says("k rollout status deploy/web", "successfully rolled out");
    assert!((Time::secs(91)..Time::secs(99)).contains(&terminal.shell.clock()));
    let before = terminal.shell.clock();
    terminal.says(
        "k wait --for=condition=Nothing deploy/web --timeout=1m",
        "timed out",
    );
    assert_eq!(terminal.shell.clock(), before + Time::secs(60));
}

#[test]
fn a_command_acts_on_what_the_one_before_it_made_at_the_same_time() {
    let mut terminal = Terminal::new();
    terminal.run("k create deploy web --image=web:v1; sleep 10; k scale deploy web --replicas=2");
    for pod in terminal
        .run("k get po -o name")
        .lines()
        .map(str::to_owned)
        .collect::<Vec<_>>()
    {
        terminal.says(&format!("k delete {pod} --wait=false"), "deleted");
        terminal.says(
            &format!("sleep 0; k get {pod} --ignore-not-found --no-headers | grep -c Running"),
            "0",
        );
    }
}

#[test]
fn a_pod_and_a_deployment_may_have_one_name() {
    Terminal::new()
        .says(
            "k run web --image=a; k create deploy web --image=a; sleep 5; k delete pod web",
            "deleted",
        )
        .says("k get po --no-headers | grep -c web", "1");
}

#[test]
fn rewind_takes_back_time_and_what_was_done_in_it() {
    let mut terminal = Terminal::new();
    terminal.run("k run a --image=a; sleep 1m; k delete pod a; k run b --image=b; sleep 1m");
    terminal.says("rewind; rewind; k get po", "No resources found");
    terminal.says(
        "rewind to 30s; sleep 5m; k get po --no-headers",
        "a 1/1 Running 0 5m30s",
    );
    terminal
        .says("rewind 5m; k get po", "0 30s")
        .says("rewind to 1h", "has not come yet");
}

#[test]
fn a_clock_that_is_wound_back_keeps_the_future_until_the_session_goes_on() {
    let mut terminal = Terminal::new();
    terminal.run("k run a --image=a; sleep 1m; k run b --image=b; sleep 1m");
    terminal.shell.wind_to(Time::secs(30)).unwrap();
    terminal.says("k get pod b", "NotFound");
    terminal.shell.wind_to(Time::secs(90)).unwrap();
    terminal.says("k get pod b", "Running");
    terminal.shell.wind_to(Time::secs(30)).unwrap();
    terminal.says("sleep 2m; k get pod b", "NotFound");
}

#[test]
fn a_setting_holds_from_now_on_and_may_come_before_its_container() {
    Terminal::new()
        .says("set late.exit={after: 5s, code: 3}", "")
        .says(
            "k apply -f web.yaml; sleep 1m; k run late --image=a; sleep 8; k get po late",
            "1 (",
        )
        .says("set app.faults=[{effect: fail}]", "")
        .says("k get deploy web", "2/2")
        .says("sleep 10; k get deploy web", "0/2")
        .says("k get events | grep -c 'statuscode: 500'", "2")
        .says("set app.faults=[]", "")
        .says("sleep 5; k get deploy web", "2/2")
        .says("set app.exit={after: 3s, oom: true}", "")
        .says(
            "sleep 5; k get po -l app=web -o jsonpath={..lastState.terminated.reason}",
            "OOMKilled OOMKilled",
        )
        .says("set startup=soon", "is not a duration")
        .says("set replicas=3", "edit it and apply it");
}

#[test]
fn it_begins_with_a_scenario_whose_later_actions_still_come() {
    Terminal::built_in("rollout-stuck")
        .says("sleep 1m; k get deploy web", "3/4")
        .says(
            "k rollout status deploy/web",
            "exceeded its progress deadline",
        )
        .says(
            "k rollout undo deploy/web; k rollout status deploy/web",
            "successfully rolled out",
        );
    Terminal::built_in("platform-not-ready")
        .says("k wait --for=condition=Ready platform/demo --timeout=300s", "platform/demo condition met")
        .says(r#"k get platform demo -o jsonpath='{range .status.conditions[*]}{.type}={.status}{"\n"}{end}'"#, "PlatformReady=True\n");
}

#[test]
fn an_old_revision_can_be_gone_back_to() {
    Terminal::new()
        .says("k create deploy web --image=web:v1; k set image deploy/web web=web:v2; k set image deploy/web web=web:v3", "")
        .says("k rollout undo deploy/web --to-revision=9", "unable to find specified revision 9")
        .says("k rollout undo deploy/web --to-revision=1; sleep 1m; k get po -o jsonpath={..containers[0].image}", "web:v1")
        .says("k rollout history deploy/web", "2 <none>\n3 <none>\n4 <none>");
}

#[test]
fn a_drain_that_is_held_ends_and_evicts_nothing_later() {
    Terminal::new()
        .says("k cordon node-2; k apply -f web.yaml -f budget.yaml; sleep 10; k uncordon node-2", "")
        .says("k drain node-1", "as Ctrl-C would")
        .says("k delete pdb web; sleep 1m; k get po -o wide | grep -c node-1", "2")
        .says("k uncordon node-1; k cordon node-2; k run solo --image=a; sleep 5; k drain node-1 --force", "pod/solo evicted");
}

#[test]
fn an_autoscaler_is_there_before_its_target() {
    Terminal::new()
        .says(
            "k apply -f hpa.yaml; k get hpa",
            "web Deployment/web <unknown> 2 4 0",
        )
        .says("k apply -f web.yaml; sleep 1m; k get hpa", "/50% 2 4 2");
}

#[test]
fn a_saved_pod_can_be_applied_again() {
    Terminal::new().says("k apply -f live-probe.yaml; sleep 5; k get pod live-test -o yaml > saved.yaml; k apply -f saved.yaml", "pod/live-test unchanged");
}

#[test]
fn what_is_not_simulated_says_so_and_a_failure_spares_the_file() {
    let mut terminal = Terminal::new();
    for line in [
        "rm -rf x",
        "k logs web",
        "k exec web -- sh",
        "k get cm",
        "echo $(id)",
        "k get po | wc -l",
        "k delete po a --force",
        "k top nodes",
    ] {
        assert!(terminal.reply(line).has_failed, "{line}");
        terminal.says(line, "is not simulated");
    }
    terminal
        .says("k get pod nope -o yaml > web.yaml", "NotFound")
        .says("k apply -f web.yaml", "created");
    terminal.says(
        "k apply -f bad-field.yaml",
        "see line 8 of bad-field.yaml: did you mean `livenessProbe`?",
    );
}

#[test]
fn the_text_of_a_manifest_cannot_command_the_terminal() {
    let mut terminal = Terminal::new();
    terminal.run("k run a --image=a --env=X=\u{1b}[2J");
    for line in [
        "k describe po a",
        "k get po a -o yaml",
        "k get po a -o jsonpath={..value}",
    ] {
        let printed = terminal.run(line);
        assert!(
            printed.contains("[2J") && !printed.contains('\u{1b}'),
            "{printed}"
        );
    }
}

#[test]
fn completion_knows_verbs_kinds_names_flags_and_files() {
    let mut terminal = Terminal::new();
    terminal.run("k run solo --image=a");
    let of = |line: &str| terminal.shell.complete(line, &terminal.disk).1.join(" ");
    assert_eq!(of("kubectl de"), "delete describe");
    assert_eq!(of("k get depl"), "deployment ");
    assert_eq!(of("k describe pod s"), "solo ");
    assert_eq!(of("k get pods -o jsonp"), "jsonpath=");
    assert_eq!(of("k delete pod/"), "pod/solo ");
    assert_eq!(of("k drain node-1 --ig"), "--ignore-daemonsets ");
    assert_eq!(
        of("sleep 1; k apply -f live-"),
        "live-both.yaml live-probe.yaml"
    );
}

#[test]
fn why_suggests_only_a_pod_of_the_namespace_that_it_looks_in() {
    let mut terminal = Terminal::new();
    terminal.run("k create ns shop; k run cart-1 --image=a -n shop; sleep 5");
    terminal.says("why cart-2", "no pod cart-2 in the namespace default");
    terminal.says("why cart-2 -n shop", "Did you mean cart-1?");
}

#[test]
fn what_is_assumed_is_told_once() {
    let mut terminal = Terminal::new();
    let notes = |reply: Reply| {
        reply
            .pieces
            .into_iter()
            .filter(|piece| piece.0 == Stream::Note)
            .map(|piece| piece.1)
            .collect::<String>()
    };
    assert!(notes(terminal.reply("k apply -f live-probe.yaml")).contains("port 8080 is closed"));
    assert_eq!(notes(terminal.reply("sleep 5")), "");
}

#[test]
fn a_script_goes_on_after_an_error_and_its_session_is_a_scenario() {
    let folder = Folder::new();
    let script = "\u{feff}kubectl get pod nope\r\nkubectl run web --image=web \\\r\n  --env=KEY=hunter2\r\nset exit={after: 5s, code: 1}\r\nsleep 3m\r\nkubectl get pods\r\n";
    let typed = folder
        .pipe(script, "shell --seed 3 --out session.yaml")
        .says(0, &["(NotFound)"]);
    let replayed = folder.run("get session.yaml").says(0, &["web"]);
    assert!(
        typed.out.ends_with(&replayed.out),
        "{}{}",
        typed.out,
        replayed.out
    );
    assert!(!folder.read("session.yaml").contains("hunter2"));
    folder.run("test --update session.yaml").says(0, &[]);
    folder
        .pipe("", "shell session.yaml --out session.yaml")
        .says(2, &["would replace the input"]);
}

#[test]
fn a_session_that_is_saved_shows_its_values_only_when_asked() {
    let mut terminal = Terminal::new();
    terminal.run("k run a --image=a --env=KEY=hunter2; sleep 5; set faults=[{effect: fail, path: '/x?token=hunter2'}]");
    assert!(!terminal.shell.to_yaml(Values::Masked).contains("hunter2"));
    assert_eq!(
        terminal
            .shell
            .to_yaml(Values::Shown)
            .matches("hunter2")
            .count(),
        2
    );
}

#[test]
fn a_later_service_on_a_probe_s_port_does_not_mend_the_past() {
    let mut terminal = Terminal::new();
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: \
        [{name: a, image: a, ports: [{containerPort: 80}], livenessProbe: {httpGet: {port: 8080}}}]}}";
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: a}, ports: [{port: 8080}]}}";
    for (name, text) in [("a.yaml", pod), ("service.yaml", service)] {
        terminal.disk.0.insert(name.to_owned(), text.to_owned());
    }
    terminal.says("k apply -f a.yaml; sleep 5m; k get po", "CrashLoopBackOff");
    terminal.says("k apply -f service.yaml; k get po", "CrashLoopBackOff");
}

#[test]
fn top_names_only_the_resource_that_is_not_known() {
    let printed = Terminal::built_in("memory-leak").run("sleep 1m; k top pods");
    assert!(
        printed.contains("how much CPU") && !printed.contains("how much memory"),
        "{printed}"
    );
}
