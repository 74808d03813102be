//! Probes and hooks, from JSON or from a line of `describe`, without their commands and headers.

use serde_json::Value;

use super::objects::whole;
use crate::diagnose::facts::{Secrets, name_of};
use crate::kernel::Time;
use crate::spec::{Container, Handler, Hook, Port, Probe, ProbeKind, Scheme, pattern};

/// Past this a field is a slip, and would only slow the simulation.
const LARGEST: u64 = 86_400;

/// What stands for every command.
pub fn masked_exec() -> Handler {
    Handler::Exec {
        command: vec!["masked".to_owned()],
    }
}

pub fn set_probe(container: &mut Container, kind: ProbeKind, probe: Option<Probe>) {
    *match kind {
        ProbeKind::Startup => &mut container.startup_probe,
        ProbeKind::Liveness => &mut container.liveness_probe,
        ProbeKind::Readiness => &mut container.readiness_probe,
    } = probe;
}

fn port(text: &str) -> Option<Port> {
    match text.parse() {
        Ok(0) => None,
        Ok(number) => Some(Port::Number(number)),
        Err(_) => name_of(text).map(Port::Name),
    }
}

/// A query may hold a token, so it is left out.
pub fn http_get(path: &str, port: Port, is_https: bool) -> Handler {
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "/._~-".contains(*letter);
    let path: String = path
        .trim_start_matches('/')
        .chars()
        .take_while(is_plain)
        .collect();
    Handler::HttpGet {
        path: format!("/{path}"),
        port,
        host: String::new(),
        scheme: if is_https {
            Scheme::Https
        } else {
            Scheme::Http
        },
        http_headers: Vec::new(),
    }
}

fn probe(handler: Handler, number: impl Fn(&str) -> Option<u64>) -> Probe {
    Probe::new(handler, |key| Some(number(key)?.min(LARGEST) as u32))
}

fn handler_of_json(json: &Value) -> Option<Handler> {
    let (kind, action) = json
        .as_object()?
        .iter()
        .find(|(_, value)| value.is_object())?;
    let port = || match &action["port"] {
        Value::String(text) => port(text),
        other => port(&whole::<u32>(other)?.to_string()),
    };
    Some(match kind.as_str() {
        "exec" => masked_exec(),
        "httpGet" => http_get(
            action["path"].as_str().unwrap_or_default(),
            port()?,
            action["scheme"] == "HTTPS",
        ),
        "tcpSocket" => Handler::TcpSocket { port: port()? },
        "grpc" => Handler::Grpc {
            port: port()?,
            service: String::new(),
        },
        "sleep" => Handler::Sleep {
            seconds: Time::secs(whole::<u64>(&action["seconds"])?.min(LARGEST) as i64),
        },
        _ => return None,
    })
}

pub fn probe_of_json(json: &Value) -> Option<Probe> {
    let handler =
        handler_of_json(json).filter(|handler| !matches!(handler, Handler::Sleep { .. }))?;
    Some(probe(handler, |key| whole(&json[key])))
}

pub fn hook_of_json(json: &Value) -> Option<Hook> {
    Some(Hook {
        unmasked: None,
        handler: handler_of_json(json)?,
        origin: Default::default(),
    })
}

/// Whether a mesh has pointed the probe at its own agent: Istio's, or Kuma's.
pub fn is_rewritten(handler: &Handler) -> bool {
    pattern!(PATH, r"^/(?:app-health|tcp|grpc)/|^/\d{2,5}/");
    handler.path().is_some_and(|path| PATH.is_match(path))
}

pattern!(
    TIMING,
    r"delay=(\d+)s\s*timeout=(\d+)s\s*period=(\d+)s\s*(?:#success|successThreshold)=(\d+)\s*(?:#failure|failureThreshold)=(\d+)"
);

/// A terminal may have broken the line within a word.
pub fn has_timing(text: &str) -> bool {
    text.contains("ailure") && TIMING.is_match(&text.replace('\n', ""))
}

/// As `http-get http://:8080/healthz delay=0s timeout=1s period=10s #success=1 #failure=3`. A line
/// that is cut before its last field gives none, since a guess at its timing would mislead.
pub fn probe_of_line(text: &str, secrets: &mut Secrets) -> Option<Probe> {
    secrets.add_script(
        &text
            .split("delay=")
            .next()?
            .replace("%3F", "?")
            .replace(['[', ']'], " "),
    );
    let line = &text.replace('\n', "");
    pattern!(
        HTTP,
        r"^http-get (https?)://[^:/]*:([\w-]+)(\S*?)(?:\s|delay=)"
    );
    pattern!(SOCKET, r"^(tcp-socket|grpc) [^:\s]*:([\w-]+)");
    let timing = TIMING.captures(line)?;
    let handler = if let Some(http) = HTTP.captures(line) {
        http_get(&http[3], port(&http[2])?, &http[1] == "https")
    } else if let Some(socket) = SOCKET.captures(line) {
        let port = port(&socket[2])?;
        match &socket[1] {
            "grpc" => Handler::Grpc {
                port,
                service: String::new(),
            },
            _ => Handler::TcpSocket { port },
        }
    } else {
        masked_exec()
    };
    Some(probe(handler, |key| {
        let place = Probe::NUMBERS.iter().position(|known| *known == key)?;
        timing[place + 1].parse().ok()
    }))
}
