//! The field of an input: what it offers, and what becomes of what is typed in it.

use serde_json::{Map, Value};

use super::analysis::document;
use super::choices::Choices;
use super::typed::Reader;
use super::wires::mentions;
use super::{Analysis, Content, Diagram, InputRow};
use crate::base::{Diagnostic, Span};
use crate::content::format::GraphFile;
use crate::lang::registry::Sort;
use crate::tools::edit::Slot;
use crate::tools::library;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// Each as it is typed.
    pub choices: Vec<String>,
    /// Whether no other literal is valid.
    pub is_closed: bool,
    pub takes_literal: bool,
    pub takes_expression: bool,
    /// What is in it, as it is typed: empty if it is left out, and after `=` if it is computed.
    pub typed: String,
}

const NO_INPUT: &str = "this node has no such input";

impl Analysis {
    pub fn field(&self, diagram: &Diagram, card: usize, row: usize) -> Field {
        let Some(input) = diagram.input(card, row) else { return Field::default() };
        let Choices { literals, is_closed } = self.choices(diagram, card, row);
        let reader = reader(diagram, input);
        Field {
            choices: literals.iter().map(|literal| reader.show(literal)).collect(),
            is_closed,
            takes_literal: input.sort != Sort::PortOnly,
            takes_expression: input.sort != Sort::Parameter,
            typed: as_typed(input),
        }
    }

    /// The JSON that `typed` stands for, or `None` to leave the input out.
    pub fn read_field(
        &self,
        diagram: &Diagram,
        card: usize,
        row: usize,
        typed: &str,
    ) -> Result<Option<Value>, String> {
        let input = diagram.input(card, row).ok_or(NO_INPUT)?;
        // A wire is typed as the expression that reads its output, and stays a wire if left so.
        let is_wire = matches!(input.content, Content::Wired | Content::Broken(_));
        if is_wire && typed == as_typed(input) {
            return Ok(input.facts.written.clone());
        }
        reader(diagram, input).read(typed)
    }

    /// The error that this input would draw if `typed` were written, with any help on a second line.
    pub fn check_field(
        &self,
        path: &str,
        diagram: &Diagram,
        card: usize,
        row: usize,
        typed: &str,
    ) -> Result<(), String> {
        let input = diagram.input(card, row).ok_or(NO_INPUT)?;
        let Some(value) = self.read_field(diagram, card, row, typed)? else {
            return input.facts.if_left_out.clone().map_or(Ok(()), Err);
        };
        // The library is loaded only once a graph calls it.
        let is_in_library = |name: &str| library::functions().iter().any(|it| it.name == name);
        let is_call = diagram.cards[card].type_name == "call";
        if is_call
            && input.slot == Slot::key("function")
            && value.as_str().is_some_and(is_in_library)
        {
            return Ok(());
        }
        for (node, _) in value["expr"].as_str().map_or(Vec::new(), mentions) {
            let source = diagram.cards.iter().position(|card| card.id == node);
            source.map_or(Ok(()), |source| diagram.refuse_data_cycle(source, card))?;
        }

        let mut document = document(self.text(path)?)?;
        let id = &diagram.cards[card].id;
        let node = document.get_mut("nodes").and_then(|nodes| nodes.get_mut(id));
        write(node.ok_or("this node is no longer in the file")?, &input.slot, value);
        let Some((file, outline)) = self.outline(&document.to_string()) else { return Ok(()) };
        let Some(span) = span_of(&file, id, &input.slot) else { return Ok(()) };
        let mut errors = outline.errors.into_iter();
        match errors.find(|error| span.range().contains(&(error.place.span.start as usize))) {
            None => Ok(()),
            Some(Diagnostic { message, help: None, .. }) => Err(message),
            Some(Diagnostic { message, help: Some(help), .. }) => Err(format!("{message}\n{help}")),
        }
    }
}

fn reader<'a>(diagram: &'a Diagram, input: &'a InputRow) -> Reader<'a> {
    let is_node = Box::new(|word: &str| diagram.cards.iter().any(|card| card.id == word));
    Reader { sort: input.sort, facts: &input.facts, locals: &diagram.locals, is_node }
}

fn as_typed(InputRow { content, facts, .. }: &InputRow) -> String {
    match content {
        Content::Literal(text) => text.clone(),
        Content::Expression(text) => format!("={text}"),
        Content::Default(_) | Content::Missing => String::new(),
        Content::Wired | Content::Broken(_) => {
            let from =
                facts.written.as_ref().and_then(|it| it["from"].as_str()).unwrap_or_default();
            format!("={from}{}", if from.contains('.') { "" } else { ".value" })
        }
    }
}

/// Puts `value` in an input of `node`, replacing whatever is in the way.
pub fn write(node: &mut Value, slot: &Slot, value: Value) {
    fn entry<'a>(object: &'a mut Value, key: &str) -> &'a mut Value {
        if !object.is_object() {
            *object = Value::Object(Map::new());
        }
        &mut object[key]
    }
    match slot {
        Slot::Key(key) => *entry(node, key) = value,
        Slot::Entry(key, name) => *entry(entry(node, key), name) = value,
        // Only flow outputs are in arrays.
        Slot::Item(..) => {}
    }
}

/// From the key of an input to the end of its value.
fn span_of(file: &GraphFile, id: &str, slot: &Slot) -> Option<Span> {
    let node = &file.nodes.get(id)?.0;
    let (key, value) = match slot {
        Slot::Entry(key, name) => node.object(key)?.entry(name)?,
        Slot::Key(key) | Slot::Item(key, _) => node.entry(key)?,
    };
    Some(key.span.to(value.span))
}
