//! Keeps what may be secret out of all that podsim writes.
//!
//! A scenario is masked as it is loaded, so the engine and every report have only what podsim reads
//! of a command, a header or a URL. `input::masked` does the same for the documents themselves.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Behaviour, Handler, Scenario, Workload};

/// What stands in for a value.
pub const MASK: &str = "***";

/// Whether values that may be secret are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Values {
    /// An output holds only what podsim models. Of a command that is its program, or how long it
    /// sleeps, and of a URL all but its user and its query.
    #[default]
    Masked,
    /// As under `--show-values`.
    Shown,
}

/// Tells values apart by a word that says nothing of them: the first gets none, and the others
/// `b`, `c` and so on. It has no digit, which could be taken for a port.
pub struct Variants<T>(BTreeMap<T, usize>);

impl<T> Default for Variants<T> {
    fn default() -> Self {
        Variants(BTreeMap::new())
    }
}

impl<T: Ord> Variants<T> {
    pub fn word(&mut self, value: T) -> String {
        let count = self.0.len();
        let number = *self.0.entry(value).or_insert(count);
        let places = std::iter::successors(Some(number), |rest| Some(rest / 26))
            .take_while(|&rest| rest > 0);
        places
            .map(|rest| char::from(b'a' + (rest % 26) as u8))
            .collect()
    }
}

/// Masks the handlers and the paths of one scenario. Two queries that differ still do, since a
/// fault may pick a check by its query.
#[derive(Default)]
pub struct Masker {
    queries: Variants<String>,
}

impl Masker {
    /// A path or a whole URL, without its user, its query and its fragment.
    pub fn url(&mut self, url: &str) -> String {
        // A session's id may follow a semicolon, and a query's sign may be escaped.
        let signs = ["?", "#", ";", "%3F", "%3f"]
            .into_iter()
            .filter_map(|sign| Some((url.find(sign)?, sign)));
        let (start, sign) = signs.min().unwrap_or((url.len(), ""));
        let (place, query) = url.split_at(start);
        let place = match place.split_once("//") {
            Some((scheme, rest)) => format!("{scheme}//{}", mask_user(rest)),
            None if place.starts_with('/') => place.to_owned(),
            None => mask_user(place),
        };
        if query.is_empty() {
            place
        } else {
            format!("{place}{sign}{MASK}{}", self.queries.word(query.to_owned()))
        }
    }

    pub fn handler(&mut self, handler: &Handler) -> Handler {
        let mut masked = handler.clone();
        match &mut masked {
            Handler::Exec { command } => *command = mask_command(command),
            Handler::HttpGet {
                path,
                host,
                http_headers,
                ..
            } => {
                *path = self.url(path);
                *host = self.url(host);
                http_headers.clear();
            }
            Handler::TcpSocket { .. } | Handler::Grpc { .. } | Handler::Sleep { .. } => {}
        }
        masked
    }

    pub fn scenario(&mut self, scenario: &mut Scenario) {
        for workload in &mut scenario.workloads {
            self.workload(Arc::make_mut(workload));
        }
        for traffic in &mut scenario.traffic {
            traffic.path = self.url(&traffic.path);
        }
    }

    /// Each handler that changes is kept as it was written, so that an edit to it still starts a
    /// rollout.
    pub fn workload(&mut self, workload: &mut Workload) {
        for container in &mut workload.pod.containers {
            let probes = [
                &mut container.startup_probe,
                &mut container.liveness_probe,
                &mut container.readiness_probe,
            ];
            let probes = probes
                .into_iter()
                .flatten()
                .map(|probe| (&mut probe.handler, &mut probe.unmasked));
            let hooks = [&mut container.post_start, &mut container.pre_stop];
            let hooks = hooks
                .into_iter()
                .flatten()
                .map(|hook| (&mut hook.handler, &mut hook.unmasked));
            for (handler, unmasked) in probes.chain(hooks) {
                let masked = self.handler(handler);
                if masked != *handler {
                    *unmasked = Some(Arc::new(std::mem::replace(handler, masked)));
                }
            }
        }
        for app in &mut workload.apps {
            self.behaviour(&mut app.base);
            app.overrides
                .iter_mut()
                .for_each(|layer| self.behaviour(&mut layer.behaviour));
        }
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        let of_faults = behaviour
            .faults
            .iter_mut()
            .flatten()
            .filter_map(|fault| fault.path.as_mut());
        let of_needs = behaviour
            .depends_on
            .iter_mut()
            .flatten()
            .flat_map(|need| &mut need.paths);
        for path in of_faults.chain(of_needs) {
            *path = self.url(path);
        }
    }
}

/// Masks the user in a URL from its authority on. A password may have a slash in it, so any `@` ends a user.
fn mask_user(text: &str) -> String {
    match text.rsplit_once('@') {
        Some((_, rest)) => format!("{MASK}@{rest}"),
        None => text.to_owned(),
    }
}

/// The program, unless the first word is more than that, or else how long the command sleeps.
pub fn mask_command(command: &[impl AsRef<str>]) -> Vec<String> {
    if let Some(time) = super::sleep::time_asleep(command) {
        return vec!["sleep".to_owned(), time.decimal()];
    }
    if let Some(time) = super::sleep::time_asleep_first(command) {
        return vec![
            "sh".to_owned(),
            "-c".to_owned(),
            format!("sleep {}; {MASK}", time.decimal()),
        ];
    }
    let is_name = |word: &&str| {
        word.chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter))
    };
    match command.first().map(AsRef::as_ref).filter(is_name) {
        Some(program) if command.len() == 1 => vec![program.to_owned()],
        Some(program) => vec![program.to_owned(), MASK.to_owned()],
        None => vec![MASK.to_owned()],
    }
}

/// A message that was written from a handler which nobody had masked, as a real kubelet's is.
pub fn mask_message(message: &str) -> String {
    // What comes before a command, and what after it. Only a timeout's tail does not repeat it.
    const QUOTES: [(&str, &str); 4] = [
        ("timed out: \"", "\" timed out after"),
        (": command \"", "\" timed out"),
        ("exec: \"", "\": "),
        ("lifecycle hook ([", "]) for Container"),
    ];
    for (before, after) in QUOTES {
        let Some((head, rest)) = message.split_once(before) else {
            continue;
        };
        let (quoted, tail) = rest.split_at(rest.find(after).unwrap_or(rest.len()));
        let masked = mask_command(&quoted.split(' ').collect::<Vec<_>>()).join(" ");
        let tail = if masked == quoted || after.contains("timed out") {
            tail
        } else {
            ""
        };
        return format!("{head}{before}{masked}{tail}");
    }
    let mut message = message.to_owned();
    for (before, after) in [
        ("Get \"", "\": "),
        ("HTTP lifecycle hook (", ") for Container"),
        ("dial tcp ", ": "),
    ] {
        if let Some(start) = message.find(before).map(|at| at + before.len()) {
            let end = message[start..]
                .find(after)
                .map_or(message.len(), |length| start + length);
            // One that is masked already keeps the word that tells its query from others.
            if !message[start..end].contains(MASK) {
                message.replace_range(start..end, &Masker::default().url(&message[start..end]));
            }
        }
    }
    message
}
