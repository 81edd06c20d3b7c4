//! Checks that the manual's links lead somewhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn pages_in_docs() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
    };
    entries(repository().join("docs")).flat_map(entries).filter(|path| is_page(path)).collect()
}

/// The lines that are outside blocks of code.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    text.lines().filter(move |line| {
        is_code ^= line.trim_start().starts_with("```");
        !is_code
    })
}

/// The targets of links and pictures, in Markdown or in HTML, but for those on other sites.
fn targets(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in prose(text) {
        for (open, close) in [("](", ')'), ("src=\"", '"'), ("href=\"", '"')] {
            found.extend(line.split(open).skip(1).filter_map(|rest| rest.split(close).next()));
        }
    }
    found.retain(|target| !target.contains("://"));
    found
}

/// The anchors that GitHub gives to headings.
fn anchors(text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for line in prose(text).filter(|line| line.starts_with('#')) {
        let mut name = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let (mut anchor, mut repeats) = (name.clone(), 0);
        while !found.insert(anchor) {
            repeats += 1;
            anchor = format!("{name}-{repeats}");
        }
    }
    found
}

/// The targets in `text` that would lead nowhere if it were the text of `page`.
fn broken<'a>(page: &Path, text: &'a str) -> Vec<&'a str> {
    let own_anchors = anchors(text);
    let resolves = |target: &str| match target.split_once('#') {
        Some(("", anchor)) => own_anchors.contains(anchor),
        Some((file, anchor)) => {
            let path = page.with_file_name(file);
            path.is_file() && is_page(&path) && anchors(&read(&path)).contains(anchor)
        }
        None => !target.is_empty() && page.with_file_name(target).exists(),
    };
    targets(text).into_iter().filter(|target| !resolves(target)).collect()
}

#[test]
fn every_link_picture_and_anchor_resolves() {
    let mut faults = Vec::new();
    for page in pages_in_docs()
        .into_iter()
        .chain(["README.md", "docs/README.md"].map(|it| repository().join(it)))
    {
        let text = read(&page);
        let fault = |target| format!("{}: {target}", page.display());
        faults.extend(broken(&page, &text).into_iter().map(fault));
    }
    assert!(faults.is_empty(), "these lead nowhere:\n{}", faults.join("\n"));
}

#[test]
fn the_index_links_to_every_page() {
    let (docs, index) = (repository().join("docs"), read(&repository().join("docs/README.md")));
    let linked = Vec::from_iter(targets(&index).iter().map(|target| docs.join(target)));
    for page in pages_in_docs() {
        assert!(linked.contains(&page), "docs/README.md has no link to {}", page.display());
    }
}

#[test]
fn each_sort_of_broken_link_is_found() {
    let text = "\
# The `on_key` node, twice
## The `on_key` node, twice
[a](#the-on_key-node-twice-1) [b](../README.md#wireplay) [c](../src) [d](https://example.com/#x)
[e](gone.md) ![f](gone.png) <img src=\"lost.png\">
[g](#the-on_key-node-twice-2) [h](../README.md#gone) [i](#code)
```sh
# code
[j](unread.md)
```
";
    assert_eq!(
        broken(&repository().join("docs/page.md"), text),
        [
            "gone.md",
            "gone.png",
            "lost.png",
            "#the-on_key-node-twice-2",
            "../README.md#gone",
            "#code"
        ]
    );
}
