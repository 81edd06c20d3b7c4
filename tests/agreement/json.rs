//! The JSON parser agrees with `serde_json`, and makes sense of half-typed text.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::base::{FileId, Span};
use crate::content::format::json::*;

#[test]
fn a_half_typed_text_gives_a_tree_and_an_error() {
    for (text, expected) in [
        (r#"{ "a": [1, { "b": "c"#, json!({ "a": [1, { "b": "c" }] })),
        ("{ \"ty\n \"b\": 2 }", json!({ "ty": null, "b": 2 })),
        (r#"{ "a":  "b": 2 }"#, json!({ "a": null, "b": 2 })),
        (r#"{ a: tr, "b": [1 2 }"#, json!({ "a": null, "b": [1, 2] })),
    ] {
        let Parsed { root, error, .. } = parse(text, FileId(0));
        assert!(error.is_some(), "{text}");
        assert_eq!(Item::new(&root).to_value(text), expected);
    }
}

#[test]
fn damaged_text_is_read_as_serde_json_reads_it() {
    let sample = r#"{"a\"é": [-1.5E+3, 0, "\\\u00e9", [], {},], /* b */ "c": {"": null}} // d"#;
    let pieces = Vec::from_iter("{}[],:\"\\/*\n\t 0-.eé\u{A0}".chars());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..20_000 {
        let mut text = Vec::from_iter(sample.chars());
        for _ in 0..random.random_range(0..4) {
            let at = random.random_range(0..text.len());
            let removed = at..at + random.random_range(0..2);
            text.splice(removed, pieces.get(random.random_range(0..pieces.len() + 8)).copied());
        }
        let text = String::from_iter(text);
        let expected: Option<Value> = serde_json::from_str(&to_strict_json(&text)).ok();
        assert_eq!(parse_value(&text), expected, "{text}");
    }
}

#[test]
fn names_sort_as_text_does_however_alike_they_begin() {
    let long = "sixteen_letters_";
    let mut names =
        ["b", "é", "a\0", "ab", "", "a", "Z", &format!("{long}b"), &format!("{long}a"), long];
    let entry = |name: &str| (Spanned { value: name.into(), span: Span::default() }, ());
    let named = Named(names.map(entry).into());
    names.sort_unstable();
    assert_eq!(named.sorted().iter().map(|(name, ())| name.as_str()).collect::<Vec<_>>(), names);
}
