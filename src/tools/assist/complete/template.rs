//! JSON to insert, with the stops that its author fills in.

use serde_json::Value;

use crate::base::{Literal, Type};
use crate::lang::registry::{NameOf, Port, PortType, Sort};
use crate::tools::assist::schema::Forms;

// JSON escapes control characters, so no name in a template can be taken for one of these.
const STOP: char = '\u{1}';
const END: char = '\u{2}';
const OR: &str = "\u{3}";
/// The most words that a stop lists. More are left to completion.
const MOST_CHOICES: usize = 12;

/// A stop that starts with this text in it.
pub fn stop(text: &str) -> String {
    format!("{STOP}{text}{END}")
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

pub fn entry(key: &str, value: &str) -> String {
    format!("{}: {value}", quoted(key))
}

pub fn object(entries: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", Vec::from_iter(entries).join(", "))
}

pub fn blank_text() -> String {
    format!("\"{}\"", stop(""))
}

/// A text that is one of these words, which have no character that JSON or a snippet would escape.
fn choice(words: &[&str]) -> String {
    if words.len() > MOST_CHOICES { blank_text() } else { format!("\"{}\"", stop(&words.join(OR))) }
}

/// `{ "expr": "" }` or `{ "from": "" }`.
pub fn blank_source(key: &str) -> String {
    object([entry(key, &blank_text())])
}

fn numbers(count: usize) -> String {
    format!("[{}]", vec![stop("0"); count].join(", "))
}

pub fn blank_of_type(ty: &Type) -> String {
    match ty.literal() {
        Literal::Number | Literal::Any => stop("0"),
        Literal::Boolean => stop("true"),
        Literal::Text | Literal::Name(_) => blank_text(),
        Literal::Vector => numbers(2),
        Literal::Color => format!("\"{}\"", stop("#FFFFFF")),
        Literal::Array(_) => format!("[{}]", stop("")),
        Literal::Null | Literal::Entries(_) | Literal::Fields(_) => blank_source("expr"),
    }
}

/// The form that a port most often holds.
pub fn blank_of_port(port: &Port) -> String {
    match (port.sort, &port.ty) {
        (Sort::Values, _) => object([stop("")]),
        (Sort::PortOnly, _) => blank_source("expr"),
        (Sort::Data, PortType::Is(Type::Boolean)) if port.is_required() => blank_source("expr"),
        (_, PortType::Is(ty)) => blank_of_type(ty),
        (_, PortType::Items | PortType::Entries | PortType::Keys | PortType::Collection) => {
            blank_source("expr")
        }
        (_, PortType::Name(NameOf::States)) => format!("[{}]", blank_text()),
        (_, PortType::Name(NameOf::Cell)) => stop("0"),
        (_, PortType::Choice(words)) => choice(words),
        (_, PortType::Name(_) | PortType::Spot | PortType::Group) => blank_text(),
        (_, PortType::Item | PortType::Key | PortType::Measure | PortType::Inferred) => stop("0"),
    }
}

pub fn blank_of_schema(forms: &Forms) -> String {
    let length = forms.all("minItems").find_map(Value::as_u64);
    match (forms.usual_type(), length) {
        _ if forms.is("PointerPosition") => blank_text(),
        (None, _) if let [only] = Vec::from_iter(forms.all("const"))[..] => only.to_string(),
        (Some("array"), Some(length)) => {
            format!("[{}]", vec![blank_of_schema(&forms.below("")); length as usize].join(", "))
        }
        (Some("array"), None) => format!("[{}]", stop("")),
        (Some("object"), _) => object([stop("")]),
        (Some("boolean"), _) => stop("true"),
        (Some("number" | "integer"), _) => stop("0"),
        _ if forms.all("pattern").any(|it| it.as_str().is_some_and(|it| it.starts_with("^#"))) => {
            blank_of_type(&Type::Color)
        }
        // Where any other text will do too, a list of words would only be in the way.
        _ if forms.all("pattern").next().is_some()
            || forms.all("enum").chain(forms.all("const")).next().is_none() =>
        {
            blank_text()
        }
        _ => choice(&Vec::from_iter(forms.literals().iter().filter_map(|(word, _)| word.as_str()))),
    }
}

/// The text before each stop, and that stop's own. The last part has none.
fn parts(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template
        .split(END)
        .map(|part| part.split_once(STOP).map_or((part, None), |(text, stop)| (text, Some(stop))))
}

/// With each stop as it starts.
pub fn as_plain_text(template: &str) -> String {
    parts(template)
        .flat_map(|(text, stop)| {
            [text, stop.and_then(|it| it.split(OR).next()).unwrap_or_default()]
        })
        .collect()
}

/// In the syntax of TextMate snippets, if it has any stop.
pub fn as_snippet(template: &str) -> Option<String> {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$");
    let written = |((text, stop), number): ((&str, Option<&str>), usize)| {
        let stop = stop.map(|stop| match stop {
            "" => format!("${{{number}}}"),
            _ if stop.contains(OR) => format!("${{{number}|{}|}}", stop.replace(OR, ",")),
            _ => format!("${{{number}:{}}}", escaped(stop).replace('}', "\\}")),
        });
        escaped(text) + &stop.unwrap_or_default()
    };
    template.contains(STOP).then(|| parts(template).zip(1..).map(written).collect())
}
