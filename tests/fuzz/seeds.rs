//! Writes each target's first inputs and its dictionary into a folder.

#[allow(dead_code, reason = "only its reader of cases is used")]
#[path = "../engine/language/mod.rs"]
mod language;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

// The engine calls its counters.
use libfuzzer_sys as _;
use serde_json::json;
use wireplay::fuzzing::{GRAPH, TARGETS, bundled};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn main() {
    let folder = std::env::args().nth(1).expect("name a folder");
    for target in TARGETS {
        let (corpus, mut seeds) = (Path::new(&folder).join(target.name), (target.seeds)());
        if target.name == GRAPH.name {
            seeds.extend(language_cases());
        }
        fs::create_dir_all(&corpus).unwrap();
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
        }
        fs::write(corpus.with_extension("dict"), dictionary(&seeds)).unwrap();
    }
}

fn language_cases() -> Vec<String> {
    let bundle = |case: &str| {
        let case = language::Case::read(case.split_once('\n').unwrap().1);
        let script = json!({ "format": 1, "trace": { "level": "values" }, "script": case.script });
        let graphs = case.graphs.iter().enumerate();
        let graphs = graphs.map(|(at, graph)| (format!("components/{at}.json"), graph.to_string()));
        bundled(case.game, graphs.chain([("script.json".into(), script.to_string())]))
    };
    let files = fs::read_dir(format!("{ROOT}/tests/engine/language")).unwrap();
    let paths = files.filter_map(|file| Some(file.ok()?.path())).filter(|path| !path.ends_with("mod.rs"));
    let texts = paths.filter_map(|path| fs::read_to_string(path).ok());
    texts.flat_map(|text| Vec::from_iter(format!("\n{text}").split("\n== ").skip(1).map(bundle))).collect()
}

/// The words of the seeds, and marks that they lack.
fn dictionary(seeds: &[String]) -> String {
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let words = seeds.iter().flat_map(|seed| seed.split(is_gap));
    let words = words.filter(|word| (2..32).contains(&word.len()));
    let marks = r"\xEF\xBB\xBF \xFF\xFE \xE2\x80\xAE \xE2\x80\x9C \xC2\x9B \x1B \x0D\x0A \\u001b \\ud800
        // /* */ <<<<<<< NaN Infinity 1e999 &amp; &#27; <![CDATA[ ]]> {} map<text, {1:";
    let entries = BTreeSet::from_iter(words.chain(marks.split_whitespace()));
    entries.iter().map(|entry| format!("\"{entry}\"\n")).collect()
}
