//! What each operator and constant is changed to, and the changes to an expression.

use std::ops::Range;

use crate::base::Value;
use crate::base::words::{number, printable};
use crate::lang::check::expression::{self, Binary, Form, Term, TermId};

/// What an operator, or the name of a node, is changed to. An ordering has its boundary moved, and is negated.
pub fn replacements(word: &str) -> &'static [&'static str] {
    match word {
        "==" => &["!="],
        "!=" => &["=="],
        "<" => &["<=", ">="],
        "<=" => &["<", ">"],
        ">" => &[">=", "<="],
        ">=" => &[">", "<"],
        "+" => &["-"],
        "-" => &["+"],
        "*" => &["/"],
        "/" => &["*"],
        "%" => &["/"],
        "+=" => &["-="],
        "-=" => &["+="],
        "*=" => &["/="],
        "/=" => &["*="],
        "&&" => &["||"],
        "||" => &["&&"],
        "and" => &["or"],
        "or" => &["and"],
        "not" => &["value"],
        "min" => &["max"],
        "max" => &["min"],
        "floor" => &["ceil"],
        "ceil" => &["floor"],
        _ => &[],
    }
}

/// Whether an operator and its replacement do the same with this number on their right.
pub fn is_neutral(operator: &str, right: f64) -> bool {
    match operator.trim_end_matches('=') {
        "+" | "-" => right == 0.0,
        "*" | "/" => right.abs() == 1.0,
        _ => false,
    }
}

/// A number moves toward zero, because one that is the top of a range would only be clamped if it grew.
pub fn other_number(old: f64) -> f64 {
    let less = old - old.signum();
    match old {
        0.0 => 1.0,
        _ if old.fract() == 0.0 && less != old => less,
        _ => old / 2.0,
    }
}

/// Bytes of an expression, and what takes their place.
pub type Splice = (Range<usize>, String);

pub fn changes(text: &str) -> Vec<Splice> {
    let terms = expression::parse(text).map_or(Vec::new(), |parsed| parsed.terms);
    let written = |term: TermId| &text[terms[term].range.clone()];
    let renamed = |bytes: Range<usize>, skipped: usize| {
        let words = replacements(&text[bytes.clone()]).iter().skip(skipped);
        Vec::from_iter(words.map(|&word| (bytes.clone(), word.into())))
    };
    // In `a > b ? a : b`, it makes no difference which side is chosen when they are equal.
    let mut has_idle_boundary = vec![false; terms.len()];
    for term in &terms {
        if let Form::Choose([condition, first, second]) = term.form
            && let Form::Binary(Binary::Compare(comparison), a, b) = terms[condition].form
        {
            let [a, b, first, second] = [a, b, first, second].map(written);
            has_idle_boundary[condition] =
                comparison.orders() && [[a, b], [b, a]].contains(&[first, second]);
        }
    }
    let of_term = |(id, Term { form, range }): (TermId, &Term)| match *form {
        Form::Literal(Value::Number(old)) => vec![(range.clone(), number(other_number(old)))],
        Form::Literal(Value::Boolean(old)) => vec![(range.clone(), (!old).to_string())],
        Form::Not(_) | Form::Negate(_) => vec![(range.start..range.start + 1, String::new())],
        Form::Call(ref name, _) => renamed(name.range.clone(), 0),
        Form::Binary(_, a, b) => {
            let operator = operator_in(text, terms[a].range.end..terms[b].range.start);
            match terms[b].form {
                Form::Literal(Value::Number(right))
                    if is_neutral(&text[operator.clone()], right) =>
                {
                    Vec::new()
                }
                _ => renamed(operator, has_idle_boundary[id].into()),
            }
        }
        Form::Choose([condition, a, b]) => {
            // Negating the condition does the same.
            let is_repeat = matches!(
                terms[condition].form,
                Form::Not(_) | Form::Binary(Binary::Compare(_), ..)
            );
            let (first, second) = (&terms[a].range, &terms[b].range);
            let swapped = || [written(b), &text[first.end..second.start], written(a)].concat();
            let is_worth_it = !is_repeat && written(a) != written(b);
            Vec::from_iter(is_worth_it.then(|| (first.start..second.end, swapped())))
        }
        _ => Vec::new(),
    };
    terms.iter().enumerate().flat_map(of_term).collect()
}

/// Between its two sides there is only an operator, with spaces and brackets.
fn operator_in(text: &str, between: Range<usize>) -> Range<usize> {
    let is_padding = |c: char| c.is_whitespace() || "()".contains(c);
    let rest = text[between.clone()].trim_start_matches(is_padding);
    let start = between.end - rest.len();
    start..start + rest.trim_end_matches(is_padding).len()
}

/// The words round a change, before it and after it.
pub fn describe(text: &str, (bytes, new): &Splice) -> String {
    const CONTEXT: usize = 20;
    let start = text.floor_char_boundary(bytes.start.saturating_sub(CONTEXT));
    let end = text.ceil_char_boundary(bytes.end + CONTEXT);
    let (before, after) = (&text[start..bytes.start], &text[bytes.end..end]);
    let before = match start {
        0 => before.into(),
        _ => format!("…{}", before.split_once(' ').map_or(before, |(_, rest)| rest)),
    };
    let after = match end == text.len() {
        true => after.into(),
        false => format!("{}…", after.rsplit_once(' ').map_or(after, |(rest, _)| rest)),
    };
    let [old, new] = [&text[bytes.clone()], new]
        .map(|middle| printable(&format!("{before}{middle}{after}")).into_owned());
    format!("change `{old}` to `{new}`")
}
