//! The fluid queue gives the results of queueing theory, and those of single requests.

use podsim::records::{Body, Loss, ServiceLoad};
use podsim::{Scenario, Trace};

use crate::single_requests::{Fleet, ONE_POD, Second, sum};
use crate::support::{SERVICE, scenario, workload};

/// The same fleet for podsim.
pub fn fluid(fleet: &Fleet, duration: usize) -> Scenario {
    let or_none = |text: Option<String>| text.unwrap_or_default();
    let probe = or_none(fleet.readiness.map(|timeout| {
        format!("readinessProbe: {{httpGet: {{port: 80}}, timeoutSeconds: {timeout}}}")
    }));
    let web = workload("Deployment", &format!("replicas: {},", fleet.pods), &probe);
    let queue = or_none(fleet.queue.map(|queue| format!("queue: {queue}")));
    let timeout = or_none(fleet.timeout.map(|timeout| format!("timeout: {timeout}s")));
    let pause = or_none(
        (fleet.pause).map(|(at, lasts)| format!("{{at: {at}s, for: {lasts:.3}s, effect: pause}}")),
    );
    let loss = or_none(fleet.loss.map(|(at, lost)| {
        format!(
            "{{at: {at}s, scale: {{of: deployment/web, replicas: {}}}}}",
            fleet.pods - lost
        )
    }));
    let Fleet {
        workers,
        takes,
        rate,
        retries,
        ..
    } = fleet;
    let rest = format!(
        "duration: {duration}s
warm: true
kubelet: {{timing: ideal}}
apps: {{app: {{serves: {{workers: {workers}, takes: {takes}s, {queue}}}, faults: [{pause}]}}}}
traffic: {{web: {{rate: {rate}, retries: {retries}, proxyLag: 0s, {timeout}}}}}
actions: [{loss}]"
    );
    scenario(&[&web, SERVICE], &rest)
}

fn simulate(fleet: &Fleet, duration: usize) -> Trace {
    fluid(fleet, duration).simulate().unwrap()
}

/// The Service's load at this second, and its latency then.
fn load_at(trace: &Trace, second: f64) -> (&ServiceLoad, f64) {
    let mut records = trace.records().iter().rev();
    let found = records.find_map(|record| match &record.body {
        Body::Load(load) if record.t.as_secs_f64() <= second => {
            let since = second - record.t.as_secs_f64();
            Some((load, load.latency.value + load.latency.per_second * since))
        }
        _ => None,
    });
    found.unwrap()
}

fn wait_at(trace: &Trace, second: f64) -> f64 {
    load_at(trace, second).1 - ONE_POD.takes
}

fn ever_fails_by(trace: &Trace, loss: Loss) -> bool {
    let mut records = trace.records().iter();
    records.any(|it| matches!(&it.body, Body::Traffic(mix) if mix.failing.contains_key(&loss)))
}

/// Whether it has collapsed by the end: for podsim, and for the judge.
fn collapses(fleet: &Fleet, duration: usize) -> [bool; 2] {
    let timeout = fleet.timeout.unwrap();
    let last = fleet.run(duration, 1)[duration - 1];
    [
        wait_at(&simulate(fleet, duration), duration as f64),
        last.mean_wait(),
    ]
    .map(|wait| wait > timeout)
}

fn failed(fleet: &Fleet, duration: usize) -> [f64; 2] {
    let totals = fluid(fleet, duration).totals().unwrap();
    [
        totals.failed_requests as f64,
        sum(&fleet.run(duration, 1)).failed,
    ]
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected,
        "{found}, not {expected}"
    );
}

#[test]
fn every_attempt_is_served_or_refused_or_waits() {
    let fleet = Fleet {
        rate: 1500.0,
        queue: Some(4000),
        ..ONE_POD
    };
    let [of_podsim, of_judge] = failed(&fleet, 60);
    assert_eq!(of_podsim, 60.0 * 1500.0 - 60.0 * 1000.0 - 4000.0);
    assert_near(of_judge, of_podsim, 0.03);
}

#[test]
fn the_area_under_the_backlog_is_the_sum_of_all_waits() {
    let fleet = Fleet {
        rate: 500.0,
        queue: Some(100_000),
        pause: Some((10.0, 20.0)),
        ..ONE_POD
    };
    let trace = simulate(&fleet, 60);
    let usage = trace
        .records()
        .iter()
        .filter_map(|record| match &record.body {
            Body::Usage(usage) => Some((record.t.as_secs_f64(), usage.backlog)),
            _ => None,
        });
    let usage: Vec<_> = usage.collect();
    let under = usage.windows(2).map(|pair| {
        let (lasts, backlog) = (pair[1].0 - pair[0].0, pair[0].1);
        lasts * (backlog.value + backlog.per_second * lasts / 2.0)
    });
    let area: f64 = under.sum();
    assert_near(area, 10_000.0 * 40.0 / 2.0, 0.001);
    assert_near(sum(&fleet.run(60, 1)).waited, area, 0.05);
}

#[test]
fn an_overload_raises_the_wait_at_a_steady_pace() {
    let fleet = Fleet {
        rate: 1250.0,
        ..ONE_POD
    };
    let reaches_ten_seconds = 10.0 * 1000.0 / (1250.0 - 1000.0);
    assert_near(
        wait_at(&simulate(&fleet, 60), reaches_ten_seconds),
        10.0,
        1e-4,
    );
    assert_near(
        fleet.run(60, 1)[reaches_ten_seconds as usize].mean_wait(),
        10.0,
        0.05,
    );
}

#[test]
fn a_backlog_drains_by_the_capacity_that_is_spare() {
    let fleet = Fleet {
        rate: 750.0,
        pause: Some((10.0, 10.0)),
        ..ONE_POD
    };
    let empty_at = 20.0 + 7500.0 / (1000.0 - 750.0);
    let trace = simulate(&fleet, 60);
    assert!(wait_at(&trace, empty_at - 0.01) > 0.0);
    assert_near(load_at(&trace, empty_at + 0.001).1, fleet.takes, 1e-6);
    let is_waiting = |second: &Second| second.mean_wait() > 0.05;
    let last = fleet.run(60, 1).iter().rposition(is_waiting).unwrap();
    assert_near(last as f64, empty_at, 0.06);
}

#[test]
fn pods_may_be_lost_as_long_as_the_others_can_serve_all() {
    let fleet = |rate| Fleet {
        pods: 5,
        rate,
        loss: Some((5.0, 2)),
        ..ONE_POD
    };
    assert_near(
        load_at(&simulate(&fleet(3000.0), 60), 60.0).1,
        ONE_POD.takes,
        1e-6,
    );
    assert!(wait_at(&simulate(&fleet(3001.0), 60), 60.0) > 0.01);
    assert!(fleet(2900.0).run(60, 1)[59].mean_wait() < 0.1);
    assert!(fleet(3100.0).run(60, 1)[59].mean_wait() > 1.0);
}

#[test]
fn retries_sustain_a_collapse_at_a_rate_that_was_healthy() {
    let fleet = |rate, pause| Fleet {
        rate,
        pause,
        timeout: Some(1.0),
        retries: 2,
        ..ONE_POD
    };
    let stall = Some((5.0, 10.0));
    assert_eq!(collapses(&fleet(300.0, stall), 200), [false; 2]);
    for rate in [350.0, 900.0] {
        assert_eq!(collapses(&fleet(rate, None), 200), [false; 2]);
        assert_eq!(collapses(&fleet(rate, stall), 200), [true; 2]);
    }
}

#[test]
fn the_fuller_a_pod_the_shorter_the_pause_that_brings_it_down() {
    for (load, longest) in [(0.6, 1.35), (0.7, 1.17), (0.9, 1.02)] {
        let fleet = |timeouts: f64| Fleet {
            rate: 1000.0 * load,
            timeout: Some(10.0),
            retries: 1,
            pause: Some((5.0, 10.0 * timeouts)),
            ..ONE_POD
        };
        let surely_short = 1.0 + (1.0 - load) * (1.0 - load) / load;
        assert_eq!(collapses(&fleet(surely_short - 0.03), 150), [false; 2]);
        assert_eq!(collapses(&fleet(2.0 - load), 150), [true; 2]);
        assert!(!collapses(&fleet(longest - 0.01), 150)[0], "{load}");
        assert!(collapses(&fleet(longest + 0.01), 150)[0], "{load}");
    }
}

#[test]
fn nothing_times_out_in_a_queue_that_is_short_enough() {
    for (queue, times_out) in [(990, false), (1010, true)] {
        let fleet = Fleet {
            rate: 3000.0,
            queue: Some(queue),
            timeout: Some(1.0),
            ..ONE_POD
        };
        assert_eq!(
            ever_fails_by(&simulate(&fleet, 20), Loss::TimedOut),
            times_out
        );
        assert_eq!(sum(&fleet.run(20, 1)).timed_out > 0.0, times_out);
    }
}

#[test]
fn the_first_pod_that_is_back_gets_all_requests_and_then_their_retries() {
    let web = workload(
        "Deployment",
        "replicas: 3,",
        "readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 1}",
    );
    let rest = "duration: 60s
kubelet: {timing: ideal}
apps: {app: {startup: 10m, serves: {workers: 1, takes: 1ms}, overrides: [{when: {pods: 0}, startup: 10s}]}}
traffic: {web: {rate: 1250, timeout: 2s, retries: 2}}";
    let trace = scenario(&[&web, SERVICE], rest).simulate().unwrap();
    let fleet = Fleet {
        rate: 1250.0,
        timeout: Some(2.0),
        retries: 2,
        ..ONE_POD
    };
    let of_judge = fleet.run(50, 1);
    for (second, attempts) in [(15, 1250.0), (55, 3750.0)] {
        let (load, _) = load_at(&trace, second as f64);
        assert_eq!((load.endpoints, load.each), (1, attempts));
        assert_near(of_judge[second - 11].attempts, attempts, 0.08);
    }
}

#[test]
fn a_thousand_times_the_rates_give_the_same_times_and_as_many_events() {
    let run = |times: usize| {
        let fleet = Fleet {
            pods: 3,
            workers: 4 * times,
            takes: 0.04,
            rate: 240.0 * times as f64,
            queue: Some(500 * times),
            timeout: Some(2.0),
            retries: 2,
            readiness: Some(1),
            pause: Some((30.0, 8.0)),
            ..ONE_POD
        };
        let scenario = fluid(&fleet, 600);
        let trace = scenario.simulate().unwrap();
        let rows: Vec<_> = trace.rows().map(|(at, row)| (at, row.is_ready())).collect();
        (rows, scenario.totals().unwrap())
    };
    let [(rows, totals), (more_rows, more)] = [1, 1000].map(run);
    assert!(rows.len() > 20);
    assert_eq!((rows, totals.events), (more_rows, more.events));
    assert_near(
        more.failed_requests as f64,
        1000.0 * totals.failed_requests as f64,
        1e-4,
    );
}

#[test]
fn single_requests_near_the_fluid_as_a_timeout_holds_more_of_them() {
    let error = |capacity: f64| {
        let fleet = Fleet {
            takes: 1.0 / capacity,
            varies: true,
            rate: 0.75 * capacity,
            timeout: Some(1.0),
            pause: Some((20.0, 5.0)),
            ..ONE_POD
        };
        let of_podsim = failed(&fleet, 100)[0];
        let each = (0..8).map(|seed| (sum(&fleet.run(100, seed)).failed / of_podsim - 1.0).abs());
        each.sum::<f64>() / 8.0
    };
    let errors = [10.0, 100.0, 1000.0].map(error);
    assert!(
        errors.is_sorted_by(|more, less| more > less) && errors[2] < 0.05,
        "{errors:?}"
    );
}
