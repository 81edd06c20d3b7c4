//! The colours of what is inside expressions. They follow from a file's own text, so they wait for no check.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::cursor::{Cursor, Expression};
use super::mend::Mended;
use crate::lang::check::expression::{Token, tokens};
use crate::lang::check::is_allowed_name;
use crate::lang::registry::Registry;
use crate::tools::edit::Brackets;
use crate::tools::schema::FileKind;

#[derive(Clone, Copy)]
pub enum Color {
    Variable,
    Field,
    Function,
    Structure,
    /// An input of a Function.
    Input,
    Node,
    Keyword,
    Number,
    Text,
    Operator,
}

struct Painter<'a> {
    registry: &'a Registry,
    nodes: FxHashSet<&'a str>,
    inputs: FxHashSet<&'a str>,
    colors: Vec<(Range<usize>, Color)>,
}

/// In the order of the text.
pub fn colors(kind: FileKind, text: &str) -> Vec<(Range<usize>, Color)> {
    let (mended, registry) = (Mended::new(text, None), crate::lang::nodes::offered());
    let keys = |section: &str| {
        let entries = mended.root.get(section).and_then(|json| json.as_object());
        entries.into_iter().flat_map(|entries| entries.keys()).map(|key| key.as_str()).collect()
    };
    let mut painter = Painter {
        registry: &registry,
        nodes: keys("nodes"),
        inputs: keys("inputs"),
        colors: Vec::new(),
    };
    painter.visit(&mut Cursor::at_root(kind, &mended));
    painter.colors
}

impl Painter<'_> {
    /// The parser has bounded the depth.
    fn visit(&mut self, cursor: &mut Cursor) {
        cursor.expression(self.registry).iter().for_each(|expression| self.paint(expression));
        for child in cursor.item().children() {
            cursor.enter(child);
            self.visit(cursor);
            cursor.leave();
        }
    }

    fn paint(&mut self, expression: &Expression) {
        let (text, mut brackets) = (expression.text, Brackets::default());
        for (token, range) in tokens(text) {
            let (before, after) = (text[..range.start].trim_end(), text[range.end..].trim_start());
            let color = match token {
                Some(Token::Number(_)) => Some(Color::Number),
                Some(Token::Text(_)) => Some(Color::Text),
                Some(Token::Global(_)) => Some(Color::Variable),
                Some(Token::Name(name)) => Some(match brackets.label_owner() {
                    _ if before.ends_with('.') => Color::Field,
                    Some(("{", _)) if after.starts_with(':') => Color::Field,
                    Some(_) if after.starts_with(':') => Color::Input,
                    _ if after.starts_with('(') => Color::Function,
                    _ if after.starts_with('{') => Color::Structure,
                    _ if !is_allowed_name(name) => Color::Keyword,
                    _ if self.nodes.contains(name) => Color::Node,
                    _ if self.inputs.contains(name) => Color::Input,
                    _ => Color::Variable,
                }),
                // Brackets too, which would otherwise keep the colour of the string that they are in.
                Some(Token::Symbol(_)) => Some(Color::Operator),
                Some(Token::End) | None => None,
            };
            self.colors.extend(color.map(|color| (expression.range(range), color)));
            brackets.pass(token);
        }
    }
}
