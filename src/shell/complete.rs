//! The words that can end a line that is being typed.

use super::objects::kinds::{self, Kind};
use super::{Disk, Session, builtins, kubectl};

/// Returns where the last word begins, and each word that it is the beginning of.
pub fn complete(line: &str, session: &Session, disk: &dyn Disk) -> (usize, Vec<String>) {
    let command = line.rsplit(['|', ';', '&']).next().unwrap_or_default();
    let typed = command.rsplit(' ').next().unwrap_or_default();
    let before: Vec<&str> = command[..command.len() - typed.len()]
        .split_whitespace()
        .collect();
    let names = |kind: &str| {
        let kind = Kind::named(kind, &session.store).ok();
        let objects = kind
            .into_iter()
            .flat_map(|kind| session.store.list(&kind, None, None));
        objects
            .map(|object| object.id.name)
            .collect::<Vec<String>>()
    };
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let mut choices: Vec<String> = match before[..] {
        [] => owned(&builtins::NAMES),
        [.., "-f" | "--filename" | ">" | ">>"] => {
            let folder = typed.rsplit_once('/').map_or("", |(folder, _)| folder);
            disk.list(folder).unwrap_or_default()
        }
        [.., "-o" | "--output"] => owned(&["json", "jsonpath=", "name", "wide", "yaml"]),
        [.., "-n" | "--namespace"] => names("namespace"),
        ["why"] => names("pod"),
        ["kubectl" | "k"] => owned(&kubectl::VERBS),
        ["kubectl" | "k", ..] if typed.starts_with('-') => kubectl::flag_names(&before[1..]),
        ["kubectl" | "k", "rollout"] => {
            owned(&["history", "pause", "restart", "resume", "status", "undo"])
        }
        ["kubectl" | "k", "set"] => owned(&["image"]),
        ["kubectl" | "k", "create"] => owned(&["deployment", "namespace"]),
        ["kubectl" | "k", "cordon" | "uncordon" | "drain", ..] => names("node"),
        ["kubectl" | "k", ..] if let Some((kind, _)) = typed.split_once('/') => names(kind)
            .iter()
            .map(|name| format!("{kind}/{name}"))
            .collect(),
        ["kubectl" | "k", ref rest @ ..] => match rest
            .iter()
            .find(|word| Kind::named(word, &session.store).is_ok())
        {
            Some(kind) => names(kind),
            None => kinds::words(typed),
        },
        _ => Vec::new(),
    };
    choices.retain(|choice| choice.starts_with(typed));
    choices.sort();
    choices.dedup();
    // As in bash, a word that is whole is followed by a space.
    if let [word] = &mut choices[..]
        && !word.ends_with(['/', '='])
    {
        word.push(' ');
    }
    (line.len() - typed.len(), choices)
}
