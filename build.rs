//! Rebuilds the binary when a built-in game changes, since it holds a copy of each.

fn main() {
    println!("cargo::rerun-if-changed=graphs");
    println!("cargo::rerun-if-changed=assets/starter");
}
