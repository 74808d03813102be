//! The files that this process has read, so that no output replaces one.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use file_id::{FileId, get_file_id};

/// Why a file was read. Only a golden may be replaced, and only by its update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Golden,
    Input,
}

/// By identity, since links give a file many paths.
static OPENED: OnceLock<Mutex<HashMap<FileId, Role>>> = OnceLock::new();

/// Only a command keeps track. In a process that lives long, new files get the identities of deleted ones.
#[cfg(feature = "cli")]
pub fn keep_track() {
    OPENED.get_or_init(Mutex::default);
}

pub fn note(path: &Path, role: Role) {
    // The shell may have made a file the standard input.
    let path = if path == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        path
    };
    if let Some(opened) = OPENED.get()
        && let Ok(id) = get_file_id(path)
    {
        let mut opened = opened.lock().expect("no holder panics");
        let known = opened.entry(id).or_insert(role);
        *known = role.max(*known);
    }
}

pub fn role_of(path: &Path) -> Option<Role> {
    let id = get_file_id(path).ok()?;
    OPENED
        .get()?
        .lock()
        .expect("no holder panics")
        .get(&id)
        .copied()
}
