//! The syntax of expressions.

mod lexer;
mod locator;
mod parser;

use std::ops::Range;

pub use lexer::{Token, in_quotes, tokens};
pub use locator::Locator;
pub use parser::parse;

use crate::base::Value;
use crate::base::arithmetic::{Comparison, Operator};

/// Terms in an order where each comes after its parts, so that nothing needs to recurse.
#[derive(Debug)]
pub struct Expression {
    pub terms: Vec<Term>,
}

/// The position of a term in its expression.
pub type TermId = usize;

#[derive(Debug)]
pub struct Term {
    pub form: Form,
    /// Bytes of the expression's text.
    pub range: Range<usize>,
}

#[derive(Debug)]
pub enum Form {
    Literal(Value),
    List(Vec<TermId>),
    Path(Path),
    /// Each key, and then its value.
    Map(Vec<TermId>),
    /// `Item{count: 2}`
    Record(Word, Vec<Argument>),
    Call(Word, Vec<Argument>),
    Negate(TermId),
    Not(TermId),
    Binary(Binary, TermId, TermId),
    Choose([TermId; 3]),
}

/// A value, and the name that stands before it if one does.
pub type Argument = (Option<Word>, TermId);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Operator),
}

/// `$leader.bonus`, `@self.goal`, `made.value.path[0]`.
#[derive(Debug)]
pub struct Path {
    /// Whether it starts with `@`.
    pub is_shared: bool,
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub enum Root {
    Global(Word),
    Name(Word),
    Term(TermId),
}

#[derive(Debug)]
pub enum Step {
    Field(Word),
    /// The index, and where its closing bracket ends.
    Item(TermId, usize),
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub range: Range<usize>,
    pub help: Option<&'static str>,
}

impl SyntaxError {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), range, help: None }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

impl Expression {
    /// The bare names that paths start from, any of which may be a node's id.
    pub fn names(&self) -> impl Iterator<Item = &Word> {
        self.terms.iter().filter_map(|term| match &term.form {
            Form::Path(Path { root: Root::Name(name), .. }) => Some(name),
            _ => None,
        })
    }

    /// The parts whose values explain the result: variables, calls and the sides of comparisons.
    pub fn telling_parts(&self) -> Vec<Range<usize>> {
        let is_read = |term: &Term| matches!(term.form, Form::Path(_) | Form::Call(..));
        let mut is_telling = Vec::from_iter(self.terms.iter().map(is_read));
        for term in &self.terms {
            // A call with several outputs has no value of its own.
            if let Form::Path(Path { root: Root::Term(call), .. }) = term.form
                && matches!(&self.terms[call].form, Form::Call(name, _) if name.text.starts_with(char::is_uppercase))
            {
                is_telling[call] = false;
            }
            if let Form::Binary(Binary::Compare(_), a, b) = term.form {
                for side in [a, b] {
                    is_telling[side] = !matches!(
                        self.terms[side].form,
                        Form::Literal(_) | Form::List(_) | Form::Map(_) | Form::Record(..)
                    );
                }
            }
        }
        let telling = self.terms.iter().zip(is_telling).filter(|(_, is_telling)| *is_telling);
        telling.map(|(term, _)| term.range.clone()).collect()
    }
}
