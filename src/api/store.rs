//! Writing a file so that nothing is lost: no input, no old version and no mode.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::Error;
use crate::input::ErrorKind;
use crate::input::opened::{Role, role_of};

/// Refuses a path that leads to a file which has been read.
pub fn spare_inputs(path: &Path) -> Result<(), Error> {
    if path.is_file() && role_of(path).is_some() {
        let message = format!(
            "the output would replace the input {}; name another file",
            path.display()
        );
        return Err(Error::new(ErrorKind::Unwritable, message));
    }
    Ok(())
}

#[cfg(feature = "cli")]
pub fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    spare_inputs(path)?;
    replace(path, write)
}

pub fn write_golden(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    if role_of(path) != Some(Role::Golden) {
        spare_inputs(path)?;
    }
    replace(path, write)
}

/// Until all is written the text is in a file with no name, so an interrupt leaves nothing behind.
pub fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let failed = |error: io::Error| {
        Error::new(
            ErrorKind::Unwritable,
            format!("cannot write {}: {error}", path.display()),
        )
    };
    // A device or a pipe is written to, not replaced. So is a file that the shell has opened.
    let is_opened = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|name| path.starts_with(name));
    if is_opened || path.exists() && !path.is_file() {
        return write(&mut OpenOptions::new().append(true).open(path).map_err(failed)?);
    }
    let target = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    let existing = folder
        .ancestors()
        .find(|each| each.exists())
        .unwrap_or(folder);
    let mut draft = BufWriter::new(tempfile::tempfile_in(existing).map_err(failed)?);
    let value = write(&mut draft)?;
    let mut publish = || {
        draft.rewind()?;
        std::fs::create_dir_all(folder)?;
        let mut file = AtomicWriteFile::open(&target)?;
        io::copy(draft.get_mut(), file.as_file_mut())?;
        file.commit()
    };
    publish().map_err(failed)?;
    Ok(value)
}
