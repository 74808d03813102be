//! Replacing a file without ever leaving half of one.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Error;
use crate::input::ErrorKind;

/// Writes beside the file and then renames, so that an interruption leaves the old file whole.
pub fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let failed = |error: io::Error| {
        Error::new(
            ErrorKind::Unwritable,
            format!("cannot write {}: {error}", path.display()),
        )
    };
    if path.exists() && !path.is_file() {
        // A device or a pipe is written to, not replaced.
        return write(&mut OpenOptions::new().write(true).open(path).map_err(failed)?);
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    let temporary = tempfile::Builder::new()
        .prefix(".podsim")
        .make_in(folder, |path| File::create_new(path))
        .map_err(failed)?;
    let mut buffered = BufWriter::new(temporary);
    let value = write(&mut buffered)?;
    let written = buffered
        .into_inner()
        .map_err(|error| failed(error.into_error()))?;
    written
        .persist(&target)
        .map_err(|error| failed(error.error))?;
    Ok(value)
}
