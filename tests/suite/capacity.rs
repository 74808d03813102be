//! `podsim capacity`: its ranges against single requests, its cures, and their replays.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::Value;

use crate::queues::fluid;
use crate::single_requests::{Fleet, ONE_POD, sum};
use crate::support::podsim;

fn random_fleet(seed: u64) -> Fleet {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let workers = random.random_range(1..=8);
    let each_serves = random.random_range(25.0..120.0);
    Fleet {
        pods: random.random_range(1..=4),
        workers,
        takes: (1000.0 * workers as f64 / each_serves).round() / 1000.0,
        varies: random.random(),
        queue: random
            .random_bool(0.25)
            .then(|| random.random_range(20..300)),
        rate: 1.0,
        timeout: [1.0, 2.0, 3.0, 5.0].choose(&mut random).copied(),
        retries: random.random_range(0..=3),
        readiness: random.random_bool(0.5).then(|| random.random_range(1..=3)),
        ..ONE_POD
    }
}

/// It has tipped if more than one request in a hundred fails in some minute.
fn tips(fleet: Fleet, rate: f64, minutes: usize) -> bool {
    let seconds = Fleet { rate, ..fleet }.run(60 * minutes, 1);
    let mut minutes = seconds.chunks(60).map(sum);
    minutes.any(|minute| minute.failed > minute.sent / 100.0)
}

#[test]
fn its_range_holds_the_tipping_point_of_single_requests() {
    let misses = (0..100).into_par_iter().filter_map(|seed| {
        let fleet = random_fleet(seed);
        let holds = fluid(&fleet, 60).capacity(None).unwrap().services[0].holds;
        // Right at its capacity a queue wanders, and may take hours to reach a long timeout.
        let ever_tips = |rate| tips(fleet, rate, 30) || tips(fleet, rate, 600);
        let found = [tips(fleet, holds.min, 30), ever_tips(holds.max)];
        (found != [false, true]).then(|| format!("{holds:?} {found:?} {fleet:?}"))
    });
    let misses: Vec<String> = misses.collect();
    println!("{} of 100 are missed: {misses:#?}", misses.len());
    assert!(misses.len() <= 5);
}

#[test]
fn single_requests_recover_just_below_the_range_and_not_above_it() {
    for (retries, readiness) in [(1, None), (2, None), (0, None), (2, Some(1))] {
        let fleet = Fleet {
            pods: 2,
            workers: 2,
            takes: 0.04,
            rate: 1.0,
            timeout: Some(2.0),
            retries,
            readiness,
            ..ONE_POD
        };
        let recovers = fluid(&fleet, 60).capacity(None).unwrap().services[0].recovers;
        let is_well_again = |rate| {
            let pause = Some((60.0, 60.0));
            let seconds = Fleet {
                rate,
                pause,
                ..fleet
            }
            .run(2100, 1);
            let end = sum(&seconds[1920..]);
            end.failed < end.sent / 100.0
        };
        assert!(is_well_again(0.95 * recovers.min), "{recovers:?} {fleet:?}");
        // With probes, luck may end a collapse at a higher rate too.
        assert!(
            readiness.is_some() || !is_well_again(1.05 * recovers.max),
            "{recovers:?} {fleet:?}"
        );
    }
}

fn spiral() -> Value {
    podsim("capacity overload-spiral -o json").json()["services"][0].take()
}

#[test]
fn it_names_what_gives_way_and_ranks_the_cures_by_their_gain() {
    let found = spiral();
    let most = |question: &str| found[question]["max"].as_f64().unwrap();
    assert_eq!(
        (most("holds"), &found["bottleneck"]),
        (400.0, &"its 4 workers".into())
    );
    assert!(most("recovers") < most("holdsLessOne") && most("holdsLessOne") < most("holds"));
    assert_eq!(found["overload"]["givesWay"][0]["what"], "client-timeout");
    let cures = found["cures"].as_array().unwrap();
    let gains = cures.iter().map(|cure| cure["gain"].as_f64().unwrap());
    assert!(gains.is_sorted_by(|more, less| more >= less));
    for name in [
        "more-replicas",
        "patient-liveness",
        "bounded-queue",
        "fewer-retries",
    ] {
        assert!(cures.iter().any(|cure| cure["name"] == name), "{name}");
    }
}

#[test]
fn each_replay_shows_what_was_claimed() {
    let fails_at_the_end = |replay: &Value| {
        let line = replay.as_str().unwrap().strip_prefix("podsim ").unwrap();
        let trace = podsim(&format!("{line} -o jsonl")).says(0, &[]).out;
        let mut records = trace.lines().rev();
        records
            .find(|it| it.contains(r#""source":"traffic""#))
            .unwrap()
            .contains(r#""failing":{""#)
    };
    let found = spiral();
    assert!(fails_at_the_end(&found["overload"]["replay"]));
    for cure in found["cures"].as_array().unwrap() {
        assert!(!fails_at_the_end(&cure["replay"]), "{cure}");
    }
}

#[test]
fn a_higher_limit_is_a_cure_where_cpu_is_the_bound() {
    podsim("capacity autoscaler-too-late").says(
        0,
        &[
            "bounded by its CPU limit of 500m",
            "a CPU limit of 1 ",
            "594 (+300)",
        ],
    );
}

#[test]
fn it_says_where_the_model_cannot_tell() {
    podsim("capacity overload-spiral --set serves.takes=500ms")
        .says(0, &["at most 32/s", "The model cannot tell"]);
}

#[test]
fn it_says_what_it_lacks() {
    podsim("capacity throttled-start").says(2, &["no Service has traffic", "--with"]);
    podsim("capacity memory-leak").says(
        2,
        &[
            "nothing says how much the pods of service/web can serve",
            "serves:",
        ],
    );
    podsim("capacity overload-spiral --service api").says(2, &["no Service named api", "web"]);
}
