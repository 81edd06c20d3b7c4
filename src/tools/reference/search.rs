//! How well a search matches a node. The palette, completion and `wireplay nodes` all rank by this.

/// The best is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Exact,
    /// The name is the search with `on` before it.
    Trigger,
    /// The search is the alias at this position.
    Alias(usize),
    Prefix,
    /// Each word of the search starts a word of the name.
    Words,
    /// The search starts the alias at this position, or each of its words starts a word of that.
    AliasPrefix(usize),
    /// The name has each word, perhaps inside one of its own.
    Parts,
    Help,
}

/// What has been typed. Case, spaces and punctuation make no difference, so `BeginPlay` is `begin play`.
pub struct Search {
    words: Vec<String>,
    joined: String,
}

impl Search {
    pub fn new(text: &str) -> Self {
        let words = words(text);
        Self { joined: words.concat(), words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// An empty search matches everything alike.
    pub fn relevance(&self, name: &str, aliases: &str, help: &str) -> Option<Relevance> {
        let name = words(name);
        let whole = name.concat();
        let by_name = if self.is_empty() || whole == self.joined {
            Some(Relevance::Exact)
        } else if name
            .split_first()
            .is_some_and(|(on, rest)| on == "on" && rest.concat() == self.joined)
        {
            Some(Relevance::Trigger)
        } else if whole.starts_with(&self.joined) {
            Some(Relevance::Prefix)
        } else if self.starts_words_of(&name) {
            Some(Relevance::Words)
        } else if self.words.iter().all(|word| name.iter().any(|it| it.contains(word))) {
            Some(Relevance::Parts)
        } else {
            let all = [name, words(aliases), words(help)].concat();
            self.starts_words_of(&all).then_some(Relevance::Help)
        };
        by_name.into_iter().chain(self.among_aliases(aliases)).min()
    }

    pub fn among_aliases(&self, aliases: &str) -> Option<Relevance> {
        // Other engines write `Event Tick`, `OnCollisionEnter` and `OnTriggerEnter2D`.
        let typed = self.joined.as_str();
        let bare = ["on", "event", "when"].iter().find_map(|it| typed.strip_prefix(it));
        let forms = [typed, bare.unwrap_or(typed)];
        let is_form = |alias: &str| {
            let mut endings = forms.iter().filter_map(|form| form.strip_prefix(alias));
            endings.any(|ending| matches!(ending, "" | "s" | "2d"))
        };
        let rate = |(position, alias): (usize, &str)| {
            let alias = words(alias);
            let whole = alias.concat();
            if whole.is_empty() || self.is_empty() {
                None
            } else if is_form(&whole) {
                Some(Relevance::Alias(position))
            } else {
                let is_begun = whole.starts_with(typed) || self.starts_words_of(&alias);
                is_begun.then_some(Relevance::AliasPrefix(position))
            }
        };
        aliases.split(',').enumerate().filter_map(rate).min()
    }

    fn starts_words_of(&self, among: &[String]) -> bool {
        self.words.iter().all(|word| among.iter().any(|it| it.starts_with(word)))
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
