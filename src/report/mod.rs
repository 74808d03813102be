//! An analysis as text, JSON, JUnit, SARIF or a plot.

#[cfg(feature = "cli")]
pub mod check;
pub mod expect;
#[cfg(feature = "cli")]
pub mod sweep;
#[cfg(feature = "cli")]
pub mod test;
#[cfg(feature = "cli")]
mod wait;

/// A command line that a POSIX shell reads back as these words.
#[cfg(feature = "cli")]
pub fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|word| {
        let word = crate::spec::printable(word.as_ref());
        let is_plain = !word.is_empty()
            && word
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "-_./=,:".contains(letter));
        if is_plain {
            word.into_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    });
    std::iter::once("podsim".to_owned())
        .chain(quoted)
        .collect::<Vec<_>>()
        .join(" ")
}
