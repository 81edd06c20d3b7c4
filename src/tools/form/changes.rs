//! The edits that change a field.

use serde_json::{Value, json};

use super::places::declared_at;
use super::shape::{Member, as_expression};
use super::{Field, Form, Role, Shape, Variable};
use crate::base::words::is_identifier;
use crate::base::{Access, Symbol, SymbolKind};
use crate::content::format::GAME_FILE;
use crate::content::format::json::entries;
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Edit, with_whole_numbers};

/// An entry that lacks only its name.
#[derive(Clone)]
pub struct NewEntry {
    holder: Vec<String>,
    seeds: Vec<Edit>,
    taken: Vec<String>,
    /// An item of a list of names has none.
    value: Option<Value>,
    needs_identifier: bool,
}

impl NewEntry {
    pub(super) fn holding(self, value: Value) -> Self {
        Self { value: Some(value), ..self }
    }

    /// The edits that add it, and the keys that then lead to it.
    pub fn named(&self, name: &str) -> Result<(Vec<Edit>, Vec<String>), String> {
        if name.is_empty() {
            return Err("It needs a name.".into());
        } else if self.needs_identifier && !is_identifier(name) {
            return Err("Use letters, digits and _, and do not start with a digit.".into());
        } else if self.taken.iter().any(|taken| taken == name) {
            return Err("That name is already in use.".into());
        }
        let key = if self.value.is_some() { name.into() } else { self.taken.len().to_string() };
        let at = [&self.holder[..], &[key]].concat();
        let value = self.value.clone().or(Some(name.into()));
        let set = Edit::Set { path: GAME_FILE.into(), at: at.clone(), value };
        Ok((self.seeds.iter().cloned().chain([set]).collect(), at))
    }
}

impl Field {
    fn after_seeds(&self, edits: impl IntoIterator<Item = Edit>) -> Vec<Edit> {
        self.seeds.iter().cloned().chain(edits).collect()
    }

    /// With no value, or with its default, it is left out if it may be.
    pub fn set(&self, value: Option<Value>, form: &Form) -> Vec<Edit> {
        let is_default = |value: &Value| {
            let default = self.description.default.as_ref();
            default.map(with_whole_numbers) == Some(with_whole_numbers(value))
        };
        let value = match self.role {
            Role::Optional | Role::Stray => value.filter(|value| !is_default(value)),
            _ => value.or_else(|| Some(self.blank(&self.shapes()[0], form))),
        };
        match (value, &self.removal) {
            (None, _) if self.value.is_none() => Vec::new(),
            (Some(value), Some(removal)) if self.role == Role::Required && value == json!([]) => {
                vec![removal.clone()]
            }
            (value, _) => self.after_seeds([self.edit(value)]),
        }
    }

    /// The same for what is typed in its box. A new name for a state, a row or a placement is a rename.
    pub fn enter(
        &self,
        typed: &str,
        form: &Form,
        analysis: &Analysis,
    ) -> Result<Vec<Edit>, String> {
        use SymbolKind::{Placement, Row, State};
        let value = self.read(typed)?;
        let new = value.as_ref().and_then(Value::as_str).filter(|new| !new.is_empty());
        let old = self.value.as_ref().and_then(Value::as_str);
        let symbol = new.and(old).and_then(|old| declared_at(&self.at, Some(old), analysis));
        Ok(match (new, symbol.filter(|it| matches!(it.kind, State | Row | Placement))) {
            (Some(new), Some(symbol)) => vec![self.renaming(false, new, Some(symbol), analysis)],
            _ => self.set(value, form),
        })
    }

    /// Gives an entry another key.
    pub fn rename(&self, new: &str, analysis: &Analysis) -> Result<Vec<Edit>, String> {
        if new.is_empty() {
            return Err("It needs a name.".into());
        }
        let symbol = declared_at(&self.at, None, analysis);
        let renaming = (new != self.label).then(|| self.renaming(true, new, symbol, analysis));
        Ok(renaming.map_or(Vec::new(), |edit| self.after_seeds([edit])))
    }

    fn renaming(
        &self,
        is_key: bool,
        new: &str,
        symbol: Option<Symbol>,
        analysis: &Analysis,
    ) -> Edit {
        let mut uses = analysis.symbols.uses.iter().filter(|it| it.access != Access::Declare);
        // Players' saves use a name too.
        let is_used = uses.any(|it| Some(&it.symbol) == symbol.as_ref())
            || self.value.as_ref().is_some_and(|it| it["saved"] == true);
        Edit::RenameEntry { at: self.at.clone(), is_key, new: new.into(), symbol, is_used }
    }

    /// Its [`dependents`](Form::dependents) go too.
    pub fn delete(&self, form: &Form) -> Vec<Edit> {
        let own = self.removal.clone().unwrap_or_else(|| self.edit(None));
        let gone = |at: Vec<String>| Edit::Set { path: GAME_FILE.into(), at, value: None };
        self.after_seeds(form.dependents(&self.at).into_iter().rev().map(gone).chain([own]))
    }

    pub fn move_to(&self, to: usize) -> Vec<Edit> {
        self.after_seeds([Edit::Move { path: GAME_FILE.into(), at: self.at.clone(), to }])
    }

    /// Puts a copy after it, less the names that only one may have. Also gives the keys that lead to the copy.
    pub fn duplicate(&self, form: &Form) -> Option<(Vec<Edit>, Vec<String>)> {
        let (Role::Entry { index, count } | Role::Item { index, count }) = self.role else {
            return None;
        };
        let (holder, mut copy) = (&self.at[..self.at.len() - 1], self.value.clone()?);
        let is_item = matches!(self.role, Role::Item { .. });
        let siblings = form.field(holder).and_then(Field::shown).unwrap_or(&Value::Null);
        if let (Shape::Record(_) | Shape::Variable, Some(keys)) =
            (self.shape(), copy.as_object_mut())
        {
            keys.shift_remove("saved_as");
        }
        let is_named = |name: &str| {
            siblings
                .as_array()
                .is_some_and(|all| all.iter().any(|it| it["name"] == name || it == name))
        };
        if let Some(name) = copy["name"].as_str().filter(|_| is_item) {
            copy["name"] = numbered(name, is_named).into();
        } else if form.field(holder).is_some_and(|list| list.description.is_unique) {
            copy = numbered(copy.as_str()?, is_named).into();
        }
        let key = match is_item {
            true => count.to_string(),
            false => numbered(&self.label, |name| siblings.get(name).is_some()),
        };
        let (path, at) = (String::from(GAME_FILE), [holder, &[key]].concat());
        let placed =
            if is_item { [holder, &[(index + 1).to_string()]].concat() } else { at.clone() };
        let add = Edit::Set { path: path.clone(), at: at.clone(), value: Some(copy) };
        Some((self.after_seeds([add, Edit::Move { path, at, to: index + 1 }]), placed))
    }

    /// The edits that write it out if it is not, so that it can be added to.
    fn opening(&self) -> Vec<Edit> {
        let empty = if let Shape::List(_) = self.shape() { json!([]) } else { json!({}) };
        let start = self.value.is_none().then(|| self.shown().cloned().unwrap_or(empty));
        self.after_seeds(start.map(|start| self.edit(start)))
    }

    /// Gives nothing if what is added to it needs no name.
    pub fn new_entry(&self, form: &Form) -> Option<NewEntry> {
        let part = self.new_part(form)?;
        let is_named = matches!(self.shape(), Shape::Named(_));
        let name = |it: &Field| if is_named { it.label.clone() } else { it.text() };
        (is_named || self.description.is_unique).then(|| NewEntry {
            holder: self.at.clone(),
            seeds: self.opening(),
            taken: self.parts(form).iter().map(name).collect(),
            value: is_named.then(|| part.blank(part.shape(), form)),
            needs_identifier: *part.shape() == Shape::Variable
                || matches!(self.noun(form), "structure" | "value"),
        })
    }

    /// Adds an item to a list: `value`, or else a blank one. Also gives the keys that lead to it.
    pub fn push(&self, value: Option<Value>, form: &Form) -> (Vec<Edit>, Vec<String>) {
        let example = self.description.example.as_ref().and_then(|list| list.get(0)).cloned();
        let blank = || self.new_part(form).map(|part| part.blank(part.shape(), form));
        let at = [&self.at[..], &[self.parts(form).len().to_string()]].concat();
        let value = value.or(example).or_else(blank);
        let set = Edit::Set { path: GAME_FILE.into(), at: at.clone(), value };
        (self.opening().into_iter().chain([set]).collect(), at)
    }

    /// A variable starts again from the empty value of its new type.
    pub fn retype(&self, ty: &str) -> Vec<Edit> {
        let old = self.value.as_ref().unwrap_or(&Value::Null);
        vec![self.edit(Variable { ty: ty.into(), start: None }.in_place_of(old))]
    }

    /// Gives it another of its shapes, with as much of its value as that can hold.
    pub fn reshape(&self, shape: &Shape, form: &Form) -> Vec<Edit> {
        let old = self.shown().filter(|_| !self.is_misshapen());
        let mut new = self.blank(shape, form);
        let takes = |field: &Field, value: &Value| field.shapes().iter().any(|it| it.fits(value));
        let reshaped = self.in_shape(shape);
        match (shape, old) {
            (_, None) => {}
            (Shape::Expression, Some(old)) => new = json!({ "expr": as_expression(old) }),
            (_, Some(old)) if *self.shape() == Shape::Expression => {
                let literal = serde_json::from_str(old["expr"].as_str().unwrap_or_default());
                new = literal.ok().filter(|it| shape.fits(it)).unwrap_or(new);
            }
            (Shape::List(_), Some(old))
                if reshaped.new_part(form).is_some_and(|it| takes(it, old)) =>
            {
                new = json!([old])
            }
            (Shape::Record(members), Some(old @ Value::Object(_))) => {
                let kept = entries(old).filter(|(key, _)| members.iter().any(|it| it.key == **key));
                kept.for_each(|(key, value)| new[key] = value.clone());
            }
            (Shape::Record(_), Some(old)) => {
                let holder = reshaped.parts(form).iter().find(|part| takes(part, old));
                holder.into_iter().for_each(|part| new[&part.label] = old.clone());
            }
            (_, Some(old)) => {
                let mut inner = entries(old).map(|(_, it)| it).chain(old.get(0));
                new = inner.find(|it| shape.fits(it)).cloned().unwrap_or(new);
            }
        }
        self.set(Some(new), form)
    }

    /// A value of one of its shapes, to start from.
    pub fn blank(&self, shape: &Shape, form: &Form) -> Value {
        let mut known = self.description.default.iter().chain(&self.description.example);
        if let Some(value) = known.find(|value| shape.fits(value)) {
            return value.clone();
        }
        match shape {
            Shape::Boolean => false.into(),
            Shape::Number | Shape::Variable | Shape::Json => 0.into(),
            Shape::Text | Shape::Prose => "".into(),
            Shape::Color => "#FFFFFF".into(),
            Shape::Key => "Space".into(),
            Shape::TypeName => "number".into(),
            Shape::Expression => json!({ "expr": "" }),
            Shape::Words(_) | Shape::Name { .. } | Shape::File { .. } => {
                form.choices(shape).into_iter().next().map_or("".into(), |(first, _)| first)
            }
            Shape::Numbers(parts) => vec![0; parts.len()].into(),
            Shape::List(_) => json!([]),
            Shape::Named(_) => json!({}),
            Shape::Pair(_) => self
                .in_shape(shape)
                .parts(form)
                .iter()
                .map(|it| it.blank(it.shape(), form))
                .collect(),
            Shape::Record(_) => {
                let blank = |member: &Member| {
                    let part = Field::detached(member.source.describe(&self.at, form));
                    (member.key.clone(), part.blank(part.shape(), form))
                };
                shape.required().map(blank).collect()
            }
        }
    }
}

/// A name that is not taken, made by counting on from the number that `name` ends with.
fn numbered(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let gap = if stem.contains(' ') && stem == name { " " } else { "" };
    let mut names = (2..).map(|number| format!("{stem}{gap}{number}"));
    names.find(|it| it != name && !is_taken(it)).unwrap_or_default()
}
