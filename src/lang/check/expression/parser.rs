//! Parses an expression by precedence climbing.

use std::ops::Range;

use super::lexer::{Token, next_token};
use super::{
    Argument, Binary, Expression, Form, Path, Root, Step, SyntaxError, Term, TermId, Word,
};
use crate::base::Value;
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::words::{continues_identifier, grouped, quoted};

/// How deep brackets, signs and `?:` may nest, which bounds the parser's recursion.
const MAX_DEPTH: usize = 200;
const MAX_TOKENS: usize = 200_000;

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Expression> {
    let (token, range) = next_token(text, 0)?;
    if token == Token::End {
        return Err(SyntaxError::new(range, "this expression is empty")
            .help("write a value, such as `0` or `$score`"));
    }
    let mut parser =
        Parser { text, token, range, last_end: 0, terms: Vec::new(), depth: 0, tokens: 0 };
    parser.choice()?;
    if parser.token != Token::End {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Expression { terms: parser.terms })
}

struct Parser<'a> {
    text: &'a str,
    /// The token that has not been taken yet, and its bytes.
    token: Token<'a>,
    range: Range<usize>,
    last_end: usize,
    terms: Vec<Term>,
    depth: usize,
    tokens: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> Parsed<Token<'a>> {
        self.tokens += 1;
        if self.tokens > MAX_TOKENS {
            let most = grouped(MAX_TOKENS as u64);
            return Err(self.too_large(format!("this expression has more than {most} tokens")));
        }
        self.last_end = self.range.end;
        let (token, range) = next_token(self.text, self.range.end)?;
        self.range = range;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn takes(&mut self, symbol: &'static str) -> Parsed<bool> {
        let is_next = self.token == Token::Symbol(symbol);
        if is_next {
            self.take()?;
        }
        Ok(is_next)
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.takes(symbol)? { Ok(()) } else { Err(self.unexpected(&quoted(symbol))) }
    }

    fn too_large(&self, message: String) -> SyntaxError {
        SyntaxError::new(self.range.clone(), message).help("split it over several nodes")
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let found = match self.token {
            Token::End => "the end of the expression".into(),
            _ => quoted(&self.text[self.range.clone()]),
        };
        let error =
            SyntaxError::new(self.range.clone(), format!("expected {wanted}, found {found}"));
        let before = self.text[..self.range.start].trim_end();
        let word_before = before.rsplit(|c| !continues_identifier(c)).next();
        let help = match (&self.token, wanted) {
            _ if word_before == Some("not") => "write `!` for `not`",
            (Token::Symbol(":"), "`,` or `}`" | "`,` or `)`") => {
                "the name of a field or an input has no quotes: `Item{count: 2}`"
            }
            (Token::Name("and"), _) => "write `&&`",
            (Token::Name("or"), _) => "write `||`",
            (Token::Symbol("("), _) => {
                "a function has no `.` before it: write `floor(x)`, `length(list)`; and `*` multiplies"
            }
            (Token::Symbol(")" | "]" | "}"), "an operator") => {
                "no bracket is open here; remove this one"
            }
            (Token::End, "a value") => "add a value, or remove what comes before",
            (_, "`:`") => "a choice has both sides: `condition ? a : b`",
            (Token::End, _) => "add what is missing at the end",
            (_, "an operator") => {
                "put an operator between two values, join text with `text(a, b)`, and put plain words in `'`"
            }
            _ => return error,
        };
        error.help(help)
    }

    fn add(&mut self, form: Form, start: usize) -> TermId {
        self.terms.push(Term { form, range: start..self.last_end });
        self.terms.len() - 1
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<TermId>) -> Parsed<TermId> {
        if self.depth >= MAX_DEPTH {
            return Err(self.too_large(format!("this expression nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn choice(&mut self) -> Parsed<TermId> {
        let start = self.range.start;
        let condition = self.binary()?;
        if !self.takes("?")? {
            return Ok(condition);
        }
        let when_true = self.nested(Self::choice)?;
        self.expect(":")?;
        let when_false = self.nested(Self::choice)?;
        Ok(self.add(Form::Choose([condition, when_true, when_false]), start))
    }

    /// A loop, since recursing for each tightness would multiply the stack that brackets take.
    fn binary(&mut self) -> Parsed<TermId> {
        // Left sides that wait for their right: where each starts, its operator and how tight that is.
        let mut waiting: Vec<(usize, TermId, Binary, u8)> = Vec::new();
        loop {
            let mut start = self.range.start;
            let mut right = self.unary()?;
            let next = self.operator();
            let is_whole =
                |(.., own): &mut (_, _, _, u8)| next.is_none_or(|(_, next)| next <= *own);
            while let Some((left_start, left, operator, _)) = waiting.pop_if(is_whole) {
                start = left_start;
                right = self.add(Form::Binary(operator, left, right), start);
            }
            let Some((operator, tightness)) = next else { return Ok(right) };
            self.take()?;
            waiting.push((start, right, operator, tightness));
        }
    }

    /// The next token as an operator, and how tightly it binds.
    fn operator(&self) -> Option<(Binary, u8)> {
        let Token::Symbol(symbol) = self.token else { return None };
        if let Some(found) = Comparison::ALL.into_iter().find(|known| known.symbol() == symbol) {
            return Some((Binary::Compare(found), if found.orders() { 3 } else { 2 }));
        }
        if let Some(found) = Operator::ALL.into_iter().find(|known| known.symbol() == symbol) {
            return Some((Binary::Arithmetic(found), if found.scales() { 5 } else { 4 }));
        }
        match symbol {
            "||" => Some((Binary::Or, 0)),
            "&&" => Some((Binary::And, 1)),
            _ => None,
        }
    }

    fn unary(&mut self) -> Parsed<TermId> {
        let start = self.range.start;
        if self.takes("!")? {
            let operand = self.nested(Self::unary)?;
            return Ok(self.add(Form::Not(operand), start));
        }
        if !self.takes("-")? {
            return self.path();
        }
        if let Token::Number(number) = self.token {
            self.take()?;
            return Ok(self.add(Form::Literal(Value::Number(-number)), start));
        }
        let operand = self.nested(Self::unary)?;
        Ok(self.add(Form::Negate(operand), start))
    }

    fn path(&mut self) -> Parsed<TermId> {
        let start = self.range.start;
        let is_shared = self.takes("@")?;
        let root = self.root()?;
        let mut steps = Vec::new();
        loop {
            if self.takes(".")? {
                let Token::Name(name) = self.token else { return Err(self.unexpected("a name")) };
                steps.push(Step::Field(Word { text: name.into(), range: self.range.clone() }));
                self.take()?;
            } else if self.takes("[")? {
                let index = self.nested(Self::choice)?;
                self.expect("]")?;
                steps.push(Step::Item(index, self.last_end));
            } else {
                break;
            }
        }
        Ok(match root {
            Root::Term(term) if steps.is_empty() && !is_shared => term,
            _ => self.add(Form::Path(Path { is_shared, root, steps }), start),
        })
    }

    fn root(&mut self) -> Parsed<Root> {
        if matches!(self.token, Token::End)
            || matches!(self.token, Token::Symbol(s) if !matches!(s, "(" | "[" | "{"))
        {
            return Err(self.unexpected("a value"));
        }
        let range = self.range.clone();
        let start = range.start;
        let form = match self.take()? {
            Token::Number(number) => Form::Literal(Value::Number(number)),
            Token::Text(text) => Form::Literal(Value::text(&text)),
            Token::Name("true") => Form::Literal(Value::Boolean(true)),
            Token::Name("false") => Form::Literal(Value::Boolean(false)),
            Token::Name("none") => Form::Literal(Value::None),
            Token::Global(name) => return Ok(Root::Global(Word { text: name.into(), range })),
            Token::Name(name) if self.takes("(")? => {
                Form::Call(Word { text: name.into(), range }, self.items(")", Self::argument)?)
            }
            Token::Name(name) if self.takes("{")? => {
                Form::Record(Word { text: name.into(), range }, self.items("}", Self::argument)?)
            }
            Token::Name(name) => return Ok(Root::Name(Word { text: name.into(), range })),
            Token::Symbol("[") => Form::List(self.items("]", |it| it.nested(Self::choice))?),
            Token::Symbol("{") => Form::Map(self.items("}", Self::entry)?.concat()),
            Token::Symbol(_) | Token::End => {
                let inner = self.nested(Self::choice)?;
                self.expect(")")?;
                return Ok(Root::Term(inner));
            }
        };
        Ok(Root::Term(self.add(form, start)))
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let label = match (&self.token, next_token(self.text, self.range.end)) {
            (Token::Name(name), Ok((Token::Symbol(":"), _))) => {
                Some(Word { text: (*name).into(), range: self.range.clone() })
            }
            _ => None,
        };
        if label.is_some() {
            self.take()?;
            self.take()?;
        }
        Ok((label, self.nested(Self::choice)?))
    }

    fn entry(&mut self) -> Parsed<[TermId; 2]> {
        let key = self.nested(Self::choice)?;
        if !self.takes(":")? {
            return Err(self
                .unexpected("`:`")
                .help("a map has a value for each key: `{'gel': 2}`"));
        }
        Ok([key, self.nested(Self::choice)?])
    }

    fn items<T>(
        &mut self,
        closing: &'static str,
        item: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.takes(closing)? {
            items.push(item(self)?);
            if !self.takes(",")? && self.token != Token::Symbol(closing) {
                return Err(self.unexpected(&format!("`,` or `{closing}`")));
            }
        }
        Ok(items)
    }
}
