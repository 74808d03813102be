//! A scenario's `traffic`.

use super::costs::requests_a_second;
use super::keys;
use super::world::service_named;
use crate::input::catalog::Catalog;
use crate::input::document::field::Field;
use crate::input::manifest::handler;
use crate::kernel::Time;
use crate::spec::{ObjectId, Port, RateChange, Service, Traffic, limits};

pub fn traffic(root: &Field<'_>, services: &[Service], catalog: &Catalog) -> Vec<Traffic> {
    let entries = root
        .get("traffic")
        .map(|traffic| traffic.entries())
        .unwrap_or_default();
    let each = entries.iter().filter_map(|(name, field)| {
        let rate = field.check_keys(keys::TRAFFIC).require("rate")?;
        let service = service_named(name, field, catalog)?;
        let changes = changes(field);
        let least = if changes.is_empty() { 0.001 } else { 0.0 };
        let time = |key| field.time_at(key).unwrap_or_default();
        Some(Traffic {
            port: field
                .get("port")
                .and_then(|port| service_port(&port, &service, services)),
            proxy_lag: field.time_at("proxyLag").unwrap_or(Time::SECOND),
            path: field
                .get("path")
                .and_then(|path| path.text())
                .unwrap_or("/")
                .to_owned(),
            from: time("from"),
            timeout: field.get("timeout").and_then(|time| time.positive_time()),
            retries: field
                .get("retries")
                .and_then(|retries| retries.between(0, limits::RETRIES))
                .unwrap_or(0) as u32,
            retry_after: time("retryAfter"),
            connection_life: time("connectionLife"),
            service,
            key: (*name).to_owned(),
            changes,
            rate: in_1000_seconds(requests_a_second(&rate, least)?),
        })
    });
    each.collect()
}

fn in_1000_seconds(rate: f64) -> u64 {
    (rate * 1000.0).round() as u64
}

fn changes(traffic: &Field<'_>) -> Vec<RateChange> {
    let read = |field: &Field<'_>| {
        Some(RateChange {
            at: field.check_keys(keys::RATE_CHANGE).require("at")?.time()?,
            rate: in_1000_seconds(requests_a_second(&field.require("rate")?, 0.0)?),
            over: field.time_at("over").unwrap_or_default(),
        })
    };
    let fields = traffic.get("changes").map(|list| list.one_or_more());
    let mut changes: Vec<(RateChange, Field<'_>)> = fields
        .into_iter()
        .flatten()
        .filter_map(|field| Some((read(&field)?, field)))
        .collect();
    changes.sort_by_key(|(change, _)| (change.at, change.over));
    for ((earlier, _), (later, field)) in changes.iter().zip(changes.iter().skip(1)) {
        let ends = earlier.at + earlier.over;
        if later.at < ends || later.at + later.over == earlier.at {
            field.at("at").error_with(
                format!("the change at {} lasts until {ends}", earlier.at),
                "let each change begin once the one before it is over".to_owned(),
            );
        }
    }
    changes.into_iter().map(|(change, _)| change).collect()
}

fn service_port(field: &Field<'_>, service: &ObjectId, all: &[Service]) -> Option<Port> {
    let port = handler::port(field)?;
    let versions = || all.iter().filter(|each| each.id == *service);
    if versions().all(|each| each.port(Some(&port)).is_none()) {
        let known: Vec<String> = versions()
            .flat_map(|each| &each.ports)
            .map(|own| own.port.to_string())
            .collect();
        field.error_with(
            format!("{service} has no port {port}"),
            format!("it has {}", known.join(", ")),
        );
    }
    Some(port)
}
