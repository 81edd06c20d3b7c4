//! Completion: what can stand at the cursor, and the edit that puts it there.

mod declarations;
mod new_file;
mod nodes;
mod template;

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::cursor::{Cursor, Expression};
use super::mend::{Hole, Mended};
use super::{File, kind_of};
use crate::base::Spelling;
use crate::base::words::continues_identifier;
use crate::tools::diagram::{Category, Diagram, Word, open_brackets};
use crate::tools::literals::as_text;
use crate::tools::reference::{Page, Relevance, Search};
use crate::tools::schema::FileKind;

pub struct Completion {
    pub label: String,
    /// For a type of node: what the editor should match the typed text against, which changes as more is typed.
    pub filter: Option<String>,
    pub category: Category,
    pub detail: String,
    pub help: Page,
    /// What it replaces.
    pub range: Range<usize>,
    pub text: String,
    /// The same with stops, for an editor that has snippets.
    pub snippet: Option<String>,
    /// Where a comma must be added before it.
    pub comma: Option<usize>,
}

/// A completion, before it is fitted to what has been typed.
struct Proposal {
    label: String,
    category: Category,
    detail: String,
    help: Page,
    /// A whole value, or a whole entry with its key.
    template: String,
}

impl Proposal {
    fn new(label: &str, category: Category, template: String) -> Self {
        Self {
            label: label.into(),
            category,
            detail: String::new(),
            help: Page::default(),
            template,
        }
    }

    fn literal(value: &Value, category: Category) -> Self {
        Self::new(&as_text(value), category, value.to_string())
    }

    fn name(name: &str, category: Category) -> Self {
        Self::new(name, category, template::quoted(name))
    }

    fn key(key: &str, value: &str) -> Self {
        Self::new(key, Category::Key, template::entry(key, value))
    }

    /// The form of a vector, a colour or a list, which no list of words would show.
    fn form(blank: String) -> Option<Self> {
        let label = template::as_plain_text(&blank);
        let label = label.trim_matches('"');
        label.starts_with(['[', '#']).then(|| Self::new(label, Category::Value, blank))
    }

    fn detailed(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }

    fn helped(mut self, help: &str) -> Self {
        self.help.paragraph(help);
        self
    }

    fn replacing(self, range: Range<usize>, comma: Option<usize>) -> Completion {
        let Self { label, category, detail, help, template } = self;
        let (text, snippet) = (template::as_plain_text(&template), template::as_snippet(&template));
        Completion { label, filter: None, category, detail, help, range, text, snippet, comma }
    }

    /// Keeps the quotes that are there and adds those that are not. Gives nothing for what cannot go in quotes.
    fn filling(mut self, hole: &Hole) -> Option<Completion> {
        let mut range = hole.written.clone();
        if hole.has_colon {
            self.template = template::quoted(&self.label);
        }
        if hole.needs_comma_after {
            self.template.push(',');
        }
        if hole.is_quoted {
            self.template = self.template.strip_prefix('"')?.into();
        }
        if hole.is_closed {
            match self.template.strip_suffix('"') {
                Some(open) => self.template = open.into(),
                None => range.end += 1,
            }
        }
        Some(self.replacing(range, hole.comma_before))
    }
}

impl File<'_> {
    /// Best first. The editor narrows them down to what has been typed.
    pub fn complete(self, offset: usize) -> Vec<Completion> {
        let mut ranked = Vec::from_iter(self.all_that_fit(offset).into_iter().map(|mut it| {
            let relevance = self.match_node(&mut it, offset);
            // In an expression, having the right type counts for more.
            (relevance.filter(|_| it.category == Category::Graph), it)
        }));
        ranked.sort_by_key(|(relevance, _)| *relevance);
        ranked.into_iter().map(|(_, completion)| completion).collect()
    }

    /// Sets the filter of a completion that is a type of node, so that the editor keeps it if an alias is typed.
    fn match_node(self, completion: &mut Completion, offset: usize) -> Option<Relevance> {
        let is_type = matches!(completion.category, Category::Graph | Category::Function);
        let node = self.analysis().registry().get(&completion.label).filter(|_| is_type)?;
        let typed = self.text.get(completion.range.start..offset).unwrap_or_default();
        let search = Search::new(typed);
        let relevance = search.relevance(node.name, node.aliases, "").unwrap_or(Relevance::Help);
        completion.filter = Some(match relevance {
            Relevance::Alias(_) | Relevance::AliasPrefix(_) => format!("{typed} {}", node.name),
            _ => node.name.into(),
        });
        Some(relevance)
    }

    fn all_that_fit(self, offset: usize) -> Vec<Completion> {
        let (Some(kind), mended) = (kind_of(self.path), Mended::new(self.text, Some(offset)))
        else {
            return Vec::new();
        };
        let Some(hole) = &mended.hole else {
            let word = self.text[..offset].trim_end_matches(continues_identifier).len()..offset;
            let is_blank = !self.text.contains('{') && self.text[offset..].trim().is_empty();
            return Vec::from_iter(is_blank.then(|| self.new_file().replacing(word, None)));
        };
        let cursor = Cursor::new(kind, &mended, hole.start);
        let diagram = self.diagram(&cursor);
        if let Some(expression) = cursor.expression(self.analysis().registry()) {
            return self.in_expression(&cursor, &diagram, &expression, hole, offset);
        }
        let mut proposals = match (kind, &cursor.steps[..]) {
            (FileKind::Graph, ["nodes", _, "allow", ..]) => self.in_declarations(&cursor, &diagram),
            (FileKind::Graph, ["nodes", _, ..]) => self.in_nodes(&cursor, &diagram, hole),
            _ => self.in_declarations(&cursor, &diagram),
        };
        let mut seen = FxHashSet::default();
        proposals.retain(|it| seen.insert(it.label.clone()));
        if cursor.is_key {
            let others =
                cursor.above(1).children().filter(|it| it.start() != cursor.item().start());
            let taken: FxHashSet<&str> = others.map(|it| it.name()).collect();
            proposals.retain(|it| it.category == Category::Graph || !taken.contains(&*it.label));
        }
        proposals.into_iter().filter_map(|proposal| proposal.filling(hole)).collect()
    }

    fn in_expression(
        self,
        cursor: &Cursor,
        diagram: &Diagram,
        expression: &Expression,
        hole: &Hole,
        offset: usize,
    ) -> Vec<Completion> {
        let typed = expression.before(offset);
        let (start, mut words) =
            self.analysis().words(diagram, typed, &self.wanted(cursor, diagram));
        if matches!(cursor.steps[..], [_, _, key] if !matches!(key, "expect" | "until" | "print"))
            && open_brackets(typed).is_empty()
        {
            words.retain(|word| matches!(word.category, Category::Variable | Category::Field));
        }
        let has_self =
            matches!(cursor.steps[..], ["script", _, "expect"]) && cursor.has_sibling("on");
        if matches!(cursor.kind, FileKind::Script) && !has_self {
            let needs_flow =
                |name: &str| matches!(name.split('.').next(), Some("self" | "@self" | "local"));
            words.retain(|word| !needs_flow(&word.text));
        }

        let quote = typed[..start].chars().next_back().filter(|c| matches!(c, '\'' | '"'));
        let after = &expression.text[typed.len()..];
        let rest = match quote {
            Some(quote) => after.find(quote).map_or(after, |end| &after[end..]),
            None => after.trim_start_matches(continues_identifier),
        };
        let range = expression.range(start..expression.text.len() - rest.len());
        let complete = |word: Word| {
            let mut proposal = self.proposal_of(&word, rest);
            if let Some(quote) = quote.filter(|&quote| !rest.starts_with(quote)) {
                proposal.template += &Spelling::Json.spell(&quote.to_string());
            }
            if !hole.is_quoted && start == 0 {
                proposal.template = format!("\"{}\"", proposal.template);
                return proposal.filling(hole);
            }
            Some(proposal.replacing(range.clone(), None))
        };
        words.into_iter().filter_map(complete).collect()
    }

    /// `rest` is what follows in the expression, which may have a call's brackets already.
    fn proposal_of(self, word: &Word, rest: &str) -> Proposal {
        let call = word
            .text
            .find(['(', '{'])
            .filter(|_| matches!(word.category, Category::Function | Category::Structure));
        let Some((name, brackets)) = call.map(|at| word.text.split_at(at)) else {
            let label = word.text.strip_suffix(": ").unwrap_or(&word.text);
            let proposal = Proposal::new(label, word.category, Spelling::Json.spell(&word.text));
            return proposal
                .detailed(word.ty.as_ref().map(ToString::to_string).unwrap_or_default())
                .helped(&word.help);
        };
        let ending = match brackets {
            _ if rest.starts_with(&brackets[..1]) => String::new(),
            "(" => format!("({})", template::stop("")),
            "{" => format!("{{{}}}", template::stop("")),
            _ => brackets.into(),
        };
        let proposal = Proposal::new(name, word.category, Spelling::Json.spell(name) + &ending);
        match self.signature(&brackets[..1], name) {
            Some(signature) => {
                Proposal { detail: signature.label(), help: signature.help, ..proposal }
            }
            None => proposal,
        }
    }
}
