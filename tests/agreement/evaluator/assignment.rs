//! `set_variable`.

use serde_json::Value as Json;

use super::parser::{Term, parse};
use super::reading::{Outcome, Reading};
use super::value::Value;
use super::world::{Variable, World, entries, text};

enum Root {
    Local(String),
    Global(String),
    Member(Value, String),
}

enum Part {
    Item(Value),
    Field(String),
}

impl Reading<'_> {
    pub fn assign(&mut self, node: &Json) -> Outcome {
        let (variable, world) = (parse(text(&node["variable"])), &self.evaluator.world);
        let (root, path) = self.locate(&variable)?;
        let (op, old) = (node["op"].as_str().unwrap_or("="), self.variable(&root));
        // The variable's type, and then that of each part on the way.
        let mut types = vec![old.as_ref().map_or("any".into(), |old| old.ty.clone())];
        for part in &path {
            let field = if let Part::Field(name) = part { name } else { "" };
            types.push(world.borrow().part_type(types.last().unwrap(), field));
        }
        let mut term = &variable;
        for ty in types[1..].iter().rev().filter(|_| old.is_some()) {
            self.added.extend((!term.draws()).then(|| (term.clone(), ty.clone())));
            term = match term {
                Term::Member(of, _) => of,
                Term::Call(_, inputs) => &inputs[0],
                _ => unreachable!(),
            };
        }
        let ty = if op == "=" && old.is_some() { types.last().unwrap() } else { "any" };
        let given = self.port("value", ty)?;
        let old = self.or_fail(old, "variable")?;
        let change = |old: &Value| match op {
            "=" => Some(given.clone()),
            _ => world.borrow().operate(old, &op[..1], &given),
        };
        let new = world.borrow().changed(&old.value, &path, &types, &change);
        let new = self.or_fail(new, "assignment")?;
        self.evaluator.note(&format!("set with {op}"));
        self.evaluator.note(match path.last() {
            None => "set a whole variable",
            Some(Part::Item(_)) if types[path.len() - 1].starts_with("map") => "set an entry",
            Some(Part::Item(_)) => "set an item",
            Some(Part::Field(name)) if name == "x" || name == "y" => "set x or y",
            Some(_) => "set a field",
        });
        match root {
            Root::Local(name) => self.frame.locals.get_mut(&name).unwrap().value = new,
            Root::Global(name) => world.borrow_mut().globals.get_mut(&name).unwrap().value = new,
            Root::Member(owner, name) => {
                self.note_member("set", &owner, &name);
                world.borrow_mut().set_member(&owner, &name, new);
            }
        }
        Ok(())
    }

    fn variable(&self, root: &Root) -> Option<Variable> {
        let mut world = self.evaluator.world.borrow_mut();
        match root {
            Root::Local(name) => self.frame.locals.get(name).cloned(),
            Root::Global(name) => world.globals.get(name).cloned(),
            Root::Member(owner, name) => world.member(owner, name),
        }
    }

    /// Generated structures share no name with an object's variables.
    fn is_part(&self, of: &Term, name: &str) -> bool {
        let mut structures = entries(&self.evaluator.case.game["structures"]).into_values();
        let is_field = structures.any(|fields| !fields[name].is_null());
        (is_field || name == "x" || name == "y") && self.owner_and_name(of, name).1 == name
    }

    fn locate(&mut self, term: &Term) -> Outcome<(Root, Vec<Part>)> {
        let ((root, mut path), part) = match term {
            Term::Name(name) => return Ok((Root::Local(name.clone()), Vec::new())),
            Term::Global(name) => return Ok((Root::Global(name.clone()), Vec::new())),
            Term::Member(of, name) if self.is_part(of, name) => {
                (self.locate(of)?, Part::Field(name.clone()))
            }
            Term::Member(of, name) => {
                let (owner, name) = self.owner_and_name(of, name);
                return Ok((Root::Member(self.evaluate(owner)?, name), Vec::new()));
            }
            Term::Call(_, inputs) => {
                (self.locate(&inputs[0])?, Part::Item(self.evaluate(&inputs[1])?))
            }
            _ => panic!("{term:?} is no variable"),
        };
        path.push(part);
        Ok((root, path))
    }
}

impl World {
    /// A copy of a value, with another at the end of the path.
    fn changed(
        &self,
        old: &Value,
        path: &[Part],
        types: &[String],
        change: &dyn Fn(&Value) -> Option<Value>,
    ) -> Option<Value> {
        let [part, rest @ ..] = path else { return change(old) };
        let (mut new, changed) =
            (old.clone(), |old: &Value| self.changed(old, rest, &types[1..], change));
        match (&mut new, part) {
            (Value::Vector(x, y), Part::Field(name)) => {
                let axis = if name == "x" { x } else { y };
                *axis = changed(&Value::Number(*axis))?.number()?;
            }
            (Value::Record(_, fields), Part::Field(name)) => {
                fields.insert(name.clone(), changed(&fields[name])?);
            }
            (Value::List(items), Part::Item(index)) => {
                let at = index.index_among(items.len())?;
                items[at] = changed(&items[at])?;
            }
            (Value::Map(entries), Part::Item(key)) => match key.key_among(entries)? {
                Ok(at) => entries[at].1 = changed(&entries[at].1)?,
                Err(at) => entries.insert(at, (key.clone(), changed(&self.empty(&types[1]))?)),
            },
            _ => return None,
        }
        Some(new)
    }
}
