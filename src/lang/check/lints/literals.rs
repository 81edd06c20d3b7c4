//! Plain text where an expression was meant.

use super::{CheckedGame, Mentions, Unit};
use crate::base::words::{continues_identifier, quoted, shortened};
use crate::base::{Diagnostics, Lint, Place};
use crate::content::format::{Json, Spanned};
use crate::lang::check::Scope;
use crate::lang::check::expression::{self, Form, Path, Root, Step};
use crate::lang::registry::{Role, Sort};

pub fn in_graph(unit: &Unit, scope: Scope, mentions: &mut Mentions, diagnostics: &mut Diagnostics) {
    let nodes = unit.nodes.iter().zip(&unit.shape.is_reached);
    for ((id, entry), _) in nodes.filter(|(_, is_reached)| **is_reached) {
        let Some(node) = entry.0.text("type").and_then(|ty| scope.registry.get(ty)) else {
            continue;
        };
        let mut inputs: Vec<&Spanned<Json>> = Vec::new();
        for port in &node.inputs {
            match (port.sort, entry.0.get(port.name)) {
                (Sort::Data, json) => inputs.extend(json),
                (Sort::Values, Some(Spanned { value: Json::Object(values), .. })) => {
                    inputs.extend(values.iter().map(|(_, value)| value));
                }
                _ => {}
            }
        }
        while let Some(json) = inputs.pop() {
            if let Json::Array(items) = &json.value {
                inputs.extend(items);
            } else if let Some(text) = json.as_text()
                && let Some(help) = advice(text, Some(unit), scope)
                && !unit.allows(Lint::MissingExpr, id)
            {
                let place = Place { span: json.span, node: Some(id.as_str().into()) };
                diagnostics.warn(Lint::MissingExpr, place, message(text)).help(help);
                mentions.add_expression(text);
            }
        }
    }
}

/// The properties of objects and placements, which may follow an expression.
pub fn in_game(checked: &CheckedGame, mentions: &mut Mentions, diagnostics: &mut Diagnostics) {
    let game = checked.game;
    if game.allow.contains(&Lint::MissingExpr) {
        return;
    }
    let of_kinds = game.objects.iter().map(|(_, object)| &object.transform);
    let transforms = of_kinds.chain(game.placements().map(|placement| &placement.transform));
    for (_, json) in transforms.flat_map(|transform| transform.0.iter()) {
        if let Some(text) = json.as_text()
            && let Some(help) = advice(text, None, checked.scope)
        {
            diagnostics.warn(Lint::MissingExpr, json.span, message(text)).help(help);
            mentions.add_expression(text);
        }
    }
}

fn message(text: &str) -> String {
    format!("{} is plain text here, and nothing in it is computed", quoted(text))
}

/// What to write instead, if the text names something that the game really has.
fn advice(text: &str, unit: Option<&Unit>, scope: Scope) -> Option<String> {
    if !text.contains(['$', '.', '(', '{']) {
        return None;
    }
    let is_computed = |form: &Form| match form {
        Form::Path(path) => is_known(path, unit, scope),
        Form::Call(name, _)
            if scope.functions.called(&name.text).any(|it| scope.functions.is_pure(it)) =>
        {
            text[name.range.end..].starts_with('(') && !text.ends_with("(s)")
        }
        Form::Record(name, _) => scope.catalog.structures.find(&name.text).is_some(),
        Form::Call(name, inputs) => scope.registry.get(&name.text).is_some_and(|node| {
            // Labels such as `item(s)` and `max (10)` are not calls.
            node.role == Role::Data
                && inputs.len() >= node.inputs.iter().filter(|port| port.is_required()).count()
                && text[name.range.end..].starts_with('(')
                && !text.ends_with("(s)")
        }),
        _ => false,
    };
    if expression::parse(text)
        .is_ok_and(|parsed| parsed.terms.iter().any(|term| is_computed(&term.form)))
    {
        let written = serde_json::Value::from(shortened(text, 80));
        return Some(format!("for its value, write `{{ \"expr\": {written} }}`"));
    }
    let names = text.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
    let mut names = names.filter_map(|rest| rest.split(|c| !continues_identifier(c)).next());
    let name = names.find(|name| scope.catalog.globals.find(name).is_some())?;
    Some(format!("to put a value into text, write `{{ \"expr\": \"text('…', ${name})\" }}`"))
}

fn is_known(path: &Path, unit: Option<&Unit>, scope: Scope) -> bool {
    let (root, step) = match (&path.root, path.steps.first()) {
        (Root::Global(name), _) => return scope.catalog.globals.find(&name.text).is_some(),
        // In a sentence, a space follows the full stop.
        (Root::Name(root), Some(Step::Field(step))) if root.range.end + 1 == step.range.start => {
            (&*root.text, &*step.text)
        }
        _ => return false,
    };
    let has_output = |ty: &str| {
        let outputs = scope.registry.get(ty).map_or(&[][..], |node| &node.outputs);
        matches!(ty, "on_event" | "call" | "evaluate" | "split_structure")
            || outputs.iter().any(|output| output.name == step)
    };
    match root {
        "self" => true,
        "local" => step == "index",
        _ => unit.is_some_and(|unit| {
            let ty = unit.node(root).and_then(|node| node.0.text("type"));
            ty.is_some_and(has_output) || unit.graph.locals.find(root).is_some()
        }),
    }
}
