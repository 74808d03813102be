//! Keys that the scenario format does not have.

use super::Key;
use crate::input::document::diagnostic::{Diagnostic, suggest};
use crate::input::document::field::Field;

impl Field<'_> {
    /// Reports the keys that a scenario does not have here.
    pub fn check_keys(&self, keys: &[Key]) -> &Self {
        let names: Vec<&str> = keys.iter().map(|key| key.name).collect();
        for (name, field) in self
            .entries()
            .into_iter()
            .filter(|(name, _)| !names.contains(name))
        {
            let place = if self.path.is_empty() {
                "a scenario"
            } else {
                &self.path
            };
            self.log.add(
                Diagnostic::error(format!("unknown key `{name}` in {place}"))
                    .at(field.key_origin)
                    .help(suggest(name, &names)),
            );
        }
        self
    }
}
