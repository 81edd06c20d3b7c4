//! How well a search matches an entry of the palette.

/// The best is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Exact,
    /// The title is the search with `on` before it.
    Trigger,
    Prefix,
    /// Each word of the search starts a word of the title.
    Words,
    /// The title has each, perhaps inside a word.
    Parts,
    Help,
}

/// `wanted` are the [`words`] of a search. An empty one matches everything alike.
pub fn relevance(wanted: &[String], title: &str, help: &str) -> Option<Relevance> {
    let title = words(title);
    let (whole, start) = (title.join(" "), wanted.join(" "));
    let starts_one = |word: &String, among: &[String]| among.iter().any(|it| it.starts_with(word));
    if wanted.is_empty() || whole == start {
        Some(Relevance::Exact)
    } else if whole.strip_prefix("on ") == Some(&start) {
        Some(Relevance::Trigger)
    } else if whole.starts_with(&start) {
        Some(Relevance::Prefix)
    } else if wanted.iter().all(|word| starts_one(word, &title)) {
        Some(Relevance::Words)
    } else if wanted.iter().all(|word| whole.contains(word)) {
        Some(Relevance::Parts)
    } else {
        let all = [title, words(help)].concat();
        wanted.iter().all(|word| starts_one(word, &all)).then_some(Relevance::Help)
    }
}

pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
