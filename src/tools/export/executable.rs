//! A copy of this program with a game's bundle at its end.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Command;

use super::private::blank_build_folders;
use crate::content::bundle::{self, TRAILER_BYTES};
use crate::content::format::Files;
use crate::platform::files::{cause, write_atomically};

/// An export has 1 for the last byte, so it knows that it is one even when its end has been cut off.
static MARK: [u8; 24] = *b"wireplay\xF7\x1Bcarries game:\0";

/// The compiler must not take its value for granted, nor make a copy of it.
fn mark() -> &'static [u8; 24] {
    black_box(&MARK)
}

/// The game that this program carries, or why that cannot be read; nothing if it is no export.
pub fn carried() -> Option<Result<Files, String>> {
    if mark()[MARK.len() - 1] != 1 {
        return None;
    }
    let damaged = || "the game in this program is damaged or incomplete".to_string();
    Some(match std::env::current_exe().and_then(|program| read_bundle(&program)) {
        Ok(bytes) => bytes.and_then(|bytes| bundle::unpack(&bytes)).ok_or_else(damaged),
        Err(error) => Err(format!("cannot read the game in this program: {}", cause(&error))),
    })
}

fn read_bundle(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut file = File::open(path)?;
    let (size, mut trailer) = (file.metadata()?.len(), [0; TRAILER_BYTES]);
    if size < TRAILER_BYTES as u64 {
        return Ok(None);
    }
    file.seek(SeekFrom::End(-(TRAILER_BYTES as i64)))?;
    file.read_exact(&mut trailer)?;
    let Some(length) = bundle::length(&trailer) else { return Ok(None) };
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(size.saturating_sub(length)))?;
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Whether a path leads to an export, which a new one may replace.
pub fn is_export(path: &Path) -> bool {
    path.is_file() && matches!(read_bundle(path), Ok(Some(_)))
}

/// Writes the export whole or not at all, and gives its size.
pub fn write(path: &Path, files: &Files) -> Result<usize, String> {
    let mut program = std::env::current_exe().and_then(fs::read).map_err(|error| {
        format!(
            "cannot read this program's own executable, which an export is a copy of: {}",
            cause(&error)
        )
    })?;
    let at = memchr::memmem::find(&program, mark())
        .ok_or("this program cannot be copied: its file is compressed, or has been replaced")?;
    program[at + MARK.len() - 1] = 1;
    blank_build_folders(&mut program);
    if cfg!(target_os = "macos") {
        program =
            signed(&program).map_err(|error| format!("cannot sign the copy: {}", cause(&error)))?;
    }
    program.extend(bundle::pack(files));
    write_atomically(path, &program)?;
    #[cfg(unix)]
    let_readers_run(path)
        .map_err(|error| format!("cannot make {} executable: {}", path.display(), cause(&error)))?;
    Ok(program.len())
}

/// macOS kills a program that has changed since it was signed.
fn signed(program: &[u8]) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("game");
    fs::write(&copy, program)?;
    match Command::new("codesign").args(["--force", "--sign", "-"]).arg(&copy).output()? {
        ran if ran.status.success() => fs::read(copy),
        ran => Err(io::Error::other(String::from_utf8_lossy(&ran.stderr).trim())),
    }
}

#[cfg(unix)]
fn let_readers_run(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    match mode | (mode & 0o444) >> 2 {
        wanted if wanted == mode => Ok(()),
        wanted => fs::set_permissions(path, fs::Permissions::from_mode(wanted)),
    }
}
