//! One value of the file, whether it is written or left out.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::schema::Schema;
use super::shape::{Description, Member, Shape, Source};
use super::{Form, Variable};
use crate::base::Type;
use crate::content::format::GAME_FILE;
use crate::content::format::json::entries;
use crate::tools::edit::Edit;

/// What a field is to the value that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Required,
    Optional,
    /// A key that does not belong there.
    Stray,
    /// With its index among all `count`.
    Entry {
        index: usize,
        count: usize,
    },
    Item {
        index: usize,
        count: usize,
    },
}

pub struct Field {
    /// The keys that lead to it.
    pub at: Vec<String>,
    pub label: String,
    pub role: Role,
    /// What it holds, which may be a part of its holder's default.
    pub value: Option<Value>,
    /// Whether the file has that value.
    pub is_written: bool,
    pub(super) description: Arc<Description>,
    /// Which of its shapes it has, unless its value fits none.
    chosen: Option<usize>,
    /// The edits that write out what holds it, which must come before any change to it.
    pub(super) seeds: Arc<[Edit]>,
    /// The edit that takes the place of deleting it, where its holder cannot or need not stay empty.
    pub(super) removal: Option<Edit>,
    parts: OnceLock<Vec<Field>>,
    /// An item or an entry that it does not have yet, with the columns that such parts fill.
    sample: OnceLock<(Box<Field>, Vec<Column>)>,
}

pub struct Column {
    pub name: String,
    pub help: String,
    /// How wide it is, where that of a number is 1.
    pub share: f32,
}

impl Field {
    pub(super) fn root(game: &Value) -> Self {
        let description = Schema::root().describe(&[], None);
        Self::new(Vec::new(), Role::Required, Some(game.clone()), description)
    }

    fn new(
        at: Vec<String>,
        role: Role,
        value: Option<Value>,
        description: impl Into<Arc<Description>>,
    ) -> Self {
        let description = description.into();
        let shapes = &description.shapes;
        let chosen = value.as_ref().or(description.default.as_ref()).map_or(Some(0), |shown| {
            let is_whole = |it: &Shape| it.required().all(|it| shown.get(&it.key).is_some());
            let whole = shapes.iter().position(|it| it.fits(shown) && is_whole(it));
            whole.or_else(|| shapes.iter().position(|it| it.fits(shown)))
        });
        let (label, is_written) = (at.last().cloned().unwrap_or_default(), value.is_some());
        let (seeds, removal, parts, sample) = Default::default();
        Self {
            at,
            label,
            role,
            value,
            is_written,
            description,
            chosen,
            seeds,
            removal,
            parts,
            sample,
        }
    }

    /// A field with no place and no value, to make a blank from.
    pub(super) fn detached(description: Description) -> Self {
        Self::new(Vec::new(), Role::Required, None, description)
    }

    /// This field as it would be with only one shape, and no value.
    pub(super) fn in_shape(&self, shape: &Shape) -> Self {
        let description = Description { shapes: vec![shape.clone()], ..Description::default() };
        Self::new(self.at.clone(), self.role, None, description)
    }

    pub fn help(&self) -> &str {
        &self.description.help
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.description.shapes
    }

    /// A value that fits none of its shapes is shown as JSON.
    pub fn shape(&self) -> &Shape {
        self.chosen.map_or(&Shape::Json, |at| &self.shapes()[at])
    }

    pub fn is_misshapen(&self) -> bool {
        self.chosen.is_none()
    }

    /// Its value, or else its default.
    pub fn shown(&self) -> Option<&Value> {
        self.value.as_ref().or(self.description.default.as_ref())
    }

    /// Whether it is something that graphs can name: an entry, a named item, or a name in a list.
    pub fn has_name(&self) -> bool {
        match self.role {
            Role::Entry { .. } => true,
            _ if let Shape::Name { .. } = self.shape() => true,
            _ => self.at[0] == "states" || self.shown().is_some_and(|it| it["name"].is_string()),
        }
    }

    pub fn is_rare(&self) -> bool {
        self.description.is_rare
    }

    pub fn part(&self, key: &str, form: &Form) -> Option<&Field> {
        self.parts(form).iter().find(|part| part.label == key)
    }

    /// A variable's are `value`, `saved` and `saved_as`, where it may have them.
    pub fn parts(&self, form: &Form) -> &[Field] {
        self.parts.get_or_init(|| match self.shape() {
            Shape::List(item) => self.entries(item, form),
            Shape::Named(entry) => self.entries(entry, form),
            Shape::Record(members) => self.members(members, form),
            Shape::Pair(types) => {
                let part = |(at, label): (usize, &str)| {
                    let (source, value) = (Source::Type(types[at].clone()), self.shown());
                    let value = value.map(|pair| &pair[at]);
                    let part = self.below(&at.to_string(), Role::Required, value, &source, form);
                    Field { label: label.into(), ..part }
                };
                ["key", "value"].into_iter().enumerate().map(part).collect()
            }
            Shape::Variable => self.variable_parts(form),
            _ => Vec::new(),
        })
    }

    fn below(
        &self,
        key: &str,
        role: Role,
        value: Option<&Value>,
        of: &Source,
        form: &Form,
    ) -> Self {
        let at = [&self.at[..], &[key.into()]].concat();
        let description = of.describe(&at, form);
        self.adopt(Self::new(at, role, value.cloned(), description), form)
    }

    fn adopt(&self, part: Self, form: &Form) -> Self {
        let seed = match (&self.value, &self.description.default) {
            (Some(_), _) => None,
            (None, Some(default)) => Some(default.clone()),
            (None, None) => self.shape().required().next().map(|_| self.blank(self.shape(), form)),
        };
        let seeds = match seed {
            Some(seed) => self.seeds.iter().cloned().chain([self.edit(seed)]).collect(),
            None => self.seeds.clone(),
        };
        Self { seeds, is_written: part.is_written && self.is_written, ..part }
    }

    pub(super) fn edit(&self, value: impl Into<Option<Value>>) -> Edit {
        Edit::Set { path: GAME_FILE.into(), at: self.at.clone(), value: value.into() }
    }

    fn entries(&self, source: &Source, form: &Form) -> Vec<Field> {
        let shown = self.shown().unwrap_or(&Value::Null);
        let items = shown.as_array().into_iter().flatten().enumerate();
        let named = entries(shown).map(|(key, value)| (key.clone(), value));
        let all = Vec::from_iter(items.map(|(at, value)| (at.to_string(), value)).chain(named));
        let count = all.len();
        // A table may have very many rows, which are all described alike.
        let shared = self.columns(form).and(self.new_part(form));
        let part = |(index, (key, value)): (usize, (String, &Value))| {
            let role = match shown.is_array() {
                true => Role::Item { index, count },
                false => Role::Entry { index, count },
            };
            let removal = self.emptying().filter(|_| count == 1 && shown.is_array());
            let part = match shared {
                Some(sample) => {
                    let at = [&self.at[..], &[key]].concat();
                    self.adopt(
                        Self::new(at, role, Some(value.clone()), sample.description.clone()),
                        form,
                    )
                }
                None => self.below(&key, role, Some(value), source, form),
            };
            Field { removal, ..part }
        };
        all.into_iter().enumerate().map(part).collect()
    }

    /// The edit that leaves this list with no items, if that is not simply to remove its last.
    fn emptying(&self) -> Option<Edit> {
        let default = self.description.default.as_ref();
        let is_empty_if_left_out =
            default.is_none_or(|it| it.as_array().is_some_and(Vec::is_empty));
        let leaving =
            (self.role == Role::Optional && is_empty_if_left_out).then(|| self.edit(None));
        self.removal.clone().filter(|_| self.role == Role::Required).or(leaving)
    }

    /// The common ones come first.
    fn members(&self, members: &[Member], form: &Form) -> Vec<Field> {
        let shown = self.shown().unwrap_or(&Value::Null);
        let part = |member: &Member| {
            let at = [&self.at[..], std::slice::from_ref(&member.key)].concat();
            let mut description = member.source.describe(&at, form);
            if let Some(default) = &member.default {
                description.example = description.default.replace(default.clone());
            }
            if let Some(help) = &member.help {
                description.help = format!("{help} {}", description.help);
            }
            if let Some(rows) = form.rows_in_file(&at) {
                return Self::new(at, Role::Required, Some(rows), description);
            }
            let role = if member.is_required { Role::Required } else { Role::Optional };
            self.adopt(Self::new(at, role, shown.get(&member.key).cloned(), description), form)
        };
        let mut parts = Vec::from_iter(members.iter().map(part));
        parts.sort_by_key(Field::is_rare);
        let strays = entries(shown).filter(|(key, _)| members.iter().all(|it| it.key != **key));
        let any = Source::Type(Type::Any);
        parts.extend(
            strays.map(|(key, value)| self.below(key, Role::Stray, Some(value), &any, form)),
        );
        parts
    }

    fn variable_parts(&self, form: &Form) -> Vec<Field> {
        let written = self.shown().unwrap_or(&Value::Null);
        let variable = Variable::read(written);
        let member = |key, ty, help: &str| Member::typed(key, ty, None, Some(help.into()));
        let mut members = vec![member("value", form.parse_type(&variable.ty), "The start value.")];
        if self.at[0] == "variables" {
            members.push(member("saved", Type::Boolean, "Whether it lasts from play to play."));
        }
        if written.get("saved_as").is_some() {
            members.push(member("saved_as", Type::Text, "What players' saves call it."));
        }
        let mut parts = self.members(&members, form);
        parts.retain(|part| part.label != "type");
        if !written.is_object() {
            let seeds = Arc::from([self.edit(variable.long(written))]);
            parts.iter_mut().for_each(|part| part.seeds = Arc::clone(&seeds));
            let description = parts[0].description.clone();
            let start = Self::new(self.at.clone(), Role::Required, self.value.clone(), description);
            // An empty list would not tell its type.
            let removal = Some(self.edit(Variable { start: None, ..variable }.long(written)));
            parts[0] = Self { label: "value".into(), removal, ..start };
        }
        parts
    }

    /// The shape that each of its items or entries starts with.
    pub fn part_shape(&self, form: &Form) -> Option<&Shape> {
        Some(self.new_part(form)?.shape())
    }

    pub(super) fn new_part(&self, form: &Form) -> Option<&Field> {
        Some(&self.sample(form)?.0)
    }

    /// Gives nothing unless its parts are records that fit the lines of a grid.
    pub fn columns(&self, form: &Form) -> Option<&[Column]> {
        Some(&self.sample(form)?.1[..]).filter(|columns| !columns.is_empty())
    }

    fn sample(&self, form: &Form) -> Option<&(Box<Field>, Vec<Column>)> {
        let (Shape::List(source) | Shape::Named(source)) = self.shape() else { return None };
        Some(self.sample.get_or_init(|| {
            let part = self.below("", Role::Required, None, source, form);
            let columns = part.as_columns(form);
            (Box::new(part), columns)
        }))
    }

    /// What one of its items or entries is called.
    pub fn noun(&self, form: &Form) -> &'static str {
        self.description.noun.unwrap_or_else(|| match (self.part_shape(form), self.shape()) {
            (Some(Shape::Variable), _) => "field",
            (Some(Shape::TypeName), _) => "value",
            (Some(Shape::Key), _) => "key",
            (Some(Shape::Color), Shape::List(_)) => "colour",
            (Some(Shape::Name { kind, .. }), Shape::List(_)) => kind.noun(),
            (_, Shape::List(_)) => "item",
            _ => "entry",
        })
    }

    /// A table's rows and a structure's values always make a grid, and other records if they are small and flat.
    fn as_columns(&self, form: &Form) -> Vec<Column> {
        const MOST: usize = 5;
        let [Shape::Record(members)] = self.shapes() else { return Vec::new() };
        let fields = self.parts(form);
        let is_typed = members.iter().all(|it| matches!(it.source, Source::Type(_)));
        let is_flat = fields.len() <= MOST && fields.iter().all(|it| !it.shape().is_group());
        let column = |field: &Field| {
            let share = match field.shape() {
                Shape::Number | Shape::Boolean => 1.0,
                _ => 1.8,
            };
            Column { name: field.label.clone(), help: field.help().into(), share }
        };
        fields.iter().filter(|_| is_typed || is_flat).map(column).collect()
    }
}
