//! Changes JSON, XML and expressions a whole piece at a time, so that most results get past the parser.

use std::ops::Range;

use crate::world::Rng;

/// Parted by spaces.
const NUMBERS: &str = "0 -0 -1 1 2 3 0.5 -0.5 7 16 64 255 256 4096 65535 65536 1e6 2147483647 \
    -2147483649 4294967295 4294967296 9007199254740993 18446744073709551615 1e19 1e308 -1e308 5e-324";
const VALUES: &str = r##"null true false "" " " "\u001b[2J\u202e" "é😀\n" "#F80" "self" "$score" [] [[]] {} [0,0]
    [1e308,-1e308] [-1,0.5] {"expr":"1e308*10"} {"expr":"1e308*10-1e308*10"} {"expr":"none"} {"expr":"self"}
    {"expr":"vec(1e308*10,1e308*10-1e308*10)"}"##;
const TERMS: &str = r"none self true '' 'é😀' [] [[]] [1e308,-1e308] [0,0] (1e308*10) (-1e308*10)
    (1e308*10-1e308*10) vec(1e308*10,0) vec(1e308*10-1e308*10,1) $thing $score $word $rows $spot $sheet
    {} {0:{}} {'a':1,'a':[]} {1e308*10-1e308*10:1} Item{} $bag $item $chests";
const OPERATORS: &str = "+ - * / % < <= == != > >= && ||";

/// What may take the place of what.
#[derive(Clone, Copy, PartialEq)]
enum Sort<'a> {
    /// A JSON value under this key.
    Value(&'a str),
    /// A key and its value, or an item, of the object or array under this key.
    Member(&'a str),
    Tag(&'a str),
    Number,
    Word,
    /// A call or a bracket in an expression.
    Term,
    Operator,
}

type Piece<'a> = (Sort<'a>, Range<usize>);

/// `text` with one piece changed, often for a piece of `donor`.
pub fn mutated(text: &str, donor: &str, seed: u64) -> String {
    let random = &mut Rng::new(seed);
    let (own, donated) = (pieces(text), pieces(donor));
    let Some((sort, range)) = pick(&own, random).cloned() else { return donor.into() };
    let is_fit = |other: &Sort, is_strict: bool| match (sort, other) {
        (Sort::Value(_), Sort::Value(_)) if !is_strict => true,
        (Sort::Number | Sort::Word, Sort::Term) if !is_strict => true,
        _ => sort == *other,
    };
    let is_strict = random.below(4) > 0;
    let fit = Vec::from_iter(donated.iter().filter(|(other, _)| is_fit(other, is_strict)));
    let (old, like) = (&text[range.clone()], pick(&fit, random));
    let like = like.map_or(old, |(_, range)| &donor[range.clone()]);
    let way = random.below(6);
    let mut any = |list: &'static str| {
        pick(&Vec::from_iter(list.split_whitespace()), random).copied().unwrap_or_default()
    };
    let new = match (sort, way) {
        (Sort::Number, 0..4) => any(NUMBERS).into(),
        (Sort::Operator, _) => any(OPERATORS).into(),
        (Sort::Value(_), 0) => any(VALUES).into(),
        (Sort::Member(_), 0..3) => format!("{old},{like}"),
        (Sort::Member(_), 3) if text[range.end..].starts_with(',') => {
            return [&text[..range.start], &text[range.end + 1..]].concat();
        }
        (Sort::Tag(_), 0) => String::new(),
        (Sort::Tag(_), 1) => old.replacen("</block>", &format!("<next>{like}</next></block>"), 1),
        (Sort::Term | Sort::Number, 0 | 4) => any(TERMS).into(),
        (Sort::Term, 1) => format!("({old} {} {like})", any(OPERATORS)),
        (Sort::Term, 2) => format!("[{old}, {like}][{}]", any(NUMBERS)),
        (Sort::Term, 3) if seed.is_multiple_of(2) => format!("{{{like}: {old}}}[{like}]"),
        _ => like.into(),
    };
    [&text[..range.start], &new, &text[range.end..]].concat()
}

fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> Option<&'a T> {
    items.get(random.below(items.len()))
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    match text.as_bytes().first() {
        Some(b'<') => tags(text, &mut found),
        Some(b'{' | b'[') if text.contains('"') => values(text, &mut found),
        _ => terms(text, 0..text.len(), &mut found),
    }
    found
}

fn values<'a>(text: &'a str, found: &mut Vec<Piece<'a>>) {
    // For each open bracket: the key that it is under, and where its latest member and value start.
    let (mut open, mut key, mut at) = (Vec::<(&str, usize, usize)>::new(), "", 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        match (byte, open.last_mut()) {
            (b'"', _) => {
                let mut end = at + 1;
                while let Some(&byte) = text.as_bytes().get(end).filter(|byte| **byte != b'"') {
                    end += 1 + usize::from(byte == b'\\');
                }
                let Some(inside) = text.get(at + 1..end) else { return };
                match text.as_bytes().get(end + 1) {
                    Some(b':') => key = inside,
                    _ if ["expr", "expect", "until", "print", "variable"].contains(&key) => {
                        terms(text, at + 1..end, found)
                    }
                    _ => {}
                }
                at = end;
            }
            (b'{' | b'[', _) => open.push((key, at + 1, at + 1)),
            (b':', Some((_, _, value))) => *value = at + 1,
            (b',' | b'}' | b']', Some((outer, member, value))) => {
                let under = text[*member..*value].trim_matches([' ', '\n', '"', ':']);
                let is_number = text[*value..at].trim().parse::<f64>().is_ok();
                found.push((Sort::Member(outer), *member..at));
                found.push((if is_number { Sort::Number } else { Sort::Value(under) }, *value..at));
                (key, *member, *value) = (outer, at + 1, at + 1);
                open.truncate(open.len() - usize::from(byte != b','));
            }
            _ => {}
        }
        at += 1;
    }
}

fn terms(text: &str, within: Range<usize>, found: &mut Vec<Piece>) {
    let (mut open, mut word) = (Vec::new(), within.start);
    let characters = text[within.clone()].char_indices().map(|(at, c)| (within.start + at, c));
    for (at, c) in characters.chain([(within.end, ' ')]) {
        if c.is_alphanumeric() || "_$.".contains(c) {
            continue;
        }
        if word < at {
            let is_number = text[word..at].parse::<f64>().is_ok();
            found.push((if is_number { Sort::Number } else { Sort::Word }, word..at));
        }
        match c {
            '(' | '[' | '{' => open.push(word),
            ')' | ']' | '}' => found.extend(open.pop().map(|start| (Sort::Term, start..at + 1))),
            '+' | '-' | '*' | '/' | '<' | '>' => found.push((Sort::Operator, at..at + 1)),
            _ => {}
        }
        word = at + c.len_utf8();
    }
    found.push((Sort::Term, within));
}

fn tags<'a>(text: &'a str, found: &mut Vec<Piece<'a>>) {
    let mut open = Vec::new();
    for (at, _) in text.match_indices('<') {
        let Some((tag, _)) = text[at + 1..].split_once('>') else { return };
        let (name, end) = (tag.split(' ').next().unwrap_or_default(), at + tag.len() + 2);
        for (quote, _) in tag.match_indices("=\"") {
            let (start, value) =
                (at + quote + 3, tag[quote + 2..].split('"').next().unwrap_or_default());
            found.extend(
                value.parse::<f64>().is_ok().then_some((Sort::Number, start..start + value.len())),
            );
        }
        if tag.starts_with('/') {
            let Some((name, opening, start, inside)) = open.pop() else { return };
            found.push((Sort::Tag(name), start..end));
            if name == "field" && inside <= at {
                let is_number = text[inside..at].parse::<f64>().is_ok();
                found.push((
                    if is_number { Sort::Number } else { Sort::Value(opening) },
                    inside..at,
                ));
            }
        } else if tag.ends_with('/') {
            found.push((Sort::Tag(name), at..end));
        } else {
            // A block that gives a value is no stand-in for a statement.
            let gives_value = open.last().is_some_and(|(outer, ..)| *outer == "value");
            open.push((if gives_value { "shadow" } else { name }, tag, at, end));
        }
    }
}
