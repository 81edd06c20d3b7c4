//! The outline of a file. A graph's nodes stand under the trigger whose flow first reaches them.

use std::ops::Range;

use super::mend::Mended;
use crate::base::words::shortened;
use crate::base::{Diagnostics, Sources};
use crate::content::format::json::Item;
use crate::content::format::{GraphFile, read_file};
use crate::lang::check::{DraftId, Drafts};
use crate::lang::registry::Role;
use crate::tools::diagram::Category;
use crate::tools::schema::FileKind;

pub struct Heading {
    pub name: String,
    pub detail: String,
    pub category: Category,
    /// All of it, with its children.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Heading>,
}

pub fn outline(kind: FileKind, text: &str) -> Vec<Heading> {
    let mended = Mended::new(text, None);
    let mut headings = Vec::new();
    for section in Item::new(&mended.root).children().filter(|section| !section.is_scalar()) {
        let category = match (kind, section.name()) {
            (FileKind::Graph, "nodes") => {
                headings.extend(flows(&mended));
                continue;
            }
            (FileKind::Script, "script") => {
                headings.extend(
                    section.children().map(|command| heading(&mended, command, Category::Keyword)),
                );
                continue;
            }
            (_, "layout" | "comments" | "allow" | "colors") => continue,
            (_, "variables" | "instance" | "shared" | "locals") | (FileKind::Graph, "inputs") => {
                Category::Variable
            }
            (_, "frames") => Category::Graph,
            (_, "outputs") => Category::Field,
            (_, "structures" | "objects" | "tables" | "uses") => Category::Structure,
            (_, "events") => Category::Event,
            _ => Category::Value,
        };
        let children = section.children().map(|entry| heading(&mended, entry, category)).collect();
        headings.push(Heading { children, ..heading(&mended, section, Category::Key) });
    }
    headings
}

/// An entry goes by its key, a placement by its name or its kind, and a command by what it does.
fn heading(file: &Mended, item: Item, category: Category) -> Heading {
    let written = |item: Item| {
        let text = item.json.as_text().unwrap_or(&file.text[item.range()]);
        shortened(text.lines().next().unwrap_or_default(), 60).into_owned()
    };
    let verb = item.children().find(|child| child.key.is_some() && child.name() != "note");
    let (name, detail) = match (item.key, item.find(&["object"]), verb) {
        (Some(key), ..) => {
            let ty = item.find(&["type"]).or(item.find(&["title"])).unwrap_or(item);
            (key.value.clone(), ty.is_scalar().then_some(ty))
        }
        (_, Some(kind), _) => (written(item.find(&["name"]).unwrap_or(kind)), Some(kind)),
        (_, _, Some(verb)) => (verb.name().into(), Some(verb)),
        _ => (written(item), None),
    };
    let range = item.start()..item.range().end;
    Heading {
        // Editors refuse a whole outline for one blank name.
        name: if name.trim().is_empty() { "\"\"".into() } else { name },
        detail: detail.map(written).unwrap_or_default(),
        category,
        name_range: file
            .original(item.key.map_or(range.clone(), |key| key.span.unquoted().range())),
        range: file.original(range),
        children: Vec::new(),
    }
}

fn flows(file: &Mended) -> Vec<Heading> {
    let (mut sources, mut unheard) = (Sources::default(), Diagnostics::default());
    let graph: Option<GraphFile> =
        read_file(String::new(), Ok(&file.text), &mut sources, &mut unheard);
    let (Some(graph), registry) = (graph, crate::lang::nodes::offered()) else { return Vec::new() };
    let mut drafts = Drafts::read(&graph, &registry, &mut unheard);
    let nodes = Item::new(&file.root).find(&["nodes"]).into_iter().flat_map(Item::children);
    let written: Vec<(DraftId, Item)> =
        nodes.filter_map(|node| Some((drafts.nodes.find(node.name())?, node))).collect();
    let mut waiting: Vec<Option<Heading>> = drafts.nodes.iter().map(|_| None).collect();
    let is_trigger =
        Vec::from_iter(drafts.nodes.iter().map(|(_, draft)| draft.role() == Some(Role::Trigger)));
    for &(id, node) in &written {
        waiting[id] = Some(heading(
            file,
            node,
            if is_trigger[id] { Category::Event } else { Category::Node },
        ));
    }

    let mut flows = Vec::new();
    for &(trigger, _) in written.iter().filter(|(id, _)| is_trigger[*id]) {
        let (mut reached, mut next) = (Vec::new(), vec![trigger]);
        while let Some(id) = next.pop() {
            let Some(heading) = waiting[id].take() else { continue };
            reached.push(heading);
            let exits = drafts.nodes[id].exits().into_iter().rev();
            let exits =
                Vec::from_iter(exits.filter_map(|(_, to)| drafts.nodes.find(to.as_text()?)));
            let mut reads = drafts.reads(id);
            reads.retain(|&read| drafts.nodes[read].role() == Some(Role::Data));
            next.extend(exits.into_iter().chain(reads).filter(|&id| !is_trigger[id]));
        }
        let mut reached = reached.into_iter();
        flows.extend(reached.next().map(|mut flow| {
            flow.children = reached.collect();
            for child in &flow.children {
                flow.range =
                    flow.range.start.min(child.range.start)..flow.range.end.max(child.range.end);
            }
            flow
        }));
    }
    flows.extend(written.iter().filter_map(|(id, _)| waiting[*id].take()));
    flows
}
