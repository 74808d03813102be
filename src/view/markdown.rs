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

/// The same for a sentence that has code between backticks.
pub fn with_code(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let is_ambiguous = parts.len().is_multiple_of(2) || text.contains("``");
    if is_ambiguous {
        return escaped(text);
    }
    let each = parts
        .iter()
        .enumerate()
        .map(|(place, part)| match place % 2 {
            0 => escaped(part),
            _ => format!("`{}`", printable(part)),
        });
    each.collect()
}

/// A block of code, whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat((longest.unwrap_or(0) + 1).max(3));
    format!("{fence}{language}\n{code}\n{fence}\n")
}

#[cfg(test)]
mod tests {
    use super::with_code;

    #[test]
    fn markup_stays_text_beside_code() {
        assert_eq!(with_code("`<a>` is <b>"), "`<a>` is &lt;b&gt;");
        assert_eq!(with_code("`` <b> `"), r"\`\` &lt;b&gt; \`");
    }
}
