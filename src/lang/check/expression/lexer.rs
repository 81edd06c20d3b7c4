//! Splits an expression into tokens.

use std::ops::Range;

use super::SyntaxError;
use crate::base::words::{continues_identifier, quoted, starts_identifier};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Text(String),
    Name(&'a str),
    Global(&'a str),
    Symbol(&'static str),
    End,
}

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 25] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", "(", ")",
    "[", "]", "{", "}", ",", ".", "@",
];

const NOT_SYMBOLS: [(&str, &str); 12] = [
    ("===", "write `==`"),
    ("!==", "write `!=`"),
    ("**", "there is no operator for powers; multiply instead"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
    ("<>", "write `!=`"),
    ("=", "compare with `==`; a `set_variable` node changes a variable"),
    ("&", "write `&&`"),
    ("|", "write `||`"),
    ("^", "there is no operator for powers; multiply instead"),
    ("#", "put a colour in quotes: `'#FF8800'`"),
    ("`", "put text in `'` or `\"`, and join it with `text(a, b)`"),
];

/// Every token of an expression that may not parse, with `None` for what is no token.
pub fn tokens(text: &str) -> impl Iterator<Item = (Option<Token<'_>>, Range<usize>)> {
    let after = |from: usize| match next_token(text, from) {
        Ok((Token::End, _)) => None,
        Ok((token, range)) => Some((Some(token), range)),
        Err(error) => Some((None, error.range)),
    };
    std::iter::successors(after(0), move |(_, range)| after(range.end))
}

/// A text as an expression writes it between these quotes.
pub fn in_quotes(text: &str, quote: char) -> String {
    text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"))
}

/// The first token at or after `from`, and its bytes.
pub fn next_token(text: &str, from: usize) -> Result<(Token<'_>, Range<usize>), SyntaxError> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let Some(first) = rest.chars().next() else { return Ok((Token::End, start..start)) };
    let (token, length) = match first {
        '\'' | '"' => quoted_text(rest, start)?,
        '$' if rest[1..].starts_with(starts_identifier) => {
            let name = identifier(&rest[1..]);
            (Token::Global(name), name.len() + 1)
        }
        _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
            number(rest, start)?
        }
        _ if starts_identifier(first) => (Token::Name(identifier(rest)), identifier(rest).len()),
        _ => symbol(rest, start, first)?,
    };
    Ok((token, start..start + length))
}

fn identifier(rest: &str) -> &str {
    &rest[..rest.find(|c| !continues_identifier(c)).unwrap_or(rest.len())]
}

fn symbol(rest: &str, start: usize, first: char) -> Result<(Token<'static>, usize), SyntaxError> {
    let symbol = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
    let is_longer = |wrong: &str| symbol.is_none_or(|symbol| wrong.len() > symbol.len());
    let unknown = |length: usize| {
        let message = format!("{} has no meaning in an expression", quoted(&rest[..length]));
        SyntaxError::new(start..start + length, message)
    };
    let mistake = NOT_SYMBOLS.into_iter().find(|(it, _)| rest.starts_with(it) && is_longer(it));
    match (mistake, symbol) {
        (Some((wrong, help)), _) => Err(unknown(wrong.len()).help(help)),
        (None, Some(symbol)) => Ok((Token::Symbol(symbol), symbol.len())),
        (None, None) if "“”‘’".contains(first) => {
            Err(unknown(first.len_utf8()).help("this is a curly quote; write a straight `'`"))
        }
        (None, None) => Err(unknown(first.len_utf8())),
    }
}

fn number(rest: &str, start: usize) -> Result<(Token<'static>, usize), SyntaxError> {
    let mut last = ' ';
    let ends = |c: char| {
        let is_exponent_sign = matches!((last, c), ('e' | 'E', '+' | '-'));
        last = c;
        !(continues_identifier(c) || c == '.' || is_exponent_sign)
    };
    let written = &rest[..rest.find(ends).unwrap_or(rest.len())];
    let range = start..start + written.len();
    let wrong = |_| SyntaxError::new(range, format!("{} is not a number", quoted(written)));
    Ok((Token::Number(written.parse().map_err(wrong)?), written.len()))
}

fn quoted_text(rest: &str, start: usize) -> Result<(Token<'static>, usize), SyntaxError> {
    let mut characters = rest.char_indices();
    let quote = characters.next().map(|(_, quote)| quote);
    let mut text = String::new();
    while let Some((at, character)) = characters.next() {
        if Some(character) == quote {
            return Ok((Token::Text(text), at + 1));
        }
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some((_, 'n')) => '\n',
            Some((_, 't')) => '\t',
            Some((_, escaped @ ('\\' | '\'' | '"'))) => escaped,
            Some((_, other)) => {
                let range = start + at..start + at + 1 + other.len_utf8();
                let help = r#"the escapes are `\n`, `\t`, `\\`, `\'` and `\"`"#;
                return Err(
                    SyntaxError::new(range, format!("there is no escape `\\{other}`")).help(help)
                );
            }
        });
    }
    Err(SyntaxError::new(start..start + rest.len(), "this text has no closing quote")
        .help("end it with the quote that it starts with; write one inside it as `\\\\'`"))
}
