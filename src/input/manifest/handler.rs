//! Probes, hooks and their handlers, validated as the API server does (pkg/apis/core/validation).

use super::known;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{Handler, Hook, HttpHeader, Port, Probe, ProbeKind, Traits};

/// `fallback` is the port of a handler that names none, where the kind allows that.
pub fn probe(field: &Field<'_>, kind: ProbeKind, fallback: Option<u16>) -> Option<Probe> {
    known::PROBE.check(field);
    // These are read before the handler, so that their mistakes are reported with its own.
    let numbers = Probe::NUMBERS.map(|key| (key, field.unsigned_at(key)));
    let number = |key: &str| numbers.iter().find(|(own, _)| *own == key)?.1;
    if number("successThreshold") > Some(1) && kind != ProbeKind::Readiness {
        field.get("successThreshold")?.invalid::<()>("must be 1");
    }
    let grace = field
        .get("terminationGracePeriodSeconds")
        .and_then(|grace| match grace.integer()? {
            _ if kind == ProbeKind::Readiness => {
                grace.invalid("must not be set for readinessProbes")
            }
            ..=0 => grace.invalid("must be greater than 0"),
            seconds => Some(Time::secs(seconds.min(i32::MAX.into()))),
        });
    Some(Probe {
        termination_grace_period_seconds: grace,
        origin: field.key_origin.clone(),
        ..Probe::new(handler(field, "grpc", fallback)?, number)
    })
}

pub fn hook(field: &Field<'_>, grace: Time, traits: Traits) -> Option<Hook> {
    let handler = handler(known::HOOK.check(field), "sleep", None)?;
    match handler {
        Handler::Sleep { seconds } if seconds < Time::ZERO || seconds > grace => field.get("sleep")?.error_with(
            format!(
                "Invalid value: {}: must be non-negative and less than terminationGracePeriodSeconds ({})",
                seconds.whole_secs(),
                grace.whole_secs()
            ),
            "shorten the sleep, or raise the pod's terminationGracePeriodSeconds".to_owned(),
        ),
        Handler::Sleep { seconds: Time::ZERO } if !traits.pod_lifecycle_sleep_action_allow_zero => field
            .at("sleep")
            .error("Invalid value: 0: must be greater than 0 and less than terminationGracePeriodSeconds"),
        Handler::TcpSocket { .. } => field.warn("the kubelet cannot run a tcpSocket hook, so it always fails", None),
        _ => {}
    }
    Some(Hook {
        handler,
        unmasked: None,
        origin: field.key_origin.clone(),
    })
}

/// `last` is the kind of handler that only probes, or only hooks, have.
fn handler(field: &Field<'_>, last: &str, fallback: Option<u16>) -> Option<Handler> {
    let mut present = ["exec", "httpGet", "tcpSocket", last]
        .into_iter()
        .filter_map(|key| Some((key, field.get(key)?)));
    let Some((kind, action)) = present.next() else {
        field.error_with(
            "Required value: must specify a handler type",
            format!("add one of httpGet, tcpSocket, exec and {last}"),
        );
        return None;
    };
    present.for_each(|(_, extra)| {
        extra.error_with(
            "Forbidden: may not specify more than 1 handler type",
            format!("keep this or `{kind}`"),
        )
    });
    let port = || {
        fallback
            .filter(|_| action.get("port").is_none())
            .map(Port::Number)
            .or_else(|| port(&action.require("port")?))
    };
    let text = |key: &str| action.string_at(key).unwrap_or_default().to_owned();
    Some(match kind {
        "exec" => {
            let command = known::EXEC.check(&action).require("command")?;
            let words: Vec<String> = command
                .items()
                .iter()
                .filter_map(Field::string)
                .map(str::to_owned)
                .collect();
            if words.is_empty() {
                command.error("Required value");
            }
            Handler::Exec { command: words }
        }
        "httpGet" => Handler::HttpGet {
            path: known::HTTP_GET
                .check(&action)
                .string_at("path")
                .unwrap_or("/")
                .to_owned(),
            host: text("host"),
            scheme: action.word_at("scheme").unwrap_or_default(),
            http_headers: action
                .list("httpHeaders")
                .iter()
                .filter_map(header)
                .collect(),
            port: port()?,
        },
        "tcpSocket" => {
            known::TCP_SOCKET.check(&action);
            Handler::TcpSocket { port: port()? }
        }
        "grpc" => Handler::Grpc {
            port: Port::Number(known::GRPC.check(&action).require("port")?.port()?),
            service: text("service"),
        },
        _ => Handler::Sleep {
            seconds: Time::secs(
                known::SLEEP
                    .check(&action)
                    .get("seconds")
                    .map_or(Some(0), |it| it.integer())?,
            ),
        },
    })
}

fn header(field: &Field<'_>) -> Option<HttpHeader> {
    let name = field.require("name")?;
    let text = name.string()?;
    if text.is_empty()
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        name.invalid::<()>("a valid HTTP header must consist of alphanumeric characters or '-'");
    }
    Some(HttpHeader {
        name: text.to_owned(),
        value: field.string_at("value").unwrap_or_default().to_owned(),
    })
}

pub fn port(field: &Field<'_>) -> Option<Port> {
    if field.node.number().is_some() {
        field.port().map(Port::Number)
    } else {
        port_name(field).map(|name| Port::Name(name.to_owned()))
    }
}

/// An IANA service name.
pub fn port_name<'a>(field: &Field<'a>) -> Option<&'a str> {
    let name = field.string()?;
    let problem = match name {
        _ if name.len() > 15 => "must be no more than 15 characters",
        _ if !name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-') =>
        {
            "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"
        }
        _ if !name.bytes().any(|byte| byte.is_ascii_lowercase()) => {
            let help = name
                .parse::<u16>()
                .ok()
                .map(|port| format!("in quotes it is a port's name; for the number write {port}"));
            field.error_with(
                format!("Invalid value: \"{name}\": must contain at least one letter (a-z)"),
                help,
            );
            return None;
        }
        _ if name.contains("--") => "must not contain consecutive hyphens",
        _ if name.starts_with('-') || name.ends_with('-') => "must not begin or end with a hyphen",
        _ => return Some(name),
    };
    field.invalid(problem)
}
