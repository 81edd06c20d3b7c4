//! `set_variable`.

use serde_json::Value as Json;

use super::parser::{Term, parse};
use super::reading::{Outcome, Reading};
use super::value::{Value, item_type};
use super::world::{Variable, text};

enum Root {
    Local(String),
    Global(String),
    Member(Value, String),
}

enum Part {
    Item(Value),
    X,
    Y,
}

impl Reading<'_> {
    pub fn assign(&mut self, node: &Json) -> Outcome {
        let (root, path) = self.locate(&parse(text(&node["variable"])))?;
        let (op, old) =
            (node["op"].as_str().unwrap_or("="), self.with(&root, |variable| variable.clone()));
        let ty = path.iter().fold(old.as_ref().map_or("any", |old| &old.ty), |ty, _| {
            item_type(ty).unwrap_or("number")
        });
        let given = self.port("value", if op == "=" { ty } else { "any" })?;
        let old = self.or_fail(old, "variable")?;
        let change = |old: &Value| match op {
            "=" => Some(given.clone()),
            _ => self.evaluator.world.borrow().operate(old, &op[..1], &given),
        };
        let new = self.or_fail(changed(&old.value, &path, &change), "assignment")?;
        self.evaluator.note(&format!("set with {op}"));
        self.evaluator.note(match path.last() {
            None => "set a whole variable",
            Some(Part::Item(_)) => "set an item",
            Some(_) => "set x or y",
        });
        if let Root::Member(owner, name) = &root {
            self.note_member("set", owner, name);
        }
        self.with(&root, |variable| variable.value = new);
        Ok(())
    }

    fn with<T>(&mut self, root: &Root, act: impl FnOnce(&mut Variable) -> T) -> Option<T> {
        let mut world = self.evaluator.world.borrow_mut();
        match root {
            Root::Local(name) => self.frame.locals.get_mut(name).map(act),
            Root::Global(name) => world.globals.get_mut(name).map(act),
            Root::Member(owner, name) => world.member(owner, name).map(act),
        }
    }

    fn locate(&mut self, term: &Term) -> Outcome<(Root, Vec<Part>)> {
        let ((root, mut path), part) = match term {
            Term::Name(name) => return Ok((Root::Local(name.clone()), Vec::new())),
            Term::Global(name) => return Ok((Root::Global(name.clone()), Vec::new())),
            Term::Member(of, name) if name == "x" => (self.locate(of)?, Part::X),
            Term::Member(of, name) if name == "y" => (self.locate(of)?, Part::Y),
            Term::Member(of, name) => {
                let (owner, name) = self.owner_and_name(of, name);
                return Ok((Root::Member(self.evaluate(owner)?, name), Vec::new()));
            }
            Term::Call(_, inputs) => {
                (self.locate(&inputs[0])?, Part::Item(self.evaluate(&inputs[1])?))
            }
            Term::Literal(_) => panic!("a literal is no variable"),
        };
        path.push(part);
        Ok((root, path))
    }
}

/// A copy of a value, with another at the end of the path.
fn changed(old: &Value, path: &[Part], change: &dyn Fn(&Value) -> Option<Value>) -> Option<Value> {
    Some(match (old, path) {
        (_, []) => change(old)?,
        (&Value::Vector(x, y), [Part::X]) => Value::Vector(change(&Value::Number(x))?.number()?, y),
        (&Value::Vector(x, y), [Part::Y]) => Value::Vector(x, change(&Value::Number(y))?.number()?),
        (Value::List(items), [Part::Item(index), rest @ ..]) => {
            let (at, mut items) = (index.index_among(items.len())?, items.clone());
            items[at] = changed(&items[at], rest, change)?;
            Value::List(items)
        }
        _ => return None,
    })
}
