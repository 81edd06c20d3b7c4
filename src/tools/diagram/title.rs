//! The title of a card, which says what its node does: `$score += 10`, `When stepRequested`.

use serde_json::Value;

use super::{Content, InputRow};
use crate::base::Type;
use crate::base::words::capitalised;
use crate::lang::registry::{Node, PortType, Role, Sort};
use crate::tools::edit::Slot;

/// In characters. A longer title is used only if the node has no short one.
const SHORT: usize = 40;
/// Anything longer is no summary, and the card's fields have it anyway.
const LONGEST: usize = 64;

/// Fills in one of the node's `titles`, or else gives its name in words.
pub fn title(node: &Node, inputs: &[InputRow]) -> String {
    let held = |port: &str| {
        let takes_default = !port.ends_with('!');
        let port = node.inputs.iter().find(|it| it.name == port.trim_end_matches('!'))?;
        let is_name = port.names.is_some() || matches!(port.ty, PortType::Name(_));
        let slot = Slot::key(port.name);
        let input = inputs.iter().find(|input| input.slot == slot)?;
        shown(input, is_name).filter(|_| takes_default || input.facts.written.is_some())
    };
    let titles = match node.titles {
        [] => Vec::from_iter(usual_title(node, held)),
        titles => titles.iter().filter_map(|title| filled(title, held)).collect(),
    };
    let within = |most: usize| titles.iter().find(|title| title.chars().count() <= most);
    within(SHORT).or_else(|| within(LONGEST)).cloned().unwrap_or_else(|| in_words(node.name))
}

/// A data node as an expression would call it, and any other with its first required input.
fn usual_title(node: &Node, held: impl Fn(&str) -> Option<String>) -> Option<String> {
    if node.role != Role::Data {
        let first = node.inputs.iter().find(|port| port.is_required())?;
        return Some(format!("{}: {}", in_words(node.name), held(first.name)?));
    }
    let mut arguments = Vec::new();
    for port in &node.inputs {
        match held(port.name) {
            None if port.is_required() => return None,
            argument => arguments.extend(argument),
        }
    }
    (!arguments.is_empty()).then(|| format!("{}({})", node.name, arguments.join(", ")))
}

/// Gives nothing if one of the ports that it names holds nothing.
fn filled(template: &str, held: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut pieces = template.split('{');
    let mut title = String::from(pieces.next()?);
    for piece in pieces {
        let (port, after) = piece.split_once('}')?;
        title += &held(port)?;
        title += after;
    }
    Some(title)
}

/// What an input holds, on one line. It is called before wires are found, when each is still `Broken`.
fn shown(input: &InputRow, is_name: bool) -> Option<String> {
    let is_text = input.ty == Type::Text && input.sort == Sort::Data && !is_name;
    let text = match (&input.content, &input.facts.written) {
        (_, Some(Value::String(text))) if is_text => format!("'{text}'"),
        (Content::Broken(from), _) => from.strip_suffix(".value").unwrap_or(from).into(),
        (Content::Expression(text) | Content::Literal(text) | Content::Default(text), _) => {
            text.clone()
        }
        (Content::Wired | Content::Missing, _) => return None,
    };
    Some(Vec::from_iter(text.split_whitespace()).join(" ")).filter(|text| !text.is_empty())
}

/// `Draw star`, from `draw_star` or `DrawStar`.
fn in_words(name: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && last.is_lowercase() {
            words.push(' ');
        }
        words.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
        last = letter;
    }
    capitalised(&words)
}
