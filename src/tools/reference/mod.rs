//! The reference of nodes, made from their definitions: `wireplay nodes` and `docs/reference/nodes.md`.
//!
//! It never holds a fact of its own about a node.

mod entry;
pub mod example;
mod page;
mod search;

use indexmap::IndexMap;

use super::library::{self, Function};
use super::literals::literal_json;
use crate::content::format::GAME_FILE;
use crate::lang::registry::{Node, PortType, Registry};
use crate::world::Property;
pub use entry::type_name;
use entry::{TRANSFORM, TRANSFORM_HELP, code};
pub use page::Page;
pub use search::{Relevance, Search};

/// Every node's name and help, by family.
pub fn index(registry: &Registry) -> Page {
    let mut page = Page::default();
    for (family, nodes) in families(registry) {
        page.heading(2, family);
        page.table(&[], nodes.iter().map(|node| vec![code(node.name), node.help.into()]));
    }
    page.heading(2, "The library");
    library::functions().iter().for_each(|function| page.paragraph(described(function)));
    page.paragraph( "`wireplay nodes NAME` shows a node's ports and an example, `wireplay nodes WORD` searches, \
         and `wireplay nodes transform` shows the properties that every object has.",
    );
    page
}

/// All that the reference says of one node.
pub fn page_of(node: &Node) -> Page {
    let mut page = Page::default();
    entry::node(&mut page, node);
    page
}

/// The entry with this name, or else a list of those that match it, best first.
pub fn look_up(registry: &Registry, query: &str) -> Option<Page> {
    let query = query.to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    let name = words.join("_");
    let has_words = |text: &str| words.iter().all(|word| text.to_lowercase().contains(word));
    let (search, mut page) = (Search::new(&query), Page::default());
    if name == TRANSFORM {
        entry::transform(&mut page);
    } else if let Some(node) = registry.iter().find(|node| node.name.eq_ignore_ascii_case(&name)) {
        entry::node(&mut page, node);
        let is_related = |other: &&Node| {
            other.name.split('_').any(|part| part == name)
                || other.name.starts_with(&name)
                || matches!(search.among_aliases(other.aliases), Some(Relevance::Alias(_)))
        };
        let others = registry.iter().map(|other| &**other).filter(|other| other.name != node.name);
        let related = Vec::from_iter(others.filter(is_related).map(|other| code(other.name)));
        if !related.is_empty() {
            page.paragraph(format!("See also {}.", related.join(", ")));
        }
    } else {
        let nodes =
            registry.iter().map(|node| (node.name, node.aliases, node.help, searched_text(node)));
        let properties =
            Property::ALL.iter().flat_map(|property| [property.name(), property.help()]);
        let transform = (
            TRANSFORM,
            "",
            TRANSFORM_HELP,
            Vec::from_iter(properties.chain([TRANSFORM])).join(" "),
        );
        let rated = |(name, aliases, help, text): (&'static str, _, &'static str, String)| {
            let relevance = search.relevance(name, aliases, help).filter(|_| !search.is_empty());
            // What matches only in its ports comes last.
            (relevance.is_some() || has_words(&text)).then_some((
                (relevance.is_none(), relevance),
                name,
                help,
            ))
        };
        let mut found = Vec::from_iter(nodes.chain([transform]).filter_map(rated));
        let functions: Vec<String> =
            library::functions().iter().map(described).filter(|text| has_words(text)).collect();
        if found.is_empty() && functions.is_empty() {
            return None;
        }
        found.sort_by_key(|(rank, ..)| *rank);
        page.table(&[], found.into_iter().map(|(_, name, help)| vec![code(name), help.into()]));
        functions.into_iter().for_each(|function| page.paragraph(function));
        page.paragraph("`wireplay nodes NAME` shows a node's ports and an example.");
    }
    Some(page)
}

fn described(function: &Function) -> String {
    let Function { name, about, .. } = function;
    format!("`{name}` is a function for a `call` node, `{}`. {about}", function.signature())
}

/// The whole reference.
pub fn manual(registry: &Registry) -> Page {
    let mut page = Page::default();
    page.heading(1, "Nodes");
    page.paragraph(
        "Every node that a graph can use. `wireplay nodes NAME` shows the same in a terminal, and \
         `wireplay nodes --markdown` writes this page from the nodes' definitions.",
    );
    let families = families(registry);
    let link = |node: &&Node| format!("[`{}`](#{})", node.name, node.name.to_lowercase());
    let row = |(family, nodes): (&&str, &Vec<&Node>)| {
        vec![family.to_string(), Vec::from_iter(nodes.iter().map(link)).join(", ")]
    };
    page.table(&["Family", "Nodes"], families.iter().map(row));
    page.paragraph(
        "A trigger starts a flow, an action runs when a flow reaches it, and a data node is worked \
         out when another node reads it. Each input says what it takes: a literal such as `3`, a wire \
         `{ \"from\": \"node.port\" }` or an expression `{ \"expr\": \"$score + 1\" }`. A flow output holds the \
         id of the node that runs next.",
    );
    page.paragraph(
        "The examples run in the component `Example` of the game below, with seed 0. Some use \
         `assets/tiles.png`, a picture of 64 by 32 pixels. Those with a grid have the elements \
         `Air`, `Wall` and `Sand`, each like the one below.",
    );
    page.code(vec![
        (GAME_FILE, example::GAME.into()),
        ("elements/sand.json", example::ELEMENT.into()),
    ]);
    entry::transform(&mut page);
    for (family, nodes) in families {
        page.heading(2, format!("Family: {family}"));
        nodes.into_iter().for_each(|node| entry::node(&mut page, node));
    }
    page
}

fn families(registry: &Registry) -> IndexMap<&'static str, Vec<&Node>> {
    let mut families: IndexMap<_, Vec<&Node>> = IndexMap::new();
    registry.iter().for_each(|node| families.entry(node.family).or_default().push(node));
    families
}

fn searched_text(node: &Node) -> String {
    let mut parts = vec![node.name, node.family, node.help];
    for port in &node.inputs {
        parts.extend([port.name, port.help]);
        if let PortType::Choice(choices) = port.ty {
            parts.extend(choices);
        }
    }
    parts.extend(node.outputs.iter().flat_map(|output| [output.name, output.help]));
    parts.extend(node.flows.iter().map(|flow| flow.name));
    parts.join(" ")
}
