//! Quick fixes: what a problem's help suggests, declaring what is missing, and allowing a warning.
//!
//! They are read from the checker's messages, which put every name in backticks. So the checker
//! carries nothing for them, in the web player least of all.

use std::ops::Range;

use serde_json::{Value, json};

use super::cursor::Cursor;
use super::mend::Mended;
use super::wanted::input_at;
use super::{File, Splice, difference, kind_of, text_of};
use crate::base::words::{continues_identifier, quoted, slug};
use crate::base::{Problem, Spelling, Type};
use crate::content::format::json::parse_value;
use crate::content::format::library::PREFIX;
use crate::content::format::{GAME_FILE, GraphKind, Json, wire_source};
use crate::lang::check::expression::{Token, tokens};
use crate::lang::check::is_allowed_name;
use crate::tools::diagram::{Diagram, last_operand};
use crate::tools::edit::Document;
use crate::tools::schema::FileKind;

pub struct Fix {
    pub title: String,
    /// If the game has no such file, the fix makes it.
    pub path: String,
    pub splices: Vec<Splice>,
    /// Whether it is the one thing that the checker thinks was meant.
    pub is_preferred: bool,
}

/// What a message has in backticks.
fn names(message: &str) -> Vec<&str> {
    message.split('`').skip(1).step_by(2).collect()
}

impl File<'_> {
    /// For one of this file's problems.
    pub fn fixes(self, problem: &Problem) -> Vec<Fix> {
        let mut fixes = self.suggested(problem);
        fixes.extend(self.declaring(problem));
        fixes.extend(self.allowing(problem));
        fixes
    }

    fn suggested(self, problem: &Problem) -> Vec<Fix> {
        let help = problem.help.as_deref().unwrap_or_default();
        let first = help.split("; ").next().unwrap_or_default();
        let is_guess = first.starts_with("did you mean");
        let is_unknown = problem.message.contains(" no ") && first.starts_with("expected");
        let fix = |meant: &str, splice: Splice, is_preferred| Fix {
            title: format!("Change to {}", quoted(meant)),
            path: self.path.into(),
            splices: vec![splice],
            is_preferred,
        };
        if is_guess || is_unknown {
            let meant = names(first);
            let respelt = |name: &&str| {
                Some(fix(name, self.respelt(problem, name)?, is_guess && meant.len() == 1))
            };
            return meant.iter().filter_map(respelt).collect();
        }
        let Some((_, code)) = help.strip_suffix('`').and_then(|it| it.rsplit_once("write `"))
        else {
            return Vec::new();
        };
        let written = self.text.get(problem.bytes.clone()).unwrap_or_default();
        let code = match code {
            r#"{ "expr": … }"# if written.starts_with('"') => &code.replace('…', written),
            code => code,
        };
        // Other such help is only a pattern to follow.
        let is_operator = !code.contains(|c: char| c.is_alphanumeric() || c == '`');
        let wraps = |inner: Value| parse_value(code).is_some() && code.contains(&inner.to_string());
        let is_whole = is_operator
            || parse_value(written).is_some_and(wraps)
            || code.strip_prefix(written).is_some_and(|rest| rest.starts_with('.'));
        let is_whole = is_whole && !code.contains('…');
        Vec::from_iter(is_whole.then(|| fix(code, (problem.bytes.clone(), code.into()), true)))
    }

    /// Puts `meant` in place of the name that a problem is about, which may be only a part of what it marks.
    fn respelt(self, problem: &Problem, meant: &str) -> Option<Splice> {
        let meant = meant.replace("(…)", "()");
        let (start, written) = (problem.bytes.start, self.text.get(problem.bytes.clone())?);
        let is_output = problem.message.contains("has no output");
        let find = |name: &&str| {
            let name = Spelling::Json.spell(name);
            let mut places =
                written.match_indices(&*name).map(|(at, _)| at..at + name.len()).filter(|at| {
                    !written[..at.start].ends_with(continues_identifier)
                        && !written[at.end..].starts_with(continues_identifier)
                });
            if is_output { places.last() } else { places.next() }
        };
        let quote =
            usize::from(written.len() > 1 && written.starts_with('"') && written.ends_with('"'));
        let whole = quote..written.len() - quote;
        let (range, dot) = match names(&problem.message).last().and_then(find) {
            Some(range) => (range, ""),
            // A wire may leave out the port `value`.
            None if is_output => (whole.end..whole.end, "."),
            None => (whole, ""),
        };
        let range: Range<usize> = start + range.start..start + range.end;
        let spelling = match self.text[..range.start].chars().next_back() {
            _ if self.path.starts_with("tables/") => {
                Spelling::Cell { is_quoted: self.text[..range.start].ends_with('"') }
            }
            _ if kind_of(self.path).is_none() && meant.contains(['&', '<', '"', '\\']) => {
                return None;
            }
            Some('\'') => Spelling::Quoted('\''),
            _ => Spelling::Json,
        };
        (!meant.contains('…')).then(|| (range, format!("{dot}{}", spelling.spell(&meant))))
    }

    fn declaring(self, problem: &Problem) -> Option<Fix> {
        let mended = Mended::new(self.text, None);
        let cursor = Cursor::new(kind_of(self.path)?, &mended, problem.bytes.start);
        let (diagram, message) = (self.diagram(&cursor), &*problem.message);
        let (names, is_graph) = (names(message), matches!(cursor.kind, FileKind::Graph));
        let (name, sort) = (*names.last()?, message.split(" `").next()?);
        let is_component = is_graph && diagram.kind == GraphKind::Component;
        let ty = || self.likely_type(&cursor, &diagram, problem);
        let variable = |path: &str, section: &str| {
            let title = format!("Declare {} under `{section}` in {path}", quoted(name));
            is_allowed_name(name)
                .then(|| self.setting(title, path, &[section, name], &declaration(&ty())))?
        };
        let value_of = |event: &str, ty: Type| {
            let title =
                format!("Declare the value {} of the event {}", quoted(name), quoted(event));
            is_allowed_name(name).then(|| {
                self.setting(title, GAME_FILE, &["events", event, name], &json!(ty.to_string()))
            })?
        };
        match sort {
            "there is no game variable" => variable(GAME_FILE, "variables"),
            "there is no local, input or node" if is_graph => variable(self.path, "locals"),
            "there is no Shared Variable" if is_component => variable(self.path, "shared"),
            "there is no Per Instance Variable"
            | "no object with this component has the variable"
                if is_component =>
            {
                variable(self.path, "instance")
            }
            "there is no node"
                if is_allowed_name(name) && input_at(&cursor, &diagram).is_none() =>
            {
                let node = json!({ "type": "log", "value": name });
                self.setting(
                    format!("Add the node {}", quoted(name)),
                    self.path,
                    &["nodes", name],
                    &node,
                )
            }
            "there is no component" => self.creating(GraphKind::Component, name),
            "there is no function" if matches!(cursor.steps[..], [.., "function" | "call"]) => {
                self.creating(GraphKind::Function, name)
            }
            "there is no state" => self.appending(
                format!("Declare the state {}", quoted(name)),
                GAME_FILE,
                &["states"],
                name,
            ),
            "there is no declared event" => {
                let given =
                    cursor.above(1).find(&["args"]).into_iter().flat_map(|args| args.children());
                let values =
                    given.map(|it| (it.name(), self.type_given(it.json, &diagram).to_string()));
                let title = format!("Declare the event {}", quoted(name));
                self.setting(title, GAME_FILE, &["events", name], &values.collect())
            }
            "the event" if message.contains("has no value called") => {
                value_of(names[0], self.type_given(cursor.item().json, &diagram))
            }
            _ if message.contains("has no output") => {
                let node = mended.root.get("nodes")?.get(names[0])?.as_object()?;
                value_of(
                    node.text("event").filter(|_| node.text("type") == Some("on_event"))?,
                    ty(),
                )
            }
            _ => None,
        }
    }

    /// The type that suits a name which is not declared yet, going by how it is used there.
    fn likely_type(self, cursor: &Cursor, diagram: &Diagram, problem: &Problem) -> Type {
        let analysis = self.analysis();
        let mut wanted = self.wanted(cursor, diagram);
        if let Some(expression) = cursor.expression(analysis.registry()) {
            let through = expression.before(problem.bytes.end).trim_end();
            let (before, after) = (
                &through[..through.len() - last_operand(through).len()],
                &expression.text[through.len()..],
            );
            let given = ["value", "to"].iter().find_map(|port| cursor.above(1).json.get(port));
            let mut following = tokens(after);
            wanted.types = match (following.next().and_then(|(token, _)| token), given) {
                (Some(Token::Symbol("==" | "!=")), _) => Vec::from_iter(
                    following
                        .next()
                        .and_then(|(_, other)| analysis.type_of(diagram, &after[other])),
                ),
                (Some(Token::Symbol("<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%")), _) => {
                    Vec::new()
                }
                (Some(Token::Symbol("&&" | "||" | "?")), _) if before.is_empty() => {
                    vec![Type::Boolean]
                }
                (None, Some(given)) if before.is_empty() => vec![self.type_given(given, diagram)],
                _ => analysis.wanted(diagram, before, &wanted).types,
            };
        }
        wanted.types.into_iter().next().and_then(declarable).unwrap_or(Type::Number)
    }

    /// The type of a literal, a wire or an expression.
    fn type_given(self, json: &Json, diagram: &Diagram) -> Type {
        let typed = |expression: &str| self.analysis().type_of(diagram, expression);
        let ty = match json {
            Json::Boolean(_) => Some(Type::Boolean),
            Json::Text(text) => Some(if text.starts_with('#') { Type::Color } else { Type::Text }),
            Json::Array(items) => match &items[..] {
                [x, y] if matches!((&x.value, &y.value), (Json::Number(_), Json::Number(_))) => {
                    Some(Type::Vector)
                }
                _ => Some(
                    items.first().map_or(Type::Number, |it| self.type_given(it, diagram)).list(),
                ),
            },
            Json::Object(source) => {
                let wire = source
                    .text("from")
                    .map(wire_source)
                    .map(|(node, port)| format!("{node}.{port}"));
                wire.as_deref().or(source.text("expr")).and_then(typed)
            }
            Json::Null => Some(Type::Object),
            Json::Number(_) => None,
        };
        ty.and_then(declarable).unwrap_or(Type::Number)
    }

    fn allowing(self, problem: &Problem) -> Option<Fix> {
        let lint = problem.lint?.name();
        let (path, steps, place) = match (kind_of(self.path), problem.node.as_deref()) {
            (Some(FileKind::Graph), Some(id)) => {
                (self.path, vec!["nodes", id, "allow"], "at this node")
            }
            (Some(_), _) => (self.path, vec!["allow"], "in this file"),
            (None, _) => (GAME_FILE, vec!["allow"], "in game.json"),
        };
        self.appending(format!("Allow `{lint}` {place}"), path, &steps, lint)
    }

    fn creating(self, kind: GraphKind, name: &str) -> Option<Fix> {
        let path = format!("{}/{}.json", GraphKind::FOLDERS[kind as usize], slug(name));
        let is_free =
            self.folder.read(&path).is_err() && !name.contains('…') && !name.starts_with(PREFIX);
        let splices = vec![(0..0, self.new_graph(&path, name))];
        is_free.then(|| Fix { title: format!("Create {path}"), path, splices, is_preferred: false })
    }

    fn document(self, path: &str) -> Option<Document> {
        let text = text_of(path, &self.folder.read(path).ok()?);
        Document::new(&text, matches!(kind_of(path), Some(FileKind::Graph)))
    }

    fn setting(self, title: String, path: &str, steps: &[&str], value: &Value) -> Option<Fix> {
        let mut document = self.document(path)?;
        let old = document.text().to_string();
        document.set(steps, value).ok()?;
        Some(Fix {
            title,
            path: path.into(),
            splices: difference(&old, document.text()),
            is_preferred: false,
        })
    }

    fn appending(self, title: String, path: &str, steps: &[&str], item: &str) -> Option<Fix> {
        match self.document(path)?.get(steps) {
            Some(items) => {
                let end = items.as_array()?.len().to_string();
                self.setting(title, path, &[steps, &[&end]].concat(), &json!(item))
            }
            None => self.setting(title, path, steps, &json!([item])),
        }
    }
}

/// The type, unless it says too little to declare a variable with.
fn declarable(ty: Type) -> Option<Type> {
    match ty {
        Type::Any | Type::Unknown => None,
        Type::None => Some(Type::Object),
        Type::List(item) if *item == Type::Unknown => Some(Type::Any.list()),
        Type::Map(types) if matches!(types[0], Type::Any | Type::Unknown) => {
            Some(Type::map(Type::Text, Type::Any))
        }
        ty => Some(ty),
    }
}

fn declaration(ty: &Type) -> Value {
    match ty {
        Type::Number => json!(0),
        Type::Boolean => json!(false),
        Type::Text => json!(""),
        _ => json!({ "type": ty.to_string() }),
    }
}
