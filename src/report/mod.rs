//! An analysis as text, JSON, JUnit or a plot.

pub mod expect;
pub mod golden;
mod outcome;
pub mod sweep;
#[cfg(feature = "suite")]
pub mod test;
mod wait;

use crate::spec::printable;

/// A command line that a POSIX shell reads back as these words.
pub fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=,:".contains(letter);
    let mut line = "podsim".to_owned();
    for word in words {
        let word = printable(word.as_ref());
        if !word.is_empty() && word.chars().all(is_plain) {
            line += &format!(" {word}");
        } else {
            line += &format!(" '{}'", word.replace('\'', r"'\''"));
        }
    }
    line
}
