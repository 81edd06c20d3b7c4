//! Reads an expression that is known to be valid.

use std::ops::Range;

use super::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Literal(Value),
    Global(String),
    /// A local, a node, `self` or `local`.
    Name(String),
    /// The name of a Shared Variable starts with `@`.
    Member(Box<Term>, String),
    /// An operator is the node that it is short for.
    Call(String, Vec<Term>),
    /// A call of one of the game's Functions. A lone argument's name may be empty.
    Function(String, Vec<(String, Term)>),
    Record(String, Vec<(String, Term)>),
}

impl Term {
    /// Whether a node that draws is written in it.
    pub fn draws(&self) -> bool {
        match self {
            Term::Member(of, _) => of.draws(),
            Term::Call(name, inputs) => {
                matches!(&**name, "random" | "pick" | "chance") || inputs.iter().any(Term::draws)
            }
            Term::Function(_, inputs) | Term::Record(_, inputs) => {
                inputs.iter().any(|(_, input)| input.draws())
            }
            _ => false,
        }
    }
}

const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

pub fn parse(text: &str) -> Term {
    Parser { text, at: 0, parts: Vec::new() }.choice()
}

/// Where each expression inside this one stands.
pub fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parser = Parser { text, at: 0, parts: Vec::new() };
    parser.choice();
    parser.parts.dedup();
    parser.parts
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    parts: Vec<Range<usize>>,
}

fn call<const N: usize>(name: &str, inputs: [Term; N]) -> Term {
    Term::Call(name.into(), inputs.into())
}

impl<'a> Parser<'a> {
    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.find(|letter| !test(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, token: &str) -> bool {
        self.take_while(char::is_whitespace);
        let is_there = self.text[self.at..].starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    fn name(&mut self) -> String {
        self.take_while(|letter| letter.is_alphanumeric() || letter == '_').into()
    }

    fn choice(&mut self) -> Term {
        let (start, condition) = (self.at, self.operation(0));
        if !self.eat("?") {
            return condition;
        }
        let a = self.choice();
        assert!(self.eat(":"));
        let b = self.choice();
        self.parts.push(start..self.at);
        call("choose", [condition, a, b])
    }

    fn operation(&mut self, level: usize) -> Term {
        let start = self.at;
        let Some(operators) = OPERATORS.get(level) else {
            let term = self.signed();
            self.parts.push(start..self.at);
            return term;
        };
        let mut left = self.operation(level + 1);
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let (right, written) =
                (self.operation(level + 1), Term::Literal(Value::Text(operator.into())));
            left = match level {
                0 => call("or", [left, right]),
                1 => call("and", [left, right]),
                2 | 3 => call("compare", [left, written, right]),
                _ => call("math", [left, written, right]),
            };
            self.parts.push(start..self.at);
        }
        left
    }

    fn signed(&mut self) -> Term {
        if self.eat("!") {
            return call("not", [self.signed()]);
        }
        if self.eat("-") {
            let is_literal =
                self.text[self.at..].starts_with(|letter: char| letter.is_ascii_digit());
            return match self.signed() {
                Term::Literal(Value::Number(number)) if is_literal => {
                    Term::Literal(Value::Number(-number))
                }
                term => call("negate", [term]),
            };
        }
        let mut prefix = if self.eat("@") { "@" } else { "" };
        let mut term = self.primary();
        loop {
            if self.eat(".") {
                term = Term::Member(
                    Box::new(term),
                    format!("{}{}", std::mem::take(&mut prefix), self.name()),
                );
            } else if self.eat("[") {
                term = call("item", [term, self.list("]").remove(0)]);
            } else {
                return term;
            }
        }
    }

    fn list(&mut self, end: &str) -> Vec<Term> {
        let mut items = Vec::new();
        while !self.eat(end) {
            assert!(items.is_empty() || self.eat(","));
            items.push(self.choice());
        }
        items
    }

    fn labelled(&mut self, end: &str) -> Vec<(String, Term)> {
        let mut all = Vec::new();
        while !self.eat(end) {
            assert!(all.is_empty() || self.eat(", "));
            let (start, mut label) = (self.at, self.name());
            if !self.eat(":") {
                (self.at, label) = (start, String::new());
            }
            all.push((label, self.choice()));
        }
        all
    }

    fn primary(&mut self) -> Term {
        if self.eat("{") {
            let mut parts = Vec::new();
            while !self.eat("}") {
                assert!(parts.is_empty() || self.eat([",", ":"][parts.len() % 2]));
                parts.push(self.choice());
            }
            return Term::Call("map".into(), parts);
        }
        if self.eat("(") {
            return self.list(")").remove(0);
        }
        if self.eat("[") {
            return Term::Call("list".into(), self.list("]"));
        }
        if self.eat("$") {
            return Term::Global(self.name());
        }
        if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) {
            let text = self.take_while(|letter| !quote.contains(letter));
            self.at += 1;
            return Term::Literal(Value::Text(text.into()));
        }
        if self.text[self.at..].starts_with(|letter: char| letter.is_ascii_digit()) {
            let digits = self.take_while(|letter| matches!(letter, '0'..='9' | '.' | 'e'));
            return Term::Literal(Value::Number(digits.parse().unwrap()));
        }
        let name = self.name();
        match &*name {
            "true" | "false" => Term::Literal(Value::Boolean(name == "true")),
            "none" => Term::Literal(Value::None),
            _ if self.eat("{") => Term::Record(name, self.labelled("}")),
            _ if name.starts_with(char::is_uppercase) && self.eat("(") => {
                Term::Function(name, self.labelled(")"))
            }
            "lookup" if self.eat("(") => Term::Call("item".into(), self.list(")")),
            _ if self.eat("(") => Term::Call(name, self.list(")")),
            _ => Term::Name(name),
        }
    }
}
