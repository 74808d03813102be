//! What the shell's cluster does with objects that are applied, changed and deleted.

use crate::shell::Terminal;

const DEPLOYMENT: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, annotations: {kubernetes.io/change-cause: first}},
  spec: {replicas: 3, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}},
  spec: {containers: [{name: a, image: v1, readinessProbe: {httpGet: {port: 80}}}]}}}}";

impl Terminal {
    fn with_file(&mut self, text: &str) -> &mut Terminal {
        self.disk.0.insert("a.yaml".to_owned(), text.to_owned());
        self
    }
}

#[test]
fn apply_takes_away_only_what_an_apply_has_brought() {
    let bare = DEPLOYMENT
        .replace("replicas: 3,", "")
        .replace(", readinessProbe: {httpGet: {port: 80}}", "");
    let mut terminal = Terminal::new();
    terminal
        .with_file(DEPLOYMENT)
        .run("k create -f a.yaml; k scale deploy a --replicas=4");
    terminal
        .with_file(&bare)
        .says("k apply -f a.yaml; k apply -f a.yaml", "unchanged");
    terminal
        .says("sleep 1m; k get deploy", "a 4/4")
        .says("k describe deploy a", "Readiness:");
    terminal.with_file(DEPLOYMENT).run("k apply -f a.yaml");
    terminal
        .with_file(&bare)
        .says("k apply -f a.yaml; sleep 1m; k get deploy", "a 1/1");
    assert!(!terminal.run("k describe deploy a").contains("Readiness:"));
}

#[test]
fn a_revision_keeps_its_change_cause() {
    let mut terminal = Terminal::new();
    terminal
        .with_file(DEPLOYMENT)
        .run("k apply -f a.yaml; sleep 30");
    terminal.with_file(
        &DEPLOYMENT
            .replace("first", "second")
            .replace("image: v1", "image: v2"),
    );
    terminal.run("k apply -f a.yaml; sleep 30; k set image deploy/a a=v3; sleep 30");
    terminal.says("k rollout history deploy/a", "1 first\n2 second\n3 second");
    terminal.says(
        "k rollout undo deploy/a --to-revision=1; k rollout history deploy/a",
        "3 second\n4 first",
    );
    terminal.says(
        "k rollout undo deploy/a; k rollout history deploy/a",
        "4 first\n5 second",
    );
}

#[test]
fn a_pod_that_a_replica_set_would_adopt_is_refused() {
    let mut terminal = Terminal::new();
    terminal.with_file(&DEPLOYMENT.replace("Deployment", "ReplicaSet"));
    terminal.says(
        "k run p --image=a --labels=app=a; k apply -f a.yaml",
        "adoption of the pod \"p\"",
    );
    terminal.says(
        "k delete pod p; k apply -f a.yaml",
        "replicaset.apps/a created",
    );
    terminal.says("k run p --image=a --labels=app=a", "is not simulated");
    terminal.says("k run p --image=a --labels=app=b", "pod/p created");
}

#[test]
fn a_stateful_set_s_pod_is_back_when_its_deletion_returns() {
    Terminal::new()
        .with_file(&DEPLOYMENT.replace("Deployment", "StatefulSet"))
        .says(
            "k apply -f a.yaml; sleep 1m; k delete pod a-1; k wait --for=condition=Ready pod/a-1",
            "condition met",
        );
}

#[test]
fn new_costs_hold_for_a_running_process_from_then_on() {
    let mut terminal = Terminal::new();
    terminal.run("k run a --image=a; sleep 1m");
    terminal.says(
        "set cpu={idle: 200m}; set memory={start: 100Mi}; sleep 1h; k top pods",
        "a 200m 100Mi",
    );
    terminal.run("set cpu={idle: 10m}; set memory={start: 100Mi, growth: 1Mi/m}");
    terminal.says("sleep 10m30s; k top pods", "a 10m 110Mi");
    terminal.says("set b.startup=5s", "no container has that name yet");
}

#[test]
fn a_queue_that_is_bounded_in_time_stops_the_spiral() {
    Terminal::built_in("overload-spiral")
        .says("sleep 2m; set serves={workers: 4, takes: 40ms, queue: 48}; sleep 8m; k get po | grep -c 'Running  *0'", "3");
}

#[test]
fn a_namespace_takes_what_it_holds_with_it() {
    let mut terminal = Terminal::new();
    terminal
        .with_file(DEPLOYMENT)
        .run("k create ns dev; k apply -n dev -f a.yaml; k run p --image=a -n dev; sleep 30");
    terminal.says(
        "k delete ns dev; k get po,deploy -A",
        "namespace \"dev\" deleted\nNo resources found",
    );
    terminal.says("k apply -n dev -f a.yaml", "namespaces \"dev\" not found");
    terminal.says(
        "k create ns dev; k apply -n dev -f a.yaml",
        "deployment.apps/a created",
    );
    terminal.says("k delete ns default", "may not be deleted");
    terminal.says("k describe ns dev", "Status: Active");
}

#[test]
fn services_are_as_a_cluster_has_them() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, selector: {app: a}, ports: [{port: 80, nodePort: 80}]}}";
    let mut terminal = Terminal::new();
    terminal.says("k get svc", "kubernetes ClusterIP 10.96.0.1 <none> 443/TCP");
    terminal
        .with_file(service)
        .says("k apply -f a.yaml", "valid ports is 30000-32767");
    terminal.with_file(&service.replace("nodePort: 80", "nodePort: 30080"));
    terminal.run("k apply -f a.yaml; k run p --image=a --labels=app=a; sleep 5");
    terminal.says("k describe ep a", "Subsets:\n Addresses: 10.244.");
    terminal.says(
        "k delete all --all; k get svc -o name",
        "\nservice/kubernetes\n",
    );
}

#[test]
fn an_autoscaler_with_no_target_says_so() {
    let autoscaler =
        "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a},
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: b}, maxReplicas: 4}}";
    Terminal::new()
        .with_file(autoscaler)
        .says("k apply -f a.yaml", "until there is a Deployment/b")
        .says("k describe hpa a", "deployments/scale.apps \"b\" not found");
}
