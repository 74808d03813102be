//! Keeps the values of headers out of what gets posted.

use super::Report;
use super::words::fix_yaml;
use crate::analysis::check::Checked;
use crate::spec::{Container, Handler, MASK};

/// Whether a word of a command line may hold a header, or announce one as `curl -sH` does.
fn speaks_of_headers(text: &str) -> bool {
    let is_flag = |word: &str| word.starts_with('-') && word.contains('H');
    text.to_lowercase().contains("header") || text.split([' ', '[', ',', '"', '\'']).any(is_flag)
}

fn mask(handler: &mut Handler) {
    match handler {
        Handler::HttpGet { http_headers, .. } => {
            for header in http_headers {
                header.value = MASK.to_owned();
            }
        }
        Handler::Exec { command } if command.iter().any(|word| speaks_of_headers(word)) => {
            *command = vec![MASK.to_owned()];
        }
        _ => {}
    }
}

impl Report<'_> {
    /// The probes of a fix as YAML.
    pub(super) fn fix(&self, checked: &Checked, fixed: &Container) -> String {
        fix_yaml(checked, fixed, if self.is_posted { mask } else { |_| {} })
    }

    /// The inputs and flags of a replay.
    pub(super) fn inputs(&self) -> impl Iterator<Item = String> {
        self.words.iter().map(|word| match word.split_once('=') {
            Some((field, _)) if self.is_posted && speaks_of_headers(&word.replace('=', " ")) => {
                format!("{field}={MASK}")
            }
            _ => word.clone(),
        })
    }
}
