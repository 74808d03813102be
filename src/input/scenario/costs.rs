//! An app's `cpu`, `memory` and `serves`.

use super::keys;
use crate::input::document::field::Field;
use crate::input::manifest::resources::quantity;
use crate::kernel::{Time, exact_duration};
use crate::spec::{Cpu, Memory, Quantity, Serves, Warmup};

const MOST_REQUESTS_A_SECOND: f64 = 1e9;
const SLOWEST_WARMUP: f64 = 1000.0;

/// In seconds. It may be far shorter than the clock's millisecond.
fn time_of_a_request(field: &Field<'_>) -> Option<f64> {
    let text = field.text()?;
    if text.ends_with('m') && text.parse::<Quantity>().is_ok() {
        field.error_with(
            format!("`{text}` would be minutes for one request"),
            format!("write {text}s for milliseconds"),
        );
        return None;
    }
    let exact = exact_duration(text).map(|exact| exact.as_secs_f64());
    exact.map_or_else(|problem| field.reject(problem), Some)
}

pub fn requests_a_second(field: &Field<'_>, least: f64) -> Option<f64> {
    let rate = field.node.number();
    rate.filter(|rate| (least..=MOST_REQUESTS_A_SECOND).contains(rate))
        .or_else(|| {
            field.invalid(format!(
                "must be a number of requests a second, from {least} to 1e9"
            ))
        })
}

pub fn cpu(field: &Field<'_>) -> Cpu {
    field.check_keys(keys::CPU);
    let cores = |key| Some(quantity(&field.get(key)?)?.whole());
    let cpu = Cpu {
        start: field.span_at("start").unwrap_or_default(),
        idle: cores("idle").unwrap_or_default(),
        per_request: field
            .get("perRequest")
            .and_then(|time| time_of_a_request(&time))
            .unwrap_or_default(),
        cores: cores("cores"),
    };
    if cpu.cores == Some(0.0) {
        field.at("cores").invalid::<()>("must be more than 0");
    }
    if let Some(start) = field.get("start")
        && let Some(text) = start.node.text().filter(|text| text.ends_with('m'))
        && cpu.start.max >= Time::secs(50 * 60)
    {
        start.error_with(
            format!("`{text}` would be minutes of CPU time, and not millicores"),
            "give the CPU time of the whole start, as in 11s; an hour is 1h".to_owned(),
        );
    }
    cpu
}

/// An amount under one byte is a slip for another unit.
fn bytes(field: &Field<'_>, amount: Quantity) -> Option<f64> {
    if amount.0 % 1000 != 0 && field.node.text().is_some_and(|text| !text.contains('i')) {
        field.error_with(
            "this is no whole number of bytes, since `m` stands for thousandths",
            "write a size such as 300Mi".to_owned(),
        );
    }
    Some(amount.whole())
}

/// In bytes a second.
fn growth(field: &Field<'_>) -> Option<f64> {
    let text = field.text()?;
    let parts = text.split_once('/').and_then(|(size, period)| {
        let period = period.trim();
        // `10Mi/h` has a unit with no number.
        let period: Time = period.parse().or(format!("1{period}").parse()).ok()?;
        Some((size.parse::<Quantity>().ok()?, period))
    });
    match parts {
        Some((size, period)) if size.0 >= 0 && period > Time::ZERO => {
            Some(bytes(field, size)? / period.as_secs_f64())
        }
        _ if field.node.number() == Some(0.0) => None,
        _ => field.invalid("must be a size and the time that it takes, as in 10Mi/1m"),
    }
}

pub fn memory(field: &Field<'_>) -> Memory {
    field.check_keys(keys::MEMORY);
    let size = |key| {
        let field = field.get(key)?;
        bytes(&field, quantity(&field)?)
    };
    Memory {
        start: size("start").unwrap_or_default(),
        growth: field
            .get("growth")
            .and_then(|it| growth(&it))
            .unwrap_or_default(),
        per_request: size("perRequest").unwrap_or_default(),
    }
}

fn warmup(field: &Field<'_>) -> Option<Warmup> {
    let slower = field.check_keys(keys::WARMUP).require("slower")?;
    let factor = slower.node.number();
    Some(Warmup {
        lasts: field.require("for")?.positive_time()?,
        slower: factor
            .filter(|factor| (1.0..=SLOWEST_WARMUP).contains(factor))
            .or_else(|| slower.invalid(format!("must be a number from 1 to {SLOWEST_WARMUP}")))?,
    })
}

pub fn serves(field: &Field<'_>) -> Serves {
    field.check_keys(keys::SERVES);
    let workers = field.get("workers");
    let takes = field.get("takes").and_then(|it| time_of_a_request(&it));
    if let Some(workers) = &workers
        && (field.get("takes").is_none() || takes == Some(0.0))
    {
        workers.error_with(
            "needs `takes`: how long a worker has with one request",
            "give both, as in {workers: 8, takes: 40ms}".to_owned(),
        );
    }
    Serves {
        rate: field
            .get("rate")
            .and_then(|rate| requests_a_second(&rate, 0.001)),
        workers: workers
            .and_then(|workers| workers.between(1, i32::MAX.into()))
            .map(|workers| workers as u32),
        takes,
        queue: field.unsigned_at("queue"),
        checks: field.word_at("checks"),
        warmup: field.get("warmup").and_then(|it| warmup(&it)),
    }
}
