//! What to say of the thing under the pointer.

use std::ops::Range;

use super::cursor::{Cursor, Expression};
use super::mend::Mended;
use super::navigate::is_signal;
use super::schema::Forms;
use super::signature::{ports, results};
use super::wanted::input_at;
use super::{File, Mention, kind_of, text_of};
use crate::base::words::{count, shortened};
use crate::base::{Access, Symbol, SymbolKind};
use crate::content::format::GraphKind;
use crate::lang::check::expression::{Token, tokens};
use crate::tools::diagram::{Card, Diagram, last_operand};
use crate::tools::reference::{Page, page_of};
use crate::tools::schema::FileKind;
use crate::world::Property;

/// The most characters of a declaration that are shown.
const LONGEST_EXCERPT: usize = 500;

impl File<'_> {
    /// A page, and what it is about.
    pub fn hover(self, offset: usize) -> Option<(Page, Range<usize>)> {
        let mended = Mended::new(self.text, None);
        let cursor = Cursor::new(kind_of(self.path)?, &mended, mended.mended(offset));
        let (diagram, mut page) = (self.diagram(&cursor), Page::default());
        let range = if let Some(mention) = self.mention_at(offset) {
            self.describe(&mention, &diagram, &mut page);
            mention.range
        } else if let Some(expression) = cursor.expression(self.analysis().registry()) {
            self.describe_term(&expression, offset, &diagram, &mut page)?
        } else {
            self.describe_item(&cursor, &diagram, &mut page);
            cursor.range()
        };
        (!page.is_empty()).then_some((page, range))
    }

    fn describe(self, mention: &Mention, diagram: &Diagram, page: &mut Page) {
        use SymbolKind::*;
        let (symbol @ Symbol { kind, name, .. }, analysis) = (&mention.symbol, self.analysis());
        let heading = format!("{} {}", kind.noun(), symbol.shown());
        match kind {
            Node => {
                let card = diagram.cards.iter().find(|card| card.id == **name);
                return card.into_iter().for_each(|card| self.describe_node(card, page));
            }
            Property => return describe_property(name, page),
            Function | Component | Element => {
                let signature = analysis.declared.functions.get(name).filter(|_| *kind == Function);
                let ports =
                    signature.map(|it| format!("({}){}", ports(&it.inputs), results(&it.outputs)));
                page.listing(heading + &ports.unwrap_or_default());
                let at = [Component, Function, Element].iter().position(|it| it == kind);
                return page.words(analysis.about(GraphKind::ALL[at.unwrap_or(0)], name));
            }
            Global | Instance | Shared | Local | Input
                if let Some(ty) = analysis.type_of(diagram, &symbol.written())
                    && symbol.owner.as_ref().is_none_or(|graph| *graph.name == diagram.name) =>
            {
                page.listing(format!("{heading}: {ty}"));
            }
            _ => page.listing(heading),
        }
        if let Some(declared) = self.declarations_of(mention).first() {
            self.excerpt(declared).into_iter().for_each(|excerpt| page.listing(excerpt));
            page.words(&format!("Declared in {}.", declared.path));
        }
        if is_signal(symbol) {
            let uses = self.uses(symbol);
            let places =
                |access| count(uses.iter().filter(|it| it.access == access).count(), "place");
            let verb = if *kind == Timer { "Started" } else { "Sent" };
            page.paragraph(format!(
                "{verb} in {}, and heard in {}.",
                places(Access::Send),
                places(Access::Hear)
            ));
        }
    }

    fn describe_node(self, card: &Card, page: &mut Page) {
        let outputs =
            Vec::from_iter(card.outputs.iter().map(|it| (it.name.as_str().into(), it.ty.clone())));
        page.listing(format!("node {}: {}{}", card.id, card.type_name, results(&outputs)));
        page.words(card.note.as_deref().unwrap_or_default());
        page.paragraph(
            self.analysis().registry().get(&card.type_name).map_or("", |node| node.help),
        );
    }

    /// The entry that declares a name, as its file has it.
    fn excerpt(self, declared: &Mention) -> Option<String> {
        let text = text_of(&declared.path, &self.folder.read(&declared.path).ok()?);
        let mended = Mended::new(&text, None);
        let cursor =
            Cursor::new(kind_of(&declared.path)?, &mended, mended.mended(declared.range.start));
        let item = match cursor.steps[..] {
            _ if cursor.is_key => cursor.item(),
            [.., "name"] => cursor.above(1),
            _ => return None,
        };
        let written = &text[mended.original(item.start()..item.range().end)];
        let last = written.lines().skip(1).last().unwrap_or_default();
        let indent = &last[..last.len() - last.trim_start().len()];
        let lines = written.lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        Some(shortened(&Vec::from_iter(lines).join("\n"), LONGEST_EXCERPT).into())
    }

    /// A part of an expression that is none of the game's names.
    fn describe_term(
        self,
        expression: &Expression,
        offset: usize,
        diagram: &Diagram,
        page: &mut Page,
    ) -> Option<Range<usize>> {
        let (text, at) = (expression.text, expression.before(offset).len());
        let is_name =
            |token: &Option<Token>| matches!(token, Some(Token::Name(_) | Token::Global(_)));
        let (_, range) = tokens(text)
            .find(|(token, range)| is_name(token) && (range.start..=range.end).contains(&at))?;
        let (name, path) = (&text[range.clone()], last_operand(&text[..range.end]));
        match self.analysis().registry().get(name) {
            Some(node) if text[range.end..].trim_start().starts_with('(') => *page = page_of(node),
            _ => self.describe_path(path, diagram, page),
        }
        Some(expression.range(range))
    }

    fn describe_path(self, path: &str, diagram: &Diagram, page: &mut Page) {
        let Some(ty) = self.analysis().type_of(diagram, path) else { return };
        page.listing(format!("{path}: {ty}"));
        let (id, port) = path.split_once('.').unwrap_or_default();
        let outputs =
            diagram.cards.iter().filter(|card| card.id == id).flat_map(|card| &card.outputs);
        outputs
            .filter(|output| output.name == port)
            .for_each(|output| page.paragraph(&*output.help));
    }

    /// A key or a value that is neither a name nor an expression.
    fn describe_item(self, cursor: &Cursor, diagram: &Diagram, page: &mut Page) {
        let text = cursor.item().json.as_text().filter(|_| !cursor.is_key);
        let forms = Forms::at(cursor.kind, &cursor.steps);
        match (cursor.kind, &cursor.steps[..], text) {
            (FileKind::Graph, ["nodes", _, "type"], Some(name)) => {
                self.analysis()
                    .registry()
                    .get(name)
                    .into_iter()
                    .for_each(|node| *page = page_of(node));
            }
            (FileKind::Graph, ["nodes", _, _, .., "from"], Some(from)) => {
                self.describe_path(from, diagram, page)
            }
            _ if !cursor.is_key && !cursor.item().is_scalar() => {}
            _ if let Some((card, row, [])) = input_at(cursor, diagram) => {
                let input = &diagram.cards[card].inputs[row];
                page.listing(format!("{}: {}", input.label, input.ty));
                page.paragraph(&*input.help);
            }
            (FileKind::Graph, ["nodes", _, key], _)
                if let Some(help) = self.port_help(cursor, key) =>
            {
                page.paragraph(help);
            }
            (FileKind::Game, [.., "transform", name], _) => describe_property(name, page),
            _ if cursor.is_key => page.paragraph(forms.help()),
            _ => {
                let word = forms
                    .literals()
                    .into_iter()
                    .find(|(it, _)| text.is_some() && it.as_str() == text);
                page.paragraph(word.map_or("", |(_, help)| help));
            }
        }
    }

    /// For a flow output, or a port such as `args` that has no row of its own.
    pub(super) fn port_help(self, cursor: &Cursor, key: &str) -> Option<&'static str> {
        let node = self.analysis().registry().get(cursor.text_in(2, "type"))?;
        let flows = node.flows.iter().map(|flow| (flow.name, flow.help));
        let mut ports = flows.chain(node.inputs.iter().map(|port| (port.name, port.help)));
        let modes = (key == "modes").then_some(crate::lang::registry::Node::MODES_HELP);
        ports.find(|(name, _)| *name == key).map(|(_, help)| help).or(modes)
    }
}

fn describe_property(name: &str, page: &mut Page) {
    if let Some(property) = Property::named(name) {
        page.listing(format!("property {name}: {}", property.ty()));
        page.paragraph(property.help());
    }
}
