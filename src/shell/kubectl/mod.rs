//! kubectl's commands, with its output and its errors.

mod admission;
mod apply;
mod change;
mod delete;
pub mod flags;
mod format;
mod generate;
mod get;
mod manifests;
mod merge;
mod nodes;
mod rollout;
mod selector;
mod targets;
mod top;
mod wait;

use self::flags::Flags;
use super::{Context, Done, not_simulated};
use crate::kernel::Time;

pub const VERBS: [&str; 14] = [
    "apply", "cordon", "create", "delete", "describe", "drain", "get", "rollout", "run", "scale",
    "set", "top", "uncordon", "wait",
];
const OTHER_VERBS: [&str; 29] = [
    "annotate",
    "api-resources",
    "api-versions",
    "attach",
    "auth",
    "autoscale",
    "certificate",
    "cluster-info",
    "completion",
    "config",
    "cp",
    "debug",
    "diff",
    "edit",
    "events",
    "exec",
    "explain",
    "expose",
    "kuberc",
    "kustomize",
    "label",
    "logs",
    "options",
    "patch",
    "plugin",
    "port-forward",
    "proxy",
    "replace",
    "taint",
];

/// How long a command waits that would otherwise need Ctrl-C.
const PATIENCE: Time = Time::secs(15 * 60);

/// Its words, its flags as [`Flags::parse`] takes them, and what carries it out.
struct Command(
    &'static str,
    &'static [&'static str],
    fn(&Flags, &mut Context<'_>) -> Done,
);

const EVERYWHERE: &str = "namespace|n= request-timeout= help|h";
const FILES: &str = "filename|f= recursive|R";
const CHOICE: &str = "selector|l= all filename|f= recursive|R";
const DRY_RUN: &str = "dry-run? output|o= save-config validate?";

/// One that begins another comes after that.
const COMMANDS: &[Command] = &[
    Command("apply", &[FILES, DRY_RUN], apply::apply),
    Command("cordon", &["selector|l="], nodes::cordon),
    Command(
        "create deployment",
        &[DRY_RUN, "image= replicas|r= port="],
        generate::deployment,
    ),
    Command(
        "create deploy",
        &[DRY_RUN, "image= replicas|r= port="],
        generate::deployment,
    ),
    Command("create namespace", &[DRY_RUN], generate::namespace),
    Command("create ns", &[DRY_RUN], generate::namespace),
    Command("create", &[FILES, DRY_RUN], apply::create),
    Command(
        "delete",
        &[
            CHOICE,
            "all-namespaces|A field-selector= ignore-not-found wait timeout= output|o=",
        ],
        delete::delete,
    ),
    Command(
        "describe",
        &[FILES, "selector|l= all-namespaces|A"],
        get::describe,
    ),
    Command(
        "drain",
        &["ignore-daemonsets delete-emptydir-data force timeout="],
        nodes::drain,
    ),
    Command(
        "get",
        &[
            FILES,
            "selector|l= all-namespaces|A field-selector= ignore-not-found output|o= watch|w watch-only no-headers show-labels show-kind label-columns|L= sort-by=",
        ],
        get::get,
    ),
    Command("rollout history", &[CHOICE], rollout::history),
    Command("rollout pause", &[CHOICE], rollout::pause),
    Command("rollout restart", &[CHOICE], rollout::restart),
    Command("rollout resume", &[CHOICE], rollout::resume),
    Command(
        "rollout status",
        &[CHOICE, "watch|w timeout="],
        rollout::status,
    ),
    Command("rollout undo", &[CHOICE, "to-revision="], rollout::undo),
    Command(
        "run",
        &[
            DRY_RUN,
            "image= port= labels|l= env= restart= command image-pull-policy=",
        ],
        generate::run,
    ),
    Command("scale", &[CHOICE, "replicas="], change::scale),
    Command("set image", &[CHOICE], change::set_image),
    Command(
        "top",
        &["selector|l= all-namespaces|A containers no-headers"],
        top::top,
    ),
    Command("uncordon", &["selector|l="], nodes::uncordon),
    Command(
        "wait",
        &[CHOICE, "all-namespaces|A field-selector= for= timeout="],
        wait::wait,
    ),
];

/// The command, and the rest of the words. A namespace may come before it.
fn find(words: &[impl AsRef<str>]) -> (Option<&'static Command>, Vec<&str>, Vec<&str>) {
    let (mut flags, mut rest) = (Vec::new(), words.iter().map(AsRef::as_ref).peekable());
    while let Some(flag) = rest.next_if(|word| word.starts_with('-')) {
        flags.push(flag);
        flags.extend(rest.next_if(|_| flag == "-n" || flag == "--namespace"));
    }
    let rest: Vec<&str> = rest.collect();
    let found = COMMANDS
        .iter()
        .find(|it| rest.starts_with(&Vec::from_iter(it.0.split(' '))));
    let length = found.map_or(0, |it| it.0.split(' ').count());
    flags.extend(&rest[length..]);
    (found, flags, rest)
}

fn flag_table(command: &Command) -> String {
    [&[EVERYWHERE], command.1].concat().join(" ")
}

pub fn flag_names(words: &[&str]) -> Vec<String> {
    find(words)
        .0
        .map(|command| flags::names(&flag_table(command)))
        .unwrap_or_default()
}

pub fn run(words: &[String], cx: &mut Context<'_>) -> Done {
    let (command, arguments, rest) = find(words);
    let Some(command) = command else {
        return match rest[..] {
            [] | ["help", ..] => super::builtins::run("help", &[], cx),
            ["version", ..] => {
                let header = &cx.session.store.header;
                let server = header.settings.version;
                let client = header.kubectl.unwrap_or(server);
                cx.out.say(format!(
                    "Client Version: v{client}.0\nServer Version: v{server}.0"
                ));
                Ok(())
            }
            ["rollout", ..] => Err(
                "error: rollout takes history, pause, restart, resume, status or undo".to_owned(),
            ),
            ["set", ..] => Err(not_simulated("any `kubectl set` but `set image`")),
            [verb, ..] if OTHER_VERBS.contains(&verb) => {
                Err(not_simulated(&format!("`kubectl {verb}`")))
            }
            [verb, ..] => Err(unknown_command(verb)),
        };
    };
    let flags = Flags::parse(command.0, &flag_table(command), &arguments)?;
    if flags.has("help") {
        let names = flags::names(&flag_table(command)).join(" ");
        cx.out.say(format!(
            "Here `kubectl {}` takes these flags: {names}",
            command.0
        ));
        return Ok(());
    }
    command.2(&flags, cx)
}

/// cobra's `SuggestionsFor`.
fn unknown_command(typed: &str) -> String {
    let is_near = |verb: &&&str| {
        strsim::levenshtein(&typed.to_lowercase(), verb) <= 2 || verb.starts_with(typed)
    };
    let near: String = VERBS
        .iter()
        .chain(&OTHER_VERBS)
        .filter(is_near)
        .map(|verb| format!("\n\t{verb}"))
        .collect();
    let question = if near.is_empty() {
        ""
    } else {
        "\n\nDid you mean this?"
    };
    format!("error: unknown command \"{typed}\" for \"kubectl\"{question}{near}")
}

fn from_server(reason: &str, message: &str) -> String {
    format!("Error from server ({reason}): {message}")
}

impl Context<'_> {
    fn namespace(&self, flags: &Flags) -> String {
        flags
            .get("namespace")
            .filter(|it| !it.is_empty())
            .unwrap_or(self.session.namespace())
            .to_owned()
    }

    /// Takes an action on one object, and fails as kubectl does if that is refused.
    fn act(&mut self, action: serde_json::Value) -> Done {
        match self.session.act(Some(action), Vec::new())?.pop() {
            Some((_, message)) if message.starts_with("The ") => Err(message),
            Some((_, message)) => Err(format!("error: {message}")),
            None => Ok(()),
        }
    }

    /// Says why a wait with no timeout has ended.
    fn give_up(&mut self) {
        self.out.note(format!("stopped after {PATIENCE}, as Ctrl-C would. Give --timeout to wait for another length of time."));
    }
}
