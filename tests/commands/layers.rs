//! Imports run one way: a module uses only those above it in the architecture page's table.

use std::fs;
use std::path::Path;

use crate::common::repository;

/// As paths such as `lang/check`, lowest first.
fn modules() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/internals/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|part| part.starts_with("Modules")).unwrap();
    table
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split('`').next()?.into()))
        .collect()
}

/// The row of the innermost module that a path lies in.
fn row_of(path: &str, modules: &[String]) -> Option<usize> {
    let holds = |module: &String| {
        path.strip_prefix(module)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
    };
    (0..modules.len()).filter(|&row| holds(&modules[row])).max_by_key(|&row| modules[row].len())
}

/// The paths that a file's code names from the crate's root, less those in its tests.
fn imports(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let path = |rest: &str| {
        rest.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c))
            .next()
            .unwrap()
            .replace("::", "/")
    };
    lines.flat_map(|line| line.split("crate::").skip(1).map(path)).collect()
}

fn sources(folder: &Path, found: &mut Vec<(String, String)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path
            .strip_prefix(repository().join("src"))
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        match path.is_dir() {
            _ if name.contains("tests") || name == "lib.rs" || name == "main.rs" => {}
            true => sources(&path, found),
            false => found.push((name, fs::read_to_string(path).unwrap())),
        }
    }
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let (modules, mut files, mut faults) = (modules(), Vec::new(), Vec::new());
    sources(&repository().join("src"), &mut files);
    for (name, source) in &files {
        let own = row_of(name, &modules);
        for import in imports(source) {
            let row = row_of(&import, &modules);
            faults.extend((row.is_none() || row > own).then(|| format!("{name} uses {import}")));
        }
    }
    assert!(faults.is_empty() && files.len() > 100, "{faults:#?}");
}

#[test]
fn each_module_says_what_it_must_never_know() {
    for module in modules() {
        let read =
            |ending: &str| fs::read_to_string(repository().join(format!("src/{module}{ending}")));
        let source = read("/mod.rs").or_else(|_| read(".rs")).expect(&module);
        let comment = Vec::from_iter(source.lines().take_while(|line| line.starts_with("//!")));
        assert!(comment.concat().contains("never"), "{module}: {comment:?}");
    }
}
