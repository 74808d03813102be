//! Splits a line into commands and their words, as `sh` would.

use std::iter::Peekable;
use std::str::Chars;

use super::{Done, not_simulated};

#[derive(Default)]
pub struct Pipeline {
    /// None of them is empty.
    pub commands: Vec<Vec<String>>,
    pub redirect: Option<Redirect>,
    /// It follows `&&`.
    pub needs_success: bool,
}

pub struct Redirect {
    pub path: String,
    pub appends: bool,
}

enum Token {
    Word(String),
    Operator(&'static str),
}

pub fn parse(line: &str) -> Done<Vec<Pipeline>> {
    let line = line.trim();
    let line = line.strip_prefix("$ ").unwrap_or(line).trim_start();
    let unexpected = |token: &str| format!("podsim: syntax error near `{token}`");
    let (mut pipelines, mut pipeline, mut words) = (Vec::new(), Pipeline::default(), Vec::new());
    let mut tokens = tokens(line)?.into_iter().chain([Token::Operator(";")]);
    while let Some(token) = tokens.next() {
        match token {
            Token::Word(word) => words.push(word),
            Token::Operator(sign @ (">" | ">>")) => match tokens.next() {
                Some(Token::Word(path)) => {
                    pipeline.redirect = Some(Redirect {
                        path,
                        appends: sign == ">>",
                    })
                }
                _ => return Err(unexpected(sign)),
            },
            Token::Operator(";")
                if words.is_empty()
                    && pipeline.commands.is_empty()
                    && pipeline.redirect.is_none() => {}
            Token::Operator(sign) if words.is_empty() => return Err(unexpected(sign)),
            Token::Operator("|") if pipeline.redirect.is_some() => return Err(unexpected("|")),
            Token::Operator(sign) => {
                pipeline.commands.push(std::mem::take(&mut words));
                if sign != "|" {
                    pipelines.push(std::mem::take(&mut pipeline));
                    pipeline.needs_success = sign == "&&";
                }
            }
        }
    }
    Ok(pipelines)
}

/// The rest of a `set`. Its YAML needs no quotes, but may have those that `--set` would need.
fn setting(letters: &mut Peekable<Chars<'_>>) -> String {
    let (mut text, mut quote) = (String::new(), None);
    while let Some(letter) = letters.next_if(|it| quote.is_some() || !";&".contains(*it)) {
        match quote {
            Some(open) if open == letter => quote = None,
            None if "'\"".contains(letter) => quote = Some(letter),
            _ => {}
        }
        text.push(letter);
    }
    let text = text.trim();
    let quoted = ['\'', '"']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.unwrap_or(text).to_owned()
}

fn tokens(line: &str) -> Done<Vec<Token>> {
    let (mut tokens, mut word) = (Vec::new(), None::<String>);
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        let mut doubles = || letters.next_if_eq(&letter).is_some();
        let operator = match letter {
            '#' if word.is_none() => break,
            '>' if word.as_deref() == Some("2") => return Err(not_simulated("`2>`")),
            '>' => Some(if doubles() { ">>" } else { ">" }),
            ';' => Some(";"),
            '|' if !doubles() => Some("|"),
            '&' if doubles() => Some("&&"),
            '|' => return Err(not_simulated("`||`")),
            '&' | '<' | '`' | '$' => return Err(not_simulated(&format!("the shell's {letter}"))),
            _ if letter.is_whitespace() => {
                if word.as_deref() == Some("set") && !matches!(tokens.last(), Some(Token::Word(_)))
                {
                    tokens.extend(word.replace(setting(&mut letters)).map(Token::Word));
                }
                None
            }
            _ => {
                extend_word(letter, &mut letters, word.get_or_insert_default())?;
                continue;
            }
        };
        tokens.extend(word.take().map(Token::Word));
        tokens.extend(operator.map(Token::Operator));
    }
    tokens.extend(word.map(Token::Word));
    Ok(tokens)
}

/// Slides and word processors curl quotes, so those count too.
fn extend_word(first: char, letters: &mut Peekable<Chars<'_>>, word: &mut String) -> Done {
    let closers = match first {
        '\'' => "'",
        '"' => "\"",
        '‘' | '’' => "’",
        '“' | '”' => "”",
        '\\' => {
            word.extend(letters.next());
            return Ok(());
        }
        _ => {
            word.push(first);
            return Ok(());
        }
    };
    while let Some(letter) = letters.next() {
        match letter {
            _ if closers.contains(letter) => return Ok(()),
            '\\' if first == '"' => {
                word.push(letters.next_if(|it| "\"\\$`".contains(*it)).unwrap_or('\\'))
            }
            _ => word.push(letter),
        }
    }
    Err(format!("podsim: the quote {first} is not closed"))
}
