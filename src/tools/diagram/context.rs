//! What surrounds the end of a half-typed expression: the brackets that are open, and what is wanted there.

use serde_json::{Value, json};

use super::{Analysis, Diagram};
use crate::base::{Diagnostics, Fit, Span, SymbolKind, Type};
use crate::content::format::Spanned;
use crate::lang::check::Snippets;
use crate::lang::check::expression::{Token, tokens};
use crate::lang::registry::Node;
use crate::tools::edit::Slot;
use crate::world::Property;

/// What suits a place. With no types, anything does.
#[derive(Clone, Default)]
pub struct Wanted {
    pub types: Vec<Type>,
    /// The words or the names that it offers.
    pub literals: Vec<Value>,
}

impl Wanted {
    pub fn is_met_by(&self, ty: &Type) -> bool {
        self.types.iter().any(|wanted| ty.fit(wanted) == Fit::Always)
    }
}

/// A bracket that has not been closed.
pub struct Bracket<'a> {
    pub symbol: &'static str,
    /// The function or the structure before it.
    pub name: Option<&'a str>,
    pub before: &'a str,
    /// What is between its commas. The last is still being typed.
    pub arguments: Vec<&'a str>,
}

impl<'a> Bracket<'a> {
    /// The name before each argument, if it has one.
    pub fn labels(&self) -> impl Iterator<Item = Option<&'a str>> {
        self.arguments.iter().map(|&argument| {
            let mut tokens = tokens(argument).map(|(token, _)| token);
            match (tokens.next()??, tokens.next()??) {
                (Token::Name(label), Token::Symbol(":")) => Some(label),
                _ => None,
            }
        })
    }

    /// Which of `names` the last argument is for: that of its label, or else the first that is not given yet.
    pub fn position_among(
        &self,
        mut names: impl Iterator<Item = impl AsRef<str>>,
    ) -> Option<usize> {
        let labels = Vec::from_iter(self.labels());
        match labels.last().copied().flatten() {
            Some(label) => names.position(|name| name.as_ref() == label),
            None => names.position(|name| !labels.contains(&Some(name.as_ref()))),
        }
    }
}

/// The outermost first.
pub fn open_brackets(typed: &str) -> Vec<Bracket<'_>> {
    let (mut open, mut name) = (Vec::<Bracket>::new(), None);
    for (token, range) in tokens(typed) {
        let rest = &typed[range.end..];
        match token {
            Some(Token::Symbol(symbol @ ("(" | "{" | "["))) => {
                let (before, name) = (&typed[..range.start], name.filter(|_| symbol != "["));
                open.push(Bracket { symbol, name, before, arguments: vec![rest] });
            }
            Some(Token::Symbol(")" | "}" | "]")) => _ = open.pop(),
            Some(Token::Symbol(",")) if let Some(Bracket { arguments, .. }) = open.last_mut() => {
                let ended = arguments.pop().map(|it| &it[..it.len() - rest.len() - ",".len()]);
                arguments.extend(ended.into_iter().chain([rest]));
            }
            _ => {}
        }
        name = if let Some(Token::Name(name)) = token { Some(name) } else { None };
    }
    open
}

/// The value that ends `typed`, with all its steps: `$pack[0].count` or `placed('Hero')`.
pub fn last_operand(typed: &str) -> &str {
    let typed = typed.trim_end();
    let (mut start, mut depth, mut takes_more) = (typed.len(), 0, true);
    for (token, range) in Vec::from_iter(tokens(typed)).into_iter().rev() {
        match token {
            Some(Token::Symbol(")" | "}" | "]")) if depth > 0 || takes_more => depth += 1,
            Some(Token::Symbol("(" | "{" | "[")) if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Some(Token::Symbol(".")) => takes_more = true,
            Some(Token::Symbol("@")) => return &typed[range.start..],
            Some(Token::Symbol(_)) | None => break,
            Some(_) if takes_more => takes_more = false,
            Some(_) => break,
        }
        start = range.start;
    }
    &typed[start..]
}

/// Whether an operator must come next.
pub fn ends_operand(typed: &str) -> bool {
    match tokens(typed).last().and_then(|(token, _)| token) {
        Some(Token::Symbol(symbol)) => matches!(symbol, ")" | "}" | "]"),
        token => token.is_some(),
    }
}

impl Analysis {
    /// The type that the checker gives an expression in a graph, unless it has an error.
    pub fn type_of(&self, diagram: &Diagram, expression: &str) -> Option<Type> {
        let outputs = diagram.cards.iter().flat_map(|card| {
            card.outputs.iter().map(move |it| (format!("{}.{}", card.id, it.name), &it.ty))
        });
        let locals = diagram.locals.iter().cloned().zip(&diagram.local_types);
        let inputs = Vec::from_iter(locals.chain(outputs));
        let mut unheard = Diagnostics::indexing();
        let mut snippets = Snippets::new(self.vocabulary(), &self.sources, &mut unheard);
        let text = Spanned { value: expression.to_string(), span: Span::default() };
        snippets.query(&text, &Type::Any, inputs.iter().map(|(name, ty)| (&**name, *ty)));
        let (_, ty) = snippets.graphs.pop()?.outputs.pop()?;
        Some(ty).filter(|ty| *ty != Type::Unknown)
    }

    pub fn wanting(&self, ty: Type) -> Wanted {
        Wanted { literals: self.literals_of(&ty).literals, types: vec![ty] }
    }

    /// What an input of a card wants.
    pub fn wanted_in(&self, diagram: &Diagram, card: usize, row: usize) -> Wanted {
        let types = diagram.input(card, row).map(|input| match &input.facts.wires[..] {
            // A variable's name is text, and a port that takes any wire may still prefer one type.
            _ if input.facts.is_variable => vec![input.ty.clone()],
            [Type::Any] => vec![input.ty.clone()],
            wires => wires.into(),
        });
        Wanted {
            types: types.unwrap_or_default(),
            literals: self.choices(diagram, card, row).literals,
        }
    }

    /// What is wanted after `before`, in an expression that must give `whole`.
    pub fn wanted(&self, diagram: &Diagram, before: &str, whole: &Wanted) -> Wanted {
        if let Some((Some(Token::Symbol(operator)), range)) = tokens(before).last() {
            let left = last_operand(&before[..range.start]);
            match operator {
                "==" | "!=" => return self.comparable_with(diagram, left),
                "&&" | "||" | "!" => return self.wanting(Type::Boolean),
                "+" | "-" if self.type_of(diagram, left) == Some(Type::Vector) => {
                    return self.wanting(Type::Vector);
                }
                "+" | "-" | "*" | "/" | "%" | "<" | "<=" | ">" | ">=" => {
                    return self.wanting(Type::Number);
                }
                _ => {}
            }
        }
        let only_groups = |bracket: &Bracket| bracket.symbol == "(" && bracket.name.is_none();
        let Some(bracket) = open_brackets(before).into_iter().rfind(|it| !only_groups(it)) else {
            return whole.clone();
        };
        let ty = match (bracket.symbol, bracket.name) {
            ("(", Some(name)) if let Some(node) = self.registry.get(name) => {
                return self.argument_of(diagram, node, &bracket.arguments);
            }
            (symbol, Some(name)) => {
                let known = self.labelled(symbol, name);
                let position = bracket.position_among(known.iter().map(|(name, _)| name));
                position.map(|at| known[at].1.clone())
            }
            ("[", None) if ends_operand(bracket.before) => {
                let holder = self.type_of(diagram, last_operand(bracket.before));
                Some(holder.and_then(|ty| Some(ty.entry()?[0].clone())).unwrap_or(Type::Number))
            }
            ("[", None) => whole.types.iter().find_map(Type::item),
            _ => None,
        };
        ty.map(|ty| self.wanting(ty)).unwrap_or_default()
    }

    /// What is wanted on the other side of a comparison with an expression.
    pub fn comparable_with(&self, diagram: &Diagram, side: &str) -> Wanted {
        let property = side.rsplit_once(".transform.").and_then(|(_, name)| Property::named(name));
        let mut wanted = self.type_of(diagram, side).map(|ty| self.wanting(ty)).unwrap_or_default();
        match (property, side.split_once('(')) {
            (Some(property), _) => wanted.literals = self.property_choices(property).literals,
            (_, Some(("state", _))) => {
                wanted.literals = self.declared_names(SymbolKind::State).literals
            }
            (_, Some(("tile_type", _))) => {
                wanted.literals = self.declared_names(SymbolKind::TileType).literals
            }
            _ => {}
        }
        wanted
    }

    /// What the last of a call's `arguments` is to be, which is what the same node would want in that port.
    fn argument_of(&self, diagram: &Diagram, node: &Node, arguments: &[&str]) -> Wanted {
        let Some((port, earlier)) = node.inputs.get(..arguments.len()).and_then(<[_]>::split_last)
        else {
            return Wanted::default();
        };
        let mut written = json!({ "type": node.name });
        for (port, argument) in earlier.iter().zip(arguments) {
            written[port.name] = match &Vec::from_iter(tokens(argument))[..] {
                [(Some(Token::Text(text)), _)] => json!(text),
                _ => json!({ "expr": argument }),
            };
        }
        let trial = self.trial("", diagram, [written].into_iter());
        let mut inputs = trial.cards.iter().flat_map(|card| &card.inputs);
        let row = inputs.position(|input| input.slot == Slot::key(port.name));
        row.map(|row| self.wanted_in(&trial, 0, row)).unwrap_or_default()
    }
}
