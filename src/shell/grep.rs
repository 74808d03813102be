//! `grep`, of a pipe or a file.

use regex_lite::RegexBuilder;

use super::kubectl::flags::Flags;
use super::{Context, Done};

const FLAGS: &str = "ignore-case|i invert-match|v extended-regexp|E fixed-strings|F word-regexp|w count|c \
    after-context|A= before-context|B= context|C= regexp|e=";

pub fn run(words: &[String], cx: &mut Context<'_>) -> Done {
    let usage = || "usage: grep [-cEFivw] [-A N] [-B N] [-C N] PATTERN [FILE]".to_owned();
    let flags = Flags::parse("grep", FLAGS, words).map_err(|_| usage())?;
    let (mut patterns, mut rest) = (
        flags.all("regexp"),
        flags.words.iter().chain(&flags.after_dashes),
    );
    if patterns.is_empty() {
        patterns.push(rest.next().ok_or_else(usage)?);
    }
    let text = match rest.next() {
        Some(path) => cx
            .disk
            .read(path)
            .map_err(|error| format!("grep: {path}: {error}"))?,
        None => cx.input.take().ok_or_else(usage)?,
    };
    let each = patterns.iter().map(|pattern| match () {
        () if flags.has("fixed-strings") => regex_lite::escape(pattern),
        () if flags.has("extended-regexp") => (*pattern).to_owned(),
        () => extended(pattern),
    });
    let edge = if flags.has("word-regexp") { r"\b" } else { "" };
    let pattern = format!("{edge}(?:{}){edge}", each.collect::<Vec<_>>().join("|"));
    let regex = RegexBuilder::new(&pattern)
        .case_insensitive(flags.has("ignore-case"))
        .build();
    let regex = regex.map_err(|error| format!("grep: {error}"))?;

    let lines: Vec<&str> = text.lines().collect();
    let is_found = |&place: &usize| regex.is_match(lines[place]) != flags.has("invert-match");
    let found: Vec<usize> = (0..lines.len()).filter(is_found).collect();
    let context = |name| {
        let given = flags.get(name).or(flags.get("context"));
        given
            .map_or(Ok(0), str::parse::<usize>)
            .map_err(|_| usage())
    };
    let (before, after) = (context("before-context")?, context("after-context")?);
    if flags.has("count") {
        cx.out.say(found.len().to_string());
    }
    let mut next = 0;
    for &place in found.iter().filter(|_| !flags.has("count")) {
        let from = place.saturating_sub(before).max(next);
        if next > 0 && from > next && before.max(after) > 0 {
            cx.out.say("--");
        }
        next = place.saturating_add(after).min(lines.len() - 1) + 1;
        lines[from..next].iter().for_each(|line| cx.out.say(line));
    }
    if found.is_empty() {
        Err(String::new())
    } else {
        Ok(())
    }
}

/// In a basic expression these signs stand for themselves, and are operators after a backslash.
fn extended(basic: &str) -> String {
    const SIGNS: &str = "|+?(){}";
    let (mut pattern, mut letters) = (String::new(), basic.chars());
    while let Some(letter) = letters.next() {
        match (letter, (letter == '\\').then(|| letters.next()).flatten()) {
            (_, Some(sign)) if SIGNS.contains(sign) => pattern.push(sign),
            (_, Some(escaped)) => pattern.extend(['\\', escaped]),
            _ if SIGNS.contains(letter) => pattern.extend(['\\', letter]),
            _ => pattern.push(letter),
        }
    }
    pattern
}
