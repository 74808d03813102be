//! Users' text as Markdown in which it stays text.

use crate::spec::printable;

/// For a paragraph, an item or a cell.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for letter in printable(text).chars() {
        match letter {
            '<' => markdown += "&lt;",
            '>' => markdown += "&gt;",
            '&' => markdown += "&amp;",
            // Whatever its escaping, a forge would notify the user of that name.
            '@' => markdown += "@&#8203;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => markdown.extend(['\\', letter]),
            _ => markdown.push(letter),
        }
    }
    markdown
}

/// A block of code, whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat((longest.unwrap_or(0) + 1).max(3));
    format!("{fence}{language}\n{code}\n{fence}\n")
}
