//! Text that every layer has to show.

/// Users' text with nothing in it that a terminal would obey or that XML forbids. Line breaks become spaces.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let replace = |letter: char| {
        if letter.is_whitespace() {
            ' '
        } else {
            char::REPLACEMENT_CHARACTER
        }
    };
    text.chars()
        .map(|letter| {
            if is_unsafe(letter) {
                replace(letter)
            } else {
                letter
            }
        })
        .collect()
}

pub fn plural(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A rate or a count that need not be whole: to three digits, or all of its whole ones.
pub fn about(number: f64) -> String {
    let decimals = match number {
        ..1.0 => 3,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => return format!("{number:.0}"),
    };
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// As `a, b and c`, with `and` or `or` as `last`.
pub fn in_prose(items: &[impl AsRef<str>], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($name:ident, $pattern:expr) => {
        static $name: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
    };
}
pub(crate) use pattern;
