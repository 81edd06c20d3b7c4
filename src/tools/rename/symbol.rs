//! The things in a game that have names, and the places where a name is written.

use std::fmt;

use crate::base::words::quoted;
use crate::base::{Span, Text};
use crate::content::format::GraphKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Global,
    Instance,
    Shared,
    Structure,
    /// Of a structure.
    Field,
    Local,
    Input,
    Output,
    EventValue,
    Function,
    Component,
    Element,
    Event,
    Timer,
    Kind,
    Placement,
    Node,
    Table,
    Column,
    State,
}

/// One named thing. Two that are equal are the same thing, wherever they are written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub sort: Sort,
    /// The graph, event, structure or table that it belongs to, if its name holds only there.
    pub owner: Option<(Sort, Text)>,
    pub name: Text,
}

/// A name as it is written in a file.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: Text,
    /// Without any quotes or sign.
    pub span: Span,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// In a JSON string.
    Json,
    /// Between these quotes in an expression, which is itself in a JSON string.
    Quoted(char),
    /// Not written at all: the port `value` of a wire that names only its node.
    ImpliedPort,
    /// The whole of a cell in a table's file.
    Cell { is_quoted: bool },
    /// In a JSON array that fills such a cell.
    InCell { is_quoted: bool },
}

#[derive(Clone, Debug)]
pub struct Use {
    pub symbol: Symbol,
    pub span: Span,
    pub spelling: Spelling,
    pub is_declaration: bool,
}

impl Sort {
    pub fn noun(self) -> &'static str {
        match self {
            Sort::Global => "game variable",
            Sort::Instance => "Per Instance Variable",
            Sort::Shared => "Shared Variable",
            Sort::Structure => "structure",
            Sort::Field => "field",
            Sort::Local => "local",
            Sort::Input => "input",
            Sort::Output => "output",
            Sort::EventValue => "value",
            Sort::Function => "function",
            Sort::Component => "component",
            Sort::Element => "element",
            Sort::Event => "event",
            Sort::Timer => "timer",
            Sort::Kind => "kind of object",
            Sort::Placement => "placement",
            Sort::Node => "node",
            Sort::Table => "table",
            Sort::Column => "column",
            Sort::State => "state",
        }
    }

    pub fn of_graph(kind: GraphKind) -> Sort {
        match kind {
            GraphKind::Component => Sort::Component,
            GraphKind::Function => Sort::Function,
            GraphKind::Element => Sort::Element,
        }
    }

    /// Whether the name is free text, and need not be an identifier.
    pub fn is_free_text(self) -> bool {
        use Sort::{
            Column, Component, Element, Event, Function, Kind, Placement, State, Table, Timer,
        };
        matches!(
            self,
            Function
                | Component
                | Element
                | Event
                | Timer
                | Kind
                | Placement
                | Table
                | Column
                | State
        )
    }

    /// The same for sorts that are written alike, so that no two may have one name.
    pub fn namespace(self) -> Sort {
        match self {
            Sort::Local | Sort::Input => Sort::Node,
            Sort::Structure => Sort::Instance,
            _ => self,
        }
    }

    /// A thing of this sort whose name holds in the whole game.
    pub fn named(self, name: &str) -> Symbol {
        Symbol { sort: self, owner: None, name: name.into() }
    }
}

impl Symbol {
    /// A thing that belongs to this one.
    pub fn member(&self, sort: Sort, name: &str) -> Symbol {
        Symbol { sort, owner: Some((self.sort, self.name.clone())), name: name.into() }
    }

    /// What an expression writes before the name.
    pub fn prefix(&self) -> String {
        match (self.sort, &self.owner) {
            (Sort::Global, _) => "$".into(),
            (Sort::Instance | Sort::Structure, _) => "self.".into(),
            (Sort::Shared, _) => "@self.".into(),
            (Sort::Field, Some((_, structure))) => format!("self.{structure}."),
            _ => String::new(),
        }
    }

    pub fn written(&self) -> String {
        self.prefix() + &self.name
    }

    /// The name in `written`, which may have all of this symbol's prefix, or its end, or none.
    pub fn bare<'a>(&self, written: &'a str) -> &'a str {
        let prefix = self.prefix();
        let short = prefix.replacen("self.", "", 1);
        written.strip_prefix(&prefix).or_else(|| written.strip_prefix(&short)).unwrap_or(written)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the {} {}", self.sort.noun(), quoted(&self.written()))?;
        match &self.owner {
            Some((sort, owner)) if self.sort != Sort::Field => {
                write!(out, " of the {} {}", sort.noun(), quoted(owner))
            }
            _ => Ok(()),
        }
    }
}

impl Spelling {
    pub fn spell(self, name: &str) -> String {
        let in_json = |text: &str| {
            let json = serde_json::Value::from(text).to_string();
            json[1..json.len() - 1].to_string()
        };
        let in_cell = |text: &str| text.replace('"', "\"\"");
        match self {
            Spelling::Json | Spelling::InCell { is_quoted: false } => in_json(name),
            Spelling::Quoted(quote) => {
                in_json(&name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")))
            }
            Spelling::ImpliedPort => format!(".{name}"),
            Spelling::Cell { is_quoted: false } if name.contains([',', ';', '|', '"']) => {
                format!("\"{}\"", in_cell(name))
            }
            Spelling::Cell { .. } => in_cell(name),
            Spelling::InCell { is_quoted: true } => in_cell(&in_json(name)),
        }
    }
}
