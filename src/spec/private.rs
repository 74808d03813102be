//! Keeps the values of variables, arguments, headers and annotations out of what is made to be shared.

use serde_json::{Value, json};

use super::sleep::time_asleep;

/// What stands in for a value.
pub const MASK: &str = "***";

/// A key that ends so holds private values, in a custom kind too: `extraArgs`, `podAnnotations`.
const PRIVATE_ENDINGS: [&str; 6] = [
    "env",
    "envvars",
    "args",
    "command",
    "headers",
    "annotations",
];

/// Whether the values under this key are private.
pub fn is_private(key: &str) -> bool {
    let key = key.to_lowercase();
    PRIVATE_ENDINGS.iter().any(|ending| key.ends_with(ending))
}

/// Masks every private value in a manifest or a scenario. What podsim itself reads of them stays:
/// how long a command sleeps, the annotations that are meant for it, and the names of Secrets.
fn mask(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => {
            for (key, inner) in fields {
                mask_field(key, inner);
            }
        }
        _ => {}
    }
}

fn mask_field(key: &str, value: &mut Value) {
    let words = || {
        value
            .as_array()?
            .iter()
            .map(|word| Some(word.as_str()?.to_owned()))
            .collect::<Option<Vec<_>>>()
    };
    match key {
        "command" if let Some(time) = words().and_then(|words| time_asleep(&words)) => {
            *value = json!(["sleep", time.decimal()])
        }
        "annotations" if let Value::Object(annotations) = value => {
            for (name, text) in annotations {
                if !name.starts_with("podsim/") && name != "helm.sh/hook" {
                    *text = json!(MASK);
                }
            }
        }
        // These are keyed by names of the user's, and one may well end in `env`.
        "labels" | "matchLabels" | "nodeSelector" | "selector" | "apps" | "traffic"
        | "dependencies" | "dependsOn" | "objects" | "conditions"
            if value.is_object() => {}
        _ if is_private(key) => mask_all(value),
        _ => mask(value),
    }
}

/// An item of a list keeps its `name`, and where its value comes from.
fn mask_all(value: &mut Value) {
    match value {
        Value::Null => {}
        Value::Array(items) => {
            for item in items {
                let Value::Object(fields) = item else {
                    mask_all(item);
                    continue;
                };
                for (_, inner) in fields
                    .iter_mut()
                    .filter(|(key, _)| !["name", "valueFrom"].contains(&key.as_str()))
                {
                    mask_all(inner);
                }
            }
        }
        Value::Object(fields) => fields.values_mut().for_each(mask_all),
        _ => *value = json!(MASK),
    }
}

/// A word of a command line, such as `env.0.value=secret`, without any value that may be private
/// and without a comment.
fn mask_word(word: &str) -> String {
    let mut names = word.split(|letter: char| !letter.is_alphanumeric());
    if !names.any(is_private) && !word.contains('#') {
        return word.to_owned();
    }
    match word.split_once('=') {
        Some((field, _)) if !field.contains(['{', '[', ' ']) => format!("{field}={MASK}"),
        _ => MASK.to_owned(),
    }
}

/// An event's message without the command that it quotes.
pub fn mask_message(message: &str) -> String {
    // What comes before a command, and what after it. With nothing after, all the rest may repeat it.
    const QUOTES: [(&str, Option<&str>); 4] = [
        ("timed out: \"", Some("\" timed out after")),
        (": command \"", Some("\" timed out")),
        ("exec: \"", None),
        ("lifecycle hook ([", None),
    ];
    for (before, after) in QUOTES {
        if let Some((head, rest)) = message.split_once(before) {
            let tail = after
                .and_then(|after| rest.rfind(after))
                .map_or("", |end| &rest[end..]);
            return format!("{head}{before}{MASK}{tail}");
        }
    }
    message.to_owned()
}

/// Whether private values are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Values {
    /// Each value of a variable, an argument, a header or an annotation is `***`.
    #[default]
    Masked,
    /// As under `--show-values`.
    Shown,
}

impl Values {
    pub(crate) fn of(self, mut value: Value) -> Value {
        if self == Values::Masked {
            mask(&mut value);
        }
        value
    }

    /// A flag's value, such as that of `--set`, as it may be shown.
    pub fn of_word(self, word: &str) -> String {
        match self {
            Values::Masked => mask_word(word),
            Values::Shown => word.to_owned(),
        }
    }
}
