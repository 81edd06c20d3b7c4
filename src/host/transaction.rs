//! Changes several files, or none of them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::disk::{cause, read_limited};

/// New contents for a file, to be written only while it still holds the old.
pub struct Replacement {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// A replacement with both contents written beside the file, so that undoing it needs no room.
struct Staged<'a> {
    replacement: &'a Replacement,
    /// Where the path leads once links are followed.
    real: PathBuf,
    new: TempPath,
    old: TempPath,
}

pub fn replace_all(replacements: &[Replacement]) -> Result<(), String> {
    swap(stage(replacements)?)
}

fn stage(replacements: &[Replacement]) -> Result<Vec<Staged<'_>>, String> {
    let (mut staged, mut seen) = (Vec::new(), BTreeSet::new());
    for replacement in replacements {
        let Replacement { path, old, new } = replacement;
        let failure = |error| failure(path, &error);
        let real = path.canonicalize().map_err(failure)?;
        // Links may give one file several paths.
        if seen.insert(real.clone()) {
            let [new, old] = [new, old].map(|bytes| write_beside(&real, bytes).map_err(failure));
            staged.push(Staged { replacement, real, new: new?, old: old? });
        }
    }
    replacements.iter().try_for_each(check_unchanged)?;
    Ok(staged)
}

fn write_beside(real: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let permissions = real.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = NamedTempFile::with_prefix_in(".wireplay-", real.parent().unwrap_or(real))
        .map_err(|error| io::Error::from(error.kind()))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

pub(super) fn failure(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {}", path.display(), cause(error))
}

fn check_unchanged(Replacement { path, old, .. }: &Replacement) -> Result<(), String> {
    match read_limited(path, old.len()) {
        Ok(bytes) if bytes == *old => Ok(()),
        _ => Err(format!("{} has changed on disk since it was read", path.display())),
    }
}

fn swap(staged: Vec<Staged>) -> Result<(), String> {
    let put = |file: TempPath, real: &Path| {
        file.persist(real).map_err(|stuck| failure(real, &stuck.error))
    };
    let mut done: Vec<(TempPath, PathBuf)> = Vec::new();
    for Staged { replacement, real, new, old } in staged {
        if let Err(mut message) = check_unchanged(replacement).and_then(|()| put(new, &real)) {
            for stuck in done.into_iter().filter_map(|(old, real)| put(old, &real).err()) {
                message += &format!("; and one change could not be undone: {stuck}");
            }
            return Err(message);
        }
        done.push((old, real));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn three_files() -> (tempfile::TempDir, [Replacement; 3]) {
        let folder = tempfile::tempdir().unwrap();
        let replacements = ["a", "b", "c"].map(|name| {
            let path = folder.path().join(name);
            fs::write(&path, "old").unwrap();
            Replacement { path, old: "old".into(), new: "new".into() }
        });
        (folder, replacements)
    }

    fn contents(folder: &tempfile::TempDir) -> Vec<String> {
        let paths: BTreeSet<_> =
            fs::read_dir(folder).unwrap().map(|at| at.unwrap().path()).collect();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn a_file_saved_since_it_was_read_stops_them_all() {
        let (folder, replacements) = three_files();
        fs::write(&replacements[2].path, "older").unwrap();
        assert!(replace_all(&replacements).unwrap_err().contains("has changed on disk"));
        assert_eq!(contents(&folder), ["old", "old", "older"]);
    }

    #[test]
    fn a_failure_part_way_puts_the_earlier_files_back() {
        let (folder, replacements) = three_files();
        let staged = stage(&replacements).unwrap();
        fs::write(&replacements[2].path, "saved").unwrap();
        assert!(swap(staged).is_err());
        assert_eq!(contents(&folder), ["old", "old", "saved"]);
    }
}
