//! Reads what a file has in a node's ports.

use std::sync::Arc;

use super::{Builder, Operand};
use crate::base::words::{listed, nearest, one_of, quoted, shortened, suggestion};
use crate::base::{Access, Key, Namespace, Span, SymbolKind, Text, Type, Value};
use crate::content::format::{Json, Named, Spanned, check_length, wire_source};
use crate::lang::check::literal;
use crate::lang::registry::{Fallback, NameOf, Node, Parameters, Port, PortType, Role, Sort};

type Entries = Named<Spanned<Json>>;

/// What is in each input of one node, in the order of its definition.
#[derive(Default)]
pub struct Ports<'a> {
    pub operands: Vec<(&'static str, Operand)>,
    /// What its one port of named values holds, if the file has that.
    pub values: Option<&'a Entries>,
    /// Whether a port is misspelt. One that seems to be missing is then no second mistake.
    pub has_unknown_key: bool,
}

impl Ports<'_> {
    pub fn get(&self, name: &str) -> Option<&Operand> {
        self.operands.iter().find(|(known, _)| *known == name).map(|(_, operand)| operand)
    }

    pub fn remove(&mut self, name: &str) -> Option<Operand> {
        let position = self.operands.iter().position(|(known, _)| *known == name)?;
        Some(self.operands.remove(position).1)
    }

    pub fn take(&mut self, name: &str) -> Operand {
        self.remove(name).unwrap_or_else(|| Operand::invalid(Span::default()))
    }

    pub fn sides(&mut self) -> [Operand; 2] {
        ["a", "b"].map(|name| self.take(name))
    }

    pub fn span(&self, name: &str) -> Span {
        self.get(name).map(|operand| operand.span).unwrap_or_default()
    }

    pub fn parameters(&self) -> Parameters {
        let literal = |(name, operand): &(_, Operand)| Some((*name, operand.as_literal()?.clone()));
        Parameters(self.operands.iter().filter_map(literal).collect())
    }

    /// A parameter that is a name, unless it is missing or wrong.
    pub fn name(&self, name: &str) -> Option<Text> {
        self.get(name)?.as_literal()?.as_text().cloned()
    }

    /// The position of a choice, or the id of a name; 0 if it is wrong.
    pub fn index(&self, name: &str) -> usize {
        self.get(name).and_then(Operand::as_literal).map_or(0, |value| value.to_scalar() as usize)
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn read_ports(&mut self, node: &Arc<Node>, entry: &'a Entries) -> Ports<'a> {
        let has_unknown_key = entry.keys().any(|key| !node.has_key(key));
        let mut ports = Ports { has_unknown_key, ..Ports::default() };
        for port in &node.inputs {
            let operand = match (entry.get(port.name), port.sort) {
                (Some(Spanned { value: Json::Object(values), .. }), Sort::Values) => {
                    ports.values = Some(values);
                    continue;
                }
                (Some(json), _) => self.written_input(port, json),
                (None, _) if port.is_required() && ports.has_unknown_key => {
                    Operand::invalid(self.place.span)
                }
                (None, _) if port.is_required() => {
                    let message = format!("`{}` needs its input `{}`", node.name, port.name);
                    self.refuse(self.place.span, message, format!("`{}`: {}", port.name, port.help))
                }
                (None, _) => match self.fallback(port, self.place.span) {
                    Some(operand) => operand,
                    None => continue,
                },
            };
            ports.operands.push((port.name, operand));
        }
        self.fit_ports(node, &mut ports);
        ports
    }

    pub(super) fn fallback(&mut self, port: &Port, span: Span) -> Option<Operand> {
        match &port.fallback {
            Fallback::Literal(value) => Some(Operand::literal(value.clone(), span)),
            Fallback::This => Some(self.this(span)),
            Fallback::Required | Fallback::Nothing => None,
        }
    }

    fn written_input(&mut self, port: &Port, json: &Spanned<Json>) -> Operand {
        let (name, is_computed) = (port.name, json.as_object().is_some());
        match port.sort {
            Sort::Values => {
                let message =
                    format!("expected names and their values, found {}", json.described());
                self.refuse(json.span, message, "write `{ \"name\": value }`")
            }
            Sort::Parameter if is_computed => {
                let message = format!("`{name}` is a parameter, which takes only a literal");
                self.refuse(json.span, message, "write the value itself, with no `expr` or `from`")
            }
            Sort::PortOnly if !is_computed => {
                let help = match json.as_text() {
                    Some(text) => {
                        let key =
                            if self.drafts.nodes.find(text).is_some() { "from" } else { "expr" };
                        format!(
                            "write `{{ \"{key}\": {} }}`",
                            serde_json::Value::from(shortened(text, 80))
                        )
                    }
                    None => "write `{ \"expr\": … }` or `{ \"from\": … }`".into(),
                };
                let message = format!("`{name}` takes a wire or an expression, not a literal");
                self.refuse(json.span, message, help)
            }
            _ if port.ty == PortType::Name(NameOf::Variable) => self.variable(json),
            _ => self.source(json),
        }
    }

    /// A literal, a wire or an expression.
    pub fn source(&mut self, json: &Spanned<Json>) -> Operand {
        const KEYS: [&str; 2] = ["from", "expr"];
        let Json::Object(entries) = &json.value else {
            let value = literal::plain(json, &self.place, self.diagnostics);
            return value
                .map_or(Operand::invalid(json.span), |value| Operand::literal(value, json.span));
        };
        if let Some(key) = entries.keys().find(|key| !KEYS.contains(&key.as_str())) {
            let error = self.unknown(key.span, "key", key, KEYS);
            if matches!(key.as_str(), "x" | "y") {
                error.help("write a vector as two numbers: `[x, y]`");
            } else if nearest(key, KEYS).is_none() {
                error.note(literal::KEYED_HELP);
            }
            return Operand::invalid(json.span);
        }
        match &entries.0[..] {
            [(key, Spanned { value: Json::Text(text), span })] if key.value == "expr" => {
                return self.expression(text, *span);
            }
            [(_, Spanned { value: Json::Text(text), span })] => return self.wire(text, *span),
            [(_, other)] => self
                .error(other.span, format!("expected text, found {}", other.described()))
                .help("put it in quotes"),
            _ => self.error(json.span, format!("an input has one of {}", one_of(KEYS))),
        };
        Operand::invalid(json.span)
    }

    pub(super) fn wire(&mut self, text: &str, span: Span) -> Operand {
        let (node, port) = wire_source(text);
        if let Some(id) = self.drafts.nodes.find(node) {
            self.index_wire(id, text, span);
            return self.output(id, port, span);
        }
        let error =
            self.diagnostics.unknown(self.place.at(span), "node", node, self.drafts.nodes.names());
        if literal::looks_computed(text) || self.graph.locals.find(node).is_some() {
            error.help("a wire comes from a node; read a variable with `{ \"expr\": … }` or a `get_variable` node");
        }
        Operand::invalid(span)
    }

    /// The role of the node that is being built. An expression outside a graph has none.
    pub(super) fn role(&self) -> Option<Role> {
        self.drafts.nodes.get(self.place.node.as_ref()?)?.role()
    }

    /// Turns a port's name or choice into what the node is given for it.
    pub(super) fn named(&mut self, operand: Operand, port: &Port) -> Operand {
        let (span, ty) = (operand.span, &port.ty);
        let declared =
            port.symbol_kind().and_then(|it| Some((it, self.scope.catalog.declared(it)?)));
        let wanted =
            if *ty == PortType::Name(NameOf::States) { Type::Text.list() } else { Type::Text };
        let operand = match (ty, operand.as_literal()) {
            (PortType::Name(NameOf::Key), Some(&Value::Number(digit))) => {
                return self.refuse(span, "a key is named by text", format!("write `\"{digit}\"`"));
            }
            (PortType::Name(NameOf::Key), Some(Value::List(_)))
                if self.role() == Some(Role::Trigger) =>
            {
                let help = "write one for each key; their `next` may be the same node";
                return self.refuse(span, "a trigger listens for one key", help);
            }
            _ => self.convert(operand, &wanted),
        };
        let Some(written) = self.constant(&operand).cloned() else { return operand };
        let mut resolve = |name: &Value| {
            let text = name.as_text()?;
            let (what, id, known): (_, _, Box<dyn Iterator<Item = &str>>) = match ty {
                PortType::Choice(choices) => (
                    "choice",
                    choices.iter().position(|known| **known == **text),
                    Box::new(choices.iter().copied()),
                ),
                _ if let Some((kind, known)) = declared => {
                    (kind.noun(), known.position(text), known.all())
                }
                PortType::Name(NameOf::Key) => {
                    ("key", Key::named(text).map(Key::number), Box::new(Key::NAMES.iter().copied()))
                }
                PortType::Name(NameOf::Event | NameOf::Timer) => {
                    check_length(text, self.place.at(span), self.diagnostics);
                    return Some(name.clone());
                }
                _ => return Some(name.clone()),
            };
            if id.is_none() {
                // In an array of names, the one that is wrong.
                let item = self.scope.sources.text(span).find(&format!("\"{text}\""));
                let item = item.map(|at| span.start as usize + at);
                let span = item.map_or(span, |at| Span::new(span.file, at..at + text.len() + 2));
                let error = self.diagnostics.unknown(self.place.at(span), what, text, known);
                match ty {
                    // Operators are all a letter apart, so the nearest says nothing.
                    PortType::Choice(choices) if !text.contains(char::is_alphabetic) => {
                        error.help = suggestion("", choices.iter().copied())
                    }
                    PortType::Name(NameOf::Key) => _ = error.or_help(Key::HELP),
                    _ => _ = error.or_help("declare it in game.json"),
                }
            }
            id.map(|id| Value::Number(id as f64))
        };
        let resolved = match &written {
            Value::List(names) => {
                names.iter().map(|name| resolve(&name)).collect::<Option<_>>().map(Value::list)
            }
            name => resolve(name),
        };
        resolved.map_or(Operand::invalid(span), |value| Operand::literal(value, span))
    }

    /// The values for `wanted`, which is in order of name. `owner` names what has them, for messages.
    pub fn named_values(
        &mut self,
        written: Option<&Entries>,
        wanted: &[(Text, Type)],
        among: Namespace,
        owner: &str,
        are_required: bool,
    ) -> Vec<Operand> {
        let mut operands: Vec<Option<Operand>> = vec![None; wanted.len()];
        let mut has_unknown = false;
        for (name, json) in written.map_or(Vec::new(), Named::sorted) {
            self.diagnostics.symbols.string(Access::Set, among.clone(), name, name.span);
            let operand = self.source(json);
            if let Ok(position) = wanted.binary_search_by(|(known, _)| (**known).cmp(name)) {
                operands[position] = Some(self.convert(operand, &wanted[position].1));
                continue;
            }
            has_unknown = true;
            let known = wanted.iter().map(|(name, _)| &**name);
            self.unknown(name.span, "value", name, known).message =
                format!("{owner} called {}", quoted(name));
        }
        let span = self.place.span;
        let missing = wanted.iter().zip(&operands).filter(|(_, given)| given.is_none());
        let missing = Vec::from_iter(missing.map(|((name, _), _)| &**name));
        if are_required && !has_unknown && !missing.is_empty() {
            let help = format!("give every input a value: `\"args\": {{ \"{}\": … }}`", missing[0]);
            self.error(span, format!("this call's `args` lack {}", listed(missing.into_iter())))
                .help(help);
        }
        let or_empty = |(given, (_, ty)): (Option<Operand>, &(Text, Type))| {
            given
                .unwrap_or_else(|| Operand { ty: ty.clone(), ..Operand::literal(ty.empty(), span) })
        };
        operands.into_iter().zip(wanted).map(or_empty).collect()
    }

    pub fn event_values(
        &mut self,
        event: &str,
        span: Span,
        written: Option<&Entries>,
    ) -> Vec<Operand> {
        let events = &self.scope.catalog.events;
        if events.find(event).is_none() && written.is_some_and(|values| !values.0.is_empty()) {
            let error = self.unknown(span, "declared event", event, events.names());
            error.note("an event that carries values is declared under `events` in game.json");
            return Vec::new();
        }
        let wanted = events.get(event).map_or(&[][..], Vec::as_slice);
        let among = SymbolKind::EventValue.of(SymbolKind::Event.named(event));
        let owner = format!("the event {} has no value", quoted(event));
        self.named_values(written, wanted, among, &owner, false)
    }
}
