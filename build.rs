//! Notes what the binary depends on, and which folders' paths an export must not give away.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() -> std::io::Result<()> {
    // The binary holds a copy of each built-in game.
    println!("cargo::rerun-if-changed=graphs");
    println!("cargo::rerun-if-changed=assets/starter");
    println!("cargo::rerun-if-changed=assets/empty");

    let path_in = |variable: &str| env::var_os(variable).map(PathBuf::from).unwrap_or_default();
    let (home, out) = (env::home_dir().unwrap_or_default(), path_in("OUT_DIR"));
    let cargo = env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
    let sysroot = Command::new(path_in("RUSTC")).arg("--print=sysroot").output()?.stdout;
    let rust = Path::new(String::from_utf8_lossy(&sysroot).trim()).join("lib").join("rustlib");
    // A short path such as the home folder's could also be part of a text that the program needs.
    let own = [out.ancestors().nth(3).unwrap_or(&out).into(), path_in("CARGO_MANIFEST_DIR")];
    let own = own.into_iter().filter(|path| path.parent().is_some_and(|it| it.starts_with(&home)));
    let folders = own.chain([cargo.join("registry"), cargo.join("git"), rust]);
    let lines: String = folders.map(|folder| format!("{}\n", folder.display())).collect();
    std::fs::write(out.join("build-folders.txt"), lines)
}
